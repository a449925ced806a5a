//! Builds a C++ host through the repository's `CMakeLists.txt`, and runs it.

use crate::CRATE;
use crate::programs::{SCRIPT, bytecode};
use bytewright::Mode;
use snapbox::cmd::{Command, OutputAssert};
use std::path::Path;
use tempfile::TempDir;

#[test]
#[ignore = "needs CMake and fmt"]
fn a_cpp_host_gets_the_mode_and_the_linkage_that_it_chose() {
    // One folder serves both builds, so that cargo compiles the dependencies once.
    let folder = TempDir::new().unwrap();
    let builds = [
        (&["-DSTATIC=ON"][..], Mode::Compat, false),
        (
            &["-DSTATIC=OFF", "-DGS2COMPILER_MODE=corrected"],
            Mode::Corrected,
            true,
        ),
    ];
    for (options, mode, is_shared) in builds {
        configure(folder.path(), options).success();
        let build = Command::new("cmake").arg("--build").arg(folder.path());
        build.assert().success();

        let host = folder.path().join("host");
        let run = Command::new(&host).arg(SCRIPT).assert().success();
        assert_eq!(run.get_output().stdout, bytecode(mode));
        let libraries = Command::new("ldd").arg(&host).output().unwrap().stdout;
        let libraries = String::from_utf8_lossy(&libraries);
        assert_eq!(libraries.contains("libgs2compiler.so"), is_shared);
    }

    let refusal = configure(folder.path(), &["-DGS2COMPILER_MODE=fast"]).failure();
    let message = String::from_utf8_lossy(&refusal.get_output().stderr);
    assert!(message.contains("GS2COMPILER_MODE is 'fast'"), "{message}");
}

fn configure(folder: &Path, options: &[&str]) -> OutputAssert {
    Command::new("cmake")
        .arg("-S")
        .arg(Path::new(CRATE).join("tests/c_library/cmake_host"))
        .arg("-B")
        .arg(folder)
        .arg("-DCMAKE_BUILD_TYPE=Debug")
        .args(options)
        .assert()
}
