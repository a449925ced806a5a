//! The comment `// bytewright: allow(CODE, …)`, which silences warnings on one line.

use crate::comments::{self, is_line_end};
use crate::hosted::Hosted;
use crate::{Code, Diagnostic, Format, Input, Severity, Span, codes};
use bytewright_core::{Diagnostics, SourceText, escape, suggest};
use std::ops::Range;

const MARK: &[u8] = b"bytewright:";

/// Has `diagnostics` pass over what the comments of a source allow, and reports their faults.
pub(crate) fn heed_comments(input: Input<'_>, diagnostics: &mut Diagnostics) {
    if memchr::memmem::find(SourceText::new(input.bytes()).bytes(), MARK).is_none() {
        return;
    }
    let hosted = Hosted::of(input);
    let (mut silences, mut faults) = (Vec::new(), diagnostics.fork());
    for script in &hosted.scripts {
        let text = &hosted.text[..script.end];
        let own = &text[script.start..];
        let comments = match input.format() {
            Format::Gs2 => Vec::from_iter(comments::of_gs2(own)),
            Format::SoulFu => Vec::from_iter(comments::of_soulfu(own)),
        };
        let shift = |range: Range<usize>| script.start + range.start..script.start + range.end;
        let lines = Lines::of(own, &comments);
        for comment in comments {
            let (reach, is_alone) = lines.reach_of(comment.start);
            let reach = shift(reach);
            if let Some(list) = directive(text, shift(comment), is_alone) {
                let place = Span::new(reach.start, reach.end);
                let codes = allowed(text, list, &mut faults);
                silences.extend(codes.into_iter().map(|code| (code.name, place)));
            }
        }
    }
    diagnostics.silence(silences);
    diagnostics.merge(faults);
}

/// The lines of a script.
struct Lines(Vec<Line>);

struct Line {
    range: Range<usize>,
    has_code: bool,
    /// Where the next line with code ends, if only comments lead there.
    reach: usize,
}

impl Lines {
    fn of(text: &[u8], comments: &[Range<usize>]) -> Self {
        let mut code = text.to_vec();
        comments.iter().for_each(|it| code[it.clone()].fill(b' '));
        let (mut lines, mut start) = (Vec::new(), 0);
        while start < text.len() {
            let end = comments::line_end(text, start);
            lines.push(Line {
                range: start..end,
                has_code: !code[start..end].trim_ascii().is_empty(),
                reach: end,
            });
            start = end + 1 + usize::from(matches!(text[end..], [b'\r', b'\n' | 0, ..]));
        }
        for at in (1..lines.len()).rev() {
            let above = &lines[at - 1];
            if !above.has_code && !text[above.range.clone()].trim_ascii().is_empty() {
                lines[at - 1].reach = lines[at].reach;
            }
        }
        Self(lines)
    }

    /// The text that a comment at this offset is about, and whether it has its line to itself.
    fn reach_of(&self, offset: usize) -> (Range<usize>, bool) {
        let line = &self.0[self.0.partition_point(|line| line.range.end <= offset)];
        (line.range.start..line.reach, !line.has_code)
    }
}

/// What follows the mark on its line. After code it may follow another remark; on a line of its own
/// that would more likely be code that was commented out.
fn directive(text: &[u8], comment: Range<usize>, is_alone: bool) -> Option<Range<usize>> {
    let at = comment.start + memchr::memmem::find(&text[comment.clone()], MARK)?;
    let before = text[comment.start..at].trim_ascii_end();
    let is_first = before.iter().all(|byte| b"/* \t\r\n".contains(byte));
    let start = at + MARK.len();
    let length = (text[start..comment.end].iter()).position(|&byte| is_line_end(byte));
    (is_first || (!is_alone && before.ends_with(b"//")))
        .then(|| start..length.map_or(comment.end, |length| start + length))
}

/// The warnings that `allow(…)` names at the start of this part of the text.
fn allowed(text: &[u8], part: Range<usize>, faults: &mut Diagnostics) -> Vec<&'static Code> {
    let line = &text[part.clone()];
    let word = line
        .trim_ascii_start()
        .split(|it| !it.is_ascii_alphabetic());
    let word = word.into_iter().next().unwrap_or_default();
    let brackets = memchr::memchr(b'(', line).zip(memchr::memchr(b')', line));
    let is_sound = |&(open, close): &(usize, usize)| {
        line[..open].trim_ascii() == b"allow" && !line[open + 1..close].trim_ascii().is_empty()
    };
    let Some((open, close)) = brackets.filter(|it| it.0 < it.1).filter(is_sound) else {
        let verbs: [&[u8]; 3] = [b"allow", b"ignore", b"disable"];
        // Any other comment may start with the program's name.
        if suggest::nearest(word, verbs).is_some() {
            let place = Span::new(part.start - MARK.len(), part.end);
            let fault = Diagnostic::at(codes::BAD_ALLOW, place, "this comment silences nothing");
            faults.push(fault.with_help("write `bytewright: allow(CODE, CODE)`"));
        }
        return Vec::new();
    };
    let (mut found, mut start) = (Vec::new(), part.start + open + 1);
    for item in line[open + 1..close].split(|&byte| byte == b',') {
        let name = item.trim_ascii();
        let first = start + item.len() - item.trim_ascii_start().len();
        let place = Span::new(first, first + name.len());
        match warnings().find(|code| code.name.as_bytes() == name) {
            Some(code) => found.push(code),
            None if name.is_empty() => {}
            None => faults.push_with(codes::BAD_ALLOW, || no_warning(name, place)),
        }
        start += item.len() + 1;
    }
    found
}

fn warnings() -> impl Iterator<Item = &'static Code> {
    crate::codes().filter(|code| code.severity == Severity::Warning)
}

fn no_warning(name: &[u8], place: Span) -> Diagnostic {
    let shown = escape::excerpt(name);
    if crate::codes().any(|code| code.name.as_bytes() == name) {
        let message = format!("`{shown}` is an error, and an error cannot be silenced");
        return Diagnostic::at(codes::BAD_ALLOW, place, message);
    }
    let message = format!("no warning has the code `{shown}`");
    let fault = Diagnostic::at(codes::BAD_ALLOW, place, message);
    match suggest::nearest(name, warnings().map(|code| code.name.as_bytes())) {
        Some(near) => {
            let near = escape::printable(near);
            fault.with_fix(format!("did you mean `{near}`?"), place, near)
        }
        None => fault.with_help("a warning shows its code as `warning[CODE]`"),
    }
}
