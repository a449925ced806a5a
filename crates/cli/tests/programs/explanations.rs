//! Runs the examples of `explain`. `src/explanations.rs` describes their format.

use crate::sandbox::{Sandbox, assert_has};
use bytewright_cli::explanations::{self, Example, Form};
use std::collections::BTreeSet;

#[test]
fn every_code_has_one_explanation() {
    let codes = bytewright::codes().chain(bytewright_cli::codes::ALL.iter().copied());
    let codes = BTreeSet::from_iter(codes.map(|code| code.name));
    let mut explained = BTreeSet::new();
    for explanation in explanations::all() {
        assert!(!explanation.reason.is_empty(), "{}", explanation.code);
        assert!(explained.insert(explanation.code), "{}", explanation.code);
    }
    let unmatched = Vec::from_iter(codes.symmetric_difference(&explained));
    assert!(
        unmatched.is_empty(),
        "in crates/cli/src/explanations, add or remove the entries for {unmatched:?}"
    );
}

#[test]
fn each_example_draws_its_code_and_its_corrected_form_does_not() {
    let mut faults = Vec::new();
    for explanation in explanations::all() {
        let Example::Runs { wrong, right } = &explanation.example else {
            continue;
        };
        let (code, flags) = (explanation.code, explanation.flags);
        let is_drawn = |messages: &str| messages.contains(&format!("[{code}]: "));
        let (_, messages) = run(&[wrong], flags);
        if !is_drawn(&messages) {
            faults.push(format!("the example of {code} gives:\n{messages}"));
        }
        let (succeeded, messages) = run(&[wrong, right], flags);
        if is_drawn(&messages) || !succeeded {
            faults.push(format!("the corrected form of {code} gives:\n{messages}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Lays the forms over each other, and gives the success and the messages of the last command.
fn run(forms: &[&Form], flags: &str) -> (bool, String) {
    let sandbox = Sandbox::new();
    for (name, text) in forms.iter().flat_map(|form| &form.files) {
        let signs = [('␀', "\0"), ('␍', "\r"), ('␉', "\t"), ('⍽', "\u{a0}")];
        let real = |text: String, (sign, meant)| text.replace(sign, meant);
        sandbox.write(name, signs.into_iter().fold(text.clone(), real));
    }
    let check = format!("check {flags} .");
    let mut given = forms.iter().map(|form| form.commands.clone());
    let commands = given.rfind(|it| !it.is_empty()).unwrap_or(vec![&check]);
    let outputs = Vec::from_iter(commands.iter().map(|command| {
        let line = format!("bytewright {command} --output-format concise");
        sandbox.command(&line).output().unwrap()
    }));
    let last = outputs.last().unwrap();
    let messages = String::from_utf8_lossy(&last.stderr).into_owned();
    (last.status.success(), messages)
}

#[test]
fn explain_prints_the_entry_or_a_near_name() {
    let sandbox = Sandbox::new();
    let text = sandbox.stdout("bytewright explain 'error[broken-class]'");
    let text = String::from_utf8(text).unwrap();
    assert_has(&text, "error[broken-class]: A running script");
    assert_has(
        &text,
        "  $ bytewright run weapon.gs2\n\nCorrected:\n\n  shop.txt:\n    function",
    );
    let refusal = sandbox.run("bytewright explain no-efect", 2);
    assert_has(&refusal, "did you mean `no-effect`?");
}
