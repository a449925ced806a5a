//! The reference's function table, and the jumps that pass over named functions.

use crate::bytecode::{Container, Op};
use crate::codes;
use crate::generate::Target;
use crate::generate::function::Written;
use crate::generate::generator::Generator;
use crate::generate::program::Row;
use crate::syntax::{FunctionId, FunctionName, Symbol, Symbols, Tree};
use bytewright_core::Diagnostic;

/// The number in the name of the first anonymous function.
const FIRST_LAMBDA: u32 = 100;

pub(super) fn lambda_name(tree: &Tree, function: FunctionId) -> String {
    match tree[function].name {
        FunctionName::Anonymous(number) => format!("function_{}_1", FIRST_LAMBDA + number),
        FunctionName::Declared { .. } => String::new(),
    }
}

/// A function, with its name in the table.
pub(super) struct Entry {
    pub(super) function: Written,
    pub(super) is_named: bool,
    name: Symbol,
    /// Whether an earlier function has that name, which keeps this one out of the table.
    pub(super) is_duplicate: bool,
}

/// The functions in the order of their code.
pub(super) struct Table(pub(super) Vec<Entry>);

impl Table {
    pub(super) fn of<T: Target>(generator: &mut Generator<'_, T>) -> Self {
        let tree = generator.tree;
        let names: Vec<_> = generator
            .functions
            .iter()
            .map(|function| table_name(tree, generator.symbols, function.id))
            .collect();
        let mut is_taken = vec![false; generator.symbols.len()];
        let entries = generator
            .functions
            .iter()
            .zip(names)
            .map(|(&function, name)| Entry {
                function,
                is_named: matches!(tree[function.id].name, FunctionName::Declared { .. }),
                name,
                is_duplicate: std::mem::replace(&mut is_taken[name.index()], true),
            });
        Self(entries.collect())
    }

    pub(super) fn report_taken_names<T: Target>(&self, generator: &mut Generator<'_, T>) {
        for entry in self
            .0
            .iter()
            .filter(|entry| entry.is_duplicate && !entry.is_named)
        {
            let message = "a declared function has the name that this anonymous one needs";
            let error = Diagnostic::at(
                codes::NAME_TAKEN,
                generator.tree[entry.function.id].heading,
                message,
            );
            generator.report(error.with_help(
                "names of the form `function_100_1` are the compiler's; rename that function",
            ));
        }
    }

    /// The runs of named functions with no top-level code between them, each with its end.
    pub(super) fn runs<T: Target>(&self, generator: &Generator<'_, T>) -> Vec<(Vec<&Entry>, u32)> {
        let mut runs: Vec<(Vec<&Entry>, u32)> = Vec::new();
        for entry in self.0.iter().filter(|entry| entry.is_named) {
            let end = generator.code.address_of(entry.function.past);
            match runs.last_mut() {
                Some((run, run_end)) if *run_end + 1 == entry.function.entry => {
                    run.push(entry);
                    *run_end = end;
                }
                _ => runs.push((vec![entry], end)),
            }
        }
        runs
    }

    /// Leads the jump over each function to the next top-level code, or past the end of the file.
    pub(super) fn skip_to_top_level_code<T: Target>(&self, generator: &mut Generator<'_, T>) {
        for (run, end) in self.runs(generator) {
            let is_last_code = end == generator.code.address();
            for (position, entry) in run.into_iter().enumerate() {
                let target = match is_last_code {
                    // The reference's jump to the start does no harm where nothing can reach it.
                    true if entry.is_duplicate && position > 0 => 0,
                    true => end + 1,
                    false => end,
                };
                generator.code.bind_to(entry.function.past, target);
            }
        }
    }

    /// Closes the code with a return, and lists first the functions whose name is also a string.
    pub(super) fn into_file<T: Target>(
        self,
        generator: &mut Generator<'_, T>,
        events: u32,
    ) -> Vec<u8> {
        generator.code.op(Op::RETURN);
        let listed = self.0.iter().filter(|entry| !entry.is_duplicate);
        let mut rows: Vec<_> = listed
            .map(|entry| Row {
                name: entry.name,
                entry: entry.function.entry,
            })
            .collect();
        rows.sort_by_key(|row| generator.strings.index_of(row.name).unwrap_or(u32::MAX));
        generator.file(events, &rows, Container::TRAILER)
    }
}

fn table_name(tree: &Tree, symbols: &mut Symbols, function: FunctionId) -> Symbol {
    let FunctionName::Declared {
        public,
        object,
        name,
    } = tree[function].name
    else {
        return symbols.intern(format!("public.{}", lambda_name(tree, function)).as_bytes());
    };
    let (prefix, own): (&[u8], _) = (
        if public { b"public." } else { b"" },
        symbols.text(name.symbol),
    );
    let text = match object.map(|object| symbols.text(object.symbol)) {
        None if !public => return name.symbol,
        None => [prefix, own].concat(),
        Some(b"universe") => [prefix, own, b",", prefix, b"universe.", own].concat(),
        Some(object) => [prefix, object, b".", own].concat(),
    };
    symbols.intern(&text)
}
