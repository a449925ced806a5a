//! DEFINE.TXT: the macros and properties that all the scripts of a mod share.

use super::header::type_named;
use super::lexer::{Lexer, Shape};
use super::{Kind, Macros, Source, literal};
use crate::bytecode::Properties;
use crate::codes;
use crate::words::{Word, Words};
use bytewright_core::{Diagnostic, Diagnostics, SourceText};

#[derive(Clone, Debug)]
pub(crate) struct Defines {
    pub(crate) macros: Macros,
    pub(crate) properties: Properties,
    /// The keywords and built-ins. They are here so that they are hashed only once for a mod.
    pub(super) reserved: Words<Kind>,
}

impl Defines {
    /// The game's properties, and no macros.
    pub(crate) fn game() -> Self {
        Self {
            macros: Macros::default(),
            properties: Properties::game(),
            reserved: literal::reserved_words(),
        }
    }

    pub(crate) fn read(file: &[u8], diagnostics: &mut Diagnostics) -> Self {
        let text = SourceText::new(file);
        let source = Source::new(&text);
        let macros = Macros::read(&source, "#define", &Macros::default(), diagnostics);
        let mut properties = Properties::default();
        for span in source.directives("#proper") {
            let mut words = Lexer::new(source.text, span.range())
                .take_while(|(shape, _)| *shape != Shape::Comment)
                .map(|(shape, range)| source.spelling(shape, range));
            let fault = match (words.next(), words.next(), words.next()) {
                (Some(name), Some(kind), Some(offset)) => {
                    match properties.add(name, kind[0], number(offset), span) {
                        Some(_) => continue,
                        None => "there is room for only 256 properties, so this one is ignored",
                    }
                }
                _ => "a property needs a name, a type and an offset, so this line is ignored",
            };
            diagnostics.push(Diagnostic::at(codes::IGNORED_TEXT, span, fault));
        }
        Self {
            macros,
            properties,
            reserved: literal::reserved_words(),
        }
    }

    /// Whether an upper-case word has no meaning in a script until it is declared.
    pub(crate) fn is_free_name(&self, word: &[u8]) -> bool {
        literal::word(word).0 == Kind::Name
            && type_named(word).is_none()
            && self.macros.get(Word::new(word)).is_none()
    }
}

fn number(digits: &[u8]) -> Option<u32> {
    str::from_utf8(digits).ok()?.parse().ok()
}
