/// Sets the fourth segment's length to reach the trailer. Otherwise almost every inserted or deleted
/// instruction would make a damaged file, and get no further than the reader.
pub fn with_code_to_the_end(input: &[u8]) -> Option<Vec<u8>> {
    let mut file = input.to_vec();
    let mut rest = &mut file[..];
    for _ in 0..3 {
        let length = u32::from_be_bytes(*rest.get(4..)?.first_chunk()?);
        rest = rest.get_mut(8..)?.get_mut(length as usize..)?;
    }
    let length = rest.len().checked_sub(9)? as u32;
    rest[4..8].copy_from_slice(&length.to_be_bytes());
    Some(file)
}
