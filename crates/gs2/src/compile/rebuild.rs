//! The first line of decompiled source, which says how to compile it again.

pub(crate) const DECOMPILED: &str = "Decompiled by Bytewright:";
pub(crate) const LAMBDA_FLAG: &str = "--lambda-id";
pub(crate) const DEFAULT_LAMBDA_ID: u32 = 1000;

/// The number that the first line gives for anonymous functions, if the decompiler wrote that line.
pub(super) fn lambda_id_in(text: &[u8]) -> Option<u32> {
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    let rest = text
        .trim_ascii_start()
        .strip_prefix(b"// ")?
        .strip_prefix(DECOMPILED.as_bytes())?;
    let line = rest.split(|byte| b"\r\n".contains(byte)).next()?;
    let mut words = line
        .split(|&byte| byte == b' ')
        .skip_while(|&word| word != LAMBDA_FLAG.as_bytes());
    str::from_utf8(words.nth(1)?).ok()?.parse().ok()
}
