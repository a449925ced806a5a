//! Compares compatibility mode with the reference compiler itself.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use anyhow::Context;
use bytewright::Mode;
use tempfile::TempDir;

use crate::gs2;

/// The reference's `gs2test` program.
pub struct Reference {
    program: PathBuf,
    folder: TempDir,
}

/// How the two compilers fared with one script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// They give the same bytes.
    Same,
    /// The reference refuses it, so nothing is promised.
    ReferenceRefuses,
    /// The reference dies, so nothing is promised.
    ReferenceCrashes,
    /// We refuse what the reference compiles.
    WeRefuse,
    /// They give other bytes.
    Different,
}

impl Reference {
    /// Uses the program at this path.
    pub fn new(program: &Path) -> io::Result<Self> {
        Ok(Self {
            program: program.to_owned(),
            folder: TempDir::new()?,
        })
    }

    /// Gives `source` to both compilers.
    pub fn compare(&self, source: &[u8]) -> anyhow::Result<Outcome> {
        let input = self.folder.path().join("script.gs2");
        let output = input.with_extension("gs2bc");
        fs::write(&input, source)?;
        let status = Command::new(&self.program)
            .arg(&input)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .with_context(|| format!("cannot run {}", self.program.display()))?;

        // It exits with 0 after an error too, so only the file tells.
        let Ok(expected) = fs::read(&output) else {
            return Ok(match status.success() {
                true => Outcome::ReferenceRefuses,
                false => Outcome::ReferenceCrashes,
            });
        };
        fs::remove_file(output)?;
        Ok(match gs2::bytecode(source, Mode::Compat) {
            None => Outcome::WeRefuse,
            Some(ours) if ours == expected => Outcome::Same,
            Some(_) => Outcome::Different,
        })
    }
}
