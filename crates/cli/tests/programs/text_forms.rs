//! Files as people save them, and text that must not steer the terminal.

use crate::sandbox::{SCRIPT, Sandbox, assert_has, messages};
use serde_json::{Value, json};

/// The ways of saving `text`, by name.
fn forms(text: &str) -> [(&'static str, Vec<u8>); 10] {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}")
            .replace('\n', "\r\n")
            .encode_utf16()
            .flat_map(unit)
            .collect::<Vec<_>>()
    };
    [
        ("plain", text.into()),
        ("crlf", text.replace('\n', "\r\n").into()),
        ("cr", text.replace('\n', "\r").into()),
        ("marked", format!("\u{FEFF}{text}").into()),
        ("utf16le", utf16(u16::to_le_bytes)),
        ("utf16be", utf16(u16::to_be_bytes)),
        ("dos", format!("{text}\x1A").into()),
        ("padded", format!("{text}\x1A\x1A\r\n").into()),
        (
            "utf16 dos",
            [utf16(u16::to_be_bytes), vec![0, 0x1A]].concat(),
        ),
        (
            "utf16 joined",
            [utf16(u16::to_le_bytes), vec![0x1A]].concat(),
        ),
    ]
}

#[test]
fn every_form_of_a_text_gives_the_same_bytecode() {
    let soulfu = "Spawn()\n  int lives\n  lives = 3\n";
    for (source, text, bytecode, assembly) in [
        ("A.GS2", SCRIPT, "A.gs2bc", "a.GS2ASM"),
        ("a.src", soulfu, "A.RUN", "a.sfasm"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(source, text);
        sandbox.run(&format!("bytewright compile {source}"), 0);
        let listing = sandbox
            .command(&format!("bytewright disasm {bytecode}"))
            .output()
            .unwrap()
            .stdout;
        for (command, name, text) in [
            ("compile", source, text),
            ("asm", assembly, str::from_utf8(&listing).unwrap()),
        ] {
            for (form, bytes) in forms(text) {
                let folder = format!("{command} {form}");
                sandbox.write(format!("{folder}/{name}"), bytes);
                sandbox.run(
                    &format!("bytewright {command} '{folder}' -o 'out {folder}'"),
                    0,
                );
                let output = format!(
                    "out {folder}/{}",
                    sandbox.files(&format!("out {folder}"))[0]
                );
                assert_eq!(
                    sandbox.read(output),
                    sandbox.read(bytecode),
                    "{folder}/{name}"
                );
            }
        }
    }
}

#[test]
fn every_form_of_a_text_gives_the_same_diagnostic() {
    let sandbox = Sandbox::new();
    let mut rendered = forms("a = 1;\n\tb = \"é🗡\" @ );\n")
        .map(|(_, bytes)| {
            sandbox.write("a.gs2", bytes);
            sandbox.run("bytewright check a.gs2", 1)
        })
        .to_vec();
    rendered.dedup();
    assert_eq!(rendered.len(), 1, "{rendered:#?}");
    assert_has(&rendered[0], "a.gs2:2:13\n");
    assert_has(&rendered[0], "b = \"é🗡\" @ );");
}

/// Everything that a command which must fail prints.
fn complaint(sandbox: &Sandbox, line: &str) -> String {
    let output = sandbox.command(line).output().unwrap();
    messages(&output, 1) + str::from_utf8(&output.stdout).unwrap()
}

#[test]
fn utf_16_without_its_mark_is_named_as_the_cause() {
    let soulfu = "Spawn()\n  int lives\n";
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        for (name, text, line) in [
            ("a.gs2", SCRIPT, "bytewright compile a.gs2"),
            ("a", SCRIPT, "bytewright check a"),
            ("a.txt", SCRIPT, "bytewright check ."),
            ("a.txt", SCRIPT, "gs2test a.txt"),
            (
                "a.nw",
                "GLEVNW01\nNPC - 1 1\nhide();\nNPCEND\n",
                "bytewright compile .",
            ),
            (
                "a.gs2asm",
                ".format gs2 1\nOP_RET\n",
                "bytewright asm a.gs2asm",
            ),
            ("A.SRC", soulfu, "bytewright compile A.SRC"),
            (
                "mod/DEFINE.TXT",
                "#define LIVES 3\n",
                "bytewright compile mod",
            ),
        ] {
            let sandbox = Sandbox::new();
            sandbox.write("mod/B.SRC", soulfu);
            sandbox.write(name, text.encode_utf16().flat_map(unit).collect::<Vec<_>>());
            assert_has(
                &complaint(&sandbox, line),
                "UTF-16 without a byte-order mark",
            );
        }
    }
}

#[test]
fn bytecode_spelt_out_as_text_is_named_as_the_cause() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("000000010000000400000000\n00000002\n", "hexadecimal text"),
        ("00 00 00 01 00 00 00 04 0A FF\r\n", "hexadecimal text"),
        (
            "0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x04",
            "hexadecimal text",
        ),
        (
            "00000000: 0000 0001 0000 0004  ........\n",
            "a hexadecimal dump",
        ),
        (
            "\u{FEFF}AAAAAQAAAAQAAAAAAAAAAg\r\nAAAA+/Cg==\r\n",
            "base64 text",
        ),
    ] {
        for (command, name) in [
            ("bytewright disasm", "a.gs2bc"),
            ("bytewright decompile", "a.txt"),
            ("bytewright check", "a.hex"),
            ("bytewright info", "A.RUN"),
            ("gs2test -d", "a.gs2bc"),
            ("soulfu_analyser", "A.RUN"),
        ] {
            sandbox.write(name, text);
            let said = complaint(&sandbox, &format!("{command} {name}"));
            assert_has(&said, &format!("expected bytecode, found {cause}"));
        }
    }
}

#[test]
fn a_nul_ends_a_line_of_soulfu() {
    let sandbox = Sandbox::new();
    sandbox.write("A.SRC", "Spawn()\0  int lives\0  lives = livs\0");
    let messages = sandbox.run("bytewright check A.SRC", 1);
    assert_has(&messages, "A.SRC:3:11\n");
    assert_has(&messages, "3 |   lives = livs\n");
}

#[test]
fn latin_1_is_shown_as_such_and_control_characters_are_not() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gs2", b"b = \"caf\xE9 \x1b[2J\x9b\" @ );\n");
    let messages = sandbox.run("bytewright check a.gs2", 1);
    assert_has(&messages, "a.gs2:1:20\n");
    assert_has(&messages, "b = \"café \u{FFFD}[2J\u{FFFD}\" @ );");
}

#[test]
fn a_long_line_is_cut_but_keeps_its_column() {
    let sandbox = Sandbox::new();
    let padding = "x = \"é\"; ".repeat(10_000);
    sandbox.write("a.gs2", format!("{padding}y = );{padding}"));
    let messages = sandbox.run("bytewright check a.gs2", 1);
    assert_has(&messages, "a.gs2:1:90005\n");
    let lines: Vec<_> = messages.lines().collect();
    let marks = lines.iter().position(|line| line.contains('^')).unwrap();
    assert_eq!(
        lines[marks - 1]
            .chars()
            .nth(lines[marks].find('^').unwrap()),
        Some(')')
    );
    assert!(messages.len() < 1000, "{messages}");
}

#[test]
fn diagnostics_past_the_hundredth_are_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gs2", "x = ;\n".repeat(130));
    let messages = sandbox.run("bytewright check a.gs2", 1);
    assert_eq!(messages.matches("error[").count(), 100);
    assert_has(&messages, "30 more diagnostics about a.gs2 not shown");
    assert_has(&messages, "130 errors");
}

#[test]
fn json_positions_suit_editors_and_javascript() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gs2", "\u{FEFF}a = 1;\r\nb = \"🗡\" @ );");
    let output = sandbox
        .command("bytewright check --json a.gs2")
        .output()
        .unwrap();
    let document: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        document["files"][0]["diagnostics"][0]["range"]["start"],
        json!({ "offset": 24, "line": 2, "column": 11, "utf16": 20 })
    );
}

#[test]
fn no_output_lets_a_string_steer_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.gs2",
        "function f() { echo(\"\x1b[2J\u{9b}\u{202E}\x7f\"); }",
    );
    sandbox.run("bytewright compile a.gs2", 0);
    for command in [
        "disasm",
        "info",
        "graph",
        "graph --dot",
        "info --json",
        "decompile --json",
    ] {
        let output = sandbox
            .command(&format!("bytewright {command} a.gs2bc"))
            .output()
            .unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert_has(&text, "[2J");
        assert!(
            !text.contains(['\x1b', '\u{9b}', '\u{202E}', '\x7f']),
            "{command}: {text}"
        );
    }
}
