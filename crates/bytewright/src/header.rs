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
        (diagnostics.errors() == 0).then(|| {
            Header {
                text: &text,
                key: Header::key_of(module.container),
            }
            .prepend_to(module.container)
        })
    })
}
