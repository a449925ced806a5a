//! Lays out diagnostics in the manner of rustc.

use super::count;
use super::excerpt::Excerpt;
use annotate_snippets::{
    Annotation, AnnotationKind, Group, Level, Origin, Patch, Renderer, Snippet,
};
use bytewright::{Diagnostic, Fix, Input, Locator, Place, Span};
use bytewright_core::escape;
use std::cell::LazyCell;

/// Excerpts are cut to length already. This is wide enough that the renderer does not cut again.
const COLUMNS: usize = 600;

/// The findings about the `input` at `path`, with a note of how many were `omitted`.
pub(crate) fn diagnostics(
    path: &str,
    input: Input<'_>,
    found: &[Diagnostic],
    omitted: usize,
    coloured: bool,
) -> String {
    let renderer = renderer(coloured);
    let locator = LazyCell::new(|| input.locator());
    let mut text = String::new();
    for diagnostic in found {
        let level = if diagnostic.is_error() {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let title = Group::with_title(
            level
                .primary_title(&diagnostic.message)
                .id(diagnostic.code.name),
        );
        text += &match diagnostic.place {
            Place::Text(span) => in_text(&renderer, title, path, &locator, diagnostic, span),
            _ => renderer.render(&[with_help(
                in_bytes(title, path, &diagnostic.place),
                diagnostic,
            )]),
        };
        text += "\n\n";
    }
    if omitted > 0 {
        let note = format!(
            "{} about {path} not shown",
            count(omitted, "more diagnostic")
        );
        text += &renderer.render(&[Group::with_title(Level::NOTE.primary_title(note))]);
        text += "\n\n";
    }
    text
}

/// An error with no place and no code.
pub(crate) fn plain_error(message: &str, coloured: bool) -> String {
    renderer(coloured).render(&[Group::with_title(Level::ERROR.primary_title(message))]) + "\n"
}

fn renderer(coloured: bool) -> Renderer {
    if coloured {
        Renderer::styled()
    } else {
        Renderer::plain()
    }
    .term_width(COLUMNS)
}

fn in_bytes<'a>(title: Group<'a>, path: &str, place: &Place) -> Group<'a> {
    let origin = match place {
        Place::Byte(offset) => format!("{path}, byte {offset} ({offset:#06x})"),
        Place::Instruction {
            offset,
            index,
            function,
        } => {
            let owner = function
                .as_ref()
                .map_or("top-level code".to_owned(), |name| {
                    format!("function {}", escape::excerpt(name.as_bytes()))
                });
            format!("{path}, {owner}, instruction {index}, byte {offset} ({offset:#06x})")
        }
        _ => path.to_owned(),
    };
    title.element(Origin::path(origin))
}

fn in_text<'a>(
    renderer: &Renderer,
    title: Group<'a>,
    path: &str,
    locator: &Locator<'_>,
    diagnostic: &'a Diagnostic,
    span: Span,
) -> String {
    let location = locator.locate(span.start);
    let path = location
        .npc
        .map_or_else(|| path.to_owned(), |npc| format!("{path}, NPC {npc}"));
    let snippet = |excerpt: &Excerpt<'_>, offset| -> Snippet<'a, Annotation<'a>> {
        Snippet::source(excerpt.text.clone())
            .path(path.clone())
            .line_start(locator.locate(offset).line as usize)
    };
    let excerpt = Excerpt::around(locator.text(), span.start);
    let place = excerpt.place_of(span);
    let mut primary =
        snippet(&excerpt, span.start).annotation(AnnotationKind::Primary.span(place.clone()));
    let mut secondary = None;
    if let Some(related) = &diagnostic.related {
        let annotation = |excerpt: &Excerpt<'_>| {
            AnnotationKind::Context
                .span(excerpt.place_of(related.span))
                .label(&related.message)
        };
        if excerpt.holds(related.span.start) {
            primary = primary.annotation(annotation(&excerpt));
        } else {
            let other = Excerpt::around(locator.text(), related.span.start);
            secondary = Some(snippet(&other, related.span.start).annotation(annotation(&other)));
        }
    }
    let group = title.element(primary).elements(secondary);
    let suggestion = diagnostic
        .help
        .as_ref()
        .zip(diagnostic.fix.as_ref())
        .and_then(|(help, fix)| suggestion(locator, help, fix));
    let rendered = match suggestion {
        Some(suggestion) => renderer.render(&[group, suggestion]),
        None => renderer.render(&[with_help(group, diagnostic)]),
    };

    // The renderer counts the column from the start of the excerpt, which may lie within the line.
    let origin = |column| format!("{path}:{}:{column}\n", location.line);
    rendered.replacen(
        &origin(excerpt.text[..place.start].chars().count() + 1),
        &origin(location.column as usize),
        1,
    )
}

/// The line as the fix would leave it, if the fix lies within one excerpt.
fn suggestion<'a>(locator: &Locator<'_>, help: &'a str, fix: &'a Fix) -> Option<Group<'a>> {
    let excerpt = Excerpt::around(locator.text(), fix.span.start);
    let is_printable = !fix
        .replacement
        .chars()
        .any(|character| character != '\n' && escape::is_unsafe(character));
    (excerpt.holds(fix.span.end) && is_printable && fix.replacement.len() < COLUMNS).then(|| {
        let patch = Patch::new(excerpt.place_of(fix.span), &fix.replacement);
        let line = locator.locate(fix.span.start).line as usize;
        Level::HELP
            .secondary_title(help)
            .element(Snippet::source(excerpt.text).line_start(line).patch(patch))
    })
}

fn with_help<'a>(group: Group<'a>, diagnostic: &'a Diagnostic) -> Group<'a> {
    group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)))
}
