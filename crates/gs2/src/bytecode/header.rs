//! The header that a server puts before bytecode on its way to a client.

/// Each of the two length bytes holds seven bits or more, offset into the printable range.
const LENGTH_BIAS: u8 = 32;

/// A network header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header<'a> {
    /// `type,name,flag,`
    pub text: &'a [u8],
    /// Ten bytes that must change with the script, or clients keep their cached copy.
    pub key: [u8; Header::KEY_BYTES],
}

impl<'a> Header<'a> {
    /// The length of the key.
    pub const KEY_BYTES: usize = 10;

    /// The longest text that the length bytes can describe.
    pub const MAX_TEXT: usize = ((u8::MAX - LENGTH_BIAS) as usize * 128 + 127) - Self::KEY_BYTES;

    /// Splits a file into its header and the rest, if it starts with a whole header.
    pub(super) fn split(file: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let (&[high, low], rest) = file.split_first_chunk()?;
        let low = low.checked_sub(LENGTH_BIAS).filter(|&low| low < 128)?;
        let length = usize::from(high.checked_sub(LENGTH_BIAS)?) * 128 + usize::from(low);
        let (header, rest) = rest.split_at_checked(length)?;
        // The key may hold commas, so it is taken from the end.
        let (text, &key) = header.split_last_chunk()?;
        Some((Self { text, key }, rest))
    }

    /// The script's type, such as `weapon`.
    pub fn kind(&self) -> &'a [u8] {
        self.fields().0
    }

    /// The script's name, which may hold commas.
    pub fn name(&self) -> &'a [u8] {
        self.fields().1
    }

    /// Whether the client may keep the script on disk.
    pub fn cacheable(&self) -> bool {
        self.text.ends_with(b",1,")
    }

    fn fields(&self) -> (&'a [u8], &'a [u8]) {
        let named = match self.text {
            [named @ .., b',', _, b','] => named,
            other => other,
        };
        memchr::memchr(b',', named)
            .map_or((named, &[]), |comma| (&named[..comma], &named[comma + 1..]))
    }

    /// A key that depends only on the bytecode, so that builds repeat. It holds no comma.
    pub fn key_of(container: &[u8]) -> [u8; Header::KEY_BYTES] {
        // 64-bit FNV-1a is spelt out because stored keys must never change with a library's version.
        let mut hash = container
            .iter()
            .fold(0xCBF2_9CE4_8422_2325_u64, |hash, &byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
            });
        const DIGITS: u64 = (b'~' - b'-' + 1) as u64;
        std::array::from_fn(|_| {
            let digit = (hash % DIGITS) as u8;
            hash /= DIGITS;
            b'-' + digit
        })
    }

    /// The header followed by `container`. The text must be no longer than [`Self::MAX_TEXT`].
    pub fn prepend_to(&self, container: &[u8]) -> Vec<u8> {
        let length = self.text.len() + Self::KEY_BYTES;
        let length = [
            (length >> 7) as u8 + LENGTH_BIAS,
            (length & 127) as u8 + LENGTH_BIAS,
        ];
        [&length, self.text, &self.key, container].concat()
    }
}
