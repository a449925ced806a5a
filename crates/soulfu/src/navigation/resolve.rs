//! Finds what a word means: a macro, else a variable, a built-in, a function of its own file, or
//! one of GENERIC.

use super::outline::{Outline, Role, Word};
use crate::bytecode::{LOCALS, Op, Properties};
use crate::surroundings::stem;
use crate::syntax::{Defines, Kind};
use bytewright_core::language::{Cursor, File, Site};
use bytewright_core::{Diagnostics, Span, Warnings};
use std::cell::OnceCell;
use std::collections::HashMap;

/// The files of a mod, each outlined when it is first needed.
pub(super) struct Index<'a> {
    pub(super) files: &'a [File<'a>],
    outlines: Vec<OnceCell<Outline<'a>>>,
    pub(super) defines_file: Option<usize>,
    defines: OnceCell<Defines>,
    /// The file that each stem names. A source wins over its bytecode.
    scripts: HashMap<Box<[u8]>, usize>,
}

/// What a name stands for. It holds no names or offsets, so it is the same after a rename.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Function {
        file: usize,
        index: usize,
    },
    Variable {
        file: usize,
        function: usize,
        index: usize,
    },
    Macro {
        file: usize,
        index: usize,
    },
    Property(u8),
    Script(usize),
    Builtin(Op),
}

/// A word, or one half of a dotted word, with its meaning.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub(super) span: Span,
    pub(super) target: Target,
}

/// The meanings of what stands before a word's first dot, and of what follows it.
pub(super) type Halves = [Option<Target>; 2];

impl<'a> Index<'a> {
    pub(super) fn new(files: &'a [File<'a>]) -> Self {
        let is_defines = |file: &File<'_>| base_name(file).eq_ignore_ascii_case("DEFINE.TXT");
        let mut scripts = HashMap::new();
        for wants_bytecode in [false, true] {
            for (number, file) in files.iter().enumerate() {
                if !is_defines(file) && is_bytecode(file) == wants_bytecode {
                    scripts.entry(stem(file.name)).or_insert(number);
                }
            }
        }
        Self {
            files,
            outlines: files.iter().map(|_| OnceCell::new()).collect(),
            defines_file: files.iter().position(is_defines),
            defines: OnceCell::new(),
            scripts,
        }
    }

    pub(super) fn outline(&self, file: usize) -> &Outline<'a> {
        let bytes = self.files[file].bytes;
        self.outlines[file].get_or_init(|| match file {
            _ if self.defines_file == Some(file) => Outline::of_defines(bytes),
            _ if is_bytecode(&self.files[file]) => Outline::of_bytecode(bytes),
            _ => Outline::of_script(bytes, &self.defines().macros),
        })
    }

    pub(super) fn defines(&self) -> &Defines {
        let unheard = &mut Diagnostics::new(Warnings::None);
        self.defines.get_or_init(|| match self.defines_file {
            Some(file) => Defines::read(self.files[file].bytes, unheard),
            None => Defines::game(),
        })
    }

    pub(super) fn properties(&self) -> &Properties {
        &self.defines().properties
    }

    /// The files that scripts can call into, in the order in which they were given.
    pub(super) fn scripts(&self) -> impl Iterator<Item = usize> {
        let counts = |&file: &usize| self.script(&stem(self.files[file].name)) == Some(file);
        (0..self.files.len()).filter(counts)
    }

    pub(super) fn script(&self, stem: &[u8]) -> Option<usize> {
        self.scripts.get(stem).copied()
    }

    pub(super) fn mention_at(&self, at: Cursor) -> Option<Mention> {
        let words = &self.outline(at.file).words;
        let word = words.get(words.partition_point(|word| word.span.end < at.offset))?;
        let touches = |it: &Mention| (it.span.start..=it.span.end).contains(&at.offset);
        self.mentions(at.file, *word).find(touches)
    }

    pub(super) fn sites_of(&self, target: Target) -> Vec<Site> {
        let files = match target {
            Target::Variable { file, .. } => file..file + 1,
            _ => 0..self.files.len(),
        };
        let sites_in = |file: usize| {
            let words = self.outline(file).words.iter();
            (words.flat_map(move |&word| self.mentions(file, word)))
                .filter(move |mention| mention.target == target)
                .map(move |Mention { span, .. }| Site { file, span })
        };
        files.flat_map(sites_in).collect()
    }

    pub(super) fn definition(&self, target: Target) -> Option<Site> {
        let (file, span) = match target {
            Target::Function { file, index } => {
                (file, self.outline(file).functions[index].name_span?)
            }
            Target::Variable {
                file,
                function,
                index,
            } => (
                file,
                self.outline(file).functions[function].variables[index].name,
            ),
            Target::Macro { file, index } => (file, self.outline(file).macros[index].name),
            Target::Property(number) => {
                let (file, line) = (self.defines_file?, self.properties().get(number)?.span);
                let words = &self.outline(file).words;
                let word = words.get(words.partition_point(|it| it.span.start < line.start))?;
                (file, Some(word.span).filter(|it| it.end <= line.end)?)
            }
            Target::Script(file) if !is_bytecode(&self.files[file]) => (file, Span::default()),
            Target::Script(_) | Target::Builtin(_) => return None,
        };
        Some(Site { file, span })
    }

    fn mentions(&self, file: usize, word: Word) -> impl Iterator<Item = Mention> {
        let (object, field) = split(self.outline(file).key(word.span));
        let start = word.span.start as usize;
        let spans = match (word.role, field) {
            (Role::Code | Role::MacroBody, Some(field)) => {
                let end = word.span.end as usize;
                [
                    Span::new(start, start + object.len()),
                    Span::new(end - field.len(), end),
                ]
            }
            _ => [word.span; 2],
        };
        let halves = spans.into_iter().zip(self.meaning(file, word));
        halves.filter_map(|(span, target)| {
            Some(Mention {
                span,
                target: target?,
            })
        })
    }

    pub(super) fn meaning(&self, file: usize, word: Word) -> Halves {
        let key = self.outline(file).key(word.span);
        let at = Cursor {
            file,
            offset: word.span.start,
        };
        match (word.role, split(key)) {
            (Role::FunctionName, _) => [self.function_of(file, key), None],
            (Role::MacroName, _) => [self.find_macro(file, key), None],
            (Role::PropertyName, _) => {
                let cut = &key[..key.len().min(Properties::NAME_BYTES)];
                [self.property(cut), None]
            }
            (Role::Code, (_, None)) => {
                [self.value(at, key).or_else(|| self.callee(file, key)), None]
            }
            (Role::MacroBody, (_, None)) => [
                self.earlier_macro(at, key)
                    .or_else(|| self.callee(file, key)),
                None,
            ],
            (Role::Code, (object, Some(field))) => {
                self.dotted(self.value(at, object), object, field)
            }
            // Its object is whichever variable has that name where the macro is used.
            (Role::MacroBody, (object, Some(field))) => {
                self.dotted(self.find_macro(file, object), object, field)
            }
        }
    }

    /// The meaning of a word that a macro brings in `at` a place. It is not looked up as a macro
    /// or a variable again, but its object is.
    pub(super) fn expanded_meaning(&self, at: Cursor, key: &[u8]) -> Halves {
        match split(key) {
            (_, None) => [self.callee(at.file, key), None],
            (object, Some(field)) => self.dotted(self.value(at, object), object, field),
        }
    }

    fn dotted(&self, value: Option<Target>, object: &[u8], field: &[u8]) -> Halves {
        match (value, self.property(field), self.script(object)) {
            (None, _, Some(script)) if let Some(function) = self.function_of(script, field) => {
                [Some(Target::Script(script)), Some(function)]
            }
            (_, None, Some(script)) => [
                Some(Target::Script(script)),
                self.function_of(script, field),
            ],
            (value, property, _) => [value, property],
        }
    }

    /// The macro or variable of this name.
    pub(super) fn value(&self, at: Cursor, key: &[u8]) -> Option<Target> {
        self.find_macro(at.file, key).or_else(|| {
            let outline = self.outline(at.file);
            let function = outline.function_around(at.offset)?;
            // No more can be defined, and the bound keeps a search short.
            let variables = outline.functions[function]
                .variables
                .iter()
                .take(4 * usize::from(LOCALS));
            let index = variables
                .take_while(|variable| variable.name.start <= at.offset)
                .position(|variable| outline.key(variable.name) == key)?;
            Some(Target::Variable {
                file: at.file,
                function,
                index,
            })
        })
    }

    pub(super) fn find_macro(&self, file: usize, key: &[u8]) -> Option<Target> {
        self.defines_file
            .into_iter()
            .chain([file])
            .find_map(|file| {
                let index = self.outline(file).macro_named(key)?;
                Some(Target::Macro { file, index })
            })
    }

    /// A body is expanded where it is defined, so later macros mean nothing in it.
    fn earlier_macro(&self, at: Cursor, key: &[u8]) -> Option<Target> {
        self.find_macro(at.file, key)
            .filter(|&target| match target {
                Target::Macro { file, index } if file == at.file => {
                    self.outline(file).macros[index].span.end <= at.offset
                }
                _ => true,
            })
    }

    /// What a bare name calls.
    pub(super) fn callee(&self, file: usize, key: &[u8]) -> Option<Target> {
        match Kind::of_word(key) {
            Kind::Builtin(op) => Some(Target::Builtin(op)),
            Kind::Name => (self.function_of(file, key))
                .or_else(|| self.function_of(self.script(b"GENERIC")?, key)),
            _ => None,
        }
    }

    pub(super) fn function_of(&self, file: usize, key: &[u8]) -> Option<Target> {
        let index = self.outline(file).function_named(key)?;
        Some(Target::Function { file, index })
    }

    pub(super) fn property(&self, key: &[u8]) -> Option<Target> {
        self.properties().find(key).map(Target::Property)
    }
}

/// What stands before a word's first dot, and what follows it.
pub(super) fn split(word: &[u8]) -> (&[u8], Option<&[u8]>) {
    let mut halves = word.splitn(2, |&byte| byte == b'.');
    (halves.next().unwrap_or(word), halves.next())
}

pub(super) fn base_name<'a>(file: &File<'a>) -> &'a str {
    file.name.rsplit(['/', '\\']).next().unwrap_or(file.name)
}

pub(super) fn is_bytecode(file: &File<'_>) -> bool {
    let extension = file.name.rsplit_once('.');
    extension.is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("RUN"))
}
