//! Measures whether ten times the input costs at most twelve times the instructions and memory.

mod shapes;

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub use shapes::{SHAPES, Shape};

/// The most that ten times the input may cost.
pub const LIMIT: f64 = 12.0;

/// What one run of a command took.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// Instructions of the whole process, by Valgrind.
    pub instructions: u64,
    /// Peak resident memory in KiB, by GNU time.
    pub memory: u64,
}

/// Runs every command of the `bytewright` program at `program` on one shape with `count` parts.
/// Commands whose input could not be made, because the shape is an error, are left out.
pub fn measure(program: &Path, shape: &Shape, count: usize) -> Result<Vec<(&'static str, Cost)>> {
    let folder = TempDir::new()?;
    let file = |name: &str| folder.path().join(name);
    fs::write(file(shape.file), shape.text(count))?;

    let steps = [
        ("compile", shape.file, "compiled"),
        ("compile --compat", shape.file, "compat"),
        ("check", "compiled", ""),
        ("info", "compiled", ""),
        ("disasm", "compiled", "listing"),
        ("asm", "listing", "assembled"),
        ("graph", "compiled", ""),
        ("decompile", "compiled", ""),
    ];
    let mut costs = Vec::new();
    for (command, input, output) in steps {
        if !file(input).exists() || (command.ends_with("compat") && !shape.is_gs2()) {
            continue;
        }
        let mut arguments: Vec<_> = command.split(' ').chain([input, "-j", "1"]).collect();
        if !output.is_empty() {
            arguments.extend(["--force", "-o", output]);
        }
        let under = |tool: &[&str], figure_follows: &str| -> Result<u64> {
            let status = Command::new(tool[0])
                .args(&tool[1..])
                .arg(program)
                .args(arguments.iter().map(OsStr::new))
                .current_dir(folder.path())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
                .with_context(|| format!("cannot run `{}`", tool[0]))?;
            ensure!(
                status.code() == Some(shape.has_errors().into()),
                "`{command}` ends with {status}"
            );
            let report = fs::read_to_string(file("figure"))?;
            let (_, figure) = report
                .rsplit_once(figure_follows)
                .context("the tool gave no figure")?;
            Ok(figure.trim().parse()?)
        };
        let valgrind = [
            "valgrind",
            "--tool=cachegrind",
            "--cache-sim=no",
            "--cachegrind-out-file=figure",
        ];
        let cost = Cost {
            instructions: under(&valgrind, "summary:")?,
            memory: under(&["time", "--format=peak %M", "--output=figure"], "peak")?,
        };
        costs.push((command, cost));
    }
    Ok(costs)
}
