//! What is too large is refused.

use bytewright::{CompileOptions, Input, Kind};

#[test]
fn every_command_refuses_a_file_past_the_limit() {
    let bytes = vec![b' '; Kind::Source.size_limit() as usize + 1];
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

#[test]
fn an_archive_with_too_much_code_is_not_drawn_whole() {
    let mut archive = b"----------------SOULFU DATA FILE0000000000000001----------------".to_vec();
    archive.extend(b"\0\0\0\0\x0A\x50\0\0HUGE\0\0\0\0----------------");
    archive.resize(archive.len() + 0x50_0000, 0);
    let report = bytewright::graph(Input::new("", &archive), &Default::default());
    assert_eq!(report.diagnostics[0].code.name, "too-large");
}
