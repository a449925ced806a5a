//! Finds a row of a constant table by its name. The index is built while compiling, so it costs
//! nothing at start-up.

const FREE: u16 = u16::MAX;

/// An open hash table of row numbers. It should have at least twice as many slots as rows.
pub(crate) struct WordIndex<const SLOTS: usize>([u16; SLOTS]);

impl<const SLOTS: usize> WordIndex<SLOTS> {
    pub(crate) const EMPTY: Self = Self([FREE; SLOTS]);

    pub(crate) const fn insert(&mut self, word: &str, row: usize) {
        let mut slot = hash(word.as_bytes()) % SLOTS;
        while self.0[slot] != FREE {
            slot = (slot + 1) % SLOTS;
        }
        self.0[slot] = row as u16;
    }

    /// The first row whose name, as `name_of` gives it, is `word`.
    #[inline(always)]
    pub(crate) fn find(
        &self,
        word: &[u8],
        name_of: impl Fn(usize) -> &'static str,
    ) -> Option<usize> {
        let mut slot = hash(word);
        loop {
            match self.0[slot % SLOTS] {
                FREE => return None,
                row if name_of(row.into()).as_bytes() == word => return Some(row.into()),
                _ => slot += 1,
            }
        }
    }
}

const fn hash(word: &[u8]) -> usize {
    match word {
        [] => 0,
        [first, ..] => {
            let (middle, last) = (word[word.len() / 2], word[word.len() - 1]);
            word.len() * 131 + *first as usize * 31 + middle as usize * 17 + last as usize * 5
        }
    }
}

/// The index of a constant table, whose rows have their names in the given field.
macro_rules! index_of {
    ($table:expr, $field:tt) => {{
        let (mut index, mut row) = ($crate::word_index::WordIndex::EMPTY, 0);
        while row < $table.len() {
            index.insert($table[row].$field, row);
            row += 1;
        }
        index
    }};
}
pub(crate) use index_of;
