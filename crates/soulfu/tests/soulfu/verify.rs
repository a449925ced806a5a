use crate::support::*;
use bytewright_soulfu::Surroundings;

fn findings(code: &str) -> Vec<&'static str> {
    let bytes = assembled(&format!(
        ".format soulfu 1\n.function int TEST()\n{code}\nPUSH 1\nRETURNINT\n"
    ))
    .clean();
    verified(&bytes, "TEST", &MOD).codes()
}

#[test]
fn sound_samples_are_clean() {
    for name in SOUND {
        for form in ["unlinked", "linked"] {
            verified(&sample(&format!("{form}/{name}.RUN")), name, &MOD).clean();
        }
    }
}

#[test]
fn sound_samples_have_no_errors_even_alone() {
    for name in SOUND {
        let outcome = verified(
            &sample(&format!("unlinked/{name}.RUN")),
            name,
            &Surroundings::default(),
        );
        assert!(
            !outcome.findings.iter().any(|finding| finding.is_error()),
            "{name}: {:?}",
            outcome.findings
        );
    }
}

#[test]
fn the_wrong_conversions_of_ssc_are_found_with_or_without_callees() {
    let bytes = sample("ssc/CALLER.RUN");
    assert_eq!(
        verified(&bytes, "CALLER", &MOD).codes(),
        ["wrong-operand-type"; 2]
    );
    expect(
        "lone-caller.txt",
        verified(&bytes, "CALLER", &defines_only()).report(b""),
    );
}

#[test]
fn wrong_code_from_the_compiler_is_found() {
    expect(
        "quirks-verified.txt",
        verified(&sample("unlinked/QUIRKS.RUN"), "QUIRKS", &MOD).report(b""),
    );
}

#[test]
fn each_fault_is_reported_once() {
    for (code, expected) in [
        ("PUSH 1\nPUSH 1.0\nADD", "wrong-operand-type"),
        ("PUSH 1\nagain:\nIFFALSEJUMP again", "wrong-operand-type"),
        ("PUSH 1\nPUSH 2\nCALLFUNCTION CLAMP", "wrong-operand-type"),
        ("PUSH [I00].PX\nLOGMESSAGE", "wrong-operand-type"),
        ("JUMP 0x002e", "stray-jump"),
        ("JUMP other\n.function int OTHER()\nother:", "stray-jump"),
        ("ERRx11\nADD", "unused-opcode"),
        ("PUSH 1\nEQUALS 0xe3", "bad-store"),
        ("INCREMENT [I00].LABEL", "bad-store"),
        (".string \"unused\"", "bad-string-site"),
        (".string \"small\" at here\nhere: PUSH 5", "bad-string-site"),
        ("PUSH.MEMBER 3", "bad-string-site"),
        ("PUSH [I00].200\nSQRT", "unknown-property"),
        ("CALLFUNCTION NOWHERE\nSQRT", "unresolved-call"),
        ("CALLFUNCTION FLOW.NOWHERE", "unresolved-call"),
        ("CALLFUNCTION NOFILE.SPAWN", "unresolved-call"),
        ("PUSH 1.0\nRETURNFLOAT", "wrong-return"),
        ("PUSH 1\n.function int NEXT()", "wrong-return"),
        (".function int OTHER() at 0x0000", "bad-function-entry"),
        (".function int NEXT()", "empty-function"),
    ] {
        assert_eq!(findings(code), [expected], "{code}");
    }
}

#[test]
fn a_second_function_of_one_name_is_pointed_out() {
    let function = ".function int F()\nPUSH 1\nRETURNINT\n";
    let bytes = assembled(&format!(".format soulfu 1\n{function}{function}")).clean();
    assert_eq!(
        verified(&bytes, "TEST", &MOD).codes(),
        ["redefined-function"]
    );
}
