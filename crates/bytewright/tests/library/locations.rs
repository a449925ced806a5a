//! Offsets become the lines and columns that an editor shows.

use bytewright::Input;

#[test]
fn every_character_of_a_long_text_is_located() {
    // The odd length puts each piece across the locator's strides in turn.
    let pieces: [(&[u8], u32); 7] = [
        (b"a", 1),
        ("é".as_bytes(), 1),
        (b"\r\n", 2),
        ("🗡".as_bytes(), 2),
        (b"\xE9", 1),
        (b"\r", 1),
        (b"\t\n", 2),
    ];
    let mut text = b"\xEF\xBB\xBF".to_vec();
    let (mut line, mut column, mut utf16) = (1, 1, 1);
    let mut expected = Vec::new();
    for (piece, units) in pieces.iter().cycle().take(3000) {
        expected.push((text.len() as u32, (line, column, utf16)));
        text.extend(*piece);
        utf16 += units;
        (line, column) = if piece.ends_with(b"\n") || piece.ends_with(b"\r") {
            (line + 1, 1)
        } else {
            (line, column + 1)
        };
    }
    expected.push((u32::MAX, (line, column, utf16)));

    let locator = Input::new("a.gs2", &text).locator();
    for (offset, expected) in expected {
        let found = locator.locate(offset);
        assert_eq!(
            (found.line, found.column, found.utf16),
            expected,
            "at {offset}"
        );
    }
}
