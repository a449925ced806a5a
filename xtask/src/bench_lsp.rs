//! Measures the language server of the release build, over the real protocol.

mod server;

use crate::workspace::{File, Programs, read_all, write_all};
use anyhow::{Context, Result, ensure};
use server::Server;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const FILES: usize = 3000;
const ROUNDS: usize = 9;
const EDITS: usize = 10_000;

/// Edits before the first look at memory, in which the allocator finds its level.
const WARM_UP_EDITS: usize = 1000;

/// Typed and then deleted a key at a time, so that most keystrokes leave a syntax error.
const TYPED: &str = "if (this.count > 1) echo(\"typed\" SPC this.count);\n";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The corpus, with its `gs2` folder
    corpus: PathBuf,
    /// A build to measure in place of a fresh release build
    #[arg(long, value_name = "PROGRAM")]
    program: Option<PathBuf>,
}

/// Returns whether every target was met.
pub(crate) fn run(options: &Options) -> Result<bool> {
    let build = || Programs::build(true).map(|programs| programs.path("bytewright"));
    let program = options.program.clone().map_or_else(build, Ok)?;
    let folder = tempfile::tempdir()?;
    let scripts = read_all(&options.corpus.join("gs2/public/src"), ".gs2")?;
    let files = server_of(&scripts);
    write_all(folder.path(), &files)?;
    let largest = files.iter().max_by_key(|file| file.bytes.len());
    let largest = largest.context("there are no scripts")?;
    println!(
        "{FILES} scripts; the largest has {} bytes",
        largest.bytes.len()
    );

    let [opening, checking] = opening_and_checking(&program, folder.path())?;
    let mut server = Server::open(&program, folder.path())?;
    let text = String::from_utf8_lossy(&largest.bytes);
    server.open_document(&folder.path().join(&largest.name), &text)?;
    let line = middle_statement(&text);
    type_keys(&mut server, line, WARM_UP_EDITS)?;
    let before = server.resident_megabytes();
    let times = type_keys(&mut server, line, EDITS)?;
    let memory = before.zip(server.resident_megabytes());
    server.close()?;

    let [median, slow, slowest] = [50, 95, 100].map(|percent| percentile(&times, percent));
    let mut figures = vec![
        (
            format!(
                "keystroke to diagnostics: {slow:.2} ms at the 95th percentile (median {median:.2}, most {slowest:.2}); target under 20"
            ),
            slow < 20.0,
        ),
        (
            format!(
                "opening: {opening:.0} ms, `check`: {checking:.0} ms, {:.2} times; target at most 1",
                opening / checking
            ),
            opening <= checking,
        ),
    ];
    match memory {
        Some((before, after)) => figures.push((
            format!("memory: {before:.1} MB before {EDITS} edits, {after:.1} MB after; target within 1 MB"),
            after - before < 1.0,
        )),
        None => println!("  memory: not measured, as that needs Linux"),
    }
    for (figure, is_met) in &figures {
        println!("  {figure}{}", if *is_met { "" } else { "  MISSED" });
    }
    Ok(figures.iter().all(|(_, is_met)| *is_met))
}

/// A Graal server of copies of the scripts. The first copy are its classes.
fn server_of(scripts: &[File]) -> Vec<File> {
    let copy = |(number, script): (usize, &File)| {
        let stem = script.stem().replace('/', "_");
        // A comment makes each file one of its own.
        let bytes = [&script.bytes, format!("\n// {number:04}\n").as_bytes()].concat();
        let name = match number / scripts.len() {
            0 => format!("scripts/{stem}.txt"),
            copy => format!("weapons/{copy}/{stem}.gs2"),
        };
        File { name, bytes }
    };
    let options = File {
        name: "config/serveroptions.txt".into(),
        bytes: b"gs2default = true\n".into(),
    };
    let copies = scripts.iter().cycle().take(FILES).enumerate().map(copy);
    // Of the largest, the last is edited, and that is to be the class.
    let mut files = Vec::from_iter(copies.chain([options]));
    files.reverse();
    files
}

/// The median milliseconds from the start of each process until it has reported on every file.
fn opening_and_checking(program: &Path, folder: &Path) -> Result<[f64; 2]> {
    let (mut opening, mut checking) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let started = Instant::now();
        let server = Server::open(program, folder)?;
        opening.push(milliseconds(started));
        ensure!(server.reports > 0, "the server reported nothing");
        server.close()?;

        let started = Instant::now();
        let mut check = Command::new(program);
        check
            .arg("check")
            .arg(folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        ensure!(
            matches!(check.output()?.status.code(), Some(0 | 1)),
            "`check` did not run"
        );
        checking.push(milliseconds(started));
    }
    Ok([percentile(&opening, 50), percentile(&checking, 50)])
}

/// The number of a line in the second half of a script that follows a statement.
fn middle_statement(text: &str) -> usize {
    let mut lines = text.lines().enumerate().skip(text.lines().count() / 2);
    let statement = lines.find(|(_, line)| line.trim_end().ends_with(';'));
    statement.map_or(0, |(number, _)| number + 1)
}

/// The milliseconds from each keystroke to its diagnostics.
fn type_keys(server: &mut Server, line: usize, count: usize) -> Result<Vec<f64>> {
    let place = |typed: usize| {
        if typed == TYPED.len() {
            [line + 1, 0]
        } else {
            [line, typed]
        }
    };
    let typing = (0..TYPED.len()).map(|at| (place(at), place(at), &TYPED[at..=at]));
    let deleting = (0..TYPED.len())
        .rev()
        .map(|at| (place(at), place(at + 1), ""));
    let time = |(start, end, text)| {
        let started = Instant::now();
        server.edit(start, end, text)?;
        Ok(milliseconds(started))
    };
    typing
        .chain(deleting)
        .cycle()
        .take(count)
        .map(time)
        .collect()
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

fn percentile(times: &[f64], percent: usize) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}
