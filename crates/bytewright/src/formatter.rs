//! Source to formatted source, with the proof that nothing else changed.

use crate::{Diagnostic, Format, Input, Kind, Place, Report, Span, Warnings, codes, soulfu_mod};
use bytewright_core::layout::{Essence, Formatter, Style};
use bytewright_core::{Diagnostics, SourceText};
use bytewright_gs2::format::Gs2Formatter;
use bytewright_gs2::host;
use std::ops::{Range, RangeInclusive};

/// How to format. Start from the default and set fields. None concerns SoulFu, where the game
/// fixes the indent and a line cannot be broken.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormatOptions {
    /// The spaces for each level. The default is 2.
    pub indent: usize,
    /// The columns that a line should fit. The default is 100.
    pub line_width: usize,
    /// As [`CompileOptions::gs2_default`](crate::CompileOptions::gs2_default).
    pub gs2_default: Option<bool>,
}

impl FormatOptions {
    /// The values that [`Self::indent`] can have. Any other counts as the nearest of them.
    pub const INDENTS: RangeInclusive<usize> = 1..=16;
    /// The values that [`Self::line_width`] can have. Any other counts as the nearest of them.
    pub const LINE_WIDTHS: RangeInclusive<usize> = 20..=1000;

    fn style(&self) -> Style {
        let within =
            |value: usize, range: RangeInclusive<_>| value.clamp(*range.start(), *range.end());
        Style {
            indent: within(self.indent, Self::INDENTS),
            line_width: within(self.line_width, Self::LINE_WIDTHS),
        }
    }
}

impl Default for FormatOptions {
    fn default() -> Self {
        Self {
            indent: Style::DEFAULT.indent,
            line_width: Style::DEFAULT.line_width,
            gs2_default: None,
        }
    }
}

/// A formatted file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Formatted {
    /// The whole file, in the encoding and with the byte-order mark and line ends that it had.
    pub text: Vec<u8>,
    /// Whether that differs from the input.
    pub changed: bool,
}

/// Formats source.
///
/// There is output only if the source has no syntax error, and the new text has the same bytecode
/// and the same comments. No warnings are reported.
///
/// ```
/// use bytewright::{FormatOptions, Input};
///
/// let input = Input::new("CBAT.SRC", b"int Twice( int n )\r\n  return (n*2)\r\n");
/// let formatted = bytewright::format(input, &FormatOptions::default()).output.unwrap();
/// assert_eq!(formatted.text, b"int Twice(int n)\r\n  return(n * 2)\r\n");
/// ```
pub fn format(input: Input<'_>, options: &FormatOptions) -> Report<Formatted> {
    let input = input.with_warnings(&Warnings::None);
    input.run(&[Kind::Source], |diagnostics| {
        if host::is_binary_level(input.bytes()) {
            let message = "expected source text, found a binary level";
            diagnostics.push(Diagnostic::new(codes::WRONG_KIND, Place::File, message));
            return None;
        }
        let source = SourceText::new(input.bytes());
        let (old, style) = (source.bytes(), options.style());
        let new = match input.format() {
            Format::Gs2 => {
                let formatter = Gs2Formatter {
                    name: input.name(),
                    gs2_default: options.gs2_default,
                };
                proved(&formatter, old, style, diagnostics)
            }
            Format::SoulFu => {
                let formatter = soulfu_mod::format::formatter(input, old);
                proved(&formatter, old, style, diagnostics)
            }
        }?;
        let changed = new != old;
        let Some(text) = source.encode(input.bytes(), new) else {
            return refuse(Place::File, "its UTF-16 is damaged", diagnostics);
        };
        if Kind::Source.check_size(text.len() as u64).is_err() {
            return refuse(
                Place::File,
                "it would grow past the size limit",
                diagnostics,
            );
        }
        Some(Formatted { text, changed })
    })
}

/// The formatted text, if it says what the `old` one does.
fn proved(
    formatter: &impl Formatter,
    old: &[u8],
    style: Style,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u8>> {
    let (reading, before) = formatter.read(old, diagnostics)?;
    let new = formatter.lay_out(old, &reading, style);
    if new == old {
        return Some(new);
    }
    let after = formatter.read(&new, &mut diagnostics.fork());
    let Some((_, after)) = after.filter(|(_, after)| after.code == before.code) else {
        return refuse(Place::File, "its bytecode would change", diagnostics);
    };
    match lost_comment((old, &before), (&new, &after)) {
        Some(place) => refuse(place, "a comment would change", diagnostics),
        None => Some(new),
    }
}

/// Where the comments of two texts first differ.
fn lost_comment(old: (&[u8], &Essence), new: (&[u8], &Essence)) -> Option<Place> {
    fn lines(comment: &[u8]) -> impl Iterator<Item = &[u8]> {
        let lines = comment.split(|byte| matches!(byte, b'\n' | b'\r'));
        lines.map(<[u8]>::trim_ascii)
    }
    let mut kept = new.1.comments.iter().map(|range| &new.0[range.clone()]);
    let is_lost = |range: &&Range<usize>| {
        let comment = &old.0[(*range).clone()];
        !kept
            .next()
            .is_some_and(|it| it == comment || lines(it).eq(lines(comment)))
    };
    match old.1.comments.iter().find(is_lost) {
        Some(range) => Some(Place::Text(Span::new(range.start, range.end))),
        None => kept.next().map(|_| Place::File),
    }
}

fn refuse<T>(place: Place, reason: &str, diagnostics: &mut Diagnostics) -> Option<T> {
    let message = format!("the file is not formatted, because {reason}");
    diagnostics.push(Diagnostic::new(codes::NOT_FORMATTED, place, message));
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A language whose code is what stands before a `#`, and whose formatter gives a fixed text.
    struct Giving(&'static str);

    impl Formatter for Giving {
        type Reading = ();

        fn read(&self, text: &[u8], _: &mut Diagnostics) -> Option<((), Essence)> {
            let comment = memchr::memchr(b'#', text);
            let essence = Essence {
                code: vec![text[..comment.unwrap_or(text.len())].trim_ascii().to_vec()],
                comments: comment.map(|start| start..text.len()).into_iter().collect(),
            };
            Some(((), essence))
        }

        fn lay_out(&self, _: &[u8], (): &(), _: Style) -> Vec<u8> {
            self.0.into()
        }
    }

    #[test]
    fn a_faulty_formatter_is_caught() {
        for (old, new, reason) in [
            ("a # b", " a  # b ", None),
            ("a # b", "c # b", Some("its bytecode would change")),
            ("a # b", "a # c", Some("a comment would change")),
            ("a # b", "a", Some("a comment would change")),
            ("a", "a # b", Some("a comment would change")),
        ] {
            let (mut found, style) = (Diagnostics::default(), FormatOptions::default().style());
            let text = proved(&Giving(new), old.as_bytes(), style, &mut found);
            assert_eq!(text.is_some(), reason.is_none());
            let (errors, _) = found.finish();
            let given = errors
                .first()
                .and_then(|it| it.message.split("because ").nth(1));
            assert_eq!(given, reason);
        }
    }
}
