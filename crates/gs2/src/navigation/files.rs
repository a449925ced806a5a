//! The files of a server, and which of their scripts belong together.

use crate::analysis::mentions::{Access, Owner, Role};
use crate::host::{self, Halves, Identity, ScriptKind};
use crate::script::{self, Part};
use bytewright_core::language::{Cursor, File};
use bytewright_core::{SourceText, limits};
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub(super) struct Files<'a> {
    pub(super) all: &'a [File<'a>],
    read: Vec<OnceCell<ReadFile>>,
    /// The files by their stems, in lower case.
    stems: OnceCell<BTreeMap<Vec<u8>, Vec<usize>>>,
    /// For each class, the scripts that join it themselves.
    joiners: RefCell<BTreeMap<Unit, Rc<[Unit]>>>,
}

#[derive(Default)]
pub(super) struct ReadFile {
    pub(super) text: Vec<u8>,
    pub(super) identity: Option<Identity>,
    pub(super) scripts: Vec<ReadScript>,
}

pub(super) struct ReadScript {
    pub(super) npc: Option<u32>,
    pub(super) halves: Halves,
    pub(super) parts: Vec<Part>,
}

/// One script among all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Unit {
    pub(super) file: usize,
    script: usize,
}

impl<'a> Files<'a> {
    pub(super) fn new(all: &'a [File<'a>]) -> Self {
        Self {
            all,
            read: all.iter().map(|_| OnceCell::new()).collect(),
            stems: OnceCell::new(),
            joiners: RefCell::default(),
        }
    }

    pub(super) fn read(&self, index: usize) -> &ReadFile {
        self.read[index].get_or_init(|| {
            let (File { name, bytes }, mut file) = (self.all[index], ReadFile::default());
            if bytes.len() <= limits::SCRIPT_BYTES {
                script::for_each(name, bytes, None, |script| {
                    if file.identity.is_none() {
                        (file.text, file.identity) =
                            (script.text.into(), Some(script.identity.clone()));
                    }
                    file.scripts.push(ReadScript {
                        npc: script.hosted.npc,
                        halves: script.hosted.halves.clone(),
                        parts: script.parts,
                    });
                });
            }
            file
        })
    }

    pub(super) fn file_name(&self, file: usize) -> &str {
        host::file_name(self.all[file].name)
    }

    pub(super) fn script(&self, unit: Unit) -> &ReadScript {
        &self.read(unit.file).scripts[unit.script]
    }

    pub(super) fn unit_at(&self, at: Cursor) -> Option<Unit> {
        self.units_in(at.file).find(|&unit| {
            self.script(unit)
                .halves
                .half_at(at.offset as usize)
                .is_some()
        })
    }

    fn units_in(&self, file: usize) -> impl Iterator<Item = Unit> + use<> {
        (0..self.read(file).scripts.len()).map(move |script| Unit { file, script })
    }

    /// The scripts of the files that have a name, or the string for it if it is a handler's.
    pub(super) fn units_with(&self, key: &[u8]) -> impl Iterator<Item = Unit> {
        self.files_with(key).flat_map(|file| self.units_in(file))
    }

    fn files_with(&self, key: &[u8]) -> impl Iterator<Item = usize> {
        (0..self.all.len())
            .filter(move |&file| has_name(SourceText::new(self.all[file].bytes).bytes(), key))
    }

    pub(super) fn is_kind(&self, unit: Unit, kind: ScriptKind) -> bool {
        self.read(unit.file)
            .identity
            .as_ref()
            .is_some_and(|it| it.kind == kind)
    }

    /// The stems of the files, in lower case, with the files that have each.
    pub(super) fn stems(&self) -> &BTreeMap<Vec<u8>, Vec<usize>> {
        self.stems.get_or_init(|| {
            let mut stems = BTreeMap::<_, Vec<_>>::new();
            for (index, file) in self.all.iter().enumerate() {
                stems
                    .entry(host::stem(file.name).as_bytes().to_ascii_lowercase())
                    .or_default()
                    .push(index);
            }
            stems
        })
    }

    /// What a `join` of this name can mean.
    pub(super) fn classes(&self, key: &[u8]) -> Vec<Unit> {
        let of_kind = |kind| {
            let units = self
                .stems()
                .get(key)
                .into_iter()
                .flatten()
                .flat_map(|&file| self.units_in(file));
            Vec::from_iter(units.filter(|&unit| self.is_kind(unit, kind)))
        };
        Some(of_kind(ScriptKind::Class))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| of_kind(ScriptKind::Plain))
    }

    /// The weapons and NPCs that go by a name. Plain source has that of its file only in a string.
    pub(super) fn named(&self, key: &[u8], is_in_string: bool) -> Vec<Unit> {
        let goes_by = |&unit: &Unit| {
            let is_named = self.read(unit.file).identity.as_ref().is_some_and(|it| {
                matches!(it.kind, ScriptKind::Weapon | ScriptKind::Npc)
                    && it.name.eq_ignore_ascii_case(key)
            });
            is_named
                || self.script(unit).parts.iter().any(|part| {
                    part.mentions.iter().any(|it| {
                        it.access() == Some(Access::Alias)
                            && it.owner == Owner::Bare
                            && !it.is_local
                            && part.text(it.key) == key
                    })
                })
        };
        let files = self
            .files_with(key)
            .filter(|&file| !host::is_binary_level(self.all[file].bytes));
        let mut found = Vec::from_iter(files.flat_map(|file| self.units_in(file)).filter(goes_by));
        if is_in_string && found.is_empty() {
            let plain = [self.classes(key), self.classes(&[b"weapon", key].concat())].concat();
            found.extend(
                plain
                    .into_iter()
                    .filter(|&unit| self.is_kind(unit, ScriptKind::Plain)),
            );
        }
        found
    }

    fn joined_by(&self, unit: Unit) -> Vec<Unit> {
        let joins = self.script(unit).parts.iter().flat_map(|part| {
            let own = part.mentions.iter().filter(|it| {
                it.role == Role::Join && matches!(it.owner, Owner::Bare | Owner::This)
            });
            own.map(|it| part.text(it.key))
        });
        joins.flat_map(|key| self.classes(key)).collect()
    }

    fn joiners_of(&self, class: Unit) -> Vec<Unit> {
        if !self.is_kind(class, ScriptKind::Class) && !self.is_kind(class, ScriptKind::Plain) {
            return Vec::new();
        }
        let mut joiners = self.joiners.borrow_mut();
        let find = || {
            self.units_with(host::stem(self.all[class.file].name).as_bytes())
                .filter(|&unit| self.joined_by(unit).contains(&class))
                .collect()
        };
        joiners.entry(class).or_insert_with(find).to_vec()
    }

    /// Some scripts and the classes that they join, nearest first.
    pub(super) fn with_classes(&self, units: Vec<Unit>) -> Vec<Unit> {
        spread(units, |unit| self.joined_by(unit))
    }

    /// The scripts that share an object with one: its classes, and if it is a class, those that join it, with theirs.
    pub(super) fn family(&self, unit: Unit) -> Vec<Unit> {
        let joiners = spread(vec![unit], |unit| self.joiners_of(unit));
        self.with_classes([self.with_classes(vec![unit]), joiners].concat())
    }
}

/// `units` and all that `next` leads to from them, each once.
fn spread(mut units: Vec<Unit>, next: impl Fn(Unit) -> Vec<Unit>) -> Vec<Unit> {
    let mut seen = BTreeSet::new();
    units.retain(|&unit| seen.insert(unit));
    let mut position = 0;
    while let Some(&unit) = units.get(position) {
        units.extend(next(unit).into_iter().filter(|&it| seen.insert(it)));
        position += 1;
    }
    units
}

pub(super) fn has_name(text: &[u8], key: &[u8]) -> bool {
    has_word(text, key)
        || key
            .strip_prefix(b"on")
            .is_some_and(|event| has_word(text, event))
}

/// Whether a text has a whole word, in any letter case.
fn has_word(text: &[u8], word: &[u8]) -> bool {
    let Some(first) = word.first() else {
        return false;
    };
    let is_letter = |at: Option<usize>| {
        at.and_then(|at| text.get(at))
            .is_some_and(u8::is_ascii_alphanumeric)
    };
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text).any(|at| {
        let end = at + word.len();
        text.get(at..end)
            .is_some_and(|it| it.eq_ignore_ascii_case(word))
            && !is_letter(at.checked_sub(1))
            && !is_letter(Some(end))
    })
}
