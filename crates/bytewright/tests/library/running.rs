//! Scripts, and what they echo.

use bytewright::{CompileOptions, Input, LineKind, Mode, Report, Run, RunOptions};

const CLASSES: [(&str, &str); 3] = [
    (
        "bank",
        "function onCreated() { echo(\"open\"); }
         function pay(n) { this.gold += n; temp.f = function () { return \"paid\"; }; return temp.f(); }
         function name() { return \"bank\"; }
         function spin() { spin(); }",
    ),
    ("ticker", "function onTimeout() { echo(\"class\"); }"),
    ("typo", "\nx = (;"),
];

fn run(source: &str, change: impl FnOnce(&mut RunOptions)) -> Report<Run> {
    let mut options = RunOptions::default();
    options.steps = 20_000_000;
    change(&mut options);
    bytewright::run_with_classes(Input::new("a.gs2", source.as_bytes()), &options, |name| {
        let class = CLASSES.iter().find(|class| class.0 == name)?;
        Some(class.1.into())
    })
}

fn lines(report: &Report<Run>) -> String {
    let lines = report.output.iter().flat_map(|run| &run.lines);
    let texts: Vec<_> = lines.map(|it| String::from_utf8_lossy(&it.text)).collect();
    texts.join("|")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let report = run(source, |options| options.seconds = 3.0);
        assert!(report.is_ok(), "{source}\n{:?}", report.diagnostics);
        assert_eq!(lines(&report), *expected, "{source}");
    }
}

#[track_caller]
fn error(report: &Report<Run>) -> String {
    let error = report.diagnostics.iter().find(|it| it.is_error()).unwrap();
    format!("{}: {}", error.code.name, error.message)
}

#[test]
fn numbers_and_texts() {
    check(&[
        (
            "echo(2 / 3 SPC 1 / 30000 SPC 1 / 0 SPC -7 % 3);",
            "0.666666667 0 0 2",
        ),
        (
            r#"echo("3x" + 1 SPC "word" + 0 SPC "0x1F" + 0 SPC "" + 0);"#,
            "4 -1 31 0",
        ),
        (
            r#"echo(("a" == "A") @ ("a" == "b") @ ("1.0" == 1) @ ("1.0" == "1"));"#,
            "1010",
        ),
        (
            r#"echo((u == "word") @ (u == "") @ (u == null) @ (u == 0));"#,
            "0111",
        ),
        (
            r#"s = "Hello"; echo(s.starts("hE") @ s.ends("LO") @ s.pos("L") @ s.pos("l"));"#,
            "11-12",
        ),
        (
            r#"s = " a,b "; echo(s.trim().upper() @ s.charat(-1) @ s.substring(3) @ lowercase("Q"));"#,
            "A,Bb q",
        ),
        (
            r#"s = "a b,,c"; echo(s.tokenize().size() SPC s.positions(","));"#,
            "3 3,4",
        ),
        (
            "echo(vecx(1) SPC vecx(5) SPC vecy(2) SPC log(2, 8) SPC getdir(0, -1));",
            "-1 0 1 3 0",
        ),
        (
            r#"echo(format("%5.2f|%-3d|%03d|%x|%.1s|%c|%%|%q", pi, 7.9, -5, 255, "ab", 65));"#,
            " 3.14|7  |-05|ff|a|A|%|%q",
        ),
        (
            r#"echo(format("%e %g %g %s.", 1500, 0.5, 1234567));"#,
            "1.500000e+03 0.5 1.23457e+06 .",
        ),
    ]);
}

#[test]
fn arrays_and_objects() {
    check(&[
        (
            "a = {3, 1}; a.add(2); a.insert(0, 9); a.delete(1); a[4] = 7; echo(a);",
            "9,1,2,0,7",
        ),
        (
            "a = {3, 1, 2}; a.addarray({0}); a.sortdescending(); echo(a);",
            "3,2,1,0",
        ),
        ("g = new[2][2]; g[1, 0] = 5; g[0][1]++; echo(g);", "0,1,5,0"),
        (
            r#"s = "a,b"; echo(s[1] @ s.size()); s.add("c"); for (x: s) echo(x);"#,
            "b2|a|b|c",
        ),
        (
            r#"a = ""; a.add(1); b = null; b.add(2); c = 0; c[1] = 3; echo(a SPC b SPC c);"#,
            "1 2 0,3",
        ),
        (
            "echo(a.b.c @ (a == null)); a.b.c = 1; echo(a.b.c @ (a == null));",
            "1|10",
        ),
        ("n = a.size(); b = a; b.add(1); echo(a.size());", "0"),
        (
            "o = new TStaticVar(); o.n = 1; with (o) { n++; this.m = 5; } echo(o.n @ o.m @ this.m);",
            "25",
        ),
        (
            r#"with (findplayer("x")) echo(1); with (nobody) echo(2); echo(3);"#,
            "3",
        ),
        (
            r#"this.("k" @ 1) = 4; echo(this.K1 @ makevar("this.k1")); echo(this.getdynamicvarnames());"#,
            "44|K1",
        ),
        (
            "f = function (x) { return x * params[1]; }; echo(f(2, 4));",
            "8",
        ),
        (
            r#"function Box.open() { echo("open"); } new TStaticVar("Box") { n = 1; } Box.open();"#,
            "open",
        ),
    ]);
}

#[test]
fn what_is_reachable_outlives_collections() {
    check(&[(
        r#"function churn() { for (temp.i = 0; temp.i < 20000; temp.i++) temp.a = {"x" @ temp.i}; }
           function onLate(list) { echo(list[0][0]); }
           function onCreated() {
             this.kept.text = "a" @ 1; temp.own = "b" @ 2;
             scheduleevent(2, "Late", {{"c" @ 3}}); scheduleevent(0.5, "Churn");
             sleep(1); echo(this.kept.text @ temp.own @ churn());
           }
           function onChurn() { churn(); }"#,
        "a1b20|c3",
    )]);
}

#[test]
fn the_clock() {
    check(&[
        (
            "function onCreated() { setTimer(2); setTimer(1); } function onTimeout() { echo(timevar2); setTimer(1); }",
            "1|2|3",
        ),
        ("timeout = 2; function onTimeout() { echo(timevar2); }", "2"),
        (
            "setTimer(1); setTimer(0); function onTimeout() { echo(1); }",
            "",
        ),
        (
            r#"scheduleevent(1, "Ring", 7); scheduleevent(1, "No"); cancelevents("No"); nap(); echo("up");
            function nap() { sleep(2); } function onRing(n) { echo(n); } function onNo() { echo(0); }"#,
            "7|up",
        ),
        (
            "while (true) { if (++n == 61) echo(timevar2); sleep(0.05); }",
            "3",
        ),
    ]);
    let waiting = run("sleep(1); echo(1);", |_| {}).output.unwrap();
    assert_eq!((waiting.lines.len(), waiting.waiting), (0, 1));
}

#[test]
fn classes() {
    check(&[
        (
            r#"join("bank"); function name() { return "own"; }
            function onCreated() { temp.g = function () { return 0; }; echo(pay(2) @ this.gold @ name() @ bank::name()); }"#,
            "paid2ownbank|open",
        ),
        (
            r#"o = new TStaticVar(); o.join("bank"); o.pay(3); echo(o.gold @ this.gold @ isinclass("bank"));"#,
            "30|open",
        ),
        (
            r#"join("ticker"); join("ticker"); setTimer(1); function onTimeout() { echo("own"); }"#,
            "own|class",
        ),
    ]);
    let missing = run(r#"join("lost"); echo(1);"#, |_| {});
    assert_eq!(
        (missing.diagnostics[0].code.name, &*lines(&missing)),
        ("missing-class", "1")
    );
    let broken = error(&run(r#"join("typo");"#, |_| {}));
    assert!(broken.starts_with("broken-class: the class `typo` has an error in line 2"));
    let stack = run("join(\"bank\");\nspin();", |_| {})
        .output
        .unwrap()
        .call_stack;
    let places = [&stack[0], &stack[9999]].map(|it| (it.class.as_deref(), it.line));
    assert_eq!(places, [(Some("bank"), Some(4)), (None, Some(2))]);
}

#[test]
fn calls_of_the_game_give_0_and_are_named() {
    let report = run(r#"echo(player.say("hi", {1})); play(); PLAY();"#, |it| {
        it.trace = true
    });
    assert_eq!(lines(&report), r#"player.say("hi", {1})|0|play()|play()"#);
    let run = report.output.unwrap();
    assert_eq!(run.lines[0].kind, LineKind::Trace);
    let calls: Vec<_> = run
        .engine_calls
        .iter()
        .map(|it| (&*it.name, it.count))
        .collect();
    assert_eq!(calls, [("say", 1), ("play", 2)]);
}

#[test]
fn the_seed_decides_random() {
    let [a, again, b] =
        [1, 1, 2].map(|seed| lines(&run("echo(random(5, 6));", |it| it.seed = seed)));
    assert!(a == again && a != b && a.starts_with("5."));
}

#[test]
fn limits_end_a_run_and_keep_its_output() {
    let cases = [
        ("while (true) {}", 100_000, "100000 steps"),
        (
            "a = {}; a.add(a); a.add(a); echo(a);",
            100_000,
            "100000 steps",
        ),
        ("function f() { f(); } f();", 1 << 30, "10000 nested calls"),
        (
            r#"s = "x"; while (true) s @= s;"#,
            1 << 30,
            "256 MiB of memory",
        ),
        ("a[2000000000] = 1;", 1 << 30, "256 MiB of memory"),
        (
            r#"s = format("%99999999999999999999999d", 1);"#,
            1 << 30,
            "256 MiB of memory",
        ),
    ];
    for (source, steps, limit) in cases {
        let report = run(&format!("echo(1); {source}"), |it| it.steps = steps);
        let expected = format!("run-limit: the script reached the limit of {limit}");
        assert_eq!((error(&report), &*lines(&report)), (expected, "1"));
    }
    let flood = run(
        r#"s = "x"; for (i = 0; i < 20; i++) s @= s; while (true) echo(s);"#,
        |_| {},
    );
    assert!(error(&flood).ends_with("64 MiB of output"));
}

#[test]
fn a_fault_of_the_reference_compiler_can_be_watched() {
    let source = "function onCreated() {\n  a = b = 0;\n  echo(++list[0] + (x += 1));\n  echo(arraylen({1, 2}));\n}";
    assert_eq!(lines(&run(source, |_| {})), "2|2");
    let report = run(source, |options| options.compile.mode = Mode::Compat);
    assert!(error(&report).starts_with("run-fault"));
    assert_eq!(report.output.unwrap().call_stack[0].line, Some(3));
}

#[test]
fn bytecode_runs_as_its_source_does() {
    let source = Input::new("", b"function f(a, b) { echo(a < b); return {a, b}; }");
    let scripts = bytewright::compile(source, &CompileOptions::default()).output;
    let mut options = RunOptions::default();
    options.call = Some("F".into());
    options.arguments = vec!["9".into(), "010".into()];
    let report = bytewright::run(Input::new("", &scripts.unwrap()[0].bytecode), &options);
    assert_eq!(report, bytewright::run(source, &options));
    assert_eq!(lines(&report), "1");
    assert_eq!(report.output.unwrap().returned.unwrap(), r#"{9, "010"}"#);
}
