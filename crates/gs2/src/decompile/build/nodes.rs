//! Makes the nodes of the tree, and tells the conversions that a compiler adds by itself from
//! those that the source must spell out.

use crate::bytecode::Op;
use crate::decompile::code::{Code, Conventions};
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::{
    BinaryOp, Cast, ExprId, ExprKind, PrefixOp, StmtId, StmtKind, Symbol, Symbols, Tree,
};
use bytewright_core::Span;
use rustc_hash::FxHashSet;
use std::collections::HashMap;

/// An expression on the stack.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub(super) expr: ExprId,
    pub(super) start: usize,
    /// Its last instruction, before any conversion.
    pub(super) last_op: Op,
    pub(super) found: Type,
    /// A conversion after it that nothing has claimed yet.
    pub(super) conversion: Option<Op>,
    pub(super) logic: Logic,
    /// Whether a doubtful step made it.
    pub(super) is_doubtful: bool,
}

/// How a value that is an `&&` or `||` was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Logic {
    /// It is neither.
    None,
    /// As in the test of an `if` or `while`.
    Test,
    /// As a value, ending in 0 or 1.
    Boolean,
}

pub(super) struct Nodes<'a> {
    pub(super) tree: Tree,
    pub(super) symbols: &'a mut Symbols,
    conventions: Conventions,
    /// The constant made for each number, by its spelling.
    constants: HashMap<Vec<u8>, Symbol>,
    /// The symbols below this are texts of the module, so nothing that is invented may be one.
    taken: usize,
    /// Whether the function being built has a call so far.
    pub(super) has_call: bool,
    /// The index of the latest cached variable so far.
    pub(super) last_cached: Option<usize>,
    /// The converted values that hold such a variable, which a built-in would hide from the cache.
    pub(super) holding_cached: FxHashSet<ExprId>,
}

impl<'a> Nodes<'a> {
    pub(super) fn new(code: &Code, symbols: &'a mut Symbols) -> Self {
        // In WebAssembly, growing leaves gaps that count as used.
        let most_reserved = if cfg!(target_family = "wasm") {
            32 << 20
        } else {
            1 << 20
        };
        Self {
            tree: Tree::for_about(code.steps.len().min(most_reserved)),
            taken: symbols.len(),
            symbols,
            conventions: code.conventions,
            constants: HashMap::new(),
            last_cached: None,
            holding_cached: FxHashSet::default(),
            has_call: false,
        }
    }

    pub(super) fn kind(&self, id: ExprId) -> ExprKind {
        self.tree[id].kind
    }

    pub(super) fn expr(&mut self, kind: ExprKind) -> ExprId {
        self.tree.add_expr(kind, Span::default())
    }

    pub(super) fn stmt(&mut self, kind: StmtKind) -> StmtId {
        self.tree.add_stmt(kind, Span::default())
    }

    pub(super) fn block(&mut self, statements: &[StmtId]) -> StmtId {
        let statements = self.tree.add_list(statements);
        self.stmt(StmtKind::Block(statements))
    }

    pub(super) fn name(&mut self, text: &[u8]) -> ExprId {
        let name = self.symbols.intern(text);
        self.expr(ExprKind::Name(name))
    }

    pub(super) fn call_of(&mut self, name: &[u8], arguments: &[ExprId]) -> ExprKind {
        self.has_call = true;
        ExprKind::Call {
            callee: self.name(name),
            arguments: self.tree.add_list(arguments),
        }
    }

    /// Turns `a ^ b` into `pow(a, b)`, which differs only in its type and in counting as a call.
    pub(super) fn spell_as_pow(&mut self, power: ExprId) -> ExprId {
        if let ExprKind::Binary {
            op: BinaryOp::Power,
            left,
            right,
        } = self.kind(power)
        {
            self.tree[power].kind = self.call_of(b"pow", &[left, right]);
        }
        power
    }

    /// Whether the compiler would convert a value for this use.
    pub(super) fn is_converted(&self, value: Value, need: Need) -> bool {
        (self.conventions.converts)(self.kind(value.expr), value.found, value.last_op, need)
    }

    /// Whether a value is as a compiler leaves one for this use.
    pub(super) fn suits(&self, value: Value, need: Need) -> bool {
        match value.conversion {
            _ if need == Need::Any => true,
            None => !self.is_converted(value, need),
            conversion => conversion == need.conversion(),
        }
    }

    /// The expression for an operand, without its conversion if the compiler adds that by itself.
    pub(super) fn claim(&mut self, value: Value, need: Need) -> ExprId {
        if value.conversion.is_none() {
            return value.expr;
        } else if value.conversion == need.conversion() {
            if self.is_converted(value, need) {
                return value.expr;
            }
            // The compiler would not have added it, unless the source was other than it seems.
            if value.conversion == Some(Op::TO_NUMBER) && self.conventions.converts_constants {
                if let ExprKind::Binary {
                    op: BinaryOp::Power,
                    ..
                } = self.kind(value.expr)
                {
                    return self.spell_as_pow(value.expr);
                } else if let Some(constant) = self.constant_for(value.expr) {
                    return constant;
                }
            }
        }
        self.spelt_out(value).expr
    }

    /// The value with its conversion written as a cast. One to an object has no source form.
    pub(super) fn spelt_out(&mut self, value: Value) -> Value {
        let (operand, plain) = (
            value.expr,
            Value {
                conversion: None,
                ..value
            },
        );
        let (kind, found, last_op) = match value.conversion {
            Some(op @ Op::TO_NUMBER) if self.holding_cached.contains(&operand) => (
                ExprKind::Prefix {
                    op: PrefixOp::Plus,
                    operand,
                },
                Type::Number,
                op,
            ),
            Some(op @ Op::TO_NUMBER) => (
                ExprKind::Cast {
                    cast: Cast::Float,
                    operand,
                },
                Type::Number,
                op,
            ),
            Some(op @ Op::TO_STRING) => (
                ExprKind::Prefix {
                    op: PrefixOp::Text,
                    operand,
                },
                value.found.inherited(),
                op,
            ),
            _ => return plain,
        };
        Value {
            expr: self.expr(kind),
            found,
            last_op,
            logic: Logic::None,
            ..plain
        }
    }

    /// A constant with the value of `literal`, if that is a number. Being converted is the only
    /// trace that one leaves.
    fn constant_for(&mut self, literal: ExprId) -> Option<ExprId> {
        let spelling = match self.kind(literal) {
            ExprKind::Integer(value) => value.to_string().replace('-', "MINUS_").into_bytes(),
            ExprKind::Decimal(text) => self
                .symbols
                .text(text)
                .iter()
                .map(|&byte| {
                    if byte.is_ascii_alphanumeric() {
                        byte
                    } else {
                        b'_'
                    }
                })
                .collect(),
            _ => return None,
        };
        let name = self.constants.get(&spelling).copied().unwrap_or_else(|| {
            let name = self.unused_name([b"NUMBER_", &spelling[..]].concat());
            let declaration = self.stmt(StmtKind::Const {
                name: name.into(),
                value: literal,
            });
            self.tree.declarations.push(declaration);
            self.constants.insert(spelling, name);
            name
        });
        Some(self.expr(ExprKind::Name(name)))
    }

    fn unused_name(&mut self, mut text: Vec<u8>) -> Symbol {
        loop {
            let name = self.symbols.intern(&text);
            if name.index() >= self.taken {
                return name;
            }
            text.push(b'_');
        }
    }
}
