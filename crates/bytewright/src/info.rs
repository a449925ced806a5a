//! The tables and sizes of bytecode, and the index of an archive.

use crate::{Archive, Format, Input, Kind, Report};
use bytewright_core::escape;
use bytewright_gs2::bytecode as gs2;
use bytewright_soulfu::bytecode as soulfu;

/// What a bytecode file or an archive holds. What does not apply to it is empty.
///
/// Names and strings that are bytes come straight from the file: escape them before you show them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The size of the file in bytes.
    pub size: usize,
    /// GS2: the network header.
    pub header: Option<HeaderInfo>,
    /// GS2: whether it looks like output of the official Graal compiler.
    pub official: Option<bool>,
    /// SoulFu: whether the game has linked it.
    pub linked: Option<bool>,
    /// The parts of the file, in order.
    pub sections: Vec<SectionInfo>,
    /// The functions, in the order of their code.
    pub functions: Vec<FunctionInfo>,
    /// GS2: what the code outside all functions calls.
    pub top_level_calls: Vec<Vec<u8>>,
    /// The string table.
    pub strings: Vec<Vec<u8>>,
    /// The members of an archive.
    pub members: Vec<MemberInfo>,
}

/// A GS2 network header.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeaderInfo {
    /// The script's type, such as `weapon`.
    pub kind: Vec<u8>,
    /// The script's name.
    pub name: Vec<u8>,
    /// Whether the client may keep the script on disk.
    pub cacheable: bool,
}

/// A part of a bytecode file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SectionInfo {
    /// Its name, such as `strings` or `code`.
    pub name: &'static str,
    /// The size of its contents in bytes.
    pub size: usize,
}

/// A function in bytecode.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionInfo {
    /// Its name in the function table; empty for a GS2 function that the table omits.
    pub name: Vec<u8>,
    /// SoulFu: its header, such as `int CLAMP(int, int, int)`, safe to print.
    pub signature: Option<String>,
    /// SoulFu: whether a fast-function slot leads to it, so that the engine calls it.
    pub fast: bool,
    /// The byte offset of its first instruction.
    pub offset: usize,
    /// The size of its code in bytes.
    pub size: usize,
    /// The number of its instructions.
    pub instructions: usize,
    /// The names that it calls, in order of first use. A GS2 method has a dot in front.
    pub calls: Vec<Vec<u8>>,
}

/// A file in an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemberInfo {
    /// Its name, such as `WMAIN.RUN`.
    pub name: String,
    /// Its size in bytes.
    pub size: usize,
}

/// Describes bytecode or an archive. Of a damaged file, it describes what could be read.
///
/// ```
/// use bytewright::{CompileOptions, Input};
///
/// let source = Input::new("door.gs2", b"function onCreated() { hide(); }");
/// let scripts = bytewright::compile(source, &CompileOptions::default()).output.unwrap();
/// let info = bytewright::info(Input::new("", &scripts[0].bytecode)).output.unwrap();
/// assert_eq!(info.functions[0].name, b"onCreated");
/// assert_eq!(info.functions[0].calls, [b"hide"]);
/// ```
pub fn info(input: Input<'_>) -> Report<Info> {
    let bytes = input.bytes();
    input.run(&[Kind::Bytecode, Kind::Archive], |diagnostics| {
        let info = match (input.kind(), input.format()) {
            (Kind::Archive, _) => of_archive(&Archive::parse(bytes, diagnostics)?),
            (_, Format::Gs2) => of_gs2(&gs2::Module::read(bytes, diagnostics)?),
            (_, Format::SoulFu) => of_soulfu(&soulfu::Module::read(bytes, diagnostics)?),
        };
        Some(Info {
            size: bytes.len(),
            ..info
        })
    })
}

fn of_archive(archive: &Archive<'_>) -> Info {
    let members = archive.members().iter().map(|member| MemberInfo {
        name: member.name().to_owned(),
        size: member.size(),
    });
    Info {
        members: members.collect(),
        ..Info::default()
    }
}

fn of_gs2(module: &gs2::Module<'_>) -> Info {
    let outline = gs2::Outline::of(module);
    let mut calls = outline.calls(module);
    let top_level_calls = calls.pop().unwrap_or_default();
    let mut functions = Vec::new();
    for (body, mut calls) in outline.bodies.iter().zip(calls) {
        let offset = module.start_of(body.range.start);
        let names = body
            .names
            .iter()
            .copied()
            .chain(body.names.is_empty().then_some(&[][..]));
        // Further names for the same code do not repeat its calls.
        functions.extend(names.map(|name| FunctionInfo {
            name: name.to_vec(),
            signature: None,
            fast: false,
            offset,
            size: module.start_of(body.range.end) - offset,
            instructions: body.range.len(),
            calls: std::mem::take(&mut calls),
        }));
    }
    let segments = module.segments.iter().map(|&(segment, size)| SectionInfo {
        name: segment.name(),
        size: size as usize,
    });
    Info {
        header: module.header.map(|header| HeaderInfo {
            kind: header.kind().to_vec(),
            name: header.name().to_vec(),
            cacheable: header.cacheable(),
        }),
        official: Some(module.is_official()),
        sections: segments
            .chain([SectionInfo {
                name: "trailer",
                size: module.trailer.len(),
            }])
            .collect(),
        functions,
        top_level_calls,
        strings: module
            .strings
            .iter()
            .map(|string| string.to_vec())
            .collect(),
        ..Info::default()
    }
}

fn of_soulfu(module: &soulfu::Module<'_>) -> Info {
    let outline = soulfu::Outline::of(module);
    let describe = |(index, function): (usize, &soulfu::Function<'_>)| {
        let body = outline.body_of(index);
        let parameters: Vec<_> = function.parameters().map(soulfu::Type::name).collect();
        FunctionInfo {
            name: function.name.to_vec(),
            signature: Some(format!(
                "{} {}({})",
                function.result().name(),
                escape::printable(function.name),
                parameters.join(", ")
            )),
            fast: module
                .fast_functions()
                .any(|(_, offset)| offset == function.offset),
            offset: function.offset.into(),
            size: module.instructions[body.clone()]
                .iter()
                .map(|instruction| usize::from(instruction.length))
                .sum(),
            instructions: body.len(),
            calls: module.calls(body).into_iter().map(<[u8]>::to_vec).collect(),
        }
    };
    let mut functions: Vec<_> = module.functions.iter().enumerate().map(describe).collect();
    functions.sort_by_key(|function| function.offset);
    Info {
        linked: Some(!matches!(module.linkage(), soulfu::Linkage::Unlinked)),
        sections: vec![
            SectionInfo {
                name: "tables",
                size: module.code_start,
            },
            SectionInfo {
                name: "code",
                size: module.bytes.len() - module.code_start,
            },
        ],
        functions,
        strings: module
            .strings
            .iter()
            .map(|string| string.text.to_vec())
            .collect(),
        ..Info::default()
    }
}
