//! Work on all cores.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Fewer items are done before a thread has started.
const ITEMS_PER_THREAD: usize = 8;

/// Works on the items until there are no more. At most `count` are expected.
pub(crate) fn for_each<T>(
    items: impl Iterator<Item = T> + Send,
    count: usize,
    work: impl Fn(T) + Sync,
) {
    let items = Mutex::new(items);
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    let take_turns = || std::iter::from_fn(next).for_each(&work);
    let threads = match count / ITEMS_PER_THREAD {
        0 | 1 => 1,
        useful => useful.min(thread::available_parallelism().map_or(1, NonZeroUsize::get)),
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, take_turns);
        }
        take_turns();
    });
}
