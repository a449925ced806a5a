//! Formats a script. Only blanks change: a line is a statement and its indentation is its block,
//! so [`lines`] keeps both, and [`spacing`] sets the gaps between tokens.

mod alignment;
mod essence;
mod lines;
mod spacing;

use crate::Surroundings;
use crate::archive::MemberName;
use crate::compile::{Detail, Reading, compile_with};
use crate::syntax::Source;
use bytewright_core::layout::{self, Essence, Style};
use bytewright_core::{Diagnostics, SourceText};

/// The formatter of one script.
pub struct Formatter<'a> {
    /// The name by which the script calls into itself.
    pub file_name: Option<&'a str>,
    /// Its mod. Words that have no meaning there are no obstacle.
    pub surroundings: &'a Surroundings,
    /// Whether a script reads this source as data, and so counts the bytes of its opening comments.
    pub is_data: bool,
}

impl layout::Formatter for Formatter<'_> {
    type Reading = Reading;

    fn read(&self, text: &[u8], diagnostics: &mut Diagnostics) -> Option<(Reading, Essence)> {
        let text = SourceText::new(text);
        let source = Source::new(&text);
        let detail = Detail {
            skips_unknown_words: true,
            ..Detail::default()
        };
        let script = compile_with(
            &source,
            self.file_name,
            self.surroundings,
            detail,
            diagnostics,
        )?;
        let (mut code, reading) = (vec![script.bytecode], script.reading);
        if reading.has_gaps {
            code.push(essence::tokens(&source, &reading));
        }
        let comments = essence::comments(&text, &reading.slash_comments);
        Some((reading, Essence { code, comments }))
    }

    /// The game fixes the indent at two spaces and cannot continue a line, so no style applies.
    fn lay_out(&self, text: &[u8], reading: &Reading, _: Style) -> Vec<u8> {
        lines::lay_out(&SourceText::new(text), reading, self.is_data)
    }
}

/// The sources that the `FILE:` strings of a text name.
pub fn sources_named(text: &[u8]) -> impl Iterator<Item = MemberName> {
    const LONGEST: usize = "FILE:12345678.SRC".len();
    let strings = memchr::memmem::find_iter(text, b"\"FILE:").map(|quote| &text[quote + 1..]);
    let names = strings.filter_map(|rest| MemberName::of_string(&rest[..rest.len().min(LONGEST)]));
    names.filter(|name| name.extension() == "SRC")
}
