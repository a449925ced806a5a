//! JSON in which nothing from a script can steer a terminal.

use bytewright_core::escape;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use std::io::{self, Write};

pub(crate) fn json(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_json(&mut bytes, value).expect("the shapes have only strings as keys");
    bytes
}

pub(crate) fn write_json(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, Escaping))?)
}

/// JSON by itself escapes only the characters below the space.
struct Escaping;

impl Formatter for Escaping {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|character| {
            if escape::is_unsafe(character) {
                let units = &mut [0; 2];
                let mut units = character.encode_utf16(units).iter();
                units.try_for_each(|unit| write!(out, "\\u{unit:04x}"))
            } else {
                write!(out, "{character}")
            }
        })
    }
}
