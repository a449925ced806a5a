//! The kinds of diagnostic that only SoulFu has.

bytewright_core::codes! {
    // Bytecode and assembly.
    NO_FINAL_RETURN = Warning "no-final-return" "A RUN file does not end in a return, so it may be cut short.";
    LINK_DROPPED = Warning "link-dropped" "An edit made the links of a RUN file stale, so it was written unlinked.";
    WRONG_TYPE = Error "wrong-operand-type" "An instruction or call does not find the types it needs on the stack.";
    STRAY_JUMP = Error "stray-jump" "A jump leaves its function or lands inside an instruction.";
    UNUSED_OPCODE = Error "unused-opcode" "The game gives an opcode no meaning.";
    BAD_STORE = Error "bad-store" "A store or step has no variable or property that it can change.";
    BAD_STRING_SITE = Error "bad-string-site" "A string entry and the code that should use it do not agree.";
    UNKNOWN_PROPERTY = Error "unknown-property" "A property is not in the mod's DEFINE.TXT.";
    UNRESOLVED_CALL = Error "unresolved-call" "A called function does not exist.";
    BAD_ENTRY = Error "bad-function-entry" "A function or fast-function slot has an unusable offset or signature.";
    WRONG_RETURN = Error "wrong-return" "A function returns another type than it declares, or runs past its end.";
    UNCHECKED_CALLS = Warning "unchecked-calls" "Some calls lead into files that are not at hand.";
    STALE_LINK = Warning "stale-link" "A linked call or string does not point at what it names.";
    MISSING_MEMBER = Warning "missing-member" "A `FILE:` string names a member that the archive lacks.";
    EMPTY_FUNCTION = Warning "empty-function" "A function has no code, so calling it runs the next one.";
}
