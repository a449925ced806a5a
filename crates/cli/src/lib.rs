//! The code behind the programs `bytewright`, `gs2test` and `soulfu_analyser`: arguments, the file
//! system and the terminal.
//!
//! This is an inner crate with no stable interface. Depend on `bytewright` instead.

mod arguments;
mod batch;
pub mod codes;
mod commands;
mod console;
pub mod drop_in;
pub mod explanations;
mod files;
mod interrupt;
mod parallel;
mod project;
mod render;

use arguments::Arguments;
use clap::CommandFactory;
use std::process::ExitCode;

/// The exit status for a command line that cannot be carried out.
const WRONG_USAGE: u8 = 2;

/// Runs the `bytewright` program.
pub fn main() -> ExitCode {
    let arguments = Arguments::of_process();
    let mut console = console::Console::new(arguments.common.color);
    match commands::run(arguments.command, &arguments.common, &mut console) {
        Ok(succeeded) => console.exit_status(succeeded),
        Err(arguments::WrongUsage(message)) => {
            console.error(&message);
            ExitCode::from(WRONG_USAGE)
        }
    }
}

/// The command line of `bytewright`, for completions and man pages.
pub fn command() -> clap::Command {
    Arguments::command()
}
