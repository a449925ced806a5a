//! Undoes the lowering where GS2 has no spelling: for a variable that a text names.

use crate::lower::Template;
use crate::syntax::gs1::{Argument, Role, Word, WordId};
use crate::syntax::{BinaryOp, ExprId, ExprKind, Grammar, PrefixOp, StmtKind, Symbols, Tree};
use bytewright_core::{Span, limits};
use rustc_hash::FxHashSet;

/// A word's GS2 form as a tree, with a hole for each argument.
struct Pattern {
    word: WordId,
    root: ExprKind,
    holes: Vec<ExprId>,
}

struct Restorer<'a> {
    tree: &'a mut Tree,
    symbols: &'a mut Symbols,
    patterns: Vec<Pattern>,
    depth: usize,
}

/// Rewrites each such variable with `set`, `setstring`, `#s(…)` and their like. Says whether there was any.
pub(super) fn restore(tree: &mut Tree, symbols: &mut Symbols) -> bool {
    if !tree
        .exprs()
        .iter()
        .any(|expr| matches!(expr.kind, ExprKind::Variable(_)))
    {
        return false;
    }
    let (exprs, stmts) = (tree.expr_ids().collect::<Vec<_>>(), tree.stmt_ids());
    let patterns = patterns(tree, symbols);
    let mut restorer = Restorer {
        tree,
        symbols,
        patterns,
        depth: 0,
    };
    for statement in stmts {
        if let StmtKind::Expr(id) = restorer.tree[statement].kind {
            restorer.restore_command(id);
        }
    }
    // Whatever holds a variable comes after it, and may have a word of its own.
    for id in exprs.into_iter().rev() {
        if restorer.starts_with_variable(id)
            && let Some(word) = restorer.word(id, &[Role::Function, Role::Code], true)
        {
            restorer.tree[id].kind = word;
        }
    }
    restorer.tree.has_gs1
}

/// Gives `lowercase(@s)` its method back, and keeps an ordinary call from being read as a text function.
pub(super) fn restore_call(
    tree: &mut Tree,
    symbols: &mut Symbols,
    id: ExprId,
    grammar: Grammar,
    holding_cached: &FxHashSet<ExprId>,
) {
    let ExprKind::Call { callee, arguments } = tree[id].kind else {
        return;
    };
    let Some(name) = tree[callee].kind.name() else {
        return;
    };
    if let (method @ (b"lowercase" | b"uppercase"), &[only]) =
        (symbols.text(name), &tree[arguments])
        && let ExprKind::Prefix {
            op: PrefixOp::Text,
            operand,
        } = tree[only].kind
        && !holding_cached.contains(&operand)
        && !matches!(
            tree[operand].kind,
            ExprKind::String(_) | ExprKind::Binary { .. } | ExprKind::Prefix { .. }
        )
    {
        let form = if method == b"lowercase" {
            "$1.lower()"
        } else {
            "$1.upper()"
        };
        tree[id].kind = Template {
            tree,
            symbols,
            arguments: &[operand],
            span: Span::default(),
        }
        .build(form);
    } else if grammar == Grammar::Official
        && symbols
            .gs1_word(name)
            .is_some_and(|id| id.word().role == Role::Function)
    {
        tree.parenthesize(callee);
    }
}

/// The forms of the codes, and of the other words that take a variable.
fn patterns(tree: &mut Tree, symbols: &mut Symbols) -> Vec<Pattern> {
    let is_wanted = |word: &Word| word.role == Role::Code || word.letters.contains('V');
    let patterns = WordId::all()
        .filter(|id| is_wanted(id.word()))
        .filter_map(|word| {
            let holes: Vec<_> = (0..word.word().letters.len() as i32)
                .map(|number| tree.add_expr(ExprKind::Integer(i32::MIN + number), Span::default()))
                .collect();
            let root = Template {
                tree,
                symbols,
                arguments: &holes,
                span: Span::default(),
            }
            .build(word.word().meaning?);
            Some(Pattern { word, root, holes })
        });
    let mut patterns: Vec<_> = patterns.collect();
    // `unset a;` is also a `setstring`, and anything is also what `#s` stands for.
    patterns.sort_by_key(|pattern| {
        (
            pattern.word.word().meaning == Some("$1"),
            pattern.holes.len(),
        )
    });
    patterns
}

impl Restorer<'_> {
    fn starts_with_variable(&self, mut id: ExprId) -> bool {
        for _ in 0..3 {
            id = match self.tree[id].kind {
                ExprKind::Variable(_) => return true,
                ExprKind::Assign { target: first, .. }
                | ExprKind::Call { callee: first, .. }
                | ExprKind::Member { object: first, .. }
                | ExprKind::Index { object: first, .. } => first,
                _ => return false,
            };
        }
        false
    }

    /// Where its arguments are not text, a command that takes a variable can still be called.
    fn restore_command(&mut self, id: ExprId) {
        if !self.starts_with_variable(id) {
            return;
        } else if let Some(command) = self.word(id, &[Role::Command], true) {
            return self.tree[id].kind = command;
        }
        let Some((word, mut arguments)) = self.matches(id, &[Role::Command]).next() else {
            return;
        };
        if let ExprKind::Variable(name) = self.tree[arguments[0]].kind {
            arguments[0] = name;
            let callee = self.tree.add_expr(
                ExprKind::Name(self.symbols.intern(word.word().name.as_bytes())),
                Span::default(),
            );
            self.tree[id].kind = ExprKind::Call {
                callee,
                arguments: self.tree.add_list(&arguments),
            };
        }
    }

    /// The word of one of these roles that lowers to `id`, if its arguments can be written.
    fn word(&mut self, id: ExprId, roles: &[Role], needs_variable: bool) -> Option<ExprKind> {
        let is_wanted =
            |(word, _): &(WordId, _)| !needs_variable || word.word().letters.contains('V');
        let (word, values) = self
            .matches(id, roles)
            .find(is_wanted)
            .filter(|_| self.depth < limits::NESTING)?;
        self.depth += 1;
        let arguments: Option<Vec<_>> = values
            .iter()
            .enumerate()
            .map(|(position, &value)| self.argument(word.word(), position, value))
            .collect();
        self.depth -= 1;
        let arguments = self.tree.add_list(&arguments?);
        self.tree.has_gs1 = true;
        Some(ExprKind::Gs1 { word, arguments })
    }

    /// Each word of these roles whose form `id` has, with the value of each argument.
    fn matches(&self, id: ExprId, roles: &[Role]) -> impl Iterator<Item = (WordId, Vec<ExprId>)> {
        let patterns = self
            .patterns
            .iter()
            .filter(|pattern| roles.contains(&pattern.word.word().role));
        patterns.filter_map(move |pattern| {
            let mut values = pattern.holes.clone();
            let is_variable = |(position, value): (usize, &ExprId)| {
                pattern.word.word().argument(position) != Argument::Variable
                    || matches!(self.tree[*value].kind, ExprKind::Variable(_))
            };
            (self.unify(pattern.root, id, pattern, &mut values)
                && values.iter().enumerate().all(is_variable))
            .then_some((pattern.word, values))
        })
    }

    fn unify(
        &self,
        wanted: ExprKind,
        id: ExprId,
        pattern: &Pattern,
        values: &mut [ExprId],
    ) -> bool {
        let (tree, found) = (&*self.tree, self.tree[id].kind);
        if let Some(position) = pattern
            .holes
            .iter()
            .position(|&hole| tree[hole].kind == wanted)
        {
            values[position] = id;
            return true;
        }
        let is_alike = match (wanted, found) {
            // A plain text gets no `@`.
            (
                ExprKind::Prefix { operand, .. },
                ExprKind::String(_)
                | ExprKind::Binary {
                    op: BinaryOp::Join, ..
                },
            ) => return self.unify(tree[operand].kind, id, pattern, values),
            (ExprKind::Prefix { op: a, .. }, ExprKind::Prefix { op: b, .. }) => a == b,
            (ExprKind::Cast { cast: a, .. }, ExprKind::Cast { cast: b, .. }) => a == b,
            (ExprKind::Assign { op: a, .. }, ExprKind::Assign { op: b, .. }) => a == b,
            (ExprKind::Member { .. }, ExprKind::Member { .. }) => true,
            (ExprKind::Index { indices: a, .. }, ExprKind::Index { indices: b, .. })
            | (ExprKind::Call { arguments: a, .. }, ExprKind::Call { arguments: b, .. }) => {
                a.len() == b.len()
            }
            (ExprKind::Params, ExprKind::Name(name)) => {
                return self.symbols.text(name) == b"params";
            }
            _ => return wanted == found,
        };
        let operands = |kind| {
            let mut operands = Vec::new();
            tree.for_each_operand(kind, |operand| operands.push(operand));
            operands
        };
        is_alike
            && operands(wanted)
                .into_iter()
                .zip(operands(found))
                .all(|(a, b)| self.unify(tree[a].kind, b, pattern, values))
    }

    fn argument(&mut self, word: &Word, position: usize, value: ExprId) -> Option<ExprId> {
        let text = match (word.argument(position), self.tree[value].kind) {
            (Argument::Variable, ExprKind::Variable(name)) => name,
            (Argument::Text, _) => value,
            _ => return Some(value),
        };
        let mut parts = self.joined_parts(text);
        for (number, part) in parts.clone().into_iter().enumerate() {
            let ExprKind::String(literal) = self.tree[part].kind else {
                let code = self.word(part, &[Role::Code], false)?;
                parts[number] = self.tree.add_expr(code, Span::default());
                continue;
            };
            let literal = self.symbols.text(literal);
            let has_loose_end = (number == 0
                && literal.first().is_some_and(|first| {
                    first.is_ascii_whitespace() || (position == 0 && b"=(".contains(first))
                }))
                || (number + 1 == parts.len()
                    && word.argument(position) == Argument::Variable
                    && literal.last().is_some_and(u8::is_ascii_whitespace));
            let follows_code = number > 0
                && matches!(self.tree[parts[number - 1]].kind, ExprKind::Gs1 { arguments, .. } if !arguments.is_empty() || !literal.starts_with(b"("));
            let is_placed = number == 0
                || follows_code
                || literal.len() == 1
                || matches!(self.tree[parts[number - 1]].kind, ExprKind::String(before) if self.symbols.text(before).len() == 1);
            if has_loose_end
                || !is_placed
                || (literal.is_empty() && parts.len() > 1)
                || !is_plain_text(literal, word, position)
            {
                return None;
            }
        }
        let parts = self.tree.add_list(&parts);
        Some(self.tree.add_expr(ExprKind::Text(parts), Span::default()))
    }

    fn joined_parts(&self, mut text: ExprId) -> Vec<ExprId> {
        let mut parts = Vec::new();
        while let ExprKind::Binary {
            op: BinaryOp::Join,
            left,
            right,
        } = self.tree[text].kind
        {
            parts.push(right);
            text = left;
        }
        parts.push(text);
        parts.reverse();
        parts
    }
}

/// Whether nothing in a literal would end this argument of a word, or be dropped from it.
fn is_plain_text(literal: &[u8], word: &Word, position: usize) -> bool {
    let (is_command, is_last) = (
        word.role == Role::Command,
        position + 1 == word.letters.len(),
    );
    let (mut braces, mut parentheses) = (0, 0);
    let is_kept = |&byte: &u8| {
        braces += i32::from(byte == b'{') - i32::from(byte == b'}');
        parentheses += i32::from(byte == b'(' && braces == 0 && !is_command)
            - i32::from(byte == b')' && braces == 0 && !is_command);
        match byte {
            b'\r' => false,
            _ if braces > 0 => true,
            b'\n' => false,
            b';' => !is_command,
            b',' => is_last || parentheses > 0,
            _ => braces == 0 && parentheses >= 0,
        }
    };
    literal.iter().all(is_kept) && braces == 0 && parentheses == 0
}
