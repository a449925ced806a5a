//! GS1's text, which has no quotes. A line end does not end it, and `\`, `"` and `//` are ordinary.

use super::Closer;
use crate::syntax::gs1::{Argument, WordId};
use crate::syntax::parser::{Parser, Result, Stop};
use crate::syntax::{ExprId, ExprKind, messages};
use bytewright_core::Span;

/// Literal text since the last code.
struct Run {
    start: usize,
    bytes: Vec<u8>,
}

impl Parser<'_> {
    /// Reads a text from `at` on, and gives the offset of what ends it. Only the last keeps its commas.
    pub(super) fn text_argument(
        &mut self,
        at: usize,
        kind: Argument,
        is_last: bool,
        closer: Closer,
    ) -> Result<(ExprId, usize)> {
        let text = self.lexer.text;
        let start = text.len() - text[at..].trim_ascii_start().len();
        let (base, mut run) = (
            self.expr_stack.len(),
            Run {
                start,
                bytes: Vec::new(),
            },
        );
        let (mut at, mut parentheses) = (start, 0);
        loop {
            match (text.get(at), closer) {
                (None, Closer::Parenthesis(opening)) => return Err(self.unclosed_in_text(opening)),
                (None | Some(b';' | b'}'), Closer::Statement) => break,
                (Some(b')'), Closer::Parenthesis(_)) if parentheses == 0 => break,
                (Some(b','), _) if !is_last && parentheses == 0 => break,
                (Some(b'\r' | b'\n'), _) => {}
                (Some(b'{'), _) => {
                    at = self.braced(at, &mut run.bytes)?;
                    continue;
                }
                (Some(b'#'), _) if let Some(id) = WordId::code_at(&text[at..]) => {
                    self.end_run(&mut run, at);
                    let code;
                    (code, at) = self.code(id, at)?;
                    self.expr_stack.push(code);
                    run.start = at;
                    continue;
                }
                (Some(&byte), _) => {
                    if closer != Closer::Statement {
                        parentheses += i32::from(byte == b'(') - i32::from(byte == b')');
                    }
                    run.bytes.push(byte);
                    at += usize::from(text[at..].starts_with(b"##"));
                }
            }
            at += 1;
        }
        if kind != Argument::Text {
            run.bytes.truncate(run.bytes.trim_ascii_end().len());
        }
        self.end_run(&mut run, at);
        let parts = self.take_exprs(base);
        Ok((
            self.tree
                .add_expr(ExprKind::Text(parts), Span::new(start, at)),
            at,
        ))
    }

    fn end_run(&mut self, run: &mut Run, end: usize) {
        if !run.bytes.is_empty() {
            let literal = ExprKind::String(self.lexer.symbols.intern(&run.bytes));
            let part = self.tree.add_expr(literal, Span::new(run.start, end));
            self.expr_stack.push(part);
            run.bytes.clear();
        }
    }

    /// Copies everything from the `{` at `start` to its `}` as it is written, and gives the end.
    fn braced(&mut self, start: usize, bytes: &mut Vec<u8>) -> Result<usize> {
        let (text, mut depth) = (self.lexer.text, 0);
        for at in start..text.len() {
            match text[at..] {
                [b'\r', b'\n', ..] => continue,
                [b'\r', ..] => bytes.push(b'\n'),
                _ => bytes.push(text[at]),
            }
            depth += i32::from(text[at] == b'{') - i32::from(text[at] == b'}');
            if depth == 0 {
                return Ok(at + 1);
            }
        }
        Err(self.unclosed_in_text(Span::new(start, start + 1)))
    }

    /// The text has swallowed the rest of the script, so nothing after it can be judged.
    fn unclosed_in_text(&mut self, opening: Span) -> Stop {
        self.report(messages::unclosed_text(opening, self.text(opening)[0]));
        self.give_up();
        Stop
    }
}
