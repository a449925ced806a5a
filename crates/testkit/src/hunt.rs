//! Runs a check over many scripts, and keeps one small example of each kind of failure.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};

use crate::shrink::shrink;

/// A script that fails a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The seed of the script that it was cut from.
    pub seed: u64,
    /// What is left of that script.
    pub script: String,
    /// What the check said about it.
    pub error: String,
}

/// Checks the script of each seed, and stops after `enough` failures. A panic is a failure too.
pub fn hunt(
    seeds: Range<u64>,
    enough: usize,
    script: impl Fn(u64) -> Vec<u8>,
    mut check: impl FnMut(&[u8]) -> anyhow::Result<()>,
) -> Vec<Failure> {
    let mut error_of = |source: &[u8]| match panic::catch_unwind(AssertUnwindSafe(|| check(source)))
    {
        Ok(result) => result.err().map(|error| format!("{error:#}")),
        Err(_) => Some("it panics".to_owned()),
    };
    let mut failures = BTreeMap::new();
    let mut count = 0;
    for seed in seeds {
        let source = script(seed);
        let Some(error) = error_of(&source) else {
            continue;
        };
        let is_same_kind = |other: String| other.lines().next() == error.lines().next();
        let small = shrink(&source, |candidate| {
            error_of(candidate).is_some_and(is_same_kind)
        });
        let script = String::from_utf8_lossy(small.trim_ascii()).replace('\0', "\\0");
        let error = error_of(&small).unwrap_or(error);
        failures
            .entry((script.len(), script.clone()))
            .or_insert(Failure {
                seed,
                script,
                error,
            });
        count += 1;
        if count == enough {
            break;
        }
    }
    failures.into_values().collect()
}
