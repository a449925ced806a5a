//! Formats a script with what its mod knows about it.

use super::member_name;
use crate::{Input, Kind, Mod};
use bytewright_core::SourceText;
use bytewright_soulfu::archive::MemberName;
use bytewright_soulfu::format::{Formatter, sources_named};

/// The formatter for an input, which has this decoded `text`.
pub(crate) fn formatter<'a>(input: Input<'a>, text: &[u8]) -> Formatter<'a> {
    // The name that it was given, if any, need not be the one that it has in the game.
    let reads_a_source = sources_named(text).next().is_some();
    let is_read = |name| input.within().reads_as_data(name);
    Formatter {
        file_name: input.script_name(),
        surroundings: input.surroundings(),
        is_data: reads_a_source || member_name(input.name()).is_some_and(is_read),
    }
}

impl Mod {
    fn reads_as_data(&self, source: MemberName) -> bool {
        let named = self.named_sources.get_or_init(|| {
            let mut named = Vec::new();
            for (_, file) in self
                .files_of(Kind::Source)
                .chain(self.files_of(Kind::Defines))
            {
                named.extend(sources_named(SourceText::new(file).bytes()));
            }
            named
        });
        named.contains(&source) || self.reader_of(source).is_some()
    }
}
