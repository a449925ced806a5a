//! Looks for the mistakes that compile: names that lead nowhere, and slips of the pen.
//!
//! GS2 makes 0 of any unknown name, and no table of the engine's names is whole. So a name is
//! reported only on evidence: a near one, or a place where all that it could mean is known.

mod arguments;
mod calls;
mod enums;
mod handlers;
mod scripts;
mod slips;
mod spelling;
mod variables;

use crate::analysis::mentions::{Mention, Role};
use crate::codes;
use crate::compile::Options;
use crate::engine::Machine;
use crate::host::Side;
use crate::script::{self, Part};
use crate::server::{Fact, Interface, Reach, Server, Survey};
use bytewright_core::escape::excerpt;
use bytewright_core::{Code, Diagnostic, Diagnostics, Place};
use spelling::Speller;

/// Checks the halves that `options` would compile. A part with a syntax error is passed over.
pub fn check(
    name: &str,
    file: &[u8],
    options: &Options,
    server: &Server,
    diagnostics: &mut Diagnostics,
) {
    let side = options.wanted_side();
    let (speller, mut is_partial) = (Speller::for_one_file(), false);
    script::for_each(name, file, options.gs2_default, |script| {
        is_partial |= script.is_too_large;
        if script.parts.iter().all(|part| part.tree.has_errors) {
            return;
        }
        let (own, interface) = (Survey::of_script(&script), Interface::of(&script));
        let reach = Reach::of([&interface], server);
        for part in script.parts.iter().filter(|part| !part.tree.has_errors) {
            let machine = match (part.machine, side) {
                (Some(Machine::Server), Side::Client) | (Some(Machine::Client), Side::Server) => {
                    continue;
                }
                (None, Side::Server) => Some(Machine::Server),
                (machine, _) => machine,
            };
            let mut checker = Checker {
                text: script.text,
                part,
                machine,
                would_expose: machine.is_none() && matches!(side, Side::Client | Side::All),
                own: &own,
                interface: &interface,
                reach: &reach,
                server,
                speller: &speller,
                diagnostics,
            };
            checker.check_all();
        }
    });
    if is_partial || speller.is_spent() {
        let message = "this file is too large for all its names to be checked";
        diagnostics.push(Diagnostic::new(
            codes::UNCHECKED_NAMES,
            Place::File,
            message,
        ));
    }
}

struct Checker<'a> {
    text: &'a [u8],
    part: &'a Part,
    /// Where the code runs, if that is known.
    machine: Option<Machine>,
    /// Whether it has no marker, would all be sent to players, and has not been told so yet.
    would_expose: bool,
    own: &'a Survey,
    interface: &'a Interface,
    reach: &'a Reach<'a>,
    server: &'a Server,
    speller: &'a Speller,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Checker<'a> {
    fn check_all(&mut self) {
        for mention in self.part.mentions.iter().filter(|it| it.is_written) {
            match mention.role {
                Role::Call {
                    arguments,
                    is_gs1: false,
                } => self.check_call(mention, arguments.len()),
                Role::Function(_) => self.check_heading(mention),
                Role::Catcher | Role::Raised => self.check_handler(mention),
                Role::Awaited => self.check_event(mention),
                Role::Receiver { on_server } => self.check_receiver(mention, on_server),
                Role::Join => self.check_join(mention),
                Role::Script => self.check_script_name(mention),
                Role::Type => self.check_type(mention),
                _ => {}
            }
        }
        self.check_variables();
        self.check_slips();
    }

    /// Whether this script or any other on the server gives a fact about a name.
    fn anyone(&self, fact: Fact, key: &[u8]) -> bool {
        self.own.has(fact, key) || self.server.has(fact, key)
    }

    /// Whether it may be part of other scripts, and so use what they define.
    fn is_class(&self) -> bool {
        self.server.may_be_joined(&self.interface.identity)
    }

    /// Whether every function that the script has is known.
    fn is_closed(&self) -> bool {
        !self.reach.is_open && !self.is_class()
    }

    fn key(&self, mention: &Mention) -> &'a [u8] {
        self.part.text(mention.key)
    }

    fn quote(&self, mention: &Mention) -> String {
        excerpt(self.part.text(mention.name))
    }

    fn report(
        &mut self,
        code: &'static Code,
        mention: &Mention,
        message: String,
        meant: Option<&[u8]>,
    ) {
        let warning = Diagnostic::at(code, mention.span, message);
        self.diagnostics.push(
            match meant.map(|name| (excerpt(name), str::from_utf8(name))) {
                Some((shown, Ok(name))) => {
                    warning.with_fix(format!("did you mean `{shown}`?"), mention.span, name)
                }
                Some((shown, Err(_))) => warning.with_help(format!("did you mean `{shown}`?")),
                None => warning,
            },
        );
    }
}
