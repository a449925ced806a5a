//! Names the instructions that something leads to.

use crate::bytecode::Module;
use rustc_hash::FxHashMap;
use std::collections::HashSet;

/// Every jump to a label repeats it, so a longer name could make a small file list as gigabytes.
const LONGEST_LABEL: usize = 100;

/// The labels of a listing: a function's name at its entry, else `L` and the index.
pub(super) struct Labels<'a> {
    /// One flag for each instruction, and one for the end of the code.
    needed: Vec<bool>,
    named: FxHashMap<usize, &'a str>,
}

impl<'a> Labels<'a> {
    pub(super) fn of(module: &Module<'a>) -> Self {
        let mut needed = module.jump_targets();
        let (mut named, mut taken) = (FxHashMap::default(), HashSet::new());
        for function in &module.functions {
            if let Some(flag) = needed.get_mut(function.entry as usize) {
                *flag = true;
            }
            if let Some(name) = as_label(function.name).filter(|&name| taken.insert(name)) {
                named.entry(function.entry as usize).or_insert(name);
            }
        }
        Self { needed, named }
    }

    #[inline]
    pub(super) fn has(&self, index: usize) -> bool {
        self.needed.get(index) == Some(&true)
    }

    /// Appends the label of an instruction, or the bare index if that is outside the code.
    pub(super) fn push(&self, out: &mut Vec<u8>, index: usize) {
        if self.has(index) {
            if let Some(name) = self.named.get(&index) {
                return out.extend_from_slice(name.as_bytes());
            }
            out.push(b'L');
        }
        out.extend_from_slice(itoa::Buffer::new().format(index as u32).as_bytes());
    }

    pub(super) fn name(&self, index: usize) -> String {
        let mut name = Vec::new();
        self.push(&mut name, index);
        String::from_utf8(name).unwrap_or_default()
    }
}

/// A function's name, if it can be told from numbers, numbered labels and the words of the syntax.
fn as_label(name: &[u8]) -> Option<&str> {
    let is_word = name.len() <= LONGEST_LABEL
        && name
            .iter()
            .all(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'));
    let is_taken = matches!(
        name,
        [] | [b'0'..=b'9' | b'.', ..] | [b'L', b'0'..=b'9', ..] | b"text" | b"index"
    );
    str::from_utf8(name).ok().filter(|_| is_word && !is_taken)
}
