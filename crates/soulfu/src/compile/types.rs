//! Chooses each node's opcode, and the conversions between int and float.
//!
//! The game walks the nodes with a list of pending values. Each node takes its arguments from
//! the end of the list and joins it. The target of a store joins too, and a step takes a value
//! although it uses none, so stores and steps inside an expression upset the types.

use super::Context;
use crate::bytecode::{Op, Type};
use crate::surroundings::Lookup;
use crate::syntax::{Kind, Node};

/// What one node compiles to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Typed<'a> {
    /// Its opcode. An `else` gives no code.
    pub(super) op: Option<Op>,
    /// The letters of the types that it takes.
    pub(super) parameters: &'a [u8],
    /// The type that it is believed to leave. `Dismount` has none, and is always converted.
    pub(super) result: Option<Type>,
    /// The conversion that follows its code.
    pub(super) conversion: Option<Op>,
    /// Whether a later node takes its value.
    pub(super) is_used: bool,
}

/// Types one statement after another, and keeps its memory between them.
#[derive(Default)]
pub(super) struct Typing<'a> {
    /// An entry for each node of the statement.
    pub(super) nodes: Vec<Typed<'a>>,
    pending: Vec<usize>,
}

impl<'a> Typing<'a> {
    /// Types the nodes of a statement in a function that `returns` a type.
    /// Gives `None` if one of them names no function.
    pub(super) fn infer(
        &mut self,
        nodes: &'a [Node<'a>],
        returns: Type,
        context: Context<'a>,
    ) -> Option<()> {
        self.nodes.clear();
        self.pending.clear();
        let type_of = |variable| {
            context
                .surroundings
                .properties()
                .type_of(variable)
                .unwrap_or(Type::Int)
        };
        for (at, node) in nodes.iter().enumerate() {
            let typed = match node.token.kind {
                Kind::Int(_) | Kind::String => Typed::new(Op::PUSH, b"", Type::Int),
                Kind::Float(_) | Kind::FloatOne => Typed::new(Op::PUSH, b"", Type::Float),
                Kind::Variable(variable) => Typed::new(Op::PUSH, b"", type_of(variable)),
                Kind::Operator(op) => {
                    let steps_float = matches!(op, Op::INCREMENT | Op::DECREMENT)
                        && matches!(nodes.get(at + 1).map(|next| next.token.kind), Some(Kind::Variable(target)) if type_of(target) == Type::Float);
                    self.operator(op, steps_float)
                }
                Kind::If | Kind::While => self.builtin(Op::IFFALSEJUMP),
                Kind::Return if returns == Type::Int => self.builtin(Op::RETURNINT),
                Kind::Return => self.builtin(Op::RETURNFLOAT),
                Kind::Builtin(op) => self.builtin(op),
                Kind::Name => {
                    let Lookup::Found(callee) = context.scope.find(node.token.text) else {
                        return None;
                    };
                    self.take(&callee.parameters);
                    Typed::new(Op::CALLFUNCTION, &callee.parameters, callee.result)
                }
                Kind::Else | Kind::Comma | Kind::Open | Kind::Close => Typed {
                    op: None,
                    ..Typed::new(Op::PUSH, b"", Type::Int)
                },
            };
            self.nodes.push(typed);
            self.pending.push(at);
        }
        Some(())
    }

    #[inline]
    fn builtin(&mut self, op: Op) -> Typed<'a> {
        let typed = Typed::new(
            op,
            op.row().pops.as_bytes(),
            op.result().unwrap_or(Type::Int),
        );
        self.take(typed.parameters);
        Typed {
            result: typed.result.filter(|_| op != Op::DISMOUNT),
            ..typed
        }
    }

    #[inline]
    fn operator(&mut self, op: Op, steps_float: bool) -> Typed<'a> {
        let arity = op.row().pops.len().max(1);
        let taken = &self.pending[self.pending.len().saturating_sub(arity)..];
        let is_float = steps_float
            || taken
                .iter()
                .any(|&at| self.nodes[at].result == Some(Type::Float));
        let parameters = &(if is_float { b"FF" } else { b"II" })[..arity];
        if op == Op::EQUALS {
            // A store converts by itself.
            if let Some(value) = self.pending.pop() {
                self.nodes[value].is_used = true;
            }
        } else {
            self.take(parameters);
        }
        match op.float_twin() {
            _ if !is_float => Typed::new(op, parameters, Type::Int),
            Some(twin) => Typed::new(twin, parameters, twin.result().unwrap_or(Type::Float)),
            None => Typed::new(op, parameters, Type::Float),
        }
    }

    /// Takes a value for each letter, as far as there are any, and converts those of another type.
    #[inline]
    fn take(&mut self, letters: &[u8]) {
        for &letter in letters.iter().rev() {
            let Some(at) = self.pending.pop() else { return };
            let (value, wanted) = (&mut self.nodes[at], Type::of_letter(letter));
            value.is_used = true;
            if value.result != Some(wanted) {
                value.conversion = Some(if wanted == Type::Int {
                    Op::TOINT
                } else {
                    Op::TOFLOAT
                });
            }
        }
    }
}

impl<'a> Typed<'a> {
    #[inline]
    fn new(op: Op, parameters: &'a [u8], result: Type) -> Self {
        Self {
            op: Some(op),
            parameters,
            result: Some(result),
            conversion: None,
            is_used: false,
        }
    }

    /// What the node adds to the game's count of values, which must come to 1 for a line.
    #[inline]
    pub(super) fn balance(&self) -> isize {
        match self.op {
            Some(Op::EQUALS | Op::F_EQUALS) => -1,
            _ => 1 - self.parameters.len() as isize,
        }
    }
}

/// The first function in a statement that is given the wrong number of arguments, with that number.
pub(super) fn miscounted_call(nodes: &[Node<'_>], typed: &[Typed<'_>]) -> Option<(usize, isize)> {
    (0..nodes.len())
        .filter(|&at| nodes[at].token.kind.is_function())
        .find_map(|at| {
            let given = typed[at - usize::from(nodes[at].reach)..at]
                .iter()
                .map(Typed::balance)
                .sum();
            (given != typed[at].parameters.len() as isize).then_some((at, given))
        })
}
