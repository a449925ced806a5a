//! Measures a run of a program with an outside tool.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// What is measured.
#[derive(Clone, Copy, Debug)]
pub enum Gauge {
    /// The instructions of the whole process, by Valgrind's callgrind.
    Instructions,
    /// The peak of resident memory in KiB, by GNU time.
    PeakMemory,
}

impl Gauge {
    /// Whether its tool is there.
    pub fn is_installed(self) -> bool {
        let version = Command::new(self.tool()).arg("--version").output();
        version.is_ok_and(|version| version.status.success())
    }

    /// Gives `run` the tool's command, to add the program to and to run. Returns the figure.
    pub fn read(self, run: impl FnOnce(&mut Command) -> Result<()>) -> Result<u64> {
        let report = NamedTempFile::new()?;
        let (kind, file_flag) = match self {
            Self::Instructions => ("--tool=callgrind", "--callgrind-out-file"),
            Self::PeakMemory => ("--format=summary: %M", "--output"),
        };
        let file = format!("{file_flag}={}", report.path().display());
        run(Command::new(self.tool()).args([kind, &file]))?;
        let text = String::from_utf8_lossy(&fs::read(&report)?).into_owned();
        let figure = text.lines().find_map(|line| line.strip_prefix("summary: "));
        Ok(figure.context("the tool gave no figure")?.parse()?)
    }

    fn tool(self) -> &'static str {
        match self {
            Self::Instructions => "valgrind",
            Self::PeakMemory => "time",
        }
    }
}
