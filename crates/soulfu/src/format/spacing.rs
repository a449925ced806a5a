//! Sets the gaps between the tokens of a line, as the decompiler does.

use super::essence::is_slash_comment;
use crate::bytecode::Op;
use crate::syntax::{Kind, Lexer, Shape, is_reserved};
use std::ops::Range;

/// What a token is to its neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The start of the line, `(` or `!`.
    Opener,
    /// A unary `-`.
    Sign,
    /// A binary operator or a comma.
    Infix,
    Name,
    /// A number, a string, `)`, `++` or `--`.
    Value,
}

/// Writes the `code` of a line, which ends in no blank, and gives the offset of its comment.
pub(super) fn write(
    text: &[u8],
    code: Range<usize>,
    slash_comments: &[u32],
    out: &mut Vec<u8>,
) -> Option<usize> {
    // Most gaps are right already, so the text is copied only up to each wrong one.
    let (mut copied, mut comment) = (code.start, None);
    let (mut before, mut previous) = (Role::Opener, code.start..code.start);
    for (shape, range) in Lexer::new(text, code.clone()) {
        let first = text[range.start];
        if shape == Shape::Comment || is_slash_comment(text, range.start, slash_comments) {
            comment = Some(range.start);
            break;
        }
        let (is_close, role) = match shape {
            Shape::Word if !first.is_ascii_digit() => (false, Role::Name),
            Shape::Mark(Kind::Open) => (before == Role::Name, Role::Opener),
            Shape::Mark(Kind::Close) => (true, Role::Value),
            Shape::Mark(Kind::Comma) => (true, Role::Infix),
            Shape::Mark(Kind::Operator(Op::INCREMENT | Op::DECREMENT)) => {
                (matches!(before, Role::Name | Role::Value), Role::Value)
            }
            Shape::Mark(Kind::Operator(Op::LOGICALNOT)) => (false, Role::Opener),
            Shape::Mark(Kind::Operator(Op::SUBTRACT)) => match before {
                Role::Value => (false, Role::Infix),
                Role::Name if !is_reserved(&text[previous.clone()]) => (false, Role::Infix),
                _ => (false, Role::Sign),
            },
            Shape::Mark(Kind::Operator(_)) => (false, Role::Infix),
            // A stray character, as the game allows in a header. A space could change what it is.
            Shape::Mark(_) => {
                out.extend(&text[copied..code.end]);
                return None;
            }
            _ => (false, Role::Value),
        };
        let gap = &text[previous.end..range.start];
        let is_spaced = match before {
            Role::Opener | Role::Sign if would_join(text, &previous, first) => !gap.is_empty(),
            Role::Opener | Role::Sign => false,
            _ => !is_close,
        };
        if !matches!((gap, is_spaced), ([], false) | ([b' '], true)) {
            out.extend_from_slice(&text[copied..previous.end]);
            if is_spaced {
                out.push(b' ');
            }
            copied = range.start;
        }
        (before, previous) = (role, range);
    }
    out.extend_from_slice(&text[copied..previous.end]);
    comment
}

/// Whether a prefix operator could become one token with what follows. `- 1` negates the number 1,
/// which is other code than the number `-1`.
fn would_join(text: &[u8], operator: &Range<usize>, next: u8) -> bool {
    matches!(
        (&text[operator.clone()], next),
        (b"-", b'-' | b'0'..=b'9') | (b"!", b'=')
    )
}
