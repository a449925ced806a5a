//! The macros and the letter case that come back in SoulFu source and listings.

use bytewright::{CompileOptions, Input, Mod, Verdict, compile, decompile, disassemble};

/// The values are not the game's, as only the names of the families may count.
const DEFINES: &str = "\
#define TRUE 1
#define FALSE 0
#define NULL 0
#define CHARACTER 5
#define PARTICLE 6
#define WHITE 16777215
#define SYS_GLOBALSPAWN 40
#define SYS_ROOMWATERTYPE 41
#define GLOBAL_SPAWN_TEAM 7
#define TEAM_GOOD 7
#define WATER_TYPE_LAVA 7
#define EVENT_DAMAGED 7
#define EVENT_ONE 8
#define EVENT_OTHER 8
#define BUTTON_LEFT 7
#define ACTION_WALK 7
#define DAMAGE_FIRE -7
#define CHAR_FALL_ON 2
#define CHAR_HOVER_ON 4
#define PART_SPIN_ON 2
#define MODEL_BASE_FILE 300
#proper event B 67
#proper action B 65
#proper flags W 60
#proper hits B 82
";

const GENERIC: &str = "\
int HurtMeNow(int amount, int kind)
  DamageTarget(kind, amount, 0)
int LiquidHere()
  return SystemGet(SYS_ROOMWATERTYPE, 0, 0)
";

const HELPER: &str = "\
int Relay(float delay, int kind, int loud)
  if(loud)
    HurtMeNow(1, kind)
";

/// Written as the decompiler writes, so that it must come back word for word.
const BAT: &str = "
int Event()
  int self, action, child
  self = FindSelf()
  action = self.action
  if(self.event == EVENT_DAMAGED && action != ACTION_WALK)
    self.flags = (self.flags & 65535 - CHAR_HOVER_ON) | CHAR_FALL_ON
  if(self.event == 8 || self.hits == 7)
    HELPER.Relay(1.0, DAMAGE_FIRE, TRUE)
  if(LiquidHere() == WATER_TYPE_LAVA)
    SystemSet(SYS_GLOBALSPAWN, 7, GLOBAL_SPAWN_TEAM, TEAM_GOOD)
  child = Spawn(PARTICLE, 0.0, 0.0, 0.0, 0)
  if(child != NULL)
    child.flags = PART_SPIN_ON
  ModelAssign(self + MODEL_BASE_FILE, WHITE)

int ButtonEvent()
  int self
  self = FindSelf()
  return(self.event == BUTTON_LEFT)

// end
";

type File = (String, Vec<u8>);

fn built(sources: &[(&str, &str)]) -> (Vec<File>, Vec<File>) {
    let texts = sources.iter().chain(&[("DEFINE.TXT", DEFINES)]);
    let texts: Vec<File> = texts
        .map(|&(name, text)| (name.into(), text.into()))
        .collect();
    let within = Mod::new(texts.clone());
    let bytecode = |&(name, text): &(&str, &str)| {
        let input = Input::new(name, text.as_bytes()).with_mod(&within);
        let mut scripts = compile(input, &CompileOptions::default()).output.unwrap();
        (name.replace("SRC", "RUN"), scripts.remove(0).bytecode)
    };
    (texts, sources.iter().map(bytecode).collect())
}

fn game() -> (Vec<File>, Vec<File>) {
    built(&[
        ("CBAT.SRC", BAT),
        ("GENERIC.SRC", GENERIC),
        ("HELPER.SRC", HELPER),
    ])
}

fn source_of((name, bytes): &File, within: &Mod) -> String {
    let source = decompile(Input::new(name, bytes).with_mod(within))
        .output
        .unwrap();
    assert_eq!(source.verdict, Verdict::Identical);
    let text = String::from_utf8(source.text).unwrap();
    text.split_once('\n').unwrap().1.into()
}

#[test]
fn macros_come_back_from_where_their_numbers_stand() {
    let (texts, bytecode) = game();
    let within = Mod::new([texts, bytecode.clone()].concat());
    assert_eq!(source_of(&bytecode[0], &within), BAT);
}

#[test]
fn without_sources_only_names_of_known_words_get_their_letter_case() {
    let (texts, bytecode) = built(&[("A.SRC", "AIUseWater()\n  Zork()\nZork()\n  AIUseWater()\n")]);
    let within = Mod::new([texts[1].clone(), bytecode[0].clone()]);
    let expected = "\nint AIUseWater()\n  ZORK()\n\nint ZORK()\n  AIUseWater()\n\n// end\n";
    assert_eq!(source_of(&bytecode[0], &within), expected);
}

#[test]
fn a_listing_has_the_same_names_as_comments() {
    let (texts, bytecode) = game();
    let within = Mod::new([texts, bytecode.clone()].concat());
    let (name, bytes) = &bytecode[0];
    let listing = disassemble(Input::new(name, bytes).with_mod(&within))
        .output
        .unwrap();
    let mut listed: Vec<_> = listing.instructions().filter_map(|it| it.comment).collect();
    let is_macro = |word: &&str| DEFINES.contains(&format!("#define {word} "));
    let words = BAT.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let mut written: Vec<_> = words.filter(is_macro).collect();
    listed.sort_unstable();
    written.sort_unstable();
    assert_eq!(listed, written);
    let again = bytewright::assemble(Input::new("", listing.text.as_bytes()));
    assert_eq!(again.output.as_ref(), Some(bytes));
}

#[test]
fn a_source_that_is_read_as_data_gets_a_warning_only_when_it_is_decompiled() {
    let reader =
        "// Polly\nSpawn()\n  LogMessage(\"FILE:A.SRC\" + 3)\n  LogMessage(\"FILE:b.src\")\n";
    let plain = "Spawn()\n  return 1\n";
    let (texts, bytecode) = built(&[("A.SRC", reader), ("B.SRC", plain), ("C.SRC", plain)]);
    let files = [texts, bytecode.clone()].concat();
    let within = Mod::new(files.clone()).with_members(files.iter().map(|it| &it.0));
    let codes = |(name, bytes): &File| {
        let findings = decompile(Input::new(name, bytes).with_mod(&within)).diagnostics;
        findings.iter().map(|it| it.code.name).collect::<String>()
    };
    assert_eq!(
        Vec::from_iter(bytecode.iter().map(codes)),
        ["own-source", "own-source", ""]
    );
    let input = Input::new("A.SRC", reader.as_bytes()).with_mod(&within);
    assert_eq!(
        bytewright::check(input, &CompileOptions::default()).diagnostics,
        []
    );
}
