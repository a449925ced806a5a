//! Runs the same bytecode on our machine and on the Python VM of hosler/reborn-protocol.

mod expressions;

use crate::workspace::Programs;
use anyhow::{Context, Result, ensure};
use bytewright::{Input, Mode, RunOptions};
use bytewright_testkit::{gs2, program};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const LEAST_SPEEDUP: f64 = 50.0;
const ROUNDS: usize = 5;
const SHOWN_PROGRAMS: usize = 5;

const BENCHMARKS: [(&str, &str); 3] = [
    (
        "loops",
        "for (temp.i = 0; temp.i < 100000; temp.i++) { if (temp.i % 3 == 0) this.sum += temp.i * 2; }
         echo(this.sum);",
    ),
    (
        "calls",
        "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } echo(fib(23));",
    ),
    (
        "strings",
        r#"for (temp.i = 0; temp.i < 40000; temp.i++) {
             temp.s = "item " @ temp.i @ " of many";
             if (temp.s.starts("item 1")) temp.all @= temp.s.charat(6);
             temp.n += temp.s.substring(2, 9).pos("of") + temp.s.length();
           }
           echo(temp.n SPC temp.all.length());"#,
    ),
];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A checkout of reborn-protocol
    checkout: PathBuf,
    /// How many programs to generate
    #[arg(long, value_name = "N", default_value_t = 2000)]
    programs: u64,
    /// Compare results only
    #[arg(long)]
    no_timing: bool,
}

/// Prints the differences. Returns whether the target for speed was met.
pub(crate) fn run(options: &Options) -> Result<bool> {
    let scratch = tempfile::tempdir()?;
    let peer = Peer {
        checkout: &options.checkout,
        scratch: scratch.path(),
        variant: "stock",
    };
    compare_expressions(&peer)?;
    compare_programs(&peer, options.programs)?;
    Ok(options.no_timing || race(&peer)?)
}

fn compare_expressions(peer: &Peer<'_>) -> Result<()> {
    let (mut same, mut all) = (0, 0);
    for (form, cases) in expressions::all() {
        let scripts: Vec<_> = cases.iter().map(|it| expressions::script(it)).collect();
        let different = peer.differences(&scripts)?;
        if let Some((index, difference)) = different.first() {
            let (count, total, case) = (different.len(), cases.len(), &cases[*index]);
            println!("{form:<24} {count:>3} of {total} differ, as in {case}: {difference}");
        }
        (same, all) = (same + cases.len() - different.len(), all + cases.len());
    }
    println!("expressions: {same} of {all} agree\n");
    Ok(())
}

fn compare_programs(peer: &Peer<'_>, count: u64) -> Result<()> {
    let with_output = |seed| program::program(seed).source + "\nfunction out() { echo(params); }";
    let scripts: Vec<_> = (0..count).map(with_output).collect();
    let different = peer.differences(&scripts)?.len();
    println!("programs: {} of {count} agree", scripts.len() - different);
    let aligned = Peer {
        variant: "aligned",
        ..*peer
    };
    let mut different = aligned.differences(&scripts)?;
    different.sort_by_key(|(seed, _)| scripts[*seed].len());
    let same = scripts.len() - different.len();
    println!("with the known differences taken out of the peer: {same}");
    for (seed, difference) in different.iter().take(SHOWN_PROGRAMS) {
        println!("\nseed {seed}: {difference}\n{}", scripts[*seed]);
    }
    Ok(())
}

/// Our time is that of the whole process, and the peer's that of its execution alone.
fn race(peer: &Peer<'_>) -> Result<bool> {
    let bytewright = Programs::build(true)?.path("bytewright");
    let mut is_met = true;
    for (name, source) in BENCHMARKS {
        let paths = peer.write(&[compiled(source)?])?;
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let started = Instant::now();
            let output = Command::new(&bytewright).arg("run").args(&paths).output()?;
            ours.push(started.elapsed().as_secs_f64());
            let (seconds, echoed) = peer.run(&paths)?.remove(0);
            ensure!(
                output.stdout.trim_ascii() == echoed,
                "{name}: the results differ"
            );
            theirs.push(seconds);
        }
        let [ours, theirs] = [ours, theirs].map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2] * 1e3
        });
        let speedup = theirs / ours;
        println!("{name:<8} {ours:.1} ms against {theirs:.0} ms: {speedup:.0} times as fast");
        is_met &= speedup >= LEAST_SPEEDUP;
    }
    Ok(is_met)
}

fn compiled(source: &str) -> Result<Vec<u8>> {
    gs2::bytecode(source.as_bytes(), Mode::Corrected).with_context(|| format!("refused: {source}"))
}

struct Peer<'a> {
    checkout: &'a Path,
    scratch: &'a Path,
    /// `stock` or `aligned`; see the driver.
    variant: &'a str,
}

impl Peer<'_> {
    /// The scripts whose echoes differ, by index, each with its first difference.
    fn differences(&self, scripts: &[String]) -> Result<Vec<(usize, String)>> {
        let files: Result<Vec<_>> = scripts.iter().map(|source| compiled(source)).collect();
        let files = files?;
        let results = self.run(&self.write(&files)?)?;
        let mut different = Vec::new();
        for (index, (file, (_, theirs))) in files.iter().zip(results).enumerate() {
            let report = bytewright::run(Input::new("", file), &RunOptions::default());
            ensure!(
                report.is_ok(),
                "{}\n{:?}",
                scripts[index],
                report.diagnostics
            );
            let lines = report.output.into_iter().flat_map(|run| run.lines);
            let ours = lines.map(|line| line.text).collect::<Vec<_>>().join(&b'\n');
            let lines = |text: &[u8]| {
                let lines = text.split(|&byte| byte == b'\n');
                let shown = lines.map(|line| format!("`{}`", line.escape_ascii()));
                shown.chain(["the end".into()]).collect::<Vec<_>>()
            };
            let mut pairs = lines(&ours).into_iter().zip(lines(&theirs));
            if let Some((ours, theirs)) = pairs.find(|(ours, theirs)| ours != theirs) {
                different.push((index, format!("{ours} against {theirs}")));
            }
        }
        Ok(different)
    }

    fn write(&self, files: &[Vec<u8>]) -> Result<Vec<PathBuf>> {
        let write = |(index, file)| {
            let path = self.scratch.join(format!("{index}.gs2bc"));
            fs::write(&path, file)?;
            Ok(path)
        };
        files.iter().enumerate().map(write).collect()
    }

    /// The seconds and the echoes of each file.
    fn run(&self, paths: &[PathBuf]) -> Result<Vec<(f64, Vec<u8>)>> {
        let output = Command::new("python3")
            .args(["-B", "-c", include_str!("python_vm/driver.py")])
            .arg(self.checkout)
            .arg(self.variant)
            .args(paths)
            .output()
            .context("cannot start python3")?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let parse = |line: &str| {
            let (seconds, hex) = line.split_once(' ')?;
            let byte = |at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
            let echoed: Option<_> = (0..hex.len()).step_by(2).map(byte).collect();
            Some((seconds.parse().ok()?, echoed?))
        };
        let results: Option<_> = str::from_utf8(&output.stdout)?.lines().map(parse).collect();
        results.context("the driver's output is unreadable")
    }
}
