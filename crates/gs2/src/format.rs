//! Lays source out in one style. Only the blanks between tokens change.
//!
//! | Step | Gives |
//! |---|---|
//! | `part`, `verbatim` | the tree, tokens and comments of a stretch of code, with GS1's text as one token |
//! | `tokens`, `pins` | what each token does, how wide it is, and which lines must stay as they are |
//! | `statements`, `expressions`, `lists` | where lines break, and how far they are indented |
//! | `writer`, `comments` | the text, with the comments and empty lines put back |

mod comments;
mod expressions;
mod javascript;
mod lists;
mod part;
mod pins;
mod statements;
mod tokens;
mod verbatim;
mod writer;

use crate::engine::Machine;
use crate::host::{self, Reading, Side};
use bytewright_core::layout::{Essence, Formatter, Style};
use bytewright_core::{Diagnostics, SourceText, Warnings};
use part::Part;

/// The formatter of one file: plain source, or a weapon, NPC, animation or level.
pub struct Gs2Formatter<'a> {
    /// The file's name, whose extension may tell its kind.
    pub name: &'a str,
    /// The server's `gs2default` setting, if the file is on a server.
    pub gs2_default: Option<bool>,
}

/// The stretches of a file that are formatted, in order.
pub struct Parts(Vec<Part>);

impl Formatter for Gs2Formatter<'_> {
    type Reading = Parts;

    fn read(&self, text: &[u8], diagnostics: &mut Diagnostics) -> Option<(Parts, Essence)> {
        let (source, earlier_errors) = (SourceText::new(text), diagnostics.errors());
        let reading = Reading {
            name: self.name,
            side: Side::Client,
            gs2_default: self.gs2_default,
        };
        let hosted = host::read(&source, reading, diagnostics);
        let mut parts = Vec::new();
        for script in &hosted.scripts {
            let stretches = Vec::from_iter(script.halves.parts(&hosted.text));
            // Not so if it has `§` for line breaks, or is joined from several blocks.
            let is_as_written = stretches
                .iter()
                .all(|(range, _)| text.get(range.clone()) == Some(&hosted.text[range.clone()]));
            for (range, machine) in stretches {
                // What is not compiled may be in another language, so a fault in it is no error.
                let mut found = diagnostics.fork();
                let part = Part::read(&hosted.text, range.clone(), &mut found);
                if range == script.code {
                    diagnostics.merge(found);
                }
                parts.extend(part.filter(|part| {
                    is_as_written
                        && !(machine == Some(Machine::Server) && javascript::is_at_risk(text, part))
                }));
            }
        }
        (diagnostics.errors() == earlier_errors).then(|| {
            let essence = essence(text, &parts);
            (Parts(parts), essence)
        })
    }

    fn lay_out(&self, text: &[u8], Parts(parts): &Parts, style: Style) -> Vec<u8> {
        let (mut out, mut copied) = (Vec::with_capacity(text.len() + text.len() / 8), 0);
        for part in parts {
            out.extend_from_slice(&text[copied..part.range.start]);
            statements::lay_out(text, part, style, &mut out);
            copied = part.range.end;
        }
        out.extend_from_slice(&text[copied..]);
        out
    }
}

/// What decides the bytecode of each part, and all the bytes around the parts.
fn essence(text: &[u8], parts: &[Part]) -> Essence {
    let (mut essence, mut outside) = (Essence::default(), 0);
    for part in parts {
        essence.code.push(text[outside..part.range.start].to_vec());
        essence.code.extend([part.spelling(text), part.shape()]);
        essence.code.extend(part.misread_bytecode(text));
        let comments = part.comments.iter().map(|comment| comment.range());
        essence.comments.extend(comments);
        outside = part.range.end;
    }
    essence.code.push(text[outside..].to_vec());
    essence
}

/// Plain code in the default style, unless it has a syntax error. Nothing is proved.
pub(crate) fn laid_out(code: &[u8]) -> Option<Vec<u8>> {
    let part = Part::read(code, 0..code.len(), &mut Diagnostics::new(Warnings::None))?;
    let mut out = Vec::with_capacity(code.len() + code.len() / 8);
    statements::lay_out(code, &part, Style::DEFAULT, &mut out);
    Some(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blank_that_matters_changes_the_essence() {
        let code = |text: &str| {
            let formatter = Gs2Formatter {
                name: "a.gs2",
                gs2_default: None,
            };
            let read = formatter.read(text.as_bytes(), &mut Diagnostics::default());
            read.unwrap().1.code
        };
        assert_eq!(code("a=b;"), code(" a =\nb ;"));
        for (old, new) in [
            ("a=- -b;", "a=--b;"),
            ("say ,a;", "say,a;"),
            ("say+1;", "say + 1;"),
            ("{message a}", "{message a }"),
            ("a=b. 1;", "a=b.1;"),
            ("a=strlen(b+c);", "a=strlen(b + c);"),
        ] {
            assert_ne!(code(old), code(new), "{old}");
        }
    }
}
