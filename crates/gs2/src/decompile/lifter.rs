//! The pass that reads instructions in order and builds the tree.
//!
//! Finished statements and unused values share one stack of items, because the reference's defects
//! blur the two: it leaves values behind as statements, and takes assignments as values. What is
//! left when a block ends is its statements. Open constructs are frames on a second stack, so long
//! `else if` chains need no recursion.

use super::Dialect;
use super::branch::Test;
use super::flow::Flow;
use super::function::FunctionState;
use super::literal::Literals;
use super::loops::Loop;
use super::operands::Value;
use super::switch::Switch;
use crate::bytecode::{Module, Op, Outline};
use crate::syntax::{
    BinaryOp, ExprId, ExprKind, FunctionName, List, StmtId, StmtKind, Symbols, Tree,
};
use bytewright_core::Span;
use std::ops::Range;

/// The memory that a module and its tree may take. The largest script of plain statements just fits.
const MOST_BYTES: usize = 1400 << 20;

// About what the tables on the way take for each.
const BYTES_PER_FUNCTION: usize = 400;
const BYTES_PER_STRING: usize = 80;

/// How many instructions are read between two looks at the memory.
const TIDYING_INTERVAL: usize = 1 << 12;

/// Why and where a part of the code has no source form.
#[derive(Clone, Copy, Debug)]
pub(super) struct Failure {
    pub(super) index: usize,
    pub(super) cause: &'static str,
}

impl Failure {
    pub(super) fn too_deep(index: usize) -> Self {
        Self {
            index,
            cause: "its source would be nested too deeply, or be too large",
        }
    }
}

pub(super) type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    /// The index of its first instruction.
    pub(super) start: usize,
    pub(super) kind: ItemKind,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ItemKind {
    Value(Value),
    /// An assignment or a built-in that leaves nothing. For an element, `place` is the code of its
    /// array and indices, and `read_again` the same element if that is what comes next.
    Effect {
        value: Value,
        place: Span,
        read_again: Option<ExprId>,
    },
    /// A value that has been dropped.
    Dropped(ExprId),
    Statement(StmtId),
    Marker,
    /// A copy of the item beneath.
    Copy,
    /// An operator applied to such a copy.
    Update(BinaryOp, ExprId),
    /// A test of a `switch`; without a value, its `default`.
    Case {
        value: Option<ExprId>,
        target: usize,
    },
}

/// A construct that has begun. The items above its floor are its contents so far.
pub(super) struct Frame {
    pub(super) start: usize,
    pub(super) floor: usize,
    /// The instruction at which it is closed.
    pub(super) end: usize,
    /// The furthest that anything inside it can reach.
    pub(super) limit: usize,
    pub(super) kind: FrameKind,
}

pub(super) enum FrameKind {
    /// A function, or a run of top-level code.
    Whole,
    /// A conditional jump: an `if`, a `?:` or an operator of a chain, as will be seen.
    Test(Test),
    /// The items from `floor` are the first branch, and those from `middle` the second.
    Else {
        test: Test,
        middle: usize,
    },
    Loop(Loop),
    Switch(Switch),
    With(ExprId),
    NewBlock {
        class: ExprId,
        arguments: List<ExprId>,
    },
}

pub(super) struct Lifter<'a> {
    pub(super) module: &'a Module<'a>,
    pub(super) outline: &'a Outline<'a>,
    pub(super) flow: &'a Flow,
    pub(super) dialect: Dialect,
    pub(super) tree: &'a mut Tree,
    pub(super) symbols: &'a mut Symbols,
    /// The instruction being read.
    pub(super) index: usize,
    next_tidying: usize,
    pub(super) items: Vec<Item>,
    pub(super) frames: Vec<Frame>,
    /// The positions in `frames` of the loops and switches.
    pub(super) breakable: Vec<usize>,
    pub(super) function: FunctionState,
    pub(super) literals: Literals,
    /// The name for a second definition, which the function table leaves out.
    pub(super) last_declared: Option<FunctionName>,
    /// Where the latest chain ended that was a value and not a test.
    pub(super) last_value_chain: Option<usize>,
}

impl<'a> Lifter<'a> {
    pub(super) fn new(
        module: &'a Module<'a>,
        outline: &'a Outline<'a>,
        flow: &'a Flow,
        dialect: Dialect,
        tree: &'a mut Tree,
        symbols: &'a mut Symbols,
    ) -> Self {
        let literals = Literals::new(module, symbols);
        Self {
            module,
            outline,
            flow,
            dialect,
            tree,
            symbols,
            index: 0,
            next_tidying: TIDYING_INTERVAL,
            items: Vec::new(),
            frames: Vec::new(),
            breakable: Vec::new(),
            function: FunctionState::default(),
            literals,
            last_declared: None,
            last_value_chain: None,
        }
    }

    /// The statements of a run of top-level code, or the declaration of the function with this `body`.
    pub(super) fn part(&mut self, range: Range<usize>, body: Option<usize>) -> Result<Vec<StmtId>> {
        self.items.clear();
        self.frames.clear();
        self.breakable.clear();
        self.function = FunctionState::default();
        match body {
            Some(body) => self
                .declaration(&self.outline.bodies[body])
                .map(|declaration| vec![declaration]),
            None => self.run(range),
        }
    }

    /// Reads a range of code as a list of statements.
    pub(super) fn run(&mut self, range: Range<usize>) -> Result<Vec<StmtId>> {
        let (depth, floor) = (self.frames.len(), self.items.len());
        self.frames.push(Frame {
            start: range.start,
            floor,
            end: usize::MAX,
            limit: range.end,
            kind: FrameKind::Whole,
        });
        self.index = range.start;
        let mut statements = Vec::new();
        loop {
            if self.index >= self.next_tidying {
                self.tidy(depth, &mut statements)?;
            }
            while self
                .frames
                .last()
                .is_some_and(|frame| frame.end == self.index)
            {
                self.close_frame()?;
            }
            if self.index >= range.end {
                break;
            }
            self.index += self.step()?;
        }
        if self.frames.len() != depth + 1 || self.index != range.end {
            let start = self.frames.last().map_or(range.start, |frame| frame.start);
            return Err(Failure {
                index: start,
                cause: "a jump from here fits no loop or branch",
            });
        }
        self.frames.pop();
        let last = self.take_statements(floor)?;
        if statements.is_empty() {
            return Ok(last);
        }
        statements.extend(last);
        Ok(statements)
    }

    /// Keeps the memory of very long code bounded. The run at `depth` hands over the statements
    /// that are too far back to become part of a later construct.
    #[cold]
    fn tidy(&mut self, depth: usize, statements: &mut Vec<StmtId>) -> Result<()> {
        self.next_tidying = self.index + TIDYING_INTERVAL;
        if self.is_overfull() {
            return Err(self.failure("it is too large"));
        }
        if self.frames.len() == depth + 1 {
            let floor = self.frames[depth].floor;
            let own = self.own_items();
            let settled = own[..own.len().saturating_sub(TIDYING_INTERVAL)]
                .iter()
                .take_while(|item| {
                    matches!(
                        item.kind,
                        ItemKind::Effect { .. } | ItemKind::Dropped(_) | ItemKind::Statement(_)
                    )
                });
            let settled = floor..floor + settled.count();
            statements.extend(self.statements(settled.clone())?);
            self.items.drain(settled);
        }
        Ok(())
    }

    /// Whether the work has outgrown its memory, which makes the tree useless.
    pub(super) fn is_overfull(&self) -> bool {
        // The stacks may be about to double, and their items are yet to become statements.
        let stacks = 3 * (size_of_val(&self.items[..]) + size_of_val(&self.frames[..]));
        let module = size_of_val(&self.module.code[..])
            + self.outline.bodies.len() * BYTES_PER_FUNCTION
            + self.module.strings.len() * BYTES_PER_STRING;
        self.tree.is_overfull() || stacks + module + self.tree.bytes() > MOST_BYTES
    }

    /// Reads the instruction at hand, and says how many it has used.
    fn step(&mut self) -> Result<usize> {
        match self.op_at(self.index) {
            Op::JUMP => return self.jump(),
            Op::JUMP_IF_FALSE | Op::AND | Op::OR => return self.conditional_jump(),
            Op::JUMP_IF_TRUE => self.case_test()?,
            Op::COUNT_PASS => self.open_loop_without_test()?,
            Op::FOR_EACH => self.open_for_each()?,
            Op::WITH => self.open_with()?,
            Op::NEW_OBJECT => return self.creation(),
            Op::POP | Op::WITH_END => return self.pop_or_unwind(),
            Op::RETURN => self.return_statement()?,
            Op::PARAMETERS_END => self.parameters()?,
            Op::BEGIN_FRAME => {}
            Op::BIND => return self.fill_slot(),
            Op::COPY => return self.copy(),
            Op::ASSIGN | Op::ASSIGN_ELEMENT | Op::ASSIGN_CELL => self.store()?,
            Op::CALL => self.call()?,
            _ => return self.operation(),
        }
        Ok(1)
    }

    fn close_frame(&mut self) -> Result<()> {
        let Some(frame) = self.frames.pop() else {
            return Ok(());
        };
        self.breakable
            .pop_if(|position| *position == self.frames.len());
        let Frame { start, floor, .. } = frame;
        match frame.kind {
            FrameKind::Whole => Ok(()),
            FrameKind::Test(test) => self.close_test(test, start, floor),
            FrameKind::Else { test, middle } => self.close_else(test, start, floor, middle),
            FrameKind::Loop(open) => self.close_loop(open, start, floor),
            FrameKind::Switch(open) => self.close_switch(open, start, floor),
            FrameKind::With(object) => self.close_with(object, start, floor),
            FrameKind::NewBlock { class, arguments } => {
                self.close_new_block(class, arguments, start, floor)
            }
        }
    }

    /// Begins a construct whose contents reach no further than `limit`.
    pub(super) fn open(
        &mut self,
        kind: FrameKind,
        start: usize,
        end: usize,
        limit: usize,
    ) -> Result<()> {
        if matches!(kind, FrameKind::Loop(_) | FrameKind::Switch(_)) {
            if self.breakable.len() >= bytewright_core::limits::NESTING {
                return Err(Failure::too_deep(self.index));
            }
            self.breakable.push(self.frames.len());
        }
        self.frames.push(Frame {
            start,
            floor: self.items.len(),
            end,
            limit: limit.min(self.limit()),
            kind,
        });
        Ok(())
    }

    pub(super) fn limit(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.limit)
    }

    /// The items of the innermost open construct, or of its second branch.
    pub(super) fn own_items(&self) -> &[Item] {
        let floor = match self.frames.last() {
            Some(Frame {
                kind: FrameKind::Else { middle, .. },
                ..
            }) => *middle,
            frame => frame.map_or(0, |frame| frame.floor),
        };
        &self.items[floor..]
    }

    pub(super) fn op_at(&self, index: usize) -> Op {
        self.module
            .code
            .get(index)
            .map_or(Op::NONE, |instruction| instruction.op)
    }

    /// Whether these opcodes stand from `index` on.
    pub(super) fn has_ops(&self, index: usize, ops: &[Op]) -> bool {
        ops.iter()
            .zip(index..)
            .all(|(&op, index)| self.op_at(index) == op)
    }

    pub(super) fn target(&self) -> Result<usize> {
        self.flow
            .target(self.index)
            .ok_or(self.failure("a jump leads outside the code"))
    }

    pub(super) fn failure(&self, cause: &'static str) -> Failure {
        Failure {
            index: self.index,
            cause,
        }
    }

    pub(super) fn expr(&mut self, kind: ExprKind) -> ExprId {
        self.tree.add_expr(kind, Span::default())
    }

    pub(super) fn stmt(&mut self, kind: StmtKind) -> StmtId {
        self.tree.add_stmt(kind, Span::default())
    }

    pub(super) fn push(&mut self, start: usize, kind: ItemKind) {
        self.items.push(Item { start, kind });
    }

    pub(super) fn push_statement(&mut self, start: usize, kind: StmtKind) {
        let statement = self.stmt(kind);
        self.push(start, ItemKind::Statement(statement));
    }
}
