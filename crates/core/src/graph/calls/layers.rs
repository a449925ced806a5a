//! Puts a panel's nodes in columns, with callers to the left of their callees.

use std::collections::HashMap;

/// Deeper chains of calls go on in the last column, which bounds the slots that links pass through.
const MOST_COLUMNS: usize = 24;

const ORDERING_ROUNDS: usize = 3;

/// The first slots are the nodes. The others keep a way free for links that skip a column.
pub(super) struct Layers {
    /// The slots of each column, from the top.
    pub(super) columns: Vec<Vec<usize>>,
    /// For each link, the slots from its start to its end.
    pub(super) routes: Vec<Vec<usize>>,
    /// For each slot, those in the column before that lead to it.
    pub(super) sources: Vec<Vec<usize>>,
    /// And those in the next column that it leads to.
    pub(super) targets: Vec<Vec<usize>>,
}

impl Layers {
    pub(super) fn new(nodes: usize, links: &[(usize, usize)]) -> Self {
        let mut column_of = depths(nodes, links);
        let mut passages = HashMap::new();
        let route = |&(from, to): &(usize, usize)| {
            let mut route = vec![from];
            // Links to one callee share their way, which keeps a much-used function's lines few.
            for column in column_of[from] + 1..column_of[to] {
                route.push(*passages.entry((column, to)).or_insert_with(|| {
                    column_of.push(column);
                    column_of.len() - 1
                }));
            }
            route.push(to);
            route
        };
        let routes = Vec::from_iter(links.iter().map(route));
        let mut columns = vec![Vec::new(); column_of.iter().max().map_or(0, |last| last + 1)];
        for (slot, &column) in column_of.iter().enumerate() {
            columns[column].push(slot);
        }
        let mut sources = vec![Vec::new(); column_of.len()];
        let mut targets = sources.clone();
        for step in routes.iter().flat_map(|route| route.windows(2)) {
            if column_of[step[0]] < column_of[step[1]] {
                sources[step[1]].push(step[0]);
                targets[step[0]].push(step[1]);
            }
        }
        let mut rows = vec![0.0; column_of.len()];
        for _ in 0..ORDERING_ROUNDS {
            columns
                .iter_mut()
                .for_each(|it| sort(it, &sources, &mut rows));
            columns
                .iter_mut()
                .rev()
                .for_each(|it| sort(it, &targets, &mut rows));
        }
        columns
            .iter_mut()
            .for_each(|it| sort(it, &sources, &mut rows));
        Self {
            columns,
            routes,
            sources,
            targets,
        }
    }
}

/// Moves each slot towards the middle of its `neighbours`, so that few links cross. A row is a
/// share of the column's height.
fn sort(column: &mut [usize], neighbours: &[Vec<usize>], rows: &mut [f64]) {
    for &slot in column.iter().filter(|&&it| !neighbours[it].is_empty()) {
        let sum: f64 = neighbours[slot].iter().map(|&other| rows[other]).sum();
        rows[slot] = sum / neighbours[slot].len() as f64;
    }
    column.sort_by(|&a, &b| rows[a].total_cmp(&rows[b]));
    for (row, &slot) in column.iter().enumerate() {
        rows[slot] = (row as f64 + 0.5) / column.len() as f64;
    }
}

/// The longest chain of calls that leads to each node, without the links that close a circle.
fn depths(nodes: usize, links: &[(usize, usize)]) -> Vec<usize> {
    let (mut callees, mut is_called) = (vec![Vec::new(); nodes], vec![false; nodes]);
    for &(from, to) in links {
        callees[from].push(to);
        is_called[to] = true;
    }
    let (mut is_seen, mut finished) = (vec![false; nodes], Vec::new());
    for root in (0..nodes).filter(|&it| !is_called[it]).chain(0..nodes) {
        let mut path = Vec::from_iter((!is_seen[root]).then(|| (root, callees[root].iter())));
        is_seen[root] = true;
        while let Some((node, rest)) = path.last_mut() {
            match rest.find(|&&callee| !is_seen[callee]) {
                Some(&callee) => {
                    is_seen[callee] = true;
                    path.push((callee, callees[callee].iter()));
                }
                None => {
                    finished.push(*node);
                    path.pop();
                }
            }
        }
    }
    let (mut depths, mut is_placed) = (vec![0; nodes], vec![false; nodes]);
    for &node in finished.iter().rev() {
        is_placed[node] = true;
        for &callee in callees[node].iter().filter(|&&it| !is_placed[it]) {
            depths[callee] = depths[callee].max(depths[node] + 1).min(MOST_COLUMNS - 1);
        }
    }
    depths
}
