//! The official Graal compiler's layout.

mod layout;

pub(crate) use layout::{converts, operands};
