//! A progress bar of one line.
//!
//! The `indicatif` crate would make every run load the maths library, which takes a tenth of the
//! time of a small compile.

use std::time::{Duration, Instant};

/// A batch that ends sooner than this shows no bar.
const REDRAW_AFTER: Duration = Duration::from_millis(100);
const WIDTH: usize = 30;

pub(crate) struct Progress {
    done: usize,
    total: usize,
    last_drawn: Instant,
    /// The length of the line on the screen.
    shown: usize,
}

impl Progress {
    pub(crate) fn new(total: usize) -> Self {
        Self {
            done: 0,
            total,
            last_drawn: Instant::now(),
            shown: 0,
        }
    }

    /// Counts a file, and returns the text that draws the bar, if that is due.
    pub(crate) fn advance(&mut self) -> Option<String> {
        self.done += 1;
        (self.last_drawn.elapsed() >= REDRAW_AFTER).then(|| {
            let bar = "=".repeat(WIDTH * self.done / self.total);
            let line = format!("\r[{bar:WIDTH$}] {}/{} files", self.done, self.total);
            (self.last_drawn, self.shown) = (Instant::now(), line.len());
            line
        })
    }

    /// The text that erases the bar, if it is on the screen.
    pub(crate) fn erase(&mut self) -> Option<String> {
        let shown = std::mem::take(&mut self.shown);
        (shown > 0).then(|| format!("\r{:shown$}\r", ""))
    }
}
