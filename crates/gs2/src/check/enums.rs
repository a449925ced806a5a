//! The script's constants, as the checks of variables need them.

use super::Checker;
use super::spelling::is_slip;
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
    /// The enum of a variable that is written as `Enum.MEMBER` or `Enum::MEMBER`, and so is no member.
    pub(super) fn enum_of(&self, mention: &Mention, constants: &Constants<'_>) -> Option<Symbol> {
        if let Owner::Enum(name) = mention.owner {
            return Some(name);
        }
        let key = self.key(mention);
        let first = &key[..key
            .iter()
            .position(|&byte| byte == b':')
            .filter(|_| mention.owner.is_bare())?];
        let is_near = |name: &[u8]| name.eq_ignore_ascii_case(first) || is_slip(first, name);
        let near = self
            .speller
            .rationed(&constants.enums, 1)
            .filter(|(_, (name, _))| is_near(name));
        near.min_by_key(|(_, (name, _))| *name)
            .map(|(&symbol, _)| symbol)
    }

    pub(super) fn unknown_member(
        &mut self,
        mention: &Mention,
        name: Symbol,
        constants: &Constants<'_>,
    ) {
        let Some((name, members)) = constants.enums.get(&name) else {
            return;
        };
        let written = self.part.text(mention.name);
        let member = written
            .rsplit(|&byte| byte == b':')
            .next()
            .unwrap_or(written);
        let meant = self.speller.suggestion(member, members.iter().copied());
        let message = match meant == Some(member) {
            true => format!(
                "there is no constant `{}`, so this is 0",
                self.quote(mention)
            ),
            false => format!(
                "the enum `{}` has no member `{}`",
                excerpt(name),
                excerpt(member)
            ),
        };
        let meant = meant.map(|meant| {
            if member == written {
                meant.to_vec()
            } else {
                [name, &b"::"[..], meant].concat()
            }
        });
        self.report(
            codes::UNKNOWN_MEMBER,
            mention,
            message,
            meant.as_deref().filter(|&meant| meant != written),
        );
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
