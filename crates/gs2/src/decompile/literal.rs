//! Numbers, strings and names.

use super::Dialect;
use super::lifter::{Lifter, Result};
use crate::bytecode::{Module, Op, Operand};
use crate::compile::{KEYWORD_VALUES, Type};
use crate::syntax::{
    ExprId, ExprKind, PrefixOp, StmtId, StmtKind, Symbol, Symbols, is_decimal, is_keyword, is_word,
};
use rustc_hash::FxHashMap;
use std::collections::HashMap;

pub(super) struct Literals {
    /// The symbol of each entry in the string table.
    strings: Vec<Symbol>,
    /// For each of those symbols, how source can spell it.
    spellings: Vec<Spelling>,
    keywords: Vec<(Op, Symbol)>,
    /// How often each decimal has been negated so far, which the reference lets spread to its other uses.
    negations: FxHashMap<Symbol, usize>,
    /// The constant made for each number, by its spelling.
    constants: HashMap<Vec<u8>, Symbol>,
    declarations: Vec<StmtId>,
    /// The symbols below this are texts of the module, so nothing that is invented may be one.
    taken: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    Name,
    /// A keyword, which can only follow a dot.
    Member,
    Quoted,
}

impl Spelling {
    fn of(text: &[u8]) -> Self {
        match is_word(text) {
            true if is_keyword(text) => Self::Member,
            true => Self::Name,
            false => Self::Quoted,
        }
    }
}

impl Literals {
    pub(super) fn new(module: &Module<'_>, symbols: &mut Symbols) -> Self {
        let strings = module
            .strings
            .iter()
            .map(|text| symbols.intern(text))
            .collect();
        let keywords = KEYWORD_VALUES
            .into_iter()
            .chain([(&b"params"[..], Op::PARAMS)])
            .map(|(text, op)| (op, symbols.intern(text)))
            .collect();
        Self {
            strings,
            spellings: symbols.texts().map(Spelling::of).collect(),
            keywords,
            negations: FxHashMap::default(),
            constants: HashMap::new(),
            declarations: Vec::new(),
            taken: symbols.len(),
        }
    }
}

impl Lifter<'_> {
    pub(super) fn string_operand(&self, index: usize) -> Result<Symbol> {
        match self
            .module
            .code
            .get(index)
            .map(|instruction| instruction.operand())
        {
            Some(Operand::String(entry, _)) => self.literals.strings.get(entry as usize).copied(),
            _ => None,
        }
        .ok_or(self.failure("an instruction lacks its string"))
    }

    /// Whether a string of the module can stand as a name.
    pub(super) fn is_name(&self, string: Symbol) -> bool {
        self.literals.spellings.get(string.index()) == Some(&Spelling::Name)
    }

    pub(super) fn name(&mut self, text: &[u8]) -> ExprId {
        let name = self.symbols.intern(text);
        self.expr(ExprKind::Name(name))
    }

    /// A variable, or the name of a member if a member access follows.
    pub(super) fn variable(&mut self) -> Result<()> {
        let symbol = self.string_operand(self.index)?;
        let is_member = || self.op_at(self.index + 1) == Op::MEMBER;
        let kind = match self.literals.spellings[symbol.index()] {
            Spelling::Name => ExprKind::Name(symbol),
            Spelling::Member if is_member() => ExprKind::Name(symbol),
            Spelling::Quoted if is_member() => ExprKind::String(symbol),
            Spelling::Member | Spelling::Quoted => {
                let name = self.expr(ExprKind::String(symbol));
                self.call_of(b"makevar", &[name])
            }
        };
        self.push_value(kind, self.index, Type::Name);
        Ok(())
    }

    /// `this`, `true` and their like, if the instruction at hand is one.
    pub(super) fn keyword(&mut self) -> bool {
        let op = self.op_at(self.index);
        let Some(&(_, name)) = self
            .literals
            .keywords
            .iter()
            .find(|&&(keyword, _)| keyword == op)
        else {
            return false;
        };
        self.push_value(ExprKind::Name(name), self.index, Type::Name);
        true
    }

    pub(super) fn number(&mut self) -> Result<()> {
        if let Some(value) = self.module.code[self.index].integer() {
            self.push_value(
                ExprKind::Integer(value),
                self.index,
                if value < 0 {
                    Type::Number
                } else {
                    Type::Integer
                },
            );
            return Ok(());
        }
        let text = self.module.number_text(self.index).unwrap_or_default();
        let (signs, digits) = text.split_at(text.iter().take_while(|&&byte| byte == b'-').count());
        let symbol = self.symbols.intern(digits);
        let mut own_signs = signs.len();
        if self.dialect == Dialect::Reference {
            let earlier = self.literals.negations.entry(symbol).or_default();
            own_signs = own_signs.saturating_sub(*earlier);
            *earlier += own_signs;
        }
        let kind = match own_signs {
            0 if is_decimal(digits) => ExprKind::Decimal(symbol),
            1 if is_decimal(digits) => ExprKind::Prefix {
                op: PrefixOp::Negate,
                operand: self.expr(ExprKind::Decimal(symbol)),
            },
            _ => return Err(self.failure("a number has a form that source cannot give it")),
        };
        self.push_value(kind, self.index, Type::Number);
        Ok(())
    }

    /// A constant with the value of `literal`, if that is a number. Constants are converted where
    /// literals are not, and that is the only trace that one leaves.
    pub(super) fn constant_for(&mut self, literal: ExprId) -> Option<ExprId> {
        let spelling = match self.tree[literal].kind {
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
        let name = self
            .literals
            .constants
            .get(&spelling)
            .copied()
            .unwrap_or_else(|| {
                let name = self.unused_name([b"NUMBER_", &spelling[..]].concat());
                let declaration = self.stmt(StmtKind::Const {
                    name,
                    value: literal,
                });
                self.literals.declarations.push(declaration);
                self.literals.constants.insert(spelling, name);
                name
            });
        Some(self.expr(ExprKind::Name(name)))
    }

    fn unused_name(&mut self, mut text: Vec<u8>) -> Symbol {
        loop {
            let name = self.symbols.intern(&text);
            if name.index() >= self.literals.taken {
                return name;
            }
            text.push(b'_');
        }
    }

    pub(super) fn constant_declarations(self) -> Vec<StmtId> {
        self.literals.declarations
    }
}
