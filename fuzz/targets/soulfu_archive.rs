#![no_main]

use bytewright_testkit::promises;

libfuzzer_sys::fuzz_target!(|input: &[u8]| promises::archive(input).unwrap());
