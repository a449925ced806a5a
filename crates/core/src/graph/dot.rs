//! Writes graphs in Graphviz's DOT language.

use super::{Block, Edge, EdgeKind, Graph, caption};
use std::fmt::{self, Display, Formatter};

/// One DOT graph with a cluster for each function.
pub fn dot(graphs: &[Graph]) -> String {
    fmt::from_fn(|out| {
        let grey = EdgeKind::Always.colour();
        writeln!(out, "digraph bytecode {{")?;
        writeln!(out, r#"  graph [fontname="monospace", color="{grey}"];"#)?;
        writeln!(out, r#"  node [fontname="monospace", shape=box];"#)?;
        writeln!(out, r#"  edge [fontname="monospace"];"#)?;
        for (function, graph) in graphs.iter().enumerate() {
            write_cluster(out, function, graph)?;
        }
        writeln!(out, "}}")
    })
    .to_string()
}

fn write_cluster(out: &mut Formatter<'_>, function: usize, graph: &Graph) -> fmt::Result {
    writeln!(out, "  subgraph cluster_{function} {{")?;
    writeln!(out, r#"    label="{}";"#, escaped(&caption(&graph.name)))?;
    for (index, block) in graph.blocks.iter().enumerate() {
        write!(out, "    f{function}_{index} ")?;
        write_block(out, graph, block)?;
        for edge in block.edges() {
            write_edge(out, function, index, edge)?;
        }
    }
    let mut edges = graph.blocks.iter().flat_map(Block::edges);
    if edges.any(|edge| edge.to.is_none()) {
        writeln!(
            out,
            r#"    f{function}_out [label="outside", shape=plain];"#
        )?;
    }
    writeln!(out, "  }}")
}

fn write_block(out: &mut Formatter<'_>, graph: &Graph, block: &Block) -> fmt::Result {
    write!(out, r#"[label=""#)?;
    if let Some(label) = graph.label(block) {
        write!(out, r"{}:\l", escaped(label))?;
    }
    for step in &graph.steps[block.steps.clone()] {
        write!(out, r"{}\l", escaped(&step.text))?;
    }
    let style = if block.reachable {
        ""
    } else {
        ", style=dotted"
    };
    writeln!(out, r#""{style}];"#)
}

fn write_edge(out: &mut Formatter<'_>, function: usize, from: usize, edge: Edge) -> fmt::Result {
    write!(out, "    f{function}_{from} -> f{function}_")?;
    match edge.to {
        Some(to) => write!(out, "{to}")?,
        None => write!(out, "out")?,
    }
    write!(out, r#" [color="{}""#, edge.kind.colour())?;
    if edge.kind != EdgeKind::Always {
        write!(out, r#", label="{}""#, edge.kind.name())?;
    }
    if edge.goes_back(from) {
        write!(out, ", style=dashed")?;
    }
    writeln!(out, "];")
}

/// Graphviz reads both backslash escapes and HTML entities in a label.
pub(super) fn escaped(text: &str) -> impl Display {
    text.replace('\\', r"\\")
        .replace('"', r#"\""#)
        .replace('&', "&amp;")
}
