//! Puts each comment back where it was: after its code, or on a line of its own.

use super::tokens::Role;
use super::writer::{Gap, Writer, columns, has_line_end};
use crate::syntax::Kind;

impl Writer<'_> {
    /// Writes the comments before the next token, and gives the gap that is left. One that started a
    /// line still does, and one that leads the token goes with it.
    pub(super) fn comments(&mut self, mut gap: Gap, indent: usize) -> Gap {
        let (token, before) = (&self.tokens[self.next], self.role_before());
        let start = token.span.start as usize;
        let last_line = memchr::memrchr2(b'\n', b'\r', &self.text[self.done..start]);
        let last_line = last_line.map_or(0, |at| self.done + at);
        let closes = matches!(token.role, Role::Close | Role::End);
        let mut may_skip_line = before.is_some_and(|role| role != Role::Open);
        let mut touches = before == Some(Role::Open) && self.out.last() != Some(&b'{');
        // The old and the new column of a trailing comment that the next line may continue.
        let mut remark = None;
        while let [comment, rest @ ..] = self.comments
            && comment.start < token.span.start
        {
            let at = comment.start as usize;
            let leads_token = !closes && at >= last_line;
            let starts_line = has_line_end(&self.text[self.done..at]);
            let is_remark = self.text[at..].starts_with(b"//")
                && !matches!(token.kind, Kind::Case | Kind::Default);
            remark = remark.filter(|&(old, _)| is_remark && old == last_column(&self.text[..at]));
            if let Some((_, column)) = remark {
                self.new_line(at, true, column);
            } else if starts_line || (leads_token && gap == Gap::Line) || self.column() == 0 {
                self.new_line(at, may_skip_line, indent);
                gap = if leads_token { Gap::Space } else { gap };
            } else if !(touches && at >= last_line) {
                self.out.push(b' ');
                remark = (is_remark && rest.first().is_some_and(|it| it.start < token.span.start))
                    .then(|| (last_column(&self.text[..at]), last_column(self.out)));
            }
            self.comment(&self.text[comment.range()]);
            (self.comments, self.done) = (rest, comment.end as usize);
            (may_skip_line, touches) = (true, false);
        }
        match gap {
            _ if has_line_end(&self.text[self.done..start]) => Gap::Line,
            Gap::Tight if before == Some(Role::Open) && !closes => Gap::Space,
            _ => gap,
        }
    }

    /// Whether the comment before the next token was indented further than that token.
    pub(super) fn comment_was_deeper(&self) -> bool {
        let indent_of = |offset: u32| {
            let before = &self.text[..offset as usize];
            let last = before.iter().rposition(|it| !matches!(it, b' ' | b'\t'))?;
            has_line_end(&before[last..]).then_some(before.len() - last)
        };
        let start = self.tokens[self.next].span.start;
        let mut comments = self.comments.iter().take_while(|it| it.start < start);
        let of_comment = comments.find_map(|it| indent_of(it.start));
        indent_of(start).is_some_and(|of_token| of_comment > Some(of_token))
    }

    /// The lines of a comment stay as they are, unless each starts with a `*`. Those move with the first.
    fn comment(&mut self, comment: &[u8]) {
        let mut lines = comment.split_inclusive(|&byte| byte == b'\n');
        let first = lines.next().unwrap_or_default();
        let is_starred = |line: &[u8]| line.trim_ascii_start().starts_with(b"*");
        if self.column() != self.line_indent || !lines.clone().all(is_starred) {
            return self.any_text(comment);
        }
        self.any_text(first);
        for line in lines {
            self.out.resize(self.out.len() + self.line_indent + 1, b' ');
            self.any_text(line.trim_ascii_start());
        }
    }
}

/// The column at which a text ends.
fn last_column(text: &[u8]) -> usize {
    columns(&text[memchr::memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1)..])
}
