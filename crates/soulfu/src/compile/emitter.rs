//! Collects the code, and puts the tables before it.
//!
//! The size of the tables is known only at the end. Until then, every offset counts from the
//! start of the code, and jumps and string sites are only noted.

use super::{Context, Script};
use crate::bytecode::{Function, MAX_FILE_BYTES, Module, Op, Operand, StringEntry, Width, write};
use crate::codes;
use crate::syntax::listed_strings;
use bytewright_core::{Diagnostic, Diagnostics, SourceMark, Span};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// Room for so much code for each line saves most files a reallocation.
const USUAL_LINE_BYTES: usize = 12;

pub(super) struct Emitter<'a> {
    pub(super) code: Vec<u8>,
    /// The strings of all statements, in the order of the text.
    pub(super) strings: Vec<StringUse<'a>>,
    /// The operand of each jump, and its target once it has one.
    jumps: Vec<(usize, Option<usize>)>,
    /// The start of the last body with each name, and where that name stands.
    functions: FxHashMap<&'a [u8], (usize, Span)>,
    /// Offsets in the code with their offsets in the source, if a source map is wanted.
    marks: Option<Vec<(usize, u32)>>,
    /// Offsets in the code with the tokens that gave it, if those are wanted.
    tokens: Option<Vec<(usize, Span)>>,
}

/// A string in a statement.
pub(super) struct StringUse<'a> {
    pub(super) text: Cow<'a, [u8]>,
    pub(super) span: Span,
    /// Where its push is, unless grouping lost it.
    pub(super) push: Option<usize>,
}

/// A jump that can be given a target, and later another.
#[derive(Clone, Copy)]
pub(super) struct JumpId(usize);

impl<'a> Emitter<'a> {
    pub(super) fn new(context: &Context<'a>) -> Self {
        let lines = context.source.lines.len().min(MAX_FILE_BYTES);
        let functions = context.headers.len();
        Self {
            code: Vec::with_capacity(USUAL_LINE_BYTES * lines),
            strings: Vec::with_capacity(lines / 4),
            jumps: Vec::with_capacity(lines / 2),
            functions: FxHashMap::with_capacity_and_hasher(functions, Default::default()),
            marks: context.detail.source_map.then(Vec::new),
            tokens: context.detail.tokens.then(Vec::new),
        }
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, op: Op, operand: Operand<'_>) {
        write::instruction(&mut self.code, op, operand);
    }

    /// Pushes a string, which is 0 until the game links the file.
    pub(super) fn push_string(&mut self, text: Cow<'a, [u8]>, span: Span) {
        let push = Some(self.code.len());
        self.strings.push(StringUse { text, span, push });
        self.emit(Op::PUSH, Operand::Int(0, Width::Long));
    }

    /// Puts an instruction without an operand into the statement being written.
    pub(super) fn insert(&mut self, at: usize, op: Op) {
        self.code.insert(at, op.byte());
        let pushes = self.strings.iter_mut().rev();
        for push in pushes.map_while(|string| string.push.as_mut().filter(|push| **push >= at)) {
            *push += 1;
        }
    }

    /// The jump that the code ends in.
    #[inline]
    pub(super) fn last_jump(&mut self) -> JumpId {
        self.jumps.push((self.code.len() - 2, None));
        JumpId(self.jumps.len() - 1)
    }

    #[inline]
    pub(super) fn jump(&mut self) -> JumpId {
        self.emit(Op::JUMP, Operand::Jump(0));
        self.last_jump()
    }

    #[inline]
    pub(super) fn set_target(&mut self, jump: JumpId, target: usize) {
        self.jumps[jump.0].1 = Some(target);
    }

    /// Starts a function here, and gives the place of an earlier one with its name.
    pub(super) fn start_function(&mut self, name: &'a [u8], span: Span) -> Option<Span> {
        let earlier = self.functions.insert(name, (self.code.len(), span));
        earlier.map(|(_, span)| span)
    }

    /// Notes that the code from the offset `at` on comes from the source at `span`.
    #[inline]
    pub(super) fn mark(&mut self, at: usize, span: Span) {
        if let Some(marks) = &mut self.marks {
            marks.push((at, span.start));
        }
    }

    /// Notes that the next code comes from the token at `span`.
    #[inline]
    pub(super) fn trace(&mut self, span: Span) {
        if let Some(tokens) = &mut self.tokens {
            tokens.push((self.code.len(), span));
        }
    }

    /// The whole file, unless it is too large. If the game `lists_as_used`, its string table is
    /// known to hold just the strings of the statements, in their order.
    pub(super) fn finish(
        mut self,
        context: &Context<'a>,
        lists_as_used: bool,
        diagnostics: &mut Diagnostics,
    ) -> Option<Script> {
        let listed = (!lists_as_used)
            .then(|| listed_strings(context.source, context.surroundings.defines()));
        let mut strings: Vec<_> = match &listed {
            Some(texts) => texts.iter().map(|it| StringEntry::unused(it)).collect(),
            None => self
                .strings
                .iter()
                .map(|it| StringEntry::unused(&it.text))
                .collect(),
        };
        let headers = context.headers.iter();
        let mut functions: Vec<_> = headers
            .map(|header| Function::unplaced(&header.name, &header.signature))
            .collect();
        let start = write::code_start(&functions, &strings);
        if start + self.code.len() > MAX_FILE_BYTES {
            return None;
        }
        let offset = |at: usize| (start + at) as u16;

        for &(site, target) in &self.jumps {
            if let Some(target) = target {
                write::patch(&mut self.code, site, offset(target));
            }
        }
        // Of several entries with one name the first gets the last body, and the others get none.
        for entry in &mut functions {
            let body = self.functions.remove(entry.name);
            entry.offset = body.map_or(0, |(at, _)| offset(at));
        }
        let mut slots = [0; 16];
        let mut free = listed.as_deref().map(free_entries);
        for (number, string) in self.strings.iter().enumerate() {
            let entry = free
                .as_mut()
                .map_or(Some(number), |free| free.get_mut(&*string.text)?.pop());
            let site = string.push.map(|push| offset(push + 1));
            match (entry, site) {
                (Some(entry), _) => strings[entry].site = site.unwrap_or(0),
                // Without an entry, the game writes the site to the start of the file.
                (None, Some(site)) => {
                    slots[0] = slots[0].max(site);
                    diagnostics.push(unlisted_string(string.span));
                }
                (None, None) => {}
            }
        }
        let bytecode = write::file(&slots, &functions, &strings, &self.code);
        let source_map = self.marks.map(|marks| source_map(&bytecode, &marks));
        let tokens = self.tokens.into_iter().flatten();
        Some(Script {
            regroupings: Vec::new(),
            reading: super::Reading::default(),
            tokens: tokens.map(|(at, span)| (offset(at), span)).collect(),
            bytecode,
            source_map: source_map.unwrap_or_default(),
        })
    }
}

/// The numbers of the entries with each text, the first last. A string takes the first free one.
fn free_entries(texts: &[Vec<u8>]) -> FxHashMap<&[u8], Vec<usize>> {
    let mut free: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (number, text) in texts.iter().enumerate().rev() {
        free.entry(&**text).or_default().push(number);
    }
    free
}

fn unlisted_string(span: Span) -> Diagnostic {
    let message = "this string gets no entry in the string table, \
                   so it is null at run time and overwrites the Spawn slot";
    Diagnostic::at(codes::UNLISTED_STRING, span, message).with_help(
        "define a macro that holds a string in DEFINE.TXT, and keep a `/` off the string's line",
    )
}

fn source_map(bytecode: &[u8], marks: &[(usize, u32)]) -> Vec<SourceMark> {
    let module = Module::read(bytecode, &mut Diagnostics::default()).unwrap_or_default();
    // An `else` or an empty function gives no code, and shares its offset with the next mark.
    let last_at_each_offset = marks.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
    last_at_each_offset
        .filter_map(|&(at, offset)| {
            Some(SourceMark {
                instruction: module.instruction_at((module.code_start + at) as u16)? as u32,
                offset,
            })
        })
        .collect()
}
