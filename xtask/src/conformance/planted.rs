//! Plants seeded mistakes in real scripts, and counts those that `check` finds where they are.
//!
//! The places are chosen from the words alone, so the checker has no say in what it is asked.

use super::Score;
use crate::workspace::File;
use bytewright::{CompileOptions, Diagnostic, Input, Place, Server};
use fastrand::Rng;
use std::collections::HashMap;
use std::ops::Range;

const PLANTS_PER_KIND: usize = 100;

/// Shorter names are a kind of their own, as one edit leaves too little of them.
const SHORTEST_NAME: usize = 4;

const LEAST_PERCENT_OF_NAMES: usize = 90;

const KEYWORDS: &str = "if else elseif for while do with switch case default break continue return function public new const enum in xor int float spc nl tab";

/// A word, a string's contents or a sign. Comments are left out.
#[derive(Clone)]
struct Token {
    range: Range<usize>,
    /// In lower case. A string keeps its opening quote.
    text: String,
}

struct Script<'a> {
    file: &'a File,
    tokens: Vec<Token>,
    counts: HashMap<String, usize>,
}

/// A text to put in the place of a range.
type Edit = (Range<usize>, Vec<u8>);

type Kind = (&'static str, fn(&Script<'_>, usize) -> bool);

const NAMES: [Kind; 10] = [
    ("a call of the script's own function", |it, at| {
        it.is_call(at) && it.defines(at)
    }),
    ("a call of any other function", |it, at| {
        it.is_call(at) && !it.defines(at) && it.before(at, 1) != "."
    }),
    ("a call of any other method", |it, at| {
        it.is_call(at) && !it.defines(at) && it.before(at, 1) == "."
    }),
    ("a `temp.` variable", |it, at| {
        it.owner(at) == Some("temp") && it.is_repeated_variable(at)
    }),
    ("a `this.` member", |it, at| {
        it.owner(at) == Some("this") && it.is_repeated_variable(at)
    }),
    ("a `player.` member", |it, at| {
        it.owner(at) == Some("player") && !it.is_call(at)
    }),
    ("any other member", |it, at| {
        it.owner(at)
            .is_some_and(|owner| !["temp", "this", "player"].contains(&owner))
            && it.is_repeated_variable(at)
    }),
    ("a bare variable or constant", |it, at| {
        it.owner(at).is_none() && it.is_repeated_variable(at) && it.before(at, 1) != "new"
    }),
    ("the type of a `new`", |it, at| it.before(at, 1) == "new"),
    ("a handler, in its heading or in a string", |it, at| {
        it.is_handler(at)
    }),
];

type Slip = (&'static str, fn(&Script<'_>, usize) -> Option<Edit>);

const SLIPS: [Slip; 5] = [
    ("`+` for the `@` after a text", |it, at| {
        (it.text(at) == "@" && it.before(at, 1).starts_with('"') && it.before(at, 1).len() > 1)
            .then(|| {
                (
                    it.tokens[at - 1].range.start..it.tokens[at].range.end,
                    [it.bytes(at - 1), b"\" +"].concat(),
                )
            })
    }),
    ("`size` or `length` without `()`", |it, at| {
        let is_method = ["size", "length"].contains(&it.text(at))
            && it.owner(at).is_some()
            && it.text(at + 2) == ")"
            && it.is_call(at);
        is_method.then(|| {
            (
                it.tokens[at].range.start..it.tokens[at + 2].range.end,
                it.bytes(at).into(),
            )
        })
    }),
    ("a call without its last argument", |it, at| {
        let (comma, closer) = it.last_argument(at)?;
        let (start, source) = (it.tokens[at].range.start, &it.file.bytes);
        Some((
            start..it.tokens[closer].range.start,
            source[start..it.tokens[comma].range.start].into(),
        ))
    }),
    ("a repeated `case`", |it, at| {
        let label = (it.text(at) == "case" && it.text(at + 2) == ":")
            .then(|| it.tokens[at].range.start..it.tokens[at + 2].range.end)?;
        Some((label.clone(), it.file.bytes[label].repeat(2)))
    }),
    ("a `return` before a statement", |it, at| {
        let is_statement = it.before(at, 1) == ";" && it.before(at, 2) == ")" && it.is_call(at);
        is_statement.then(|| {
            (
                it.tokens[at].range.clone(),
                [b"return; ", it.bytes(at)].concat(),
            )
        })
    }),
];

pub(super) fn run(files: &[File], score: &mut Score) {
    score.section("GS2: planted mistakes");
    let scripts: Vec<_> = files.iter().map(Script::of).collect();
    let mut trial = Trial {
        scripts: &scripts,
        server: files.iter().map(File::input).collect(),
        rng: Rng::with_seed(1),
    };
    let is_long = |script: &Script<'_>, at: usize| script.bytes(at).len() >= SHORTEST_NAME;
    let mut found_names = 0;
    for (title, is_site) in NAMES {
        let is_site = |script: &Script<'_>, at| {
            script.is_name(at) && is_long(script, at) && is_site(script, at)
        };
        found_names += trial.count(title, is_site, misspelt);
    }
    let planted = NAMES.len() * PLANTS_PER_KIND;
    score.at_least(
        planted * LEAST_PERCENT_OF_NAMES / 100,
        "misspelt names are found",
        found_names,
        planted,
    );
    let is_short = |script: &Script<'_>, at| {
        script.is_name(at)
            && !is_long(script, at)
            && NAMES.iter().any(|(_, is_site)| is_site(script, at))
    };
    trial.count("any of those with up to three letters", is_short, misspelt);
    for (title, slip) in SLIPS {
        trial.count(
            title,
            |script, at| slip(script, at).is_some(),
            |script, at, _| slip(script, at),
        );
    }
}

struct Trial<'a> {
    scripts: &'a [Script<'a>],
    server: Server,
    rng: Rng,
}

impl Trial<'_> {
    /// Each plant takes a script, and then a place in it.
    fn count(
        &mut self,
        title: &str,
        is_site: impl Fn(&Script<'_>, usize) -> bool,
        plant: impl Fn(&Script<'_>, usize, &mut Rng) -> Option<Edit>,
    ) -> usize {
        let sites = |script| {
            (
                script,
                Vec::from_iter((0..Script::length(script)).filter(|&at| is_site(script, at))),
            )
        };
        let hosts: Vec<_> = self
            .scripts
            .iter()
            .map(sites)
            .filter(|(_, sites)| !sites.is_empty())
            .collect();
        let (mut planted, mut found) = (0, 0);
        while planted < PLANTS_PER_KIND && !hosts.is_empty() {
            let (script, sites) = &hosts[self.rng.usize(..hosts.len())];
            let site = sites[self.rng.usize(..sites.len())];
            if let Some(edit) = plant(script, site, &mut self.rng) {
                planted += 1;
                found += usize::from(self.finds(script.file, edit));
            }
        }
        println!("                 {found} of {planted}: {title}");
        found
    }

    /// Whether the edit draws a finding on itself, of a kind that the place did not have before.
    fn finds(&mut self, file: &File, (range, text): Edit) -> bool {
        let mut changed = file.bytes.clone();
        changed.splice(range.clone(), text.iter().copied());
        let mut codes_at = |bytes: &[u8], place: Range<usize>| {
            let input = Input::new(&file.name, bytes);
            self.server.insert(input);
            let report =
                bytewright::check(input.with_server(&self.server), &CompileOptions::default());
            let is_there = |it: &Diagnostic| matches!(it.place, Place::Text(span) if (span.start as usize) < place.end && place.start < span.end as usize);
            Vec::from_iter(
                report
                    .diagnostics
                    .into_iter()
                    .filter(is_there)
                    .map(|it| it.code),
            )
        };
        let after = codes_at(&changed, range.start..range.start + text.len());
        let before = codes_at(&file.bytes, range.clone());
        after.iter().any(|code| !before.contains(code))
    }
}

/// One letter is dropped, added, replaced or swapped with the next, anywhere in the name. The
/// result must be a word that the script does not have.
fn misspelt(script: &Script<'_>, at: usize, rng: &mut Rng) -> Option<Edit> {
    let mut name = script.bytes(at).to_vec();
    let (position, letter) = (rng.usize(..name.len()), rng.lowercase() as u8);
    match rng.u8(..4) {
        0 => _ = name.remove(position),
        1 => name.insert(rng.usize(..=name.len()), letter),
        2 => name[position] = letter,
        _ => name.get_mut(position..position + 2)?.swap(0, 1),
    }
    let word = String::from_utf8_lossy(&name).to_lowercase();
    let is_new = !script.counts.contains_key(&word)
        && !script.counts.contains_key(&format!("\"{word}"))
        && !is_keyword(&word);
    (is_new && !name.first()?.is_ascii_digit()).then(|| (script.tokens[at].range.clone(), name))
}

fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

impl<'a> Script<'a> {
    /// Only the half that `check` reads.
    fn of(file: &'a File) -> Self {
        let start = file.bytes.windows(13).position(|it| it == b"//#CLIENTSIDE");
        let tokens = tokens(&file.bytes, start.unwrap_or(0));
        let mut counts = HashMap::new();
        tokens
            .iter()
            .for_each(|token| *counts.entry(token.text.clone()).or_default() += 1);
        Self {
            file,
            tokens,
            counts,
        }
    }

    fn length(&self) -> usize {
        self.tokens.len()
    }

    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.text)
    }

    fn before(&self, at: usize, distance: usize) -> &str {
        self.text(at.wrapping_sub(distance))
    }

    fn bytes(&self, at: usize) -> &[u8] {
        &self.file.bytes[self.tokens[at].range.clone()]
    }

    fn is_word(&self, at: usize) -> bool {
        self.text(at)
            .starts_with(|first: char| first.is_ascii_alphabetic())
            && !is_keyword(self.text(at))
    }

    fn is_name(&self, at: usize) -> bool {
        self.is_word(at) || self.is_handler(at)
    }

    fn owner(&self, at: usize) -> Option<&str> {
        (self.before(at, 1) == ".").then(|| self.before(at, 2))
    }

    fn is_heading(&self, at: usize) -> bool {
        self.before(at, 1) == "function"
            || (self.before(at, 3) == "function" && self.owner(at).is_some())
    }

    fn is_call(&self, at: usize) -> bool {
        self.is_word(at)
            && self.text(at + 1) == "("
            && !self.is_heading(at)
            && self.before(at, 1) != "new"
    }

    fn defines(&self, at: usize) -> bool {
        self.tokens
            .windows(2)
            .any(|pair| pair[0].text == "function" && pair[1].text == self.text(at))
    }

    /// A name that stands only once has no right spelling to depart from.
    fn is_repeated_variable(&self, at: usize) -> bool {
        self.is_word(at) && self.text(at + 1) != "(" && self.counts[self.text(at)] > 1
    }

    fn is_handler(&self, at: usize) -> bool {
        let text = self.text(at);
        match text.strip_prefix('"') {
            Some(name) => name.starts_with("on") && self.counts.contains_key(name),
            None => {
                text.starts_with("on")
                    && self.is_heading(at)
                    && self.counts[text] == 1
                    && !self.counts.contains_key(&format!("\"{text}"))
            }
        }
    }

    /// The last comma and the closing bracket of a call that has several arguments.
    fn last_argument(&self, call: usize) -> Option<(usize, usize)> {
        let (mut depth, mut comma) = (0, None);
        for at in (call + 1..self.length()).take_while(|_| self.is_call(call)) {
            match self.text(at) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth == 1 => return Some((comma?, at)),
                ")" | "]" | "}" => depth -= 1,
                "," if depth == 1 => comma = Some(at),
                _ => {}
            }
        }
        None
    }
}

fn tokens(source: &[u8], mut at: usize) -> Vec<Token> {
    let mut tokens = Vec::new();
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte);
    while at < source.len() {
        let rest = &source[at..];
        let up_to = |end: &[u8]| {
            rest.windows(end.len())
                .position(|it| it == end)
                .map_or(rest.len(), |it| it + end.len())
        };
        let length = match rest {
            [b'/', b'/', ..] => up_to(b"\n"),
            [b'/', b'*', ..] => up_to(b"*/"),
            [quote @ (b'"' | b'\''), ..] => {
                let mut end = 1;
                while rest.get(end).is_some_and(|byte| byte != quote) {
                    end += 1 + usize::from(rest[end] == b'\\');
                }
                (end + 1).min(rest.len())
            }
            _ => rest
                .iter()
                .take_while(|byte| is_letter(byte))
                .count()
                .max(1),
        };
        let text = |length: usize| String::from_utf8_lossy(&rest[..length]).to_lowercase();
        match rest {
            [b'/', b'/' | b'*', ..] | [b' ' | b'\t'..=b'\r', ..] => {}
            [b'"', _, ..] => tokens.push(Token {
                range: at + 1..at + length - 1,
                text: text(length - 1),
            }),
            _ => tokens.push(Token {
                range: at..at + length,
                text: text(length),
            }),
        }
        at += length;
    }
    tokens
}
