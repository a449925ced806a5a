//! The language server. It knows the protocol and which files belong together, but not how a
//! format works: diagnostics are those of [`bytewright::check`], and all other answers come from a
//! [`Language`](bytewright::editor::Language). It sees the file system only through a [`Disk`],
//! which cannot write.
//!
//! This is an inner crate with no stable interface. Depend on `bytewright` instead.

mod capabilities;
mod checker;
mod client;
mod diagnostics;
mod disk;
mod document;
mod lines;
mod notifications;
mod parallel;
mod requests;
mod session;
mod transport;
mod uri;
mod workspace;

pub use disk::{Disk, Entry, Folder, Role, Stamp, Survey};

use std::io::{self, BufReader};

/// Serves one client on standard input and output. Returns whether it shut the server down before
/// it left, which the protocol makes the exit status.
pub fn serve(disk: &dyn Disk) -> bool {
    let inbox = transport::listen(BufReader::new(io::stdin()));
    session::run(disk, &inbox, &client::Client::new(io::stdout()))
}
