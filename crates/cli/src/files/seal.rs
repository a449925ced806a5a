//! Proves that a text file is our own output and that nobody has edited it.
//!
//! Its last line is a comment with a checksum of all that comes before.

/// How a kind of text writes a comment.
#[derive(Clone, Copy)]
pub(crate) struct Comment {
    open: &'static str,
    close: &'static str,
}

impl Comment {
    pub(crate) const SLASHES: Self = Self {
        open: "// ",
        close: "",
    };
    pub(crate) const SEMICOLON: Self = Self {
        open: "; ",
        close: "",
    };
    pub(crate) const XML: Self = Self {
        open: "<!-- ",
        close: " -->",
    };
    /// For text that only people read.
    pub(crate) const BRACKETS: Self = Self {
        open: "(",
        close: ")",
    };

    /// A line that holds only this comment.
    pub(crate) fn line(self, text: &str) -> String {
        [self.open, text, self.close, "\n"].concat()
    }
}

pub(super) fn sealed(mut file: Vec<u8>, comment: Comment) -> Vec<u8> {
    if !file.is_empty() && !file.ends_with(b"\n") {
        file.push(b'\n');
    }
    let checksum = crc32fast::hash(&file);
    // In SoulFu source the depth of the last line changes the code, so the seal keeps that depth.
    let last_line = &file[last_line_start(file.trim_ascii_end())..];
    let depth = last_line.iter().take_while(|&&byte| byte == b' ').count();
    file.resize(file.len() + depth, b' ');
    let seal = format!("bytewright {checksum:08x}: replaced only while unedited");
    file.extend(comment.line(&seal).bytes());
    file
}

pub(super) fn is_unbroken(file: &[u8], comment: Comment) -> bool {
    sealed(file[..last_line_start(file)].to_vec(), comment) == file
}

fn last_line_start(text: &[u8]) -> usize {
    let without_end = text.strip_suffix(b"\n").unwrap_or(text);
    without_end
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(0, |at| at + 1)
}
