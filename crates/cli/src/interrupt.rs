//! Ends the run on Ctrl-C or a request to terminate, but never while a temporary file exists.
//!
//! The signal only sets a flag. In a run that may take long, a thread watches that flag. Starting
//! one costs more than all the work on a small file, so such a run looks at the flag itself.

use signal_hook::{consts, flag};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once, RwLock};
use std::time::Duration;
use std::{fs, process, thread};

/// What shells report for a program stopped by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// The limits on output keep the work on a file of this size to about a second at worst.
const SMALL_FILE_BYTES: u64 = 64 << 10;

const WATCH_EVERY: Duration = Duration::from_millis(20);

static IS_ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Held for reading while a temporary file exists.
static WRITING: RwLock<()> = RwLock::new(());

/// Catches interrupts from now on, for a run that reads these paths.
pub(crate) fn catch<'a>(inputs: impl IntoIterator<Item = &'a Path>) {
    // A signal that cannot be caught keeps its usual effect.
    let catch = |signal| drop(flag::register(signal, Arc::clone(&IS_ASKED)));
    catch(consts::SIGINT);
    catch(consts::SIGTERM);
    #[cfg(unix)]
    {
        // `nohup`, which wants this signal ignored, also takes the terminal away.
        if io::IsTerminal::is_terminal(&io::stderr()) {
            catch(consts::SIGHUP);
        }
        // Past `ulimit -f`, a write then fails as it does on a full disk.
        let _ = flag::register(consts::SIGXFSZ, Arc::default());
    }

    let is_small = |path: &Path| {
        fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= SMALL_FILE_BYTES)
    };
    let mut inputs = inputs.into_iter();
    if !inputs.next().is_some_and(is_small) || inputs.next().is_some() {
        watch();
    }
}

/// Call this before working on a file of this size that is no input.
pub(crate) fn watch_if_large(bytes: u64) {
    if bytes > SMALL_FILE_BYTES {
        watch();
    }
}

/// Call this before anything that may block or take long.
pub(crate) fn watch() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        // Without the thread, the run still stops before its next write.
        let _ = thread::Builder::new().spawn(|| {
            loop {
                thread::sleep(WATCH_EVERY);
                stop_if_asked();
            }
        });
    });
}

/// If there was an interrupt, waits for the writes that have begun, and exits.
pub(crate) fn stop_if_asked() {
    if IS_ASKED.load(Ordering::Relaxed) {
        let _no_more_writes = WRITING.write();
        let _ = io::stderr().write_all(b"\ninterrupted; no file was left half written\n");
        process::exit(INTERRUPTED);
    }
}

/// Runs `write` either to its end or not at all.
pub(crate) fn hold_off<R>(write: impl FnOnce() -> R) -> R {
    stop_if_asked();
    let _writing = WRITING.read();
    write()
}
