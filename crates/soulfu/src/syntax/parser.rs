//! Sorts lines into headers, declarations and statements, and builds the tree.

use super::grouping::{Grouping, Trap};
use super::header::{Header, USUAL_FUNCTIONS, type_named};
use super::literal::string_value;
use super::macros::{self, is_ordinary_name};
use super::source::Line;
use super::{Defines, Expander, Function, Kind, Macros, Node, Script, Source, Statement, Token};
use crate::bytecode::{LOCALS, MAX_FILE_BYTES, Type, Variable, too_large};
use crate::codes;
use crate::words::Word;
use bytewright_core::{Diagnostic, Diagnostics, Place, Span, escape};

/// The game counts indentation in one byte.
const MAX_INDENT: u32 = 255;
pub(crate) const MAX_LEVEL: u32 = MAX_INDENT / 2;

/// A tree with more parts cannot fit a RUN file, so parsing stops and memory stays bounded.
const MAX_PARTS: usize = 4 * MAX_FILE_BYTES;

/// Room for so many variables saves most functions a reallocation.
const USUAL_VARIABLES: usize = 16;

/// Parses a file whose own `macros` have been read. Gives `None` only if it is far too large.
///
/// Each indented line is offered to `shortcut` first. If that compiles it, it gives the first
/// token and the extent of the statement.
pub(crate) fn parse<'a>(
    source: &'a Source<'a>,
    defines: &'a Defines,
    macros: &'a Macros,
    mut shortcut: impl FnMut(Line, &mut Expander<'a>, &mut Script<'a>) -> Option<(Kind, Span)>,
    diagnostics: &mut Diagnostics,
) -> Option<Script<'a>> {
    let expected_lines = source.lines.len().min(MAX_FILE_BYTES);
    let mut parser = Parser {
        source,
        diagnostics,
        expander: Expander::new(source, defines, macros),
        grouping: Grouping::new(),
        script: Script {
            functions: Vec::with_capacity(USUAL_FUNCTIONS),
            statements: Vec::with_capacity(expected_lines),
            nodes: Vec::new(),
            strings: Some(Vec::with_capacity(expected_lines / 4)),
            last_level: source.last_level,
        },
        declared: [0; 2],
        awaits_body: None,
    };

    for &line in &source.lines {
        if source
            .text
            .get(line.span.start as usize..)
            .is_some_and(|text| text.starts_with(b"//"))
        {
            parser.expander.pass_over(0, true);
            continue;
        }
        if (2..=MAX_INDENT).contains(&line.indent)
            && !parser.expander.has_odd_names
            && let Some((first, span)) = shortcut(line, &mut parser.expander, &mut parser.script)
        {
            parser.compiled_statement(line, first, span);
            continue;
        }
        parser.line(line);
        let Script {
            functions,
            statements,
            nodes,
            ..
        } = &parser.script;
        if functions.len() + statements.len() + nodes.len() > MAX_PARTS {
            parser.diagnostics.push(too_large(Place::Text(line.span)));
            return None;
        }
    }
    parser.check_body(0);
    parser
        .script
        .strings
        .take_if(|_| !parser.expander.strings_are_certain());
    Some(parser.script)
}

struct Parser<'a, 'd> {
    source: &'a Source<'a>,
    diagnostics: &'d mut Diagnostics,
    expander: Expander<'a>,
    grouping: Grouping,
    script: Script<'a>,
    /// How many int and float locals the current function has used up.
    declared: [u8; 2],
    /// The `if`, `while` or `else` on the line of code before, with the level of that line.
    awaits_body: Option<(Span, u32)>,
}

impl<'a> Parser<'a, '_> {
    #[inline(never)]
    fn line(&mut self, line: Line) {
        if line.level() == 0
            && (self.starts_with_type(line) || Header::is_on(self.source.text, line.span))
        {
            self.expander.forget_variables();
        }
        self.expander.read(line);
        if self.expander.has_string {
            self.note_strings(line);
        }
        let Some(first) = self.expander.tokens.first() else {
            return;
        };
        let declared_type = if first.kind == Kind::Name {
            type_named(first.text)
        } else {
            None
        };
        self.check_body(line.level());
        match (line.level(), declared_type) {
            (0, _) => self.header(line, declared_type),
            (1, Some(kind)) => self.declaration(kind),
            _ => self.statement(line),
        }
    }

    fn starts_with_type(&self, line: Line) -> bool {
        type_named(
            Word::part(&self.source.words[line.span.start as usize..])
                .0
                .text,
        )
        .is_some()
    }

    fn note_strings(&mut self, line: Line) {
        let tokens = &self.expander.tokens;
        if let Some(strings) = self
            .script
            .strings
            .as_mut()
            .filter(|strings| line.level() > 0 && strings.len() < MAX_FILE_BYTES)
        {
            strings.extend(
                tokens
                    .iter()
                    .filter(|token| token.kind == Kind::String)
                    .map(|token| string_value(token.text)),
            );
        }
    }

    /// `[int | float] NAME ( int NAME, float NAME, ... )`
    fn header(&mut self, line: Line, result: Option<Type>) {
        self.report_oddities(false);
        let name_at = usize::from(result.is_some());
        let tokens = &self.expander.tokens;
        let name = tokens.get(name_at).copied();
        let is_well_formed = tokens
            .get(name_at + 1)
            .is_some_and(|next| next.kind == Kind::Open);
        if !is_well_formed {
            self.diagnostics
                .push(bad_header(line, self.code_span(), self.source));
        }
        // After a stray line, the variables of the function around it are still wanted.
        let Some(name) = name.filter(|_| is_well_formed || result.is_some()) else {
            return;
        };
        if is_well_formed && !self.source.spells(name.span, name.text) {
            let message = format!(
                "`{}` is a macro, so it cannot name a function",
                self.written(name.span)
            );
            self.diagnostics
                .push(Diagnostic::at(codes::BAD_HEADER, name.span, message));
        }

        let first_statement = self.script.statements.len();
        self.declared = [0; 2];
        self.script.functions.push(Function {
            name: name.text,
            span: name.span,
            result: result.unwrap_or(Type::Int),
            variables: Vec::with_capacity(USUAL_VARIABLES),
            parameter_count: 0,
            statements: first_statement..first_statement,
        });
        let mut at = name_at + 2;
        while let [keyword, name, ..] = *self.expander.tokens.get(at..).unwrap_or_default() {
            at += 1;
            if let Some(kind) = type_named(keyword.text) {
                self.declare(name, kind);
                at += 1;
            }
        }
        if let Some(function) = self.script.functions.last_mut() {
            function.parameter_count = function.variables.len();
        }
    }

    /// `int NAME, NAME, ...` or the same with `float`. Every token but a comma counts as a name.
    fn declaration(&mut self, kind: Type) {
        self.report_oddities(false);
        let mut is_reported = false;
        for at in 1..self.expander.tokens.len() {
            let name = self.expander.tokens[at];
            if name.kind != Kind::Comma {
                // What follows the `=` of an initialiser is the same mistake.
                is_reported = is_reported || self.report_odd_name(name, kind);
                self.add_variable(name, kind);
            }
        }
    }

    fn declare(&mut self, name: Token<'a>, kind: Type) {
        self.report_odd_name(name, kind);
        self.add_variable(name, kind);
    }

    fn add_variable(&mut self, name: Token<'a>, kind: Type) {
        let number = self.declared[kind as usize];
        if number == LOCALS {
            let message = format!(
                "`{}` stays undefined: a function has only {LOCALS} {} variables",
                self.written(name.span),
                kind.name()
            );
            return self
                .diagnostics
                .push(Diagnostic::at(codes::IGNORED_TEXT, name.span, message));
        }
        self.declared[kind as usize] += 1;
        let variable = Variable::local(kind, number);
        // A property is in the game's table under a spelling that no script uses.
        let is_property = matches!(name.kind, Kind::Variable(Variable::Property { .. }));
        if !is_property && !self.expander.declare(name.text, variable) {
            self.diagnostics.push(macros::too_many(name.span));
        }
        if let Some(function) = self.script.functions.last_mut() {
            function.variables.push((name.text, variable));
        }
    }

    /// Warns if declaring `name` does something else than it seems to, and says whether it does.
    fn report_odd_name(&mut self, name: Token<'a>, kind: Type) -> bool {
        let is_replaced = !self.source.spells(name.span, name.text);
        let (written, declared) = (|| self.written(name.span), || escape::excerpt(name.text));
        let (message, help) = match (name.kind, kind) {
            (Kind::String, _) => (
                "this string is taken for a variable's name, and the game's linker cannot place it"
                    .into(),
                "a declaration holds only names",
            ),
            // Declaring a variable again only wastes a local.
            (Kind::Variable(Variable::Int(_)), Type::Int)
            | (Kind::Variable(Variable::Float(_)), Type::Float) => return false,
            // So does declaring a macro for a property, which goes on meaning the property.
            (Kind::Variable(Variable::Property { .. }) | Kind::Name, _)
                if is_replaced && name.text.contains(&b'.') =>
            {
                return false;
            }
            (Kind::Variable(_), _) if is_replaced => (
                format!(
                    "`{}` has a meaning already, and keeps it and its type",
                    written()
                ),
                "choose another name",
            ),
            _ if is_replaced => (
                format!(
                    "`{}` is a macro, so from here on `{}` names the new variable",
                    written(),
                    declared()
                ),
                "choose another name",
            ),
            _ if is_ordinary_name(name.text) && type_named(name.text).is_none() => return false,
            _ => (
                format!(
                    "`{}` is taken for a variable's name, and means that variable from here on",
                    written()
                ),
                "a type is followed only by names; assign values in statements of their own",
            ),
        };
        self.diagnostics
            .push(Diagnostic::at(codes::ODD_VARIABLE, name.span, message).with_help(help));
        true
    }

    fn statement(&mut self, line: Line) {
        let span = self.code_span();
        let is_broken = !self.expander.oddities.is_empty() && self.report_oddities(true);
        if line.indent > MAX_INDENT {
            let message = format!("a line can be indented by at most {MAX_INDENT} spaces");
            self.diagnostics
                .push(Diagnostic::at(codes::BAD_INDENT, span, message));
        }
        let mut statement = Statement {
            is_broken,
            ..self.new_statement(line, self.expander.tokens[0].kind, span)
        };
        self.group(&mut statement);
        let keyword = self
            .expander
            .tokens
            .iter()
            .find(|token| token.kind.opens_block());
        self.awaits_body = keyword.map(|token| (token.span, line.level()));
        self.add_statement(statement);
    }

    #[inline(always)]
    fn compiled_statement(&mut self, line: Line, first: Kind, span: Span) {
        self.check_body(line.level());
        if first.opens_block() {
            let keyword = match first {
                Kind::If => "if",
                Kind::Else => "else",
                _ => "while",
            };
            self.awaits_body = Some((
                Span {
                    end: span.start + keyword.len() as u32,
                    ..span
                },
                line.level(),
            ));
        }
        self.add_statement(Statement {
            is_compiled: true,
            ..self.new_statement(line, first, span)
        });
    }

    #[inline(always)]
    fn new_statement(&self, line: Line, first: Kind, span: Span) -> Statement {
        let start = self.script.nodes.len();
        Statement {
            level: line.level().min(MAX_LEVEL),
            span,
            first,
            nodes: start..start,
            lost: 0,
            is_broken: false,
            is_compiled: false,
        }
    }

    #[inline(always)]
    fn add_statement(&mut self, statement: Statement) {
        self.script.statements.push(statement);
        if let Some(function) = self.script.functions.last_mut() {
            function.statements.end += 1;
        }
    }

    /// Gives a statement its nodes by the game's full rules.
    #[inline(never)]
    fn group(&mut self, statement: &mut Statement) {
        let is_balanced = self.grouping.group(&mut self.expander.tokens);
        let tokens = &self.expander.tokens;
        if !is_balanced && !statement.is_broken {
            self.diagnostics.push(unbalanced(tokens));
            statement.is_broken = true;
        }
        if let Some(trap) = self.grouping.trap.filter(|_| !statement.is_broken) {
            self.diagnostics.push(trap_warning(trap, tokens));
        }
        let nodes = &mut self.script.nodes;
        let node = |position: u8, reach| Node {
            token: tokens[usize::from(position)],
            position,
            reach,
        };
        nodes.extend(
            self.grouping
                .order
                .iter()
                .map(|emitted| node(emitted.position, emitted.reach)),
        );
        statement.nodes.end = nodes.len();
        for position in self.grouping.lost(tokens.len()) {
            nodes.push(node(position as u8, 0));
            statement.lost += 1;
        }
    }

    /// Checks that a line of this level gives a body to any `if`, `while` or `else` before it.
    #[inline(always)]
    fn check_body(&mut self, level: u32) {
        if let Some((span, _)) = self.awaits_body.take().filter(|&(_, outer)| level <= outer) {
            let error = Diagnostic::at(
                codes::MISSING_BODY,
                span,
                format!("this `{}` has no body", self.written(span)),
            );
            self.diagnostics.push(
                error.with_help("put the body on the next line, indented by two more spaces"),
            );
        }
    }

    /// Reports what was odd about the line's tokens, and says whether there was an error.
    fn report_oddities(&mut self, with_warnings: bool) -> bool {
        let mut has_error = false;
        for &(oddity, span) in &self.expander.oddities {
            let diagnostic = oddity.diagnostic(span);
            has_error |= diagnostic.is_error();
            if with_warnings || diagnostic.is_error() {
                self.diagnostics.push(diagnostic);
            }
        }
        has_error
    }

    /// The line without its comment.
    fn code_span(&self) -> Span {
        let tokens = &self.expander.tokens;
        tokens[0].span.to(tokens[tokens.len() - 1].span)
    }

    fn written(&self, span: Span) -> String {
        escape::excerpt(&self.source.text[span.range()])
    }
}

#[cold]
fn bad_header(line: Line, span: Span, source: &Source<'_>) -> Diagnostic {
    let after_tab = line.indent > 0 && source.text[line.span.start as usize - 1] == b'\t';
    let help = if after_tab {
        "a tab counts as one space, and each level takes two"
    } else if Word::part(&source.words[span.start as usize..]).0.text == b"VOID" {
        "the language has no `void`; write `int`, or no type at all"
    } else {
        "a header looks like `int Name(int a, float b)`; a statement is indented by two spaces"
    };
    Diagnostic::at(
        codes::BAD_HEADER,
        span,
        "expected a function header, since this line is not indented",
    )
    .with_help(help)
}

#[cold]
fn unbalanced(tokens: &[Token<'_>]) -> Diagnostic {
    let mut open = Vec::new();
    for token in tokens {
        if token.kind == Kind::Open {
            open.push(token.span);
        } else if token.kind == Kind::Close && open.pop().is_none() {
            let error = Diagnostic::at(codes::UNBALANCED, token.span, "this `)` closes nothing");
            return error.with_fix("remove it", token.span, "");
        }
    }
    let end = Span::gap(tokens[tokens.len() - 1].span.end);
    Diagnostic::at(
        codes::UNBALANCED,
        open.last().copied().unwrap_or(end),
        "this `(` is never closed",
    )
    .with_fix("close it on the same line", end, ")".repeat(open.len()))
}

#[cold]
fn trap_warning(trap: Trap, tokens: &[Token<'_>]) -> Diagnostic {
    let (Trap::LostGroup(at) | Trap::EarlyOperator(at)) = trap;
    let (span, operator) = (tokens[at].span, escape::excerpt(tokens[at].text));
    match trap {
        Trap::LostGroup(_) => {
            let message = format!(
                "this `{operator}` loses its precedence: the group is computed strictly from left to right"
            );
            Diagnostic::at(codes::LOST_GROUP, span, message)
                .with_help("put this operation in parentheses of its own")
        }
        Trap::EarlyOperator(_) => {
            let message = format!(
                "this `{operator}` runs before its operand is computed, so it acts on another value"
            );
            Diagnostic::at(codes::EARLY_OPERATOR, span, message)
                .with_help("put its operand in parentheses")
        }
    }
}
