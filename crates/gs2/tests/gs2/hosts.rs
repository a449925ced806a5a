//! Scripts as editors and servers store them.

use crate::*;
use bytewright_gs2::compile::{Header, Side};
use bytewright_gs2::host::{FileKind, classify};

fn form(name: &str) -> Vec<u8> {
    std::fs::read(data("forms").join(name)).unwrap()
}

#[test]
fn every_form_gives_the_clean_bytes() {
    let clean = bytecode(form("clean.gs2"));
    for (path, source) in [files("forms", "gs2"), files("forms", "txt")].concat() {
        let is_same = path.file_name().unwrap() != "latin1.gs2";
        assert_eq!(bytecode(source) == clean, is_same, "{path:?}");
    }
    assert!(bytecode(form("latin1.gs2")).contains(&0xE9));
}

#[test]
fn a_level_gives_each_npc_its_own_result() {
    let level = form("inn.nw");
    let (scripts, found) = compile_with(&level, &Options::default());
    let results: Vec<_> = scripts
        .into_iter()
        .map(|script| (script.npc, script.bytecode))
        .collect();
    assert_eq!(
        results,
        [
            (Some(1), Some(bytecode(form("clean.gs2")))),
            (Some(2), None)
        ]
    );
    assert!(places(&level, &found).contains("gs1-syntax"));
}

#[test]
fn markers_choose_what_is_compiled() {
    let source = "s = \"//#CLIENTSIDE\";\n//#CLIENTSIDE\na = 1;\n//#GS1\nsay2 a 5\" nail;\n//#GS2\nb = \"x\";\n";
    let side = |side| {
        bytecode_with(
            source,
            &Options {
                side,
                ..Options::default()
            },
        )
    };
    assert_eq!(side(None), bytecode("a = 1; b = \"x\";"));
    assert_eq!(side(Some(Side::Server)), bytecode("s = \"//#CLIENTSIDE\";"));
    assert_eq!(
        side(Some(Side::All)),
        bytecode("s = \"//#CLIENTSIDE\"; a = 1; b = \"x\";")
    );
}

#[test]
fn only_compat_keeps_a_carriage_return_in_a_string() {
    let source = "a = \"x\r\ny\";";
    assert_eq!(bytecode(source), bytecode(r#"a = "x\ny";"#));
    assert_eq!(
        bytecode_with(source, &options(Mode::Compat)),
        bytecode(r#"a = "x\r\ny";"#)
    );
}

#[test]
fn a_weapon_names_its_own_header() {
    let from_file = Options {
        header: Header::FromFile,
        ..Options::default()
    };
    assert_eq!(
        read(&bytecode_with(form("same-weaponLantern.txt"), &from_file))
            .header
            .unwrap()
            .text,
        b"weapon,Tools/Lantern,1,"
    );
    assert_eq!(
        places(b"", &compile_with("a = 1;", &from_file).1),
        "bad-header"
    );
}

#[test]
fn a_cut_host_file_is_an_error() {
    let source = b"GRAWP001\nSCRIPT\na = 1;\n";
    assert_eq!(
        places(source, &compile_with(source, &Options::default()).1),
        "2:1 bad-host-file"
    );
}

#[test]
fn settings_are_told_from_scripts() {
    assert_eq!(
        classify(b"# options\nname = My Server\nmaxplayers = 128\n"),
        FileKind::Settings
    );
    assert_eq!(classify(b"GRACC001\nNAME guest\n"), FileKind::Settings);
    assert_eq!(classify(b"// a class\nthis.x = 1;\n"), FileKind::Script);
}
