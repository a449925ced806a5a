//! Lays out what stands in brackets: arguments, arrays, the members of an enum, and groups.

use super::tokens::{Role, has_rows, started_line};
use super::writer::{Gap, Writer, usual};
use crate::syntax::Kind;

/// Items up to this wide are packed into lines; a list with wider ones gets a line for each.
const PACKED_WIDTH: usize = 24;

/// Which items of a broken list start a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rows {
    AsWritten,
    Packed,
    OneEach,
}

impl Writer<'_> {
    /// The index of the bracket that closes the one at hand.
    pub(super) fn closer(&self) -> usize {
        self.tokens[self.next].after as usize - 1
    }

    /// The bracket at hand, up to and with its closer.
    pub(super) fn brackets(&mut self, tail: usize, indent: usize) {
        let (opener, closer) = (self.next, self.closer());
        let is_unbroken = self.is_unbroken(opener, closer + 1);
        // A break cannot shorten one token by much.
        if self.fits(closer + 1, tail) || (is_unbroken && closer <= opener + 2) {
            return self.on_one_line(closer + 1, indent);
        }
        let is_call = opener > 0
            && matches!(
                self.tokens[opener - 1].role,
                Role::Operand | Role::Close | Role::Lambda(_)
            );
        match self.tokens[opener].kind {
            Kind::OpenBrace if has_rows(self.text, self.tokens, opener) => {
                self.rows(Rows::AsWritten, self.line_indent);
            }
            Kind::OpenBrace => self.rows(self.rows_by_width(), self.line_indent),
            Kind::OpenParen if is_call => self.arguments(tail, indent),
            _ => self.group(tail, indent),
        }
    }

    pub(super) fn members(&mut self, indent: usize) {
        self.rows(Rows::OneEach, indent);
    }

    /// A function or an array among the arguments opens on the line of the call, if all else fits.
    fn arguments(&mut self, tail: usize, indent: usize) {
        let (opener, closer) = (self.next, self.closer());
        let (mut item, mut block) = (opener + 1, None);
        while item < closer {
            let (token, end) = (&self.tokens[item], self.item_end(item, closer));
            let is_block = token.kind == Kind::OpenBrace && end == closer
                || matches!(token.role, Role::Lambda(_));
            if is_block && token.after as usize == end && block.is_none() {
                block = Some((item, end));
            }
            item = end + 1;
        }
        match block {
            Some((start, end))
                if self.fits(start + 1, 0)
                    && self.fits_at(self.line_indent + 1, end - 1, closer + 1, tail) =>
            {
                self.on_one_line(start, indent);
                self.usual_gap(indent);
                self.operand(end, self.width(end, closer + 1) + tail, indent);
                self.usual_gap(indent);
                self.on_one_line(closer + 1, indent);
            }
            _ => self.rows(self.rows_by_width(), self.line_indent),
        }
    }

    /// Brackets that stay next to what they hold.
    fn group(&mut self, tail: usize, indent: usize) {
        let (closer, outer) = (self.closer(), self.line_indent);
        self.token();
        if self.next < closer {
            self.usual_gap(indent);
            self.expression(closer, tail + 1, indent);
        }
        self.gap_with_comments_at(usual(&self.tokens[closer]), outer, indent);
        self.token();
    }

    fn rows_by_width(&self) -> Rows {
        let (mut item, closer) = (self.next + 1, self.closer());
        let inner = self.line_indent + self.style.indent;
        let is_call = self.tokens[self.next].kind == Kind::OpenParen;
        if is_call && self.fits_at(inner, item, closer, 0) {
            return Rows::Packed;
        }
        while item < closer {
            let end = self.item_end(item, closer);
            let is_array = self.tokens[item].kind == Kind::OpenBrace;
            if is_call
                || is_array
                || self.width(item, end) > PACKED_WIDTH
                || !self.is_unbroken(item, end)
            {
                return Rows::OneEach;
            }
            item = end + 1;
        }
        Rows::Packed
    }

    /// A list as a block, whose closer has this `indent`.
    fn rows(&mut self, rows: Rows, indent: usize) {
        let (opener, closer, inner) = (self.next, self.closer(), indent + self.style.indent);
        let continued = inner + self.style.indent;
        self.token();
        while self.next < closer {
            let (start, end) = (self.next, self.item_end(self.next, closer));
            let tail = usize::from(end < closer);
            let starts_row = start == opener + 1
                || self.tokens[start].must_start_line
                || match rows {
                    Rows::AsWritten => {
                        started_line(self.text, self.tokens, start)
                            || started_line(self.text, self.tokens, start - 1)
                    }
                    Rows::Packed => !self.fits(end, tail + 1),
                    Rows::OneEach => true,
                };
            self.gap(if starts_row { Gap::Line } else { Gap::Space }, inner);
            if starts_row || !self.is_unbroken(start, end) {
                self.expression(end, tail, continued);
            } else {
                self.on_one_line(end, continued);
            }
            if end < closer {
                self.usual_gap(inner);
                self.token();
            }
        }
        self.gap_with_comments_at(Gap::Line, indent, inner);
        self.token();
    }

    /// The index of the comma or the `closer` that ends the item at `index`.
    fn item_end(&self, mut index: usize, closer: usize) -> usize {
        while index < closer && self.tokens[index].role != Role::Comma {
            index = self.tokens[index].after as usize;
        }
        index
    }
}
