//! Tells a server's settings, logs and lists from its classes, which are `.txt` files too.
//!
//! Passing over a script is the worse mistake, so a doubtful file counts as one.

use bytewright_core::SourceText;

/// Starts of lines that only a script has.
const SCRIPT_STARTS: [&[u8]; 7] = [
    b"//#",
    b"/*",
    b"function ",
    b"public function ",
    b"this.",
    b"if (",
    b"if(",
];

/// The words that let a statement have several in a row.
const KEYWORDS: [&[u8]; 10] = [
    b"SPC", b"TAB", b"NL", b"xor", b"new", b"else", b"case", b"return", b"const", b"enum",
];

/// Whether a text is empty, or hardly any of its lines looks like code.
pub(super) fn has_no_code(text: &SourceText<'_>) -> bool {
    let (mut code, mut assignments, mut records, mut other) = (0, 0, 0, 0);
    for line in text.lines().map(|line| text.bytes()[line].trim_ascii()) {
        if SCRIPT_STARTS.iter().any(|start| line.starts_with(start)) {
            return false;
        }
        let line = memchr::memmem::find(line, b"//")
            .map_or(line, |comment| line[..comment].trim_ascii_end());
        match line {
            [] => {}
            _ if is_record(line) => records += 1,
            [b'#', ..] => other += 1,
            [.., b';'] if bare_value(line).is_some() => assignments += 1,
            [.., b';' | b'{' | b'}'] => code += 1,
            _ => other += 1,
        }
    }
    // `count=1;` may be a statement or a flag, so the lines around it decide.
    if records == 0 {
        code += assignments;
    } else {
        other += assignments + records;
    }
    other > code * 10 || text.bytes().is_empty()
}

/// Whether a line is an entry of a log or a list of flags, however it ends.
fn is_record(line: &[u8]) -> bool {
    match bare_value(line) {
        Some(value) => {
            let is_server_flag = line.starts_with(b"server.") || line.starts_with(b"serverr.");
            is_server_flag || is_prose(value, 2) || is_list(value)
        }
        None => has_time_stamp(line) || is_prose(line, 3),
    }
}

/// The value of `name=value`, with no blanks around the `=` and no call or string after it.
fn bare_value(line: &[u8]) -> Option<&[u8]> {
    let (name, value) = line.split_at(memchr::memchr(b'=', line)?);
    let value = &value[1..];
    let is_name = |&byte: &u8| byte.is_ascii_alphanumeric() || b"._".contains(&byte);
    let is_bare = !value.starts_with(b" ") && memchr::memchr3(b'(', b'"', b'{', value).is_none();
    (name.iter().all(is_name) && is_bare).then_some(value)
}

/// `a;b;`, but not `1;y=2;`.
fn is_list(value: &[u8]) -> bool {
    !value.contains(&b'=') && memchr::memchr_iter(b';', value).count() > 1
}

/// Whether a time such as `12:30` or a date such as `2024-05-01` comes before anything like code.
fn has_time_stamp(line: &[u8]) -> bool {
    let head = before_code(line);
    let fits = |(&byte, &wanted): (&u8, &u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        _ => byte == wanted,
    };
    [&b"00:00"[..], b"0000-00-00"].iter().any(|pattern| {
        head.windows(pattern.len())
            .any(|window| window.iter().zip(*pattern).all(fits))
    })
}

/// Whether a text opens with `words` words, none of them a keyword.
fn is_prose(text: &[u8], words: usize) -> bool {
    let is_word = |word: &&[u8]| {
        word.first().is_some_and(u8::is_ascii_alphanumeric) && !KEYWORDS.contains(word)
    };
    let pieces = before_code(text).split(|&byte| byte == b' ');
    pieces.take(words).filter(is_word).count() == words
}

fn before_code(line: &[u8]) -> &[u8] {
    let end = memchr::memchr3(b'(', b'"', b'=', line);
    &line[..end.unwrap_or(line.len())]
}
