//! The files that are made from tables in the code, and committed.

mod diagnostics;
mod gs1;
mod gs1_grammar;
mod opcodes;

use crate::workspace;
use anyhow::Result;
use bytewright_cli::drop_in::{gs2test, soulfu_analyser};
use clap::CommandFactory;
use std::fs;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Write nothing, and fail if a file is stale
    #[arg(long)]
    check: bool,
}

/// Returns whether every file is current.
pub(crate) fn run(options: &Options) -> Result<bool> {
    let pages = [
        ("gs2-opcodes", opcodes::gs2()),
        ("gs1-words", gs1::page()),
        ("soulfu-opcodes", opcodes::soulfu()),
        ("diagnostics", diagnostics::page()),
    ];
    let notice = "<!-- Made by `cargo xtask generate` from tables in the code. Do not edit. -->";
    let mut files: Vec<_> = pages
        .iter()
        .map(|(name, text)| {
            (
                format!("docs/{name}.md"),
                format!("{notice}\n\n{text}").into_bytes(),
            )
        })
        .collect();
    files.extend(man_pages()?);
    let grammar = "editors/vscode/syntaxes/gs1.tmLanguage.json";
    files.push((grammar.into(), gs1_grammar::grammar().into_bytes()));

    let mut are_current = true;
    for (name, contents) in files {
        let path = workspace::root().join(&name);
        if fs::read(&path).is_ok_and(|old| old == contents) {
            continue;
        }
        if options.check {
            println!("{name} is stale: run `cargo xtask generate`");
            are_current = false;
        } else {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, contents)?;
            println!("wrote {name}");
        }
    }
    Ok(are_current)
}

fn man_pages() -> Result<Vec<(String, Vec<u8>)>> {
    let mut main = bytewright_cli::command().disable_help_subcommand(true);
    main.build();
    let source = format!("Bytewright {}", main.get_version().unwrap_or_default());
    let subcommands: Vec<_> = main.get_subcommands().cloned().collect();
    let commands = [
        main,
        gs2test::Arguments::command(),
        soulfu_analyser::Arguments::command(),
    ]
    .into_iter()
    .chain(subcommands);
    commands
        .map(|command| {
            let page = clap_mangen::Man::new(command).source(&source);
            let mut roff = Vec::new();
            page.render(&mut roff)?;
            Ok((format!("man/{}", page.get_filename()), roff))
        })
        .collect()
}

/// A Markdown table.
fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let line = |cells: [String; N]| {
        format!(
            "| {} |\n",
            cells.map(|cell| cell.replace('|', "\\|")).join(" | ")
        )
    };
    line(heading.map(str::to_owned))
        + &"|---".repeat(N)
        + "|\n"
        + &rows.into_iter().map(line).collect::<String>()
}

/// Text as Markdown code, or nothing.
fn code(text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("`{text}`")
    }
}
