//! Takes over the members of a base that a mod does not replace.

use super::data::{Contents, Data, is_script_or_text};
use crate::{Archive, Diagnostic, Mod, Place};
use bytewright_soulfu::archive::{MemberName, imported_text};
use bytewright_soulfu::codes;
use bytewright_soulfu::compatibility::{Likeness, likeness};
use std::collections::HashSet;
use std::collections::btree_map::Entry;

/// `base` is the mod in the `archive`, and `within` the mod on top of it.
pub(super) fn take_over<'a>(
    archive: &'a Archive<'a>,
    base: &Mod,
    within: &Mod,
    contents: &mut Contents<'a>,
    notes: &mut Vec<Diagnostic>,
) {
    let own: HashSet<MemberName> = contents.keys().copied().collect();
    // The game takes the first member of a name, and only one in upper case.
    let mut members: Vec<_> = archive.members().iter().collect();
    members.sort_by_key(|it| it.entry().stored_name != it.entry().stored_name.in_upper_case());
    let mut sources = Vec::new();
    for member in members {
        let name = member.entry().stored_name.in_upper_case();
        if own.contains(&name) {
            if name.extension() == "RUN" && contents[&name].bytes() != member.contents() {
                note_dropped_patch(member.name(), base, "the base", notes);
            }
        } else if let Entry::Vacant(entry) = contents.entry(name) {
            entry.insert(match is_script_or_text(name) {
                true if name.is_text() => imported_text(&member.contents()).into(),
                true => member.contents().into(),
                false => Data::Inherited(member),
            });
            sources.extend((name.extension() == "SRC").then_some(name));
        } else {
            let message = format!(
                "a second `{}` in the base is left out: the game never uses it",
                member.name()
            );
            notes.push(Diagnostic::new(codes::LEFT_OUT, Place::File, message));
        }
    }
    let has_new_defines = within.defines() != base.defines();
    for source in sources {
        let script = source.with_extension("RUN");
        if !own.contains(&script) && (has_new_defines || !contents.contains_key(&script)) {
            renew(script, base, within, contents, notes);
        }
    }
}

/// Compiles one of the base's scripts again, so that it sees the mod's macros. Its RUN file is
/// replaced only if the source can give that again.
fn renew(
    script: MemberName,
    base: &Mod,
    within: &Mod,
    contents: &mut Contents<'_>,
    notes: &mut Vec<Diagnostic>,
) -> Option<()> {
    let (name, source) = base.member(script.with_extension("SRC"))?;
    let (fresh, old) = (
        within.quietly_compiled(name, source),
        contents.get(&script).map(Data::bytes),
    );
    if fresh
        .as_ref()
        .zip(old)
        .is_some_and(|(new, old)| likeness(old, new) == Likeness::Same)
    {
        return None;
    }
    let before = base.quietly_compiled(name, source);
    let is_patched = old.is_some_and(|old| {
        before
            .as_ref()
            .is_none_or(|before| likeness(old, before) == Likeness::Different)
    });
    let message = match (fresh, old) {
        (fresh, Some(_)) if fresh == before => return None,
        (Some(fresh), _) if !is_patched => return contents.insert(script, fresh.into()).map(drop),
        (Some(_), _) => format!(
            "the base's `{script}` keeps the old values of its macros: it was not compiled from `{name}`"
        ),
        (None, Some(_)) => format!(
            "the base's `{script}` is kept as it is: `{name}` does not compile with this mod"
        ),
        (None, None) => format!("the base has no `{script}`, and `{name}` does not compile"),
    };
    let warning = Diagnostic::new(codes::STALE_BYTECODE, Place::File, message);
    notes.push(warning.with_help(format!("to compile it, add `{name}` to the mod")));
    None
}

/// Warns if a RUN file that is being replaced in an `older` mod holds more than its source does.
pub(super) fn note_dropped_patch(
    name: &str,
    older: &Mod,
    place: &str,
    notes: &mut Vec<Diagnostic>,
) {
    if older.likeness_of(name) == Some(Likeness::Different) {
        let message = format!(
            "`{name}` in {place} is not what its source there compiles to; \
             if it was patched, the new one may lack that patch"
        );
        notes.push(Diagnostic::new(codes::STALE_BYTECODE, Place::File, message));
    }
}
