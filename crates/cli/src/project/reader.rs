//! Reads a project file. A new key is one name in a list here, and one arm of a `match`.

use super::known::Known;
use super::{Project, shown};
use crate::arguments::WrongUsage;
use crate::{codes, files};
use bytewright_core::{SourceText, escape, suggest, text};
use std::ops::Range;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

const KEYS: [&str; 2] = ["allow", "known"];
const KNOWN_KEYS: [&str; 5] = ["code", "file", "line", "text", "function"];

type Value<'a> = Spanned<DeValue<'a>>;

/// Where the file is wrong, and how.
type Fault = (Range<usize>, String);

pub(super) fn read(path: &Path) -> Result<Project, WrongUsage> {
    let bytes = files::read_companion(path, super::FILE_NAME)
        .map_err(|problem| WrongUsage(problem.message))?;
    let decoded = SourceText::new(&bytes);
    let text = text::uniform(&decoded.bytes()[decoded.start()..]);
    project(&text).map_err(|(span, message)| {
        let before = text.bytes().take(span.start);
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        WrongUsage(format!("{}:{line}: {message}", shown(path)))
    })
}

fn project(text: &str) -> Result<Project, Fault> {
    let table = DeTable::parse(text).map_err(|error| {
        let message = escape::printable(error.message().as_bytes());
        (error.span().unwrap_or_default(), message)
    })?;
    let mut project = Project::default();
    for (key, value) in table.get_ref() {
        match &**key.get_ref() {
            "allow" => project.allow = list(value, "a list of codes", code)?,
            "known" => project.known = list(value, "tables, each under `[[known]]`", known)?,
            _ => return Err(unknown(key, &KEYS)),
        }
    }
    Ok(project)
}

fn known(entry: &Value<'_>) -> Result<Known, Fault> {
    let table = entry.get_ref().as_table();
    let mut known = Known::default();
    for (key, value) in table.ok_or_else(|| expected(entry, "a table"))? {
        match &**key.get_ref() {
            "code" => known.code = code(value)?,
            "file" => known.file = string(value)?.into(),
            "line" => known.line = Some(number(value)?),
            "text" => known.text = Some(string(value)?),
            "function" => known.function = Some(string(value)?),
            _ => return Err(unknown(key, &KNOWN_KEYS)),
        }
    }
    if known.code.is_empty() || known.file.as_os_str().is_empty() {
        let message = "a known finding needs a `code` and a `file`";
        return Err((entry.span(), message.into()));
    }
    Ok(known)
}

fn list<T>(
    value: &Value<'_>,
    what: &str,
    item: fn(&Value<'_>) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    let items = value.get_ref().as_array();
    let items = items.ok_or_else(|| expected(value, what))?;
    items.iter().map(item).collect()
}

fn code(value: &Value<'_>) -> Result<String, Fault> {
    codes::allowable(&string(value)?).map_err(|message| (value.span(), message))
}

fn string(value: &Value<'_>) -> Result<String, Fault> {
    let text = value.get_ref().as_str().map(str::to_owned);
    text.ok_or_else(|| expected(value, "a string in quotes"))
}

fn number(value: &Value<'_>) -> Result<u32, Fault> {
    let integer = value.get_ref().as_integer();
    integer
        .and_then(|it| u32::from_str_radix(it.as_str(), it.radix()).ok())
        .ok_or_else(|| expected(value, "a line number"))
}

fn expected(value: &Value<'_>, what: &str) -> Fault {
    (value.span(), format!("expected {what}"))
}

fn unknown(key: &Spanned<DeString<'_>>, keys: &[&str]) -> Fault {
    let name = key.get_ref().as_bytes();
    let hint = match suggest::nearest(name, keys.iter().map(|it| it.as_bytes())) {
        Some(near) => format!("did you mean `{}`?", escape::printable(near)),
        None => format!("the keys here are `{}`", keys.join("`, `")),
    };
    let message = format!("unknown key `{}`; {hint}", escape::excerpt(name));
    (key.span(), message)
}
