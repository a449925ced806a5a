//! GS1 inside GS2: what each construct means, its traps, and the way back.

use crate::diagnostics::{check, fixed};
use crate::*;
use bytewright_core::Verdict;
use bytewright_gs2::decompile;
use bytewright_gs2::gs1::{Role, WORDS};

#[track_caller]
fn means(pairs: &[(&str, &str)]) {
    for (gs1, gs2) in pairs {
        assert_eq!(listing(&bytecode(gs1)), listing(&bytecode(gs2)), "{gs1}");
    }
}

#[test]
fn the_text_after_a_word_decides_whether_it_is_a_command() {
    means(&[
        ("hide;", "hide();"),
        ("if (a) {hide}", "if (a) hide();"),
        ("message;", r#"message("");"#),
        ("say2 (not now);", r#"say2("(not now)");"#),
        (r#"play ("a.wav");"#, r#"play("a.wav");"#),
        ("hideimg (i)+1;", "hideimg(i + 1);"),
        ("say2#bHello;", r##"say2("#bHello");"##),
        ("setani idle,;", r#"setani("idle", "");"#),
        ("setfocus ,;", "setfocus(0, 0);"),
        ("showpoly 400, {1, 2};", "showpoly(400, {1, 2});"),
        (
            "function f() { if (a) hide; else setimg a.png; }",
            r#"function f() { if (a) hide(); else setimg("a.png"); }"#,
        ),
    ]);
    assert!(!listing(&bytecode("message = 1; hurt++; x = destroy;")).contains("OP_CALL"));
}

#[test]
fn text_keeps_what_is_written() {
    means(&[
        (
            "say2 Hello, #n!;",
            r#"say2("Hello, " @ player.nick @ "!");"#,
        ),
        (
            "triggeraction 0,0,go,a, b;",
            r#"triggeraction(0, 0, "go", "a, b");"#,
        ),
        ("message {a; #c};", r#"message("{a; #c}");"#),
        ("openurl http://host/a;", r#"openurl("http://host/a");"#),
        ("say2 it's\r\n  5## (so;", r#"say2("it's  5# (so");"#),
        (
            "showimg 1,f#v(i+1).png,x,y;",
            r#"showimg(1, "f" @ float(i + 1) @ ".png", x, y);"#,
        ),
        (
            "if (!strequals(#c,a b)) hide;",
            r#"if (!(player.chat == "a b")) hide();"#,
        ),
        (
            "if (playersays(open sesame)) f();",
            r#"if (playersays("open sesame")) f();"#,
        ),
        (
            "if (playersays(hello)) say 1;",
            "if ((playersays)(hello)) say(1);",
        ),
    ]);
}

#[test]
fn codes_read_and_name_places() {
    means(&[
        ("setplayerprop #c,#n;", "player.chat = @player.nick;"),
        ("setcharprop #3,cook.png;", r#"headimg = "cook.png";"#),
        ("message #n(-1);", "message(nick);"),
        ("message #count;", r#"message(player.chat @ "ount");"#),
        ("x = #n(i);", "x = players[i].nick;"),
    ]);
    let set = r#"TYPE_STRING "seen", OBJ_FROM_STR, TYPE_NUMBER 1, ASSIGN, RET"#;
    assert_eq!(listing(&bytecode("set seen ;")), listing(&assembled(set)));
    means(&[(r#"unset("a.b");"#, "unset a.b;")]);
}

#[test]
fn aliases_apply_to_bare_names_that_the_script_does_not_own() {
    means(&[
        (
            "playerx = this.playery + VK_LEFT;",
            "player.x = this.playery + 37;",
        ),
        (
            "if (timeout && timeout > 0) timeout = NULL;",
            "if (istimeout && timeout > 0) timeout = null;",
        ),
        ("x = s.lower();", "x = lowercase(@s);"),
    ]);
    assert!(listing(&bytecode("function f(playerx) { return playerx; }")).contains("\"playerx\""));
    let (scripts, found) = compile_with("x = playerx;", &options(Mode::Compat));
    assert!(listing(scripts[0].bytecode.as_ref().unwrap()).contains("\"playerx\""));
    assert_eq!(places(b"x = playerx;", &found), "1:5 compat-alias");
}

#[test]
fn only_top_level_reads_subscribe_to_events() {
    let events = |source| read(&bytecode(source)).events;
    assert_eq!(
        events("if (playerenters || PlayerChats) {}"),
        events("x = playerenters;") | events("x = playerchats;")
    );
    assert_ne!(events("x = playerenters;"), 0);
    assert_eq!(
        events(
            "function f() { if (playerenters) g(); } playerchats = a.playertouchsme; say2 washit;"
        ),
        0
    );
}

#[test]
fn a_script_means_what_it_meant_to_the_compiler_that_could_build_it() {
    means(&[
        ("x = a * b % c;", "x = (a * b) % c;"),
        ("x = a * b % c; say 1;", "x = a * (b % c); say(1);"),
        ("if (strequals(a,b)) hide;", r#"if ("a" == "b") hide();"#),
        (
            "x = strlen(this.a); say 1;",
            r#"x = "this.a".length(); say(1);"#,
        ),
    ]);
    for source in [
        "x = a * b % c;",
        "x = a * b % c; say 1;",
        "x = strlen(this.a);",
        "x = strlen(this.a); say 1;",
    ] {
        means(&[(source, &fixed(source))]);
        check(&fixed(source), "");
    }
}

#[test]
fn traps_draw_warnings() {
    check("setimg a.png\nhide;", "2:1 swallowed-command");
    check(
        "setimg a.png\ntimeout = 1;\nsetimg b.png\nif (a) {f();}",
        "2:1 swallowed-command, 4:1 swallowed-command",
    );
    check("say2 Signs#b\nshow the way;", "");
    check(
        "messageHey;\nfreezeplayer.05;",
        "1:1 no-effect, 2:1 no-effect",
    );
    check(
        "setimg \"a.png\";\nsay2 (hi);",
        "1:8 gs1-text, 2:7 gs1-text",
    );
    check("setplayerprop #4,a;", "1:15 gs1-command");
    check("x = playersays(a b);", "1:16 gs1-text");
}

#[test]
fn a_broken_script_gets_one_error_at_the_cause() {
    check(
        "setimgg it's a door.png;\nsay2 it's dark;",
        "1:1 unknown-command",
    );
    check(
        "if (created) {\n  say2 it's dark;\nif (washit) { hide; }",
        "1:14 unclosed-bracket",
    );
    check("x = strlen(a;\nsay2 it's;", "1:11 unclosed-bracket");
}

#[test]
fn a_gs1_part_is_checked_and_never_compiled() {
    let source = "//#CLIENTSIDE\nf();\n//#GS1\nsetimgg a.png;";
    let checking = Options {
        only_checks: true,
        ..Options::default()
    };
    let (scripts, found) = compile_with(source, &checking);
    assert_eq!(scripts[0].bytecode, Some(bytecode("f();")));
    assert_eq!(places(source.as_bytes(), &found), "4:1 gs1-part");
}

#[track_caller]
fn comes_back(source: &str) -> String {
    let file = bytecode(source);
    let found = decompile::decompile(&file, &mut Diagnostics::default()).unwrap();
    assert_eq!(found.verdict, Verdict::Identical, "{source}");
    assert_eq!(bytecode(&found.text), file, "{source}");
    String::from_utf8(found.text).unwrap()
}

#[test]
fn what_gs2_cannot_spell_comes_back_as_gs1() {
    let text =
        comes_back("if (playerenters) { set seen; setstring this.a#v(i),hi #n; x = #s(b); }");
    for word in ["set seen;", "setstring this.a#v(i),hi #n;", "#s(b)"] {
        assert!(text.contains(word), "{text}");
    }
}

#[test]
fn every_word_compiles_and_comes_back() {
    for word in &WORDS {
        let argument = |letter| match letter {
            'C' => "#c",
            'N' | 'D' => "n+1",
            _ => "a b#v(i)",
        };
        let (name, arguments) = (
            word.name,
            word.letters
                .chars()
                .map(argument)
                .collect::<Vec<_>>()
                .join(","),
        );
        comes_back(&match word.role {
            Role::Command => format!("{name} {arguments};"),
            _ if arguments.is_empty() => format!("if ({name}) f();"),
            _ => format!("x = {name}({arguments});"),
        });
    }
}
