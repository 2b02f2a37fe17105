//! Runs that are cut short, and runs on behalf of another user.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Output};

use crate::{BINARY, User, files_in, write};

/// Runs `init` where no file can grow. That kills it, unless `setting` turns the signal off.
fn init_with_no_room(user: &User, app: &Path, setting: &str) -> Output {
    let script = format!("{setting} ulimit -f 0; exec \"$0\" init --client cursor");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, BINARY]).current_dir(app);
    shell.env("HOME", &user.home).output().unwrap()
}

#[test]
fn a_full_disk_or_a_kill_in_mid_write_leaves_the_project_as_it_was() {
    for has_file in [false, true] {
        let user = User::new();
        let app = user.app("app");
        user.init(&app, &[]);
        if has_file {
            write(&app.join(".cursor/mcp.json"), "{}");
        }
        let before = files_in(&app);

        let full = init_with_no_room(&user, &app, "trap '' XFSZ;");
        assert!(String::from_utf8_lossy(&full.stderr).contains("cannot write"));
        assert!(init_with_no_room(&user, &app, "").status.signal().is_some());
        assert_eq!(files_in(&app), before);
        assert_eq!(app.join(".cursor").exists(), has_file);

        user.init(&app, &["--client", "cursor"]);
        let stored = files_in(&user.home.join(".wu-mcp"));
        assert_eq!(stored.len(), 3, "{:?}", stored.keys());
    }
}

/// Only root can make a file another user's. For anyone else, the owner is their own.
#[test]
fn what_init_writes_belongs_to_the_owner_of_its_folder() {
    let user = User::new();
    let app = user.app("app");
    write(&app.join(".mcp.json"), "{}");
    for path in [&user.home, &app, &app.join(".mcp.json")] {
        let _ = chown(path, Some(4321), Some(4321));
    }
    user.init(&app, &["--client", "claude", "--client", "codex"]);

    let owner = |path: &Path| fs::metadata(path).map(|m| (m.uid(), m.gid())).unwrap();
    let files = files_in(&user.home).into_keys();
    for file in files.filter(|file| !file.ends_with("package.json")) {
        for path in file.ancestors().take_while(|path| *path != user.home) {
            assert_eq!(owner(path), owner(&user.home), "{}", path.display());
        }
    }
}
