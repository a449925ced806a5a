//! Calls of functions that do not exist, or that the caller cannot reach.

use super::Checker;
use crate::analysis::mentions::{Mention, Owner};
use crate::builtin::BUILTINS;
use crate::codes;
use crate::engine::{self, Kind, Machine, Row};
use crate::host::ScriptKind;
use crate::server::{Fact, Interface, Reach};
use bytewright_core::Diagnostic;
use bytewright_core::escape::excerpt;

impl Checker<'_> {
    pub(super) fn check_call(&mut self, call: &Mention, given: usize) {
        let is_own = call.owner.is_bare() || call.owner == Owner::This;
        if call.is_local || call.owner == Owner::Temp {
            // It is a variable that holds a function.
        } else if let Some(function) = self
            .reach
            .function(self.key(call), self.machine)
            .filter(|_| is_own)
        {
            self.check_script_arguments(call, given, function);
        } else if let Some(callee) = self.script_of(call.owner) {
            self.check_foreign_call(call, given, &callee);
        } else if self.is_engine_function(call) {
            self.check_engine_call(call, given);
        } else if is_own {
            self.unknown_own_function(call);
        } else {
            self.unknown_method(call);
        }
    }

    fn is_engine_function(&self, call: &Mention) -> bool {
        let key = self.key(call);
        engine::named(key).iter().any(Row::is_callable)
            || self.part.symbols.gs1_word(call.key).is_some()
            || self.server.is_engine_name(key)
    }

    fn check_engine_call(&mut self, call: &Mention, given: usize) {
        let key = self.key(call);
        let has_known_receiver = matches!(call.owner, Owner::Bare | Owner::This | Owner::Player);
        let may_be_scripted = match call.owner {
            Owner::Bare | Owner::This if self.is_closed() => self.reach.may_define(key),
            _ => [Fact::Function, Fact::Set, Fact::OwnSet]
                .into_iter()
                .any(|fact| self.anyone(fact, key)),
        };
        let fits = |row: &&Row| {
            let is_reached =
                row.kind == Kind::Method || (row.kind == Kind::Function && call.owner.is_bare());
            is_reached && (row.is_at_hand() || !has_known_receiver)
        };
        let rows: Vec<_> = engine::named(key).iter().filter(fits).collect();
        if rows.is_empty() || may_be_scripted || self.server.is_engine_name(key) {
            return;
        }
        self.check_engine_arguments(call, given, &rows);
        // The sides list a method under different classes, so every row at hand has a say.
        let mut sides = engine::named(key)
            .iter()
            .filter(|row| row.is_callable() && row.is_at_hand())
            .map(Row::only_on);
        if let Some(side) = sides.next().flatten().filter(|_| has_known_receiver)
            && sides.all(|other| other == Some(side))
        {
            self.check_side(call, side, "exists only");
        }
    }

    /// Checks a use of something that only `side` has.
    pub(super) fn check_side(&mut self, mention: &Mention, side: Machine, how: &str) {
        let fact = format!("`{}` {how} on the {}", self.quote(mention), side.name());
        let warning = if self.machine == Some(side.other()) {
            let message = format!("{fact}, and this code runs on the {}", side.other().name());
            Diagnostic::at(codes::WRONG_SIDE, mention.span, message).with_help(match side {
                Machine::Server => {
                    "move this above `//#CLIENTSIDE`, and ask for it with `triggerserver`"
                }
                Machine::Client => {
                    "move this below `//#CLIENTSIDE`, and ask for it with `triggerclient`"
                }
            })
        } else if side == Machine::Server && self.would_expose && !self.part.tree.has_gs1 {
            self.would_expose = false;
            let message = format!(
                "{fact}, but the script has no `//#CLIENTSIDE`, so players would receive all of it"
            );
            Diagnostic::at(codes::EXPOSED_SERVER_CODE, mention.span, message).with_help(
                "put a `//#CLIENTSIDE` line after the server's code, even if nothing follows it",
            )
        } else {
            return;
        };
        self.diagnostics.push(warning);
    }

    /// Whether some object may have a function of this name, in a heading or in a variable.
    fn may_be_anyones(&self, key: &[u8]) -> bool {
        [Fact::Function, Fact::Set, Fact::OwnSet, Fact::Quoted]
            .into_iter()
            .any(|fact| self.anyone(fact, key))
    }

    fn unknown_own_function(&mut self, call: &Mention) {
        let key = self.key(call);
        if let Some(side) = self.reach.functions_named(key).find_map(|it| it.machine) {
            return self.check_side(call, side, "is defined only");
        }
        let is_closed = self.is_closed() && call.owner != Owner::Block;
        let is_explained = match is_closed {
            true => self.reach.may_define(key) || self.anyone(Fact::Set, key),
            false => self.may_be_anyones(key),
        };
        let classes = Vec::from_iter(
            self.server
                .defining(key)
                .filter(|it| self.server.may_be_joined(&it.identity)),
        );
        if is_explained {
            return;
        } else if !classes.is_empty() {
            return self.check_unjoined(call, &classes);
        }
        let builtins = BUILTINS
            .iter()
            .filter(|it| !it.is_method)
            .map(|it| it.name.as_bytes())
            .chain([&b"int"[..], b"float"]);
        let own = || self.reach.function_names(self.machine);
        let is_reached =
            |row: &Row| row.is_callable() && (row.is_at_hand() || call.owner == Owner::Block);
        let of_joiners = || {
            self.speller
                .slip_for(key, self.server.functions_near(Fact::Function, key))
        };
        let meant = self
            .speller
            .slip_for(key, own().chain(builtins).chain(self.server.engine_names()))
            .or_else(|| self.speller.engine_slip(key, is_reached))
            .or_else(|| match is_closed {
                true => self
                    .speller
                    .suggestion(key, own())
                    .filter(|_| key.len() > 2),
                false => self.is_class().then(of_joiners)?,
            });
        if let Some(meant) = meant {
            self.unknown_function(call, meant);
        }
    }

    /// A function of classes that the script does not join can still be the player's.
    fn check_unjoined(&mut self, call: &Mention, classes: &[&Interface]) {
        let may_be_players = |name: &[u8]| {
            self.server
                .has(Fact::JoinedToOther, &name.to_ascii_lowercase())
        };
        if !may_be_players(b"")
            && !classes
                .iter()
                .any(|class| may_be_players(&class.identity.name))
        {
            let class = excerpt(&classes[0].identity.name);
            let message = format!(
                "`{}` is a function of the class `{class}`, which this script does not join",
                self.quote(call)
            );
            let warning = Diagnostic::at(codes::UNKNOWN_FUNCTION, call.span, message);
            self.diagnostics
                .push(warning.with_help(format!("add `this.join(\"{class}\");` to `onCreated`")));
        }
    }

    fn unknown_method(&mut self, call: &Mention) {
        let key = self.key(call);
        if self.may_be_anyones(key) {
            return;
        }
        let builtins = BUILTINS
            .iter()
            .filter(|it| it.is_method)
            .map(|it| it.name.as_bytes());
        let names = builtins
            .chain(self.reach.function_names(None))
            .chain(self.server.engine_names());
        let meant = (self.speller.slip_for(key, names))
            .or_else(|| {
                self.speller
                    .engine_slip(key, |row| row.kind == Kind::Method)
            })
            .or_else(|| {
                self.speller
                    .slip_for(key, self.server.functions_near(Fact::PublicFunction, key))
            });
        if let Some(meant) = meant {
            self.unknown_function(call, meant);
        }
    }

    fn unknown_function(&mut self, call: &Mention, meant: &[u8]) {
        let message = format!(
            "no function `{}` is known, so this call does nothing",
            self.quote(call)
        );
        self.report(codes::UNKNOWN_FUNCTION, call, message, Some(meant));
    }

    fn check_foreign_call(&mut self, call: &Mention, given: usize, callee: &Reach<'_>) {
        let (key, identity) = (self.key(call), &callee.scripts[0].identity);
        let (name, script) = (self.quote(call), excerpt(&identity.name));
        let reachable = callee
            .functions_named(key)
            .filter(|it| it.runs_on(self.machine));
        match reachable.min_by_key(|it| (!it.is_public, it.needed)) {
            Some(function)
                if function.is_public || identity.name == self.interface.identity.name =>
            {
                self.check_script_arguments(call, given, function)
            }
            Some(function) => {
                let message = format!(
                    "`{name}` is not public in `{script}`, so other scripts cannot call it"
                );
                let help = format!(
                    "there, write `public function {}`",
                    excerpt(&function.heading())
                );
                self.diagnostics.push(
                    Diagnostic::at(codes::PRIVATE_FUNCTION, call.span, message).with_help(help),
                );
            }
            None if self.is_engine_function(call)
                || callee.may_define(key)
                || self.anyone(Fact::Set, key) => {}
            None if let Some(side) = callee.functions_named(key).find_map(|it| it.machine) => {
                self.check_side(call, side, "is defined only")
            }
            None => {
                let names = || callee.function_names(self.machine);
                let meant = match callee.is_open {
                    true => self.speller.slip_for(key, names()),
                    false => self.speller.suggestion(key, names()),
                };
                let meant = meant.or_else(|| {
                    self.speller
                        .engine_slip(key, |row| row.kind == Kind::Method && row.is_at_hand())
                });
                if meant.is_some() || (!callee.is_open && identity.kind != ScriptKind::Plain) {
                    self.report(
                        codes::UNKNOWN_FUNCTION,
                        call,
                        format!("`{script}` has no function `{name}`"),
                        meant,
                    );
                }
            }
        }
    }

    pub(super) fn check_type(&mut self, class: &Mention) {
        let key = self.key(class);
        if key.starts_with(b"gui") && !engine::named(key).is_empty() {
            return self.check_side(class, Machine::Client, "exists only");
        }
        // A profile or any other object can stand for a type.
        if !engine::named(key).is_empty()
            || self.server.is_engine_name(key)
            || self.may_be_anyones(key)
        {
            return;
        }
        let is_type = |row: &Row| row.kind == Kind::Class || row.name().ends_with(b"Profile");
        let meant = self
            .speller
            .engine_slip(key, is_type)
            .or_else(|| self.speller.slip_for(key, self.server.engine_names()));
        if meant.is_some() {
            let message = format!(
                "no type `{}` is known, so no object is made",
                self.quote(class)
            );
            self.report(codes::UNKNOWN_TYPE, class, message, meant);
        }
    }
}
