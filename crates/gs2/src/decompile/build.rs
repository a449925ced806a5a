//! The third pass: reads the steps in order, and builds the tree.
//!
//! It keeps a stack of half-built expressions and finished statements, and a stack of the
//! constructs that are open. Each file here reads one kind of construct; `doubtful` reads code
//! that is not sound.

mod branches;
mod calls;
mod doubtful;
mod exits;
mod functions;
mod literals;
mod logic;
mod loops;
mod members;
mod nodes;
mod objects;
mod operands;
mod operators;
mod stack;
mod statements;
mod stores;
mod switches;

use super::code::{Code, Role, Step};
use super::failure::{Failure, Result};
use super::parts::Part;
use super::structure::{Construct, Structure};
use super::{Gaps, Refusal};
use crate::budget::MOST_DECOMPILER_BYTES;
use crate::bytecode::{Instruction, Op, Outline};
use crate::syntax::{ExprId, FunctionName, StmtId, Symbols, Tree};
use functions::FunctionState;
use nodes::Nodes;
use rustc_hash::FxHashSet;
use stack::{Frame, FrameKind, Stack};
use std::ops::Range;

// About what the tables on the way take for each.
const BYTES_PER_FUNCTION: usize = 400;
const BYTES_PER_SYMBOL: usize = 80;

/// How many steps are read between two looks at the memory.
const SETTLING_INTERVAL: usize = 1 << 12;

/// A range of code, and its statements.
pub(super) type Built = (Range<usize>, Result<Vec<StmtId>>);

/// The tree, and the parts that are not empty, after one for the constants that they need. Last
/// come the converted values that hold a cached variable.
pub(super) fn build(
    code: &Code,
    outline: &Outline<'_>,
    structure: &Structure,
    parts: &[Part],
    symbols: &mut Symbols,
    gaps: Gaps,
) -> std::result::Result<(Tree, Vec<Built>, FxHashSet<ExprId>), Refusal> {
    let mut builder = Builder {
        nodes: Nodes::new(code, symbols),
        code,
        outline,
        structure,
        stack: Stack::default(),
        index: 0,
        next_settling: SETTLING_INTERVAL,
        function: FunctionState::default(),
        last_declared: None,
        last_logical_value: None,
    };
    let mut built: Vec<Built> = vec![(0..0, Ok(Vec::new()))];
    for part in parts {
        let statements = builder.part(part);
        if builder.is_overfull() {
            return Err(Refusal::TooLarge);
        } else if statements.is_err() && gaps == Gaps::GiveUp {
            return Err(Refusal::HasGaps);
        }
        built.push((part.range.clone(), statements));
    }
    let tree = builder.nodes.tree;
    built[0].1 = Ok(tree.declarations.clone());
    built.retain(|(_, statements)| !statements.as_ref().is_ok_and(Vec::is_empty));
    Ok((tree, built, builder.nodes.holding_cached))
}

struct Builder<'a> {
    code: &'a Code,
    outline: &'a Outline<'a>,
    structure: &'a Structure,
    nodes: Nodes<'a>,
    stack: Stack,
    /// The step being read.
    index: usize,
    next_settling: usize,
    function: FunctionState,
    /// The name for a second definition, which the function table leaves out.
    last_declared: Option<FunctionName>,
    /// Where the latest `&&` or `||` ended that was a value and not a test.
    last_logical_value: Option<usize>,
}

impl Builder<'_> {
    fn part(&mut self, part: &Part) -> Result<Vec<StmtId>> {
        self.stack.clear();
        self.function = FunctionState::default();
        match part.body {
            Some(body) => Ok(vec![self.declaration(&self.outline.bodies[body])?]),
            None => self.run(part.range.clone()),
        }
    }

    /// Reads a range of code as a list of statements.
    fn run(&mut self, range: Range<usize>) -> Result<Vec<StmtId>> {
        let (depth, floor) = (self.stack.frames.len(), self.stack.items.len());
        self.stack.frames.push(Frame {
            start: range.start,
            floor,
            end: usize::MAX,
            limit: range.end,
            kind: FrameKind::Whole,
        });
        self.index = range.start;
        let mut statements = Vec::new();
        loop {
            if self.index >= self.next_settling {
                self.settle(depth, &mut statements)?;
            }
            while self
                .stack
                .frames
                .last()
                .is_some_and(|frame| frame.end == self.index)
                || self.ends_threaded_branch()
            {
                self.close_frame()?;
            }
            if self.index >= range.end {
                break;
            }
            self.index += self.read()?;
        }
        if self.stack.frames.len() != depth + 1 || self.index != range.end {
            let index = self
                .stack
                .frames
                .last()
                .map_or(range.start, |frame| frame.start);
            return Err(Failure {
                index,
                cause: "a jump from here fits no loop or branch",
            });
        }
        self.stack.frames.pop();
        let last = self.take_statements(floor)?;
        if statements.is_empty() {
            return Ok(last);
        }
        statements.extend(last);
        Ok(statements)
    }

    /// Reads the step at hand, and says how many it has used.
    fn read(&mut self) -> Result<usize> {
        let step = self.step();
        if step.is_cached() {
            self.nodes.last_cached = Some(self.index);
        }
        match step.op {
            _ if step.role == Role::Implied && !self.returns_value_of_function() => {}
            Op::JUMP => match self.structure.opened_at(self.index)? {
                Some(&Construct::Lambda(body)) => self.lambda(&self.outline.bodies[body])?,
                Some(&Construct::Function(body)) => {
                    self.inner_declaration(&self.outline.bodies[body])?
                }
                Some(Construct::Switch(switch)) => self.open_switch(switch)?,
                _ => self.jump()?,
            },
            Op::JUMP_IF_FALSE | Op::AND | Op::OR => return self.conditional_jump(),
            Op::JUMP_IF_TRUE => self.case_test()?,
            Op::COUNT_PASS | Op::FOR_EACH => self.open_loop_without_test()?,
            Op::WITH => self.open_with()?,
            Op::NEW_OBJECT => self.creation()?,
            Op::POP | Op::WITH_END => self.pop_or_unwind()?,
            Op::RETURN => self.return_statement()?,
            Op::PARAMETERS_END => self.parameters()?,
            Op::BEGIN_FRAME => {}
            Op::COPY => return self.copy(),
            Op::ASSIGN | Op::ASSIGN_ELEMENT | Op::ASSIGN_CELL => self.store()?,
            Op::CALL => self.call()?,
            _ => return self.operation(),
        }
        Ok(1)
    }

    fn close_frame(&mut self) -> Result<()> {
        let Some(Frame {
            start, floor, kind, ..
        }) = self.stack.close()
        else {
            return Ok(());
        };
        match kind {
            FrameKind::Whole => Ok(()),
            FrameKind::Test(test) => self.close_test(test, start, floor),
            FrameKind::Else { test, middle, .. } => self.close_else(test, start, floor, middle),
            FrameKind::Loop(open) => self.close_loop(open, start, floor),
            FrameKind::Switch(open) => self.close_switch(open, start, floor),
            FrameKind::With(object) => self.close_with(object, start, floor),
            FrameKind::NewBlock { class, arguments } => {
                self.close_new_block(class, arguments, start, floor)
            }
        }
    }

    /// Keeps the memory of very long code bounded. The run at `depth` hands over the statements
    /// that are too far back to become part of a later construct.
    fn settle(&mut self, depth: usize, statements: &mut Vec<StmtId>) -> Result<()> {
        self.next_settling = self.index + SETTLING_INTERVAL;
        if self.is_overfull() {
            return Err(self.failure("it is too large"));
        }
        if self.stack.frames.len() == depth + 1 {
            let (floor, own) = (self.stack.frames[depth].floor, self.stack.own_items());
            let old = &own[..own.len().saturating_sub(SETTLING_INTERVAL)];
            let settled = floor..floor + old.iter().take_while(|item| item.is_finished()).count();
            statements.extend(self.statements(settled.clone())?);
            self.stack.items.drain(settled);
        }
        Ok(())
    }

    /// Whether the work has outgrown its memory, which makes the tree useless.
    fn is_overfull(&self) -> bool {
        // The stacks may be about to double, and their items are yet to become statements.
        let stacks = 3 * (size_of_val(&self.stack.items[..]) + size_of_val(&self.stack.frames[..]));
        let module = self.code.steps.len() * size_of::<Instruction>()
            + self.outline.bodies.len() * BYTES_PER_FUNCTION
            + self.nodes.symbols.len() * BYTES_PER_SYMBOL;
        self.nodes.tree.is_overfull()
            || stacks + module + self.nodes.tree.bytes() > MOST_DECOMPILER_BYTES
    }

    fn step(&self) -> Step {
        self.code.at(self.index)
    }

    fn target(&self) -> Result<usize> {
        self.step()
            .target()
            .ok_or(self.failure("a jump leads outside the code"))
    }

    fn failure(&self, cause: &'static str) -> Failure {
        Failure {
            index: self.index,
            cause,
        }
    }
}
