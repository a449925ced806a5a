//! Puts hazards into words, at their place in the source or the bytecode.

use super::{Finding, Hazard};
use crate::asm::Lister;
use crate::bytecode::{Instruction, Op, Operand, Variable};
use crate::codes;
use crate::structure::Program;
use bytewright_core::{Code, Diagnostic, Diagnostics, Place, Span, escape, limits};

pub(super) struct Reporter<'a> {
    program: &'a Program<'a>,
    source: Option<Traced<'a>>,
}

/// A source text, and its tokens after the offsets of their code.
#[derive(Clone, Copy)]
struct Traced<'a> {
    text: &'a [u8],
    tokens: &'a [(u16, Span)],
}

impl<'a> Reporter<'a> {
    pub(super) fn in_bytecode(program: &'a Program<'a>) -> Self {
        Self {
            program,
            source: None,
        }
    }

    pub(super) fn in_source(
        program: &'a Program<'a>,
        text: &'a [u8],
        tokens: &'a [(u16, Span)],
    ) -> Self {
        Self {
            program,
            source: Some(Traced { text, tokens }),
        }
    }

    pub(super) fn report(&self, findings: &[Finding], diagnostics: &mut Diagnostics) {
        let mut findings = findings.to_vec();
        findings.retain(|(_, hazard)| diagnostics.wants(hazard.code()));
        findings.sort_by_key(|&(at, _)| at);
        for (number, (at, hazard)) in findings.into_iter().enumerate() {
            // Looking up names is slow, and what is past the limit is only counted.
            diagnostics.push(match number {
                ..limits::DIAGNOSTICS => self.diagnostic(at, hazard),
                _ => self.warning(hazard.code(), at, String::new()),
            });
        }
    }

    fn diagnostic(&self, at: usize, hazard: Hazard) -> Diagnostic {
        let code = hazard.code();
        let warn = |message: String| self.warning(code, at, message);
        match hazard {
            Hazard::AssignmentAsCondition => self.mixed_up(
                code,
                at,
                format!(
                    "this condition stores a value in `{}`, and then tests that value",
                    self.name(at)
                ),
            ),
            Hazard::ComparisonAsStatement => self.mixed_up(
                code,
                at,
                "nothing uses the result of this comparison, so it changes nothing".into(),
            ),
            Hazard::UnsetObject { is_certain } => self.unset_object(at, is_certain),
            Hazard::UntestedObject { origin } => {
                let object = self.object(at);
                let message = format!(
                    "`{object}` {}, and the game then crashes here",
                    self.null_cause(origin)
                );
                self.with_origin(warn(message), origin).with_help(format!(
                    "put this inside `if({object})`; `&&` does not skip its right side"
                ))
            }
            Hazard::UntestedArgument { origin } => {
                let message = format!(
                    "an argument {}, and the game then crashes where `{}` uses its properties",
                    self.null_cause(origin),
                    self.name(at)
                );
                self.with_origin(warn(message), origin)
                    .with_help("test it with `if`, here or in that function")
            }
            Hazard::NoDice { count } => self.empty_roll(at, count, "dice", 8),
            Hazard::NoSides { sides } => self.empty_roll(at, sides, "sides", 16),
            Hazard::ZeroDivisor => {
                let operator = self.instruction(at).op.row().source;
                let message = format!(
                    "the right side of this `{operator}` is 0, so it gives its left side unchanged"
                );
                warn(message)
            }
            Hazard::Overflow { value, bits } => {
                let (name, most) = (self.name(at), (1 << bits) - 1);
                let message = format!(
                    "`{name}` holds {bits} bits, so {value} is stored as {}",
                    value & most
                );
                warn(message).with_help(format!("the largest value that fits is {most}"))
            }
            Hazard::MissingMember => self.missing_file(
                code,
                at,
                "the game drops this script, and crashes when it is called or spawned",
            ),
            Hazard::MissingScript => self.missing_file(
                code,
                at,
                "the game takes the archive's first member instead, and crashes if it runs that",
            ),
            Hazard::MissingCallee => {
                let name = self.name(at);
                let message = format!(
                    "the script with `{name}` has no RUN file, so this call crashes the game"
                );
                warn(message)
            }
        }
    }

    /// A finding at a `=` that should be `==`, or the reverse.
    fn mixed_up(&self, code: &'static Code, at: usize, message: String) -> Diagnostic {
        let mut warning = self.warning(code, at, message);
        let Some(source) = self.source else {
            return warning;
        };
        let span = source.token_at(self.instruction(at).offset);
        warning.place = Place::Text(span);
        match &source.text[span.range()] {
            b"=" => warning.with_fix("to compare, write `==`", span, "=="),
            b"==" => warning.with_fix("to assign, write `=`", span, "="),
            _ => warning,
        }
    }

    fn unset_object(&self, at: usize, is_certain: bool) -> Diagnostic {
        let object = self.object(at);
        let when = if is_certain {
            "has not been given a value"
        } else {
            "is given no value on some paths"
        };
        let effect = match self.instruction(at).op {
            Op::PUSH => "reads from",
            _ => "writes to",
        };
        let message = format!(
            "`{object}` {when}, so this {effect} an arbitrary address and can crash the game"
        );
        self.warning(codes::UNSET_OBJECT, at, message)
            .with_help(format!("assign it first, as in `{object} = FindSelf()`"))
    }

    fn null_cause(&self, origin: usize) -> String {
        match self.instruction(origin).op {
            Op::EQUALS | Op::F_EQUALS => "may still be 0".into(),
            Op::SPAWN => "is 0 if `Spawn` has no room for the object".into(),
            Op::CALLFUNCTION => format!("is 0 if `{}` finds nothing", self.name(origin)),
            op => format!("is 0 if `{}` finds nothing", op.row().source),
        }
    }

    fn with_origin(&self, warning: Diagnostic, origin: usize) -> Diagnostic {
        match self.span(origin) {
            Some(span) => warning.with_related(span, "the value comes from here"),
            None => warning,
        }
    }

    fn empty_roll(&self, at: usize, value: i64, what: &str, bits: u32) -> Diagnostic {
        let cause = match value {
            0 => format!("this roll has no {what}"),
            _ => format!("the game keeps {bits} bits of the {value} {what}, which leaves none"),
        };
        self.warning(
            codes::EMPTY_ROLL,
            at,
            format!("{cause}, so it always gives 0"),
        )
        .with_help("`RollDice(2, 6)` adds up two dice of six sides")
    }

    fn missing_file(&self, code: &'static Code, at: usize, effect: &str) -> Diagnostic {
        let string = self.program.module.string_of(self.instruction(at));
        let text = string.map_or(&[][..], |string| string.text);
        let message = format!(
            "\"{}\" is not in the mod, so {effect}",
            escape::excerpt(text)
        );
        let members = self.program.surroundings.members();
        let help = match members.and_then(|members| members.nearest(text)) {
            Some(name) => format!("did you mean \"FILE:{name}\"?"),
            None => "add the file, or name the archive that has it with `--base`".into(),
        };
        self.warning(code, at, message).with_help(help)
    }

    fn warning(&self, code: &'static Code, at: usize, message: String) -> Diagnostic {
        let place = self.span(at).map_or_else(|| self.place(at), Place::Text);
        Diagnostic::new(code, place, message)
    }

    fn place(&self, at: usize) -> Place {
        let (module, bodies) = (self.program.module, &self.program.outline.bodies);
        let owner = bodies.get(bodies.partition_point(|body| body.instructions.end <= at));
        let function = owner.and_then(|body| body.function);
        module.place(at, function.map(|number| module.functions[number].name))
    }

    /// The token of an instruction; for a store, its target.
    fn span(&self, at: usize) -> Option<Span> {
        let instruction = self.instruction(at);
        let is_store =
            instruction.op != Op::PUSH && matches!(instruction.operand, Operand::Variable(_));
        let offset = instruction.offset + u16::from(is_store);
        Some(self.source?.token_at(offset))
    }

    /// The variable or function of an instruction, as the source or a listing writes it.
    fn name(&self, at: usize) -> String {
        if let Some((source, span)) = self.source.zip(self.span(at)) {
            return escape::excerpt(&source.text[span.range()]);
        }
        let mut name = String::new();
        match self.instruction(at).operand {
            Operand::Call(call) => name = escape::excerpt(call.name),
            Operand::Variable(variable) => self.lister().variable(&mut name, variable),
            _ => {}
        }
        name
    }

    /// The variable whose property an instruction uses. A macro may stand for both.
    fn object(&self, at: usize) -> String {
        let mut name = self.name(at);
        match (self.source, self.instruction(at).operand) {
            (Some(source), _) => {
                let variable = source.object_of(self.span(at).unwrap_or_default(), self.program);
                name = variable.unwrap_or(name);
            }
            (None, Operand::Variable(Variable::Property { base, .. })) => {
                name.clear();
                self.lister().variable(&mut name, Variable::Int(base));
            }
            _ => {}
        }
        name
    }

    fn lister(&self) -> Lister<'a> {
        Lister {
            module: self.program.module,
            properties: self.program.surroundings.properties(),
        }
    }

    fn instruction(&self, at: usize) -> &'a Instruction<'a> {
        &self.program.module.instructions[at]
    }
}

impl Hazard {
    fn code(self) -> &'static Code {
        match self {
            Self::AssignmentAsCondition => codes::ASSIGNMENT_AS_CONDITION,
            Self::ComparisonAsStatement => codes::COMPARISON_AS_STATEMENT,
            Self::UnsetObject { .. } => codes::UNSET_OBJECT,
            Self::UntestedObject { .. } | Self::UntestedArgument { .. } => codes::UNTESTED_OBJECT,
            Self::NoDice { .. } | Self::NoSides { .. } => codes::EMPTY_ROLL,
            Self::ZeroDivisor => codes::ZERO_MODULO,
            Self::Overflow { .. } => codes::PROPERTY_OVERFLOW,
            Self::MissingMember => codes::MISSING_MEMBER,
            Self::MissingScript | Self::MissingCallee => codes::MISSING_SCRIPT,
        }
    }
}

impl Traced<'_> {
    /// The token that gave the code at an offset.
    fn token_at(self, offset: u16) -> Span {
        let after = self.tokens.partition_point(|&(start, _)| start <= offset);
        let token = self.tokens.get(after.wrapping_sub(1));
        token.map(|&(_, span)| span).unwrap_or_default()
    }

    /// What stands before the dot in the word at `span`, or in the macro that the word names.
    fn object_of(self, span: Span, program: &Program<'_>) -> Option<String> {
        let before_dot = |word: &[u8]| Some(escape::excerpt(&word[..memchr::memchr(b'.', word)?]));
        let word = &self.text[span.range()];
        before_dot(word).or_else(|| {
            let body = crate::syntax::macro_text(word, self.text, program.surroundings.defines())?;
            Some(before_dot(&body)?.to_ascii_lowercase())
        })
    }
}
