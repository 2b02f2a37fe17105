use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use crate::wait::Gate;
use crate::{Client, OTHER_TOKEN, Port, TOKEN, eventually};

/// A relay that has not started yet. It has a token, a free port, and a time-out that no test reaches.
pub struct Launch {
    command: Command,
    port: Port,
}

impl Launch {
    pub fn new(program: &Path) -> Self {
        let mut command = Command::new(program);
        command
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let port = Port::free();
        Self {
            command,
            port: port.clone(),
        }
        .port(&port)
        .env("WU_MCP_TOKEN", TOKEN)
        .env("WU_MCP_TIMEOUT", "120000")
        .env("WU_MCP_AUTH_TIMEOUT", "60000")
        .env("WU_MCP_LOG", "debug")
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn unset(mut self, name: &str) -> Self {
        self.command.env_remove(name);
        self
    }

    pub fn args(mut self, arguments: &[&str]) -> Self {
        self.command.args(arguments);
        self
    }

    /// For use with [`output`](Self::output), like `stdout`.
    pub fn stdin(mut self, stdin: impl Into<Stdio>) -> Self {
        self.command.stdin(stdin);
        self
    }

    pub fn stdout(mut self, stdout: impl Into<Stdio>) -> Self {
        self.command.stdout(stdout);
        self
    }

    pub fn port(mut self, port: &Port) -> Self {
        self.port = port.clone();
        self.env("WU_MCP_PORT", port.number().to_string())
    }

    pub fn agent(self) -> Self {
        self.env("WU_MCP_PROFILE", "agent")
    }

    pub fn without_token(self) -> Self {
        self.unset("WU_MCP_TOKEN").env("WU_MCP_INSECURE", "1")
    }

    pub fn large_payloads(self) -> Self {
        self.env("WU_MCP_MAX_PAYLOAD", "16777216")
    }

    /// Runs the program to its end. Unless it was set, stdin is empty.
    pub fn output(mut self) -> Output {
        self.command.output().unwrap()
    }

    /// Starts the process and says nothing to it.
    pub fn spawn(mut self) -> Relay {
        let mut process = self
            .command
            .spawn()
            .unwrap_or_else(|error| panic!("{:?}: {error}", self.command.get_program()));
        let client = Client::new(
            process.stdout.take().unwrap(),
            process.stdin.take().unwrap(),
        );
        let (log, log_gate) = (Arc::<Mutex<String>>::default(), Gate::default());
        let stderr = BufReader::new(log_gate.guard(process.stderr.take().unwrap()));
        let shared_log = log.clone();
        let log_reader = thread::spawn(move || {
            for line in stderr.lines() {
                *shared_log.lock().unwrap() += &(line.unwrap() + "\n");
            }
        });
        Relay {
            client,
            process,
            port: self.port,
            log,
            log_gate,
            log_reader: Some(log_reader),
        }
    }

    /// Starts the process, shakes hands, and waits until something listens on the port.
    pub fn start(self) -> Relay {
        let mut relay = self.spawn();
        relay.initialize("2025-11-25");
        // Or else a page's first frame could overtake `initialized`, which has no answer to wait for.
        relay.request("ping", "{}");
        eventually("the port is open", || relay.port.is_open());
        relay
    }
}

/// A running relay, used as its MCP client. Dropping it ends the process and checks its log.
pub struct Relay {
    client: Client,
    process: Child,
    pub port: Port,
    log: Arc<Mutex<String>>,
    log_gate: Gate,
    log_reader: Option<JoinHandle<()>>,
}

impl Relay {
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    /// An open port does not tell: under Wine, a killed holder's stays open for a moment.
    pub fn await_takeover(&self) {
        eventually("it takes the port", || self.log().contains("Listening on"));
    }

    pub fn stop_reading_log(&self) {
        self.log_gate.set_shut(true);
    }

    /// Ends the process, and returns all that it logged.
    pub fn finish_log(&mut self) -> String {
        self.kill();
        self.log_gate.set_shut(false);
        if let Some(reader) = self.log_reader.take() {
            reader.join().expect("the log is not UTF-8");
        }
        self.log()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    /// Returns once every thread of the process has stopped.
    pub fn suspend(&self) {
        self.signal(Signal::STOP);
        waitpid(Some(Pid::from_child(&self.process)), WaitOptions::UNTRACED).unwrap();
    }

    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    #[track_caller]
    pub fn exit_status(&mut self) -> ExitStatus {
        eventually("the relay exits", || {
            self.process.try_wait().unwrap().is_some()
        });
        self.process.wait().unwrap()
    }

    #[cfg(target_os = "linux")]
    pub fn peak_megabytes(&self) -> usize {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        kilobytes.unwrap().parse::<usize>().unwrap() / 1024
    }

    /// With `"task"` the threads of the process, and with `"fd"` its open files and sockets.
    #[cfg(target_os = "linux")]
    pub fn count(&self, directory: &str) -> usize {
        std::fs::read_dir(format!("/proc/{}/{directory}", self.process.id()))
            .unwrap()
            .count()
    }
}

impl Deref for Relay {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl DerefMut for Relay {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.client
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        let log = self.finish_log();
        if thread::panicking() {
            let lines: Vec<&str> = log.lines().collect();
            eprintln!(
                "--- the log of process {} ends:\n{}",
                self.process.id(),
                lines[lines.len().saturating_sub(12)..].join("\n")
            );
            return;
        }
        for forbidden in [TOKEN, OTHER_TOKEN, "panicked"] {
            assert!(
                !log.contains(forbidden),
                "the log holds {forbidden:?}:\n{log}"
            );
        }
    }
}
