//! Hands an assembler its input statement by statement.

use super::token::{Cursor, Token, TokenKind};
use crate::{Diagnostic, SourceText, Span, codes, escape, suggest};

/// A label, or a directive or instruction with its operands.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    /// The label, directive or mnemonic.
    pub head: Token<'a>,
    operands: Cursor<'a>,
    end: u32,
}

/// The statements of a text. A label before an instruction comes as a statement of its own.
pub fn lines<'a>(text: &'a SourceText<'_>) -> impl Iterator<Item = Line<'a>> {
    let (mut lines, mut rest) = (text.lines(), Cursor::default());
    std::iter::from_fn(move || {
        loop {
            let Some(head) = rest.head() else {
                rest = Cursor::new(text.bytes(), lines.next()?);
                rest.annotation();
                continue;
            };
            let operands = match head.kind {
                TokenKind::Comment => continue,
                TokenKind::Label => Cursor::default(),
                _ => std::mem::take(&mut rest),
            };
            return Some(Line {
                head,
                operands,
                end: head.span.end,
            });
        }
    })
}

impl<'a> Line<'a> {
    /// The next operand, if there is one.
    pub fn optional(&mut self) -> Option<Token<'a>> {
        let token = self
            .operands
            .operand()
            .filter(|token| token.kind != TokenKind::Comment)?;
        self.end = token.span.end;
        Some(token)
    }

    /// The next operand. `what` names it for the error.
    pub fn operand(&mut self, what: &str) -> Result<Token<'a>, Box<Diagnostic>> {
        self.optional().ok_or_else(|| {
            let message = format!("`{}` needs {what} here", escape::excerpt(self.head.text));
            Diagnostic::at(codes::ASM_OPERAND, Span::gap(self.end), message).into()
        })
    }

    /// Checks that no operand is left over.
    pub fn finish(&mut self) -> Result<(), Box<Diagnostic>> {
        self.optional()
            .map_or(Ok(()), |extra| Err(extra.expected("the end of the line")))
    }

    /// Checks that this line is `.format NAME N`, with a version from 1 to `latest`.
    pub fn expect_format(&mut self, name: &str, latest: u32) -> Result<(), Box<Diagnostic>> {
        if self.head.text != b".format" {
            let error = Diagnostic::at(
                codes::ASM_FORMAT,
                self.head.span,
                "assembly text starts with a `.format` line",
            );
            let start = Span::gap(self.head.span.start);
            return Err(error
                .with_fix(
                    "name the format first",
                    start,
                    format!(".format {name} {latest}\n"),
                )
                .into());
        }
        let given = self.operand("a format name")?;
        if given.text != name.as_bytes() {
            return Err(given.expected(&format!("`{name}`")));
        }
        let version = self.operand("a version")?;
        if !(1..=latest).contains(&version.integer("a version")?) {
            let error = Diagnostic::at(
                codes::ASM_FORMAT,
                version.span,
                "this version of the assembly syntax is not known",
            );
            return Err(error
                .with_help(format!("this Bytewright reads versions up to {latest}"))
                .into());
        }
        self.finish()
    }
}

/// The error for a `what` (a mnemonic, say) that is none of the `known` ones.
pub fn unknown_name<'a>(
    what: &str,
    token: Token<'_>,
    known: impl IntoIterator<Item = &'a [u8]>,
) -> Box<Diagnostic> {
    let message = format!("unknown {what} `{}`", escape::excerpt(token.text));
    let error = Diagnostic::at(codes::ASM_UNKNOWN_NAME, token.span, message);
    Box::new(
        match suggest::nearest(token.text, known).map(escape::printable) {
            Some(name) => error.with_fix(format!("did you mean `{name}`?"), token.span, name),
            None => error,
        },
    )
}
