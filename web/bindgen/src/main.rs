//! `bytewright-bindgen MODULE FOLDER` writes a WebAssembly module's JavaScript glue, and the module
//! that goes with it. `bytewright-bindgen FOLDER` then compresses that to `module.wasm.gz`.
//!
//! This is the part of the `wasm-bindgen` program that the package needs, and builds far quicker.

use anyhow::{Result, bail};
use std::fs;
use std::path::Path;
use wasm_bindgen_cli_support::Bindgen;
use zopfli::{Format, Options};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match &arguments[..] {
        [module, folder] => generate(Path::new(module), Path::new(folder)),
        [folder] => compress(Path::new(folder)),
        _ => bail!("usage: bytewright-bindgen [MODULE] FOLDER"),
    }
}

fn generate(module: &Path, folder: &Path) -> Result<()> {
    Bindgen::new()
        .input_path(module)
        .out_name("bindings")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .reset_state_function(true)
        .remove_producers_section(true)
        .generate(folder)
}

/// Zopfli's gzip is a few percent smaller than zlib's best. More rounds gain next to nothing.
fn compress(folder: &Path) -> Result<()> {
    let options = Options {
        iteration_count: 2.try_into()?,
        ..Options::default()
    };
    let module = fs::File::open(folder.join("bindings_bg.wasm"))?;
    let mut compressed = Vec::new();
    zopfli::compress(options, Format::Gzip, module, &mut compressed)?;
    Ok(fs::write(folder.join("module.wasm.gz"), compressed)?)
}
