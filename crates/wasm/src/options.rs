//! Compile options, from JavaScript's strings.

use crate::{TypeError, unknown};
use bytewright::{CompileOptions, Header, Mode, Side};
use wasm_bindgen::prelude::*;

/// How to compile.
#[wasm_bindgen]
pub struct Options(pub(crate) CompileOptions);

#[wasm_bindgen]
impl Options {
    /// Options with no header.
    #[wasm_bindgen(constructor)]
    pub fn new(
        mode: &str,
        side: Option<String>,
        gs2_default: Option<bool>,
        source_map: bool,
    ) -> Result<Options, TypeError> {
        let mut options = CompileOptions::default();
        options.source_map = source_map;
        options.gs2_default = gs2_default;
        options.mode = match mode {
            "corrected" => Mode::Corrected,
            "compat" => Mode::Compat,
            "official" => Mode::Official,
            _ => return Err(unknown("mode", mode)),
        };
        options.side = match side.as_deref() {
            None => None,
            Some("client") => Some(Side::Client),
            Some("server") => Some(Side::Server),
            Some("all") => Some(Side::All),
            Some("unsplit") => Some(Side::Unsplit),
            Some(other) => return Err(unknown("side", other)),
        };
        Ok(Self(options))
    }

    /// Sets the number in the names of anonymous functions.
    #[wasm_bindgen(js_name = setLambdaId)]
    pub fn set_lambda_id(&mut self, id: u32) {
        self.0.lambda_id = Some(id);
    }

    /// Asks for a header with the type and name that a weapon file gives.
    #[wasm_bindgen(js_name = takeHeaderFromFile)]
    pub fn take_header_from_file(&mut self) {
        self.0.header = Some(Header::FromFile);
    }

    /// Asks for this header.
    #[wasm_bindgen(js_name = setHeader)]
    pub fn set_header(&mut self, kind: Vec<u8>, name: Vec<u8>, cacheable: bool) {
        self.0.header = Some(Header::Named {
            kind,
            name,
            cacheable,
        });
    }
}
