//! Replays the files in `sessions/`. To add a test, add a file.
//!
//! A line `-- NAME --` starts a file to create, and a line `$ COMMAND` a command. What follows a
//! command is its standard output, then its standard error after `! `, then `[exit N]` unless that
//! is 0. A line that starts with `## ` is a remark.
//!
//! A command is one of the programs, perhaps with `< FILE`, `> FILE` and `2> FILE`, or one of
//! `ls FOLDER`, `cat FILE`, `grep TEXT FILE`, `cmp A B`, `cp FROM TO`, `truncate FILE LENGTH` and
//! `replace FILE OLD NEW`. In those, `@/` is the folder of the crates.

use crate::sandbox::Sandbox;
use snapbox::Data;
use std::fs::{self, File};
use std::path::Path;

#[test]
fn sessions_replay_as_recorded() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs/sessions");
    let paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!paths.is_empty());
    std::thread::scope(|scope| {
        for path in &paths {
            scope.spawn(move || compare(path));
        }
    });
}

fn compare(path: &Path) {
    let recorded = fs::read_to_string(path).unwrap();
    let replayed = replay(&recorded);
    if cfg!(windows) {
        let unify = |text: &str| {
            text.replace("\\\\", "/")
                .replace('\\', "/")
                .replace(".exe", "")
        };
        assert_eq!(unify(&replayed), unify(&recorded));
    } else {
        snapbox::assert_data_eq!(replayed, Data::read_from(path, None).raw());
    }
}

fn replay(recorded: &str) -> String {
    let file_name = |line: &str| Some(line.strip_prefix("-- ")?.strip_suffix(" --")?.to_owned());
    let starts_step = |line: &&str| {
        line.starts_with("$ ") || line.starts_with("## ") || file_name(line).is_some()
    };
    let sandbox = Sandbox::new();
    let mut replayed = String::new();
    let mut lines = recorded.lines().peekable();
    while let Some(line) = lines.next() {
        let body: String = std::iter::from_fn(|| lines.next_if(|line| !starts_step(line)))
            .flat_map(|line| [line, "\n"])
            .collect();
        replayed += &format!("{line}\n");
        if let Some(command) = line.strip_prefix("$ ") {
            replayed += &execute(&sandbox, command);
            if lines.peek().is_some_and(|next| next.starts_with("## ")) {
                replayed.push('\n');
            }
        } else {
            file_name(line).inspect(|name| sandbox.write(name, &body));
            replayed += &body;
        }
    }
    replayed
}

fn execute(sandbox: &Sandbox, line: &str) -> String {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../");
    let words: Vec<_> = shlex::split(line)
        .unwrap()
        .iter()
        .map(|word| word.replace("@/", root))
        .collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["ls", folder] => {
            return sandbox
                .files(folder)
                .iter()
                .flat_map(|name| [name, "\n"])
                .collect();
        }
        ["cat", name] => return shown(&sandbox.read(name)),
        ["grep", part, name] => {
            return shown(&sandbox.read(name))
                .lines()
                .filter(|line| line.contains(part))
                .flat_map(|line| [line, "\n"])
                .collect();
        }
        ["cmp", first, second] => assert!(
            sandbox.read(first) == sandbox.read(second),
            "`{line}`: the files differ"
        ),
        ["cp", from, to] if sandbox.path(from).is_dir() => {
            sandbox.files(from).iter().for_each(|name| {
                sandbox.write(
                    format!("{to}/{name}"),
                    sandbox.read(format!("{from}/{name}")),
                )
            });
        }
        ["cp", from, to] => sandbox.write(to, sandbox.read(from)),
        ["truncate", name, length] => {
            sandbox.write(name, &sandbox.read(name)[..length.parse().unwrap()])
        }
        ["replace", name, old, new] => {
            let text = String::from_utf8(sandbox.read(name)).unwrap();
            assert!(text.contains(old), "`{line}`: the text is not there");
            sandbox.write(name, text.replace(old, new));
        }
        _ => return program(sandbox, line),
    }
    String::new()
}

fn program(sandbox: &Sandbox, line: &str) -> String {
    let split = |line, mark| {
        str::split_once(line, mark).map_or((line, None), |(line, name)| {
            (line, Some(sandbox.path(name)))
        })
    };
    let (line, stderr) = split(line, " 2> ");
    let (line, stdout) = split(line, " > ");
    let (line, stdin) = split(line, " < ");
    let mut command = sandbox.command(line);
    stdin.map(|path| command.stdin(File::open(path).unwrap()));
    stdout.map(|path| command.stdout(File::create(path).unwrap()));
    stderr.map(|path| command.stderr(File::create(path).unwrap()));
    let output = command.output().unwrap();

    let mut transcript = shown(&output.stdout);
    transcript.extend(
        shown(&output.stderr)
            .lines()
            .map(|line| format!("! {line}").trim_end().to_owned() + "\n"),
    );
    if !output.status.success() {
        transcript += &format!("[exit {}]\n", output.status.code().unwrap());
    }
    transcript
}

/// Output with its colours made visible, and without the timings that vary.
fn shown(output: &[u8]) -> String {
    let steady = |line: &str| match line.split_once(" in 0.") {
        Some((what, _)) if line.ends_with(" seconds") => format!("{what} in … seconds\n"),
        _ => line.replace('\x1b', "␛") + "\n",
    };
    String::from_utf8_lossy(output)
        .lines()
        .map(steady)
        .collect()
}
