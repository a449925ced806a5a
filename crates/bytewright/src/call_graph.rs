//! Many scripts to one drawing of who calls and joins whom.

mod gs2;
mod soulfu;

use crate::graph::select;
use crate::{GraphOptions, Input, Notation, Report};
use bytewright_core::Diagnostics;
use bytewright_core::graph::calls::CallGraph;

/// The result of [`call_graph`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct CallDrawing {
    /// The SVG or DOT, and the errors about it as a whole.
    pub drawing: Report<String>,
    /// For each file, the errors that kept it out of the drawing.
    pub files: Vec<Report<()>>,
}

/// Draws who calls whom among `files`, each named by its path within the server or mod.
///
/// With [`GraphOptions::function`], it draws only the callers and callees of the functions of that
/// name, which may be given as `SCRIPT.FUNCTION`. The engine's own functions are left out.
///
/// ```
/// use bytewright::{GraphOptions, Input, Mod, Notation};
///
/// let files = [
///     ("GENERIC.SRC", &b"int Twice(int n)\n  return(n * 2)\n"[..]),
///     ("CBAT.SRC", b"Spawn()\n  Twice(3)\n"),
/// ];
/// let within = Mod::new(files);
/// let inputs = files.map(|(name, bytes)| Input::new(name, bytes).with_mod(&within));
/// let svg = bytewright::call_graph(&inputs, &GraphOptions::default()).drawing.output.unwrap();
/// assert!(svg.contains("GENERIC.TWICE"));
/// ```
pub fn call_graph(files: &[Input<'_>], options: &GraphOptions) -> CallDrawing {
    let (mut graph, mut found) = (CallGraph::default(), Diagnostics::default());
    let mut reports = vec![Report::default(); files.len()];
    soulfu::add(files, &mut graph, &mut reports);
    gs2::add(files, &mut graph, &mut reports);
    if let Some(name) = &options.function {
        match select(Vec::from_iter(graph.names()), |it| &it.1, name) {
            Ok(chosen) => graph.focus_on(chosen.into_iter().map(|it| it.0).collect()),
            Err(error) => found.push(*error),
        }
    }
    let drawing = (found.errors() == 0).then(|| match options.notation {
        Notation::Svg => graph.svg(),
        Notation::Dot => graph.dot(),
    });
    CallDrawing {
        drawing: Report::new(drawing, found),
        files: reports,
    }
}
