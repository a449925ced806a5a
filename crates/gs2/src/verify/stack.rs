//! What the verifier knows of the stack. Plain values are only counted. The rarer entries are
//! links that paths share, so a copy costs nothing.

/// The role of a stack entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Value,
    /// A value that a for-each, `switch` or `new` block keeps, and that a return may abandon.
    Held,
    Marker,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stack {
    pub(super) depth: u32,
    /// The depth up to and including the topmost entry that is not a plain value.
    floor: u32,
    /// The links in [`Stacks`] for the topmost marker and held value, or 0.
    marker: u32,
    held: u32,
}

impl Stack {
    /// Takes and leaves plain values, unless there are too few of those on top.
    #[inline(always)]
    pub(super) fn exchange(&mut self, pops: u8, pushes: u8) -> bool {
        let is_possible = self.depth - self.floor >= pops.into();
        if is_possible {
            self.depth = self.depth - u32::from(pops) + u32::from(pushes);
        }
        is_possible
    }
}

#[derive(Clone, Copy, Default)]
struct Link {
    below: Stack,
    /// The number of entries of its kind, up to and including this one.
    count: u32,
}

/// No compiler can fit more lists into the largest script, as each takes two instructions.
const MOST_LINKS: usize = bytewright_core::limits::SCRIPT_BYTES / 2;

/// Every marker and held value met so far. The first link stands for none.
pub(super) struct Stacks(Vec<Link>);

impl Stacks {
    pub(super) fn new() -> Self {
        Self(vec![Link::default()])
    }

    /// Whether entries are being dropped to keep the memory bounded.
    pub(super) fn is_overfull(&self) -> bool {
        self.0.len() >= MOST_LINKS
    }

    pub(super) fn markers(&self, stack: Stack) -> u32 {
        self.link(stack.marker).count
    }

    /// The number of entries that are neither markers nor held.
    pub(super) fn values(&self, stack: Stack) -> u32 {
        stack.depth - self.markers(stack) - self.link(stack.held).count
    }

    #[inline]
    pub(super) fn push(&mut self, below: Stack, entry: Entry) -> Stack {
        let mut stack = Stack {
            depth: below.depth + 1,
            ..below
        };
        let topmost = match entry {
            Entry::Value => return stack,
            _ if self.is_overfull() => return stack,
            Entry::Held => &mut stack.held,
            Entry::Marker => &mut stack.marker,
        };
        let count = self.link(*topmost).count + 1;
        *topmost = self.0.len() as u32;
        self.0.push(Link { below, count });
        Stack {
            floor: stack.depth,
            ..stack
        }
    }

    /// The top entry and the rest, unless the stack is empty.
    pub(super) fn pop(&self, stack: Stack) -> Option<(Entry, Stack)> {
        let depth = stack.depth.checked_sub(1)?;
        // Of two links, the later one is the higher.
        let topmost = stack.marker.max(stack.held);
        Some(if depth >= stack.floor {
            (Entry::Value, Stack { depth, ..stack })
        } else if topmost == stack.marker {
            (Entry::Marker, self.link(topmost).below)
        } else {
            (Entry::Held, self.link(topmost).below)
        })
    }

    /// What lies under the topmost marker, if there is one.
    pub(super) fn pop_list(&self, stack: Stack) -> Option<Stack> {
        (stack.marker != 0).then(|| self.link(stack.marker).below)
    }

    /// The stack with its top value marked as held.
    pub(super) fn hold(&mut self, stack: Stack) -> Stack {
        match self.pop(stack) {
            Some((Entry::Value, below)) => self.push(below, Entry::Held),
            _ => stack,
        }
    }

    #[inline]
    fn link(&self, link: u32) -> &Link {
        &self.0[link as usize]
    }
}
