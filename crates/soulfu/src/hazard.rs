//! Finds what will go wrong in the running game, although the script compiles and verifies.
//!
//! Most hazards are found in the bytecode, where macros and grouping have had their effect, so
//! source and RUN files get the same answers. [`shape`] looks at single statements, [`flow`]
//! follows values through a function, and [`links`] asks what the game's linker will find. The
//! few that leave no trace in the code are found in the [`text`].

mod evaluate;
mod flow;
mod graph;
mod links;
mod report;
mod shape;
mod state;
mod text;

pub use text::check_defines;

use crate::Surroundings;
use crate::bytecode::{Module, Operand};
use crate::compile::{Detail, Script, compile_with};
use crate::structure::Program;
use crate::surroundings::Lookup;
use crate::syntax::Source;
use bytewright_core::{Diagnostics, SourceText, Warnings};
use report::Reporter;

/// A hazard, and the index of its instruction in the file.
type Finding = (usize, Hazard);

/// Indexes of instructions count from the start of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hazard {
    AssignmentAsCondition,
    ComparisonAsStatement,
    /// A property of a variable that has no value on any path, or on some.
    UnsetObject {
        is_certain: bool,
    },
    /// A property of what the instruction `origin` gave, which may be 0.
    UntestedObject {
        origin: usize,
    },
    /// The same, but it is a function of the file that uses the property.
    UntestedArgument {
        origin: usize,
    },
    NoDice {
        count: i64,
    },
    NoSides {
        sides: i64,
    },
    ZeroDivisor,
    Overflow {
        value: i64,
        bits: u32,
    },
    MissingMember,
    MissingScript,
    /// A call into a script that has no RUN file.
    MissingCallee,
}

/// Compiles a script as [`compile`](crate::compile::compile) does, and reports its hazards too.
pub fn check_source(
    source: &[u8],
    file_name: Option<&str>,
    surroundings: &Surroundings,
    diagnostics: &mut Diagnostics,
) -> Option<Script> {
    let text = SourceText::new(source);
    let source = &Source::new(&text);
    let compile = |tokens, diagnostics: &mut _| {
        let detail = Detail {
            tokens,
            ..Detail::default()
        };
        compile_with(source, file_name, surroundings, detail, diagnostics)
    };
    let script = compile(false, diagnostics);
    if !diagnostics.wants_warnings() {
        return script;
    }
    text::check_script(source, surroundings, diagnostics);
    let script = script?;
    for warning in &script.regroupings {
        diagnostics.push(warning.clone());
    }
    let unheard = &mut Diagnostics::new(Warnings::None);
    if let Some(module) = Module::read(&script.bytecode, unheard) {
        let program = Program::new(&module, file_name, surroundings);
        let findings = find(&program);
        // Few scripts have a finding, so only those are compiled again to learn its place.
        if !findings.is_empty()
            && let Some(traced) = compile(true, unheard)
        {
            Reporter::in_source(&program, source.text, &traced.tokens)
                .report(&findings, diagnostics);
        }
    }
    Some(script)
}

/// Checks a RUN file. Its `file_name` resolves the calls in which it names itself.
pub fn check_bytecode(
    module: &Module<'_>,
    file_name: Option<&str>,
    surroundings: &Surroundings,
    diagnostics: &mut Diagnostics,
) {
    if diagnostics.wants_warnings() {
        let program = Program::new(module, file_name, surroundings);
        let mut findings = find(&program);
        // A function that is nowhere is the verifier's to report.
        findings.retain(|&(at, _)| match module.instructions[at].operand {
            Operand::Call(call) => !matches!(program.scope.find(call.name), Lookup::Missing),
            _ => true,
        });
        Reporter::in_bytecode(&program).report(&findings, diagnostics);
    }
}

fn find(program: &Program<'_>) -> Vec<Finding> {
    let functions = 0..program.module.functions.len();
    let bodies: Vec<_> = functions.map(|number| program.body(number)).collect();
    let mut findings = links::find(program);
    findings.extend(bodies.iter().flatten().flat_map(shape::find));
    findings.extend(flow::find(program, &bodies));
    findings
}
