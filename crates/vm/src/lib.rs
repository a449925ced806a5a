//! A strict interpreter for GS2 bytecode, whichever compiler wrote it.
//!
//! The [`Machine`] stops at whatever a client could not survive or would silently get wrong; see
//! [`Fault`]. It does not insist on conversions, because clients are not known to. It knows nothing
//! of the game, and leaves all else to a [`Host`]. The host of `bytewright run` is in [`sandbox`].
//!
//! This is an inner crate with no stable interface. Depend on `bytewright` instead.

mod format;
mod halt;
mod heap;
mod host;
mod machine;
mod program;
pub mod sandbox;
mod scalar;
mod symbols;

pub use halt::{Fault, Halt, Limit, Limits};
pub use heap::{Heap, Kind, Object, ObjectId, TextId, Value};
pub use host::{Call, Host};
pub use machine::{Machine, Pause, Site, Task};
pub use program::{FunctionId, Program, UnitId};
pub use symbols::{Symbol, Symbols};
