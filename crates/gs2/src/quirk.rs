//! The ways in which the reference compiler goes wrong, each behind a named switch.
//!
//! Code asks [`Quirks::apply`] only at a place where the reference's bytes really are wrong, so one
//! call both chooses the bytes and records the place for a warning.

use crate::codes;
use crate::compile::Mode;
use bytewright_core::{Code, Diagnostic, Diagnostics, Span};

macro_rules! quirks {
    ($($quirk:ident => $code:ident,)* ; harmless { $($harmless:ident => $effect:literal,)* }) => {
        /// One defect.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Quirk {
            $($quirk,)*
            $($harmless,)*
        }

        impl Quirk {
            /// Its warning, unless it changes no result by itself.
            pub(crate) fn code(self) -> Option<&'static Code> {
                match self {
                    $(Self::$quirk => Some(codes::$code),)*
                    $(Self::$harmless => None,)*
                }
            }

            /// A sentence on what it does at run time.
            pub(crate) fn effect(self) -> &'static str {
                match self {
                    $(Self::$quirk => codes::$code.summary,)*
                    $(Self::$harmless => $effect,)*
                }
            }
        }
    };
}

quirks! {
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

/// The quirks that are switched on, and the places where they have taken effect.
#[derive(Clone, Debug, Default)]
pub(crate) struct Quirks {
    enabled: u64,
    pub(crate) applied: Vec<(Span, Quirk)>,
}

impl Quirks {
    pub(crate) fn of(mode: Mode) -> Self {
        let enabled = match mode {
            Mode::Corrected => 0,
            Mode::Compat => u64::MAX,
        };
        Self {
            enabled,
            applied: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn has(&self, quirk: Quirk) -> bool {
        self.enabled & (1 << quirk as u32) != 0
    }

    /// Whether to go wrong at `span` as the reference does.
    #[inline]
    pub(crate) fn apply(&mut self, quirk: Quirk, span: Span) -> bool {
        if self.has(quirk) {
            self.note(quirk, span);
        }
        self.has(quirk)
    }

    /// Records that a quirk which is switched on has made the code at `span` wrong.
    #[cold]
    pub(crate) fn note(&mut self, quirk: Quirk, span: Span) {
        match self.applied.last_mut() {
            Some((last, same)) if *same == quirk && last.end == span.start => last.end = span.end,
            _ => self.applied.push((span, quirk)),
        }
    }

    /// Warns only where a quirk misread the text, which may be why the script has errors.
    pub(crate) fn warn_about_text(&mut self, diagnostics: &mut Diagnostics) {
        self.applied.retain(|&(_, quirk)| {
            matches!(
                quirk,
                Quirk::RunOnAfterBackslash | Quirk::EndSourceAtNul | Quirk::KeepCarriageReturns
            )
        });
        self.warn(diagnostics);
    }

    /// Warns at each place where a quirk changes what the script does.
    pub(crate) fn warn(&mut self, diagnostics: &mut Diagnostics) {
        if !diagnostics.wants_warnings() {
            return;
        }
        self.applied.sort_unstable();
        self.applied.dedup();
        for (span, code) in self
            .applied
            .iter()
            .filter_map(|&(span, quirk)| Some((span, quirk.code()?)))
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
