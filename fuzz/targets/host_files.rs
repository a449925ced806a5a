#![no_main]

use bytewright_testkit::promises;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for name in ["", "file.txt", "file.nw", "file.gani"] {
        promises::any_file(name, input).unwrap();
    }
});
