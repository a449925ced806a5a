//! What the commands make, and what each kind of output may replace.

use super::seal::{self, Comment};
use bytewright::{Archive, Input, Kind, Loss};

/// Something that a command made from one input.
pub(crate) struct Artifact {
    pub(crate) bytes: Vec<u8>,
    pub(crate) medium: Medium,
    pub(crate) extension: &'static str,
    /// Its number, if the input is a level.
    pub(crate) npc: Option<u32>,
    /// Why it is an empty program, where that may come as a surprise.
    pub(crate) why_empty: Option<String>,
}

/// What an output is, which decides what it may replace.
#[derive(Clone, Copy)]
pub(crate) enum Medium {
    /// Bytecode from source. It replaces bytecode without a [`Loss`], and takes over its header.
    Compiled,
    /// Bytecode from assembly, which spells out every byte, so it takes over nothing.
    Assembled,
    /// Text. It replaces our own earlier text, if that is unedited.
    Text(Comment),
    /// New contents for the input. They replace no other file.
    Edited,
    /// A member of an archive. It replaces nothing.
    Extracted,
    /// An archive. It replaces a sound one, whose members the library has compared with its own.
    Packed,
}

impl Artifact {
    pub(crate) fn new(bytes: impl Into<Vec<u8>>, medium: Medium, extension: &'static str) -> Self {
        Self {
            bytes: bytes.into(),
            medium,
            extension,
            npc: None,
            why_empty: None,
        }
    }

    /// Gives compiled code that has no header the type and name of the file that it replaces.
    pub(super) fn keep_header_of(&mut self, old: &[u8]) {
        let header_of = |bytes| bytewright::info(Input::new("", bytes)).output?.header;
        if let Medium::Compiled = self.medium
            && let Some(header) = header_of(old)
            && header_of(&self.bytes).is_none()
        {
            let bare = Input::new("", &self.bytes);
            let headed = bytewright::add_header(bare, &header.kind, &header.name, header.cacheable);
            // Failing that, the header counts as a loss.
            if let Some(bytes) = headed.output {
                self.bytes = bytes;
            }
        }
    }

    /// Why the file `old` must not give way to this, if it must not. `new` is this, as an input.
    pub(super) fn objection(&self, old: Input<'_>, new: Input<'_>) -> Option<String> {
        let reason = match self.medium {
            _ if old.bytes().is_empty() => return None,
            Medium::Text(comment) if seal::is_unbroken(old.bytes(), comment) => return None,
            Medium::Text(_) => "it was edited, or is not our own output of this kind",
            Medium::Edited => "it is not the input",
            Medium::Extracted => "it differs from the archive's copy",
            Medium::Packed if Archive::read(old).is_ok() => return None,
            Medium::Packed => "it is no archive, or a damaged one",
            // The name does not count here, as any file can have it.
            _ if Input::new("", old.bytes()).kind() != Kind::Bytecode => "it is not bytecode",
            medium => match (bytewright::loss(old, new)?, medium) {
                (Loss::AllCode, _) => {
                    let reason = "it has code, and the new program is empty";
                    return Some(match &self.why_empty {
                        Some(cause) => format!("{reason}; {cause}"),
                        None => reason.to_owned(),
                    });
                }
                (Loss::OfficialCode, _) => {
                    "it looks like the official Graal compiler's bytecode, which only `--official` makes"
                }
                (Loss::Header, _) => "it has a network header, and the new bytecode has none",
                // A listing holds every instruction, so whoever changed such code meant to.
                (Loss::UndecompiledCode, Medium::Assembled) => return None,
                (Loss::UndecompiledCode, _) => {
                    "part of it cannot be decompiled, so source recovered from it lacks that part"
                }
                _ => "part of it cannot be made again",
            },
        };
        Some(reason.to_owned())
    }
}
