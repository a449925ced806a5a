//! Lays out expressions. One that does not fit is broken at its loosest operators first.
//!
//! Each function writes the tokens up to the index `end`. `tail` is the width of what must follow
//! on the same line, and `indent` is that of any further line.

use super::tokens::Role;
use super::writer::{Gap, Writer};
use crate::syntax::{Kind, Level};

/// What parts an expression, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Separator {
    Semicolon,
    Comma,
    Operator(Level),
}

impl Writer<'_> {
    pub(super) fn expression(&mut self, end: usize, tail: usize, indent: usize) {
        if self.fits(end, tail) {
            return self.on_one_line(end, indent);
        }
        let (mut loosest, mut index) = (None::<Separator>, self.next);
        while index < end {
            if let Some(separator) = self.separator(index) {
                loosest = Some(loosest.map_or(separator, |it| it.min(separator)));
            }
            index = self.tokens[index].after as usize;
        }
        match loosest {
            Some(separator) => self.chain(separator, end, tail, indent),
            None => self.operand(end, tail, indent),
        }
    }

    fn separator(&self, index: usize) -> Option<Separator> {
        match self.tokens[index].role {
            Role::Semicolon => Some(Separator::Semicolon),
            Role::Comma => Some(Separator::Comma),
            Role::Infix(level) => Some(Separator::Operator(level)),
            _ => None,
        }
    }

    /// Operands with one kind of separator between them. Lines break after it.
    fn chain(&mut self, separator: Separator, end: usize, tail: usize, indent: usize) {
        let is_assignment = separator == Separator::Operator(Level::Assignment);
        let inner = if is_assignment {
            indent
        } else {
            indent + self.style.indent
        };
        let (start, mut left) = (self.next, None);
        while self.next < end {
            let mut stop = self.next;
            while stop < end && self.separator(stop) != Some(separator) {
                stop = self.tokens[stop].after as usize;
            }
            let tail = if stop < end {
                self.width(stop, stop + 1) + 1
            } else {
                tail
            };
            if stop > self.next {
                match left {
                    Some(left) if self.breaks_after(left, separator, stop, tail, indent) => {
                        self.gap(Gap::Line, indent);
                    }
                    Some(_) => self.usual_gap(indent),
                    None => {}
                }
                self.expression(stop, tail, inner);
            }
            if stop < end {
                if stop > start {
                    self.usual_gap(indent);
                }
                left = Some(self.tokens[stop].kind);
                self.token();
            }
        }
    }

    /// Whether the operand up to `end` starts a line. Conditions get one each; others fill theirs.
    fn breaks_after(
        &self,
        left: Kind,
        separator: Separator,
        end: usize,
        tail: usize,
        indent: usize,
    ) -> bool {
        let first = &self.tokens[self.next];
        let opens_block = first.kind == Kind::OpenBrace || matches!(first.role, Role::Lambda(_));
        let is_worth_it = !opens_block && self.column() > indent && !self.fits(end, tail + 1);
        match separator {
            Separator::Semicolon | Separator::Operator(Level::Or | Level::And) => true,
            // In a row of choices, each stays with its condition.
            Separator::Operator(Level::Ternary) if left == Kind::Colon && !opens_block => true,
            Separator::Operator(Level::Assignment) => {
                is_worth_it && self.fits_at(indent, self.next, end, tail)
            }
            _ => is_worth_it,
        }
    }

    /// Tokens with no operator between them, such as `a.b(c)[d]`. Only their brackets can break.
    pub(super) fn operand(&mut self, end: usize, tail: usize, indent: usize) {
        if self.fits(end, tail) {
            return self.on_one_line(end, indent);
        }
        let start = self.next;
        while self.next < end {
            if self.next > start {
                self.usual_gap(indent);
            }
            let token = &self.tokens[self.next];
            let after = token.after as usize;
            match token.role {
                Role::Lambda(body) => {
                    let indent = self.line_indent;
                    self.token();
                    self.usual_gap(indent);
                    self.headed(body, indent);
                }
                Role::Open => self.brackets(self.tail_from(after, end, tail), indent),
                _ => self.token(),
            }
        }
    }

    /// The width from the token at `start` to the next place where an operand can break. A short
    /// bracket is better left whole.
    fn tail_from(&self, start: usize, end: usize, tail: usize) -> usize {
        let mut index = start;
        while index < end && self.width(start, index) < self.style.line_width.min(1000) {
            let after = self.tokens[index].after as usize;
            if after > index + 3 && self.tokens[index].kind != Kind::OpenBracket {
                return self.width(start, index + 1);
            }
            index = after;
        }
        self.width(start, index) + tail
    }

    pub(super) fn on_one_line(&mut self, end: usize, indent: usize) {
        while self.next < end {
            self.token();
            if self.next < end {
                self.usual_gap(indent);
            }
        }
    }

    /// Whether the tokens up to `end` can be written on the current line.
    pub(super) fn fits(&self, end: usize, tail: usize) -> bool {
        self.fits_at(self.column(), self.next, end, tail)
    }

    pub(super) fn fits_at(&self, column: usize, start: usize, end: usize, tail: usize) -> bool {
        self.is_unbroken(start, end)
            && column + self.width(start, end) + tail <= self.style.line_width
    }

    /// Whether no comment, function or table among these tokens takes a line break.
    pub(super) fn is_unbroken(&self, start: usize, end: usize) -> bool {
        end <= start || self.tokens[end - 1].breaks == self.tokens[start].breaks
    }

    pub(super) fn width(&self, start: usize, end: usize) -> usize {
        let (first, after) = (&self.tokens[start], &self.tokens[end]);
        (after.column - first.column).saturating_sub(after.is_spaced.into()) as usize
    }
}
