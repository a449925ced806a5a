//! The opcode table. Decoder, assembler, verifier, decompiler and the reference page all read it.
//!
//! Mnemonics are the ones that other GS2 tools use. Several of those mislead (`OP_JMP` does not
//! jump), so the constants are named for what the instruction does.

use crate::word_index::{WordIndex, index_of};
use std::borrow::Cow;

/// An opcode, defined or not. Bytes from 0xF0 up are operand prefixes instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Op(pub u8);

/// The operand that an opcode expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    /// No operand.
    None,
    /// The index of an instruction.
    Target,
    /// An integer, or a number as text.
    Number,
    /// An index into the string table.
    String,
    /// An integer.
    Integer,
    /// An integer that may be left out.
    Mode,
}

/// What an instruction does to the stack when it does not jump.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    /// How many values it takes.
    pub pops: u8,
    /// Whether it then takes everything down to a list marker, and the marker.
    pub ends_list: bool,
    /// How many entries it leaves.
    pub pushes: u8,
}

/// One row of the table.
#[derive(Debug)]
pub struct OpInfo {
    /// The opcode.
    pub op: Op,
    /// Its name in assembly.
    pub mnemonic: &'static str,
    /// The operand that it expects.
    pub operand: OperandKind,
    /// Its effect on the stack.
    pub effect: Effect,
    /// That effect for people: the top is on the right, `M` is a list marker and `r` a reference.
    pub stack: &'static str,
    /// What it does.
    pub meaning: &'static str,
}

impl Op {
    /// The first byte that is not an opcode.
    pub const LIMIT: u8 = 0xF0;

    /// The row of this opcode, if it is defined.
    #[inline]
    pub fn info(self) -> Option<&'static OpInfo> {
        ROW_OF_BYTE[usize::from(self.0)]
    }

    /// Its name in assembly.
    #[inline]
    pub fn mnemonic(self) -> Cow<'static, str> {
        self.info().map_or_else(
            || format!("{UNKNOWN}{}", self.0).into(),
            |info| info.mnemonic.into(),
        )
    }

    /// The opcode with this name, in any letter case.
    pub fn from_mnemonic(name: &[u8]) -> Option<Self> {
        static INDEX: WordIndex<2048> = index_of!(Op::TABLE, mnemonic);
        let find = |name: &[u8]| {
            INDEX
                .find(name, |row| Self::TABLE[row].mnemonic)
                .map(|row| Self::TABLE[row].op)
        };
        if let Some(op) = find(name) {
            return Some(op);
        }
        let name = name.to_ascii_uppercase();
        if let Some(op) = find(&name) {
            return Some(op);
        }
        let number = str::from_utf8(&name)
            .ok()?
            .strip_prefix(UNKNOWN)?
            .parse()
            .ok()?;
        (number < Self::LIMIT).then_some(Self(number))
    }

    /// Whether its operand is the index of an instruction.
    #[inline]
    pub fn is_jump(self) -> bool {
        EXIT_OF_BYTE[usize::from(self.0)] == Exit::Jump
    }

    /// Whether it leaves 0 or 1.
    pub(crate) fn is_predicate(self) -> bool {
        matches!(
            self,
            Self::NOT
                | Self::EQUAL
                | Self::NOT_EQUAL
                | Self::LESS
                | Self::GREATER
                | Self::LESS_EQUAL
                | Self::GREATER_EQUAL
                | Self::IN_RANGE
                | Self::IN
        )
    }

    /// Whether it leaves an object that needs no resolving.
    pub(crate) fn is_scope(self) -> bool {
        matches!(
            self,
            Self::THIS | Self::THISO | Self::PLAYER | Self::PLAYERO | Self::LEVEL | Self::TEMP
        )
    }

    /// Whether it is a jump or a return.
    #[inline]
    pub(crate) fn can_leave(self) -> bool {
        EXIT_OF_BYTE[usize::from(self.0)] != Exit::None
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    None,
    Jump,
    Return,
}

static EXIT_OF_BYTE: [Exit; 256] = {
    let (mut table, mut row) = ([Exit::None; 256], 0);
    while row < Op::TABLE.len() {
        if matches!(Op::TABLE[row].operand, OperandKind::Target) {
            table[Op::TABLE[row].op.0 as usize] = Exit::Jump;
        }
        row += 1;
    }
    table[Op::RETURN.0 as usize] = Exit::Return;
    table
};

const UNKNOWN: &str = "OP_UNKNOWN_";

static ROW_OF_BYTE: [Option<&OpInfo>; 256] = {
    let mut rows = [None; 256];
    let mut index = 0;
    while index < Op::TABLE.len() {
        rows[Op::TABLE[index].op.0 as usize] = Some(&Op::TABLE[index]);
        index += 1;
    }
    rows
};

const fn takes(pops: u8, pushes: u8) -> Effect {
    Effect {
        pops,
        ends_list: false,
        pushes,
    }
}

const fn list(pops: u8, pushes: u8) -> Effect {
    Effect {
        pops,
        ends_list: true,
        pushes,
    }
}

macro_rules! opcodes {
    ($($number:literal $constant:ident $mnemonic:literal $operand:ident $effect:ident $counts:tt $stack:literal $meaning:literal;)*) => {
        impl Op {
            $(
                #[doc = $meaning]
                pub const $constant: Self = Self($number);
            )*

            /// Every defined opcode, in numerical order.
            pub const TABLE: &'static [OpInfo] = &[$(OpInfo {
                op: Self($number),
                mnemonic: $mnemonic,
                operand: OperandKind::$operand,
                effect: $effect $counts,
                stack: $stack,
                meaning: $meaning,
            }),*];
        }
    };
}

opcodes! {
    0 NONE "OP_NONE" None takes(0, 0) "→" "Placeholder; most clients do not define it.";
    1 JUMP "OP_SET_INDEX" Target takes(0, 0) "→" "Jump.";
    2 JUMP_IF_TRUE "OP_SET_INDEX_TRUE" Target takes(1, 0) "c →" "Jump if `c` is not zero.";
    3 OR "OP_OR" Target takes(1, 0) "c →" "Jump if `c` is not zero; `c` stays on the stack when it jumps.";
    4 JUMP_IF_FALSE "OP_IF" Target takes(1, 0) "c →" "Jump if `c` is zero.";
    5 AND "OP_AND" Target takes(1, 0) "c →" "Jump if `c` is zero; `c` stays on the stack when it jumps.";
    6 CALL "OP_CALL" None list(1, 1) "M … f → v" "Call `f`. A missing function gives 0.";
    7 RETURN "OP_RET" None takes(1, 0) "v →" "Return `v`. At top level, stop; no value is needed there.";
    8 SLEEP "OP_SLEEP" None takes(1, 0) "t →" "Suspend for `t` seconds.";
    9 COUNT_PASS "OP_CMD_CALL" None takes(0, 0) "→" "Count one pass towards the loop limit. It calls nothing.";
    10 BEGIN_FRAME "OP_JMP" None takes(0, 0) "→" "Record the stack height for the return. It does not jump.";
    11 WAIT_FOR "OP_WAITFOR" None takes(3, 1) "o event t → v" "Wait up to `t` seconds for an event of `o`.";
    20 NUMBER "OP_TYPE_NUMBER" Number takes(0, 1) "→ n" "Push a number.";
    21 STRING "OP_TYPE_STRING" String takes(0, 1) "→ s" "Push a string.";
    22 NAME "OP_TYPE_VAR" String takes(0, 1) "→ r" "Push the name of a variable, member or function.";
    23 MARKER "OP_TYPE_ARRAY" None takes(0, 1) "→ M" "Begin a list of arguments, parameters or elements.";
    24 TRUE "OP_TYPE_TRUE" None takes(0, 1) "→ n" "Push 1.";
    25 FALSE "OP_TYPE_FALSE" None takes(0, 1) "→ n" "Push 0.";
    26 NULL "OP_TYPE_NULL" None takes(0, 1) "→ o" "Push the null object.";
    27 PI "OP_PI" None takes(0, 1) "→ n" "Push π.";
    30 COPY "OP_COPY_LAST_OP" None takes(1, 2) "a → a a" "Duplicate. A reference stays a reference.";
    31 SWAP "OP_SWAP_LAST_OPS" None takes(2, 2) "a b → b a" "Swap. Either entry may be a marker.";
    32 POP "OP_INDEX_DEC" None takes(1, 0) "a →" "Discard.";
    33 TO_NUMBER "OP_CONV_TO_FLOAT" None takes(1, 1) "a → n" "Resolve to a number.";
    34 TO_STRING "OP_CONV_TO_STRING" None takes(1, 1) "a → s" "Resolve to a string.";
    35 MEMBER "OP_MEMBER_ACCESS" None takes(2, 1) "o name → r" "Refer to a member of `o`.";
    36 TO_OBJECT "OP_CONV_TO_OBJECT" None takes(1, 1) "a → o" "Resolve to an object. Text with commas becomes an array.";
    37 ARRAY_END "OP_ARRAY_END" None list(0, 1) "M … → o" "Make an array of the list.";
    38 NEW_ARRAY "OP_ARRAY_NEW" None takes(1, 1) "n → o" "Make an array of `n` elements.";
    39 SET_ARRAY "OP_SETARRAY" None takes(2, 0) "o n →" "Resize an array.";
    40 OBJECT_NAME "OP_INLINE_NEW" None takes(1, 1) "name → r" "Turn the name of a new object into a reference.";
    41 MAKE_VAR "OP_MAKEVAR" None takes(1, 1) "s → r" "Refer to the variable named by `s`.";
    42 NEW_OBJECT "OP_NEW_OBJECT" None takes(2, 1) "name class → o" "Construct an object.";
    43 FROM_PATH "OP_OBJ_FROM_STR" None takes(1, 1) "s → o" "Resolve a dotted variable path.";
    44 TO_BOOLEAN "OP_INLINE_CONDITIONAL" None takes(1, 1) "n → n" "Turn any value but zero into 1.";
    45 STORE_SLOT "OP_UNKNOWN_45" Integer takes(1, 1) "a → a" "Copy the top into a frame slot, 0 to 1023.";
    46 LOAD_SLOT "OP_UNKNOWN_46" Integer takes(0, 1) "→ a" "Push a frame slot.";
    47 BIND "OP_UNKNOWN_47" None takes(1, 1) "r → r" "Bind a name to its variable, creating that if needed.";
    50 ASSIGN "OP_ASSIGN" None takes(2, 0) "r v →" "Store `v`. It leaves no value.";
    51 PARAMETERS_END "OP_FUNC_PARAMS_END" None list(0, 0) "M … →" "Bind the parameters. Missing arguments are 0.";
    52 INCREMENT "OP_INC" None takes(1, 1) "r → r" "Add 1 in place. It also steps a for-each counter.";
    53 DECREMENT "OP_DEC" None takes(1, 1) "r → r" "Subtract 1 in place.";
    54 ASSIGN_MEMBER "OP_UNKNOWN_54" None takes(3, 0) "o name v →" "Store a member. Seen in no file.";
    60 ADD "OP_ADD" None takes(2, 1) "a b → n" "Sum.";
    61 SUBTRACT "OP_SUB" None takes(2, 1) "a b → n" "Difference.";
    62 MULTIPLY "OP_MUL" None takes(2, 1) "a b → n" "Product.";
    63 DIVIDE "OP_DIV" None takes(2, 1) "a b → n" "Quotient; 0 if `b` is 0.";
    64 MODULO "OP_MOD" None takes(2, 1) "a b → n" "Floored remainder; 0 if `b` is 0.";
    65 POWER "OP_POW" None takes(2, 1) "a b → n" "`a` to the power `b`.";
    66 EAGER_AND "OP_UNKNOWN_66" None takes(2, 1) "a b → n" "Logical and, with no short circuit. Seen in no file.";
    67 EAGER_OR "OP_UNKNOWN_67" None takes(2, 1) "a b → n" "Logical or, with no short circuit. Seen in no file.";
    68 NOT "OP_NOT" None takes(1, 1) "a → n" "Logical not.";
    69 NEGATE "OP_UNARYSUB" None takes(1, 1) "a → n" "Negation.";
    70 EQUAL "OP_EQ" None takes(2, 1) "a b → n" "`a == b`. Numbers within 0.0001 are equal.";
    71 NOT_EQUAL "OP_NEQ" None takes(2, 1) "a b → n" "`a != b`.";
    72 LESS "OP_LT" None takes(2, 1) "a b → n" "`a < b`.";
    73 GREATER "OP_GT" None takes(2, 1) "a b → n" "`a > b`.";
    74 LESS_EQUAL "OP_LTE" None takes(2, 1) "a b → n" "`a <= b`.";
    75 GREATER_EQUAL "OP_GTE" None takes(2, 1) "a b → n" "`a >= b`.";
    76 BIT_OR "OP_BWO" None takes(2, 1) "a b → n" "32-bit or.";
    77 BIT_AND "OP_BWA" None takes(2, 1) "a b → n" "32-bit and.";
    78 BIT_XOR "OP_BWX" None takes(2, 1) "a b → n" "32-bit exclusive or.";
    79 BIT_NOT "OP_BWI" None takes(1, 1) "a → n" "32-bit complement.";
    80 IN_RANGE "OP_IN_RANGE" Mode takes(3, 1) "v low high → n" "Range test. Mode 1 excludes `high`, 2 excludes `low`, 3 both.";
    81 IN "OP_IN_OBJ" None takes(2, 1) "v o → n" "Whether `o` holds `v`.";
    82 INDEX_OF "OP_OBJ_INDEX" None takes(2, 1) "o v → n" "The first index of `v`, or -1.";
    83 TYPE "OP_OBJ_TYPE" None takes(1, 1) "o → n" "The kind of a value; 3 is an array.";
    84 FORMAT "OP_FORMAT" None list(0, 1) "M … → s" "Fill in the pattern, which is the list's first item.";
    85 INT "OP_INT" None takes(1, 1) "a → n" "Round down.";
    86 ABS "OP_ABS" None takes(1, 1) "a → n" "Absolute value.";
    87 RANDOM "OP_RANDOM" None takes(2, 1) "a b → n" "A random number from `a` towards `b`.";
    88 SIN "OP_SIN" None takes(1, 1) "a → n" "Sine.";
    89 COS "OP_COS" None takes(1, 1) "a → n" "Cosine.";
    90 ARCTAN "OP_ARCTAN" None takes(1, 1) "a → n" "Arc tangent.";
    91 EXP "OP_EXP" None takes(1, 1) "a → n" "e to the power `a`.";
    92 LOG "OP_LOG" None takes(2, 1) "base x → n" "Logarithm.";
    93 MIN "OP_MIN" None takes(2, 1) "a b → v" "The smaller.";
    94 MAX "OP_MAX" None takes(2, 1) "a b → v" "The larger.";
    95 GET_ANGLE "OP_GETANGLE" None takes(2, 1) "dx dy → n" "The angle of a vector.";
    96 GET_DIR "OP_GETDIR" None takes(2, 1) "dx dy → n" "The direction of a vector, 0 to 3.";
    97 VEC_X "OP_VECX" None takes(1, 1) "dir → n" "The x part of a direction.";
    98 VEC_Y "OP_VECY" None takes(1, 1) "dir → n" "The y part of a direction.";
    99 INDICES "OP_OBJ_INDICES" None takes(2, 1) "o v → o" "Every index of `v`.";
    100 LINK "OP_OBJ_LINK" None takes(1, 1) "o → o" "An alias of an object.";
    101 SHIFT_LEFT "OP_BW_LEFTSHIFT" None takes(2, 1) "a b → n" "32-bit left shift.";
    102 SHIFT_RIGHT "OP_BW_RIGHTSHIFT" None takes(2, 1) "a b → n" "32-bit right shift.";
    103 CHAR "OP_CHAR" None takes(1, 1) "n → s" "A string of one byte.";
    104 COMPARE "OP_OBJ_COMPARE" None takes(2, 1) "a b → n" "Three-way comparison. Seen in no file.";
    110 TRIM "OP_OBJ_TRIM" None takes(1, 1) "s → s" "Strip white space from both ends.";
    111 LENGTH "OP_OBJ_LENGTH" None takes(1, 1) "s → n" "The length of a string.";
    112 POS "OP_OBJ_POS" None takes(2, 1) "s part → n" "The first position of `part`, or -1.";
    113 JOIN "OP_JOIN" None takes(2, 1) "a b → s" "Concatenate.";
    114 CHAR_AT "OP_OBJ_CHARAT" None takes(2, 1) "s i → s" "One character.";
    115 SUBSTRING "OP_OBJ_SUBSTR" None takes(3, 1) "s start count → s" "Part of a string. A negative count runs to the end.";
    116 STARTS "OP_OBJ_STARTS" None takes(2, 1) "s part → n" "Prefix test.";
    117 ENDS "OP_OBJ_ENDS" None takes(2, 1) "s part → n" "Suffix test.";
    118 TOKENIZE "OP_OBJ_TOKENIZE" None takes(2, 1) "s separators → o" "Split a string.";
    119 TRANSLATE "OP_TRANSLATE" None takes(1, 1) "s → s" "Translate, as `_(s)` does.";
    120 POSITIONS "OP_OBJ_POSITIONS" None takes(2, 1) "s part → o" "Every position of `part`.";
    121 ADD_OR_JOIN "OP_UNKNOWN_121" None takes(2, 1) "a b → v" "Concatenate if either is a string, else add. Seen in no file.";
    130 SIZE "OP_OBJ_SIZE" None takes(1, 1) "o → n" "The number of elements.";
    131 ELEMENT "OP_ARRAY" None takes(2, 1) "o i → v" "`o[i]`.";
    132 ASSIGN_ELEMENT "OP_ARRAY_ASSIGN" None takes(3, 0) "o i v →" "Store `o[i]`.";
    133 CELL "OP_ARRAY_MULTIDIM" None takes(3, 1) "o i j → v" "`o[i, j]`.";
    134 ASSIGN_CELL "OP_ARRAY_MULTIDIM_ASSIGN" None takes(4, 0) "o i j v →" "Store `o[i, j]`.";
    135 SUBARRAY "OP_OBJ_SUBARRAY" None takes(3, 1) "o start count → o" "Part of an array. A negative count runs to the end.";
    136 APPEND "OP_OBJ_ADDSTRING" None takes(2, 0) "o v →" "Append `v`.";
    137 DELETE "OP_OBJ_DELETESTRING" None takes(2, 0) "o i →" "Delete the element at `i`.";
    138 REMOVE "OP_OBJ_REMOVESTRING" None takes(2, 0) "o v →" "Delete the first element equal to `v`.";
    139 REPLACE "OP_OBJ_REPLACESTRING" None takes(3, 0) "o v i →" "Replace the element at `i`.";
    140 INSERT "OP_OBJ_INSERTSTRING" None takes(3, 0) "o v i →" "Insert `v` at `i`.";
    141 CLEAR "OP_OBJ_CLEAR" None takes(1, 0) "o →" "Empty an array.";
    142 NEW_DIMENSION "OP_ARRAY_NEW_MULTIDIM" None takes(2, 1) "o n → o" "Give a new array an inner dimension.";
    150 WITH "OP_WITH" Target takes(1, 0) "o →" "Enter the scope of `o`; if it is null, jump instead.";
    151 WITH_END "OP_WITHEND" None takes(0, 0) "→" "Leave the scope.";
    163 FOR_EACH "OP_FOREACH" Target takes(3, 3) "r o i → r o i" "Bind `r` to element `i`; jump if there is none.";
    180 THIS "OP_THIS" None takes(0, 1) "→ o" "The current object, which follows `with`.";
    181 THISO "OP_THISO" None takes(0, 1) "→ o" "The script's own object.";
    182 PLAYER "OP_PLAYER" None takes(0, 1) "→ o" "The current player.";
    183 PLAYERO "OP_PLAYERO" None takes(0, 1) "→ o" "The player who started the event.";
    184 LEVEL "OP_LEVEL" None takes(0, 1) "→ o" "The current level.";
    189 TEMP "OP_TEMP" None takes(0, 1) "→ o" "The locals of this call.";
    190 PARAMS "OP_PARAMS" None takes(0, 1) "→ o" "The array of arguments.";
}
