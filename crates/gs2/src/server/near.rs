//! Finds the names that are one edit from another, at a cost that does not grow with their number.

use super::Key;
use std::collections::BTreeMap;
use std::ops::Bound;

const LONGEST_NAME: usize = 64;

/// The keys that have one letter more or less than `name`, or another, or two swapped.
pub(super) fn keys<'a, T>(map: &'a BTreeMap<Key, T>, name: &[u8]) -> Vec<&'a [u8]> {
    let first_from = |start: &[u8]| {
        map.range::<[u8], _>((Bound::Included(start), Bound::Unbounded))
            .next()
            .map(|(key, _)| &key[..])
    };
    let mut found = Vec::new();
    for at in (0..=name.len()).take_while(|_| name.len() <= LONGEST_NAME) {
        let (start, rest) = name.split_at(at);
        if !first_from(start).is_some_and(|key| key.starts_with(start)) {
            break;
        }
        let mut look_up = |parts: &[&[u8]]| {
            found.extend(
                map.get_key_value(&parts.concat()[..])
                    .map(|(key, _)| &key[..]),
            )
        };
        let after = rest.get(1..).unwrap_or_default();
        look_up(&[start, after]);
        if let [first, second, tail @ ..] = rest {
            look_up(&[start, &[*second, *first], tail]);
        }
        // Only the letters that some key has in this place.
        let mut least = Some(0);
        while let Some(key) = least.and_then(|letter| first_from(&[start, &[letter]].concat()))
            && let Some(&[letter, ..]) = key.strip_prefix(start)
        {
            look_up(&[start, &[letter], rest]);
            look_up(&[start, &[letter], after]);
            least = letter.checked_add(1);
        }
    }
    found.retain(|&key| key != name);
    found
}
