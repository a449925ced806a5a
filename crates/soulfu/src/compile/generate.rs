//! Walks the tree, and writes the code and the tables.

use super::blocks::{Blocks, Code};
use super::check::{self, Assigned};
use super::strings::{self, StringTable};
use super::types::Typing;
use super::{Context, Options, names, traps};
use crate::bytecode::{self, Call, MAX_FILE_BYTES, Op, Operand, Type, Width, too_large, write};
use crate::codes;
use crate::syntax::{Function, Header, Kind, MAX_TOKENS, Node, Statement};
use bytewright_core::{Diagnostic, Diagnostics, Place, Span};
use rustc_hash::FxHashMap;

/// Pairs of an offset in the file and the offset of its source.
pub(super) type Marks = Vec<(u16, u32)>;

/// The RUN file, which is meaningless if errors were reported. Gives `None` if it is too large.
pub(super) fn generate(
    context: Context<'_>,
    headers: &[Header],
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<(Vec<u8>, Marks)> {
    let texts = strings::collect(context);
    let strings = StringTable::new(&texts);
    let mut entries: Vec<_> = headers
        .iter()
        .map(|header| bytecode::Function {
            offset: 0,
            name: &header.name,
            signature: &header.signature,
        })
        .collect();
    let code = Code {
        bytes: Vec::with_capacity(
            context.compiled.code.len()
                + 3 * context.script.statements.len()
                + 6 * context.script.nodes.len()
                + Code::BLOCK_BYTES,
        ),
        start: write::code_start(&entries, &strings.entries),
    };
    let mut generator = Generator {
        context,
        diagnostics,
        code,
        strings,
        slots: [0; 16],
        marks: options.source_map.then(Vec::new),
        blocks: Blocks::default(),
        typing: Typing::new(),
        assigned: Assigned::default(),
        claims: Vec::new(),
        copied: Copied::default(),
    };
    generator.check_size(Span::default())?;
    let mut starts = generator.script()?;
    // Of several entries with one name the first gets the last body, and the others get none.
    for entry in &mut entries {
        entry.offset = starts.remove(entry.name).map_or(0, |(offset, _)| offset);
    }
    let file = write::file(
        &generator.slots,
        &entries,
        &generator.strings.entries,
        &generator.code.bytes,
    );
    Some((file, generator.marks.unwrap_or_default()))
}

struct Generator<'a, 'd> {
    context: Context<'a>,
    diagnostics: &'d mut Diagnostics,
    code: Code,
    strings: StringTable<'a>,
    slots: [u16; 16],
    marks: Option<Marks>,
    blocks: Blocks<'a>,
    typing: Typing,
    assigned: Assigned,
    /// The token position of each string in the statement, and its entry in the table.
    claims: Vec<(u8, Option<usize>)>,
    copied: Copied,
}

/// How much of what the shortcut compiled is in place.
#[derive(Default)]
struct Copied {
    statements: usize,
    bytes: usize,
    strings: usize,
}

impl<'a> Generator<'a, '_> {
    /// Generates all the code, and gives the offset and the place of each function's name.
    fn script(&mut self) -> Option<FxHashMap<&'a [u8], (u16, Span)>> {
        let script = self.context.script;
        if let Some(first) = script
            .functions
            .first()
            .filter(|first| first.statements.start > 0)
        {
            let warning = Diagnostic::at(
                codes::IGNORED_TEXT,
                script.statements[0].span,
                "code before the first function never runs",
            );
            self.diagnostics.push(warning);
            self.body(None, &script.statements[..first.statements.start], 1)?;
        }
        let mut starts =
            FxHashMap::with_capacity_and_hasher(script.functions.len(), Default::default());
        for (number, function) in script.functions.iter().enumerate() {
            if let Some((_, earlier)) =
                starts.insert(function.name, (self.code.offset(), function.span))
            {
                let message = format!(
                    "`{}` is defined twice; calls run this body with the first one's signature",
                    self.context.written(function.span)
                );
                let warning = Diagnostic::at(codes::DUPLICATE_FUNCTION, function.span, message);
                self.diagnostics
                    .push(warning.with_related(earlier, "this body never runs"));
            }
            let statements = &script.statements[function.statements.clone()];
            if number + 1 == script.functions.len() {
                self.body(Some(function), statements, script.last_level)?;
            } else if statements.is_empty() {
                let message = format!(
                    "`{}` has no statements, so calling it runs the next function",
                    self.context.written(function.span)
                );
                self.diagnostics.push(
                    Diagnostic::at(codes::EMPTY_FUNCTION, function.span, message)
                        .with_help("add `return 0`"),
                );
            } else {
                self.body(Some(function), statements, 1)?;
            }
        }
        if self.diagnostics.errors() == 0 {
            self.blocks.report_open(self.diagnostics);
        }
        Some(starts)
    }

    /// Generates statements, closes their blocks down to `last_level` and returns 1.
    fn body(
        &mut self,
        function: Option<&'a Function<'a>>,
        statements: &'a [Statement],
        last_level: u32,
    ) -> Option<()> {
        self.assigned = function.map(Assigned::of_parameters).unwrap_or_default();
        for statement in statements {
            self.blocks
                .before(statement, &mut self.code, self.diagnostics);
            self.mark(statement.span);
            let start = self.code.offset();
            let outcome = if statement.is_compiled {
                self.copy(statement);
                Some(())
            } else {
                self.statement(statement, function)
            };
            if outcome.is_none() {
                self.assigned.excuse(self.context.script.written(statement));
            }
            self.blocks
                .after(statement, outcome.map(|()| start), &self.code);
            self.check_size(statement.span)?;
        }
        self.blocks.end_function(last_level, &mut self.code);

        let span = function.map_or(Span::default(), |function| function.span);
        self.mark(span);
        let (one, op) = match function.map_or(Type::Int, |function| function.result) {
            Type::Int => (Operand::int(1), Op::RETURNINT),
            Type::Float => (Operand::FloatOne, Op::RETURNFLOAT),
        };
        write::instruction(&mut self.code.bytes, Op::PUSH, one);
        write::instruction(&mut self.code.bytes, op, Operand::None);
        self.check_size(span)
    }

    /// Puts the code of a statement that took the shortcut in its place.
    #[inline(always)]
    fn copy(&mut self, statement: &Statement) {
        let compiled = self.context.compiled;
        let (end, assigned) = compiled.statements[self.copied.statements];
        while let Some(&(token, push)) = compiled
            .strings
            .get(self.copied.strings)
            .filter(|&&(_, push)| push < end)
        {
            let entry = self.strings.claim(token);
            self.set_site(entry, push - self.copied.bytes, statement.span);
            self.copied.strings += 1;
        }
        self.code
            .append(&compiled.code[self.copied.bytes..], end - self.copied.bytes);
        (self.copied.statements, self.copied.bytes) = (self.copied.statements + 1, end);
        self.assigned.add_all(assigned);
    }

    /// Checks and generates a statement. Gives `None` if it has an error.
    #[inline(never)]
    fn statement(
        &mut self,
        statement: &'a Statement,
        function: Option<&'a Function<'a>>,
    ) -> Option<()> {
        let context = self.context;
        let nodes = context.script.emitted(statement);
        if statement.is_broken {
            return None;
        }
        let returns = function.map_or(Type::Int, |function| function.result);
        let summary = self.typing.infer(nodes, returns, &self.assigned, context);
        if (summary.is_none() || statement.lost > 0)
            && names::report_unknown(statement, function, context, self.diagnostics)
        {
            return None;
        }
        let summary = summary?;
        if !summary.is_plain || summary.balance != 1 {
            check::shape(statement, &self.typing.nodes, summary.balance, context)
                .map_err(|error| self.diagnostics.push(*error))
                .ok()?;
            self.assigned.follow(nodes, context, self.diagnostics);
        }

        let start = self.code.bytes.len();
        self.emit(statement);
        // The game looks only at the bytes, so another 0x43 in that place will do.
        let ends_in_jump =
            matches!(self.code.bytes[start..], [.., op, _, _] if op == Op::IFFALSEJUMP.byte());
        if matches!(statement.first, Kind::If | Kind::While) && !ends_in_jump {
            self.diagnostics.push(check::bad_condition(statement));
            return None;
        }
        if self.diagnostics.wants_warnings()
            && let Some(warning) = traps::find(statement, &self.typing.nodes, context)
        {
            self.diagnostics.push(warning);
        }
        Some(())
    }

    fn emit(&mut self, statement: &Statement) {
        self.claims.clear();
        if statement.lost > 0 {
            self.claim_strings(statement);
        }
        let nodes = self.context.script.emitted(statement);
        for (at, node) in nodes.iter().enumerate().take(MAX_TOKENS) {
            let typed = self.typing.nodes[at];
            if node.token.kind == Kind::String {
                self.place_string(node, statement);
            }
            let code = &mut self.code.bytes;
            match node.token.kind {
                Kind::Int(value) => write::operand(code, Operand::int(value)),
                Kind::Float(bits) => write::operand(code, Operand::Float(bits)),
                Kind::FloatOne => write::operand(code, Operand::FloatOne),
                Kind::String => write::operand(code, Operand::Int(0, Width::Long)),
                // A store's target is written like a push of it.
                Kind::Variable(variable) => write::operand(code, Operand::Variable(variable)),
                Kind::If | Kind::While => {
                    write::instruction(code, Op::IFFALSEJUMP, Operand::Jump(0))
                }
                Kind::Name => write::instruction(
                    code,
                    Op::CALLFUNCTION,
                    Operand::Call(Call {
                        words: [0; 4],
                        name: node.token.text,
                    }),
                ),
                Kind::Else => {}
                _ => code.push(typed.op.byte()),
            }
            if let Some(conversion) = typed.conversion() {
                code.push(conversion.byte());
            }
        }
    }

    /// Hands out table entries in the order of the text, which need not be that of the code.
    fn claim_strings(&mut self, statement: &Statement) {
        let written = self.context.script.written(statement);
        let strings = written
            .iter()
            .enumerate()
            .filter(|(_, node)| node.token.kind == Kind::String);
        self.claims
            .extend(strings.map(|(at, node)| (node.position, Some(at))));
        self.claims.sort_unstable();
        for (_, claim) in &mut self.claims {
            *claim = claim.and_then(|at| self.strings.claim(written[at].token.text));
        }
    }

    /// Points a string's entry at the push that is about to be written.
    #[inline(never)]
    fn place_string(&mut self, node: &Node<'_>, statement: &Statement) {
        if self.claims.is_empty() {
            self.claim_strings(statement);
        }
        let claim = self
            .claims
            .iter()
            .find(|(position, _)| *position == node.position);
        self.set_site(claim.and_then(|&(_, entry)| entry), 0, node.token.span);
    }

    /// Points an entry at a push that is `ahead` of the code so far.
    #[inline(always)]
    fn set_site(&mut self, entry: Option<usize>, ahead: usize, span: Span) {
        let site = self.code.offset().wrapping_add(ahead as u16 + 1);
        match entry {
            Some(entry) => self.strings.entries[entry].site = site,
            _ => {
                // Without an entry, the game writes the site to the start of the file.
                self.slots[0] = site;
                let message = "this string gets no entry in the string table, so it is null at run time and overwrites the Spawn slot";
                let help = "a macro that holds a string must be defined in DEFINE.TXT";
                self.diagnostics
                    .push(Diagnostic::at(codes::UNLISTED_STRING, span, message).with_help(help));
            }
        }
    }

    fn mark(&mut self, span: Span) {
        if let Some(marks) = &mut self.marks {
            marks.push((self.code.offset(), span.start));
        }
    }

    #[inline(always)]
    fn check_size(&mut self, span: Span) -> Option<()> {
        if self.code.start + self.code.bytes.len() <= MAX_FILE_BYTES {
            return Some(());
        }
        self.diagnostics
            .push(too_large(Place::Text(span)).with_help("move some functions to another script"));
        None
    }
}
