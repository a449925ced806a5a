//! What the verifier knows of the stack. Paths share entries, so a copy costs nothing.

/// The role of a stack entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Value,
    /// A value that a for-each, `switch` or `new` block keeps, and that a return may abandon.
    Held,
    Marker,
}

/// A stack, as the index of its top entry in [`Stacks`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stack(u32);

/// Totals over a whole stack.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shape {
    pub(super) depth: u32,
    pub(super) markers: u32,
    /// The entries that are neither markers nor held.
    pub(super) values: u32,
}

#[derive(Clone, Copy)]
struct Node {
    entry: Entry,
    below: Stack,
    /// The stack under the topmost marker.
    below_marker: Stack,
    shape: Shape,
}

/// Every stack met so far. The first node stands for the empty one.
pub(super) struct Stacks(Vec<Node>);

impl Stacks {
    pub(super) fn new() -> Self {
        Self(vec![Node {
            entry: Entry::Value,
            below: Stack(0),
            below_marker: Stack(0),
            shape: Shape::default(),
        }])
    }

    pub(super) fn shape(&self, stack: Stack) -> Shape {
        self.node(stack).shape
    }

    pub(super) fn push(&mut self, below: Stack, entry: Entry) -> Stack {
        let Node {
            mut shape,
            below_marker,
            ..
        } = *self.node(below);
        shape.depth += 1;
        shape.markers += u32::from(entry == Entry::Marker);
        shape.values += u32::from(entry == Entry::Value);
        let below_marker = if entry == Entry::Marker {
            below
        } else {
            below_marker
        };
        self.0.push(Node {
            entry,
            below,
            below_marker,
            shape,
        });
        Stack(self.0.len() as u32 - 1)
    }

    /// The top entry and the rest, unless the stack is empty.
    pub(super) fn pop(&self, stack: Stack) -> Option<(Entry, Stack)> {
        let node = self.node(stack);
        (node.shape.depth > 0).then_some((node.entry, node.below))
    }

    /// What lies under the topmost marker, if there is one.
    pub(super) fn pop_list(&self, stack: Stack) -> Option<Stack> {
        let node = self.node(stack);
        (node.shape.markers > 0).then_some(node.below_marker)
    }

    /// The stack with its top value marked as held.
    pub(super) fn hold(&mut self, stack: Stack) -> Stack {
        match self.pop(stack) {
            Some((Entry::Value, below)) => self.push(below, Entry::Held),
            _ => stack,
        }
    }

    fn node(&self, stack: Stack) -> &Node {
        &self.0[stack.0 as usize]
    }
}
