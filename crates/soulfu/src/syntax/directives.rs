//! Warns about directives that look as if they did something. The game skips all but `#define`.

use super::lexer::Lexer;
use super::{Defines, Macros, Source};
use crate::codes;
use crate::words::Word;
use bytewright_core::{Diagnostic, Diagnostics, Span, escape, limits, suggest};

/// Checks the directives of a script, whose own `macros` have been read.
pub(crate) fn check_directives(
    source: &Source<'_>,
    defines: &Defines,
    macros: &Macros,
    diagnostics: &mut Diagnostics,
) {
    let is_macro = |name| {
        let name = Word::new(name);
        defines.macros.get(name).or(macros.get(name)).is_some()
    };
    let is_unknown = |span: &Span| !source.text[span.range()].starts_with(b"define");
    let unknown = source.directives("#").filter(is_unknown);
    for span in unknown.take(limits::DIAGNOSTICS) {
        let mut words = Lexer::new(source.text, span.range());
        let (Some((shape, range)), name) = (words.next(), words.next()) else {
            continue;
        };
        let keyword = source.spelling(shape, range.clone());
        let span = Span::new(span.start as usize - 1, range.end);
        let warning = || {
            let written = escape::excerpt(&source.text[span.range()]);
            let message = format!("`{written}` is no directive of a script, so it is ignored");
            Diagnostic::at(codes::IGNORED_TEXT, span, message)
        };
        diagnostics.push(match keyword {
            b"PROPER" => warning().with_help("properties are declared in DEFINE.TXT"),
            b"INCLUDE" => warning().with_help("macros for several scripts belong in DEFINE.TXT"),
            b"IF" | b"IFDEF" | b"IFNDEF" => warning().with_help("every line is always compiled"),
            b"UNDEF" => warning().with_help("a macro keeps its first meaning in the whole file"),
            _ if suggest::nearest(keyword, [&b"define"[..]]).is_some()
                && name.is_some_and(|(shape, name)| !is_macro(source.spelling(shape, name))) =>
            {
                warning().with_fix("did you mean `#define`?", span, "#define")
            }
            _ => continue,
        });
    }
}
