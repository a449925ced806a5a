//! Why and where a part of the code has no source form.

#[derive(Clone, Copy, Debug)]
pub(super) struct Failure {
    /// The instruction.
    pub(super) index: usize,
    pub(super) cause: &'static str,
}

impl Failure {
    pub(super) fn too_deep(index: usize) -> Self {
        Self {
            index,
            cause: "its source would be nested too deeply, or be too large",
        }
    }
}

pub(super) type Result<T> = std::result::Result<T, Failure>;
