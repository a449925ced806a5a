//! Compile, verify, disassemble, assemble and decompile two game-script bytecodes: GS2 (Graal
//! Script 2) and SoulFu.
//!
//! Each command is one function. It takes an [`Input`], which is a file in memory, and returns a
//! [`Report`], which holds the output and the diagnostics. Nothing here touches files or
//! terminals, or panics on bad input. Calls are independent of each other, and may run on any
//! thread that has 1 MiB of stack.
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
//!
//! # What stays the same
//!
//! Later releases keep every documented item, the names of the diagnostics' [`codes()`] and the two
//! assembly syntaxes. They may add fields, variants and codes, reword messages, and lay out
//! listings, drawings and decompiled source differently. The crates `bytewright-core`,
//! `bytewright-gs2`, `bytewright-soulfu` and `bytewright-vm` promise nothing.

#![warn(missing_docs)]

mod archive;
mod assemble;
mod call_graph;
mod check;
mod codes;
mod comments;
mod compile;
mod decompile;
mod detect;
mod diff;
mod disassemble;
#[doc(hidden)]
pub mod editor;
mod fix;
mod format;
mod formatter;
mod graph;
mod header;
mod hosted;
mod info;
mod input;
#[cfg(feature = "json")]
pub mod json;
mod locator;
mod loss;
mod pack;
mod report;
mod run;
mod server;
mod silence;
mod soulfu_mod;

pub use archive::{Archive, Member};
pub use assemble::assemble;
pub use call_graph::{CallDrawing, call_graph};
pub use check::check;
pub use codes::codes;
pub use compile::{CompileOptions, Header, Mode, Script, Side, SourceMark, compile};
pub use decompile::{Decompiled, decompile};
pub use detect::by_extension;
pub use diff::{Change, Diff, diff};
#[doc(hidden)]
pub use diff::{diff_groups, npc_in};
pub use disassemble::{ListedInstruction, Listing, disassemble};
pub use fix::{Fixed, fix};
pub use format::{Format, Kind};
pub use formatter::{FormatOptions, Formatted, format};
pub use graph::{GraphOptions, Notation, graph};
pub use header::add_header;
#[doc(hidden)]
pub use hosted::{Hosted, unread_server_halves};
pub use info::{FunctionInfo, HeaderInfo, Info, MemberInfo, SectionInfo, info};
pub use input::Input;
pub use locator::{Location, Locator};
pub use loss::{Loss, loss};
pub use pack::{PackOptions, Packed, PackedFile, pack};
// For the command line, which does not hold a mod's images and sounds in memory twice.
#[doc(hidden)]
pub use pack::{Given, is_examined, pack_given};
pub use report::Report;
pub use run::{EngineCall, Line, LineKind, Run, RunOptions, StackFrame, run, run_with_classes};
pub use server::Server;
#[doc(hidden)]
pub use server::Survey;
pub use soulfu_mod::Mod;
#[doc(hidden)]
pub use soulfu_mod::check::may_be_patched;

pub use bytewright_core::asm::TokenKind;
pub use bytewright_core::{
    Code, Diagnostic, Fix, Place, Related, Severity, Span, Verdict, Warnings,
};
