#![no_main]

mod mend;

use bytewright_testkit::promises;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mended = mend::with_code_to_the_end(input);
    promises::runs_safely(mended.as_deref().unwrap_or(input)).unwrap();
});
