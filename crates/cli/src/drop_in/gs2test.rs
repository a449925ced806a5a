//! `gs2test`: the original's arguments and messages, without its ways of losing files.

mod conversion;
mod listing;
mod request;

pub use request::Arguments;

use crate::console::Console;
use crate::files::{self, Problem};
use crate::interrupt;
use crate::parallel::{self, Pace};
use clap::ColorChoice;
use conversion::process;
use request::{Request, Target};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Runs the program.
pub fn main() -> ExitCode {
    let mut console = Console::new(ColorChoice::Auto);
    let succeeded = match Request::from_arguments() {
        Ok(request) => run(&request, &mut console),
        Err(message) => {
            console.message(&format!(
                "Error: {message}\nUse --help for usage information.\n"
            ));
            false
        }
    };
    console.exit_status(succeeded)
}

fn run(request: &Request, console: &mut Console) -> bool {
    let (inputs, mode) = match &request.target {
        Target::One { input, output } => {
            interrupt::catch([input.as_path()]);
            let done = process(request, input, output.as_deref(), None, console.abilities);
            done.print(console);
            return done.succeeded;
        }
        Target::Several(inputs) => (inputs.clone(), "Multi-file"),
        Target::Folder(folder) => match scan(request, folder, console) {
            Ok(inputs) => (inputs, "Directory"),
            Err(problem) => {
                console.message(&format!("Error: {}\n", problem.message));
                return false;
            }
        },
    };

    console.result(format!("Processing {} files ({mode} mode):\n\n", inputs.len()).as_bytes());
    interrupt::catch(inputs.iter().map(PathBuf::as_path));
    let (abilities, rivals) = (console.abilities, rivals(&inputs));
    let jobs: Vec<_> = inputs.iter().zip(rivals).collect();
    let mut errors = 0;
    parallel::in_order(
        &jobs,
        Pace::new(None, &inputs, |input| files::size_of(input), 0),
        |&(input, rival)| process(request, input, None, rival, abilities),
        |done| {
            done.print(console);
            errors += usize::from(!done.succeeded);
            ControlFlow::Continue(())
        },
    );
    console.result(
        format!(
            "\n{mode} processing complete: {} files processed, {errors} errors\n",
            inputs.len()
        )
        .as_bytes(),
    );
    errors == 0
}

/// The inputs that lie directly in a folder, sorted.
fn scan(request: &Request, folder: &Path, console: &mut Console) -> Result<Vec<PathBuf>, Problem> {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(|error| files::cannot_read(folder, &error))?;
    entries.sort_unstable_by(|first, second| first.as_os_str().cmp(second.as_os_str()));
    let (inputs, others): (Vec<_>, Vec<_>) = entries
        .into_iter()
        .partition(|path| request.is_input(path) && path.is_file());
    if request.verbose {
        console.result(format!("Scanning directory: {}\n", files::shown(folder)).as_bytes());
        others.iter().for_each(|path| {
            console.result(format!("Skipping file {}\n", files::shown(path)).as_bytes())
        });
    }
    Ok(inputs)
}

/// For each input, another that has the same output, as `a.txt` and `a.gs2` do.
fn rivals(inputs: &[PathBuf]) -> Vec<Option<&Path>> {
    let mut by_output = rustc_hash::FxHashMap::<_, Vec<&Path>>::default();
    let key = |input| (Path::parent(input), Path::file_stem(input));
    inputs
        .iter()
        .for_each(|input| by_output.entry(key(input)).or_default().push(input));
    inputs
        .iter()
        .map(|input| {
            by_output[&key(input)]
                .iter()
                .copied()
                .find(|other| other != input)
        })
        .collect()
}
