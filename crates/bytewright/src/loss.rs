//! What would go for good if one bytecode file took the place of another.

use crate::{Format, Input, Kind, Warnings, decompile};
use bytewright_core::Diagnostics;
use bytewright_gs2::bytecode as gs2;

/// Something in a bytecode file that its replacement lacks, and that cannot be made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Loss {
    /// All of its code, as the replacement is an empty program.
    AllCode,
    /// The official Graal compiler's code.
    OfficialCode,
    /// Its network header.
    Header,
    /// Code that [`decompile`] cannot turn into source, so that no recovered source has it.
    UndecompiledCode,
}

/// The first kind of [`Loss`] that replacing the bytecode `old` with `new` would bring.
///
/// ```
/// use bytewright::{CompileOptions, Input, Loss, loss};
///
/// let [door, empty] = ["hide();", "// hide();"].map(|source| {
///     let source = Input::new("door.gs2", source.as_bytes());
///     bytewright::compile(source, &CompileOptions::default()).output.unwrap().remove(0).bytecode
/// });
/// assert_eq!(loss(Input::new("", &door), Input::new("", &empty)), Some(Loss::AllCode));
/// assert_eq!(loss(Input::new("", &empty), Input::new("", &door)), None);
/// ```
pub fn loss(old: Input<'_>, new: Input<'_>) -> Option<Loss> {
    let (had, has) = (Holdings::of(old)?, Holdings::of(new).unwrap_or_default());
    if had.code && !has.code {
        Some(Loss::AllCode)
    } else if had.official_code && !has.official_code {
        Some(Loss::OfficialCode)
    } else if had.header && !has.header {
        Some(Loss::Header)
    } else {
        let gaps = decompiler_gaps(old);
        (gaps > 0 && gaps > decompiler_gaps(new)).then_some(Loss::UndecompiledCode)
    }
}

#[derive(Default)]
struct Holdings {
    code: bool,
    official_code: bool,
    header: bool,
}

impl Holdings {
    fn of(file: Input<'_>) -> Option<Self> {
        let read = |found: &mut Diagnostics| match file.format() {
            Format::Gs2 => gs2::Module::read(file.bytes(), found).map(|module| Self {
                code: (module.code.iter()).any(|instruction| instruction.op != gs2::Op::RETURN),
                official_code: module.is_official(),
                header: module.header.is_some() || !module.packet.is_empty(),
            }),
            // The format has no empty program.
            Format::SoulFu => Some(Self {
                code: true,
                ..Self::default()
            }),
        };
        file.run(&[Kind::Bytecode], read).output
    }
}

/// The number of parts that do not come back as source.
fn decompiler_gaps(file: Input<'_>) -> usize {
    let report = decompile(file.with_warnings(&Warnings::All));
    let kept_as_assembly = (report.diagnostics.iter())
        .filter(|found| found.code == bytewright_core::codes::NOT_STRUCTURED);
    // Damage, and code outside every SoulFu function, leave a gap without that warning.
    let is_incomplete = report.output.is_some_and(|source| !source.complete);
    kept_as_assembly.count().max(is_incomplete.into())
}
