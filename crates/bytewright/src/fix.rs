//! Applies the fixes that cannot change what a working script does.

use crate::hosted::Hosted;
use crate::{
    CompileOptions, Diagnostic, Fix, Format, Input, Kind, Mode, Place, Report, Script, Side,
    Warnings, check, compile,
};
use bytewright_core::SourceText;
use bytewright_gs2::codes as gs2;
use bytewright_soulfu::codes as soulfu;

/// Every trial compiles the file. After this much text, the remaining fixes wait for another run.
const MOST_BYTES_TRIED: usize = 64 << 20;

/// A file after [`fix`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fixed {
    /// The whole file. Outside the fixes, it has the bytes that it had.
    pub text: Vec<u8>,
    /// The number of fixes applied.
    pub applied: usize,
}

/// Applies the safe fixes to source. [`check`] on the result tells what remains.
///
/// Those are a missing `;`, a special space in place of a plain one, parentheses and spaces that
/// spell out how the text is read anyway, and in SoulFu a `;` at the end of a line. A fix is kept
/// only if every script that compiled still gives the same bytecode: with these `options`, and
/// with the reference compiler, which a server uses. A guessed name is never applied.
///
/// ```
/// use bytewright::{CompileOptions, Input};
///
/// let input = Input::new("door.gs2", b"x = a | b << 2\r\nif (x = 1) hide();\r\n");
/// let fixed = bytewright::fix(input, &CompileOptions::default()).output.unwrap();
/// assert_eq!(fixed.text, b"x = (a | b) << 2;\r\nif (x = 1) hide();\r\n");
/// ```
pub fn fix(input: Input<'_>, options: &CompileOptions) -> Report<Fixed> {
    input
        .with_warnings(&Warnings::None)
        .run(&[Kind::Source], |_| {
            let mut fixer = Fixer {
                input,
                options: CompileOptions {
                    header: None,
                    source_map: false,
                    ..options.clone()
                },
                bytes_tried: 0,
            };
            let mut fixed = Fixed {
                text: input.bytes().to_vec(),
                applied: 0,
            };
            // One fix can bring the next to light, and a report has only so many.
            while let Some((text, applied)) = fixer.round(&fixed.text) {
                fixed.text = text;
                fixed.applied += applied;
            }
            Some(fixed)
        })
}

struct Fixer<'a> {
    input: Input<'a>,
    options: CompileOptions,
    bytes_tried: usize,
}

impl Fixer<'_> {
    /// The file with some more fixes, and their number.
    fn round(&mut self, file: &[u8]) -> Option<(Vec<u8>, usize)> {
        let input = self.input.with_bytes(file);
        let candidates = self.candidates(input);
        if candidates.is_empty() {
            return None;
        }
        let before = self.builds(input);
        let (mut accepted, mut best) = (Vec::new(), None);
        // Nearly always all of them pass at once. If not, halving finds those that do.
        let mut pending = vec![&candidates[..]];
        while let Some(group) = pending
            .pop()
            .filter(|_| self.bytes_tried < MOST_BYTES_TRIED)
        {
            self.bytes_tried += file.len();
            let trial = [&accepted, group].concat();
            match edited(file, &trial).filter(|(new, gaps)| self.is_sound(new, gaps, &before)) {
                Some((new, _)) => (best, accepted) = (Some((new, trial.len())), trial),
                None if group.len() > 1 => {
                    let (first, second) = group.split_at(group.len() / 2);
                    pending.extend([second, first]);
                }
                None => {}
            }
        }
        best
    }

    /// The fixes worth trying, in order and without overlap.
    fn candidates(&self, input: Input<'_>) -> Vec<Fix> {
        // Bytecode proves nothing about a GS1 part, which only `check` reads, or a broken script.
        let (mut found, sound) = match input.format() {
            Format::Gs2 => {
                let report = compile(input, &self.options);
                let npcs = report.output.iter().flatten().map(|script| script.npc);
                (report.diagnostics, Vec::from_iter(npcs))
            }
            Format::SoulFu => {
                let report = check(input, &self.options);
                (
                    report.diagnostics,
                    Vec::from_iter(report.output.map(|()| None)),
                )
            }
        };
        found.retain(|finding| finding.fix.is_some());
        if found.is_empty() {
            return Vec::new();
        }
        let hosted = Hosted::of(input);
        let is_compiled = |fix: &Fix| {
            let index = (hosted.scripts).partition_point(|it| it.end < fix.span.start as usize);
            sound.contains(&hosted.is_level().then_some(index as u32 + 1))
        };
        let safe = found.iter().filter_map(|finding| {
            let fix = finding.fix.as_ref()?;
            (is_safe(finding, fix, &hosted.text) && (finding.is_error() || is_compiled(fix)))
                .then(|| fix.clone())
        });
        let mut fixes = Vec::from_iter(safe);
        fixes.sort_by_key(|fix| fix.span.start);
        fixes.dedup_by(|next, kept| next.span.start <= kept.span.end);
        fixes
    }

    /// The scripts that compile with the chosen compiler, and with the reference.
    fn builds(&self, input: Input<'_>) -> [Vec<Script>; 2] {
        let mut reference = self.options.clone();
        if reference.mode != Mode::Compat {
            reference.mode = Mode::Compat;
            reference.side = reference.side.or(Some(Side::Client));
        }
        let input = input.with_warnings(&Warnings::None);
        [&self.options, &reference].map(|it| compile(input, it).output.unwrap_or_default())
    }

    /// `semicolons` are the offsets of those that were added.
    fn is_sound(&self, file: &[u8], semicolons: &[usize], before: &[Vec<Script>; 2]) -> bool {
        let input = self.input.with_bytes(file);
        let keeps = |(old, new): (&Vec<Script>, Vec<Script>)| {
            old.iter().all(|script| {
                let found = new.binary_search_by_key(&script.npc, |it| it.npc);
                found.is_ok_and(|at| new[at].bytecode == script.bytecode)
            })
        };
        before.iter().zip(self.builds(input)).all(keeps) && !self.strands_a_value(input, semicolons)
    }

    /// Where a `;` leaves a value by itself, it was more likely an operator that was missing.
    fn strands_a_value(&self, input: Input<'_>, semicolons: &[usize]) -> bool {
        if semicolons.is_empty() {
            return false;
        }
        let text = Hosted::of(input).text;
        let is_beside = |finding: &Diagnostic| {
            let Place::Text(span) = finding.place else {
                return false;
            };
            let before = text[..span.start as usize].trim_ascii_end().len();
            semicolons.contains(&(span.end as usize))
                || semicolons.contains(&before.wrapping_sub(1))
        };
        let found = check(input.with_warnings(&Warnings::All), &self.options).diagnostics;
        (found.iter().filter(|it| it.code == gs2::NO_EFFECT)).any(is_beside)
    }
}

/// Whether a fix is of a kind that guesses nothing.
fn is_safe(finding: &Diagnostic, fix: &Fix, text: &[u8]) -> bool {
    let (before, old) = (&text[..fix.span.start as usize], &text[fix.span.range()]);
    let after = &text[fix.span.end as usize..];
    let rest = after.iter().position(|byte| !b" \t".contains(byte));
    let ends_line = matches!(
        after[rest.unwrap_or(after.len())..],
        [] | [b'\r' | b'\n', ..] | [b'/', b'/', ..]
    );
    // Text that is copied into a replacement must not need an encoding, or have line ends.
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~' | b'\t');
    let is_grouping = || {
        old.iter().any(|byte| !byte.is_ascii_alphanumeric())
            && fix.replacement.as_bytes() == [b"(", old, b")"].concat()
    };
    match finding.code {
        // Within one word, as in `2lamps`, the mistake is another.
        code if code == gs2::MISSING_SEMICOLON => {
            let is_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
            let splits_word = is_word(before.last()) && is_word(after.first());
            !before.ends_with(b";") && !splits_word && (ends_line || !starts_with_call(after))
        }
        code if code == gs2::UNUSUAL_SPACE => true,
        code if code == soulfu::UNKNOWN_NAME => {
            (old == b";" && ends_line) || (old.ends_with(b"\xA0") && fix.replacement == " ")
        }
        // Any other fix for it would hide that GS1's reading of a call was most likely meant.
        code if code == gs2::READ_TWO_WAYS && !is_grouping() => false,
        code => {
            [gs2::MIXED_OPERATORS, gs2::READ_TWO_WAYS, soulfu::TAB_INDENT].contains(&code)
                && old.iter().chain(fix.replacement.as_bytes()).all(is_plain)
                && old != fix.replacement.as_bytes()
        }
    }
}

/// In `a = "Hi " name();` it is an operator that is missing.
fn starts_with_call(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
    let (name, rest) = text.split_at(text.iter().take_while(is_in_name).count());
    rest.starts_with(b"(")
        && !matches!(
            name,
            b"if" | b"for" | b"while" | b"with" | b"switch" | b"return"
        )
}

/// The file with the fixes, and where each added `;` stands in its text. A binary level has no
/// offsets or lengths in it, so it is edited like any other file.
fn edited(file: &[u8], fixes: &[Fix]) -> Option<(Vec<u8>, Vec<usize>)> {
    let source = SourceText::new(file);
    let (mut text, mut semicolons, mut copied) = (Vec::new(), Vec::new(), 0);
    for fix in fixes {
        text.extend(source.bytes().get(copied..fix.span.start as usize)?);
        semicolons.extend((fix.replacement == ";").then_some(text.len()));
        text.extend(fix.replacement.as_bytes());
        copied = fix.span.end as usize;
    }
    text.extend(source.bytes().get(copied..)?);
    let file = source.encode(file, text)?;
    Kind::Source.check_size(file.len() as u64).ok()?;
    Some((file, semicolons))
}
