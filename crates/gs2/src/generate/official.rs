//! The official Graal compiler's layout.

mod layout;

pub(crate) use layout::{LOAD_ACCOUNT, LOADING, PLAYER_CLASS, converts, operands};
