//! The hazards that leave no trace in the code.

use crate::bytecode::{MAX_PARAMETERS, Type};
use crate::syntax::{self, Macros, Source};
use crate::{Surroundings, codes};
use bytewright_core::{Diagnostic, Diagnostics, SourceText, Span};

pub(super) fn check_script(
    source: &Source<'_>,
    surroundings: &Surroundings,
    diagnostics: &mut Diagnostics,
) {
    tab_indents(source, diagnostics);
    crowded_headers(source, diagnostics);
    Macros::check_repeats(source, &surroundings.defines().macros, diagnostics);
}

/// Checks a DEFINE.TXT. Importing a file mends its tabs, so they count only if it `is_packed`.
pub fn check_defines(file: &[u8], is_packed: bool, diagnostics: &mut Diagnostics) {
    if !diagnostics.wants_warnings() {
        return;
    }
    let text = SourceText::new(file);
    let source = Source::new(&text);
    Macros::check_repeats(&source, &Macros::default(), diagnostics);
    if is_packed {
        property_tabs(&source, diagnostics);
    }
}

fn tab_indents(source: &Source<'_>, diagnostics: &mut Diagnostics) {
    if memchr::memchr(b'\t', source.text).is_none() {
        return;
    }
    for line in &source.lines {
        let indent = source.indent_before(line.span.start);
        if source.text[indent.range()].contains(&b'\t') {
            let message = format!(
                "a tab counts as one space, so this line is indented by {}, whatever an editor shows",
                match indent.range().len() {
                    1 => "one space".into(),
                    count => format!("{count} spaces"),
                }
            );
            let warning = Diagnostic::at(codes::TAB_INDENT, indent, message);
            let help = "indent with two spaces for each level; the game reads the line so";
            diagnostics.push(warning.with_fix(help, indent, " ".repeat(indent.range().len())));
        }
    }
}

fn crowded_headers(source: &Source<'_>, diagnostics: &mut Diagnostics) {
    for line in source.lines.iter().filter(|line| line.level() == 0) {
        // Each parameter takes at least a type and a name.
        if line.span.range().len() < MAX_PARAMETERS * "int a".len() {
            continue;
        }
        let Some(header) = syntax::Header::read(source.text, line.span) else {
            continue;
        };
        for kind in [Type::Int, Type::Float] {
            let parameters = header.signature[1..].iter();
            let count = parameters.filter(|&&it| it == kind.letter()).count();
            if count > MAX_PARAMETERS {
                let message = format!(
                    "this function has {count} {} parameters, so each call overruns a buffer of \
                     {MAX_PARAMETERS} in the game, and can spoil the caller's variables",
                    kind.name()
                );
                let warning = Diagnostic::at(codes::MANY_PARAMETERS, line.span, message);
                diagnostics.push(warning.with_help("split the function"));
            }
        }
    }
}

fn property_tabs(source: &Source<'_>, diagnostics: &mut Diagnostics) {
    const KEYWORD: &str = "#proper";
    for fields in source.directives(KEYWORD) {
        let indent = source.indent_before(fields.start - KEYWORD.len() as u32);
        let text = &source.text[fields.range()];
        let text = text[..memchr::memmem::find(text, b"//").unwrap_or(text.len())].trim_ascii_end();
        let effect = if source.text[indent.range()].contains(&b'\t') {
            "hides this line from the game, so every later property gets the wrong number"
        } else if text.contains(&b'\t') {
            "is no separator to the game, so it misreads this property"
        } else {
            continue;
        };
        let span = Span::new(indent.start as usize, fields.start as usize + text.len());
        let message = format!("a tab in the archive {effect}");
        let warning = Diagnostic::at(codes::PACKED_TAB, span, message);
        diagnostics.push(warning.with_help("`pack` turns tabs into spaces"));
    }
}
