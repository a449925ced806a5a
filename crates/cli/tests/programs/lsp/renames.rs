//! Renames in a SoulFu mod.

use super::editor::{Editor, edited, range};
use super::soulfu::{MOD, sandbox};
use crate::sandbox::assert_has;
use serde_json::Value;
use std::fs;

fn rename(
    editor: &mut Editor<'_>,
    (name, line, column): (&str, u32, u32),
    new_name: &str,
) -> Value {
    let mut params = editor.at(name, line, column);
    params["newName"] = new_name.into();
    editor.request("textDocument/rename", params)
}

#[track_caller]
fn assert_refused(response: Value, reason: &str) {
    assert_has(
        response["error"]["message"]
            .as_str()
            .unwrap_or_else(|| panic!("{response}")),
        reason,
    );
}

#[test]
fn a_rename_reaches_every_use_and_nothing_else() {
    let sandbox = sandbox();
    let mut editor = Editor::plain(&sandbox);
    for (at, new_name, replacements) in [
        (
            ("LAMP.SRC", 2, 9),
            "Double",
            &[
                ("twice(", "Double("),
                ("int Twice", "int Double"),
                (".Twice", ".Double"),
            ][..],
        ),
        (("LAMP.SRC", 1, 6), "BURN", &[("Burn", "BURN")]),
        (("LAMP.SRC", 7, 15), "HEARTS", &[("LIVES", "HEARTS")]),
        (("LAMP.SRC", 7, 9), "wax", &[("oil", "wax")]),
        (
            ("LAMP.SRC", 9, 5),
            "top",
            &[("heightmax", "top"), ("heightm", "top")],
        ),
        (("LAMP.SRC", 3, 9), "n", &[("rate", "n")]),
    ] {
        let response = rename(&mut editor, at, new_name);
        for (name, text) in MOD {
            let edits = response["result"]["changes"].get(editor.uri(name));
            let expected = replacements
                .iter()
                .fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
            assert_eq!(
                edits.map_or(text.into(), |edits| edited(text, edits)),
                expected,
                "{response}"
            );
            assert_eq!(sandbox.read(name), text.as_bytes());
        }
    }
    assert_eq!(
        editor.ask_at("prepareRename", "LAMP.SRC", 7, 10),
        range([7, 9, 7, 12])
    );
}

#[test]
fn an_unsafe_rename_is_refused_with_the_reason() {
    let sandbox = sandbox();
    let mut editor = Editor::plain(&sandbox);
    let [burn, n, spare, oil] =
        [(1, 6), (5, 10), (0, 8), (7, 9)].map(|it| ("LAMP.SRC", it.0, it.1));
    for (at, new_name, reason) in [
        (
            ("LAMP.SRC", 6, 7),
            "Me",
            "`FindSelf` is built into the game",
        ),
        (
            ("LAMP.SRC", 4, 0),
            "Start",
            "the game calls it by this name",
        ),
        (("BAT.SRC", 3, 2), "TORCH", "the name of a file"),
        (("LAMP.SRC", 8, 16), "x", "there is no function, variable"),
        (burn, "refresh", "the game would start to call"),
        (burn, "Sqrt", "the name of a built-in"),
        (
            burn,
            "Twice",
            "`twice` would mean something else in LAMP.SRC, line 3",
        ),
        (burn, &"x".repeat(200), "would no longer compile"),
        (n, "ME", "taken by `int me` in LAMP.SRC, line 6"),
        (
            n,
            "lives",
            "taken by `#define LIVES 3` in DEFINE.TXT, line 1",
        ),
        (n, "Burn", "`Burn` would mean something else"),
        (n, "i3", "names a slot"),
        (n, "while", "is a keyword"),
        (n, "a b", "is no name"),
        (n, "", "is no name"),
        (spare, "rate", "`rate` would mean something else"),
        (oil, "paraffin", "7 characters"),
        (oil, "heightm", "is taken"),
        (
            ("LAMP.SRC", 1, 15),
            "lamp",
            "the body of the macro `FUEL` would mean something else",
        ),
    ] {
        assert_refused(rename(&mut editor, at, new_name), reason);
    }
    assert_refused(
        editor.request("textDocument/prepareRename", editor.at("LAMP.SRC", 4, 0)),
        "entry point",
    );
}

#[test]
fn a_script_with_errors_is_still_protected() {
    let sandbox = sandbox();
    let mut editor = Editor::plain(&sandbox);
    editor.open("NEW.SRC", "Event()\n  int hearts\n  hearts = (LIVES\n");
    assert_refused(
        rename(&mut editor, ("DEFINE.TXT", 0, 8), "HEARTS"),
        "NEW.SRC, line 2",
    );
    let response = rename(&mut editor, ("DEFINE.TXT", 0, 8), "SOULS");
    assert_eq!(
        response["result"]["changes"][editor.uri("NEW.SRC")][0]["range"],
        range([2, 12, 2, 17])
    );
}

#[test]
fn a_rename_may_not_change_the_instructions() {
    let sandbox = sandbox();
    // The game cuts a macro's body to 127 characters, so the last digits would go.
    sandbox.write(
        "NEW.SRC",
        "#define SUM Own() + 123456\nOwn()\n  return(1)\nEvent()\n  return(SUM)\n",
    );
    let mut editor = Editor::plain(&sandbox);
    assert_refused(
        rename(&mut editor, ("NEW.SRC", 1, 0), &"x".repeat(117)),
        "NEW.SRC would compile to other instructions",
    );
}

#[test]
fn bytecode_without_a_source_keeps_its_names() {
    let sandbox = sandbox();
    sandbox.run("bytewright compile .", 0);
    fs::remove_file(sandbox.path("BAT.SRC")).unwrap();
    sandbox.write("NEW.SRC", "Event()\n  BAT.Twice()\n");
    let mut editor = Editor::plain(&sandbox);
    assert_refused(
        rename(&mut editor, ("LAMP.SRC", 1, 6), "Glow"),
        "called by BAT.RUN, which has no source",
    );
    assert_refused(
        rename(&mut editor, ("NEW.SRC", 1, 6), "Glow"),
        "in BAT.RUN, which has no source",
    );
    assert_eq!(
        editor.ask_at("completion", "NEW.SRC", 1, 6)[0]["detail"],
        "int TWICE()"
    );
}
