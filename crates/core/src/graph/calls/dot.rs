//! Writes a call graph in Graphviz's DOT language: one graph, with a cluster for each script.

use super::{CallGraph, LinkKind};
use crate::graph::caption;
use crate::graph::dot::escaped;
use std::collections::BTreeSet;
use std::fmt;

impl CallGraph {
    pub fn dot(&self) -> String {
        let panels = self.panels();
        let nodes = panels.iter().flat_map(|panel| &panel.nodes);
        let nodes = BTreeSet::from_iter(nodes.map(|id| (self.nodes[id.0].script, id.0)));
        let links = BTreeSet::from_iter(panels.iter().flat_map(|panel| &panel.links));
        fmt::from_fn(|out| {
            writeln!(out, "digraph calls {{")?;
            writeln!(out, r#"  graph [fontname="monospace", rankdir=LR];"#)?;
            writeln!(out, r#"  node [fontname="monospace", shape=box];"#)?;
            for group in Vec::from_iter(&nodes).chunk_by(|a, b| a.0 == b.0) {
                let script = &self.scripts[group[0].0];
                writeln!(out, "  subgraph cluster_{} {{", group[0].0)?;
                writeln!(out, r#"    label="{}";"#, escaped(&caption(script)))?;
                for (_, node) in group {
                    let (name, shape) = match &self.nodes[*node].function {
                        Some(function) => (function, ""),
                        None => (script, ", shape=note"),
                    };
                    writeln!(
                        out,
                        r#"    n{node} [label="{}"{shape}];"#,
                        escaped(&caption(name))
                    )?;
                }
                writeln!(out, "  }}")?;
            }
            for link in &links {
                let style = match link.kind {
                    LinkKind::Call => "",
                    LinkKind::Join => r#" [label="joins", style=dashed]"#,
                };
                writeln!(out, "  n{} -> n{}{style};", link.from.0, link.to.0)?;
            }
            writeln!(out, "}}")
        })
        .to_string()
    }
}
