//! What a name is, for a hover and for the signature of a call.

use super::files::Files;
use super::links::Sort;
use super::name::{Holder, Name};
use super::{shown, surroundings};
use crate::analysis::mentions::{Access, Role};
use crate::builtin::{BUILTINS, Builtin};
use crate::engine::{self, Kind, Row};
use crate::syntax::gs1::{self, Argument, Word, WordId};
use bytewright_core::Span;
use bytewright_core::language::{Cursor, Hover, Signature};

/// The most source that is shown of a definition.
const LONGEST_CODE: usize = 300;

impl Files<'_> {
    pub(super) fn hover_of<'s>(&'s self, name: &Name<'s>) -> Option<Hover> {
        let hover = |code, note| {
            Some(Hover {
                span: name.span,
                code,
                note,
            })
        };
        let (sort, spelling) = (self.sort_of(name), shown(name.spelling));
        let is_called = matches!(
            name.role,
            Role::Call { .. } | Role::Function(_) | Role::Catcher | Role::Raised | Role::Awaited
        );
        if (is_called || sort == Sort::Function)
            && let Some(signature) = self.signature_of(name)
        {
            return hover(signature.label(), signature.note);
        }
        if let Sort::Class | Sort::Script = sort {
            let file = self.file_name(self.definitions_of(name).first()?.file);
            return hover(spelling, format!("The script in {file}."));
        }
        if let Some(definition) = self.defining(name).first() {
            let text = &self.read(definition.unit.file).text;
            let kind = match (sort, definition.access()) {
                (_, Some(Access::Parameter)) => "A parameter. ",
                (Sort::Local, _) => "It lasts for one call. ",
                _ => "",
            };
            return hover(
                line_of(text, definition.span),
                format!("{kind}{}", self.note_on(definition, name))
                    .trim()
                    .into(),
            );
        }
        if let Some(word) = WordId::find(name.spelling).filter(|_| name.holder == Holder::Bare) {
            let signature = of_gs1(word.word());
            return hover(signature.label(), signature.note);
        }
        let row = best_row(name, |row| {
            !row.is_callable() && (row.kind != Kind::Variable || name.is_own())
        })?;
        hover(
            match row.kind {
                Kind::Class => format!("class {}", shown(row.name())),
                _ => format!("{}: {}", shown(row.name()), row.result().unwrap_or("?")),
            },
            note_on_row(row),
        )
    }

    /// The comment above a definition, and its file if that is another.
    fn note_on(&self, definition: &Name<'_>, from: &Name<'_>) -> String {
        let text = &self.read(definition.unit.file).text;
        let mut start = memchr::memrchr2(b'\n', b'\r', &text[..definition.span.start as usize])
            .map_or(0, |at| at + 1);
        let (comments, mut lines) = (
            definition.part.map_or(&[][..], |part| &part.tree.comments),
            Vec::new(),
        );
        for comment in comments[..comments.partition_point(|it| it.end as usize <= start)]
            .iter()
            .rev()
        {
            let (gap, before) = (
                &text[comment.end as usize..start],
                &text[..comment.start as usize],
            );
            let is_adjacent =
                gap.trim_ascii().is_empty() && memchr::memchr_iter(b'\n', gap).count() <= 1;
            let starts_line = before
                .iter()
                .rfind(|byte| !b" \t".contains(byte))
                .is_none_or(|byte| b"\r\n".contains(byte));
            if !is_adjacent || !starts_line || text[comment.range()].starts_with(b"//#") {
                break;
            }
            lines.push(
                shown(&text[comment.range()])
                    .trim_matches(['/', '*'])
                    .trim()
                    .to_owned(),
            );
            start = comment.start as usize;
        }
        lines.reverse();
        let file = Some(self.file_name(definition.unit.file));
        lines.extend(
            file.filter(|_| definition.unit.file != from.unit.file)
                .map(|file| format!("In {file}.")),
        );
        lines.join("\n")
    }

    fn signature_of<'s>(&'s self, name: &Name<'s>) -> Option<Signature> {
        let is_method = !matches!(name.holder, Holder::Bare | Holder::Block);
        let builtin = Builtin::row_of(name.spelling).map(|row| &BUILTINS[usize::from(row)]);
        if let Some(builtin) = builtin.filter(|it| it.is_method == is_method) {
            return Some(of_builtin(builtin));
        }
        if let Some(heading) = self.defining(name).first().filter(|it| it.is_heading()) {
            let mut signature = of_heading(heading, &self.read(heading.unit.file).text)?;
            let event = best_row(heading, |row| row.kind == Kind::Event)
                .map(|row| format!("The engine's event {}.", of_row(row).label()));
            signature.note = Vec::from_iter([self.note_on(heading, name)].into_iter().chain(event))
                .join("\n")
                .trim()
                .into();
            return Some(signature);
        }
        let word = WordId::find(name.spelling)
            .map(WordId::word)
            .filter(|_| !is_method);
        let is_gs1 = matches!(name.role, Role::Call { is_gs1: true, .. });
        let row = best_row(name, |row| {
            (row.is_callable() && (row.kind == Kind::Method || !is_method))
                || row.kind == Kind::Event
        });
        row.filter(|_| !is_gs1 || word.is_none())
            .map(of_row)
            .or(word.map(of_gs1))
    }

    pub(super) fn signature_at(&self, at: Cursor) -> Option<Signature> {
        let (around, text) = (self.surroundings(at)?, &self.read(at.file).text);
        around
            .open
            .iter()
            .rev()
            .take_while(|_| !around.is_in_comment())
            .find_map(|open| {
                let signature = match open.bracket {
                    b'(' => {
                        let end = text[..open.offset].trim_ascii_end().len();
                        let span =
                            Span::new(end - surroundings::last_word(&text[..end]).len(), end);
                        let name = self
                            .name_at(Cursor {
                                offset: span.start,
                                ..at
                            })
                            .filter(|it| {
                                it.span == span && !matches!(it.role, Role::Function(_))
                            })?;
                        self.signature_of(&Name {
                            role: Role::Call {
                                arguments: crate::syntax::List::EMPTY,
                                is_gs1: false,
                            },
                            ..name
                        })?
                    }
                    b'{' => of_gs1(command_in(&text[open.statement..at.offset as usize])?),
                    _ => return None,
                };
                let takes_any = signature.parameters.last().is_some_and(|it| it == "...");
                let active = if takes_any {
                    open.commas.min(signature.parameters.len() - 1)
                } else {
                    open.commas
                };
                Some(Signature {
                    active,
                    ..signature
                })
            })
    }
}

/// The GS1 command whose arguments a statement's start has reached. It may follow `if (…)` or `else`.
pub(super) fn command_in(statement: &[u8]) -> Option<&'static Word> {
    let starts = [0]
        .into_iter()
        .chain(memchr::memchr_iter(b')', statement).map(|at| at + 1));
    starts.into_iter().find_map(|start| {
        let rest = statement[start..].trim_ascii_start();
        let rest = rest
            .strip_prefix(b"else ")
            .map_or(rest, <[u8]>::trim_ascii_start);
        let (name, after) = rest.split_at(memchr::memchr(b' ', rest)?);
        let word = WordId::find(name)?.word();
        (word.role == gs1::Role::Command && !after.trim_ascii_start().starts_with(b"="))
            .then_some(word)
    })
}

/// Of an engine's rows of one name, the one that best fits the side and the holder.
fn best_row(name: &Name<'_>, is_wanted: impl Fn(&Row) -> bool) -> Option<&'static Row> {
    let is_at_hand = matches!(name.holder, Holder::Bare | Holder::This | Holder::Player);
    let rows = engine::named(&name.key).iter().filter(|row| is_wanted(row));
    let is_players = |row: &Row| {
        row.owner().is_some_and(|class| {
            !class.ends_with("NPC") && !class.ends_with("Weapon") && !class.ends_with("Level")
        })
    };
    rows.min_by_key(|row| {
        (
            row.is_at_hand() != is_at_hand,
            name.holder == Holder::Player && !is_players(row),
            !name.runs_on(row.only_on()),
        )
    })
}

fn signature(opening: String, parameters: Vec<String>, closing: String, note: String) -> Signature {
    Signature {
        opening,
        parameters,
        closing,
        active: 0,
        note,
    }
}

pub(super) fn of_heading(heading: &Name<'_>, text: &[u8]) -> Option<Signature> {
    let (Role::Function(id), tree) = (heading.role, &heading.part?.tree) else {
        return None;
    };
    let parameters = tree[tree[id].parameters]
        .iter()
        .map(|&it| shown(&text[tree[it].span.range()]));
    let public = if super::links::is_public(heading) {
        "public "
    } else {
        ""
    };
    Some(signature(
        format!("{public}function {}(", shown(heading.spelling)),
        parameters.collect(),
        ")".into(),
        String::new(),
    ))
}

pub(super) fn of_builtin(builtin: &Builtin) -> Signature {
    let parameters = builtin.parameters.split(", ").filter(|it| !it.is_empty());
    signature(
        format!("{}(", builtin.name),
        parameters.map(String::from).collect(),
        ")".into(),
        "Built into the language.".into(),
    )
}

pub(super) fn of_row(row: &Row) -> Signature {
    let parameters = row
        .parameters()
        .map_or(vec!["?".into()], |known| known.map(String::from).collect());
    let closing = row
        .result()
        .map_or(")".into(), |result| format!("): {result}"));
    signature(
        format!("{}(", shown(row.name())),
        parameters,
        closing,
        note_on_row(row),
    )
}

fn note_on_row(row: &Row) -> String {
    let owner = match (row.kind, row.owner()) {
        (Kind::Class, Some(parent)) => format!("An engine class, derived from {parent}"),
        (_, Some(class)) => format!("A member of the engine's {class}"),
        (_, None) => "A name of the engine".into(),
    };
    // The sides list a member under different classes.
    let mut namesakes = engine::named(&row.name().to_ascii_lowercase()).iter();
    let is_one_sided = row.kind != Kind::Event
        && namesakes.all(|it| it.only_on() == row.only_on() || it.is_at_hand() != row.is_at_hand());
    let side = row
        .only_on()
        .filter(|_| is_one_sided)
        .map(|side| format!(", on the {} only", side.name()));
    format!("{owner}{}.", side.unwrap_or_default())
}

pub(super) fn of_gs1(word: &Word) -> Signature {
    let parameters = (0..word.letters.len()).map(|position| match word.argument(position) {
        Argument::Expression => "number",
        Argument::Direction => "direction",
        Argument::Text => "text",
        Argument::Variable => "variable",
        Argument::Code => "code",
    });
    let (opening, closing, kind) = match word.role {
        gs1::Role::Command if word.letters.is_empty() => ("", ";", "command"),
        gs1::Role::Command => (" ", ";", "command"),
        gs1::Role::Alias => ("", "", "name"),
        gs1::Role::Event(_) => ("", "", "event"),
        _ => ("(", ")", "function"),
    };
    let meaning = word
        .meaning
        .map(|gs2| format!(" In GS2: {gs2}"))
        .unwrap_or_default();
    signature(
        format!("{}{opening}", word.name),
        parameters.map(String::from).collect(),
        closing.into(),
        format!("A GS1 {kind}.{meaning}"),
    )
}

/// The line of a definition.
pub(super) fn line_of(text: &[u8], name: Span) -> String {
    let (before, after) = text.split_at(name.start as usize);
    let before = &before[before.len().saturating_sub(LONGEST_CODE / 2)..];
    let after = &after[..after.len().min(LONGEST_CODE)];
    let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
    let end = memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len());
    shown(&[&before[start..], &after[..end]].concat())
        .trim_start_matches('\u{feff}')
        .trim()
        .into()
}
