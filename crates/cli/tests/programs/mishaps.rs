//! What can go wrong around the programs. Each mishap gives a plain message and no partial output.

use crate::sandbox::{SCRIPT, Sandbox, assert_has, messages};
use std::fs::File;
use std::io::{Read, Seek};
use std::process::Stdio;

#[test]
fn a_missing_input_does_not_stop_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("b.gs2", SCRIPT);
    assert_has(
        &sandbox.run("bytewright compile a.gs2 b.gs2", 1),
        "error[cannot-read]: cannot read `a.gs2`: ",
    );
    assert_eq!(sandbox.files("."), ["b.gs2", "b.gs2bc"]);
}

#[test]
fn gs2test_does_not_make_the_folder_of_its_output() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gs2", SCRIPT);
    let output = sandbox
        .command("gs2test a.gs2 -o missing/a.gs2bc")
        .output()
        .unwrap();
    messages(&output, 1);
    assert_has(
        str::from_utf8(&output.stdout).unwrap(),
        " -> [ERROR] cannot write `missing/a.gs2bc`: ",
    );
    assert_eq!(sandbox.files("."), ["a.gs2"]);
}

#[test]
fn gs2test_refuses_a_listing_that_a_long_string_makes_endless() {
    let sandbox = Sandbox::new();
    let source = format!(
        "const A = \"{}\"; {}",
        "a".repeat(200_000),
        "x = A;".repeat(20_000)
    );
    sandbox.write("a.gs2", source);
    sandbox.run("bytewright compile a.gs2 -o b.gs2bc", 0);
    let output = sandbox.command("gs2test -d b.gs2bc").output().unwrap();
    messages(&output, 1);
    assert_has(
        str::from_utf8(&output.stdout).unwrap(),
        "the listing would be larger than the limit of 128 MiB",
    );
    assert_eq!(sandbox.files("."), ["a.gs2", "b.gs2bc"]);
}

#[test]
fn a_file_past_its_limit_is_refused() {
    let sandbox = Sandbox::new();
    for (command, name) in [
        ("compile", "a.gs2"),
        ("asm", "a.gs2asm"),
        ("disasm", "a.RUN"),
        ("check", "a.unknown"),
    ] {
        File::create(sandbox.path(name))
            .unwrap()
            .set_len((64 << 20) + 1)
            .unwrap();
        assert_has(
            &sandbox.run(&format!("bytewright {command} {name}"), 1),
            "limit of 64 MiB",
        );
    }
}

#[test]
fn an_archive_past_its_limit_is_refused_unread() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sdf", "----------------SOULFU DATA FILE");
    let mut file = File::options()
        .read(true)
        .write(true)
        .open(sandbox.path("a.sdf"))
        .unwrap();
    file.set_len((1 << 30) + 1).unwrap();
    assert_has(
        &sandbox.run("bytewright extract a.sdf", 1),
        "limit of 1 GiB",
    );

    let mut command = sandbox.command("bytewright info -");
    let output = command.stdin(file.try_clone().unwrap()).output().unwrap();
    assert_has(&messages(&output, 1), "limit of 1 GiB");
    assert!(file.stream_position().unwrap() < 1 << 20);
}

#[test]
fn a_mod_is_not_compiled_without_defines_that_cannot_be_read() {
    let sandbox = Sandbox::new();
    sandbox.write("mod/A.SRC", "int Spawn()\n  return(1)\n");
    let defines = File::create(sandbox.path("mod/DEFINE.TXT")).unwrap();
    defines.set_len((64 << 20) + 1).unwrap();
    for line in ["bytewright compile mod", "bytewright compile mod/A.SRC"] {
        assert_has(&sandbox.run(line, 1), "in the mod's DEFINE.TXT: ");
    }
    assert_eq!(sandbox.files("mod"), ["A.SRC", "DEFINE.TXT"]);
}

#[test]
fn an_unchanged_output_is_not_rewritten() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gs2", SCRIPT);
    sandbox.run("bytewright compile a.gs2", 0);
    let output = || {
        File::options()
            .write(true)
            .open(sandbox.path("a.gs2bc"))
            .unwrap()
    };
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    output().set_modified(long_ago).unwrap();
    sandbox.run("bytewright compile a.gs2", 0);
    assert_eq!(output().metadata().unwrap().modified().unwrap(), long_ago);
}

#[test]
fn results_come_in_order_however_many_threads_work() {
    let sandbox = Sandbox::new();
    (0..40).for_each(|number| {
        sandbox.write(
            format!("{number}.gs2"),
            SCRIPT.repeat(number % 7 * 50) + "x = ;",
        )
    });
    assert_eq!(
        sandbox.run("bytewright check -q -j 8 .", 1),
        sandbox.run("bytewright check -q -j 1 .", 1)
    );
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::new();
    (0..3).for_each(|number| {
        sandbox.write(
            format!("{number}.gs2"),
            "echo(\"more than a pipe holds\");".repeat(5000),
        )
    });
    sandbox.run("bytewright compile .", 0);
    let mut child = sandbox
        .command("bytewright disasm .")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    assert_eq!(messages(&child.wait_with_output().unwrap(), 0), "");
}

#[cfg(unix)]
mod unix {
    use super::*;
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    /// A limit on the size of files fails a write half way, as a full disk does.
    #[test]
    fn a_failed_write_leaves_the_old_output() {
        let sandbox = Sandbox::new();
        sandbox.write("a.gs2", SCRIPT);
        sandbox.run("bytewright compile a.gs2", 0);
        let old = sandbox.read("a.gs2bc");
        sandbox.write("a.gs2", "echo(1);".repeat(5000));
        let output = sandbox.shell("ulimit -f 4; exec \"$0\" compile a.gs2");
        assert_has(
            &messages(&output, 1),
            "error[cannot-write]: cannot write `a.gs2bc`: file too large",
        );
        assert_eq!(sandbox.files("."), ["a.gs2", "a.gs2bc"]);
        assert_eq!(sandbox.read("a.gs2bc"), old);
    }

    #[test]
    fn a_read_only_folder_is_reported() {
        let sandbox = Sandbox::new();
        sandbox.write("locked/a.gs2", SCRIPT);
        sandbox.set_mode("locked/a.gs2", 0o644);
        sandbox.set_mode("locked", 0o555);
        let output = sandbox.unprivileged("compile locked");
        sandbox.set_mode("locked", 0o755);
        assert_has(
            &messages(&output, 1),
            "cannot write `locked/a.gs2bc`: permission denied",
        );
        assert_eq!(sandbox.files("locked"), ["a.gs2"]);
    }

    #[test]
    fn a_folder_that_is_also_reached_by_a_link_does_not_clash_with_itself() {
        let sandbox = Sandbox::new();
        sandbox.write("scripts/a.gs2", SCRIPT);
        symlink("scripts", sandbox.path("classes")).unwrap();
        sandbox.run("bytewright compile .", 0);
        assert_eq!(sandbox.files("scripts"), ["a.gs2", "a.gs2bc"]);
    }

    #[test]
    fn a_link_loop_is_reported_and_the_rest_is_done() {
        let sandbox = Sandbox::new();
        sandbox.write("scripts/a.gs2", SCRIPT);
        symlink("..", sandbox.path("scripts/back")).unwrap();
        symlink("self.gs2", sandbox.path("self.gs2")).unwrap();
        let messages = sandbox.run("bytewright compile .", 1);
        assert_has(&messages, "`./scripts/back` is a symbolic link that loops");
        assert_has(
            &messages,
            "cannot read `./self.gs2`: too many levels of symbolic links",
        );
        assert_eq!(sandbox.files("scripts"), ["a.gs2", "a.gs2bc", "back"]);
    }

    #[test]
    fn a_link_to_a_source_does_not_get_it_overwritten() {
        let sandbox = Sandbox::new();
        sandbox.write("a.gs2", SCRIPT);
        symlink("a.gs2", sandbox.path("a.gs2bc")).unwrap();
        assert_has(
            &sandbox.run("bytewright compile a.gs2", 1),
            "it is the input",
        );
        assert_eq!(sandbox.read("a.gs2"), SCRIPT.as_bytes());
    }

    #[test]
    fn a_replaced_output_keeps_its_link_and_its_permissions() {
        let sandbox = Sandbox::new();
        sandbox.write("a.gs2", SCRIPT);
        sandbox.write("live/a.gs2bc", "");
        fs::set_permissions(sandbox.path("live/a.gs2bc"), Permissions::from_mode(0o640)).unwrap();
        symlink("live/a.gs2bc", sandbox.path("a.gs2bc")).unwrap();
        sandbox.run("bytewright compile a.gs2", 0);
        sandbox.run("bytewright check live/a.gs2bc", 0);
        assert!(sandbox.path("a.gs2bc").is_symlink());
        assert_eq!(
            fs::metadata(sandbox.path("a.gs2bc"))
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o640
        );
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use super::*;
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    #[test]
    fn a_full_disk_behind_standard_output_is_reported() {
        let sandbox = Sandbox::new();
        sandbox.write("a.gs2", SCRIPT);
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = sandbox
            .command("bytewright compile a.gs2 -o -")
            .stdout(full)
            .output()
            .unwrap();
        assert_eq!(
            messages(&output, 1),
            "error: cannot write to standard output: no space left on device\n"
        );
    }

    #[test]
    fn large_files_are_not_all_in_memory_at_once() {
        let sandbox = Sandbox::new();
        for number in 0..16 {
            let file = File::create(sandbox.path(format!("{number}.gs2bc"))).unwrap();
            file.set_len(48 << 20).unwrap();
        }
        let output = sandbox.shell("ulimit -v 300000; exec \"$0\" check -j 16 .");
        let messages = messages(&output, 1);
        assert_has(&messages, "Checked 16 files");
        assert!(!messages.contains("memory"), "{messages}");
    }

    #[test]
    fn endless_standard_input_is_refused() {
        let output = Sandbox::new().shell("exec \"$0\" check - < /dev/zero");
        assert_has(&messages(&output, 1), "limit of 64 MiB");
    }

    #[test]
    fn a_name_that_is_not_utf_8_is_kept_and_shown_escaped() {
        let sandbox = Sandbox::new();
        sandbox.write(OsStr::from_bytes(b"caf\xE9\x1b.gs2"), SCRIPT);
        assert_has(
            &sandbox.run("bytewright compile -v .", 0),
            "./caf\\xe9\\x1b.gs2: wrote ./caf\\xe9\\x1b.gs2bc",
        );
        assert!(
            sandbox
                .path(OsStr::from_bytes(b"caf\xE9\x1b.gs2bc"))
                .is_file()
        );
    }
}
