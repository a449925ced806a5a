//! The string table.
//!
//! The game fills it in a pass of its own, before it generates code. That pass knows the macros
//! of DEFINE.TXT but not those of the script, so the table and the code can disagree.

use crate::bytecode::{MAX_FILE_BYTES, StringEntry, UNUSED_SITE};
use crate::syntax::{Defines, Expander, Kind, Macros, Source, string_value};
use bytewright_core::Diagnostics;
use rustc_hash::FxHashMap;

/// The text of every entry, in order. It stops once they cannot fit a file.
pub(super) fn collect(source: &Source<'_>, defines: &Defines) -> Vec<Vec<u8>> {
    // In this pass alone, the directive is spelt in upper case.
    let macros = Macros::read(
        source,
        "#DEFINE",
        &defines.macros,
        &mut Diagnostics::default(),
    );
    let macros_have_strings = defines.macros.has_strings || macros.has_strings;
    let mut expander = Expander::new(source, defines, &macros);
    let is_code =
        |at: &usize| source.lines[*at].level() > 0 && !source.is_directive(source.lines[*at]);
    let mut quotes = memchr::memchr_iter(b'"', source.text).peekable();

    let (mut texts, mut size, mut read_up_to) = (Vec::new(), 0, 0);
    for (at, &line) in source.lines.iter().enumerate() {
        let mut has_quote = false;
        while quotes
            .next_if(|&quote| quote < line.span.end as usize)
            .is_some()
        {
            has_quote = true;
        }
        if !(has_quote || macros_have_strings) || !is_code(&at) {
            continue;
        }
        // Whether a `/` hides the strings after it depends on the lines that were passed over,
        // and on the headers, which the game reads first.
        if expander.may_divide(line) {
            let headers = source
                .lines
                .iter()
                .filter(|&&line| line.level() == 0 && !source.is_directive(line));
            if read_up_to == 0 {
                headers.for_each(|&header| expander.read(header));
            }
            (read_up_to..at)
                .filter(is_code)
                .for_each(|earlier| expander.read(source.lines[earlier]));
            read_up_to = at + 1;
        }
        expander.read(line);
        for token in expander
            .tokens
            .iter()
            .filter(|token| token.kind == Kind::String)
        {
            let text = string_value(token.text).into_owned();
            size += text.len() + 3;
            texts.push(text);
        }
        if size > MAX_FILE_BYTES {
            break;
        }
    }
    texts
}

/// Hands each string in the code the first free entry with its text.
pub(super) struct StringTable<'a> {
    pub(super) entries: Vec<StringEntry<'a>>,
    first_free: FxHashMap<&'a [u8], Option<usize>>,
    /// For each entry, the next one with the same text.
    next_alike: Vec<Option<usize>>,
}

impl<'a> StringTable<'a> {
    pub(super) fn new(texts: &'a [Vec<u8>]) -> Self {
        let mut first_free = FxHashMap::with_capacity_and_hasher(texts.len(), Default::default());
        let mut next_alike = vec![None; texts.len()];
        for (number, text) in texts.iter().enumerate().rev() {
            next_alike[number] = first_free.insert(text.as_slice(), Some(number)).flatten();
        }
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
            first_free,
            next_alike,
        }
    }

    /// Takes an entry for a string token, if one is left.
    pub(super) fn claim(&mut self, token: &[u8]) -> Option<usize> {
        let free = self.first_free.get_mut(&*string_value(token))?;
        let number = (*free)?;
        *free = self.next_alike[number];
        // This stays the site of a string that grouping lost.
        self.entries[number].site = 0;
        Some(number)
    }
}
