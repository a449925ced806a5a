//! What `run` says on standard error.

use super::count;
use bytewright::{Line, Run, RunOptions, StackFrame};
use bytewright_core::escape;

/// Of a longer call stack, only both ends are shown.
const MOST_FRAMES: usize = 20;

pub(crate) fn traced(line: &Line) -> String {
    format!("[{} s] {}\n", line.seconds, escape::printable(&line.text))
}

pub(crate) fn call_stack(run: &Run, path: &str) -> String {
    let repeats = run.call_stack.chunk_by(|a, b| a == b);
    let mut lines: Vec<_> = repeats.map(|same| frame(same, path)).collect();
    if lines.len() > MOST_FRAMES {
        let middle = MOST_FRAMES / 2..lines.len() - MOST_FRAMES / 2;
        let note = format!("  ... {} more\n", middle.len());
        lines.splice(middle, [note]);
    }
    match lines.is_empty() {
        true => String::new(),
        false => format!("Call stack, innermost first:\n{}", lines.concat()),
    }
}

fn frame(same: &[StackFrame], path: &str) -> String {
    let frame = &same[0];
    let function = frame.function.as_deref().unwrap_or("top-level code");
    let file = (frame.class.as_ref()).map_or(path.to_owned(), |class| format!("class {class}"));
    let place = match frame.line {
        Some(line) => format!("{file}:{line}"),
        None => format!("{file}, instruction {}", frame.instruction),
    };
    match same.len() {
        1 => format!("  {function} at {place}\n"),
        times => format!("  {function} at {place} ({times} times)\n"),
    }
}

pub(crate) fn summary(run: &Run, options: &RunOptions, succeeded: bool) -> String {
    let mut text = String::new();
    if let (Some(name), Some(value)) = (&options.call, &run.returned) {
        text += &format!("{} returned {value}\n", escape::printable(name.as_bytes()));
    }
    if !run.engine_calls.is_empty() {
        let calls = run.engine_calls.iter().map(|call| match call.count {
            1 => call.name.clone(),
            times => format!("{} ({times} times)", call.name),
        });
        let calls = calls.collect::<Vec<_>>().join(", ");
        text += &format!("Calls that need the game did nothing and gave 0: {calls}\n");
    }
    if succeeded && run.waiting > 0 {
        let (seconds, waiting) = (run.seconds, count(run.waiting, "event"));
        text += &format!("Stopped at {seconds} s with {waiting} to come; `--seconds` runs on\n");
    }
    text
}
