//! Turns a tree whose expressions are well formed back into source.

mod parentheses;

use super::header::ASSUME;
use super::{Function, Header, Kind, Script, Token};
use crate::bytecode::{LOCALS, Op, Properties, Type, Variable};
use bytewright_core::escape;
use parentheses::Placer;
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// The most names in one declaration.
const NAMES_PER_LINE: usize = 8;

/// Room for so much text for each node saves most files a reallocation.
const USUAL_NODE_BYTES: usize = 8;

/// Lines of comment, and the index of the statement that they stand before.
pub(crate) type Comment = (usize, String);

/// The text of a script. `comments` are in the order of their statements, and `spell` gives a
/// function's name its letter case.
pub(crate) fn print(
    script: &Script<'_>,
    assumed: &[Header],
    comments: &[Comment],
    properties: &Properties,
    spell: &dyn Fn(&[u8]) -> String,
) -> Vec<u8> {
    let mut printer = Printer {
        out: Vec::with_capacity(USUAL_NODE_BYTES * script.nodes.len()),
        properties,
        spell,
        spellings: FxHashMap::default(),
        names: [None; _],
    };
    let mut placer = Placer::new();
    for header in assumed {
        printer.assumption(header);
    }
    let mut comments = comments.iter().peekable();
    for function in &script.functions {
        printer.out.push(b'\n');
        printer.header(function);
        for at in function.statements.clone() {
            let statement = &script.statements[at];
            while let Some((_, comment)) = comments.next_if(|(before, _)| *before == at) {
                printer.comment(comment, statement.level);
            }
            printer.statement(placer.arrange(script.emitted(statement)), statement.level);
        }
    }
    // The last line closes the blocks of the last function down to its own level.
    printer.out.push(b'\n');
    printer.comment("end", script.last_level);
    printer.out
}

struct Printer<'a> {
    out: Vec<u8>,
    properties: &'a Properties,
    spell: &'a dyn Fn(&[u8]) -> String,
    /// Those of the functions that have been called so far.
    spellings: FxHashMap<Vec<u8>, String>,
    /// The names of the current function's locals.
    names: [Option<&'a [u8]>; 2 * LOCALS as usize],
}

impl<'a> Printer<'a> {
    fn assumption(&mut self, header: &Header) {
        let mut types = header
            .signature
            .iter()
            .map(|&letter| Type::of_letter(letter).name());
        let result = types.next().unwrap_or_default();
        let parameters: Vec<_> = types
            .zip(1..)
            .map(|(kind, number)| format!("{kind} arg{number}"))
            .collect();
        self.text(&format!(
            "{ASSUME} {result} {}({})\n",
            (self.spell)(&header.name),
            parameters.join(", ")
        ));
    }

    fn header(&mut self, function: &Function<'a>) {
        self.names.fill(None);
        for &(name, variable) in &function.variables {
            self.names[variable.local_index()].get_or_insert(name);
        }
        let (parameters, locals) = function.variables.split_at(function.parameter_count);
        let type_of = |variable| self.properties.type_of(variable).unwrap_or(Type::Int);
        let parameters: Vec<_> = parameters
            .iter()
            .map(|&(name, variable)| {
                format!("{} {}", type_of(variable).name(), escape::printable(name))
            })
            .collect();
        let mut text = format!(
            "{} {}({})\n",
            function.result.name(),
            (self.spell)(function.name),
            parameters.join(", ")
        );
        for kind in [Type::Int, Type::Float] {
            let of_kind = locals
                .iter()
                .filter(|&&(_, variable)| type_of(variable) == kind);
            let names: Vec<_> = of_kind.map(|(name, _)| escape::printable(name)).collect();
            for line in names.chunks(NAMES_PER_LINE) {
                // Writing to a string cannot fail.
                _ = writeln!(text, "  {} {}", kind.name(), line.join(", "));
            }
        }
        self.text(&text);
    }

    fn comment(&mut self, comment: &str, level: u32) {
        for line in comment.lines() {
            self.indent(level);
            self.text(&format!("// {line}\n"));
        }
    }

    fn statement(&mut self, tokens: &[Token<'_>], level: u32) {
        self.indent(level);
        for (at, token) in tokens.iter().enumerate() {
            self.token(token);
            if token.kind == Kind::Return
                && tokens
                    .get(at + 1)
                    .is_some_and(|next| next.kind != Kind::Open)
            {
                self.out.push(b' ');
            }
        }
        self.out.push(b'\n');
    }

    fn token(&mut self, token: &Token<'_>) {
        match token.kind {
            Kind::Int(_) if !token.text.is_empty() => self.out.extend(token.text),
            Kind::Int(value) => self.text(itoa::Buffer::new().format(value)),
            Kind::Float(bits) => self.text(&float(bits)),
            Kind::FloatOne => self.text("1.0"),
            Kind::String => self.out.extend(token.text),
            Kind::Variable(variable) => self.variable(variable),
            Kind::Operator(op @ (Op::NEGATE | Op::LOGICALNOT | Op::INCREMENT | Op::DECREMENT))
            | Kind::Builtin(op) => {
                self.text(op.row().source);
            }
            Kind::Operator(op) => {
                self.out.push(b' ');
                self.text(op.row().source);
                self.out.push(b' ');
            }
            Kind::Comma => self.text(", "),
            Kind::Open => self.text("("),
            Kind::Close => self.text(")"),
            Kind::If => self.text("if"),
            Kind::While => self.text("while"),
            Kind::Else => self.text("else"),
            Kind::Return => self.text("return"),
            Kind::Name => {
                let entry = self.spellings.entry(token.text.to_vec());
                let name = entry.or_insert_with(|| (self.spell)(token.text));
                self.out.extend(name.as_bytes());
            }
        }
    }

    fn variable(&mut self, variable: Variable) {
        match (variable, self.names[variable.local_index()]) {
            (Variable::Property { index, .. }, Some(object))
                if let Some(property) = self.properties.spelling(index) =>
            {
                self.out.extend(object);
                self.out.push(b'.');
                let letters = property.bytes().map(|letter| letter.to_ascii_lowercase());
                self.out.extend(letters);
            }
            (Variable::Property { base, index }, _) => self.text(&format!("I{base}.{index}")),
            (_, Some(name)) => self.out.extend(name),
            (Variable::Int(number), None) => self.text(&format!("I{number}")),
            (Variable::Float(number), None) => self.text(&format!("F{number}")),
        }
    }

    fn indent(&mut self, level: u32) {
        self.out
            .extend(std::iter::repeat_n(b' ', 2 * level as usize));
    }

    #[inline(always)]
    fn text(&mut self, text: &str) {
        self.out.extend(text.as_bytes());
    }
}

/// The shortest spelling that gives these bits in the four-byte encoding.
fn float(bits: u32) -> String {
    match f32::from_bits(bits) {
        1.0 => "1.00000".into(),
        f32::INFINITY => "1.0e39".into(),
        value => {
            let digits = value.to_string();
            if digits.contains('.') {
                digits
            } else {
                digits + ".0"
            }
        }
    }
}
