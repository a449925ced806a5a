//! `graph --calls`.

use super::from_bytecode::drawn;
use crate::arguments::{Common, Inputs, WrongUsage};
use crate::batch::{Outcome, Reporter, Search, search};
use crate::console::Console;
use crate::files::{self, Origin, Writer};
use crate::interrupt;
use bytewright::{GraphOptions, Input, Kind};
use std::path::Path;

/// Returns whether every script is in the drawing.
pub(super) fn run(
    inputs: &Inputs,
    output: Option<&Path>,
    options: &GraphOptions,
    common: &Common,
    console: &mut Console,
) -> Result<bool, WrongUsage> {
    let [root] = &inputs.paths[..] else {
        return Err(WrongUsage("`--calls` takes one folder or archive".into()));
    };
    let output = output.filter(|path| path.as_os_str() != "-");
    if output.is_some_and(Path::is_dir) {
        let message = "with `--calls`, `-o` names a file, such as `calls.svg`";
        return Err(WrongUsage(message.into()));
    }
    interrupt::catch([root.as_path()]);
    interrupt::watch();
    search(
        root,
        &[Kind::Source, Kind::Bytecode],
        inputs,
        common,
        |search| Ok(draw(root, &search, output, options, console)),
    )
}

fn draw(
    root: &Path,
    search: &Search<'_>,
    output: Option<&Path>,
    options: &GraphOptions,
    console: &mut Console,
) -> bool {
    let (common, abilities) = (&search.common, console.abilities);
    let mut outcomes = Vec::new();
    let opened = Vec::from_iter(search.files.iter().map(|found| {
        let below = found
            .path()
            .strip_prefix(root)
            .ok()
            .filter(|_| !search.is_one_file);
        let name = below.map_or_else(|| files::name_of(found.path()), Path::to_string_lossy);
        (found.path(), name, found.open())
    }));
    let (mut paths, mut scripts) = (Vec::new(), Vec::new());
    for (path, name, file) in &opened {
        match file
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|it| it.input())
        {
            Ok((input, setting)) if setting.is_found && input.kind() == Kind::Other => {}
            Ok((input, _)) => {
                paths.push(*path);
                scripts.push(input.with_name(name));
            }
            Err(problem) => {
                let mut outcome = Outcome::new(path, common, abilities);
                outcome.fail(*problem);
                outcomes.push(outcome);
            }
        }
    }
    if !scripts.is_empty() || outcomes.is_empty() {
        let drawn_calls = bytewright::call_graph(&scripts, options);
        for ((path, script), report) in paths.iter().zip(&scripts).zip(&drawn_calls.files) {
            if !report.is_ok() {
                let mut outcome = Outcome::new(path, common, abilities);
                outcome.conclude(*script, report, None);
                outcomes.push(outcome);
            }
        }
        let (mut report, mut outcome) =
            (drawn_calls.drawing, Outcome::new(root, common, abilities));
        match (report.output.clone(), output) {
            (Some(text), Some(path)) => {
                let artifact = drawn(text, options.notation);
                let written = Writer::new(common.force).write(Origin::file(root), path, artifact);
                let problem = written.map_or_else(Some, |it| outcome.wrote(path.into(), it));
                problem
                    .into_iter()
                    .for_each(|it| files::add_to(&mut report, *it));
            }
            (Some(text), None) if !common.json => console.result(text.as_bytes()),
            _ => {}
        }
        let like = scripts.first().copied().unwrap_or(Input::new("", b""));
        outcome.conclude(like, &report, None);
        outcomes.push(outcome);
    }
    let is_whole = outcomes.len() == 1;
    let mut reporter = Reporter::new(console, common);
    outcomes.into_iter().for_each(|it| reporter.add(it));
    reporter.finish("Drew", is_whole && output.is_some())
}
