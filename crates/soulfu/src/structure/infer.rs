//! Guesses the signatures of functions whose files are not at hand.
//!
//! A call does not say how many arguments it takes. But a value that has no effect of its own
//! was pushed for something to use: if nothing after the call uses it, the call does.

use crate::bytecode::{Instruction, Module, Op, Operand, Properties, Type};
use crate::surroundings::Scope;
use crate::syntax::{Header, MAX_TOKENS};
use std::collections::BTreeMap;

/// A header for each called function that `scope` lacks, in the order of their names.
pub(super) fn signatures(
    module: &Module<'_>,
    scope: &Scope<'_>,
    properties: &Properties,
) -> Vec<Header> {
    let mut inference = Inference {
        scope,
        properties,
        guesses: BTreeMap::new(),
    };
    let ends_statement = |instruction: &Instruction<'_>| {
        instruction.op.is_return()
            || instruction.op.int_twin() == Op::EQUALS
            || matches!(instruction.operand, Operand::Jump(_))
    };
    let stretches = module.instructions.split_inclusive(ends_statement);
    let stretches: Vec<_> = stretches
        .filter(|stretch| {
            stretch
                .iter()
                .any(|call| inference.absent_callee(call).is_some())
        })
        .collect();
    // A stretch with just one unknown callee is the best evidence, and each guess makes more such.
    for most_open in [1, 1, 1, usize::MAX] {
        let mut found = BTreeMap::new();
        for stretch in &stretches {
            if (1..=most_open).contains(
                &stretch
                    .iter()
                    .filter(|call| inference.effect(call).is_none())
                    .count(),
            ) {
                inference.examine(stretch, &mut found);
            }
        }
        inference.guesses.append(&mut found);
    }
    let header = |(name, guess): (&[u8], Guess)| Header {
        name: name[..].into(),
        signature: [
            &[guess.result.unwrap_or(Type::Int).letter()][..],
            &guess.parameters,
        ]
        .concat()
        .into(),
    };
    inference.guesses.into_iter().map(header).collect()
}

#[derive(Default)]
struct Guess {
    /// Known once some call's result is used.
    result: Option<Type>,
    parameters: Vec<u8>,
    /// The fewest values that any call had before it.
    room: Option<usize>,
}

struct Inference<'a> {
    scope: &'a Scope<'a>,
    properties: &'a Properties,
    guesses: BTreeMap<&'a [u8], Guess>,
}

/// A value on the stack.
#[derive(Clone, Copy)]
struct Value {
    kind: Type,
    /// Whether it would be pointless as a statement.
    is_pure: bool,
}

impl<'a> Inference<'a> {
    /// Improves `found` from each call without a guess in a stretch of straight-line code.
    fn examine(&self, stretch: &[Instruction<'a>], found: &mut BTreeMap<&'a [u8], Guess>) {
        let uses = self.uses(stretch);
        let mut values: Vec<Value> = Vec::new();
        for (instruction, (used_as, still_wanted)) in stretch.iter().zip(uses) {
            let (count, result) = match (self.effect(instruction), instruction.operand) {
                (None, Operand::Call(call)) => {
                    let recent = &values[values.len().saturating_sub(MAX_TOKENS)..];
                    let first_pure = recent
                        .iter()
                        .position(|value| value.is_pure)
                        .unwrap_or(recent.len());
                    let arguments = recent.get(first_pure + still_wanted..).unwrap_or_default();
                    let guess = found.entry(call.name).or_default();
                    guess.result = guess.result.or(used_as);
                    if arguments.len() > guess.parameters.len() {
                        guess.parameters =
                            arguments.iter().map(|value| value.kind.letter()).collect();
                    }
                    let available = values.len().saturating_sub(still_wanted);
                    let room = *guess
                        .room
                        .insert(guess.room.map_or(available, |room| room.min(available)));
                    guess
                        .parameters
                        .drain(..guess.parameters.len().saturating_sub(room));
                    (arguments.len(), None)
                }
                (effect, _) => {
                    effect.map_or((0, None), |(letters, result)| (letters.len(), result))
                }
            };
            values.truncate(values.len().saturating_sub(count));
            values.push(Value {
                kind: result.or(used_as).unwrap_or(Type::Int),
                is_pure: is_pure(instruction.op),
            });
        }
    }

    /// For each instruction: the type as which later code uses its value, if it does, and how
    /// many values from before it that code takes as well.
    fn uses(&self, stretch: &[Instruction<'a>]) -> Vec<(Option<Type>, usize)> {
        let mut wanted: Vec<u8> = Vec::new();
        let mut uses = Vec::with_capacity(stretch.len());
        for instruction in stretch.iter().rev() {
            uses.push((wanted.pop().map(Type::of_letter), wanted.len()));
            let letters = self
                .effect(instruction)
                .map_or(&[][..], |(letters, _)| letters);
            wanted.extend(letters.iter().take(MAX_TOKENS));
        }
        uses.reverse();
        uses
    }

    /// The letters of what an instruction takes and the type that it gives, once they are known.
    fn effect<'s>(&'s self, instruction: &Instruction<'a>) -> Option<(&'s [u8], Option<Type>)> {
        Some(match instruction.operand {
            Operand::Call(call) => match self.scope.callee(call.name) {
                Some(callee) => (&callee.parameters, Some(callee.result)),
                None => self
                    .guesses
                    .get(call.name)
                    .map(|guess| (guess.parameters.as_slice(), guess.result))?,
            },
            _ if instruction.op == Op::PUSH => {
                (&[], self.properties.pushed_type(instruction.operand))
            }
            _ => (
                instruction.op.row().pops.as_bytes(),
                instruction.op.result(),
            ),
        })
    }

    fn absent_callee(&self, instruction: &Instruction<'a>) -> Option<&'a [u8]> {
        match instruction.operand {
            Operand::Call(call) if self.scope.callee(call.name).is_none() => Some(call.name),
            _ => None,
        }
    }
}

fn is_pure(op: Op) -> bool {
    match op.int_twin() {
        Op::CALLFUNCTION | Op::EQUALS | Op::INCREMENT | Op::DECREMENT | Op::FINDPATH => false,
        Op::TOINT
        | Op::TOFLOAT
        | Op::SQRT
        | Op::SIN
        | Op::ROLLDICE
        | Op::SYSTEMGET
        | Op::FILEREADBYTE => true,
        Op::STRING
        | Op::STRINGLANGUAGE
        | Op::STRINGLENGTH
        | Op::GETDIRECTION
        | Op::ROOMHEIGHTXY => true,
        op => !op.is_builtin() || op.mnemonic().starts_with("FIND"),
    }
}
