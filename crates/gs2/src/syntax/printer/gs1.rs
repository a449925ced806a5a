//! Prints GS1's commands, functions, codes and text.

use super::Printer;
use crate::syntax::gs1::{Role, Word, WordId};
use crate::syntax::{ExprId, ExprKind, List};

impl Printer<'_> {
    pub(super) fn gs1_word(&mut self, word: &Word, arguments: List<ExprId>) {
        self.text(word.name);
        if arguments.is_empty() {
            return;
        }
        let is_command = word.role == Role::Command;
        self.text(if is_command { " " } else { "(" });
        for (position, &argument) in self.tree[arguments].iter().enumerate() {
            self.around(if position == 0 { "" } else { "," }, argument, "");
        }
        self.text(if is_command { "" } else { ")" });
    }

    pub(super) fn gs1_text(&mut self, parts: List<ExprId>) {
        for &part in &self.tree[parts] {
            let ExprKind::String(literal) = self.tree[part].kind else {
                self.expression(part);
                continue;
            };
            let (literal, mut braces) = (self.symbols.text(literal), 0);
            for (at, &byte) in literal.iter().enumerate() {
                braces += i32::from(byte == b'{') - i32::from(byte == b'}');
                let may_start_code = || {
                    matches!(literal[at + 1..], [] | [b'#', ..])
                        || WordId::code_at(&literal[at..]).is_some()
                };
                if byte == b'#' && braces == 0 && may_start_code() {
                    self.out.push(byte);
                }
                self.out.push(byte);
            }
        }
    }
}

/// Whether a statement with this text would be taken for a command with arguments.
pub(super) fn starts_like_command(statement: &[u8]) -> bool {
    let length = statement
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count();
    let (name, rest) = statement.split_at(length);
    let is_assignment = || {
        rest[1..]
            .split(|&byte| byte == b' ')
            .next()
            .is_some_and(|op| op.ends_with(b"=") && !matches!(op, b"==" | b"!=" | b"<=" | b">="))
    };
    rest.starts_with(b" ")
        && !is_assignment()
        && WordId::find(name)
            .is_some_and(|id| id.word().role == Role::Command && !id.word().letters.is_empty())
}
