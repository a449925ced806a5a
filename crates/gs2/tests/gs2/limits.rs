//! Small files that would make huge output, and files past a limit.

use crate::*;
use bytewright_core::Verdict;
use bytewright_gs2::bytecode::Outline;
use bytewright_gs2::{decompile, graph, verify};

/// A file with these contents in its function table, string table and code.
fn file_of(functions: &[u8], strings: &[u8], code: &[u8]) -> Vec<u8> {
    let segment = |(number, bytes): (u32, &[u8])| {
        [
            &number.to_be_bytes(),
            &(bytes.len() as u32).to_be_bytes(),
            bytes,
        ]
        .concat()
    };
    let segments = [(1, &[0; 4][..]), (2, functions), (3, strings), (4, code)];
    [segments.map(segment).concat(), b"\n".into()].concat()
}

#[test]
fn overfull_tables_are_refused() {
    for (file, table) in [
        (file_of(&[], &vec![0; (8 << 20) + 1], &[7]), "strings"),
        (
            file_of(&vec![0; 5 * ((2 << 20) + 1)], &[], &[7]),
            "functions",
        ),
    ] {
        let (module, found) = reporting(|diagnostics| Module::read(&file, diagnostics));
        assert!(module.is_none());
        assert_eq!(places(b"", &found), "too-large");
        assert!(found[0].message.ends_with(table));
    }
}

#[test]
fn a_long_name_is_not_repeated_at_every_jump_or_finding() {
    let row = [&[0; 4][..], &[b'f'; 100_000], &[0]].concat();
    // Each jump leads to the function's entry, and finds no value to test.
    let file = file_of(&row, &[], &[4, 0xF3, 0].repeat(1_000));
    assert!(listing(&file).len() < 200_000);
    let ((), found) = reporting(|diagnostics| verify::verify(&read(&file), diagnostics));
    assert!(!found.is_empty() && format!("{found:?}").len() < 200_000);
}

#[test]
fn a_listing_too_large_to_assemble_comes_with_a_warning() {
    let text = [&[b'a'; 100_000][..], &[0]].concat();
    let file = file_of(&[], &text, &[21, 0xF0, 0].repeat(700));
    let (listing, found) = reporting(|diagnostics| asm::disassemble(&read(&file), diagnostics));
    assert_eq!(places(b"", &found), "large-listing");
    assert_eq!(listing.unwrap().matches("OP_TYPE_STRING").count(), 700);
}

#[test]
fn a_file_too_large_to_draw_is_refused() {
    let file = file_of(&[], &[], &vec![7; 500_001]);
    let (graphs, found) = reporting(|diagnostics| graph::graphs(&read(&file), diagnostics));
    assert!(graphs.is_none());
    assert_eq!(places(b"", &found), "too-large");
}

#[test]
fn a_flood_of_findings_is_counted_to_the_end() {
    let file = file_of(&[], &[], &[22, 32].repeat(30_000));
    let mut diagnostics = Diagnostics::default();
    verify::verify(&read(&file), &mut diagnostics);
    let (shown, omitted) = diagnostics.finish();
    assert_eq!((shown.len(), omitted), (100, 29_900));
    assert_eq!(places(b"", &shown[..2]), "@0 bad-operand, @2 bad-operand");
}

#[test]
fn a_very_long_run_of_statements_keeps_its_order() {
    let statements: String = (0..6_000)
        .map(|number| format!("a = {number}; f(); for (i = 0; i < 2; i++) {{ g(); }}"))
        .collect();
    let file = bytecode(format!("{statements} function f() {{ {statements} }}"));
    let (result, _) = reporting(|diagnostics| decompile::decompile(&file, diagnostics));
    assert_eq!(result.unwrap().verdict, Verdict::Identical);
}

#[test]
fn a_long_text_that_source_repeats_stops_at_the_limit() {
    let long = "1".repeat(1 << 20);
    let members: String = (0..100_000).map(|number| format!("m{number},")).collect();
    for source in [
        format!("enum E{long} {{ {members} }}"),
        format!("const A = -0.{long}; {}", "x = A;".repeat(100_000)),
    ] {
        assert_eq!(
            places(b"", &compile_with(source, &Options::default()).1),
            "too-large"
        );
    }
}

#[test]
fn a_long_callee_is_not_repeated_for_every_caller() {
    let callers: String = (0..1_000)
        .map(|number| format!("function f{number}() {{ A(); }}"))
        .collect();
    let file = bytecode(format!("const A = \"{}\"; {callers}", "a".repeat(100_000)));
    let module = read(&file);
    let calls = Outline::of(&module).calls(&module).concat();
    assert_eq!((calls.len(), calls[0].len()), (1_000, 256));
}

#[test]
fn nested_updates_of_elements_are_refused_before_they_explode() {
    let nested = |depth| format!("{}1{};", "x[".repeat(depth), "]+=1".repeat(depth));
    assert!(bytecode(nested(4)).len() < 2_000);
    for depth in [5, 200] {
        let (_, found) = compile_with(nested(depth), &Options::default());
        let errors: Vec<_> = found
            .iter()
            .filter(|found| found.is_error())
            .map(|error| error.code.name)
            .collect();
        assert_eq!(errors, ["too-deep"]);
    }
}

#[test]
fn the_scripts_of_a_level_share_the_limit() {
    let npc = format!(
        "NPC - 1 1\nconst A = 0.{}; {}\nNPCEND\n",
        "1".repeat(10_000),
        "x = A;".repeat(2_500)
    );
    let (scripts, found) = compile_with(
        format!("GLEVNW01\n{}", npc.repeat(200)),
        &Options::default(),
    );
    assert_eq!(places(b"", &found), "too-large");
    assert_eq!(
        scripts
            .iter()
            .filter(|script| script.bytecode.is_some())
            .count(),
        2
    );
}

#[test]
fn recovery_ends_when_it_keeps_reading_the_same_text() {
    for source in [
        format!("{}\"", "x = ) \\\"\n".repeat(20_000)),
        format!("x = \"\n{}", "y = \\\" ) ;\n".repeat(20_000)),
    ] {
        for mode in [Mode::Corrected, Mode::Compat] {
            let mut diagnostics = Diagnostics::default();
            compile::compile("", source.as_bytes(), &options(mode), &mut diagnostics);
            assert!(diagnostics.errors() > 0);
            assert!(
                diagnostics
                    .finish()
                    .0
                    .iter()
                    .all(|found| found.code.name != "too-large")
            );
        }
    }
}

#[test]
fn a_new_array_has_any_number_of_dimensions() {
    let file = bytecode(format!(
        "x = new{}; y = new[f(1)][g(2)];",
        "[1]".repeat(1_000)
    ));
    let (result, _) = reporting(|diagnostics| decompile::decompile(&file, diagnostics));
    assert_eq!(result.unwrap().verdict, Verdict::Identical);
}
