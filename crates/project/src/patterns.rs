//! Patterns for paths, in the manner of `.gitignore`.

use bytewright_core::escape;
use glob::{MatchOptions, Pattern};
use std::path::Path;

/// A pattern without a `/` fits a name at any depth. Any other starts where the path starts.
#[derive(Clone, Default)]
pub struct Patterns(Vec<Pattern>);

impl Patterns {
    /// Reads one pattern, or says what is wrong with it.
    pub fn parse(pattern: &str) -> Result<Self, String> {
        let fault = |cause: &str| {
            let pattern = escape::excerpt(pattern.as_bytes());
            format!("`{pattern}` is no pattern: {cause}")
        };
        let whole = pattern.trim_end_matches('/');
        if whole.is_empty() || whole.starts_with('!') {
            return Err(fault("it may not be empty, or start with `!`"));
        }
        if whole.contains('{') && whole.contains(',') {
            return Err(fault("in place of `{a,b}`, give one pattern for each"));
        }
        // A folder stands for all that is in it.
        let own = whole.strip_suffix("/**").unwrap_or(whole);
        let glob = match whole.contains('/') {
            true => own.trim_start_matches("./").trim_start_matches('/').into(),
            false => format!("**/{own}"),
        };
        let pattern = Pattern::new(&glob).map_err(|error| fault(error.msg))?;
        Ok(Self(vec![pattern]))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one of them fits just this path.
    pub fn fit(&self, path: &Path) -> bool {
        let path = path.strip_prefix("/").unwrap_or(path);
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let path = path.to_string_lossy();
        self.0.iter().any(|it| it.matches_with(&path, options))
    }

    /// Whether one of them fits this path or a folder above it.
    pub fn cover(&self, path: &Path) -> bool {
        let mut paths = path.ancestors().filter(|it| it.file_name().is_some());
        paths.any(|path| self.fit(path))
    }
}

impl FromIterator<Self> for Patterns {
    fn from_iter<Lists: IntoIterator<Item = Self>>(lists: Lists) -> Self {
        Self(lists.into_iter().flat_map(|list| list.0).collect())
    }
}
