//! A network header for bytecode that exists already.

use crate::{Diagnostic, Input, Kind, Place, Report};
use bytewright_gs2::bytecode::{Header, Module};
use bytewright_gs2::codes::BAD_HEADER;

/// Gives GS2 bytecode the header that [`Header::Named`](crate::Header::Named) would have given it,
/// in place of any that it has. So a server can compile a text once, and send it under many names.
///
/// ```
/// use bytewright::{CompileOptions, Header, Input};
///
/// let mut options = CompileOptions::default();
/// let compile = |options: &_| bytewright::compile(Input::new("", b"shoot();"), options).output;
/// let bare = &compile(&options).unwrap()[0].bytecode;
/// let headed = bytewright::add_header(Input::new("", bare), b"weapon", b"Bow", true).output;
///
/// options.header = Some(Header::Named { kind: "weapon".into(), name: "Bow".into(), cacheable: true });
/// assert_eq!(headed.unwrap(), compile(&options).unwrap()[0].bytecode);
/// ```
pub fn add_header(input: Input<'_>, kind: &[u8], name: &[u8], cacheable: bool) -> Report<Vec<u8>> {
    input.run(&[Kind::Bytecode], |diagnostics| {
        let module = Module::read(input.bytes(), diagnostics)?;
        let text = [kind, b",", name, if cacheable { b",1," } else { b",0," }].concat();
        if text.len() > Header::MAX_TEXT {
            let message = "the type and name are too long for the header's length field";
            diagnostics.push(Diagnostic::new(BAD_HEADER, Place::File, message));
        }
        (diagnostics.errors() == 0).then(|| with_header(&text, module.container))
    })
}

fn with_header(text: &[u8], container: &[u8]) -> Vec<u8> {
    let length = text.len() + Header::KEY_BYTES;
    let length = [length >> 7, length & 127].map(|part| part as u8 + b' ');
    [&length, text, &key_of(container), container].concat()
}

/// The compiler's key: the code's 64-bit FNV-1a hash, in the digits `-` to `~`.
fn key_of(container: &[u8]) -> [u8; Header::KEY_BYTES] {
    const BASE: u64 = (b'~' - b'-' + 1) as u64;
    let mix = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    let hash = container.iter().fold(0xCBF2_9CE4_8422_2325, mix);
    std::array::from_fn(|place| b'-' + (hash / BASE.pow(place as u32) % BASE) as u8)
}
