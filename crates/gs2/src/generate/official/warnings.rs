//! Where the official compiler's code does not mean what the source says, and what it refuses.

use super::fold::{self, Value};
use super::live::Live;
use super::numbers::{self, Spelling};
use super::slots::Slots;
use crate::codes;
use crate::syntax::{ExprId, ExprKind, StmtKind, Symbols};
use bytewright_core::escape::excerpt;
use bytewright_core::{Code, Diagnostic, Diagnostics, Span, text};

pub(super) struct Warner<'a, 'script> {
    pub(super) source: &'a [u8],
    pub(super) live: &'a Live<'script>,
    pub(super) symbols: &'a Symbols,
    pub(super) diagnostics: &'a mut Diagnostics,
}

impl Warner<'_, '_> {
    /// Checks all but the expressions that are left after folding.
    pub(super) fn check_script(&mut self, slots: &Slots) {
        for id in self.live.tree.unused_values() {
            self.check_unused(id);
        }
        self.check_statements();
        self.check_names(slots);
    }

    fn warn(&mut self, code: &'static Code, span: Span, message: impl Into<String>, help: &str) {
        self.diagnostics
            .push(Diagnostic::at(code, span, message.into()).with_help(help.to_owned()));
    }

    fn refused(&mut self, span: Span, what: &str, help: &str) {
        self.warn(
            codes::OFFICIAL_REFUSES,
            span,
            format!("the official compiler is reported to refuse {what}, so these bytes are ours"),
            help,
        );
    }

    pub(super) fn check_expression(&mut self, id: ExprId) {
        let (tree, span) = (self.live.tree, self.live.tree[id].span);
        match (self.live.value(id), tree[id].kind) {
            (Some(Value::Number(number)), _) => self.check_number(id, number),
            (Some(Value::Text), _) if self.live.prepared.is_utf8 => self.check_text(id),
            (None, ExprKind::Name(name)) if self.symbols.text(name).starts_with(b"VK_") => {
                let message = "the official compiler may know this key, but its number is not known here, so it stays a variable";
                self.warn(
                    codes::OFFICIAL_ALIAS,
                    span,
                    message,
                    "write the key's number",
                );
            }
            (None, ExprKind::Member { member, .. })
                if tree.is_parenthesized(member)
                    && (matches!(self.live.value(member), Some(Value::Keyword(_)))
                        || matches!(tree[member].kind, ExprKind::Ternary { .. })) =>
            {
                let message = "the official compiler does not make text of this, so it may name another member";
                self.warn(
                    codes::OFFICIAL_MEMBER,
                    tree[member].span,
                    message,
                    "write `.(@(…))` for a member that a value names",
                );
            }
            (_, ExprKind::Lambda(function)) if tree.is_parenthesized(id) => {
                self.refused(
                    tree[function].heading,
                    "a function in parentheses",
                    "store it in a variable first",
                );
            }
            (_, ExprKind::Call { arguments, .. }) => {
                for &argument in &tree[arguments] {
                    if let Some(ExprKind::Lambda(function)) = tree.bare(argument) {
                        self.refused(
                            tree[function].heading,
                            "a function as an argument",
                            "store it in a variable first",
                        );
                    }
                }
            }
            (_, ExprKind::NewObject { class, .. })
                if tree
                    .bare(class)
                    .and_then(ExprKind::name)
                    .is_some_and(|name| self.symbols.text(name) == super::PLAYER_CLASS) =>
            {
                let message = "the official compiler also calls `loadAccount()` on this new player";
                self.warn(
                    codes::OFFICIAL_CALL,
                    span,
                    message,
                    "without `--official`, that call must be written",
                );
            }
            _ => {}
        }
    }

    fn check_number(&mut self, id: ExprId, number: f64) {
        /// Less than this is only the error of a double.
        const UNSEEN: f64 = 1e-12;
        const LAST_DECIMAL: f64 = 1.001e-9;
        let (tree, written) = (self.live.tree, Spelling::of(number).value());
        let is_least_integer =
            matches!(tree[id].kind, ExprKind::Prefix { .. }) && number == f64::from(i32::MIN);
        let is_large = !is_least_integer
            && tree.any_within(id, |kind| matches!(kind, ExprKind::LargeInteger { .. }));
        let (code, help) = match (written - number).abs() {
            _ if is_large || numbers::is_too_large(number) => (
                codes::OFFICIAL_NUMBER,
                "its integers have 32 bits and a sign",
            ),
            error if error <= UNSEEN * number.abs() => return,
            error if error <= LAST_DECIMAL && written != 0.0 => {
                (codes::OFFICIAL_DECIMALS, "it keeps nine decimals")
            }
            _ => (
                codes::OFFICIAL_NUMBER,
                "it takes anything within 0.0001 of an integer for that integer",
            ),
        };
        self.warn(
            code,
            tree[id].span,
            format!("the official compiler writes this as {written}"),
            help,
        );
    }

    fn check_text(&mut self, id: ExprId) {
        let (tree, facts) = (self.live.tree, self.live.facts);
        if fold::string_of(tree, facts, id).is_some_and(|text| self.symbols.text(text).is_ascii()) {
            return;
        }
        let whole = fold::text_of(tree, facts, self.symbols, id);
        if let Some(lost) = text::uniform(&whole)
            .chars()
            .find(|&character| u8::try_from(character).is_err())
        {
            let message = format!("the character U+{:04X} becomes `?`", u32::from(lost));
            self.warn(codes::OFFICIAL_CHARACTER, tree[id].span, message, "the official compiler's text is Latin-1; without `--official`, a string keeps its bytes");
        }
    }

    fn check_unused(&mut self, id: ExprId) {
        let tree = self.live.tree;
        let mut has_effect = matches!(tree[id].kind, ExprKind::Call { callee, .. } if self.live.builtin(callee).is_some_and(|builtin| !builtin.is_pure()));
        if self.live.joins.contains(&id) {
            let message = "the official compiler drops this call, and leaves it to the server to attach the class";
            self.warn(
                codes::OFFICIAL_DROPPED,
                tree[id].span,
                message,
                "inside a function or an `if` it stays a call",
            );
        } else if self.live.vanishes(id) {
            tree.for_each_operand(tree[id].kind, |operand| {
                has_effect |= tree.any_within(operand, ExprKind::is_effect)
            });
            if has_effect {
                let message = "the official compiler drops this statement whole, with the calls and assignments in it";
                self.warn(
                    codes::OFFICIAL_DROPPED,
                    tree[id].span,
                    message,
                    "use its value, or make those statements of their own",
                );
            }
        }
    }

    fn check_statements(&mut self) {
        let tree = self.live.tree;
        for function in tree.functions() {
            if let StmtKind::Function(_) = tree[function.body].kind {
                let message = "this function has no body, so the official compiler takes the next function for it";
                self.warn(
                    codes::OFFICIAL_NESTED,
                    function.heading,
                    message,
                    "add `{}` or `;`",
                );
            }
        }
        for &end in &self.live.prepared.unended {
            self.refused(end, "a statement without its `;`", "add `;`");
        }
        for &id in &tree.declarations {
            let members = self.source[tree[id].span.range()].strip_suffix(b"}");
            if members.is_some_and(|members| members.trim_ascii_end().ends_with(b",")) {
                self.refused(
                    tree[id].span,
                    "a comma after an enum's last member",
                    "remove it",
                );
            }
        }
    }

    fn check_names(&mut self, slots: &Slots) {
        let (tree, source) = (self.live.tree, self.source);
        let name = |span: Span| excerpt(&source[span.range()]);
        for span in slots.taken_for_temp.iter().map(|&id| tree[id].span) {
            let message = format!(
                "the official compiler takes this for `temp.{}`, whether or not that has been set by then",
                name(span)
            );
            self.warn(codes::OFFICIAL_SLOT, span, message, "write `temp.` before each use that means it, and give any other variable another name");
        }
        for span in slots.bound_before_temp.iter().map(|&id| tree[id].span) {
            let message = format!(
                "the official compiler looks this up once, when the function starts, so it never means the later `temp.{}`",
                name(span)
            );
            self.warn(codes::OFFICIAL_SLOT, span, message, "write `temp.` before each use that means it, and give any other variable another name");
        }
        for &span in &self.live.prepared.shadowed_aliases {
            let message = format!(
                "the official compiler gives `{}` its built-in meaning, and not this function's variable",
                name(span)
            );
            self.warn(
                codes::OFFICIAL_ALIAS,
                span,
                message,
                "give the variable another name",
            );
        }
        for &span in &self.live.prepared.lone_text_functions {
            let message = "the official compiler takes these arguments as text; without `--official` they would be values";
            self.warn(
                codes::READ_TWO_WAYS,
                span,
                message,
                "with its name in parentheses, it is an ordinary call to every compiler",
            );
        }
    }
}

pub(super) fn open_scope(exit: Span) -> Diagnostic {
    let message = "the official compiler leaves the scope of the `with` or `new` around this open";
    Diagnostic::at(codes::OFFICIAL_EXIT, exit, message)
        .with_help("let that block run to its end first")
}

pub(super) fn leftover(exit: Span, is_harmful: bool) -> Diagnostic {
    let effect = if is_harmful {
        ", which ends the for-each around it early"
    } else {
        ""
    };
    let message = format!(
        "the official compiler leaves the values of a `switch` or for-each on the stack here{effect}"
    );
    Diagnostic::at(codes::OFFICIAL_EXIT, exit, message)
        .with_help("leave one construct at a time, with a plain `break`")
}
