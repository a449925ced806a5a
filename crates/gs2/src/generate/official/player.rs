//! The call that the official compiler adds to a `new TServerPlayer`.

use crate::bytecode::Op;

/// A new object of this class gets a call of [`LOAD_ACCOUNT`], which is written as [`LOADING`].
pub(crate) const PLAYER_CLASS: &[u8] = b"TServerPlayer";
pub(crate) const LOAD_ACCOUNT: &[u8] = b"loadAccount";
pub(crate) const LOADING: [Op; 7] = [
    Op::COPY,
    Op::MARKER,
    Op::SWAP,
    Op::NAME,
    Op::MEMBER,
    Op::CALL,
    Op::POP,
];
