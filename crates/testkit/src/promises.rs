//! Bytewright's promises, as checks that hold for any input whatever.
//!
//! Fuzz targets, property tests and regression tests all call these. The first line of an error
//! names the kind of fault, so that a failing input can be shrunk without drifting to another.

use anyhow::{Context, Result, bail, ensure};
use bytewright::{
    Archive, CompileOptions, Format, GraphOptions, Input, Kind, Mod, Mode, Notation, Place, Report,
    Server, Side, Verdict, editor,
};
use bytewright_core::SourceText;

use bytewright_core::Diagnostics;
use bytewright_gs2::bytecode::Module;

use crate::{behaviour, formatting, gs2, soulfu};

/// Everything that holds for GS2 source, in every mode, and for what it compiles to.
pub fn gs2_source(source: &[u8]) -> Result<()> {
    default_output_verifies(source)?;
    names_are_looked_up(source)?;
    formatting::holds(Input::new("script.gs2", source), &Mod::default())?;
    for mode in [Mode::Corrected, Mode::Compat, Mode::Official] {
        let report = gs2::compile(source, mode);
        well_formed(&report, source)?;
        for script in report.output.iter().flatten() {
            bytecode(Format::Gs2, &script.bytecode)?;
        }
    }
    Ok(())
}

/// The checks and the editor's questions, on a script that is also its own class.
fn names_are_looked_up(source: &[u8]) -> Result<()> {
    let files = ["script.gs2", "scripts/a.txt"].map(|name| editor::File {
        name,
        bytes: source,
    });
    let inputs = files.map(|file| Input::new(file.name, file.bytes));
    let (server, mut options) = (Server::from_iter(inputs), CompileOptions::default());
    options.side = Some(Side::All);
    well_formed(
        &bytewright::check(inputs[0].with_server(&server), &options),
        source,
    )?;

    let (language, size) = (
        editor::language(Format::Gs2, &files),
        SourceText::new(source).bytes().len(),
    );
    let at = editor::Cursor {
        file: 0,
        offset: (source.len() / 2) as u32,
    };
    drop((
        language.hover(at),
        language.signature(at),
        language.symbols(0),
    ));
    let renamed = language
        .rename(at, "other")
        .into_iter()
        .flatten()
        .map(|it| it.site);
    let mut sites = renamed
        .chain(language.definitions(at))
        .chain(language.references(at));
    ensure!(
        sites.all(|it| it.span.end as usize <= size),
        "a name lies outside its file"
    );
    Ok(())
}

/// The default mode's output passes the verifier with no error and no warning.
pub fn default_output_verifies(source: &[u8]) -> Result<()> {
    let report = gs2::compile(source, Mode::Corrected);
    well_formed(&report, source)?;
    for script in report.output.iter().flatten() {
        let input = Input::new("script.gs2bc", &script.bytecode);
        if let Some(finding) = bytewright::check(input, &CompileOptions::default())
            .diagnostics
            .first()
        {
            bail!(
                "default output fails with {}\n{}",
                finding.code.name,
                finding.message
            );
        }
    }
    Ok(())
}

/// The output of `mode` decompiles to source that gives the same bytes. For compatibility mode this
/// is a goal only: some of the reference's defects destroy what the source said.
pub fn output_decompiles(source: &[u8], mode: Mode) -> Result<()> {
    let Some(compiled) = gs2::bytecode(source, mode) else {
        return Ok(());
    };
    let verdict = true_verdict(Input::new("script.gs2bc", &compiled))?;
    let is_identical = match verdict {
        Some(Verdict::Identical) => true,
        Some(Verdict::IdenticalWithCompat) => mode == Mode::Compat,
        Some(Verdict::IdenticalWithOfficial) => mode == Mode::Official,
        _ => false,
    };
    ensure!(is_identical, "{mode:?} output decompiles as {verdict:?}");
    Ok(())
}

/// Where `--official` does not warn, its output does what the default mode's does.
/// Returns whether there was anything to compare.
pub fn unwarned_official_output_is_right(source: &[u8]) -> Result<bool> {
    let report = gs2::compile(source, Mode::Official);
    let tells_of_difference = |name: &str| {
        (name.starts_with("official-") && name != "official-refuses")
            || matches!(name, "read-two-ways" | "mixed-operators" | "no-effect")
    };
    let is_warned = |report: &Report<_>| {
        report
            .diagnostics
            .iter()
            .any(|found| tells_of_difference(found.code.name))
    };
    let (false, Some(official), Some(corrected)) = (
        is_warned(&report),
        gs2::bytecode(source, Mode::Official),
        gs2::bytecode(source, Mode::Corrected),
    ) else {
        return Ok(false);
    };
    let different = behaviour::compare(&corrected, &official).different;
    ensure!(
        different.is_empty(),
        "--official behaves otherwise, with no warning\n{different:?}"
    );
    Ok(true)
}

/// Where compatibility mode does not warn, its output does what the default mode's does.
/// Returns whether there was anything to compare.
pub fn unwarned_output_is_right(source: &[u8]) -> Result<bool> {
    let outputs = [Mode::Corrected, Mode::Compat].map(|mode| gs2::bytecode(source, mode));
    let [Some(corrected), Some(compat)] = outputs else {
        return Ok(false);
    };
    // The modes differ on purpose about a CR inside a string.
    if source.contains(&b'\r') || !gs2::defect_warnings(source).is_empty() {
        return Ok(false);
    }
    let different = behaviour::compare(&corrected, &compat).different;
    ensure!(
        different.is_empty(),
        "compatibility mode is wrong with no warning\n{different:?}"
    );
    Ok(true)
}

/// A run of any source or bytecode ends, and repeats. Every class that it joins is itself.
pub fn runs_safely(script: &[u8]) -> Result<()> {
    let mut options = bytewright::RunOptions::default();
    (options.steps, options.seconds, options.trace) = (100_000, 2.0, true);
    let input = Input::new("script.gs2", script);
    let [first, second] =
        [(); 2].map(|()| bytewright::run_with_classes(input, &options, |_| Some(script.into())));
    ensure!(first == second, "two runs differ");
    well_formed(&first, script)
}

/// Everything that holds for SoulFu source, and for what it compiles to.
pub fn soulfu_source(source: &[u8]) -> Result<()> {
    let input = Input::new("SCRIPT.SRC", source).with_format(Format::SoulFu);
    let report = bytewright::compile(input, &CompileOptions::default());
    well_formed(&report, source)?;
    formatting::holds(input, &Mod::default())?;
    for script in report.output.iter().flatten() {
        bytecode(Format::SoulFu, &script.bytecode)?;
        let checked = bytewright::check(
            Input::new("SCRIPT.RUN", &script.bytecode),
            &CompileOptions::default(),
        );
        if let Some(finding) = checked
            .diagnostics
            .iter()
            .find(|finding| finding.is_error())
        {
            ensure!(
                report.warnings > 0,
                "unwarned output fails with {}\n{}",
                finding.code.name,
                finding.message
            );
        }
    }
    Ok(())
}

/// Everything that holds for a file whose format and kind are left to be found, such as a level.
pub fn any_file(name: &str, file: &[u8]) -> Result<()> {
    let input = Input::new(name, file);
    let mut options = CompileOptions::default();
    options.header = Some(bytewright::Header::FromFile);
    options.source_map = true;
    well_formed(&bytewright::compile(input, &options), file)?;
    well_formed(&bytewright::check(input, &CompileOptions::default()), file)?;
    match (input.format(), input.kind()) {
        (Format::Gs2, Kind::Source) => default_output_verifies(file),
        _ => Ok(()),
    }
}

/// Whatever assembles can be listed and assembled again.
pub fn assembly(format: Format, text: &[u8]) -> Result<()> {
    let name = if format == Format::Gs2 {
        "script.gs2asm"
    } else {
        "SCRIPT.sfasm"
    };
    let report = bytewright::assemble(Input::new(name, text));
    well_formed(&report, text)?;
    let Some(assembled) = report.output else {
        return Ok(());
    };
    let format = Input::new(name, text).format();
    ensure!(
        round_trip(as_bytecode(format, &assembled))?,
        "the assembler's output is not readable"
    );
    bytecode(format, &assembled)
}

/// Everything that holds for bytecode, through every command that reads it.
pub fn bytecode(format: Format, file: &[u8]) -> Result<()> {
    through_every_command(as_bytecode(format, file), &Mod::default())
}

/// Everything that holds for an archive, and for each of its members.
pub fn archive(file: &[u8]) -> Result<()> {
    let input = Input::new("datafile.sdf", file);
    well_formed(&bytewright::info(input), file)?;
    let report = Archive::read(input);
    well_formed(&report, file)?;
    let Some(archive) = report.output else {
        return Ok(());
    };
    let surroundings = archive.to_mod();
    // Where a script's source and bytecode disagree, recovered source would find other callees.
    let without_source = Mod::new(
        (archive.members().iter())
            .filter(|member| !member.name().ends_with(".SRC"))
            .map(|member| (member.name(), member.contents())),
    );
    for member in archive.members() {
        let name = member.name();
        ensure!(
            is_plain(name),
            "a member's name holds a control character\n{name:?}"
        );
        let contents = member.contents();
        let input = Input::new(name, &contents).with_mod(&surroundings);
        well_formed(
            &bytewright::check(input, &CompileOptions::default()),
            &contents,
        )?;
        if input.kind() == Kind::Bytecode {
            through_every_command(input, &without_source)?;
        }
    }
    Ok(())
}

fn as_bytecode(format: Format, file: &[u8]) -> Input<'_> {
    let name = if format == Format::Gs2 {
        "script.gs2bc"
    } else {
        "SCRIPT.RUN"
    };
    Input::new(name, file).with_format(format)
}

fn through_every_command(input: Input<'_>, within: &Mod) -> Result<()> {
    let input = input.with_mod(within);
    let file = input.bytes();
    round_trip(input)?;
    well_formed(&bytewright::check(input, &CompileOptions::default()), file)?;
    well_formed(&bytewright::info(input), file)?;
    for notation in [Notation::Svg, Notation::Dot] {
        let mut options = GraphOptions::default();
        options.notation = notation;
        let graph = bytewright::graph(input, &options);
        well_formed(&graph, file)?;
        ensure!(
            graph.output.as_deref().is_none_or(is_plain),
            "a graph holds a control character"
        );
    }
    true_verdict_within(input, within).map(drop)
}

/// A readable file's listing assembles to the same bytes. Returns whether the file is readable.
pub fn round_trip(input: Input<'_>) -> Result<bool> {
    let report = bytewright::disassemble(input);
    well_formed(&report, input.bytes())?;
    let Some(listing) = &report.output else {
        return Ok(false);
    };
    ensure!(
        is_plain(&listing.text),
        "a listing holds a control character"
    );
    if !report.is_ok() {
        return Ok(false);
    }
    let assembled = bytewright::assemble(Input::new("", listing.text.as_bytes()));
    if let Some(error) = assembled
        .diagnostics
        .iter()
        .find(|finding| finding.is_error())
    {
        bail!(
            "a listing fails with {}\n{}\n{}",
            error.code.name,
            error.message,
            listing.text
        );
    }
    ensure!(
        assembled.output.as_deref() == Some(input.bytes()),
        "a listing assembles to other bytes\n{}",
        listing.text
    );
    Ok(true)
}

/// Decompiles, and tests any claim of identical bytes by compiling the text as a user would.
pub fn true_verdict(input: Input<'_>) -> Result<Option<Verdict>> {
    true_verdict_within(input, &Mod::default())
}

/// As [`true_verdict`], for a file of a SoulFu mod.
pub fn true_verdict_within(input: Input<'_>, within: &Mod) -> Result<Option<Verdict>> {
    let report = bytewright::decompile(input.with_mod(within));
    well_formed(&report, input.bytes())?;
    let Some(decompiled) = report.output else {
        return Ok(None);
    };
    let mode = match decompiled.verdict {
        Verdict::Identical => Mode::Corrected,
        Verdict::IdenticalWithCompat => Mode::Compat,
        other => return Ok(Some(other)),
    };
    let text = String::from_utf8_lossy(&decompiled.text);
    let is_true = match input.format() {
        // A network header is not part of the source.
        Format::Gs2 => {
            let again = gs2::bytecode(&decompiled.text, mode)
                .with_context(|| format!("identical source does not compile\n{text}"))?;
            let module =
                Module::read(input.bytes(), &mut Diagnostics::default()).context("unreadable")?;
            let segments = module.container.strip_suffix(module.trailer);
            again.strip_suffix(b"\n") == segments
                && decompiled.trailer_differs == (again != module.container)
        }
        _ => soulfu::compiles_to(&decompiled.text, input, within),
    };
    ensure!(is_true, "an identical verdict is false\n{text}");
    Ok(Some(decompiled.verdict))
}

/// A failure has a reason, every place lies in the input, and every message is safe to print.
fn well_formed<T>(report: &Report<T>, input: &[u8]) -> Result<()> {
    ensure!(
        report.output.is_some() || report.errors > 0,
        "there is neither output nor an error"
    );
    if report.diagnostics.is_empty() {
        return Ok(());
    }
    let text_length = SourceText::new(input).bytes().len();
    for finding in &report.diagnostics {
        let code = finding.code.name;
        let mut spans = Vec::new();
        match &finding.place {
            Place::Text(span) => spans.push(*span),
            Place::Byte(offset) | Place::Instruction { offset, .. } => {
                ensure!(
                    *offset as usize <= input.len(),
                    "{code} is past the end\n{finding:?}"
                );
            }
            _ => {}
        }
        spans.extend(finding.related.as_ref().map(|related| related.span));
        spans.extend(finding.fix.as_ref().map(|fix| fix.span));
        let is_inside = spans
            .iter()
            .all(|span| span.start <= span.end && span.end as usize <= text_length);
        ensure!(is_inside, "{code} is outside the text\n{finding:?}");

        let related = finding.related.as_ref().map(|related| &related.message);
        let mut texts = [Some(&finding.message), finding.help.as_ref(), related]
            .into_iter()
            .flatten();
        ensure!(
            texts.all(|text| is_plain(text)),
            "{code} holds a control character\n{finding:?}"
        );
    }
    Ok(())
}

fn is_plain(text: &str) -> bool {
    text.chars()
        .all(|letter| letter == '\n' || !letter.is_control())
}
