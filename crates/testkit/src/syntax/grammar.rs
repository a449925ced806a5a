//! A weighted grammar, written as text.
//!
//! ```text
//! statement:
//!   5 <expression>;
//!   2 while (<expression>) <statement+loop>
//!   1 ?loop break;
//!   1 f(function () <statement!loop>);
//! truth = true false
//! ```
//!
//! A rule is a name and its alternatives, each with a weight. `NAME = WORDS` is short for one
//! alternative per word. Expansion starts at `file`.
//!
//! - `<rule>` expands a rule. `+flag` sets a flag inside it and `!flag` clears one.
//! - `?flag` allows an alternative only under that flag, and `?once` only once in a script.
//! - `\xHH` is a byte.
//! - A rule's first alternative is taken when the depth runs out, so it must lead to an end.

use std::collections::HashMap;

use fastrand::Rng;

pub(super) struct Grammar {
    rules: HashMap<&'static str, Vec<Alternative>>,
}

struct Alternative {
    weight: u32,
    guard: Option<&'static str>,
    template: &'static str,
}

impl Grammar {
    pub(super) fn parse(text: &'static str) -> Self {
        let mut rules: HashMap<_, Vec<_>> = HashMap::new();
        let mut current = "";
        for line in text.lines() {
            if let Some(alternative) = line.strip_prefix("  ") {
                let rule = rules.entry(current).or_default();
                rule.push(Alternative::parse(alternative.trim_start()));
            } else if line.is_empty() || line.starts_with('#') {
                continue;
            } else if let Some((name, words)) = line.split_once(" = ") {
                let alternatives = words.split(' ').map(|template| Alternative {
                    weight: 1,
                    guard: None,
                    template,
                });
                rules.entry(name).or_default().extend(alternatives);
            } else {
                current = line.strip_suffix(':').expect("a rule's name ends in `:`");
            }
        }
        Self { rules }
    }

    pub(super) fn expand(&self, rng: &mut Rng, depth: usize, flags: &[&'static str]) -> Vec<u8> {
        let mut expansion = Expansion {
            grammar: self,
            rng,
            spent: Vec::new(),
            text: Vec::new(),
        };
        expansion.rule("file", depth, flags);
        expansion.text
    }
}

impl Alternative {
    fn parse(line: &'static str) -> Self {
        let first_word = |text: &'static str| text.split_once(' ').unwrap_or((text, ""));
        let (weight, rest) = first_word(line);
        let (guard, template) = match rest.strip_prefix('?').map(first_word) {
            Some((guard, template)) => (Some(guard), template),
            None => (None, rest),
        };
        Self {
            weight: weight.parse().expect("an alternative starts with a weight"),
            guard,
            template,
        }
    }
}

struct Expansion<'a> {
    grammar: &'a Grammar,
    rng: &'a mut Rng,
    /// The templates marked `?once` that have had their turn.
    spent: Vec<&'static str>,
    text: Vec<u8>,
}

impl Expansion<'_> {
    fn rule(&mut self, name: &str, depth: usize, flags: &[&'static str]) {
        let mut rest = self.choose(name, depth, flags);
        while let Some(&byte) = rest.as_bytes().first() {
            if byte == b'<' && rest[1..].starts_with(|next: char| next.is_ascii_lowercase()) {
                let (hole, after) = rest[1..].split_once('>').expect("a hole ends in `>`");
                self.hole(hole, depth.saturating_sub(1), flags);
                rest = after;
            } else if let Some(digits) = rest.strip_prefix("\\x") {
                let escaped = u8::from_str_radix(&digits[..2], 16).expect("two hex digits");
                self.text.push(escaped);
                rest = &digits[2..];
            } else {
                self.text.push(byte);
                rest = &rest[1..];
            }
        }
    }

    fn hole(&mut self, hole: &'static str, depth: usize, flags: &[&'static str]) {
        let mut flags = flags.to_vec();
        let mut name = hole;
        if let Some((rule, flag)) = hole.split_once('+') {
            name = rule;
            flags.push(flag);
        } else if let Some((rule, flag)) = hole.split_once('!') {
            name = rule;
            flags.retain(|&set| set != flag);
        }
        self.rule(name, depth, &flags);
    }

    fn choose(&mut self, name: &str, depth: usize, flags: &[&str]) -> &'static str {
        let Some(alternatives) = self.grammar.rules.get(name) else {
            panic!("the grammar has no rule `{name}`");
        };
        let has_holes = |alternative: &Alternative| alternative.template.contains('<');
        let allowed = alternatives
            .iter()
            .enumerate()
            .filter(|&(place, alternative)| depth > 0 || place == 0 || !has_holes(alternative))
            .map(|(_, alternative)| alternative)
            .filter(|alternative| match alternative.guard {
                None => true,
                Some("once") => !self.spent.contains(&alternative.template),
                Some(flag) => flags.contains(&flag),
            });
        let total: u32 = allowed.clone().map(|alternative| alternative.weight).sum();
        let mut roll = self.rng.u32(..total);
        for alternative in allowed {
            if roll < alternative.weight {
                if alternative.guard == Some("once") {
                    self.spent.push(alternative.template);
                }
                return alternative.template;
            }
            roll -= alternative.weight;
        }
        unreachable!("the roll is below the total weight")
    }
}
