//! `explain`.

use crate::arguments::{Common, WrongUsage};
use crate::console::Console;
use crate::explanations::{self, Example, Explanation, Form};
use crate::{codes, render};
use bytewright::Code;
use bytewright_core::{escape, suggest};
use serde::Serialize;

#[derive(Serialize)]
struct Explained {
    code: &'static str,
    severity: &'static str,
    summary: &'static str,
    text: String,
}

pub(super) fn run(name: &str, common: &Common, console: &mut Console) -> Result<bool, WrongUsage> {
    let code = find(name)?;
    let severity = render::severity(code.severity);
    let mut text = format!("{severity}[{}]: {}\n", code.name, code.summary);
    for explanation in explanations::all().filter(|it| it.code == code.name) {
        text += &lay_out(&explanation);
    }
    if common.json {
        let explained = Explained {
            code: code.name,
            severity,
            summary: code.summary,
            text,
        };
        console.result(&[render::json(&explained), b"\n".into()].concat());
    } else {
        console.result(text.as_bytes());
    }
    Ok(true)
}

/// The name may be pasted from a message, as `warning[no-effect]`.
fn find(given: &str) -> Result<&'static Code, WrongUsage> {
    let name = given.split(['[', ']']).nth(1).unwrap_or(given);
    let all = || bytewright::codes().chain(codes::ALL.iter().copied());
    all().find(|code| code.name == name).ok_or_else(|| {
        let names = || all().map(|code| code.name.as_bytes());
        let longer = all().find(|code| name.len() > 3 && code.name.contains(name));
        let near = suggest::nearest(name.as_bytes(), names());
        let hint = match near.or(longer.map(|code| code.name.as_bytes())) {
            Some(near) => format!("did you mean `{}`?", escape::printable(near)),
            None => "a diagnostic shows its own as `warning[CODE]` or `error[CODE]`".into(),
        };
        let name = escape::excerpt(name.as_bytes());
        WrongUsage(format!("no diagnostic has the code `{name}`; {hint}"))
    })
}

fn lay_out(explanation: &Explanation) -> String {
    let example = match &explanation.example {
        Example::InWords(words) => format!("Example:\n\n{}", indented(words)),
        Example::Runs { wrong, right } => {
            let with = match explanation.flags {
                "" => String::new(),
                flags => format!(", with {flags}"),
            };
            let has_names = wrong.files.len() > 1
                || !wrong.commands.is_empty()
                || (right.files.iter()).any(|new| wrong.files.iter().all(|old| old.0 != new.0));
            let [wrong, right] = [wrong, right].map(|form| shown(form, has_names));
            format!("Example{with}:\n{wrong}\nCorrected:\n{right}")
        }
    };
    format!("\n{}\n\n{example}", explanation.reason)
}

fn shown(form: &Form, has_names: bool) -> String {
    let mut text = String::new();
    for (name, contents) in &form.files {
        text += "\n";
        text.extend(has_names.then(|| format!("  {name}:\n")));
        text += &indented(contents);
    }
    text.extend((!form.commands.is_empty()).then_some("\n"));
    text.extend(
        form.commands
            .iter()
            .map(|it| format!("  $ bytewright {it}\n")),
    );
    text
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}
