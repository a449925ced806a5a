//! Sets the steps of a block in lines, and measures them in pixels.

use super::{Block, Graph, Step};

/// In a function with more steps than this, several share a line, so that its shape fits a screen.
const MOST_STEPS_UNPACKED: usize = 60;
const PACKED_WIDTH: usize = 560;
pub(super) const SEPARATOR: &str = " | ";
const SEPARATOR_WIDTH: usize = 22;

/// The steps of a block, line by line.
pub(super) fn lines<'a>(graph: &'a Graph, block: &Block) -> impl Iterator<Item = &'a [Step]> {
    let room = if graph.steps.len() > MOST_STEPS_UNPACKED {
        PACKED_WIDTH
    } else {
        0
    };
    let mut rest = &graph.steps[block.steps.clone()];
    std::iter::from_fn(move || {
        let mut used = text_width(&rest.first()?.text);
        let fitting = rest[1..].iter().take_while(|step| {
            used += SEPARATOR_WIDTH + text_width(&step.text);
            used <= room
        });
        let count = 1 + fitting.count();
        rest.split_off(..count)
    })
}

pub(super) fn line_width(line: &[Step]) -> usize {
    let widths = line.iter().map(|step| text_width(&step.text));
    widths.sum::<usize>() + (line.len() - 1) * SEPARATOR_WIDTH
}

/// The room for a line of 12-pixel monospace. Fonts differ beyond ASCII, so those characters get two cells.
pub(super) fn text_width(text: &str) -> usize {
    let cells = |character: char| if character.is_ascii() { 1 } else { 2 };
    (text.chars().map(cells).sum::<usize>() * 29).div_ceil(4)
}
