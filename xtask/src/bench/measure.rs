//! Instructions, time and memory of whole processes.

use anyhow::{Context, Result, ensure};
use bytewright_testkit::gauge::Gauge;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use walkdir::WalkDir;

/// Rivals take turns for this long, and at least [`LEAST_ROUNDS`] times.
const DURATION: Duration = Duration::from_secs(3);
const LEAST_ROUNDS: usize = 3;

/// One or more processes, run one after the other.
#[derive(Clone)]
pub(super) struct Work {
    commands: Vec<Vec<OsString>>,
    /// What is removed before each run, so that every run creates its outputs.
    outputs: Outputs,
    /// Whether exit status 1 is expected too.
    may_fail: bool,
}

#[derive(Clone)]
enum Outputs {
    None,
    Folder(PathBuf),
    /// The files with an extension, under a folder.
    Beside(PathBuf, &'static str),
}

impl Work {
    pub(super) fn new(
        program: &Path,
        flags: &str,
        paths: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Self {
        let mut command = vec![program.into()];
        command.extend(flags.split_whitespace().map(OsString::from));
        command.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        Self {
            commands: vec![command],
            outputs: Outputs::None,
            may_fail: false,
        }
    }

    /// A process for each path, for a program that takes only one.
    pub(super) fn each(program: &Path, flags: &str, paths: &[PathBuf]) -> Self {
        let commands = paths
            .iter()
            .flat_map(|path| Self::new(program, flags, [path]).commands)
            .collect();
        Self {
            commands,
            outputs: Outputs::None,
            may_fail: false,
        }
    }

    /// Adds `flag` and `folder` to the command, and starts each run with that folder empty.
    pub(super) fn writing(mut self, flag: &str, folder: &Path) -> Self {
        self.commands[0].extend([flag.into(), folder.into()]);
        Self {
            outputs: Outputs::Folder(folder.into()),
            ..self
        }
    }

    pub(super) fn writing_beside(self, folder: &Path, extension: &'static str) -> Self {
        Self {
            outputs: Outputs::Beside(folder.into(), extension),
            ..self
        }
    }

    /// For inputs of which some are known to have faults.
    pub(super) fn may_fail(self) -> Self {
        Self {
            may_fail: true,
            ..self
        }
    }

    /// Runs it once, and returns the seconds that it took.
    pub(super) fn run(&self) -> Result<f64> {
        self.clean()?;
        let started = Instant::now();
        for words in &self.commands {
            self.execute(Command::new(&words[0]).args(&words[1..]))
                .with_context(|| format!("cannot run {}", words[0].display()))?;
        }
        Ok(started.elapsed().as_secs_f64())
    }

    /// Runs it once, and makes sure that it did its work. The reference exits with 0 even if not.
    pub(super) fn must_write(&self, files: usize) -> Result<()> {
        self.run()?;
        let written = self.output_files()?.len();
        let program = self.commands[0][0].display();
        ensure!(
            written == files,
            "{program} wrote {written} files, not {files}"
        );
        Ok(())
    }

    fn output_files(&self) -> Result<Vec<PathBuf>> {
        let (folder, extension) = match &self.outputs {
            Outputs::None => return Ok(Vec::new()),
            Outputs::Folder(folder) => (folder, None),
            Outputs::Beside(folder, extension) => (folder, Some(OsStr::new(extension))),
        };
        let mut files = Vec::new();
        for entry in WalkDir::new(folder) {
            let path = entry?.into_path();
            if path.is_file() && (extension.is_none() || path.extension() == extension) {
                files.push(path);
            }
        }
        Ok(files)
    }

    /// Millions of instructions, if valgrind is installed.
    pub(super) fn instructions(&self) -> Result<Option<f64>> {
        Ok(self.under(Gauge::Instructions)?.map(|count| count / 1e6))
    }

    /// The peak of resident memory in MB, if GNU time is installed.
    pub(super) fn peak_memory(&self) -> Result<Option<f64>> {
        Ok(self
            .under(Gauge::PeakMemory)?
            .map(|kibibytes| kibibytes * 1024.0 / 1e6))
    }

    /// Measures the first command.
    fn under(&self, gauge: Gauge) -> Result<Option<f64>> {
        if !gauge.is_installed() {
            return Ok(None);
        }
        self.clean()?;
        let figure = gauge.read(|tool| self.execute(tool.args(&self.commands[0])))?;
        Ok(Some(figure as f64))
    }

    fn execute(&self, command: &mut Command) -> Result<()> {
        // Cargo's search path would slow down the start of every program.
        let status = command
            .env_remove("LD_LIBRARY_PATH")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()?;
        ensure!(
            status.success() || (self.may_fail && status.code() == Some(1)),
            "it ended with {status}"
        );
        Ok(())
    }

    fn clean(&self) -> Result<()> {
        match &self.outputs {
            Outputs::None => {}
            Outputs::Folder(folder) => {
                if folder.exists() {
                    fs::remove_dir_all(folder)?;
                }
                fs::create_dir(folder)?;
            }
            Outputs::Beside(..) => self.output_files()?.iter().try_for_each(fs::remove_file)?,
        }
        Ok(())
    }
}

/// The median milliseconds of each rival that is present. They take turns, so that noise hits all alike.
pub(super) fn race<const N: usize>(rivals: [Option<&Work>; N]) -> Result<[Option<f64>; N]> {
    let mut times = [const { Vec::new() }; N];
    let (started, mut rounds) = (Instant::now(), 0);
    while rounds < LEAST_ROUNDS || started.elapsed() < DURATION {
        for (rival, times) in rivals.iter().zip(&mut times) {
            times.extend(rival.map(Work::run).transpose()?);
        }
        rounds += 1;
    }
    Ok(times.map(|mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times.get(times.len() / 2).map(|seconds| seconds * 1e3)
    }))
}

/// A measure of a peer, if that was given.
pub(super) fn of_peer(
    peer: Option<&Work>,
    measure: fn(&Work) -> Result<Option<f64>>,
) -> Result<Option<f64>> {
    Ok(peer.map(measure).transpose()?.flatten())
}
