//! Goes through the lines of a script, and starts and ends its functions.

use super::blocks::{Blocks, Outcome};
use super::check::Assigned;
use super::emitter::Emitter;
use super::names::Reported;
use super::types::Typing;
use super::{Context, Reading, Script};
use crate::bytecode::{MAX_FILE_BYTES, Op, Operand, Type, too_large};
use crate::codes;
use crate::syntax::{Kind, Line, Parsed, Parser};
use bytewright_core::{Diagnostic, Diagnostics, Place, Span};

/// The RUN file, which is meaningless if errors were reported. Gives `None` if it is too large.
pub(super) fn generate<'a>(
    context: &'a Context<'a>,
    diagnostics: &mut Diagnostics,
) -> Option<Script> {
    let generator = Generator {
        context,
        diagnostics,
        parser: Parser::new(
            context.source,
            context.surroundings.defines(),
            context.macros,
        ),
        emitter: Emitter::new(context),
        blocks: Blocks::new(context.source),
        typing: Typing::new(),
        body: Body::new(Type::Int, None, Assigned::default()),
        has_gaps: false,
    };
    let script = generator.script();
    if script.is_none() {
        let error = too_large(Place::File).with_help("move some functions to another script");
        diagnostics.push(error);
    }
    script
}

pub(super) struct Generator<'a, 'd> {
    pub(super) context: &'a Context<'a>,
    pub(super) diagnostics: &'d mut Diagnostics,
    pub(super) parser: Parser<'a>,
    pub(super) emitter: Emitter<'a>,
    pub(super) blocks: Blocks<'a>,
    pub(super) typing: Typing,
    pub(super) body: Body,
    /// Whether a statement gave no code.
    has_gaps: bool,
}

/// The function being compiled, or the lines before the first.
pub(super) struct Body {
    pub(super) returns: Type,
    /// Where the function's name stands.
    name: Option<Span>,
    pub(super) assigned: Assigned,
    pub(super) reported: Reported,
}

impl Body {
    fn new(returns: Type, name: Option<Span>, assigned: Assigned) -> Self {
        Self {
            returns,
            name,
            assigned,
            reported: Reported::default(),
        }
    }
}

impl Generator<'_, '_> {
    /// Gives `None` if the script is too large.
    fn script(mut self) -> Option<Script> {
        let source = self.context.source;
        if source.has_too_many_lines() {
            return None;
        }
        // The shortcut makes no tokens.
        let takes_shortcut = !self.context.detail.tokens;
        for &line in &source.lines {
            if line.follows_comment {
                self.parser.expander.pass_over(0, true);
            }
            if !(takes_shortcut && self.body.name.is_some() && self.shortcut(line)) {
                self.line(line)?;
            }
            if self.emitter.code.len() > MAX_FILE_BYTES {
                return None;
            }
        }
        self.blocks.check_body(0, self.diagnostics);
        let statement_level = self.blocks.level();
        self.end_body(source.last_level);
        if self.diagnostics.errors() == 0 {
            if self.body.name.is_none() {
                self.diagnostics.push(no_function());
            }
            self.blocks.report_open(self.diagnostics);
        }
        let lists_as_used = self.parser.expander.strings_are_certain();
        let script = self
            .emitter
            .finish(self.context, lists_as_used, self.diagnostics)?;
        Some(Script {
            regroupings: self.parser.regroupings,
            reading: Reading {
                slash_comments: self.parser.expander.slash_comments,
                statement_level,
                has_gaps: self.has_gaps,
            },
            ..script
        })
    }

    /// Parses and compiles a line. Gives `None` if the script is too large.
    #[inline(never)]
    fn line(&mut self, line: Line) -> Option<()> {
        match self.parser.line(line, self.diagnostics) {
            Parsed::TooLarge => return None,
            Parsed::Empty => {}
            Parsed::Declaration => self.blocks.check_body(1, self.diagnostics),
            Parsed::Header => {
                self.blocks.check_body(0, self.diagnostics);
                self.start_function();
            }
            Parsed::Statement(statement) => {
                if self.body.name.is_none() && !self.blocks.has_statements() && !statement.is_broken
                {
                    let message = "code before the first function never runs";
                    let warning = Diagnostic::at(codes::IGNORED_TEXT, statement.span, message);
                    self.diagnostics.push(warning);
                }
                if line.level() == 0 {
                    // Its level is anyone's guess, so it must not disturb the blocks around it.
                    self.blocks.skip_stray_line();
                    self.body
                        .assigned
                        .excuse(self.parser.script.written(&statement));
                    return Some(());
                }
                let start = self.start_statement(statement.level, statement.first, line);
                let is_sound = self.statement(&statement);
                self.has_gaps |= !is_sound;
                let tokens = self.parser.script.written(&statement).iter();
                let keyword = tokens.filter(|node| node.token.kind.opens_block());
                self.end_statement(Outcome {
                    level: statement.level,
                    span: statement.span,
                    first: statement.first,
                    keyword: keyword.map(|node| node.token.span).min(),
                    start: is_sound.then_some(start),
                });
            }
        }
        Some(())
    }

    /// Closes the blocks that end before a statement, and gives the offset of its code.
    /// Doing so twice for one statement does no harm.
    #[inline(always)]
    pub(super) fn start_statement(&mut self, level: u32, first: Kind, line: Line) -> usize {
        self.blocks.check_body(level, self.diagnostics);
        let else_span = (first == Kind::Else).then_some(line.span);
        self.blocks.close(level, else_span, &mut self.emitter);
        self.emitter.code.len()
    }

    #[inline(always)]
    pub(super) fn end_statement(&mut self, outcome: Outcome) {
        if let Some(start) = outcome.start {
            self.emitter.mark(start, outcome.span);
        }
        self.blocks
            .follow(outcome, &mut self.emitter, self.diagnostics);
    }

    /// Ends the function before, and starts the one whose header was just read.
    fn start_function(&mut self) {
        let source = self.context.source;
        if self.blocks.has_statements() {
            self.end_body(1);
        } else if let Some(span) = self.body.name {
            let message = format!(
                "`{}` has no statements, so calling it runs the next function",
                source.excerpt(span)
            );
            let warning = Diagnostic::at(codes::EMPTY_FUNCTION, span, message);
            self.diagnostics.push(warning.with_help("add `return 0`"));
        }
        let Some(function) = self.parser.script.functions.last() else {
            return;
        };
        let parameters = Assigned::of_parameters(function);
        self.body = Body::new(function.result, Some(function.span), parameters);
        if let Some(earlier) = self.emitter.start_function(function.name, function.span) {
            let message = format!(
                "`{}` is defined twice; calls run this body with the first one's signature",
                source.excerpt(function.span)
            );
            let warning = Diagnostic::at(codes::REDEFINED_FUNCTION, function.span, message);
            self.diagnostics
                .push(warning.with_related(earlier, "this body never runs"));
        }
    }

    /// Closes the blocks down to `level`, and returns 1.
    fn end_body(&mut self, level: u32) {
        let emitter = &mut self.emitter;
        self.blocks.end_function(level, emitter);
        emitter.mark(emitter.code.len(), self.body.name.unwrap_or_default());
        emitter.emit(Op::PUSH, Operand::one(self.body.returns));
        emitter.emit(Op::returning(self.body.returns), Operand::None);
    }
}

fn no_function() -> Diagnostic {
    Diagnostic::new(
        codes::BAD_FUNCTION_HEADER,
        Place::File,
        "the script has no function",
    )
    .with_help("start one with a line like `int Spawn()`")
}
