//! Lays out diagnostics in the manner of rustc.

use super::excerpt::Excerpt;
use super::{Style, count};
use annotate_snippets::{
    Annotation, AnnotationKind, Group, Level, Origin, Patch, Renderer, Snippet,
};
use bytewright::{Diagnostic, Fix, Locator, Place, Span};
use bytewright_core::escape;
use std::ops::Deref;

/// Excerpts are cut to length already. This is wide enough that the renderer does not cut again.
const COLUMNS: usize = 600;

/// One finding about the file at `path`.
pub(super) fn full<'a>(
    path: &str,
    locator: &impl Deref<Target = Locator<'a>>,
    diagnostic: &Diagnostic,
    coloured: bool,
) -> String {
    let renderer = renderer(coloured);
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
    let text = match diagnostic.place {
        Place::Text(span) => in_text(&renderer, title, path, locator, diagnostic, span),
        ref place => {
            let origin = place_in_bytes(place).map_or(path.into(), |it| format!("{path}, {it}"));
            renderer.render(&[with_help(title.element(Origin::path(origin)), diagnostic)])
        }
    };
    text + "\n\n"
}

pub(crate) fn note(message: &str, style: Style) -> String {
    let title = Group::with_title(Level::NOTE.primary_title(message));
    renderer(style.coloured).render(&[title]) + "\n\n"
}

pub(super) fn omission(path: &str, omitted: usize) -> String {
    let more = count(omitted, "more diagnostic");
    format!("{more} about {path} not shown")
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

pub(super) fn place_in_bytes(place: &Place) -> Option<String> {
    Some(match place {
        Place::Byte(offset) => format!("byte {offset} ({offset:#06x})"),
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
            format!("{owner}, instruction {index}, byte {offset} ({offset:#06x})")
        }
        _ => return None,
    })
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
