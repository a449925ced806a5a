//! Draws a call graph as SVG, with the panels in rows.

use super::layers::Layers;
use super::{CallGraph, LinkKind, NodeId, Panel};
use crate::graph::caption;
use crate::graph::lines::text_width;
use crate::graph::svg::escaped;
use std::fmt::{self, Formatter};

// All lengths are in pixels.
const MARGIN: usize = 20;
const LEGEND_HEIGHT: usize = 34;
const LEGEND_WIDTH: usize = 460;
const TITLE_HEIGHT: usize = 34;
const PADDING: usize = 12;
const BOX_HEIGHT: usize = 20;
const BOX_PADDING: usize = 7;
const ROW_GAP: usize = 6;
const COLUMN_GAP: usize = 70;
const PANEL_GAP: usize = 14;
/// A row of panels ends at this width, unless one alone is wider.
const PAGE_WIDTH: usize = 1600;
/// How far a link that leads back swings out.
const SWING: usize = 40;

impl CallGraph {
    /// One picture, which paints its own background, light or dark as the viewer prefers.
    pub fn svg(&self) -> String {
        let panels = self.panels();
        let layouts = Vec::from_iter(panels.iter().map(|panel| Layout::new(self, panel)));
        let (mut x, mut y) = (MARGIN, MARGIN + LEGEND_HEIGHT);
        let (mut width, mut bottom, mut corners) = (LEGEND_WIDTH, y, Vec::new());
        for layout in &layouts {
            if x > MARGIN && x + layout.width > PAGE_WIDTH {
                (x, y) = (MARGIN, bottom + PANEL_GAP);
            }
            corners.push((x, y));
            (width, bottom) = (width.max(x + layout.width), bottom.max(y + layout.height));
            x += layout.width + PANEL_GAP;
        }
        fmt::from_fn(|out| {
            write_head(out, width + MARGIN, bottom + MARGIN)?;
            for (layout, (x, y)) in layouts.iter().zip(&corners) {
                writeln!(out, r#"<g transform="translate({x} {y})">"#)?;
                layout.write(out)?;
                writeln!(out, "</g>")?;
            }
            writeln!(out, "</svg>")
        })
        .to_string()
    }
}

fn write_head(out: &mut Formatter<'_>, width: usize, height: usize) -> fmt::Result {
    let style = [include_str!("../svg.css"), include_str!("svg.css")].concat();
    write!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<style>
{style}</style>
<marker id="tip" refX="5" refY="2.5" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0L5 2.5L0 5z" fill="#7a8496"/></marker>
<rect class="paper" width="{width}" height="{height}" rx="8"/>
<path class="edge call" d="M20 30h26"/><text class="note" x="52" y="33">calls</text>
<path class="edge join" d="M104 30h26"/><text class="note" x="136" y="33">joins</text>
<g class="block foreign"><rect x="190" y="20" width="140" height="20" rx="4"/><text class="note" x="197" y="33">in another script</text></g>
"##
    )
}

/// Where the parts of one panel go.
struct Layout<'a> {
    graph: &'a CallGraph,
    panel: &'a Panel,
    layers: Layers,
    /// Where each slot is.
    slots: Vec<Slot>,
    width: usize,
    height: usize,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    left: usize,
    right: usize,
    middle: usize,
}

impl<'a> Layout<'a> {
    fn new(graph: &'a CallGraph, panel: &'a Panel) -> Self {
        let index = |id| panel.nodes.partition_point(|&other| other < id);
        let links = Vec::from_iter(panel.links.iter().map(|it| (index(it.from), index(it.to))));
        let layers = Layers::new(panel.nodes.len(), &links);
        let mut slots = vec![Slot::default(); layers.sources.len()];
        let half = |slot| usize::from(slot < panel.nodes.len()) * BOX_HEIGHT / 2;
        let height_of = |column: &[usize]| {
            column
                .iter()
                .map(|&it| 2 * half(it) + ROW_GAP)
                .sum::<usize>()
        };
        let tallest = layers
            .columns
            .iter()
            .map(|it| height_of(it))
            .max()
            .unwrap_or(0);
        let mut left = PADDING;
        for column in &layers.columns {
            let nodes = column.iter().filter_map(|&slot| panel.nodes.get(slot));
            let widest = nodes.map(|&id| text_width(&label(graph, panel, id))).max();
            let right = left + widest.unwrap_or(0) + 2 * BOX_PADDING;
            for &slot in column {
                (slots[slot].left, slots[slot].right) = (left, right);
            }
            left = right + COLUMN_GAP;
        }
        // A slot moves down to face its callers or callees, but not so far that the panel grows.
        let forward = layers.columns.iter().map(|it| (it, &layers.sources));
        let backward = layers.columns.iter().rev().map(|it| (it, &layers.targets));
        let rounds = forward
            .clone()
            .chain(backward.skip(1))
            .chain(forward.skip(1));
        for (column, neighbours) in rounds {
            let (mut top, mut slack) = (TITLE_HEIGHT, tallest - height_of(column));
            for &slot in column {
                let others = neighbours[slot].iter().map(|&it| slots[it].middle);
                let facing = others.clone().sum::<usize>().checked_div(others.len());
                let wanted = facing.unwrap_or(slots[slot].middle);
                let shift = wanted.saturating_sub(top + half(slot)).min(slack);
                slots[slot].middle = top + half(slot) + shift;
                (top, slack) = (top + 2 * half(slot) + shift + ROW_GAP, slack - shift);
            }
        }
        let title_width = text_width(&caption(&panel.title)) * 5 / 4 + PADDING;
        let swings = links
            .iter()
            .any(|&(from, to)| slots[to].left <= slots[from].left);
        Self {
            graph,
            panel,
            layers,
            slots,
            width: (left - COLUMN_GAP + usize::from(swings) * SWING / 2).max(title_width) + PADDING,
            height: TITLE_HEIGHT + tallest + PADDING - ROW_GAP,
        }
    }

    fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.width, self.height);
        let is_whole = self.graph.focus.is_empty();
        let anchor = is_whole.then(|| format!(r#" id="s{}""#, self.panel.script));
        let (anchor, title) = (
            anchor.unwrap_or_default(),
            escaped(&caption(&self.panel.title)),
        );
        writeln!(
            out,
            r#"<rect class="panel"{anchor} width="{width}" height="{height}" rx="6"/>"#
        )?;
        writeln!(
            out,
            r#"<text class="name" x="{PADDING}" y="22">{title}</text>"#
        )?;
        for (link, route) in self.panel.links.iter().zip(&self.layers.routes) {
            self.write_link(out, link.kind, route)?;
        }
        for (&id, slot) in self.panel.nodes.iter().zip(&self.slots) {
            let script = self.graph.nodes[id.0].script;
            let class = match script == self.panel.script {
                true if self.panel.title == self.graph.whole_name(id) && !is_whole => " focus",
                true => "",
                false => " foreign",
            };
            let (x, y, width) = (
                slot.left,
                slot.middle - BOX_HEIGHT / 2,
                slot.right - slot.left,
            );
            let (text_x, text_y) = (x + BOX_PADDING, slot.middle + 4);
            let text = escaped(&label(self.graph, self.panel, id));
            // A click on a name from another script leads to that script's panel.
            let (opening, closing) = match is_whole && script != self.panel.script {
                true => (format!(r##"a href="#s{script}""##), "a"),
                false => ("g".into(), "g"),
            };
            writeln!(
                out,
                r#"<{opening} class="block{class}"><rect x="{x}" y="{y}" width="{width}" height="{BOX_HEIGHT}" rx="4"/><text x="{text_x}" y="{text_y}">{text}</text></{closing}>"#
            )?;
        }
        Ok(())
    }

    fn write_link(&self, out: &mut Formatter<'_>, kind: LinkKind, route: &[usize]) -> fmt::Result {
        let class = match kind {
            LinkKind::Call => "call",
            LinkKind::Join => "join",
        };
        let (start, end) = (self.slots[route[0]], self.slots[route[route.len() - 1]]);
        write!(out, r#"<path class="edge {class}" d=""#)?;
        if end.left < start.left {
            let (from, to) = (start.middle + 5, end.middle + 5);
            let (near, far) = (start.left.saturating_sub(SWING), end.right + SWING);
            write!(
                out,
                "M{} {from}C{near} {from} {far} {to} {} {to}",
                start.left, end.right
            )?;
        } else if end.left == start.left {
            let (from, to, x) = (start.middle - 6, end.middle + 6, start.right);
            write!(
                out,
                "M{x} {from}C{far} {from} {far} {to} {x} {to}",
                far = x + SWING * 2 / 3
            )?;
        } else {
            write!(out, "M{} {}", start.right, start.middle)?;
            for step in route.windows(2) {
                let (from, to) = (self.slots[step[0]], self.slots[step[1]]);
                let (bend, above, below) = (from.right + COLUMN_GAP / 2, from.middle, to.middle);
                write!(
                    out,
                    "H{}C{bend} {above} {bend} {below} {} {below}",
                    from.right, to.left
                )?;
            }
        }
        writeln!(out, r#""/>"#)
    }
}

fn label(graph: &CallGraph, panel: &Panel, id: NodeId) -> String {
    let node = &graph.nodes[id.0];
    match &node.function {
        _ if node.script != panel.script => caption(&graph.whole_name(id)),
        Some(function) => caption(function),
        None => "(the script)".into(),
    }
}
