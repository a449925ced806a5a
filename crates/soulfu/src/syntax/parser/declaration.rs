//! The lines that introduce names: function headers and declarations of variables.

use super::{Parsed, Parser};
use crate::bytecode::{LOCALS, Type, Variable};
use crate::codes;
use crate::syntax::macros::{self, is_ordinary_name};
use crate::syntax::{Function, Kind, Line, Token, messages, type_named};
use bytewright_core::{Diagnostic, escape};

/// Room for so many variables saves most functions a reallocation.
const USUAL_VARIABLES: usize = 16;

impl<'a> Parser<'a> {
    /// `[int | float] NAME ( int NAME, float NAME, ... )`
    pub(super) fn header(&mut self, line: Line, result: Option<Type>) -> Parsed {
        let name_at = usize::from(result.is_some());
        let name = match self.expander.tokens[name_at..] {
            [name, open, ..] if open.kind == Kind::Open => name,
            [name, ..] if !self.source.spells(name.span, name.text) => name,
            _ => return self.faulty_header(line, result),
        };
        self.report_oddities(false);
        let ignored = self.function(name, result, name_at + 2);
        if !self.source.spells(name.span, name.text) {
            let name_text = self.source.excerpt(name.span);
            let message = format!("`{name_text}` is a macro, so it cannot name a function");
            let error = Diagnostic::at(codes::BAD_FUNCTION_HEADER, name.span, message);
            self.findings.push(error);
        } else if result.is_none() && self.source.is_after_tab(line) {
            let warning = messages::header_after_tab(self.code_span());
            self.findings.push(warning);
        } else if let Some(token) = ignored {
            let warning = messages::no_parameter(token.span, self.source);
            self.findings.push(warning);
        }
        Parsed::Header
    }

    /// Reports a header that the game refuses, and makes the best of it.
    pub(super) fn faulty_header(&mut self, line: Line, result: Option<Type>) -> Parsed {
        let error = messages::bad_header(line, self.code_span(), self.source);
        self.findings.push(error);
        let tokens = &self.expander.tokens;
        self.function(*tokens.get(1).unwrap_or(&tokens[0]), result, 2);
        Parsed::Header
    }

    /// Starts a function whose parameters follow from token `at`. Gives the first token there
    /// that the game skips and a reader would not.
    fn function(
        &mut self,
        name: Token<'a>,
        result: Option<Type>,
        mut at: usize,
    ) -> Option<Token<'a>> {
        self.declared = [0; 2];
        self.script.functions.push(Function {
            name: name.text,
            span: name.span,
            result: result.unwrap_or(Type::Int),
            variables: Vec::with_capacity(USUAL_VARIABLES),
            parameter_count: 0,
            odd_name: None,
            statements: 0..0,
        });
        let mut ignored = None;
        while let Some(&token) = self.expander.tokens.get(at) {
            at += 1;
            if let (Some(kind), Some(&name)) =
                (type_named(token.text), self.expander.tokens.get(at))
            {
                self.check_name(name, kind);
                self.add_variable(name, kind);
                at += 1;
            } else if !matches!(token.text, b"," | b"(" | b")" | b"VOID") {
                ignored.get_or_insert(token);
            }
        }
        let function = self.script.functions.last_mut()?;
        function.parameter_count = function.variables.len();
        ignored
    }

    /// `int NAME, NAME, ...` or the same with `float`. Every token but a comma counts as a name.
    pub(super) fn declaration(&mut self, kind: Type) -> Parsed {
        self.report_oddities(false);
        let mut tokens = self.expander.tokens.iter();
        self.expander.has_odd_strings |= tokens.any(|token| token.kind == Kind::String);
        let mut is_plain = true;
        for at in 1..self.expander.tokens.len() {
            let name = self.expander.tokens[at];
            if name.kind == Kind::Comma {
                continue;
            }
            // What follows the `=` of an initialiser is the same mistake.
            is_plain = is_plain && self.check_name(name, kind);
            if !self.add_variable(name, kind) {
                break;
            }
        }
        Parsed::Declaration
    }

    /// Gives `name` the next local of its type, and says whether one was left.
    fn add_variable(&mut self, name: Token<'a>, kind: Type) -> bool {
        let number = self.declared[kind as usize];
        if number == LOCALS {
            let message = format!(
                "`{}` stays undefined: a function has only {LOCALS} {} variables",
                self.source.excerpt(name.span),
                kind.name()
            );
            let warning = Diagnostic::at(codes::IGNORED_TEXT, name.span, message);
            self.findings.push(warning);
            return false;
        }
        self.declared[kind as usize] += 1;
        let variable = Variable::local(kind, number);
        // The game declares a property under its number, a spelling that no script uses.
        let is_property = matches!(name.kind, Kind::Variable(Variable::Property { .. }));
        if !is_property && !self.expander.declare(name.text, variable) {
            self.findings.push(macros::too_many(name.span));
        }
        if let Some(function) = self.script.functions.last_mut() {
            function.variables.push((name.text, variable));
            if self.expander.has_odd_names && !is_ordinary_name(name.text) {
                function.odd_name.get_or_insert(name.span);
            }
        }
        true
    }

    /// Says whether declaring `name` does what it seems to, and warns if not.
    fn check_name(&mut self, name: Token<'a>, kind: Type) -> bool {
        let is_replaced = !self.source.spells(name.span, name.text);
        let written = || self.source.excerpt(name.span);
        let (message, help) = match (name.kind, kind) {
            (Kind::String, _) => (
                "this string is taken for a variable's name, and the game's linker cannot place it"
                    .into(),
                "a declaration holds only names",
            ),
            // Declaring a variable again only wastes a local.
            (Kind::Variable(Variable::Int(_)), Type::Int)
            | (Kind::Variable(Variable::Float(_)), Type::Float) => return true,
            // So does declaring a macro for a property, which goes on meaning the property.
            (Kind::Variable(Variable::Property { .. }) | Kind::Name, _)
                if is_replaced && name.text.contains(&b'.') =>
            {
                return true;
            }
            (Kind::Variable(_), _) if is_replaced => (
                format!(
                    "`{}` has a meaning already, and keeps it and its type",
                    written()
                ),
                "choose another name",
            ),
            _ if is_replaced => (
                format!(
                    "`{}` is a macro, so from here on `{}` names the new variable",
                    written(),
                    escape::excerpt(name.text)
                ),
                "choose another name",
            ),
            _ if is_ordinary_name(name.text) && type_named(name.text).is_none() => return true,
            _ => (
                format!(
                    "`{}` is taken for a variable's name, and means that variable from here on",
                    written()
                ),
                match name.kind {
                    Kind::Open => "a function's header is not indented",
                    _ => {
                        "a type is followed only by names; assign values in statements of their own"
                    }
                },
            ),
        };
        let warning = Diagnostic::at(codes::ODD_VARIABLE, name.span, message);
        self.findings.push(warning.with_help(help));
        false
    }
}
