//! `bytewright-bindgen MODULE FOLDER` writes a WebAssembly module's JavaScript glue, and the module
//! that goes with it. `bytewright-bindgen FOLDER` then compresses that to `module.wasm.xz`.
//!
//! This is the part of the `wasm-bindgen` program that the package needs, and builds far quicker.

use anyhow::{Result, bail};
use lzma_rust2::{CheckType, XzOptions, XzWriter};
use std::fs;
use std::io::Write;
use std::path::Path;
use wasm_bindgen_cli_support::Bindgen;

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

/// The best gzip is a fifth larger than xz, as it sees only the last 32 KB of the code.
fn compress(folder: &Path) -> Result<()> {
    let module = fs::read(folder.join("bindings_bg.wasm"))?;
    let mut options = XzOptions::with_preset(9);
    options.set_check_sum_type(CheckType::Crc32);
    // The page allocates a dictionary of this size.
    options.lzma_options.dict_size = module.len().try_into()?;
    // Nothing in WebAssembly is aligned.
    options.lzma_options.pb = 0;
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(&module)?;
    Ok(fs::write(folder.join("module.wasm.xz"), writer.finish()?)?)
}
