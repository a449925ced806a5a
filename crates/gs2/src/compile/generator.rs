//! The state of code generation, and the file as a whole.

use super::Script;
use super::assignment::Repeats;
use super::call::Callable;
use super::constants::Constants;
use super::emitter::Emitter;
use super::expression::Pending;
use super::function::Skips;
use super::jump::Enclosing;
use super::logic::PendingOperator;
use super::shared_exits::SharedExits;
use super::statement::Position;
use crate::bytecode::{Container, Encoded, Function, Op, Segment, Width};
use crate::quirk::{Quirk, Quirks};
use crate::syntax::{ExprId, StmtKind, Symbol, Symbols, Syntax, Tree, clear_for};
use bytewright_core::{Diagnostic, Diagnostics, SourceMark, Span, limits};
use rustc_hash::FxHashMap;

/// What is known about one symbol.
#[derive(Clone, Copy)]
pub(super) struct NameUse {
    /// Its index in the string table, or `UNLISTED`.
    string: u32,
    /// The instruction that it stands for as `this` or `true` does, or `Op::NONE`.
    pub(super) keyword: Op,
    pub(super) is_constant: bool,
    /// What it is as a callee, once that has been looked up.
    pub(super) callable: Callable,
    /// Whether it may stand for something else: a constant, an enum, or a text that has gained signs.
    pub(super) is_special: bool,
    /// Whether a function has it as its name in the table.
    pub(super) is_function: bool,
}

impl NameUse {
    /// Its index in a string table that has `count` entries, which it joins if it is not among them.
    #[inline(always)]
    pub(super) fn enter(&mut self, count: &mut u32) -> u32 {
        if self.string == UNLISTED {
            self.string = *count;
            *count += 1;
        }
        self.string
    }
}

const UNLISTED: u32 = u32::MAX;
const UNUSED: NameUse = NameUse {
    string: UNLISTED,
    keyword: Op::NONE,
    is_constant: false,
    callable: Callable::Unknown,
    is_special: false,
    is_function: false,
};

pub(super) struct Generator<'a> {
    pub(super) tree: &'a Tree,
    pub(super) symbols: &'a mut Symbols,
    pub(super) quirks: &'a mut Quirks,
    pub(super) diagnostics: &'a mut Diagnostics,
    /// Whether the tree is as written. If not, a missing loop may be the parser's doing.
    pub(super) is_parsed: bool,
    /// The most bytecode that the script may have.
    room: usize,
    pub(super) code: Emitter,
    pub(super) names: Vec<NameUse>,
    pub(super) constants: Constants,
    pub(super) string_count: u32,
    /// The name in the table, the entry and the heading of each function.
    pub(super) functions: Vec<(Symbol, u32, Span)>,
    /// The size of the function table so far.
    pub(super) table_bytes: usize,
    pub(super) joined_classes: Vec<Symbol>,
    source_map: Option<Vec<SourceMark>>,
    /// The first address at which it matters where the code comes from.
    marks_from: u32,
    /// Expressions whose leftmost operand is being written.
    pub(super) pending: Vec<Pending>,
    pub(super) pending_operators: Vec<PendingOperator>,
    pub(super) enclosing: Vec<Enclosing>,
    /// How deep assignments and postfix operators are stacked on their left, which the parser reads in a loop.
    pub(super) left_depth: usize,
    pub(super) repeats: Repeats,
    pub(super) reference: ReferenceState,
}

/// What only the reference's quirks keep track of.
#[derive(Default)]
pub(super) struct ReferenceState {
    pub(super) exits: SharedExits,
    /// Whether the next plain assignment copies its target.
    pub(super) owes_copy: bool,
    /// How many minus signs the text of a literal has gained.
    pub(super) negations: FxHashMap<Symbol, usize>,
    /// The calls whose result is dropped at once, innermost last.
    pub(super) popped_calls: Vec<ExprId>,
    /// The first statement past the reach of a two-byte jump.
    far_statement: Option<Span>,
}

/// The generator's memory, which serves again for the next script.
#[derive(Default)]
pub(super) struct Buffers {
    code: Emitter,
    names: Vec<NameUse>,
    order: Vec<u32>,
    strings: Vec<u8>,
    functions: Vec<(Symbol, u32, Span)>,
    pending: Vec<Pending>,
    pending_operators: Vec<PendingOperator>,
    enclosing: Vec<Enclosing>,
}

pub(super) fn generate(
    syntax: &mut Syntax,
    quirks: &mut Quirks,
    source_map: bool,
    is_parsed: bool,
    room: &mut usize,
    diagnostics: &mut Diagnostics,
    spare: Buffers,
) -> (Script, Buffers) {
    // The three stacks are empty again at the end of every script.
    let Buffers {
        mut code,
        mut names,
        mut order,
        mut strings,
        mut functions,
        pending,
        pending_operators,
        enclosing,
    } = spare;
    code.reset(syntax.tree.exprs().len());
    clear_for(&mut names, syntax.symbols.len() + 64);
    names.resize(syntax.symbols.len(), UNUSED);
    functions.clear();
    let mut generator = Generator {
        tree: &syntax.tree,
        symbols: &mut syntax.symbols,
        quirks,
        diagnostics,
        is_parsed,
        room: *room,
        code,
        names,
        constants: Constants::default(),
        string_count: 0,
        functions,
        table_bytes: 0,
        joined_classes: Vec::new(),
        source_map: source_map.then(Vec::new),
        marks_from: if source_map { 0 } else { Emitter::NEAR_LIMIT },
        pending,
        pending_operators,
        enclosing,
        left_depth: 0,
        repeats: Repeats::default(),
        reference: ReferenceState::default(),
    };
    generator.file();
    let script = generator.finish(&mut order, &mut strings);
    let size = script
        .as_ref()
        .and_then(|script| script.bytecode.as_ref())
        .map(Vec::len);
    *room = size.map_or(0, |size| *room - size.max(generator.size_so_far()));
    if script.is_none() {
        let error = limits::would_be_too_large("the bytecode", limits::SCRIPT_BYTES);
        generator.diagnostics.push(error);
    }
    let Generator {
        code,
        names,
        functions,
        pending,
        pending_operators,
        enclosing,
        ..
    } = generator;
    (
        script.unwrap_or_default(),
        Buffers {
            code,
            names,
            order,
            strings,
            functions,
            pending,
            pending_operators,
            enclosing,
        },
    )
}

impl Generator<'_> {
    fn file(&mut self) {
        let tree = self.tree;
        self.define_keywords();
        self.define_constants(&tree.declarations);
        // The jumps over the functions since the last top-level code that runs.
        let mut open_skips: Option<Skips> = None;
        let mut follows_function = false;
        for &statement in &tree.top {
            if let StmtKind::Function(function) = tree[statement].kind {
                let is_reachable = open_skips.is_none();
                let skips = *open_skips.get_or_insert_with(|| Skips {
                    past: self.code.label(),
                    past_duplicate: self.code.label(),
                });
                self.named_function(function, skips, is_reachable);
                follows_function = true;
                continue;
            }
            let start = self.code.address();
            self.statement(statement, Position::Listed);
            if self.code.address() > start
                && std::mem::take(&mut follows_function)
                && !self
                    .quirks
                    .apply(Quirk::SkipToEndOfFile, tree[statement].span)
                && let Some(skips) = open_skips.take()
            {
                self.code.bind_to(skips.past, start);
                self.code.bind_to(skips.past_duplicate, start);
            }
        }
        self.code.op(Op::RETURN);
        if let Some(skips) = open_skips {
            self.code.bind(skips.past);
        }
    }

    /// Puts the string table into `table`, each entry followed by a NUL.
    #[inline(never)]
    fn write_strings(&self, order: &mut Vec<u32>, table: &mut Vec<u8>) {
        clear_for(order, self.string_count as usize);
        order.resize(self.string_count as usize, 0);
        for (known, symbol) in self.names.iter().zip(0..) {
            if let Some(entry) = order.get_mut(known.string as usize) {
                *entry = symbol;
            }
        }
        self.symbols.write_terminated(order, table);
    }

    /// The script, unless it is past the size limit. The arguments are only memory to work in.
    fn finish(&mut self, order: &mut Vec<u32>, strings: &mut Vec<u8>) -> Option<Script> {
        if self.is_too_large() {
            return None;
        }
        // The closing return is always there.
        let is_empty = self.code.address() == 1;
        self.write_strings(order, strings);
        let far_span = self
            .reference
            .far_statement
            .or_else(|| Some(self.tree[*self.tree.top.last()?].span))
            .unwrap_or_default();
        let widen = self.code.has_far_jump()
            && !self
                .quirks
                .apply(Quirk::TruncateJumps, Span::gap(far_span.start));
        // The reference lists first the functions whose name is also in the string table.
        // They are in the order of their entries, which a stable sort keeps among the rest.
        self.functions
            .sort_by_key(|&(name, ..)| self.names[name.index()].string);
        let functions: Vec<_> = self
            .functions
            .iter()
            .map(|&(name, entry, _)| Function {
                entry,
                name: self.symbols.text(name),
            })
            .collect();
        let code = self.code.finish(widen);
        let bytecode = Container {
            segments: &Segment::ALL,
            events: 0,
            functions: &functions,
            strings,
            code,
            trailer: Container::TRAILER,
        }
        .to_bytes();
        if bytecode.len() >= self.room {
            return None;
        }
        let mut joined_classes: Vec<_> = self
            .joined_classes
            .iter()
            .map(|&class| self.symbols.text(class).to_vec())
            .collect();
        joined_classes.sort_unstable();
        joined_classes.dedup();
        Some(Script {
            npc: None,
            is_empty,
            deployed_bytecode: None,
            bytecode: Some(bytecode),
            joined_classes,
            source_map: self.source_map.take().unwrap_or_default(),
        })
    }

    /// Whether the output is past the size limit. What can multiply the output stops once it is.
    pub(super) fn is_too_large(&self) -> bool {
        self.size_so_far() >= self.room
    }

    /// At least how large the output will be. Half of the long texts may never enter it.
    fn size_so_far(&self) -> usize {
        (self.code.size() + self.table_bytes).max(self.symbols.long_bytes() / 2)
    }

    /// The symbol for a text that the source need not hold.
    #[inline(always)]
    pub(super) fn intern(&mut self, text: &[u8]) -> Symbol {
        let symbol = self.symbols.intern(text);
        if symbol.index() == self.names.len() {
            self.names.push(UNUSED);
        }
        symbol
    }

    /// The index of a symbol in the string table, which it enters at its first use.
    pub(super) fn string_index(&mut self, symbol: Symbol) -> u32 {
        self.names[symbol.index()].enter(&mut self.string_count)
    }

    /// Writes an instruction whose operand is a symbol.
    pub(super) fn symbol_op(&mut self, op: Op, symbol: Symbol) {
        let index = self.string_index(symbol);
        self.code.write(
            Encoded::op(op).then(Encoded::string(index, Width::of_index(index))),
            1,
            op,
        );
    }

    #[inline(always)]
    pub(super) fn text_op(&mut self, op: Op, text: &[u8]) {
        let symbol = self.intern(text);
        self.symbol_op(op, symbol);
    }

    /// Notes that the next instructions come from the source at `span`.
    #[inline(always)]
    pub(super) fn mark(&mut self, span: Span) {
        if self.code.address() >= self.marks_from {
            self.record_mark(span);
        }
    }

    #[cold]
    fn record_mark(&mut self, span: Span) {
        let instruction = self.code.address();
        if instruction >= Emitter::NEAR_LIMIT {
            self.reference.far_statement.get_or_insert(span);
        }
        if let Some(marks) = &mut self.source_map {
            marks.pop_if(|last| last.instruction == instruction);
            marks.push(SourceMark {
                instruction,
                offset: span.start,
            });
        }
    }

    /// Reports a finding, unless this code is a repeat and so has been reported already.
    #[cold]
    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        if !self.repeats.is_under_way() {
            self.diagnostics.push(diagnostic);
        }
    }
}
