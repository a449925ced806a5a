//! Whose member a name is: after a dot, in a path such as `"this.price"`, or computed at run time.

use super::walk::Walk;
use super::{Access, Owner, Role};
use crate::analysis::Keyword;
use crate::syntax::{BinaryOp, ExprId, ExprKind, PrefixOp, Symbol};
use bytewright_core::Span;

impl Walk<'_> {
    /// What follows a dot.
    pub(super) fn member(&mut self, member: ExprId, owner: Owner, role: Role) {
        match self.tree[member].kind {
            ExprKind::Name(name) | ExprKind::String(name) => self.note(member, name, owner, role),
            _ => {
                let start = self.known_start(member);
                self.computed(member, &start, owner, matches!(role, Role::Call { .. }));
                self.visit(member, Access::Read);
            }
        }
    }

    pub(super) fn computed(&mut self, id: ExprId, start: &[u8], owner: Owner, is_call: bool) {
        let start = self.symbols.intern(start);
        self.note_at(
            Span::gap(self.tree[id].span.start),
            start,
            owner,
            Role::Computed { is_call },
        );
    }

    /// The literal that a joined text starts with.
    pub(super) fn known_start(&self, mut id: ExprId) -> Vec<u8> {
        while let ExprKind::Binary {
            op: BinaryOp::Join,
            left: first,
            ..
        }
        | ExprKind::Prefix {
            op: PrefixOp::Text,
            operand: first,
        } = self.tree[id].kind
        {
            id = first;
        }
        self.string(id)
            .map(|text| self.symbols.text(text).into())
            .unwrap_or_default()
    }

    /// A path such as `"this.slot" @ i`. One with no known start may lead anywhere.
    fn computed_path(&mut self, path: ExprId) {
        let start = self.known_start(path);
        let (object, name) = start.split_at(memchr::memrchr(b'.', &start).map_or(0, |dot| dot + 1));
        let owners: &[Owner] = match object {
            b"" if name.is_empty() => &[Owner::Temp, Owner::This, Owner::Bare],
            b"" => &[Owner::Bare],
            b"temp." => &[Owner::Temp],
            b"this." | b"thiso." => &[Owner::This],
            _ => &[Owner::Other],
        };
        owners
            .iter()
            .for_each(|&owner| self.computed(path, name, owner, false));
        self.visit(path, Access::Read);
    }

    /// The variable that a text such as `this.price` names.
    pub(super) fn path(&mut self, path: ExprId, access: Access) {
        let ExprKind::String(text) = self.tree[path].kind else {
            return self.computed_path(path);
        };
        let text = self.symbols.text(text).trim_ascii().to_vec();
        let mut owner = self.bare();
        let mut steps = text.split(|&byte| byte == b'.').peekable();
        while let Some(step) = steps.next() {
            let name = self
                .symbols
                .intern(step.split(|&byte| byte == b'[').next().unwrap_or(step));
            let is_last = steps.peek().is_none();
            if let Some(&(_, keyword)) = Keyword::ALL
                .iter()
                .find(|(text, _)| *text == step && !is_last)
            {
                owner = self.owner_of_keyword(keyword);
            } else {
                let access = if is_last || access.reads() {
                    access
                } else {
                    Access::Update
                };
                self.note(path, name, owner, Role::Variable(access));
                owner = if owner.is_bare() {
                    Owner::Variable(self.key(name))
                } else {
                    Owner::Other
                };
            }
        }
    }

    /// Visits what stands before a dot, and says whose member follows.
    pub(super) fn object(&mut self, object: ExprId, access: Access) -> Owner {
        let owner = self.owner(object);
        match self.named_script(object) {
            Some((id, name)) if !matches!(self.tree[object].kind, ExprKind::Call { .. }) => {
                self.note(id, name, Owner::Other, Role::Script)
            }
            _ if let Owner::Enum(name) = owner => {
                self.note(object, name, Owner::Bare, Role::EnumUse)
            }
            _ => {
                if let ExprKind::Binary {
                    op: BinaryOp::Join, ..
                } = self.tree[object].kind
                {
                    self.computed(object, &self.known_start(object), Owner::Bare, false);
                }
                self.visit(object, access);
            }
        }
        owner
    }

    pub(super) fn owner(&mut self, object: ExprId) -> Owner {
        if let Some((_, name)) = self.named_script(object) {
            return Owner::Script(self.key(name));
        }
        if let Some(name) = self.tree[object]
            .kind
            .name()
            .filter(|&name| self.enums.contains(&name) && self.facts.keyword(name).is_none())
        {
            return Owner::Enum(name);
        }
        let held = self
            .temp_key(object)
            .or_else(|| Some(self.key(self.tree[object].kind.name()?)));
        if let Some(&script) =
            held.and_then(|key| self.held_scripts.get(&(self.context.scope, key)))
        {
            return script;
        }
        match self.tree[object].kind {
            ExprKind::Name(name) => match self.facts.keyword(name) {
                Some(keyword) => self.owner_of_keyword(keyword),
                None => Owner::Variable(self.key(name)),
            },
            _ => Owner::Other,
        }
    }

    fn owner_of_keyword(&self, keyword: Keyword) -> Owner {
        match keyword {
            Keyword::This if self.context.is_in_block => Owner::Other,
            Keyword::This | Keyword::Thiso => Owner::This,
            Keyword::Temp => Owner::Temp,
            Keyword::Player | Keyword::Playero => Owner::Player,
            _ => Owner::Other,
        }
    }

    pub(super) fn bare(&self) -> Owner {
        if self.context.is_in_block {
            Owner::Block
        } else {
            Owner::Bare
        }
    }

    /// The key of `x`, if the expression is `temp.x`.
    pub(super) fn temp_key(&mut self, id: ExprId) -> Option<Symbol> {
        let ExprKind::Member { object, member } = self.tree[id].kind else {
            return None;
        };
        let keyword = self.facts.keyword(self.tree[object].kind.name()?)?;
        let name = self.tree[member]
            .kind
            .name()
            .filter(|_| keyword == Keyword::Temp)?;
        Some(self.key(name))
    }
}
