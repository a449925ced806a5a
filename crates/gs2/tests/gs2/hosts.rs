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
    let (scripts, found) = compile_with(&level, &options(Mode::Compat));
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
    let scripts = compile_with(&level, &Options::default()).0;
    assert_eq!(
        scripts[1].bytecode,
        Some(bytecode("if (playertouchsme) say2(\"Mind the step\");"))
    );
}

/// Checks which code of a file is compiled, and what is said about it.
#[track_caller]
fn check(
    name: &str,
    gs2_default: Option<bool>,
    file: impl AsRef<[u8]>,
    code: &str,
    findings: &str,
) {
    let options = Options {
        gs2_default,
        ..Options::default()
    };
    let (mut scripts, found) =
        reporting(|diagnostics| compile::compile(name, file.as_ref(), &options, diagnostics));
    assert_eq!(places(file.as_ref(), &found), findings);
    assert_eq!(scripts.len(), 1);
    assert_eq!(scripts[0].is_empty, code.is_empty());
    assert_eq!(
        listing(&scripts.remove(0).bytecode.unwrap()),
        listing(&bytecode(code))
    );
}

#[test]
fn markers_choose_the_side() {
    let source = "s = 1;\n//#CLIENTSIDE\na = 1;\n//#GS1\nb = 5;\n";
    let side = |side| {
        bytecode_with(
            source,
            &Options {
                side,
                ..Options::default()
            },
        )
    };
    assert_eq!(side(None), bytecode("a = 1;"));
    assert_eq!(side(Some(Side::Server)), bytecode("s = 1;"));
    assert_eq!(side(Some(Side::All)), bytecode("s = 1; a = 1;"));
    assert_eq!(side(Some(Side::Unsplit)), bytecode("s = 1; a = 1; b = 5;"));
}

#[test]
fn the_language_changes_once_as_the_setting_says() {
    let both = "//#CLIENTSIDE\na = 1;\n//#GS1\nb = 2;\n//#GS2\nc = 3;\n";
    check("c.txt", Some(true), both, "a = 1;", "5:1 ignored-marker");
    check("c.txt", None, both, "a = 1;", "5:1 ignored-marker");
    check("c.txt", Some(false), both, "c = 3;", "2:1 not-compiled");
    let late = "//#CLIENTSIDE\na = 1;\n//#GS2\nc = 3;\n";
    check("c.txt", Some(true), late, "a = 1; c = 3;", "");
    check("c.txt", None, late, "c = 3;", "2:1 not-compiled");
    check(
        "c.txt",
        None,
        "//#GS1\nsay2 a 5\" nail;\n//#GS2\nc = \"x\";",
        "c = \"x\";",
        "",
    );
    check(
        "c.txt",
        Some(false),
        "//#CLIENTSIDE\nset a;",
        "",
        "2:1 not-compiled",
    );
    check("c.gs2", Some(false), "a = 1;", "a = 1;", "");
    check(
        "n.txt",
        Some(true),
        "GRNPC001\nNPCSCRIPT\nlet a = `b`\nNPCSCRIPTEND\n",
        "",
        "",
    );
}

#[test]
fn every_near_miss_of_a_marker_warns() {
    for comment in [
        "//CLIENTSIDE",
        "//# CLIENTSIDE",
        "// #CLIENTSIDE",
        "//#clientside",
        "//#CLIENT SIDE",
        "//#CLIENTSDIE",
        "//#CLIENT",
        "/*#CLIENTSIDE*/",
        "// -- Client-side --",
        "//##CLIENTSIDE",
        "//#gs1",
        "//GS2",
        "//# GS2",
        "//#SERVERSIDE",
    ] {
        check(
            "",
            None,
            format!("a = 1;\n{comment}\nb = 2;"),
            "a = 1; b = 2;",
            "2:1 misspelt-marker",
        );
    }
    for comment in [
        "// Clientside actions",
        "// client",
        "// GS2 is fun",
        "// server size",
    ] {
        check("", None, format!("{comment}\nb = 2;"), "b = 2;", "");
    }
    check(
        "",
        None,
        "//#SERVERSIDE\na = 1;\n//#CLIENTSIDE\nb = 2;",
        "b = 2;",
        "",
    );
    check(
        "",
        None,
        "//#CLIENTSIDE\na = 1;\n//#SERVERSIDE\nb = 2;",
        "a = 1; b = 2;",
        "3:1 misspelt-marker",
    );
    check(
        "",
        None,
        "//#CLIENTSIDE\na = 1;\n//#CLIENTSIDE\nb = 2;",
        "a = 1; b = 2;",
        "3:1 ignored-marker",
    );
}

#[test]
fn a_marker_in_quotes_is_text_and_warns() {
    check(
        "",
        None,
        "s = \"//#CLIENTSIDE\";\n//#CLIENTSIDE\na = 1;",
        "a = 1;",
        "1:6 server-reads-otherwise",
    );
}

#[test]
fn a_server_half_in_javascript_leaves_the_client_half_alone() {
    for server in [
        "let a = 'say \"hi';",
        "let r = /\"/;",
        "let t = `\n\"${a}`;",
        "let u = '/*';",
        "x = '\0';",
    ] {
        check(
            "",
            None,
            format!("{server}\n//#CLIENTSIDE\na = \"b\";"),
            "a = \"b\";",
            "",
        );
    }
}

#[test]
fn blocks_are_found_as_the_server_finds_them() {
    let weapon = |rest: &str| format!("GRAWP001\nREALNAME Bow\n{rest}");
    let two = weapon("SCRIPT\nif (a) {\nSCRIPTEND\nIMAGE b.png\nSCRIPT\nb = 2; }\nSCRIPTEND\n");
    check("", None, two, "if (a) { b = 2; }", "");
    check(
        "",
        None,
        weapon("SCRIPT\na = 1;\n"),
        "a = 1;",
        "3:1 unclosed-script",
    );
    check("a.nw", None, "  NPC - 1 1\na = 1;\nNPCEND\n", "a = 1;", "");
    check(
        "a.nw",
        None,
        "BADDY 1 1 0\nNPC hello\nBADDYEND\nNPC - 1 1\na = 1;\nNPCEND\n",
        "a = 1;",
        "",
    );
    check(
        "a.gani",
        None,
        " SCRIPT\na = 1;\nSCRIPTEND.\n",
        "a = 1;",
        "",
    );
    check(
        "a.gani",
        None,
        "SCRIPT\na = 1;\nSCRIPTEND\nSCRIPT\nb = 1;\nSCRIPTEND\n",
        "b = 1;",
        "1:7 not-compiled",
    );
}

#[test]
fn what_the_server_would_overlook_is_compiled_with_a_warning() {
    for (file, line) in [
        ("GRAWP001\nREALNAME Bow\nscript\na = 1;\nSCRIPTEND\n", 3),
        ("GRAWP001\nREALNAME Bow\n SCRIPT\na = 1;\nSCRIPTEND\n", 3),
        ("GRAWP001\nREALNAME Bow\nSCRIPT\na = 1;\nSCRIPTEND \n", 5),
        ("\nGRAWP001\nREALNAME Bow\nSCRIPT\na = 1;\nSCRIPTEND\n", 1),
        ("GRAWP001\nSCRIPT\na = 1;\nSCRIPTEND\n", 1),
        ("GLEVNW01\n\tNPC - 1 1\na = 1;\nNPCEND\n", 2),
        ("GLEVNW01\nNPC 1 1\na = 1;\nNPCEND\n", 2),
    ] {
        check(
            "",
            None,
            file,
            "a = 1;",
            &format!("{line}:1 server-reads-otherwise"),
        );
    }
    check(
        "",
        None,
        "GRAWP001\nREALNAME Bow\nSCIRPT\na = 1;\nSCRIPTEND\n",
        "",
        "5:1 server-reads-otherwise",
    );
}

#[test]
fn section_signs_are_line_breaks_only_where_they_stand_for_them() {
    let warning = "1:14 server-reads-otherwise";
    check(
        "",
        None,
        b"//#CLIENTSIDE\xA7a = 1; // b\xA7c = 2;",
        "a = 1; c = 2;",
        warning,
    );
    check(
        "",
        None,
        "//#CLIENTSIDE§a = \"ç\"; // b§c = 2;",
        "a = \"ç\"; c = 2;",
        warning,
    );
    check("", None, "a = \"§\";", "\na = \"§\";\n;", "");
    check("", None, "// see §3\na = 1;", "a = 1;", "");
}

#[test]
fn a_bytecode_line_is_explained_where_code_is_at_stake() {
    let weapon = |code: &str| {
        format!("GRAWP001\nREALNAME Bow\nBYTECODE Bow.gs2bc\nSCRIPT\n{code}\nSCRIPTEND\n")
    };
    check("", None, weapon(""), "", "3:10 deployed-bytecode");
    check(
        "",
        None,
        weapon("a = 1;\n//#CLIENTSIDE\nb = 2;"),
        "b = 2;",
        "3:10 deployed-bytecode",
    );
    check("", None, weapon("//#CLIENTSIDE\nb = 2;"), "b = 2;", "");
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
fn a_class_is_named_after_its_file() {
    let options = Options {
        header: Header::FromFile,
        ..Options::default()
    };
    let (scripts, _) = reporting(|diagnostics| {
        compile::compile("scripts/door.txt", b"a = 1;", &options, diagnostics)
    });
    assert_eq!(
        read(scripts[0].bytecode.as_ref().unwrap())
            .header
            .unwrap()
            .text,
        b"class,door,1,"
    );
}

#[test]
fn settings_are_told_from_scripts() {
    assert_eq!(
        classify("", b"# options\nname = My Server\nmaxplayers = 128\n"),
        FileKind::Settings
    );
    assert_eq!(classify("", b"GRACC001\nNAME guest\n"), FileKind::Settings);
    assert_eq!(classify("", b"// a class\nthis.x = 1;\n"), FileKind::Script);
}
