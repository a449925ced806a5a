//! One side of a comparison, as bytecode.

use crate::hosted::{CLIENT_MARKER, Hosted};
use crate::{
    CompileOptions, Format, Input, Kind, Mode, Report, Script, Verdict, Warnings, assemble,
    comments, compile, decompile, info,
};
use bytewright_core::Diagnostics;
use bytewright_gs2::bytecode::Module;
use std::collections::BTreeMap;

pub(super) struct Version<'a> {
    pub(super) units: Vec<Unit<'a>>,
    /// One for each file.
    pub(super) reports: Vec<Report<()>>,
}

/// One script.
pub(super) struct Unit<'a> {
    pub(super) input: Input<'a>,
    /// The index of that among its side's files.
    pub(super) file: usize,
    pub(super) npc: Option<u32>,
    /// Empty for an NPC that has only uncompiled code.
    pub(super) bytecode: Vec<u8>,
    /// The network header's fields, where both sides can have one.
    pub(super) header: Vec<u8>,
    /// The text of the server's half and of the GS1 parts, where both sides can have them.
    pub(super) uncompiled: [Vec<u8>; 2],
}

impl Unit<'_> {
    pub(super) fn essence(&self) -> (&[u8], &[u8], &[Vec<u8>; 2]) {
        (&self.bytecode, &self.header, &self.uncompiled)
    }
}

impl<'a> Version<'a> {
    /// Reads the `files` of one side, so that they can be compared with the `others`.
    pub(super) fn read(
        files: &[Input<'a>],
        others: &[Input<'_>],
        options: &CompileOptions,
    ) -> Self {
        let (mut units, mut reports) = (Vec::new(), Vec::new());
        for (file, input) in files.iter().enumerate() {
            let input = input.with_warnings(&Warnings::None);
            let unit = |npc, bytecode| Unit {
                input,
                file,
                npc,
                bytecode,
                header: Vec::new(),
                uncompiled: Default::default(),
            };
            let report = match is_source(&input) {
                true => compiled(input, others, options, unit),
                false => bytecode_of(input).map(|bytes| {
                    let mut unit = unit(npc_in(input.name()), without_header(&bytes));
                    if !others.iter().any(is_source) {
                        unit.header = header_of(&bytes);
                    }
                    vec![unit]
                }),
            };
            reports.push(report.map(|found| units.extend(found)));
        }
        Self { units, reports }
    }
}

pub(super) fn is_source(input: &Input<'_>) -> bool {
    matches!(input.kind(), Kind::Source | Kind::Other)
}

fn bytecode_of(input: Input<'_>) -> Report<Vec<u8>> {
    match input.kind() {
        Kind::Assembly => assemble(input),
        Kind::Bytecode => info(input).map(|_| input.bytes().to_vec()),
        _ => input.run(&[Kind::Source], |_| None),
    }
}

fn compiled<'a>(
    input: Input<'a>,
    others: &[Input<'_>],
    options: &CompileOptions,
    unit: impl Fn(Option<u32>, Vec<u8>) -> Unit<'a>,
) -> Report<Vec<Unit<'a>>> {
    let mut options = CompileOptions {
        header: None,
        ..options.clone()
    };
    let is_gs2 = input.format() == Format::Gs2;
    let is_among_sources = others.iter().all(is_source);
    if is_among_sources {
        // Code is better compared by function than as text, whatever a server would take it for.
        options.gs2_default = None;
    } else if is_gs2 && options.mode == Mode::Corrected {
        options = as_built(input, others, options);
    }
    let has_rest =
        is_gs2 && is_among_sources && options.side.is_none() && options.mode != Mode::Compat;
    compile(input, &options).map(|scripts| {
        let of_script = |script: Script| (script.npc, unit(script.npc, script.bytecode));
        let mut units = BTreeMap::from_iter(scripts.into_iter().map(of_script));
        let hosted = Hosted::of(input);
        for (script, number) in hosted.scripts.iter().zip(1..).filter(|_| has_rest) {
            let npc = hosted.is_level().then_some(number);
            let rest = uncompiled(&hosted.text[script.clone()]);
            if rest.iter().any(|text| !text.is_empty()) {
                let own = &mut units
                    .entry(npc)
                    .or_insert_with(|| unit(npc, Vec::new()))
                    .uncompiled;
                own.iter_mut()
                    .zip(rest)
                    .for_each(|(own, text)| own.extend(text));
            }
        }
        units.into_values().collect()
    })
}

/// The options with which the `others` were most likely compiled: those that give their bytes
/// from this source, or else those that the decompiler finds.
fn as_built(input: Input<'_>, others: &[Input<'_>], given: CompileOptions) -> CompileOptions {
    let built = Vec::from_iter(others.iter().filter_map(|&it| bytecode_of(it).output));
    let first = built.first().map(|bytes| Input::new("", bytes));
    let recovered = first.and_then(|first| decompile(first).output);
    // The first line of decompiled source names the number in the anonymous functions' names.
    let lambda_id = recovered.as_ref().and_then(|source| {
        let line = source.text.split(|&byte| byte == b'\n').next()?;
        let (_, rest) = str::from_utf8(line).ok()?.split_once("--lambda-id ")?;
        rest.split(' ').next()?.parse().ok()
    });
    let with_mode = |mode| CompileOptions {
        mode,
        lambda_id: given.lambda_id.or(lambda_id),
        ..given.clone()
    };
    let built = Vec::from_iter(built.iter().map(|bytes| without_header(bytes)));
    let gives_them = |options: &CompileOptions| {
        let scripts = compile(input, options).output.unwrap_or_default();
        scripts.iter().map(|script| &script.bytecode).eq(&built)
    };
    let modes = [Mode::Corrected, Mode::Compat, Mode::Official];
    let exact = modes.into_iter().map(with_mode).find(gives_them);
    let likely = match recovered.map(|source| source.verdict) {
        Some(Verdict::IdenticalWithCompat) => with_mode(Mode::Compat),
        Some(Verdict::IdenticalWithOfficial) => with_mode(Mode::Official),
        _ => given.clone(),
    };
    let compiles = |options: &CompileOptions| compile(input, options).is_ok();
    exact
        .or_else(|| Some(likely).filter(compiles))
        .unwrap_or(given)
}

/// The server's half of a script, and the GS1 of its client's half.
fn uncompiled(script: &[u8]) -> [Vec<u8>; 2] {
    let find = |text: &[u8], marker: &[u8]| {
        let within = |it: std::ops::Range<usize>| {
            memchr::memmem::find(&text[it.clone()], marker).map(|at| it.start + at)
        };
        comments::of_gs2(text).find_map(within)
    };
    let (server, client) = script.split_at(find(script, CLIENT_MARKER).unwrap_or(0));
    let (gs1, gs2) = (find(client, b"//#GS1"), find(client, b"//#GS2"));
    let gs1 = match (gs1.unwrap_or(client.len()), gs2) {
        (gs1, Some(gs2)) if gs2 < gs1 => [&client[..gs2], &client[gs1..]].concat(),
        (gs1, Some(gs2)) if !crate::hosted::has_code(&client[..gs1]) => client[gs1..gs2].to_vec(),
        (gs1, _) => client[gs1..].to_vec(),
    };
    [server.to_vec(), gs1].map(|text| match crate::hosted::has_code(&text) {
        true => text,
        false => Vec::new(),
    })
}

/// The number in a name such as `inn.npc3.gs2bc`.
pub fn npc_in(name: &str) -> Option<u32> {
    let (_, number) = name.rsplit_once('.')?.0.rsplit_once(".npc")?;
    number.parse().ok()
}

fn header_of(bytecode: &[u8]) -> Vec<u8> {
    let header = info(Input::new("", bytecode))
        .output
        .and_then(|it| it.header);
    let flag = |cacheable| if cacheable { b"1\n" } else { b"0\n" };
    header.map_or_else(Vec::new, |it| {
        [&it.kind[..], &it.name, flag(it.cacheable)].join(&b',')
    })
}

fn without_header(bytecode: &[u8]) -> Vec<u8> {
    let module = Module::read(bytecode, &mut Diagnostics::new(Warnings::None));
    module.map_or(bytecode, |it| it.container).to_vec()
}
