//! The formatter's promises, on generated GS2 with comments and blanks scattered through it.

use bytewright::{FormatOptions, Input, Mod, Mode};
use bytewright_testkit::syntax::{self, Flavour};
use bytewright_testkit::{formatting, gs2, shrink};
use fastrand::Rng;

const SEEDS: u64 = 200;

const FILLERS: &[&str] = &[
    " ",
    "\t  ",
    "\n",
    "\n",
    "\r\n",
    "\n\n\n",
    "/* a */",
    " /* é, b */ ",
    "\n/* c */ ",
    "/* d\n   * e\n */",
    "/* f\n\ng */",
    "// h  \n",
    "\n  // i\n",
    "\n\n// j\n\n",
    " // bytewright: allow(no-effect)\n",
    "\n// bytewright: allow(no-effect)\n",
];

fn sources(seed: u64) -> [Vec<u8>; 4] {
    use Flavour::*;
    [Ordinary, Extended, Wild, Program].map(|flavour| syntax::source(flavour, seed))
}

/// Puts fillers next to blanks and punctuation, outside strings and comments.
fn scatter(source: &[u8], rng: &mut Rng) -> Vec<u8> {
    let (mut text, mut closer, rarity) = (Vec::new(), None, rng.u32(2..60));
    for (at, &byte) in source.iter().enumerate() {
        let is_edge = |byte: u8| b" \n(){}[],;".contains(&byte);
        let is_between = is_edge(byte) || text.last().is_none_or(|&last| is_edge(last));
        if closer.is_none() && is_between && rng.u32(..rarity) == 0 {
            text.extend(FILLERS[rng.usize(..FILLERS.len())].bytes());
        }
        closer = match (closer, &source[at..]) {
            (None, [b'"' | b'\'', ..]) => Some(byte),
            (None, [b'/', b'/' | b'*', ..]) => Some(b'\n'),
            (Some(end), _) if end == byte && source[at - 1] != b'\\' => None,
            _ => closer,
        };
        let is_joined = closer.is_none() && byte == b'\n' && rng.bool();
        text.push(if is_joined { b' ' } else { byte });
    }
    text
}

#[test]
fn scattered_scripts_keep_their_bytecode_and_settle_in_one_pass() {
    let (within, mut formatted) = (Mod::default(), 0);
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        for source in sources(seed) {
            let mut options = FormatOptions::default();
            (options.indent, options.line_width) = (rng.usize(1..=4), rng.usize(20..=100));
            let holds = |source: &[u8]| {
                formatting::holds_with(Input::new("a.gs2", source), &within, &options)
            };
            let source = scatter(&source, rng);
            match holds(&source) {
                Ok(text) => formatted += u64::from(text.is_some()),
                Err(fault) => {
                    let small = shrink::shrink(&source, |source| holds(source).is_err());
                    let small = String::from_utf8_lossy(&small);
                    panic!("{fault}\nseed {seed}, {options:?}: {small:?}");
                }
            }
        }
    }
    // The promises hold trivially for a script with a syntax error.
    assert!(formatted > 2 * SEEDS, "{formatted}");
}

#[test]
fn decompiled_scripts_are_formatted() {
    let mut count = 0;
    for (seed, mode) in (0..SEEDS / 2).zip(
        [Mode::Corrected, Mode::Compat, Mode::Official]
            .iter()
            .cycle(),
    ) {
        for bytecode in sources(seed)
            .iter()
            .filter_map(|it| gs2::bytecode(it, *mode))
        {
            formatting::decompiles_formatted(&bytecode)
                .unwrap_or_else(|fault| panic!("{fault}\nseed {seed}, {mode:?}"));
            count += 1;
        }
    }
    assert!(count > SEEDS, "{count}");
}
