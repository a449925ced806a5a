//! Makes the tree what the official compiler would have parsed, and lowers it as that does.

use crate::lower::{self, Correction};
use crate::syntax::{self, ExprId, ExprKind, StmtId, StmtKind, Symbols, Tree};
use bytewright_core::{Diagnostics, Span, limits};
use rustc_hash::FxHashSet;

/// Commands that it treats as built-ins, although they become assignments.
const ASSIGNING_BUILTINS: [&str; 3] = ["setstring", "setplayerprop", "setcharprop"];
/// Commands that change a list without making an object of it first.
const LIST_COMMANDS: [&str; 4] = ["addstring", "removestring", "deletestring", "replacestring"];

/// What the later passes must know about the source as it was written, before lowering.
#[derive(Default)]
pub(crate) struct Prepared {
    /// Whether the source is UTF-8. Otherwise its bytes are Latin-1 already.
    pub(super) is_utf8: bool,
    /// The calls that `s.lower()` and `s.upper()` became.
    pub(super) methods: FxHashSet<ExprId>,
    pub(super) assigning_builtins: FxHashSet<ExprId>,
    /// The lists of [`LIST_COMMANDS`].
    unconverted: FxHashSet<ExprId>,
    /// The ends of the statements that lack a `;` and are no commands.
    pub(super) unended: Vec<Span>,
    /// Aliases that were replaced although their function has a variable of that name.
    pub(super) shadowed_aliases: Vec<Span>,
    /// The text functions of a script that has no other GS1.
    pub(super) lone_text_functions: Vec<Span>,
    /// Whether a command such as `unset` is written as a call.
    pub(super) has_called_command: bool,
}

impl Prepared {
    pub(super) fn is_unconverted(&self, id: ExprId) -> bool {
        self.unconverted.contains(&id)
    }
}

pub(crate) fn prepare(
    text: &[u8],
    code: std::ops::Range<usize>,
    tree: &mut Tree,
    symbols: &mut Symbols,
    diagnostics: &mut Diagnostics,
) -> Prepared {
    let mut prepared = Prepared {
        is_utf8: str::from_utf8(&text[code]).is_ok(),
        unended: unended_statements(text, tree),
        ..Prepared::default()
    };
    nest_bodiless_functions(tree, diagnostics);
    supply_loop_tests(tree, symbols);
    if tree.has_gs1 {
        read_gs1(tree, symbols, &mut prepared);
    }
    lower::lower(tree, symbols, |correction: &Correction, span| {
        prepared
            .methods
            .extend(correction.is_method().then_some(correction.id));
        prepared
            .shadowed_aliases
            .extend(correction.is_shadowed.then_some(span));
        prepared.has_called_command |= correction.is_called_command();
        true
    });
    prepared
}

fn unended_statements(text: &[u8], tree: &Tree) -> Vec<Span> {
    let needs_semicolon = |kind| match kind {
        StmtKind::Expr(id) => !matches!(tree[id].kind, ExprKind::Gs1 { .. }),
        _ => matches!(
            kind,
            StmtKind::Return(_) | StmtKind::Break(_) | StmtKind::Continue(_)
        ),
    };
    let unended = tree.stmts().iter().filter(|stmt| {
        needs_semicolon(stmt.kind) && !matches!(text[stmt.span.range()].last(), Some(b';' | b'}'))
    });
    unended.map(|stmt| Span::gap(stmt.span.end)).collect()
}

/// A function with neither a body nor a `;` takes the next function as its body.
fn nest_bodiless_functions(tree: &mut Tree, diagnostics: &mut Diagnostics) {
    let (mut items, mut depth) = (Vec::<StmtId>::new(), 0);
    for item in std::mem::take(&mut tree.top).into_iter().rev() {
        if let StmtKind::Function(outer) = tree[item].kind
            && tree[tree[outer].body].span.range().is_empty()
            && let Some(inner) =
                items.pop_if(|&mut next| matches!(tree[next].kind, StmtKind::Function(_)))
        {
            depth += 1;
            if depth > limits::NESTING {
                diagnostics.push(syntax::too_deep(tree[outer].heading));
                return;
            }
            let body = tree[outer].body;
            tree[body].kind = tree[inner].kind;
        } else {
            depth = 0;
        }
        items.push(item);
    }
    items.reverse();
    tree.top = items;
}

fn supply_loop_tests(tree: &mut Tree, symbols: &mut Symbols) {
    for id in tree.stmt_ids() {
        if let StmtKind::For {
            init,
            condition: None,
            step,
            body,
        } = tree[id].kind
        {
            let test = tree.add_expr(
                ExprKind::Name(symbols.intern(b"true")),
                Span::gap(tree[id].span.start),
            );
            tree[id].kind = StmtKind::For {
                init,
                condition: Some(test),
                step,
                body,
            };
        }
    }
}

fn read_gs1(tree: &mut Tree, symbols: &mut Symbols, prepared: &mut Prepared) {
    let mut has_other_gs1 = false;
    for id in tree.expr_ids() {
        match tree[id].kind {
            ExprKind::Gs1 { word, arguments } => {
                let word = word.word();
                match word.role {
                    syntax::gs1::Role::Function => prepared.lone_text_functions.push(tree[id].span),
                    _ => {
                        has_other_gs1 |=
                            !word.letters.is_empty() || word.role == syntax::gs1::Role::Code
                    }
                }
                prepared
                    .assigning_builtins
                    .extend(ASSIGNING_BUILTINS.contains(&word.name).then_some(id));
                prepared.unconverted.extend(
                    tree[arguments]
                        .first()
                        .filter(|_| LIST_COMMANDS.contains(&word.name)),
                );
            }
            ExprKind::Text(parts) if parts.len() > 1 => {
                let parts = tree[parts].to_vec();
                let parts = split_after_first_code(tree, symbols, &parts);
                tree[id].kind = ExprKind::Text(tree.add_list(&parts));
            }
            _ => {}
        }
    }
    if has_other_gs1 {
        prepared.lone_text_functions.clear();
    }
}

/// After a text's first code, each `#`, `{` and `}` is an operand of its own.
fn split_after_first_code(tree: &mut Tree, symbols: &mut Symbols, parts: &[ExprId]) -> Vec<ExprId> {
    let is_apart = |byte: &u8| b"#{}".contains(byte);
    let mut split = vec![parts[0]];
    for &part in &parts[1..] {
        let ExprKind::String(literal) = tree[part].kind else {
            split.push(part);
            continue;
        };
        for piece in symbols
            .text(literal)
            .to_vec()
            .chunk_by(|a, b| !is_apart(a) && !is_apart(b))
        {
            split.push(tree.add_expr(ExprKind::String(symbols.intern(piece)), tree[part].span));
        }
    }
    split
}
