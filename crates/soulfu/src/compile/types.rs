//! Chooses each node's opcode, and the conversions between int and float.
//!
//! The game walks the nodes with a list of pending values. Each node takes its arguments from
//! the end of the list and joins it. The target of a store joins too, and a step takes a value
//! although it uses none, so stores and steps inside an expression upset the types.

use super::Context;
use super::statement::Subject;
use crate::bytecode::{Op, Type};
use crate::syntax::{Kind, MAX_TOKENS, Node};

/// What one node compiles to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Typed {
    /// Its opcode. An `else` counts as a push of nothing.
    pub(super) op: Op,
    /// How many values it takes.
    pub(super) arity: u8,
    /// The type that it is believed to leave. `Dismount` has none, and is always converted.
    pub(super) result: Option<Type>,
    /// The type as which a later node takes its value, if one does.
    pub(super) used_as: Option<Type>,
    /// Whether that takes a conversion, which then follows its code.
    is_converted: bool,
}

/// Types one statement after another, and keeps its memory between them.
pub(super) struct Typing {
    /// An entry for each node of the statement, and some to spare.
    pub(super) nodes: [Typed; MAX_TOKENS],
    /// The indexes of the pending nodes.
    pending: [u8; MAX_TOKENS],
}

impl Typing {
    pub(super) fn new() -> Self {
        Self {
            nodes: [Typed::new(Op::PUSH, 0, Type::Int); MAX_TOKENS],
            pending: [0; MAX_TOKENS],
        }
    }

    /// Types the nodes of a statement in a function that `returns` a type, and gives the sum of
    /// their [`Typed::balance`]. Gives `None` if one of them names no function.
    pub(super) fn infer(
        &mut self,
        nodes: &[Node<'_>],
        returns: Type,
        context: &Context<'_>,
    ) -> Option<isize> {
        let type_of = |variable| context.properties().type_of(variable).unwrap_or(Type::Int);
        let (mut balance, mut depth) = (0, 0);
        for (at, node) in nodes.iter().enumerate() {
            let typed = match node.token.kind {
                Kind::Float(_) | Kind::FloatOne => Typed::new(Op::PUSH, 0, Type::Float),
                Kind::Variable(variable) => Typed::new(Op::PUSH, 0, type_of(variable)),
                Kind::Operator(op @ (Op::INCREMENT | Op::DECREMENT)) => {
                    let target = nodes.get(at + 1).map(|next| next.token.kind);
                    let steps_float =
                        matches!(target, Some(Kind::Variable(it)) if type_of(it) == Type::Float);
                    self.operator(op, steps_float, &mut depth)
                }
                Kind::Operator(op) => self.operator(op, false, &mut depth),
                Kind::If | Kind::While => self.builtin(Op::IFFALSEJUMP, &mut depth),
                Kind::Return => self.builtin(Op::returning(returns), &mut depth),
                Kind::Builtin(op) => self.builtin(op, &mut depth),
                Kind::Name => {
                    let callee = context.scope.callee(node.token.text)?;
                    self.take(&callee.parameters, &mut depth);
                    Typed::new(Op::CALLFUNCTION, callee.parameters.len(), callee.result)
                }
                _ => Typed::new(Op::PUSH, 0, Type::Int),
            };
            balance += typed.balance();
            self.nodes[at] = typed;
            self.pending[depth] = at as u8;
            depth += 1;
        }
        Some(balance)
    }

    #[inline(always)]
    fn builtin(&mut self, op: Op, depth: &mut usize) -> Typed {
        let letters = op.row().pops.as_bytes();
        self.take(letters, depth);
        let typed = Typed::new(op, letters.len(), op.result().unwrap_or(Type::Int));
        Typed {
            result: typed.result.filter(|_| op != Op::DISMOUNT),
            ..typed
        }
    }

    #[inline(always)]
    fn operator(&mut self, op: Op, steps_float: bool, depth: &mut usize) -> Typed {
        let arity = op.row().pops.len().max(1);
        // With one value to take, both of these are that value.
        let taken = depth.checked_sub(1).map(|last| {
            [depth.saturating_sub(arity), last].map(|at| usize::from(self.pending[at]))
        });
        *depth = depth.saturating_sub(arity);
        let is_float = steps_float
            || taken.is_some_and(|[left, right]| {
                [self.nodes[left].result, self.nodes[right].result].contains(&Some(Type::Float))
            });
        let kind = if is_float { Type::Float } else { Type::Int };
        if let Some([left, right]) = taken {
            self.nodes[left].use_as(kind);
            self.nodes[right].use_as(kind);
            // A store converts by itself.
            self.nodes[right].is_converted &= op != Op::EQUALS;
        }
        match op.float_twin() {
            Some(twin) if is_float => Typed::new(twin, arity, twin.result().unwrap_or(kind)),
            _ => Typed::new(op, arity, kind),
        }
    }

    /// Takes a value for each letter, as far as there are any.
    #[inline(always)]
    fn take(&mut self, letters: &[u8], depth: &mut usize) {
        for (&at, &letter) in self.pending[..*depth]
            .iter()
            .rev()
            .zip(letters.iter().rev())
        {
            self.nodes[usize::from(at)].use_as(Type::of_letter(letter));
        }
        *depth = depth.saturating_sub(letters.len());
    }
}

impl Typed {
    #[inline]
    fn new(op: Op, arity: usize, result: Type) -> Self {
        Self {
            op,
            arity: arity.min(u8::MAX.into()) as u8,
            result: Some(result),
            used_as: None,
            is_converted: false,
        }
    }

    #[inline]
    fn use_as(&mut self, kind: Type) {
        (self.used_as, self.is_converted) = (Some(kind), self.result != Some(kind));
    }

    /// The conversion that follows the node's code.
    #[inline]
    pub(super) fn conversion(&self) -> Option<Op> {
        let kind = self.used_as.filter(|_| self.is_converted)?;
        Some(Op::converting_to(kind))
    }

    /// What the node adds to the game's count of values, which must come to 1 for a line.
    pub(super) fn balance(&self) -> isize {
        match self.op {
            Op::EQUALS | Op::F_EQUALS => -1,
            _ => 1 - isize::from(self.arity),
        }
    }
}

impl<'a> Subject<'a> {
    /// The letters of the types that the code of node `at` takes.
    pub(super) fn parameters(&self, at: usize) -> &'a [u8] {
        let token = self.nodes[at].token;
        match token.kind {
            Kind::Name if let Some(callee) = self.context.scope.callee(token.text) => {
                &callee.parameters
            }
            _ => self.typed[at].op.row().pops.as_bytes(),
        }
    }

    /// The first function that is given the wrong number of arguments, and words for that.
    pub(super) fn miscounted_call(&self) -> Option<(usize, String)> {
        let mut calls = (0..self.nodes.len()).filter(|&at| self.nodes[at].token.kind.is_function());
        calls.find_map(|at| {
            let (node, wanted) = (self.nodes[at], self.typed[at].arity);
            let arguments = &self.typed[at - usize::from(node.reach)..at];
            let given: isize = arguments.iter().map(Typed::balance).sum();
            (given != isize::from(wanted)).then(|| {
                let name = self.excerpt(node.token.span);
                let plural = if wanted == 1 { "" } else { "s" };
                let given = given.max(0);
                let words =
                    format!("`{name}` takes {wanted} argument{plural} but is given {given}");
                (at, words)
            })
        })
    }
}
