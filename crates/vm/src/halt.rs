//! Why a run stops early.

/// What a run may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// An instruction is one step, and more if it handles much text or many elements.
    pub steps: u64,
    /// Calls inside one another.
    pub depth: usize,
    /// The bytes that a script can still reach.
    pub memory: usize,
}

/// Why the machine stops early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// An instruction cannot run.
    Fault(Fault),
    /// Something is used up.
    Limit(Limit),
    /// The host ends the run, and knows why.
    Host,
}

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Limits::steps`].
    Steps,
    /// [`Limits::depth`].
    Depth,
    /// [`Limits::memory`].
    Memory,
}

/// Why an instruction cannot run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It takes more than the stack holds.
    Underflow,
    /// It takes a list marker as a value.
    MarkerAsValue,
    /// It stores to something that is not a reference.
    NotAReference,
    /// It leaves a `with` scope that was not entered, returns from inside one, or piles them up.
    UnbalancedWith,
    /// It is a for-each step, and the loop's counter is not on top.
    CounterBuried,
    /// It lies past the end of the code, and a function has not returned.
    RanOffEnd,
    /// Its opcode is undefined, its operand is unusable, or it loads an empty slot.
    Malformed,
}

impl Fault {
    /// The cause, for a message.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Underflow => "an instruction takes more than the stack holds",
            Self::MarkerAsValue => "an instruction takes the start of a list as a value",
            Self::NotAReference => "a value is stored to something that is no variable",
            Self::UnbalancedWith => "the `with` scopes that are left are not those entered",
            Self::CounterBuried => "a for-each loop finds something else in place of its counter",
            Self::RanOffEnd => "a function runs past the end of the code",
            Self::Malformed => "an instruction is undefined, or its operand is unusable",
        }
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}
