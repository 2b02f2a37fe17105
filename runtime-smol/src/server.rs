//! The library's one handle.

use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, future, io};

use futures_lite::{AsyncRead, AsyncWrite, FutureExt};
use smol::{Timer, channel};
use wu_mcp_core::{
    CallError, CallId, CallOptions, CallProgress, Config, Event, PageInfo, PortState, Reply,
    ToolResult,
};

use crate::client::Client;
use crate::driver::Driver;
use crate::hub::{Hub, Job, Update};
use crate::listener;

/// A running relay. Share it between tasks by reference or in an `Arc`. Dropping it has its
/// [`Driver`] close it.
#[doc(alias = "Puente")]
pub struct Server {
    pub(crate) hub: Arc<Hub>,
}

impl Server {
    /// Listens on the configured address. Fails where the port is taken.
    ///
    /// It blocks only where the host is a name that must be looked up.
    #[doc(alias = "ready")]
    pub fn bind(config: Config) -> io::Result<(Self, Driver)> {
        Self::start(config, false)
    }

    /// Like [`bind`](Self::bind), but where the port is taken it joins the relay that holds it, or
    /// keeps trying, and takes the port once it is free. [`port_state`](Self::port_state) says which.
    pub fn share(config: Config) -> io::Result<(Self, Driver)> {
        Self::start(config, true)
    }

    fn start(config: Config, may_share: bool) -> io::Result<(Self, Driver)> {
        let address = config.listen_address().to_socket_addrs()?.next();
        let (hub, jobs) = Hub::new(config, address.ok_or(io::ErrorKind::AddrNotAvailable)?)?;
        let listeners = match listener::listen(&hub) {
            Err(error) if may_share && error.kind() == io::ErrorKind::AddrInUse => {
                hub.with(|state, now| state.relay.share_port(now));
                Vec::new()
            }
            outcome => outcome?,
        };
        let driver = Driver::new(&hub, jobs, listeners);
        Ok((Self { hub }, driver))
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

    /// Waits until a page can be reached. After `timeout`, the error says why none can.
    pub async fn wait_for_page(&self, timeout: Duration) -> Result<(), CallError> {
        let settled = self.hub.wait_for(|state, _| {
            (state.relay.is_connected() || state.relay.port_state() == PortState::Closed)
                .then_some(())
        });
        settled.or(async { _ = Timer::after(timeout).await }).await;
        self.hub.lock().relay.check_connected()
    }

    /// The connected pages. The selected one is that of [`call`](Self::call).
    pub fn pages(&self) -> Vec<PageInfo> {
        self.hub.lock().relay.pages()
    }

    /// Chooses the page for [`call`](Self::call). Each MCP client has a choice of its own.
    pub fn select_page(&self, id: &str) -> Result<(), CallError> {
        self.hub.with(|state, now| state.relay.select_page(now, id))
    }

    /// Sends a bridge command, such as `execute_action`, and gives its outcome. `params` is a JSON
    /// object. Dropping the future cancels the call.
    #[doc(alias = "enviar")]
    pub async fn call(&self, command: &str, params: &str) -> Result<Reply, CallError> {
        self.call_with(command, params, &CallOptions::new(), drop)
            .await
    }

    /// Like [`call`](Self::call), with [`CallOptions`]. `on_progress` gets the page's newest report
    /// each time it is free to, and a report that the outcome overtakes is skipped.
    pub async fn call_with(
        &self,
        command: &str,
        params: &str,
        options: &CallOptions,
        mut on_progress: impl FnMut(CallProgress),
    ) -> Result<Reply, CallError> {
        let (caller, updates) = channel::bounded(2);
        let call = self.hub.with(|state, now| {
            let call = state.relay.call_with(now, command, params, options);
            call.inspect(|call| _ = state.callers.insert(*call, caller))
        })?;
        let _cancel = CancelOnDrop(&self.hub, call);
        loop {
            let update = updates.recv().await;
            match update.expect("the relay gives each call an outcome") {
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
    pub async fn run_command(&self, command: &str, params: &str) -> ToolResult {
        ToolResult::new(command, &self.call(command, params).await)
    }

    /// Serves one MCP client, until its input has ended and every answer is written.
    ///
    /// Calls still in flight at the end of input are answered with an error. Dropping the future
    /// cancels them. Any number of clients may be served at once.
    #[doc(alias = "createMcpServer", alias = "connect")]
    pub async fn serve(
        &self,
        reader: impl AsyncRead + Unpin,
        writer: impl AsyncWrite + Unpin,
    ) -> io::Result<()> {
        Client::open(&self.hub)
            .serve(reader, writer, future::pending(), || {})
            .await
    }

    /// The next event, or `None` once the server has closed and none is left. The newest 64 are
    /// kept, so a slow logger never holds the relay up.
    #[doc(alias = "logger")]
    pub async fn next_event(&self) -> Option<Event> {
        self.hub
            .wait_for(|state, _| {
                let event = state.relay.poll_event();
                (event.is_some() || state.has_stopped).then_some(event)
            })
            .await
    }

    /// Frees the port, fails pending calls and closes every socket. It takes half a second at most,
    /// after which the sockets that are left are cut. The driver must be running.
    pub async fn close(&self) {
        self.hub.order(Job::Stop);
        self.hub
            .wait_for(|state, _| state.has_stopped.then_some(()))
            .await;
    }
}

struct CancelOnDrop<'a>(&'a Hub, CallId);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.with(|state, now| {
            state.callers.remove(&self.1);
            state.relay.cancel(now, self.1);
        });
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.hub.order(Job::Stop);
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Server")
            .field(&self.hub.lock().relay)
            .finish()
    }
}
