//! What the parser says about faulty tokens and lines.

use super::grouping::Trap;
use super::literal::MAX_TOKEN_BYTES;
use super::{Kind, Line, MAX_TOKENS, Rank, Source, Token};
use crate::codes;
use bytewright_core::{Diagnostic, Span, escape};

const TAB_HELP: &str = "a tab counts as one space, and each level takes two";
const HEADER_HELP: &str =
    "a header looks like `int Name(int a, float b)`; a statement is indented by two spaces";

/// Something in a token that the game reads otherwise than it looks, or cannot read at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Oddity {
    UnclosedString,
    LongString,
    NulInString,
    LongWord,
    CutNumber,
    CutLocal,
    CutMacro,
    CutLine,
    IgnoredProperty,
    DeclaredProperty,
    StaleSlash,
}

impl Oddity {
    #[cold]
    pub(super) fn diagnostic(self, span: Span) -> Diagnostic {
        let at = |code, message: &str| Diagnostic::at(code, span, message);
        match self {
            Self::UnclosedString => at(codes::BAD_STRING, "this string is never closed")
                .with_help(r#"end it with `"` on the same line"#),
            Self::LongString => at(
                codes::BAD_STRING,
                &format!("a string holds at most {} bytes", MAX_TOKEN_BYTES - 2),
            )
            .with_help("join shorter strings with `StringAppend`"),
            Self::NulInString => at(
                codes::BAD_STRING,
                "a string cannot hold the byte 0, which would end it",
            ),
            Self::LongWord => at(
                codes::LONG_WORD,
                &format!("a name or number holds at most {MAX_TOKEN_BYTES} characters"),
            ),
            Self::CutNumber => at(
                codes::IGNORED_TEXT,
                "only a part of this number counts, so it has another value",
            )
            .with_help("an int is decimal and fits 32 bits; a float has one dot"),
            Self::CutLocal => at(
                codes::IGNORED_TEXT,
                "this is read as a local's number, such as `I1`, and the rest is ignored",
            )
            .with_help("declare it, if it is meant to be a variable"),
            Self::CutMacro => at(
                codes::IGNORED_TEXT,
                &format!("only the first {MAX_TOKEN_BYTES} characters of this macro's body count"),
            ),
            Self::CutLine => at(
                codes::IGNORED_TEXT,
                &format!("the line is dropped from here on: only {MAX_TOKENS} tokens count"),
            )
            .with_help("compute a part of it in a statement of its own"),
            Self::IgnoredProperty => at(
                codes::IGNORED_PROPERTY,
                "the property is ignored, so this is just the variable itself",
            )
            .with_help("a property needs a declared int variable before the dot"),
            Self::DeclaredProperty => at(
                codes::ODD_VARIABLE,
                "this is a variable here, not a property, because it was declared as one",
            )
            .with_help("remove it, or the macro that stands for it, from the declarations"),
            Self::StaleSlash => at(
                codes::STALE_SLASH,
                "this `/` starts a comment instead of dividing, so the rest is ignored",
            )
            .with_help(
                "the game remembers a `//` or `\"/` at this token position of an earlier line; \
                 put that comment on a line of its own",
            ),
        }
    }
}

#[cold]
pub(super) fn bad_header(line: Line, span: Span, source: &Source<'_>) -> Diagnostic {
    let help = if source.is_after_tab(line) {
        TAB_HELP
    } else if source.first_word(line) == b"VOID" {
        "the language has no `void`; write `int`, or no type at all"
    } else {
        HEADER_HELP
    };
    let message = "expected a function header, since this line is not indented";
    Diagnostic::at(codes::BAD_FUNCTION_HEADER, span, message).with_help(help)
}

#[cold]
pub(super) fn unindented_declaration(span: Span) -> Diagnostic {
    let message = "variables belong to a function, but this declaration is not indented";
    Diagnostic::at(codes::BAD_FUNCTION_HEADER, span, message).with_help("indent it by two spaces")
}

/// The warning for a statement that a tab failed to indent, and that reads as a header.
#[cold]
pub(super) fn header_after_tab(span: Span) -> Diagnostic {
    let message = "this tab is ignored, so the line starts a function instead of being a statement";
    Diagnostic::at(codes::IGNORED_TEXT, span, message).with_help(TAB_HELP)
}

#[cold]
pub(super) fn no_parameter(span: Span, source: &Source<'_>) -> Diagnostic {
    let message = format!(
        "this line starts a function, and `{}` is ignored: a parameter needs `int` or `float`",
        source.excerpt(span)
    );
    Diagnostic::at(codes::IGNORED_TEXT, span, message).with_help(HEADER_HELP)
}

#[cold]
pub(super) fn unbalanced(tokens: &[Token<'_>]) -> Diagnostic {
    let mut open = Vec::new();
    for token in tokens {
        if token.kind == Kind::Open {
            open.push(token.span);
        } else if token.kind == Kind::Close && open.pop().is_none() {
            let error = Diagnostic::at(codes::UNBALANCED, token.span, "this `)` closes nothing");
            return error.with_fix("remove it", token.span, "");
        }
    }
    let end = Span::gap(tokens[tokens.len() - 1].span.end);
    let span = open.last().copied().unwrap_or(end);
    let error = Diagnostic::at(codes::UNBALANCED, span, "this `(` is never closed");
    error.with_fix("close it on the same line", end, ")".repeat(open.len()))
}

#[cold]
pub(super) fn misgrouped(trap: Trap, tokens: &[Token<'_>]) -> Diagnostic {
    let (at, code, effect, help) = match trap {
        Trap::LostGroup(at) => (
            at,
            codes::LOST_GROUP,
            "loses its precedence: the group is computed strictly from left to right",
            "put this operation in parentheses of its own",
        ),
        Trap::EarlyOperator(at) => (
            at,
            codes::EARLY_OPERATOR,
            "runs before its operand is computed, so it acts on another value",
            "put its operand in parentheses",
        ),
        Trap::Regrouped(at) => (
            at,
            match tokens[at].kind.rank() {
                Some(Rank::Logical) => codes::REGROUPED_LOGIC,
                _ => codes::REGROUPED_BITS,
            },
            "runs last, and takes all that follows as its right side: \
             a chain with parentheses or other operators in it groups to the right",
            "put the operation that should run first in parentheses",
        ),
    };
    let message = format!("this `{}` {effect}", escape::excerpt(tokens[at].text));
    Diagnostic::at(code, tokens[at].span, message).with_help(help)
}
