//! Packs a SoulFu archive.

use anyhow::{Context, Result};
use bytewright::{CompileOptions, Input, Mod};

const RULE: &[u8] = b"----------------";
const SOURCE: u8 = 9;
const BYTECODE: u8 = 10;

/// An archive that holds each of `sources` and its bytecode.
pub(super) fn pack(sources: &[(String, String)]) -> Result<Vec<u8>> {
    let within = Mod::new(sources.iter().cloned());
    let (mut index, mut data) = (Vec::new(), Vec::<u8>::new());
    for (name, text) in sources {
        let input = Input::new(name, text.as_bytes()).with_mod(&within);
        let scripts = bytewright::compile(input, &CompileOptions::default()).output;
        let scripts = scripts.with_context(|| format!("{name} does not compile"))?;
        let stem = name.trim_end_matches(".SRC");
        for (kind, contents) in [(SOURCE, text.as_bytes()), (BYTECODE, &scripts[0].bytecode)] {
            index.extend(u32::try_from(data.len())?.to_be_bytes());
            index.push(kind);
            index.extend(&u32::try_from(contents.len())?.to_be_bytes()[1..]);
            index.extend(format!("{stem:\0<8}").bytes());
            data.extend(contents);
        }
    }
    let title = format!(
        "SOULFU DATA FILE{:16}",
        format!("{} files", 2 * sources.len())
    );
    Ok([RULE, title.as_bytes(), RULE, &index, RULE, &data].concat())
}
