#![no_main]

use bytewright_testkit::promises;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for name in ["", "file.txt", "file.nw", "file.gani", "file.graal"] {
        promises::any_file(name, input).unwrap();
    }
    // Seventeen runs of 255 tiles, so that the fuzzer's bytes reach the lists of a binary level.
    let tiles = [0xFF, 0x08, 0x00].repeat(17);
    promises::any_file("file.graal", &[b"GR-V1.01", &tiles[..], input].concat()).unwrap();
});
