//! Compile, verify, disassemble, assemble and decompile two game-script bytecodes: GS2 (Graal
//! Script 2) and SoulFu.
//!
//! Each command is one function. It takes an [`Input`], which is a file in memory, and returns a
//! [`Report`], which holds the output and the diagnostics. Nothing here touches files or
//! terminals, keeps global state or panics on bad input.
//!
//! ```
//! use bytewright::{CompileOptions, Input};
//!
//! let source = br#"function onCreated() { echo("Hello"); }"#;
//! let report = bytewright::compile(Input::new("hello.gs2", source), &CompileOptions::default());
//! assert!(report.is_ok());
//! let bytecode = &report.output.unwrap()[0].bytecode;
//!
//! let listing = bytewright::disassemble(Input::new("", bytecode)).output.unwrap();
//! let again = bytewright::assemble(Input::new("", listing.text.as_bytes())).output.unwrap();
//! assert_eq!(&again, bytecode);
//! ```
//!
//! Diagnostics hold byte offsets. A [`Locator`] turns those into lines and columns:
//!
//! ```
//! use bytewright::{CompileOptions, Input, Place};
//!
//! let input = Input::new("typo.gs2", b"x = 1;\ny = (2;\n");
//! let report = bytewright::check(input, &CompileOptions::default());
//! let Place::Text(span) = report.diagnostics[0].place else { panic!() };
//! assert_eq!(input.locator().locate(span.start).line, 2);
//! ```
//!
//! A SoulFu script calls its neighbours, so it wants a [`Mod`] around it. An [`Archive`] provides
//! one. The `json` feature adds the shapes that the command line's `--json` prints.

#![warn(missing_docs)]

mod archive;
mod codes;
mod commands;
mod compile;
mod detect;
mod graph;
mod info;
mod input;
#[cfg(feature = "json")]
pub mod json;
mod listing;
mod locator;
mod report;
mod soulfu_mod;

pub use archive::{Archive, Member};
pub use codes::codes;
pub use commands::{assemble, check, decompile};
pub use compile::{CompileOptions, Header, Mode, Script, Side, compile};
pub use detect::{Format, Kind, by_extension};
pub use graph::{GraphOptions, Notation, graph};
pub use info::{Function, HeaderInfo, Info, MemberInfo, Section, info};
pub use input::Input;
pub use listing::{ListedInstruction, Listing, disassemble};
pub use locator::{Location, Locator};
pub use report::Report;
pub use soulfu_mod::Mod;

pub use bytewright_core::asm::TokenKind;
pub use bytewright_core::{
    Code, Decompiled, Diagnostic, Fix, Place, Related, Severity, SourceMark, Span, Verdict,
    Warnings,
};
