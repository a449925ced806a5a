//! The TextMate grammar of GS1's words, which the editor's GS2 grammar includes.

use bytewright_gs2::gs1::{Role, WORDS, Word};
use serde_json::json;
use std::collections::BTreeSet;

/// Only a statement's first word is a command, and not if it is called or assigned to.
const BEFORE_COMMAND: &str = r"(?<=^|[;{}):]|\belse)\s*";
const AFTER_COMMAND: &str = r"\b(?![.\[]|\s*(?:\(|[-+*/%^@&|:]?=|\+\+|--))";

pub(super) fn grammar() -> String {
    let command = |has_text: bool| {
        let names = any_of(|it| it.role == Role::Command && it.letters.contains('T') == has_text);
        format!(r"{BEFORE_COMMAND}\b({names}){AFTER_COMMAND}")
    };
    let name = json!({ "1": { "name": "support.function.command.gs1" } });
    let word = |scope: &str, is_wanted: fn(&Word) -> bool, after: &str| json!({ "name": scope, "match": format!(r"\b(?:{})\b{after}", any_of(is_wanted)) });
    let (code, text) = (json!({ "include": "#code" }), json!({ "include": "#text" }));
    let grammar = json!({
        "comment": "Made by `cargo xtask generate` from tables in the code. Do not edit.",
        "scopeName": "source.gs1",
        "patterns": [
            {
                "begin": command(true),
                "beginCaptures": name,
                "end": "(?=[;}])",
                "contentName": "string.unquoted.gs1",
                "patterns": [text],
            },
            { "match": command(false), "captures": name },
            word("support.function.text.gs1", |it| matches!(it.role, Role::Function | Role::Call), r"(?=\s*\()"),
            word("support.constant.event.gs1", |it| matches!(it.role, Role::Event(_)), ""),
            word("support.variable.gs1", |it| it.role == Role::Alias, ""),
            code,
        ],
        "repository": {
            "code": {
                "name": "constant.other.placeholder.gs1",
                "match": format!("##|{}", any_of(|it| it.role == Role::Code)),
            },
            "text": { "patterns": [code, { "begin": r"(\{)", "end": r"(\})", "patterns": [text] }] },
        },
    });
    format!("{grammar:#}\n")
}

/// A word comes before those that it starts with, so that the longest one matches.
fn any_of(is_wanted: impl Fn(&Word) -> bool) -> String {
    let names = BTreeSet::from_iter(WORDS.iter().filter(|it| is_wanted(it)).map(|it| it.name));
    Vec::from_iter(names.into_iter().rev()).join("|")
}
