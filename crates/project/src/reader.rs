//! Reads a project file. A new key is one name in a list here, and one arm of a `match`.

use crate::known::Known;
use crate::{Dialect, OutputFormat, Patterns, Project, codes};
use bytewright::{FormatOptions, Mode, Side};
use bytewright_core::{SourceText, encoding, escape, suggest, text};
use std::ops::{Range, RangeInclusive};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

const KEYS: [&str; 12] = [
    "output-format",
    "statistics",
    "exclude",
    "allow",
    "engine-names",
    "indent",
    "line-width",
    "mode",
    "side",
    "check-side",
    "override",
    "known",
];
const OVERRIDE_KEYS: [&str; 4] = ["files", "mode", "side", "check-side"];
const KNOWN_KEYS: [&str; 5] = ["code", "file", "line", "text", "function"];

const OUTPUT_FORMATS: [(&str, OutputFormat); 3] = [
    ("full", OutputFormat::Full),
    ("concise", OutputFormat::Concise),
    ("github", OutputFormat::Github),
];
const MODES: [(&str, Mode); 3] = [
    ("default", Mode::Corrected),
    ("compat", Mode::Compat),
    ("official", Mode::Official),
];
const SIDES: [(&str, Side); 3] = [
    ("client", Side::Client),
    ("server", Side::Server),
    ("all", Side::All),
];

type Value<'a> = Spanned<DeValue<'a>>;

/// Where the file is wrong, and how.
type Fault = (Range<usize>, String);

/// A mistake comes with its line.
pub(crate) fn read(bytes: &[u8]) -> Result<Project, (Option<usize>, String)> {
    if let Some(error) = encoding::unmarked_utf16(bytes) {
        return Err((None, error.message));
    }
    let decoded = SourceText::new(bytes);
    let text = text::uniform(&decoded.bytes()[decoded.start()..]);
    project(&text).map_err(|(span, message)| {
        let before = text.bytes().take(span.start);
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        (Some(line), message)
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
            "output-format" => project.output_format = Some(choice(value, &OUTPUT_FORMATS)?),
            "statistics" => project.statistics = boolean(value)?,
            "exclude" => project.exclude = patterns(value)?,
            "engine-names" => project.engine_names = list(value, "a list of names", string)?,
            "indent" => project.format.indent = among(value, FormatOptions::INDENTS)?,
            "line-width" => project.format.line_width = among(value, FormatOptions::LINE_WIDTHS)?,
            "override" => {
                project.overrides = list(value, "tables, each under `[[override]]`", overriding)?;
            }
            _ => set_dialect(&mut project.dialect, key, value, &KEYS)?,
        }
    }
    Ok(project)
}

fn overriding(entry: &Value<'_>) -> Result<(Patterns, Dialect), Fault> {
    let table = entry.get_ref().as_table();
    let (mut files, mut dialect) = (Patterns::default(), Dialect::default());
    for (key, value) in table.ok_or_else(|| expected(entry, "a table"))? {
        match &**key.get_ref() {
            "files" => files = patterns(value)?,
            _ => set_dialect(&mut dialect, key, value, &OVERRIDE_KEYS)?,
        }
    }
    if files.is_empty() {
        return Err((entry.span(), "an override needs `files`".into()));
    }
    Ok((files, dialect))
}

/// `keys` are all those of the table.
fn set_dialect(
    dialect: &mut Dialect,
    key: &Spanned<DeString<'_>>,
    value: &Value<'_>,
    keys: &[&str],
) -> Result<(), Fault> {
    match &**key.get_ref() {
        "mode" => dialect.mode = Some(choice(value, &MODES)?),
        "side" => dialect.side = Some(choice(value, &SIDES)?),
        "check-side" => dialect.check_side = Some(choice(value, &SIDES)?),
        _ => return Err(unknown(key, keys)),
    }
    Ok(())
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

fn patterns(value: &Value<'_>) -> Result<Patterns, Fault> {
    let pattern = |value: &Value<'_>| {
        Patterns::parse(&string(value)?).map_err(|message| (value.span(), message))
    };
    list(value, "a list of patterns", pattern).map(Patterns::from_iter)
}

fn choice<T: Copy>(value: &Value<'_>, choices: &[(&str, T)]) -> Result<T, Fault> {
    let name = string(value)?;
    let chosen = choices.iter().find(|it| it.0 == name).map(|it| it.1);
    let names = Vec::from_iter(choices.iter().map(|it| it.0));
    chosen.ok_or_else(|| (value.span(), not_among("value", &name, &names)))
}

fn boolean(value: &Value<'_>) -> Result<bool, Fault> {
    let truth = value.get_ref().as_bool();
    truth.ok_or_else(|| expected(value, "`true` or `false`"))
}

fn number(value: &Value<'_>) -> Result<u32, Fault> {
    let integer = value.get_ref().as_integer();
    integer
        .and_then(|it| u32::from_str_radix(it.as_str(), it.radix()).ok())
        .ok_or_else(|| expected(value, "a line number"))
}

fn among(value: &Value<'_>, range: RangeInclusive<usize>) -> Result<usize, Fault> {
    let number = number(value).ok().map(|it| it as usize);
    let what = format!("a number from {} to {}", range.start(), range.end());
    (number.filter(|it| range.contains(it))).ok_or_else(|| expected(value, &what))
}

fn expected(value: &Value<'_>, what: &str) -> Fault {
    (value.span(), format!("expected {what}"))
}

fn unknown(key: &Spanned<DeString<'_>>, keys: &[&str]) -> Fault {
    let name: &str = key.get_ref();
    let message = match KEYS.contains(&name) {
        true => format!("`{name}` belongs above the first `[[…]]` line"),
        false => not_among("key", name, keys),
    };
    (key.span(), message)
}

fn not_among(what: &str, name: &str, names: &[&str]) -> String {
    let name = name.as_bytes();
    let hint = match suggest::nearest(name, names.iter().map(|it| it.as_bytes())) {
        Some(near) => format!("did you mean `{}`?", escape::printable(near)),
        None => format!("the {what}s here are `{}`", names.join("`, `")),
    };
    format!("unknown {what} `{}`; {hint}", escape::excerpt(name))
}
