//! A temporary folder to run the programs in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

pub(crate) const SCRIPT: &str = "function onCreated() {\n  this.count = 1;\n}\n";

#[cfg(unix)]
pub(crate) const NOBODY: u32 = 65534;

pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub(crate) fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(&name))
            .unwrap_or_else(|error| panic!("{}: {error}", name.as_ref().display()))
    }

    /// Every file under a folder, hidden ones too, sorted.
    pub(crate) fn files(&self, folder: &str) -> Vec<String> {
        let folder = self.path(folder);
        let entries = walkdir::WalkDir::new(&folder)
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files
            .map(|entry| {
                entry
                    .path()
                    .strip_prefix(&folder)
                    .unwrap()
                    .to_string_lossy()
                    .replace('\\', "/")
            })
            .collect()
    }

    /// A command line that starts with the name of one of the programs.
    pub(crate) fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(match words[0].as_str() {
            "bytewright" => env!("CARGO_BIN_EXE_bytewright"),
            "gs2test" => env!("CARGO_BIN_EXE_gs2test"),
            "soulfu_analyser" => env!("CARGO_BIN_EXE_soulfu_analyser"),
            other => panic!("`{other}` is none of our programs"),
        });
        command
            .args(&words[1..])
            .current_dir(&self.0)
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs a line of `sh`, in which `$0` is `bytewright`.
    #[cfg(unix)]
    pub(crate) fn shell(&self, line: &str) -> Output {
        let mut command = Command::new("sh");
        command.args(["-c", line, env!("CARGO_BIN_EXE_bytewright")]);
        command.current_dir(&self.0).output().unwrap()
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub(crate) fn stdout(&self, line: &str) -> Vec<u8> {
        let output = self.command(line).output().unwrap();
        messages(&output, 0);
        output.stdout
    }

    /// Whether the tests run as the superuser, to whom nothing is forbidden.
    #[cfg(unix)]
    pub(crate) fn is_superuser(&self) -> bool {
        std::os::unix::fs::MetadataExt::uid(&fs::metadata(&self.0).unwrap()) == 0
    }

    #[cfg(unix)]
    pub(crate) fn set_mode(&self, name: &str, mode: u32) {
        let mode = std::os::unix::fs::PermissionsExt::from_mode(mode);
        fs::set_permissions(self.path(name), mode).unwrap();
    }

    /// Runs `bytewright` without privileges: the superuser has `NOBODY` run a copy that it can reach.
    #[cfg(unix)]
    pub(crate) fn unprivileged(&self, arguments: &str) -> Output {
        use std::os::unix::process::CommandExt;
        if !self.is_superuser() {
            return self
                .command(&format!("bytewright {arguments}"))
                .output()
                .unwrap();
        }
        assert!(
            self.shell("cp \"$0\" copy && chmod 755 . copy")
                .status
                .success()
        );
        let mut command = Command::new(self.path("copy"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.uid(NOBODY).gid(NOBODY).output().unwrap()
    }

    /// Runs a command that must exit with `status`, and returns its standard error.
    #[track_caller]
    pub(crate) fn run(&self, line: &str, status: i32) -> String {
        messages(&self.command(line).output().unwrap(), status)
    }
}

#[track_caller]
pub(crate) fn messages(output: &Output, status: i32) -> String {
    let stderr = String::from_utf8(output.stderr.clone()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{stderr}");
    stderr
}

#[track_caller]
pub(crate) fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
