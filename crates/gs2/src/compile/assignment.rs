//! Plain and compound assignment.

use super::generator::Generator;
use super::types::Type;
use crate::bytecode::Op;
use crate::codes;
use crate::quirk::Quirk;
use crate::syntax::{BinaryOp, ExprId, ExprKind};
use bytewright_core::codes::TOO_DEEP;
use bytewright_core::{Diagnostic, Span};

/// In `a[a[i] += 1] += 1`, each level triples the code.
const MOST_REPEATS: u8 = 4;

/// The targets of assignments whose code is being written a second time.
#[derive(Default)]
pub(super) struct Repeats {
    depth: u8,
    gave_up: bool,
}

impl Repeats {
    pub(super) fn is_under_way(&self) -> bool {
        self.depth > 0
    }
}

impl Generator<'_> {
    /// Writes the assignment `id`, which leaves its value only if that `is_used`.
    #[inline(never)]
    pub(super) fn assignment(&mut self, id: ExprId, is_used: bool) -> Type {
        let span = self.tree[id].span;
        let ExprKind::Assign {
            op,
            target,
            value,
            in_test,
        } = self.tree[id].kind
        else {
            return Type::Any;
        };
        if self.quirks.has(Quirk::AssignmentYieldsNothing) {
            return self.assignment_without_value(op, target, value, is_used, span);
        }
        if in_test {
            // The official compiler reads `=` in the test of an `if` or `while` as `==`.
            let found = self.on_the_left(span, |generator| generator.expression(target));
            return self.binary(BinaryOp::Equal, found, target, value);
        }
        let place = self.place(target, span);
        let is_element = matches!(self.tree[target].kind, ExprKind::Index { .. });
        if is_used && !is_element {
            self.code.op(Op::COPY);
        }
        if let Some(op) = op {
            if is_element {
                self.read_again(target, span);
            } else {
                self.code.op(Op::COPY);
            }
            self.binary(op, place, target, value);
        } else {
            self.expression(value);
        }
        self.code
            .op(if is_element { store(place) } else { Op::ASSIGN });
        if is_used && is_element {
            self.read_again(target, span);
        }
        if is_element && (is_used || op.is_some()) && self.diagnostics.wants(codes::EVALUATED_TWICE)
        {
            self.check_repeat(target);
        }
        Type::Any
    }

    /// Whether `target = value` is nothing but its two sides and a store, in either mode.
    #[inline(always)]
    pub(super) fn is_plain_store(&self, target: ExprId, value: ExprId) -> bool {
        let kind = self.tree[target].kind;
        if !self.quirks.has(Quirk::AssignmentYieldsNothing) {
            return matches!(kind, ExprKind::Name(_) | ExprKind::Member { .. });
        }
        let is_name = |id: ExprId| matches!(self.tree[id].kind, ExprKind::Name(_));
        let is_variable = match kind {
            // Anything more than a name before the dot could hold an assignment that owes a copy.
            ExprKind::Member { object, member } => is_name(member) && is_name(object),
            _ => matches!(kind, ExprKind::Name(_)),
        };
        is_variable
            && !self.reference.owes_copy
            && !matches!(self.tree[value].kind, ExprKind::Assign { .. })
    }

    /// Writes what a store to `target` needs: a reference, or an array and its indices.
    #[inline]
    fn place(&mut self, target: ExprId, span: Span) -> Type {
        self.on_the_left(span, |generator| match generator.tree[target].kind {
            ExprKind::Index { object, indices } => {
                let found = generator.expression(object);
                generator.indices(found, indices, generator.tree[target].span)
            }
            // The reference takes `o.(a[i])` for the element itself.
            ExprKind::Member { object, member }
                if generator.quirks.has(Quirk::StoreByInheritedType)
                    && generator.ends_in_index(member) =>
            {
                let found = generator.expression(object);
                generator.convert_to_container(found);
                generator.place(member, span)
            }
            _ => generator.expression(target),
        })
    }

    fn ends_in_index(&self, mut id: ExprId) -> bool {
        while let ExprKind::Member { member, .. } = self.tree[id].kind {
            id = member;
        }
        matches!(self.tree[id].kind, ExprKind::Index { .. })
    }

    /// Reads an element by working out its array and indices once more, as the official compiler
    /// does: no instruction copies more than the top of the stack.
    fn read_again(&mut self, element: ExprId, span: Span) {
        if self.repeats.depth == MOST_REPEATS && !std::mem::replace(&mut self.repeats.gave_up, true)
        {
            let message = format!(
                "more than {MOST_REPEATS} updates of elements are nested here, and each repeats the code of those inside it"
            );
            let error = Diagnostic::at(TOO_DEEP, span, message);
            self.diagnostics
                .push(error.with_help("keep the array and the index in variables first"));
        }
        if !self.repeats.gave_up && !self.is_too_large() {
            self.repeats.depth += 1;
            self.on_the_left(span, |generator| generator.expression(element));
            self.repeats.depth -= 1;
        }
    }

    #[cold]
    fn check_repeat(&mut self, element: ExprId) {
        let tree = self.tree;
        let has_side_effect = |kind| match kind {
            ExprKind::Call { callee, .. } => self.may_have_side_effect(callee),
            kind => kind.is_effect(),
        };
        if !self.repeats.is_under_way() && tree.any_within(element, has_side_effect) {
            let warning = Diagnostic::at(
                codes::EVALUATED_TWICE,
                tree[element].span,
                "this element is worked out more than once, side effects and all",
            );
            self.report(warning.with_help("keep the array and the index in variables first"));
        }
    }

    /// The reference copies the target only for the inner assignment of `a = b = c`, and then into
    /// whichever plain assignment comes next. For an element it copies only the last index.
    fn assignment_without_value(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        is_used: bool,
        span: Span,
    ) -> Type {
        let place = self.place(target, span);
        let is_element = matches!(self.tree[target].kind, ExprKind::Index { .. });
        let copies = op.is_some() || std::mem::take(&mut self.reference.owes_copy);
        if copies {
            self.code.op(Op::COPY);
        }
        if place.is_element() && !is_element {
            self.quirks.note(Quirk::StoreByInheritedType, span);
        } else if is_element && op.is_some() {
            self.quirks.note(Quirk::UpdateReadsIndex, span);
        }
        let leaves_value = op.is_none() && copies;
        if is_used != leaves_value || (leaves_value && is_element) {
            self.quirks.note(Quirk::AssignmentYieldsNothing, span);
        }
        let found = match op {
            Some(op) => {
                self.binary(op, place, target, value);
                place
            }
            None => {
                self.reference.owes_copy = matches!(self.tree[value].kind, ExprKind::Assign { .. });
                self.expression(value)
            }
        };
        self.code.op(store(place));
        found
    }
}

fn store(place: Type) -> Op {
    match place {
        Type::Array => Op::ASSIGN_ELEMENT,
        Type::Grid => Op::ASSIGN_CELL,
        _ => Op::ASSIGN,
    }
}
