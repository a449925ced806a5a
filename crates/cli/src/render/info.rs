//! Lays out what `info` found.

use super::count;
use bytewright::{Format, FunctionInfo, Info, Kind};
use bytewright_core::escape::{printable, push_quoted};
use std::fmt::{self, Write};

/// Longer names overflow their column, so that one of them does not widen every row.
const WIDEST_NAME: usize = 48;

pub(crate) fn info(path: &str, format: Format, kind: Kind, info: &Info) -> String {
    let mut text = format!(
        "{path}: {format} {}, {}\n",
        kind.name(),
        count(info.size, "byte")
    );
    // Writing to a string cannot fail.
    let _ = if kind == Kind::Archive {
        members(&mut text, info)
    } else {
        script(&mut text, info)
    };
    text
}

fn members(text: &mut String, info: &Info) -> fmt::Result {
    writeln!(text, "\n{}", count(info.members.len(), "member"))?;
    writeln!(text, "  {:<12}  {:>8}", "name", "bytes")?;
    info.members.iter().try_for_each(|member| {
        writeln!(
            text,
            "  {:<12}  {:>8}",
            printable(member.name.as_bytes()),
            member.size
        )
    })
}

fn script(text: &mut String, info: &Info) -> fmt::Result {
    if let Some(header) = &info.header {
        let caching = if header.cacheable {
            "may be cached"
        } else {
            "may not be cached"
        };
        writeln!(
            text,
            "  header    {} {}, {caching}",
            printable(&header.kind),
            printable(&header.name)
        )?;
    }
    if info.official == Some(true) {
        writeln!(text, "  compiler  looks like the official one")?;
    }
    if let Some(linked) = info.linked {
        writeln!(text, "  linked    {}", if linked { "yes" } else { "no" })?;
    }
    let fast: Vec<_> = info
        .functions
        .iter()
        .filter(|function| function.fast)
        .map(|function| function.name.clone())
        .collect();
    if !fast.is_empty() {
        writeln!(text, "  fast      {}", list(&fast))?;
    }
    let sections: Vec<_> = info
        .sections
        .iter()
        .map(|section| format!("{} {}", section.name, section.size))
        .collect();
    writeln!(text, "  bytes     {}", sections.join(", "))?;
    if !info.top_level_calls.is_empty() {
        writeln!(
            text,
            "  top-level code calls {}",
            list(&info.top_level_calls)
        )?;
    }

    writeln!(text, "\n{}", count(info.functions.len(), "function"))?;
    functions(text, &info.functions)?;

    writeln!(text, "\n{}", count(info.strings.len(), "string"))?;
    for (index, string) in info.strings.iter().enumerate() {
        write!(text, "  {index:>4}  ")?;
        push_quoted(text, string);
        text.push('\n');
    }
    Ok(())
}

fn functions(text: &mut String, functions: &[FunctionInfo]) -> fmt::Result {
    let names: Vec<_> = functions
        .iter()
        .map(|function| {
            function
                .signature
                .clone()
                .unwrap_or_else(|| printable(&function.name))
        })
        .collect();
    let Some(widest) = names.iter().map(|name| name.chars().count()).max() else {
        return Ok(());
    };
    let width = widest.clamp("name".len(), WIDEST_NAME);
    writeln!(
        text,
        "  offset   bytes  instructions  {:<width$}  calls",
        "name"
    )?;
    for (function, name) in functions.iter().zip(names) {
        let FunctionInfo {
            offset,
            size,
            instructions,
            ..
        } = function;
        let row = format!(
            "  {:>6}  {size:>6}  {instructions:>12}  {name:<width$}  {}",
            format!("{offset:04x}"),
            list(&function.calls)
        );
        writeln!(text, "{}", row.trim_end())?;
    }
    Ok(())
}

fn list(names: &[Vec<u8>]) -> String {
    names
        .iter()
        .map(|name| printable(name))
        .collect::<Vec<_>>()
        .join(", ")
}
