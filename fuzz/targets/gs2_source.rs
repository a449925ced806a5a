#![no_main]

use bytewright_testkit::promises;

libfuzzer_sys::fuzz_target!(|input: &[u8]| promises::gs2_source(input).unwrap());
