//! The C library as a host sees it.

#[cfg(target_os = "linux")]
mod cmake;
#[cfg(unix)]
mod programs;

use snapbox::Data;
use std::path::Path;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_header_is_current() {
    let folder = Path::new(CRATE);
    let bindings = cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_root_or_default(folder))
        .with_src(folder.join("src/lib.rs"))
        .generate();
    let mut header = Vec::new();
    bindings.unwrap().write(&mut header);
    // cbindgen leaves the semicolon of a conditional field outside its `#if`, which is not C.
    let header = str::from_utf8(&header)
        .unwrap()
        .replace("\n#endif\n  ;", ";\n#endif");
    let committed = Data::read_from(&folder.join("include/gs2compiler.h"), None);
    snapbox::assert_data_eq!(header, committed.raw());
}
