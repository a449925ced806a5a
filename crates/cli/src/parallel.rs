//! Works on many files at once, within a bound on memory, and reports on them in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

/// The most input that may be in work, or waiting to be reported. A command needs up to a hundred
/// times the size of its input.
const BYTES_IN_WORK: u64 = 8 << 20;

/// The address space for threads, or for archives in their place. With what the work itself needs,
/// a run stays under 2 GiB.
const BYTES_FOR_THREADS: u64 = 16 * BYTES_PER_THREAD;

/// Twice what the library asks for.
const STACK_BYTES: u64 = 2 << 20;

/// The GNU allocator reserves 64 MiB for each thread, and `ulimit -v` counts that.
const BYTES_PER_THREAD: u64 = (64 << 20) + STACK_BYTES;

/// How much is done at once.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    threads: usize,
    /// The most items that have been started but not reported.
    unreported: usize,
}

impl Pace {
    /// The pace for these `items`, while `held_bytes` of archives are in memory.
    ///
    /// Their `size` is asked only if several threads are in question.
    pub(crate) fn new<Item: Sync>(
        wanted_threads: Option<NonZeroUsize>,
        items: &[Item],
        size: impl Fn(&Item) -> u64 + Sync,
        held_bytes: u64,
    ) -> Self {
        let threads = match items.len() {
            0 | 1 => 1,
            items => wanted_threads
                .or_else(|| thread::available_parallelism().ok())
                .map_or(1, NonZeroUsize::get)
                .min(items),
        };
        let unreported = match threads {
            1 => 1,
            _ => (BYTES_IN_WORK / largest(items, size)).max(1) as usize,
        };
        let affordable = BYTES_FOR_THREADS
            .saturating_sub(held_bytes)
            .div_ceil(BYTES_PER_THREAD);
        Self {
            threads: threads.min(unreported).min(affordable as usize).max(1),
            unreported,
        }
    }

    pub(crate) fn threads(self) -> usize {
        self.threads
    }

    pub(crate) fn is_one_at_a_time(self) -> bool {
        self.threads == 1
    }
}

/// The largest size, and at least 1. Each takes a system call, and all work waits for the answer,
/// so a second thread asks half of them. More threads might not fit beside a large file.
fn largest<Item: Sync>(items: &[Item], size: impl Fn(&Item) -> u64 + Sync) -> u64 {
    let of = |part: &[Item]| part.iter().map(&size).fold(1, u64::max);
    let (first, second) = items.split_at(items.len() / 2);
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, || of(second));
        let own = of(first);
        let helped = helper.ok().and_then(|helper| helper.join().ok());
        own.max(helped.unwrap_or_else(|| of(second)))
    })
}

/// Calls `work` on every item, and `report` on each result in the order of the items, until it breaks.
pub(crate) fn in_order<'a, Item: Sync, Done: Send>(
    items: &'a [Item],
    pace: Pace,
    work: impl Fn(&'a Item) -> Done + Sync,
    report: impl FnMut(Done) -> ControlFlow<()> + Send,
) {
    if pace.is_one_at_a_time() {
        let _ = items.iter().map(work).try_for_each(report);
        return;
    }
    let queue = Mutex::new(Queue {
        started: 0,
        reported: 0,
        end: items.len(),
        finished: BTreeMap::new(),
        report,
    });
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let has_room = Condvar::new();
    let take_turns = || {
        loop {
            let next = has_room
                .wait_while(lock(), |queue| queue.is_full(pace))
                .unwrap_or_else(PoisonError::into_inner)
                .start();
            let Some(index) = next else { return };
            let done = work(&items[index]);
            let mut queue = lock();
            let was_full = queue.is_full(pace);
            queue.finish(index, done);
            if was_full {
                has_room.notify_all();
            }
        }
    };
    let worker = || {
        // After a panic, the others must not wait for a result that will never come.
        if let Err(cause) = panic::catch_unwind(AssertUnwindSafe(take_turns)) {
            lock().end = 0;
            has_room.notify_all();
            panic::resume_unwind(cause);
        }
    };
    thread::scope(|scope| {
        for _ in 1..pace.threads {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new()
                .stack_size(STACK_BYTES as usize)
                .spawn_scoped(scope, worker);
        }
        worker();
    });
}

struct Queue<Done, Report> {
    started: usize,
    reported: usize,
    /// No item from this one on is started or reported.
    end: usize,
    /// The results that wait for an earlier one.
    finished: BTreeMap<usize, Done>,
    report: Report,
}

impl<Done, Report: FnMut(Done) -> ControlFlow<()>> Queue<Done, Report> {
    fn is_full(&self, pace: Pace) -> bool {
        self.started < self.end && self.started - self.reported >= pace.unreported
    }

    fn start(&mut self) -> Option<usize> {
        (self.started < self.end).then(|| {
            self.started += 1;
            self.started - 1
        })
    }

    /// Whoever finishes the next item in order reports it, and those that waited for it.
    fn finish(&mut self, index: usize, done: Done) {
        self.finished.insert(index, done);
        while self.reported < self.end
            && let Some(done) = self.finished.remove(&self.reported)
        {
            self.reported += 1;
            if (self.report)(done).is_break() {
                self.end = 0;
            }
        }
    }
}
