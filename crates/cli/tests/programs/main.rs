//! Tests through the real programs. `SNAPSHOTS=overwrite cargo test` refreshes what they expect.

mod mishaps;
mod sandbox;
mod session;
mod text_forms;
