//! Puts a file in place whole or not at all, even if the run is interrupted.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{LazyLock, RwLock};

/// What shells report for a program stopped by Ctrl-C.
const INTERRUPTED: i32 = 130;

const SMALL_FILE_BYTES: u64 = 64 << 10;

/// Held for reading while a temporary file exists.
static WRITING: RwLock<()> = RwLock::new(());

/// From now on, an interrupt lets the files being written finish, and then ends the run.
///
/// The handler needs a thread, and starting that takes longer than all the work on one small file.
/// Such a run is over before anyone could interrupt it, so it goes without.
pub(crate) fn handle_interrupts(inputs: &[impl AsRef<Path>]) {
    let is_small = |path: &Path| {
        fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= SMALL_FILE_BYTES)
    };
    if matches!(inputs, [only] if is_small(only.as_ref())) {
        return;
    }
    // This fails where the caller has arranged for the signals itself, as `nohup` does.
    let _ = ctrlc::try_set_handler(|| {
        let _no_more_writes = WRITING.write();
        let _ = writeln!(io::stderr(), "\ninterrupted; no file was left half written");
        process::exit(INTERRUPTED);
    });
}

/// Writes a temporary file beside `path`, and renames it.
pub(super) fn replace(
    path: &Path,
    bytes: &[u8],
    permissions: Option<&Permissions>,
) -> io::Result<()> {
    let _writing = WRITING.read();
    let (temporary, mut file) = create_beside(path)?;
    let mut result = file.write_all(bytes);
    if let Some(permissions) = permissions {
        // Some file systems have none to keep.
        let _ = file.set_permissions(permissions.clone());
    }
    // Windows does not rename an open file.
    drop(file);
    result = result.and_then(|()| fs::rename(&temporary, path));
    if result.is_err() {
        let _ = fs::remove_file(&temporary);
    }
    result
}

/// The `tempfile` crate would make the file private to its owner, which an output must not be.
fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    static PREFIX: LazyLock<String> = LazyLock::new(|| format!(".bytewright-{}-", process::id()));
    static COUNT: AtomicU32 = AtomicU32::new(0);
    loop {
        let mut temporary = PathBuf::with_capacity(path.as_os_str().len() + 2 * PREFIX.len());
        temporary.push(path.parent().unwrap_or(path));
        temporary.push(&*PREFIX);
        temporary
            .as_mut_os_string()
            .push(COUNT.fetch_add(1, Ordering::Relaxed).to_string());
        match File::create_new(&temporary) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return Ok((temporary, created?)),
        }
    }
}
