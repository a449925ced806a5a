//! The folder of a Graal server: its settings, and where it keeps no scripts.

use crate::files::{self, Problem};
use bytewright_core::SourceText;
use std::ffi::OsStr;
use std::fs;
use std::path::{self, Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// The file that makes a folder a server.
const OPTIONS: &str = "config/serveroptions.txt";

/// `execscripts` holds templates, which the server never compiles.
const FOLDERS_WITHOUT_SCRIPTS: [&str; 7] = [
    "accounts",
    "config",
    "documents",
    "execscripts",
    "guilds",
    "logs",
    "translations",
];

/// Where a folder lies in a server. The default is in none.
#[derive(Clone, Default)]
pub(crate) struct Position {
    server: Option<Arc<Server>>,
    area: Area,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Area {
    Top,
    Classes,
    World,
    WithoutScripts,
    #[default]
    Elsewhere,
}

/// What a file's place says about it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expectation {
    Script,
    NoScript,
    /// Only its contents can tell.
    Either,
}

struct Server {
    options: PathBuf,
    gs2_default: OnceLock<Result<bool, Problem>>,
}

impl Position {
    /// The position of a folder that the user named, or named a file in. An empty path is the
    /// current folder.
    pub(crate) fn of(folder: &Path) -> Self {
        let folder = Path::new(".").join(folder);
        // A symbolic link may lead out of a server, or into one.
        let as_named = path::absolute(&folder)
            .ok()
            .filter(|path| !path.components().any(|part| part == Component::ParentDir));
        let mut position = (as_named.as_deref().and_then(Self::in_nearest_server))
            .or_else(|| {
                let real = fs::canonicalize(&folder).ok();
                Self::in_nearest_server(&real.filter(|real| as_named.as_ref() != Some(real))?)
            })
            .unwrap_or_default();
        // Whoever names such a folder wants it read.
        if position.area == Area::WithoutScripts {
            position.area = Area::Elsewhere;
        }
        position
    }

    /// As [`Self::of`], for an absolute path that the user did not ask to have read.
    pub(super) fn as_found(folder: &Path) -> Self {
        Self::in_nearest_server(folder).unwrap_or_else(|| Self::of(folder))
    }

    fn in_nearest_server(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(|top| {
            let below = folder.strip_prefix(top).ok()?;
            Some(below.iter().fold(Self::at_top(top)?, Self::step_into))
        })
    }

    fn at_top(folder: &Path) -> Option<Self> {
        let options = folder.join(OPTIONS);
        options.is_file().then(|| Self {
            server: Some(Arc::new(Server {
                options,
                gs2_default: OnceLock::new(),
            })),
            area: Area::Top,
        })
    }

    /// The position of a folder directly inside this one.
    pub(super) fn of_child(&self, child: &Path) -> Self {
        Self::at_top(child).unwrap_or_else(|| {
            self.clone()
                .step_into(child.file_name().unwrap_or_default())
        })
    }

    fn step_into(self, name: &OsStr) -> Self {
        let is = |known: &&str| name.eq_ignore_ascii_case(known);
        let area = match self.area {
            Area::Top if is(&"scripts") => Area::Classes,
            Area::Top if is(&"world") => Area::World,
            Area::Top if FOLDERS_WITHOUT_SCRIPTS.iter().any(is) => Area::WithoutScripts,
            Area::WithoutScripts => Area::WithoutScripts,
            _ => Area::Elsewhere,
        };
        Self { area, ..self }
    }

    pub(super) fn holds_no_scripts(&self) -> bool {
        self.area == Area::WithoutScripts
    }

    /// What to expect of a text file of this name here.
    pub(super) fn expects(&self, name: &str) -> Expectation {
        match self.area {
            Area::WithoutScripts => Expectation::NoScript,
            Area::Top if name.eq_ignore_ascii_case("serverflags.txt") => Expectation::NoScript,
            Area::World if name.eq_ignore_ascii_case("readme.txt") => Expectation::NoScript,
            Area::Classes => Expectation::Script,
            _ => Expectation::Either,
        }
    }

    /// The folder of the whole server.
    pub(crate) fn top(&self) -> Option<&Path> {
        self.server.as_ref()?.options.parent()?.parent()
    }

    /// The folder of the server's classes.
    pub(crate) fn classes(&self) -> Option<PathBuf> {
        Some(self.top()?.join("scripts"))
    }

    /// The server's `gs2default`, which is read when the first script needs it.
    pub(crate) fn gs2_default(&self) -> Result<Option<bool>, Problem> {
        let read = |server: &Server| {
            let text = || files::read_companion(&server.options, "the server's options");
            let setting = || Ok(is_true(&text()?, "gs2default"));
            server.gs2_default.get_or_init(setting).clone()
        };
        self.server.as_deref().map(read).transpose()
    }
}

/// Whether the last `key = value` line for this key says `true` or `1`. A `#` starts a comment.
fn is_true(options: &[u8], key: &str) -> bool {
    let text = SourceText::new(options);
    let values = text.lines().filter_map(|line| {
        let setting = text.bytes()[line].split(|&byte| byte == b'#').next()?;
        let mut sides = setting
            .splitn(2, |&byte| byte == b'=')
            .map(<[u8]>::trim_ascii);
        let (name, value) = (sides.next()?, sides.next()?);
        name.eq_ignore_ascii_case(key.as_bytes()).then_some(value)
    });
    matches!(values.last(), Some(b"true" | b"1"))
}
