#![no_main]

use bytewright::{Archive, Input, PackOptions};
use bytewright_testkit::promises;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    promises::archive(input).unwrap();
    let _ = Archive::check(Input::new("", input));
    if let Some(archive) = Archive::read(Input::new("", input)).output {
        let mut files = files_of(&archive);
        pack(&files, None);
        files.retain(|(_, bytes)| bytes.len().is_multiple_of(2));
        pack(&files, Some(&archive));
    }
});

fn files_of(archive: &Archive<'_>) -> Vec<(String, Vec<u8>)> {
    let members = archive.members().iter();
    members
        .map(|it| (it.name().into(), it.contents()))
        .collect()
}

fn pack(files: &[(String, Vec<u8>)], base: Option<&Archive<'_>>) {
    let mut options = PackOptions::default();
    (options.base, options.replaces) = (base, base.filter(|_| files.len().is_multiple_of(2)));
    options.allow_missing = true;
    let report = bytewright::pack(files, &options).archive;
    assert_eq!(report.output.is_some(), report.is_ok());
    if let Some(bytes) = report.output {
        let read = Archive::read(Input::new("", &bytes));
        assert!(read.is_ok());
        let members = files_of(&read.output.unwrap());
        assert!(members.is_sorted_by(|first, second| first.0 < second.0));
    }
}
