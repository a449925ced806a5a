//! What `fmt` keeps of a file, besides its meaning.

use crate::sandbox::Sandbox;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

const MESSY: &str = "Go( )\r\n  return  1\r\n";
const TIDY: &[u8] = b"Go()\r\n  return 1\r\n";

#[test]
fn modes_and_links_survive_and_a_formatted_file_is_not_written() {
    let sandbox = Sandbox::new();
    let metadata = |name| fs::symlink_metadata(sandbox.path(name)).unwrap();
    for name in ["mod/A.SRC", "mod/B.SRC", "elsewhere/C.SRC"] {
        sandbox.write(name, MESSY);
    }
    sandbox.write("mod/TIDY.SRC", TIDY);
    fs::set_permissions(sandbox.path("mod/A.SRC"), Permissions::from_mode(0o750)).unwrap();
    fs::hard_link(sandbox.path("mod/B.SRC"), sandbox.path("mod/HARD.SRC")).unwrap();
    symlink("../elsewhere/C.SRC", sandbox.path("mod/C.SRC")).unwrap();
    symlink("A.SRC", sandbox.path("mod/SOFT.SRC")).unwrap();
    let tidy = metadata("mod/TIDY.SRC").ino();

    let output = sandbox.command("bytewright fmt mod").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    for name in ["mod/A.SRC", "mod/B.SRC", "elsewhere/C.SRC"] {
        assert_eq!(sandbox.read(name), TIDY);
    }
    assert_eq!(metadata("mod/A.SRC").mode() & 0o777, 0o750);
    assert_eq!(metadata("mod/B.SRC").nlink(), 2);
    assert!(metadata("mod/C.SRC").is_symlink() && metadata("mod/SOFT.SRC").is_symlink());
    assert_eq!(metadata("mod/TIDY.SRC").ino(), tidy);
}

#[test]
fn the_servers_setting_says_which_code_must_parse() {
    let sandbox = Sandbox::new();
    let script = |gs2| format!("//#CLIENTSIDE\nodd text;\n//#GS2\n{gs2}\n");
    sandbox.write("server/scripts/door.txt", script("a=1;"));
    for (setting, status, gs2) in [("true", 1, "a=1;"), ("false", 0, "a = 1;")] {
        let options = format!("gs2default = {setting}\n");
        sandbox.write("server/config/serveroptions.txt", options);
        sandbox.run("bytewright fmt server", status);
        let text = fs::read_to_string(sandbox.path("server/scripts/door.txt"));
        assert_eq!(text.unwrap(), script(gs2));
    }
}
