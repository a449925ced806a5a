//! The names of other scripts: classes that are joined, and weapons that are looked for or sent to.

use super::Checker;
use crate::analysis::mentions::{Mention, Owner};
use crate::codes;
use crate::engine::Machine;
use crate::host::ScriptKind;
use crate::server::{Fact, Interface, Reach};
use bytewright_core::Diagnostic;
use bytewright_core::escape::excerpt;

/// Past one edit, a suggestion is looked for among so many classes.
const MOST_SUGGESTED: usize = 1000;

impl<'a> Checker<'a> {
    /// The other script that stands before a dot, if the server has it.
    pub(super) fn script_of(&self, owner: Owner) -> Option<Reach<'a>> {
        let (Owner::Script(symbol) | Owner::Variable(symbol)) = owner else {
            return None;
        };
        let key = self.part.text(symbol);
        let is_meant = |script: &&Interface| match (owner, script.identity.kind) {
            _ if script.aliases.iter().any(|alias| alias[..] == *key) => true,
            (_, ScriptKind::Class) => false,
            (Owner::Script(_), _) => true,
            (_, kind) => kind != ScriptKind::Plain && !self.anyone(Fact::Set, key),
        };
        let reach = Reach::of(
            self.server
                .named(key)
                .map(|(_, script)| script)
                .filter(is_meant),
            self.server,
        );
        // A class's alias stands for whoever joins it.
        let is_class = |script: &Interface| self.server.may_be_joined(&script.identity);
        Some(Reach {
            is_open: reach.is_open || is_class(reach.scripts.first()?),
            ..reach
        })
    }

    fn near_script(&self, key: &[u8], kinds: &[ScriptKind]) -> Option<&'a [u8]> {
        let scripts = self
            .server
            .scripts_near(key)
            .filter(|it| kinds.contains(&it.identity.kind));
        self.speller
            .slip_for(key, scripts.map(|it| &it.identity.name[..]))
    }

    pub(super) fn check_join(&mut self, class: &Mention) {
        let key = self.key(class);
        if !self.server.classes(key).is_empty() || !key.iter().any(u8::is_ascii_alphabetic) {
            return;
        }
        let has_all_classes = self.server.all(Fact::Class).next().is_some();
        let meant = self
            .near_script(key, &[ScriptKind::Class, ScriptKind::Plain])
            .or_else(|| {
                self.speller
                    .suggestion(key, self.server.all(Fact::Class).take(MOST_SUGGESTED))
            });
        if has_all_classes || meant.is_some() {
            self.report(
                codes::UNKNOWN_CLASS,
                class,
                format!("there is no class `{}`", self.quote(class)),
                meant,
            );
        }
    }

    /// A server may have weapons and NPCs that its files lack, so only a near miss is reported.
    pub(super) fn check_script_name(&mut self, script: &Mention) {
        let key = self.key(script);
        if self.server.named(key).next().is_none()
            && !self.anyone(Fact::Set, key)
            && let Some(meant) = self.near_script(key, &[ScriptKind::Weapon, ScriptKind::Npc])
        {
            self.report(
                codes::UNKNOWN_SCRIPT,
                script,
                format!("there is no weapon or NPC `{}`", self.quote(script)),
                Some(meant),
            );
        }
    }

    pub(super) fn check_receiver(&mut self, weapon: &Mention, on_server: bool) {
        let (machine, handler) = match on_server {
            true => (Machine::Server, "onActionServerSide"),
            false => (Machine::Client, "onActionClientSide"),
        };
        let foreign = self.script_of(Owner::Script(weapon.key));
        let reach = match &foreign {
            _ if weapon.owner == Owner::This && self.is_class() => return,
            _ if weapon.owner == Owner::This => self.reach,
            Some(foreign) => foreign,
            None => return self.check_script_name(weapon),
        };
        let (script, key) = (reach.scripts[0], handler.to_ascii_lowercase());
        // Plain source is often a client half alone.
        let is_whole = script.has_server_half
            || matches!(script.identity.kind, ScriptKind::Weapon | ScriptKind::Npc);
        // Top-level code is how GS1 handles it.
        let is_tested =
            weapon.owner == Owner::This && self.own.has(Fact::Read, &key.as_bytes()[2..]);
        if is_whole
            && !is_tested
            && !reach.is_open
            && reach.function(key.as_bytes(), Some(machine)).is_none()
            && !reach.may_define(key.as_bytes())
        {
            let message = format!(
                "`{}` has no `{handler}` on the {}, so this message is lost",
                excerpt(&script.identity.name),
                machine.name()
            );
            let warning = Diagnostic::at(codes::MISSING_HANDLER, weapon.span, message);
            self.diagnostics.push(
                match self
                    .speller
                    .slip_for(key.as_bytes(), reach.function_names(Some(machine)))
                {
                    Some(near) => warning.with_help(format!(
                        "it has `{}`; did you mean `{handler}` there?",
                        excerpt(near)
                    )),
                    None => warning,
                },
            );
        }
    }
}
