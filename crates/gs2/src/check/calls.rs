//! Calls of functions that do not exist, or that the caller cannot reach.

use super::Checker;
use crate::analysis::mentions::{Mention, Owner};
use crate::builtin::BUILTINS;
use crate::codes;
use crate::engine::{self, Kind, Machine, Row};
use crate::host::ScriptKind;
use crate::server::{Fact, Reach};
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
            _ => self.anyone(Fact::Function, key) || self.anyone(Fact::Set, key),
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

    fn may_hold_function(&self, key: &[u8]) -> bool {
        self.anyone(Fact::Set, key) || self.anyone(Fact::Quoted, key)
    }

    fn unknown_own_function(&mut self, call: &Mention) {
        let key = self.key(call);
        if let Some(side) = self.reach.functions_named(key).find_map(|it| it.machine) {
            return self.check_side(call, side, "is defined only");
        }
        let is_anyones = self.is_class() || call.owner == Owner::Block;
        if self.may_hold_function(key)
            || (is_anyones && self.anyone(Fact::Function, key))
            || (self.server.has(Fact::ClassFunction, key) && self.is_in_class_at_large(call))
        {
            return;
        }
        let builtins = BUILTINS
            .iter()
            .filter(|it| !it.is_method)
            .map(|it| it.name.as_bytes());
        let names = self
            .reach
            .function_names(self.machine)
            .chain(builtins)
            .chain(self.server.engine_names());
        let meant = self.speller.slip_for(key, names).or_else(|| {
            self.speller.engine_slip(key, |row| {
                row.is_callable() && (row.is_at_hand() || call.owner == Owner::Block)
            })
        });
        let of_joiners = || {
            self.speller
                .slip_for(key, self.server.all(Fact::Function))
                .filter(|_| self.is_class())
        };
        if let Some(meant) = meant.or_else(|| self.is_class().then(of_joiners).flatten()) {
            self.unknown_function(call, meant);
        }
    }

    /// Whether a class that is not joined here has the function. If nothing can bring it in, that is reported.
    fn is_in_class_at_large(&mut self, call: &Mention) -> bool {
        let (key, server) = (self.key(call), self.server);
        let defining = self
            .speller
            .rationed(server.interfaces(), 10)
            .filter(|it| !it.functions_named(key).is_empty());
        let names = defining.map(|class| (class, class.identity.name.to_ascii_lowercase()));
        let classes: Vec<_> = names
            .filter(|(class, _)| server.may_be_joined(&class.identity))
            .collect();
        let Some((class, _)) = classes.first() else {
            return false;
        };
        let may_be_players = |name: &[u8]| server.has(Fact::JoinedToOther, name);
        if self.is_closed()
            && !may_be_players(b"")
            && !classes.iter().any(|(_, name)| may_be_players(name))
        {
            let class = excerpt(&class.identity.name);
            let message = format!(
                "`{}` is a function of the class `{class}`, which this script does not join",
                self.quote(call)
            );
            let warning = Diagnostic::at(codes::UNKNOWN_FUNCTION, call.span, message);
            self.diagnostics
                .push(warning.with_help(format!("add `this.join(\"{class}\");` to `onCreated`")));
        }
        true
    }

    fn unknown_method(&mut self, call: &Mention) {
        let key = self.key(call);
        if self.may_hold_function(key) || self.anyone(Fact::Function, key) {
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
                    .slip_for(key, self.server.all(Fact::PublicFunction))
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
        // A profile or any other object can stand for a type.
        if !engine::named(key).is_empty()
            || self.server.is_engine_name(key)
            || self.may_hold_function(key)
            || self.anyone(Fact::Function, key)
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
