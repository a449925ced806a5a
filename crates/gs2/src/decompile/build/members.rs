//! Members and elements.

use super::Builder;
use super::nodes::Value;
use crate::bytecode::Op;
use crate::decompile::failure::Result;
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::ExprKind;
use bytewright_core::Span;

impl Builder<'_> {
    pub(super) fn member(&mut self) -> Result<()> {
        let is_callee = self.code.op(self.index + 1) == Op::CALL;
        let name = self.pop_later(Need::Object)?;
        let name = if self.is_conversion_of_name_implied(name, is_callee) {
            Value {
                found: Type::Name,
                ..name
            }
        } else {
            self.nodes.spelt_out(name)
        };
        let object = self.pop()?;
        let kind = ExprKind::Member {
            object: self.nodes.claim(object, Need::Owner),
            member: name.expr,
        };
        let value = self.value(kind, object.start, name.found.inherited());
        // A receiver is always converted, so a callee whose object is not had no receiver.
        if is_callee && !self.nodes.suits(object, Need::Receiver) {
            self.nodes.tree.parenthesize(value.expr);
        }
        self.stack.push_value(value);
        Ok(())
    }

    /// Whether to write `o.(e)`, where `o.(@e)` would have the same code here but not elsewhere.
    fn is_conversion_of_name_implied(&self, name: Value, is_callee: bool) -> bool {
        let kind = self.nodes.kind(name.expr);
        let need = if is_callee {
            Need::MethodName
        } else {
            Need::MemberName
        };
        if name.conversion != Some(Op::TO_STRING)
            || kind.name().is_some()
            || !self.nodes.is_converted(name, need)
        {
            return false;
        }
        match (name.found, kind) {
            // Where the access is doubtful, `o.(@a.b)` would have been corrupted.
            (found, _) if self.step().is_doubtful() => found == Type::Name,
            (Type::Name, ExprKind::Member { member, .. }) => {
                self.nodes.kind(member).name().is_none()
            }
            // `o.(a[0])` has the type of a name, and so is converted where `o.(@a[0])` is not.
            (found, _) => {
                found == Type::Grid
                    || (found == Type::Array && self.code.op(self.index + 1) == Op::TO_OBJECT)
            }
        }
    }

    /// Pops the array and the indices of an element that has `count` indices.
    pub(super) fn pop_element(&mut self, count: usize) -> Result<Value> {
        let mut indices = Vec::new();
        while indices.len() < count || (count > 1 && self.has_surplus_index()) {
            let index = self.pop_later(if indices.len() + 1 < count {
                Need::Number
            } else {
                Need::Object
            })?;
            indices.push(self.nodes.claim(index, Need::Number));
        }
        indices.reverse();
        let (indices, object) = (self.nodes.tree.add_list(&indices), self.pop()?);
        let kind = ExprKind::Index {
            object: self.nodes.claim(object, Need::Owner),
            indices,
        };
        Ok(self.value(
            kind,
            object.start,
            if count == 1 { Type::Array } else { Type::Grid },
        ))
    }

    pub(super) fn element(&mut self) -> Result<()> {
        let element = self.pop_element(if self.step().op == Op::ELEMENT { 1 } else { 2 })?;
        // An element's span is its code, by which a later store or read is known to be the same.
        self.nodes.tree[element.expr].span = Span::new(element.start, self.index);
        self.note_read_again(element);
        self.stack.push_value(element);
        Ok(())
    }

    /// A variable that a dotted path in a string names.
    pub(super) fn variable_path(&mut self) -> Result<()> {
        let ([path], start) = self.operands([Need::Text])?;
        self.push_value(ExprKind::Variable(path), start, Type::Name);
        Ok(())
    }
}
