//! The number of findings with each code.

use crate::render;
use bytewright::{Code, Severity};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Statistics(BTreeMap<(Severity, &'static str), usize>);

/// One element of the JSON document's `statistics`.
#[derive(Serialize)]
pub(super) struct Row {
    code: &'static str,
    severity: &'static str,
    count: usize,
}

impl Statistics {
    pub(super) fn add(&mut self, counts: &[(&'static Code, usize)]) {
        for (code, count) in counts {
            *self.0.entry((code.severity, code.name)).or_default() += count;
        }
    }

    /// The commonest code comes first.
    pub(super) fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::from_iter(self.0.iter().map(|(&(severity, code), &count)| Row {
            code,
            severity: render::severity(severity),
            count,
        }));
        rows.sort_by_key(|row| Reverse(row.count));
        rows
    }

    pub(super) fn table(&self) -> String {
        let rows = self.rows();
        let width = rows.first().map_or(0, |row| row.count.to_string().len());
        let line = |row: &Row| format!("{:width$}  {:7}  {}\n", row.count, row.severity, row.code);
        rows.iter().map(line).collect()
    }
}
