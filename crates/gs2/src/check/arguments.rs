//! Calls that pass too little.

use super::Checker;
use crate::analysis::Literal;
use crate::analysis::mentions::{Mention, Role};
use crate::codes;
use crate::engine::Row;
use crate::server::Signature;
use crate::syntax::{Cast, ExprId, ExprKind};
use bytewright_core::Diagnostic;
use bytewright_core::escape::excerpt;

impl Checker<'_> {
    pub(super) fn check_script_arguments(
        &mut self,
        call: &Mention,
        given: usize,
        function: &Signature,
    ) {
        // A handler's parameters are the event's, and calling it without them is a common way to start it.
        let is_handler = matches!(function.name[..], [b'o', b'n', b'A'..=b'Z', ..]);
        if given < function.needed
            && !is_handler
            && !self.is_habit(call, given)
            && !self.speller.is_spent()
        {
            let message = format!(
                "`{}` reads `{}`, but this call passes {}, so that is 0",
                excerpt(&function.heading()),
                excerpt(&function.parameters[function.needed - 1]),
                counted(given, "argument"),
            );
            self.diagnostics
                .push(Diagnostic::at(codes::TOO_FEW_ARGUMENTS, call.span, message));
        }
    }

    /// Whether the script makes the same short call again, and so counts on the 0.
    fn is_habit(&self, call: &Mention, given: usize) -> bool {
        self.speller.rationed(&self.part.mentions, 1).any(|other| {
            other.key == call.key
                && other.span != call.span
                && matches!(other.role, Role::Call { arguments, .. } if arguments.len() == given)
        })
    }

    pub(super) fn check_engine_arguments(&mut self, call: &Mention, given: usize, rows: &[&Row]) {
        let Some(row) = rows
            .iter()
            .min_by_key(|row| row.least_arguments())
            .filter(|row| given < row.least_arguments())
        else {
            return;
        };
        let (name, types) = (
            self.quote(call),
            Vec::from_iter(row.parameters().into_iter().flatten()),
        );
        let message = format!(
            "`{name}` needs {} but has {given}, which is an error at run time",
            counted(row.least_arguments(), "argument")
        );
        let help = format!("it takes `{name}({})`", types.join(", "));
        self.diagnostics
            .push(Diagnostic::at(codes::TOO_FEW_ARGUMENTS, call.span, message).with_help(help));
    }

    pub(super) fn check_format(&mut self, pattern: ExprId, values: usize) {
        let expr = self.part.tree[pattern];
        let untranslated = match expr.kind {
            ExprKind::Cast {
                cast: Cast::Translate,
                operand,
            } => operand,
            _ => pattern,
        };
        let Some(Literal::String(text)) = self.literal(untranslated) else {
            return;
        };
        let fields = fields_in(self.part.text(text));
        if fields != values {
            let message = format!(
                "this pattern has {} for {}",
                counted(fields, "`%` field"),
                counted(values, "value")
            );
            let help = match fields > values {
                true => "pass a value for each field; a plain percent sign is `%%`",
                false => "add a field such as `%s` for each value",
            };
            self.diagnostics
                .push(Diagnostic::at(codes::FORMAT_ARGUMENTS, expr.span, message).with_help(help));
        }
    }
}

fn fields_in(mut pattern: &[u8]) -> usize {
    let mut fields = 0;
    while let Some(sign) = memchr::memchr(b'%', pattern) {
        let rest = &pattern[sign + 1..];
        let settings = rest
            .iter()
            .take_while(|byte| b"-+ #.0123456789*lh".contains(byte))
            .count();
        if rest
            .get(settings)
            .is_some_and(|byte| b"diuoxXcsfeEgG".contains(byte))
        {
            fields += 1 + memchr::memchr_iter(b'*', &rest[..settings]).count();
        }
        pattern = rest.strip_prefix(b"%").unwrap_or(rest);
    }
    fields
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
