//! No command replaces what cannot be made again, or leaves its work half done.

use crate::sandbox::{SCRIPT, Sandbox, assert_has, messages};

const COMPILERS: [&str; 3] = [
    "bytewright compile -q",
    "bytewright compile --compat",
    "gs2test",
];

/// Asserts that `line` refuses to replace `output` for this reason, and does so with `--force`.
#[track_caller]
fn assert_needs_force(sandbox: &Sandbox, line: &str, output: &str, reason: &str) {
    let old = sandbox.read(output);
    let refused = sandbox.command(line).output().unwrap();
    let said = messages(&refused, 1) + str::from_utf8(&refused.stdout).unwrap();
    assert_has(&said, &format!("refusing to replace `{output}`: "));
    assert_has(&said, reason);
    assert_eq!(sandbox.read(output), old);
    sandbox.run(&format!("{line} --force"), 0);
    assert_ne!(sandbox.read(output), old);
    sandbox.write(output, old);
}

#[test]
fn an_empty_program_does_not_replace_code() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", SCRIPT);
    sandbox.run("bytewright compile a.txt", 0);
    let refuses = |line: &str, reason| assert_needs_force(&sandbox, line, "a.gs2bc", reason);
    for (source, reason) in [
        (
            "GRAWP001\nREALNAME a\nBYTECODE a.gs2bc\n",
            "`BYTECODE` line makes the server load `a.gs2bc`",
        ),
        (
            "GRAWP001\nREALNAME a\nSCRIPT\nSCRIPTEND\n",
            "the new program is empty",
        ),
        ("", "the new program is empty"),
        ("// hide();\nconst A = 1;\n", "the new program is empty"),
    ] {
        sandbox.write("a.txt", source);
        COMPILERS
            .iter()
            .for_each(|compiler| refuses(&format!("{compiler} a.txt"), reason));
    }
    sandbox.write("a.txt", format!("{SCRIPT}//#CLIENTSIDE\n"));
    refuses("bytewright compile a.txt", "the new program is empty");
    sandbox.write("a.gs2asm", ".format gs2 1\n");
    refuses("bytewright asm a.gs2asm", "the new program is empty");
}

#[test]
fn compiling_keeps_the_header_of_the_old_output_with_a_new_key() {
    for compiler in COMPILERS.into_iter().chain(["bytewright compile --force"]) {
        let sandbox = Sandbox::new();
        sandbox.write("a.gs2", "x = 1;");
        sandbox.run("bytewright compile a.gs2 --header weapon,Bow,Long", 0);
        let old = sandbox.read("a.gs2bc");
        assert_has(&sandbox.run("bytewright compile a.gs2", 0), "is unchanged");

        sandbox.write("a.gs2", "x = 2;");
        sandbox.run(&format!("{compiler} a.gs2"), 0);
        let new = sandbox.read("a.gs2bc");
        assert_eq!(
            new,
            sandbox.stdout("bytewright compile a.gs2 --header weapon,Bow,Long -o -")
        );
        assert_ne!(new[..30], old[..30]);

        sandbox.run("bytewright compile a.gs2 --header class,door", 0);
        assert!(sandbox.read("a.gs2bc")[2..].starts_with(b"class,door,1,"));
    }
}

#[test]
fn a_header_that_cannot_be_taken_over_is_not_dropped() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gs2", SCRIPT);
    let bare = sandbox.stdout("bytewright compile a.gs2 -o -");
    sandbox.write("a.gs2bc", &bare);
    sandbox.run("bytewright disasm a.gs2bc -o a.gs2asm", 0);
    sandbox.run("bytewright compile a.gs2 --header weapon,Bow", 0);
    assert_needs_force(
        &sandbox,
        "bytewright asm a.gs2asm",
        "a.gs2bc",
        "network header",
    );

    sandbox.write("a.gs2bc", [b"\xAC\x00\x03Bow", &bare[..]].concat());
    assert_needs_force(
        &sandbox,
        "bytewright compile a.gs2",
        "a.gs2bc",
        "network header",
    );
}

#[test]
fn recovered_source_does_not_replace_the_function_that_it_lacks() {
    let gs2 = "function good() { a(); }\nfunction odd() { x = 1 + 2; }\n";
    let soulfu = "int Good()\n  return(1)\nint Odd()\n  return(2 + 3)\n";
    for (source, text, bytecode, push, compilers) in [
        (
            "a.gs2",
            gs2,
            "a.gs2bc",
            "| OP_TYPE_NUMBER 2",
            &COMPILERS[..],
        ),
        (
            "a.gs2",
            "function f() {}\nw = 0;\nx = 1 + 2;\n",
            "a.gs2bc",
            "| OP_TYPE_NUMBER 2",
            &COMPILERS,
        ),
        ("A.SRC", soulfu, "A.RUN", "| PUSH 3", &COMPILERS[..1]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(source, text);
        sandbox.run(&format!("bytewright compile {source}"), 0);
        // No source gives an addition whose operands are missing.
        let listing = sandbox.stdout(&format!("bytewright disasm {bytecode}"));
        let listing = String::from_utf8(listing).unwrap();
        assert_has(&listing, push);
        let add = if source == "A.SRC" {
            "| ADD"
        } else {
            "| OP_ADD"
        };
        sandbox.write("patch", listing.replace(push, add));
        sandbox.run(&format!("bytewright asm patch -o {bytecode}"), 0);

        sandbox.run(
            &format!("bytewright decompile {bytecode} -o {source} --force"),
            1,
        );
        for compiler in compilers {
            let line = format!("{compiler} {source}");
            assert_needs_force(&sandbox, &line, bytecode, "cannot be decompiled");
        }
        sandbox.write("patch", listing);
        sandbox.run(&format!("bytewright asm patch -o {bytecode}"), 0);
    }
}

#[test]
fn a_closed_pipe_stops_neither_writing_nor_checking() {
    let run_unread = |sandbox: &Sandbox, line: &str, status| {
        let (_, writer) = std::io::pipe().unwrap();
        messages(
            &sandbox.command(line).stdout(writer).output().unwrap(),
            status,
        );
    };
    for (line, folder, files) in [
        ("gs2test in", "in", 40),
        ("gs2test -d code", "code", 40),
        ("bytewright compile --json -j 1 in", "in", 40),
        ("bytewright compile --json -j 4 in -o out", "out", 20),
        ("bytewright decompile --json code -o out", "out", 20),
    ] {
        let sandbox = Sandbox::new();
        (0..20).for_each(|number| sandbox.write(format!("in/{number}.gs2"), SCRIPT));
        sandbox.run("bytewright compile in -o code", 0);
        run_unread(&sandbox, line, 0);
        assert_eq!(sandbox.files(folder).len(), files, "{line}");

        sandbox.write("in/last.gs2", "x = ;");
        run_unread(&sandbox, "bytewright check --json in", 1);
    }
}

#[cfg(unix)]
mod unix {
    use super::*;
    use crate::sandbox::NOBODY;
    use std::fs;
    use std::os::unix::fs::{MetadataExt, chown};

    fn with_linked_output() -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("in/a.gs2", SCRIPT);
        sandbox.run("bytewright compile in", 0);
        fs::hard_link(sandbox.path("in/a.gs2bc"), sandbox.path("live")).unwrap();
        sandbox
    }

    #[test]
    fn every_hard_link_gets_the_new_code() {
        let sandbox = with_linked_output();
        for (compiler, statements) in COMPILERS.into_iter().zip([50, 1, 20]) {
            sandbox.write("in/a.gs2", "x = 1;".repeat(statements));
            sandbox.run(&format!("{compiler} in/a.gs2"), 0);
            assert_eq!(
                sandbox.read("live"),
                sandbox.stdout("bytewright compile in -o -")
            );
        }
    }

    #[test]
    fn a_failed_write_leaves_a_linked_output_as_it_was() {
        let sandbox = with_linked_output();
        let old = sandbox.read("live");
        sandbox.write("in/a.gs2", "echo(1);".repeat(5000));
        let output = sandbox.shell("ulimit -f 4; exec \"$0\" compile in");
        assert_has(&messages(&output, 1), "file too large");
        assert_eq!(sandbox.read("live"), old);
    }

    #[test]
    fn two_outputs_that_are_one_file_do_not_overwrite_each_other() {
        let sandbox = with_linked_output();
        let old = sandbox.read("live");
        fs::rename(sandbox.path("live"), sandbox.path("in/b.gs2bc")).unwrap();
        sandbox.write("in/b.gs2", "x = 2;");
        assert_has(
            &sandbox.run("bytewright compile -j 1 in", 1),
            "hard links to one file",
        );
        assert_eq!(sandbox.read("in/a.gs2bc"), old);
    }

    #[test]
    fn a_link_that_cannot_be_kept_is_reported() {
        let sandbox = with_linked_output();
        sandbox.write("in/a.gs2", "x = 2;");
        sandbox.set_mode("in/a.gs2", 0o644);
        sandbox.set_mode("in/a.gs2bc", 0o444);
        sandbox.set_mode("in", 0o777);
        let said = messages(&sandbox.unprivileged("compile in"), 0);
        assert_has(
            &said,
            "warning[output-detached]: `in/a.gs2bc` was replaced, but its other hard links",
        );
        assert_eq!(
            sandbox.read("in/a.gs2bc"),
            sandbox.stdout("bytewright compile in -o -")
        );
    }

    #[test]
    fn the_owner_is_kept_or_its_change_reported() {
        let sandbox = Sandbox::new();
        if !sandbox.is_superuser() {
            return eprintln!("skipped: only the superuser can give a file away");
        }
        let output = sandbox.path("in/a.gs2bc");
        let owner = || {
            fs::metadata(&output)
                .map(|file| (file.uid(), file.gid()))
                .unwrap()
        };
        sandbox.write("in/a.gs2", "x = 1;");
        sandbox.run("bytewright compile in", 0);
        chown(&output, Some(1234), Some(5678)).unwrap();
        sandbox.write("in/a.gs2", "x = 2;");
        assert_has(&sandbox.run("bytewright compile in", 0), "wrote");
        assert_eq!(owner(), (1234, 5678));

        sandbox.set_mode("in", 0o777);
        sandbox.set_mode("in/a.gs2", 0o644);
        for (mode, expected) in [(0o666, (1234, 5678)), (0o644, (NOBODY, NOBODY))] {
            sandbox.set_mode("in/a.gs2bc", mode);
            sandbox.write("in/a.gs2", format!("x = {mode};"));
            let said = messages(&sandbox.unprivileged("compile in"), 0);
            assert_eq!(owner(), expected);
            assert_eq!(
                said.contains("another owner"),
                expected.0 == NOBODY,
                "{said}"
            );
            assert_eq!(
                fs::read(&output).unwrap(),
                sandbox.stdout("bytewright compile in -o -")
            );
            assert_eq!(sandbox.files("in"), ["a.gs2", "a.gs2bc"]);
        }
    }
}
