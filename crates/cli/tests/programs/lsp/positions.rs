//! Positions and URIs.

use super::editor::{Editor, edited, range, start};
use crate::sandbox::Sandbox;
use serde_json::json;

const SCRIPT: &str = "Spawn()\r\n  LogMessage(\"é😀\" + oops)\r\n";

#[test]
fn columns_count_in_the_agreed_encoding() {
    let sandbox = Sandbox::new();
    for (offered, column) in [
        ("utf-8", 24),
        ("utf-16", 21),
        ("utf-32", 20),
        ("ebcdic", 21),
    ] {
        let capabilities = json!({ "general": { "positionEncodings": [offered] } });
        let mut editor = Editor::new(&sandbox, &[], capabilities);
        editor.open("A.SRC", SCRIPT);
        let place = range([1, column, 1, column + 4]);
        assert_eq!(editor.expect("A.SRC", &["unknown-name"])[0]["range"], place);
        editor.change("A.SRC", json!([{ "range": place, "text": "1" }]));
        editor.expect("A.SRC", &[]);
    }
}

#[test]
fn files_on_disk_count_as_an_editor_shows_them() {
    let sandbox = Sandbox::new();
    let script = "/*é*/ x = );\r\n\r/*é*/ y = );\n";
    let utf16 = format!("\u{feff}{script}");
    let files = [
        ("plain.gs2", script.into()),
        ("marked.gs2", utf16.clone().into_bytes()),
        ("latin1.gs2", script.chars().map(|it| it as u8).collect()),
        (
            "little.gs2",
            utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        (
            "big.gs2",
            utf16
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect::<Vec<u8>>(),
        ),
    ];
    files
        .iter()
        .for_each(|(name, bytes)| sandbox.write(name, bytes));
    for (encoding, places) in [("utf-16", ["0:10", "2:10"]), ("utf-8", ["0:11", "2:11"])] {
        let capabilities = json!({ "general": { "positionEncodings": [encoding] } });
        let mut editor = Editor::new(&sandbox, &[""], capabilities);
        editor.wait_until(|editor| editor.shown.len() == files.len());
        for (name, found) in &editor.shown {
            assert_eq!(Vec::from_iter(found.iter().map(start)), places, "{name}");
        }
    }
}

#[test]
fn a_byte_order_mark_that_the_client_sends_takes_a_column() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::plain(&sandbox);
    editor.open("a.gs2", "\u{feff}x = );");
    editor.wait_until(|editor| !editor.shown.is_empty());
    assert_eq!(start(&editor.shown["a.gs2"][0]), "0:5");
}

#[test]
fn an_open_latin1_file_is_checked_as_it_will_be_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("A.SRC", b"Spawn()\n  return('\xe9')\n");
    let mut editor = Editor::plain(&sandbox);
    editor.open("A.SRC", "Spawn()\n  return('é' + oops)\n");
    assert_eq!(start(&editor.expect("A.SRC", &["unknown-name"])[0]), "1:15");
}

#[test]
fn a_uri_may_have_spaces_and_any_letters() {
    let sandbox = Sandbox::new();
    sandbox.write("my möd [1]/GENERIC.SRC", "Helper()\n  return(oops)\n");
    let mut editor = Editor::plain(&sandbox);
    editor.expect("my%20m%C3%B6d%20%5B1%5D/GENERIC.SRC", &["unknown-name"]);
    let unescaped = format!("{}my möd [1]/A.SRC", editor.uri(""));
    editor.open(&unescaped, "Spawn()\n  Helper()\n");
    let found = editor.ask_at("definition", &unescaped, 1, 3);
    assert_eq!(found[0]["uri"], editor.uri("my möd [1]/GENERIC.SRC"));
}

#[test]
fn formatting_keeps_line_ends_and_leaves_a_faulty_script_alone() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::plain(&sandbox);
    let text = "// Doubles.\r\nint Twice( int n )\r\n  return (n*2)\r\n";
    editor.open("A.SRC", text);
    let edits = editor.ask_at("formatting", "A.SRC", 0, 0);
    let formatted = edited(text, &edits);
    assert_eq!(
        formatted,
        "// Doubles.\r\nint Twice(int n)\r\n  return(n * 2)\r\n"
    );
    assert_eq!(start(&edits[0]), "1:0");
    for (text, edits) in [
        (&*formatted, json!([])),
        ("A( )\n  return((1)\n", json!(null)),
    ] {
        editor.change("A.SRC", json!([{ "text": text }]));
        assert_eq!(editor.ask_at("formatting", "A.SRC", 0, 0), edits);
    }
}
