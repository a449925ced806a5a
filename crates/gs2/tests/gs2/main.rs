//! The GS2 crate through its public functions. What compiled programs *do* is tested in the test kit.

mod assembly;
mod bytes;
mod constants;
mod decompile;
mod diagnostics;
mod gs1;
mod hosts;
mod levels;
mod limits;
mod official;
mod verify;

use bytewright_core::{Diagnostic, Diagnostics, Place, SourceText};
use bytewright_gs2::asm;
use bytewright_gs2::bytecode::Module;
use bytewright_gs2::compile::{self, Mode, Options, Script};
use std::path::{Path, PathBuf};

fn data(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/gs2")
        .join(folder)
}

/// The files in a data folder that have this extension, with their contents.
fn files(folder: &str, extension: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = std::fs::read_dir(data(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let found: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .map(|path| (path.clone(), std::fs::read(path).unwrap()))
        .collect();
    assert!(!found.is_empty());
    found
}

/// What `work` gives, and what it reports.
fn reporting<T>(work: impl FnOnce(&mut Diagnostics) -> T) -> (T, Vec<Diagnostic>) {
    let mut diagnostics = Diagnostics::default();
    (work(&mut diagnostics), diagnostics.finish().0)
}

fn compile_with(source: impl AsRef<[u8]>, options: &Options) -> (Vec<Script>, Vec<Diagnostic>) {
    reporting(|diagnostics| compile::compile("", source.as_ref(), options, diagnostics))
}

fn options(mode: Mode) -> Options {
    Options {
        mode,
        ..Options::default()
    }
}

#[track_caller]
fn bytecode_with(source: impl AsRef<[u8]>, options: &Options) -> Vec<u8> {
    let (mut scripts, found) = compile_with(source, options);
    scripts
        .remove(0)
        .bytecode
        .unwrap_or_else(|| panic!("{found:#?}"))
}

#[track_caller]
fn bytecode(source: impl AsRef<[u8]>) -> Vec<u8> {
    bytecode_with(source, &Options::default())
}

fn read(file: &[u8]) -> Module<'_> {
    let (module, found) = reporting(|diagnostics| Module::read(file, diagnostics));
    assert_eq!(found, []);
    module.unwrap()
}

fn listing(file: &[u8]) -> String {
    asm::disassemble(&read(file), &mut Diagnostics::default()).unwrap()
}

/// The bytecode for instructions written without their `OP_`, with commas between them.
#[track_caller]
fn assembled(instructions: &str) -> Vec<u8> {
    let line = |line: &str| {
        if line.starts_with('.') || line.ends_with(':') {
            format!("{line}\n")
        } else {
            format!("OP_{line}\n")
        }
    };
    let text: String = instructions.split(',').map(str::trim).map(line).collect();
    let (file, found) = reporting(|diagnostics| {
        asm::assemble(format!(".format gs2 1\n{text}").as_bytes(), diagnostics)
    });
    file.unwrap_or_else(|| panic!("{found:#?}"))
}

/// Each finding as `line:column code`, or `@place code` in bytecode.
fn places(text: &[u8], found: &[Diagnostic]) -> String {
    let text = SourceText::new(text);
    let describe = |finding: &Diagnostic| match &finding.place {
        Place::Text(span) => {
            let line = text.line_around(span.start);
            let number = 1 + text
                .lines()
                .take_while(|other| other.start < line.start)
                .count();
            let before = String::from_utf8_lossy(&text.bytes()[line.start..span.start as usize]);
            format!(
                "{number}:{} {}",
                1 + before.chars().count(),
                finding.code.name
            )
        }
        Place::Byte(place) | Place::Instruction { index: place, .. } => {
            format!("@{place} {}", finding.code.name)
        }
        _ => finding.code.name.into(),
    };
    found.iter().map(describe).collect::<Vec<_>>().join(", ")
}
