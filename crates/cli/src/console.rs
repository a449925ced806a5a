//! Standard output and standard error, which may be terminals, pipes that close or disks that fill.

use crate::{files, render};
use anstream::AutoStream;
use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

/// What the two streams can show. The default is that of a file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Abilities {
    pub(crate) coloured_results: bool,
    pub(crate) coloured_messages: bool,
    pub(crate) results_on_terminal: bool,
}

/// Results go to standard output, and messages to standard error.
pub(crate) struct Console {
    pub(crate) abilities: Abilities,
    progress: Option<ProgressBar>,
    /// Why standard output takes no more.
    failure: Option<io::Error>,
}

impl Console {
    pub(crate) fn new(colour: ColorChoice) -> Self {
        let coloured = |by_default: fn() -> anstream::ColorChoice| match colour {
            ColorChoice::Auto => by_default() != anstream::ColorChoice::Never,
            ColorChoice::Always => true,
            ColorChoice::Never => false,
        };
        Self {
            abilities: Abilities {
                coloured_results: coloured(|| AutoStream::choice(&io::stdout())),
                coloured_messages: coloured(|| AutoStream::choice(&io::stderr())),
                results_on_terminal: io::stdout().is_terminal(),
            },
            progress: None,
            failure: None,
        }
    }

    /// Writes to standard output.
    pub(crate) fn result(&mut self, bytes: &[u8]) {
        if bytes.is_empty() || self.is_closed() {
            return;
        }
        // Old Windows consoles need colours translated. Anywhere else the bytes must pass untouched.
        let translate = self.abilities.results_on_terminal && self.abilities.coloured_results;
        let written = self.above_progress(|| {
            let stdout = io::stdout().lock();
            let mut stream = if translate {
                AutoStream::always(stdout)
            } else {
                AutoStream::always_ansi(stdout)
            };
            stream.write_all(bytes)?;
            stream.flush()
        });
        self.failure = written.err();
    }

    /// Writes to standard error.
    pub(crate) fn message(&self, text: &str) {
        if !text.is_empty() {
            // There is nowhere to report that standard error has failed.
            let _ =
                self.above_progress(|| AutoStream::always(io::stderr()).write_all(text.as_bytes()));
        }
    }

    /// Reports an error that concerns no one file.
    pub(crate) fn error(&self, message: &str) {
        self.message(&render::plain_error(
            message,
            self.abilities.coloured_messages,
        ));
    }

    /// Whether standard output takes no more, so that further work is pointless.
    pub(crate) fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    /// Shows a progress bar, if standard error is a terminal.
    pub(crate) fn start_progress(&mut self, files: usize) {
        if io::stderr().is_terminal() {
            let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len} files")
                .expect("the template is well formed")
                .progress_chars("=> ");
            self.progress = Some(ProgressBar::new(files as u64).with_style(style));
        }
    }

    pub(crate) fn advance_progress(&self) {
        if let Some(progress) = &self.progress {
            progress.inc(1);
        }
    }

    pub(crate) fn end_progress(&mut self) {
        if let Some(progress) = self.progress.take() {
            progress.finish_and_clear();
        }
    }

    /// Ends the run. A reader that has seen enough and closed the pipe is no failure.
    pub(crate) fn exit_status(self, succeeded: bool) -> ExitCode {
        match &self.failure {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.error(&format!(
                    "cannot write to standard output: {}",
                    files::cause(error)
                ));
                ExitCode::FAILURE
            }
            _ if succeeded => ExitCode::SUCCESS,
            _ => ExitCode::FAILURE,
        }
    }

    fn above_progress<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.progress {
            Some(progress) => progress.suspend(write),
            None => write(),
        }
    }
}
