//! Reads the operand of an instruction, with the modifiers that pin its encoding.

use super::is_plain_decimal;
use crate::bytecode::{Op, Width};
use bytewright_core::asm::{Line, Token, TokenKind};
use bytewright_core::{Diagnostic, codes};

pub(super) type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// An operand as written, before labels and strings have their numbers.
pub(super) enum Value<'a> {
    None,
    Integer(i32),
    Label(Token<'a>),
    Text(Vec<u8>),
    String(Vec<u8>),
    StringIndex(u32),
}

pub(super) struct Written<'a> {
    pub(super) value: Value<'a>,
    /// The operand is at least this wide.
    pub(super) width: Width,
    /// Which of the table's entries with this text a string means, counted from 1.
    pub(super) copy: usize,
    pub(super) overrides: Vec<u8>,
}

pub(super) fn read<'a>(op: Op, line: &mut Line<'a>) -> Result<Written<'a>> {
    let value = match line.optional() {
        None => Value::None,
        Some(token) => match (token.kind, token.text) {
            (TokenKind::String, _) => Value::String(text_without_nul(token)?),
            (TokenKind::Number, text) if is_plain_decimal(text) => Value::Text(text.to_vec()),
            (TokenKind::Number, _) => Value::Integer(token.integer("a 32-bit integer")?),
            (_, b"text") => Value::Text(text_without_nul(line.operand("the number's text")?)?),
            (_, b"index") => {
                Value::StringIndex(line.operand("a string index")?.integer("a string index")?)
            }
            _ if op.is_jump() => Value::Label(token),
            _ => return Err(token.expected("a number or text in double quotes")),
        },
    };
    let mut written = Written {
        value,
        width: Width::One,
        copy: 1,
        overrides: Vec::new(),
    };
    while let Some(modifier) = line.optional() {
        match (modifier.text, &written.value) {
            (b"i16", Value::Integer(_) | Value::Label(_))
            | (b"u16", Value::String(_) | Value::StringIndex(_)) => {
                written.width = Width::Two;
            }
            (b"i32", Value::Integer(_) | Value::Label(_))
            | (b"u32", Value::String(_) | Value::StringIndex(_)) => {
                written.width = Width::Four;
            }
            (b"copy", Value::String(_)) => {
                written.copy = line.operand("a count")?.integer("a count")?
            }
            (b"overrides", _) => {
                written.overrides = raw_operands(line.operand("the bytes of operands")?)?
            }
            _ => {
                return Err(
                    modifier.expected("the end of the line, or a modifier that suits the operand")
                );
            }
        }
    }
    Ok(written)
}

/// A string for a place where the format ends text with a NUL.
pub(super) fn text_without_nul(token: Token<'_>) -> Result<Vec<u8>> {
    let text = token.string()?;
    if text.contains(&0) {
        return Err(Diagnostic::at(
            codes::ASM_OPERAND,
            token.span,
            "this text holds a NUL byte, which would end it",
        )
        .into());
    }
    Ok(text)
}

/// Bytes that must be whole operands, as anything else would shift the instructions after them.
pub(super) fn raw_operands(token: Token<'_>) -> Result<Vec<u8>> {
    let bytes = token.string()?;
    if !crate::bytecode::is_only_operands(&bytes) {
        return Err(token.expected("the bytes of whole operands"));
    }
    Ok(bytes)
}
