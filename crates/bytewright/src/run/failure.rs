//! Says why a run ended early, and where.

use super::unit::Unit;
use super::{DEPTH, MEMORY, RunOptions};
use crate::{Diagnostic, Input, Mode, Place, Span, codes};
use bytewright_core::{Diagnostics, escape};
use bytewright_gs2::bytecode::Module;
use bytewright_vm::sandbox::{Caller, Failure, MOST_OUTPUT, Outcome};
use bytewright_vm::{Halt, Limit, UnitId};

pub(super) fn explain(
    outcome: &Outcome,
    input: Input<'_>,
    script: &Unit,
    options: &RunOptions,
    class_error: Option<String>,
) -> Option<Diagnostic> {
    // A diagnostic is about the input, so a fault in a class shows at the call that led there.
    let caller = outcome.call_stack.iter().find(|it| it.unit == UnitId(0));
    let place = caller.and_then(|caller| place_of(caller, script, input));
    let place = place.unwrap_or(Place::File);
    let error = |code, message: String| Diagnostic::new(code, place.clone(), message);
    let past = |limit: String| {
        let message = format!("the script reached the limit of {limit}");
        error(codes::RUN_LIMIT, message)
    };
    Some(match outcome.failure? {
        Failure::Halt(Halt::Fault(fault)) => {
            let mut error = error(codes::RUN_FAULT, fault.describe().into());
            error.help = (options.compile.mode == Mode::Compat && script.origin(0).is_some())
                .then(|| "this is the reference compiler's code; try the default mode".into());
            error
        }
        Failure::Halt(Halt::Limit(Limit::Steps)) => past(format!("{} steps", options.steps))
            .with_help("look for a loop that never ends, or allow more steps"),
        Failure::Halt(Halt::Limit(Limit::Depth)) => past(format!("{DEPTH} nested calls"))
            .with_help("look for a function that calls itself without end"),
        Failure::Halt(Halt::Limit(Limit::Memory)) => {
            past(format!("{} MiB of memory", MEMORY >> 20))
        }
        Failure::Output => past(format!("{} MiB of output", MOST_OUTPUT >> 20)),
        Failure::Class | Failure::Halt(Halt::Host) => {
            error(codes::BROKEN_CLASS, class_error.unwrap_or_default())
        }
        Failure::NoSuchFunction => {
            let name = escape::excerpt(options.call.as_deref().unwrap_or_default().as_bytes());
            let message = format!("the script has no function `{name}`");
            error(codes::NO_SUCH_FUNCTION, message)
        }
    })
}

/// In source, the rest of the line from the instruction's place.
fn place_of(caller: &Caller, script: &Unit, input: Input<'_>) -> Option<Place> {
    let index = caller.instruction;
    if let Some(origin) = script.origin(index) {
        let (start, locator) = (origin.mark.offset as usize, input.locator());
        let rest = locator.text().get(start..)?;
        let line = rest.split(|byte| b"\r\n".contains(byte)).next()?;
        let end = start + line.trim_ascii_end().len();
        return Some(Place::Text(Span::new(start, end)));
    }
    let module = Module::read(input.bytes(), &mut Diagnostics::default())?;
    Some(Place::Instruction {
        offset: module.code.get(index)?.offset,
        index: index as u32,
        function: caller.function.clone(),
    })
}
