//! `wu-mcp-server init`, run as a user would, in a home folder of its own.

mod client_files;
#[cfg(unix)]
mod mishaps;
mod projects;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::SystemTime;

use serde_json::Value;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_wu-mcp-server");

/// A user with an empty home folder.
struct User {
    home: PathBuf,
    _folder: TempDir,
}

impl User {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let home = dunce::canonicalize(folder.path()).unwrap();
        Self {
            home,
            _folder: folder,
        }
    }

    /// Makes a folder with a package.json.
    fn app(&self, name: &str) -> PathBuf {
        let app = self.home.join(name);
        write(&app.join("package.json"), "{}");
        app
    }

    fn command(&self, folder: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.arg("init").args(arguments).current_dir(folder);
        command.env("HOME", &self.home);
        command.env("USERPROFILE", &self.home);
        command
    }

    /// Runs `init`, which must succeed, and gives what it printed.
    fn init(&self, folder: &Path, arguments: &[&str]) -> String {
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(folder, arguments).output().unwrap();
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Runs `init`, which must fail, and gives its message.
    fn refused(&self, folder: &Path, arguments: &[&str]) -> String {
        let output = self.command(folder, arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    }

    /// Where docs/setup.md says that a project's token and record are.
    fn stored(&self, app: &Path) -> PathBuf {
        let digest = Sha256::digest(app.to_str().unwrap());
        let key = &data_encoding::HEXLOWER.encode(&digest)[..16];
        self.home.join(".wu-mcp").join("projects").join(key)
    }

    fn port(&self, app: &Path) -> u16 {
        let record = read_json(&self.stored(app).join("project.json"));
        record["port"].as_u64().unwrap().try_into().unwrap()
    }

    fn token(&self, app: &Path) -> String {
        read(&self.stored(app).join("token")).trim().to_owned()
    }
}

fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn read_json(path: &Path) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

/// Every file below `folder`, with its text and when it was written.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, (String, SystemTime)> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_in(&path));
        } else {
            let written = path.metadata().unwrap().modified().unwrap();
            files.insert(path.clone(), (read(&path), written));
        }
    }
    files
}
