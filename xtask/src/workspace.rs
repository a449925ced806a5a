//! The checkout, its programs, and folders of test data.

use anyhow::{Context, Result, ensure};
use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use walkdir::WalkDir;

pub(crate) fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// The folder of the three programs.
pub(crate) struct Programs(PathBuf);

impl Programs {
    pub(crate) fn build(release: bool) -> Result<Self> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo
            .current_dir(root())
            .args(["build", "--quiet", "--package", "bytewright-cli"])
            .args(release.then_some("--release"));
        ensure!(cargo.status()?.success(), "the programs do not build");
        // This program lies in TARGET/PROFILE/examples, wherever the target folder is.
        let own = env::current_exe()?;
        let target = own
            .ancestors()
            .nth(3)
            .context("there is no target folder")?;
        Ok(Self(target.join(if release { "release" } else { "debug" })))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}{EXE_SUFFIX}"))
    }
}

/// A file of test data.
#[derive(Clone)]
pub(crate) struct File {
    /// Its path within the folder that was read, with `/` between the parts.
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

impl File {
    /// Its name without the extension.
    pub(crate) fn stem(&self) -> &str {
        self.name
            .rsplit_once('.')
            .map_or(&self.name, |(stem, _)| stem)
    }

    pub(crate) fn input(&self) -> bytewright::Input<'_> {
        bytewright::Input::new(&self.name, &self.bytes)
    }
}

/// The files under `folder` whose names end in `ending`, sorted. There must be some.
pub(crate) fn read_all(folder: &Path, ending: &str) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        let name = entry
            .path()
            .strip_prefix(folder)?
            .to_string_lossy()
            .replace('\\', "/");
        if entry.path().is_file() && name.ends_with(ending) {
            files.push(File {
                name,
                bytes: read(entry.path())?,
            });
        }
    }
    ensure!(
        !files.is_empty(),
        "{} holds no `*{ending}` files",
        folder.display()
    );
    Ok(files)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Writes `files` under `folder`, and returns their paths.
pub(crate) fn write_all(folder: &Path, files: &[File]) -> Result<Vec<PathBuf>> {
    let write = |file: &File| {
        let path = folder.join(&file.name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(&path, &file.bytes)?;
        Ok(path)
    };
    files.iter().map(write).collect()
}
