//! `bytewright lsp`, over the real protocol.

mod diagnostics;
mod editor;
mod positions;
mod protocol;
mod renames;
mod soulfu;
