//! The kinds of diagnostic that concern the choice of input, or a run.

use crate::Code;

bytewright_core::codes! {
    WRONG_KIND = Error "wrong-kind" "The input is not of the kind that the command reads, such as source given to `disasm`.";
    NO_SUCH_FUNCTION = Error "no-such-function" "The function to be drawn or called is not in the file.";
    BAD_DEFINES = Error "bad-defines" "A SoulFu script cannot be compiled, because its mod's DEFINE.TXT has an error.";
    NOT_FORMATTED = Error "not-formatted" "A file is left as it is, because formatting would change its bytecode, a comment or its encoding.";
    NO_SUCH_NPC = Error "no-such-npc" "A level is to be run, and none of its scripts is chosen.";
    RUN_FAULT = Error "run-fault" "A running script reached an instruction that cannot be carried out.";
    RUN_LIMIT = Error "run-limit" "A running script reached the limit on steps, depth of calls, memory or output.";
    BROKEN_CLASS = Error "broken-class" "A running script joins a class that has an error.";
    BAD_ALLOW = Warning "bad-allow" "A `bytewright: allow(…)` comment is malformed, or names something that is no warning.";
    MISSING_CLASS = Warning "missing-class" "A running script joins a class that is not found, and goes on without it.";
}

/// Every kind of diagnostic that the library reports. A name that both formats use comes twice,
/// with a summary for each.
pub fn codes() -> impl Iterator<Item = &'static Code> {
    let lists = [
        ALL,
        bytewright_core::codes::ALL,
        bytewright_gs2::codes::ALL,
        bytewright_soulfu::codes::ALL,
    ];
    lists.into_iter().flatten().copied()
}
