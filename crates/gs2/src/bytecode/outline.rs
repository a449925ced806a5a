//! Works out where each function ends, which the function table does not record.

use super::{Module, Op};
use bytewright_core::{Place, escape};
use rustc_hash::FxHashMap;
use std::collections::HashSet;
use std::ops::Range;

/// The code of one function.
#[derive(Clone, Debug)]
pub struct Body<'a> {
    /// Its names in the function table. A function defined a second time has none.
    pub names: Vec<&'a [u8]>,
    /// Its instructions, from the entry on, with those of any anonymous functions inside.
    pub range: Range<usize>,
    /// Whether it is an anonymous function, which sits inside an expression.
    pub anonymous: bool,
}

impl Body<'_> {
    /// Its name, safe to show, and cut if it is absurdly long.
    pub fn title(&self) -> String {
        self.names.first().map_or_else(
            || "(unlisted)".into(),
            |name| escape::printable(shortened(name)),
        )
    }
}

/// The functions of a module, and which of them owns each instruction.
#[derive(Clone, Debug)]
pub struct Outline<'a> {
    /// The functions in address order. A row whose entry is outside the code has none.
    pub bodies: Vec<Body<'a>>,
    /// The code cut into runs that each have one owner.
    runs: Vec<Run>,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    end: u32,
    /// The index of the innermost body.
    owner: Option<u32>,
}

impl<'a> Outline<'a> {
    /// Outlines a module.
    pub fn of(module: &Module<'a>) -> Self {
        Self::with_ending(module, &|| !module.is_official())
    }

    /// The same for a module that is taken for the official compiler's, whatever it looks like.
    pub(crate) fn of_official(module: &Module<'a>) -> Self {
        Self::with_ending(module, &|| false)
    }

    fn with_ending(module: &Module<'a>, has_file_return: &dyn Fn() -> bool) -> Self {
        let mut bodies = entries(module);
        let (mut limit, mut next_end) = (module.code.len(), 0);
        for body in bodies.iter_mut().rev() {
            let entry = body.range.start;
            let skip = skip_target(module, entry);
            match skip.filter(|&end| end > entry && names_itself(module, body, end)) {
                Some(end) => (body.range.end, body.anonymous) = (end, true),
                None => {
                    let bound =
                        skip.filter(|&end| end > entry && end <= limit && end < module.code.len());
                    // A jump that has been threaded into a `switch` leads further.
                    let exact = bound.filter(|&end| module.code[end - 1].op != Op::JUMP);
                    let room = entry..bound.unwrap_or(limit).max(entry + 1);
                    body.range.end = exact
                        .or_else(|| end_around_next(module, entry..limit, next_end))
                        .unwrap_or_else(|| end_by_returns(module, room, has_file_return));
                    next_end = body.range.end;
                    limit = entry - usize::from(skip.is_some());
                }
            }
        }
        let runs = runs(&mut bodies, module.code.len());
        Self { bodies, runs }
    }

    /// The index in `bodies` of the innermost function that holds an instruction; `None` at top level.
    #[inline]
    pub fn owner(&self, instruction: usize) -> Option<usize> {
        let run = self
            .runs
            .partition_point(|run| run.end as usize <= instruction);
        Some(self.runs.get(run)?.owner? as usize)
    }

    /// The place of an instruction, for a finding.
    pub(crate) fn place(&self, module: &Module<'_>, index: usize) -> Place {
        Place::Instruction {
            offset: module.start_of(index) as u32,
            index: index as u32,
            function: self.owner(index).map(|owner| self.bodies[owner].title()),
        }
    }

    /// The code cut into runs that each have one owner.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (Option<usize>, Range<usize>)> {
        let mut start = 0;
        self.runs.iter().map(move |run| {
            let end = run.end as usize;
            (
                run.owner.map(|owner| owner as usize),
                std::mem::replace(&mut start, end)..end,
            )
        })
    }

    /// The names that each function calls, in order of first use; those of the top-level code come
    /// last. A method has a dot in front, and a computed callee is left out.
    pub fn calls(&self, module: &Module<'a>) -> Vec<Vec<Vec<u8>>> {
        let mut calls = vec![Vec::new(); self.bodies.len() + 1];
        let (mut seen, mut slots) = (HashSet::new(), FxHashMap::default());
        let name_before = |end: usize| match module.code[..end] {
            [.., _, access] if access.op == Op::MEMBER => {
                Some((true, shortened(module.string_of(end - 2)?)))
            }
            _ => Some((false, shortened(module.string_of(end.checked_sub(1)?)?))),
        };
        for (index, pair) in module.code.windows(2).enumerate() {
            let owner = || self.owner(index).unwrap_or(self.bodies.len());
            let callee = match (pair[0].op, pair[1].op) {
                (Op::BIND, Op::STORE_SLOT) => {
                    slots.insert((owner(), pair[1].integer()), name_before(index));
                    None
                }
                (Op::LOAD_SLOT, Op::CALL) => {
                    slots.get(&(owner(), pair[0].integer())).copied().flatten()
                }
                (_, Op::CALL) => name_before(index + 1),
                _ => None,
            };
            if let Some((is_method, name)) = callee.filter(|&callee| seen.insert((owner(), callee)))
            {
                calls[owner()].push([&b"."[..usize::from(is_method)], name].concat());
            }
        }
        calls
    }
}

/// A body, still empty, for each distinct entry in the table and each prologue that it omits.
fn entries<'a>(module: &Module<'a>) -> Vec<Body<'a>> {
    let listed = module
        .functions
        .iter()
        .map(|function| (function.entry as usize, Some(function.name)));
    let mut rows: Vec<_> = listed
        .filter(|&(entry, _)| entry < module.code.len())
        .collect();
    let mut start = 0;
    for piece in module
        .code
        .split_inclusive(|instruction| instruction.op == Op::PARAMETERS_END)
    {
        if let [parameters @ .., last] = piece
            && last.op == Op::PARAMETERS_END
            && let Some(marker) = parameters.iter().rposition(|instruction| {
                matches!(
                    instruction.op,
                    Op::MARKER | Op::CALL | Op::ARRAY_END | Op::FORMAT
                )
            })
            && parameters[marker].op == Op::MARKER
            && skip_target(module, start + marker).is_some()
        {
            rows.push((start + marker, None));
        }
        start += piece.len();
    }
    rows.sort_by_key(|&(entry, _)| entry);
    rows.chunk_by(|a, b| a.0 == b.0)
        .map(|rows| Body {
            names: rows.iter().filter_map(|row| row.1).collect(),
            range: rows[0].0..rows[0].0,
            anonymous: false,
        })
        .collect()
}

/// The target of the jump that takes the surrounding code past a function.
fn skip_target(module: &Module<'_>, entry: usize) -> Option<usize> {
    module.code[..entry]
        .last()
        .filter(|before| before.op == Op::JUMP)?
        .target()
}

/// Whether `this.NAME` stands at `end`, as it does after an anonymous function.
fn names_itself(module: &Module<'_>, body: &Body<'_>, end: usize) -> bool {
    module
        .code
        .get(end + 2)
        .is_some_and(|access| access.op == Op::MEMBER)
        && module.string_of(end + 1).is_some_and(|member| {
            member.starts_with(b"function_")
                && body
                    .names
                    .iter()
                    .any(|name| name.strip_prefix(b"public.") == Some(member))
        })
}

/// The end of a function whose whole body is the next one, which ends at `next_end`. The official
/// compiler makes that of a function without a body.
fn end_around_next(module: &Module<'_>, room: Range<usize>, next_end: usize) -> Option<usize> {
    let ops = |range: Range<usize>| {
        module
            .code
            .get(range)
            .unwrap_or_default()
            .iter()
            .map(|instruction| instruction.op)
    };
    let is_heading = ops(room).rfind(|&op| op != Op::COUNT_PASS) == Some(Op::BEGIN_FRAME);
    (is_heading && ops(next_end..next_end + 2).eq([Op::NUMBER, Op::RETURN])).then_some(next_end + 2)
}

/// The end of a function whose skip jump does not show it: just after its last return that no
/// jump passes, or failing that the last that jumps only just pass.
fn end_by_returns(
    module: &Module<'_>,
    room: Range<usize>,
    has_file_return: &dyn Fn() -> bool,
) -> usize {
    let (mut furthest, mut closed, mut open) = (0, None, None);
    let exits = (room.start..)
        .zip(&module.code[room.clone()])
        .filter(|(_, instruction)| instruction.op.can_leave());
    for (index, instruction) in exits {
        if let Some(target) = instruction.target() {
            furthest = furthest.max(target);
        }
        if instruction.op != Op::RETURN {
            continue;
        }
        let is_last = index + 1 == module.code.len();
        let follows_statement = || {
            module.code[index - 1]
                .op
                .info()
                .is_some_and(|info| info.effect.pushes == 0)
        };
        if is_last
            && (closed.is_some() || (open.is_some() && follows_statement()))
            && has_file_return()
        {
            // The reference ends the file with a return of its own.
            break;
        } else if furthest <= index {
            closed = Some(index + 1);
        } else if furthest == index + 1 {
            open = Some(index + 1);
        }
    }
    // After an earlier return, the last one belongs to the function only if nothing else follows.
    let is_last = |&end: &usize| end == room.end || end + 1 == module.code.len();
    open.filter(is_last)
        .max(closed)
        .or(open)
        .unwrap_or(room.end)
}

/// Cuts the code into runs. Bodies that overlap without nesting are cut until they nest.
fn runs(bodies: &mut [Body<'_>], count: usize) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::with_capacity(2 * bodies.len() + 1);
    let mut extend = |run: Run| {
        if run.end > runs.last().map_or(0, |last| last.end) {
            runs.push(run);
        }
    };
    let top_level = Run {
        end: count as u32,
        owner: None,
    };
    let mut open: Vec<Run> = Vec::new();
    for next in 0..=bodies.len() {
        let start = bodies.get(next).map_or(count, |body| body.range.start) as u32;
        while let Some(closed) = open.pop_if(|run| run.end <= start) {
            extend(closed);
        }
        let outer = open.last().copied().unwrap_or(top_level);
        extend(Run {
            end: start,
            ..outer
        });
        if let Some(body) = bodies.get_mut(next) {
            body.range.end = body.range.end.min(outer.end as usize);
            open.push(Run {
                end: body.range.end as u32,
                owner: Some(next as u32),
            });
        }
    }
    runs
}

/// The start of an absurdly long name. Names are repeated in findings, listings and lists of calls,
/// so their length multiplies the cost of those.
fn shortened(name: &[u8]) -> &[u8] {
    &name[..name.len().min(256)]
}
