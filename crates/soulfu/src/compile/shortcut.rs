//! Compiles plain statements straight from their text, without tokens or nodes.
//!
//! Nearly all statements meet none of the game's odd rules, and for them those rules come to
//! ordinary precedence. This gives up at the first sign of anything else, and so of any error or
//! warning; the parser then takes the line. It changes the speed and nothing more, which builds
//! with debug assertions check for every script.

mod reader;

use super::check::Assigned;
use crate::bytecode::{MAX_FILE_BYTES, Properties, Variable};
use crate::surroundings::Scope;
use crate::syntax::{Expander, Kind, Line, MAX_TOKENS, Script};
use bytewright_core::Span;
use reader::Reader;

/// The statements of a script that took the shortcut, in order.
#[derive(Default)]
pub(super) struct Compiled<'a> {
    pub(super) code: Vec<u8>,
    /// For each statement, the end of its code and the local that it assigns.
    pub(super) statements: Vec<(usize, Assigned)>,
    /// Each string token, with the offset of its push in the code.
    pub(super) strings: Vec<(&'a [u8], usize)>,
}

pub(super) struct Shortcut<'a> {
    pub(super) compiled: Compiled<'a>,
    scope: &'a Scope<'a>,
    properties: &'a Properties,
    assigned: Assigned,
    /// How many of the script's functions and nodes `assigned` takes into account.
    seen: (usize, usize),
}

impl<'a> Shortcut<'a> {
    pub(super) fn new(scope: &'a Scope<'a>, properties: &'a Properties, line_count: usize) -> Self {
        let lines = line_count.min(MAX_FILE_BYTES);
        let compiled = Compiled {
            code: Vec::with_capacity(12 * lines),
            statements: Vec::with_capacity(lines),
            strings: Vec::with_capacity(lines / 4),
        };
        Self {
            compiled,
            scope,
            properties,
            assigned: Assigned::default(),
            seen: (0, 0),
        }
    }

    /// Compiles the next line of `script` if it is plain, and gives its first token and its extent.
    #[inline(always)]
    pub(super) fn take(
        &mut self,
        line: Line,
        expander: &mut Expander<'a>,
        script: &mut Script<'a>,
    ) -> Option<(Kind, Span)> {
        let returns = script.functions.last()?.result;
        // An `else` gives no code, so the size of the code alone does not bound the memory.
        if script.statements.len() > MAX_FILE_BYTES {
            return None;
        }
        if self.seen != (script.functions.len(), script.nodes.len()) {
            self.catch_up(script);
        }
        let (code_start, first_string) = (self.compiled.code.len(), self.compiled.strings.len());
        let mut reader = Reader::new(line, expander, self);
        let outcome = reader.statement(returns);
        let Reader {
            at,
            tokens,
            divisions,
            assigns,
            ..
        } = reader;
        if outcome.is_none() || tokens > MAX_TOKENS || code_start > MAX_FILE_BYTES {
            self.compiled.code.truncate(code_start);
            self.compiled.strings.truncate(first_string);
            return None;
        }
        if self.compiled.strings.len() > first_string
            && let Some(all) = &mut script.strings
        {
            for (token, _) in &self.compiled.strings[first_string..] {
                all.push(token[1..token.len() - 1].into());
            }
            expander.note_divisions(divisions);
        }
        self.assigned.add_all(assigns);
        self.compiled
            .statements
            .push((self.compiled.code.len(), assigns));
        expander.pass_over(tokens, at < line.span.end as usize);
        Some((outcome?, Span::new(line.span.start as usize, at)))
    }

    /// Learns of the header and the statements that the parser took. Any local that those name is
    /// assigned, or else there is an error anyway.
    fn catch_up(&mut self, script: &Script<'_>) {
        let (functions, nodes) =
            std::mem::replace(&mut self.seen, (script.functions.len(), script.nodes.len()));
        let Some(function) = script.functions.last() else {
            return;
        };
        let mut unseen = nodes;
        if functions != script.functions.len() {
            self.assigned = Assigned::of_parameters(function);
            unseen = script
                .statements
                .get(function.statements.start)
                .map_or(script.nodes.len(), |first| first.nodes.start);
        }
        for node in &script.nodes[unseen..] {
            if let Kind::Variable(local @ (Variable::Int(_) | Variable::Float(_))) = node.token.kind
            {
                self.assigned.add(local);
            }
        }
    }
}
