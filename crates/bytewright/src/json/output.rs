//! The fields that each command adds to its report.

use super::run::RunShape;
use super::{Places, Point, text};
use crate::{Decompiled, Formatted, Info, Listing, Run, Script, Verdict};
use bytewright_core::SourceText;
use serde::{Serialize, Serializer};
use std::borrow::Cow;

/// Seals [`Output`](super::Output).
pub trait Shaped {
    /// The fields, if there are any.
    fn shape(&self, places: &Places<'_>) -> Option<Shape<'_>>;
}

#[derive(Serialize)]
pub struct Shape<'a>(Fields<'a>);

#[derive(Serialize)]
#[serde(untagged)]
enum Fields<'a> {
    Compiled {
        scripts: Vec<ScriptShape<'a>>,
    },
    Assembled {
        size: usize,
    },
    Listed {
        text: &'a str,
        #[serde(serialize_with = "each_instruction")]
        instructions: &'a Listing,
    },
    Decompiled {
        text: Cow<'a, str>,
        verdict: &'static str,
        complete: bool,
        #[serde(rename = "trailerDiffers")]
        trailer_differs: bool,
    },
    Formatted {
        text: String,
        changed: bool,
    },
    Drawn {
        text: &'a str,
    },
    Described {
        info: InfoShape<'a>,
    },
    Ran {
        run: RunShape<'a>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ScriptShape<'a> {
    npc: Option<u32>,
    size: usize,
    joined_classes: Vec<Cow<'a, str>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    inferences: &'a [&'static str],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    source_map: Vec<Mark>,
}

#[derive(Serialize)]
struct Mark {
    instruction: u32,
    #[serde(flatten)]
    source: Point,
}

#[derive(Serialize)]
struct Instruction<'a> {
    index: usize,
    line: u32,
    offset: u32,
    label: Option<&'a str>,
    mnemonic: &'a str,
    operands: Vec<&'a str>,
    comment: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct InfoShape<'a> {
    size: usize,
    header: Option<Header<'a>>,
    official: Option<bool>,
    linked: Option<bool>,
    sections: Vec<Part<'a>>,
    functions: Vec<Function<'a>>,
    top_level_calls: Vec<Cow<'a, str>>,
    strings: Vec<Cow<'a, str>>,
    members: Vec<Part<'a>>,
}

#[derive(Serialize)]
struct Header<'a> {
    r#type: Cow<'a, str>,
    name: Cow<'a, str>,
    cacheable: bool,
}

#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    size: usize,
}

#[derive(Serialize)]
struct Function<'a> {
    name: Cow<'a, str>,
    signature: Option<&'a str>,
    fast: bool,
    offset: usize,
    size: usize,
    instructions: usize,
    calls: Vec<Cow<'a, str>>,
}

impl Shaped for () {
    fn shape(&self, _: &Places<'_>) -> Option<Shape<'_>> {
        None
    }
}

impl Shaped for Formatted {
    fn shape(&self, _: &Places<'_>) -> Option<Shape<'_>> {
        let source = SourceText::new(&self.text);
        Some(Shape(Fields::Formatted {
            text: text(&source.bytes()[source.start()..]).into_owned(),
            changed: self.changed,
        }))
    }
}

impl Shaped for Vec<Script> {
    fn shape(&self, places: &Places<'_>) -> Option<Shape<'_>> {
        let scripts = self.iter().map(|script| ScriptShape {
            npc: script.npc,
            size: script.bytecode.len(),
            joined_classes: texts(&script.joined_classes),
            inferences: &script.inferences,
            source_map: script
                .source_map
                .iter()
                .map(|mark| Mark {
                    instruction: mark.instruction,
                    source: places.point(mark.offset),
                })
                .collect(),
        });
        Some(Shape(Fields::Compiled {
            scripts: scripts.collect(),
        }))
    }
}

impl Shaped for Vec<u8> {
    fn shape(&self, _: &Places<'_>) -> Option<Shape<'_>> {
        Some(Shape(Fields::Assembled { size: self.len() }))
    }
}

impl Shaped for Listing {
    fn shape(&self, _: &Places<'_>) -> Option<Shape<'_>> {
        Some(Shape(Fields::Listed {
            text: &self.text,
            instructions: self,
        }))
    }
}

/// One at a time, as together they take several times the memory of the text.
fn each_instruction<S: Serializer>(listing: &Listing, serializer: S) -> Result<S::Ok, S::Error> {
    let shapes = listing.instructions().enumerate();
    serializer.collect_seq(shapes.map(|(index, listed)| Instruction {
        index,
        line: listed.line,
        offset: listed.offset,
        label: listed.label,
        mnemonic: listed.mnemonic,
        operands: listed.operands,
        comment: listed.comment,
    }))
}

impl Shaped for Decompiled {
    fn shape(&self, _: &Places<'_>) -> Option<Shape<'_>> {
        let verdict = match self.verdict {
            Verdict::Identical => "identical",
            Verdict::IdenticalWithCompat => "identical-with-compat",
            Verdict::IdenticalWithOfficial => "identical-with-official",
            _ => "not-identical",
        };
        Some(Shape(Fields::Decompiled {
            text: text(&self.text),
            verdict,
            complete: self.complete,
            trailer_differs: self.trailer_differs,
        }))
    }
}

impl Shaped for String {
    fn shape(&self, _: &Places<'_>) -> Option<Shape<'_>> {
        Some(Shape(Fields::Drawn { text: self }))
    }
}

impl Shaped for Run {
    fn shape(&self, _: &Places<'_>) -> Option<Shape<'_>> {
        let run = RunShape::of(self);
        Some(Shape(Fields::Ran { run }))
    }
}

impl Shaped for Info {
    fn shape(&self, _: &Places<'_>) -> Option<Shape<'_>> {
        let functions = self.functions.iter().map(|function| Function {
            name: text(&function.name),
            signature: function.signature.as_deref(),
            fast: function.fast,
            offset: function.offset,
            size: function.size,
            instructions: function.instructions,
            calls: texts(&function.calls),
        });
        let info = InfoShape {
            size: self.size,
            header: self.header.as_ref().map(|header| Header {
                r#type: text(&header.kind),
                name: text(&header.name),
                cacheable: header.cacheable,
            }),
            official: self.official,
            linked: self.linked,
            sections: self
                .sections
                .iter()
                .map(|section| Part {
                    name: section.name,
                    size: section.size,
                })
                .collect(),
            functions: functions.collect(),
            top_level_calls: texts(&self.top_level_calls),
            strings: texts(&self.strings),
            members: self
                .members
                .iter()
                .map(|member| Part {
                    name: &member.name,
                    size: member.size,
                })
                .collect(),
        };
        Some(Shape(Fields::Described { info }))
    }
}

fn texts(list: &[Vec<u8>]) -> Vec<Cow<'_, str>> {
    list.iter().map(|bytes| text(bytes)).collect()
}
