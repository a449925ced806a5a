//! Short ways to ask the GS2 compiler.

use bytewright::{CompileOptions, Diagnostic, Input, Mode, Report, Script};

/// Compiles `source` as a plain script.
pub fn compile(source: &[u8], mode: Mode) -> Report<Vec<Script>> {
    let mut options = CompileOptions::default();
    options.mode = mode;
    bytewright::compile(Input::new("script.gs2", source), &options)
}

/// The bytecode of `source`, if it compiles.
pub fn bytecode(source: &[u8], mode: Mode) -> Option<Vec<u8>> {
    Some(compile(source, mode).output?.pop()?.bytecode)
}

/// The warnings that only compatibility mode gives: those that say its bytes are wrong.
pub fn defect_warnings(source: &[u8]) -> Vec<Diagnostic> {
    let ordinary = compile(source, Mode::Corrected).diagnostics;
    let mut warnings = compile(source, Mode::Compat).diagnostics;
    warnings.retain(|warning| !warning.is_error() && !ordinary.contains(warning));
    warnings
}
