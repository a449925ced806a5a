//! What a script has echoed, and what it has asked of the game.

use crate::{Heap, Symbol};
use bytewright_core::escape;
use rustc_hash::FxHashMap;

/// The most that `echo` may write, and the most that is traced.
pub const MOST_OUTPUT: usize = 64 << 20;
/// What a line counts for besides its text, so that empty ones are bounded too.
const LINE_OVERHEAD: usize = 48;
/// A script can make names up, so the summary has only the first of them.
const MOST_NAMES: usize = 1000;

/// One `echo`, or one traced call.
pub struct Line {
    /// Which of those it is.
    pub kind: LineKind,
    /// The time on the clock.
    pub seconds: f64,
    /// The text, with no line end.
    pub text: Vec<u8>,
}

/// Where a line comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// `echo`.
    Echo,
    /// A call of one of the game's functions.
    Trace,
}

/// A function of the game, or a class of its that `new` names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Callee {
    Function(Symbol),
    Class(Symbol),
}

#[derive(Default)]
pub(super) struct Log {
    pub(super) lines: Vec<Line>,
    /// The bytes taken by each kind of line.
    sizes: [usize; 2],
    counts: Vec<(Callee, u64)>,
    positions: FxHashMap<Callee, usize>,
}

impl Log {
    /// Returns whether there was room.
    pub(super) fn add(&mut self, kind: LineKind, seconds: f64, text: &[u8]) -> bool {
        let size = &mut self.sizes[kind as usize];
        *size += LINE_OVERHEAD + text.len();
        if *size <= MOST_OUTPUT {
            let text = text.into();
            self.lines.push(Line {
                kind,
                seconds,
                text,
            });
        }
        *size <= MOST_OUTPUT
    }

    pub(super) fn count(&mut self, callee: Callee) {
        if let Some(&position) = self.positions.get(&callee) {
            self.counts[position].1 += 1;
        } else if self.counts.len() < MOST_NAMES {
            self.positions.insert(callee, self.counts.len());
            self.counts.push((callee, 1));
        }
    }

    pub(super) fn engine_calls(&self, heap: &Heap) -> Vec<(String, u64)> {
        let named = self.counts.iter().map(|&(callee, count)| match callee {
            Callee::Function(name) => (name_of(name, heap), count),
            Callee::Class(name) => (format!("new {}", name_of(name, heap)), count),
        });
        named.collect()
    }
}

pub(super) fn name_of(name: Symbol, heap: &Heap) -> String {
    escape::excerpt(heap.symbols.spelling(name)).to_string()
}
