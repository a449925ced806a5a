//! What goes wrong only in the running game. Each faulty line ends in `// here`.

use crate::support::*;
use bytewright_core::{Diagnostics, Place};
use bytewright_soulfu::bytecode::Module;
use bytewright_soulfu::{Members, Surroundings, hazard};

const DEFINES: &str = "\
#define NULL 0
#define NONE (1 - 1)
#define LIFE 60
#define GIANT LIFE * 5
#define HEALTH self.hits
#define NAMES \"FILE:ABSENT.TXT\"
#proper x F 0
#proper hits B 82
#proper money W 188
#proper target W 62
#proper big I 4
";

fn surroundings() -> Surroundings {
    let mut around = Surroundings::with_defines(DEFINES.as_bytes(), &mut Diagnostics::default());
    let mut members = Members::default();
    for name in ["pdust.src", "FACE.PCX", "LONGERNAME.OGG", "MOTHS.TXT"] {
        members.add_file(name);
    }
    around.set_members(members);
    around
}

fn checked(source: &str) -> Outcome<Vec<u8>> {
    let (around, source) = (surroundings(), source.as_bytes());
    Outcome::of(|found| Some(hazard::check_source(source, Some("TEST"), &around, found)?.bytecode))
}

/// Exactly the marked lines get the `code`, and so does the bytecode, if it shows the hazard.
#[track_caller]
fn assert_finds(code: &str, source: &str) {
    let outcome = checked(source);
    let line_of = |place: &Place| match place {
        Place::Text(span) => source[..span.start as usize].matches('\n').count(),
        _ => usize::MAX,
    };
    let findings = outcome.findings.iter();
    let found: Vec<_> = findings
        .map(|it| (it.code.name, line_of(&it.place)))
        .collect();
    let marked = source
        .lines()
        .enumerate()
        .filter(|(_, it)| it.ends_with("// here"));
    let expected: Vec<_> = marked.map(|(line, _)| (code, line)).collect();
    assert_eq!(
        found,
        expected,
        "\n{source}{}",
        outcome.report(source.as_bytes())
    );

    let in_text_only = [
        "tab-indent",
        "shadowed-define",
        "many-parameters",
        "regrouped",
    ];
    if !in_text_only.iter().any(|name| code.starts_with(name)) {
        let in_bytecode = Outcome::of(|found| {
            let module = Module::read(outcome.value.as_ref()?, found)?;
            hazard::check_bytecode(&module, Some("TEST"), &surroundings(), found);
            Some(())
        });
        assert_eq!(in_bytecode.codes(), outcome.codes(), "\n{source}");
    }
}

/// Each of the `bodies`, which blank lines separate, in a function of its own.
#[track_caller]
fn assert_finds_in(code: &str, bodies: &str) {
    for body in bodies.split("\n\n") {
        let lines: String = body.lines().map(|line| format!("  {line}\n")).collect();
        let header = "Test(int self, int a, int b, float f)\n  int n, ok, prey, copy\n";
        assert_finds(code, &format!("{header}{lines}// end\n"));
    }
}

#[test]
fn an_object_that_may_be_missing_needs_a_test() {
    assert_finds_in(
        "untested-object",
        "\
prey = FindTarget()
self.x = prey.x // here
prey.hits = 1

prey = Spawn(0, 0.0, 0.0, 0.0, NULL)
while(a)
  if(b)
    prey.hits++ // here

prey = FindOwner()
if(prey && prey.hits) // here
  return 0

prey = FindByIndex(a)
if(prey || b)
  prey.hits = 1 // here

prey = FindWindow(1, NULL)
if(prey)
  a = 1
else
  a = prey.hits // here

prey = FindBinding()
if(!prey)
  a = 1
prey.hits = 1 // here

prey = FindParticle(a)
copy = prey
copy.hits = 1 // here

prey = FindTarget()
while(prey)
  prey = FindByIndex(prey.target)
  n = prey.hits // here

prey = NULL
if(a)
  prey = FindSelf()
prey.hits = 1 // here

if(FindTarget())
  self.target = a
  prey = FindTarget()
  prey.hits = 1 // here

self = FindOwner()
HEALTH = 1 // here",
    );
}

#[test]
fn every_kind_of_test_guards_an_object() {
    assert_finds_in(
        "untested-object",
        "\
prey = FindTarget()
if(prey != NULL && a)
  prey.hits = 1

prey = FindTarget()
if(NULL == prey || a)
  return 0
prey.hits = 1

prey = FindTarget()
if(!(prey > 0))
  GoPoof(0)
prey.hits = 1

prey = FindTarget()
if(!prey)
  prey = FindSelf()
prey.hits = 1

prey = FindTarget()
copy = prey
if(copy)
  prey.hits = 1

prey = FindByIndex(FindIndex(self))
prey.hits = 1

if(prey = FindTarget())
  prey.hits = 1

prey = FindTarget()
ok = 0
if(prey)
  ok = 1
if(ok)
  prey.hits = 1

prey = FindTarget()
ok = prey != 0 && a
if(ok)
  prey.hits = 1

prey = NULL
if(a > 2)
  prey = FindSelf()
if(a > 2)
  prey.hits = 1

if(AcquireTarget(1, NULL, 9.0))
  prey = FindTarget()
  prey.hits = 1",
    );
}

#[test]
fn objects_are_followed_through_the_functions_of_a_file() {
    assert_finds(
        "untested-object",
        "\
Hurt(float f, int victim)
  victim.hits--
Careful(int victim)
  if(victim)
    victim.hits--
Master()
  return(FindOwner())
Bound()
  int binding
  binding = FindBinding()
  binding.hits = 1
Event()
  int prey
  Careful(FindTarget())
  Hurt(1.0, FindTarget()) // here
  prey = Master()
  prey.hits = 1 // here
  if(FindBinding())
    Bound()
// end
",
    );
}

#[test]
fn an_object_must_be_assigned_on_every_path() {
    assert_finds_in(
        "unset-object",
        "\
if(a)
  while(b)
    prey.hits = 1 // here

prey.x = 1.0 // here
prey = FindSelf()

if(a)
  prey = FindSelf()
else
  b = prey.hits // here

if(a)
  prey = FindSelf()
prey.hits = 1 // here

if(a)
  prey = FindSelf()
else
  prey = self
prey.hits = 1

n = 0
while(n < 3)
  if(n > 0)
    a = 1
  prey = self
  n++
prey.hits = 1",
    );
}

#[test]
fn constants_are_followed_through_macros_sums_and_variables() {
    assert_finds_in(
        "empty-roll",
        "\
a = 1 + RollDice(NONE, b) // here
a = RollDice(b, LIFE - 60) // here
a = RollDice(256, 6) // here
a = RollDice(0.5, 6) // here
a = RollDice(1, 256) + RollDice(a, b)

n = 0
if(a)
  b = RollDice(n, 6) // here

if(NULL)
  a = RollDice(0, 6) // here

n = 0
while(n < 4)
  a = RollDice(n, 6)
  n++",
    );
    assert_finds_in(
        "zero-modulo",
        "\
a = b % NONE // here
a = b / (LIFE / 100) // here
f = f / 0 // here
f = f / 0.5 + 0 % 3

n = 0
if(a)
  n = 2
a = b % n

n = 0
if(n != 0)
  a = b % n",
    );
    assert_finds_in(
        "property-overflow",
        "\
HEALTH = GIANT // here
self.hits = -129 // here
self.hits = 256.5 // here
self.money = 1 << 16 // here
self.hits = 255
self.hits = -128
self.money = GIANT
self.big = 100000
self.x = 100000

n = 200
self.hits = n + n // here",
    );
}

#[test]
fn assignments_and_comparisons_are_told_apart() {
    assert_finds_in(
        "assignment-as-condition",
        "\
if(a)
  while(HEALTH = b) // here
    a = 1

if(b && !(n = a)) // here
  a = 1

if((n = RollDice(1, 6)) > 3)
  a = n",
    );
    assert_finds_in(
        "comparison-as-statement",
        "\
if(a)
  HEALTH == LIFE // here
f >= 2 // here
a == 1 && b // here
a = b == 1",
    );
}

#[test]
fn chains_that_group_to_the_right_are_pointed_out() {
    assert_finds_in(
        "regrouped-bits",
        "\
n = (a) << 8 | b // here
n = a >> 1 >> NONE // here
n = a & 15 | b + 1 // here
n = a << 8 | b
n = (a << 8) | (b & 3)
n = (a) | b | (b + 1)",
    );
    assert_finds_in(
        "regrouped-logic",
        "\
n = a > 0 && b > 0 || b < 9 // here
n = a > 0 && b || a // here
n = a > 0 || b > 0 && b < 9
n = a && b || a",
    );
}

#[test]
fn file_strings_must_name_members() {
    assert_finds_in(
        "missing-member",
        "\
LogMessage(NAMES) // here
LogMessage(\"FILE:FACE.RAW\") // here
LogMessage(\"FILE:face.rgb\")
LogMessage(\"FILE:LONGERNAME.RAW\")
LogMessage(\"FILE:PDUST.SRC\")
LogMessage(\"file:ABSENT.TXT\")",
    );
    assert_finds_in(
        "missing-script",
        "Spawn(1, f, f, f, \"FILE:PDUSTY.RUN\") // here\nSpawn(1, f, f, f, \"FILE:PDUST.RUN\")",
    );
    assert_finds(
        "missing-script",
        "#assume GONE.Do()\nSpawn()\n  GONE.Do() // here\n",
    );
    let outcome = checked(&function("LogMessage(\"FILE:MOTH.TXT\")"));
    let help = outcome.findings[0].help.as_deref();
    assert_eq!(help, Some("did you mean \"FILE:MOTHS.TXT\"?"));
}

#[test]
fn some_hazards_show_only_in_the_text() {
    assert_finds(
        "shadowed-define",
        "\
#define life 600 // here
#define GIANT 060*5
#define OWN 1
#define OWN 1
Spawn()
  #define OWN LIFE // here
  return OWN
",
    );
    assert_finds(
        "tab-indent",
        "Spawn()\n  if(1)\n    return 1\n\t\t// fine\n \treturn 2 // here\n  return\t3\n",
    );
    let parameters = |kind: &str, count| {
        let names = (0..count).map(|number| format!("{kind} {kind}_{number}"));
        names.collect::<Vec<_>>().join(", ")
    };
    let (many, most) = (parameters("float", 17), parameters("int", 16));
    assert_finds(
        "many-parameters",
        &format!("Many({many}) // here\n  return 1\nMost({most}, float f)\n  return 1\n"),
    );
}

#[test]
fn messages_name_the_variable_and_the_effect() {
    let source = "\
Event()
  int self, child
  float f
  self = FindTarget()
  HEALTH = 300
  if(self.money = 3)
    child.x = RollDice(512, 2) % 0
  f = 1
  f == 2
";
    expect("hazards.txt", checked(source).report(source.as_bytes()));
}
