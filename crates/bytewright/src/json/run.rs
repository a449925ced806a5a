//! What a script did.

use super::text;
use crate::{EngineCall, Line, LineKind, Run, StackFrame};
use serde::Serialize;
use std::borrow::Cow;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RunShape<'a> {
    lines: Vec<LineShape<'a>>,
    engine_calls: Vec<CallShape<'a>>,
    returned: Option<&'a str>,
    seconds: f64,
    waiting: usize,
    steps: u64,
    call_stack: Vec<FrameShape<'a>>,
}

#[derive(Serialize)]
struct LineShape<'a> {
    kind: &'static str,
    seconds: f64,
    text: Cow<'a, str>,
}

#[derive(Serialize)]
struct CallShape<'a> {
    name: &'a str,
    count: u64,
}

#[derive(Serialize)]
struct FrameShape<'a> {
    function: Option<&'a str>,
    class: Option<&'a str>,
    line: Option<u32>,
    instruction: u32,
}

impl<'a> RunShape<'a> {
    pub(super) fn of(run: &'a Run) -> Self {
        let line = |line: &'a Line| LineShape {
            kind: match line.kind {
                LineKind::Echo => "echo",
                LineKind::Trace => "trace",
            },
            seconds: line.seconds,
            text: text(&line.text),
        };
        let call = |call: &'a EngineCall| CallShape {
            name: &call.name,
            count: call.count,
        };
        let frame = |frame: &'a StackFrame| FrameShape {
            function: frame.function.as_deref(),
            class: frame.class.as_deref(),
            line: frame.line,
            instruction: frame.instruction,
        };
        Self {
            lines: run.lines.iter().map(line).collect(),
            engine_calls: run.engine_calls.iter().map(call).collect(),
            returned: run.returned.as_deref(),
            seconds: run.seconds,
            waiting: run.waiting,
            steps: run.steps,
            call_stack: run.call_stack.iter().map(frame).collect(),
        }
    }
}
