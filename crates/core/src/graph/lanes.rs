//! Routes jumps along vertical lanes beside the column of blocks.
//!
//! Forward jumps run down the right side and backward jumps up the left. Short jumps take the
//! inner lanes, so nested statements give nested lines that do not cross.

use super::{EdgeKind, Graph};
use std::collections::BTreeMap;

/// More parallel lines than this cannot be followed by eye. It also keeps routing linear.
pub(super) const MOST_LANES: usize = 16;

/// The jumps of one kind that reach one block from one direction. They share a line.
#[derive(Debug)]
pub(super) struct Route {
    /// The blocks that jump, in order.
    pub(super) sources: Vec<usize>,
    pub(super) target: usize,
    pub(super) kind: EdgeKind,
    pub(super) backward: bool,
    /// Counted outwards from 0, or `None` if every lane is taken.
    pub(super) lane: Option<usize>,
}

impl Route {
    /// The first and last port that the line passes. Block n is entered at port 2n and left at 2n + 1.
    fn extent(&self) -> (usize, usize) {
        let entry = 2 * self.target;
        let exits = self.sources.iter().map(|source| 2 * source + 1);
        exits.fold((entry, entry), |(first, last), exit| {
            (first.min(exit), last.max(exit))
        })
    }
}

/// The routes of all jumps that stay within the function.
pub(super) fn routes(graph: &Graph) -> Vec<Route> {
    let mut routes = gather(graph);
    routes.sort_by_cached_key(|route| {
        let (first, last) = route.extent();
        last - first
    });
    let mut sides: [[Lane; MOST_LANES]; 2] = Default::default();
    for route in &mut routes {
        let extent = route.extent();
        let lanes = &mut sides[usize::from(route.backward)];
        route.lane = lanes.iter_mut().position(|lane| lane.claim(extent));
    }
    routes
}

fn gather(graph: &Graph) -> Vec<Route> {
    let mut sources: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, block) in graph.blocks.iter().enumerate() {
        if let Some(edge) = block.jump
            && let Some(target) = edge.to
        {
            let key = (target, edge.kind, edge.goes_back(index));
            sources.entry(key).or_default().push(index);
        }
    }
    let route = |((target, kind, backward), sources)| Route {
        sources,
        target,
        kind,
        backward,
        lane: None,
    };
    sources.into_iter().map(route).collect()
}

/// The stretches of a lane that are taken, from first port to last.
#[derive(Default)]
struct Lane(BTreeMap<usize, usize>);

impl Lane {
    /// Takes a stretch if all of it is free.
    fn claim(&mut self, (first, last): (usize, usize)) -> bool {
        let nearest = self.0.range(..=last).next_back();
        let free = nearest.is_none_or(|(_, &end)| end < first);
        if free {
            self.0.insert(first, last);
        }
        free
    }
}
