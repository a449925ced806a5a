//! The traps of GS1. These read the tree as it is written, before it is lowered.

use crate::codes;
use crate::syntax::gs1::{Argument, Role, Word, WordId};
use crate::syntax::{Expr, ExprId, ExprKind, Grammar, Symbols, Tree};
use bytewright_core::escape::excerpt;
use bytewright_core::{Diagnostic, Diagnostics, Span};

/// A text that starts like this was most likely meant as a variable.
const SCOPES: [&[u8]; 8] = [
    b"this.",
    b"thiso.",
    b"temp.",
    b"player.",
    b"client.",
    b"clientr.",
    b"server.",
    b"params[",
];

pub(crate) fn check_gs1(
    text: &[u8],
    tree: &Tree,
    symbols: &Symbols,
    diagnostics: &mut Diagnostics,
) {
    let traps = Traps {
        text,
        tree,
        symbols,
    };
    for expr in tree.exprs() {
        match expr.kind {
            ExprKind::Gs1 { word, arguments } => {
                traps.check_word(expr.span, word.word(), &tree[arguments], diagnostics)
            }
            ExprKind::Call { callee, arguments }
                if let Some(ExprKind::Name(name)) = tree.bare(callee)
                    && let Some(word) = symbols.gs1_word(name) =>
            {
                traps
                    .check_call(tree[callee].span, word.word(), &tree[arguments])
                    .into_iter()
                    .for_each(|warning| diagnostics.push(warning));
            }
            _ => {}
        }
    }
}

/// The warning for a statement without effect such as `messageHey;`, if it starts with a command.
pub(super) fn touching_command(statement: &[u8], span: Span) -> Option<Diagnostic> {
    let name = WordId::command_touching(statement)?.word().name;
    let message =
        format!("this does nothing: the command `{name}` needs a space before its argument");
    Some(
        Diagnostic::at(codes::NO_EFFECT, span, message).with_help(format!(
            "old clients read it as `{name} {}`",
            excerpt(&statement[name.len()..])
        )),
    )
}

struct Traps<'a> {
    text: &'a [u8],
    tree: &'a Tree,
    symbols: &'a Symbols,
}

impl Traps<'_> {
    fn check_word(
        &self,
        span: Span,
        word: &Word,
        arguments: &[ExprId],
        diagnostics: &mut Diagnostics,
    ) {
        if word.name == "setbackpal" {
            let message = "the official compiler refuses `setbackpal`, so clients that run its code may lack it";
            diagnostics.push(Diagnostic::at(codes::GS1_COMMAND, span, message));
        }
        if let (Role::Call, &[text]) = (word.role, arguments) {
            let message = format!(
                "this is taken as text, but the official compiler refuses it: `{}` needs quotes there",
                word.name
            );
            diagnostics.push(Diagnostic::at(
                codes::GS1_TEXT,
                self.tree[text].span,
                message,
            ));
        }
        for (position, &argument) in arguments.iter().enumerate() {
            let Expr {
                kind: ExprKind::Text(parts),
                span: place,
            } = self.tree[argument]
            else {
                continue;
            };
            let (parts, written) = (&self.tree[parts], self.text[place.range()].trim_ascii_end());
            let warning = match word.argument(position) {
                Argument::Code if !matches!(parts, [only] if matches!(self.tree[*only].kind, ExprKind::Gs1 { .. })) =>
                {
                    let message = format!(
                        "`{}` is not one message code that can be set, so this `{}` does nothing",
                        excerpt(written),
                        word.name
                    );
                    Some(Diagnostic::at(codes::GS1_COMMAND, place, message))
                }
                _ if word.role == Role::Command
                    && let Some(warning) = self.swallowed_command(parts) =>
                {
                    Some(warning)
                }
                _ if matches!(written, [b'"', .., b'"']) => Some(quoted(place, word)),
                Argument::Text
                    if word.role == Role::Function
                        && parts.len() == 1
                        && SCOPES.iter().any(|scope| written.starts_with(scope)) =>
                {
                    Some(self.variable_as_text(span, word, arguments, place))
                }
                _ => None,
            };
            warning
                .into_iter()
                .for_each(|warning| diagnostics.push(warning));
        }
    }

    /// A line end does not end a text, so a forgotten `;` makes the next command part of it.
    fn swallowed_command(&self, parts: &[ExprId]) -> Option<Diagnostic> {
        let literals = parts
            .iter()
            .map(|&part| self.tree[part])
            .filter(|part| matches!(part.kind, ExprKind::String(_)));
        literals.into_iter().find_map(|literal| {
            let written = &self.text[literal.span.range()];
            let outside_braces = &written[..memchr::memchr(b'{', written).unwrap_or(written.len())];
            memchr::memchr2_iter(b'\n', b'\r', outside_braces).find_map(|line_end| {
                // Prose for a sign goes on after `#b`, and its lines may start with any word.
                let before = self.text[..literal.span.start as usize + line_end].trim_ascii_end();
                let line = written[line_end..].trim_ascii_start();
                let name = &line[..line
                    .iter()
                    .take_while(|byte| byte.is_ascii_alphanumeric())
                    .count()];
                let is_code = WordId::find(name).is_some_and(|id| id.word().role == Role::Command)
                    || starts_like_gs2(line);
                (is_code && !before.ends_with(b"#b")).then_some(())?;
                let start = literal.span.end as usize - line.len();
                let message = format!(
                    "this `{}` is not run: it is part of the text before it",
                    excerpt(name)
                );
                let warning = Diagnostic::at(
                    codes::SWALLOWED_COMMAND,
                    Span::new(start, start + name.len()),
                    message,
                );
                Some(warning.with_related(
                    Span::new(before.len(), before.len()),
                    "a `;` is probably missing here",
                ))
            })
        })
    }

    fn variable_as_text(
        &self,
        call: Span,
        word: &Word,
        arguments: &[ExprId],
        place: Span,
    ) -> Diagnostic {
        let written = excerpt(self.text[place.range()].trim_ascii_end());
        let message = format!(
            "`{}` takes `{written}` as these very letters, as the official compiler does; for the variable's value, write `#s({written})`",
            word.name
        );
        let warning = Diagnostic::at(codes::READ_TWO_WAYS, place, message);
        match self.in_gs2(word, arguments) {
            Some(gs2) => warning.with_fix(
                "if the letters are meant, this says so to every compiler",
                call,
                gs2,
            ),
            None => warning,
        }
    }

    /// What a text function means, spelt in GS2, if its arguments are plain literals.
    fn in_gs2(&self, word: &Word, arguments: &[ExprId]) -> Option<String> {
        let mut form = word
            .meaning
            .filter(|_| arguments.len() == word.letters.len())?
            .replace("@$", "$");
        for (position, &argument) in arguments.iter().enumerate() {
            let (Argument::Text, ExprKind::Text(parts)) =
                (word.argument(position), self.tree[argument].kind)
            else {
                return None;
            };
            let [only] = self.tree[parts] else {
                return None;
            };
            let ExprKind::String(literal) = self.tree[only].kind else {
                return None;
            };
            let literal = str::from_utf8(self.symbols.text(literal))
                .ok()
                .filter(|text| !text.contains(['"', '\\', '$']))?;
            form = form.replace(&format!("${}", position + 1), &format!("\"{literal}\""));
        }
        Some(if word.meaning?.contains('=') {
            format!("({form})")
        } else {
            form
        })
    }

    /// An ordinary call of a function that has the name of a GS1 word.
    fn check_call(&self, callee: Span, word: &Word, arguments: &[ExprId]) -> Option<Diagnostic> {
        let name = word.name;
        match (word.role, arguments) {
            (Role::Function, _) if self.tree.grammar == Grammar::Reference => {
                let message = format!(
                    "this calls a function `{name}` with values, as the script has no syntax that only GS1 has; the official compiler takes the arguments as text"
                );
                Some(
                    Diagnostic::at(codes::READ_TWO_WAYS, callee, message).with_fix(
                        "in parentheses, it is an ordinary call to every compiler",
                        callee,
                        format!("({name})"),
                    ),
                )
            }
            (Role::Command, &[only])
                if word.argument(0).is_text() && self.text[callee.end as usize] == b' ' =>
            {
                let variable = excerpt(self.symbols.text(self.tree.bare(only)?.name()?));
                let message = format!(
                    "this is a GS2 call that passes the variable `{variable}`, not the text `({variable})`"
                );
                Some(Diagnostic::at(codes::GS1_TEXT, self.tree[only].span, message).with_help("for the text, put it in quotes; for the variable, remove the space before the `(`"))
            }
            _ => None,
        }
    }
}

fn quoted(place: Span, word: &Word) -> Diagnostic {
    Diagnostic::at(
        codes::GS1_TEXT,
        place,
        format!(
            "these quotes are part of the text that `{}` gets",
            word.name
        ),
    )
    .with_help("GS1 writes text without quotes")
}

/// Whether a line starts with `if (`, or with a variable that is called or assigned to.
fn starts_like_gs2(line: &[u8]) -> bool {
    let length = line
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte))
        .count();
    let (name, rest) = line.split_at(length);
    match (name, rest.trim_ascii_start()) {
        ([] | [b'0'..=b'9' | b'.', ..], _) => false,
        (b"if" | b"for" | b"while" | b"with", [b'(', ..]) | (b"else", [b'{', ..]) => true,
        (_, [b'=', ..] | [b'+' | b'-', b'=', ..] | [b'+', b'+', ..]) => true,
        _ => rest.starts_with(b"()"),
    }
}
