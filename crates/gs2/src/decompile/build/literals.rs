//! Numbers, strings and names.

use super::Builder;
use crate::analysis::Keyword;
use crate::bytecode::Op;
use crate::decompile::code::Form;
use crate::decompile::failure::Result;
use crate::generate::reference::Type;
use crate::syntax::{ExprId, ExprKind, PrefixOp, Symbol, is_keyword};

impl Builder<'_> {
    pub(super) fn text_at(&self, index: usize) -> Result<Symbol> {
        self.code
            .at(index)
            .text()
            .ok_or(self.failure("an instruction lacks its string"))
    }

    /// A variable, or the name of a member if a member access follows.
    pub(super) fn variable(&mut self) -> Result<()> {
        let step = self.step();
        if let Form::MemberOf(keyword) = step.form {
            let (object, member) = (self.keyword(keyword), self.member_name(step.symbol()));
            let kind = ExprKind::Member {
                object,
                member: self.nodes.expr(member),
            };
            self.push_value(kind, self.index, Type::Name);
            return Ok(());
        }
        let symbol = self.text_at(self.index)?;
        let kind = match self.member_name(symbol) {
            // Digits can follow a dot, as in `this.1`.
            _ if self.code.op(self.index + 1) == Op::MEMBER && self.is_number(symbol) => {
                ExprKind::Name(symbol)
            }
            kind if self.code.op(self.index + 1) == Op::MEMBER => kind,
            kind @ ExprKind::Name(_) if !is_keyword(self.nodes.symbols.text(symbol)) => kind,
            _ => {
                let name = self.nodes.expr(ExprKind::String(symbol));
                self.nodes.call_of(b"makevar", &[name])
            }
        };
        self.push_value(kind, self.index, Type::Name);
        Ok(())
    }

    fn is_number(&self, name: Symbol) -> bool {
        let text = self.nodes.symbols.text(name);
        !text.is_empty() && text.iter().all(u8::is_ascii_digit)
    }

    fn member_name(&self, name: Symbol) -> ExprKind {
        if self.nodes.symbols.is_word(name) {
            ExprKind::Name(name)
        } else {
            ExprKind::String(name)
        }
    }

    fn keyword(&mut self, keyword: Keyword) -> ExprId {
        self.nodes.name(Keyword::ALL[keyword as usize].0)
    }

    /// Pushes `this`, `true` or their like, if the step at hand is one.
    pub(super) fn eat_keyword(&mut self) -> bool {
        let op = self.step().op;
        let text = match Keyword::ALL
            .into_iter()
            .find(|(_, keyword)| keyword.opcode() == op)
        {
            Some((text, _)) => text,
            None if op == Op::PARAMS => b"params",
            None => return false,
        };
        let name = self.nodes.symbols.intern(text);
        self.push_value(ExprKind::Name(name), self.index, Type::Name);
        true
    }

    pub(super) fn number(&mut self) -> Result<()> {
        let step = self.step();
        let (kind, found) = match (step.form, step.integer()) {
            (_, Some(value)) => (
                ExprKind::Integer(value),
                if value < 0 {
                    Type::Number
                } else {
                    Type::Integer
                },
            ),
            (Form::Decimal, _) => (ExprKind::Decimal(step.symbol()), Type::Number),
            (Form::NegatedDecimal, _) => {
                let operand = self.nodes.expr(ExprKind::Decimal(step.symbol()));
                (
                    ExprKind::Prefix {
                        op: PrefixOp::Negate,
                        operand,
                    },
                    Type::Number,
                )
            }
            _ => return Err(self.failure("a number has a form that source cannot give it")),
        };
        self.push_value(kind, self.index, found);
        Ok(())
    }
}
