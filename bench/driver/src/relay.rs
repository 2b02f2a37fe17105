//! Starts a relay, and reads what it costs from the kernel.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result};
use nix::time::clock_getcpuclockid;
use nix::unistd::Pid;

use crate::client::Client;
use crate::kind::Kind;
use crate::options::Options;
use crate::page::{Page, TOKEN};
use crate::work::Action;

fn command(kind: Kind, options: &Options) -> Result<Command> {
    Ok(match kind {
        Kind::Std | Kind::Smol => Command::new(options.bin_dir.join(kind.name())),
        Kind::Floor => Command::new(sibling("bench-floor")?),
        Kind::Rmcp => Command::new(sibling("bench-rmcp-relay")?),
        Kind::Wasm => node("wasm-relay.mjs"),
        Kind::Node => node("node-relay/relay.mjs"),
        Kind::Other => Command::new(options.other.as_ref().context("give --other PATH")?),
    })
}

/// Another program of this workspace.
fn sibling(name: &str) -> Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name(name))
}

/// Runs a script whose path is given from `bench`.
fn node(script: &str) -> Command {
    let mut command = Command::new("node");
    command.arg(format!("{}/../{script}", env!("CARGO_MANIFEST_DIR")));
    command
}

pub fn free_port() -> Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

pub struct Relay {
    pub client: Client,
    pub process: Child,
    pub port: u16,
    /// Seconds from the spawn to the answer to `initialize`.
    pub start_up: f64,
}

impl Relay {
    pub fn start(
        options: &Options,
        kind: Kind,
        port: u16,
        variables: &[(&str, &str)],
    ) -> Result<Self> {
        let mut command = command(kind, options)?;
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("WU_MCP_"))
        {
            command.env_remove(name);
        }
        command
            .env("WU_MCP_TOKEN", TOKEN)
            .env("WU_MCP_PORT", port.to_string())
            .envs(variables.iter().copied());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let start = Instant::now();
        let mut process = command
            .spawn()
            .with_context(|| format!("cannot start {}", command.get_program().display()))?;
        let client = Client::open(
            process.stdin.take().context("no stdin")?,
            process.stdout.take().context("no stdout")?,
        )?;
        Ok(Self {
            client,
            process,
            port,
            start_up: start.elapsed().as_secs_f64(),
        })
    }

    /// A relay that has carried one call to its page.
    pub fn with_page(
        options: &Options,
        kind: Kind,
        variables: &[(&str, &str)],
    ) -> Result<(Self, Page)> {
        let mut relay = Self::start(options, kind, free_port()?, variables)?;
        let page = Page::connect(kind, relay.port)?;
        relay.client.verify(Action::Sum)?;
        Ok((relay, page))
    }

    /// Seconds of scheduler time. Unlike a sum over `/proc`, this clock keeps the time of threads that ended.
    pub fn cpu(&self) -> Result<f64> {
        let clock = clock_getcpuclockid(Pid::from_raw(self.process.id().try_into()?))?;
        Ok(Duration::from(clock.now()?).as_secs_f64())
    }

    /// The CPU seconds for each of the `calls` that `work` makes, and what `work` returns.
    pub fn cpu_per_call<T>(
        &mut self,
        calls: usize,
        work: impl FnOnce(&mut Client, usize) -> Result<T>,
    ) -> Result<(f64, T)> {
        let before = self.cpu()?;
        let outcome = work(&mut self.client, calls)?;
        Ok(((self.cpu()? - before) / calls as f64, outcome))
    }

    pub fn resident_bytes(&self) -> Result<f64> {
        self.memory("VmRSS:")
    }

    pub fn peak_bytes(&self) -> Result<f64> {
        self.memory("VmHWM:")
    }

    fn memory(&self, field: &str) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix(field)?.split_whitespace().next());
        Ok(kilobytes
            .with_context(|| format!("no {field} in /proc"))?
            .parse::<f64>()?
            * 1024.0)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
