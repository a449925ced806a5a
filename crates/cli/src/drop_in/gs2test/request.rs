//! Makes sense of the original's command line, in which a second file may be an output.

use crate::files::Writer;
use clap::Parser;
use std::path::{Path, PathBuf};

const USAGE: &str = "\
gs2test [OPTIONS] INPUT [OUTPUT]
       gs2test [OPTIONS] FOLDER
       gs2test [OPTIONS] FILE FILE FILE...";

/// Compile GS2 to the original compiler's exact bytes, or list its bytecode
#[derive(Parser)]
#[command(name = "gs2test", version, override_usage = USAGE, args_override_self = true)]
#[command(after_help = "`bytewright compile` gives right code where the original's is wrong.")]
pub struct Arguments {
    /// A .gs2 or .txt file (with -d a .gs2bc), several of them, or a folder of them
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,
    /// The output for one input [default: the input with .gs2bc; with -d, with .gs2]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// List bytecode
    #[arg(short, long, visible_alias = "decompile")]
    disassemble: bool,
    /// Say what is being done, and how long it took
    #[arg(short, long)]
    verbose: bool,
    /// Replace the output, whatever it holds
    #[arg(long)]
    force: bool,
}

pub(super) struct Request {
    pub(super) target: Target,
    pub(super) disassemble: bool,
    pub(super) verbose: bool,
    pub(super) writer: Writer,
}

pub(super) enum Target {
    One {
        input: PathBuf,
        output: Option<PathBuf>,
    },
    Several(Vec<PathBuf>),
    Folder(PathBuf),
}

impl Request {
    /// Exits after `--help` and `--version`.
    pub(super) fn from_arguments() -> Result<Self, String> {
        let Arguments {
            mut paths,
            mut output,
            disassemble,
            verbose,
            force,
        } = Arguments::try_parse().map_err(|error| {
            if !error.use_stderr() {
                error.exit();
            }
            let text = error.to_string();
            text.lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("error: ")
                .to_owned()
        })?;
        if paths.len() == 2
            && output.is_none()
            && !has_input_extension(&paths[1], disassemble)
            && !paths[1].is_dir()
        {
            output = paths.pop();
        }
        let has_folder = paths.iter().any(|path| path.is_dir());
        let target = match (paths.len(), has_folder, output) {
            (0, ..) => return Err("No input file specified".into()),
            (1, false, output) => Target::One {
                input: paths.remove(0),
                output,
            },
            (1, true, None) => Target::Folder(paths.remove(0)),
            (1, true, Some(_)) => {
                return Err("An output file cannot be given for a directory".into());
            }
            (_, true, _) => return Err("A directory must be the only input".into()),
            (_, false, Some(_)) => {
                return Err("An output file cannot be given for several inputs".into());
            }
            (_, false, None) => Target::Several(paths),
        };
        Ok(Self {
            target,
            disassemble,
            verbose,
            writer: Writer::new(force).without_creating_folders(),
        })
    }

    pub(super) fn is_input(&self, path: &Path) -> bool {
        has_input_extension(path, self.disassemble)
    }
}

fn has_input_extension(path: &Path, disassemble: bool) -> bool {
    let known: &[&str] = if disassemble {
        &["gs2bc"]
    } else {
        &["gs2", "txt"]
    };
    path.extension().is_some_and(|extension| {
        known
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    })
}
