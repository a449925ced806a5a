//! `bytewright.toml`: the choices of a project, for the commands and the editor alike. The nearest
//! one at or above an input counts.
//!
//! This is an inner crate with no stable interface. Depend on `bytewright` instead.

pub mod codes;
mod known;
mod patterns;
mod reader;

pub use patterns::Patterns;

use bytewright::{CompileOptions, Diagnostic, FormatOptions, Input, Kind, Mode, Report, Side};
use known::Known;
use std::cell::LazyCell;
use std::fs;
use std::path::{self, Component, Path, PathBuf};

pub const FILE_NAME: &str = "bytewright.toml";

/// What one file says. The default is a project without a file.
#[derive(Default)]
pub struct Project {
    /// The folder of the file, from which its paths start.
    pub folder: PathBuf,
    pub output_format: Option<OutputFormat>,
    pub statistics: bool,
    pub exclude: Patterns,
    /// The codes of the findings to pass over.
    pub allow: Vec<String>,
    /// Names that this project's engine has, beyond the usual ones.
    pub engine_names: Vec<String>,
    /// `indent` and `line-width`.
    pub format: FormatOptions,
    dialect: Dialect,
    overrides: Vec<(Patterns, Dialect)>,
    known: Vec<Known>,
}

/// How diagnostics are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputFormat {
    #[default]
    Full,
    Concise,
    Github,
}

/// The choices that may differ from path to path.
#[derive(Clone, Copy, Default)]
struct Dialect {
    mode: Option<Mode>,
    side: Option<Side>,
    /// Apart from `side`, so that checking the server's half does not put it into the bytecode.
    check_side: Option<Side>,
}

/// Why a project file cannot be used.
#[derive(Debug)]
pub struct Error {
    pub path: PathBuf,
    /// From 1.
    pub line: Option<usize>,
    pub message: String,
}

impl Project {
    /// The project of the files in a folder.
    pub fn nearest(folder: &Path) -> Result<Self, Error> {
        let found = resolved(folder).ancestors().find_map(Self::in_folder);
        found.unwrap_or_else(|| Ok(Self::default()))
    }

    /// The project whose file lies in just this folder, which is [`resolved`].
    pub fn in_folder(folder: &Path) -> Option<Result<Self, Error>> {
        let path = folder.join(FILE_NAME);
        let size = fs::metadata(&path).ok().filter(|it| it.is_file())?.len();
        let bytes = (Kind::Source.check_size(size).map_err(|it| it.message))
            .and_then(|()| fs::read(&path).map_err(|it| format!("cannot be read: {}", it.kind())));
        Some(match bytes {
            Ok(bytes) => Self::parse(folder, &bytes),
            Err(message) => Err(Error {
                path,
                line: None,
                message,
            }),
        })
    }

    /// Reads the contents of the file in `folder`.
    pub fn parse(folder: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let folder = resolved(folder);
        match reader::read(bytes) {
            Ok(project) => Ok(Self { folder, ..project }),
            Err((line, message)) => Err(Error {
                path: folder.join(FILE_NAME),
                line,
                message,
            }),
        }
    }

    /// How the file at `path` is compiled.
    pub fn compile_options(&self, path: &Path) -> CompileOptions {
        let dialect = self.dialect_of(path);
        options(dialect.mode, dialect.side)
    }

    /// How the file at `path` is checked.
    pub fn check_options(&self, path: &Path) -> CompileOptions {
        let dialect = self.dialect_of(path);
        options(dialect.mode, dialect.check_side)
    }

    fn dialect_of(&self, path: &Path) -> Dialect {
        let path = LazyCell::new(|| self.relative(path));
        let fitting = self.overrides.iter().filter(|it| it.0.cover(&path));
        let layers = [&self.dialect].into_iter().chain(fitting.map(|it| &it.1));
        layers.fold(Dialect::default(), |below, layer| Dialect {
            mode: layer.mode.or(below.mode),
            side: layer.side.or(below.side),
            check_side: layer.check_side.or(layer.side).or(below.check_side),
        })
    }

    /// Whether `exclude` names this path or a folder above it.
    pub fn excludes(&self, path: &Path) -> bool {
        !self.exclude.is_empty() && self.exclude.cover(&self.relative(path))
    }

    /// The way from the project's folder to `path`.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let path = resolved(path);
        path.strip_prefix(&self.folder).unwrap_or(&path).to_owned()
    }

    /// Takes what the project allows out of the report about the input at `path`.
    pub fn excuse<T>(&self, path: &Path, input: Input<'_>, report: &mut Report<T>) {
        if report.diagnostics.is_empty() || (self.allow.is_empty() && self.known.is_empty()) {
            return;
        }
        let path = self.relative(path);
        let locator = LazyCell::new(|| input.locator());
        let is_allowed = |finding: &Diagnostic| {
            let may_pass = !finding.is_error()
                || (input.kind() == Kind::Bytecode && codes::can_be_allowed(finding.code));
            let is_known = |known: &Known| known.covers(finding, &path, &locator);
            may_pass
                && (self.allow.iter().any(|code| code == finding.code.name)
                    || self.known.iter().any(is_known))
        };
        report.retain(|finding| !is_allowed(finding));
    }
}

fn options(mode: Option<Mode>, side: Option<Side>) -> CompileOptions {
    let mut options = CompileOptions::default();
    options.mode = mode.unwrap_or_default();
    options.side = side;
    options
}

/// An absolute path whose ancestors are the folders above it.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = path::absolute(Path::new(".").join(path)).unwrap_or_default();
    let mut resolved = PathBuf::new();
    for part in absolute.components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(part),
        }
    }
    resolved
}
