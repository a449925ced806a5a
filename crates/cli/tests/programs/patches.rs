//! A RUN file that was patched is told from one that is stale.

use crate::sandbox::{Sandbox, assert_has};
use std::fs::File;
use std::time::{Duration, SystemTime};

const PACK: &str = "bytewright pack -q mod -o datafile.sdf --allow-missing";

fn source(number: u8) -> String {
    format!("Spawn()\n  return(LIVES + {number})\n")
}

/// Makes all that was written so far a minute older.
fn wait(sandbox: &Sandbox) {
    for name in sandbox.files(".") {
        let file = File::options()
            .write(true)
            .open(sandbox.path(name))
            .unwrap();
        let modified: SystemTime = file.metadata().unwrap().modified().unwrap();
        file.set_modified(modified - Duration::from_secs(60))
            .unwrap();
    }
}

fn compiled() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mod/DEFINE.TXT", "#define LIVES 3\n");
    sandbox.write("mod/CBAT.SRC", source(20));
    sandbox.run("bytewright compile mod", 0);
    wait(&sandbox);
    sandbox
}

fn patch(sandbox: &Sandbox, listing: &str) -> Vec<u8> {
    sandbox.run(&format!("bytewright disasm mod/CBAT.RUN -o {listing}"), 0);
    let text = String::from_utf8(sandbox.read(listing)).unwrap();
    sandbox.write(listing, text.replace("PUSH 20", "PUSH 99"));
    sandbox.run(&format!("bytewright asm {listing} -o mod/CBAT.RUN"), 0);
    wait(sandbox);
    sandbox.read("mod/CBAT.RUN")
}

#[track_caller]
fn assert_guarded(sandbox: &Sandbox, patched: &[u8], reason: &str) {
    for command in [
        "bytewright compile -q mod",
        "bytewright compile mod/CBAT.SRC",
        PACK,
    ] {
        assert_has(&sandbox.run(command, 1), reason);
    }
    assert_eq!(sandbox.read("mod/CBAT.RUN"), patched);
    assert!(!sandbox.path("datafile.sdf").exists());
    assert_has(
        &sandbox.run(&format!("{PACK} --force").replace("-q", ""), 0),
        "left out",
    );
    sandbox.run("bytewright compile mod --force", 0);
    assert_ne!(sandbox.read("mod/CBAT.RUN"), patched);
}

#[test]
fn a_stale_file_is_replaced_and_never_packed() {
    for (name, text) in [
        ("CBAT.SRC", source(21)),
        ("DEFINE.TXT", "#define LIVES 4\n".into()),
    ] {
        let sandbox = compiled();
        let stale = sandbox.read("mod/CBAT.RUN");
        sandbox.run("bytewright disasm mod/CBAT.RUN -o mod/CBAT.sfasm", 0);
        sandbox.write(format!("mod/{name}"), text);
        assert_has(&sandbox.run("bytewright check mod", 0), "stale-bytecode");
        sandbox.run(PACK, 0);
        sandbox.run("bytewright compile mod", 0);
        let packed = sandbox.stdout("bytewright extract datafile.sdf/CBAT.RUN -o -");
        assert_eq!(packed, sandbox.read("mod/CBAT.RUN"));
        assert_ne!(packed, stale);
    }
}

#[test]
fn a_patch_after_the_last_edit_is_guarded() {
    let sandbox = compiled();
    let patched = patch(&sandbox, "elsewhere.sfasm");
    assert_guarded(&sandbox, &patched, "may be patched");
}

#[test]
fn a_listing_guards_its_patch_after_later_edits() {
    let sandbox = compiled();
    let patched = patch(&sandbox, "mod/CBAT.sfasm");
    sandbox.write("mod/CBAT.SRC", source(21));
    assert_guarded(&sandbox, &patched, "assembled from");
}

#[test]
fn a_patch_is_still_guarded_after_packing_and_extracting() {
    let sandbox = compiled();
    sandbox.run("bytewright pack mod -o base.sdf --allow-missing", 0);
    let patched = patch(&sandbox, "elsewhere.sfasm");
    sandbox.write("only/CBAT.RUN", &patched);
    sandbox.run(
        "bytewright pack only --base base.sdf -o patched.sdf --allow-missing",
        0,
    );
    std::fs::remove_dir_all(sandbox.path("mod")).unwrap();
    sandbox.run("bytewright extract patched.sdf -o mod", 0);
    assert_guarded(&sandbox, &patched, "may be patched");
}
