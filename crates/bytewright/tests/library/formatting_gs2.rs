//! `format` on GS2 and GS1, and on the files that hold them.

use bytewright::{CompileOptions, FormatOptions, Formatted, Input, Report};

fn report(name: &str, file: &[u8]) -> Report<Formatted> {
    let mut options = FormatOptions::default();
    options.line_width = 40;
    bytewright::format(Input::new(name, file), &options)
}

#[track_caller]
fn check_file(name: &str, old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) {
    for text in [old.as_ref(), new.as_ref()] {
        let report = report(name, text);
        assert_eq!(report.diagnostics, [], "{}", text.escape_ascii());
        assert_eq!(
            report.output.unwrap().text.escape_ascii().to_string(),
            new.as_ref().escape_ascii().to_string()
        );
    }
}

/// Each old text gives the new one, and a line end.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (old, new) in cases {
        check_file("a.gs2", old, format!("{new}\n"));
    }
}

#[test]
fn tokens_are_spaced_and_keep_their_spelling() {
    check(&[
        (
            "a=( 0x1F+.50 )*-b [ 1,2 ] ;",
            "a = (0x1F + .50) * -b[1, 2];",
        ),
        (
            "a:=b=<'c'?@ d:e SPC\"\\t\";",
            "a := b =< 'c' ? @d : e SPC \"\\t\";",
        ),
        ("a=- -b+ + +c- --d;e ++;", "a = - -b + + +c - --d;\ne++;"),
        (
            "a=b in| -1,2 |&&c in<1,2>;",
            "a = b in |-1, 2| && c in <1, 2>;",
        ),
        (
            "this.1=a . in.( b )+5.+c. 2;",
            "this.1 = a.in.(b) + 5. + c. 2;",
        ),
        ("a=new [1] [2];b=new C ( );", "a = new[1][2];\nb = new C();"),
        ("a=SPC b;return(int (a));", "a = SPC b;\nreturn (int(a));"),
    ]);
}

#[test]
fn statements_get_a_line_each() {
    check(&[
        (
            "public function a.b(c)\n{\n\nd();\n\n\n\ne()\n\n};",
            "public function a.b(c) {\n  d();\n\n  e()\n};",
        ),
        (
            "if(a){}\nelseif(b)\nc();else\nif(d){e;}else f;",
            "if (a) {} elseif (b) c();\nelse if (d) {\n  e;\n} else f;",
        ),
        (
            "for(;;)for(a:b)c;while(d);",
            "for (;;)\n  for (a : b) c;\nwhile (d);",
        ),
        (
            "x:do{break x;}while(a);",
            "x: do {\n  break x;\n} while (a);",
        ),
        (
            "switch(a){case 1:case 2:{b;}default:c;}",
            "switch (a) {\n  case 1:\n  case 2: {\n    b;\n  }\n  default:\n    c;\n}",
        ),
        (
            "enum A{B=1,C}new D(e){f=1;}",
            "enum A {\n  B = 1,\n  C\n}\nnew D(e) {\n  f = 1;\n}",
        ),
        (
            "a(1,function(b){c;},2);",
            "a(1, function (b) {\n  c;\n}, 2);",
        ),
    ]);
}

#[test]
fn long_lines_break_at_the_loosest_place() {
    check(&[
        (
            "if(first_thing==1&&second_thing==2&&third)go();",
            "if (first_thing == 1 &&\n    second_thing == 2 &&\n    third)\n  go();",
        ),
        (
            "a=\"some words\"@name@\"more words\"@count+1@\".\";",
            "a = \"some words\" @ name @ \"more words\" @\n    count + 1 @ \".\";",
        ),
        (
            "some.function_name(first_one,second_one,3);",
            "some.function_name(\n  first_one, second_one, 3\n);",
        ),
        (
            "f(the_first_argument,the_second_argument,3);",
            "f(\n  the_first_argument,\n  the_second_argument,\n  3\n);",
        ),
        (
            "a={1000,2000,3000,4000,5000,6000,7000,8000};",
            "a = {\n  1000, 2000, 3000, 4000, 5000, 6000,\n  7000, 8000\n};",
        ),
        ("a=\n1+\n2;", "a = 1 + 2;"),
    ]);
}

#[test]
fn a_table_keeps_its_rows() {
    check(&[
        (
            "a={1,2,\n3,4, // b\n\n5};",
            "a = {\n  1, 2,\n  3, 4, // b\n\n  5\n};",
        ),
        ("f({\n{1,2},\n{3,4}});", "f({\n  {1, 2},\n  {3, 4}\n});"),
    ]);
}

#[test]
fn comments_stay_where_they_were() {
    check(&[
        (
            "a;   // b  \n   // c\nd;/* e */",
            "a; // b\n// c\nd; /* e */",
        ),
        (
            "if(a)// b\n{// c\nd;\n// e\n}",
            "if (a) // b\n{ // c\n  d;\n  // e\n}",
        ),
        (
            "if(a){}// b\nelse{/* c */}",
            "if (a) {} // b\nelse { /* c */ }",
        ),
        (
            "switch(a){\n// b\ncase 1:c;\n // d\ncase 2:}",
            "switch (a) {\n  // b\n  case 1:\n    c;\n    // d\n  case 2:\n}",
        ),
        ("for(// a\n;b;);", "for ( // a\n    ; b;);"),
        (
            "if(a)/* a long remark */f(b,c,d,e,f,g);",
            "if (a) /* a long remark */ f(b, c, d, e, f, g);",
        ),
        (
            "a=1;    // b\n        // c\n// d\ne;",
            "a = 1; // b\n       // c\n// d\ne;",
        ),
        ("f(a,// b\nc/* d */);", "f(\n  a, // b\n  c /* d */\n);"),
        (
            "{\n/* a\n* b\n*/\n/* c\n d */\ne;}",
            "{\n  /* a\n   * b\n   */\n  /* c\n d */\n  e;\n}",
        ),
    ]);
}

#[test]
fn a_silenced_line_is_neither_split_nor_joined() {
    let allow = "// bytewright: allow(no-effect)";
    let warnings = |text: &str| {
        let input = Input::new("a.gs2", text.as_bytes());
        bytewright::check(input, &CompileOptions::default())
            .diagnostics
            .len()
    };
    for (old, new) in [
        ("1==2;3==4; ALLOW", "1 == 2; 3 == 4; ALLOW"),
        (
            "ALLOW\nif(1){1==2;}\n3==4;",
            "ALLOW\nif (1) {1 == 2;}\n3 == 4;",
        ),
        ("if(1)\n1==2; ALLOW", "if (1)\n  1 == 2; ALLOW"),
    ] {
        let [old, new] = [old, new].map(|text| text.replace("ALLOW", allow));
        check(&[(&old, &new)]);
        assert_eq!(warnings(&old), warnings(&new));
        assert!(warnings(&new) < warnings(&new.replace(allow, "")));
    }
}

#[test]
fn gs1_text_stays_byte_for_byte() {
    check(&[
        (
            "if(playerenters){message  a ,b #v(1+2) // c ;hide ;}",
            "if (playerenters) {\n  message  a ,b #v(1+2) // c ;\n  hide;\n}",
        ),
        ("showimg  1 , a.png ,x+1, y;", "showimg 1, a.png ,x + 1,y;"),
        (
            "if(strequals(#c,a+b)){message hi}",
            "if (strequals(#c,a+b)) {message hi}",
        ),
        ("{hide;say2 a#b\n   b }", "{\n  hide;\n  say2 a#b\n   b }"),
        ("a=( strlen(b+c) )+1;", "a = (strlen(b+c)) + 1;"),
        (
            "setcharprop#2,#c;hurt ,1;hurt,1;",
            "setcharprop#2,#c;\nhurt ,1;\nhurt,1;",
        ),
        (
            "message (a,b);play (\"a\",b);",
            "message (a,b);\nplay(\"a\", b);",
        ),
        ("message+1;message=1;", "message+1;\nmessage = 1;"),
    ]);
    check_file("a.gs2", "hide;message a ", "hide;\nmessage a ");
}

#[test]
fn each_half_is_formatted_if_it_is_gs2() {
    let client = |server: &str| format!("{server}//#CLIENTSIDE\nb=1;\n//#GS1\nif(c)hide;");
    let tidy = |server: &str| format!("{server}//#CLIENTSIDE\nb = 1;\n//#GS1\nif (c) hide;\n");
    check_file("a.txt", client("a=1;\n\n\n"), tidy("a = 1;\n\n"));
    check_file("a.txt", client("a=1;  "), tidy("a = 1;  "));
    check_file("a.txt", client("return\na@b;\n"), tidy("return a @ b;\n"));
    for javascript in [
        "let a=1\n",
        "a=/ +/;\n",
        "a=`b  c`;\n",
        "function f(){return\n1;}\n",
        "a=b=>b+1;\n",
        "new A()\n{b=1;}\n",
        "say `a;b+c;say d`;\n",
    ] {
        check_file("a.txt", client(javascript), tidy(javascript));
    }
}

#[test]
fn only_the_scripts_of_a_file_change() {
    for (name, before, after) in [
        (
            "weapon-a.txt",
            "GRAWP001\nREALNAME  a=b \nSCRIPT\n",
            "SCRIPTEND\n\n\n",
        ),
        ("npca.txt", "GRNPC001\nNAME a\nNPCSCRIPT\n", "NPCSCRIPTEND"),
        ("a.gani", "GANI0001\nSPRITE  1\nSCRIPT\n", "SCRIPTEND\n"),
        (
            "a.nw",
            "GLEVNW01\nNPC - 1 2\n\n\nNPCEND\nNPC - 1  2\n",
            "NPCEND\nSIGN 1 2\na=b;\nSIGNEND\n",
        ),
    ] {
        let file = |code| format!("{before}{code}{after}");
        check_file(name, file("  a=1;b=2;\n\n"), file("a = 1;\nb = 2;\n"));
        for word in ["SCRIPTEND", "NPCEND", "NPCSCRIPTEND"] {
            let file = |code: &str| format!("{before}{}{after}", code.replace('W', word));
            check_file(name, file("if(a){W}\n"), file("if (a) {W}\n"));
        }
    }
    let from_editor = b"//#CLIENTSIDE\xA7a=1;\xA7b=2;";
    check_file("a.gs2", from_editor, from_editor);
}

#[test]
fn encoding_and_line_ends_are_kept() {
    let (old, new) = (
        "\n{a=\"é\";\n\n\nb;}// c\n",
        "{\n  a = \"é\";\n\n  b;\n} // c\n",
    );
    let forms: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\r\n").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| {
            Vec::from_iter(
                format!("\u{FEFF}{text}")
                    .encode_utf16()
                    .flat_map(u16::to_le_bytes),
            )
        },
    ];
    for form in forms {
        check_file("a.gs2", form(old), form(new));
    }
    check_file("a.gs2", "a=\r1;\n", "a = 1;\n");
    check_file("a.gs2", "a;b;\r\nc;d;\n", "a;\r\nb;\r\nc;\nd;\n");
}

#[test]
fn a_syntax_error_or_a_change_of_the_references_bytes_gives_no_text() {
    for (source, code) in [
        ("a=(1;", "unclosed-bracket"),
        // The reference reads one string here, from the first quote to the last.
        ("a=\"b\\\\\";c=1; //\"\n;", "not-formatted"),
    ] {
        let report = report("a.gs2", source.as_bytes());
        assert_eq!(
            (report.output, report.diagnostics[0].code.name),
            (None, code)
        );
    }
}

#[test]
fn the_servers_setting_says_what_is_gs2() {
    let (file, mut options) = (b"//#CLIENTSIDE\nodd text;\n", FormatOptions::default());
    assert!(!bytewright::format(Input::new("a.txt", file), &options).is_ok());
    options.gs2_default = Some(false);
    let report = bytewright::format(Input::new("a.txt", file), &options);
    assert!(!report.output.unwrap().changed);
}

#[test]
fn long_chains_and_deep_nesting_fit_a_small_stack() {
    let chain =
        |first: &str, link: &str, last: &str| format!("{first}{}{last}", link.repeat(20_000));
    let nest = |open: &str, close: &str, depth| {
        format!("a={}1{};", open.repeat(depth), close.repeat(depth))
    };
    let sources = [
        chain("a=b", "@c", ";"),
        chain("a", ".b(c,d)", ";"),
        chain("a=", "b?c:", "d;"),
        chain("if(a)b;", "else if(a)b;", ""),
        chain("a", "/*b*/", ";"),
        nest("f(a,", ")", 250),
        nest("{", "}", 250),
        nest("(a||b&&c@d+", ")", 250),
        nest("function(){return ", ";}", 250),
    ];
    let work = move || {
        for source in sources {
            let report = report("a.gs2", source.as_bytes());
            assert!(
                report.output.is_some_and(|it| it.changed),
                "{}",
                &source[..20]
            );
        }
    };
    // Frames are several times larger without optimisation.
    let stack = if cfg!(debug_assertions) {
        4 << 20
    } else {
        1 << 20
    };
    let thread = std::thread::Builder::new().stack_size(stack);
    thread.spawn(work).unwrap().join().unwrap();
}
