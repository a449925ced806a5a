//! A server's folder is read as the server reads it.

use crate::sandbox::{SCRIPT, Sandbox, assert_has, messages};

const OPTIONS: &str = "server/config/serveroptions.txt";

/// Which of the two calls is GS2 depends on `gs2default`.
const TWO_PARTS: &str = "//#CLIENTSIDE\nfirst();\n//#GS1\n//#GS2\nlast();\n";

fn compiled(sandbox: &Sandbox, source: &str) -> Vec<u8> {
    sandbox.write("alone.gs2", source);
    sandbox.stdout("bytewright compile alone.gs2 -o -")
}

#[test]
fn gs2default_comes_from_the_options_however_they_are_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("server/scripts/door.txt", TWO_PARTS);
    let (first, last) = (
        compiled(&sandbox, "first();"),
        compiled(&sandbox, "last();"),
    );
    let utf16 = "\u{FEFF}gs2default = true"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    for (options, expected) in [
        (&b"name = Inn\r\ngs2default = true\r\n"[..], &first),
        (b"\xEF\xBB\xBF GS2Default=1 # since May\x1A", &first),
        (&utf16.collect::<Vec<_>>(), &first),
        (b"gs2default = false\n", &last),
        (b"gs2default = yes\n", &last),
        (b"#gs2default = true\nnogs2default = true\n", &last),
    ] {
        sandbox.write(OPTIONS, options);
        let output = sandbox.stdout("bytewright compile server/scripts/door.txt -o -");
        assert_eq!(&output, expected, "{}", options.escape_ascii());
    }
    sandbox.write(OPTIONS, "n\0a\0m\0e\0=\0x\0");
    assert_has(
        &sandbox.run("bytewright check server", 1),
        "in the server's options: ",
    );
}

#[test]
fn the_server_is_found_from_any_place_in_it_or_above_it() {
    let sandbox = Sandbox::new();
    sandbox.write(OPTIONS, "gs2default = false\n");
    sandbox.write(
        "server/scripts/door.txt",
        "//#CLIENTSIDE\nsay2 Hello there;\n",
    );
    sandbox.write("outside/door.txt", "//#CLIENTSIDE\nx = ;\n");
    sandbox.write("modern/config/serveroptions.txt", "gs2default = true\n");
    sandbox.write("modern/scripts/door.txt", SCRIPT);
    let (empty, script) = (compiled(&sandbox, ""), compiled(&sandbox, SCRIPT));
    for (folder, path) in [
        (".", "server/scripts/door.txt"),
        (".", "server/scripts"),
        (".", "outside/../server/scripts/"),
        ("server/scripts", "door.txt"),
        ("server/scripts", "."),
        ("server/config", "../scripts/door.txt"),
    ] {
        let mut command = sandbox.command(&format!("bytewright compile {path} -o -"));
        let output = command.current_dir(sandbox.path(folder)).output().unwrap();
        messages(&output, 0);
        assert_eq!(output.stdout, empty, "{path} in {folder}");
    }
    sandbox.run("bytewright check server/../outside/door.txt", 1);
    sandbox.run("bytewright compile . -o out", 1);
    assert_eq!(sandbox.read("out/server/scripts/door.gs2bc"), empty);
    assert_eq!(sandbox.read("out/modern/scripts/door.gs2bc"), script);
}

#[test]
fn what_holds_no_scripts_is_passed_over_unless_it_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(OPTIONS, "gs2default = true\n");
    for name in [
        "execscripts/readme.txt",
        "Documents/old/guide.txt",
        "logs/scriptlog.txt",
        "serverflags.txt",
        "world/readme.txt",
    ] {
        sandbox.write(format!("server/{name}"), "if (created) { x = *PARM0; }\n");
    }
    sandbox.write("server/world/logs/door.txt", SCRIPT);
    sandbox.write("server/scripts/blank.txt", "");
    assert_has(
        &sandbox.run("bytewright compile server -o out", 0),
        "skipped 6 files",
    );
    assert_eq!(
        sandbox.files("out"),
        ["scripts/blank.gs2bc", "world/logs/door.gs2bc"]
    );
    sandbox.run("bytewright check server/world", 0);
    sandbox.run("bytewright check server/execscripts", 1);
    sandbox.run("bytewright check server server/execscripts/readme.txt", 1);
}

#[cfg(unix)]
#[test]
fn links_and_private_folders_do_not_hide_the_server() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::new();
    sandbox.write(OPTIONS, "gs2default = false\n");
    sandbox.write("server/scripts/door.txt", "//#CLIENTSIDE\nx = ;\n");
    sandbox.write("shared/door.txt", "//#CLIENTSIDE\nx = ;\n");
    sandbox.write("server/accounts/Alice.txt", "GRACC001\n");
    symlink("server/scripts", sandbox.path("classes")).unwrap();
    symlink("../shared", sandbox.path("server/world")).unwrap();
    sandbox.run("bytewright check classes server/world", 0);
    sandbox.run("bytewright check shared", 1);

    assert!(
        sandbox
            .shell("chmod -R a+rX server shared")
            .status
            .success()
    );
    sandbox.set_mode("server/accounts", 0);
    let output = sandbox.unprivileged("check server");
    sandbox.set_mode("server/accounts", 0o755);
    messages(&output, 0);
}

#[test]
fn a_bare_header_gives_each_weapon_and_class_its_own_name() {
    let sandbox = Sandbox::new();
    sandbox.write(OPTIONS, "gs2default = true\n");
    let code = format!("//#CLIENTSIDE\n{SCRIPT}");
    for (name, before, after) in [
        (
            "weapons/weapon-Bow.txt",
            "GRAWP001\nREALNAME -Bow\nSCRIPT\n",
            "SCRIPTEND\n",
        ),
        ("scripts/door.txt", "", ""),
        ("scripts/gate.txt", "", ""),
        (
            "npcs/npcKeeper.txt",
            "GRNPC001\nNPCSCRIPT\n",
            "NPCSCRIPTEND\n",
        ),
        ("world/inn.nw", "GLEVNW01\nNPC - 1 1\n", "NPCEND\n"),
        ("world/wave.gani", "GANI0001\nSCRIPT\n", "SCRIPTEND\n"),
    ] {
        sandbox.write(format!("server/{name}"), [before, &code, after].concat());
    }
    sandbox.run("bytewright compile --header server -o out", 0);
    for (name, header) in [
        ("weapons/weapon-Bow", "weapon,-Bow,1,"),
        ("scripts/door", "class,door,1,"),
        ("scripts/gate", "class,gate,1,"),
    ] {
        let output = sandbox.read(format!("out/{name}.gs2bc"));
        assert!(output[2..].starts_with(header.as_bytes()), "{name}");
    }
    for name in ["npcs/npcKeeper", "world/inn.npc1", "world/wave"] {
        assert_eq!(
            sandbox.read(format!("out/{name}.gs2bc")),
            compiled(&sandbox, SCRIPT)
        );
    }
    assert_eq!(
        sandbox.stdout("bytewright compile --header server/scripts/door.txt -o -"),
        sandbox.read("out/scripts/door.gs2bc")
    );
    assert_has(
        &sandbox.run("bytewright compile --header server/world/inn.nw", 1),
        "bad-header",
    );
}

#[test]
fn many_findings_in_levels_give_one_overview_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    for number in 0..300 {
        let script = format!("this.a{} == 1;", number % 150);
        let level = format!("GLEVNW01\nNPC - 1 1\n{script}\nNPCEND\nNPC - 1 1\nf(;\nNPCEND\n");
        sandbox.write(format!("world/{number:03}.nw"), level);
    }
    let messages = |flags: &str| {
        let mut command = sandbox.command(&format!("bytewright check world {flags}"));
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let overview = messages("-j 1");
    assert_eq!(overview, messages("-j 8"));
    assert_eq!(overview.matches("warning[no-effect]").count(), 1);
    for part in [
        "has 2 copies, in 2 levels",
        "the like in 298 more places",
        "has 300 copies, in 300 levels",
        "300 failed, 300 errors, 300 warnings",
    ] {
        assert!(overview.contains(part), "{part} is not in {overview}");
    }
    assert_eq!(messages("--output-format concise").lines().count(), 601);
}
