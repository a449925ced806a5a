//! Turns a tree into text that parses to the same tree. Long lines are left to the formatter.

mod expression;
mod gs1;
mod parentheses;

use super::{
    CaseGroup, EnumMember, ExprId, ExprKind, Function, FunctionName, Grammar, Identifier, List,
    StmtId, StmtKind, Symbol, Symbols, Tree,
};
use crate::budget::MOST_PRINTED_BYTES;
use bytewright_core::limits;
use expression::Open;

const INDENT: usize = 2;

/// Who will read the text, where that decides the spelling.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    /// It must parse the same way with the reference's defects.
    pub(crate) for_reference: bool,
    pub(crate) grammar: Grammar,
}

pub(crate) struct Printer<'a> {
    tree: &'a Tree,
    symbols: &'a Symbols,
    style: Style,
    open: Vec<Open>,
    out: Vec<u8>,
    /// The size of what was printed and taken back. It counts towards the limit, so that the work ends.
    discarded: usize,
    indent: usize,
    depth: usize,
    is_past_limit: bool,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(tree: &'a Tree, symbols: &'a Symbols, style: Style) -> Self {
        Self {
            tree,
            symbols,
            style,
            open: Vec::new(),
            out: Vec::new(),
            discarded: 0,
            indent: 0,
            depth: 0,
            is_past_limit: false,
        }
    }

    /// Adds top-level statements after an empty line, unless they are past the limit on nesting or size.
    pub(crate) fn print(&mut self, statements: &[StmtId]) -> Option<()> {
        let start = self.out.len();
        self.lines(statements);
        self.out.push(b'\n');
        if std::mem::take(&mut self.is_past_limit) {
            self.discarded += self.out.len() - start;
            self.out.truncate(start);
            return None;
        }
        Some(())
    }

    /// Adds text as it is, unless there is too much already.
    pub(crate) fn insert(&mut self, text: &[u8]) -> Option<()> {
        (self.out.len() <= MOST_PRINTED_BYTES).then(|| self.out.extend_from_slice(text))
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        self.out
    }

    /// Each statement on a new line, with an empty one around those that take many.
    fn lines(&mut self, statements: &[StmtId]) {
        let mut follows_long = false;
        for (position, &statement) in statements.iter().enumerate() {
            let is_long = self.is_long(statement);
            if position > 0
                && (follows_long || is_long)
                && !matches!(self.tree[statement].kind, StmtKind::Break(_))
            {
                self.out.push(b'\n');
            }
            self.new_line();
            self.statement(statement);
            follows_long = is_long;
        }
    }

    fn is_long(&self, statement: StmtId) -> bool {
        let has_several = |body: StmtId| matches!(self.tree[body].kind, StmtKind::Block(inner) if inner.len() > 2);
        match self.tree[statement].kind {
            StmtKind::Switch { .. }
            | StmtKind::NewBlock { .. }
            | StmtKind::Labelled { .. }
            | StmtKind::Function(_) => true,
            StmtKind::If {
                then, otherwise, ..
            } => has_several(then) || otherwise.is_some_and(has_several),
            StmtKind::While { body, .. }
            | StmtKind::DoWhile { body, .. }
            | StmtKind::For { body, .. }
            | StmtKind::ForEach { body, .. }
            | StmtKind::With { body, .. } => has_several(body),
            _ => false,
        }
    }

    fn statement(&mut self, id: StmtId) {
        match self.tree[id].kind {
            StmtKind::Empty | StmtKind::Error => self.text(";"),
            StmtKind::Enum { name, members } => self.enumeration(name, members),
            StmtKind::Sequence(items) => {
                self.joined(items);
                self.text(";");
            }
            StmtKind::Expr(expr) => self.expression_statement(expr),
            StmtKind::Block(statements) => self.block(statements),
            StmtKind::If { .. } => self.if_statement(id),
            StmtKind::While { condition, body } => self.headed("while (", condition, body),
            StmtKind::With { object, body } => self.headed("with (", object, body),
            StmtKind::DoWhile { body, condition } => {
                self.text("do");
                self.body(body);
                self.around(" while (", condition, ");");
            }
            StmtKind::For {
                init,
                condition,
                step,
                body,
            } => {
                self.text("for (");
                self.joined(init);
                self.text(";");
                condition.inspect(|&condition| self.around(" ", condition, ""));
                self.text(if step.is_empty() { ";" } else { "; " });
                self.joined(step);
                self.text(")");
                self.body(body);
            }
            StmtKind::ForEach {
                variable,
                collection,
                body,
            } => {
                self.around("for (", variable, " : ");
                self.headed("", collection, body);
            }
            StmtKind::Switch { selector, groups } => self.switch(selector, groups),
            StmtKind::NewBlock {
                class,
                arguments,
                body,
            } => {
                self.creation(class, arguments);
                self.body(body);
            }
            StmtKind::Labelled { label, body } => {
                self.symbol(label.symbol);
                self.text(": ");
                self.statement(body);
            }
            StmtKind::Break(label) => self.jump("break", label),
            StmtKind::Continue(label) => self.jump("continue", label),
            StmtKind::Return(None) => self.text("return;"),
            StmtKind::Return(Some(value)) => self.around("return ", value, ";"),
            StmtKind::Function(function) => self.function(&self.tree[function]),
            StmtKind::Const { name, value } => {
                self.text("const ");
                self.symbol(name.symbol);
                self.around(" = ", value, ";");
            }
        }
    }

    fn expression_statement(&mut self, expr: ExprId) {
        let start = self.out.len();
        self.expression(expr);
        let is_command = matches!(self.tree[expr].kind, ExprKind::Gs1 { .. });
        if self.out.get(start) == Some(&b'{')
            || (!is_command
                && !self.style.for_reference
                && gs1::starts_like_command(&self.out[start..]))
        {
            // It would be read as a block, or as a command.
            self.out.insert(start, b'(');
            self.text(")");
        }
        self.text(";");
    }

    fn block(&mut self, statements: List<StmtId>) {
        self.text("{");
        if !statements.is_empty() {
            self.indented(|printer| printer.lines(&printer.tree[statements]));
            self.new_line();
        }
        self.text("}");
    }

    fn if_statement(&mut self, mut id: StmtId) {
        while let StmtKind::If {
            condition,
            then,
            otherwise,
        } = self.tree[id].kind
        {
            self.headed("if (", condition, then);
            let Some(otherwise) = otherwise else { return };
            if matches!(self.tree[then].kind, StmtKind::Block(_)) {
                self.text(" ");
            } else {
                self.new_line();
            }
            self.text("else ");
            id = otherwise;
        }
        self.statement(id);
    }

    fn switch(&mut self, selector: ExprId, groups: List<CaseGroup>) {
        let tree = self.tree;
        self.around("switch (", selector, ") {");
        self.indent += 1;
        for group in &tree[groups] {
            for label in &tree[group.labels] {
                self.new_line();
                match label.value {
                    Some(value) => self.around("case ", value, ":"),
                    None => self.text("default:"),
                }
            }
            self.indented(|printer| printer.lines(&tree[group.body]));
        }
        self.indent -= 1;
        self.new_line();
        self.text("}");
    }

    fn function(&mut self, function: &Function) {
        match function.name {
            FunctionName::Anonymous(_) => self.text("function "),
            FunctionName::Declared {
                public,
                object,
                name,
            } => {
                self.text(if public {
                    "public function "
                } else {
                    "function "
                });
                if let Some(object) = object {
                    self.symbol(object.symbol);
                    self.text(".");
                }
                self.symbol(name.symbol);
            }
        }
        self.list("(", function.parameters, ")");
        self.body(function.body);
    }

    fn enumeration(&mut self, name: Option<Identifier>, members: List<EnumMember>) {
        self.text("enum ");
        if let Some(name) = name {
            self.symbol(name.symbol);
            self.text(" ");
        }
        self.text("{");
        self.indented(|printer| {
            for member in &printer.tree[members] {
                printer.new_line();
                printer.symbol(member.name.symbol);
                member
                    .value
                    .inspect(|&value| printer.around(" = ", value, ""));
                printer.text(",");
            }
        });
        self.new_line();
        self.text("}");
    }

    fn jump(&mut self, keyword: &str, label: Option<Identifier>) {
        self.text(keyword);
        if let Some(label) = label {
            self.text(" ");
            self.symbol(label.symbol);
        }
        self.text(";");
    }

    fn headed(&mut self, opening: &str, heading: ExprId, body: StmtId) {
        self.around(opening, heading, ")");
        self.body(body);
    }

    fn body(&mut self, body: StmtId) {
        self.text(" ");
        self.statement(body);
    }

    fn around(&mut self, before: &str, expr: ExprId, after: &str) {
        self.text(before);
        self.expression(expr);
        self.text(after);
    }

    fn joined(&mut self, items: List<ExprId>) {
        for (position, &item) in self.tree[items].iter().enumerate() {
            self.around(if position == 0 { "" } else { ", " }, item, "");
        }
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.indent += 1;
        self.nested(write);
        self.indent -= 1;
    }

    /// Writes something one level deeper. The parser counts fewer levels, so this allows more.
    fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        self.is_past_limit |= self.depth > 4 * limits::NESTING
            || self.discarded + self.out.len() > MOST_PRINTED_BYTES;
        if !self.is_past_limit {
            self.depth += 1;
            write(self);
            self.depth -= 1;
        }
    }

    fn new_line(&mut self) {
        self.out.push(b'\n');
        self.out.resize(self.out.len() + self.indent * INDENT, b' ');
    }

    fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn symbol(&mut self, symbol: Symbol) {
        self.out.extend_from_slice(self.symbols.text(symbol));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::parse;

    /// The decompiler's tests cover the rest.
    #[test]
    fn what_only_the_parser_makes_is_printed_as_written() {
        let source = "\nenum Dir {\n  UP = 2,\n  DOWN,\n}\na = +1, b = 4294967296;\n;\n";
        let (tree, symbols) = parse(
            source.as_bytes(),
            0..source.len(),
            Grammar::Reference,
            &mut Default::default(),
            &mut Default::default(),
        );
        let mut printer = Printer::new(&tree, &symbols, Style::default());
        printer.print(&tree.top).unwrap();
        assert_eq!(String::from_utf8(printer.finish()).unwrap(), source);
    }
}
