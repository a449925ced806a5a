//! Builds the tree for a GS2 form of the table, such as `players[$1].chat`.

use crate::syntax::{BinaryOp, Cast, ExprId, ExprKind, Level, PrefixOp, Symbols, Tree};
use bytewright_core::Span;

/// The forms are the table's own, so this reads only the little of GS2 that they use.
pub(crate) struct Template<'a> {
    pub(crate) tree: &'a mut Tree,
    pub(crate) symbols: &'a mut Symbols,
    pub(crate) arguments: &'a [ExprId],
    /// The place of every node that it makes.
    pub(crate) span: Span,
}

impl Template<'_> {
    pub(crate) fn build(&mut self, form: &str) -> ExprKind {
        self.expression(&mut { form })
    }

    fn expression(&mut self, rest: &mut &str) -> ExprKind {
        let first = self.operand(rest);
        let operators = [
            (" = ", None),
            (" == ", Some(BinaryOp::Equal)),
            (" != ", Some(BinaryOp::NotEqual)),
            (" @ ", Some(BinaryOp::Join)),
        ];
        let Some((_, op)) = operators
            .into_iter()
            .find(|(spelling, _)| eat(rest, spelling))
        else {
            return first;
        };
        let second = self.operand(rest);
        let (left, right) = (self.node(first), self.node(second));
        match op {
            Some(op) => ExprKind::Binary { op, left, right },
            None => ExprKind::Assign {
                op: None,
                target: left,
                value: right,
                in_test: false,
            },
        }
    }

    fn operand(&mut self, rest: &mut &str) -> ExprKind {
        let mut kind = self.primary(rest);
        loop {
            kind = if eat(rest, ".") {
                let member = self.primary(rest);
                ExprKind::Member {
                    object: self.node(kind),
                    member: self.node(member),
                }
            } else if eat(rest, "[") {
                let indices = self.list(rest, "]");
                ExprKind::Index {
                    object: self.node(kind),
                    indices: self.tree.add_list(&indices),
                }
            } else if eat(rest, "(") {
                let arguments = self.list(rest, ")");
                ExprKind::Call {
                    callee: self.node(kind),
                    arguments: self.tree.add_list(&arguments),
                }
            } else {
                return kind;
            };
        }
    }

    fn primary(&mut self, rest: &mut &str) -> ExprKind {
        if eat(rest, "@") {
            let operand = self.primary(rest);
            return self.as_text(operand);
        } else if let Some((text, after)) = rest
            .strip_prefix('"')
            .and_then(|quoted| quoted.split_once('"'))
        {
            *rest = after;
            return ExprKind::String(self.symbols.intern(text.as_bytes()));
        }
        let word;
        (word, *rest) = rest.split_at(
            rest.find(|next: char| !next.is_ascii_alphanumeric() && !"_$".contains(next))
                .unwrap_or(rest.len()),
        );
        let cast = [("float", Cast::Float), ("_", Cast::Translate)]
            .into_iter()
            .find(|(name, _)| *name == word);
        match (
            word.strip_prefix('$').map(str::parse::<usize>),
            word.parse(),
            cast,
        ) {
            (Some(Ok(number)), ..) => self.tree[self.arguments[number - 1]].kind,
            (_, Ok(value), _) => ExprKind::Integer(value),
            (.., Some((_, cast))) if eat(rest, "(") => ExprKind::Cast {
                cast,
                operand: self.list(rest, ")")[0],
            },
            _ if word == "params" => ExprKind::Params,
            _ => ExprKind::Name(self.symbols.intern(word.as_bytes())),
        }
    }

    fn list(&mut self, rest: &mut &str, closer: &str) -> Vec<ExprId> {
        let mut items = Vec::new();
        while !eat(rest, closer) {
            eat(rest, ", ");
            let item = self.expression(rest);
            items.push(self.node(item));
        }
        items
    }

    /// `@value`, unless the value is plainly a text.
    fn as_text(&mut self, value: ExprKind) -> ExprKind {
        match value {
            ExprKind::String(_)
            | ExprKind::Prefix {
                op: PrefixOp::Text, ..
            } => value,
            ExprKind::Binary { op, .. } if op.level() == Level::Concatenation => value,
            _ => ExprKind::Prefix {
                op: PrefixOp::Text,
                operand: self.node(value),
            },
        }
    }

    /// An argument keeps its own node, which knows its place. Each operation is one operand, as if
    /// in parentheses.
    fn node(&mut self, kind: ExprKind) -> ExprId {
        let argument = self
            .arguments
            .iter()
            .copied()
            .find(|&argument| self.tree[argument].kind == kind);
        let id = argument.unwrap_or_else(|| self.tree.add_expr(kind, self.span));
        if matches!(kind, ExprKind::Binary { .. }) {
            self.tree.parenthesize(id);
        }
        id
    }
}

fn eat(rest: &mut &str, spelling: &str) -> bool {
    rest.strip_prefix(spelling)
        .map(|after| *rest = after)
        .is_some()
}
