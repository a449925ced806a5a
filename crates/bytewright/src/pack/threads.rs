//! Shares work among as many threads as the caller allows.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

/// This thread works too, so the others are only a help, and one that cannot start is not missed.
pub(super) fn map<T: Send, R: Send + Sync>(
    items: Vec<T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    let queue = Mutex::new(items.into_iter().zip(&results));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let take_turns = || {
        while let Some((item, result)) = next() {
            result.get_or_init(|| work(item));
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.min(results.len()) {
            let _ = thread::Builder::new().spawn_scoped(scope, take_turns);
        }
        take_turns();
    });
    drop(queue);
    results
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}
