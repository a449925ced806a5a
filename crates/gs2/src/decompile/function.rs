//! Named and anonymous functions, and `return`.

use super::Dialect;
use super::lifter::{Failure, Item, ItemKind, Lifter, Result};
use crate::builtin::Conversion;
use crate::bytecode::{Body, Op};
use crate::compile::Type;
use crate::syntax::{
    Calls, ExprId, ExprKind, Function, FunctionId, FunctionName, List, StmtId, StmtKind, is_name,
};
use bytewright_core::{Span, limits};
use rustc_hash::{FxHashMap, FxHashSet};

/// What follows an anonymous function's body: `this.function_N_1` as an object.
const OWN_NAME: [Op; 3] = [Op::NAME, Op::MEMBER, Op::TO_OBJECT];

/// What is known about the function being read.
#[derive(Default)]
pub(super) struct FunctionState {
    /// The number of frames that were open before it.
    pub(super) depth: usize,
    /// The number of functions around it, and itself.
    nesting: usize,
    parameters: Option<List<ExprId>>,
    pub(super) slots: FxHashMap<i32, ExprId>,
    pub(super) has_call: bool,
    /// Every `a ^ b`, of which one may have been `pow(a, b)`.
    pub(super) powers: Vec<ExprId>,
    /// The choices that are `if` statements unless something takes their value.
    pub(super) could_be_if: FxHashSet<ExprId>,
    /// The calls of built-ins that leave nothing.
    pub(super) without_result: FxHashSet<ExprId>,
    /// Every `return 0;`, which is also how `return;` is compiled.
    zero_returns: Vec<StmtId>,
    returns_other_values: bool,
}

impl<'a> Lifter<'a> {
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
        Ok(self.stmt(StmtKind::Function(function)))
    }

    fn declared_name(&mut self, table_name: &[u8]) -> Option<FunctionName> {
        // The reference lists a function of `universe` under two names at once.
        let table_name = table_name.rsplit(|&byte| byte == b',').next()?;
        let (public, rest) = table_name
            .strip_prefix(b"public.")
            .map_or((false, table_name), |rest| (true, rest));
        let mut parts = rest
            .rsplitn(2, |&byte| byte == b'.')
            .map(|part| is_name(part).then(|| self.symbols.intern(part)));
        let name = parts.next()??;
        Some(FunctionName::Declared {
            public,
            object: parts.next().map_or(Some(None), |object| object.map(Some))?,
            name,
        })
    }

    /// The anonymous function that the jump at `index` passes over.
    pub(super) fn anonymous_body_after(&self, index: usize) -> Option<&'a Body<'a>> {
        let body = &self.outline.bodies[self.outline.owner(index + 1)?];
        (body.anonymous && body.range.start == index + 1).then_some(body)
    }

    /// Reads an anonymous function if one starts here, and says how many instructions are left of it.
    pub(super) fn lambda(&mut self) -> Result<Option<usize>> {
        let start = self.index;
        let Some(body) = self.anonymous_body_after(start) else {
            return Ok(None);
        };
        if !self.has_ops(body.range.end + 1, &OWN_NAME) {
            return Err(self.failure("an anonymous function is not made into a value"));
        }
        let function = self.function(body, FunctionName::Anonymous(0))?;
        self.index += OWN_NAME.len();
        self.push_value(ExprKind::Lambda(function), start, Type::Any);
        Ok(Some(1))
    }

    fn function(&mut self, body: &Body<'_>, name: FunctionName) -> Result<FunctionId> {
        if self.function.nesting > limits::NESTING {
            return Err(Failure::too_deep(body.range.start));
        }
        let own = FunctionState {
            depth: self.frames.len(),
            nesting: self.function.nesting + 1,
            ..FunctionState::default()
        };
        let outer = std::mem::replace(&mut self.function, own);
        let mut statements = self.run(body.range.clone())?;
        self.tidy_returns(&mut statements, body.range.end);
        self.account_for_call_count(body);
        let own = std::mem::replace(&mut self.function, outer);
        self.function.has_call |= own.has_call;
        let parameters = own.parameters.ok_or(Failure {
            index: body.range.start,
            cause: "the function does not bind its parameters",
        })?;
        let body = self.block(&statements);
        Ok(self.tree.add_function(Function {
            name,
            parameters,
            body,
            declarations: List::EMPTY,
            calls: Calls::None,
            heading: Span::default(),
        }))
    }

    pub(super) fn parameters(&mut self) -> Result<()> {
        let (parameters, _) = self.pop_list()?;
        if self.function.nesting == 0
            || self.function.parameters.is_some()
            || !self.own_items().is_empty()
            || self.frames.len() != self.function.depth + 1
        {
            return Err(self.failure("parameters are bound in the middle of the code"));
        }
        (self.function.parameters, self.function.has_call) =
            (Some(self.tree.add_list(&parameters)), false);
        Ok(())
    }

    /// A function with a call counts a pass at its start. If none shows, a power was `pow`.
    fn account_for_call_count(&mut self, body: &Body<'_>) {
        if let (false, Some(&power)) = (
            self.function.has_call || self.dialect == Dialect::Official,
            self.function.powers.last(),
        ) {
            let first = body
                .range
                .clone()
                .find(|&index| self.op_at(index) == Op::BEGIN_FRAME)
                .map_or(0, |index| index + 1);
            if self.op_at(first) == Op::COUNT_PASS && self.flow.count_jumps_back_to(first) == 0 {
                self.as_call_of_pow(power);
            }
        }
    }

    pub(super) fn return_statement(&mut self) -> Result<()> {
        let has_value = matches!(
            self.own_items().last(),
            Some(Item {
                kind: ItemKind::Value(_),
                ..
            })
        );
        if self.function.nesting == 0 {
            if self.index + 1 == self.module.code.len()
                && (self.dialect != Dialect::Official || !has_value)
            {
                // The compiler's own, at the end of the file.
                return Ok(());
            } else if self.peek(0).is_none() {
                self.push_statement(self.index, StmtKind::Return(None));
                return Ok(());
            }
        }
        let value = self.pop()?;
        let mut expr = self.claim(value, Conversion::None);
        if self.op_at(self.index - 1) == Op::WITH_END {
            expr = self.without_resolving_array(expr);
        }
        let statement = self.stmt(StmtKind::Return(Some(expr)));
        if self.tree[expr].kind == ExprKind::Integer(0) {
            self.function.zero_returns.push(statement);
        } else {
            self.function.returns_other_values = true;
        }
        self.push(value.start, ItemKind::Statement(statement));
        Ok(())
    }

    /// `x` for the `{x}[0]` that resolves a name before its scope is left.
    fn without_resolving_array(&self, expr: ExprId) -> ExprId {
        if let ExprKind::Index { object, indices } = self.tree[expr].kind
            && let ExprKind::Array(items) = self.tree[object].kind
            && let (&[item], &[index]) = (&self.tree[items], &self.tree[indices])
            && self.tree[index].kind == ExprKind::Integer(0)
            && matches!(
                self.tree[item].kind,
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

    /// Drops the closing return where the compiler adds it, and writes `return;` where no value is meant.
    fn tidy_returns(&mut self, statements: &mut Vec<StmtId>, end: usize) {
        if let Some((_, earlier)) = statements
            .split_last()
            .filter(|(last, _)| self.function.zero_returns.last() == Some(last))
        {
            let follows_return = end >= 3 && self.op_at(end - 3) == Op::RETURN;
            let can_be_reached = earlier
                .iter()
                .all(|&statement| self.tree.can_complete(statement));
            let is_implied = match self.dialect {
                Dialect::Reference => !follows_return,
                Dialect::Corrected => !follows_return || can_be_reached,
                Dialect::Official => true,
            };

            if is_implied {
                statements.pop();
            }
        }
        if !self.function.returns_other_values {
            for &statement in &self.function.zero_returns {
                self.tree[statement].kind = StmtKind::Return(None);
            }
        }
    }
}
