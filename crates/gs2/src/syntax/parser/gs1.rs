//! Recognises GS1, the older language that real levels mix in, and shows its GS2 form.

use super::blame::is_declaring_word;
use super::{Parser, Result};
use crate::syntax::token::Kind;
use crate::syntax::{ExprId, ExprKind, messages};
use bytewright_core::escape::printable;
use bytewright_core::{Diagnostic, Span};

/// How far the `;` that ends a command is looked for.
const COMMAND_BYTES: usize = 2048;

/// Whether a bare name, as a statement, is a call. The official compiler's full list is not known.
pub(crate) fn is_command(name: &[u8]) -> bool {
    matches!(
        name,
        b"destroy"
            | b"hide"
            | b"show"
            | b"enableweapons"
            | b"removetiledefs"
            | b"dontblock"
            | b"drawunderplayer"
            | b"drawoverplayer"
    )
}

/// Whether a command's whole argument is one text, commas and all.
fn takes_text(command: &[u8]) -> bool {
    matches!(
        command,
        b"say2"
            | b"message"
            | b"setimg"
            | b"setgif"
            | b"play"
            | b"join"
            | b"toweapons"
            | b"setlevel"
            | b"sendtorc"
            | b"sendtonc"
    )
}

/// Common commands, which are recognised even when their arguments start like an operator.
pub(super) fn is_known_command(name: &[u8]) -> bool {
    takes_text(name)
        || matches!(
            name,
            b"say"
                | b"set"
                | b"unset"
                | b"move"
                | b"hurt"
                | b"lay"
                | b"take"
                | b"sleep"
                | b"setani"
                | b"setcharani"
                | b"setstring"
                | b"setshape"
                | b"setcharprop"
                | b"setplayerprop"
                | b"setlevel2"
                | b"showimg"
                | b"showpoly"
                | b"showtext"
                | b"putnpc"
                | b"putbomb"
                | b"shoot"
                | b"triggeraction"
        )
}

fn code_in_gs2(code: &[u8]) -> Option<&'static str> {
    Some(match code {
        b"#a" => "player.account",
        b"#c" => "player.chat",
        b"#g" => "player.guild",
        b"#m" => "player.ani",
        b"#n" => "player.nick",
        b"#L" => "level.name",
        b"#s" | b"#v" => "",
        _ => return None,
    })
}

impl Parser<'_> {
    /// The error for a message code such as `#c`, if the stray character at hand starts one.
    pub(super) fn gs1_code(&self) -> Option<Diagnostic> {
        let start = self.lexer.token.span.start as usize;
        let code = self
            .lexer
            .text
            .get(start..start + 2)
            .filter(|code| code[0] == b'#' && code[1].is_ascii_alphanumeric())?;
        Some(messages::gs1_code(
            Span::new(start, start + 2),
            code,
            code_in_gs2(code),
        ))
    }

    /// Stops at `move -1, 0, 1, 0;`, which would otherwise pass as a subtraction and three numbers.
    pub(super) fn refuse_gs1_arguments(&mut self, first: ExprId) -> Result<()> {
        let expr = self.tree[first];
        let word = self.first_word(expr.span.start);
        let is_spaced = self.lexer.text.get(word.end as usize) == Some(&b' ');
        if self.at(Kind::Semicolon)
            && is_spaced
            && matches!(expr.kind, ExprKind::Binary { .. })
            && is_known_command(self.text(word))
        {
            return Err(self.unexpected("a call"));
        }
        Ok(())
    }

    /// If the statement from `start` is a GS1 command, makes that its error and moves past it.
    pub(super) fn blame_gs1_command(&mut self, start: u32) -> bool {
        let word = self.first_word(start);
        let (command, rest) = (self.text(word), &self.lexer.text[word.end as usize..]);
        let is_name = command.first().is_some_and(|first| !first.is_ascii_digit())
            && Kind::of_word(command) == Kind::Name;
        let first_line =
            self.lexer.text[word.end as usize..self.line_end(word.end)].trim_ascii_start();
        let has_arguments = match first_line {
            []
            | [b'=' | b'(' | b'.' | b'[' | b';' | b'{', ..]
            | [_, b'=', ..]
            | [b'/', b'/' | b'*', ..] => false,
            _ if is_known_command(command) => true,
            _ => {
                self.lexer.previous_end == word.end
                    && (self.kind().starts_primary() || self.gs1_code().is_some())
            }
        };
        if !is_name
            || is_declaring_word(command)
            || !matches!(rest, [b' ' | b'\t', ..])
            || !has_arguments
        {
            return false;
        }
        let mut braces = 0;
        let length = rest.iter().take(COMMAND_BYTES).position(|&byte| {
            braces += i32::from(byte == b'{') - i32::from(byte == b'}');
            byte == b';' || braces < 0
        });
        let Some(arguments) = length.map(|length| rest[..length].trim_ascii_end()) else {
            return false;
        };
        let opens_block = arguments.windows(3).any(|three| three == b") {")
            || arguments.windows(2).any(|two| two == b"){");
        if opens_block || (!is_known_command(command) && first_line.contains(&b'=')) {
            return false;
        }
        let span = Span::new(start as usize, word.end as usize + arguments.len());
        self.replace_pending(messages::gs1_command(
            span,
            command,
            call_form(command, arguments.trim_ascii()),
        ));
        self.lexer.open_comment = None;
        self.restart_at(span.end as usize);
        self.eat(Kind::Semicolon);
        true
    }
}

/// The GS2 call that a command most likely means.
fn call_form(command: &[u8], arguments: &[u8]) -> String {
    let mut depth = 0;
    let parts = arguments.split(|&byte| {
        depth += i32::from(b"({[".contains(&byte)) - i32::from(b")}]".contains(&byte));
        byte == b',' && depth == 0 && !takes_text(command)
    });
    let parts: Vec<_> = parts
        .map(|part| argument_form(part.trim_ascii(), takes_text(command)))
        .collect();
    format!("{}({})", printable(command), parts.join(", "))
}

/// GS1 writes text without quotes, so what does not look like an expression gets them.
fn argument_form(argument: &[u8], is_text: bool) -> String {
    if let Some(property) = code_in_gs2(argument).filter(|property| !property.is_empty()) {
        return property.into();
    }
    let words: Vec<_> = argument
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
        .map(printable)
        .collect();
    let shown = words.join(" ");
    let is_file = [
        ".png", ".gif", ".mng", ".wav", ".mid", ".mp3", ".gani", ".nw", ".graal", ".txt",
    ]
    .iter()
    .any(|end| shown.ends_with(end));
    let is_prose = words.len() > 1 && !shown.contains(['+', '-', '*', '/', '{', '(']);
    let needs_quotes = is_text || is_file || is_prose || shown.is_empty() || shown.contains('#');
    if needs_quotes && !shown.starts_with('"') {
        format!("\"{}\"", shown.replace('"', "\\\""))
    } else {
        shown
    }
}
