//! Lays out statements: one to a line, with each `{` on the line of its heading.

use super::part::Part;
use super::tokens::{self, Role};
use super::writer::{Gap, Writer};
use crate::syntax::{CaseGroup, ExprKind, Kind, StmtId, StmtKind, gs1};
use bytewright_core::layout::Style;

/// Appends the part's new text to `out`.
pub(super) fn lay_out(text: &[u8], part: &Part, style: Style, out: &mut Vec<u8>) {
    let tokens = tokens::of(text, part);
    let mut writer = Writer::new(text, part, &tokens, style, out);
    writer.lines(&part.tree.top, 0);
    writer.gap(Gap::Line, 0);
}

impl Writer<'_> {
    fn lines(&mut self, statements: &[StmtId], indent: usize) {
        for (position, &id) in statements.iter().enumerate() {
            // A spare `;` stays with the statement before it.
            let is_spare = position > 0 && self.tree[id].kind == StmtKind::Empty;
            self.gap(if is_spare { Gap::Tight } else { Gap::Line }, indent);
            self.statement(id, indent);
        }
    }

    fn statement(&mut self, id: StmtId, indent: usize) {
        let (tree, inner) = (self.tree, indent + self.style.indent);
        match tree[id].kind {
            StmtKind::Block(statements) => self.block(&tree[statements], indent),
            StmtKind::If { .. } => self.if_statement(id, indent),
            StmtKind::While { body, .. }
            | StmtKind::For { body, .. }
            | StmtKind::ForEach { body, .. }
            | StmtKind::With { body, .. }
            | StmtKind::NewBlock { body, .. } => self.headed(body, indent),
            StmtKind::Function(function) => self.headed(tree[function].body, indent),
            StmtKind::DoWhile { body, .. } => {
                self.token();
                self.body(body, indent);
                self.gap_after(body, indent);
                self.simple_statement(id, indent);
            }
            StmtKind::Switch { groups, .. } => self.switch(&tree[groups], indent),
            StmtKind::Labelled { body, .. } => {
                self.token();
                self.colon(indent);
                self.gap(Gap::Space, indent);
                self.statement(body, indent);
            }
            StmtKind::Enum { .. } => {
                while self.tokens[self.next].kind != Kind::OpenBrace {
                    self.token();
                    self.gap(Gap::Space, indent);
                }
                self.members(indent);
            }
            // Old clients are sent commands as text, so none is broken to fit.
            StmtKind::Expr(_) if self.is_command(id) => {
                let width = std::mem::replace(&mut self.style.line_width, usize::MAX);
                self.simple_statement(id, inner);
                self.style.line_width = width;
            }
            _ => self.simple_statement(id, indent),
        }
    }

    fn is_command(&self, id: StmtId) -> bool {
        matches!(self.tree[id].kind, StmtKind::Expr(expr)
            if matches!(self.tree[expr].kind, ExprKind::Gs1 { word, .. } if word.word().role == gs1::Role::Command))
    }

    /// What is left of a statement, which has no other statement in it.
    fn simple_statement(&mut self, id: StmtId, indent: usize) {
        let end = self.index_at(self.tree[id].span.end);
        let has_semicolon = end > self.next + 1 && self.tokens[end - 1].role == Role::Semicolon;
        let tail = usize::from(has_semicolon);
        self.expression(end - tail, tail, self.continued(indent));
        if self.next < end {
            self.usual_gap(indent);
            self.token();
        }
    }

    fn block(&mut self, statements: &[StmtId], indent: usize) {
        let (inner, closer) = (indent + self.style.indent, self.closer());
        let last = &self.tokens[closer - 1];
        let ends_in_text =
            last.role == Role::Text && !super::writer::has_line_end(&self.text[last.span.range()]);
        self.token();
        match *statements {
            // The `}` has to touch the text, which looks best on one line.
            [only] if ends_in_text && self.is_command(only) => {
                self.gap(Gap::Tight, inner);
                self.statement(only, inner);
            }
            _ => self.lines(statements, inner),
        }
        let is_empty = statements.is_empty() && !self.tokens[closer].must_start_line;
        let gap = match (is_empty, self.tokens[closer].follows_comment) {
            (true, true) => Gap::Space,
            (true, false) => Gap::Tight,
            (false, _) => Gap::Line,
        };
        self.gap_with_comments_at(gap, indent, inner);
        self.token();
    }

    fn if_statement(&mut self, mut id: StmtId, indent: usize) {
        while let StmtKind::If {
            then, otherwise, ..
        } = self.tree[id].kind
        {
            self.headed(then, indent);
            let Some(otherwise) = otherwise else { return };
            self.gap_after(then, indent);
            if self.tokens[self.next].kind == Kind::Else {
                self.token();
                if !matches!(self.tree[otherwise].kind, StmtKind::If { .. }) {
                    return self.body(otherwise, indent);
                }
                self.gap(Gap::Space, indent);
            }
            id = otherwise;
        }
    }

    /// The gap before the `else` or `while` that follows a body.
    fn gap_after(&mut self, body: StmtId, indent: usize) {
        let is_block = matches!(self.tree[body].kind, StmtKind::Block(_));
        self.gap(if is_block { Gap::Space } else { Gap::Line }, indent);
    }

    /// A heading such as `while (a)` or `function f(b)`, and its body.
    pub(super) fn headed(&mut self, body: StmtId, indent: usize) {
        let end = self.index_at(self.tree[body].span.start);
        self.operand(end, " {".len(), self.continued(indent));
        // A function need not have a body.
        if !self.tree[body].span.range().is_empty() {
            self.body(body, indent);
        }
    }

    /// A body without braces stays on the line of its heading if it is simple, and both fit.
    pub(super) fn body(&mut self, body: StmtId, indent: usize) {
        let inner = indent + self.style.indent;
        let (gap, indent) = match self.tree[body].kind {
            StmtKind::Block(_) => (Gap::Space, indent),
            StmtKind::Empty => (Gap::Tight, inner),
            StmtKind::Expr(_)
            | StmtKind::Sequence(_)
            | StmtKind::Return(_)
            | StmtKind::Break(_)
            | StmtKind::Continue(_)
                if self.line_indent <= indent
                    && self.fits(self.index_at(self.tree[body].span.end), 1) =>
            {
                (Gap::Space, inner)
            }
            _ => (Gap::Line, inner),
        };
        self.gap(gap, indent);
        self.statement(body, indent);
    }

    fn switch(&mut self, groups: &[CaseGroup], indent: usize) {
        let (tree, of_labels) = (self.tree, indent + self.style.indent);
        let of_statements = of_labels + self.style.indent;
        let heading_end = self.tokens[self.next + 1].after as usize;
        self.operand(heading_end, " {".len(), self.continued(indent));
        self.gap(Gap::Space, indent);
        self.token();
        for group in groups {
            for label in &tree[group.labels] {
                // A comment may end the case before, as `// falls through` does.
                let of_comments = if self.comment_was_deeper() {
                    of_statements
                } else {
                    of_labels
                };
                self.gap_with_comments_at(Gap::Line, of_labels, of_comments);
                self.expression(self.index_at(label.span.end), 1, self.continued(of_labels));
                self.colon(of_labels);
            }
            match tree[group.body] {
                [only] if matches!(tree[only].kind, StmtKind::Block(_)) => {
                    self.body(only, of_labels);
                }
                ref statements => self.lines(statements, of_statements),
            }
        }
        self.gap_with_comments_at(Gap::Line, indent, of_statements);
        self.token();
    }

    fn colon(&mut self, indent: usize) {
        self.gap(Gap::Tight, indent);
        self.token();
    }

    /// The indent of a statement's further lines. It is two levels, to tell them from a body.
    fn continued(&self, indent: usize) -> usize {
        indent + 2 * self.style.indent
    }

    /// The index of the first token from `offset` on, which is in no bracket that is still to open.
    fn index_at(&self, offset: u32) -> usize {
        let mut index = self.next;
        while self.tokens[index].span.start < offset {
            let token = &self.tokens[index];
            let holds_offset = self.tokens[token.after as usize - 1].span.start >= offset;
            index = if holds_offset {
                index + 1
            } else {
                token.after as usize
            };
        }
        index
    }
}
