//! `bytewright lsp`, over the real protocol.

mod diagnostics;
mod editor;
mod gs2;
mod positions;
mod protocol;
mod renames;
mod soulfu;
