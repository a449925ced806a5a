//! Events that no function handles, and handlers that no event reaches.

use super::Checker;
use crate::analysis::mentions::{Mention, Owner, Role};
use crate::codes;
use crate::engine::{self, Kind, Machine};
use crate::server::Fact;

impl Checker<'_> {
    pub(super) fn check_heading(&mut self, function: &Mention) {
        match self.key(function) {
            b"onactionserverside" => self.check_side(function, Machine::Server, "is called only"),
            b"onactionclientside" => self.check_side(function, Machine::Client, "is called only"),
            key if !self.anyone(Fact::Called, key)
                && !self.anyone(Fact::Awaited, key)
                && !self.anyone(Fact::Read, key) =>
            {
                self.check_event(function)
            }
            _ => {}
        }
    }

    /// Scripts may raise any event, so only a near miss of the engine's is reported.
    pub(super) fn check_event(&mut self, event: &Mention) {
        let key = self.key(event);
        // One edit leaves at least one letter of the `on` in its place or next to it.
        if !key.iter().take(2).any(|letter| b"on".contains(letter)) {
            return;
        }
        let is_known =
            |key: &[u8]| !engine::named(key).is_empty() || self.server.is_engine_name(key);
        let is_raised = self.anyone(Fact::Called, key) || self.anyone(Fact::Quoted, key);
        if is_known(key)
            || is_raised
            || (event.role == Role::Awaited && is_known(&[b"on", key].concat()))
        {
            return;
        }
        // `triggeraction` raises `onAction` and any word.
        if key
            .strip_prefix(b"onaction")
            .is_some_and(|action| self.anyone(Fact::Quoted, action))
        {
            return;
        }
        if let Some(meant) = self.speller.engine_slip(key, |row| {
            row.kind == Kind::Event && (row.name() != b"onAction" || !key.starts_with(b"onaction"))
        }) {
            let message = format!("nothing raises an event `{}`", self.quote(event));
            self.report(codes::MISSPELT_EVENT, event, message, Some(meant));
        }
    }

    /// The function that `catchevent` names, or that handles what `trigger` or `scheduleevent` raises.
    pub(super) fn check_handler(&mut self, handler: &Mention) {
        let (key, foreign) = (self.key(handler), self.script_of(handler.owner));
        let is_catcher = handler.role == Role::Catcher;
        let (reach, is_closed) = match (&foreign, handler.owner) {
            (Some(foreign), _) => (foreign, !foreign.is_open),
            (None, Owner::Bare | Owner::This) => (self.reach, self.is_closed()),
            // In a block, `catchevent` still leads to the script.
            (None, Owner::Block) => (self.reach, is_catcher && self.is_closed()),
            _ => (self.reach, false),
        };
        let is_handled_elsewhere = !is_closed && self.anyone(Fact::Function, key);
        let is_awaited = !is_catcher
            && (self.anyone(Fact::Awaited, key) || self.anyone(Fact::Awaited, &key[2..]));
        // Top-level code runs for an event too, and tests its name.
        let is_tested = !is_catcher && self.own.has(Fact::Read, &key[2..]);
        if reach.function(key, self.machine).is_some()
            || reach.may_define(key)
            || is_handled_elsewhere
            || is_awaited
            || is_tested
        {
            return;
        } else if let Some(side) = reach.functions_named(key).find_map(|it| it.machine) {
            return self.check_side(handler, side, "is handled only");
        }
        let written = self.part.text(handler.name);
        let implied = &b"on"[..key.len() - written.len()];
        let names = || {
            reach.function_names(self.machine).filter(|name| {
                name.len() > implied.len() && name[..implied.len()].eq_ignore_ascii_case(implied)
            })
        };
        let meant = match is_closed {
            true => self.speller.suggestion(key, names()),
            false => self.speller.slip_for(key, names()),
        };
        if is_closed || meant.is_some() {
            let script = foreign.as_ref().map_or("this script".into(), |it| {
                format!(
                    "`{}`",
                    bytewright_core::escape::excerpt(&it.scripts[0].identity.name)
                )
            });
            let message = format!(
                "{script} has no function `{}{}`, so nothing happens",
                String::from_utf8_lossy(implied),
                self.quote(handler)
            );
            self.report(
                codes::MISSING_HANDLER,
                handler,
                message,
                meant.map(|name| &name[implied.len()..]),
            );
        }
    }
}
