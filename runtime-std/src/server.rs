//! The library's one handle.

use std::fmt;
use std::io::{self, Read, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use wu_mcp_core::{
    CallError, CallOptions, CallProgress, Config, Event, PageInfo, PortState, Relay, Reply,
    ToolResult,
};

use crate::hub::{Hub, Update};
use crate::outlet::Sink;
use crate::{client, listener, timer};

/// A running relay. Share it between threads by reference or in an `Arc`; dropping it closes it.
#[doc(alias = "Puente")]
pub struct Server {
    pub(crate) hub: Arc<Hub>,
}

impl Server {
    /// Listens on the configured address. Fails where the port is taken.
    #[doc(alias = "ready")]
    pub fn bind(config: Config) -> io::Result<Self> {
        let server = Self::new(config)?;
        server.listen()?;
        Ok(server)
    }

    /// Like [`bind`](Self::bind), but where the port is taken it joins the relay that holds it, or
    /// keeps trying, and takes the port once it is free. [`port_state`](Self::port_state) says which.
    pub fn share(config: Config) -> io::Result<Self> {
        let server = Self::new(config)?;
        match server.listen() {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => {
                server.hub.with(|state, now| state.relay.share_port(now));
            }
            outcome => outcome?,
        }
        Ok(server)
    }

    fn new(config: Config) -> io::Result<Self> {
        let address = config.listen_address().to_socket_addrs()?.next();
        let hub = Hub::new(config, address.ok_or(io::ErrorKind::AddrNotAvailable)?)?;
        timer::start(&hub).map(|()| Self { hub })
    }

    fn listen(&self) -> io::Result<()> {
        self.hub.with(|state, _| listener::listen(&self.hub, state))
    }

    /// The address that pages dial.
    #[doc(alias = "address")]
    pub fn local_addr(&self) -> SocketAddr {
        self.hub.lock().address
    }

    /// Whether this relay holds the port, has joined its holder, or is kept from it.
    pub fn port_state(&self) -> PortState {
        self.hub.lock().relay.port_state()
    }

    /// Whether an authenticated page can be reached.
    #[doc(alias = "conectado")]
    pub fn is_connected(&self) -> bool {
        self.hub.lock().relay.is_connected()
    }

    /// Blocks until a page can be reached. After `timeout`, the error says why none can.
    pub fn wait_for_page(&self, timeout: Duration) -> Result<(), CallError> {
        let state = self.hub.wait_until(self.hub.lock(), timeout, |state| {
            state.relay.is_connected() || state.relay.port_state() == PortState::Closed
        });
        state.relay.check_connected()
    }

    /// The connected pages. The selected one is that of [`call`](Self::call).
    pub fn pages(&self) -> Vec<PageInfo> {
        self.hub.lock().relay.pages()
    }

    /// Chooses the page for [`call`](Self::call). Each MCP client has a choice of its own.
    pub fn select_page(&self, id: &str) -> Result<(), CallError> {
        self.hub.with(|state, now| state.relay.select_page(now, id))
    }

    /// Sends a bridge command, such as `execute_action`, and blocks until its outcome.
    /// `params` is a JSON object.
    #[doc(alias = "enviar")]
    pub fn call(&self, command: &str, params: &str) -> Result<Reply, CallError> {
        self.call_with(command, params, &CallOptions::new(), drop)
    }

    /// Like [`call`](Self::call), with [`CallOptions`]. `on_progress` gets the page's newest report
    /// each time it is free to, and a report that the outcome overtakes is skipped.
    pub fn call_with(
        &self,
        command: &str,
        params: &str,
        options: &CallOptions,
        mut on_progress: impl FnMut(CallProgress),
    ) -> Result<Reply, CallError> {
        let (caller, updates) = mpsc::sync_channel(2);
        let call = self.hub.with(|state, now| {
            let call = state.relay.call_with(now, command, params, options);
            call.inspect(|call| _ = state.callers.insert(*call, caller))
        })?;
        loop {
            match updates
                .recv()
                .expect("the relay gives each call an outcome")
            {
                Update::Outcome(outcome) => return outcome,
                Update::Progress => {
                    let progress = self.hub.lock().relay.poll_progress(call);
                    progress.into_iter().for_each(&mut on_progress);
                }
            }
        }
    }

    /// Like [`call`](Self::call), with the outcome as an MCP tool result.
    #[doc(alias = "createCommandRunner")]
    pub fn run_command(&self, command: &str, params: &str) -> ToolResult {
        ToolResult::new(command, &self.call(command, params))
    }

    /// Serves one MCP client, and blocks until its input has ended and every answer is written.
    ///
    /// Calls still in flight at the end of input are answered with an error. After a failed write
    /// it returns once the read in progress does. Any number of clients may be served at once.
    #[doc(alias = "createMcpServer", alias = "connect")]
    pub fn serve(&self, reader: impl Read, writer: impl Write + Send) -> io::Result<()> {
        client::serve(&self.hub, reader, writer, Sink::Unknown, &|| {})
    }

    /// Blocks until the next event, and gives `None` once the server has closed and none is left.
    /// The newest 64 are kept, so a slow logger never holds the relay up.
    #[doc(alias = "logger")]
    pub fn next_event(&self) -> Option<Event> {
        let mut event = None;
        drop(
            self.hub
                .wait_until(self.hub.lock(), Duration::MAX, |state| {
                    event = state.relay.poll_event();
                    event.is_some() || state.relay.is_finished()
                }),
        );
        event
    }

    /// For our own command line, and no part of the promised API: [`close`](Self::close), at a
    /// moment when that cuts off no other relay's call, or after `patience`.
    #[doc(hidden)]
    pub fn close_when_unneeded(&self, patience: Duration) {
        let end = self.hub.now() + patience;
        let wait = || {
            let mut state = self.hub.lock();
            while state.relay.has_peer_calls() && self.hub.now() < end {
                state = self.hub.wait_until(state, Relay::ACCEPT_RETRY, |_| false);
            }
            state
        };
        drop(wait());
        listener::stop_listening(&self.hub);
        let mut state = wait();
        state.relay.shut_down(self.hub.now());
        drop(self.hub.do_tasks(state));
        self.close();
    }

    /// Frees the port, fails pending calls and closes every socket. It blocks for half a second at
    /// most, after which the sockets that are left are cut.
    pub fn close(&self) {
        listener::stop_listening(&self.hub);
        self.hub.with(|state, now| state.relay.shut_down(now));
        drop(
            self.hub
                .wait_until(self.hub.lock(), Duration::MAX, |state| {
                    state.relay.is_finished()
                }),
        );
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.close();
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Server")
            .field(&self.hub.lock().relay)
            .finish()
    }
}
