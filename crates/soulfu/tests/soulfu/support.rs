//! The sample mod, and short ways to run each tool.
//!
//! `samples/unlinked` and `samples/linked` are what the game's own compiler and linker make of
//! `samples/src`, and `samples/ssc` is what the standalone compiler makes of one of them.

use bytewright_core::{Decompiled, Diagnostic, Diagnostics, Place};
use bytewright_soulfu::bytecode::Module;
use bytewright_soulfu::{Surroundings, asm, compile, decompile, verify};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Every sample but QUIRKS, which collects wrong code.
pub(crate) const SOUND: [&str; 12] = [
    "ARITH", "ASSETS", "CALLER", "CRITTER", "DOSLINES", "FLOATS", "FLOW", "GENERIC", "LITERALS",
    "PANEL", "PROPS", "TEXTS",
];

/// The sample mod, known by its sources.
pub(crate) static MOD: LazyLock<Surroundings> = LazyLock::new(|| {
    let mut surroundings = defines_only();
    for name in SOUND {
        surroundings.add_source(name, &sample(&format!("src/{name}.SRC")));
    }
    surroundings.set_whole(true);
    surroundings
});

pub(crate) fn defines_only() -> Surroundings {
    Surroundings::with_defines(&sample("src/DEFINE.TXT"), &mut Diagnostics::default())
}

pub(crate) fn sample(name: &str) -> Vec<u8> {
    std::fs::read(tests_folder().join("samples").join(name)).unwrap()
}

/// The bytes of every sample RUN file.
pub(crate) fn all_bytecode() -> Vec<Vec<u8>> {
    let in_both_forms =
        |name| ["unlinked", "linked"].map(|form| sample(&format!("{form}/{name}.RUN")));
    SOUND
        .into_iter()
        .chain(["QUIRKS"])
        .flat_map(in_both_forms)
        .collect()
}

/// Compares with a file in `expected`. `SNAPSHOTS=overwrite` refreshes it.
#[track_caller]
pub(crate) fn expect(name: &str, actual: impl AsRef<[u8]>) {
    let expected =
        snapbox::Data::read_from(&tests_folder().join("soulfu/expected").join(name), None);
    snapbox::assert_data_eq!(
        String::from_utf8_lossy(actual.as_ref()).as_ref(),
        expected.raw()
    );
}

fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

/// A tool's result, and what it reported.
pub(crate) struct Outcome<T> {
    pub(crate) value: Option<T>,
    pub(crate) findings: Vec<Diagnostic>,
}

impl<T> Outcome<T> {
    pub(crate) fn of(tool: impl FnOnce(&mut Diagnostics) -> Option<T>) -> Self {
        let mut diagnostics = Diagnostics::default();
        Self {
            value: tool(&mut diagnostics),
            findings: diagnostics.finish().0,
        }
    }

    /// The result of a run that must have reported nothing.
    #[track_caller]
    pub(crate) fn clean(self) -> T {
        assert_eq!(self.findings, []);
        self.value.unwrap()
    }

    pub(crate) fn codes(&self) -> Vec<&'static str> {
        self.findings
            .iter()
            .map(|finding| finding.code.name)
            .collect()
    }

    /// The findings about `text`, one paragraph each.
    pub(crate) fn report(&self, text: &[u8]) -> String {
        let mut out = String::new();
        for Diagnostic {
            code,
            message,
            place,
            help,
            fix,
            ..
        } in &self.findings
        {
            let place = match place {
                Place::Text(span) => {
                    let before = String::from_utf8_lossy(&text[..span.start as usize]);
                    let lines: Vec<_> = before.split('\n').collect();
                    format!(
                        "{}:{} `{}`",
                        lines.len(),
                        lines[lines.len() - 1].chars().count() + 1,
                        String::from_utf8_lossy(&text[span.range()])
                    )
                }
                Place::Instruction {
                    offset, function, ..
                } => format!("{offset:04x} in {}", function.as_deref().unwrap_or("-")),
                other => format!("{other:?}"),
            };
            writeln!(out, "{place}: {:?} {}: {message}", code.severity, code.name).unwrap();
            out.extend(help.iter().map(|help| format!("    help: {help}\n")));
            out.extend(
                fix.iter()
                    .map(|fix| format!("    fix: `{}`\n", fix.replacement)),
            );
        }
        out
    }
}

pub(crate) fn compiled(source: impl AsRef<[u8]>) -> Outcome<Vec<u8>> {
    compiled_as("TEST", source.as_ref(), &MOD)
}

/// Every script of every test also shows that the shortcut changes nothing but the speed.
#[track_caller]
pub(crate) fn compiled_as(
    name: &str,
    source: &[u8],
    surroundings: &Surroundings,
) -> Outcome<Vec<u8>> {
    let (name, options) = (Some(name), compile::Options { source_map: true });
    let quick = Outcome::of(|found| compile::compile(source, name, surroundings, &options, found));
    let parsed = Outcome::of(|found| compile::compile_traced(source, name, surroundings, found));
    assert_eq!(quick.findings, parsed.findings);
    let [value, expected] = [quick.value, parsed.value]
        .map(|it| it.map(|script| (script.bytecode, script.source_map, script.regroupings)));
    assert_eq!(value, expected);
    Outcome {
        value: value.map(|(bytecode, ..)| bytecode),
        findings: quick.findings,
    }
}

/// A script with one function, whose body is `lines`.
pub(crate) fn function(lines: &str) -> String {
    let body: String = lines.lines().map(|line| format!("  {line}\n")).collect();
    format!("int Test(int a, int b, float f)\n{body}// end\n")
}

pub(crate) fn listing(bytes: &[u8], surroundings: &Surroundings) -> String {
    asm::disassemble(
        &Module::read(bytes, &mut Diagnostics::default()).unwrap(),
        None,
        surroundings,
        &(),
    )
}

pub(crate) fn assembled(text: &str) -> Outcome<Vec<u8>> {
    Outcome::of(|diagnostics| asm::assemble(text.as_bytes(), &MOD, diagnostics))
}

pub(crate) fn verified(bytes: &[u8], name: &str, surroundings: &Surroundings) -> Outcome<()> {
    Outcome::of(|diagnostics| {
        verify::verify(
            &Module::read(bytes, diagnostics)?,
            Some(name),
            surroundings,
            diagnostics,
        );
        Some(())
    })
}

pub(crate) fn decompiled(
    bytes: &[u8],
    name: &str,
    surroundings: &Surroundings,
) -> Outcome<Decompiled> {
    Outcome::of(|diagnostics| {
        decompile::decompile(bytes, Some(name), surroundings, &(), diagnostics)
    })
}
