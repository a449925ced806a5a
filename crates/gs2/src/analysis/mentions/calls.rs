//! Calls, and the engine's functions whose arguments name a class, a handler or a script.

use super::walk::Walk;
use super::{Access, Owner, Role};
use crate::analysis::Keyword;
use crate::bytecode::Op;
use crate::syntax::{ExprId, ExprKind, List, PrefixOp, Symbol, gs1};

/// Whether a function of the engine gives the script that its argument names.
pub(crate) fn finds_script(function: &[u8]) -> bool {
    let finders: [&[u8]; 3] = [b"findweapon", b"findweaponnpc", b"findnpc"];
    finders.iter().any(|it| it.eq_ignore_ascii_case(function))
}

impl Walk<'_> {
    pub(super) fn call(&mut self, id: ExprId, callee: ExprId, list: List<ExprId>, access: Access) {
        let (tree, target) = (self.tree, self.facts.callee(self.tree, callee));
        let arguments = &tree[list];
        let is_gs1 = tree[callee].span == tree[id].span;
        let owner = match target.receiver {
            None => self.bare(),
            Some(receiver) => self.object(
                receiver,
                match target.builtin {
                    Some(builtin) if builtin.is_pure() && access == Access::Test => Access::Test,
                    Some(builtin) if builtin.is_pure() => Access::Read,
                    _ => Access::Update,
                },
            ),
        };
        match (target.builtin.map(|builtin| builtin.op), arguments) {
            (Some(Op::MAKE_VAR), &[path]) => return self.path(path, access),
            (Some(Op::SET_ARRAY), &[array, size]) => {
                self.visit(array, Access::Set);
                return self.visit(size, Access::Read);
            }
            (Some(_), _) => {}
            // `shop::buy()` calls the function of a joined class.
            (None, _)
                if let Some(name) = self
                    .after_class(target.function)
                    .filter(|_| owner.is_bare()) =>
            {
                self.note(
                    target.function,
                    name,
                    owner,
                    Role::Call {
                        arguments: list,
                        is_gs1,
                    },
                );
            }
            (None, _) => self.member(
                target.function,
                owner,
                Role::Call {
                    arguments: list,
                    is_gs1,
                },
            ),
        }
        let name = tree[target.function].kind.name().map(|name| self.key(name));
        let naming = name.map_or([None; 2], |name| self.naming(name, owner, arguments));
        let word = name.and_then(|name| self.symbols.gs1_word(name));
        let takes_text = word.is_some_and(|id| id.word().role == gs1::Role::Call);
        for (position, &argument) in arguments.iter().enumerate() {
            match naming.into_iter().flatten().find(|it| it.0 == position) {
                Some((_, owner, role)) => self.naming_argument(argument, owner, role),
                // To old clients the word in `playersays(hello)` is text.
                None if takes_text && let Some(word) = tree[argument].kind.name() => {
                    self.note(argument, word, Owner::Other, Role::Text);
                    self.visit(argument, Access::Read);
                }
                None => self.visit(argument, Access::Read),
            }
        }
    }

    fn after_class(&mut self, function: ExprId) -> Option<Symbol> {
        let text = self.symbols.text(self.tree[function].kind.name()?);
        let name = text[memchr::memrchr(b':', text)? + 1..].to_vec();
        Some(self.symbols.intern(&name))
    }

    /// Which arguments of a call name something, by their positions.
    fn naming(
        &self,
        function: Symbol,
        owner: Owner,
        arguments: &[ExprId],
    ) -> [Option<(usize, Owner, Role)>; 2] {
        let is = |position: usize, texts: &[&[u8]]| {
            let text = arguments.get(position).and_then(|&id| self.string(id));
            text.is_some_and(|text| {
                texts
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(self.symbols.text(text)))
            })
        };
        let receiver = |position, on_server| (position, Owner::Other, Role::Receiver { on_server });
        let only = match self.symbols.text(function) {
            b"catchevent" => {
                return [
                    Some((1, Owner::Other, Role::Awaited)),
                    Some((2, owner, Role::Catcher)),
                ];
            }
            b"join" => (0, owner, Role::Join),
            b"waitfor" | b"ignoreevent" => (1, Owner::Other, Role::Awaited),
            b"trigger" | b"cancelevents" => (0, owner, Role::Raised),
            b"hasfunction" => (0, owner, Role::Awaited),
            b"callnpc" | b"callweapon" => (1, Owner::Other, Role::Raised),
            b"scheduleevent" => (1, owner, Role::Raised),
            b"triggerserver" if is(0, &[b"gui", b"weapon", b"npc"]) => receiver(1, true),
            b"triggerclient" if is(0, &[b"gui", b"weapon"]) => receiver(1, false),
            b"triggeraction" if is(2, &[b"serverside"]) => receiver(3, true),
            b"addweapon" | b"removeweapon" => (0, Owner::Other, Role::Script),
            name if finds_script(name) => (0, Owner::Other, Role::Script),
            _ => return [None; 2],
        };
        [Some(only), None]
    }

    fn naming_argument(&mut self, argument: ExprId, owner: Owner, role: Role) {
        let is_literal = matches!(self.tree[argument].kind, ExprKind::String(_));
        match (self.string(argument), role) {
            (Some(name), Role::Raised) => {
                self.note(argument, name, owner, role);
                self.make_handler_key();
            }
            (Some(name), _) => self.note(argument, name, owner, role),
            (None, Role::Raised | Role::Catcher) => {
                let start = self.known_start(argument);
                let lacks_on = role == Role::Raised && !start.starts_with(b"on");
                self.computed(
                    argument,
                    &[&b"on"[..2 * usize::from(lacks_on)], &start].concat(),
                    owner,
                    true,
                );
            }
            (None, Role::Join) => {
                let name = self.symbols.intern(b"join");
                self.note(argument, name, owner, Role::ComputedJoin);
            }
            (None, Role::Receiver { .. }) if let Some(name) = self.own_name(argument) => {
                self.note(argument, name, Owner::This, role)
            }
            _ => {}
        }
        if !is_literal {
            self.visit(argument, Access::Read);
        }
    }

    /// The event `Foo` is handled by `onFoo`. Scripts also give it with its `on`.
    fn make_handler_key(&mut self) {
        if let Some(mention) = self.found.last_mut()
            && !matches!(
                self.symbols.text(mention.name),
                [b'o', b'n', b'A'..=b'Z', ..]
            )
            && !(self.symbols.text(mention.key).starts_with(b"on")
                && self.function_keys.contains(&mention.key))
        {
            mention.key = self
                .symbols
                .intern(&[b"on", self.symbols.text(mention.key)].concat());
        }
    }

    /// The `name` of `this.name`, or a bare one.
    fn own_name(&mut self, id: ExprId) -> Option<Symbol> {
        let (owner, name) = match self.tree[id].kind {
            ExprKind::Member { object, member } => (self.owner(object), member),
            _ => (self.bare(), id),
        };
        let name = self.tree[name].kind.name()?;
        (matches!(owner, Owner::Bare | Owner::This)
            && self.symbols.text(name).eq_ignore_ascii_case(b"name"))
        .then_some(name)
    }

    /// The name in `findweapon("Shop")`, `("Shop")` or `(@"Shop")`, with its expression.
    pub(super) fn named_script(&self, id: ExprId) -> Option<(ExprId, Symbol)> {
        let tree = self.tree;
        let literal = match tree[id].kind {
            ExprKind::String(_) if tree.is_parenthesized(id) => id,
            ExprKind::Prefix {
                op: PrefixOp::Text,
                operand,
            } => operand,
            ExprKind::Call { callee, arguments } => {
                let callee = self.facts.callee(tree, callee);
                let name = self.symbols.text(tree[callee.function].kind.name()?);
                let is_own = callee.receiver.is_none_or(|receiver| {
                    tree[receiver]
                        .kind
                        .name()
                        .and_then(|name| self.facts.keyword(name))
                        == Some(Keyword::Player)
                });
                *tree[arguments]
                    .first()
                    .filter(|_| is_own && finds_script(name))?
            }
            _ => return None,
        };
        match tree[literal].kind {
            ExprKind::String(name) => Some((literal, name)),
            _ => None,
        }
    }
}
