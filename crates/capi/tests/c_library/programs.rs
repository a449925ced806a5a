//! Builds C programs against the header and runs them. The compiler's flags are those of Unix.

use crate::CRATE;
use bytewright::{CompileOptions, Input, Mode};
use snapbox::cmd::Command;
use std::env::{self, consts};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const HOST: &str = include_str!("host.c");

/// The reference compiler drops the sign of this constant.
pub(crate) const SCRIPT: &str = "const K = -1.5; function onCreated() { this.x = K; }";

#[derive(Clone, Copy)]
enum Linkage {
    Shared,
    Static,
}

#[test]
fn a_host_gets_the_bytes_of_each_mode_from_both_libraries() {
    let [compat, corrected] = [Mode::Compat, Mode::Corrected].map(bytecode);
    assert_ne!(compat, corrected);
    for linkage in [Linkage::Shared, Linkage::Static] {
        let (_folder, program) = build(HOST, linkage);
        let run = Command::new(program).arg(SCRIPT).assert().success();
        assert_eq!(run.get_output().stdout, [&compat[..], &corrected].concat());
    }
}

#[test]
#[ignore = "needs valgrind"]
fn a_host_is_clean_under_valgrind() {
    let (_folder, program) = build(HOST, Linkage::Shared);
    let valgrind = Command::new("valgrind").args(["--leak-check=full", "--error-exitcode=1"]);
    valgrind.arg(program).arg(SCRIPT).assert().success();
}

#[test]
fn the_example_in_the_manual_prints_what_the_manual_says() {
    let page = fs::read_to_string(Path::new(CRATE).join("../../docs/embedding.md")).unwrap();
    let (source, rest) = fenced_block(&page, "c");
    let (output, _) = fenced_block(rest, "text");
    let (_folder, program) = build(source, Linkage::Shared);
    Command::new(program).assert().success().stdout_eq(output);
}

/// The first code block in `language`, and the text after it.
fn fenced_block<'a>(page: &'a str, language: &str) -> (&'a str, &'a str) {
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap()
}

pub(crate) fn bytecode(mode: Mode) -> Vec<u8> {
    let mut options = CompileOptions::default();
    options.mode = mode;
    let report = bytewright::compile(Input::new("script.gs2", SCRIPT.as_bytes()), &options);
    report.output.unwrap().remove(0).bytecode
}

/// Compiles `source` to a program, which lasts as long as the folder beside it.
fn build(source: &str, linkage: Linkage) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let (file, program) = (folder.path().join("host.c"), folder.path().join("host"));
    fs::write(&file, source).unwrap();
    let suffix = match linkage {
        Linkage::Shared => consts::DLL_SUFFIX,
        Linkage::Static => ".a",
    };
    // Cargo leaves the libraries beside this test.
    let library = env::current_exe()
        .unwrap()
        .with_file_name(format!("libgs2compiler{suffix}"));
    Command::new(env::var_os("CC").unwrap_or("cc".into()))
        .args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-pedantic", "-I"])
        .args([&Path::new(CRATE).join("include"), &file, &library])
        .args(["-pthread", "-ldl", "-lm", "-o"])
        .arg(&program)
        .assert()
        .success();
    (folder, program)
}
