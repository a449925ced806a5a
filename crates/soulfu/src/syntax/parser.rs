//! Sorts lines into headers, declarations and statements, and adds them to the tree.

mod declaration;

use super::grouping::{Grouping, Trap};
use super::header::{Margin, USUAL_FUNCTIONS, type_named};
use super::{
    Defines, Expander, Kind, Line, MAX_PARTS, Macros, Node, Script, Source, Statement, messages,
};
use crate::codes;
use bytewright_core::{Diagnostic, Diagnostics, Span};

/// The game counts indentation in one byte, and a level takes two spaces.
pub(crate) const MAX_LEVEL: u32 = u8::MAX as u32 / 2;

/// Reads the lines of a script that it is given, in order.
pub(crate) struct Parser<'a> {
    pub(crate) script: Script<'a>,
    pub(crate) expander: Expander<'a>,
    /// The chains that group to the right.
    pub(crate) regroupings: Vec<Diagnostic>,
    source: &'a Source<'a>,
    grouping: Grouping,
    /// How many int and float locals the current function has used up.
    declared: [u8; 2],
    /// How many lines, nodes and declared names have been read, roughly.
    parts: usize,
    /// What is wrong with the current line.
    findings: Vec<Diagnostic>,
}

/// What a line turned out to be.
pub(crate) enum Parsed {
    /// It has no tokens.
    Empty,
    /// It started the last function of the script.
    Header,
    Declaration,
    Statement(Statement),
    /// With it, the script cannot fit a RUN file.
    TooLarge,
}

impl<'a> Parser<'a> {
    /// A parser for a script whose own `macros` have been read.
    pub(crate) fn new(source: &'a Source<'a>, defines: &'a Defines, macros: &'a Macros) -> Self {
        Self {
            script: Script {
                functions: Vec::with_capacity(USUAL_FUNCTIONS),
                last_level: source.last_level,
                ..Script::default()
            },
            expander: Expander::new(source, defines, macros),
            regroupings: Vec::new(),
            source,
            grouping: Grouping::new(),
            declared: [0; 2],
            parts: 0,
            findings: Vec::new(),
        }
    }

    #[inline(never)]
    pub(crate) fn line(&mut self, line: Line, diagnostics: &mut Diagnostics) -> Parsed {
        let margin = (line.level() == 0).then(|| Margin::of(self.source.text, line.span));
        if matches!(margin, Some(Margin::Header | Margin::FaultyHeader)) {
            self.expander.forget_variables();
        }
        self.expander.read(line);
        let nodes_before = self.script.nodes.len();
        let parsed = self.tokens(line, margin);
        self.parts += match parsed {
            Parsed::Statement(_) => 1 + self.script.nodes.len() - nodes_before,
            _ => 1 + self.expander.tokens.len() / 2,
        };
        if self.parts > MAX_PARTS {
            return Parsed::TooLarge;
        }
        if !self.findings.is_empty() {
            let findings = self.findings.drain(..);
            findings.for_each(|finding| diagnostics.push(finding));
        }
        parsed
    }

    /// A faulty line at the margin is read as what it was meant to be, so that no errors follow.
    fn tokens(&mut self, line: Line, margin: Option<Margin>) -> Parsed {
        let Some(first) = self.expander.tokens.first() else {
            return Parsed::Empty;
        };
        let declared_type = match first.kind {
            Kind::Name => type_named(first.text),
            _ => None,
        };
        match (margin, declared_type) {
            (None, Some(kind)) if line.level() == 1 => self.declaration(kind),
            (None, _) => Parsed::Statement(self.statement(line)),
            (Some(Margin::Header), _) => self.header(line, declared_type),
            (Some(Margin::FaultyHeader), _) => self.faulty_header(line, declared_type),
            (Some(Margin::Declaration), Some(kind)) => {
                let error = messages::unindented_declaration(self.code_span());
                self.findings.push(error);
                self.declaration(kind)
            }
            (Some(_), _) => {
                let error = messages::bad_header(line, self.code_span(), self.source);
                self.findings.push(error);
                Parsed::Statement(self.statement(line))
            }
        }
    }

    fn statement(&mut self, line: Line) -> Statement {
        let span = self.code_span();
        if line.level() > MAX_LEVEL {
            let message = format!("a line can be indented by at most {} spaces", u8::MAX);
            let error = Diagnostic::at(codes::BAD_INDENT, span, message);
            self.findings.push(error);
        }
        if self.findings.is_empty() {
            self.report_oddities(true);
        }
        let is_balanced = self.grouping.group(&mut self.expander.tokens);
        let tokens = &self.expander.tokens;
        let has_error = self.findings.iter().any(Diagnostic::is_error);
        match self.grouping.trap {
            _ if has_error => {}
            _ if !is_balanced => self.findings.push(messages::unbalanced(tokens)),
            Some(trap @ Trap::Regrouped(_)) => {
                self.regroupings.push(messages::misgrouped(trap, tokens));
            }
            Some(trap) => self.findings.push(messages::misgrouped(trap, tokens)),
            None => {}
        }

        let nodes = &mut self.script.nodes;
        let node = |position: u8, reach| Node {
            token: tokens[usize::from(position)],
            position,
            reach,
        };
        let start = nodes.len();
        let order = self.grouping.order.iter();
        nodes.extend(order.map(|emitted| node(emitted.position, emitted.reach)));
        let end = nodes.len();
        nodes.extend(self.grouping.lost(tokens.len()).map(|at| node(at as u8, 0)));
        Statement {
            level: line.level(),
            span,
            first: tokens[0].kind,
            nodes: start..end,
            lost: (nodes.len() - end) as u8,
            is_broken: has_error || !is_balanced,
        }
    }

    /// Reports what was odd about the line's tokens.
    fn report_oddities(&mut self, with_warnings: bool) {
        for &(oddity, span) in &self.expander.oddities {
            let diagnostic = oddity.diagnostic(span);
            if with_warnings || diagnostic.is_error() {
                self.findings.push(diagnostic);
            }
        }
    }

    /// The line without its comment.
    fn code_span(&self) -> Span {
        let tokens = &self.expander.tokens;
        tokens[0].span.to(tokens[tokens.len() - 1].span)
    }
}
