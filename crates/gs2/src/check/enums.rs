//! The script's constants, as the checks of variables need them.

use super::Checker;
use crate::analysis::mentions::{Mention, Owner, Role};
use crate::codes;
use crate::script::Part;
use crate::syntax::Symbol;
use bytewright_core::escape::excerpt;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Constants<'a> {
    /// The names of constants, of enums, and of the members of enums without a name.
    pub(super) bare: Vec<&'a [u8]>,
    /// Each enum's name and members, by its symbol.
    enums: FxHashMap<Symbol, (&'a [u8], Vec<&'a [u8]>)>,
}

impl<'a> Constants<'a> {
    pub(super) fn of(part: &'a Part) -> Self {
        let mut constants = Self::default();
        for mention in &part.mentions {
            let name = part.text(mention.name);
            match (mention.role, mention.owner) {
                (Role::Constant, Owner::Enum(owner)) => {
                    constants.enums.entry(owner).or_default().1.push(name)
                }
                (Role::Constant, _) => constants.bare.push(name),
                (Role::Enum, _) => {
                    constants.enums.entry(mention.name).or_default().0 = name;
                    constants.bare.push(name);
                }
                _ => {}
            }
        }
        constants
    }
}

impl Checker<'_> {
    /// Says whether a variable is written as `Enum.MEMBER` or `Enum::MEMBER`, and reports it if so.
    pub(super) fn check_enum_member(
        &mut self,
        mention: &Mention,
        constants: &Constants<'_>,
    ) -> bool {
        let (written, key) = (self.part.text(mention.name), self.key(mention));
        let colons = memchr::memmem::find(key, b"::").filter(|_| mention.owner.is_bare());
        let found = match (mention.owner, colons) {
            (Owner::Enum(owner), _) => constants.enums.get(&owner),
            (_, Some(end)) => {
                let names = constants.enums.values().map(|it| it.0);
                let near = self
                    .speller
                    .rationed(names, 1)
                    .filter(|name| {
                        name.eq_ignore_ascii_case(&key[..end])
                            || super::spelling::is_slip(&key[..end], name)
                    })
                    .min();
                constants.enums.values().find(|it| Some(it.0) == near)
            }
            _ => None,
        };
        let Some((name, members)) = found else {
            return false;
        };
        let member = &written[colons.map_or(0, |end| end + 2)..];
        let meant = self.speller.suggestion(member, members.iter().copied());
        let (shown, separator) = (excerpt(name), if colons.is_some() { "::" } else { "." });
        let message = match meant == Some(member) {
            true => format!(
                "the enum is spelt `{shown}`, so this is not `{shown}{separator}{}` but 0",
                excerpt(member)
            ),
            false => format!("the enum `{shown}` has no member `{}`", excerpt(member)),
        };
        let meant = meant.map(|meant| {
            if colons.is_some() {
                [name, &b"::"[..], meant].concat()
            } else {
                meant.to_vec()
            }
        });
        self.report(
            codes::UNKNOWN_MEMBER,
            mention,
            message,
            meant.as_deref().filter(|&meant| meant != written),
        );
        true
    }

    /// `Enum.MEMBER`, if a bare name is such a member.
    pub(super) fn qualified(&self, name: &[u8], constants: &Constants<'_>) -> Option<Vec<u8>> {
        let members = constants
            .enums
            .values()
            .flat_map(|(owner, members)| members.iter().map(move |member| (*owner, *member)));
        let (owner, _) = self
            .speller
            .rationed(members, 1)
            .filter(|(_, member)| *member == name)
            .min()?;
        Some([owner, b".", name].concat())
    }
}
