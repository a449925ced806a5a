//! Finds what must stay byte for byte, because some compiler or client reads it as GS1's text.

use crate::syntax::gs1::{Role, Word};
use crate::syntax::{Expr, ExprId, ExprKind, Kind, Lexeme, StmtKind, Symbols, Tree};
use bytewright_core::Span;

/// The kind of a command's text, which has the blanks on both its sides in it.
pub(super) const TEXT: Kind = Kind::Stray;
/// The kind of anything else that is kept whole.
const OPERAND: Kind = Kind::String;

/// The stretches in order, each before those inside it.
pub(super) fn find(text: &[u8], tree: &Tree, symbols: &Symbols) -> Vec<Lexeme> {
    let mut found = Vec::new();
    let mut keep = |kind, span| found.push(Lexeme { kind, span });
    let word_of = |expr: &Expr| Some(symbols.gs1_word(expr.kind.name()?)?.word());
    for expr in tree.exprs() {
        match expr.kind {
            ExprKind::Gs1 { word, arguments } if word.word().role == Role::Command => {
                for argument in tree[arguments].iter().map(|&id| tree[id]) {
                    if let ExprKind::Text(_) = argument.kind {
                        let start = text[..argument.span.start as usize].trim_ascii_end().len();
                        keep(TEXT, Span::new(start, argument.span.end as usize));
                    }
                }
            }
            ExprKind::Gs1 { .. } => keep(OPERAND, without_parentheses(text, expr.span)),
            ExprKind::Call { callee, .. }
                if word_of(&tree[callee])
                    .is_some_and(|word| matches!(word.role, Role::Function | Role::Call)) =>
            {
                keep(OPERAND, without_parentheses(text, expr.span));
            }
            _ => {}
        }
    }
    for stmt in tree.stmts() {
        let mut first = match stmt.kind {
            StmtKind::Expr(first) => first,
            StmtKind::Sequence(items) => tree[items][0],
            _ => continue,
        };
        while let Some(operand) = first_operand(tree, tree[first].kind) {
            first = operand;
        }
        let name = tree[first];
        if name.span.start == stmt.span.start
            && word_of(&name).is_some_and(|it| {
                hangs_on_blank(it, &text[name.span.end as usize..stmt.span.end as usize])
            })
        {
            keep(OPERAND, stmt.span);
        }
    }
    found.sort_unstable_by_key(|it| (it.span.start, !it.span.end, it.kind != TEXT));
    found
}

fn first_operand(tree: &Tree, kind: ExprKind) -> Option<ExprId> {
    let mut first = None;
    tree.for_each_operand(kind, |operand| first = first.or(Some(operand)));
    first
}

/// Whether a blank between a statement's first word and the `rest` decides whether it is a command, as
/// in `message+1;`. To an old client `message (hi);` is one.
fn hangs_on_blank(word: &Word, rest: &[u8]) -> bool {
    let stays_gs2 = match rest {
        [b'=', b'=' | b'<' | b'>', ..] | [b'<' | b'>' | b'!', b'=', ..] => false,
        [b'=' | b'.' | b'(' | b'[', ..] | [_, b'=', ..] => true,
        _ if rest.trim_ascii_start().starts_with(b"(") => {
            !word.argument(0).is_text() || rest.contains(&b'"')
        }
        _ => rest.first().is_none_or(u8::is_ascii_whitespace),
    };
    word.role == Role::Command && !word.letters.is_empty() && !stays_gs2
}

/// Parentheses that may have a comment in them are kept too.
fn without_parentheses(text: &[u8], mut span: Span) -> Span {
    if text[span.start as usize] == b'(' && !text[span.range()].contains(&b'/') {
        while let [b'(', inner @ .., b')'] = &text[span.range()] {
            let start = span.end as usize - 1 - inner.trim_ascii_start().len();
            span = Span::new(start, start + inner.trim_ascii().len());
        }
    }
    span
}
