//! The pass in which the game fills the string table, before it generates any code.
//!
//! It reads the text otherwise than the parser does, so the table and the code can disagree. A
//! macro stays one token and only adds the strings in its body, and a script's own macros count
//! only if their directive is spelt in upper case.

use super::lexer::{Lexer, Shape};
use super::slashes::StaleSlashes;
use super::{Defines, Kind, MAX_TOKENS, Macros, Source, string_value};
use crate::bytecode::{MAX_FILE_BYTES, Op};
use crate::words::Word;
use bytewright_core::Diagnostics;

/// The directive for a macro in this pass.
pub(super) const DEFINE: &str = "#DEFINE";

/// The text of every entry, in order. It may stop once they cannot fit a file.
pub(crate) fn listed_strings(source: &Source<'_>, defines: &Defines) -> Vec<Vec<u8>> {
    let macros = Macros::read(source, DEFINE, &defines.macros, &mut Diagnostics::default());
    let has_macro_strings = macros.has_strings || defines.macros.has_strings;
    let mut slashes = StaleSlashes::default();
    let mut texts = Vec::new();
    // The headers come first. They give no entries, but leave their slashes behind.
    let lines = |at_margin| {
        let lines = source.lines_and_comments();
        lines.filter(move |line| (line.level() == 0) == at_margin)
    };
    for line in lines(true).chain(lines(false)) {
        let (mut tokens, mut fresh) = (0, 0);
        for (shape, range) in Lexer::new(source.text, line.span.range()).take(MAX_TOKENS) {
            let text = source.spelling(shape, range);
            if shape == Shape::Comment || text.starts_with(b"\"/") {
                fresh |= StaleSlashes::bit(tokens);
            }
            match shape {
                Shape::Comment => break,
                Shape::Mark(Kind::Operator(Op::DIVIDE)) if slashes.is_at(tokens) => break,
                _ if line.level() == 0 => {}
                Shape::String => texts.push(string_value(text).into_owned()),
                Shape::Word if has_macro_strings => {
                    let name = Word::new(text);
                    let body = defines.macros.get(name).or(macros.get(name));
                    let tokens = body.into_iter().flat_map(|body| body.tokens());
                    let strings = tokens.filter(|((kind, _), _)| *kind == Kind::String);
                    texts.extend(strings.map(|(_, text)| string_value(text).into_owned()));
                }
                _ => {}
            }
            tokens += 1;
        }
        slashes.end_line(tokens, fresh);
        if texts.len() > MAX_FILE_BYTES {
            break;
        }
    }
    texts
}
