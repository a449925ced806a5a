//! GS2 that the official compiler rewrites, and that does nothing or reads nothing as it is written.

use super::{Template, words};
use crate::analysis::Scopes;
use crate::defect::Defect;
use crate::syntax::gs1::{Argument, Role, Word};
use crate::syntax::{ExprId, ExprKind, FunctionName, PrefixOp, StmtKind, Symbol, Symbols, Tree};
use rustc_hash::FxHashSet;

/// The alias that applies only as a truth value, since the name is also the timer.
const TIMEOUT: &str = "timeout";

pub(crate) struct Correction {
    pub(crate) id: ExprId,
    /// Whether it replaces a name that its function has as a parameter or a `temp`.
    pub(crate) is_shadowed: bool,
    rewrite: Rewrite,
}

#[derive(Clone, Copy)]
enum Rewrite {
    Alias(&'static str),
    /// `params`, which has an instruction of its own.
    Params,
    /// `s.lower()` or `s.upper()`, with the function that clients have for it.
    Method {
        receiver: ExprId,
        form: &'static str,
    },
    /// `destroy`, where its value is not used.
    BareCommand(&'static Word),
    /// `unset("a")`. Clients have no function for a command that takes a variable.
    CalledCommand(&'static Word),
}

pub(super) fn find(tree: &Tree, symbols: &Symbols) -> Vec<Correction> {
    let mut found = names(tree, symbols);
    found.extend(methods(tree, symbols));
    found.extend(commands(tree, symbols));
    found
}

fn word_of(symbols: &Symbols, name: Symbol, role: Role) -> Option<&'static Word> {
    symbols
        .gs1_word(name)
        .map(|id| id.word())
        .filter(|word| word.role == role)
}

/// The aliases and `params`, unless the script gives such a name a meaning of its own.
fn names(tree: &Tree, symbols: &Symbols) -> Vec<Correction> {
    let params = symbols.find(b"params");
    if params.is_none() && !symbols.gs1_words().any(|word| word.role == Role::Alias) {
        return Vec::new();
    }
    let rewrite_of = |name: Symbol| match name {
        _ if Some(name) == params => Some(Rewrite::Params),
        _ => word_of(symbols, name, Role::Alias)?
            .meaning
            .map(Rewrite::Alias),
    };
    let is_rewritten: Vec<_> = (0..symbols.len() as u32)
        .map(|index| rewrite_of(Symbol::at(index)).is_some())
        .collect();
    let (mut found, mut exempt) = (Vec::<Correction>::new(), FxHashSet::default());
    for (id, expr) in tree.expr_ids().zip(tree.exprs()) {
        match expr.kind {
            ExprKind::Name(name) if is_rewritten[name.index()] => {
                found.extend(rewrite_of(name).map(|rewrite| Correction::new(id, rewrite)))
            }
            ExprKind::Member { member, .. } => drop(found.pop_if(|last| last.id == member)),
            ExprKind::NewObject { class, .. } if !found.is_empty() => drop(exempt.insert(class)),
            _ => {}
        }
    }
    found.retain(|correction| !exempt.contains(&correction.id));
    if found.is_empty() {
        return found;
    }
    let (scopes, truths, declared) = (
        Scopes::of(tree),
        truth_values(tree, symbols),
        declared_names(tree),
    );
    let locals = scopes.locals(tree, symbols, |name| is_rewritten[name.index()]);
    found.retain_mut(|correction| {
        let id = correction.id;
        let Some(name) = tree[id].kind.name() else {
            return false;
        };
        correction.is_shadowed = locals.contains(&(scopes.at(tree[id].span.start), name));
        !declared.contains(&name)
            && (symbols.text(name) != TIMEOUT.as_bytes() || truths.contains(&id))
    });
    found
}

/// The places where `timeout` is the whole test of an `if`, `while` or `?:`, or a whole operand of `&&`, `||` or `!`.
fn truth_values(tree: &Tree, symbols: &Symbols) -> FxHashSet<ExprId> {
    let mut truths = FxHashSet::default();
    let Some(timeout) = symbols.find(TIMEOUT.as_bytes()) else {
        return truths;
    };
    let mut note =
        |id: ExprId| truths.extend((tree[id].kind == ExprKind::Name(timeout)).then_some(id));
    for expr in tree.exprs() {
        match expr.kind {
            ExprKind::Logical { left, right, .. } => [left, right].into_iter().for_each(&mut note),
            ExprKind::Ternary { condition: id, .. }
            | ExprKind::Prefix {
                op: PrefixOp::Not,
                operand: id,
            } => note(id),
            _ => {}
        }
    }
    for stmt in tree.stmts() {
        if let StmtKind::If { condition, .. }
        | StmtKind::While { condition, .. }
        | StmtKind::DoWhile { condition, .. } = stmt.kind
        {
            note(condition);
        }
    }
    truths
}

/// The names of the script's constants, enums and functions.
fn declared_names(tree: &Tree) -> FxHashSet<Symbol> {
    let mut names = FxHashSet::default();
    for &declaration in &tree.declarations {
        match tree[declaration].kind {
            StmtKind::Const { name, .. }
            | StmtKind::Enum {
                name: Some(name), ..
            } => names.extend([name.symbol]),
            StmtKind::Enum { members, .. } => {
                names.extend(tree[members].iter().map(|member| member.name.symbol))
            }
            _ => {}
        }
    }
    for function in tree.functions() {
        if let FunctionName::Declared {
            name, object: None, ..
        } = function.name
        {
            names.insert(name.symbol);
        }
    }
    names
}

fn methods(tree: &Tree, symbols: &Symbols) -> Vec<Correction> {
    let forms = [
        (&b"lower"[..], "lowercase(@$1)"),
        (b"upper", "uppercase(@$1)"),
    ];
    let forms: Vec<_> = forms
        .into_iter()
        .filter_map(|(name, form)| Some((symbols.find(name)?, form)))
        .collect();
    let ids = tree.expr_ids().take_while(|_| !forms.is_empty());
    let found = ids.filter_map(|id| {
        let ExprKind::Call { callee, arguments } = tree[id].kind else {
            return None;
        };
        let ExprKind::Member { object, member } = tree.bare(callee)? else {
            return None;
        };
        let &(_, form) = forms
            .iter()
            .find(|(name, _)| tree[member].kind == ExprKind::Name(*name) && arguments.is_empty())?;
        Some(Correction::new(
            id,
            Rewrite::Method {
                receiver: object,
                form,
            },
        ))
    });
    found.collect()
}

fn commands(tree: &Tree, symbols: &Symbols) -> Vec<Correction> {
    if !symbols.gs1_words().any(|word| word.role == Role::Command) {
        return Vec::new();
    }
    let declared = std::cell::LazyCell::new(|| declared_names(tree));
    let found = tree.unused_values().into_iter().filter_map(|id| {
        let rewrite = match tree[id].kind {
            ExprKind::Name(name) => Rewrite::BareCommand(word_of(symbols, name, Role::Command)?),
            ExprKind::Call { callee, arguments } => {
                let name = tree.bare(callee)?.name()?;
                let word = word_of(symbols, name, Role::Command)
                    .filter(|word| word.argument(0) == Argument::Variable)?;
                (arguments.len() <= word.letters.len() && !declared.contains(&name))
                    .then_some(Rewrite::CalledCommand(word))?
            }
            _ => return None,
        };
        Some(Correction::new(id, rewrite))
    });
    found.collect()
}

impl Correction {
    fn new(id: ExprId, rewrite: Rewrite) -> Self {
        Self {
            id,
            is_shadowed: false,
            rewrite,
        }
    }

    pub(crate) fn is_method(&self) -> bool {
        matches!(self.rewrite, Rewrite::Method { .. })
    }

    pub(crate) fn is_called_command(&self) -> bool {
        matches!(self.rewrite, Rewrite::CalledCommand(_))
    }

    pub(crate) fn defect(&self) -> Defect {
        match self.rewrite {
            Rewrite::BareCommand(_) => Defect::CommandIsName,
            Rewrite::CalledCommand(_) => Defect::CommandIsCall,
            _ => Defect::AliasIsName,
        }
    }

    pub(super) fn make(&self, tree: &mut Tree, symbols: &mut Symbols) {
        let (kind, span) = (tree[self.id].kind, tree[self.id].span);
        tree[self.id].kind = match (self.rewrite, kind) {
            (Rewrite::Alias(form), _) => Template {
                tree,
                symbols,
                arguments: &[],
                span,
            }
            .build(form),
            (Rewrite::Method { receiver, form }, _) => Template {
                tree,
                symbols,
                arguments: &[receiver],
                span,
            }
            .build(form),
            (Rewrite::Params, _) => ExprKind::Params,
            (Rewrite::CalledCommand(word), ExprKind::Call { arguments, .. }) => {
                return words::replace(tree, symbols, self.id, word, tree[arguments].to_vec());
            }
            (Rewrite::CalledCommand(word) | Rewrite::BareCommand(word), _) => {
                return words::replace(tree, symbols, self.id, word, Vec::new());
            }
        };
    }
}
