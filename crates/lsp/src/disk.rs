//! What the server needs of the file system. The command line provides it, by the rules of `check`.

use bytewright::Diagnostic;
use bytewright_project::{Error, Project};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

pub trait Disk: Sync {
    /// Lists the inputs under the `roots`, and the `open` files with the neighbours that they need.
    fn survey(&self, roots: &[PathBuf], open: &[&Path]) -> Survey;

    fn read(&self, path: &Path) -> Result<Vec<u8>, Box<Diagnostic>>;
}

#[derive(Default)]
pub struct Survey {
    /// Of two with one path, the first counts.
    pub entries: Vec<Entry>,
    /// What is wrong with project files. Their folders get the default project.
    pub faults: Vec<Error>,
}

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub path: PathBuf,
    /// `None` for an open file that has not been saved yet.
    pub stamp: Option<Stamp>,
    pub role: Role,
    pub folder: Arc<Folder>,
}

/// Whether a file gets diagnostics.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Its place says that it is a script.
    Script,
    /// It does, unless its contents show that it holds no script.
    Found,
    /// It does not, but others may refer to it.
    Neighbour,
}

/// What the files of one folder share.
#[derive(Clone, Default)]
pub struct Folder {
    pub path: PathBuf,
    pub project: Arc<Project>,
    pub project_stamp: Option<Stamp>,
    /// The top of the GS2 files that can refer to those here.
    pub server: PathBuf,
    pub gs2_default: Option<bool>,
    /// If it holds a SoulFu mod, the names of all its files.
    pub mod_members: Option<Vec<String>>,
    /// Whether it lies under a root, so that all its scripts are checked.
    pub is_whole: bool,
}

impl PartialEq for Folder {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, &self.server) == (&other.path, &other.server)
            && self.project.folder == other.project.folder
            && self.project_stamp == other.project_stamp
            && (self.gs2_default, self.is_whole) == (other.gs2_default, other.is_whole)
            && self.mod_members == other.mod_members
    }
}

/// Tells one version of a file from the next.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(Option<SystemTime>, u64);

impl From<Metadata> for Stamp {
    fn from(file: Metadata) -> Self {
        Self(file.modified().ok(), file.len())
    }
}
