//! Tests through the real programs. `SNAPSHOTS=overwrite cargo test` refreshes what they expect.

mod explanations;
#[cfg(unix)]
mod formatting;
#[cfg(unix)]
mod interrupts;
mod losses;
mod lsp;
mod mishaps;
mod neighbours;
mod patches;
mod sandbox;
mod servers;
mod session;
mod text_forms;
