//! The game's archive, `datafile.sdf`: a header, an index and the members' uncompressed data.

mod name;
mod rules;
mod startup;
mod write;

pub use name::{MemberName, Unfit};
pub use rules::{MAX_MEMBER_BYTES, check_index, listed};
pub use startup::check_startup;
pub use write::{Room, imported_text, write};

pub(crate) use name::{DECODED, STEM_BYTES};

use bytewright_core::{Diagnostic, Diagnostics, Place, ReadError, Reader, codes, limits};

const MAGIC: &[u8] = b"----------------SOULFU DATA FILE";

/// The header's four fields, each index entry and the rule after the index are this long.
const ROW_BYTES: usize = 16;

/// What ends the index.
const RULE: [u8; ROW_BYTES] = [b'-'; ROW_BYTES];

/// The most entries of an index. The game can link only the first 65,535, and the limit keeps the
/// memory for an archive of nothing but entries within bounds.
const MAX_ENTRIES: usize = 1 << 18;

/// What obfuscation adds to each byte of an index entry, and to each byte of data.
const ENTRY_KEY: [u8; ROW_BYTES] = [
    97, 97, 97, 97, 11, 11, 11, 11, 53, 53, 53, 53, 53, 53, 53, 53,
];
const DATA_KEY: u8 = 37;

/// An archive, as far as it could be read.
#[derive(Clone, Debug)]
pub struct Archive<'a> {
    bytes: &'a [u8],
    obfuscated: bool,
    members: Vec<Member>,
}

/// A file in an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its place in the index, by which linked code refers to it.
    pub number: u32,
    /// Its name with extension. Bytes that are unsafe in a file name are written as `%XX`.
    pub name: String,
    /// Its name as the index has it.
    pub stored_name: MemberName,
    /// Its type, such as `RUN`.
    pub extension: &'static str,
    /// Where its data starts in the archive.
    offset: usize,
    /// The size of its data.
    pub size: usize,
}

/// Whether `bytes` start like an archive.
pub fn looks_like(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

impl<'a> Archive<'a> {
    /// Reads the index. Members that are damaged are reported and left out.
    pub fn read(bytes: &'a [u8], diagnostics: &mut Diagnostics) -> Option<Self> {
        if bytes.len() > limits::ARCHIVE_BYTES {
            let message = format!(
                "an archive may hold at most {} GiB",
                limits::ARCHIVE_BYTES >> 30
            );
            diagnostics.push(limits::too_large(message));
            return None;
        }
        let mut reader = Reader::new(bytes);
        let count = read_header(&mut reader)
            .map_err(|error| diagnostics.push(error.into()))
            .ok()?;
        // Even in the largest archive, the first byte of a plain offset is less than the key.
        let obfuscated = reader
            .rest()
            .first()
            .is_some_and(|&first| first >= ENTRY_KEY[0]);
        let mut archive = Self {
            bytes,
            obfuscated,
            members: Vec::new(),
        };
        if let Err(error) = archive.read_index(&mut reader, count, diagnostics) {
            diagnostics.push(error.into());
        }
        Some(archive)
    }

    /// The members, in the order of the index.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// A member's data. Text gets LF for the NUL that ends its lines in an archive.
    pub fn contents(&self, member: &Member) -> Vec<u8> {
        let key = self.data_key();
        let data = self
            .stored(member)
            .iter()
            .map(|byte| byte.wrapping_sub(key));
        match member.extension {
            "SRC" | "TXT" => data
                .map(|byte| if byte == 0 { b'\n' } else { byte })
                .collect(),
            _ => data.collect(),
        }
    }

    /// Whether a member's data has this byte in it.
    fn holds(&self, member: &Member, byte: u8) -> bool {
        self.stored(member)
            .contains(&byte.wrapping_add(self.data_key()))
    }

    fn stored(&self, member: &Member) -> &'a [u8] {
        self.bytes
            .get(member.offset..member.end())
            .unwrap_or_default()
    }

    fn data_key(&self) -> u8 {
        if self.obfuscated { DATA_KEY } else { 0 }
    }

    fn read_index(
        &mut self,
        reader: &mut Reader<'_>,
        count: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), ReadError> {
        if count > MAX_ENTRIES && reader.rest().len() > MAX_ENTRIES * ROW_BYTES {
            let message = format!("an archive may hold at most {MAX_ENTRIES} members");
            let place = Place::Byte(MAGIC.len() as u32);
            diagnostics.push(Diagnostic::new(codes::TOO_LARGE, place, message));
            return Ok(());
        }
        let index_start = reader.offset();
        let count = true_count(reader.rest(), count, diagnostics);
        let index = reader.bytes(count.saturating_mul(ROW_BYTES), "the index")?;
        let rule_start = reader.offset();
        if reader.array("the end of the index")? != RULE {
            let message =
                format!("the index does not end after the {count} members that the header counts");
            return Err(ReadError::new(rule_start, message));
        }
        let entries = index.as_chunks().0.iter().enumerate();
        self.members = entries
            .filter_map(|(number, &entry)| self.member(number, entry, reader.offset()))
            .collect();

        let mut report = |member: &Member, fault: String| {
            let entry = index_start + member.number as usize * ROW_BYTES;
            diagnostics.push(ReadError::new(entry, format!("{} {fault}", member.name)).into());
        };
        let end = self.bytes.len();
        for member in self.members.extract_if(.., |member| member.end() > end) {
            let Member { size, offset, .. } = member;
            let fault = format!(
                "is cut short: its {size} bytes start at {offset}, and the archive ends at {end}"
            );
            report(&member, fault);
        }
        // Members that shared their data could unpack to far more than the archive's size.
        self.members
            .sort_by_key(|member| (member.size > 0, member.offset));
        let mut runs_on = Vec::with_capacity(self.members.len());
        for [member, next] in self.members.array_windows() {
            runs_on.push(member.size > 0 && member.end() > next.offset);
            if runs_on.last() == Some(&true) {
                report(member, format!("overlaps {}", next.name));
            }
        }
        let mut runs_on = runs_on.into_iter();
        self.members.retain(|_| runs_on.next() != Some(true));
        self.members.sort_by_key(|member| member.number);
        Ok(())
    }

    /// The member that an index entry describes, unless it is deleted.
    fn member(
        &self,
        number: usize,
        mut entry: [u8; ROW_BYTES],
        data_start: usize,
    ) -> Option<Member> {
        if self.obfuscated {
            entry = std::array::from_fn(|at| entry[at].wrapping_sub(ENTRY_KEY[at]));
        }
        let word = |at: usize| u32::from_be_bytes(entry.as_chunks().0[at]) as usize;
        let stored_name = MemberName::stored(&entry[ROW_BYTES - STEM_BYTES..], entry[4] & 0x0f)?;
        Some(Member {
            number: number as u32,
            name: stored_name.to_string(),
            stored_name,
            extension: stored_name.extension(),
            offset: data_start.saturating_add(word(0)),
            size: word(1) & 0x00ff_ffff,
        })
    }
}

impl Member {
    fn end(&self) -> usize {
        self.offset.saturating_add(self.size)
    }
}

/// The number of entries in an `index`. If the header's `count` is wrong, the rule shows it.
fn true_count(index: &[u8], count: usize, diagnostics: &mut Diagnostics) -> usize {
    let rows = index.as_chunks().0;
    if rows.get(count) == Some(&RULE) {
        return count;
    }
    let Some(found) = rows.iter().take(MAX_ENTRIES).position(|row| *row == RULE) else {
        return count;
    };
    let message = format!("the header counts {count} members, but the index has {found}");
    diagnostics.push(ReadError::new(MAGIC.len(), message).into());
    found
}

/// Reads the header, and gives the number of index entries.
fn read_header(reader: &mut Reader<'_>) -> Result<usize, ReadError> {
    if let Some(at) = MAGIC.iter().zip(reader.rest()).position(|(a, b)| a != b) {
        return Err(ReadError::new(
            at,
            "this is not a SoulFu archive: it lacks the `SOULFU DATA FILE` header",
        ));
    }
    let header = reader.bytes(4 * ROW_BYTES, "the header")?;
    let count = header[MAGIC.len()..]
        .split(|byte| !byte.is_ascii_digit())
        .next();
    count
        .and_then(|digits| str::from_utf8(digits).ok()?.parse().ok())
        .ok_or_else(|| {
            ReadError::new(
                MAGIC.len(),
                "the header does not give the number of members",
            )
        })
}
