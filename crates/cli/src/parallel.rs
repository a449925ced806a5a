//! Works on many files at once and reports on them in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// As much as a main thread has on most systems.
const STACK_BYTES: usize = 8 << 20;

/// Calls `work` on every item, and `report` on each result in the order of the items, until it breaks.
pub(crate) fn in_order<'a, Item: Sync, Done: Send>(
    items: &'a [Item],
    threads: Option<NonZeroUsize>,
    work: impl Fn(&'a Item) -> Done + Sync,
    mut report: impl FnMut(Done) -> ControlFlow<()> + Send,
) {
    let threads = match items.len() {
        0 | 1 => 1,
        most => threads
            .or_else(|| thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get)
            .min(most),
    };
    if threads == 1 {
        let _ = items.iter().map(work).try_for_each(report);
        return;
    }

    let next_item = AtomicUsize::new(0);
    // Whoever finishes the next item in order reports it. A slow reader so holds up every worker,
    // and results do not pile up.
    let queue = Mutex::new((0, BTreeMap::new(), &mut report));
    let worker = || {
        loop {
            let index = next_item.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return };
            let done = work(item);
            let (due, waiting, report) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.insert(index, done);
            while let Some(done) = waiting.remove(due) {
                if report(done).is_break() {
                    next_item.store(items.len(), Ordering::Relaxed);
                    return;
                }
                *due += 1;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, worker);
        }
        worker();
    });
}
