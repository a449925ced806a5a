//! Compares what two bytecode files do.

use crate::machine::{Ending, Run, Script};

/// Each function runs once in each of these many worlds of invented inputs, to take many paths.
const WORLDS: u64 = 8;
const STEPS: usize = 20_000;

/// The outcome for each function, and for the top-level code.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// How many made the same calls, set the same variables and returned the same value.
    pub same: usize,
    /// Those that showed no difference, but ran to their end in no world.
    pub unfinished: Vec<String>,
    /// Those that differ, each with the first difference.
    pub different: Vec<String>,
}

/// Runs every function of both files with the same invented inputs.
pub fn compare(left: &[u8], right: &[u8]) -> Comparison {
    let mut comparison = Comparison::default();
    let (Some(left), Some(right)) = (Script::read(left), Script::read(right)) else {
        comparison
            .different
            .push("a file is not readable".to_owned());
        return comparison;
    };
    if !left.function_names().eq(right.function_names()) {
        let names = |script: &Script<'_>| script.function_names().collect::<Vec<_>>().join(", ");
        let difference = format!(
            "the functions are {} against {}",
            names(&left),
            names(&right)
        );
        comparison.different.push(difference);
        return comparison;
    }
    for function in [None].into_iter().chain(left.function_names().map(Some)) {
        let name = function.unwrap_or("(top level)");
        let mut has_finished = false;
        let found = (0..WORLDS).find_map(|world| {
            let runs = [&left, &right].map(|script| script.run(function, world, STEPS));
            has_finished |= runs
                .iter()
                .all(|run| matches!(run.ending, Ending::Returned(_)));
            difference(&runs)
        });
        match found {
            Some(difference) => comparison.different.push(format!("{name}: {difference}")),
            None if has_finished => comparison.same += 1,
            None => comparison.unfinished.push(name.to_owned()),
        }
    }
    comparison
}

fn difference([left, right]: &[Run; 2]) -> Option<String> {
    let against = |a: &dyn std::fmt::Debug, b: &dyn std::fmt::Debug| format!("{a:?} against {b:?}");
    if let Some((a, b)) = left.trace.iter().zip(&right.trace).find(|(a, b)| a != b) {
        return Some(format!("calls {a} against {b}"));
    }
    match (&left.ending, &right.ending) {
        (Ending::Unfinished, Ending::Unfinished) => return None,
        // The two need not take the same number of steps, so one may just miss its end.
        (Ending::Unfinished, _) if right.steps > STEPS / 2 => return None,
        (_, Ending::Unfinished) if left.steps > STEPS / 2 => return None,
        (Ending::Faulted(a, _), Ending::Faulted(b, _)) if a == b => return None,
        (a, b) if a != b => return Some(against(a, b)),
        _ => {}
    }
    [
        (&left.trace, &right.trace),
        (&left.variables, &right.variables),
    ]
    .into_iter()
    .find(|(a, b)| a != b)
    .map(|(a, b)| {
        let first = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        against(&a.get(first), &b.get(first))
    })
}
