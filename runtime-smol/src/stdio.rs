//! The relay as a process: its environment, stdio and signals.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::{Arc, mpsc};
use std::{fmt, thread};

use async_signal::Signals;
use futures_lite::{FutureExt, StreamExt, future};
use smol::{LocalExecutor, Timer, channel};
use wu_mcp_core::{Config, ConfigError, Relay};
use wu_mcp_std::load_config;

use crate::client::Client;
use crate::hub::Job;
use crate::os::{self, STOP_SIGNALS, stdin, stdout};
use crate::{Driver, Server};

/// Serves MCP on stdio until the input ends or SIGINT or SIGTERM arrives, logging to stderr.
///
/// It blocks, and gives 0, or 2 for an invalid setting. Return the code from your own `main`.
pub fn main() -> ExitCode {
    main_with(load_config())
}

/// [`main`], with settings from elsewhere than this process's variables.
pub fn main_with(config: Result<Config, ConfigError>) -> ExitCode {
    let started =
        config.and_then(|config| Server::share(config).map_err(ConfigError::cannot_listen));
    let (code, problem) = match started.map(|(server, driver)| run(&Arc::new(server), driver)) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => (1, error.to_string()),
        Err(error) => (2, error.to_string()),
    };
    log(problem);
    ExitCode::from(code)
}

fn run(server: &Arc<Server>, driver: Driver) -> io::Result<()> {
    let mut signals = Signals::new(STOP_SIGNALS)?;

    // A full stderr blocks this thread alone.
    let (logging, logged) = mpsc::channel::<()>();
    let events = Arc::clone(server);
    thread::Builder::new()
        .name("wu-mcp-log".into())
        .spawn(move || {
            std::iter::from_fn(|| future::block_on(events.next_event())).for_each(log);
            drop(logging);
        })?;

    let _flags = os::keep_flags()?;
    let (end_input, input_end) = channel::bounded::<()>(1);
    let stop = || server.hub.order(Job::Stop);
    let executor = LocalExecutor::new();
    executor.spawn(driver).detach();
    let serving = executor.spawn(async {
        let input_end = async { Ok(_ = input_end.recv().await) };
        _ = Client::open(&server.hub)
            .serve(stdin(), stdout(), input_end, stop)
            .await;
    });
    let signalled = executor.spawn(async {
        signals.next().await;
        end_input.close();
        Timer::after(Relay::EXIT_GRACE).await;
    });
    let out_of_patience = executor.spawn(async {
        server
            .hub
            .wait_for(|state, _| state.has_stopped.then_some(()))
            .await;
        Timer::after(Relay::OUTPUT_GRACE).await;
    });
    smol::block_on(executor.run(async {
        serving.or(signalled).or(out_of_patience).await;
        server.close().await;
    }));
    _ = logged.recv_timeout(Relay::EXIT_GRACE);
    Ok(())
}

fn log(line: impl fmt::Display) {
    _ = io::stderr().write_all(format!("wu-mcp-server-smol: {line}\n").as_bytes());
}
