//! The letter case of functions, whose names bytecode keeps in upper case.
//!
//! A source that is at hand has the author's spelling. Otherwise a name that is made up of known
//! words gets a capital for each, and any other stays as it is.

use super::Neighbours;
use crate::archive::MemberName;
use crate::bytecode::{Op, SLOT_NAMES};
use crate::structure::Program;
use crate::syntax;
use bytewright_core::escape;
use rustc_hash::{FxHashMap, FxHashSet};

/// Words for names of functions, beside those of the built-ins and of the mod's macros.
const COMMON_WORDS: &str = "
    ai add all ammo apply area attached auto ball bar bindings buttons buy can center change check
    child close cloud collect container controls copy correct count create current death defeat
    delete destroy difficulty display draw drop effect entry equip eye fade failed find fix flags
    focus force free from full game gates generate get give has health help helper highlight icon if
    init inventory is line list load location lock loop lose make max min modify move needs new next
    num of off okay on open overlay player potions preview put read register reload remove reset
    respawn restore restrict restricted row safe save sell set shop show sight slot smoke spark
    spells splash start stat stats status stop swap take teleport test texture tile title to trail
    treasure unlock unused up update usage use valid vector vertical volume will work write xy xyz";

/// Words that stay in capitals.
const ACRONYMS: [&[u8]; 3] = [b"AI", b"XY", b"XYZ"];

/// No word is longer, which bounds the search.
const MAX_WORD: usize = 16;

/// A source's names of functions, by their upper case.
pub(super) type Spellings = FxHashMap<Vec<u8>, String>;

/// Words in upper case.
pub(super) type Words = FxHashSet<Vec<u8>>;

pub(crate) struct Speller<'a> {
    pub(crate) program: &'a Program<'a>,
    pub(crate) file_name: Option<&'a str>,
    pub(crate) neighbours: &'a dyn Neighbours,
}

impl Speller<'_> {
    /// The spelling of `NAME` or `FILE.NAME`, as the file being decompiled means it.
    pub(crate) fn spell(&self, name: &[u8]) -> String {
        let start = memchr::memchr(b'.', name).map_or(0, |dot| dot + 1);
        let (file, function) = name.split_at(start);
        let is_fast = |known: &&&str| known.as_bytes().eq_ignore_ascii_case(function);
        let spelling = (self.written(name, function))
            .or_else(|| SLOT_NAMES.iter().find(is_fast).map(|&known| known.into()))
            .or_else(|| self.composed(function))
            .unwrap_or_else(|| escape::printable(function));
        escape::printable(file) + &spelling
    }

    fn written(&self, call: &[u8], function: &[u8]) -> Option<String> {
        let source = match self.program.scope.file_of(call) {
            Some(stem) => MemberName::new(stem, b"SRC")?,
            None => MemberName::new(&crate::surroundings::stem(self.file_name?), b"SRC")?,
        };
        let text = self.neighbours.file(source)?;
        let read = || {
            let names = syntax::function_names(text).into_iter();
            names
                .map(|name| (name.to_ascii_uppercase().into(), name))
                .collect()
        };
        let spellings = self
            .program
            .surroundings
            .knowledge()
            .spellings
            .get(source, read);
        // Decompiled source knows no better than we do.
        let is_informative = |name: &&String| name.as_bytes() != function;
        spellings.get(function).filter(is_informative).cloned()
    }

    /// The name as the fewest known words, if it is made of such.
    fn composed(&self, name: &[u8]) -> Option<String> {
        let words = self
            .program
            .surroundings
            .knowledge()
            .words
            .get_or_init(|| self.words());
        let name = Some(name).filter(|name| name.len() <= 8 * MAX_WORD)?;
        // For each place, the number of words from there on, and where the first of them ends.
        let mut best = vec![None; name.len() + 1];
        best[name.len()] = Some((0, 0));
        for start in (0..name.len()).rev() {
            let ends = (start + 1..=name.len().min(start + MAX_WORD)).rev();
            let is_word = |&end: &usize| {
                let word = &name[start..end];
                best[end].is_some() && (words.contains(word) || word.iter().all(u8::is_ascii_digit))
            };
            let choices = ends
                .filter(is_word)
                .filter_map(|end| Some((best[end]?.0 + 1, end)));
            best[start] = choices.min_by_key(|&(count, _)| count);
        }
        let (mut spelling, mut start) = (name.to_ascii_lowercase(), 0);
        while start < name.len() {
            let end = best[start]?.1;
            let capitals = if ACRONYMS.contains(&&name[start..end]) {
                end
            } else {
                start + 1
            };
            spelling[start..capitals].make_ascii_uppercase();
            start = end;
        }
        Some(escape::printable(&spelling))
    }

    fn words(&self) -> Words {
        let macros = self.program.surroundings.defines().macros.names();
        // These two families run their words together.
        let is_spaced = |name: &&[u8]| !name.starts_with(b"SYS_") && !name.starts_with(b"FAST_");
        let of_macros = macros
            .filter(is_spaced)
            .flat_map(|name| name.split(|&byte| byte == b'_'));
        let built_ins = Op::all()
            .filter(|op| op.is_builtin())
            .map(|op| op.row().source);
        let of_functions = built_ins.chain(SLOT_NAMES).flat_map(|name| {
            name.as_bytes()
                .chunk_by(|_, next| !next.is_ascii_uppercase())
        });
        let found = of_macros.chain(of_functions).filter(|word| word.len() > 2);
        let common = COMMON_WORDS.split_ascii_whitespace().map(str::as_bytes);
        found
            .chain(common)
            .map(<[u8]>::to_ascii_uppercase)
            .collect()
    }
}
