//! Decompiles a script with the help of the others in its mod.

use super::member_name;
use crate::{Diagnostic, Format, Input, Kind, Mod, Place, by_extension};
use bytewright_core::{Decompiled, Diagnostics, escape};
use bytewright_soulfu::archive::MemberName;
use bytewright_soulfu::decompile::{decompile, sources_read};
use bytewright_soulfu::{Neighbours, codes};

pub(crate) fn source_of(input: Input<'_>, diagnostics: &mut Diagnostics) -> Option<Decompiled> {
    let (name, neighbours) = (input.script_name(), input.within().neighbours());
    let source = decompile(
        input.bytes(),
        name,
        input.surroundings(),
        &neighbours,
        diagnostics,
    )?;
    if diagnostics.wants(codes::OWN_SOURCE)
        && let Some(warning) = replaces_data(input)
    {
        diagnostics.push(warning);
    }
    Some(source)
}

/// The warning if the input, or another script, reads the input's source as data.
fn replaces_data(input: Input<'_>) -> Option<Diagnostic> {
    let (read, own) = (sources_read(input.bytes()), member_name(input.name()));
    // A file without a name may well be the one that it names.
    let source = own
        .map(|it| it.with_extension("SRC"))
        .or(read.first().copied())?;
    let reader = match read.contains(&source) {
        true => "this script".into(),
        false => format!(
            "`{}`",
            escape::excerpt(input.within().reader_of(source)?.as_bytes())
        ),
    };
    let message = format!(
        "{reader} reads `{source}` as data, so with decompiled source in its place it reads the wrong text"
    );
    let help = "keep the original, or restore the comments at its start byte for byte";
    Some(Diagnostic::new(codes::OWN_SOURCE, Place::File, message).with_help(help))
}

/// A mod's files, and then those of its base.
pub(crate) struct Files<'a>(&'a Mod);

impl Neighbours for Files<'_> {
    fn file(&self, name: MemberName) -> Option<&[u8]> {
        let mut mods = std::iter::successors(Some(self.0), |within| within.base.as_deref());
        Some(mods.find_map(|within| within.member(name))?.1)
    }
}

impl Mod {
    pub(crate) fn neighbours(&self) -> Files<'_> {
        Files(self)
    }

    /// The name of a RUN file that reads a source as data.
    pub(super) fn reader_of(&self, source: MemberName) -> Option<&str> {
        let readers = self.readers.get_or_init(|| {
            let files = self.files.iter().enumerate();
            files
                .filter(|(_, (name, _))| {
                    by_extension(name) == Some((Format::SoulFu, Kind::Bytecode))
                })
                .flat_map(|(index, (_, bytes))| {
                    sources_read(bytes).into_iter().map(move |it| (it, index))
                })
                .collect()
        });
        let own = readers.get(&source).map(|&index| &*self.files[index].0);
        own.or_else(|| self.base.as_ref()?.reader_of(source))
    }
}
