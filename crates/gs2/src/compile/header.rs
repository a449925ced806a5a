//! The network header that a compiled script is asked to have.

use crate::bytecode::Header as NetworkHeader;
use crate::codes;
use crate::host::HostFile;
use bytewright_core::{Diagnostic, Place};

/// The network header to put before the bytecode.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// None.
    #[default]
    None,
    /// One made from a weapon's `REALNAME`, or from the name of a class's file.
    FromFile,
    /// One with these fields.
    Named {
        /// The type, such as `weapon` or `class`.
        kind: Vec<u8>,
        /// The script's name.
        name: Vec<u8>,
        /// Whether the client may keep the script on disk.
        cacheable: bool,
    },
}

impl Header {
    /// The text of the header, `type,name,flag,`.
    pub(super) fn text(
        &self,
        file_name: &str,
        file: &HostFile<'_>,
    ) -> Result<Option<Vec<u8>>, Box<Diagnostic>> {
        let refuse =
            |message: &str| Box::new(Diagnostic::new(codes::BAD_HEADER, Place::File, message));
        let (kind, name, cacheable): (&[u8], &[u8], _) = match self {
            Header::None => return Ok(None),
            Header::Named {
                kind,
                name,
                cacheable,
            } => (kind, name, *cacheable),
            Header::FromFile => match file.identity(file_name) {
                Some((kind, name)) => (kind, name, true),
                None => {
                    return Err(refuse(
                        "the header needs a type and a name, as this is neither a class's `.txt` file nor a weapon file with a REALNAME line",
                    ));
                }
            },
        };
        let text = [kind, b",", name, if cacheable { b",1," } else { b",0," }].concat();
        if text.len() > NetworkHeader::MAX_TEXT {
            return Err(refuse(
                "the type and name are too long for the header's length field",
            ));
        }
        Ok(Some(text))
    }
}

pub(super) fn prepend(text: &[u8], bytecode: &[u8]) -> Vec<u8> {
    let key = NetworkHeader::key_of(bytecode);
    NetworkHeader { text, key }.prepend_to(bytecode)
}
