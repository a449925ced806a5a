//! The reference compiler's exact bytes. This takes over each construct that it writes wrongly,
//! and notes the places where that changes what the script does.

mod assignment;
mod calls;
mod exits;
mod file;
mod literals;
mod logic;
mod members;
mod statements;

pub(crate) use calls::operands;

use super::types::{self, Type};
use super::{converts, functions};
use crate::analysis::Literal;
use crate::builtin::Builtin;
use crate::bytecode::Op;
use crate::defect::{Defect, Defects};
use crate::generate::code::Label;
use crate::generate::exits::Exit;
use crate::generate::generator::Generator;
use crate::generate::{Need, Operands, Target};
use crate::syntax::{ExprId, ExprKind, FunctionId, List, StmtId, StmtKind, Symbol, Tree};
use bytewright_core::Span;
use logic::{SharedExits, Use};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) struct Compat<'a> {
    defects: &'a mut Defects,
    shared: SharedExits,
    /// Whether the next plain assignment copies its target.
    owes_copy: bool,
    /// How many minus signs the text of a literal has gained.
    negations: FxHashMap<Symbol, usize>,
    /// The calls whose result is dropped at once, innermost last.
    popped_calls: Vec<ExprId>,
    /// The expressions that stand as statements but whose value it does not drop.
    unlisted: FxHashSet<ExprId>,
    /// The first statement past the reach of a two-byte jump.
    far_statement: Option<Span>,
}

/// The generator, where it writes the reference's bytes.
type Writer<'a, 'defects> = Generator<'a, Compat<'defects>>;

impl<'a> Compat<'a> {
    pub(crate) fn new(tree: &Tree, defects: &'a mut Defects) -> Self {
        Self {
            defects,
            shared: SharedExits::default(),
            owes_copy: false,
            negations: FxHashMap::default(),
            popped_calls: Vec::new(),
            unlisted: statements::unlisted(tree),
            far_statement: None,
        }
    }
}

impl Writer<'_, '_> {
    fn note(&mut self, defect: Defect, span: Span) {
        self.target.defects.note(defect, span);
    }
}

impl Target for Compat<'_> {
    fn converts(writer: &mut Generator<'_, Self>, id: ExprId, need: Need) -> bool {
        let found = type_of(writer.tree, id);
        let is_due = converts(found, writer.code.last_op(), need)
            && !types::names_member(writer.tree, id, found, need);
        let is_skipped = is_due && types::skips_conversion(found, need);
        if is_skipped {
            writer.note(Defect::SkipNeededConversion, writer.tree[id].span);
        }
        is_due && !is_skipped
    }

    fn operands(builtin: &Builtin) -> Operands {
        operands(builtin).0
    }

    fn lambda_name(writer: &Generator<'_, Self>, function: FunctionId) -> String {
        functions::lambda_name(writer.tree, function)
    }

    fn finish(mut writer: Generator<'_, Self>) -> Vec<u8> {
        let table = functions::Table::of(&mut writer);
        writer.skip_to_end_of_file(&table);
        writer.truncate_jumps();
        for &(name, _) in &writer.facts.events {
            writer.note(Defect::OmitEventMask, writer.tree[name].span);
        }
        table.into_file(&mut writer, 0)
    }

    fn statement(writer: &mut Generator<'_, Self>, id: StmtId, label: Option<Symbol>) {
        let (tree, span) = (writer.tree, writer.tree[id].span);
        writer.note_if_far(span);
        match tree[id].kind {
            StmtKind::If { .. } => writer.if_with_shared_exits(id),
            StmtKind::Switch { selector, groups } => {
                writer.switch_as_written(selector, &tree[groups], label, span)
            }
            StmtKind::ForEach {
                variable,
                collection,
                body,
            } => {
                writer.for_each(variable, collection, body, label, span);
                writer.code.op(Op::POP);
                writer.note_leftover(Defect::LeaveForEachState, span.to(tree[collection].span));
            }
            StmtKind::NewBlock {
                class,
                arguments,
                body,
            } if arguments.len() != 1 => {
                writer.note(Defect::UncheckedNewArguments, span.to(tree[class].span));
                tree[arguments]
                    .iter()
                    .for_each(|&argument| writer.expression(argument));
                writer.code.op(Op::OBJECT_NAME);
                writer.new_block(class, body, span);
            }
            StmtKind::Break(None) => writer.leave_untidily(Exit::Break, span),
            StmtKind::Continue(None) => writer.leave_untidily(Exit::Continue, span),
            StmtKind::Return(value) => writer.return_untidily(value, span),
            _ => writer.plain_statement(id, label),
        }
    }

    fn effect(writer: &mut Generator<'_, Self>, id: ExprId) {
        writer.leaky_effect(id);
    }

    /// An `if` has its own way, so this is a `while`.
    fn test(writer: &mut Generator<'_, Self>, condition: ExprId, need: Need, on_false: Label) {
        writer.test_with_shared_exits(condition, need, Use::WhileTest);
        writer.code.jump(Op::JUMP_IF_FALSE, on_false);
    }

    fn function_body(writer: &mut Generator<'_, Self>, function: FunctionId) {
        writer.function_statements(function);
        if writer.code.last_op() != Op::RETURN {
            writer.closing_return(function);
        } else if writer.tree.can_complete(writer.tree[function].body) {
            writer.note(Defect::OmitClosingReturn, writer.tree[function].heading);
        }
    }

    fn open(writer: &mut Generator<'_, Self>, id: ExprId) -> Option<ExprId> {
        let span = writer.tree[id].span;
        match writer.tree[id].kind {
            ExprKind::Name(name)
                if writer.facts.keyword(name).is_none() && writer.facts.constant(id).is_some() =>
            {
                writer.unsigned_constant(id)
            }
            ExprKind::Member { object, .. } if writer.facts.constant(id).is_some() => {
                writer.note(Defect::EnumDotIsMember, span);
                return Some(object);
            }
            ExprKind::Call { callee, arguments } => {
                return writer.open_unchecked_call(id, callee, arguments);
            }
            ExprKind::Logical { .. } => writer.logical(id, Use::Value),
            ExprKind::Prefix { op, operand }
                if Literal::of_number(writer.tree, writer.symbols, id).is_none() =>
            {
                writer.prefix_with_shared_exits(op, operand);
                writer.stray_access_after(id);
            }
            ExprKind::Postfix { step, operand } => {
                writer.in_target(span, |writer| writer.unary_operand(operand, Use::Value));
                writer.apply_postfix(step);
            }
            ExprKind::Assign { .. } => writer.assignment_without_value(id, true),
            ExprKind::NewObject { class, arguments } if arguments.len() > 1 => {
                writer.note(Defect::UncheckedNewArguments, span);
                writer.new_object(class, List::EMPTY, span);
            }
            _ => return writer.plain_open(id),
        }
        None
    }

    fn close(writer: &mut Generator<'_, Self>, id: ExprId) {
        let span = writer.tree[id].span;
        match writer.tree[id].kind {
            ExprKind::Call { callee, arguments } => {
                writer.close_unchecked_call(callee, arguments);
                writer.drop_result_early(id, callee);
            }
            ExprKind::Index { object, indices } => {
                writer.convert(object, Need::Owner);
                writer.unchecked_element(indices, span);
            }
            ExprKind::Ternary { .. } => writer.choices_with_shared_exits(id, Generator::expression),
            // It knows only the range that is open at both ends, and takes that for a closed one.
            ExprKind::InRange {
                low, high, mode, ..
            } if mode.excludes_low && mode.excludes_high => {
                writer.note(Defect::CloseEveryRange, span);
                writer.range(low, high, Default::default());
            }
            _ => writer.plain_close(id),
        }
    }

    fn member(writer: &mut Generator<'_, Self>, member: ExprId, need: Need) {
        writer.corrupt_member(member, need);
    }

    fn literal(writer: &mut Generator<'_, Self>, literal: Literal, span: Span) {
        writer.literal_with_spread_signs(literal, span);
    }
}

/// With the defects, a member has its name's type and an assignment that of one of its sides.
fn type_of(tree: &Tree, mut id: ExprId) -> Type {
    loop {
        id = match tree[id].kind {
            ExprKind::Member { member, .. } => return type_of(tree, member).inherited(),
            ExprKind::LargeInteger { .. } => return Type::Integer,
            ExprKind::Assign {
                op: Some(_),
                target,
                ..
            } => target,
            ExprKind::Assign { value, .. } => value,
            ExprKind::Postfix { operand, .. } => operand,
            _ => return types::of_other(tree, id, type_of),
        };
    }
}
