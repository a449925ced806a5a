//! The string table.
//!
//! The game fills it in a pass of its own, before it generates code. That pass knows the macros
//! of DEFINE.TXT but not those of the script, so the table and the code can disagree.

use super::Context;
use crate::bytecode::{MAX_FILE_BYTES, StringEntry, UNUSED_SITE};
use crate::syntax::{Expander, Kind, Macros, string_value};
use bytewright_core::Diagnostics;
use std::borrow::Cow;

/// In this pass alone, the directive for a macro is spelt in upper case.
const DEFINE: &str = "#DEFINE";

/// The text of every entry, in order. It may stop once they cannot fit a file.
pub(super) fn collect<'a>(context: Context<'a>) -> Cow<'a, [Cow<'a, [u8]>]> {
    match &context.script.strings {
        Some(texts) if context.source.directives(DEFINE).next().is_none() => texts.into(),
        _ => search(context).into(),
    }
}

/// Repeats the game's pass, for a script where it may find other strings than the parser did.
fn search(context: Context<'_>) -> Vec<Cow<'static, [u8]>> {
    let (source, defines) = (context.source, context.surroundings.defines());
    let macros = Macros::read(source, DEFINE, &defines.macros, &mut Diagnostics::default());
    let mut expander = Expander::new(source, defines, &macros);
    // The headers give no entries, but leave their slashes behind.
    source
        .lines
        .iter()
        .filter(|line| line.level() == 0)
        .for_each(|&line| expander.read(line));
    let mut texts = Vec::new();
    for &line in source.lines.iter().filter(|line| line.level() > 0) {
        expander.read(line);
        let strings = expander
            .tokens
            .iter()
            .filter(|token| token.kind == Kind::String);
        texts.extend(strings.map(|token| Cow::Owned(string_value(token.text).into_owned())));
        if texts.len() > MAX_FILE_BYTES {
            break;
        }
    }
    texts
}

/// Hands each string in the code the first free entry with its text.
pub(super) struct StringTable<'a> {
    pub(super) entries: Vec<StringEntry<'a>>,
    /// The numbers of the free entries, the last first. Strings nearly always come in their order.
    free: Vec<usize>,
}

impl<'a> StringTable<'a> {
    pub(super) fn new(texts: &'a [Cow<'_, [u8]>]) -> Self {
        let entries = texts
            .iter()
            .map(|text| StringEntry {
                site: UNUSED_SITE,
                offset: 0,
                text,
            })
            .collect();
        Self {
            entries,
            free: (0..texts.len()).rev().collect(),
        }
    }

    /// Takes an entry for a string token, if one is left.
    pub(super) fn claim(&mut self, token: &[u8]) -> Option<usize> {
        // Usually the next entry was made from this very token, which then needs no decoding.
        let is_next = |number: usize| {
            let inner = token.get(1..token.len() - 1);
            inner.is_some_and(|inner| std::ptr::eq(inner, self.entries[number].text))
        };
        let at = if is_next(*self.free.last()?) {
            self.free.len() - 1
        } else {
            let text = string_value(token);
            self.free
                .iter()
                .rposition(|&number| *self.entries[number].text == *text)?
        };
        let number = self.free.remove(at);
        // This stays the site of a string that grouping lost.
        self.entries[number].site = 0;
        Some(number)
    }
}
