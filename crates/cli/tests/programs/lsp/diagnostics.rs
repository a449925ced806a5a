//! Diagnostics across a workspace, and their fixes.

use super::editor::{Editor, edited, start};
use crate::sandbox::Sandbox;
use serde_json::{Value, json};
use std::fs;

const WARNED: &str = "if (this.open = 1) hide();\n";
const WARNING: &[&str] = &["assignment-in-condition"];

/// Returns once the whole workspace has been checked.
fn opened<'a>(sandbox: &'a Sandbox, roots: &[&str]) -> Editor<'a> {
    let capabilities = json!({
        "window": { "workDoneProgress": true },
        "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } },
    });
    let mut editor = Editor::new(sandbox, roots, capabilities);
    editor.wait_until(|editor| {
        editor
            .heard
            .iter()
            .any(|it| it["params"]["value"]["kind"] == "end")
    });
    editor
}

fn report_change(editor: &mut Editor<'_>, name: &str, kind: u8) {
    let changes = json!([{ "uri": editor.uri(name), "type": kind }]);
    editor.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": changes }),
    );
}

#[test]
fn a_workspace_has_the_findings_of_check() {
    let sandbox = Sandbox::new();
    let files = [
        (
            "bytewright.toml",
            "exclude = ['old', 'LEFT.SRC']\n[[known]]\ncode = 'assignment-in-condition'\nfile = 'known.gs2'\n",
        ),
        ("a.gs2", "x = (1;\nif (this.a = 1) hide();\n"),
        ("known.gs2", WARNED),
        ("old/a.gs2", WARNED),
        (".hidden/a.gs2", WARNED),
        ("._a.gs2", WARNED),
        ("a.gs2asm", ".format gs2 1\nNONSENSE\n"),
        ("server/config/serveroptions.txt", "gs2default = true\n"),
        ("server/accounts/a.txt", "x = ;"),
        ("server/scripts/door.txt", "x = ;"),
        (
            "server/weapons/weaponBow.txt",
            "GRAWP001\nREALNAME Bow\nSCRIPT\n//#CLIENTSIDE\nx = ;\nSCRIPTEND\n",
        ),
        (
            "server/npcs/npcBob.txt",
            "GRNPC001\nNAME Bob\nNPCSCRIPT\n//#CLIENTSIDE\nx = ;\nNPCSCRIPTEND\n",
        ),
        (
            "server/world/inn.nw",
            "GLEVNW01\nNPC - 1 1\n//#CLIENTSIDE\nif (created) { setimg a.png; x = ; }\nNPCEND\n",
        ),
        ("mod/DEFINE.TXT", "#proper x\n"),
        ("mod/LEFT.SRC", "Help()\n  return(oops)\n"),
        ("mod/A.SRC", "Spawn()\n  LEFT.Help()\n  GONE.Help()\n"),
        (
            "mod/B.SRC",
            "Spawn()\n  PlaySound(\"FILE:NONE.RAW\", 1, 1)\n",
        ),
        ("mod/NOTES.TXT", "This is no script.\n"),
    ];
    files
        .iter()
        .for_each(|(name, text)| sandbox.write(name, text));
    let editor = opened(&sandbox, &[""]);
    let mut shown = Vec::new();
    for (name, found) in &editor.shown {
        shown.extend(found.iter().map(|it| {
            let number = |part: &str| it["range"]["start"][part].as_u64().unwrap() + 1;
            let severity = if it["severity"] == 1 {
                "error"
            } else {
                "warning"
            };
            let message = it["message"].as_str().unwrap().lines().next().unwrap();
            let (line, column, code) = (
                number("line"),
                number("character"),
                it["code"].as_str().unwrap(),
            );
            format!("{name}:{line}:{column}: {severity}[{code}]: {message}")
        }));
    }
    let output = sandbox
        .command("bytewright check . --output-format concise")
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat())
        .unwrap()
        .replace('\\', "/");
    let mut printed = Vec::from_iter(printed.lines().filter_map(|line| line.strip_prefix("./")));
    printed.sort();
    shown.sort();
    assert_eq!(shown, printed);
    assert_eq!(editor.shown.len(), 9, "{shown:#?}");
    drop(editor);
    assert_eq!(sandbox.files("").len(), files.len());
}

#[test]
fn it_follows_the_disk() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gs2", WARNED);
    let mut editor = opened(&sandbox, &[""]);
    editor.wait_until(|editor| {
        editor
            .heard
            .iter()
            .any(|it| it["method"] == "client/registerCapability")
    });
    sandbox.write("new/b.gs2", WARNED);
    report_change(&mut editor, "new", 1);
    editor.expect("new/b.gs2", WARNING);
    sandbox.write("a.gs2", WARNED.replace("= 1", "==1"));
    report_change(&mut editor, "a.gs2", 2);
    editor.expect("a.gs2", &[]);
    fs::remove_dir_all(sandbox.path("new")).unwrap();
    report_change(&mut editor, "new", 3);
    editor.expect("new/b.gs2", &[]);
}

#[test]
fn the_project_file_is_read_again_when_it_changes() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gs2", WARNED);
    let mut editor = opened(&sandbox, &[""]);
    for (project, codes) in [
        ("allow = ['assignment-in-condition']", &[][..]),
        ("\nalow = []", WARNING),
        ("exclude = ['a.*']", &[]),
    ] {
        sandbox.write("bytewright.toml", project);
        report_change(&mut editor, "bytewright.toml", 2);
        editor.expect("a.gs2", codes);
        let faults = editor.shown.get("bytewright.toml").into_iter().flatten();
        assert_eq!(Vec::from_iter(faults.map(start)), &["1:0"][..codes.len()]);
    }
}

#[test]
fn without_a_watcher_a_save_brings_the_disk_in() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::plain(&sandbox);
    editor.open("a.gs2", "");
    editor.expect("a.gs2", &[]);
    sandbox.write("b.gs2", WARNED);
    editor.notify("textDocument/didSave", editor.document("a.gs2"));
    editor.expect("b.gs2", WARNING);
}

#[test]
fn roots_come_and_go() {
    let sandbox = Sandbox::new();
    ["one", "two", "three"]
        .iter()
        .for_each(|root| sandbox.write(format!("{root}/a.gs2"), WARNED));
    let mut editor = opened(&sandbox, &["one", "two"]);
    assert!(editor.shown.keys().eq(["one/a.gs2", "two/a.gs2"]));
    let event = json!({ "added": [editor.folder("three")], "removed": [editor.folder("one")] });
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": event }),
    );
    editor.expect("one/a.gs2", &[]);
    editor.expect("three/a.gs2", WARNING);
}

#[test]
fn an_unsaved_change_shows_in_the_rest_of_a_mod() {
    let sandbox = Sandbox::new();
    let shared = [
        ("DEFINE.TXT", "#define LIVES 3\n"),
        ("GENERIC.SRC", "Help(int n)\n  return(n)\n"),
    ];
    shared
        .iter()
        .for_each(|(name, text)| sandbox.write(name, text));
    sandbox.write("A.SRC", "Spawn()\n  Help(LIVES)\n");
    let mut editor = Editor::plain(&sandbox);
    for (name, text) in shared {
        editor.open(
            name,
            &text.replace("LIVES", "HEARTS").replace("Help", "Aid"),
        );
        editor.expect("A.SRC", &["unknown-name"]);
        editor.notify("textDocument/didClose", editor.document(name));
        editor.expect("A.SRC", &[]);
        assert_eq!(sandbox.read(name), text.as_bytes());
    }
}

#[test]
fn an_unsaved_change_in_a_class_shows_in_the_scripts_that_join_it() {
    let sandbox = Sandbox::new();
    let (class, weapon) = ("function buyItem() {}\n", "join(\"shop\");\nbuyItem();\n");
    sandbox.write("config/serveroptions.txt", "");
    sandbox.write("scripts/shop.txt", class);
    sandbox.write("scripts/door.txt", "hide();\n");
    sandbox.write("weapons/Sign.gs2", weapon);
    for roots in [&[""][..], &["weapons"], &[]] {
        let mut editor = opened(&sandbox, roots);
        if roots.is_empty() {
            editor.open("weapons/Sign.gs2", weapon);
        }
        editor.open("scripts/shop.txt", &class.replace("buyItem", "buyItems"));
        editor.expect("weapons/Sign.gs2", &["unknown-function"]);
        editor.notify("textDocument/didClose", editor.document("scripts/shop.txt"));
        editor.expect("weapons/Sign.gs2", &[]);
    }
    let mut editor = opened(&sandbox, &[""]);
    fs::remove_file(sandbox.path("scripts/shop.txt")).unwrap();
    report_change(&mut editor, "scripts/shop.txt", 3);
    editor.expect("weapons/Sign.gs2", &["unknown-class"]);
}

#[test]
fn a_project_may_add_names_to_the_engine() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gs2", "function buyItem() {}\nbuyItems();\n");
    let mut editor = opened(&sandbox, &[""]);
    editor.expect("a.gs2", &["unknown-function"]);
    sandbox.write("bytewright.toml", "engine-names = ['buyItems']");
    report_change(&mut editor, "bytewright.toml", 1);
    editor.expect("a.gs2", &[]);
}

#[test]
fn a_lone_file_has_its_neighbours_and_only_its_own_findings() {
    let sandbox = Sandbox::new();
    sandbox.write("GENERIC.SRC", "Help()\n  return(oops)\n");
    let mut editor = opened(&sandbox, &[]);
    editor.open("A.SRC", "Spawn()\n  Help()\n  Nope()\n");
    assert_eq!(start(&editor.expect("A.SRC", &["unknown-name"])[0]), "2:2");
    editor.notify("textDocument/didClose", editor.document("A.SRC"));
    editor.expect("A.SRC", &[]);
    assert!(editor.shown.keys().eq(["A.SRC"]));
}

#[test]
fn an_untitled_document_has_the_language_that_the_user_chose() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::plain(&sandbox);
    editor.open_as("untitled:Untitled-1", "gs2", WARNED);
    editor.open_as("untitled:Untitled-2", "soulfu", "Spawn()\n  return(1);\n");
    editor.expect("untitled:Untitled-1", WARNING);
    editor.expect("untitled:Untitled-2", &["unknown-name"]);
    assert_eq!(
        editor.ask_at("documentSymbol", "untitled:Untitled-2", 0, 0)[0]["name"],
        "Spawn"
    );
    editor.notify(
        "textDocument/didClose",
        editor.document("untitled:Untitled-1"),
    );
    editor.expect("untitled:Untitled-1", &[]);
}

#[test]
fn a_fix_is_a_code_action() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::plain(&sandbox);
    for (name, text, mended) in [
        (
            "a.gs2",
            "hide();\nif (this.a = 1) hide();\n",
            "hide();\nif (this.a == 1) hide();\n",
        ),
        (
            "A.SRC",
            "Spawn()\n  RolDice(1, 6)\n",
            "Spawn()\n  RollDice(1, 6)\n",
        ),
    ] {
        editor.open(name, text);
        assert_eq!(editor.ask_at("codeAction", name, 0, 0), json!([]));
        let action = &editor.ask_at("codeAction", name, 1, 0)[0];
        assert_eq!(action["kind"], "quickfix");
        assert_eq!(
            action["diagnostics"],
            Value::from(editor.shown[name].clone())
        );
        assert_eq!(
            edited(text, &action["edit"]["changes"][editor.uri(name)]),
            mended
        );
    }
}
