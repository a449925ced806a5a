use crate::support::*;
use bytewright_core::Verdict;

#[test]
fn the_largest_file_compiles_and_one_byte_more_does_not() {
    let empty = compiled(function("")).clean().len();
    let filled = |size: usize| compiled(function(&"a\n".repeat(size - empty)));
    assert_eq!(filled(65535).clean().len(), 65535);
    assert_eq!(filled(65536).codes(), ["too-large"]);
}

#[test]
fn too_much_of_anything_is_refused() {
    let strings = function(&format!("LogMessage(\"{}\")\n", "x".repeat(120)).repeat(600));
    let functions: String = (0..20_000)
        .map(|number| format!("Function{number}()\n  1\n"))
        .collect();
    let expansions = format!(
        "#define MANY 1{}\n{}",
        " + 1".repeat(30),
        function(&"MANY\n".repeat(5000))
    );
    for source in [strings, functions, expansions] {
        assert_eq!(compiled(source).codes(), ["too-large"]);
    }
    assert_eq!(
        assembled(&format!(
            ".format soulfu 1\n{}",
            "PUSH 2.0\n".repeat(14_000)
        ))
        .codes(),
        ["too-large"]
    );
    assert_eq!(
        verified(&vec![0; 65536], "TEST", &MOD).codes(),
        ["too-large"]
    );
    assert_eq!(
        compiled(function(&format!("LogMessage(\"{}\")", "x".repeat(126)))).codes(),
        ["bad-string"]
    );
    let macros: String = (0..3000)
        .map(|number| format!("#define M{number} 1\n"))
        .collect();
    assert_eq!(
        compiled(macros + "Test()\n  1").codes(),
        ["too-many-macros"]
    );
}

#[test]
fn macros_cannot_grow() {
    let doubling: String = (0..100)
        .map(|number| format!("#define M{} M{number} + M{number}\n", number + 1))
        .collect();
    let outcome = compiled(format!("#define M0 1\n{doubling}{}", function("a = M100")));
    assert!(
        outcome.codes().contains(&"ignored-text"),
        "{:?}",
        outcome.findings
    );
}

#[test]
fn the_deepest_blocks_round_trip() {
    let nest = |depth: usize| {
        (0..depth)
            .map(|level| format!("{}if(a)\n", "  ".repeat(level)))
            .collect::<String>()
            + &"  ".repeat(depth)
            + "a--"
    };
    let bytes = compiled(function(&nest(126))).clean();
    assert_eq!(
        decompiled(&bytes, "TEST", &MOD).clean().verdict,
        Verdict::Identical
    );
    assert_eq!(compiled(function(&nest(127))).codes(), ["bad-indent"]);
}

#[test]
fn a_chain_too_long_for_a_line_stays_as_assembly() {
    let chain = format!(
        ".format soulfu 1\n.function int TEST()\nPUSH 1\n{}RETURNINT\n",
        "NEGATE\n".repeat(60_000)
    );
    assert_eq!(
        decompiled(&assembled(&chain).clean(), "TEST", &MOD).codes(),
        ["not-structured"]
    );
}

#[test]
fn lines_without_code_count_towards_the_limit() {
    let names = format!("int{}\n", " a".repeat(60));
    for source in [function(&names.repeat(10_000)), "x\n".repeat(300_000)] {
        assert!(compiled(source).codes().contains(&"too-large"));
    }
    let labels = (0..140_000).map(|number| format!("l{number}:\n")).collect();
    let parameters = format!(".function int F({})", "int,".repeat(70_000));
    for lines in [labels, "x\n".repeat(70_000), parameters] {
        let outcome = assembled(&format!(".format soulfu 1\n{lines}"));
        assert!(outcome.codes().contains(&"too-large"));
    }
}

#[test]
fn comments_do_not_count_towards_the_limit() {
    let source = function("a = 1");
    let padded = "//\n \n#\n".repeat(300_000) + &source;
    assert_eq!(compiled(padded).clean(), compiled(source).clean());
}
