//! Assembly text to bytecode.

use crate::{Format, Input, Kind, Report};
use bytewright_core::Diagnostics;
use bytewright_gs2 as gs2;
use bytewright_soulfu as soulfu;

/// Assembles text. An unedited [`Listing`](crate::Listing) gives the bytes that it was made from.
///
/// The bytecode is not verified; [`check`](crate::check) does that.
pub fn assemble(input: Input<'_>) -> Report<Vec<u8>> {
    input.run(&[Kind::Assembly], |diagnostics| {
        assembled(input, diagnostics)
    })
}

pub(crate) fn assembled(input: Input<'_>, diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
    match input.format() {
        Format::Gs2 => gs2::asm::assemble(input.bytes(), diagnostics),
        Format::SoulFu => soulfu::asm::assemble(input.bytes(), input.surroundings(), diagnostics),
    }
}
