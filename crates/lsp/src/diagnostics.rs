//! Findings in the protocol's shape.

use crate::capabilities::Abilities;
use crate::lines::Lines;
use crate::workspace::File;
use bytewright::{Place, Report, Span};
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    Position, Range,
};

/// Converts the findings of one file.
pub(crate) struct Converter<'a> {
    file: &'a File,
    pub(crate) lines: Lines<'a>,
    /// For a binary level, whose scripts have no lines in the file.
    level: Option<bytewright::Locator<'a>>,
    abilities: Abilities,
}

pub(crate) fn of_report(file: &File, report: &Report<()>, abilities: Abilities) -> Vec<Diagnostic> {
    if report.diagnostics.is_empty() {
        return Vec::new();
    }
    let converter = Converter::new(file, abilities);
    let mut found = Vec::from_iter(report.diagnostics.iter().map(|it| converter.convert(it)));
    if report.omitted > 0 {
        let message = format!(
            "{} more findings in this file are not shown",
            report.omitted
        );
        found.push(plain(
            Range::default(),
            DiagnosticSeverity::INFORMATION,
            message,
        ));
    }
    found
}

pub(crate) fn of_project(fault: &bytewright_project::Error) -> Diagnostic {
    let line = fault.line.unwrap_or(1).saturating_sub(1) as u32;
    let range = Range::new(Position::new(line, 0), Position::new(line + 1, 0));
    let message = format!(
        "{}\nUntil this is mended, the defaults apply.",
        fault.message
    );
    plain(range, DiagnosticSeverity::ERROR, message)
}

fn plain(range: Range, severity: DiagnosticSeverity, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity),
        source: Some("bytewright".into()),
        message,
        ..Diagnostic::default()
    }
}

impl<'a> Converter<'a> {
    pub(crate) fn new(file: &'a File, abilities: Abilities) -> Self {
        let level = file.is_binary_level().then(|| file.input().locator());
        Self {
            file,
            lines: file.lines(),
            level,
            abilities,
        }
    }

    pub(crate) fn convert(&self, finding: &bytewright::Diagnostic) -> Diagnostic {
        let (range, place) = self.locate(&finding.place);
        let mut message = format!("{place}{}", finding.message);
        let mut related_information = None;
        if let Some(related) = &finding.related {
            let (range, place) = self.locate(&Place::Text(related.span));
            match self.file.uri().filter(|_| self.abilities.shows_related) {
                Some(uri) => {
                    related_information = Some(vec![DiagnosticRelatedInformation {
                        location: Location::new(uri, range),
                        message: format!("{place}{}", related.message),
                    }]);
                }
                None if place.is_empty() => {
                    message += &format!("\nline {}: {}", range.start.line + 1, related.message);
                }
                None => message += &format!("\n{place}{}", related.message),
            }
        }
        if let Some(help) = &finding.help {
            message += &format!("\nhelp: {help}");
        }
        let severity = match finding.is_error() {
            true => DiagnosticSeverity::ERROR,
            false => DiagnosticSeverity::WARNING,
        };
        Diagnostic {
            code: Some(NumberOrString::String(finding.code.name.into())),
            related_information,
            ..plain(range, severity, message)
        }
    }

    /// A place that is not in a text gets the start of the file, and words to put before the message.
    fn locate(&self, place: &Place) -> (Range, String) {
        let words = match (place, &self.level) {
            (&Place::Text(span), None) => return (self.lines.range(span), String::new()),
            (Place::Text(Span { start, .. }), Some(level)) => {
                let at = level.locate(*start);
                at.npc.map(|npc| format!("NPC {npc}, line {}: ", at.line))
            }
            (Place::Byte(offset), _) => Some(format!("byte {offset}: ")),
            (Place::Instruction { index, .. }, _) => Some(format!("instruction {index}: ")),
            _ => None,
        };
        (Range::default(), words.unwrap_or_default())
    }
}
