//! Builds the compiler's syntax tree, one function after another.

use super::blocks;
use crate::asm::Lister;
use crate::bytecode::{Instruction, Module, Op, Operand, Properties, Type};
use crate::codes;
use crate::naming::MacroNames;
use crate::structure::{Obstacle, Program, Statements};
use crate::syntax::{
    Comment, Function, Kind, MAX_LEVEL, MAX_TOKENS, Node, Script, Statement, Token,
};
use bytewright_core::codes::NOT_STRUCTURED;
use bytewright_core::{Diagnostic, Diagnostics, Place, Span, escape};
use smallvec::SmallVec;
use std::fmt::Write;
use std::ops::Range;

pub(super) struct Lifter<'a> {
    module: &'a Module<'a>,
    /// A token for each entry of the string table.
    strings: &'a [Vec<u8>],
    program: &'a Program<'a>,
    macros: &'a MacroNames<'a>,
    script: Script<'a>,
    comments: Vec<Comment>,
    /// The end of the code of each statement that opens no block, with its index.
    statement_ends: Vec<(usize, usize)>,
    strays: Vec<Stray>,
    is_structured: bool,
}

/// A jump that leads past the end of the block around it.
struct Stray {
    statement: usize,
    target: u16,
    place: Place,
}

impl<'a> Lifter<'a> {
    pub(super) fn new(
        program: &'a Program<'a>,
        strings: &'a [Vec<u8>],
        macros: &'a MacroNames<'a>,
    ) -> Self {
        let module = program.module;
        Self {
            module,
            strings,
            program,
            macros,
            script: Script {
                nodes: Vec::with_capacity(module.instructions.len() * 5 / 4),
                ..Script::default()
            },
            comments: Vec::new(),
            statement_ends: Vec::new(),
            strays: Vec::new(),
            is_structured: true,
        }
    }

    /// Adds an entry of the function table, whose instructions are `body`.
    pub(super) fn function(
        &mut self,
        number: usize,
        body: Range<usize>,
        properties: &Properties,
        diagnostics: &mut Diagnostics,
    ) {
        let entry = self.module.functions[number];
        let first = self.script.statements.len();
        if let Err(obstacle) = self.body(number, body.clone(), diagnostics) {
            let message = format!(
                "`{}` is kept as commented assembly: {}",
                escape::excerpt(entry.name),
                obstacle.reason
            );
            diagnostics.push(Diagnostic::new(
                NOT_STRUCTURED,
                self.module
                    .place(body.start + obstacle.instruction, Some(entry.name)),
                message,
            ));
            self.keep_as_assembly(body, obstacle.reason, properties);
        }
        self.script.functions.push(Function {
            name: entry.name,
            span: Span::default(),
            result: entry.result(),
            variables: Vec::new(),
            parameter_count: entry.parameters().count(),
            odd_name: None,
            statements: first..self.script.statements.len(),
        });
    }

    /// The tree, its comments, and whether every function became statements.
    pub(super) fn finish(
        mut self,
        diagnostics: &mut Diagnostics,
    ) -> (Script<'a>, Vec<Comment>, bool) {
        self.statement_ends.sort_unstable();
        for stray in std::mem::take(&mut self.strays) {
            self.reproduce(stray, diagnostics);
        }
        self.comments.sort();
        (self.script, self.comments, self.is_structured)
    }

    /// Adds a function's statements, or nothing if it meets an obstacle.
    fn body(
        &mut self,
        number: usize,
        body: Range<usize>,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Obstacle> {
        let (code, end) = without_final_return(
            &self.module.instructions[body.clone()],
            self.module.functions[number].result(),
        )?;
        let found = self.program.statements(code)?;
        let node_count = |at: usize| {
            usize::from(!found.is_implied[at]) + usize::from(kind_of(&code[at]).is_store())
        };
        if let Some(long) = found
            .ranges
            .iter()
            .filter(|range| 2 * range.len() > MAX_TOKENS)
            .find(|&range| range.clone().map(node_count).sum::<usize>() > MAX_TOKENS)
        {
            return Err(Obstacle {
                instruction: long.start,
                reason: "an expression is too long for one line",
            });
        }
        let is_last = number + 1 == self.module.functions.len();
        for line in blocks::nest(code, &found.ranges, end, is_last)? {
            let range = found.ranges[line.statement].clone();
            let statement = self.script.statements.len();
            let (module, last) = (self.module, body.start + range.end - 1);
            let place = || module.place(last, Some(module.functions[number].name));
            let mut note = |code, fault: &str| {
                self.comments
                    .push((statement, format!("Bug in the original: {fault}.")));
                diagnostics.push(Diagnostic::new(code, place(), fault));
            };
            if line.is_unclosed && self.script.last_level == 0 {
                let fault = "the file ended inside this block, so skipping it jumps to offset 0";
                note(codes::OPEN_BLOCK, fault);
            }
            if code[range.start..range.end - 1]
                .iter()
                .any(|it| it.op.is_return())
            {
                let fault = "only the value next to `return` is returned, and the rest never runs";
                note(codes::EARLY_RETURN, fault);
            }
            if line.is_unclosed {
                self.script.last_level = line.level + 1;
            }
            if let Some(target) = line.stray_target {
                self.strays.push(Stray {
                    statement,
                    target,
                    place: place(),
                });
            }
            let end = line.opens.is_none().then(|| code[range.end - 1].end());
            self.statement_ends.extend(end.map(|end| (end, statement)));
            let first_node = self.script.nodes.len();
            self.expression(body.start, range, &found, line.opens);
            self.end_statement(first_node, line.level);
        }
        Ok(())
    }

    /// Adds the nodes of a statement in the function that starts at the instruction `first`.
    /// Its jump, if it has one, becomes the `keyword`.
    fn expression(
        &mut self,
        first: usize,
        range: Range<usize>,
        found: &Statements,
        keyword: Option<Kind>,
    ) {
        let mut first_nodes = SmallVec::<[usize; MAX_TOKENS]>::new();
        for at in range.clone() {
            first_nodes.push(self.script.nodes.len());
            if found.is_implied[at] {
                continue;
            }
            let instruction = &self.module.instructions[first + at];
            let reach = self.script.nodes.len() - first_nodes[found.starts[at] - range.start];
            let (kind, text) = match (instruction.operand, instruction.string) {
                (Operand::Jump(_), _) => (keyword.unwrap_or(Kind::If), &[][..]),
                (Operand::Call(call), _) => (Kind::Name, call.name),
                (_, Some(string)) => (Kind::String, self.strings[usize::from(string)].as_slice()),
                _ => {
                    let name = self.macros.at(first + at).unwrap_or_default();
                    (kind_of(instruction), name.as_bytes())
                }
            };
            self.node(kind, text, if kind.is_function() { reach } else { 0 });
            if let (true, Operand::Variable(target)) = (kind.is_store(), instruction.operand) {
                self.node(Kind::Variable(target), &[], 0);
            }
        }
    }

    fn node(&mut self, kind: Kind, text: &'a [u8], reach: usize) {
        let token = Token {
            kind,
            text,
            span: Span::default(),
        };
        self.script.nodes.push(Node {
            token,
            position: 0,
            reach: reach as u8,
        });
    }

    fn end_statement(&mut self, first_node: usize, level: u32) {
        let nodes = first_node..self.script.nodes.len();
        let first = self.script.nodes[nodes.end - 1].token.kind;
        self.script.statements.push(Statement {
            level,
            span: Span::default(),
            first,
            nodes,
            lost: 0,
            is_broken: false,
        });
    }

    /// Adds the code as a comment, and a `return 0` that keeps the rest of the script compiling.
    fn keep_as_assembly(&mut self, body: Range<usize>, reason: &str, properties: &Properties) {
        let lister = Lister {
            module: self.module,
            properties,
        };
        let mut comment = format!("Not decompiled: {reason}. The original code is:\n");
        for instruction in &self.module.instructions[body] {
            // Writing to a string cannot fail.
            _ = write!(comment, "  L{:04x}: ", instruction.offset);
            lister.instruction(&mut comment, instruction);
            comment.push('\n');
        }
        self.comments.push((self.script.statements.len(), comment));
        let first_node = self.script.nodes.len();
        self.node(Kind::Int(0), &[], 0);
        self.node(Kind::Return, &[], 1);
        self.end_statement(first_node, 1);
        self.is_structured = false;
    }

    /// Makes a stray jump the way it was made: by indenting the lines before its target too far.
    fn reproduce(&mut self, stray: Stray, diagnostics: &mut Diagnostics) {
        let (statement, target) = (stray.statement, stray.target);
        let mut note =
            format!("Bug in the original: skipping this block jumps to offset {target:#06x}.");
        let ends = &self.statement_ends;
        if let Ok(at) = ends.binary_search_by_key(&target.into(), |&(end, _)| end) {
            let first = self.indent_past(self.script.statements[statement].level, ends[at].1);
            let reason = format!(
                "Indented too far, to keep a stray jump to the end of this block ({target:#06x})."
            );
            self.comments.push((first, reason));
            note += "\nThe original end of the block is lost.";
        }
        self.comments.push((statement, note));
        let message = format!(
            "this jump leads out of its block, to {target:#06x}; comments in the source mark it"
        );
        diagnostics.push(Diagnostic::new(
            codes::RETARGETED_JUMP,
            stray.place,
            message,
        ));
    }

    /// Indents the statements up to `last` so that none of them is at `level`, and gives the first.
    fn indent_past(&mut self, level: u32, last: usize) -> usize {
        let Script {
            functions,
            statements,
            ..
        } = &mut self.script;
        let owner =
            &functions[functions.partition_point(|function| function.statements.end <= last)];
        // Stopping at the deepest level bounds how often one statement can be visited.
        let before = statements[owner.statements.start..=last]
            .iter()
            .rev()
            .take_while(|statement| (level..MAX_LEVEL).contains(&statement.level));
        let first = last + 1 - before.count().max(1);
        for statement in &mut statements[first..=last] {
            statement.level = (statement.level.max(level) + 1).min(MAX_LEVEL);
        }
        first
    }
}

/// The code without the `return 1` that the compiler adds, and the offset of that return.
fn without_final_return<'c, 'a>(
    code: &'c [Instruction<'a>],
    result: Type,
) -> Result<(&'c [Instruction<'a>], u16), Obstacle> {
    let added = (Operand::one(result), Op::returning(result));
    match code {
        [] => Ok((code, 0)),
        [rest @ .., one, last] if (one.operand, last.op) == added => Ok((rest, one.offset)),
        [.., last] if last.op.is_return() => Ok((code, last.end() as u16)),
        _ => Err(Obstacle {
            instruction: code.len() - 1,
            reason: "it does not end in a return",
        }),
    }
}

/// The token for an instruction, short of what its context decides.
fn kind_of(instruction: &Instruction<'_>) -> Kind {
    match (instruction.op, instruction.operand) {
        (_, Operand::Int(value, _)) => Kind::Int(value),
        (_, Operand::Float(bits)) => Kind::Float(bits),
        (_, Operand::FloatOne) => Kind::FloatOne,
        (Op::PUSH, Operand::Variable(variable)) => Kind::Variable(variable),
        (op, _) if op.is_return() => Kind::Return,
        (op, _) if op.is_builtin() => Kind::Builtin(op),
        (op, _) => Kind::Operator(op.int_twin()),
    }
}
