//! A file's output and diagnostics do not depend on the files around it.

use crate::sandbox::Sandbox;
use bytewright_testkit::syntax::{Flavour, source};
use serde_json::Value;

const SEEDS: u64 = 10;

/// The JSON about each input, in the order of the paths, and the bytes of each output.
fn results(sandbox: &Sandbox, runs: &[String]) -> (Vec<Value>, Vec<Vec<u8>>) {
    let mut files = Vec::new();
    for arguments in runs {
        let mut command =
            sandbox.command(&format!("bytewright compile --json -o out/ {arguments}"));
        let document: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        files.extend_from_slice(document["files"].as_array().unwrap());
    }
    files.sort_by_key(|file| file["path"].to_string());
    let read = |name| sandbox.read(format!("out/{name}"));
    let outputs = sandbox.files("out").into_iter().map(read).collect();
    std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    (files, outputs)
}

#[test]
fn a_file_gives_the_same_alone_as_among_others_in_any_order() {
    let sandbox = Sandbox::new();
    for flavour in [
        Flavour::Wild,
        Flavour::Extended,
        Flavour::Ordinary,
        Flavour::Program,
    ] {
        for seed in 0..SEEDS {
            sandbox.write(format!("{seed}{flavour:?}.gs2"), source(flavour, seed));
        }
    }
    let names = sandbox.files(".");
    let backwards: Vec<_> = names.iter().rev().cloned().collect();
    for mode in ["", "--compat"] {
        let one_by_one: Vec<_> = names.iter().map(|name| format!("{mode} {name}")).collect();
        let alone = results(&sandbox, &one_by_one);
        assert!(alone.1.len() > names.len() / 2, "too few scripts compile");
        for (threads, order) in [(1, &names), (1, &backwards), (4, &names)] {
            let together = format!("{mode} -j {threads} {}", order.join(" "));
            assert!(
                results(&sandbox, std::slice::from_ref(&together)) == alone,
                "{together}"
            );
        }
    }
}
