//! Reading and writing files so that nothing is lost.

mod artifact;
mod atomic;
mod identity;
mod name;
mod patch;
mod problem;
mod read;
mod seal;
mod write;

pub(crate) use artifact::{Artifact, Medium};
pub(crate) use name::{last_part, name_of, shown};
pub(crate) use patch::{date_as_built, modified, sign_of_patch};
pub(crate) use problem::{Problem, add_to, cannot_read, cause, failure, problem};
pub(crate) use read::{entries, read, read_companion, read_sized, read_stdin, size_of};
pub(crate) use seal::Comment;
pub(crate) use write::{Origin, Writer, Written, compare, same_file};
