//! An editor's questions about GS2. A `‸` marks the cursor in the first file.

use bytewright::Format;
use bytewright::editor::{self, Cursor, File, Language, Site};

const SERVER: [(&str, &str); 4] = [
    (
        "scripts/shop.txt",
        "//#CLIENTSIDE\n// Takes the money.\nfunction buyItem(item, count) { this.price = count; greet(); scheduleevent(1, \"Restock\"); }\nfunction onRestock() {}",
    ),
    (
        "weapons/weaponBank.txt",
        "GRAWP001\nREALNAME -Bank\nSCRIPT\n//#CLIENTSIDE\npublic function deposit(sum) { this.total += sum; }\nfunction buyItem() { this.price = 1; }\nSCRIPTEND\n",
    ),
    (
        "world/inn.nw",
        "GLEVNW01\nNPC - 1 1\njoin(\"shop\"); function greet() { buyItem(1, this.price); }\nNPCEND\nNPC - 2 2\nfunction greet() {}\nNPCEND\n",
    ),
    (
        "Other.gs2",
        "function f(it) { it.secret = 1; isobject(\"Named\"); }",
    ),
];

fn ask<T>(marked: &str, question: impl FnOnce(&dyn Language, Cursor, &[File<'_>]) -> T) -> T {
    let (offset, text) = (marked.find('‸').unwrap() as u32, marked.replace('‸', ""));
    let named = [("Test.gs2", &text[..])].into_iter().chain(SERVER);
    let files = Vec::from_iter(named.map(|(name, text)| File {
        name,
        bytes: text.as_bytes(),
    }));
    question(
        &*editor::language(Format::Gs2, &files),
        Cursor { file: 0, offset },
        &files,
    )
}

/// `file:line:text` for each site.
fn shown(sites: impl IntoIterator<Item = (Site, Option<String>)>, files: &[File<'_>]) -> String {
    let show = |(site, text): (Site, Option<String>)| {
        let File { name, bytes } = files[site.file];
        let line = 1 + bytes[..site.span.start as usize]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        let stem = name.rsplit('/').next().unwrap().split('.').next().unwrap();
        format!(
            "{stem}:{line}:{}",
            text.unwrap_or_else(|| String::from_utf8_lossy(&bytes[site.span.range()]).into())
        )
    };
    Vec::from_iter(sites.into_iter().map(show)).join(" ")
}

#[track_caller]
fn assert_all(
    cases: &[(&str, &str)],
    answer: impl Fn(&str) -> String,
    fits: impl Fn(&str, &str) -> bool,
) {
    let wrong = cases.iter().filter_map(|&(source, expected)| {
        let found = answer(source);
        (!fits(&found, expected))
            .then(|| format!("{source}\n  gives  {found:.300}\n  wanted {expected}"))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[rustfmt::skip]
fn definitions() {
    let answer = |source: &str| ask(source, |it, at, files| shown(it.definitions(at).into_iter().map(|site| (site, None)), files));
    assert_all(&[
        ("join(\"shop\"); BUY‸ITEM(1, 2);", "shop:3:buyItem"),
        ("join(\"shop\"); function buyItem() {}\nbuyItem‸();", "Test:1:buyItem"),
        ("join(\"sh‸op\");", "shop:1:"),
        ("join(\"shop\"); trigger(\"Rest‸ock\");", "shop:4:onRestock"),
        ("join(\"shop\"); echo(this.pr‸ice);", "shop:3:price"),
        ("findweapon(\"-Bank\").dep‸osit(1);", "weaponBank:5:deposit"),
        ("function f(it) { it.dep‸osit(1); }", "weaponBank:5:deposit"),
        ("function f(n) {}\nfunction g(n) {\nreturn temp.‸n; }", "Test:2:n"),
        ("enum Dir {\nUP }\necho(Dir::U‸P);", "Test:2:UP"),
        ("function pay() {}\n//#CLIENTSIDE\nfunction pay() {}\npa‸y();", "Test:3:pay"),
        ("function pay() {}\nfunction f() { if (pa‸y( }", "Test:1:pay"),
        ("new GuiControl(\"Win\") {}\nW‸in.hide();", "Test:1:Win"),
        ("showi‸mg(1, 2, 3, 4);", ""),
    ], answer, |found, expected| found == expected);
}

#[test]
#[rustfmt::skip]
fn renames() {
    let answer = |source: &str| {
        let (source, new) = source.split_once(" => ").unwrap();
        ask(source, |it, at, files| match it.rename(at, new) {
            Ok(edits) => shown(edits.into_iter().map(|edit| (edit.site, Some(edit.text))), files),
            Err(refusal) => format!("refused: {}", refusal.0),
        })
    };
    assert_all(&[
        ("join(\"shop\"); buy‸Item(1, 2); => buy", "Test:1:buy shop:3:buy inn:3:buy"),
        ("join(\"shop\"); function gr‸eet() {} => hello", "Test:1:hello shop:3:hello inn:3:hello"),
        ("join(\"shop\"); echo(this.pr‸ice); => cost", "Test:1:cost shop:3:cost inn:3:cost"),
        ("join(\"shop\"); catchevent(this, \"onAction\", \"onRe‸stock\"); => onRefill", "Test:1:onRefill shop:3:Refill shop:4:onRefill"),
        ("join(\"shop\"); trigger(\"Re‸stock\"); => Refill", "Test:1:Refill shop:3:Refill shop:4:onRefill"),
        ("(\"-Bank\").dep‸osit(1); => payIn", "Test:1:payIn weaponBank:5:payIn"),
        ("function f(‸n) {\nreturn n + temp.N; }\nfunction g(n) {} => size", "Test:1:size Test:2:size Test:2:size"),
        ("enum D‸ir { UP }\necho(Dir.UP + Dir::UP + dir); => Way", "Test:1:Way Test:2:Way Test:2:Way"),
        ("enum Dir { U‸P }\necho(Dir.UP + Dir::UP); => NORTH", "Test:1:NORTH Test:2:NORTH Test:2:NORTH"),
        ("function a() { const ‸N = 1; return N; }\nfunction b() { const N = 2; return N; } => M", "Test:1:M Test:1:M"),
        ("this.‸slots = 1; echo(this.(\"item\" @ i));\nsetstring this.slots,a; => places", "Test:1:places Test:2:places"),
        ("function f() {\ntemp.total = total(); }\nfunction tot‸al() {} => sum", "Test:2:sum Test:3:sum"),
        ("join(\"shop\"); shop::buy‸Item(1, 2);\nhasfunction(\"buyItem\"); => buy", "Test:1:buy Test:2:buy shop:3:buy inn:3:buy"),
        ("function onF‸oo() {}\ncallnpc 0,Foo; => onBar", "Test:1:onBar Test:2:Bar"),
        ("this.‸n = 1; client.n = 2; => max", "Test:1:max"),
        ("join(\"shop\"); function f() { temp.buyItem = buyItem(); } buy‸Item(); => buy", "refused: The `buyItem` in Test.gs2, line 1 may or may not"),
        ("function he‸lp() {} putnpc2(1, 1, \"join test; help();\"); => aid", "refused: A script for `putnpc2`"),
        ("this.‸a = 7; with (this) { this.b = 2; } => b", "refused: `b` is taken"),
        ("this.‸a1 = 7; temp.o = this; echo(temp.o.(\"a\" @ 1)); => b", "refused: Test.gs2, line 1 makes a name at run time"),
        ("new GuiControl(\"Sl‸ot1\") {} (\"Slot\" @ 1).hide(); => Box", "refused: Test.gs2, line 1 makes a name at run time"),
        ("if (playerenters) set got‸key; => haskey", "refused: The use of `gotkey` in Test.gs2, line 1 may be a GS1 flag"),
        ("function onCre‸ated() {} => start", "refused: `onCreated` is a name of the engine"),
        ("join(\"sh‸op\"); => store", "refused: `shop` is the name of a script"),
        ("client.go‸ld = 1; => coins", "refused: `gold` belongs to another object"),
        ("join(\"shop\"); function ‸f() {} => buyItem", "refused: `buyItem` is taken, in shop.txt, line 3"),
        ("function ‸pay() {} => showimg", "refused: `showimg` is a name of the engine"),
        ("function ‸pay() {} => a b", "refused: `a b` is not a name"),
        ("function f(‸a) { return a + b; } => b", "refused: `b` is taken"),
        ("join(\"shop\"); trigger(\"Restock\"); onRe‸stock(); => refill", "refused: Test.gs2, line 1 raises it as an event"),
        ("function ‸pay() {}\nthis.(params[0])(); => give", "refused: Test.gs2, line 2 makes a name at run time"),
        ("this.‸slot1 = 1; echo(this.(\"slot\" @ i)); => first", "refused: Test.gs2, line 1 makes a name at run time"),
        ("this.sec‸ret = 1; => hidden", "refused: The `secret` in Other.gs2, line 1 may or may not"),
        ("new GuiControl(\"Na‸med\") {} => Win", "refused: The `Named` in Other.gs2, line 1 may or may not"),
        ("function ‸pay() {}\nif (pay( => give", "refused: Test.gs2 has `pay` and a syntax error"),
        ("const H = \"Done\"; function onDo‸ne() {} trigger(H); => onOver", "refused: The use of `onDone` in Test.gs2, line 1 names it indirectly"),
        ("function onAction‸Buy() {} => onActionSell", "refused: `onActionBuy` may be raised"),
    ], answer, |found, expected| found == expected || (expected.starts_with("refused") && found.starts_with(expected)));
}

#[test]
#[rustfmt::skip]
fn completions_in_code_that_does_not_parse() {
    let answer = |source: &str| ask(source, |it, at, _| {
        Vec::from_iter(it.completions(at).into_iter().flat_map(|it| it.items).map(|it| it.name)).join(" ")
    });
    let fits = |found: &str, expected: &str| expected.split(' ').all(|word| {
        found.split(' ').any(|it| it == word.trim_start_matches('!')) != word.starts_with('!')
    });
    assert_all(&[
        ("const LIVES = 1; join(\"shop\");\nfunction g(other) {}\nfunction f(amount) { temp.sum = 1; if (‸", "amount sum LIVES f buyItem findplayer setgif while !other !deposit"),
        ("function f(amount) {\n  temp.sum = 1;\n  x = temp.‸\n}\nfunction g(other) {}", "amount sum !other !findplayer"),
        ("join(\"shop\"); this.stock = 1; this.‸", "stock price buyItem chat !total !addrow"),
        ("findweapon(\"-Bank\").‸", "deposit total !buyItem"),
        ("player.ch‸", "chat !addrow"),
        ("function f(list) { list.‸ }", "size add addrow"),
        ("enum Dir { UP, DOWN } x = Dir.‸", "UP DOWN !size"),
        ("enum Dir { UP, DOWN } x = Dir::D‸", "UP DOWN !size"),
        ("x = new Gui‸", "GuiWindowCtrl !findplayer"),
        ("new GuiControl(\"a\") { cli‸", "clientextent"),
        ("function on‸", "onPlayerEnters !findplayer"),
        ("join(\"‸", "shop !inn !weaponBank"),
        ("function onDone() {} scheduleevent(1, \"‸", "Done !onDone"),
        ("‸\n//#CLIENTSIDE\n", "savelog2 !triggerserver"),
        ("//#CLIENTSIDE\n‸", "triggerserver !savelog2"),
        ("message hello he‸", "!findplayer"),
        ("setimgpart a.png, pl‸", "player"),
        ("// a comment ‸", "!findplayer"),
        ("echo(\"a text ‸", "!findplayer"),
    ], answer, fits);
}

#[test]
#[rustfmt::skip]
fn hovers_and_signatures() {
    let hover = |source: &str| ask(source, |it, at, _| it.hover(at).map(|it| format!("{} | {}", it.code, it.note)).unwrap_or_default());
    assert_all(&[
        ("join(\"shop\"); buy‸Item(", "function buyItem(item, count) | Takes the money.\nIn shop.txt."),
        ("const LIVES = 3;\necho(LI‸VES);", "const LIVES = 3; | "),
        ("find‸player(\"a\");", "findplayer(str): obj | A name of the engine."),
        ("save‸log2(1, 2);", "savelog2(str, str) | A name of the engine, on the server only."),
        ("x = a.sub‸string(1);", "substring(start, count) | Built into the language."),
        ("set‸string a,b;", "setstring variable, text; | A GS1 command. In GS2: $1 = @$2"),
        ("x = play‸erx;", "playerx | A GS1 name. In GS2: player.x"),
        ("x = player.ch‸at;\n//#CLIENTSIDE", "chat: str | A member of the engine's TServerPlayer."),
        ("// find‸player", ""),
    ], hover, |found, expected| found == expected);
    let signature = |source: &str| ask(source, |it, at, _| it.signature(at).map(|it| format!("{} {}", it.label(), it.active)).unwrap_or_default());
    assert_all(&[
        ("join(\"shop\"); function f() { buyItem(g(1, \",\"), ‸", "function buyItem(item, count) 1"),
        ("showimg(1, {2, 3}, (4 + ‸", "showimg(int, str, float, float): obj 2"),
        ("echo(format(\"%s\", 1, 2, ‸));", "format(pattern, ...) 1"),
        ("if (playerenters) setimgpart a.png, 1,‸", "setimgpart text, number, number, number, number; 2"),
        ("showimg(1); ‸", ""),
    ], signature, |found, expected| found == expected);
}

#[test]
fn every_question_has_an_answer_at_every_keystroke() {
    let text = "enum E { A }\n/* é */ function f(a) { new GuiControl(\"W\") { x = E::A; }\n  setstring this.a,#v(a); (\"-Bank\").deposit('\"', {1}); }\n//#CLIENTSIDE\ntrigger(\"on\"); join(\"\"); temp.(\"\");";
    for (end, _) in text.char_indices() {
        for source in [
            format!("{}‸", &text[..end]),
            format!("{}‸{}", &text[..end], &text[end..]),
        ] {
            ask(&source, |it, at, files| {
                let sites = [it.definitions(at), it.references(at)].concat();
                assert!(
                    sites
                        .iter()
                        .all(|site| site.span.end as usize <= files[site.file].bytes.len())
                );
                assert!(it.renamable(at).is_ok() || it.rename(at, "other").is_err());
                assert!(
                    it.completions(at)
                        .is_none_or(|found| found.span.end == at.offset)
                );
                assert!(
                    it.hover(at).is_none_or(
                        |found| (found.span.start..=found.span.end).contains(&at.offset)
                    )
                );
                drop((it.signature(at), it.symbols(0)));
            });
        }
    }
}
