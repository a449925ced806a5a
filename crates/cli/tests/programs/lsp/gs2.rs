//! Navigation on a Graal server. The library's tests have the rules; this is the way through the protocol.

use super::editor::{Editor, edited, start};
use crate::sandbox::Sandbox;
use serde_json::json;

const CLASS: &str = "//#CLIENTSIDE\r\nfunction onRestock(count) {}\r\n";
const WEAPON: &str = "GRAWP001\nREALNAME Sign\nSCRIPT\n//#CLIENTSIDE\njoin(\"shop\");\necho(\"hi\"); trigger(\"Restock\", 1); onRestock(2);\nSCRIPTEND\n";

#[test]
fn a_handler_is_followed_and_renamed_from_a_weapon_into_its_class() {
    let sandbox = Sandbox::new();
    let files = [
        ("scripts/shop.txt", CLASS),
        ("weapons/weaponSign.txt", WEAPON),
    ];
    files
        .iter()
        .for_each(|(name, text)| sandbox.write(name, text));
    let (mut editor, weapon) = (Editor::plain(&sandbox), files[1].0);

    let found = editor.ask_at("definition", weapon, 5, 22);
    assert_eq!(found[0]["uri"], editor.uri(files[0].0));
    assert_eq!(start(&found[0]), "1:9");
    assert_eq!(
        editor
            .ask_at("references", weapon, 5, 22)
            .as_array()
            .unwrap()
            .len(),
        3
    );
    let help = editor.ask_at("signatureHelp", weapon, 5, 45);
    assert_eq!(help["signatures"][0]["label"], "function onRestock(count)");
    let symbols = editor.request("workspace/symbol", json!({"query": "restock"}));
    assert_eq!(symbols["result"][0]["name"], "onRestock");

    let mut params = editor.at(weapon, 5, 38);
    params["newName"] = "onRefill".into();
    let response = editor.request("textDocument/rename", params);
    for (name, text) in files {
        let edits = &response["result"]["changes"][editor.uri(name)];
        assert_eq!(edited(text, edits), text.replace("Restock", "Refill"));
    }
}
