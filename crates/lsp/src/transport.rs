//! Reads messages. Unlike the reader of `lsp-server`, it finds the next one after a malformed one.

use crate::uri;
use crossbeam_channel::Receiver;
use lsp_server::{ErrorCode, Message};
use memchr::memmem;
use serde_json::Value;
use std::io::{self, BufRead, Read};
use std::thread;

const LENGTH: &[u8] = b"content-length:";

/// What could not be read, as the error to answer with.
pub(crate) struct Malformed {
    pub(crate) id: Value,
    pub(crate) code: ErrorCode,
    pub(crate) message: String,
}

pub(crate) type Inbox = Receiver<Result<Message, Malformed>>;

/// Reads on a thread of its own, so that work can be put aside as soon as a message waits.
pub(crate) fn listen(mut input: impl BufRead + Send + 'static) -> Inbox {
    let (sender, inbox) = crossbeam_channel::unbounded();
    thread::spawn(move || {
        while let Ok(body) = body(&mut input) {
            let no_length = || unreadable("the header has no valid Content-Length".into());
            if sender
                .send(body.ok_or_else(no_length).and_then(message))
                .is_err()
            {
                return;
            }
        }
    });
    inbox
}

/// The body of the next message, if its header gives a length. The end of the input is an error.
fn body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        line.make_ascii_lowercase();
        // The body of a message without a length stands in front of the next header.
        if let Some(at) = memmem::rfind(&line, LENGTH) {
            let digits = String::from_utf8_lossy(&line[at + LENGTH.len()..]);
            length = digits.trim().parse::<u32>().ok();
        }
        match line.trim_ascii() {
            [] if has_header => break,
            [] => {}
            _ => has_header = true,
        }
    }
    let Some(length) = length else {
        return Ok(None);
    };
    let mut body = Vec::new();
    input.take(length.into()).read_to_end(&mut body)?;
    Ok(Some(body))
}

fn message(mut body: Vec<u8>) -> Result<Message, Malformed> {
    replace_lone_surrogates(&mut body);
    let mut value: Value = serde_json::from_str(&String::from_utf8_lossy(&body))
        .map_err(|error| unreadable(format!("the message is not JSON: {error}")))?;
    uri::escape_all(&mut value);
    let id = value.get("id").cloned().unwrap_or_default();
    match serde_json::from_value(value) {
        Ok(message) if id.is_null() || !matches!(message, Message::Notification(_)) => Ok(message),
        _ => Err(Malformed {
            id,
            code: ErrorCode::InvalidRequest,
            message: "the message is no request, response or notification".into(),
        }),
    }
}

fn unreadable(message: String) -> Malformed {
    let (id, code) = (Value::Null, ErrorCode::ParseError);
    Malformed { id, code, message }
}

/// An editor's text may hold half an emoji, which no Rust string can. To drop the message would
/// leave the two sides with different texts.
fn replace_lone_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(distance) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += distance;
        match unit(json, at) {
            Some(0xD800..0xDC00) if let Some(0xDC00..0xE000) = unit(json, at + 6) => at += 6,
            Some(0xD800..0xE000) => json[at..at + 6].copy_from_slice(b"\\ufffd"),
            _ => {}
        }
        at += 2;
    }
}
