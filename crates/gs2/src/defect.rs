//! The ways in which the reference compiler goes wrong, and a record of where they took effect.
//!
//! The parser reproduces those of reading the text, and `generate/reference/defects` the rest.

use crate::codes;
use bytewright_core::{Code, Diagnostic, Diagnostics, Span};

macro_rules! defects {
    ($($defect:ident => $code:ident,)* ; harmless { $($harmless:ident => $effect:literal,)* }) => {
        /// One defect.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Defect {
            $($defect,)*
            $($harmless,)*
        }

        impl Defect {
            /// Its warning, unless it changes no result by itself.
            pub(crate) fn code(self) -> Option<&'static Code> {
                match self {
                    $(Self::$defect => Some(codes::$code),)*
                    $(Self::$harmless => None,)*
                }
            }

            /// A sentence on what it does at run time.
            pub(crate) fn effect(self) -> &'static str {
                match self {
                    $(Self::$defect => codes::$code.summary,)*
                    $(Self::$harmless => $effect,)*
                }
            }
        }
    };
}

defects! {
    // Reading the text.
    SkipStrayCharacters => COMPAT_STRAY_CHARACTER,
    EndSourceAtNul => COMPAT_NUL,
    KeepCarriageReturns => COMPAT_CARRIAGE_RETURN,
    RunOnAfterBackslash => COMPAT_STRING_RUNS_ON,
    LooseNegation => COMPAT_NEGATION,
    TernaryGroupsLeft => COMPAT_TERNARY,
    // Literals and constants.
    NegationSpreads => COMPAT_NEGATED_FLOAT,
    ConstantLosesSign => COMPAT_CONSTANT_SIGN,
    WrapIntegers => COMPAT_INTEGER_WRAPS,
    ConstantReplacesMember => COMPAT_CONSTANT_MEMBER,
    EnumDotIsMember => COMPAT_ENUM_MEMBER,
    // Expressions.
    WhileHasNoExits => COMPAT_WHILE_LOGIC,
    BorrowOuterExits => COMPAT_NESTED_LOGIC,
    AndSkipsOr => COMPAT_AND_OR,
    UpdateReadsIndex => COMPAT_ELEMENT_UPDATE,
    AssignmentYieldsNothing => COMPAT_ASSIGNMENT_VALUE,
    StoreByInheritedType => COMPAT_STORE,
    CorruptComputedMember => COMPAT_COMPUTED_MEMBER,
    StrayMemberAccess => COMPAT_STRAY_MEMBER,
    SkipNeededConversion => COMPAT_CONVERSION,
    CloseEveryRange => COMPAT_OPEN_RANGE,
    UncheckedOperandCount => COMPAT_OPERAND_COUNT,
    ReverseOperands => COMPAT_OPERAND_ORDER,
    ArrayLengthOfNumber => COMPAT_ARRAYLEN,
    UncheckedNewArguments => COMPAT_NEW_ARGUMENTS,
    // Statements and functions.
    CommandIsName => COMPAT_BARE_COMMAND,
    CommandIsCall => COMPAT_COMMAND_CALL,
    AliasIsName => COMPAT_ALIAS,
    OmitEventMask => GS1_EVENT,
    PopCallInChain => COMPAT_CALL_IN_CHAIN,
    LeftoverBuriesState => COMPAT_BURIED_STATE,
    FallIntoDispatch => COMPAT_SWITCH_END,
    DefaultHidesCases => COMPAT_SWITCH_DEFAULT,
    ContinueRepeatsCase => COMPAT_SWITCH_CONTINUE,
    JumpWithoutLoop => COMPAT_JUMP_WITHOUT_LOOP,
    LeaveScopeOpen => COMPAT_WITH_EXIT,
    SkipToEndOfFile => COMPAT_TOP_LEVEL,
    OmitClosingReturn => COMPAT_NO_RETURN,
    TruncateJumps => COMPAT_LONG_JUMP,
    ; harmless {
        LeaveStatementValue => "Leaves a value on the stack.",
        LeaveForEachState => "Leaves two values on the stack.",
        DuplicateSkipsToStart => "Is jumped over to the top of the script.",
    }
}

/// Whether the defects are reproduced, and the places where they have taken effect.
#[derive(Clone, Debug, Default)]
pub(crate) struct Defects {
    are_reproduced: bool,
    pub(crate) applied: Vec<(Span, Defect)>,
}

impl Defects {
    pub(crate) fn reproduced() -> Self {
        Self {
            are_reproduced: true,
            applied: Vec::new(),
        }
    }

    pub(crate) fn are_reproduced(&self) -> bool {
        self.are_reproduced
    }

    /// Whether to go wrong at `span` as the reference does. If so, the place is recorded.
    pub(crate) fn apply(&mut self, defect: Defect, span: Span) -> bool {
        if self.are_reproduced {
            self.note(defect, span);
        }
        self.are_reproduced
    }

    /// Records that a defect has made the code at `span` wrong.
    pub(crate) fn note(&mut self, defect: Defect, span: Span) {
        match self.applied.last_mut() {
            Some((last, same)) if *same == defect && last.end == span.start => last.end = span.end,
            _ => self.applied.push((span, defect)),
        }
    }

    /// Warns at each place where a defect changes what the script does. If that was not compiled,
    /// only a misread text matters, which may be the cause.
    pub(crate) fn warn(mut self, is_compiled: bool, diagnostics: &mut Diagnostics) {
        let misreads_text = |defect| {
            matches!(
                defect,
                Defect::RunOnAfterBackslash | Defect::EndSourceAtNul | Defect::KeepCarriageReturns
            )
        };
        self.applied
            .retain(|&(_, defect)| is_compiled || misreads_text(defect));
        if !diagnostics.wants_warnings() {
            return;
        }
        self.applied.sort_unstable();
        self.applied.dedup();
        for (span, code) in self
            .applied
            .iter()
            .filter_map(|&(span, defect)| Some((span, defect.code()?)))
        {
            let warning = Diagnostic::at(code, span, as_clause(code.summary));
            diagnostics.push(warning.with_help("these are the reference compiler's bytes; `bytewright compile` without `--compat` does not have this fault"));
        }
    }
}

/// A sentence in the style of a message: no capital and no full stop.
pub(crate) fn as_clause(sentence: &str) -> String {
    let mut clause = sentence.trim_end_matches('.').to_owned();
    if let Some(first) = clause.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    clause
}
