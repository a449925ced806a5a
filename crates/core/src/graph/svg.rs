//! Draws graphs as SVG: each function is one column of blocks, with its jumps beside it.

use super::lanes::{self, Route};
use super::lines::{SEPARATOR, line_width, lines, text_width};
use super::{Block, Edge, EdgeKind, Graph, caption};
use std::fmt::{self, Display, Formatter};

// All lengths are in pixels.
const MARGIN: usize = 20;
const LEGEND_HEIGHT: usize = 32;
const LEGEND_ITEM_WIDTH: usize = 84;
const NAME_HEIGHT: usize = 30;
const LINE_HEIGHT: usize = 16;
/// From the top of a line of text to its baseline.
const BASELINE: usize = 12;
const PADDING: usize = 8;
const BLOCK_GAP: usize = 26;
const LANE_GAP: usize = 10;
/// From a block to the first lane: room for the word on an edge.
const GUTTER: usize = 46;
const CORNER_RADIUS: usize = 5;
/// The length of an arrow that leaves the function.
const STUB: usize = 38;
/// The length of an arrow that found no lane: no line crosses the name at its end.
const PAST_LANES: usize = GUTTER + lanes::MOST_LANES * LANE_GAP;

/// One SVG picture, with the functions below each other.
///
/// It paints its own background, light or dark as the viewer prefers.
pub fn svg(graphs: &[Graph]) -> String {
    let mut columns = Vec::with_capacity(graphs.len());
    let mut height = MARGIN + LEGEND_HEIGHT;
    for graph in graphs {
        let column = Column::new(graph, height);
        height = column.bottom() + MARGIN;
        columns.push(column);
    }
    let widths = columns.iter().map(Column::full_width);
    let width = widths.fold(4 * LEGEND_ITEM_WIDTH, usize::max) + 2 * MARGIN;
    fmt::from_fn(|out| {
        write_head(out, width, height)?;
        write_legend(out)?;
        columns.iter().try_for_each(|column| column.write(out))?;
        writeln!(out, "</svg>")
    })
    .to_string()
}

fn write_head(out: &mut Formatter<'_>, width: usize, height: usize) -> fmt::Result {
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" xml:space="preserve">"#
    )?;
    write!(out, "<style>\n{}", include_str!("svg.css"))?;
    for kind in EdgeKind::ALL {
        let (name, colour) = (kind.name(), kind.colour());
        writeln!(
            out,
            "path.{name} {{ stroke: {colour}; marker-end: url(#{name}) }} text.{name} {{ fill: {colour} }}"
        )?;
    }
    writeln!(out, "</style>")?;
    for kind in EdgeKind::ALL {
        let (name, colour) = (kind.name(), kind.colour());
        writeln!(
            out,
            r#"<marker id="{name}" refX="4.5" refY="2.5" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0L5 2.5L0 5z" fill="{colour}"/></marker>"#
        )?;
    }
    writeln!(
        out,
        r#"<rect class="paper" width="{width}" height="{height}" rx="8"/>"#
    )
}

fn write_legend(out: &mut Formatter<'_>) -> fmt::Result {
    let forward = EdgeKind::ALL.map(|kind| (kind, false, kind.name()));
    let items = forward
        .into_iter()
        .chain([(EdgeKind::Always, true, "back")]);
    for (index, (kind, backward, word)) in items.enumerate() {
        let x = MARGIN + index * LEGEND_ITEM_WIDTH;
        write_arrow(out, kind, backward, format_args!("M{x} {MARGIN}h26"))?;
        write_note(out, kind, (x + 32, MARGIN + 3), word)?;
    }
    Ok(())
}

/// Where the parts of one function go.
struct Column<'a> {
    graph: &'a Graph,
    routes: Vec<Route>,
    top: usize,
    left: usize,
    /// The width of every block.
    width: usize,
    /// The top of each block, and then where one more would start.
    tops: Vec<usize>,
}

impl<'a> Column<'a> {
    fn new(graph: &'a Graph, top: usize) -> Self {
        let mut tops = vec![top + NAME_HEIGHT];
        let mut width = 160;
        for (index, block) in graph.blocks.iter().enumerate() {
            let label = graph.label(block).map(text_width);
            let mut height = 2 * PADDING + BLOCK_GAP;
            for line_width in label.into_iter().chain(lines(graph, block).map(line_width)) {
                width = width.max(line_width);
                height += LINE_HEIGHT;
            }
            tops.push(tops[index] + height);
        }
        let mut column = Self {
            graph,
            routes: lanes::routes(graph),
            top,
            left: MARGIN,
            width: width + 3 * PADDING,
            tops,
        };
        column.left += column.side_width(true);
        column
    }

    fn bottom(&self) -> usize {
        self.tops[self.graph.blocks.len()]
    }

    fn full_width(&self) -> usize {
        let outside = STUB + PADDING + text_width("outside");
        let drawing = self.left - MARGIN + self.width + self.side_width(false).max(outside);
        // The name is set a quarter larger than other text.
        drawing.max(text_width(&caption(&self.graph.name)) * 5 / 4)
    }

    /// The room that jumps take on the left (`backward`) or on the right.
    fn side_width(&self, backward: bool) -> usize {
        let routes = self
            .routes
            .iter()
            .filter(|route| route.backward == backward);
        let reach = |route: &Route| match route.lane {
            Some(lane) => GUTTER + lane * LANE_GAP,
            None => PAST_LANES + PADDING + text_width(&self.block_name(route.target)),
        };
        routes.map(reach).max().unwrap_or(0)
    }

    fn block_name(&self, index: usize) -> String {
        let label = self.graph.label(&self.graph.blocks[index]);
        label.map_or_else(|| format!("block {}", index + 1), str::to_owned)
    }

    fn block_bottom(&self, index: usize) -> usize {
        self.tops[index + 1] - BLOCK_GAP
    }

    /// Where a jump leaves a block: beside its last line.
    fn exit(&self, index: usize) -> usize {
        self.block_bottom(index) - PADDING - 2
    }

    /// The x at `distance` from the blocks, on the left (`backward`) or on the right.
    fn beside(&self, backward: bool, distance: usize) -> usize {
        if backward {
            self.left - distance
        } else {
            self.left + self.width + distance
        }
    }

    fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (y, name) = (self.top + LINE_HEIGHT, escaped(&caption(&self.graph.name)));
        writeln!(
            out,
            r#"<text class="name" x="{MARGIN}" y="{y}">{name}</text>"#
        )?;
        for (index, block) in self.graph.blocks.iter().enumerate() {
            self.write_block(out, index, block)?;
            if let Some(edge) = block.fall {
                self.write_fall(out, index, edge)?;
            }
            if let Some(edge) = block.jump {
                self.write_jump_start(out, index, edge)?;
            }
        }
        (self.routes.iter()).try_for_each(|route| self.write_route(out, route))
    }

    fn write_block(&self, out: &mut Formatter<'_>, index: usize, block: &Block) -> fmt::Result {
        let (left, top, width) = (self.left, self.tops[index], self.width);
        let height = self.block_bottom(index) - top;
        let state = if block.reachable { "" } else { " unreachable" };
        writeln!(
            out,
            r#"<g class="block{state}"><rect x="{left}" y="{top}" width="{width}" height="{height}" rx="{CORNER_RADIUS}"/>"#
        )?;
        let x = left + PADDING + 2;
        let mut y = top + PADDING + BASELINE;
        if let Some(label) = self.graph.label(block).map(escaped) {
            writeln!(
                out,
                r#"<text class="label" x="{x}" y="{y}">{label}:</text>"#
            )?;
            y += LINE_HEIGHT;
        }
        for line in lines(self.graph, block) {
            write!(out, r#"<text x="{x}" y="{y}">"#)?;
            for (index, step) in line.iter().enumerate() {
                if index > 0 {
                    write!(out, r#"<tspan class="separator">{SEPARATOR}</tspan>"#)?;
                }
                let text = escaped(&step.text);
                let (mnemonic, operands) = text.split_at(text.find(' ').unwrap_or(text.len()));
                write!(
                    out,
                    r#"<tspan class="mnemonic">{mnemonic}</tspan>{operands}"#
                )?;
            }
            writeln!(out, "</text>")?;
            y += LINE_HEIGHT;
        }
        writeln!(out, "</g>")
    }

    fn write_fall(&self, out: &mut Formatter<'_>, index: usize, edge: Edge) -> fmt::Result {
        let (x, y) = (self.left + self.width / 2, self.block_bottom(index));
        write_arrow(out, edge.kind, false, format_args!("M{x} {y}v{BLOCK_GAP}"))?;
        if edge.kind != EdgeKind::Always {
            write_note(out, edge.kind, (x + PADDING, y + 14), edge.kind.name())?;
        }
        if edge.to.is_none() {
            let place = (x - 21, y + BLOCK_GAP + BASELINE);
            write_note(out, edge.kind, place, "outside")?;
        }
        Ok(())
    }

    /// Writes what belongs to one jump alone: its word, and all of it if it leaves the function.
    fn write_jump_start(&self, out: &mut Formatter<'_>, index: usize, edge: Edge) -> fmt::Result {
        let (backward, y) = (edge.goes_back(index), self.exit(index));
        if edge.kind != EdgeKind::Always {
            let x = self.beside(backward, if backward { STUB - 2 } else { 5 });
            write_note(out, edge.kind, (x, y + BASELINE), edge.kind.name())?;
        }
        if edge.to.is_none() {
            let x = self.beside(false, 0);
            write_arrow(out, edge.kind, false, format_args!("M{x} {y}h{STUB}"))?;
            write_note(out, edge.kind, (x + STUB + 4, y + 3), "outside")?;
        }
        Ok(())
    }

    fn write_route(&self, out: &mut Formatter<'_>, route: &Route) -> fmt::Result {
        let Some(lane) = route.lane else {
            return self.write_named_route(out, route);
        };
        let Route { kind, backward, .. } = *route;
        let side = self.beside(backward, 0);
        let reach = GUTTER + lane * LANE_GAP;
        let (x, bend) = (
            self.beside(backward, reach),
            self.beside(backward, reach - CORNER_RADIUS),
        );
        let entry = self.tops[route.target] + PADDING + 2;
        let towards = |y: usize, other: usize| {
            if other < y {
                y - CORNER_RADIUS
            } else {
                y + CORNER_RADIUS
            }
        };
        // Nearest source first, so that the path ends with the farthest one's run to the target.
        let mut exits: Vec<usize> = route
            .sources
            .iter()
            .map(|&source| self.exit(source))
            .collect();
        if !backward {
            exits.reverse();
        }
        let path = fmt::from_fn(|out| {
            for &y in &exits {
                write!(out, "M{side} {y}H{bend}Q{x} {y} {x} {}", towards(y, entry))?;
            }
            write!(
                out,
                "V{}Q{x} {entry} {bend} {entry}H{side}",
                towards(entry, exits[0])
            )
        });
        // A long line's end may be far out of sight, so pointing at it names the target.
        let target = escaped(&self.block_name(route.target));
        writeln!(out, "<g><title>to {target}</title>")?;
        write_arrow(out, kind, backward, path)?;
        writeln!(out, "</g>")
    }

    /// Writes a short arrow that names its target, for a route with no lane.
    fn write_named_route(&self, out: &mut Formatter<'_>, route: &Route) -> fmt::Result {
        let Route { kind, backward, .. } = *route;
        let name = self.block_name(route.target);
        let (side, end) = (self.beside(backward, 0), self.beside(backward, PAST_LANES));
        let x = if backward {
            end - 4 - text_width(&name) * 5 / 6
        } else {
            end + 4
        };
        for &source in &route.sources {
            let y = self.exit(source);
            write_arrow(out, kind, backward, format_args!("M{side} {y}H{end}"))?;
            write_note(out, kind, (x, y + 3), &name)?;
        }
        Ok(())
    }
}

fn write_arrow(
    out: &mut Formatter<'_>,
    kind: EdgeKind,
    backward: bool,
    path: impl Display,
) -> fmt::Result {
    let (kind, back) = (kind.name(), if backward { " back" } else { "" });
    writeln!(out, r#"<path class="edge {kind}{back}" d="{path}"/>"#)
}

fn write_note(
    out: &mut Formatter<'_>,
    kind: EdgeKind,
    (x, y): (usize, usize),
    text: &str,
) -> fmt::Result {
    let (kind, text) = (kind.name(), escaped(text));
    writeln!(
        out,
        r#"<text class="note {kind}" x="{x}" y="{y}">{text}</text>"#
    )
}

pub(super) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
