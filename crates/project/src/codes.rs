//! The kinds of diagnostic that concern files and not their contents, and which can be allowed.

use bytewright::{Code, Severity};
use bytewright_core::{escape, suggest};

bytewright_core::codes! {
    CANNOT_READ = Error "cannot-read" "A file or folder is missing or cannot be read.";
    CANNOT_WRITE = Error "cannot-write" "An output cannot be written. No part of it is left behind.";
    WOULD_OVERWRITE = Error "would-overwrite" "An output would replace a file that could not be made again.";
    OUTPUT_CLASH = Error "output-clash" "Two inputs would be written to the same output.";
    NO_INPUT = Error "no-input" "A folder or archive holds nothing for the command to read.";
    STALE_OUTPUT = Warning "stale-output" "The output folder has bytecode for an NPC that the level no longer has.";
    OUTDATED = Error "outdated" "`compile --check` found bytecode missing, or other than its source compiles to.";
    NOT_FIXED = Warning "not-fixed" "`check --fix` has fixes for an input that is no file of its own.";
    OUTPUT_DETACHED = Warning "output-detached" "A replaced output could not keep its owner or its other hard links.";
    WARNINGS_DENIED = Error "warnings-denied" "A file has warnings, and `--deny-warnings` was given.";
    UNFORMATTED = Error "unformatted" "`fmt` would change a file, and `--check` was given.";
    INCOMPLETE = Error "incomplete" "Part of a file could not be decompiled.";
}

/// The errors of SoulFu's verifier. The game loads such a file, so a project may live with them.
const VERIFIER_ERRORS: [&str; 9] = [
    "bad-function-entry",
    "bad-store",
    "bad-string-site",
    "stray-jump",
    "unknown-property",
    "unresolved-call",
    "unused-opcode",
    "wrong-operand-type",
    "wrong-return",
];

/// An error can be allowed only where it is found in bytecode.
pub fn can_be_allowed(code: &Code) -> bool {
    code.severity == Severity::Warning || VERIFIER_ERRORS.contains(&code.name)
}

/// The name of a code that can be allowed, or why it is none.
pub fn allowable(name: &str) -> Result<String, String> {
    let codes = bytewright::codes().chain(ALL.iter().copied());
    let allowable = codes.filter(|code| can_be_allowed(code));
    match suggest::nearest(name.as_bytes(), allowable.map(|code| code.name.as_bytes())) {
        Some(code) if code == name.as_bytes() => Ok(name.to_owned()),
        Some(code) => Err(format!(
            "no warning has this code; did you mean `{}`?",
            escape::printable(code)
        )),
        None => {
            Err("no warning has this code; a warning shows its own as `warning[CODE]`".to_owned())
        }
    }
}
