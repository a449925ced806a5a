//! Follows the scripts that the game runs as it starts.

use super::MemberName;
use crate::bytecode::{FILE_PREFIX, Module};
use crate::structure::Program;
use crate::surroundings::names_script;
use crate::{Surroundings, codes};
use bytewright_core::{Diagnostic, Diagnostics, Place, escape};

/// Reports the first member that `WSTART`, or a script that it calls, needs and the mod lacks.
/// `script` gives the bytes of a RUN member.
pub fn check_startup<'a>(
    script: impl Fn(MemberName) -> Option<&'a [u8]>,
    surroundings: &Surroundings,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let members = surroundings.members()?;
    let mut needed = vec![MemberName::new(b"WSTART", b"RUN")?];
    let mut done = 0;
    while let Some(&name) = needed.get(done) {
        done += 1;
        let module = Module::read(script(name)?, &mut Diagnostics::default())?;
        let is_missing = |text: &&[u8]| {
            text.starts_with(FILE_PREFIX) && !names_script(text) && !members.has_linked(text)
        };
        let string = module.strings.iter().map(|it| it.text).find(is_missing);
        let mut missing = string.map(|text| escape::excerpt(&text[FILE_PREFIX.len()..]));
        let program = Program::new(&module, Some(&name.to_string()), surroundings);
        for call in module.calls(0..module.instructions.len()) {
            match program
                .scope
                .file_of(call)
                .and_then(|it| MemberName::new(it, b"RUN"))
            {
                Some(callee) if script(callee).is_none() => missing = Some(callee.to_string()),
                Some(callee) if !needed.contains(&callee) => needed.push(callee),
                _ => {}
            }
        }
        if let Some(missing) = missing {
            let message = format!(
                "`{missing}` is missing, and `{name}` needs it, so the game crashes as it starts"
            );
            diagnostics.push(Diagnostic::new(
                codes::MISSING_ESSENTIAL,
                Place::File,
                message,
            ));
            break;
        }
    }
    Some(())
}
