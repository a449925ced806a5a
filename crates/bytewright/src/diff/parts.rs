//! Cuts scripts into the parts that are compared: their functions, and what stands around those.

use super::version::{Unit, is_source};
use super::{Pair, listings};
use crate::{
    CompileOptions, Format, Input, Report, Side, Verdict, Warnings, compile, decompile, disassemble,
};
use bytewright_core::SourceText;

pub(super) type Parts = Vec<Part>;

pub(super) struct Part {
    pub(super) section: Option<&'static str>,
    pub(super) function: Option<Vec<u8>>,
    /// What is compared.
    pub(super) text: Vec<u8>,
    /// A SoulFu function as its source has it, whose names the bytecode lacks.
    pub(super) written: Option<Vec<u8>>,
    /// The instructions of a SoulFu function, which are compared in place of its text.
    pub(super) listing: Option<Vec<u8>>,
}

/// The parts of both scripts, or the side that cannot be decompiled and why.
pub(super) fn of_pair(pair: Pair<'_, '_>) -> Result<[Parts; 2], (usize, Report<()>)> {
    let mut parts = [Parts::new(), Parts::new()];
    let code = pair.map(|unit| unit.filter(|it| !it.bytecode.is_empty()));
    let bytes = code.map(|unit| unit.map(|it| &it.bytecode));
    let mut is_exact = true;
    for (side, unit) in code
        .into_iter()
        .enumerate()
        .filter(|_| bytes[0] != bytes[1])
    {
        let Some(unit) = unit else { continue };
        let bytecode = in_common_mod(unit, code).with_bytecode(&unit.bytecode);
        let mut report = decompile(bytecode);
        let Some(source) = report.output.take() else {
            return Err((side, report.map(drop)));
        };
        parts[side] = functions(&source.text, unit.input.format(), !source.complete);
        match unit.input.format() {
            Format::Gs2 => is_exact &= source.verdict != Verdict::NotIdentical,
            Format::SoulFu => {
                add_listings(&mut parts[side], bytecode);
                add_written(&mut parts[side], unit);
            }
        }
    }
    let [old, new] = parts
        .each_ref()
        .map(|it| Vec::from_iter(it.iter().map(|part| &part.text)));
    // Source that does not give the same bytes again may have lost the very difference.
    let needs_listings = !is_exact && old == new;
    // A server's half may be JavaScript. It goes by function only if both versions are GS2.
    let halves = pair.map(|unit| unit.map_or(&[][..], |it| &it.uncompiled[0]));
    let server = (halves[0] != halves[1]).then(|| halves.map(server_functions));
    let mut server = server.map(|[old, new]| old.zip(new).map(|(old, new)| [old, new]));
    for (side, unit) in pair.into_iter().enumerate() {
        let Some(unit) = unit else { continue };
        let parts = &mut parts[side];
        match &mut server {
            Some(Some(functions)) => parts.append(&mut functions[side]),
            Some(None) => parts.extend(whole("server", halves[side])),
            None => {}
        }
        parts.extend(whole("GS1", &unit.uncompiled[1]));
        parts.extend(whole("header", &unit.header));
        if needs_listings {
            let listing = disassemble(unit.input.with_bytecode(&unit.bytecode)).output;
            parts.extend(whole(
                "listing",
                listing.map(|it| it.text).unwrap_or_default().as_bytes(),
            ));
        }
    }
    Ok(parts)
}

/// A text as one part, without its blank lines and whatever its line ends.
fn whole(section: &'static str, text: &[u8]) -> Option<Part> {
    let lines = lines(text).filter(|line| !line.is_empty());
    let text = Vec::from_iter(lines.flat_map(|line| [line, b"\n"])).concat();
    (!text.is_empty()).then_some(Part {
        section: Some(section),
        function: None,
        text,
        written: None,
        listing: None,
    })
}

fn server_functions(half: &[u8]) -> Option<Parts> {
    let options = CompileOptions {
        side: Some(Side::Unsplit),
        ..CompileOptions::default()
    };
    let input = Input::new("half.gs2", half).with_format(Format::Gs2);
    let scripts = compile(input.with_warnings(&Warnings::None), &options).output?;
    let source = decompile(Input::new("", &scripts.first()?.bytecode)).output?;
    let mut parts = functions(&source.text, Format::Gs2, false);
    parts
        .iter_mut()
        .for_each(|part| part.section = Some("server"));
    (source.verdict != Verdict::NotIdentical).then_some(parts)
}

/// The decompiler takes names from a script's mod, so both versions should have the same one. That
/// is possible unless each has a DEFINE.TXT of its own.
fn in_common_mod<'a>(unit: &Unit<'a>, pair: Pair<'_, 'a>) -> Input<'a> {
    let [Some(old), Some(new)] = pair.map(|it| it.map(|unit| unit.input.within())) else {
        return unit.input;
    };
    let words = |text| {
        let words = <[u8]>::split(text, |it| it.is_ascii_whitespace() || *it == 0);
        words.filter(|word| !word.is_empty())
    };
    unit.input.with_mod(match (old.defines(), new.defines()) {
        (Some(first), Some(second)) if !words(first).eq(words(second)) => unit.input.within(),
        (None, _) => new,
        _ => old,
    })
}

fn add_listings(parts: &mut Parts, bytecode: Input<'_>) {
    let mut listings = listings::by_function(bytecode).unwrap_or_default();
    // Outside its functions there are only the decompiler's remarks.
    parts.retain(|part| part.function.is_some());
    for part in parts.iter_mut() {
        part.listing = part
            .function
            .as_ref()
            .and_then(|name| listings.remove(name));
    }
    let unstructured = std::collections::BTreeMap::from_iter(listings);
    parts.extend(unstructured.into_iter().map(|(name, listing)| Part {
        section: None,
        function: Some(name),
        text: listing.clone(),
        written: None,
        listing: Some(listing),
    }));
}

fn add_written(parts: &mut Parts, unit: &Unit<'_>) {
    if !is_source(&unit.input) {
        return;
    }
    let source = SourceText::new(unit.input.bytes());
    let written = functions(&source.bytes()[source.start()..], Format::SoulFu, true);
    let mut written = std::collections::HashMap::<_, _>::from_iter(
        written.into_iter().map(|part| (part.function, part.text)),
    );
    for part in parts.iter_mut().filter(|part| part.function.is_some()) {
        part.written = written.remove(&part.function);
    }
}

/// Cuts a text in which each function starts at the margin, as decompiled and SoulFu source do.
fn functions(text: &[u8], format: Format, keeps_comments: bool) -> Parts {
    let part = |function| Part {
        section: None,
        function,
        text: Vec::new(),
        written: None,
        listing: None,
    };
    let (mut parts, mut current) = (vec![part(None)], 0);
    for line in lines(text) {
        let is_comment = line.trim_ascii_start().starts_with(b"//");
        let is_ours = line.starts_with(b"// Decompiled by") || line.starts_with(b"//#");
        if line.is_empty() || is_ours || (is_comment && !keeps_comments) {
            continue;
        }
        if let Some(name) = function_name(line, format) {
            current = parts.len();
            parts.push(part(Some(name)));
        } else if !line[0].is_ascii_whitespace() && line != b"}" {
            // A SoulFu function goes on after a comment or a macro at the margin.
            match format {
                Format::Gs2 => current = 0,
                Format::SoulFu => {
                    parts[0].text.extend([line, b"\n"].concat());
                    continue;
                }
            }
        }
        parts[current].text.extend([line, b"\n"].concat());
    }
    parts.retain(|part| !part.text.is_empty());
    parts
}

fn function_name(line: &[u8], format: Format) -> Option<Vec<u8>> {
    let heading = line[..memchr::memchr(b'(', line)?].trim_ascii_end();
    match format {
        Format::Gs2 => {
            let heading = heading.strip_prefix(b"public ").unwrap_or(heading);
            heading.strip_prefix(b"function ").map(<[u8]>::to_vec)
        }
        Format::SoulFu => {
            let name = heading.rsplit(u8::is_ascii_whitespace).next();
            let name = name.filter(|_| line[0].is_ascii_alphanumeric() || line[0] == b'_');
            name.map(<[u8]>::to_ascii_uppercase)
        }
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.split(|&byte| crate::comments::is_line_end(byte));
    lines.map(<[u8]>::trim_ascii_end)
}
