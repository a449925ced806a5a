//! Bytecode to a drawing of its control flow.

use crate::{Archive, Diagnostic, Format, Input, Kind, Place, Report, codes};
use bytewright_core::graph::{self, Graph};
use bytewright_core::{Diagnostics, escape, limits, suggest};
use bytewright_gs2 as gs2;
use bytewright_soulfu as soulfu;

/// The most code that is drawn from one archive. A drawing has some hundred times that size.
const ARCHIVE_CODE_BYTES: usize = 4 << 20;

/// What to draw. Start from the default and set fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GraphOptions {
    /// The one function to draw, in any letter case, with or without a prefix such as `public.`.
    pub function: Option<String>,
    /// The language of the drawing.
    pub notation: Notation,
}

/// A language for drawings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// A finished image, for light and dark backgrounds.
    #[default]
    Svg,
    /// Input for Graphviz.
    Dot,
}

/// Draws the basic blocks of each function. In an archive, functions are named `FILE.FUNCTION`.
pub fn graph(input: Input<'_>, options: &GraphOptions) -> Report<String> {
    input.run(&[Kind::Bytecode, Kind::Archive], |diagnostics| {
        let mut graphs = match input.kind() {
            Kind::Archive => archive_graphs(input, diagnostics)?,
            _ => script_graphs(input, diagnostics)?,
        };
        if let Some(name) = &options.function {
            graphs = select(graphs, Graph::name, name)
                .map_err(|error| diagnostics.push(*error))
                .ok()?;
        }
        Some(match options.notation {
            Notation::Svg => graph::svg(&graphs),
            Notation::Dot => graph::dot(&graphs),
        })
    })
}

fn script_graphs(input: Input<'_>, diagnostics: &mut Diagnostics) -> Option<Vec<Graph>> {
    Some(match input.format() {
        Format::Gs2 => gs2::graph::graphs(
            &gs2::bytecode::Module::read(input.bytes(), diagnostics)?,
            diagnostics,
        )?,
        Format::SoulFu => soulfu::graph::graphs(
            &soulfu::bytecode::Module::read(input.bytes(), diagnostics)?,
            input.surroundings(),
        ),
    })
}

fn archive_graphs(input: Input<'_>, diagnostics: &mut Diagnostics) -> Option<Vec<Graph>> {
    let archive = Archive::parse(input.bytes(), diagnostics)?;
    let scripts = archive
        .members()
        .iter()
        .filter_map(|member| Some((member.name().strip_suffix(".RUN")?, member)));
    let code_bytes: usize = scripts.clone().map(|(_, member)| member.size()).sum();
    if code_bytes > ARCHIVE_CODE_BYTES {
        let message = format!(
            "the archive's bytecode is larger than the limit of {} MiB for one drawing",
            ARCHIVE_CODE_BYTES >> 20
        );
        diagnostics.push(limits::too_large(message).with_help("draw its members one by one"));
        return None;
    }
    let within = archive.to_mod();
    let mut graphs = Vec::new();
    for (stem, member) in scripts {
        let (contents, mut found) = (member.contents(), Diagnostics::default());
        let script = Input::new(member.name(), &contents)
            .with_format(Format::SoulFu)
            .with_mod(&within);
        for graph in script_graphs(script, &mut found).unwrap_or_default() {
            let name = format!("{stem}.{}", graph.name());
            graphs.push(graph.renamed(name));
        }
        for mut error in found.finish().0 {
            error.message = format!("in {}: {}", member.name(), error.message);
            diagnostics.push(error);
        }
    }
    Some(graphs)
}

/// The functions called `name`, or failing that those whose name ends so after a dot.
pub(crate) fn select<T>(
    mut functions: Vec<T>,
    name_of: fn(&T) -> &str,
    name: &str,
) -> Result<Vec<T>, Box<Diagnostic>> {
    let is_called = |it: &T| name_of(it).eq_ignore_ascii_case(name);
    let ends_so = |it: &T| short_names(name_of(it)).any(|short| short.eq_ignore_ascii_case(name));
    if functions.iter().any(is_called) {
        functions.retain(is_called);
    } else if functions.iter().any(ends_so) {
        functions.retain(ends_so);
    } else {
        let names = functions
            .iter()
            .flat_map(|it| short_names(name_of(it)))
            .map(str::as_bytes);
        let help = match suggest::nearest(name.as_bytes(), names) {
            Some(near) => format!("did you mean `{}`?", escape::printable(near)),
            None => "`info` lists the functions".into(),
        };
        let message = format!(
            "there is no function `{}`",
            escape::excerpt(name.as_bytes())
        );
        return Err(
            Diagnostic::new(codes::NO_SUCH_FUNCTION, Place::File, message)
                .with_help(help)
                .into(),
        );
    }
    Ok(functions)
}

/// `public.Shop.open`, `Shop.open`, `open`. A folder goes as a prefix does.
fn short_names(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.split_once(['.', '/'])?.1))
}
