#![no_main]

use bytewright::Format;
use bytewright_testkit::promises;

libfuzzer_sys::fuzz_target!(|input: &[u8]| promises::assembly(Format::SoulFu, input).unwrap());
