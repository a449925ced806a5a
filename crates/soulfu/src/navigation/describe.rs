//! Puts a definition into words.

use super::outline::{Outline, code_end};
use super::resolve::{Index, Target, base_name};
use crate::bytecode::{Type, is_slot_name};
use bytewright_core::language::{Signature, Site};
use bytewright_core::{Span, text};

/// A longer run of comments is no description, but code that was put aside.
const MOST_COMMENT_LINES: usize = 30;

/// The definition, as one line of source.
pub(super) fn code(index: &Index<'_>, target: Target) -> String {
    match target {
        Target::Function { .. } | Target::Builtin(_) => {
            signature(index, target).map_or_else(String::new, |it| it.label())
        }
        Target::Variable {
            file,
            function,
            index: number,
        } => {
            let outline = index.outline(file);
            let variable = outline.functions[function].variables[number];
            format!(
                "{} {}",
                variable.kind.name(),
                outline.written(variable.name)
            )
        }
        Target::Macro {
            file,
            index: number,
        } => {
            let outline = index.outline(file);
            let definition = outline.macros[number];
            let body = outline.written(Span::gap(definition.name.end).to(definition.span));
            let line = format!(
                "#define {} {}",
                outline.written(definition.name),
                body.trim()
            );
            line.trim_end().to_owned()
        }
        Target::Property(number) => {
            let kind = match index.properties().get(number).map(|it| it.kind) {
                Some('F') => Type::Float,
                _ => Type::Int,
            };
            format!("{} {}", kind.name(), property_name(index, number))
        }
        Target::Script(file) => base_name(&index.files[file]).to_owned(),
    }
}

/// What else is known: the comments at the definition, and what the game does with it.
pub(super) fn note(index: &Index<'_>, target: Target) -> String {
    let comment = |site: Site| comments(index.outline(site.file), site.span.start, target);
    let home = |file: usize| format!("Defined in {}.", base_name(&index.files[file]));
    let fact = match target {
        Target::Function {
            file,
            index: number,
        } if is_slot_name(index.outline(file).functions[number].name.as_bytes()) => {
            format!("{} The game calls it by this name.", home(file))
        }
        Target::Function { file, .. } | Target::Macro { file, .. } => home(file),
        Target::Variable {
            file,
            function,
            index: number,
        } => {
            let function = &index.outline(file).functions[function];
            let what = if number < function.parameter_count {
                "parameter"
            } else {
                "variable"
            };
            format!("A {what} of {}.", function.name)
        }
        Target::Property(number) => {
            let storage = match index.properties().get(number).map(|it| it.kind) {
                Some('F') => "a float",
                Some('B') => "8 bits",
                Some('W') => "16 bits",
                Some('S' | 'T') => "text",
                _ => "32 bits",
            };
            format!("Property {number}, stored as {storage}.")
        }
        Target::Script(_) => return "A script of the mod.".into(),
        Target::Builtin(op) => format!("Built in. {}", op.row().note),
    };
    let comment = index.definition(target).map(comment).unwrap_or_default();
    format!("{comment}\n\n{fact}").trim().to_owned()
}

/// The signature of a function or a built-in, without a note.
pub(super) fn signature(index: &Index<'_>, target: Target) -> Option<Signature> {
    let (result, name, parameters) = match target {
        Target::Function {
            file,
            index: number,
        } => {
            let outline = index.outline(file);
            let function = &outline.functions[number];
            let parameters = function.variables[..function.parameter_count]
                .iter()
                .map(|it| {
                    let parameter = format!("{} {}", it.kind.name(), outline.written(it.name));
                    parameter.trim_end().to_owned()
                });
            (
                Some(function.result),
                function.name.as_str(),
                parameters.collect(),
            )
        }
        Target::Builtin(op) => {
            let types = op.row().pops.bytes().map(Type::of_letter);
            let parameters = types.map(|kind| kind.name().to_owned());
            (op.result(), op.row().source, parameters.collect())
        }
        _ => return None,
    };
    Some(Signature {
        opening: result.map_or(format!("{name}("), |it| format!("{} {name}(", it.name())),
        parameters,
        closing: ")".into(),
        active: 0,
        note: String::new(),
    })
}

/// A property as scripts must spell it.
pub(super) fn property_name(index: &Index<'_>, number: u8) -> String {
    let name = index.properties().get(number).map(|it| it.name.as_str());
    name.unwrap_or_default().to_ascii_lowercase()
}

/// The comment at the end of a definition's line. A function also has those above its header.
fn comments(outline: &Outline<'_>, offset: u32, target: Target) -> String {
    let source = outline.source();
    let line = source.line_around(offset);
    let code_end = code_end(source.bytes(), Span::new(offset as usize, line.end));
    let mut lines = vec![source.bytes()[code_end..line.end].trim_ascii()];
    if let Target::Function { .. } = target {
        let above = source.bytes()[source.start()..line.start].rsplit(|&byte| byte == b'\n');
        let above = above.skip(1).take(MOST_COMMENT_LINES);
        lines.extend(above.take_while(|line| line.starts_with(b"//")));
    }
    let is_rule = |line: &str| line.chars().all(|it| "/-=* ".contains(it));
    let lines = lines.into_iter().rev().map(text::mixed);
    let prose = lines.map(|line| line.trim_start_matches('/').trim().to_owned());
    Vec::from_iter(prose.filter(|line| !is_rule(line))).join("\n")
}
