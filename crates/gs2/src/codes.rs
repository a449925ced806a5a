//! The kinds of diagnostic that are particular to GS2.

bytewright_core::codes! {
    // Bytecode.
    UNKNOWN_OPCODE = Error "unknown-opcode" "An instruction that can run has an opcode which no client defines.";
    BAD_OPERAND = Error "bad-operand" "An operand is missing, of the wrong kind or out of range.";
    BAD_JUMP = Error "bad-jump" "A jump or a function entry leads outside the code, or a jump leaves its function.";
    STACK_UNDERFLOW = Error "stack-underflow" "An instruction takes more values than the stack holds.";
    LIST_MARKER = Error "list-marker" "A list marker is missing, left behind or used as a value.";
    WITH_NESTING = Error "with-nesting" "A `with` scope is left twice, or not on every path.";
    RUNS_OFF_END = Error "runs-off-end" "A path runs past the end of its function without returning.";
    STACK_LEAK = Warning "stack-leak" "A value is left on the stack until the function returns.";
    LOOP_STATE_BURIED = Warning "loop-state-buried" "A leftover value hides the counter of a for-each loop.";
}
