//! A server half may be JavaScript, and some JavaScript parses as GS2.
//!
//! Most does not: a regular expression, a template string or a `;` that is left out is a syntax
//! error. In the rest, both languages see the same tokens, except in the cases here.

use super::part::Part;
use super::verbatim::TEXT;
use super::writer::has_line_end;
use crate::syntax::{Kind, Lexeme, StmtKind};

/// Whether a part may be JavaScript whose meaning hangs on its blanks.
pub(super) fn is_at_risk(text: &[u8], part: &Part) -> bool {
    let spelling = |lexeme: &Lexeme| &text[lexeme.span.range()];
    let is_only_gs2 = |pair: &[Lexeme]| {
        matches!(pair[0].kind, Kind::At | Kind::Space | Kind::Public)
            || (spelling(&pair[0]) == b"temp" && pair[1].kind == Kind::Dot)
    };
    let is_read_otherwise = |pair: &[Lexeme]| match spelling(&pair[0]) {
        // A line end ends these statements.
        b"return" | b"yield" | b"throw" | b"async" => {
            !matches!(pair[1].kind, Kind::Semicolon | Kind::CloseBrace)
                && has_line_end(&text[pair[0].span.end as usize..pair[1].span.start as usize])
        }
        b"=>" => true,
        // A variable that has a command's name, before a template string or an operator.
        rest if pair[0].kind == TEXT => {
            let first = rest.trim_ascii_start().first();
            rest.contains(&b'`') || first.is_some_and(|it| b"/&|?.[(+*<>=!".contains(it))
        }
        _ => false,
    };
    // With a line end before its `{`, this is two statements.
    let has_new_block =
        || (part.tree.stmts().iter()).any(|stmt| matches!(stmt.kind, StmtKind::NewBlock { .. }));
    (part.lexemes.windows(2).any(is_read_otherwise) || has_new_block())
        && !part.lexemes.windows(2).any(is_only_gs2)
}
