//! Finds the name that a misspelt one was meant to be.

// A suggestion is a courtesy, so it must stay cheap however many names a script has.
const LONGEST_NAME: usize = 64;
const MOST_CANDIDATES: usize = 20_000;
const MOST_COMPARED: usize = 500;

/// The candidate nearest to `name`, whatever their letter case, if any is near enough to be meant.
pub fn nearest<'a>(
    name: &[u8],
    candidates: impl IntoIterator<Item = &'a [u8]>,
) -> Option<&'a [u8]> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let lower = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_ascii_lowercase();
    let allowed = (name.len() / 3).clamp(1, 3);
    let (wanted, own) = (lower(name), letters(name));
    // One edit takes at most one letter away and brings one in.
    let shares_letters = |other: u128| {
        let (gone, new) = (own & !other, other & !own);
        gone.count_ones().max(new.count_ones()) as usize <= allowed
    };
    let may_be_near = |candidate: &&[u8]| {
        candidate.len().abs_diff(name.len()) <= allowed && shares_letters(letters(candidate))
    };
    let likely = candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(may_be_near);
    likely
        .take(MOST_COMPARED)
        .map(|candidate| (strsim::osa_distance(&wanted, &lower(candidate)), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// One bit for each ASCII character in a name.
fn letters(name: &[u8]) -> u128 {
    let ascii = name.iter().filter(|byte| byte.is_ascii());
    ascii.fold(0, |bits, byte| bits | 1 << byte.to_ascii_lowercase())
}
