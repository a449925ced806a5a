//! The state of code generation, and the file as a whole.

use super::Script;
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
use crate::syntax::{ExprId, StmtKind, Symbol, Symbols, Tree};
use bytewright_core::{Diagnostic, Diagnostics, Place, SourceMark, Span, codes, limits};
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
    /// An instruction that refers to it, with 0 for the opcode, and the length of that. The length is
    /// 0 until it is in the string table, and for a keyword or a constant.
    pub(super) shortcut: u32,
    pub(super) shortcut_length: u8,
}

const UNLISTED: u32 = u32::MAX;
const UNUSED: NameUse = NameUse {
    string: UNLISTED,
    keyword: Op::NONE,
    is_constant: false,
    callable: Callable::Unknown,
    shortcut: 0,
    shortcut_length: 0,
};

pub(super) struct Generator<'a> {
    pub(super) tree: &'a Tree,
    pub(super) symbols: &'a mut Symbols,
    pub(super) quirks: &'a mut Quirks,
    pub(super) diagnostics: &'a mut Diagnostics,
    /// Whether the tree is as written. If not, a missing loop may be the parser's doing.
    pub(super) is_parsed: bool,
    pub(super) code: Emitter,
    pub(super) names: Vec<NameUse>,
    pub(super) constants: Constants,
    /// The string table, each entry followed by a NUL.
    strings: Vec<u8>,
    string_count: u32,
    /// The entry and the heading of each function, by its name in the table.
    pub(super) functions: FxHashMap<Symbol, (u32, Span)>,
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
    /// Whether the code being written repeats an assignment's target.
    pub(super) is_repeating: bool,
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

pub(super) fn generate(
    tree: &Tree,
    symbols: &mut Symbols,
    quirks: &mut Quirks,
    source_map: bool,
    is_parsed: bool,
    diagnostics: &mut Diagnostics,
) -> Script {
    let mut generator = Generator {
        code: Emitter::with_capacity(tree.exprs().len()),
        names: vec![UNUSED; symbols.len()],
        strings: Vec::with_capacity(symbols.len() * 16 + 32),
        tree,
        symbols,
        quirks,
        diagnostics,
        is_parsed,
        constants: Constants::default(),
        string_count: 0,
        functions: FxHashMap::with_capacity_and_hasher(
            tree.top.len().min(1024),
            Default::default(),
        ),
        joined_classes: Vec::new(),
        source_map: source_map.then(Vec::new),
        marks_from: if source_map { 0 } else { Emitter::NEAR_LIMIT },
        pending: Vec::new(),
        pending_operators: Vec::new(),
        enclosing: Vec::with_capacity(8),
        left_depth: 0,
        is_repeating: false,
        reference: ReferenceState::default(),
    };
    generator.file();
    generator.finish()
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

    fn finish(self) -> Script {
        let far_span = self
            .reference
            .far_statement
            .or_else(|| Some(self.tree[*self.tree.top.last()?].span))
            .unwrap_or_default();
        let widen = self.code.has_far_jump()
            && !self
                .quirks
                .apply(Quirk::TruncateJumps, Span::gap(far_span.start));
        let is_too_large = self.is_too_large();
        // The reference lists first the functions whose name is also in the string table.
        let mut rows: Vec<_> = self
            .functions
            .iter()
            .map(|(&name, &(entry, _))| (self.names[name.index()].string, entry, name))
            .collect();
        rows.sort_unstable_by_key(|&(string, entry, _)| (string, entry));
        let functions: Vec<_> = rows
            .iter()
            .map(|&(_, entry, name)| Function {
                entry,
                name: self.symbols.text(name),
            })
            .collect();
        let code = self.code.finish(widen);
        let bytecode = Container {
            segments: &Segment::ALL,
            events: 0,
            functions: &functions,
            strings: &self.strings,
            code: &code,
            trailer: Container::TRAILER,
        }
        .to_bytes();
        if is_too_large || bytecode.len() > limits::SCRIPT_BYTES {
            let message = format!(
                "the bytecode would be larger than the limit of {} MiB",
                limits::SCRIPT_BYTES >> 20
            );
            self.diagnostics
                .push(Diagnostic::new(codes::TOO_LARGE, Place::File, message));
        }
        let mut joined_classes: Vec<_> = self
            .joined_classes
            .iter()
            .map(|&class| self.symbols.text(class).to_vec())
            .collect();
        joined_classes.sort_unstable();
        joined_classes.dedup();
        Script {
            npc: None,
            bytecode: Some(bytecode),
            joined_classes,
            source_map: self.source_map.unwrap_or_default(),
        }
    }

    /// Whether the output is past the size limit. What can multiply the output stops once it is.
    pub(super) fn is_too_large(&self) -> bool {
        self.code.size() + self.strings.len() > limits::SCRIPT_BYTES
    }

    /// The symbol for a text that the source need not hold.
    pub(super) fn intern(&mut self, text: &[u8]) -> Symbol {
        let symbol = self.symbols.intern(text);
        if symbol.index() == self.names.len() {
            self.names.push(UNUSED);
        }
        symbol
    }

    /// The index of a symbol in the string table, which it enters at its first use.
    #[inline(always)]
    pub(super) fn string_index(&mut self, symbol: Symbol) -> u32 {
        let known = &mut self.names[symbol.index()];
        if known.string == UNLISTED {
            known.string = self.string_count;
            self.string_count += 1;
            self.symbols.push_terminated(symbol, &mut self.strings);
        }
        known.string
    }

    /// Writes an instruction whose operand is a symbol.
    #[inline(never)]
    pub(super) fn symbol_op(&mut self, op: Op, symbol: Symbol) {
        self.inline_symbol_op(op, symbol);
    }

    #[inline(always)]
    pub(super) fn inline_symbol_op(&mut self, op: Op, symbol: Symbol) {
        let index = self.string_index(symbol);
        let operand = Encoded::string(index, Width::of_index(index));
        let known = &mut self.names[symbol.index()];
        if known.keyword == Op::NONE && !known.is_constant && operand.length < 4 {
            (known.shortcut, known.shortcut_length) =
                ((operand.bytes as u32) << 8, operand.length as u8 + 1);
        }
        self.code.write(Encoded::op(op).then(operand), 1, op);
    }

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
        if !self.is_repeating {
            self.diagnostics.push(diagnostic);
        }
    }
}
