//! An interrupt gives a plain message and leaves only whole files.

use crate::sandbox::{SCRIPT, Sandbox, assert_has, messages};
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

fn signal(sandbox: &Sandbox, name: &str, child: &Child) {
    let line = format!("kill -{name} {}", child.id());
    assert!(sandbox.shell(&line).status.success());
}

#[test]
fn a_batch_stops_between_files() {
    let sandbox = Sandbox::new();
    // The warnings fill the pipe, which holds the run up until it has been interrupted.
    for number in 0..300 {
        sandbox.write(format!("in/{number}.gs2"), "if (a = 1) b();\n".repeat(20));
    }
    let mut command = sandbox.command("bytewright compile in -o out");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    signal(&sandbox, "TERM", &child);
    let output = child.wait_with_output().unwrap();
    assert_has(&messages(&output, 130), "interrupted");

    let written = sandbox.files("out");
    assert!(written.len() < 300);
    for name in written {
        assert!(name.ends_with(".gs2bc"), "{name}");
        assert_eq!(
            sandbox.read(format!("out/{name}")),
            sandbox.read("out/0.gs2bc")
        );
    }
}

/// Such a run has no thread that watches for interrupts.
#[test]
fn a_run_on_one_small_file_reports_it_too() {
    for line in ["bytewright compile a.gs2", "gs2test a.gs2"] {
        let sandbox = Sandbox::new();
        sandbox.write("a.gs2", SCRIPT);
        // The run cannot end while its last words wait for room in this stream.
        let (mut reader, mut writer) = UnixStream::pair().unwrap();
        writer.set_nonblocking(true).unwrap();
        while writer.write(b" ").is_ok() {}
        writer.set_nonblocking(false).unwrap();
        let mut child = sandbox
            .command(line)
            .stdout(OwnedFd::from(writer.try_clone().unwrap()))
            .stderr(OwnedFd::from(writer))
            .spawn()
            .unwrap();
        while !sandbox.path("a.gs2bc").exists() {
            assert_eq!(child.try_wait().unwrap(), None);
            thread::sleep(Duration::from_millis(1));
        }
        signal(&sandbox, "INT", &child);

        let mut text = String::new();
        reader.read_to_string(&mut text).unwrap();
        assert_has(text.trim_start(), "interrupted");
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(sandbox.files("."), ["a.gs2", "a.gs2bc"]);
    }
}

#[test]
fn a_run_that_waits_for_its_input_stops() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("bytewright check -");
    command.stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // This is more than a pipe holds, so the program has begun to read.
    let mut input = child.stdin.take().unwrap();
    input.write_all(&vec![b' '; 2 << 20]).unwrap();
    signal(&sandbox, "INT", &child);
    let output = child.wait_with_output().unwrap();
    assert_has(&messages(&output, 130), "interrupted");
}
