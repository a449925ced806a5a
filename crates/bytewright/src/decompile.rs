//! Bytecode to source.

use crate::{Format, Input, Kind, Report, Verdict};
use bytewright_gs2 as gs2;

/// Source recovered from bytecode.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decompiled {
    /// The source, with the verdict in its first line. Strings keep their bytes, so it need not be
    /// UTF-8.
    pub text: Vec<u8>,
    /// What came of compiling it again.
    pub verdict: Verdict,
    /// Whether the verdict holds only apart from the trailer: the bytes after a GS2 file's last
    /// segment, which clients ignore and network captures lose.
    pub trailer_differs: bool,
    /// Whether every function became source. The others stand as commented assembly.
    pub complete: bool,
}

/// Recovers source from bytecode, compiles that again, and gives the verdict.
///
/// A function that cannot be structured stays as commented assembly, with a warning.
///
/// ```
/// use bytewright::{CompileOptions, Input, Verdict};
///
/// let source = Input::new("door.gs2", b"function onCreated() { hide(); }");
/// let scripts = bytewright::compile(source, &CompileOptions::default()).output.unwrap();
/// let recovered = bytewright::decompile(Input::new("", &scripts[0].bytecode)).output.unwrap();
/// assert_eq!(recovered.verdict, Verdict::Identical);
/// assert!(String::from_utf8_lossy(&recovered.text).contains("hide();"));
/// ```
pub fn decompile(input: Input<'_>) -> Report<Decompiled> {
    input.run(&[Kind::Bytecode], |diagnostics| {
        let source = match input.format() {
            Format::Gs2 => gs2::decompile::decompile(input.bytes(), diagnostics),
            Format::SoulFu => crate::soulfu_mod::decompile::source_of(input, diagnostics),
        }?;
        Some(Decompiled {
            text: source.text,
            verdict: source.verdict,
            trailer_differs: source.trailer_differs,
            complete: source.complete,
        })
    })
}
