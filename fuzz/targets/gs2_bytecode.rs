#![no_main]

mod mend;

use bytewright::Format;
use bytewright_testkit::promises;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    promises::bytecode(Format::Gs2, input).unwrap();
    if let Some(mended) = mend::with_code_to_the_end(input).filter(|mended| mended != input) {
        promises::bytecode(Format::Gs2, &mended).unwrap();
    }
});
