//! `disasm`, `decompile`, `info` and `graph`.

use crate::batch::{Product, Setting, Tally, Task};
use crate::console::Abilities;
use crate::files::{self, Artifact, Comment, Medium};
use crate::{codes, render};
use bytewright::{Decompiled, GraphOptions, Info, Input, Kind, Listing, Notation, Report, Verdict};
use std::path::Path;

pub(super) struct Disassemble;

impl Task for Disassemble {
    type Output = Listing;
    const DONE: &str = "Disassembled";
    const READS: &[Kind] = &[Kind::Bytecode];

    fn run(&self, input: Input<'_>, _: Setting) -> Report<Listing> {
        bytewright::disassemble(input)
    }

    fn artifacts(
        &self,
        input: Input<'_>,
        listing: Listing,
        _: &Path,
        shown_on: Abilities,
    ) -> Vec<Artifact> {
        let text = if shown_on.coloured_results {
            render::coloured_listing(&listing)
        } else {
            listing.text
        };
        vec![Artifact::new(
            text,
            Medium::Text(Comment::SEMICOLON),
            input.format().assembly_extension(),
        )]
    }
}

pub(super) struct Decompile;

impl Task for Decompile {
    type Output = Decompiled;
    const DONE: &str = "Decompiled";
    const NEEDS_DEFINES: bool = true;
    const READS: &[Kind] = &[Kind::Bytecode];

    fn run(&self, input: Input<'_>, _: Setting) -> Report<Decompiled> {
        bytewright::decompile(input)
    }

    fn artifacts(
        &self,
        input: Input<'_>,
        source: Decompiled,
        _: &Path,
        shown_on: Abilities,
    ) -> Vec<Artifact> {
        // Strings keep their bytes in source, whatever those would do to a terminal.
        let text = if shown_on.results_on_terminal {
            render::for_terminal(&source.text).into_bytes()
        } else {
            source.text
        };
        vec![Artifact::new(
            text,
            Medium::Text(Comment::SLASHES),
            input.format().source_extension(),
        )]
    }

    fn remark(&self, source: &Decompiled, tally: &mut Tally) -> Option<String> {
        let (count, words) = match source.verdict {
            Verdict::Identical => (&mut tally.identical, "identical"),
            Verdict::IdenticalWithCompat => {
                (&mut tally.identical_with_compat, "identical with --compat")
            }
            Verdict::IdenticalWithOfficial => (
                &mut tally.identical_with_official,
                "identical with --official",
            ),
            _ => (&mut tally.not_identical, "not identical"),
        };
        *count += 1;
        let exception = if source.trailer_differs {
            ", apart from the trailer"
        } else {
            ""
        };
        Some(format!("{words}{exception}"))
    }

    fn shortfall(&self, source: &Decompiled) -> Option<files::Problem> {
        let message =
            "not every function could be decompiled; the rest is kept as commented assembly";
        (!source.complete).then(|| files::problem(codes::INCOMPLETE, message).into())
    }
}

pub(super) struct Inspect;

impl Task for Inspect {
    type Output = Info;
    const DONE: &str = "Read";
    const READS: &[Kind] = &[Kind::Bytecode];
    const NEEDS_HEADING: bool = false;
    const TAKES_ARCHIVES: bool = true;

    fn run(&self, input: Input<'_>, _: Setting) -> Report<Info> {
        bytewright::info(input)
    }

    fn artifacts(&self, input: Input<'_>, info: Info, path: &Path, _: Abilities) -> Vec<Artifact> {
        let text = render::info(&files::shown(path), input.format(), input.kind(), &info);
        vec![Artifact::new(text, Medium::Text(Comment::BRACKETS), "info")]
    }
}

pub(super) struct Graph(pub(super) GraphOptions);

impl Task for Graph {
    type Output = String;
    const DONE: &str = "Drew";
    const READS: &[Kind] = &[Kind::Bytecode];
    const TAKES_ARCHIVES: bool = true;

    fn makes(&self) -> Product {
        if self.0.notation == Notation::Dot {
            Product::Text
        } else {
            Product::Image
        }
    }

    fn run(&self, input: Input<'_>, _: Setting) -> Report<String> {
        bytewright::graph(input, &self.0)
    }

    fn artifacts(&self, _: Input<'_>, drawing: String, _: &Path, _: Abilities) -> Vec<Artifact> {
        vec![drawn(drawing, self.0.notation)]
    }
}

pub(super) fn drawn(drawing: String, notation: Notation) -> Artifact {
    let (comment, extension) = if notation == Notation::Dot {
        (Comment::SLASHES, "dot")
    } else {
        (Comment::XML, "svg")
    };
    Artifact::new(drawing, Medium::Text(comment), extension)
}
