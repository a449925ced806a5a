//! Follows values along every path of a function, until nothing new is learnt.
//!
//! Where paths join, what is known on them is merged, unless they differ in which variables may
//! hold no object. Keeping those apart is what shows that a flag or a repeated condition guards a
//! use. A function's callees in the same file are followed first, for their [`Summary`].

use super::evaluate::{Evaluator, Summary};
use super::graph::{self, Block};
use super::state::{Searches, State, search_bit};
use super::{Finding, Hazard};
use crate::bytecode::{Operand, is_slot_name};
use crate::structure::{Body, Program};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeSet;

/// The most states that are kept apart at the start of a block.
const MAX_STATES: usize = 8;

/// How often a block may be followed, on average. Real scripts stay far below this.
const MAX_VISITS: usize = 200;

/// How far a chain of calls is followed before its first function.
const MAX_CALL_DEPTH: usize = 16;

pub(super) fn find(program: &Program<'_>, bodies: &[Option<Body<'_>>]) -> Vec<Finding> {
    let functions = program.module.functions.iter().enumerate().rev();
    let mut file = File {
        program,
        bodies,
        numbers: functions.map(|(number, it)| (it.name, number)).collect(),
        is_started: vec![false; bodies.len()],
        summaries: FxHashMap::default(),
        findings: vec![Vec::new(); bodies.len()],
        calls: Vec::new(),
    };
    (0..bodies.len()).for_each(|function| file.follow(function, 0));
    let settled = file.settled_by_callers();
    for (findings, settled) in file.findings.iter_mut().zip(settled) {
        findings.retain(|(_, hazard)| match *hazard {
            Hazard::UntestedObject { origin } | Hazard::UntestedArgument { origin } => {
                search_bit(program.module.instructions[origin].op) & settled == 0
            }
            _ => true,
        });
    }
    file.findings.concat()
}

struct File<'a> {
    program: &'a Program<'a>,
    bodies: &'a [Option<Body<'a>>],
    /// The first function of each name.
    numbers: FxHashMap<&'a [u8], usize>,
    is_started: Vec<bool>,
    summaries: FxHashMap<&'a [u8], Summary>,
    /// Those of each function.
    findings: Vec<Vec<Finding>>,
    /// A caller, a callee, and the searches that have succeeded at the call.
    calls: Vec<(usize, usize, Searches)>,
}

impl File<'_> {
    fn follow(&mut self, function: usize, depth: usize) {
        let Some(body) = &self.bodies[function] else {
            return;
        };
        if depth > MAX_CALL_DEPTH || std::mem::replace(&mut self.is_started[function], true) {
            return;
        }
        for instruction in body.code {
            if let Operand::Call(call) = instruction.operand
                && let Some(&callee) = self.numbers.get(call.name)
            {
                self.follow(callee, depth + 1);
            }
        }
        let entry = &self.program.module.functions[function];
        let mut evaluator = Evaluator::new(self.program, body, entry, &self.summaries);
        if Paths::new(&graph::blocks(body)).follow_all(&mut evaluator) {
            let summary = evaluator.conclude(&mut self.findings[function]);
            let own = |(name, &found)| Some((function, *self.numbers.get(name)?, found));
            self.calls.extend(evaluator.calls.iter().filter_map(own));
            self.summaries.entry(entry.name).or_insert(summary);
        }
    }

    /// For each function, the searches that all its callers in the file have tested for it.
    fn settled_by_callers(&self) -> Vec<Searches> {
        let mut settled = vec![0; self.bodies.len()];
        for &(caller, callee, _) in &self.calls {
            let name = self.program.module.functions[callee].name;
            if !is_slot_name(name) && caller != callee {
                settled[callee] = Searches::MAX;
            }
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &(caller, callee, found) in &self.calls {
                let left = settled[callee] & (found | settled[caller]);
                has_changed |= std::mem::replace(&mut settled[callee], left) != left;
            }
        }
        settled
    }
}

/// The states at the start of each block.
struct Paths<'a, 'b> {
    blocks: &'b [Block],
    states: Vec<SmallVec<[State<'a>; 1]>>,
    /// Each state that has changed, as its block and its place there.
    pending: BTreeSet<(usize, usize)>,
    /// For each block, the block whose flood first reached it.
    floods: Vec<Option<usize>>,
    visits_left: usize,
}

impl<'a, 'b> Paths<'a, 'b> {
    fn new(blocks: &'b [Block]) -> Self {
        Self {
            blocks,
            states: vec![SmallVec::new(); blocks.len()],
            pending: BTreeSet::new(),
            floods: vec![None; blocks.len()],
            visits_left: MAX_VISITS * blocks.len(),
        }
    }

    /// Floods the function from its start, and then any code that no path reaches, which a
    /// changed macro may bring back. Says whether that came to an end.
    fn follow_all(mut self, evaluator: &mut Evaluator<'a>) -> bool {
        for start in 0..self.blocks.len() {
            if self.floods[start].is_none() {
                self.reach(start, evaluator.first_state(start == 0), start);
            }
            while let Some((block, place)) = self.pending.pop_first() {
                if self.visits_left == 0 {
                    return false;
                }
                self.visits_left -= 1;
                self.visit(block, self.states[block][place].clone(), start, evaluator);
            }
        }
        true
    }

    fn visit(
        &mut self,
        block: usize,
        mut state: State<'a>,
        flood: usize,
        evaluator: &mut Evaluator<'a>,
    ) {
        let block = &self.blocks[block];
        let mut statements = block.statements.clone();
        if !statements.all(|statement| evaluator.run(statement, &mut state)) {
            return;
        }
        let last = block.statements.end - 1;
        // Only a condition gives a block two successors.
        if let (Some(next), Some(_)) = (block.next, block.target)
            && let Some(taken) = evaluator.branch(last, true, state.clone())
        {
            self.reach(next, taken, flood);
        }
        if let Some(successor) = block.target.or(block.next)
            && let Some(state) = evaluator.branch(last, block.target.is_none(), state)
        {
            self.reach(successor, state, flood);
        }
    }

    fn reach(&mut self, block: usize, mut state: State<'a>, flood: usize) {
        if *self.floods[block].get_or_insert(flood) != flood {
            return;
        }
        state.keep_only(self.blocks[block].live);
        let (states, risky) = (&mut self.states[block], state.risky());
        let alike = states.iter().position(|other| other.risky() == risky);
        match alike.or((states.len() == MAX_STATES).then_some(MAX_STATES - 1)) {
            Some(place) if !states[place].merge(&state) => {}
            Some(place) => _ = self.pending.insert((block, place)),
            None => {
                self.pending.insert((block, states.len()));
                states.push(state);
            }
        }
    }
}
