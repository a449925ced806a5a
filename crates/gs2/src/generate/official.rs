//! The official Graal compiler's bytes.
//!
//! | Pass | Gives |
//! |---|---|
//! | `prepare` | the tree as that compiler reads it, lowered |
//! | `fold` | the values that are known while compiling; with `live`, the code that is left |
//! | `slots` | the variables that each function keeps at hand |
//! | `expressions`, `statements` | the code, where it is not the plain generator's |
//! | `threading` | jumps that pass straight through other jumps |
//! | `table` | the function table |
//!
//! `numbers` and `hash_order` serve those, and `warnings` and `inferences` only look on. The
//! decompiler shares `layout`, to know what this compiler adds unasked.
//!
//! The generator's `official_` methods each take over one construct, and hand the others on to the
//! `plain_` method of the same name.

mod builtins;
mod conversions;
mod expressions;
mod fold;
mod hash_order;
mod inferences;
mod live;
mod numbers;
mod player;
mod prepare;
mod slots;
mod statements;
mod table;
mod threading;
mod warnings;

pub(crate) use builtins::operands;
pub(crate) use conversions::converts;
pub(crate) use numbers::source_of_number;
pub(crate) use player::{LOAD_ACCOUNT, LOADING, PLAYER_CLASS};
pub(crate) use prepare::{Prepared, prepare};
pub(crate) use slots::USES_THAT_EARN;

use super::code::Label;
use super::generator::Generator;
use super::{Analysed, Need, Operands, Target};
use crate::builtin::Builtin;
use crate::bytecode::Op;
use crate::syntax::{ExprId, FunctionId, Node, StmtId, Symbol, Symbols};
use bytewright_core::Diagnostics;
use fold::Value;
use live::Live;
use slots::Slots;

pub(crate) struct Official<'a> {
    live: Live<'a>,
    slots: Slots,
    lambda_names: table::LambdaNames,
}

impl<'a> Official<'a> {
    /// Runs the passes that come before any code is written. Also gives the rules that the bytes
    /// depend on, and that no known output of that compiler confirms.
    pub(crate) fn new(
        text: &[u8],
        script: &Analysed<'a>,
        prepared: Prepared,
        lambda_id: u32,
        diagnostics: &mut Diagnostics,
    ) -> (Self, Vec<&'static str>) {
        let live = Live::of(text, script, prepared);
        let slots = Slots::of(&live, script.symbols);
        let mut inferences = Vec::new();
        if diagnostics.wants_warnings() && !script.tree.has_errors {
            inferences = look_on(text, &live, script.symbols, &slots, diagnostics);
        }
        let lambda_names = table::LambdaNames::of(script.tree, lambda_id);
        (
            Self {
                live,
                slots,
                lambda_names,
            },
            inferences,
        )
    }
}

/// Gives the warnings, and returns the inferred rules in alphabetical order.
fn look_on(
    source: &[u8],
    live: &Live<'_>,
    symbols: &Symbols,
    slots: &Slots,
    diagnostics: &mut Diagnostics,
) -> Vec<&'static str> {
    let mut warner = warnings::Warner {
        source,
        live,
        symbols,
        diagnostics,
    };
    let mut inferred = inferences::of_script(live, symbols, slots);
    let top_level = live.tree.top.iter().map(|&item| (item, None));
    let bodies = live
        .tree
        .functions()
        .iter()
        .map(|function| (function.body, Some(function.name)));
    for (root, owner) in top_level.chain(bodies) {
        live.walk(Node::Stmt(root), (), |node, ()| {
            if let Node::Expr(id) = node {
                warner.check_expression(id);
            }
            if let Some(rule) = inferences::of_node(live, symbols, node, owner) {
                inferred.insert(rule);
            }
            Some(())
        });
    }
    warner.check_script(slots);
    inferred.into_iter().collect()
}

impl Target for Official<'_> {
    fn converts(generator: &mut Generator<'_, Self>, id: ExprId, need: Need) -> bool {
        let live = &generator.target.live;
        match (live.value(id), need) {
            (Some(value), Need::Number | Need::Condition) => !value.is_number(),
            (Some(value), Need::Text | Need::TextReceiver) => value != Value::Text,
            _ => {
                converts(generator.tree[id].kind, generator.code.last_op(), need)
                    && !live.prepared.is_unconverted(id)
            }
        }
    }

    fn operands(builtin: &Builtin) -> Operands {
        operands(builtin)
    }

    fn lambda_name(generator: &Generator<'_, Self>, function: FunctionId) -> String {
        generator.target.lambda_names.get(function)
    }

    fn finish(mut generator: Generator<'_, Self>) -> Vec<u8> {
        threading::thread(&mut generator.code);
        let rows = table::rows(&mut generator);
        generator.file(generator.facts.event_mask(), &rows, b"")
    }

    fn statement(generator: &mut Generator<'_, Self>, id: StmtId, label: Option<Symbol>) {
        generator.official_statement(id, label);
    }

    fn effect(generator: &mut Generator<'_, Self>, id: ExprId) {
        generator.official_effect(id);
    }

    fn test(generator: &mut Generator<'_, Self>, condition: ExprId, _: Need, on_false: Label) {
        generator.official_truth(condition);
        generator.code.jump(Op::JUMP_IF_FALSE, on_false);
    }

    fn function_body(generator: &mut Generator<'_, Self>, function: FunctionId) {
        generator.official_function_body(function);
    }

    fn open(generator: &mut Generator<'_, Self>, id: ExprId) -> Option<ExprId> {
        generator.official_open(id)
    }

    fn close(generator: &mut Generator<'_, Self>, id: ExprId) {
        generator.official_close(id);
    }

    fn member(generator: &mut Generator<'_, Self>, member: ExprId, _: Need) {
        match generator.tree.bare(member).and_then(|kind| kind.name()) {
            Some(name) => generator.symbol_op(Op::NAME, name),
            None => generator.expression(member),
        }
        generator.code.op(Op::MEMBER);
    }
}
