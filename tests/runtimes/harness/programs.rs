use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug)]
pub enum Binary {
    Std,
    Smol,
    /// The npm package's launcher, which finds no native relay and runs the core as WebAssembly.
    Node,
    /// The example of a loop on the core alone.
    Mio,
}

/// Cargo builds no other package's binaries for a test, so they could be stale or missing.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let directory = env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .to_owned();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--workspace", "--bins", "--examples"]);
    cargo.args(directory.ends_with("release").then_some("--release"));
    cargo.arg("--target-dir").arg(directory.parent().unwrap());
    let build = cargo.output().unwrap();
    assert!(
        build.status.success(),
        "the binaries do not build:\n{}",
        String::from_utf8_lossy(&build.stderr)
    );
    directory
});

/// A script that starts the launcher, since a test gives its relay no PATH on which to find Node.
static ON_NODE: LazyLock<PathBuf> = LazyLock::new(|| {
    let dist = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bridge/dist");
    assert!(
        dist.join("relay.wasm").exists(),
        "run `npm ci && npm run build` in bridge/ first"
    );
    let script = BUILT.join("wu-mcp-server-node");
    // Another process writes it: a file that a thread of this one had open could not be run.
    let writer = r#"const [, script, launcher] = process.argv, fs = require('fs'), draft = script + process.pid;
        fs.writeFileSync(draft, `#!/bin/sh\nPATH= exec '${process.execPath}' '${launcher}' "$@"\n`, { mode: 0o755 });
        fs.renameSync(draft, script);"#;
    let mut node = Command::new("node");
    node.args(["-e", writer]).arg(&script);
    let status = node.arg(dist.join("launcher.js")).status();
    assert!(status.expect("Node.js is on the PATH").success());
    script
});

impl Binary {
    /// What the process takes beyond the relay's own memory: Node itself, and its garbage.
    pub fn host_megabytes(self) -> usize {
        match self {
            Self::Node => 80,
            _ => 0,
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Std => Self::Smol,
            Self::Smol | Self::Node | Self::Mio => Self::Std,
        }
    }

    /// `WU_MCP_BIN_DIR` names binaries to test in place of a fresh build.
    pub fn path(self) -> PathBuf {
        let directory = env::var_os("WU_MCP_BIN_DIR").map_or_else(|| BUILT.clone(), PathBuf::from);
        directory.join(match self {
            Self::Std => "wu-mcp-server",
            Self::Smol => "wu-mcp-server-smol",
            Self::Node => return ON_NODE.clone(),
            Self::Mio => return example("mio_loop"),
        })
    }
}

pub fn example(name: &str) -> PathBuf {
    BUILT.join("examples").join(name)
}
