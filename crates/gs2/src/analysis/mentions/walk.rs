//! Goes through a script's code, knowing at each place how its value is used.

use super::{Access, Mention, Owner, Role};
use crate::analysis::scopes::Scope;
use crate::analysis::{Facts, Literal};
use crate::syntax::{
    BinaryOp, ExprId, ExprKind, FunctionId, FunctionName, Identifier, List, Node, PrefixOp, StmtId,
    StmtKind, Symbol, Symbols, Tree, is_word,
};
use bytewright_core::Span;
use rustc_hash::{FxHashMap, FxHashSet};

/// How far into its expression a name is looked for.
const LONGEST_SEARCH: usize = 200;

/// Where a node stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub(super) scope: Scope,
    /// Whether a `with` or `new` block has changed what `this` is.
    pub(super) is_in_block: bool,
}

pub(super) struct Walk<'a> {
    text: &'a [u8],
    pub(super) tree: &'a Tree,
    pub(super) symbols: &'a mut Symbols,
    pub(super) facts: &'a Facts,
    /// That of the node at hand.
    pub(super) context: Context,
    pending: Vec<(Node, Context, Access)>,
    /// The script that each `temp` was last seen to be given.
    pub(super) held_scripts: FxHashMap<(Scope, Symbol), Owner>,
    pub(super) enums: FxHashSet<Symbol>,
    pub(super) function_keys: FxHashSet<Symbol>,
    /// By symbol, as far as they have been asked for.
    keys: Vec<Option<Symbol>>,
    pub(super) found: Vec<Mention>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        text: &'a [u8],
        tree: &'a Tree,
        symbols: &'a mut Symbols,
        facts: &'a Facts,
    ) -> Self {
        Self {
            text,
            tree,
            symbols,
            facts,
            context: Context::default(),
            pending: Vec::new(),
            held_scripts: FxHashMap::default(),
            keys: Vec::new(),
            function_keys: FxHashSet::default(),
            enums: tree
                .declarations
                .iter()
                .filter_map(|&id| match tree[id].kind {
                    StmtKind::Enum { name, .. } => Some(name?.symbol),
                    _ => None,
                })
                .collect(),
            found: Vec::with_capacity(tree.exprs().len() / 3),
        }
    }

    /// Also gives the keys of the script's functions.
    pub(super) fn run(mut self) -> (Vec<Mention>, FxHashSet<Symbol>) {
        for function in self.tree.functions() {
            if let FunctionName::Declared { name, .. } = function.name {
                let key = self.key(name.symbol);
                self.function_keys.insert(key);
            }
        }
        let top = self.tree.top.iter().rev();
        self.pending
            .extend(top.map(|&id| (Node::Stmt(id), Context::default(), Access::Read)));
        while let Some((node, context, access)) = self.pending.pop() {
            self.context = context;
            let earlier = self.pending.len();
            match node {
                Node::Stmt(id) => self.statement(id),
                Node::Expr(id) => self.expression(id, access),
            }
            self.pending[earlier..].reverse();
        }
        (self.found, self.function_keys)
    }

    pub(super) fn visit(&mut self, id: ExprId, access: Access) {
        self.pending.push((Node::Expr(id), self.context, access));
    }

    fn visit_body(&mut self, body: StmtId, context: Context) {
        self.pending.push((Node::Stmt(body), context, Access::Read));
    }

    fn statement(&mut self, id: StmtId) {
        let (tree, context) = (self.tree, self.context);
        let block = Context {
            is_in_block: true,
            ..context
        };
        match tree[id].kind {
            StmtKind::Function(function) => self.function(function),
            StmtKind::Const { name, value } => {
                self.declare(name, Owner::Bare, Role::Constant);
                self.visit(value, Access::Read);
            }
            StmtKind::Enum { name, members } => {
                let owner = name.map_or(Owner::Bare, |name| {
                    self.declare(name, Owner::Bare, Role::Enum);
                    Owner::Enum(name.symbol)
                });
                for member in &tree[members] {
                    self.declare(member.name, owner, Role::Constant);
                    member
                        .value
                        .into_iter()
                        .for_each(|value| self.visit(value, Access::Read));
                }
            }
            StmtKind::ForEach {
                variable,
                collection,
                body,
            } => {
                self.visit(variable, Access::Set);
                self.visit(collection, Access::Read);
                self.visit_body(body, context);
            }
            StmtKind::With { object, body } => {
                self.object(object, Access::Read);
                self.visit_body(body, block);
            }
            StmtKind::NewBlock {
                class,
                arguments,
                body,
            } => {
                self.creation(class, arguments);
                self.visit_body(body, block);
            }
            kind => {
                let access = match kind {
                    StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::Switch { .. } => {
                        Access::Test
                    }
                    _ => Access::Read,
                };
                tree.for_each_part(kind, |part| self.pending.push((part, context, access)));
            }
        }
    }

    fn function(&mut self, id: FunctionId) {
        let function = self.tree[id];
        if let FunctionName::Declared { object, name, .. } = function.name {
            let owner = object.map_or(Owner::Bare, |object| {
                self.declare(object, Owner::Bare, Role::Variable(Access::Read));
                Owner::Variable(self.key(object.symbol))
            });
            self.declare(name, owner, Role::Function(id));
        }
        self.context = Context {
            scope: Some(id),
            is_in_block: false,
        };
        for &parameter in &self.tree[function.parameters] {
            self.visit(parameter, Access::Parameter);
        }
        self.visit_body(function.body, self.context);
    }

    fn expression(&mut self, id: ExprId, access: Access) {
        let tree = self.tree;
        match tree[id].kind {
            ExprKind::Name(_) | ExprKind::Member { .. }
                if let Some(constant) = self.facts.constant(id) =>
            {
                self.constant_use(id, constant.declaration);
            }
            ExprKind::Name(name) if self.facts.keyword(name).is_some() => {}
            ExprKind::Name(name) if access == Access::Parameter => {
                self.note(id, name, Owner::Temp, Role::Variable(access))
            }
            ExprKind::Name(name) => self.note(id, name, self.bare(), Role::Variable(access)),
            ExprKind::String(text) if is_word(self.symbols.text(text)) => {
                self.note(id, text, Owner::Other, Role::Text)
            }
            ExprKind::Member { object, member } => {
                let owner = self.object(
                    object,
                    if access.reads() {
                        access
                    } else {
                        Access::Update
                    },
                );
                self.member(member, owner, Role::Variable(access));
            }
            ExprKind::Index { object, indices } => {
                self.visit(
                    object,
                    if access.reads() {
                        access
                    } else {
                        Access::Update
                    },
                );
                tree[indices]
                    .iter()
                    .for_each(|&index| self.visit(index, Access::Read));
            }
            ExprKind::Assign {
                in_test: false,
                op,
                target,
                value,
            } => self.assignment(op, target, value),
            kind if let Some(target) = kind.target() => self.visit(target, Access::Update),
            ExprKind::Call { callee, arguments } => self.call(id, callee, arguments, access),
            ExprKind::NewObject { class, arguments } => self.creation(class, arguments),
            ExprKind::Lambda(function) => self.function(function),
            ExprKind::Variable(path) => self.path(path, access),
            ExprKind::Ternary {
                condition,
                then,
                otherwise,
            } => {
                self.visit(condition, Access::Test);
                self.visit(then, access);
                self.visit(otherwise, access);
            }
            kind => {
                let access = if self.tests_operands(kind) {
                    Access::Test
                } else {
                    Access::Read
                };
                tree.for_each_operand(kind, |operand| self.visit(operand, access));
            }
        }
    }

    /// Whether an operator only asks if its operands have a value, or which literal one.
    fn tests_operands(&self, kind: ExprKind) -> bool {
        let is_literal = |id: ExprId| match self.tree[id].kind {
            ExprKind::Name(name) => self.facts.keyword(name).is_some(),
            kind => matches!(kind, ExprKind::Integer(_) | ExprKind::String(_)),
        };
        match kind {
            ExprKind::Logical { .. }
            | ExprKind::Prefix {
                op: PrefixOp::Not, ..
            } => true,
            ExprKind::Binary {
                op: BinaryOp::Equal | BinaryOp::NotEqual,
                left,
                right,
            }
            | ExprKind::Assign {
                target: left,
                value: right,
                ..
            } => is_literal(left) || is_literal(right),
            ExprKind::Binary {
                op: BinaryOp::Greater | BinaryOp::LessEqual,
                right,
                ..
            } => self.tree[right].kind == ExprKind::Integer(0),
            _ => false,
        }
    }

    fn assignment(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId) {
        let held = self.owner(value);
        let temp = self.temp_key(target);
        if let Some(key) = temp {
            let place = (self.context.scope, key);
            match held {
                Owner::Script(_) => self.held_scripts.insert(place, held),
                _ => self.held_scripts.remove(&place),
            };
        }
        self.visit(
            target,
            match (op, held) {
                (Some(_), _) => Access::Update,
                (None, Owner::This) => Access::Alias,
                (None, _) => Access::Set,
            },
        );
        let is_copy = temp.is_some()
            && op.is_none()
            && (self.temp_key(value).is_some() || self.tree[value].kind.name().is_some());
        self.visit(value, if is_copy { Access::Copy } else { Access::Read });
    }

    fn constant_use(&mut self, id: ExprId, declaration: Span) {
        match self.tree[id].kind {
            ExprKind::Member { object, member } => {
                if let Some(name) = self.tree[object].kind.name() {
                    self.note(object, name, Owner::Bare, Role::EnumUse);
                    self.member(member, Owner::Enum(name), Role::ConstantUse(declaration));
                }
            }
            ExprKind::Name(full)
                if let Some(colons) = memchr::memmem::find(self.symbols.text(full), b"::") =>
            {
                let text = self.symbols.text(full).to_vec();
                let (name, member) = (
                    self.symbols.intern(&text[..colons]),
                    self.symbols.intern(&text[colons + 2..]),
                );
                let span = self.tree[id].span;
                self.note_at(span, name, Owner::Bare, Role::EnumUse);
                let after = Span {
                    start: span.end.min(span.start + colons as u32 + 2),
                    ..span
                };
                self.note_at(
                    after,
                    member,
                    Owner::Enum(name),
                    Role::ConstantUse(declaration),
                );
            }
            _ => self.member(id, Owner::Bare, Role::ConstantUse(declaration)),
        }
    }

    /// `new Type(name)` makes a global variable of that name.
    fn creation(&mut self, class: ExprId, arguments: List<ExprId>) {
        match self.tree.bare(class) {
            Some(ExprKind::Name(name)) => self.note(class, name, Owner::Bare, Role::Type),
            _ => self.visit(class, Access::Read),
        }
        for &argument in &self.tree[arguments] {
            match self.tree[argument].kind {
                ExprKind::String(name) | ExprKind::Name(name)
                    if self.facts.constant(argument).is_none() =>
                {
                    self.note(
                        argument,
                        name,
                        Owner::Bare,
                        Role::Variable(Access::Creation),
                    );
                }
                _ => self.visit(argument, Access::Read),
            }
        }
    }

    /// The text of a string, or of a constant that is one.
    pub(super) fn string(&self, id: ExprId) -> Option<Symbol> {
        match (
            self.tree[id].kind,
            self.facts.constant(id).map(|constant| constant.value),
        ) {
            (ExprKind::String(text), _) | (_, Some(Literal::String(text))) => Some(text),
            _ => None,
        }
    }

    pub(super) fn key(&mut self, name: Symbol) -> Symbol {
        if let Some(&Some(key)) = self.keys.get(name.index()) {
            return key;
        }
        let text = self.symbols.text(name);
        let key = match text.iter().any(u8::is_ascii_uppercase) {
            true => self.symbols.intern(&text.to_ascii_lowercase()),
            false => name,
        };
        self.keys.resize(self.symbols.len(), None);
        self.keys[name.index()] = Some(key);
        key
    }

    fn declare(&mut self, name: Identifier, owner: Owner, role: Role) {
        self.note_at(name.span, name.symbol, owner, role);
    }

    pub(super) fn note(&mut self, id: ExprId, name: Symbol, owner: Owner, role: Role) {
        self.note_at(self.tree[id].span, name, owner, role);
    }

    pub(super) fn note_at(&mut self, around: Span, name: Symbol, owner: Owner, role: Role) {
        let written = self.written(around, self.symbols.text(name));
        let key = self.key(name);
        self.found.push(Mention {
            name,
            key,
            span: written.unwrap_or(around),
            is_written: written.is_some(),
            scope: self.context.scope,
            owner,
            role,
            is_local: false,
        });
    }

    /// Where a name stands within quotes, parentheses or a GS1 command.
    fn written(&self, around: Span, name: &[u8]) -> Option<Span> {
        let text = &self.text[around.range()];
        if text == name {
            return Some(around);
        }
        let is_apart = |at: Option<usize>| {
            !at.and_then(|at| text.get(at))
                .is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let start = (0..text.len().min(LONGEST_SEARCH)).find(|&at| {
            !name.is_empty()
                && text[at..].starts_with(name)
                && is_apart(at.checked_sub(1))
                && is_apart(Some(at + name.len()))
        })? + around.start as usize;
        Some(Span::new(start, start + name.len()))
    }
}
