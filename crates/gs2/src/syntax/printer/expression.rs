//! Prints expressions. Like the compiler, it goes down the left side of a tree in a loop.

use super::Printer;
use super::parentheses::Context;
use crate::syntax::{
    BinaryOp, Cast, ExprId, ExprKind, Level, List, LogicalOp, PrefixOp, Step, Symbol,
};

/// An expression whose leftmost operand is being printed.
pub(super) struct Open {
    id: ExprId,
    context: Context,
    is_wrapped: bool,
}

impl Printer<'_> {
    pub(super) fn expression(&mut self, id: ExprId) {
        self.expression_in(id, Context::FREE);
    }

    fn expression_in(&mut self, id: ExprId, context: Context) {
        self.nested(|printer| match printer.tree.bare(id) {
            Some(ExprKind::Name(name)) => printer.symbol(name),
            _ => printer.left_side_first(id, context),
        });
    }

    fn left_side_first(&mut self, id: ExprId, context: Context) {
        let base = self.open.len();
        let mut next = Some((id, context));
        while let Some((id, mut context)) = next {
            let is_wrapped = self.needs_parentheses(id, context);
            if is_wrapped {
                self.text("(");
                context = Context::FREE;
            }
            self.open.push(Open {
                id,
                context,
                is_wrapped,
            });
            next = self.leftmost_operand(id);
            if let Some(ExprKind::Name(name)) = next.and_then(|(id, _)| self.tree.bare(id)) {
                self.symbol(name);
                break;
            }
        }
        while self.open.len() > base
            && let Some(Open {
                id,
                context,
                is_wrapped,
            }) = self.open.pop()
        {
            self.rest(id, context);
            if is_wrapped {
                self.text(")");
            }
        }
    }

    fn leftmost_operand(&self, id: ExprId) -> Option<(ExprId, Context)> {
        Some(match self.tree[id].kind {
            ExprKind::Binary { op, left, .. } => (
                left,
                Context {
                    parent: Some((op, false)),
                    ..Context::before(op.level())
                },
            ),
            ExprKind::Logical { op, left, .. } => (left, Context::before(op.level())),
            ExprKind::InRange { value, .. } => (
                value,
                Context {
                    parent: Some((BinaryOp::In, false)),
                    ..Context::before(Level::Equality)
                },
            ),
            ExprKind::Ternary { condition, .. } => (condition, Context::before(Level::Or)),
            ExprKind::Assign { target, .. }
            | ExprKind::Postfix {
                operand: target, ..
            } => (target, Context::before(Level::Postfix)),
            ExprKind::Member { object, .. }
            | ExprKind::Index { object, .. }
            | ExprKind::Call { callee: object, .. } => (object, Context::before(Level::Suffix)),
            _ => return None,
        })
    }

    /// Prints what follows an expression's leftmost operand, or all of it if it has none.
    fn rest(&mut self, id: ExprId, context: Context) {
        match self.tree[id].kind {
            ExprKind::Integer(value) => self.text(itoa::Buffer::new().format(value)),
            ExprKind::Name(text)
            | ExprKind::Decimal(text)
            | ExprKind::LargeInteger { digits: text, .. } => self.symbol(text),
            ExprKind::String(text) => self.string(text),
            ExprKind::Array(items) => self.list("{", items, "}"),
            ExprKind::Prefix { op, operand } => {
                self.text(match op {
                    PrefixOp::Negate => "-",
                    PrefixOp::Plus => "+",
                    PrefixOp::Not => "!",
                    PrefixOp::Complement => "~",
                    PrefixOp::Text => "@",
                    PrefixOp::Step(step) => spelling(step),
                });
                self.expression_in(operand, self.operand_context(op, operand, context));
            }
            ExprKind::Postfix { step, .. } => self.text(spelling(step)),
            ExprKind::Cast {
                cast: Cast::Int,
                operand,
            } => self.around("int(", operand, ")"),
            ExprKind::Cast {
                cast: Cast::Float,
                operand,
            } => self.around("float(", operand, ")"),
            ExprKind::Cast {
                cast: Cast::Translate,
                operand,
            } => self.around("_(", operand, ")"),
            ExprKind::Binary { op, right, .. } => {
                self.operator(op.spelling());
                self.expression_in(
                    right,
                    Context {
                        parent: Some((op, true)),
                        ..context.last(op.level().tighter())
                    },
                );
            }
            ExprKind::Logical { op, right, .. } => {
                self.operator(if op == LogicalOp::And { "&&" } else { "||" });
                self.expression_in(right, context.last(op.level().tighter()));
            }
            ExprKind::InRange {
                low, high, mode, ..
            } => {
                self.around(if mode.excludes_low { " in <" } else { " in |" }, low, ", ");
                self.expression_in(
                    high,
                    Context {
                        loosest: Level::Sum,
                        ..Context::before(Level::Greater)
                    },
                );
                self.text(if mode.excludes_high { ">" } else { "|" });
            }
            ExprKind::Ternary { .. } => self.choices(id, context),
            ExprKind::Assign { op, value, .. } => {
                self.text(" ");
                self.text(op.map_or("", |op| op.spelling()));
                self.text("= ");
                self.expression(value);
            }
            ExprKind::Member { member, .. } => {
                self.text(".");
                self.name_or_parenthesized(member);
            }
            ExprKind::Index { indices, .. } => self.list("[", indices, "]"),
            ExprKind::Call { arguments, .. } => self.list("(", arguments, ")"),
            ExprKind::NewObject { class, arguments } => self.creation(class, arguments),
            ExprKind::NewArray(sizes) => {
                self.text("new");
                self.tree[sizes]
                    .iter()
                    .for_each(|&size| self.around("[", size, "]"));
            }
            ExprKind::Lambda(function) => self.function(&self.tree[function]),
            ExprKind::Gs1 { word, arguments } => self.gs1_word(word.word(), arguments),
            ExprKind::Text(parts) => self.gs1_text(parts),
            ExprKind::Params => self.text("params"),
            ExprKind::Variable(name) => self.around("makevar(", name, ")"),
            ExprKind::Nothing | ExprKind::Error => {}
        }
    }

    fn operator(&mut self, spelling: &str) {
        self.text(" ");
        self.text(spelling);
        self.text(" ");
    }

    fn choices(&mut self, mut id: ExprId, context: Context) {
        while let ExprKind::Ternary {
            then, otherwise, ..
        } = self.tree[id].kind
        {
            self.operator("?");
            self.expression_in(
                then,
                Context {
                    loosest: Level::Ternary,
                    ..Context::FREE
                },
            );
            self.operator(":");
            match self.tree[otherwise].kind {
                ExprKind::Ternary { condition, .. } if !self.style.for_reference => {
                    self.expression_in(condition, Context::before(Level::Or))
                }
                _ => return self.expression_in(otherwise, context.last(Level::Or)),
            }
            id = otherwise;
        }
    }

    pub(super) fn creation(&mut self, class: ExprId, arguments: List<ExprId>) {
        self.text("new ");
        self.name_or_parenthesized(class);
        self.list("(", arguments, ")");
    }

    fn name_or_parenthesized(&mut self, id: ExprId) {
        if self.tree.is_parenthesized(id) || matches!(self.tree[id].kind, ExprKind::Name(_)) {
            self.expression(id);
        } else {
            self.around("(", id, ")");
        }
    }

    pub(super) fn list(&mut self, opening: &str, items: List<ExprId>, closing: &str) {
        self.text(opening);
        self.joined(items);
        self.text(closing);
    }

    fn string(&mut self, text: Symbol) {
        let text = self.symbols.text(text);
        // To the reference, a string that ends in a backslash does not end.
        let quote = if self.style.for_reference && text == b"\\" {
            b'\''
        } else {
            b'"'
        };
        self.out.push(quote);
        for &byte in text {
            match byte {
                b'"' | b'\\' => self.out.extend([b'\\', byte]),
                b'\n' => self.text("\\n"),
                b'\r' => self.text("\\r"),
                b'\t' => self.text("\\t"),
                _ => self.out.push(byte),
            }
        }
        self.out.push(quote);
    }
}

fn spelling(step: Step) -> &'static str {
    match step {
        Step::Up => "++",
        Step::Down => "--",
    }
}
