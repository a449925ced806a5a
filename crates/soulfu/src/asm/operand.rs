//! Reads the operands of assembly lines.

use super::lister::is_plain_name;
use crate::bytecode::{LOCALS, MAX_FILE_BYTES, Operand, Type, Variable, Width, too_large};
use bytewright_core::asm::{Line, Token, TokenKind, unknown_name};
use bytewright_core::{Diagnostic, Place, Span, codes};

pub(super) type Parsed<T> = Result<T, Box<Diagnostic>>;

/// A place in the code, before the size of the tables is known.
#[derive(Clone, Copy, Debug)]
pub(super) enum Target<'a> {
    Label(Token<'a>),
    /// A number of bytes from the start of the code.
    Code(usize),
    /// A number of bytes from the start of the file, which no edit moves.
    Fixed(u16),
}

/// A variable as it is written. The property is a name or a number.
pub(super) enum Named<'a> {
    Local(Variable),
    Property(u8, Token<'a>),
}

pub(super) fn target<'a>(line: &mut Line<'a>) -> Parsed<Target<'a>> {
    let token = line.operand("a label")?;
    match token.kind {
        TokenKind::Number => token.integer("an offset").map(Target::Fixed),
        TokenKind::Word => Ok(Target::Label(token)),
        _ => Err(token.expected("a label")),
    }
}

/// An optional `at LABEL`.
pub(super) fn at<'a>(line: &mut Line<'a>) -> Parsed<Option<Target<'a>>> {
    match line.optional() {
        None => Ok(None),
        Some(token) if is(token, "at") => target(line).map(Some),
        Some(token) => Err(token.expected("`at` or the end of the line")),
    }
}

/// Quoted text, which a NUL would end early in the file.
pub(super) fn text(token: Token<'_>) -> Parsed<Vec<u8>> {
    let text = token.string()?;
    if text.contains(&0) {
        let message = "text in a RUN file cannot hold a NUL byte";
        return Err(Diagnostic::at(codes::ASM_OPERAND, token.span, message).into());
    }
    Ok(text)
}

/// A function's name: quoted, or bare and folded to upper case.
pub(super) fn name(token: Token<'_>) -> Parsed<Vec<u8>> {
    if token.kind == TokenKind::String {
        return text(token);
    }
    Some(token.text.to_ascii_uppercase())
        .filter(|name| is_plain_name(name))
        .ok_or_else(|| token.expected("a name of letters, digits, `_` and `.`, or one in quotes"))
}

/// The name and signature of `int NAME(float, int)` or of `"NAME" "IFI"`.
pub(super) fn function(line: &mut Line<'_>) -> Parsed<(Vec<u8>, Vec<u8>)> {
    let first = line.operand("a result type")?;
    if first.kind == TokenKind::String {
        return Ok((text(first)?, text(line.operand("a signature")?)?));
    }
    let mut signature = vec![value_type(first)?.letter()];
    let (function, mut rest) = split_before(line.operand("a name")?, b'(');
    if function.text.is_empty() {
        return Err(rest.expected("a name"));
    }
    if rest.text.is_empty() {
        rest = line.operand("`(`")?;
    }
    if !rest.text.starts_with(b"(") {
        return Err(rest.expected("`(`"));
    }
    rest = split_at(rest, 1).1;
    while signature.len() <= MAX_FILE_BYTES {
        let (parameter, close) = split_before(rest, b')');
        if !parameter.text.is_empty() {
            signature.push(value_type(parameter)?.letter());
        }
        match close.text {
            b"" => rest = line.operand("`)`")?,
            b")" => return Ok((name(function)?, signature)),
            _ => return Err(close.expected("`)`")),
        }
    }
    Err(too_large(Place::Text(function.span)).into())
}

fn value_type(token: Token<'_>) -> Parsed<Type> {
    let mut types = [Type::Int, Type::Float].into_iter();
    types
        .find(|kind| is(token, kind.name()))
        .ok_or_else(|| token.expected("`int` or `float`"))
}

/// `I03`, `F03` or `[I03].NAME`.
pub(super) fn variable(token: Token<'_>) -> Parsed<Named<'_>> {
    let error = || token.expected("a variable: `I00` to `I31`, `F00` to `F31` or `[I00].PROPERTY`");
    let local = |text: &[u8]| {
        let (letter, digits) = text.split_first()?;
        let number = str::from_utf8(digits)
            .ok()
            .filter(|digits| !digits.starts_with('+'))?
            .parse()
            .ok()
            .filter(|&number| number < LOCALS)?;
        match letter.to_ascii_uppercase() {
            letter @ (b'I' | b'F') => Some((Type::of_letter(letter), number)),
            _ => None,
        }
    };
    let (object, property) = split_before(token, b'.');
    match (object.text, property.text) {
        ([b'[', base @ .., b']'], [b'.', _, ..]) => match local(base) {
            Some((Type::Int, base)) => Ok(Named::Property(base, split_at(property, 1).1)),
            _ => Err(error()),
        },
        _ => local(token.text)
            .map(|(kind, number)| Named::Local(Variable::local(kind, number)))
            .ok_or_else(error),
    }
}

/// A number after a plain `PUSH`, in its shortest encoding.
pub(super) fn number(token: Token<'_>) -> Parsed<Operand<'static>> {
    if is_hex(token) || !token.text.iter().any(|byte| b".eE".contains(byte)) {
        return int(token).map(Operand::int);
    }
    let bits = float(token)?;
    Ok(if bits == 1f32.to_bits() {
        Operand::FloatOne
    } else {
        Operand::Float(bits)
    })
}

/// The operand of a `PUSH` whose `suffix` chooses the encoding. An int is widened if it must be.
pub(super) fn encoded(suffix: Token<'_>, token: Token<'_>) -> Parsed<Operand<'static>> {
    let at_least = |width: Width| {
        int(token).map(|value| Operand::Int(value, width.max(Width::needed_for(value))))
    };
    match suffix.text.to_ascii_uppercase().as_slice() {
        b".I8" => at_least(Width::Byte),
        b".I16" => at_least(Width::Short),
        b".I32" => at_least(Width::Long),
        b".F32" if is_hex(token) => token.integer("the bits of a float").map(Operand::Float),
        b".F32" => float(token).map(Operand::Float),
        b".ADDRESS" => token.integer("an offset").map(Operand::Address),
        b".MEMBER" => token.integer("a member number").map(Operand::Member),
        _ => {
            let known = [".I8", ".I16", ".I32", ".F32", ".ADDRESS", ".MEMBER"];
            Err(unknown_name("encoding", suffix, known.map(str::as_bytes)))
        }
    }
}

/// What the linker made of a string, from the words after it.
pub(super) fn string_link(line: &mut Line<'_>) -> Parsed<Operand<'static>> {
    let Some(kind) = line.optional() else {
        return Ok(Operand::Int(0, Width::Long));
    };
    let make: fn(u32) -> Operand<'static> = match kind.text.to_ascii_lowercase().as_slice() {
        b"address" => Operand::Address,
        b"member" => Operand::Member,
        b"memory" => |address| Operand::Int(address.cast_signed(), Width::Long),
        _ => return Err(kind.expected("`address`, `member`, `memory` or the end of the line")),
    };
    line.operand("a number")?.integer("a link").map(make)
}

/// What the linker made of a call, from the words after its name.
pub(super) fn call_words(line: &mut Line<'_>) -> Parsed<[u32; 4]> {
    match line.optional() {
        None => Ok([0; 4]),
        Some(token) if is(token, "linked") => {
            let mut word = || line.operand("four link words")?.integer("a link word");
            Ok([word()?, word()?, word()?, word()?])
        }
        Some(token) => Err(token.expected("`linked` or the end of the line")),
    }
}

/// A 32-bit int. Hex may also give its bits, as masks are written that way.
fn int(token: Token<'_>) -> Parsed<i32> {
    if token.text.starts_with(b"0x") {
        token.integer("a 32-bit int").map(u32::cast_signed)
    } else {
        token.integer("a 32-bit int")
    }
}

fn float(token: Token<'_>) -> Parsed<u32> {
    let value = str::from_utf8(token.text)
        .ok()
        .and_then(|text| text.parse::<f32>().ok());
    value
        .filter(|value| value.is_finite())
        .map(f32::to_bits)
        .ok_or_else(|| token.expected("a 32-bit float"))
}

fn is_hex(token: Token<'_>) -> bool {
    token.text.starts_with(b"0x") || token.text.starts_with(b"-0x")
}

pub(super) fn is(token: Token<'_>, keyword: &str) -> bool {
    token.text.eq_ignore_ascii_case(keyword.as_bytes())
}

/// The parts of a token before and from the first `byte`. Without one, the second is empty.
pub(super) fn split_before(token: Token<'_>, byte: u8) -> (Token<'_>, Token<'_>) {
    split_at(
        token,
        memchr::memchr(byte, token.text).unwrap_or(token.text.len()),
    )
}

fn split_at(token: Token<'_>, at: usize) -> (Token<'_>, Token<'_>) {
    let (left, right) = token.text.split_at(at);
    let middle = Span::gap(token.span.start + at as u32);
    (
        Token {
            text: left,
            span: token.span.to(middle),
            ..token
        },
        Token {
            text: right,
            span: middle.to(token.span),
            ..token
        },
    )
}
