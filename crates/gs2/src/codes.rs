//! The kinds of diagnostic that are particular to GS2.

bytewright_core::codes! {
    // Source that cannot be compiled.
    UNEXPECTED_TOKEN = Error "unexpected-token" "Something stands where the grammar does not allow it.";
    MISSING_SEMICOLON = Error "missing-semicolon" "A statement does not end with `;`.";
    UNCLOSED_BRACKET = Error "unclosed-bracket" "A `(`, `[` or `{` is never closed.";
    UNMATCHED_BRACKET = Error "unmatched-bracket" "A `)`, `]` or `}` closes nothing.";
    UNCLOSED_STRING = Error "unclosed-string" "A string lacks its closing quote.";
    UNCLOSED_COMMENT = Error "unclosed-comment" "A `/*` comment is never closed, and swallows code that is needed.";
    STRAY_CHARACTER = Error "stray-character" "A character has no meaning outside strings and comments.";
    TYPOGRAPHIC_QUOTE = Error "typographic-quote" "A word processor's curly quote stands for a straight one.";
    UNUSUAL_SPACE = Error "unusual-space" "A no-break or other special space stands for a plain one.";
    GS1_SYNTAX = Error "gs1-syntax" "The code is GS1, the older Graal language, which `--compat` refuses as the reference does.";
    UNKNOWN_COMMAND = Error "unknown-command" "A statement is written like a GS1 command, but its first word is none.";
    NUMBER_TOO_LARGE = Error "number-too-large" "A hexadecimal number has more than 64 bits.";
    BAD_CONSTANT = Error "bad-constant" "A constant is defined twice, or its value cannot be worked out while compiling.";
    ARGUMENT_COUNT = Error "argument-count" "A built-in, a `new` or an index has the wrong number of arguments.";
    NO_VALUE = Error "no-value" "A built-in that gives no result is used as a value.";
    JUMP_OUTSIDE_LOOP = Error "jump-outside-loop" "A `break` or `continue` has no loop, or no such label, around it.";
    NAME_TAKEN = Error "name-taken" "A declared function has the name that the compiler gives an anonymous one.";
    BAD_HEADER = Error "bad-header" "The network header cannot be made from the given type and name.";
    BAD_HOST_FILE = Error "bad-host-file" "A file that holds scripts is damaged.";

    // Source that is probably a mistake.
    ASSIGNMENT_IN_CONDITION = Warning "assignment-in-condition" "A condition holds `=` where `==` was probably meant.";
    NOT_ASSIGNABLE = Warning "not-assignable" "The target of an assignment, `++` or `--` cannot be stored to.";
    NOT_CALLABLE = Warning "not-callable" "A number or an array is called, most likely because a `;` is missing before the `(`.";
    MISSPELT_MARKER = Warning "misspelt-marker" "A comment resembles a marker such as `//#CLIENTSIDE` but is none, so code lands on the wrong side.";
    IGNORED_MARKER = Warning "ignored-marker" "A marker follows the one that counts, so it is only a comment.";
    NOT_COMPILED = Warning "not-compiled" "Code is left out, because a server would take it for GS1 or replace it.";
    UNCLOSED_SCRIPT = Warning "unclosed-script" "A script in a weapon, NPC, animation or level file lacks its end line.";
    SERVER_READS_OTHERWISE = Warning "server-reads-otherwise" "A file is read as it was plainly meant, but a server would skip or split it.";
    DEPLOYED_BYTECODE = Warning "deployed-bytecode" "A weapon's `BYTECODE` line makes the server drop code, or stands for code that the file lacks.";
    NO_EFFECT = Warning "no-effect" "A statement computes a value and does nothing with it, or an `if` ends at its `;`.";
    DUPLICATE_FUNCTION = Warning "duplicate-function" "A function is defined twice; only the first can be called.";
    MIXED_OPERATORS = Warning "mixed-operators" "Operators that GS2 groups differently from C are mixed without parentheses.";
    EVALUATED_TWICE = Warning "evaluated-twice" "An element is updated, and its array or index has a side effect that runs again.";
    COMMENT_TO_END = Warning "comment-to-end" "A `/*` comment is never closed, so it runs to the end of the script.";
    GS1_EVENT = Warning "gs1-event" "Top-level code tests a GS1 event, and with `--compat` the script does not subscribe to it.";
    READ_TWO_WAYS = Warning "read-two-ways" "The reference and the official compiler read this differently, so adding or removing GS1 changes its meaning.";
    SWALLOWED_COMMAND = Warning "swallowed-command" "A GS1 text runs on into the next command, because its `;` is missing.";
    GS1_TEXT = Warning "gs1-text" "A GS1 text is in quotes, which become part of it, or in parentheses, which make it a variable.";
    GS1_COMMAND = Warning "gs1-command" "A GS1 command does nothing, or is one that the official compiler refuses.";
    GS1_PART = Warning "gs1-part" "A GS1 part, which a server sends as text, has a fault.";

    // What only `check` looks for.
    MISSPELT_NAME = Warning "misspelt-name" "A variable, member or constant is only read or only set, and another has nearly its name.";
    UNSET_TEMP = Warning "unset-temp" "A `temp` variable is read, but its function never sets it.";
    UNKNOWN_MEMBER = Warning "unknown-member" "An enum has no such member.";
    UNKNOWN_FUNCTION = Warning "unknown-function" "A function is called that neither the script, its classes nor the engine has.";
    UNKNOWN_TYPE = Warning "unknown-type" "The type of a `new` is nearly one of the engine's.";
    UNKNOWN_CLASS = Warning "unknown-class" "A script joins a class that the server does not have.";
    UNKNOWN_SCRIPT = Warning "unknown-script" "The name of a weapon or NPC is nearly one that the server has.";
    PRIVATE_FUNCTION = Warning "private-function" "A function of another script is called, but is not `public`.";
    MISSING_HANDLER = Warning "missing-handler" "An event or a message is sent to a function that does not exist.";
    MISSPELT_EVENT = Warning "misspelt-event" "A handler's name is nearly that of an engine event, and nothing else calls it.";
    WRONG_SIDE = Warning "wrong-side" "Client code uses what only the server has, or the reverse.";
    EXPOSED_SERVER_CODE = Warning "exposed-server-code" "A script has server code and no `//#CLIENTSIDE`, so players would receive it.";
    TOO_FEW_ARGUMENTS = Warning "too-few-arguments" "A call lacks an argument that the function needs.";
    FORMAT_ARGUMENTS = Warning "format-arguments" "The `%` fields of a `format` and its values disagree in number.";
    TEXT_ADDITION = Warning "text-addition" "`+` is applied to a text, where `@` would join.";
    UNCALLED_METHOD = Warning "uncalled-method" "`size` or `length` lacks its `()`.";
    COMPARISON_IN_MASK = Warning "comparison-in-mask" "A comparison is applied before the bit operator beside it.";
    DUPLICATE_CASE = Warning "duplicate-case" "A `switch` has the same label twice.";
    UNCHECKED_NAMES = Warning "unchecked-names" "A script is so large that its names are not checked, or not all compared.";
    UNREACHABLE_CODE = Warning "unreachable-code" "A statement follows a `return`, `break` or `continue`, and never runs.";

    // Where the official compiler's bytes do not mean what the source says.
    OFFICIAL_NUMBER = Warning "official-number" "The official compiler writes another number than the source has.";
    OFFICIAL_DECIMALS = Warning "official-decimals" "The official compiler cuts a number off after nine decimals.";
    OFFICIAL_CHARACTER = Warning "official-character" "A character is not in Latin-1, so the official compiler writes `?`.";
    OFFICIAL_DROPPED = Warning "official-dropped" "The official compiler drops a statement that has calls or assignments in it.";
    OFFICIAL_EXIT = Warning "official-exit" "In official code, a jump leaves a scope open or values on the stack.";
    OFFICIAL_SLOT = Warning "official-slot" "The official compiler binds a bare name once, so it may mean another variable than it would be looked up as.";
    OFFICIAL_ALIAS = Warning "official-alias" "A name has a built-in meaning to the official compiler that the script may not intend.";
    OFFICIAL_MEMBER = Warning "official-member" "The official compiler does not convert the name of a computed member.";
    OFFICIAL_CALL = Warning "official-call" "The official compiler adds a call that the source does not have.";
    OFFICIAL_NESTED = Warning "official-nested" "To the official compiler, a function without a body takes the next one as its body.";
    OFFICIAL_REFUSES = Warning "official-refuses" "The official compiler is reported to refuse this, so it has no official bytes.";

    // What the reference compiler's bytes do wrong. Each summary is also the message.
    COMPAT_STRAY_CHARACTER = Warning "compat-stray-character" "This character is skipped, and the text around it runs as code.";
    COMPAT_NUL = Warning "compat-nul" "A NUL byte ends the source, so nothing after it runs.";
    COMPAT_CARRIAGE_RETURN = Warning "compat-carriage-return" "A lone CR does not end a comment, so the code after it never runs.";
    COMPAT_STRING_RUNS_ON = Warning "compat-string-runs-on" "The string ends at the wrong quote, so it holds other text than was written.";
    COMPAT_NEGATION = Warning "compat-negation" "The minus sign takes in the `*`, `/` or `%` after its operand, which gives another number.";
    COMPAT_TERNARY = Warning "compat-ternary" "Chained `?:` groups to the left, so the result of the first choice is tested by the second.";
    COMPAT_NEGATED_FLOAT = Warning "compat-negated-float" "This literal gains a minus sign from a negation of the same text elsewhere, so it has the wrong value.";
    COMPAT_CONSTANT_SIGN = Warning "compat-constant-sign" "This constant loses its minus sign, so every use is positive.";
    COMPAT_INTEGER_WRAPS = Warning "compat-integer-wraps" "This integer wraps to 32 bits and becomes another number.";
    COMPAT_CONSTANT_MEMBER = Warning "compat-constant-member" "A constant's value replaces this member name, so another member is used.";
    COMPAT_ENUM_MEMBER = Warning "compat-enum-member" "This reads a member of an undefined variable, not the enum's value.";
    COMPAT_WHILE_LOGIC = Warning "compat-while-logic" "In a `while` test, `&&` and `||` jump to the top of the script or out of an enclosing `if`.";
    COMPAT_NESTED_LOGIC = Warning "compat-nested-logic" "When this `&&` or `||` cuts short, it skips the operations around it, which gives the wrong result.";
    COMPAT_AND_OR = Warning "compat-and-or" "A false `&&` before `||` leaves an extra 0, which takes the place of the assignment's target or of a neighbouring value.";
    COMPAT_ELEMENT_UPDATE = Warning "compat-element-update" "This updates the element from its index instead of its old value.";
    COMPAT_ASSIGNMENT_VALUE = Warning "compat-assignment-value" "An assignment used as a value yields nothing, so an unrelated value is taken or the script stops.";
    COMPAT_STORE = Warning "compat-store" "This target is stored to as if it were an array element, so the store goes astray or the script stops.";
    COMPAT_COMPUTED_MEMBER = Warning "compat-computed-member" "This computed member is never looked up, so the wrong value is used or the script stops.";
    COMPAT_STRAY_MEMBER = Warning "compat-stray-member" "A stray member access follows this, and swallows the value beneath it.";
    COMPAT_CONVERSION = Warning "compat-conversion" "This value is used as a number without being converted to one.";
    COMPAT_OPEN_RANGE = Warning "compat-open-range" "This open range is tested as a closed one, so its ends match too.";
    COMPAT_OPERAND_COUNT = Warning "compat-operand-count" "This leaves too few or too many values, so a neighbouring value is used in the wrong place or the script stops.";
    COMPAT_OPERAND_ORDER = Warning "compat-operand-order" "This built-in gets its operands in reverse, which gives the wrong result.";
    COMPAT_ARRAYLEN = Warning "compat-arraylen" "The array is converted to a number first, so its length is probably 0.";
    COMPAT_NEW_ARGUMENTS = Warning "compat-new-arguments" "Without exactly one argument, this `new` gets the wrong name or stops the script.";
    COMPAT_BARE_COMMAND = Warning "compat-bare-command" "Without parentheses this command does nothing.";
    COMPAT_COMMAND_CALL = Warning "compat-command-call" "Clients have no function of this name, so this call does nothing.";
    COMPAT_ALIAS = Warning "compat-alias" "The official compiler rewrites this; looked up as it is written, it probably gives 0.";
    COMPAT_CALL_IN_CHAIN = Warning "compat-call-in-chain" "This call's result is dropped before it is used, so an unrelated value is taken or the script stops.";
    COMPAT_BURIED_STATE = Warning "compat-buried-state" "This leaves values on the stack, so the for-each around it stops early, or the `new` block around it is not added to its parent.";
    COMPAT_SWITCH_END = Warning "compat-switch-end" "Without a final `break`, the last case runs into the tests again and repeats while it matches.";
    COMPAT_SWITCH_DEFAULT = Warning "compat-switch-default" "This `default` is taken before the later cases are tested, so they never match.";
    COMPAT_SWITCH_CONTINUE = Warning "compat-switch-continue" "Inside a `switch`, `continue` repeats its own case without end.";
    COMPAT_JUMP_WITHOUT_LOOP = Warning "compat-jump-without-loop" "No loop of this function is around this statement, so it does nothing or jumps into another function.";
    COMPAT_WITH_EXIT = Warning "compat-with-exit" "This leaves a `with` or `new` block without closing its scope, so later names may be looked up in the wrong object.";
    COMPAT_TOP_LEVEL = Warning "compat-top-level" "Top-level code after a function never runs.";
    COMPAT_NO_RETURN = Warning "compat-no-return" "This function has no closing return, so a path that reaches its end stops the whole run.";
    COMPAT_LONG_JUMP = Warning "compat-long-jump" "From here on the script is past 32,767 instructions, so jumps land in unrelated code.";

    // Bytecode.
    UNKNOWN_OPCODE = Error "unknown-opcode" "An instruction that can run has an opcode which no client defines.";
    BAD_OPERAND = Error "bad-operand" "An operand is missing, of the wrong kind or out of range.";
    BAD_JUMP = Error "bad-jump" "A jump or a function entry leads outside the code, or a jump leaves its function.";
    STACK_UNDERFLOW = Error "stack-underflow" "An instruction takes more values than the stack holds.";
    LIST_MARKER = Error "list-marker" "A list marker is missing, left behind or used as a value.";
    WITH_NESTING = Error "with-nesting" "A `with` scope is left twice, or not on every path.";
    RUNS_OFF_END = Error "runs-off-end" "A path runs past the end of its function without returning.";
    MALFORMED_NUMBER = Warning "malformed-number" "A number's text is not a number, so clients differ in what they load.";
    STACK_LEAK = Warning "stack-leak" "A value is left on the stack until the function returns.";
    LARGE_LISTING = Warning "large-listing" "A listing is past the size limit on assembly text, so it can be read but not assembled.";
    LOOP_STATE_BURIED = Warning "loop-state-buried" "A leftover value hides the counter of a for-each loop.";
}
