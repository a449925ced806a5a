//! For the language server, which must not know how a format works. Nothing here is stable.

use crate::Format;

pub use bytewright_core::language::*;
pub use bytewright_gs2::host::is_binary_level;

/// The answers about the files of one mod or server.
pub fn language<'a>(format: Format, files: &'a [File<'a>]) -> Box<dyn Language + 'a> {
    match format {
        Format::SoulFu => Box::new(bytewright_soulfu::navigation::of_mod(files)),
        Format::Gs2 => Box::new(bytewright_gs2::navigation::of_server(files)),
    }
}
