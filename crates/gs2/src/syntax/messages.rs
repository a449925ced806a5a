//! The wording of every syntax error, in one place.

use super::gs1::{Role, WORDS, WordId};
use crate::codes;
use bytewright_core::escape::{excerpt, printable};
use bytewright_core::{Diagnostic, Span, limits, suggest};

/// How a message names the token with this text.
fn found(text: &[u8]) -> String {
    if text.is_empty() {
        "the end of the script".into()
    } else {
        format!("`{}`", excerpt(text))
    }
}

pub(super) fn expected(what: &str, span: Span, text: &[u8]) -> Diagnostic {
    Diagnostic::at(
        codes::UNEXPECTED_TOKEN,
        span,
        format!("expected {what}, found {}", found(text)),
    )
}

pub(super) fn missing(spelling: &str, gap: Span, next: &[u8]) -> Diagnostic {
    Diagnostic::at(
        codes::UNEXPECTED_TOKEN,
        gap,
        format!("expected `{spelling}`, found {}", found(next)),
    )
    .with_fix(format!("add `{spelling}` here"), gap, spelling)
}

pub(super) fn missing_semicolon(gap: Span) -> Diagnostic {
    Diagnostic::at(
        codes::MISSING_SEMICOLON,
        gap,
        "missing `;` at the end of this statement",
    )
    .with_fix("add `;` here", gap, ";")
}

pub(super) fn keyword_as_name(span: Span, text: &[u8]) -> Diagnostic {
    Diagnostic::at(
        codes::UNEXPECTED_TOKEN,
        span,
        format!("`{}` is a keyword and cannot be a name", excerpt(text)),
    )
    .with_help("choose another name")
}

pub(super) fn misspelt_keyword(span: Span, text: &[u8], keyword: &[u8]) -> Diagnostic {
    let keyword = printable(keyword);
    Diagnostic::at(
        codes::UNEXPECTED_TOKEN,
        span,
        format!("`{}` is not a keyword", excerpt(text)),
    )
    .with_fix(format!("did you mean `{keyword}`?"), span, keyword)
}

pub(super) fn variable_declaration(word: Span, name: Span, text: &[u8]) -> Diagnostic {
    Diagnostic::at(
        codes::UNEXPECTED_TOKEN,
        word,
        format!("GS2 does not declare variables with `{}`", excerpt(text)),
    )
    .with_fix(
        "a local variable is a member of `temp`",
        Span {
            start: word.start,
            end: name.start,
        },
        "temp.",
    )
}

pub(super) fn stray_else(span: Span) -> Diagnostic {
    Diagnostic::at(
        codes::UNEXPECTED_TOKEN,
        span,
        "this `else` has no `if` before it",
    )
    .with_help("an `if` with several statements needs braces, and no `;` after them")
}

pub(super) fn stray_case(span: Span) -> Diagnostic {
    Diagnostic::at(
        codes::UNEXPECTED_TOKEN,
        span,
        "a case label belongs directly inside a `switch`",
    )
}

pub(super) fn nested_function(span: Span) -> Diagnostic {
    Diagnostic::at(
        codes::UNEXPECTED_TOKEN,
        span,
        "a named function cannot stand inside another statement",
    )
    .with_help(
        "move it to the top level, or assign an anonymous one: `temp.f = function () { ... };`",
    )
}

pub(super) fn label_without_loop(span: Span) -> Diagnostic {
    Diagnostic::at(
        codes::UNEXPECTED_TOKEN,
        span,
        "a label must stand before a loop or a `switch`",
    )
    .with_help("to end a statement, write `;` instead of `:`")
}

pub(super) fn unclosed_bracket(opening: Span, opener: u8, gap: Span) -> Diagnostic {
    let closer = match opener {
        b'(' => ")",
        b'[' => "]",
        _ => "}",
    };
    Diagnostic::at(
        codes::UNCLOSED_BRACKET,
        opening,
        format!("this `{}` is never closed", char::from(opener)),
    )
    .with_related(gap, format!("`{closer}` was expected by here"))
    .with_fix(format!("add `{closer}`"), gap, closer)
}

pub(super) fn wrong_closer(opening: Span, span: Span, text: &[u8], closer: &str) -> Diagnostic {
    Diagnostic::at(
        codes::UNMATCHED_BRACKET,
        span,
        format!("expected `{closer}`, found {}", found(text)),
    )
    .with_related(opening, "to close this")
    .with_fix(format!("write `{closer}`"), span, closer)
}

pub(super) fn unmatched_bracket(span: Span, text: &[u8]) -> Diagnostic {
    Diagnostic::at(
        codes::UNMATCHED_BRACKET,
        span,
        format!("this {} closes nothing", found(text)),
    )
    .with_fix(
        "remove it, or add the opening bracket that is missing before it",
        span,
        "",
    )
}

pub(super) fn brace_closes_outer(closer: Span, opening: Span) -> Diagnostic {
    Diagnostic::at(
        codes::UNMATCHED_BRACKET,
        closer,
        "this `}` has no `{` of its own",
    )
    .with_related(opening, "so it closes this block, which is indented less")
    .with_help("add the `{` that is missing before it, or remove it")
}

pub(super) fn missing_opening_brace(gap: Span) -> Diagnostic {
    Diagnostic::at(
        codes::UNMATCHED_BRACKET,
        gap,
        "this body has a `}` but no `{`",
    )
    .with_fix("add `{` here", gap, " {")
}

pub(super) fn semicolon_in_list(span: Span) -> Diagnostic {
    Diagnostic::at(
        codes::UNEXPECTED_TOKEN,
        span,
        "the items of a list are parted by `,`, not by `;`",
    )
    .with_fix("write `,`", span, ",")
}

pub(super) fn unclosed_string(quote: u32) -> Diagnostic {
    Diagnostic::at(
        codes::UNCLOSED_STRING,
        Span {
            start: quote,
            end: quote + 1,
        },
        "this string is never closed",
    )
    .with_help(
        "add the closing `\"`; inside a string, a quote is written `\\\"` and a backslash `\\\\`",
    )
}

pub(super) fn unclosed_comment(opening: Span) -> Diagnostic {
    Diagnostic::at(
        codes::UNCLOSED_COMMENT,
        opening,
        "this comment is never closed, and swallows the rest of the script",
    )
    .with_help("end it with `*/`")
}

pub(super) fn comment_to_end(opening: Span) -> Diagnostic {
    Diagnostic::at(
        codes::COMMENT_TO_END,
        opening,
        "this comment is never closed, so it runs to the end of the script",
    )
    .with_help("end it with `*/`")
}

pub(super) fn stray_character(span: Span, character: char) -> Diagnostic {
    let shown = printable(character.encode_utf8(&mut [0; 4]).as_bytes());
    if matches!(character, '‘' | '’' | '“' | '”' | '„') {
        return Diagnostic::at(
            codes::TYPOGRAPHIC_QUOTE,
            span,
            format!("`{shown}` is a typographic quote"),
        )
        .with_fix("write a straight quote", span, "\"");
    }
    let message = format!("stray character `{shown}` (U+{:04X})", u32::from(character));
    let error = Diagnostic::at(codes::STRAY_CHARACTER, span, message);
    match character {
        '–' | '—' | '−' => error.with_fix("write a plain minus sign", span, "-"),
        '§' => error.with_fix(
            "servers use this character for a line break; write a real one",
            span,
            "\n",
        ),
        _ => error.with_fix("remove it, or put it inside a string", span, ""),
    }
}

pub(super) fn nul_byte(span: Span) -> Diagnostic {
    Diagnostic::at(codes::STRAY_CHARACTER, span, "the source holds a NUL byte")
        .with_help("if the file is UTF-16, save it with a byte-order mark or as UTF-8")
}

pub(super) fn unusual_space(span: Span, character: char) -> Diagnostic {
    let kind = if matches!(character, '\u{A0}' | '\u{202F}') {
        "no-break"
    } else {
        "special"
    };
    let message = format!(
        "a {kind} space (U+{:04X}) is not white space in GS2",
        u32::from(character)
    );
    Diagnostic::at(codes::UNUSUAL_SPACE, span, message).with_fix("write a plain space", span, " ")
}

pub(super) fn wrong_quotes(span: Span, quote: char, contents: &[u8]) -> Diagnostic {
    let error = match quote {
        '\'' => Diagnostic::at(
            codes::STRAY_CHARACTER,
            span,
            "single quotes hold exactly one byte",
        ),
        '`' => Diagnostic::at(
            codes::STRAY_CHARACTER,
            span,
            "backticks do not make a string",
        ),
        _ => Diagnostic::at(
            codes::TYPOGRAPHIC_QUOTE,
            span,
            "typographic quotes do not make a string",
        ),
    };
    error.with_fix(
        "write straight double quotes",
        span,
        format!("\"{}\"", printable(contents).replace('"', "\\\"")),
    )
}

pub(super) fn number_too_large(span: Span) -> Diagnostic {
    Diagnostic::at(
        codes::NUMBER_TOO_LARGE,
        span,
        "this hexadecimal number has more than 64 bits",
    )
    .with_help("write it in decimal")
}

pub(super) fn gs1_in_compat(span: Span, command: &[u8]) -> Diagnostic {
    let message = format!(
        "`{}` without parentheses is GS1, which the reference compiler refuses",
        excerpt(command)
    );
    Diagnostic::at(codes::GS1_SYNTAX, span, message)
        .with_help("`bytewright compile` without `--compat` compiles it")
}

pub(super) fn unknown_command(span: Span, word: &[u8]) -> Diagnostic {
    let error = Diagnostic::at(
        codes::UNKNOWN_COMMAND,
        span,
        format!("`{}` is not a GS1 command", excerpt(word)),
    );
    let commands = WORDS.iter().filter(|word| word.role == Role::Command);
    match (
        suggest::nearest(word, commands.map(|word| word.name.as_bytes())),
        WordId::command_touching(word),
    ) {
        (Some(near), _) => error.with_help(format!("did you mean `{}`?", printable(near))),
        (_, Some(touching)) => error.with_help(format!(
            "the command `{}` needs a space before its argument",
            touching.word().name
        )),
        _ => error.with_help("a function is called with parentheses, and its texts have quotes"),
    }
}

pub(super) fn argument_is_no_text(command: &str, span: Span, text: &[u8]) -> Diagnostic {
    expected("an operator, `,` or `;`", span, text).with_help(format!(
        "this argument of `{command}` is an expression, not text"
    ))
}

pub(super) fn unclosed_text(opening: Span, opener: u8) -> Diagnostic {
    let message = format!(
        "this `{}` is never closed, so its text runs to the end of the script",
        char::from(opener)
    );
    Diagnostic::at(codes::UNCLOSED_BRACKET, opening, message)
}

/// A `#` outside GS1 text, where `rest` starts with it.
pub(super) fn misplaced_hash(span: Span, rest: &[u8]) -> Diagnostic {
    match WordId::code_at(rest) {
        Some(code) => Diagnostic::at(
            codes::UNEXPECTED_TOKEN,
            span,
            format!(
                "expected an operator before the message code `{}`",
                code.word().name
            ),
        )
        .with_help("a code is part of a name only in GS1 text, as in `setstring this.a#v(i),1;`"),
        None => Diagnostic::at(
            codes::STRAY_CHARACTER,
            span,
            "this `#` starts no message code that has a value",
        ),
    }
}

pub(super) fn too_many_nodes() -> Diagnostic {
    limits::too_large(format!(
        "the script has too many functions, statements or expressions for the limit of {} MiB of bytecode",
        limits::SCRIPT_BYTES >> 20
    ))
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    let message = format!("this is nested more than {} deep", limits::NESTING);
    Diagnostic::at(bytewright_core::codes::TOO_DEEP, span, message)
        .with_help("move a part into a variable or a function of its own")
}
