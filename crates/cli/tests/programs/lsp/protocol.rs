//! The life of the server, and what it makes of bad messages.

use super::editor::{Editor, range, start};
use crate::sandbox::Sandbox;
use serde_json::{Value, json};

#[test]
fn the_exit_status_says_whether_it_was_shut_down() {
    let sandbox = Sandbox::new();
    for (shuts_down, exits, status) in [
        (true, true, 0),
        (true, false, 0),
        (false, true, 1),
        (false, false, 1),
    ] {
        let mut editor = Editor::plain(&sandbox);
        if shuts_down {
            assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
            let late = editor.request("workspace/symbol", json!({ "query": "" }));
            assert_eq!(late["error"]["code"], -32600);
        }
        if exits {
            editor.notify("exit", Value::Null);
        }
        assert_eq!(editor.leave(), Some(status));
    }
}

#[test]
fn it_is_initialized_once_and_first() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gs2", "x = ;");
    let mut editor = Editor::uninitialized(&sandbox);
    assert_eq!(
        editor.request("shutdown", Value::Null)["error"]["code"],
        -32002
    );
    let offer = editor.ask("initialize", json!({ "rootUri": editor.uri("") }));
    assert_eq!(offer["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(offer["capabilities"]["textDocumentSync"]["change"], 2);
    assert_eq!(
        editor.request("initialize", json!({}))["error"]["code"],
        -32600
    );
    editor.notify("initialized", json!({}));
    editor.wait_until(|editor| editor.shown.contains_key("a.gs2"));
    assert_eq!(editor.heard, [] as [Value; 0]);
}

#[test]
fn it_carries_on_after_a_malformed_message() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::plain(&sandbox);
    let frames: [(&[u8], i32); 7] = [
        (b"Content-Length: 5\r\n\r\n{\"a\":", -32700),
        (b"Content-Length: 2\r\n\r\n\xff\xfe", -32700),
        (b"Content-Length: 0\r\n\r\n", -32700),
        (b"Content-Length: many\r\n\r\n{}", -32700),
        (b"Content-Length: 99999999999999\r\n\r\n{}", -32700),
        (b"Nonsense\r\n\r\n{\"id\": 1}", -32700),
        (b"content-length:2\nContent-Type: x\n\n[]", -32600),
    ];
    for (frame, code) in frames {
        editor.write(frame);
        let response = editor.response();
        assert_eq!(
            (response.get("id"), &response["error"]["code"]),
            (Some(&Value::Null), &json!(code))
        );
        assert_eq!(
            editor.ask("workspace/symbol", json!({ "query": "" })),
            json!([])
        );
    }
    editor.send(json!({ "id": 7, "method": 7 }));
    assert_eq!(editor.response()["id"], 7);
    assert_eq!(
        editor.request("no/such", json!({}))["error"]["code"],
        -32601
    );
    assert_eq!(
        editor.request("textDocument/hover", json!([1]))["error"]["code"],
        -32602
    );
    editor.notify("no/such", json!({}));
    editor.notify("textDocument/didOpen", json!({ "textDocument": 1 }));
    editor.change("never-opened.gs2", json!([{ "text": "x = ;" }]));
    assert_eq!(
        editor.ask_at("hover", "never-opened.gs2", 0, 0),
        Value::Null
    );
    assert_eq!(editor.heard[0]["method"], "window/logMessage");
    assert!(editor.shown.is_empty());
}

#[test]
fn an_edit_out_of_range_lands_at_the_end() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::plain(&sandbox);
    editor.open("a.gs2", "hide();\r\nif (");
    let edits = [
        ([0, 99, 0, 999], " //"),
        ([70, 0, 90, 0], "x = 1) hide();"),
        ([1, 2, 1, 0], "while"),
    ];
    editor.change(
        "a.gs2",
        edits
            .map(|(at, text)| json!({ "range": range(at), "text": text }))
            .into(),
    );
    assert!(start(&editor.expect("a.gs2", &["assignment-in-condition"])[0]).starts_with("1:"));
}

#[test]
fn half_an_emoji_does_not_lose_the_edit() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::plain(&sandbox);
    editor.open("untitled:a", "");
    editor.send(
        r#"{"method": "textDocument/didChange", "params": {"textDocument": {"uri": "untitled:a", "version": 2},
        "contentChanges": [{"text": "/*\ud83d \ud83d\ude00 \\ud83d*/ if (this.a = 1) hide();"}]}}"#,
    );
    let found = editor.expect("untitled:a", &["assignment-in-condition"]);
    editor.open("untitled:b", "/*? ?? ??????*/ if (this.a = 1) hide();");
    assert_eq!(
        editor.expect("untitled:b", &["assignment-in-condition"]),
        found
    );
}
