//! The relay as a process: its environment, stdio and signals.

use std::error::Error;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::sync::{Arc, mpsc};
use std::{env, fmt};

use wu_mcp_core::{Config, ConfigError, Relay};

use crate::hub::spawn;
use crate::outlet::Sink;
use crate::{Server, client, os};

/// Reads the `WU_MCP_*` variables of this process.
#[doc(alias = "loadConfig")]
pub fn load_config() -> Result<Config, ConfigError> {
    Config::from_vars(
        |name| env::var_os(name).map(OsString::into_encoded_bytes),
        |path| io::read_to_string(File::open(path)?.take(1 << 20)),
    )
}

/// Serves MCP on stdio until the input ends or SIGINT or SIGTERM arrives, logging to stderr.
///
/// Gives 0, or 2 for an invalid setting. A thread may be left blocked on stdin, so return the code
/// from your own `main`.
pub fn main() -> ExitCode {
    main_with(load_config())
}

/// [`main`], with settings from elsewhere than this process's variables.
pub fn main_with(config: Result<Config, ConfigError>) -> ExitCode {
    let started =
        config.and_then(|config| Server::share(config).map_err(ConfigError::cannot_listen));
    match started.map(|server| run(&Arc::new(server))) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            log(error);
            ExitCode::FAILURE
        }
        Err(error) => {
            log(error);
            ExitCode::from(2)
        }
    }
}

#[derive(PartialEq)]
enum Notice {
    Signal,
    ClientLeft,
    Written,
}

fn run(server: &Arc<Server>) -> Result<(), Box<dyn Error>> {
    let (notify, notices) = mpsc::channel();
    let on_signal = notify.clone();
    ctrlc::set_handler(move || _ = on_signal.send(Notice::Signal))?;

    let (hub, on_leaving) = (Arc::clone(&server.hub), notify.clone());
    spawn("stdin", move || {
        let on_leaving = || _ = on_leaving.send(Notice::ClientLeft);
        let (stdin, stdout) = os::stdio();
        _ = client::serve(&hub, stdin, stdout, Sink::Stdout, &on_leaving);
        on_leaving();
    })?;

    // A full stderr blocks this thread alone.
    let (logging, logged) = mpsc::channel::<()>();
    let events = Arc::clone(server);
    spawn("log", move || {
        std::iter::from_fn(|| events.next_event()).for_each(log);
        drop(logging);
    })?;

    let cause = notices.recv()?;
    server.close();

    let hub = Arc::clone(&server.hub);
    spawn("flush", move || {
        client::wait_until_written(&hub);
        _ = notify.send(Notice::Written);
    })?;
    let grace = if cause == Notice::Signal {
        Relay::EXIT_GRACE
    } else {
        Relay::OUTPUT_GRACE
    };
    while notices.recv_timeout(grace) == Ok(Notice::ClientLeft) {}
    _ = logged.recv_timeout(Relay::EXIT_GRACE);
    Ok(())
}

fn log(line: impl fmt::Display) {
    _ = io::stderr().write_all(format!("wu-mcp-server: {line}\n").as_bytes());
}
