//! The shape of a diagnostic.

use super::{Places, Point};
use crate::{Diagnostic, Place, Span};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Shape<'a> {
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    range: Option<Range>,
    offset: Option<u32>,
    instruction: Option<u32>,
    function: Option<&'a str>,
    related: Option<Related<'a>>,
    help: Option<&'a str>,
    fix: Option<Fix<'a>>,
}

#[derive(Serialize)]
struct Range {
    start: Point,
    end: Point,
}

#[derive(Serialize)]
struct Related<'a> {
    range: Range,
    message: &'a str,
}

#[derive(Serialize)]
struct Fix<'a> {
    range: Range,
    replacement: &'a str,
}

impl<'a> Shape<'a> {
    pub(super) fn of(found: &'a Diagnostic, places: &Places<'_>) -> Self {
        let range_of = |span: Span| Range {
            start: places.point(span.start),
            end: places.point(span.end),
        };
        let (range, offset, instruction, function) = match &found.place {
            Place::Text(span) => (Some(range_of(*span)), None, None, None),
            Place::Byte(offset) => (None, Some(*offset), None, None),
            Place::Instruction {
                offset,
                index,
                function,
            } => (None, Some(*offset), Some(*index), function.as_deref()),
            _ => (None, None, None, None),
        };
        Self {
            severity: if found.is_error() { "error" } else { "warning" },
            code: found.code.name,
            message: &found.message,
            range,
            offset,
            instruction,
            function,
            related: found.related.as_ref().map(|related| Related {
                range: range_of(related.span),
                message: &related.message,
            }),
            help: found.help.as_deref(),
            fix: found.fix.as_ref().map(|fix| Fix {
                range: range_of(fix.span),
                replacement: &fix.replacement,
            }),
        }
    }
}
