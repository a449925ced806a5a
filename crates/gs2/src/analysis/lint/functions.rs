//! Functions that can never be called.

use super::Linter;
use crate::codes;
use crate::syntax::FunctionName;
use bytewright_core::Diagnostic;
use bytewright_core::escape::excerpt;
use rustc_hash::FxHashMap;

impl Linter<'_> {
    pub(super) fn check_duplicate_functions(&mut self) {
        let mut first_of = FxHashMap::default();
        for function in self.tree.functions() {
            let FunctionName::Declared {
                public,
                object,
                name,
            } = function.name
            else {
                continue;
            };
            let key = (public, object.map(|object| object.symbol), name.symbol);
            let first = *first_of.entry(key).or_insert(function.heading);
            if first != function.heading {
                let whole_name = object.map_or(name.span, |object| object.span.to(name.span));
                let message = format!(
                    "`{}` is defined twice, and this definition can never be called",
                    excerpt(&self.text[whole_name.range()])
                );
                let warning = Diagnostic::at(codes::DUPLICATE_FUNCTION, function.heading, message)
                    .with_related(first, "the one that is called");
                self.diagnostics
                    .push(warning.with_help("rename one, or merge their bodies"));
            }
        }
    }
}
