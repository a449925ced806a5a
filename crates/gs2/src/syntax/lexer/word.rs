//! Names and keywords.

use super::Lexer;
use crate::syntax::block;
use crate::syntax::token::Kind;

impl Lexer<'_> {
    #[inline(never)]
    pub(super) fn word(&mut self, start: usize) {
        let bytes = block::at(self.text, start);
        let length = block::word_length(bytes);
        if let Some(&next) = bytes.get(length)
            && !matches!(next, b':' | b'$')
            && let Some((symbol, kind)) = self.symbols.find_short(block::cut(bytes, length))
        {
            return self.set_symbol(kind, symbol, start, start + length);
        }
        self.new_or_long_word(start);
    }

    /// A name may go on with `::`, as `$pref::Video::width` does.
    #[inline(never)]
    fn new_or_long_word(&mut self, start: usize) {
        let mut end = block::word_end(self.text, start + 1);
        while self.byte(end) == b':'
            && matches!(
                self.text[end + 1..],
                [b':', b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..]
            )
        {
            end = block::word_end(self.text, end + 3);
        }
        let (symbol, kind) = self.symbols.intern_start(&self.text[start..], end - start);
        self.set_symbol(kind, symbol, start, end);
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
