//! What Bytewright's two formats share: positions, diagnostics, text decoding, a byte reader,
//! assembly tokens and control-flow graphs.
//!
//! This is an inner crate with no stable interface. Depend on `bytewright` instead.

pub mod asm;
pub mod codes;
mod diagnostic;
mod diagnostics;
pub mod encoding;
pub mod escape;
pub mod graph;
pub mod language;
pub mod layout;
pub mod limits;
mod reader;
mod source;
mod span;
pub mod suggest;
pub mod text;
mod verdict;

pub use diagnostic::{Code, Diagnostic, Fix, Place, Related, Severity};
pub use diagnostics::{Counts, Diagnostics, Silence, Warnings};
pub use reader::{ReadError, Reader};
pub use source::SourceText;
pub use span::{SourceMark, Span};
pub use verdict::{Decompiled, Verdict};
