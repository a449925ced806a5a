//! Folding: the expressions whose value the official compiler works out itself. It never regroups.

use crate::analysis::{Facts, Keyword, Literal, arithmetic};
use crate::bytecode::Op;
use crate::generate::Analysed;
use crate::syntax::{
    BinaryOp, ExprId, ExprKind, Level, LogicalOp, PrefixOp, Symbol, Symbols, Tree,
};
use bytewright_core::{Span, limits, text};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Number(f64),
    /// `true`, `false`, `null` or `pi`.
    Keyword(Keyword),
    /// A string, or strings that are joined. Only the whole of them is ever put together.
    Text,
    /// The length of such a text. The compiler forgets that this is a number, and converts it.
    LengthOf(ExprId),
}

impl Value {
    pub(super) fn is_number(self) -> bool {
        matches!(
            self,
            Self::Number(_) | Self::Keyword(Keyword::True | Keyword::False | Keyword::Pi)
        )
    }

    pub(super) fn truth(self) -> Option<bool> {
        match self {
            Self::Number(number) => Some(number != 0.0),
            Self::Keyword(Keyword::True) => Some(true),
            Self::Keyword(Keyword::False) => Some(false),
            _ => None,
        }
    }

    fn of_truth(is_true: bool) -> Self {
        Self::Keyword(if is_true {
            Keyword::True
        } else {
            Keyword::False
        })
    }

    fn operand(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Keyword(Keyword::Pi) => Some(std::f64::consts::PI),
            _ => None,
        }
    }
}

pub(super) struct Folder<'a> {
    source: &'a [u8],
    tree: &'a Tree,
    symbols: &'a Symbols,
    facts: &'a Facts,
    values: Vec<Option<Value>>,
}

/// The value of each expression that has one.
pub(super) fn fold(source: &[u8], script: &Analysed<'_>) -> Vec<Option<Value>> {
    let (tree, count) = (script.tree, script.tree.exprs().len());
    let mut folder = Folder {
        source,
        tree,
        symbols: script.symbols,
        facts: script.facts,
        values: vec![None; count],
    };
    let (mut is_done, mut pending) = (vec![false; count], Vec::new());
    // Operands come before what holds them, except those that the lowering of GS1 has added.
    let has_late_operands = tree.has_gs1;
    for root in tree.expr_ids() {
        pending.push(root);
        while let Some(&id) = pending.last() {
            let waiting = pending.len();
            let is_new = !std::mem::replace(&mut is_done[id.index()], true);
            if is_new && has_late_operands {
                tree.for_each_operand(tree[id].kind, |operand| {
                    pending.extend((!is_done[operand.index()]).then_some(operand))
                });
            }
            if pending.len() == waiting {
                folder.values[id.index()] = folder.value(id);
                pending.pop();
            }
        }
    }
    folder.values
}

impl Folder<'_> {
    fn value(&self, id: ExprId) -> Option<Value> {
        let of = |operand: ExprId| self.values[operand.index()];
        Some(match self.tree[id].kind {
            ExprKind::Name(name) if let Some(keyword) = self.facts.keyword(name) => {
                Value::Keyword(Some(keyword).filter(|keyword| !keyword.is_scope())?)
            }
            ExprKind::Name(_) | ExprKind::Member { .. } => {
                let constant = self.facts.constant(id)?;
                self.literal(constant.value, constant.span)?
            }
            ExprKind::Integer(_) | ExprKind::Decimal(_) | ExprKind::LargeInteger { .. } => self
                .literal(
                    Literal::of_number(self.tree, self.symbols, id)?,
                    self.tree[id].span,
                )?,
            ExprKind::String(_) => Value::Text,
            ExprKind::Prefix { op, operand } => match (op, of(operand)?) {
                (PrefixOp::Plus, number @ Value::Number(_)) => number,
                (PrefixOp::Negate, Value::Number(number)) => Value::Number(-number),
                (PrefixOp::Negate, truth) => Value::Number(-f64::from(truth.truth()?)),
                (PrefixOp::Not, truth @ Value::Keyword(_)) => Value::of_truth(!truth.truth()?),
                _ => return None,
            },
            ExprKind::Binary { op, left, right } => match (op.level(), of(left)?, of(right)?) {
                (Level::Concatenation, Value::Text, Value::Text) => Value::Text,
                (Level::Sum | Level::Product | Level::Bits, left, right) => {
                    let (left, right) = (left.operand()?, right.operand()?);
                    let divides_by_zero =
                        matches!(op, BinaryOp::Divide | BinaryOp::Modulo) && right == 0.0;
                    Value::Number(
                        arithmetic(op, left, right)
                            .filter(|result| result.is_finite() && !divides_by_zero)?,
                    )
                }
                _ => return None,
            },
            ExprKind::Logical { op, left, .. } => Value::of_truth(
                of(left)?
                    .truth()
                    .filter(|&truth| truth == (op == LogicalOp::Or))?,
            ),
            ExprKind::Call { callee, arguments } if arguments.is_empty() => {
                let callee = self.facts.callee(self.tree, callee);
                let is_length = callee.builtin?.op == Op::LENGTH;
                Value::LengthOf(
                    callee
                        .receiver
                        .filter(|&text| is_length && of(text) == Some(Value::Text))?,
                )
            }
            _ => return None,
        })
    }

    fn literal(&self, literal: Literal, written: Span) -> Option<Value> {
        let is_hexadecimal = || {
            let mut digits = self.source[written.range()]
                .iter()
                .skip_while(|&&byte| byte != b'0');
            digits.nth(1) == Some(&b'x')
        };
        Some(match literal {
            Literal::String(_) => Value::Text,
            Literal::Keyword(keyword) => Value::Keyword(keyword),
            Literal::Large { low_bits, .. } if is_hexadecimal() => Value::Number(low_bits.into()),
            number => Value::Number(number.number(self.symbols)?),
        })
    }
}

/// The string that a literal or a constant holds.
pub(super) fn string_of(tree: &Tree, facts: &Facts, id: ExprId) -> Option<Symbol> {
    match (
        tree[id].kind,
        facts.constant(id).map(|constant| constant.value),
    ) {
        (ExprKind::String(text), _) | (_, Some(Literal::String(text))) => Some(text),
        _ => None,
    }
}

/// Puts a folded text together. It stops once that is too large for any output.
pub(super) fn text_of(tree: &Tree, facts: &Facts, symbols: &Symbols, id: ExprId) -> Vec<u8> {
    let (mut whole, mut pending) = (Vec::new(), vec![(None, id)]);
    while let Some((separator, id)) = pending
        .pop()
        .filter(|_| whole.len() <= 2 * limits::SCRIPT_BYTES)
    {
        whole.extend_from_slice(separator.unwrap_or_default());
        match tree[id].kind {
            ExprKind::Binary { op, left, right } => {
                pending.extend([(op.separator(), right), (None, left)])
            }
            _ => whole.extend_from_slice(
                string_of(tree, facts, id).map_or(&[], |text| symbols.text(text)),
            ),
        }
    }
    whole
}

/// UTF-8 text as Latin-1, with a `?` for each character that has no place there.
pub(super) fn latin1(text: &[u8]) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return text.into();
    }
    text::uniform(text)
        .chars()
        .map(|character| u8::try_from(character).unwrap_or(b'?'))
        .collect()
}
