//! The order in which the official compiler's hash tables give back their keys.

use std::collections::VecDeque;

/// The table's sizes. It grows when it is full, which reverses the keys that it holds.
const BUCKETS: [usize; 3] = [32, 256, 2048];

/// The most keys for which any output of that compiler is known.
pub(super) const MOST_KNOWN: usize = BUCKETS[1];

/// The hash of a key that is given in pieces.
pub(super) fn hash<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> usize {
    let bytes = pieces.into_iter().flatten();
    bytes.fold(5381, |hash: usize, byte| {
        hash.wrapping_mul(17) ^ usize::from(byte.to_ascii_lowercase())
    })
}

/// Arranges entries, which come with their keys' hashes in the order of arrival.
pub(super) fn arrange<T>(arrivals: impl Iterator<Item = (usize, T)>) -> impl Iterator<Item = T> {
    let (mut entries, mut size) = (VecDeque::new(), 0);
    for entry in arrivals {
        if entries.len() == BUCKETS[size] && size + 1 < BUCKETS.len() {
            entries.make_contiguous().reverse();
            size += 1;
        }
        entries.push_front(entry);
    }
    entries
        .make_contiguous()
        .sort_by_key(|(hash, _)| hash % BUCKETS[size]);
    entries.into_iter().map(|(_, entry)| entry)
}
