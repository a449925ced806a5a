//! The name by which other scripts know a file's script.

use super::{FileKind, HostFile};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Identity {
    pub(crate) kind: ScriptKind,
    pub(crate) name: Box<[u8]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScriptKind {
    Weapon,
    /// A database NPC.
    Npc,
    /// Source in a `scripts` folder, where a server keeps all its classes.
    Class,
    /// Any other plain source, which may be a class or a weapon's script.
    Plain,
    /// A script of a level or an animation, which no name leads to.
    Nameless,
}

impl HostFile<'_> {
    pub(crate) fn known_as(&self, path: &str) -> Identity {
        let folder = path.rsplit(['/', '\\']).nth(1);
        let (kind, name) = match self.kind {
            FileKind::Weapon => {
                let name = self.weapon.as_ref().and_then(|weapon| weapon.name);
                (
                    ScriptKind::Weapon,
                    name.map(|name| &self.text[name.range()]),
                )
            }
            FileKind::Npc => {
                let mut lines = self.text.split(|byte| matches!(byte, b'\n' | b'\r'));
                (
                    ScriptKind::Npc,
                    lines.find_map(|line| Some(line.strip_prefix(b"NAME ")?.trim_ascii())),
                )
            }
            FileKind::Script
                if folder == Some("scripts") && super::kind::has_extension(path, "txt") =>
            {
                (ScriptKind::Class, None)
            }
            FileKind::Script => (ScriptKind::Plain, None),
            _ => (ScriptKind::Nameless, None),
        };
        Identity {
            kind,
            name: name.unwrap_or(stem(path).as_bytes()).into(),
        }
    }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// The name of a file without its folders and its extension.
pub(crate) fn stem(path: &str) -> &str {
    let file = file_name(path);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}
