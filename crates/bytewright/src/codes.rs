//! The kinds of diagnostic that concern the choice of input.

use crate::Code;

bytewright_core::codes! {
    WRONG_KIND = Error "wrong-kind" "The input is not of the kind that the command reads, such as source given to `disasm`.";
    NO_SUCH_FUNCTION = Error "no-such-function" "The function to be drawn is not in the file.";
    BAD_DEFINES = Error "bad-defines" "A SoulFu script cannot be compiled, because its mod's DEFINE.TXT has an error.";
}

/// Every kind of diagnostic that the library reports. A name that both formats use comes twice,
/// with a summary for each.
pub fn codes() -> impl Iterator<Item = &'static Code> {
    let lists = [
        ALL,
        bytewright_core::codes::ALL,
        bytewright_gs2::codes::ALL,
        bytewright_soulfu::codes::ALL,
    ];
    lists.into_iter().flatten().copied()
}
