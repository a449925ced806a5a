//! Control-flow graphs, and their drawing as SVG or DOT.
//!
//! A format crate describes a function as a list of [`Step`]s. Blocks stay in address order,
//! which both compilers make the order of the source, so no general layout algorithm is needed.

pub mod calls;
mod dot;
mod lanes;
mod lines;
mod svg;
#[cfg(test)]
mod tests;

pub use dot::dot;
pub use svg::svg;

use crate::escape;
use std::ops::Range;

/// One instruction, as a graph shows it.
#[derive(Clone, Debug)]
pub struct Step {
    /// The name that jumps know it by.
    pub label: Option<String>,
    /// The instruction, as one line.
    pub text: String,
    /// Where control goes next.
    pub flow: Flow,
}

/// Where control goes after a step. A target is an index into the steps; `None` leaves the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// To the next step.
    Next,
    /// Nowhere: the function returns.
    Stop,
    /// Always to the target.
    Jump(Option<usize>),
    /// To the target or to the next step.
    Branch {
        /// Where the jump goes.
        target: Option<usize>,
        /// The value of the condition on which the jump is taken.
        when: bool,
    },
}

/// The basic blocks of one function.
#[derive(Clone, Debug)]
pub struct Graph {
    name: String,
    /// Their texts and labels are captions.
    steps: Vec<Step>,
    blocks: Vec<Block>,
}

/// Steps that always run together.
#[derive(Clone, Debug)]
struct Block {
    steps: Range<usize>,
    /// The way on to the block below.
    fall: Option<Edge>,
    /// The way on by a jump.
    jump: Option<Edge>,
    reachable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Edge {
    /// The index of a block, or `None` for a place outside the function.
    to: Option<usize>,
    kind: EdgeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum EdgeKind {
    Always,
    True,
    False,
}

impl Graph {
    /// Splits a function into basic blocks.
    pub fn new(name: String, steps: impl IntoIterator<Item = Step>) -> Self {
        let as_shown = |step: Step| Step {
            label: step.label.as_deref().map(caption),
            text: caption(&step.text),
            ..step
        };
        let steps: Vec<Step> = steps.into_iter().map(as_shown).collect();
        let starts = block_starts(&steps);
        let ends = starts.iter().skip(1).copied().chain([steps.len()]);
        let edge = |step: Option<usize>, kind| {
            let to = step.and_then(|step| starts.binary_search(&step).ok());
            Some(Edge { to, kind })
        };
        let block = |(&start, end): (&usize, usize)| {
            let (fall, jump) = match steps[end - 1].flow {
                Flow::Next => (edge(Some(end), EdgeKind::Always), None),
                Flow::Stop => (None, None),
                Flow::Jump(target) => (None, edge(target, EdgeKind::Always)),
                Flow::Branch { target, when } => (
                    edge(Some(end), EdgeKind::taken_on(!when)),
                    edge(target, EdgeKind::taken_on(when)),
                ),
            };
            Block {
                steps: start..end,
                fall,
                jump,
                reachable: false,
            }
        };
        let mut blocks: Vec<Block> = starts.iter().zip(ends).map(block).collect();
        mark_reachable(&mut blocks);
        Self {
            name,
            steps,
            blocks,
        }
    }

    /// The name of the function.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same graph under another name.
    #[must_use]
    pub fn renamed(self, name: String) -> Self {
        Self { name, ..self }
    }

    /// The label of a block's first step.
    fn label(&self, block: &Block) -> Option<&str> {
        self.steps[block.steps.start].label.as_deref()
    }
}

impl Block {
    fn edges(&self) -> impl Iterator<Item = Edge> + use<> {
        self.fall.into_iter().chain(self.jump)
    }
}

impl Edge {
    /// Whether the edge leads to an address that is not after the block it comes `from`.
    fn goes_back(self, from: usize) -> bool {
        self.to.is_some_and(|to| to <= from)
    }
}

impl EdgeKind {
    const ALL: [Self; 3] = [Self::Always, Self::True, Self::False];

    fn taken_on(condition: bool) -> Self {
        if condition { Self::True } else { Self::False }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Always => "always",
            Self::True => "true",
            Self::False => "false",
        }
    }

    /// A middle tone, which shows on light and on dark backgrounds.
    fn colour(self) -> &'static str {
        match self {
            Self::Always => "#7a8496",
            Self::True => "#1f9d63",
            Self::False => "#e0524d",
        }
    }
}

/// The index of each block's first step, in order.
fn block_starts(steps: &[Step]) -> Vec<usize> {
    let mut starts = vec![0];
    for (index, step) in steps.iter().enumerate() {
        starts.extend(step.label.is_some().then_some(index));
        starts.extend((step.flow != Flow::Next).then_some(index + 1));
        if let Flow::Jump(target) | Flow::Branch { target, .. } = step.flow {
            starts.extend(target);
        }
    }
    starts.retain(|&start| start < steps.len());
    starts.sort_unstable();
    starts.dedup();
    starts
}

fn mark_reachable(blocks: &mut [Block]) {
    let mut pending = vec![0];
    while let Some(index) = pending.pop() {
        if let Some(block) = blocks.get_mut(index).filter(|block| !block.reachable) {
            block.reachable = true;
            pending.extend(block.edges().filter_map(|edge| edge.to));
        }
    }
}

/// Text from a script as one printable line, cut to a width that keeps a drawing narrow.
fn caption(text: &str) -> String {
    const MOST_CHARACTERS: usize = 64;
    let enough = text.floor_char_boundary((MOST_CHARACTERS + 2) * char::MAX.len_utf8());
    let mut line = escape::printable(text[..enough].trim_end().as_bytes());
    let mut past_room = line.char_indices().skip(MOST_CHARACTERS - 1);
    if let (Some((cut, _)), Some(_)) = (past_room.next(), past_room.next()) {
        line.replace_range(cut.., "…");
    }
    line
}
