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
fn logs_and_flags_hold_no_script_even_if_their_lines_end_like_statements() {
    for text in [
        "[2024-05-01 12:30:00] Alice ran setlevel2(inn.nw, 30, 30);\n",
        "Wed May  1 12:30:00 2024: Bob: x = 1;\n12:31 Bob left {kicked}\n",
        "Alice logged in;\nBob: see you;\n",
        "server.visits=12;\nserverr.staff=Alice;Bob;\n",
        "motd=Welcome home;\nvisits=12;\nopen\n",
        "banned=Alice;Bob;\n",
    ] {
        assert_eq!(Input::new("a.txt", text.as_bytes()).kind(), Other, "{text}");
    }
}

#[test]
fn a_short_or_broken_class_is_still_a_script() {
    for text in [
        "x=1;",
        "x=1;y=2;",
        "x = ;",
        "x=a SPC b;",
        "server.visits = 12;",
        "server.motd=\"Open at 12:30\";",
        "echo(\"12:30 is the time\");",
        "enum Doors { OPEN, SHUT }",
        "const LIVES = 3;",
        "return a in b;",
        "say2 Mind the step;\nhide();",
    ] {
        assert_eq!(
            Input::new("a.txt", text.as_bytes()).kind(),
            Source,
            "{text}"
        );
    }
}
