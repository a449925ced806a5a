//! Standard output and standard error, which may be terminals, pipes that close or disks that fill.

use crate::{files, interrupt, render};
use anstream::AutoStream;
use clap::ColorChoice;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

/// A pipe takes this much without waiting for its reader.
const PIPE_BYTES: usize = 4 << 10;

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
    /// Why standard output takes no more.
    failure: Option<io::Error>,
    has_trouble: bool,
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
            failure: None,
            has_trouble: false,
        }
    }

    /// Writes to standard output.
    pub(crate) fn result(&mut self, bytes: &[u8]) {
        if bytes.is_empty() || self.is_closed() {
            return;
        }
        prepare_to_wait(bytes.len());
        // Old Windows consoles need colours translated. Anywhere else the bytes must pass untouched.
        let translate = self.abilities.results_on_terminal && self.abilities.coloured_results;
        let stdout = io::stdout().lock();
        let mut stream = if translate {
            AutoStream::always(stdout)
        } else {
            AutoStream::always_ansi(stdout)
        };
        self.failure = stream.write_all(bytes).and_then(|()| stream.flush()).err();
    }

    /// Writes to standard error.
    pub(crate) fn message(&mut self, text: &str) {
        if !text.is_empty() {
            prepare_to_wait(text.len());
            write_stderr(text);
        }
    }

    /// Reports an error that concerns no one file.
    pub(crate) fn error(&mut self, message: &str) {
        self.message(&render::plain_error(
            message,
            self.abilities.coloured_messages,
        ));
    }

    /// Whether standard output takes no more.
    pub(crate) fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    /// Makes the exit status 2, for a command whose 1 is an answer and no failure.
    pub(crate) fn note_trouble(&mut self) {
        self.has_trouble = true;
    }

    /// Ends the run. A reader that has seen enough and closed the pipe is no failure.
    pub(crate) fn exit_status(mut self, succeeded: bool) -> ExitCode {
        interrupt::stop_if_asked();
        match self.failure.take() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.error(&format!(
                    "cannot write to standard output: {}",
                    files::cause(&error)
                ));
                ExitCode::FAILURE
            }
            _ if self.has_trouble => ExitCode::from(crate::WRONG_USAGE),
            _ if succeeded => ExitCode::SUCCESS,
            _ => ExitCode::FAILURE,
        }
    }
}

/// Standard output, for a result that is too large to hold. A failure shows in the exit status.
impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.result(bytes);
        match &self.failure {
            Some(failure) => Err(failure.kind().into()),
            None => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn prepare_to_wait(bytes: usize) {
    if bytes > PIPE_BYTES {
        interrupt::watch();
    }
}

fn write_stderr(text: &str) {
    // There is nowhere to report that standard error has failed.
    let _ = AutoStream::always(io::stderr()).write_all(text.as_bytes());
}
