//! A command's result, on its way to JavaScript.

use bytewright::{Input, Report, json};
use std::collections::VecDeque;
use wasm_bindgen::prelude::*;

/// A report as JSON, and the byte strings that JSON cannot hold.
#[wasm_bindgen]
pub struct Answer {
    json: serde_json::Result<String>,
    attachments: VecDeque<Vec<u8>>,
}

#[wasm_bindgen]
impl Answer {
    /// The report, in the shape that `--json` prints.
    pub fn json(&self) -> Result<JsValue, JsError> {
        Ok(JsValue::from_str(self.json.as_ref()?))
    }

    /// Takes the next attachment.
    #[wasm_bindgen(js_name = nextAttachment)]
    pub fn next_attachment(&mut self) -> Option<Vec<u8>> {
        self.attachments.pop_front()
    }
}

impl Answer {
    pub(crate) fn new<T: json::Output>(input: Input<'_>, report: &Report<T>) -> Self {
        Self::of_shape(&json::report(input, report))
    }

    pub(crate) fn of_shape(shape: &impl serde::Serialize) -> Self {
        Self {
            json: serde_json::to_string(shape),
            attachments: VecDeque::new(),
        }
    }

    pub(crate) fn with(mut self, attachments: impl IntoIterator<Item = Vec<u8>>) -> Self {
        self.attachments.extend(attachments);
        self
    }
}
