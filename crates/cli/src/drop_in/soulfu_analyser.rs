//! `soulfu_analyser`: the original's arguments and messages.

mod listing;

use crate::console::Console;
use crate::{files, interrupt, render};
use bytewright::Input;
use bytewright_core::{Diagnostics, encoding};
use bytewright_soulfu::bytecode::Module;
use clap::{ColorChoice, Parser};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const BANNER: &[u8] = b"SoulFu Byte Code Analyser\n\n";

/// List a SoulFu .RUN file exactly as the original analyser does
#[derive(Parser)]
#[command(
    name = "soulfu_analyser",
    version,
    after_help = "`bytewright disasm` gives a fuller listing, which can be assembled again."
)]
pub struct Arguments {
    /// The .RUN file
    #[arg(allow_hyphen_values = true)]
    file: Option<PathBuf>,
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    _ignored: Vec<OsString>,
}

/// Runs the program.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut console = Console::new(ColorChoice::Auto);
    console.result(BANNER);
    let succeeded = match &arguments.file {
        Some(path) => analyse(path, &mut console),
        None => {
            let program = std::env::args_os().next().unwrap_or_default();
            console.message("Too few arguments.\n");
            console.result(format!("Usage: {} [RUN file]\n", program.display()).as_bytes());
            false
        }
    };
    console.exit_status(succeeded)
}

fn analyse(path: &Path, console: &mut Console) -> bool {
    interrupt::catch([path]);
    if !path.exists() {
        console.message("File not found.\n");
        return false;
    }
    let mut found = Diagnostics::default();
    let binary = |bytes: Vec<u8>| {
        encoding::spelt_out_bytecode(&bytes).map_or(Ok(bytes), |error| Err(error.into()))
    };
    let bytes = files::read(path)
        .and_then(binary)
        .map_err(|problem| found.push(*problem));
    if let Some(module) = bytes
        .as_ref()
        .ok()
        .and_then(|bytes| Module::read(bytes, &mut found))
    {
        let mut listing = listing::of(path, &module);
        if console.abilities.results_on_terminal {
            listing = render::for_terminal(&listing).into_bytes();
        }
        console.result(&listing);
    }
    let succeeded = found.errors() == 0;
    let (diagnostics, omitted) = found.finish();
    console.message(
        &render::Style::full(console.abilities.coloured_messages).diagnostics(
            &files::shown(path),
            Input::new("", b""),
            &diagnostics,
            omitted,
        ),
    );
    succeeded
}
