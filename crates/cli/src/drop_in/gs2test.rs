//! `gs2test`: the original's arguments and messages, without its ways of losing files.

mod listing;
mod request;

pub use request::Arguments;

use crate::batch::output_path;
use crate::console::{Abilities, Console};
use crate::files::{self, Artifact, Comment, Medium, Problem, Writer};
use crate::{codes, commands, parallel, render};
use bytewright::{
    CompileOptions, Diagnostic, Format, Input, Kind, Mode, Place, Report, Severity, Warnings,
};
use clap::ColorChoice;
use request::{Request, Target};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Instant;

/// The original gave no warnings, so only those about its own wrong code are shown.
static WARNINGS: LazyLock<Warnings> = LazyLock::new(|| {
    let others = bytewright::codes()
        .filter(|code| code.severity == Severity::Warning && !code.name.starts_with("compat-"));
    Warnings::Except(others.map(|code| code.name.to_owned()).collect())
});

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
            files::handle_interrupts(&[input]);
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
    files::handle_interrupts(&inputs);
    let (abilities, rivals) = (console.abilities, rivals(&inputs));
    let jobs: Vec<_> = inputs.iter().zip(rivals).collect();
    let mut errors = 0;
    parallel::in_order(
        &jobs,
        None,
        |&(input, rival)| process(request, input, None, rival, abilities),
        |done| {
            done.print(console);
            errors += usize::from(!done.succeeded);
            if console.is_closed() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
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

/// What to print about one file.
struct Done {
    stdout: String,
    stderr: String,
    succeeded: bool,
}

impl Done {
    fn print(&self, console: &mut Console) {
        console.message(&self.stderr);
        console.result(self.stdout.as_bytes());
    }
}

fn process(
    request: &Request,
    path: &Path,
    output: Option<&Path>,
    rival: Option<&Path>,
    abilities: Abilities,
) -> Done {
    let [doing, did, noun] = if request.disassemble {
        ["Disassembling", "Disassembled", "Disassembly"]
    } else {
        ["Compiling", "Compiled", "Compilation"]
    };
    let is_batch = !matches!(request.target, Target::One { .. });
    let mut stdout = String::new();
    if is_batch {
        stdout += &format!(
            "Processing: {}\n",
            files::shown(path.file_name().map_or(path, Path::new))
        );
    }
    if request.verbose {
        stdout += &format!("{doing} file {}\n", files::shown(path));
    }

    let started = Instant::now();
    let (name, bytes) = (path.to_string_lossy(), read(path, rival));
    let input = Input::new(&name, bytes.as_deref().unwrap_or_default())
        .with_format(Format::Gs2)
        .with_warnings(&WARNINGS);
    let report = match &bytes {
        Ok(_) => convert(request, path, input, output),
        Err(problem) => files::failure((**problem).clone()),
    };
    if request.verbose {
        stdout += &format!("{did} in {:.6} seconds\n", started.elapsed().as_secs_f64());
    }
    let first_error = report.diagnostics.iter().find(|found| found.is_error());
    match first_error {
        Some(error) => stdout += &format!(" -> [ERROR] {}\n", one_line(error, input)),
        None if request.verbose || !is_batch => {
            if !request.verbose {
                stdout += &format!("{noun} successful\n");
            }
            report
                .output
                .iter()
                .flatten()
                .for_each(|path| stdout += &format!(" -> saved to {}\n", files::shown(path)));
        }
        None => {}
    }

    // The line on standard output says all there is to say of a file as a whole.
    let placed: Vec<_> = report
        .diagnostics
        .iter()
        .filter(|found| found.place != Place::File || !found.is_error())
        .cloned()
        .collect();
    let stderr = render::diagnostics(
        &files::shown(path),
        input,
        &placed,
        report.omitted,
        abilities.coloured_messages,
    );

    Done {
        stdout,
        stderr,
        succeeded: report.is_ok(),
    }
}

fn read(input: &Path, rival: Option<&Path>) -> Result<Vec<u8>, Problem> {
    if let Some(rival) = rival {
        let message = format!(
            "`{}` would be written to the same output; rename one of them",
            files::shown(rival)
        );
        return Err(files::problem(codes::OUTPUT_CLASH, message).into());
    }
    files::read(input).map_err(|problem| match input.try_exists() {
        Ok(false) => files::problem(codes::CANNOT_READ, "File does not exist").into(),
        _ => problem,
    })
}

/// Compiles or lists one file, and returns the paths of the outputs.
fn convert(
    request: &Request,
    path: &Path,
    input: Input<'_>,
    output: Option<&Path>,
) -> Report<Vec<PathBuf>> {
    let save = |artifact: Artifact| {
        let target = match output {
            Some(output) if artifact.npc.is_none() => output.to_owned(),
            _ => {
                let named = output.unwrap_or(path);
                output_path(named.parent().unwrap_or(named), named, &artifact)
            }
        };
        let writer = Writer {
            force: request.force,
            create_folders: false,
        };
        writer
            .write(path, &target, artifact.bytes, artifact.medium)
            .map(|_| target)
    };

    let mut report = Report::default();
    let saved = if request.disassemble {
        listing::of(input.bytes())
            .and_then(|text| {
                save(Artifact::new(
                    text.into_bytes(),
                    Medium::Text(Comment::SLASHES),
                    "gs2",
                ))
            })
            .map(|path| vec![path])
    } else if input.kind() == Kind::Bytecode {
        Err(files::problem(
            codes::CANNOT_READ,
            "this is bytecode, not source; use -d to disassemble it",
        )
        .into())
    } else {
        let mut options = CompileOptions::default();
        options.mode = Mode::Compat;
        let mut compiled = bytewright::compile(input, &options);
        let scripts = compiled.output.take().unwrap_or_default();
        report = compiled.map(|_| Vec::new());
        scripts
            .into_iter()
            .map(|script| save(commands::compiled(script, Format::Gs2)))
            .collect()
    };
    match saved {
        Ok(paths) => report.output = Some(paths),
        Err(problem) => files::add_to(&mut report, *problem),
    }
    report
}

fn one_line(error: &Diagnostic, input: Input<'_>) -> String {
    match (&error.place, &error.help) {
        (Place::Text(span), _) => {
            let location = input.locator().locate(span.start);
            format!(
                "line {}, column {}: {}",
                location.line, location.column, error.message
            )
        }
        (Place::Byte(offset), _) => format!("byte {offset}: {}", error.message),
        (_, Some(help)) => format!("{}; {help}", error.message),
        (_, None) => error.message.clone(),
    }
}
