//! Turns the jumps of a function into `if`, `else` and `while`, and gives each statement a level.

use crate::bytecode::{Instruction, Op, Operand};
use crate::structure::Obstacle;
use crate::syntax::{Kind, MAX_LEVEL};
use std::ops::Range;

/// A line of source.
pub(super) struct Line {
    pub(super) level: u32,
    /// The index of its statement. That of an `else` is the jump over its body.
    pub(super) statement: usize,
    /// `If`, `While` or `Else`, if it opens a block.
    pub(super) opens: Option<Kind>,
    /// Where skipping its block really leads, if that is past the end of the block around it.
    pub(super) stray_target: Option<u16>,
    /// Whether the file ended inside its block, which left its jump at offset 0.
    pub(super) is_unclosed: bool,
}

/// A block that has been entered. Its bounds are indexes of statements.
#[derive(Clone, Copy)]
struct Open {
    /// The end of its body.
    end: usize,
    /// What the jump at `end` is, if the block ends in one.
    closer: Option<Kind>,
}

/// The lines for the `statements` of some `code` that ends at the offset `end`, and that may be
/// the last of its file.
pub(super) fn nest(
    code: &[Instruction<'_>],
    statements: &[Range<usize>],
    end: u16,
    is_last: bool,
) -> Result<Vec<Line>, Obstacle> {
    let mut offsets: Vec<u16> = statements
        .iter()
        .map(|range| code[range.start].offset)
        .collect();
    offsets.push(end);
    let jump = |statement: usize| match code[statements[statement].end - 1] {
        Instruction {
            op,
            operand: Operand::Jump(target),
            ..
        } => Some((op, if is_last && target == 0 { end } else { target })),
        _ => None,
    };

    let mut lines = Vec::with_capacity(statements.len());
    let mut open: Vec<Open> = Vec::new();
    for (statement, range) in statements.iter().enumerate() {
        let obstacle = |reason| Obstacle {
            instruction: range.end - 1,
            reason,
        };
        let mut closer = None;
        while closer.is_none()
            && let Some(block) = open.pop_if(|block| block.end == statement)
        {
            closer = block.closer;
        }
        let mut line = Line {
            level: open.len() as u32 + 1,
            statement,
            opens: None,
            stray_target: None,
            is_unclosed: is_last && code[range.end - 1].operand == Operand::Jump(0),
        };
        if line.level > MAX_LEVEL {
            return Err(obstacle("blocks are nested too deeply"));
        }
        match (jump(statement), closer) {
            (None, _) => {}
            (_, Some(Kind::While)) => continue,
            (Some((Op::JUMP, _)), None) => {
                return Err(obstacle("a jump belongs to no `else` or `while`"));
            }
            (Some((_, target)), _) => {
                let limit = open.last().map_or(statements.len(), |outer| outer.end);
                line.stray_target = Some(target).filter(|&target| target > offsets[limit]);
                let past = if line.stray_target.is_some() {
                    Ok(limit)
                } else {
                    offsets.binary_search(&target)
                };
                let past = past.map_err(|_| obstacle("a jump lands where no statement starts"))?;

                let last_jump = past
                    .checked_sub(1)
                    .filter(|_| closer.is_none() && line.stray_target.is_none())
                    .and_then(jump);
                let ends_in = match last_jump {
                    Some((Op::JUMP, back)) if back == offsets[statement] => Some(Kind::While),
                    Some((Op::JUMP, onward)) if onward > target => Some(Kind::Else),
                    _ => None,
                };
                let block = Open {
                    end: past - usize::from(ends_in.is_some()),
                    closer: ends_in,
                };
                if block.end <= statement + 1 {
                    return Err(obstacle("a jump skips no statement"));
                }
                open.push(block);
                line.opens = closer
                    .or(ends_in.filter(|&kind| kind == Kind::While))
                    .or(Some(Kind::If));
            }
        }
        lines.push(line);
    }
    Ok(lines)
}
