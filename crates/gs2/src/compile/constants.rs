//! Names that stand for a value: `this` and its like, constants and enum members.

use super::generator::Generator;
use super::literal::Literal;
use super::types::Type;
use crate::bytecode::Op;
use crate::codes;
use crate::quirk::Quirk;
use crate::syntax::{EnumMember, ExprId, ExprKind, PrefixOp, Short, StmtId, StmtKind, Symbol};
use bytewright_core::escape::excerpt;
use bytewright_core::{Diagnostic, Span};
use rustc_hash::FxHashMap;

/// The names that are an instruction of their own, except after a dot.
pub(crate) const KEYWORD_VALUES: [(&[u8], Op); 10] = [
    (b"this", Op::THIS),
    (b"thiso", Op::THISO),
    (b"player", Op::PLAYER),
    (b"playero", Op::PLAYERO),
    (b"level", Op::LEVEL),
    (b"temp", Op::TEMP),
    (b"true", Op::TRUE),
    (b"false", Op::FALSE),
    (b"null", Op::NULL),
    (b"pi", Op::PI),
];

#[derive(Default)]
pub(super) struct Constants {
    values: FxHashMap<Symbol, (Literal, Span)>,
    /// The names in `values`, oldest first, so that a function's own can be dropped at its end.
    order: Vec<Symbol>,
    /// The constant `Enum::MEMBER` for each enum and member.
    members: FxHashMap<(Symbol, Symbol), Symbol>,
}

impl Generator<'_> {
    pub(super) fn define_keywords(&mut self) {
        static KEYS: [Short; KEYWORD_VALUES.len()] = {
            let (mut keys, mut row) = ([Short::of(b""); KEYWORD_VALUES.len()], 0);
            while row < keys.len() {
                keys[row] = Short::of(KEYWORD_VALUES[row].0);
                row += 1;
            }
            keys
        };
        for (&key, &(_, op)) in KEYS.iter().zip(&KEYWORD_VALUES) {
            if let Some(symbol) = self.symbols.find_short(key) {
                self.names[symbol.index()].keyword = op;
            }
        }
    }

    /// Defines the constants of a file or a function, which hold in all of it.
    /// Gives the number that were defined before.
    #[inline(always)]
    pub(super) fn define_constants(&mut self, declarations: &[StmtId]) -> usize {
        let (tree, earlier) = (self.tree, self.constants.order.len());
        for &declaration in declarations {
            match tree[declaration].kind {
                StmtKind::Const { name, value } => {
                    let value = self.constant_value(value);
                    self.define(name, value, tree[declaration].span);
                }
                StmtKind::Enum { name, members } => self.define_enum(name, &tree[members]),
                _ => {}
            }
        }
        earlier
    }

    /// Drops all but the first `count` constants.
    #[inline]
    pub(super) fn forget_constants(&mut self, count: usize) {
        if self.constants.order.len() == count {
            return;
        }
        for name in self.constants.order.drain(count..) {
            self.constants.values.remove(&name);
            self.names[name.index()].is_constant = false;
        }
    }

    #[inline(never)]
    fn define_enum(&mut self, name: Option<Symbol>, members: &[EnumMember]) {
        let mut next = 0_i64;
        for member in members {
            // Each member repeats the enum's name.
            if self.is_too_large() {
                return;
            }
            if let Some(value) = member.value {
                let literal = self.constant_value(value);
                next = literal.whole_value(self.symbols).unwrap_or_else(|| {
                    self.report(Diagnostic::at(
                        codes::BAD_CONSTANT,
                        self.tree[value].span,
                        "the value of an enum member must be an integer",
                    ));
                    0
                });
            }
            let mut constant = member.name;
            if let Some(name) = name {
                self.names[name.index()].is_special = true;
                constant = self.intern(
                    &[
                        self.symbols.text(name),
                        b"::",
                        self.symbols.text(member.name),
                    ]
                    .concat(),
                );
                self.constants.members.insert((name, member.name), constant);
            }
            let value = self.whole_literal(next, member.span);
            self.define(constant, value, member.span);
            next = next.saturating_add(1);
        }
    }

    fn constant_value(&mut self, id: ExprId) -> Literal {
        let expr = self.tree[id];
        let value = match expr.kind {
            ExprKind::Error => Some(Literal::Integer(0)),
            ExprKind::Name(name) => match self.names[name.index()].keyword {
                op @ (Op::TRUE | Op::FALSE | Op::NULL) => Some(Literal::Keyword(op)),
                _ => self.constants.values.get(&name).map(|&(value, _)| value),
            },
            ExprKind::Prefix {
                op: PrefixOp::Negate,
                operand,
            } => self.number_literal(operand, true).map(|value| match value {
                Literal::NegatedDecimal(text)
                    if self.quirks.apply(Quirk::ConstantLosesSign, expr.span) =>
                {
                    Literal::Decimal(text)
                }
                value => value,
            }),
            ExprKind::String(text) => Some(Literal::String(text)),
            _ => self.number_literal(id, false),
        };
        value.unwrap_or_else(|| {
            let error = Diagnostic::at(
                codes::BAD_CONSTANT,
                expr.span,
                "this is not a constant value",
            );
            self.report(error.with_help(
                "a constant is a number, a string, `true`, `false`, `null` or an earlier constant",
            ));
            Literal::Integer(0)
        })
    }

    fn define(&mut self, name: Symbol, value: Literal, span: Span) {
        if let Some(&(_, first)) = self.constants.values.get(&name) {
            let message = format!(
                "the constant `{}` is defined twice",
                excerpt(self.symbols.text(name))
            );
            return self.report(
                Diagnostic::at(codes::BAD_CONSTANT, span, message)
                    .with_related(first, "also defined here"),
            );
        }
        self.constants.values.insert(name, (value, span));
        self.constants.order.push(name);
        let known = &mut self.names[name.index()];
        (known.is_constant, known.is_special) = (true, true);
    }

    /// Writes a name that does not follow a dot.
    pub(super) fn name(&mut self, name: Symbol, span: Span) -> Type {
        match &self.names[name.index()] {
            known if known.keyword != Op::NONE => self.code.op(known.keyword),
            known if known.is_constant => self.constant(name, span),
            _ => self.symbol_op(Op::NAME, name),
        }
        Type::Name
    }

    pub(super) fn is_variable(&self, name: Symbol) -> bool {
        let known = self.names[name.index()];
        known.keyword == Op::NONE && !known.is_constant
    }

    #[cold]
    pub(super) fn constant(&mut self, name: Symbol, span: Span) {
        if let Some(&(value, _)) = self.constants.values.get(&name) {
            self.literal(value, span);
        }
    }

    /// Writes the value of `object.member` if that names a member of an enum.
    #[inline(always)]
    pub(super) fn try_enum_member(&mut self, object: ExprId, member: ExprId, span: Span) -> bool {
        !self.constants.members.is_empty() && self.enum_member(object, member, span)
    }

    #[cold]
    fn enum_member(&mut self, object: ExprId, member: ExprId, span: Span) -> bool {
        let (ExprKind::Name(object), ExprKind::Name(member)) =
            (self.tree[object].kind, self.tree[member].kind)
        else {
            return false;
        };
        let constant = self
            .constants
            .members
            .get(&(object, member))
            .copied()
            .filter(|constant| self.names[constant.index()].is_constant);
        match constant {
            Some(constant) if !self.quirks.apply(Quirk::EnumDotIsMember, span) => {
                self.constant(constant, span)
            }
            _ => return false,
        }
        true
    }
}
