//! Writes the JavaScript glue for a WebAssembly module: `bytewright-bindgen MODULE FOLDER`.
//!
//! This is the part of the `wasm-bindgen` program that the package needs, and builds far quicker.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        bail!("usage: bytewright-bindgen MODULE FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name("bindings")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .reset_state_function(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}
