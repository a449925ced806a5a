//! What the generator leaves to the compiler whose bytes it writes.

use super::code::Label;
use super::generator::Generator;
use super::{Need, Operands};
use crate::analysis::Literal;
use crate::builtin::Builtin;
use crate::syntax::{ExprId, FunctionId, StmtId, Symbol};
use bytewright_core::Span;

/// One compiler's way of writing a script.
///
/// A target must supply its layout: the choices that are equally right. It may also take over a
/// construct that it writes differently, and hand the others on to the generator's `plain_` methods.
pub(crate) trait Target: Sized {
    /// Whether the value of `id`, which has just been written, gets a conversion for this use.
    fn converts(generator: &mut Generator<'_, Self>, id: ExprId, need: Need) -> bool;

    /// The order and the conversions of a built-in's operands.
    fn operands(builtin: &Builtin) -> Operands;

    /// The member of `this` that an anonymous function becomes.
    fn lambda_name(generator: &Generator<'_, Self>, function: FunctionId) -> String;

    /// Lays out the finished code and its tables as a file.
    fn finish(generator: Generator<'_, Self>) -> Vec<u8>;

    fn statement(generator: &mut Generator<'_, Self>, id: StmtId, label: Option<Symbol>) {
        generator.plain_statement(id, label);
    }

    /// Writes an expression whose value is not used.
    fn effect(generator: &mut Generator<'_, Self>, id: ExprId) {
        generator.plain_effect(id);
    }

    /// Writes the test of an `if` or `while`, which jumps to `on_false` or else goes on.
    fn test(generator: &mut Generator<'_, Self>, condition: ExprId, need: Need, on_false: Label) {
        generator.plain_test(condition, need, on_false);
    }

    /// Writes what follows a function's parameters.
    fn function_body(generator: &mut Generator<'_, Self>, function: FunctionId) {
        generator.plain_function_body(function);
    }

    /// Writes what comes before an expression's first operand and gives that operand, or else
    /// writes the whole expression.
    fn open(generator: &mut Generator<'_, Self>, id: ExprId) -> Option<ExprId> {
        generator.plain_open(id)
    }

    /// Writes what comes after the operand that [`Self::open`] gave.
    fn close(generator: &mut Generator<'_, Self>, id: ExprId) {
        generator.plain_close(id);
    }

    /// Looks up what follows a dot in the object just written.
    fn member(generator: &mut Generator<'_, Self>, member: ExprId, need: Need) {
        generator.plain_member(member, need);
    }

    fn literal(generator: &mut Generator<'_, Self>, literal: Literal, _span: Span) {
        generator.plain_literal(literal);
    }
}
