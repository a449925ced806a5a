//! The WebAssembly module inside the npm package. It only converts types; the interface that
//! users see is the TypeScript in `web/package/src`.

mod answer;
mod file;
mod options;
mod pack;
mod run;
mod soulfu_mod;

pub use answer::Answer;
pub use file::File;
pub use options::Options;
pub use pack::pack;
pub use run::Runner;
pub use soulfu_mod::Mod;

use wasm_bindgen::prelude::*;

/// The instance's `WebAssembly.Memory`.
#[wasm_bindgen(js_name = instanceMemory)]
pub fn instance_memory() -> JsValue {
    wasm_bindgen::memory()
}

#[wasm_bindgen]
extern "C" {
    /// What JavaScript throws for a wrong argument.
    pub type TypeError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> TypeError;
}

fn unknown(option: &str, value: &str) -> TypeError {
    TypeError::new(&format!("unknown {option} {value:?}"))
}
