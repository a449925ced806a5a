//! What could be written at the cursor.

use super::describe::{command_in, line_of, of_builtin, of_gs1, of_heading, of_row};
use super::files::Files;
use super::links::is_public;
use super::name::{Holder, Name};
use super::shown;
use super::surroundings::{Surroundings, last_word};
use crate::analysis::Keyword;
use crate::analysis::mentions::Role;
use crate::builtin::BUILTINS;
use crate::engine::{self, Kind, Row};
use crate::host::{self, FileKind};
use crate::syntax::gs1::{self, WORDS};
use crate::syntax::keywords;
use bytewright_core::Span;
use bytewright_core::language::{Category, Completion, Completions, Cursor};
use std::collections::BTreeSet;

struct Offers<'a> {
    files: &'a Files<'a>,
    /// What has been typed so far.
    typed: Name<'a>,
    items: Vec<Completion>,
    offered: BTreeSet<Vec<u8>>,
}

pub(super) fn at(files: &Files<'_>, at: Cursor) -> Option<Completions> {
    let around = files.surroundings(at).filter(|it| !it.is_in_comment())?;
    let before = &files.read(at.file).text[..at.offset as usize];
    let start = around
        .string
        .unwrap_or(before.len() - last_word(before).len());
    let span = Span::new(start, before.len());
    let mut offers = Offers {
        files,
        typed: files.name_in_text(at, span)?,
        items: Vec::new(),
        offered: BTreeSet::new(),
    };
    let previous = last_word(before[..start].trim_ascii_end());
    match offers.typed.holder.clone() {
        _ if around.string.is_some() => offers.in_string(before, &around),
        _ if is_in_gs1_text(&before[..start], &around) => return None,
        _ if before[start..].first().is_some_and(u8::is_ascii_digit) => return None,
        Holder::Variable(key) if key.first().is_some_and(u8::is_ascii_digit) => return None,
        _ if previous == b"new" => {
            offers.engine(|row| row.kind == Kind::Class || row.name().ends_with(b"Profile"))
        }
        _ if previous == b"function" => offers.engine(|row| row.kind == Kind::Event),
        Holder::Local { .. } if before[..start].ends_with(b".") => offers.beside(Name::is_local),
        Holder::Bare | Holder::Block | Holder::Local { .. } => offers.bare(),
        holder @ Holder::Enum(_) => {
            offers.beside(|it| it.role == Role::Constant && it.holder == holder)
        }
        holder => offers.members(&holder),
    }
    Some(Completions {
        span,
        items: offers.items,
    })
}

fn is_in_gs1_text(before: &[u8], around: &Surroundings) -> bool {
    around
        .open
        .last()
        .filter(|open| open.bracket == b'{')
        .is_some_and(|open| {
            let command = before.get(open.statement..).and_then(command_in);
            command.is_some_and(|word| {
                word.argument(open.commas.min(word.letters.len().saturating_sub(1)))
                    == gs1::Argument::Text
            })
        })
}

impl<'a> Offers<'a> {
    fn add(&mut self, name: &[u8], category: Category, detail: impl FnOnce() -> String) {
        if !name.is_empty() && self.offered.insert(name.to_ascii_lowercase()) {
            self.items.push(Completion {
                name: shown(name),
                category,
                detail: detail(),
            });
        }
    }

    fn add_name(&mut self, name: &Name<'_>) {
        let text = &self.files.read(name.unit.file).text;
        let category = match name.role {
            _ if name.site().file == self.typed.unit.file
                && name.span.start == self.typed.span.start =>
            {
                return;
            }
            Role::Function(_) if name.is_heading() => Category::Function,
            Role::Constant | Role::Enum => Category::Constant,
            Role::Variable(_) if name.is_local() => Category::Local,
            Role::Variable(_) if matches!(name.holder, Holder::Bare | Holder::Block) => {
                Category::Variable
            }
            Role::Variable(_) => Category::Property,
            _ => return,
        };
        self.add(name.spelling, category, || match category {
            Category::Function => of_heading(name, text)
                .map(|it| it.label())
                .unwrap_or_default(),
            Category::Constant => line_of(text, name.span),
            _ => String::new(),
        });
    }

    /// The names in the part at hand. A `temp` counts only in its function.
    fn beside(&mut self, is_wanted: impl Fn(&Name<'a>) -> bool) {
        let scope = self.typed.scope;
        for name in self
            .typed
            .beside()
            .filter(|it| is_wanted(it) && (!it.is_local() || it.scope == scope))
        {
            self.add_name(&name);
        }
    }

    /// The names of the scripts that the holder stands for. Says whether those are known.
    fn of_scripts(&mut self, is_wanted: impl Fn(&Name<'_>) -> bool) -> bool {
        let (files, machine) = (self.files, self.typed.machine);
        let units = match self.typed.is_own() || self.typed.is_local() {
            true => Some(files.with_classes(vec![self.typed.unit])),
            false => files.searched(&self.typed),
        };
        for name in units
            .iter()
            .flatten()
            .flat_map(|&unit| files.names(unit, machine, |_| true))
            .filter(is_wanted)
        {
            self.add_name(&name);
        }
        units.is_some()
    }

    fn engine(&mut self, is_wanted: impl Fn(&Row) -> bool) {
        let machine = self.typed.machine;
        let is_there = |row: &&Row| {
            row.kind == Kind::Event || row.only_on().zip(machine).is_none_or(|(a, b)| a == b)
        };
        for row in engine::all()
            .iter()
            .filter(|row| is_wanted(row))
            .filter(is_there)
        {
            match row.kind {
                Kind::Function | Kind::Method | Kind::Event => {
                    self.add(row.name(), Category::Function, || of_row(row).label())
                }
                kind => {
                    let category = match kind {
                        Kind::Class => Category::Script,
                        Kind::Property => Category::Property,
                        _ => Category::Variable,
                    };
                    self.add(row.name(), category, || {
                        row.result().unwrap_or_default().into()
                    });
                }
            }
        }
    }

    fn builtins(&mut self, is_method: bool) {
        for builtin in BUILTINS.iter().filter(|it| it.is_method == is_method) {
            self.add(builtin.name.as_bytes(), Category::Function, || {
                of_builtin(builtin).label()
            });
        }
    }

    fn bare(&mut self) {
        self.beside(|it| {
            it.is_local()
                || (it.holder == Holder::Bare && matches!(it.role, Role::Constant | Role::Enum))
        });
        self.of_scripts(|it| {
            it.is_heading()
                || (it.holder == Holder::Bare && it.access().is_some_and(|access| access.sets()))
        });
        for word in keywords().chain(Keyword::ALL.iter().map(|(keyword, _)| *keyword)) {
            self.add(word, Category::Keyword, String::new);
        }
        self.builtins(false);
        // In a block the object's members are at hand too, and the block may not parse yet.
        let is_in_block = self.is_in_block();
        self.engine(|row| {
            !matches!(row.kind, Kind::Class | Kind::Event) && (is_in_block || row.is_at_hand())
        });
        let is_elsewhere = |word: &gs1::Word| {
            engine::named(word.name.as_bytes())
                .iter()
                .any(Row::is_callable)
        };
        for word in WORDS
            .iter()
            .filter(|word| word.role != gs1::Role::Code && !is_elsewhere(word))
        {
            let is_variable = matches!(word.role, gs1::Role::Alias | gs1::Role::Event(_));
            self.add(
                word.name.as_bytes(),
                if is_variable {
                    Category::Variable
                } else {
                    Category::Function
                },
                || of_gs1(word).label(),
            );
        }
    }

    fn is_in_block(&self) -> bool {
        let at = Cursor {
            file: self.typed.unit.file,
            offset: self.typed.span.start,
        };
        let text = &self.files.read(at.file).text;
        let opens_block = |pair: &[super::surroundings::Open]| {
            let heading = text[pair[0].statement..pair[1].offset].trim_ascii_start();
            pair[1].bracket == b'{'
                && (heading.starts_with(b"new ") || heading.starts_with(b"with"))
        };
        self.files
            .surroundings(at)
            .is_some_and(|around| around.open.windows(2).any(opens_block))
    }

    fn members(&mut self, holder: &Holder) {
        let is_own = *holder == Holder::This;
        let is_script = self.of_scripts(|it| {
            (it.is_heading() && (is_own || is_public(it)))
                || (it.holder == Holder::This && it.access().is_some())
        });
        self.beside(|it| it.holder == *holder);
        let is_at_hand =
            (is_script && !(is_own && self.is_in_block())) || *holder == Holder::Player;
        if !is_at_hand {
            self.builtins(true);
        }
        self.engine(|row| {
            matches!(row.kind, Kind::Method | Kind::Property) && (!is_at_hand || row.is_at_hand())
        });
    }

    /// The classes in `join("`, and the handlers in the strings that name one.
    fn in_string(&mut self, before: &[u8], around: &Surroundings) {
        let Some(call) = around.open.last().filter(|it| it.bracket == b'(') else {
            return;
        };
        let (files, function) = (
            self.files,
            last_word(before[..call.offset].trim_ascii_end()).to_ascii_lowercase(),
        );
        self.typed.holder = Holder::Bare;
        match (&function[..], call.commas) {
            (b"join", 0) => {
                let others = files
                    .all
                    .iter()
                    .enumerate()
                    .filter(|&(index, _)| index != self.typed.unit.file);
                let plain = others
                    .filter(|(_, file)| host::classify(file.name, file.bytes) == FileKind::Script);
                for name in Vec::from_iter(plain.map(|(_, file)| host::stem(file.name))) {
                    self.add(name.as_bytes(), Category::Script, String::new);
                }
            }
            (b"catchevent", 1) | (b"waitfor", 1) => self.engine(|row| row.kind == Kind::Event),
            (b"catchevent", 2) => _ = self.of_scripts(|it| it.is_heading()),
            (b"trigger" | b"cancelevents", 0) | (b"scheduleevent", 1) => {
                self.of_scripts(|it| {
                    it.is_heading() && it.key.len() > 2 && it.key.starts_with(b"on")
                });
                self.items
                    .iter_mut()
                    .for_each(|item| item.name.replace_range(..2, ""));
            }
            _ => {}
        }
    }
}
