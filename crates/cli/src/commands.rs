//! The subcommands of `bytewright`. Each calls the library and says what is to be written.

mod calls;
mod diff;
mod explain;
mod extract;
mod fmt;
mod from_bytecode;
mod from_text;
mod pack;
mod run;

pub(crate) use from_text::compiled;

use crate::arguments::{Command, Common, WrongUsage};
use crate::batch::run as batch;
use crate::console::Console;
use bytewright::{GraphOptions, Notation};
use from_bytecode::{Decompile, Disassemble, Graph, Inspect};
use from_text::{Assemble, Check, Compile};

/// Returns whether every input succeeded.
pub(crate) fn run(
    command: Command,
    common: &Common,
    console: &mut Console,
) -> Result<bool, WrongUsage> {
    match command {
        Command::Compile {
            mut inputs,
            output,
            dialect,
            header,
            check,
        } => {
            let header = header.map(|value| inputs.header(value)).transpose()?;
            let output = output.path();
            match check {
                true => batch(
                    &Compile::<true> { dialect, header },
                    &inputs,
                    output,
                    common,
                    console,
                ),
                false => batch(
                    &Compile::<false> { dialect, header },
                    &inputs,
                    output,
                    common,
                    console,
                ),
            }
        }
        Command::Check {
            inputs,
            dialect,
            fix,
        } => batch(&Check { dialect, fix }, &inputs, None, common, console),
        Command::Fmt(formatting) => fmt::run(&formatting, common, console),
        Command::Diff { inputs, dialect } => diff::run(&inputs, &dialect, common, console),
        Command::Run(running) => run::run(&running, common, console),
        Command::Disasm { inputs, output } => {
            batch(&Disassemble, &inputs, output.path(), common, console)
        }
        Command::Asm { inputs, output } => {
            batch(&Assemble, &inputs, output.path(), common, console)
        }
        Command::Decompile { inputs, output } => {
            batch(&Decompile, &inputs, output.path(), common, console)
        }
        Command::Info { inputs, output } => {
            batch(&Inspect, &inputs, output.path(), common, console)
        }
        Command::Graph {
            inputs,
            output,
            calls,
            function,
            dot,
        } => {
            let mut options = GraphOptions::default();
            options.function = function;
            options.notation = if dot { Notation::Dot } else { Notation::Svg };
            match calls {
                true => calls::run(&inputs, output.path(), &options, common, console),
                false => batch(&Graph(options), &inputs, output.path(), common, console),
            }
        }
        Command::Extract { archive, output } => extract::run(&archive, output, common, console),
        Command::Pack(packing) => pack::run(&packing, common, console),
        Command::Explain { code } => explain::run(&code, common, console),
        Command::Lsp { .. } => Ok(bytewright_lsp::serve(&crate::batch::FileSystem)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut crate::command(), "bytewright", &mut script);
            console.result(&script);
            Ok(true)
        }
    }
}
