use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug)]
pub enum Binary {
    Std,
    Smol,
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

impl Binary {
    pub fn other(self) -> Self {
        match self {
            Self::Std => Self::Smol,
            Self::Smol | Self::Mio => Self::Std,
        }
    }

    /// `WU_MCP_BIN_DIR` names binaries to test in place of a fresh build.
    pub fn path(self) -> PathBuf {
        let directory = env::var_os("WU_MCP_BIN_DIR").map_or_else(|| BUILT.clone(), PathBuf::from);
        directory.join(match self {
            Self::Std => "wu-mcp-server",
            Self::Smol => "wu-mcp-server-smol",
            Self::Mio => return example("mio_loop"),
        })
    }
}

pub fn example(name: &str) -> PathBuf {
    BUILT.join("examples").join(name)
}
