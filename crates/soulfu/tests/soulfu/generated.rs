//! Seeded property tests, on generated scripts and on damaged files.

use crate::support::*;
use bytewright_core::Verdict;
use bytewright_soulfu::archive::Archive;
use bytewright_soulfu::bytecode::{Linkage, Module, Operand, Outline};
use bytewright_soulfu::{graph, hazard};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const ARITHMETIC: &[&str] = &[
    "+", "-", "*", "/", "+", "-", "==", "!=", "<", "<=", ">", ">=", "&&", "||",
];
const BITWISE: &[&str] = &["&", "|", "<<", ">>", "%"];
const OPERANDS: &[&str] = &[
    "a",
    "b",
    "f",
    "a.px",
    "b.oil",
    "0",
    "1",
    "300",
    "1.0",
    "2.5",
    "-7",
    "CHILL",
    "'a'",
    "GREETING",
    "\"s\"",
    "Gravity()",
    "FindSelf()",
];

/// Expressions with parentheses around every operation, which always mean what they say.
fn sound_expression() -> BoxedStrategy<String> {
    let operand = select(OPERANDS).prop_map(String::from);
    operand
        .prop_recursive(3, 6, 2, |inner| {
            let pair = (inner.clone(), inner.clone());
            prop_oneof![
                6 => (pair.clone(), select(ARITHMETIC)).prop_map(|((a, b), op)| format!("({a} {op} {b})")),
                1 => (pair.clone(), select(BITWISE)).prop_map(|((a, b), op)| format!("(ToInt({a}) {op} ToInt({b}))")),
                1 => pair.prop_map(|(a, b)| format!("FLOW.Grid({a}, {b})")),
                2 => (select(&["-", "!", "Sqrt", "ToFloat"][..]), inner).prop_map(|(op, a)| format!("({op}({a}))")),
            ]
        })
        .prop_filter("a line holds 64 tokens", |text| text.bytes().filter(|byte| b"(), ".contains(byte)).count() < 36)
        .boxed()
}

/// Expressions as people write them, which fall into every trap.
fn wild_expression() -> BoxedStrategy<String> {
    let operand =
        select([OPERANDS, &["a++", "f--", "-1", "Dismount()"]].concat()).prop_map(String::from);
    operand
        .prop_recursive(4, 10, 2, |inner| {
            let operator = select([ARITHMETIC, BITWISE].concat());
            prop_oneof![
                5 => (inner.clone(), operator, inner.clone()).prop_map(|(a, op, b)| format!("{a} {op} {b}")),
                3 => (select(&["(", "(", "Sqrt(", "(f = ", "(a = "][..]), inner.clone()).prop_map(|(open, a)| format!("{open}{a})")),
                1 => (select(&["- ", "!"][..]), inner).prop_map(|(op, a)| format!("{op}{a}")),
            ]
        })
        .boxed()
}

/// Lines of well-indented statements.
fn block(expression: BoxedStrategy<String>) -> impl Strategy<Value = String> {
    let starts = select(
        &[
            "a = (",
            "f = (",
            "b.px = (",
            "a.oil = (",
            "return(",
            "LogMessage(",
        ][..],
    );
    let simple = prop_oneof![
        5 => (starts, expression.clone()).prop_map(|(start, value)| format!("{start}{value})\n")),
        1 => select(&["a++\n", "f--\n", "b.glow++\n", "b = a--\n"][..]).prop_map(String::from),
    ];
    let statement = simple.prop_recursive(3, 8, 2, move |inner| {
        let indent = |lines: Vec<String>| {
            lines
                .concat()
                .lines()
                .map(|line| format!("  {line}\n"))
                .collect::<String>()
        };
        let body = vec(inner, 1..3).prop_map(indent);
        (expression.clone(), body.clone(), body, 0..3).prop_map(|(test, first, second, form)| {
            match form {
                0 => format!("while({test})\n{first}"),
                1 => format!("if({test})\n{first}"),
                _ => format!("if({test})\n{first}else\n{second}"),
            }
        })
    });
    vec(statement, 1..4).prop_map(|statements| statements.concat())
}

/// One of `files` with a few bytes changed.
fn damaged(files: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    (select(files), vec(any::<(Index, u8)>(), 1..4)).prop_map(|(mut bytes, changes)| {
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        bytes
    })
}

/// The file with zeros for all that a linker writes, made without the crate's own writer.
fn unlinked(module: &Module<'_>) -> Vec<u8> {
    let mut bytes = module.bytes.to_vec();
    bytes[..32].fill(0);
    for instruction in &module.instructions {
        let code = &mut bytes[instruction.offset.into()..instruction.end()];
        if matches!(instruction.operand, Operand::Call(_)) {
            code[1..17].fill(0);
        } else if instruction.string.is_some() {
            code.copy_from_slice(&[0xe5, 0, 0, 0, 0]);
        }
    }
    bytes
}

fn assert_verifies_and_decompiles(bytes: &[u8]) {
    verified(bytes, "TEST", &MOD).clean();
    let result = decompiled(bytes, "TEST", &MOD).clean();
    assert_eq!(
        result.verdict,
        Verdict::Identical,
        "{}",
        String::from_utf8_lossy(&result.text)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sound_scripts_give_no_warning_and_round_trip(lines in block(sound_expression())) {
        assert_verifies_and_decompiles(&compiled(function(&lines)).clean());
    }

    #[test]
    fn code_is_sound_unless_the_compiler_warns(value in wild_expression()) {
        let outcome = compiled(function(&format!("f = {value}")));
        if outcome.findings.is_empty() {
            assert_verifies_and_decompiles(&outcome.clean());
        }
    }

    #[test]
    fn damaged_source_gives_bytecode_or_an_error(source in damaged(SOUND.map(|name| sample(&format!("src/{name}.SRC"))).into())) {
        let outcome = compiled(source);
        assert_eq!(outcome.value.is_none(), outcome.findings.iter().any(|finding| finding.is_error()));
    }

    #[test]
    fn damaged_bytecode_keeps_every_promise(bytes in damaged(all_bytecode())) {
        let read = Outcome::of(|diagnostics| Module::read(&bytes, diagnostics));
        let is_readable = !read.findings.iter().any(|finding| finding.is_error());
        let Some(module) = read.value else { return Ok(()) };
        assert_eq!(graph::graphs(&module, &MOD).len(), Outline::of(&module).bodies.len());
        let is_sound = !verified(&bytes, "TEST", &MOD).findings.iter().any(|finding| finding.is_error());
        assert!(is_readable || !is_sound);
        let hazards = Outcome::of(|found| { hazard::check_bytecode(&module, Some("TEST"), &MOD, found); Some(()) });
        assert!(hazards.findings.iter().all(|finding| !finding.is_error()));
        let text = listing(&bytes, &MOD);
        if is_readable {
            assert_eq!(assembled(&text).clean(), bytes);
        }
        let result = decompiled(&bytes, "TEST", &MOD).value.unwrap();
        let is_same = |again: Vec<u8>| again == bytes || (module.linkage() != Linkage::Unlinked && again == unlinked(&module));
        assert_eq!(result.verdict == Verdict::Identical, compiled(&result.text).value.is_some_and(is_same));
    }

    #[test]
    fn a_damaged_index_spoils_no_other_member(at in 64..64 + 29 * 16_usize, byte: u8) {
        let (sound, mut bytes) = (sample("mod.sdf"), sample("mod.sdf"));
        // The first byte of the index says whether the archive is obfuscated.
        bytes[at.max(65)] = byte;
        let original = Outcome::of(|diagnostics| Archive::read(&sound, diagnostics)).clean();
        let read = Outcome::of(|diagnostics| Archive::read(&bytes, diagnostics));
        let archive = read.value.unwrap();
        for member in original.members().iter().filter(|member| member.number as usize != (at - 64) / 16) {
            match archive.members().iter().find(|other| *other == member) {
                Some(kept) => assert_eq!(archive.contents(kept), original.contents(member)),
                None => assert!(read.findings.iter().any(|finding| finding.message.contains(&member.name))),
            }
        }
    }
}
