//! What `check` finds in GS2 that compiles, and what it must leave alone.

use bytewright::{CompileOptions, Input, Place, Server, Side};

/// `code word -> fix` for each finding in the first file.
fn found_with(files: &[(&str, &str)], side: Option<Side>) -> String {
    let inputs = || {
        files
            .iter()
            .map(|(name, text)| Input::new(name, text.as_bytes()))
    };
    let mut server = Server::from_iter(inputs());
    server.add_engine_name("findplayers3d");
    server.add_engine_name("showimgs");
    let mut options = CompileOptions::default();
    options.side = side;
    let report = bytewright::check(inputs().next().unwrap().with_server(&server), &options);
    let shown = report.diagnostics.iter().map(|found| {
        let Place::Text(span) = found.place else {
            panic!("{found}")
        };
        let fix = found
            .fix
            .as_ref()
            .map_or(String::new(), |fix| format!(" -> {}", fix.replacement));
        format!(
            "{} {}{fix}",
            found.code.name,
            &files[0].1[span.start as usize..span.end as usize]
        )
    });
    Vec::from_iter(shown).join("; ")
}

fn assert_all(neighbours: &[(&str, &str)], side: Option<Side>, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|&(source, expected)| {
        let found = found_with(&[&[("test.gs2", source)], neighbours].concat(), side);
        (found != expected).then(|| format!("{source}\n  gives  {found}\n  wanted {expected}"))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[rustfmt::skip]
fn the_scripts_own_names() {
    assert_all(&[], None, &[
        ("function buyItem() {} buyItme(); this.buyItm(); BUYITEM();", "unknown-function buyItme -> buyItem; unknown-function buyItm -> buyItem"),
        ("const MAX_ITEMS = 5; echo(MAX_ITMES); echo(max_items);", "misspelt-name MAX_ITMES -> MAX_ITEMS; misspelt-name max_items -> MAX_ITEMS"),
        ("enum Dir { UP, DOWN } function f(dir) { return dir == Dir.DWON || dir == Dir::DWON || dir == Dir.UP; }", "unknown-member DWON -> DOWN; unknown-member Dir::DWON -> Dir::DOWN"),
        ("enum Dir { UP, DOWN } echo(DOWN); echo(Dir.SIDEWAYS);", "misspelt-name DOWN -> Dir.DOWN; unknown-member SIDEWAYS"),
        ("enum level { EASY } echo(level.EASY @ level.name);", ""),
        ("function f() { temp.count = 1; temp.count++; return temp.cuont; }", "misspelt-name cuont -> count"),
        ("function f(count) { return cuont + count; }", "misspelt-name cuont -> count"),
        ("function f() { temp.total = 1; } function g() { return temp.total; }", "unset-temp total"),
        ("function f(n) { temp.(\"a\" @ n) = 1; return temp.a1; }", ""),
        ("function f(item) { temp.list.add(item); for (temp.it : temp.list) echo(it @ temp.item); }", ""),
        ("this.price = 5; echo(this.price); echo(this.pirce);", "misspelt-name pirce -> price"),
        ("this.pirce = 5; echo(this.price); echo(this.price);", "misspelt-name pirce -> price"),
        ("this.price = 5; echo(this.price); this.pirce += 1;", "misspelt-name pirce -> price"),
        ("echo(this.setByOthers); this.posx = 1; this.gun1 = 1; echo(this.posx @ this.posy @ this.gun1 @ this.gun2);", ""),
        ("player.chta = \"hi\"; echo(palyer.x);", "misspelt-name chta -> chat; misspelt-name palyer -> player"),
        ("new GuiControl(\"Shop_Window\") { widht = 5; } Shop_Windwo.hide(); Shop_Window.show();", "misspelt-name widht -> width; misspelt-name Shop_Windwo -> Shop_Window"),
        ("if (playerenters) set dooropen; if (dooropen && doorpen) hide;", "misspelt-name doorpen -> dooropen"),
        ("if (playersays(slayer)) hide;", ""),
        ("function f() { temp.count = 1; echo(temp.cuont); } this.price = 5; echo(this.pirce);", "misspelt-name cuont -> count; misspelt-name pirce -> price"),
        ("function buy() {} function drawRow2() {} function updateInventory() {} byu(); drawRow3(); updateInventroyy(); x = itn(2);", "unknown-function byu -> buy; unknown-function drawRow3 -> drawRow2; unknown-function updateInventroyy -> updateInventory; unknown-function itn -> int"),
        ("enum Dir { DOWN } echo(Dri.DOWN @ Dri::DOWN);", "misspelt-name Dri -> Dir; unknown-member Dri::DOWN -> Dir::DOWN"),
        ("player.hat = \"a.png\"; tmp.a = 1; tmp.b = 2; tmp.c = 3;", ""),
        ("function f(callback) { temp.g = function () {}; callback(); g(); }", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_engine() {
    assert_all(&[], None, &[
        ("findplyer(\"a\"); this.list.szie(); somethingElse();", "unknown-function findplyer -> findplayer; unknown-function szie -> size"),
        ("showimgs(); findplayres3d();", "unknown-function findplayres3d -> findplayers3d"),
        ("new GuiWindwCtrl(\"a\") {} x = new MyType();", "unknown-type GuiWindwCtrl -> GuiWindowCtrl"),
        ("showimg(1, \"a.png\", 2); setani(\"idle\", \"\", 3);", "too-few-arguments showimg"),
        ("function showimg(a) {} showimg(1);", ""),
        ("setani idle;", ""),
        ("//#CLIENTSIDE\nsetlevel2(\"a.nw\", 1, 1); player.addweapon(\"Bow\"); onwall(1, 1);", "wrong-side setlevel2; wrong-side addweapon"),
        ("function pay() {}\n//#CLIENTSIDE\npay(); function onActionServerSide() {}", "wrong-side pay; wrong-side onActionServerSide"),
        ("savelog2(\"a\", \"b\"); setlevel2(\"a.nw\", 1, 1);", "exposed-server-code savelog2"),
        ("if (playerenters) setlevel2 a.nw,1,1;", ""),
        ("findplyer(\"a\");\n//#CLIENTSIDE\nhide();", ""),
    ]);
    assert_all(&[], Some(Side::Server), &[
        ("triggerserver(\"gui\", \"a\"); setlevel2(\"a.nw\", 1, 1);\n//#CLIENTSIDE\nfindplyer(\"a\");", "wrong-side triggerserver"),
        ("setlevel2(\"a.nw\", 1, 1);", ""),
    ]);
    assert_all(&[], Some(Side::All), &[
        ("function onCreated() { findplyer(1); }\n//#CLIENTSIDE\nfunction onCreated() { x == 1; }", "unknown-function findplyer -> findplayer; no-effect x == 1 -> ="),
        ("savelog2(\"a\", \"b\");", "exposed-server-code savelog2"),
        ("new GuiControl(\"a\") {}\n//#CLIENTSIDE\n", "wrong-side GuiControl"),
    ]);
}

#[test]
#[rustfmt::skip]
fn handlers() {
    assert_all(&[], None, &[
        ("function onPlayerEnterz() {} function onMyOwnEvent() {} function onActionBuy() {}", "misspelt-event onPlayerEnterz -> onPlayerEnters"),
        ("function onTimeouts() {} trigger(\"Timeouts\");", ""),
        ("function onRestock() {} scheduleevent(1, \"Restok\"); trigger(\"Gone\"); scheduleevent(1, \"onRestock\");", "missing-handler Restok -> Restock; missing-handler Gone"),
        ("function onBuy() {} catchevent(this, \"onActoin\", \"onBy\");", "misspelt-event onActoin -> onAction; missing-handler onBy -> onBuy"),
        ("join(params[0]); scheduleevent(1, \"Restock\");", ""),
        ("function onTick() {} scheduleevent(1, \"ontick\");", ""),
        ("trigger(\"Done\"); waitfor(this, \"Done\", 1);", ""),
        ("function onCreated() {}\n//#CLIENTSIDE\ntriggerserver(\"gui\", this.name, 1);", "missing-handler name"),
        ("//#CLIENTSIDE\ntriggerserver(\"gui\", this.name, 1);", ""),
        ("let f = (a) => a;\nself.onActionServerSide = f;\n//#CLIENTSIDE\ntriggerserver(\"gui\", name, 1);", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn arguments_and_slips() {
    assert_all(&[], None, &[
        ("function buy(item, count) { return item * count; } buy(1); buy(1, 2, 3);", "too-few-arguments buy"),
        ("function buy(item, count) { if (!count) count = 1; return item * count; } buy(1);", ""),
        ("function act(mode, value) { if (mode == 2) echo(value); } act(1);", ""),
        ("echo(format(_(\"%s %s\"), 1)); echo(format(\"%ld %*d\", 1, 2, 3));", "format-arguments _(\"%s %s\")"),
        ("function f(s) { s.trim(); switch (s) { case 1: case 1.0: return 1; return 2; } }", "no-effect s.trim(); duplicate-case case 1.0; unreachable-code return 2;"),
        ("function buy(item, unused) { return item; } buy(1);", ""),
        ("echo(format(\"%s: %5.1f%%\", 1)); echo(format(\"%d\", 1, 2)); echo(format(\"100%% of %s\", 1));", "format-arguments \"%s: %5.1f%%\"; format-arguments \"%d\""),
        ("echo(\"Gold: \" + x); chat += \"!\"; echo(\"5\" + x);", "text-addition \"Gold: \" -> @; text-addition \"!\" -> @"),
        ("function f(list, s) { return list.size + s.length + list.size(); }", "uncalled-method size -> (); uncalled-method length -> ()"),
        ("this.item.loadvars(\"a\"); echo(this.item.size + this.items.size);", "uncalled-method size -> ()"),
        ("this.box.size = 1; this.size = 2; echo(this.box.size + this.size);", ""),
        ("const F = 4; if (x & F == F) hide(); if (x & 1 != 0) hide(); if (x == 1 & y == 2) hide(); if ((x & F) == F) hide();", "comparison-in-mask x & F -> (x & F); comparison-in-mask x & 1 -> (x & 1)"),
        ("const ONE = 1; switch (x) { case 1: case \"a\": break; case ONE: case \"A\": case 2: break; }", "duplicate-case case ONE; duplicate-case case \"A\""),
        ("function f() { return; hide(); show(); } function g() { switch (x) { case 1: return; break; } }", "unreachable-code hide();"),
    ]);
}

const SERVER: [(&str, &str); 5] = [
    (
        "scripts/shop.txt",
        "join(\"stock\");\n//#CLIENTSIDE\nfunction buyItem(item, count) { this.price = item * count; greet(); }",
    ),
    (
        "scripts/stock.txt",
        "//#CLIENTSIDE\nfunction onRestock() {}",
    ),
    (
        "weapons/weaponBank.txt",
        "GRAWP001\nREALNAME -Bank\nSCRIPT\n//#CLIENTSIDE\nfunction onCreated() { Vault = this; }\nfunction count() {}\npublic function deposit(sum) { this.total += sum; }\nSCRIPTEND\n",
    ),
    (
        "weapons/weaponMail.txt",
        "GRAWP001\nREALNAME Mail\nSCRIPT\nfunction onActionServerSide() {}\n//#CLIENTSIDE\nSCRIPTEND\n",
    ),
    (
        "world/inn.nw",
        "GLEVNW01\nNPC - 1 1\njoin(\"shop\"); this.costs = 1; function greet() {}\nNPCEND\n",
    ),
];

#[test]
#[rustfmt::skip]
fn other_files() {
    assert_all(&SERVER, None, &[
        ("join(\"shopp\"); join(\"missing\"); join(\"Shop\");", "unknown-class shopp -> shop; unknown-class missing"),
        ("join(\"shop\"); buyItme(1, 2); buyItem(1); buyItem(1, 2); trigger(\"Restock\"); echo(this.pirce);", "unknown-function buyItme -> buyItem; too-few-arguments buyItem; misspelt-name pirce -> price"),
        ("join(\"shop\");\n//#CLIENTSIDE\nbuyItem(1, 2);", ""),
        ("buyItem(1, 2);", "unknown-function buyItem"),
        ("player.join(\"shop\"); buyItem(1, 2);", ""),
        ("findweapon(\"-Bank\").count(); (\"-Bank\").deposit(1); Vault.count();", "private-function count; private-function count"),
        ("function f() { temp.bank = findweapon(\"-Bank\"); temp.bank.depost(1); bank.deposit(); }", "unknown-function depost -> deposit; too-few-arguments deposit"),
        ("findweapon(\"-Bnak\").destroy(); findweapon(\"Elsewhere\").anything();", "unknown-script -Bnak -> -Bank"),
        ("triggerserver(\"gui\", \"-Bank\", 1); triggerserver(\"gui\", \"Mail\", 1);", "missing-handler -Bank"),
        ("this.cost = 1; echo(this.cost @ this.costs);", "misspelt-name costs -> cost"),
        ("join(params[0]); this.cost = 1; echo(this.cost @ this.costs);", ""),
        ("function costs2() {} this.buyer = findplayer(1); this.buyer.depsoit(1); costs();", "unknown-function depsoit -> deposit; unknown-function costs -> costs2"),
    ]);
    assert_eq!(found_with(&SERVER, None), "");
}

#[test]
fn a_file_can_be_replaced_and_removed() {
    let weapon = Input::new("a.gs2", b"join(\"shop\"); buyItem();");
    let class = |text: &'static str| Input::new("scripts/shop.txt", text.as_bytes());
    let warnings = |server: &Server| {
        bytewright::check(weapon.with_server(server), &CompileOptions::default()).warnings
    };
    let mut server = Server::from_iter([weapon, class("function buyItem() {}")]);
    assert_eq!(warnings(&server), 0);
    assert!(!server.insert(class("\n\nfunction buyItem() { }")));
    assert!(server.insert(class("function buyItems() {}")));
    assert_eq!(warnings(&server), 1);
    assert!(server.remove("scripts/shop.txt"));
    assert_eq!(warnings(&server), 0);
}

#[test]
fn compile_does_not_look_up_names() {
    let input = Input::new("a.gs2", b"findplyer(\"a\");");
    assert_eq!(
        bytewright::compile(input, &CompileOptions::default()).warnings,
        0
    );
}

#[test]
fn a_semicolon_is_not_added_where_an_operator_is_missing() {
    let fixed = |source: &str| {
        let report = bytewright::fix(
            Input::new("a.gs2", source.as_bytes()),
            &CompileOptions::default(),
        );
        String::from_utf8(report.output.unwrap().text).unwrap()
    };
    for source in [
        "chat = \"Hi \" getname();",
        "chat = \"Gold: \"\n  format(\"%d\", 3);",
    ] {
        assert_eq!(fixed(source), source);
    }
    assert_eq!(fixed("chat = \"Hi\"\nhide();"), "chat = \"Hi\";\nhide();");
}

#[test]
fn a_script_too_large_for_the_checks_says_so() {
    let source = format!("findplyer(1); /*{}*/", " ".repeat(8 << 20));
    let report = bytewright::check(
        Input::new("a.gs2", source.as_bytes()),
        &CompileOptions::default(),
    );
    assert_eq!(
        Vec::from_iter(report.diagnostics.iter().map(|it| it.code.name)),
        ["unchecked-names"]
    );
}
