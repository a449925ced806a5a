//! What each token does, and how the tokens would stand if all were on one line.

use super::part::Part;
use super::pins;
use super::verbatim::TEXT;
use super::writer::{columns, has_line_end};
use crate::syntax::gs1;
use crate::syntax::{ExprKind, FunctionName, Kind, Level, StmtId};
use bytewright_core::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Operand,
    /// A keyword or a command, which a space follows.
    Keyword,
    /// The `function` of an anonymous function, and its body.
    Lambda(StmtId),
    /// A command's text. No blank can be added on either side.
    Text,
    Prefix,
    Postfix,
    Infix(Level),
    Comma,
    Semicolon,
    /// A `.`, or a comma between the arguments of a command.
    Joint,
    /// A bracket, or an end of a range.
    Open,
    Close,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) role: Role,
    pub(super) span: Span,
    /// The index of the token after it, or after all that it opens.
    pub(super) after: u32,
    /// Whether a space comes before it within a line.
    pub(super) is_spaced: bool,
    pub(super) follows_comment: bool,
    /// Whether it must start a line if it did, and must not if it did not.
    pub(super) is_pinned: bool,
    /// Whether the line must break before it.
    pub(super) must_start_line: bool,
    /// Where it would start, were the whole part on one line.
    pub(super) column: u32,
    /// How many tokens up to this one cannot share a line with the one before.
    pub(super) breaks: u32,
}

pub(super) fn of(text: &[u8], part: &Part) -> Vec<Token> {
    let mut tokens = Vec::from_iter(part.lexemes.iter().map(|lexeme| Token {
        kind: lexeme.kind,
        role: usual_role(lexeme.kind),
        span: lexeme.span,
        after: 0,
        is_spaced: false,
        follows_comment: false,
        is_pinned: false,
        must_start_line: false,
        column: 0,
        breaks: 0,
    }));
    take_roles_from_tree(part, &mut tokens);
    pins::mark(text, &part.comments, &mut tokens);
    pair_and_space(text, &mut tokens);
    measure(text, &mut tokens);
    tokens
}

/// The index of the first token that starts at `offset` or later.
pub(super) fn index_at(tokens: &[Token], offset: u32) -> usize {
    tokens.partition_point(|token| token.span.start < offset)
}

/// Whether a line ended between the token at `index` and the one before.
pub(super) fn started_line(text: &[u8], tokens: &[Token], index: usize) -> bool {
    index == 0
        || has_line_end(
            &text[tokens[index - 1].span.end as usize..tokens[index].span.start as usize],
        )
}

fn usual_role(kind: Kind) -> Role {
    use Kind::*;
    match kind {
        Name | Integer | LargeInteger | Decimal | String | Int | Float | Translate => Role::Operand,
        OpenParen | OpenBracket | OpenBrace => Role::Open,
        CloseParen | CloseBracket | CloseBrace => Role::Close,
        Comma => Role::Comma,
        Semicolon => Role::Semicolon,
        Dot => Role::Joint,
        Colon => Role::Infix(Level::Ternary),
        PlusPlus | MinusMinus => Role::Postfix,
        End => Role::End,
        TEXT => Role::Text,
        _ => kind.level().map_or(Role::Keyword, Role::Infix),
    }
}

/// Sets the roles that a token's kind does not tell.
fn take_roles_from_tree(part: &Part, tokens: &mut [Token]) {
    let tree = &part.tree;
    // Nothing is set inside what is kept whole.
    let mut set = |offset: u32, back: usize, role| {
        let index = index_at(tokens, offset);
        if index >= back && (index == 0 || tokens[index - 1].span.end <= offset) {
            let token = &mut tokens[index - back];
            if !matches!(token.kind, TEXT | Kind::String) {
                token.role = role;
            }
        }
    };
    for expr in tree.exprs() {
        match expr.kind {
            ExprKind::Prefix { operand, .. } => set(tree[operand].span.start, 1, Role::Prefix),
            ExprKind::InRange { low, high, .. } => {
                set(tree[low].span.start, 1, Role::Open);
                set(tree[high].span.end, 0, Role::Close);
            }
            ExprKind::Gs1 { word, arguments } if word.word().role == gs1::Role::Command => {
                set(expr.span.start, 0, Role::Keyword);
                for &argument in tree[arguments].iter().rev().skip(1) {
                    set(tree[argument].span.end, 0, Role::Joint);
                }
            }
            _ => {}
        }
    }
    for function in tree.functions() {
        let index = index_at(tokens, function.heading.start);
        if matches!(function.name, FunctionName::Anonymous(_))
            && tokens[index].span.start == function.heading.start
        {
            tokens[index].role = Role::Lambda(function.body);
            tokens[index].after = index_at(tokens, tree[function.body].span.end) as u32;
        }
    }
}

fn pair_and_space(text: &[u8], tokens: &mut [Token]) {
    let mut open = Vec::new();
    for index in 0..tokens.len() {
        let after = index as u32 + 1;
        tokens[index].after = tokens[index].after.max(after);
        match tokens[index].role {
            Role::Open => open.push(index),
            Role::Close if let Some(opener) = open.pop() => tokens[opener].after = after,
            _ => {}
        }
        if let [.., object, dot, word] = &mut tokens[..=index]
            && dot.kind == Kind::Dot
            && word.kind.is_word()
            && object.kind != Kind::Integer
        {
            word.role = Role::Operand;
        }
        if let [.., left, right] = &mut tokens[..=index] {
            right.is_spaced = is_spaced(text, left, right)
                || (left.span.end < right.span.start && would_merge(text, left, right));
        }
    }
}

fn is_spaced(text: &[u8], left: &Token, right: &Token) -> bool {
    use Role::*;
    match (left.role, right.role) {
        // A command whose first argument is left out.
        (Keyword, Joint) => true,
        (Text, _) | (_, Text | Comma | Semicolon | Close | Postfix | Joint | End) => false,
        (_, Infix(_)) => true,
        (Open | Prefix | Joint, _) => false,
        (Operand | Close, Open) => right.kind == Kind::OpenBrace,
        // The `.1` of `this.1`.
        (Operand | Close, Operand) => text[right.span.start as usize] != b'.',
        _ => (left.kind, right.kind) != (Kind::New, Kind::OpenBracket),
    }
}

/// Whether two tokens would be read as others if they touched.
fn would_merge(text: &[u8], left: &Token, right: &Token) -> bool {
    let last = text[left.span.end as usize - 1];
    match (last, text.get(right.span.start as usize)) {
        (b'+' | b'-' | b'|' | b'>', Some(&first)) => first == last,
        (b'.', Some(b'0'..=b'9')) => true,
        (_, Some(b'.')) => left.kind == Kind::Integer,
        _ => left.role == Role::Prefix && left.kind.is_word(),
    }
}

fn measure(text: &[u8], tokens: &mut [Token]) {
    let (mut column, mut breaks) = (0_u32, 0);
    for index in 0..tokens.len() {
        let token = tokens[index];
        column += u32::from(token.is_spaced);
        breaks += u32::from(token.must_start_line);
        (tokens[index].column, tokens[index].breaks) = (column, breaks);
        column += match token.kind {
            Kind::String | TEXT => {
                let mut lines = text[token.span.range()].split(|it| matches!(it, b'\n' | b'\r'));
                lines.next().map_or(0, columns) as u32
            }
            _ => token.span.end - token.span.start,
        };
        breaks += u32::from(match token.role {
            Role::Lambda(_) => tokens[token.after as usize - 2].kind != Kind::OpenBrace,
            _ => token.kind == Kind::OpenBrace && has_rows(text, tokens, index),
        });
    }
}

/// Whether the array that opens at this index has items that start lines.
pub(super) fn has_rows(text: &[u8], tokens: &[Token], opener: usize) -> bool {
    let (mut index, closer) = (opener + 1, tokens[opener].after as usize - 1);
    while index < closer {
        let is_between_items = index == opener + 1
            || tokens[index - 1].role == Role::Comma
            || tokens[index].role == Role::Comma;
        if is_between_items && started_line(text, tokens, index) {
            return true;
        }
        index = tokens[index].after as usize;
    }
    false
}
