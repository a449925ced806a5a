//! The official compiler's slots and threaded jumps.

use super::imply_for_each_pops;
use crate::analysis::Keyword;
use crate::bytecode::{Op, Outline};
use crate::decompile::code::{Code, Conventions, Form, Role, Step};
use crate::generate::official;
use crate::syntax::{Grammar, Style, Symbol, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn unthreaded(
    outline: &Outline<'_>,
    mut steps: Vec<Step>,
    symbols: &mut Symbols,
) -> Code {
    expand_slots(outline, &mut steps);
    imply_for_each_pops(&mut steps, 3);
    respell_numbers(&mut steps, symbols);
    imply_account_loading(&mut steps, symbols);
    for jump in steps.iter_mut().filter(|step| step.op == Op::JUMP) {
        jump.is_bypassed = true;
    }
    restore_switches(&mut steps);
    restore_lambdas(outline, &mut steps);
    let conventions = Conventions {
        converts: |kind, _, last_op, need| official::converts(kind, last_op, need),
        operands: |builtin| (official::operands(builtin), false),
        adds_return: |ending| !ending.last_statement_is_return,
        converts_constants: false,
        drops_idle_code: true,
        reverses_labels: false,
        style: Style {
            grammar: Grammar::Official,
            ..Style::default()
        },
    };
    Code { steps, conventions }
}

/// Replaces each load of a slot with the variable that the function's prologue put there.
fn expand_slots(outline: &Outline<'_>, steps: &mut [Step]) {
    let (mut slots, earned) = (FxHashMap::default(), earned_slots(outline, steps));
    for index in 0..steps.len() {
        match steps[index].op {
            Op::BEGIN_FRAME => {
                let mut next = index
                    + 1
                    + usize::from(
                        steps
                            .get(index + 1)
                            .is_some_and(|step| step.op == Op::COUNT_PASS),
                    );
                while let Some((slot, variable, length)) = slot_filled_by(&steps[next..]) {
                    slots.insert((outline.owner(index), slot), variable);
                    steps[next..next + length]
                        .iter_mut()
                        .for_each(|step| step.role = Role::Implied);
                    next += length;
                }
            }
            Op::LOAD_SLOT
                if let Some(&variable) = slots.get(&(outline.owner(index), steps[index].value)) =>
            {
                let is_earned = earned.contains(&(outline.owner(index), steps[index].value));
                steps[index] = Step {
                    role: if is_earned {
                        Role::Cached
                    } else {
                        Role::CachedForHeading
                    },
                    ..variable
                }
            }
            _ => {}
        }
    }
}

/// The slots, each with its function, that are loaded often enough or inside a loop.
fn earned_slots(outline: &Outline<'_>, steps: &[Step]) -> FxHashSet<(Option<usize>, u32)> {
    let (mut weights, mut loop_start) = (FxHashMap::default(), usize::MAX);
    for (index, step) in steps.iter().enumerate().rev() {
        match (step.op, step.target()) {
            (Op::JUMP | Op::JUMP_IF_TRUE, Some(head))
                if head <= index && starts_loop(&steps[head..index]) =>
            {
                loop_start = loop_start.min(head)
            }
            (Op::LOAD_SLOT, _) => {
                let weight = if index >= loop_start {
                    official::USES_THAT_EARN
                } else {
                    1
                };
                *weights
                    .entry((outline.owner(index), step.value))
                    .or_insert(0) += weight;
            }
            _ => {}
        }
    }
    weights
        .into_iter()
        .filter(|&(_, weight)| weight >= official::USES_THAT_EARN)
        .map(|(slot, _)| slot)
        .collect()
}

/// Whether code that is jumped back to counts a pass before any statement, as a case does not.
fn starts_loop(code: &[Step]) -> bool {
    const LONGEST_TEST: usize = 256;
    let mut test = code.iter().take(LONGEST_TEST);
    test.find(|step| !step.leaves_value() && !step.op.is_jump())
        .is_some_and(|step| step.op == Op::COUNT_PASS)
}

/// If `steps` start by filling a slot: its number, one step for its variable, and how many they are.
fn slot_filled_by(steps: &[Step]) -> Option<(u32, Step, usize)> {
    let (variable, length) = match *steps {
        [variable, ..] if matches!(variable.op, Op::NAME | Op::PARAMS) => (variable, 1),
        [scope, name, access, ..]
            if (name.op, name.form, access.op) == (Op::NAME, Form::Text, Op::MEMBER) =>
        {
            let (_, keyword) = Keyword::ALL
                .into_iter()
                .find(|(_, keyword)| keyword.opcode() == scope.op)?;
            (
                Step {
                    form: Form::MemberOf(keyword),
                    ..name
                },
                3,
            )
        }
        _ => return None,
    };
    let &[bind, store, pop] = steps[length..].first_chunk()?;
    ([bind.op, store.op, pop.op] == [Op::BIND, Op::STORE_SLOT, Op::POP]).then_some((
        store.value,
        variable,
        length + 3,
    ))
}

/// Decimals are cut off and not rounded, so some numbers need other digits to come out as they are.
fn respell_numbers(steps: &mut [Step], symbols: &mut Symbols) {
    for step in steps
        .iter_mut()
        .filter(|step| matches!(step.form, Form::Decimal | Form::NegatedDecimal))
    {
        if let Some(digits) = official::source_of_number(symbols.text(step.symbol())) {
            step.value = symbols.intern(digits.as_bytes()).index() as u32;
        }
    }
}

/// `new TServerPlayer(…)` goes on to load that player's account.
fn imply_account_loading(steps: &mut [Step], symbols: &Symbols) {
    use official::{LOAD_ACCOUNT, LOADING, PLAYER_CLASS};
    let (Some(class), Some(method)) = (symbols.find(PLAYER_CLASS), symbols.find(LOAD_ACCOUNT))
    else {
        return;
    };
    let has_text =
        |step: Step, text: Symbol| (step.form, step.value as usize) == (Form::Text, text.index());
    for start in 0..steps.len() {
        if let Some([name, new, loading @ ..]) = steps.get_mut(start..start + 2 + LOADING.len())
            && (name.op, new.op) == (Op::STRING, Op::NEW_OBJECT)
            && has_text(*name, class)
            && loading
                .iter()
                .zip(LOADING)
                .all(|(&step, op)| step.op == op && (op != Op::NAME || has_text(step, method)))
        {
            loading
                .iter_mut()
                .for_each(|step| step.role = Role::Implied);
        }
    }
}

/// A `switch` opens with a jump to its tests, so whatever leads to it goes straight there too. This
/// points such jumps at the `switch` again, and each threaded test at its case.
fn restore_switches(steps: &mut [Step]) {
    let mut last_jump_to = FxHashMap::default();
    let mut openers = FxHashMap::default();
    for (index, step) in steps.iter().enumerate() {
        // The jump of a `default` may have been threaded to the exit, which comes right after it.
        if let (Op::JUMP, Some(target)) = (step.op, step.target())
            && target > index + 1
        {
            last_jump_to.insert(target, index);
        }
    }
    for exit in 1..steps.len() {
        if (steps[exit].op, steps[exit].role) == (Op::POP, Role::Plain)
            && let Some(&closer) = last_jump_to.get(&exit)
            && let Some(&opener) = last_jump_to.get(&(closer + 1))
            && (matches!(steps[exit - 1].op, Op::JUMP | Op::JUMP_IF_TRUE) || opener + 1 == closer)
        {
            openers.insert(closer + 1, (opener, exit));
            steps[opener].is_bypassed = false;
            steps[closer].role = Role::Implied;
        }
    }
    retarget(steps, |target| {
        openers.get(&target).map(|&(opener, _)| opener)
    });
    for (&tests, &(opener, exit)) in &openers {
        restore_cases(steps, opener + 1..tests, exit);
    }
}

/// The same for the jump over an anonymous function, at the start of an arm of `?:` or a statement.
fn restore_lambdas(outline: &Outline<'_>, steps: &mut [Step]) {
    let lambdas = outline.bodies.iter().filter(|body| body.anonymous);
    let skips: FxHashMap<_, _> = lambdas
        .map(|body| (body.range.end, body.range.start - 1))
        .collect();
    skips
        .values()
        .for_each(|&skip| steps[skip].is_bypassed = false);
    retarget(steps, |target| skips.get(&target).copied());
}

/// Points each jump that has passed through another at that one, which `passed` finds by its target.
fn retarget(steps: &mut [Step], passed: impl Fn(usize) -> Option<usize>) {
    for (index, step) in steps.iter_mut().enumerate() {
        if let Some(jump) = step
            .target()
            .and_then(&passed)
            .filter(|&jump| jump != index && step.op != Op::WITH)
        {
            step.value = jump as u32;
        }
    }
}

/// The test of a case that starts with `break` or `continue` leads where that does. Cases are
/// tested in order, so its own is the last such jump before the next case.
fn restore_cases(steps: &mut [Step], bodies: std::ops::Range<usize>, exit: usize) {
    /// Only dead code can lie in between.
    const MOST_SEARCHED: usize = 1024;
    let closer = bodies.end - 1;
    let is_test = |step: Step, index| {
        step.op == Op::JUMP_IF_TRUE || (step.op == Op::JUMP && index + 1 == exit)
    };
    let first_exit = Some(steps[bodies.start])
        .filter(|first| first.is_bypassed)
        .and_then(Step::target);
    let leaving_at_once: Vec<_> = (bodies.end..exit)
        .filter(|&test| is_test(steps[test], test) && steps[test].target() == first_exit)
        .collect();
    let mut next_case = closer;
    for test in (bodies.end..exit).rev() {
        let Some(target) = steps[test].target().filter(|_| is_test(steps[test], test)) else {
            continue;
        };
        let leads_there =
            |&index: &usize| steps[index].is_bypassed && steps[index].target() == Some(target);
        // After another case's `break`, a second jump can only start a case.
        let starts_case = |&index: &usize| {
            index == bodies.start || matches!(steps[index - 1].op, Op::JUMP | Op::RETURN)
        };
        let candidates = (bodies.start..next_case)
            .rev()
            .take(MOST_SEARCHED)
            .filter(leads_there);
        let entry = match candidates
            .clone()
            .take(1)
            .find(|&index| index + 1 == next_case)
            .filter(starts_case)
        {
            _ if bodies.contains(&target) => target,
            Some(own) => own,
            None => Some(next_case)
                .filter(leads_there)
                .or(candidates.clone().next())
                .unwrap_or(target),
        };
        steps[test].value = entry as u32;
        // `default` is tested last wherever it stands.
        if steps[test].op == Op::JUMP_IF_TRUE && bodies.contains(&entry) {
            next_case = entry;
        }
    }
    // Some case starts with the first statement, even if a later jump leads to the same place.
    let starts_first =
        |test: usize| is_test(steps[test], test) && steps[test].target() == Some(bodies.start);
    if let (false, Some(&first)) = (
        (bodies.end..exit).any(starts_first),
        leaving_at_once.first(),
    ) {
        let entry = steps[first].value;
        for &test in &leaving_at_once {
            if steps[test].value == entry {
                steps[test].value = bodies.start as u32;
            }
        }
    }
}
