//! Content decides what a file is, then its extension.

use bytewright::Format::{Gs2, SoulFu};
use bytewright::Kind::{self, Archive, Assembly, Bytecode, Defines, Other, Source};
use bytewright::{CompileOptions, Format, Input, Mod};

const GS2: &[u8] = b"function onCreated() {\n  hide();\n}\n";
const SOULFU: &[u8] = b"int Spawn()\n  return(1)\n";

#[track_caller]
fn check(name: &str, bytes: &[u8], expected: (Format, Kind)) {
    let input = Input::new(name, bytes);
    assert_eq!((input.format(), input.kind()), expected);
}

fn compiled(source: &[u8]) -> Vec<u8> {
    let report = bytewright::compile(Input::new("", source), &CompileOptions::default());
    report.output.unwrap().remove(0).bytecode
}

#[test]
fn content_outweighs_the_name() {
    for name in ["", "a.gs2", "a.SRC", "a.gs2bc", "a.RUN", "a.txt"] {
        check(name, &compiled(GS2), (Gs2, Bytecode));
        check(name, &compiled(SOULFU), (SoulFu, Bytecode));
        check(name, b"; mine\n.format gs2 1\n", (Gs2, Assembly));
        check(
            name,
            b"\xEF\xBB\xBF.format soulfu 1\r\n",
            (SoulFu, Assembly),
        );
        check(name, b"----------------SOULFU DATA FILE", (SoulFu, Archive));
    }
}

#[test]
fn the_name_decides_where_content_does_not() {
    check("A.Gs2", SOULFU, (Gs2, Source));
    check("a.src", GS2, (SoulFu, Source));
    check("a.run", b"", (SoulFu, Bytecode));
    check("a.sfasm", b"PUSH 1\n", (SoulFu, Assembly));
    check("mod/Define.txt", b"#define A 1\n", (SoulFu, Defines));
    check("", GS2, (Gs2, Source));
    check("", SOULFU, (SoulFu, Source));
}

#[test]
fn text_files_without_a_script_are_told_apart() {
    check("Alice.txt", b"GRACC001\nNAME Alice\n", (Gs2, Other));
    let within = Mod::default();
    let kind_in_mod = |bytes| Input::new("a.txt", bytes).with_mod(&within).kind();
    assert_eq!(kind_in_mod(GS2), Other);
    assert_eq!(kind_in_mod(b"GRAWP001\nREALNAME Bow\n"), Source);
}

#[test]
fn every_command_refuses_a_file_past_the_limit() {
    let bytes = vec![b' '; Source.size_limit() as usize + 1];
    let input = |name| Input::new(name, &bytes);
    let reports = [
        bytewright::compile(input("a.gs2"), &CompileOptions::default()).diagnostics,
        bytewright::check(input("a.SRC"), &CompileOptions::default()).diagnostics,
        bytewright::assemble(input("a.gs2asm")).diagnostics,
        bytewright::disassemble(input("a.gs2bc")).diagnostics,
        bytewright::decompile(input("a.RUN")).diagnostics,
        bytewright::info(input("a.gs2bc")).diagnostics,
        bytewright::graph(input("a.gs2bc"), &Default::default()).diagnostics,
    ];
    assert_eq!(reports.map(|found| found[0].code.name), ["too-large"; 7]);
}
