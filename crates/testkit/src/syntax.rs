//! Seeded GS2 source that is well formed, but need not make sense.

mod grammar;

use std::sync::LazyLock;

use fastrand::Rng;

use grammar::Grammar;

static WILD: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::parse(include_str!("syntax/wild.grammar")));
static ORDINARY: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::parse(include_str!("syntax/ordinary.grammar")));

/// A kind of script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Flavour {
    /// The reference compiler's whole grammar, with its oddities and defects. It leaves out only
    /// what crashes that compiler or makes its output unpredictable.
    Wild,
    /// The same without what the default mode refuses, and with the syntax that only we accept.
    Extended,
    /// Scripts as people write them, within the reference compiler's grammar.
    Ordinary,
    /// The text of a [`program`](crate::program).
    Program,
}

/// The script of this flavour and seed. The first two flavours mix operators blindly, so a few of
/// their scripts are syntax errors.
pub fn source(flavour: Flavour, seed: u64) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let depth = rng.usize(7..18);
    match flavour {
        Flavour::Wild => {
            let text = WILD.expand(&mut rng, depth, &["odd"]);
            disturb_spaces(&text, &mut rng)
        }
        Flavour::Extended => WILD.expand(&mut rng, depth, &["new"]),
        Flavour::Ordinary => ORDINARY.expand(&mut rng, depth + 4, &[]),
        Flavour::Program => crate::program::program(seed).source.into_bytes(),
    }
}

/// In some scripts, swaps a few spaces for other things that the reference passes over.
fn disturb_spaces(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    const GAPS: &[&[u8]] = &[
        b"",
        b"",
        b"",
        b"",
        b"\t",
        b"\r\n",
        b"\r",
        b" # ",
        b"`",
        b"\\",
        b"\xA7",
        b"\xC2\xA0",
        b"\x0C",
        b" /* \" */",
        b" /**/",
        b" /*/ * */",
        b" // ' /*\n",
    ];
    let percent = [0, 0, 3, 15][rng.usize(..4)];
    let mut disturbed = Vec::with_capacity(text.len());
    for &byte in text {
        if byte == b' ' && rng.u8(..100) < percent {
            disturbed.extend_from_slice(GAPS[rng.usize(..GAPS.len())]);
        } else {
            disturbed.push(byte);
        }
    }
    disturbed
}
