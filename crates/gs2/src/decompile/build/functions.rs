//! Named and anonymous functions, and `return`.

use super::Builder;
use super::stack::ItemKind;
use crate::bytecode::{Body, Op};
use crate::decompile::code::Ending;
use crate::decompile::failure::{Failure, Result};
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::{
    ExprId, ExprKind, Function, FunctionId, FunctionName, List, StmtId, StmtKind, is_name,
};
use bytewright_core::{Span, limits};
use rustc_hash::FxHashSet;

/// What follows an anonymous function's body and `this`: its name, as a member and an object.
const OWN_NAME: [Op; 3] = [Op::NAME, Op::MEMBER, Op::TO_OBJECT];

/// What is known about the function being read.
#[derive(Default)]
pub(super) struct FunctionState {
    /// The number of frames that were open before it.
    pub(super) depth: usize,
    /// The number of functions around it, and itself.
    nesting: usize,
    parameters: Option<List<ExprId>>,
    /// The latest `a ^ b`, which may have been `pow(a, b)`.
    pub(super) last_power: Option<ExprId>,
    /// The choices that are `if` statements unless something takes their value.
    pub(super) could_be_if: FxHashSet<ExprId>,
    /// The calls of built-ins that leave nothing.
    pub(super) without_result: FxHashSet<ExprId>,
}

impl Builder<'_> {
    pub(super) fn declaration(&mut self, body: &Body<'_>) -> Result<StmtId> {
        let name = match body.names.first() {
            Some(name) => self.declared_name(name),
            None => self.last_declared,
        };
        let name = name.ok_or(Failure {
            index: body.range.start,
            cause: "the function has no name that source can give it",
        })?;
        self.last_declared = Some(name);
        let function = self.function(body, name)?;
        Ok(self.nodes.stmt(StmtKind::Function(function)))
    }

    /// Reads the named function that the jump at hand passes over, up to its last step.
    pub(super) fn inner_declaration(&mut self, body: &Body<'_>) -> Result<()> {
        let (start, declaration) = (self.index, self.declaration(body)?);
        self.index = body.range.end - 1;
        self.stack.push(start, ItemKind::Statement(declaration));
        Ok(())
    }

    fn declared_name(&mut self, table_name: &[u8]) -> Option<FunctionName> {
        // A function of `universe` may be listed under two names at once.
        let table_name = table_name.rsplit(|&byte| byte == b',').next()?;
        let (public, rest) = table_name
            .strip_prefix(b"public.")
            .map_or((false, table_name), |rest| (true, rest));
        let mut parts = rest
            .rsplitn(2, |&byte| byte == b'.')
            .map(|part| is_name(part).then(|| self.nodes.symbols.intern(part).into()));
        let name = parts.next()??;
        Some(FunctionName::Declared {
            public,
            object: parts.next().map_or(Some(None), |object| object.map(Some))?,
            name,
        })
    }

    /// Reads the anonymous function that the jump at hand passes over, up to its last step.
    pub(super) fn lambda(&mut self, body: &Body<'_>) -> Result<()> {
        let start = self.index;
        if !self.code.has_ops(body.range.end + 1, &OWN_NAME) {
            return Err(self.failure("an anonymous function is not made into a value"));
        }
        let function = self.function(body, FunctionName::Anonymous(0))?;
        self.index += OWN_NAME.len();
        self.push_value(ExprKind::Lambda(function), start, Type::Any);
        Ok(())
    }

    fn function(&mut self, body: &Body<'_>, name: FunctionName) -> Result<FunctionId> {
        if self.function.nesting > limits::NESTING {
            return Err(Failure::too_deep(body.range.start));
        }
        let own = FunctionState {
            depth: self.stack.frames.len(),
            nesting: self.function.nesting + 1,
            ..FunctionState::default()
        };
        let (outer, outer_has_call) = (
            std::mem::replace(&mut self.function, own),
            self.nodes.has_call,
        );
        let mut statements = self.run(body.range.clone())?;
        self.drop_implied_return(&mut statements, body.range.end);
        self.account_for_counted_pass(body);
        let own = std::mem::replace(&mut self.function, outer);
        self.nodes.has_call |= outer_has_call;
        let parameters = own.parameters.ok_or(Failure {
            index: body.range.start,
            cause: "the function does not bind its parameters",
        })?;
        let body = match statements[..] {
            [only] if matches!(self.nodes.tree[only].kind, StmtKind::Function(_)) => only,
            _ => self.nodes.block(&statements),
        };
        Ok(self.nodes.tree.add_function(Function {
            name,
            parameters,
            body,
            heading: Span::default(),
        }))
    }

    pub(super) fn parameters(&mut self) -> Result<()> {
        let (parameters, _) = self.pop_list()?;
        let is_at_start =
            self.stack.own_items().is_empty() && self.stack.frames.len() == self.function.depth + 1;
        if self.function.nesting == 0 || self.function.parameters.is_some() || !is_at_start {
            return Err(self.failure("parameters are bound in the middle of the code"));
        }
        self.function.parameters = Some(self.nodes.tree.add_list(&parameters));
        self.nodes.has_call = false;
        Ok(())
    }

    /// A function with a call counts a pass at its start. If none shows, a power was `pow`.
    fn account_for_counted_pass(&mut self, body: &Body<'_>) {
        if let (false, Some(power)) = (self.nodes.has_call, self.function.last_power)
            && let Some(frame) = body
                .range
                .clone()
                .find(|&index| self.code.op(index) == Op::BEGIN_FRAME)
            && self.code.op(frame + 1) == Op::COUNT_PASS
            && self.structure.jumps.count_back_to(frame + 1) == 0
        {
            self.nodes.spell_as_pow(power);
        }
    }

    /// Whether the step at hand is a function's return, even if it is the last of the file.
    pub(super) fn returns_value_of_function(&self) -> bool {
        self.step().op == Op::RETURN && self.function.nesting > 0
    }

    pub(super) fn return_statement(&mut self) -> Result<()> {
        if self.function.nesting == 0 && self.stack.peek(0).is_none() {
            self.push_statement(self.index, StmtKind::Return(None));
            return Ok(());
        }
        let value = self.pop()?;
        let mut expr = self.nodes.claim(value, Need::Any);
        if self.code.op(self.index - 1) == Op::WITH_END {
            expr = self.without_resolving_array(expr);
        }
        let statement = self.nodes.stmt(StmtKind::Return(Some(expr)));
        self.stack.push(value.start, ItemKind::Statement(statement));
        Ok(())
    }

    /// `x` for the `{x}[0]` that resolves a name before its scope is left.
    fn without_resolving_array(&self, expr: ExprId) -> ExprId {
        let tree = &self.nodes.tree;
        if let ExprKind::Index { object, indices } = tree[expr].kind
            && let ExprKind::Array(items) = tree[object].kind
            && let (&[item], &[index]) = (&tree[items], &tree[indices])
            && tree[index].kind == ExprKind::Integer(0)
            && matches!(
                tree[item].kind,
                ExprKind::Name(_)
                    | ExprKind::Ternary { .. }
                    | ExprKind::Assign { .. }
                    | ExprKind::Prefix { .. }
            )
        {
            return item;
        }
        expr
    }

    /// Drops the closing `return 0;` of a function that ends at `end`, if the compiler adds it.
    fn drop_implied_return(&self, statements: &mut Vec<StmtId>, end: usize) {
        let tree = &self.nodes.tree;
        let Some((&last, earlier)) = statements.split_last() else {
            return;
        };
        let ending = || Ending {
            last_op_is_return: end >= 3 && self.code.op(end - 3) == Op::RETURN,
            last_statement_is_return: earlier
                .last()
                .is_some_and(|&id| matches!(tree[id].kind, StmtKind::Return(_))),
            can_complete: earlier
                .iter()
                .all(|&statement| tree.can_complete(statement)),
        };
        if matches!(tree[last].kind, StmtKind::Return(Some(value)) if tree[value].kind == ExprKind::Integer(0))
            && (self.code.conventions.adds_return)(ending())
        {
            statements.pop();
        }
    }
}
