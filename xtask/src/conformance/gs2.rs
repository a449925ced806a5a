//! The GS2 figures.

use super::{
    Score, check, compiled, drop_ins, has_error, has_no_finding, output, partner, rows, same,
    survives_the_workbench,
};
use crate::workspace::{File, Programs, read, read_all};
use anyhow::{Context, Result, bail, ensure};
use bytewright::{CompileOptions, Input, Mod, Mode, Side, Verdict};
use bytewright_testkit::{behaviour, formatting};
use std::path::Path;

/// The scripts of `public/rejected` that really are wrong, with the line of the first fault where
/// the corpus gives one.
const BROKEN: &[(&str, Option<u32>)] = &[
    ("01_syntax_errors.gs2", None),
    ("02_semantic_errors.gs2", None),
    ("weapon-GangSystem.gs2", Some(4)),
    ("weaponRC_TextEditor.gs2", Some(28)),
];

/// Official sources that compile here, to code that behaves otherwise. `docs/gs2-migration.md` has
/// the kinds of difference.
const COMPILED_OTHERWISE: &[&str] = &[
    "pairs/image-size-arguments.gs2",
    "pairs/image-sizes.gs2",
    "pairs/legacy-string-cast.gs2",
    "pairs/plane-empty-params.gs2",
    "pairs/shop-cache.gs2",
    "pairs/universe-events.gs2",
    "pairs/universe-functions.gs2",
    "pairs/unused-builtins.gs2",
];

/// The numbers that the official compiler happened to give the anonymous functions of these.
const LAMBDA_IDS: [(&str, u32); 2] = [
    ("pairs/feature-test", 1044),
    ("pairs/particle-lambda-dynamic", 1184),
];

struct Corpus {
    sources: Vec<File>,
    reference: Vec<File>,
    defects: String,
    probes: Vec<File>,
    probe_bytecode: Vec<File>,
    official: Vec<File>,
    /// The known sources of the official files, under the same names.
    official_sources: Vec<File>,
}

pub(super) fn run(folder: &Path, programs: &Programs, score: &mut Score) -> Result<()> {
    let corpus = Corpus {
        sources: read_all(&folder.join("public/src"), ".gs2")?,
        reference: read_all(&folder.join("public/reference"), ".gs2bc")?,
        defects: String::from_utf8(read(&folder.join("public/defects.tsv"))?)?,
        probes: read_all(&folder.join("probes"), ".gs2")?,
        probe_bytecode: read_all(&folder.join("probes"), ".gs2bc")?,
        official: read_all(&folder.join("official"), ".gs2bc")?,
        official_sources: read_all(&folder.join("official"), ".gs2")?,
    };
    compatibility(&corpus, programs, score)?;
    correctness(&corpus, folder, score)?;
    official(&corpus, score);
    workbench(&corpus, programs, score);
    decompiler(&corpus, score);
    formatter(&corpus, score);
    Ok(())
}

fn compatibility(corpus: &Corpus, programs: &Programs, score: &mut Score) -> Result<()> {
    score.section("GS2: the reference's bytes");
    let compat = options(Mode::Compat);
    let sets = [
        ("public scripts", &corpus.sources, &corpus.reference),
        ("probes", &corpus.probes, &corpus.probe_bytecode),
    ];
    for (set, sources, expected) in sets {
        score.all(&format!("{set} with --compat"), sources, |source| {
            same(
                &compiled(source.input(), &compat)?,
                &partner(source, expected)?.bytes,
            )
        });
        let built = drop_ins::gs2test_compile(programs, sources)?;
        score.all(&format!("{set} with gs2test"), sources, |source| {
            same(
                &partner(source, &built)?.bytes,
                &partner(source, expected)?.bytes,
            )
        });
    }
    score.all(
        "miscompiled scripts get a warning with --compat",
        corpus.labelled(&corpus.sources, |defects, _| defects != "-"),
        |source| {
            let found = bytewright::check(source.input(), &compat).diagnostics;
            ensure!(
                found
                    .iter()
                    .any(|found| found.code.name.starts_with("compat-")),
                "no such warning"
            );
            Ok(())
        },
    );
    Ok(())
}

fn correctness(corpus: &Corpus, folder: &Path, score: &mut Score) -> Result<()> {
    score.section("GS2: right code by default");
    let corrected = options(Mode::Corrected);
    let builds_clean = |source: &File| is_clean(&compiled(source.input(), &corrected)?);
    score.all(
        "public scripts compile and verify without a finding",
        &corpus.sources,
        builds_clean,
    );
    let mut sound = corpus.labelled(&corpus.sources, |defects, stack| {
        defects == "-" && stack == "balanced"
    });
    sound.retain(|source| !needs_official_rewrite(source));
    score.all(
        "scripts without a defect, an alias or an event keep the reference's bytes",
        sound,
        |source| {
            same(
                &compiled(source.input(), &corrected)?,
                &partner(source, &corpus.reference)?.bytes,
            )
        },
    );

    let rejected = read_all(&folder.join("public/rejected"), ".gs2")?;
    let fault_of = |source: &File| {
        BROKEN
            .iter()
            .find(|(name, _)| *name == source.name)
            .map(|&(_, line)| line)
    };
    score.all(
        "valid scripts that the reference refuses compile",
        rejected.iter().filter(|source| fault_of(source).is_none()),
        builds_clean,
    );
    score.all(
        "broken scripts are refused, at the right line",
        rejected.iter().filter(|source| fault_of(source).is_some()),
        |source| is_refused(source, fault_of(source).flatten()),
    );

    score.all(
        "sources of the official compiler's pairs compile",
        &corpus.official_sources,
        builds_clean,
    );
    score.all(
        "and get the official event mask",
        &corpus.official_sources,
        |source| {
            // The first segment's header, and the mask.
            let start = |bytecode: &[u8]| bytecode.iter().take(12).copied().collect::<Vec<_>>();
            same(
                &start(&compiled(source.input(), &corrected)?),
                &start(&partner(source, &corpus.official)?.bytes),
            )
        },
    );
    score.all_but(
        COMPILED_OTHERWISE,
        "and no function behaves otherwise than in the official bytecode",
        &corpus.official_sources,
        |source| {
            behaves_alike(
                &partner(source, &corpus.official)?.bytes,
                &compiled(source.input(), &corrected)?,
            )
        },
    );

    let forms = read_all(&folder.join("forms"), "")?;
    let default = CompileOptions::default();
    let clean = compiled(
        Input::new("clean.gs2", &read(&folder.join("forms/clean.gs2"))?),
        &default,
    )?;
    score.all(
        "file forms give the clean file's bytes",
        forms
            .iter()
            .filter(|form| form.name.starts_with("same-") || form.name == "inn.nw"),
        |form| {
            let scripts = bytewright::compile(form.input(), &default)
                .output
                .unwrap_or_default();
            same(&scripts.first().context("no script")?.bytecode, &clean)
        },
    );
    Ok(())
}

fn workbench(corpus: &Corpus, programs: &Programs, score: &mut Score) {
    score.section("GS2: listing, assembler and verifier");
    let all = || {
        corpus
            .reference
            .iter()
            .chain(&corpus.probe_bytecode)
            .chain(&corpus.official)
    };
    score.all(
        "bytecode files come back from their listings",
        all(),
        |file| survives_the_workbench(file.input()),
    );
    score.all(
        "gs2test -d lists every instruction once, in order",
        all(),
        |file| drop_ins::gs2test_lists_all(programs, file),
    );
    score.all(
        "official files verify without an error",
        &corpus.official,
        |file| output(check(file.input())),
    );
    score.all(
        "stack underflows in the reference's bytecode are caught",
        corpus.labelled(&corpus.reference, |_, stack| stack == "underflow"),
        |file| has_error(file.input(), "stack-underflow"),
    );
}

fn decompiler(corpus: &Corpus, score: &mut Score) {
    score.section("GS2: decompiler");
    let corrected = options(Mode::Corrected);
    score.all(
        "our bytecode of the public scripts comes back identical",
        &corpus.sources,
        |source| {
            let verdict = comes_back(&compiled(source.input(), &corrected)?)?;
            ensure!(verdict == Verdict::Identical, "only with --compat");
            Ok(())
        },
    );
    score.all(
        "and so it does without its trailer",
        &corpus.reference,
        |file| {
            let bare = file.bytes.strip_suffix(b"\n").context("no trailer")?;
            let source = output(bytewright::decompile(Input::new("", bare)))?;
            ensure!(
                source.verdict != Verdict::NotIdentical && source.trailer_differs,
                "not identical apart from the trailer"
            );
            Ok(())
        },
    );
    score.all(
        "the reference's bytecode of them comes back identical",
        &corpus.reference,
        |file| comes_back(&file.bytes).map(drop),
    );
    score.all(
        "the reference's bytecode of the probes comes back identical",
        &corpus.probe_bytecode,
        |file| comes_back(&file.bytes).map(drop),
    );

    score.all(
        "official files come back identical with --official",
        &corpus.official,
        |file| {
            ensure!(
                comes_back(
                    file.bytes
                        .strip_suffix(b"\0\0")
                        .filter(|_| file.name.starts_with("bare/"))
                        .unwrap_or(&file.bytes)
                )? == Verdict::IdenticalWithOfficial,
                "in another mode"
            );
            Ok(())
        },
    );
}

fn formatter(corpus: &Corpus, score: &mut Score) {
    score.section("GS2: formatter");
    score.all(
        "public scripts are formatted to the same bytes in every mode, for good",
        &corpus.sources,
        |source| is_formatted_safely(source.input()),
    );
    score.all(
        "and so are the probes and the official compiler's sources",
        corpus.probes.iter().chain(&corpus.official_sources),
        |source| formatting::holds(source.input(), &Mod::default()).map(drop),
    );
    score.all(
        "our bytecode of the public scripts decompiles to formatted source",
        &corpus.sources,
        |source| {
            let bytecode = compiled(source.input(), &options(Mode::Corrected))?;
            formatting::decompiles_formatted(&bytecode)
        },
    );
    score.all(
        "and so do the reference's bytecode and the official files",
        (corpus.reference.iter().chain(&corpus.probe_bytecode)).chain(&corpus.official),
        |file| formatting::decompiles_formatted(&file.bytes),
    );
}

pub(super) fn is_formatted_safely(source: Input<'_>) -> Result<()> {
    let formatted = formatting::holds(source, &Mod::default())?;
    formatted.map(drop).context("it is refused")
}

fn official(corpus: &Corpus, score: &mut Score) {
    score.section("GS2: the official compiler's bytes");
    let compile = |source: &File| {
        let mut options = CompileOptions::default();
        options.mode = Mode::Official;
        options.lambda_id = LAMBDA_IDS
            .iter()
            .find(|(stem, _)| *stem == source.stem())
            .map(|&(_, id)| id);
        compiled(source.input(), &options)
    };
    let pairs = corpus
        .official
        .iter()
        .filter(|file| !file.name.starts_with("bare/"));
    score.all("pairs with --official", pairs, |file| {
        let source = match file.stem().strip_prefix("public/") {
            Some(stem) => corpus
                .sources
                .iter()
                .find(|source| source.stem() == stem)
                .context("no source")?,
            None => partner(file, &corpus.official_sources)?,
        };
        same(&compile(source)?, &file.bytes)
    });
    score.all(
        "public scripts compile and verify without an error",
        &corpus.sources,
        |source| output(check(Input::new("", &compile(source)?))),
    );
    score.all("and come back identical", &corpus.sources, |source| {
        comes_back(&compile(source)?).map(drop)
    });
}

impl Corpus {
    /// Those of `files` whose row in the table of defects is `wanted`.
    fn labelled<'a>(
        &self,
        files: &'a [File],
        wanted: impl Fn(&str, &str) -> bool,
    ) -> Vec<&'a File> {
        let stems: Vec<_> = rows(&self.defects)
            .filter_map(|row| match row[..] {
                [name, defects, stack] if wanted(defects, stack) => name.strip_suffix(".gs2"),
                _ => None,
            })
            .collect();
        files
            .iter()
            .filter(|file| stems.contains(&file.stem()))
            .collect()
    }
}

/// The reference compiled each script whole, so that is what is compared.
fn options(mode: Mode) -> CompileOptions {
    let mut options = CompileOptions::default();
    options.mode = mode;
    options.side = Some(Side::All);
    options
}

pub(super) fn is_clean(bytecode: &[u8]) -> Result<()> {
    has_no_finding(Input::new("", bytecode)).context("the verifier objects")
}

/// The table of defects knows nothing of these.
fn needs_official_rewrite(source: &File) -> bool {
    let found = bytewright::check(source.input(), &options(Mode::Compat)).diagnostics;
    let codes = [
        "compat-alias",
        "compat-command-call",
        "compat-bare-command",
        "gs1-event",
    ];
    found.iter().any(|found| codes.contains(&found.code.name))
}

fn is_refused(source: &File, line: Option<u32>) -> Result<()> {
    let report = bytewright::check(source.input(), &options(Mode::Corrected));
    let first = report
        .diagnostics
        .iter()
        .find(|found| found.is_error())
        .context("no error")?;
    let bytewright::Place::Text(span) = first.place else {
        bail!("the first error has no line");
    };
    if let Some(line) = line {
        let found = source.input().locator().locate(span.start).line;
        ensure!(
            found == line,
            "the first error is on line {found}, not {line}"
        );
    }
    Ok(())
}

fn behaves_alike(official: &[u8], ours: &[u8]) -> Result<()> {
    match behaviour::compare(official, ours).different.first() {
        Some(difference) => bail!("{difference}"),
        None => Ok(()),
    }
}

/// Decompiles, and does not take the verdict on trust.
pub(super) fn comes_back(bytecode: &[u8]) -> Result<Verdict> {
    let source = output(bytewright::decompile(Input::new("", bytecode)))?;
    let mut options = CompileOptions::default();
    match source.verdict {
        Verdict::Identical => {}
        Verdict::IdenticalWithCompat => options.mode = Mode::Compat,
        Verdict::IdenticalWithOfficial => options.mode = Mode::Official,
        _ if source.complete => bail!("not identical"),
        _ => bail!("a function is left as assembly"),
    }
    same(
        &compiled(Input::new("decompiled.gs2", &source.text), &options)?,
        bytecode,
    )
    .context("the verdict is false")?;
    Ok(source.verdict)
}
