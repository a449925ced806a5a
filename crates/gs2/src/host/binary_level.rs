//! `.graal` and `.zelda` levels. Their sections have no offsets, so each is read to find the next.

use crate::codes;
use bytewright_core::{Diagnostic, Place};
use std::ops::Range;

const SIGNATURE_BYTES: usize = 8;
const TILES: usize = 64 * 64;
const LINE_BREAK: u8 = 0xA7;

/// For each version, the bits of a tile code and whether it has NPCs.
const VERSIONS: [(&[u8], u32, bool); 6] = [
    (b"Z3-V1.03", 12, false),
    (b"Z3-V1.04", 12, false),
    (b"GR-V1.00", 12, true),
    (b"GR-V1.01", 12, true),
    (b"GR-V1.02", 13, true),
    (b"GR-V1.03", 13, true),
];

/// Whether a file starts as a binary level does.
pub fn is_binary_level(file: &[u8]) -> bool {
    file.starts_with(b"GR-V1.") || file.starts_with(b"Z3-V1.")
}

/// The scripts of a binary level as text.
pub struct LevelText {
    /// As long as the file, with each script in its place and blanks elsewhere.
    pub text: Vec<u8>,
    /// The code of each NPC.
    pub scripts: Vec<Range<usize>>,
    /// Why the rest could not be read.
    pub(super) damage: Option<Diagnostic>,
}

impl LevelText {
    /// Reads a file, if it starts as a binary level does.
    pub fn of(file: &[u8]) -> Option<Self> {
        is_binary_level(file).then(|| Self::read(file))
    }

    pub(super) fn read(file: &[u8]) -> Self {
        let mut reader = Reader {
            file,
            at: 0,
            scripts: Vec::new(),
        };
        let damage = reader.level().err().map(|cause| {
            Diagnostic::new(
                codes::BAD_HOST_FILE,
                Place::Byte(reader.at.min(file.len()) as u32),
                cause,
            )
        });
        let mut text = vec![b' '; file.len()];
        for script in &reader.scripts {
            text[script.start - 1] = b'\n';
            for (shown, &byte) in text[script.clone()].iter_mut().zip(&file[script.clone()]) {
                *shown = if byte == LINE_BREAK { b'\n' } else { byte };
            }
            text.get_mut(script.end)
                .into_iter()
                .for_each(|end| *end = b'\n');
        }
        Self {
            text,
            scripts: reader.scripts,
            damage,
        }
    }
}

struct Reader<'a> {
    file: &'a [u8],
    at: usize,
    scripts: Vec<Range<usize>>,
}

type Result<T> = std::result::Result<T, &'static str>;

impl Reader<'_> {
    fn level(&mut self) -> Result<()> {
        let version = VERSIONS
            .iter()
            .find(|(signature, ..)| self.file.starts_with(signature));
        let &(_, tile_bits, has_npcs) = version.ok_or("this is no binary level of a known version, which starts like `GR-V1.03` or `Z3-V1.04`")?;
        self.at = SIGNATURE_BYTES;
        self.skip_tiles(tile_bits)
            .ok_or("the level is cut short in its tiles")?;
        if !has_npcs {
            return Ok(());
        }
        while self
            .entry()
            .ok_or("the level is cut short in its links")?
            .is_some()
        {}
        self.skip_baddies()
            .ok_or("the level is cut short in its baddies")?;
        while let Some(npc) = self.entry().ok_or("the level is cut short in its NPCs")? {
            // A coordinate may be a `#` too.
            let after_position = self.file[npc.clone()].get(2..).unwrap_or_default();
            let Some(image_length) = memchr::memchr(b'#', after_position) else {
                self.at = npc.start;
                return Err("this NPC has no `#` between its image and its script");
            };
            self.scripts.push(npc.start + 2 + image_length + 1..npc.end);
        }
        Ok(())
    }

    /// A code with its top bit set repeats the next one, or the next two.
    fn skip_tiles(&mut self, code_bits: u32) -> Option<()> {
        let (file, mut bit) = (self.file, 8 * self.at);
        self.at = file.len();
        let mut next_code = || {
            let (first, shift) = (bit / 8, bit % 8);
            bit += code_bits as usize;
            // A code lies in two or three bytes.
            let last = *file.get((bit - 1) / 8)?;
            let window = u32::from_le_bytes([file[first], file[first + 1], last, 0]) >> shift;
            Some(window & ((1 << code_bits) - 1))
        };
        let mut tiles = 0;
        while tiles < TILES {
            let code = next_code()?;
            if code >> (code_bits - 1) == 0 {
                tiles += 1;
                continue;
            }
            for _ in 0..=u32::from(code & 0x100 != 0) {
                next_code()?;
                tiles += (code & 0xFF) as usize;
            }
        }
        self.at = bit.div_ceil(8);
        Some(())
    }

    /// Each is three raw bytes, which may be line ends, and a line of verses.
    fn skip_baddies(&mut self) -> Option<()> {
        loop {
            let is_last = *self.file.get(self.at..)?.first_chunk()? == [0xFF; 3];
            self.at += 3;
            self.line()?;
            if is_last {
                return Some(());
            }
        }
    }

    /// The next line of a list, unless it is the `#` or the empty line that ends that.
    fn entry(&mut self) -> Option<Option<Range<usize>>> {
        if self.file.get(self.at..) == Some(b"#") {
            return Some(None);
        }
        let line = self.line()?;
        Some(Some(line).filter(|line| !matches!(&self.file[line.clone()], b"" | b"#")))
    }

    fn line(&mut self) -> Option<Range<usize>> {
        let start = self.at;
        let end = start + memchr::memchr(b'\n', self.file.get(start..)?)?;
        self.at = end + 1;
        Some(start..end)
    }
}
