//! The builder's two stacks.
//!
//! Finished statements and unused values share one, because unsound code blurs the two: it leaves
//! values behind as statements, and takes assignments as values. What is left when a block ends is
//! its statements. Open constructs are on the other, so a long `else if` needs no recursion.

use super::branches::Test;
use super::loops::OpenLoop;
use super::nodes::Value;
use super::switches::OpenSwitch;
use crate::decompile::failure::{Failure, Result};
use crate::syntax::{BinaryOp, ExprId, List, StmtId};
use bytewright_core::{Span, limits};

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    /// The index of its first step.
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
    Dropped(Value),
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

impl Item {
    /// The value that it leaves. A doubtful statement may be taken for one too.
    pub(super) fn value(&self) -> Option<Value> {
        match self.kind {
            ItemKind::Value(value) => Some(value),
            ItemKind::Effect { value, .. } | ItemKind::Dropped(value) if value.is_doubtful => {
                Some(value)
            }
            _ => None,
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        matches!(
            self.kind,
            ItemKind::Effect { .. } | ItemKind::Dropped(_) | ItemKind::Statement(_)
        )
    }
}

impl ItemKind {
    pub(super) fn effect(value: Value) -> Self {
        Self::Effect {
            value,
            place: Span::default(),
            read_again: None,
        }
    }
}

/// A construct that has begun. The items above its floor are its contents so far.
pub(super) struct Frame {
    pub(super) start: usize,
    pub(super) floor: usize,
    /// The step at which it is closed.
    pub(super) end: usize,
    /// The furthest that anything inside it can reach.
    pub(super) limit: usize,
    pub(super) kind: FrameKind,
}

pub(super) enum FrameKind {
    /// A function, or a run of top-level code.
    Whole,
    /// A conditional jump: an `if`, a `?:`, an `&&` or an `||`, as will be seen.
    Test(Test),
    /// The items from `floor` are the first branch, and those from `middle` the second. The jump
    /// over the second leads to `target`.
    Else {
        test: Test,
        middle: usize,
        target: usize,
    },
    Loop(OpenLoop),
    Switch(OpenSwitch),
    With(ExprId),
    NewBlock {
        class: ExprId,
        arguments: List<ExprId>,
    },
}

#[derive(Default)]
pub(super) struct Stack {
    pub(super) items: Vec<Item>,
    pub(super) frames: Vec<Frame>,
    /// The positions in `frames` of the loops and switches.
    pub(super) breakable: Vec<usize>,
}

impl Stack {
    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.frames.clear();
        self.breakable.clear();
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
            if self.breakable.len() >= limits::NESTING {
                return Err(Failure::too_deep(start));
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

    pub(super) fn close(&mut self) -> Option<Frame> {
        let frame = self.frames.pop()?;
        self.breakable
            .pop_if(|position| *position == self.frames.len());
        Some(frame)
    }

    pub(super) fn limit(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.limit)
    }

    pub(super) fn innermost(&self) -> Option<&FrameKind> {
        self.frames.last().map(|frame| &frame.kind)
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

    pub(super) fn top(&self) -> Option<ItemKind> {
        self.own_items().last().map(|item| item.kind)
    }

    pub(super) fn has_value_on_top(&self) -> bool {
        matches!(self.top(), Some(ItemKind::Value(_)))
    }

    /// The value that is `depth` items below the top, if that item can be one.
    pub(super) fn peek(&self, depth: usize) -> Option<Value> {
        self.own_items().iter().rev().nth(depth)?.value()
    }

    pub(super) fn push(&mut self, start: usize, kind: ItemKind) {
        self.items.push(Item { start, kind });
    }

    pub(super) fn push_value(&mut self, value: Value) {
        self.push(value.start, ItemKind::Value(value));
    }

    pub(super) fn eat_copy(&mut self) -> bool {
        let is_copy = matches!(self.top(), Some(ItemKind::Copy));
        self.items.pop_if(|_| is_copy).is_some()
    }

    /// The open test that the next value directly follows, if there is one.
    pub(super) fn test_before(&self) -> Option<Test> {
        match self.frames.last()? {
            Frame {
                kind: FrameKind::Test(test),
                floor,
                ..
            } if *floor == self.items.len() => Some(*test),
            _ => None,
        }
    }

    /// The position of the first item above `floor` that starts at `index` or later.
    pub(super) fn first_item_from(&self, floor: usize, index: usize) -> usize {
        floor + self.items[floor..].partition_point(|item| item.start < index)
    }
}
