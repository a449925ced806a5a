//! A network header for bytecode that exists already.

use crate::Gs2Result;
use crate::context::without_unwinding;
use crate::error_text::error_text;
use bytewright::{Format, Input, Mode};

pub(crate) fn add(bytecode: &[u8], kind: &[u8], name: &[u8], cacheable: bool) -> Gs2Result {
    without_unwinding(|| {
        let input = Input::new("", bytecode).with_format(Format::Gs2);
        let report = bytewright::add_header(input, kind, name, cacheable);
        match report.output {
            Some(headed) => Gs2Result::success(&headed),
            None => Gs2Result::failure(&error_text(
                &report.diagnostics,
                &input.locator(),
                Mode::Corrected,
            )),
        }
    })
}
