//! The kinds of diagnostic that only SoulFu has.

bytewright_core::codes! {
    // Source.
    BAD_FUNCTION_HEADER = Error "bad-function-header" "A line that is not indented is no function header, or a script has no function.";
    BAD_INDENT = Error "bad-indent" "A statement is indented although no block was opened.";
    MISSING_BODY = Error "missing-body" "An `if`, `while` or `else` is not followed by an indented statement.";
    BAD_CONDITION = Error "bad-condition" "The parentheses of an `if` or `while` do not hold its whole condition.";
    UNBALANCED = Error "unbalanced-parentheses" "A line has more `(` than `)`, or fewer.";
    BAD_STRING = Error "bad-string" "A string is not closed, is too long or holds the byte 0.";
    LONG_WORD = Error "long-word" "A name or number is longer than the game can read.";
    UNKNOWN_NAME = Error "unknown-name" "A word or character is no variable, macro, function or operator.";
    VALUE_COUNT = Error "value-count" "A call or operator is given too many values or too few.";
    BAD_TARGET = Error "bad-target" "`=`, `++` or `--` is applied to something that is no variable or property.";
    UNASSIGNED = Error "unassigned-variable" "A variable is read before any line has assigned it.";
    TOO_MANY_MACROS = Error "too-many-macros" "More macros and variables are defined than the game has room for.";
    LONG_FILE_NAME = Warning "long-file-name" "A script's name is too long for the game's archive.";
    LOST_GROUP = Warning "lost-group" "Operators in parentheses are applied from left to right, whatever their precedence.";
    LOST_OPERAND = Warning "lost-operand" "A part of a statement gives no code.";
    REGROUPED_BITS = Warning "regrouped-bits" "A chain of `&`, `|`, `<<` and `>>` groups to the right, as in `(a) << 8 | b`.";
    REGROUPED_LOGIC = Warning "regrouped-logic" "An `&&` takes a later `||` as its right side, as in `a > 0 && b || c`.";
    EARLY_OPERATOR = Warning "early-operator" "An operator runs before its operand is computed, as in `!!a`.";
    EARLY_RETURN = Warning "early-return" "`return` takes only a part of the expression after it.";
    FLOAT_BITS = Warning "float-bits" "`&`, `|`, `<<`, `>>` or `%` is given a float.";
    INNER_STORE = Warning "inner-store" "`=`, `++` or `--` inside an expression mixes up the int and float stacks.";
    SHIFTED_ARGUMENTS = Warning "shifted-arguments" "A surplus argument of one call makes up for one that another lacks.";
    NO_RESULT = Warning "no-result" "The value of a built-in that has none is used.";
    STALE_SLASH = Warning "stale-slash" "A `/` is taken for a comment because of an earlier line.";
    ODD_VARIABLE = Warning "odd-variable" "A macro, number, string or operator is declared as a variable.";
    UNLISTED_STRING = Warning "unlisted-string" "A string from a script's own macro is missing from the string table.";
    IGNORED_PROPERTY = Warning "ignored-property" "A property follows something that is no declared int variable.";
    IGNORED_TEXT = Warning "ignored-text" "The game ignores a part of a number, word, macro or line.";
    RETARGETED_JUMP = Warning "retargeted-jump" "Indentation without a condition redirects the jump of an earlier block.";
    OPEN_BLOCK = Warning "open-block" "A file ends inside a block, whose jump is then never completed.";
    REDEFINED_FUNCTION = Warning "redefined-function" "Two functions of a script have one name.";

    // Bytecode and assembly. Source can have some of these faults too.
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
    ASSUMED_PROPERTIES = Warning "assumed-properties" "Code is wrong with the game's properties, and the mod's own are not at hand.";
    STALE_LINK = Warning "stale-link" "A linked call or string does not point at what it names.";
    EMPTY_FUNCTION = Warning "empty-function" "A function has no code, so calling it runs the next one.";

    // Hazards: what goes wrong in the running game.
    MISSING_MEMBER = Warning "missing-member" "A `FILE:` string names a member that the mod lacks, so the game drops the script.";
    MISSING_SCRIPT = Warning "missing-script" "A `FILE:` string or a call names a script that has no RUN file.";
    UNSET_OBJECT = Warning "unset-object" "A property is used through a variable that has not been given a value.";
    UNTESTED_OBJECT = Warning "untested-object" "A property is used through a variable that may be 0, as after `FindTarget`.";
    ASSIGNMENT_AS_CONDITION = Warning "assignment-as-condition" "A condition has `=` where `==` was probably meant.";
    COMPARISON_AS_STATEMENT = Warning "comparison-as-statement" "A statement only compares, as with `==` where `=` was meant.";
    EMPTY_ROLL = Warning "empty-roll" "`RollDice` has no dice or no sides, so it always gives 0.";
    ZERO_MODULO = Warning "zero-modulo" "The right side of `%` or `/` is 0, so the left side comes out unchanged.";
    PROPERTY_OVERFLOW = Warning "property-overflow" "A constant is too large for the property that it is stored in.";
    MANY_PARAMETERS = Warning "many-parameters" "A function has more than 16 parameters of one type, which overruns a buffer in the game.";
    SHADOWED_DEFINE = Warning "shadowed-define" "A `#define` is ignored, because its name has another value already.";
    TAB_INDENT = Warning "tab-indent" "A line is indented with a tab, which counts as one space.";
    PACKED_TAB = Warning "packed-tab" "A `#proper` line in an archive has a tab, so the game skips or misreads it.";
    OWN_SOURCE = Warning "own-source" "A script reads a source file as data, so decompiled source cannot stand in for that file.";

    // Archives, and a mod on top of one.
    PACKED_LINE_ENDS = Warning "packed-line-ends" "A text in an archive has LF where the game needs NUL.";
    STALE_BYTECODE = Warning "stale-bytecode" "A RUN file is not what its source compiles to.";
    UNCOMPILED_SOURCE = Warning "uncompiled-source" "An archive has a source without its RUN file.";
    MISSING_ESSENTIAL = Warning "missing-essential" "An archive lacks a member that the game needs in order to start.";
    GAME_LIMIT = Warning "game-limit" "An archive has more members than the game can load, or a RANDOM.DAT of an unusable size.";
    HIDDEN_MEMBER = Warning "hidden-member" "The game never uses a member, because of its name or of another member.";
    LEFT_OUT = Warning "left-out" "A file in a mod's folder is not packed.";
    FAULTY_BYTECODE = Warning "faulty-bytecode" "A RUN file without a source fails verification, and is packed as it is.";
    BREAKS_BASE = Error "breaks-base" "A mod changes a function or a property that compiled scripts of its base rely on.";
    NAME_COLLISION = Error "name-collision" "Two files would be packed under one name.";
    UNPLAYABLE = Error "unplayable" "The game could not start with the archive or would drop a script, so it is not packed.";
    WOULD_LOSE = Error "would-lose-members" "The archive to be replaced has members that the new one lacks.";
}
