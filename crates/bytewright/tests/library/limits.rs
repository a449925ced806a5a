//! What is too large is refused.

use bytewright::{CompileOptions, Input, Kind, Mod};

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

#[test]
fn a_mod_too_large_to_keep_still_has_all_its_functions() {
    let within = Mod::new([
        ("PADDING.RUN", vec![0; 33 << 20]),
        (
            "GENERIC.SRC",
            b"int Twice(int n)\n  return(n * 2)\n".to_vec(),
        ),
        ("DEFINE.TXT", b"#define LIVES 3\n".to_vec()),
    ]);
    assert_eq!(within.file("GENERIC.SRC"), None);
    let input = Input::new("CBAT.SRC", b"Spawn()\n  Twice(LIVES)\n").with_mod(&within);
    assert!(bytewright::compile(input, &CompileOptions::default()).is_ok());
}

#[test]
fn defines_past_the_limit_are_not_passed_over() {
    let within = Mod::new([("DEFINE.TXT", vec![b' '; (64 << 20) + 1])]);
    let input = Input::new("CBAT.SRC", b"int Spawn()\n  return(1)\n").with_mod(&within);
    let report = bytewright::compile(input, &CompileOptions::default());
    assert_eq!(report.diagnostics[0].code.name, "bad-defines");
}

#[test]
fn ever_tighter_operators_do_not_overflow_the_stack() {
    let source = format!(
        "x = {}1{};",
        "(a||b&&c&d@e<f>g==h+i*".repeat(250),
        ")".repeat(250)
    );
    let compile = move || {
        let input = bytewright::Input::new("a.gs2", source.as_bytes());
        bytewright::compile(input, &Default::default()).diagnostics[0]
            .code
            .name
    };
    assert_eq!(std::thread::spawn(compile).join().unwrap(), "too-deep");
}
