//! Measures whether ten times the input costs at most twelve times the instructions and memory.

mod archive;
mod shapes;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::gauge::Gauge;
use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub use shapes::{Layout, SHAPES, Shape};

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
pub fn measure(program: &Path, shape: &Shape, count: usize) -> Result<Vec<(&'static str, Cost)>> {
    let folder = TempDir::new()?;
    let source = write_source(folder.path(), shape, count)?;
    let cost_of = |command: &'static str| {
        let run = Run {
            program,
            folder: folder.path(),
            arguments: command.replace("SOURCE", &source),
            status: shape.has_errors().into(),
        };
        Ok((command, run.cost().context(command)?))
    };
    commands(shape).into_iter().map(cost_of).collect()
}

/// Returns the path of the input within `folder`.
fn write_source(folder: &Path, shape: &Shape, count: usize) -> Result<String> {
    let files = shape.files(count);
    if shape.layout == Layout::Archive {
        fs::write(folder.join("datafile.sdf"), archive::pack(&files)?)?;
        return Ok("datafile.sdf".into());
    }
    fs::create_dir(folder.join("source"))?;
    for (name, text) in &files {
        fs::write(folder.join("source").join(name), text)?;
    }
    Ok(match shape.layout {
        Layout::Folder => "source".into(),
        _ => format!("source/{}", files[0].0),
    })
}

/// In order, as later commands read what earlier ones wrote.
fn commands(shape: &Shape) -> Vec<&'static str> {
    let mut commands = vec!["compile SOURCE -o code", "check SOURCE --json"];
    if shape.is_gs2() {
        commands.push("compile SOURCE --compat -o compat");
    }
    if shape.layout == Layout::Archive {
        commands.extend([
            "extract SOURCE -o members",
            "info SOURCE",
            "disasm SOURCE",
            "graph SOURCE",
            "decompile SOURCE",
        ]);
    } else if !shape.has_errors() {
        commands.extend([
            "check code",
            "info code",
            "disasm code -o listing",
            "asm listing -o assembled",
            "decompile code",
        ]);
        commands.extend((shape.layout == Layout::Script).then_some("graph code"));
    }
    commands
}

struct Run<'a> {
    program: &'a Path,
    folder: &'a Path,
    arguments: String,
    /// The exit status that is expected.
    status: i32,
}

impl Run<'_> {
    fn cost(&self) -> Result<Cost> {
        Ok(Cost {
            instructions: Gauge::Instructions.read(|tool| self.under(tool))?,
            memory: Gauge::PeakMemory.read(|tool| self.under(tool))?,
        })
    }

    fn under(&self, tool: &mut Command) -> Result<()> {
        let status = tool
            .arg(self.program)
            .args(self.arguments.split(' '))
            .args(["--jobs", "1", "--force"])
            .current_dir(self.folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .context("cannot run Valgrind or GNU time")?;
        ensure!(status.code() == Some(self.status), "it ends with {status}");
        Ok(())
    }
}
