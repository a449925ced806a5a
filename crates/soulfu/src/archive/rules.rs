//! What the game asks of an archive as a whole.

use super::write::size_of_archive;
use super::{Archive, DECODED, Member, MemberName};
use crate::codes;
use bytewright_core::{Code, Diagnostic, Diagnostics, Place, limits};
use rustc_hash::FxHashSet;

/// An index entry has three bytes for the size.
pub const MAX_MEMBER_BYTES: usize = (1 << 24) - 1;

/// The entries that the game can add to its index, and the size of that index.
const SPARE_ENTRIES: usize = 2048;
const ALL_ENTRIES: usize = 6144;

/// What the game reads before it runs any script, and what happens if that is missing.
const ESSENTIALS: [(&str, &str); 4] = [
    ("CONFIG.DAT", "exits at once"),
    ("DEFINE.TXT", "exits at once"),
    ("RANDOM.DAT", "exits at once"),
    ("WSTART.RUN", "starts with no menu"),
];

/// The most names in one message.
const LISTED_NAMES: usize = 5;

/// Checks the names and sizes of an archive's members, in the order of its index.
pub fn check_index(members: &[(MemberName, usize)], diagnostics: &mut Diagnostics) {
    let mut report = |code: &'static Code, message: String| {
        diagnostics.push(Diagnostic::new(code, Place::File, message));
    };
    let size_of = |file_name| {
        let wanted = MemberName::of_file(file_name).ok()?;
        Some(members.iter().find(|(name, _)| *name == wanted)?.1)
    };
    for (name, effect) in ESSENTIALS {
        if size_of(name).is_none() {
            let message = format!("`{name}` is missing, so the game {effect}");
            report(codes::MISSING_ESSENTIAL, message);
        }
    }
    if let Some(size) = size_of("RANDOM.DAT").filter(|it| !it.is_power_of_two() || *it >= 1 << 16) {
        let message =
            format!("`RANDOM.DAT` has {size} bytes, but the game needs a power of two below 65536");
        report(codes::GAME_LIMIT, message);
    }
    if let Some(message) = excess(members) {
        report(codes::GAME_LIMIT, message);
    }
    for message in hidden(members) {
        report(codes::HIDDEN_MEMBER, message);
    }
}

fn excess(members: &[(MemberName, usize)]) -> Option<String> {
    let decoded = members
        .iter()
        .filter_map(|&(name, _)| decoded(name))
        .count();
    // The player's own CONFIG.DAT takes an entry too.
    let (stored, added) = (members.len(), decoded + 1);
    if added > SPARE_ENTRIES {
        Some(format!(
            "too many members: the game can decode {} images, sounds and models, not {decoded}",
            SPARE_ENTRIES - 1
        ))
    } else if stored + added > ALL_ENTRIES {
        Some(format!(
            "too many members: {stored}, and the {added} that the game adds at start-up, \
             overrun its index of {ALL_ENTRIES}"
        ))
    } else {
        let size = size_of_archive(members.iter().map(|&(_, size)| size));
        let most = limits::ARCHIVE_BYTES;
        (size > most as u64).then(|| format!("an archive may hold at most {} GiB", most >> 30))
    }
}

/// Says why, for each member that the game will never use.
fn hidden(members: &[(MemberName, usize)]) -> Vec<String> {
    let stored: FxHashSet<_> = members.iter().map(|&(name, _)| name).collect();
    let (mut seen, mut made) = (FxHashSet::default(), FxHashSet::default());
    let reason = |&(name, _): &(MemberName, usize)| {
        let cause = match decoded(name) {
            _ if name != name.in_upper_case() => "its name is not in upper case".into(),
            _ if !seen.insert(name) => "an earlier member has the same name".into(),
            Some(result) if stored.contains(&result) => format!("it takes `{result}` instead"),
            Some(result) if !made.insert(result) => {
                format!("it has made `{result}` from another image already")
            }
            _ => return None,
        };
        Some(format!("the game never uses `{name}`: {cause}"))
    };
    members.iter().filter_map(reason).collect()
}

/// The member that the game makes of this one at start-up.
fn decoded(name: MemberName) -> Option<MemberName> {
    let (result, _) = DECODED.iter().find(|(_, it)| *it == name.extension())?;
    Some(name.with_extension(result))
}

impl Archive<'_> {
    /// Checks the archive as a whole, which another tool may have made.
    pub fn check(&self, diagnostics: &mut Diagnostics) {
        let members = self.members().iter();
        let index: Vec<_> = members.map(|it| (it.stored_name, it.size)).collect();
        check_index(&index, diagnostics);

        let names: FxHashSet<_> = index.iter().map(|&(name, _)| name).collect();
        let is_uncompiled = |member: &&Member| {
            member.extension == "SRC" && !names.contains(&member.stored_name.with_extension("RUN"))
        };
        let has_line_feeds =
            |member: &&Member| member.stored_name.is_text() && self.holds(member, b'\n');
        let (defines, texts): (Vec<_>, _) = (self.members().iter().filter(has_line_feeds))
            .partition(|member| member.name == "DEFINE.TXT");
        let uncompiled = self.members().iter().filter(is_uncompiled).collect();
        for (code, members, before, after) in [
            (
                codes::PACKED_LINE_ENDS,
                defines,
                "LF, not NUL, ends the lines of",
                ", so the game finds no properties, and every store to one does nothing",
            ),
            (
                codes::PACKED_LINE_ENDS,
                texts,
                "LF, not NUL, ends the lines of",
                ", so the game and its editors see only one line",
            ),
            (
                codes::UNCOMPILED_SOURCE,
                uncompiled,
                "there is no RUN file for",
                "; the game compiles nothing, so such a script does not exist",
            ),
        ] {
            if !members.is_empty() {
                let names = members.iter().map(|member| member.name.as_str());
                let message = format!("{before} {}{after}", listed(names));
                let warning = Diagnostic::new(code, Place::File, message);
                diagnostics.push(warning.with_help("`extract` the archive, and `pack` it again"));
            }
        }
    }
}

/// The first few of some names, for a message.
pub fn listed(names: impl ExactSizeIterator<Item = impl std::fmt::Display>) -> String {
    let more = names.len().saturating_sub(LISTED_NAMES);
    let shown: Vec<_> = names
        .take(LISTED_NAMES)
        .map(|it| format!("`{it}`"))
        .collect();
    match more {
        0 => shown.join(", "),
        _ => format!("{} and {more} more", shown.join(", ")),
    }
}
