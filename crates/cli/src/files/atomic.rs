//! Puts a file in place whole or not at all.

use crate::interrupt;
use std::fmt::Write as _;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

/// Writes a temporary file beside `path`, and renames it.
pub(super) fn replace(
    path: &Path,
    bytes: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<()> {
    interrupt::hold_off(|| {
        let (temporary, mut file) = create_beside(path)?;
        if let Some(permissions) = permissions {
            // Some file systems have none to keep.
            let _ = file.set_permissions(permissions);
        }
        let written = file.write_all(bytes);
        // Windows does not rename an open file.
        drop(file);
        written
            .and_then(|()| fs::rename(&temporary, path))
            .inspect_err(|_| drop(fs::remove_file(&temporary)))
    })
}

/// The `tempfile` crate would make the file private to its owner, which an output must not be.
fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    static PREFIX: LazyLock<String> = LazyLock::new(|| format!(".bytewright-{}-", process::id()));
    static COUNT: AtomicU32 = AtomicU32::new(0);
    loop {
        let mut temporary = PathBuf::with_capacity(path.as_os_str().len() + 2 * PREFIX.len());
        temporary.push(path.parent().unwrap_or(path));
        temporary.push(&*PREFIX);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        // Writing to a string cannot fail.
        let _ = write!(temporary.as_mut_os_string(), "{number}");
        match File::create_new(&temporary) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return Ok((temporary, created?)),
        }
    }
}
