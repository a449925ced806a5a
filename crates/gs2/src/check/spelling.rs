//! Tells a slip of the finger from another name.
//!
//! This is evidence for a fault, so it is much stricter than the suggestion for a fault that is certain.

use crate::engine::{self, Row};
use bytewright_core::suggest;
use std::cell::Cell;

/// Shorter names have too many neighbours, unless two letters are swapped.
const SHORTEST: usize = 4;

/// From this length on, two letters of an engine's name may differ if they stand together.
const LONG: usize = 12;

/// Bounds the work on a file that has many thousands of names.
const MOST_COMPARISONS: usize = 20_000_000;

/// What a suggestion costs, in comparisons, for each candidate.
const SUGGESTION_COST: usize = 20;

pub(super) struct Speller {
    comparisons: Cell<usize>,
}

impl Speller {
    pub(super) fn for_one_file() -> Self {
        Self {
            comparisons: Cell::new(0),
        }
    }

    /// The candidate that `name` is a slip for. A wrong letter is the least likely edit.
    pub(super) fn slip_for<'a>(
        &self,
        name: &[u8],
        candidates: impl IntoIterator<Item = &'a [u8]>,
    ) -> Option<&'a [u8]> {
        let near = self
            .rationed(candidates, 1)
            .filter(|candidate| is_slip(name, candidate));
        near.min_by_key(|candidate| {
            difference(name, candidate).is_some_and(|it| it.is_replacement())
        })
    }

    /// The same among the engine's names.
    pub(super) fn engine_slip(
        &self,
        name: &[u8],
        is_wanted: impl Fn(&Row) -> bool,
    ) -> Option<&'static [u8]> {
        let reach = if name.len() + 2 < LONG { 1 } else { 2 };
        let rows = engine::with_length(name.len().saturating_sub(reach)..=name.len() + reach);
        let mut near = self.rationed(rows, 1).filter(|row| {
            difference(name, row.name()).is_some_and(|it| {
                it.is_slip(if name.len().max(row.name().len()) < LONG {
                    1
                } else {
                    2
                })
            })
        });
        near.find(|row| is_wanted(row)).map(Row::name)
    }

    pub(super) fn is_spent(&self) -> bool {
        self.comparisons.get() >= MOST_COMPARISONS
    }

    /// What was meant by a name that is certainly wrong.
    pub(super) fn suggestion<'a>(
        &self,
        name: &[u8],
        candidates: impl IntoIterator<Item = &'a [u8]>,
    ) -> Option<&'a [u8]> {
        suggest::nearest(name, self.rationed(candidates, SUGGESTION_COST))
    }

    pub(super) fn rationed<T>(
        &self,
        candidates: impl IntoIterator<Item = T>,
        cost: usize,
    ) -> impl Iterator<Item = T> {
        candidates.into_iter().take_while(move |_| {
            self.comparisons
                .set(self.comparisons.get().saturating_add(cost));
            self.comparisons.get() < MOST_COMPARISONS
        })
    }
}

/// Whether two names differ by one edit, and not in the way that people number or pair names.
pub(super) fn is_slip(name: &[u8], meant: &[u8]) -> bool {
    difference(name, meant).is_some_and(|it| it.is_slip(1))
}

/// The one stretch in which two names differ.
pub(super) struct Difference<'a> {
    written: &'a [u8],
    meant: &'a [u8],
    /// That of the longer name.
    length: usize,
    pub(super) is_at_start: bool,
    pub(super) is_at_end: bool,
}

pub(super) fn difference<'a>(name: &'a [u8], meant: &'a [u8]) -> Option<Difference<'a>> {
    if name.len().abs_diff(meant.len()) > 2 {
        return None;
    }
    let length = name.len().max(meant.len());
    let same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
    let start = name.iter().zip(meant).take_while(same).count();
    let (name, meant) = (&name[start..], &meant[start..]);
    let end = name
        .iter()
        .rev()
        .zip(meant.iter().rev())
        .take_while(same)
        .count();
    Some(Difference {
        written: &name[..name.len() - end],
        meant: &meant[..meant.len() - end],
        length,
        is_at_start: start == 0,
        is_at_end: end == 0,
    })
}

impl Difference<'_> {
    fn is_slip(&self, most_letters: usize) -> bool {
        let letters = self.written.len().max(self.meant.len());
        match self.is_swap() {
            true => self.length >= SHORTEST - 1,
            false => {
                self.length >= SHORTEST
                    && (1..=most_letters).contains(&letters)
                    && !self.marks_sibling()
            }
        }
    }

    pub(super) fn is_swap(&self) -> bool {
        matches!((self.written, self.meant), ([a, b], [c, d]) if a.eq_ignore_ascii_case(d) && b.eq_ignore_ascii_case(c))
    }

    pub(super) fn is_plural(&self) -> bool {
        self.is_at_end && matches!((self.written, self.meant), ([b's'], []) | ([], [b's']))
    }

    pub(super) fn is_replacement(&self) -> bool {
        !self.is_swap() && self.written.len() == self.meant.len()
    }

    /// Whether it is what sets `posx` apart from `posy`, or `gun1` from `gun2`.
    fn marks_sibling(&self) -> bool {
        let letters = || {
            self.written
                .iter()
                .chain(self.meant)
                .map(u8::to_ascii_lowercase)
        };
        let is_among = |set: &[u8]| letters().all(|letter| set.contains(&letter));
        let is_outer = self.is_at_start || self.is_at_end;
        let is_axis = match self.is_replacement() {
            true => is_among(b"xyz") || (is_outer && is_among(b"xyzwh")),
            false => is_outer && is_among(b"xyz"),
        };
        let is_numbered = letters().all(|letter| letter.is_ascii_digit())
            || self.written.iter().any(u8::is_ascii_digit);
        is_numbered || is_axis
    }
}
