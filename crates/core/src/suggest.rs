//! Finds the name that a misspelt one was meant to be.

/// The candidate nearest to `name`, whatever their letter case, if any is near enough to be meant.
pub fn nearest<'a>(
    name: &[u8],
    candidates: impl IntoIterator<Item = &'a [u8]>,
) -> Option<&'a [u8]> {
    let lower = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_ascii_lowercase();
    let allowed = (name.len() / 3).clamp(1, 3);
    let wanted = lower(name);
    candidates
        .into_iter()
        .filter(|candidate| {
            candidate.len().abs_diff(name.len()) <= allowed && candidate.len() <= 128
        })
        .map(|candidate| (strsim::osa_distance(&wanted, &lower(candidate)), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}
