//! The expressions that the official compiler writes in its own way.

use super::fold::{self, Value};
use super::numbers::Spelling;
use super::{LOAD_ACCOUNT, LOADING, Official, PLAYER_CLASS};
use crate::analysis::Keyword;
use crate::bytecode::Op;
use crate::generate::generator::Generator;
use crate::generate::{Need, Target};
use crate::syntax::{Cast, ExprId, ExprKind, List, LogicalOp, PrefixOp};
use bytewright_core::Span;

impl Generator<'_, Official<'_>> {
    pub(super) fn official_open(&mut self, id: ExprId) -> Option<ExprId> {
        let live = &self.target.live;
        if let Some(value) = live.value(id) {
            self.folded(id, value);
            return None;
        } else if let Some(slot) = self.target.slots.loaded_by(id) {
            self.code.integer(Op::LOAD_SLOT, slot.into());
            return None;
        }
        match self.tree[id].kind {
            // Even `this` and its like are plain names, unless a member follows.
            ExprKind::Name(name) => self.symbol_op(Op::NAME, name),
            ExprKind::Member { object, member }
                if let Some(scope) = self.scope_without_slot(object) =>
            {
                self.code.op(scope.opcode());
                Official::member(self, member, Need::Any);
            }
            ExprKind::Member { object, .. } => return Some(object),
            ExprKind::Call { callee, arguments } if live.builtin(callee).is_none() => {
                self.list(arguments);
                return Some(callee);
            }
            ExprKind::Binary { op, left, right }
                if let (Some(separator), Some(Value::Text)) =
                    (op.separator(), live.value(left)) =>
            {
                self.folded_text(left, separator);
                self.operand(right, Need::Text);
                self.code.op(Op::JOIN);
            }
            ExprKind::Logical { .. } => {
                self.official_truth(id);
                self.code.op(Op::TO_BOOLEAN);
            }
            ExprKind::Ternary { .. } => self.official_ternary(id, Self::expression),
            ExprKind::Prefix {
                op: PrefixOp::Not,
                operand,
            } => {
                self.official_truth(operand);
                self.code.op(Op::NOT);
            }
            ExprKind::Prefix {
                op: PrefixOp::Text,
                operand,
            } => self.operand(operand, Need::Text),
            ExprKind::Prefix { op, operand } => {
                self.expression(operand);
                self.apply_prefix(op, operand);
            }
            ExprKind::Cast {
                cast: Cast::Float,
                operand,
            } => self.operand(operand, Need::Number),
            ExprKind::NewObject { class, arguments } => {
                self.official_new_object(class, arguments, self.tree[id].span)
            }
            _ => return self.plain_open(id),
        }
        None
    }

    pub(super) fn official_close(&mut self, id: ExprId) {
        match self.tree[id].kind {
            ExprKind::Call { callee, .. } if self.target.live.builtin(callee).is_none() => {
                self.code.op(Op::CALL)
            }
            ExprKind::InRange {
                low, high, mode, ..
            } => {
                self.operand(low, Need::Number);
                self.operand(high, Need::Number);
                self.code.integer(Op::IN_RANGE, mode.bits());
            }
            _ => self.plain_close(id),
        }
    }

    fn scope_without_slot(&self, id: ExprId) -> Option<Keyword> {
        let keyword = self.facts.keyword(self.tree[id].kind.name()?)?;
        (keyword.is_scope() && self.target.slots.loaded_by(id).is_none()).then_some(keyword)
    }

    fn folded(&mut self, id: ExprId, value: Value) {
        match value {
            _ if !self.has_room() => {}
            Value::Number(number) => match Spelling::of(number) {
                Spelling::Integer(integer) => self.code.integer(Op::NUMBER, integer),
                Spelling::Text(text) => self.code.number_text(0, text.as_bytes()),
            },
            Value::Keyword(keyword) => self.code.op(keyword.opcode()),
            Value::Text => match fold::string_of(self.tree, self.facts, id) {
                Some(text) if self.symbols.text(text).is_ascii() => {
                    self.symbol_op(Op::STRING, text)
                }
                _ => self.folded_text(id, b""),
            },
            Value::LengthOf(text) => self
                .code
                .integer(Op::NUMBER, self.encoded(text).len() as i32),
        }
    }

    fn folded_text(&mut self, id: ExprId, suffix: &[u8]) {
        if self.has_room() {
            self.text_op(Op::STRING, &[&self.encoded(id), suffix].concat());
        }
    }

    fn encoded(&self, id: ExprId) -> Vec<u8> {
        let text = fold::text_of(self.tree, self.facts, self.symbols, id);
        if self.target.live.prepared.is_utf8 {
            fold::latin1(&text).into_owned()
        } else {
            text
        }
    }

    /// Writes a number that counts only as true or false, so `&&` and `||` need not make it 0 or 1.
    pub(super) fn official_truth(&mut self, mut id: ExprId) {
        let mut operators = Vec::new();
        while let (ExprKind::Logical { op, left, right }, None) =
            (self.tree[id].kind, self.target.live.value(id))
        {
            operators.push((
                if op == LogicalOp::And {
                    Op::AND
                } else {
                    Op::OR
                },
                right,
            ));
            id = left;
        }
        self.operand(id, Need::Number);
        for (jump, right) in operators.into_iter().rev() {
            let end = self.code.label();
            self.code.jump(jump, end);
            self.official_truth(right);
            self.code.bind(end);
        }
    }

    /// Writes `a ? b : c ? d : e`, with each arm written by `arm`.
    pub(super) fn official_ternary(&mut self, mut id: ExprId, arm: fn(&mut Self, ExprId)) {
        let end = self.code.label();
        while let ExprKind::Ternary {
            condition,
            then,
            otherwise,
        } = self.tree[id].kind
        {
            let next = self.code.label();
            Official::test(self, condition, Need::Condition, next);
            arm(self, then);
            self.code.jump(Op::JUMP, end);
            self.code.bind(next);
            id = otherwise;
        }
        arm(self, id);
        self.code.bind(end);
    }

    fn official_new_object(&mut self, class: ExprId, arguments: List<ExprId>, span: Span) {
        self.object_name(arguments, span);
        self.construct(class);
        if self
            .class_name(class)
            .is_some_and(|name| self.symbols.text(name) == PLAYER_CLASS)
        {
            for op in LOADING {
                match op {
                    Op::NAME => self.text_op(op, LOAD_ACCOUNT),
                    _ => self.code.op(op),
                }
            }
        }
    }
}
