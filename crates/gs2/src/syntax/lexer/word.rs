//! Names and keywords.

use super::{Lexer, block};
use crate::syntax::symbols::{BLOCK, Short};
use crate::syntax::token::Kind;
use bytewright_core::Span;

impl Lexer<'_> {
    #[inline(never)]
    pub(super) fn word(&mut self, start: usize) {
        self.inline_word(start);
    }

    #[inline(always)]
    pub(super) fn inline_word(&mut self, start: usize) {
        if let Some(block) = self.block(start)
            && let length @ 1..BLOCK = block::word_length(block)
            && block[length] != b':'
        {
            self.token.span = Span::new(start, start + length);
            return match self.symbols.find(Short::new(block, length)) {
                Some((symbol, kind)) => (self.token.kind, self.token.value) = (kind, symbol.0),
                None => self.new_word(block, length),
            };
        }
        self.long_word(start);
    }

    #[inline(never)]
    pub(super) fn new_word(&mut self, block: &[u8; BLOCK], length: usize) {
        match self.symbols.try_add_name(Short::new(block, length), length) {
            Some(symbol) => (self.token.kind, self.token.value) = (Kind::Name, symbol.0),
            None => self.any_new_word(block, length),
        }
    }

    #[inline(never)]
    fn any_new_word(&mut self, block: &[u8; BLOCK], length: usize) {
        let (symbol, kind) = self.symbols.add_short(Short::new(block, length), length);
        (self.token.kind, self.token.value) = (kind, symbol.0);
    }

    #[inline(never)]
    fn long_word(&mut self, start: usize) {
        let mut end = self.word_end(start + 1);
        if self.byte(end) == b':' {
            end = self.qualified_end(end);
        }
        let (symbol, kind) = self.symbols.intern_word(&self.text[start..end]);
        self.token.value = symbol.0;
        self.set(kind, start, end);
    }

    #[inline(always)]
    fn word_end(&self, mut end: usize) -> usize {
        while let Some(block) = self.block(end) {
            match block::word_length(block) {
                BLOCK => end += BLOCK,
                length => return end + length,
            }
        }
        end + self.text[end..]
            .iter()
            .take_while(|&&byte| is_word_byte(byte))
            .count()
    }

    /// The end of a name that may go on with `::`, as `$pref::Video::width` does.
    #[cold]
    fn qualified_end(&self, mut end: usize) -> usize {
        while matches!(
            self.text[end..],
            [b':', b':', b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..]
        ) {
            end = self.word_end(end + 3);
        }
        end
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether `text` is one word, and so can follow a dot.
pub(crate) fn is_word(text: &[u8]) -> bool {
    let mut rest = text;
    loop {
        let [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', tail @ ..] = rest else {
            return false;
        };
        match &tail[tail.iter().take_while(|&&byte| is_word_byte(byte)).count()..] {
            [b':', b':', next @ ..] => rest = next,
            other => return other.is_empty(),
        }
    }
}

pub(crate) fn is_keyword(word: &[u8]) -> bool {
    Kind::of_word(word) != Kind::Name
}

/// Whether `text` is one word that is no keyword.
pub(crate) fn is_name(text: &[u8]) -> bool {
    is_word(text) && !is_keyword(text)
}
