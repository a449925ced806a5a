//! Bytecode to assembly text.

use crate::{Format, Input, Kind, Report, Span, TokenKind};
use bytewright_core::asm::{self, Token};
use bytewright_gs2 as gs2;
use bytewright_soulfu as soulfu;

/// Assembly text, from which [`assemble`](crate::assemble) makes the same bytes again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The text. It holds no control characters but line feeds.
    pub text: String,
    offsets: Vec<u32>,
}

/// One instruction of a [`Listing`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedInstruction<'a> {
    /// Its line in the listing, counted from 1.
    pub line: u32,
    /// Its byte offset in the bytecode file.
    pub offset: u32,
    /// Its label, if a jump leads to it.
    pub label: Option<&'a str>,
    /// Its mnemonic.
    pub mnemonic: &'a str,
    /// The words after the mnemonic, as the listing spells them.
    pub operands: Vec<&'a str>,
    /// The comment on its line, without the `;`.
    pub comment: Option<&'a str>,
}

/// Lists bytecode. Of a damaged file, it lists what could be read.
pub fn disassemble(input: Input<'_>) -> Report<Listing> {
    input.run(&[Kind::Bytecode], |diagnostics| {
        Some(match input.format() {
            Format::Gs2 => {
                let module = gs2::bytecode::Module::read(input.bytes(), diagnostics)?;
                Listing {
                    text: gs2::asm::disassemble(&module, diagnostics)?,
                    offsets: module
                        .code
                        .iter()
                        .map(|instruction| instruction.offset)
                        .collect(),
                }
            }
            Format::SoulFu => {
                let module = soulfu::bytecode::Module::read(input.bytes(), diagnostics)?;
                Listing {
                    text: soulfu::asm::disassemble(
                        &module,
                        input.script_name(),
                        input.surroundings(),
                        &input.within().neighbours(),
                    ),
                    offsets: module
                        .instructions
                        .iter()
                        .map(|instruction| instruction.offset.into())
                        .collect(),
                }
            }
        })
    })
}

impl Listing {
    /// The instructions in order, so that the nth is instruction n of a [`SourceMark`](crate::SourceMark).
    pub fn instructions(&self) -> impl Iterator<Item = ListedInstruction<'_>> {
        let spelling = |token: &Token<'_>| &self.text[token.span.range()];
        let mut offsets = self.offsets.iter().copied();
        let mut label = None;
        self.lines().zip(1..).filter_map(move |(mut tokens, line)| {
            let head = tokens.find(|token| {
                if token.kind == TokenKind::Label {
                    label = spelling(token).strip_suffix(':');
                }
                token.kind == TokenKind::Mnemonic
            })?;
            let (comment, operands): (Vec<_>, Vec<_>) =
                tokens.partition(|token| token.kind == TokenKind::Comment);
            Some(ListedInstruction {
                line,
                offset: offsets.next()?,
                label: label.take(),
                mnemonic: spelling(&head),
                operands: operands.iter().map(spelling).collect(),
                comment: comment.first().map(|token| spelling(token)[1..].trim()),
            })
        })
    }

    /// The role and place of every token of the text, for colouring it.
    pub fn tokens(&self) -> impl Iterator<Item = (TokenKind, Span)> {
        self.lines().flatten().map(|token| (token.kind, token.span))
    }

    fn lines(&self) -> impl Iterator<Item = impl Iterator<Item = Token<'_>>> {
        self.text.split('\n').scan(0, |start, line| {
            let range = *start..*start + line.len();
            *start = range.end + 1;
            Some(asm::tokens(self.text.as_bytes(), range))
        })
    }
}
