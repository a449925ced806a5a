//! One file in memory, and what is known about it.

use crate::{
    Diagnostic, Format, Kind, Locator, Mod, Place, Report, Server, Warnings, codes, detect, silence,
};
use bytewright_core::{Diagnostics, encoding};
use bytewright_soulfu::Surroundings;
use std::fmt;
use std::sync::LazyLock;

/// One file in memory, with the settings that every command shares.
///
/// ```
/// use bytewright::{Format, Input, Kind, Warnings};
///
/// let input = Input::new("upload", b"hide();")
///     .with_format(Format::Gs2)
///     .with_warnings(&Warnings::None);
/// assert_eq!(input.kind(), Kind::Source);
/// ```
#[derive(Clone, Copy)]
pub struct Input<'a> {
    name: &'a str,
    bytes: &'a [u8],
    format: Format,
    kind: Kind,
    within: Option<&'a Mod>,
    server: Option<&'a Server>,
    warnings: &'a Warnings,
}

impl<'a> Input<'a> {
    /// A file whose format and kind are found from `bytes`, then from the extension of `name`.
    ///
    /// The name may be empty. Text may be UTF-8, Latin-1, or UTF-16 with a byte-order mark.
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        let (format, kind) = detect::detect(name, bytes);
        Self {
            name,
            bytes,
            format,
            kind,
            within: None,
            server: None,
            warnings: &Warnings::All,
        }
    }

    /// Overrides the format that was found.
    #[must_use]
    pub fn with_format(mut self, format: Format) -> Self {
        self.format = format;
        if (format, self.kind) == (Format::Gs2, Kind::Defines) {
            self.kind = Kind::Source;
        }
        self
    }

    /// Places the file in a SoulFu mod. Without one, a SoulFu script has the game's properties, no
    /// macros and no neighbours. In one, a plain `.txt` file is of the kind [`Kind::Other`].
    #[must_use]
    pub fn with_mod(mut self, within: &'a Mod) -> Self {
        self.within = Some(within);
        if (self.format, self.kind) == (Format::Gs2, Kind::Source)
            && detect::is_plain_text(self.name, self.bytes)
        {
            self.kind = Kind::Other;
        }
        self
    }

    /// Places a GS2 file among the others of its server. Only [`check`](crate::check()) looks at them.
    #[must_use]
    pub fn with_server(mut self, server: &'a Server) -> Self {
        self.server = Some(server);
        self
    }

    /// Chooses the warnings to report. The default is all of them.
    #[must_use]
    pub fn with_warnings(mut self, warnings: &'a Warnings) -> Self {
        self.warnings = warnings;
        self
    }

    /// The name, as it was given.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The contents.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What the file holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Reads the file as text, to find the lines and columns of its diagnostics.
    pub fn locator(&self) -> Locator<'a> {
        Locator::new(*self)
    }

    /// Does a command's `work`, if the file is within its size limit and of a kind that it `reads`.
    pub(crate) fn run<T>(
        &self,
        reads: &[Kind],
        work: impl FnOnce(&mut Diagnostics) -> Option<T>,
    ) -> Report<T> {
        let mut diagnostics = Diagnostics::new(self.warnings.clone());
        let mut output = None;
        if let Err(error) = self.kind.check_size(self.bytes.len() as u64) {
            diagnostics.push(*error);
        } else if let Some(error) = self.wrong_encoding(reads) {
            diagnostics.push(error);
        } else if reads.contains(&self.kind) {
            let is_source = matches!(self.kind, Kind::Source | Kind::Other | Kind::Defines);
            if is_source && diagnostics.wants_warnings() {
                silence::heed_comments(*self, &mut diagnostics);
            }
            output = work(&mut diagnostics);
        } else {
            diagnostics.push(self.wrong_kind(reads[0]));
        }
        Report::new(output, diagnostics)
    }

    fn wrong_encoding(&self, reads: &[Kind]) -> Option<Diagnostic> {
        match self.kind {
            Kind::Archive => None,
            kind if kind == Kind::Bytecode || reads[0] == Kind::Bytecode => {
                encoding::spelt_out_bytecode(self.bytes)
            }
            _ => encoding::unmarked_utf16(self.bytes),
        }
    }

    fn wrong_kind(&self, wanted: Kind) -> Diagnostic {
        let (found, help) = match self.kind {
            _ if self.bytes.is_empty() => ("an empty file".into(), None),
            Kind::Bytecode => (
                format!("{} bytecode", self.format),
                Some("`disasm` lists bytecode, and `decompile` gives its source"),
            ),
            Kind::Assembly => (
                format!("{} assembly", self.format),
                Some("`asm` turns assembly into bytecode"),
            ),
            Kind::Archive => ("a SoulFu archive".into(), Some("name one of its members")),
            Kind::Defines => (
                "a mod's DEFINE.TXT".into(),
                Some("it is read along with the scripts beside it"),
            ),
            _ if wanted == Kind::Assembly => (
                "text without a `.format` line".into(),
                Some("`disasm` writes assembly; source goes to `compile`"),
            ),
            _ if wanted == Kind::Bytecode => (
                "a file that starts like neither format's".into(),
                Some("if this is source, `compile` turns it into bytecode"),
            ),
            _ => ("a file without its header".into(), None),
        };
        let (wanted, place) = match wanted {
            Kind::Archive => ("a SoulFu archive", Place::Byte(0)),
            Kind::Bytecode => (wanted.name(), Place::Byte(0)),
            _ => (wanted.name(), Place::File),
        };
        let mut error = Diagnostic::new(
            codes::WRONG_KIND,
            place,
            format!("expected {wanted}, found {found}"),
        );
        error.help = help.map(str::to_owned);
        error
    }

    /// The same file after an edit.
    #[doc(hidden)]
    #[must_use]
    pub fn with_bytes(self, bytes: &'a [u8]) -> Self {
        Self { bytes, ..self }
    }

    /// The same file under its path within a folder.
    #[doc(hidden)]
    #[must_use]
    pub fn with_name(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    /// What the file compiles or assembles to.
    pub(crate) fn with_bytecode(self, bytes: &'a [u8]) -> Self {
        let kind = Kind::Bytecode;
        Self {
            bytes,
            kind,
            ..self
        }
    }

    /// The same file as another mod has it.
    pub(crate) fn version_in(self, within: &'a Mod, bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            within: Some(within),
            ..self
        }
    }

    /// The name by which a SoulFu script's neighbours know it.
    pub(crate) fn script_name(&self) -> Option<&'a str> {
        Some(detect::base_name(self.name)).filter(|name| !name.is_empty())
    }

    pub(crate) fn within(&self) -> &'a Mod {
        static ALONE: LazyLock<Mod> = LazyLock::new(Mod::default);
        self.within.unwrap_or_else(|| &ALONE)
    }

    pub(crate) fn server(&self) -> Option<&'a Server> {
        self.server
    }

    pub(crate) fn surroundings(&self) -> &'a Surroundings {
        &self.within().around(self.kind).surroundings
    }
}

/// The contents are left out, as they may fill megabytes of a log.
impl fmt::Debug for Input<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Input")
            .field("name", &self.name)
            .field("size", &self.bytes.len())
            .field("format", &self.format)
            .field("kind", &self.kind)
            .finish_non_exhaustive()
    }
}
