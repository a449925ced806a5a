//! Reading bytecode, listing it, and assembling the listing.

use crate::*;

#[track_caller]
fn assemble(text: &str) -> Vec<u8> {
    let (file, found) = reporting(|diagnostics| asm::assemble(text.as_bytes(), diagnostics));
    file.unwrap_or_else(|| panic!("{found:#?}"))
}

#[test]
fn every_probe_comes_back_from_its_listing() {
    for (path, file) in files("probes", "gs2bc") {
        assert_eq!(assemble(&listing(&file)), file, "{path:?}");
    }
}

/// Stored listings must open in every later release, so this text and these bytes never change.
#[test]
fn version_1_keeps_every_oddity() {
    let text = r#".format gs2 1
.header "weapon,W,1,"
; After an edit, remove the key to get a fresh one, or clients keep their cached copy.
.key "0123,56789"
.segments strings events functions code
.events 0x11
.trailer "\x00\x00"
.stray "\xf3\x01"
.function "f" f
.function "far" 99

; function f
f:
.string "unused"
    0 | OP_TYPE_STRING "a\xff" u16
.string "a\xff"
    1 | OP_TYPE_VAR "a\xff" copy 2
    2 | OP_TYPE_NUMBER --1.5
    3 | OP_TYPE_NUMBER text "1e5" overrides "\xf3\x07"
    4 | OP_UNKNOWN_200 index 9
    5 | OP_IF L6 i32
L6:
"#;
    let expected = [
        &b" 5weapon,W,1,0123,56789"[..],
        b"\0\0\0\x03\0\0\0\x0dunused\0a\xff\0a\xff\0",
        b"\0\0\0\x01\0\0\0\x04\0\0\0\x11",
        b"\0\0\0\x02\0\0\0\x0e\0\0\0\0f\0\0\0\0\x63far\0",
        b"\0\0\0\x04\0\0\0\x22\xf3\x01\x15\xf1\0\x01\x16\xf0\x02\x14\xf6--1.5\0\x14\xf3\x07\xf61e5\0\xc8\xf0\x09\x04\xf5\0\0\0\x06\0\0",
    ]
    .concat();
    assert_eq!(assemble(text), expected);
    assert_eq!(listing(&expected), text);
}

#[test]
fn an_edit_moves_labels_and_tables_along() {
    let listing = listing(&bytecode(
        "function f() { if (a) b = \"old\"; } function g() {}",
    ));
    let edited = listing.replace(
        "\"old\"",
        "\"new\"\nOP_ASSIGN\nOP_TYPE_VAR \"c\"\nOP_TYPE_NUMBER 300",
    );
    assert_eq!(
        assemble(&edited),
        bytecode("function f() { if (a) { b = \"new\"; c = 300; } } function g() {}")
    );
}

#[test]
fn a_long_string_used_often_is_listed_once() {
    let file = bytecode(format!(
        "const A = \"{}\"; {}",
        "a".repeat(50_000),
        "x = A;".repeat(5_000)
    ));
    let listing = listing(&file);
    assert!(listing.len() < 1 << 20);
    assert_eq!(assemble(&listing), file);
}

#[test]
fn every_faulty_line_is_reported() {
    let text = ".format gs2 1\nOP_RETT\nOP_IF nowhere\nx:\nx:\nOP_TYPE_STRING \"open\nOP_TYPE_NUMBER 9999999999\n";
    let (file, found) = reporting(|diagnostics| asm::assemble(text.as_bytes(), diagnostics));
    assert_eq!(file, None);
    assert_eq!(
        places(text.as_bytes(), &found),
        "2:1 asm-unknown-name, 3:7 asm-unknown-name, 5:1 asm-duplicate, 6:16 asm-syntax, 7:16 asm-operand"
    );
    assert_eq!(found[0].fix.as_ref().unwrap().replacement, "OP_RET");
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let file = bytecode("function f() { a = \"text\" @ 1.5; }");
    // The last byte is the trailer, which a file need not have.
    for length in 0..file.len() - 1 {
        let (_, found) = reporting(|diagnostics| Module::read(&file[..length], diagnostics));
        assert!(
            matches!(found[..], [Diagnostic { place: Place::Byte(offset), .. }] if offset as usize <= length),
            "{length}"
        );
    }
}
