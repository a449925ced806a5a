//! Links the unwinder into the programs on GNU/Linux. Loading it as `libgcc_s.so` on every start
//! takes longer than compiling a small script.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    let is_native = env::var("HOST").is_ok_and(|host| host == target);
    if is_native && target.ends_with("-linux-gnu") && has_static_unwinder() {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}

/// The linker prints a full path only for a file that it has.
fn has_static_unwinder() -> bool {
    Command::new(env::var_os("RUSTC_LINKER").unwrap_or("cc".into()))
        .arg("-print-file-name=libgcc_eh.a")
        .output()
        .is_ok_and(|found| Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_absolute())
}
