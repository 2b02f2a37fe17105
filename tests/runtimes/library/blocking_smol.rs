//! Gives the async library the blocking one's shape. What is not async passes through by `Deref`.

use std::ops::Deref;
use std::os::unix::net::UnixStream;
use std::time::Duration;
use std::{io, thread};

use smol::Async;
use smol::future::block_on;
use wu_mcp_smol::{
    Action, Call, CallError, CallOptions, CallProgress, Config, Driver, Event, LoginError, Reply,
    ToolResult,
};

#[derive(Debug)]
pub struct Server(wu_mcp_smol::Server);

impl Server {
    pub fn bind(config: Config) -> io::Result<Self> {
        wu_mcp_smol::Server::bind(config).map(Self::drive)
    }

    pub fn share(config: Config) -> io::Result<Self> {
        wu_mcp_smol::Server::share(config).map(Self::drive)
    }

    fn drive((server, driver): (wu_mcp_smol::Server, Driver)) -> Self {
        thread::spawn(|| block_on(driver));
        Self(server)
    }

    pub fn wait_for_page(&self, timeout: Duration) -> Result<(), CallError> {
        block_on(self.0.wait_for_page(timeout))
    }

    pub fn call(&self, command: &str, params: &str) -> Result<Reply, CallError> {
        block_on(self.0.call(command, params))
    }

    pub fn call_with(
        &self,
        command: &str,
        params: &str,
        options: &CallOptions,
        on_progress: impl FnMut(CallProgress),
    ) -> Result<Reply, CallError> {
        block_on(self.0.call_with(command, params, options, on_progress))
    }

    pub fn run_command(&self, command: &str, params: &str) -> ToolResult {
        block_on(self.0.run_command(command, params))
    }

    pub fn next_event(&self) -> Option<Event> {
        block_on(self.0.next_event())
    }

    pub fn close(&self) {
        block_on(self.0.close());
    }
}

impl Deref for Server {
    type Target = wu_mcp_smol::Server;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

pub fn serve(server: &Server, stream: UnixStream) -> io::Result<()> {
    let stream = Async::new(stream)?;
    block_on(server.0.serve(&stream, &stream))
}

#[derive(Debug)]
pub struct Program(wu_mcp_smol::Page);

impl Program {
    pub fn connect<const N: usize>(
        config: Config,
        id: &str,
        actions: [Action; N],
    ) -> io::Result<Self> {
        let (page, driver) = wu_mcp_smol::Page::connect(config, id, actions)?;
        thread::spawn(|| block_on(driver));
        Ok(Self(page))
    }

    pub fn next_call(&self) -> Result<Option<Call>, LoginError> {
        block_on(self.0.next_call())
    }

    pub fn is_connected(&self) -> bool {
        self.0.is_connected()
    }

    pub fn close(&self) {
        block_on(self.0.close());
    }
}

pub fn wait_for_cancel(call: &Call) {
    block_on(call.wait_for_cancel());
}

#[test]
fn dropping_a_pages_driver_closes_the_page() {
    let config = Config::builder().insecure(true).port(0).build().unwrap();
    let (page, driver) = wu_mcp_smol::Page::connect(config, "device", []).unwrap();
    drop(driver);
    let next = block_on(smol::future::poll_once(page.next_call()));
    assert!(matches!(next, Some(Ok(None))));
}
