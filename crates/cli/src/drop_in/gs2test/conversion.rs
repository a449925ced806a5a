//! Compiles or lists one file, and words the result as the original does.

use super::listing;
use super::request::{Request, Target};
use crate::batch::output_path;
use crate::console::{Abilities, Console};
use crate::files::{self, Artifact, Comment, Medium, Origin, Problem};
use crate::{codes, commands, render};
use bytewright::{
    CompileOptions, Diagnostic, Format, Input, Kind, Mode, Place, Report, Severity, Warnings,
};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Instant;

/// The original gave no warnings, so only those about its own wrong code are shown.
static WARNINGS: LazyLock<Warnings> = LazyLock::new(|| {
    let others = bytewright::codes()
        .filter(|code| code.severity == Severity::Warning && !code.name.starts_with("compat-"));
    Warnings::Except(others.map(|code| code.name.to_owned()).collect())
});

/// What to print about one file.
pub(super) struct Done {
    stdout: String,
    stderr: String,
    pub(super) succeeded: bool,
}

impl Done {
    pub(super) fn print(&self, console: &mut Console) {
        console.message(&self.stderr);
        console.result(self.stdout.as_bytes());
    }
}

/// `rival` is another input that has the same output.
pub(super) fn process(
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
    let stderr = render::Style::full(abilities.coloured_messages).diagnostics(
        &files::shown(path),
        input,
        &placed,
        report.omitted,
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
        let written = request
            .writer
            .write(Origin::file(path), &target, artifact)?;
        Ok::<_, Problem>((target, written))
    };

    let mut report = if request.disassemble {
        list(input)
    } else {
        compile(input)
    };
    let artifacts = report.output.take().unwrap_or_default();
    let mut report = report.map(|_| Vec::new());
    let mut paths = Vec::new();
    for saved in artifacts.into_iter().map(save) {
        let finding = saved.map_or_else(Some, |(target, written)| {
            let warning = written.warning(&target);
            paths.push(target);
            warning
        });
        if let Some(finding) = finding {
            files::add_to(&mut report, *finding);
        }
    }
    report.output = Some(paths);
    report
}

fn list(input: Input<'_>) -> Report<Vec<Artifact>> {
    match listing::of(input.bytes()) {
        Ok(text) => {
            let mut report = Report::default();
            report.output = Some(vec![Artifact::new(
                text,
                Medium::Text(Comment::SLASHES),
                "gs2",
            )]);
            report
        }
        Err(problem) => files::failure(*problem),
    }
}

fn compile(input: Input<'_>) -> Report<Vec<Artifact>> {
    if input.kind() == Kind::Bytecode {
        let message = "this is bytecode, not source; use -d to disassemble it";
        return files::failure(files::problem(codes::CANNOT_READ, message));
    }
    let mut options = CompileOptions::default();
    options.mode = Mode::Compat;
    let artifact = |script| commands::compiled(script, Format::Gs2);
    bytewright::compile(input, &options).map(|scripts| scripts.into_iter().map(artifact).collect())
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
