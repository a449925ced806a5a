//! Packing a SoulFu mod, alone and on top of a base, and checking what other tools packed.

use bytewright::{Archive, CompileOptions, Input, Mod, PackOptions, Packed, Warnings};

type Files = Vec<(String, Vec<u8>)>;

const DEFINES: &str = "#define LIVES 3\n#proper x F 0\n#proper hits B 82\n#proper mana B 85\n";
const GENERIC: &str = "int Twice(int n)\n  return(n * 2)\nint Spare()\n  return 0\n";
const BAT: &str = "\
Spawn()
  int self
  self = FindSelf()
  self.hits = Twice(LIVES)
  self.mana == 1
  LogMessage(\"FILE:BAT.RGB\")
";

fn files(texts: &[(&str, &str)]) -> Files {
    let owned = |&(name, text): &(&str, &str)| (name.into(), text.into());
    texts.iter().map(owned).collect()
}

fn game() -> Files {
    files(&[
        ("CONFIG.DAT", "\r\n\t"),
        ("RANDOM.DAT", "1234"),
        ("DEFINE.TXT", DEFINES),
        ("GENERIC.SRC", GENERIC),
        ("WSTART.SRC", "Spawn()\n  LANGUAGE.Load()\n"),
        ("LANGUAGE.SRC", "Load()\n  return \"FILE:ENGLISH.LAN\"\n"),
        ("ENGLISH.LAN", "a\nb"),
        ("CBAT.SRC", BAT),
        ("BAT.PCX", "image"),
    ])
}

fn game_with(more: &[(&str, &str)]) -> Files {
    let mut all = game();
    all.retain(|(name, _)| more.iter().all(|(other, _)| other != name));
    [all, files(more)].concat()
}

fn read(datafile: &[u8]) -> Archive<'_> {
    Archive::read(Input::new("", datafile)).output.unwrap()
}

fn unpacked(datafile: &[u8]) -> Files {
    let archive = read(datafile);
    let members = archive.members().iter();
    members
        .map(|it| (it.name().into(), it.contents()))
        .collect()
}

fn pack(files: &Files) -> Packed {
    bytewright::pack(files, &PackOptions::default())
}

fn pack_on(base: &[u8], files: &Files) -> Packed {
    let (base, mut options) = (read(base), PackOptions::default());
    options.base = Some(&base);
    bytewright::pack(files, &options)
}

fn datafile(files: &Files) -> Vec<u8> {
    let packed = pack(files);
    let findings = findings(&packed);
    packed.archive.output.expect(&findings)
}

fn findings(packed: &Packed) -> String {
    let files = packed.files.iter();
    let of_files = files.flat_map(|file| {
        let findings = file.report.diagnostics.iter();
        findings.map(|it| format!("{}: {it}\n", file.name))
    });
    let of_archive = packed
        .archive
        .diagnostics
        .iter()
        .map(|it| format!("{it}\n"));
    of_files.chain(of_archive).collect()
}

#[track_caller]
fn assert_refused(packed: Packed, cause: &str) {
    assert!(findings(&packed).contains(cause), "{}", findings(&packed));
    assert!(packed.archive.output.is_none() && !packed.archive.is_ok());
}

/// An archive as a careless tool makes it: not obfuscated, with names and data as given.
fn foreign(members: &Files) -> Vec<u8> {
    let rule = "-".repeat(16);
    let count = format!("{} files", members.len());
    let mut bytes = format!("{rule}SOULFU DATA FILE{count:16}{rule}").into_bytes();
    let types = "    TXT JPG OGG RGB RAW SRF MUS DAT SRC RUN PCX LAN";
    let mut offset = 0_u32;
    for (name, data) in members {
        let (stem, extension) = name.split_once('.').unwrap();
        let kind = types.find(extension).unwrap() as u32 / 4;
        bytes.extend(offset.to_be_bytes());
        bytes.extend((kind << 24 | data.len() as u32).to_be_bytes());
        bytes.extend(format!("{stem:\0<8}").bytes());
        offset += data.len() as u32;
    }
    bytes.extend(rule.bytes());
    bytes.extend(members.iter().flat_map(|(_, data)| data));
    bytes
}

fn set(files: &mut Files, name: &str, data: impl Into<Vec<u8>>) {
    files.iter_mut().find(|it| it.0 == name).unwrap().1 = data.into();
}

#[test]
fn members_are_sorted_and_survive_extracting_and_packing() {
    let extras = [
        ("a-b.dat", "1"),
        ("A.DAT", "2"),
        ("%43ON.DAT", "3"),
        ("TITLELOGO.PCX", ""),
    ];
    let first = datafile(&game_with(&extras));
    let mut members = unpacked(&first);
    let names: Vec<_> = members.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(
        names[..6],
        [
            "%43ON.DAT",
            "A-B.DAT",
            "A.DAT",
            "BAT.PCX",
            "CBAT.RUN",
            "CBAT.SRC"
        ]
    );
    assert!(names.contains(&"TITLELOG.PCX"));
    assert!(members.contains(&("CONFIG.DAT".into(), b"\r\n\t".into())));
    members.reverse();
    assert_eq!(datafile(&members), first);
    assert_eq!(Archive::check(Input::new("", &first)).diagnostics, []);
}

#[test]
fn text_is_packed_alike_however_it_was_saved() {
    let utf16 = format!("\u{feff}{DEFINES}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        DEFINES.replace('\n', "\r\n").into_bytes(),
        DEFINES.replace('\n', "\r").into(),
        DEFINES.replace(' ', "\t").into(),
        format!("\u{feff}{}", DEFINES.trim_end()).into(),
        utf16,
    ] {
        let mut files = game();
        set(&mut files, "DEFINE.TXT", saved);
        assert_eq!(datafile(&files), datafile(&game()));
    }
}

#[test]
fn what_would_stop_the_game_is_refused_by_name() {
    for name in [
        "CONFIG.DAT",
        "DEFINE.TXT",
        "RANDOM.DAT",
        "WSTART.SRC",
        "ENGLISH.LAN",
        "BAT.PCX",
    ] {
        let mut files = game();
        files.retain(|file| file.0 != name);
        assert_refused(pack(&files), name.split('.').next().unwrap());

        let mut options = PackOptions::default();
        options.warnings = Warnings::None;
        assert_refused(bytewright::pack(&files, &options), "unplayable");
        options.allow_missing = true;
        let archive = bytewright::pack(&files, &options).archive.output;
        assert_eq!(archive.is_some(), name != "DEFINE.TXT");
    }
    let refused = |more: &[(&str, &str)], cause| assert_refused(pack(&game_with(more)), cause);
    refused(&[("RANDOM.DAT", "123")], "power of two");
    refused(&[("bat.pcx", "")], "collide");
    refused(
        &[("PICTURE_1.JPG", ""), ("PICTURE_2.JPG", "")],
        "`PICTURE_.JPG`",
    );
    refused(&[("HUGE.OGG", &"x".repeat(1 << 24))], "16777215 bytes");
    refused(&[("CBAT.SRC", "Spawn()\n  oops\n")], "unknown name");
    refused(&[("CUT.RUN", "no bytecode")], "CUT.RUN: error");
    for (extension, most) in [("OGG", 2046), ("DAT", 6144 - 13 - 2)] {
        let more = |count| (0..count).map(move |it| (format!("{it}.{extension}"), Vec::new()));
        datafile(&game().into_iter().chain(more(most)).collect());
        assert_refused(
            pack(&game().into_iter().chain(more(most + 1)).collect()),
            "too many",
        );
    }
}

#[test]
fn files_that_are_left_out_are_named() {
    let mut files = unpacked(&datafile(&game()));
    let other = files
        .iter()
        .find(|it| it.0 == "WSTART.RUN")
        .unwrap()
        .1
        .clone();
    set(&mut files, "CBAT.RUN", other.clone());
    files.extend([("notes.md".into(), vec![]), ("._CBAT.SRC".into(), vec![0])]);
    let packed = pack(&files);
    let left_out = packed.files.iter().filter(|it| it.report.output.is_none());
    let left_out: Vec<_> = left_out
        .map(|it| (&*it.name, it.report.diagnostics[0].code.name))
        .collect();
    assert_eq!(
        left_out,
        [
            ("CBAT.RUN", "stale-bytecode"),
            ("notes.md", "left-out"),
            ("._CBAT.SRC", "left-out")
        ]
    );
    assert_eq!(packed.archive.output.unwrap(), datafile(&game()));

    files.retain(|it| it.0 != "CBAT.SRC");
    assert!(unpacked(&datafile(&files)).contains(&("CBAT.RUN".into(), other)));
}

#[test]
fn a_mod_on_a_base_gives_what_the_merged_folder_gives() {
    let base = datafile(&game());
    let bat = BAT.replace("Spawn()\n", "// Mine.\nSpawn()\n");
    let defines = DEFINES
        .replace("LIVES 3", "LIVES 9")
        .replace("mana", "magic")
        + "#proper mana B 85\n";
    for change in [
        &[("CBAT.SRC", &*bat), ("NEW.DAT", "new")][..],
        &[("DEFINE.TXT", &DEFINES.replace("LIVES 3", "LIVES 9"))],
        &[("DEFINE.TXT", &defines)],
        &[("GENERIC.SRC", "int Twice(int n)\n  return(n + n)\n")],
    ] {
        let packed = pack_on(&base, &files(change));
        assert_eq!(findings(&packed), "");
        assert_eq!(packed.archive.output.unwrap(), datafile(&game_with(change)));
    }
}

#[test]
fn only_what_a_mod_brings_is_reported() {
    let twice = BAT.replace(
        "  self = FindSelf()\n",
        "  self = FindSelf()\n  self.mana == 1\n",
    );
    let mut stripped = unpacked(&datafile(&game()));
    let base = read(&datafile(&game())).to_mod();
    let within = Mod::new([("CBAT.SRC", &*twice)])
        .with_members(["CBAT.SRC"])
        .with_base(base);
    let input = Input::new("CBAT.SRC", twice.as_bytes()).with_mod(&within);
    let report = bytewright::check(input, &CompileOptions::default());
    let [finding] = &report.diagnostics[..] else {
        panic!("{report:?}");
    };
    let bytewright::Place::Text(span) = finding.place else {
        panic!("{finding:?}");
    };
    assert_eq!(
        (input.locator().locate(span.start).line, report.warnings),
        (4, 1)
    );

    stripped.retain(|it| !it.0.ends_with(".SRC"));
    assert_eq!(
        findings(&pack_on(&datafile(&stripped), &files(&[("CBAT.SRC", BAT)]))),
        ""
    );
}

#[test]
fn a_change_that_breaks_the_base_is_caught() {
    let base = datafile(&game());
    let moved = DEFINES.replace("#proper hits", "#proper new B 90\n#proper hits");
    for change in [
        ("GENERIC.SRC", "int Twice(int n, int m)\n  return n\n"),
        ("GENERIC.SRC", "int Twice(float n)\n  return 1\n"),
        ("GENERIC.SRC", "float Twice(int n)\n  return n\n"),
        ("GENERIC.SRC", "int Thrice(int n)\n  return n\n"),
        ("DEFINE.TXT", &moved),
        ("DEFINE.TXT", &DEFINES.replace("hits B", "hits F")),
        ("DEFINE.TXT", "#define LIVES 3\n#proper x F 0\n"),
    ] {
        let packed = pack_on(&base, &files(&[change]));
        assert!(findings(&packed).contains("`CBAT.RUN`"), "{change:?}");
        assert_refused(packed, "breaks-base");
        let with_caller = files(&[change, ("CBAT.SRC", "Spawn()\n  return 1\n")]);
        assert_eq!(findings(&pack_on(&base, &with_caller)), "");
    }
    let unused_result = ("LANGUAGE.SRC", "float Load()\n  return 1\n");
    assert_eq!(findings(&pack_on(&base, &files(&[unused_result]))), "");
}

#[test]
fn a_patched_script_in_an_archive_is_kept_or_named() {
    let mut members = unpacked(&datafile(&game()));
    let other = unpacked(&datafile(&game_with(&[(
        "CBAT.SRC",
        &BAT.replace("LIVES", "77"),
    )])));
    let patched = other.iter().find(|it| it.0 == "CBAT.RUN").unwrap();
    set(&mut members, "CBAT.RUN", patched.1.clone());
    let base = foreign(&members);

    let packed = pack_on(&base, &files(&[("DEFINE.TXT", &DEFINES.replace('3', "4"))]));
    assert!(findings(&packed).contains("`CBAT.RUN` keeps the old values"));
    assert!(unpacked(&packed.archive.output.unwrap()).contains(patched));
    let packed = pack_on(&base, &files(&[("CBAT.SRC", BAT)]));
    assert!(findings(&packed).contains("`CBAT.RUN` in the base"));

    let (old, mut options) = (read(&base), PackOptions::default());
    options.replaces = Some(&old);
    assert!(findings(&bytewright::pack(&game(), &options)).contains("`CBAT.RUN` in the old"));
}

#[test]
fn replacing_an_archive_must_lose_no_member() {
    let old = datafile(&game_with(&[("MINE.DAT", "")]));
    let (old, mut options) = (read(&old), PackOptions::default());
    options.replaces = Some(&old);
    assert_refused(bytewright::pack(&game(), &options), "lacks: `MINE.DAT`");
}

#[test]
fn the_faults_of_other_tools_are_found_and_packing_mends_them() {
    let mut members = unpacked(&datafile(&game()));
    set(
        &mut members,
        "DEFINE.TXT",
        DEFINES.replace("#proper x", "\t#proper x"),
    );
    set(&mut members, "CBAT.SRC", BAT.replace("LIVES", "4"));
    members.retain(|it| !matches!(&*it.0, "RANDOM.DAT" | "LANGUAGE.RUN" | "BAT.PCX"));
    members.extend(files(&[("bat.PCX", ""), ("CONFIG.DAT", "second")]));
    let bytes = foreign(&members);

    let whole = Archive::check(Input::new("", &bytes)).diagnostics;
    let within = read(&bytes).to_mod().checked_together();
    let of_members = members.iter().flat_map(|(name, bytes)| {
        let input = Input::new(name, bytes).with_mod(&within);
        let is_script = matches!(
            &**name,
            "CBAT.RUN" | "DEFINE.TXT" | "WSTART.SRC" | "WSTART.RUN"
        );
        let found = is_script.then(|| bytewright::check(input, &CompileOptions::default()));
        found.into_iter().flat_map(|report| report.diagnostics)
    });
    let found: Vec<_> = whole
        .into_iter()
        .chain(of_members)
        .map(|it| it.code.name)
        .collect();
    assert_eq!(
        found.join(" "),
        "missing-essential hidden-member hidden-member packed-line-ends packed-line-ends \
         uncompiled-source stale-bytecode comparison-as-statement missing-member packed-tab \
         missing-script"
    );

    let mended = pack_on(&bytes, &files(&[("RANDOM.DAT", "12")]))
        .archive
        .output
        .unwrap();
    assert_eq!(Archive::check(Input::new("", &mended)).diagnostics, []);
}
