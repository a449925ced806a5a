//! The options of a run, and the run itself.

use crate::{Answer, File, Options};
use bytewright::RunOptions;
use wasm_bindgen::prelude::*;

/// How to run a script, and the classes that it may join.
#[wasm_bindgen]
pub struct Runner {
    options: RunOptions,
    classes: Vec<(String, Vec<u8>)>,
}

#[wasm_bindgen]
impl Runner {
    /// The numbers are not negative, and all but `seconds` are whole.
    #[wasm_bindgen(constructor)]
    pub fn new(
        compile: &Options,
        seconds: f64,
        seed: f64,
        steps: Option<f64>,
        npc: Option<f64>,
        trace: bool,
    ) -> Runner {
        let mut options = RunOptions::default();
        options.compile = compile.0.clone();
        options.seconds = seconds;
        options.seed = seed as u64;
        options.steps = steps.map_or(options.steps, |steps| steps as u64);
        options.npc = npc.map(|npc| npc as u32);
        options.trace = trace;
        let classes = Vec::new();
        Self { options, classes }
    }

    /// Asks for a call after `onCreated`.
    #[wasm_bindgen(js_name = setCall)]
    pub fn set_call(&mut self, name: String, values: Vec<String>) {
        self.options.call = Some(name);
        self.options.arguments = values.into_iter().map(String::into_bytes).collect();
    }

    /// Offers a class.
    #[wasm_bindgen(js_name = addClass)]
    pub fn add_class(&mut self, name: String, bytes: Vec<u8>) {
        self.classes.push((name, bytes));
    }

    /// Runs a script.
    pub fn run(&self, script: &File) -> Answer {
        let report = bytewright::run_with_classes(script.input(), &self.options, |wanted| {
            let mut classes = self.classes.iter();
            let (_, bytes) = classes.find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
            Some(bytes.clone())
        });
        Answer::new(script.input(), &report)
    }
}
