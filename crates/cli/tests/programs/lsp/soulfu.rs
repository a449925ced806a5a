//! Navigation and assistance in a SoulFu mod.

use super::editor::{Editor, range, start};
use crate::sandbox::Sandbox;
use serde_json::{Value, json};

pub(super) const MOD: [(&str, &str); 4] = [
    (
        "DEFINE.TXT",
        "#define LIVES 3 // At the start\n#define MORE LIVES + 1\n#define FUEL me.oil\n\
         #proper oil B 0 // In the lamp\n#proper heightmax F 4\n",
    ),
    (
        "GENERIC.SRC",
        "//------\n// Doubles a number.\nint Twice(int n)\n  return(n * 2)\n",
    ),
    (
        "LAMP.SRC",
        "#define SPARE 5\nfloat Burn(int me, float rate)\n  FUEL = twice(SPARE)\n  return(rate)\n\
         Spawn()\n  int me, n\n  me = FindSelf() // me, Twice\n  n = me.oil + LIVES\n  \
         LogMessage(\"Twice\")\n  me.heightm = Burn(me, 1.0)\n  return(n)\n",
    ),
    (
        "BAT.SRC",
        "Twice()\n  return(2)\nRefresh()\n  LAMP.Burn(Twice(), GENERIC.Twice(MORE))\n",
    ),
];

pub(super) fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    MOD.iter()
        .for_each(|(name, text)| sandbox.write(name, text));
    sandbox
}

fn places(editor: &mut Editor<'_>, method: &str, (name, line, column): (&str, u32, u32)) -> String {
    let found = editor.ask_at(method, name, line, column);
    let place = |it: &Value| {
        format!(
            "{} {}",
            editor.name_of(it["uri"].as_str().unwrap()),
            start(it)
        )
    };
    Vec::from_iter(found.as_array().unwrap().iter().map(place)).join(", ")
}

fn labels(items: &Value, key: &str) -> Vec<String> {
    let items = items.as_array().into_iter().flatten();
    items.map(|it| it[key].as_str().unwrap().into()).collect()
}

#[test]
fn names_lead_to_their_definitions_and_uses() {
    let sandbox = sandbox();
    let mut editor = Editor::plain(&sandbox);
    for (at, definition, references) in [
        (
            ("LAMP.SRC", 2, 9),
            "GENERIC.SRC 2:4",
            "BAT.SRC 3:29, GENERIC.SRC 2:4, LAMP.SRC 2:9",
        ),
        (
            ("BAT.SRC", 3, 12),
            "BAT.SRC 0:0",
            "BAT.SRC 0:0, BAT.SRC 3:12",
        ),
        (
            ("BAT.SRC", 3, 11),
            "LAMP.SRC 1:6",
            "BAT.SRC 3:7, LAMP.SRC 1:6, LAMP.SRC 9:15",
        ),
        (("BAT.SRC", 3, 3), "LAMP.SRC 0:0", "BAT.SRC 3:2"),
        (
            ("LAMP.SRC", 7, 6),
            "LAMP.SRC 5:6",
            "LAMP.SRC 5:6, LAMP.SRC 6:2, LAMP.SRC 7:6, LAMP.SRC 9:2, LAMP.SRC 9:20",
        ),
        (
            ("LAMP.SRC", 3, 9),
            "LAMP.SRC 1:25",
            "LAMP.SRC 1:25, LAMP.SRC 3:9",
        ),
        (
            ("LAMP.SRC", 7, 15),
            "DEFINE.TXT 0:8",
            "DEFINE.TXT 0:8, DEFINE.TXT 1:13, LAMP.SRC 7:15",
        ),
        (
            ("LAMP.SRC", 2, 15),
            "LAMP.SRC 0:8",
            "LAMP.SRC 0:8, LAMP.SRC 2:15",
        ),
        (
            ("LAMP.SRC", 7, 9),
            "DEFINE.TXT 3:8",
            "DEFINE.TXT 2:16, DEFINE.TXT 3:8, LAMP.SRC 7:9",
        ),
        (
            ("DEFINE.TXT", 4, 8),
            "DEFINE.TXT 4:8",
            "DEFINE.TXT 4:8, LAMP.SRC 9:5",
        ),
        (("LAMP.SRC", 6, 7), "", "LAMP.SRC 6:7"),
        (("LAMP.SRC", 6, 26), "", ""),
        (("LAMP.SRC", 8, 16), "", ""),
        (("LAMP.SRC", 99, 99), "", ""),
    ] {
        assert_eq!(places(&mut editor, "definition", at), definition, "{at:?}");
        assert_eq!(places(&mut editor, "references", at), references, "{at:?}");
    }
    let mut uses_only = editor.at("LAMP.SRC", 0, 8);
    uses_only["context"]["includeDeclaration"] = false.into();
    let uses = editor.ask("textDocument/references", uses_only);
    assert_eq!(
        uses,
        json!([{ "uri": editor.uri("LAMP.SRC"), "range": range([2, 15, 2, 20]) }])
    );
}

#[test]
fn hover_shows_the_definition_and_its_comment() {
    let sandbox = sandbox();
    let mut editor = Editor::plain(&sandbox);
    for (line, column, text) in [
        (
            2,
            9,
            "int Twice(int n)\n\nDoubles a number.\n\nDefined in GENERIC.SRC.",
        ),
        (
            7,
            15,
            "#define LIVES 3\n\nAt the start\n\nDefined in DEFINE.TXT.",
        ),
        (
            7,
            9,
            "int oil\n\nIn the lamp\n\nProperty 0, stored as 8 bits.",
        ),
        (3, 9, "float rate\n\nA parameter of Burn."),
        (6, 7, "int FindSelf()\n\nBuilt in."),
        (
            4,
            0,
            "int Spawn()\n\nDefined in LAMP.SRC. The game calls it by this name.",
        ),
    ] {
        let hover = editor.ask_at("hover", "LAMP.SRC", line, column);
        assert_eq!(
            hover["contents"],
            json!({ "kind": "plaintext", "value": text })
        );
    }
}

#[test]
fn a_line_that_is_being_typed_gets_completions() {
    let sandbox = sandbox();
    let mut editor = Editor::plain(&sandbox);
    editor.open("NEW.SRC", "");
    let mut complete = |line: &str| {
        let text = format!("Own(int other)\n  if((\nEvent()\n  int me\n  {line}\n  int later\n");
        editor.change("NEW.SRC", json!([{ "text": text }]));
        editor.ask_at("completion", "NEW.SRC", 4, 2 + line.len() as u32)
    };
    assert_eq!(labels(&complete("if(me."), "label"), ["oil", "heightm"]);
    assert_eq!(labels(&complete("me = lamp.B"), "label"), ["Burn", "Spawn"]);
    assert_eq!(
        complete("me = lamp.B")[0]["textEdit"]["range"],
        range([4, 12, 4, 13])
    );
    let bare = labels(&complete("me = (T"), "label");
    let has = |name: &str| bare.iter().any(|it| it == name);
    assert_eq!(
        ["me", "Own", "Twice", "LIVES", "RollDice", "while", "LAMP"].map(has),
        [true; 7]
    );
    assert_eq!(
        ["other", "later", "Burn", "SPARE", "oil"].map(has),
        [false; 5]
    );
    for line in ["// me.", "LogMessage(\"me.", "me = 1."] {
        assert_eq!(complete(line), Value::Null, "{line}");
    }
}

#[test]
fn an_open_call_gets_its_signature() {
    let sandbox = sandbox();
    let mut editor = Editor::plain(&sandbox);
    editor.open("NEW.SRC", "");
    for (line, expected) in [
        ("LAMP.Burn(", json!(["float Burn(int me, float rate)", 0])),
        (
            "LAMP.Burn(RollDice(1, 6), (2 + ",
            json!(["float Burn(int me, float rate)", 1]),
        ),
        ("if(RollDice(\",\", ", json!(["int RollDice(int, int)", 1])),
        ("Twice(1) + ", json!([null, null])),
    ] {
        editor.change("NEW.SRC", json!([{ "text": format!("Event()\n  {line}") }]));
        let help = editor.ask_at("signatureHelp", "NEW.SRC", 1, 99);
        assert_eq!(
            json!([help["signatures"][0]["label"], help["activeParameter"]]),
            expected
        );
    }
}

#[test]
fn symbols_of_a_document_and_of_the_workspace() {
    let sandbox = sandbox();
    let mut editor = Editor::plain(&sandbox);
    let flat = editor.ask_at("documentSymbol", "LAMP.SRC", 0, 0);
    assert_eq!(
        labels(&flat, "name"),
        ["SPARE", "Burn", "me", "rate", "Spawn", "me", "n"]
    );
    assert_eq!(flat[3]["containerName"], "Burn");
    for (query, names) in [
        ("twc", &["Twice", "Twice"][..]),
        ("IL", &["oil"]),
        ("rate", &[]),
    ] {
        assert_eq!(
            labels(
                &editor.ask("workspace/symbol", json!({ "query": query })),
                "name"
            ),
            names
        );
    }
}

#[test]
fn a_capable_client_gets_the_richer_shapes() {
    let sandbox = sandbox();
    let capabilities = json!({ "textDocument": {
        "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        "hover": { "contentFormat": ["markdown"] },
        "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
    } });
    let mut editor = Editor::new(&sandbox, &[""], capabilities);
    let burn = &editor.ask_at("documentSymbol", "LAMP.SRC", 0, 0)[1];
    assert_eq!(
        (&burn["range"], &burn["selectionRange"]),
        (&range([1, 0, 3, 14]), &range([1, 6, 1, 10]))
    );
    assert_eq!(
        labels(&burn["children"], "detail"),
        ["int me", "float rate"]
    );
    let hover = editor.ask_at("hover", "LAMP.SRC", 6, 7);
    assert_eq!(
        hover["contents"]["value"],
        "```soulfu\nint FindSelf()\n```\n\nBuilt in."
    );
    let help = editor.ask_at("signatureHelp", "LAMP.SRC", 9, 20);
    assert_eq!(
        help["signatures"][0]["parameters"],
        json!([{ "label": [11, 17] }, { "label": [19, 29] }])
    );
}
