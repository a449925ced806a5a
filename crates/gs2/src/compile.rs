//! Takes each script of a file through the steps: `host`, `syntax`, `lower`, `analysis`, `generate`.

mod header;
pub(crate) mod rebuild;

pub use crate::host::Side;
pub use header::Header;

use crate::analysis::{self, lint};
use crate::budget::{Budget, MOST_OFFICIAL_EXPRS};
use crate::bytecode::Container;
use crate::defect::Defects;
use crate::generate::official::{self, Official};
use crate::generate::reference::{Compat, Corrected};
use crate::generate::{Analysed, generate};
use crate::host::{self, HostFile, Reading};
use crate::syntax::Grammar;
use crate::{codes, lower, syntax};
use bytewright_core::{Diagnostic, Diagnostics, Place, SourceMark, SourceText, Warnings, limits};
use std::ops::Range;

/// Which bytes the GS2 compiler writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// The reference compiler's bytes where those are right, and the right ones elsewhere.
    #[default]
    Corrected,
    /// Exactly the reference compiler's bytes, with a warning wherever they are wrong.
    Compat,
    /// The official Graal compiler's bytes, with a warning wherever they do not mean what the source says.
    Official,
}

impl Mode {
    /// What follows the last segment.
    pub(crate) fn trailer(self) -> &'static [u8] {
        match self {
            Self::Corrected | Self::Compat => Container::TRAILER,
            Self::Official => b"",
        }
    }
}

/// How to compile.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Which bytes to write.
    pub mode: Mode,
    /// By default the client's half, but in [`Mode::Compat`] the whole text, markers unheeded.
    pub side: Option<Side>,
    /// The server's `gs2default` setting, if the file is on a server.
    pub gs2_default: Option<bool>,
    /// In [`Mode::Official`], the number in the names of anonymous functions. By default it is
    /// the one that the first line of a decompiled source gives, or else 1000.
    pub lambda_id: Option<u32>,
    /// The network header.
    pub header: Header,
    /// Whether only the faults are wanted. Then the GS1 parts are read too, and the halves apart,
    /// as they run.
    pub only_checks: bool,
    /// Whether to record where each instruction comes from.
    pub source_map: bool,
}

impl Options {
    pub(crate) fn wanted_side(&self) -> Side {
        self.side.unwrap_or(match self.mode {
            Mode::Corrected | Mode::Official => Side::Client,
            Mode::Compat => Side::Unsplit,
        })
    }
}

/// One compiled script.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// For a level, the NPC's number, counted from 1.
    pub npc: Option<u32>,
    /// The bytecode, unless the script has errors.
    pub bytecode: Option<Vec<u8>>,
    /// Its mask of GS1 events.
    pub events: u32,
    /// Whether the program has no code at all.
    pub is_empty: bool,
    /// The file that a weapon's `BYTECODE` line names.
    pub deployed_bytecode: Option<Vec<u8>>,
    /// The class names that it passes to `join` as literals, sorted.
    pub joined_classes: Vec<Vec<u8>>,
    /// In [`Mode::Official`], the rules that its bytes depend on and that are only inferred.
    pub inferences: Vec<&'static str>,
    /// Where its instructions come from, if that was asked for.
    pub source_map: Vec<SourceMark>,
}

/// Compiles plain source or a host file. A level gives one script for each NPC, any other file one.
pub fn compile(
    name: &str,
    file: &[u8],
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Vec<Script> {
    let source = SourceText::new(file);
    let side = options.wanted_side();
    let reading = Reading {
        name,
        side,
        gs2_default: options.gs2_default,
    };
    let hosted = host::read(&source, reading, diagnostics);
    let header = options
        .header
        .text(name, &hosted)
        .map_err(|error| diagnostics.push(*error));
    let is_misread = options.mode == Mode::Compat && source.is_transcoded();
    let mut scripts = match is_misread.then(|| undecoded(file, diagnostics)).flatten() {
        Some(script) => vec![script],
        None => compile_hosted(&hosted, options, diagnostics),
    };
    let deployed = hosted.weapon.as_ref().and_then(|weapon| weapon.bytecode);
    for script in &mut scripts {
        script.deployed_bytecode = deployed.map(|file| hosted.text[file.range()].to_vec());
        script.bytecode = match (&header, script.bytecode.take()) {
            (Ok(Some(text)), Some(bytecode)) => Some(header::prepend(text, &bytecode)),
            (Ok(None), bytecode) => bytecode,
            _ => None,
        };
    }
    scripts
}

fn compile_hosted(
    hosted: &HostFile<'_>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Vec<Script> {
    let mut budget = Budget::for_one_file();
    let compile_one = |hosted_script: &host::HostedScript| {
        let mut script = Script::default();
        let mut compile_code = |code| {
            if !budget.is_overdrawn() {
                let defects;
                (script, defects) =
                    compile_script(&hosted.text, code, options, &mut budget, diagnostics);
                defects.warn(script.bytecode.is_some(), diagnostics);
            }
        };
        match options.side.filter(|_| options.only_checks) {
            Some(side) => hosted_script
                .halves
                .wanted(side)
                .into_iter()
                .for_each(compile_code),
            None => compile_code(hosted_script.code.clone()),
        }
        if options.only_checks && diagnostics.wants_warnings() {
            for part in hosted_script
                .gs1_parts
                .iter()
                .filter(|part| !part.is_empty())
            {
                check_gs1_part(&hosted.text, part.clone(), diagnostics);
            }
        }
        if !options.source_map {
            script.source_map = Vec::new();
        }
        Script {
            npc: hosted_script.npc,
            ..script
        }
    };
    hosted.scripts.iter().map(compile_one).collect()
}

/// Compiles the `code` in `text`, and says where the reference's defects took effect.
pub(crate) fn compile_script(
    text: &[u8],
    code: Range<usize>,
    options: &Options,
    budget: &mut Budget,
    diagnostics: &mut Diagnostics,
) -> (Script, Defects) {
    let (mode, earlier_errors) = (options.mode, diagnostics.errors());
    let (grammar, mut defects) = match mode {
        Mode::Corrected => (Grammar::Reference, Defects::default()),
        Mode::Compat => (Grammar::Reference, Defects::reproduced()),
        Mode::Official => (Grammar::Official, Defects::default()),
    };
    // A broken tree goes all the way too, so that one run finds every error.
    let (mut tree, mut symbols) =
        syntax::parse(text, code.clone(), grammar, &mut defects, diagnostics);
    let is_linted = !tree.has_errors && diagnostics.wants_warnings();
    if is_linted {
        lint::check_gs1(text, &tree, &symbols, diagnostics);
    }
    let prepared = if mode == Mode::Official {
        Some(official::prepare(
            text,
            code,
            &mut tree,
            &mut symbols,
            diagnostics,
        ))
    } else {
        lower::lower(&mut tree, &mut symbols, |correction, span| {
            !correction.is_shadowed && !defects.apply(correction.defect(), span)
        });
        None
    };
    if prepared.is_some() && tree.exprs().len() > MOST_OFFICIAL_EXPRS {
        let message = format!(
            "`--official` takes at most {} Mi expressions in a script",
            MOST_OFFICIAL_EXPRS >> 20
        );
        diagnostics.push(limits::too_large(message));
        return (Script::default(), defects);
    }
    let facts = analysis::analyse(&tree, &mut symbols, budget, diagnostics);
    if is_linted {
        lint::check(text, &tree, &symbols, &facts, &defects, diagnostics);
    }
    let script = Analysed {
        tree: &tree,
        symbols: &mut symbols,
        facts: &facts,
    };
    let mut inferences = Vec::new();
    let generated = match (prepared, mode) {
        (Some(prepared), _) => {
            let lambda_id = options
                .lambda_id
                .or_else(|| rebuild::lambda_id_in(text))
                .unwrap_or(rebuild::DEFAULT_LAMBDA_ID);
            let target;
            (target, inferences) = Official::new(text, &script, prepared, lambda_id, diagnostics);
            generate(script, target, budget, diagnostics)
        }
        (None, Mode::Compat) => generate(
            script,
            Compat::new(&tree, &mut defects),
            budget,
            diagnostics,
        ),
        (None, _) => generate(script, Corrected, budget, diagnostics),
    };
    let sound = generated.filter(|_| diagnostics.errors() == earlier_errors);
    let script = sound.map_or_else(Script::default, |generated| Script {
        bytecode: Some(generated.bytecode),
        events: if mode == Mode::Compat {
            0
        } else {
            facts.event_mask()
        },
        is_empty: generated.is_empty,
        inferences,
        source_map: generated.source_map,
        joined_classes: facts
            .joined_classes
            .iter()
            .map(|&class| symbols.text(class).to_vec())
            .collect(),
        ..Script::default()
    });
    (script, defects)
}

/// A server sends GS1 as text, and old clients are lenient, so its faults are only warnings.
fn check_gs1_part(text: &[u8], part: Range<usize>, diagnostics: &mut Diagnostics) {
    let mut found = diagnostics.fork();
    let (tree, symbols) = syntax::parse(
        text,
        part,
        Grammar::Official,
        &mut Defects::default(),
        &mut found,
    );
    if !tree.has_errors {
        lint::check_gs1(text, &tree, &symbols, &mut found);
    }
    for mut finding in found.finish().0 {
        if finding.is_error() {
            finding.code = codes::GS1_PART;
        }
        diagnostics.push(finding);
    }
}

/// What the reference makes of a UTF-16 file, if it accepts it: it reads up to the first NUL.
fn undecoded(file: &[u8], diagnostics: &mut Diagnostics) -> Option<Script> {
    let unseen = &mut Diagnostics::new(Warnings::None);
    let (script, _) = compile_script(
        file,
        0..file.len(),
        &Options {
            mode: Mode::Compat,
            ..Options::default()
        },
        &mut Budget::for_one_file(),
        unseen,
    );
    script.bytecode.is_some().then(|| {
        let message = "the file is UTF-16, so its first NUL byte ends the source and nothing runs";
        let warning = Diagnostic::new(codes::COMPAT_NUL, Place::File, message);
        diagnostics.push(warning.with_help("`bytewright compile` without `--compat` reads UTF-16"));
        script
    })
}
