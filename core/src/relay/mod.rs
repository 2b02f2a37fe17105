//! The relay's public machine, which joins the link to the MCP sessions.

mod own_page;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;
use core::net::IpAddr;
use core::time::Duration;

pub use self::own_page::OwnPage;
use crate::link::{ClientLink, Delivery, Link, PageResult};
use crate::mcp::{DirectCalls, Session, warning_on_omitted};
use crate::page::Responder;
use crate::{
    CallError, CallId, CallOptions, CallProgress, ClientId, Config, Event, EventKind, FileError,
    FileRequest, Incoming, Outgoing, PageInfo, PortState, Refusal, Reply, SocketId, Task, Upgrade,
};

/// The caller of direct calls. MCP clients count from 1.
const HOST: ClientId = ClientId(0);

/// Makes every decision of the relay, and does no I/O.
///
/// Tell it what happened with `handle_*`, then do what [`poll_task`](Self::poll_task) gives. `now`
/// is the time since any fixed moment, on a clock that does not go back. Any order of calls is
/// legal, and an id that is stale does nothing.
///
/// | For | In | Out |
/// |---|---|---|
/// | Sockets | [`handle_accept`](Self::handle_accept), [`handle_upgrade`](Self::handle_upgrade), [`handle_traffic`](Self::handle_traffic), [`handle_message`](Self::handle_message), [`handle_disconnect`](Self::handle_disconnect) | [`poll_frame`](Self::poll_frame) |
/// | MCP clients | [`open_client`](Self::open_client), [`handle_input`](Self::handle_input), [`handle_input_end`](Self::handle_input_end), [`close_client`](Self::close_client) | [`poll_output`](Self::poll_output) or [`read_output`](Self::read_output) |
/// | Direct calls | [`call`](Self::call), [`call_with`](Self::call_with), [`cancel`](Self::cancel), [`select_page`](Self::select_page) | [`poll_outcome`](Self::poll_outcome), [`poll_progress`](Self::poll_progress) |
/// | Time | [`handle_timeout`](Self::handle_timeout) | [`poll_timeout`](Self::poll_timeout) |
/// | The port | [`handle_listening`](Self::handle_listening), [`share_port`](Self::share_port), [`handle_port_taken`](Self::handle_port_taken), [`handle_dialed`](Self::handle_dialed), [`shut_down`](Self::shut_down) | [`port_state`](Self::port_state) |
/// | A page of its own | [`with_page`](Self::with_page) | [`own_page`](Self::own_page) |
/// | The log | | [`poll_event`](Self::poll_event) |
pub struct Relay {
    link: Link,
    /// Boxed, since the map sets aside room for eleven.
    sessions: BTreeMap<ClientId, Box<Session>>,
    last_client: u64,
    direct_calls: DirectCalls,
    own_page: Option<Box<Responder>>,
}

/// For our own runtimes, and no part of the promised API.
#[doc(hidden)]
impl Relay {
    /// How long a process whose input has ended should stay for a client that is slow to read its
    /// last answers.
    pub const OUTPUT_GRACE: Duration = Duration::from_secs(10);

    /// How long it should stay for its log, and after a signal for its answers too.
    pub const EXIT_GRACE: Duration = Duration::from_millis(200);

    /// How long to rest after `accept` has failed, as it does when file descriptors run out.
    pub const ACCEPT_RETRY: Duration = Duration::from_millis(50);

    /// Whether ending now would cut off another relay's call.
    pub fn has_peer_calls(&self) -> bool {
        self.link.has_peer_calls()
    }
}

impl Relay {
    /// A relay that takes itself for the port's holder. `seed` must be secret and freshly random,
    /// since the login's nonces come from it.
    pub fn new(config: Config, seed: [u8; 32]) -> Self {
        let warning = warning_on_omitted(&config);
        let mut link = Link::new(config, seed);
        if let Some(warning) = warning {
            link.context_mut().report(EventKind::Setting, warning);
        }
        Self {
            link,
            sessions: BTreeMap::new(),
            last_client: HOST.0,
            direct_calls: DirectCalls::default(),
            own_page: None,
        }
    }

    /// The settings.
    pub fn config(&self) -> &Config {
        self.link.context().config()
    }

    /// The next thing to do. Take tasks until there is none, after each call that changes the relay.
    pub fn poll_task(&mut self) -> Option<Task> {
        self.link.context_mut().poll_task()
    }

    /// The next event for the log. The newest 64 are kept.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.link.context_mut().poll_event()
    }

    /// When to call [`handle_timeout`](Self::handle_timeout). Asking is cheap.
    pub fn poll_timeout(&self) -> Option<Duration> {
        self.link.context().timers().wake_at()
    }

    /// Acts on every deadline that has passed. Calling it early does no harm.
    pub fn handle_timeout(&mut self, now: Duration) {
        self.step(now, |relay| {
            let sessions = &mut relay.sessions;
            relay.link.handle_timeout(|timer, link| {
                if let Some(session) = sessions.get_mut(&link.client()) {
                    serve(session, link, |session, link| {
                        session.handle_timer(timer, link)
                    });
                }
            });
            sessions
                .values_mut()
                .for_each(|session| session.shrink_output());
        });
    }

    /// A TCP connection has arrived. Its time to log in starts now.
    pub fn handle_accept(&mut self, now: Duration, from: IpAddr) -> SocketId {
        self.step(now, |relay| relay.link.handle_accept(from))
    }

    /// Gives the verdict on a connection's HTTP request. On `Ok`, finish the WebSocket handshake
    /// before sending any frame. A connection that skips this is refused.
    pub fn handle_upgrade(
        &mut self,
        now: Duration,
        socket: SocketId,
        upgrade: &Upgrade,
    ) -> Result<(), Refusal> {
        self.step(now, |relay| relay.link.handle_upgrade(socket, upgrade))
    }

    /// The size to set as the WebSocket library's frame and message limit, once the socket is
    /// upgraded or dialed. No frame that the relay sends there is larger.
    pub fn message_limit(&self, socket: SocketId) -> usize {
        self.link.message_limit(socket)
    }

    /// Raw bytes have arrived. Reporting them is optional: it stops a stranger early, and keeps a
    /// page alive while its large message is on the way.
    pub fn handle_traffic(&mut self, now: Duration, socket: SocketId, bytes: usize) {
        self.step(now, |relay| relay.link.handle_traffic(socket, bytes));
    }

    /// A WebSocket message has arrived, or has failed to.
    pub fn handle_message(&mut self, now: Duration, socket: SocketId, message: Incoming<'_>) {
        self.step(now, |relay| {
            let delivery = relay.link.handle_message(socket, message);
            relay.take_delivery(delivery);
        });
    }

    /// The connection has ended or failed, or the dial has. The relay forgets the socket.
    pub fn handle_disconnect(&mut self, now: Duration, socket: SocketId) {
        self.step(now, |relay| relay.link.handle_disconnect(socket));
    }

    /// What [`Task::Read`] asks for, or nothing if its call has ended since.
    pub fn file_request(&self, call: CallId) -> Option<FileRequest> {
        self.link.file_request(call).cloned()
    }

    /// Reports the outcome of [`Task::Read`].
    pub fn handle_file(
        &mut self,
        now: Duration,
        call: CallId,
        content: Result<Vec<u8>, FileError>,
    ) {
        self.step(now, |relay| {
            let (client, request) = relay.link.finish_read(call)?;
            relay.with_session(client, |session, link| {
                session.handle_file(call, &request, content, link)
            })
        });
    }

    /// The socket's next frame. Take frames only as fast as the socket takes them: what stays here
    /// is bounded.
    pub fn poll_frame(&mut self, socket: SocketId) -> Option<Outgoing> {
        self.link.poll_frame(socket)
    }

    /// Starts an MCP session.
    #[doc(alias = "createMcpServer")]
    pub fn open_client(&mut self) -> ClientId {
        self.last_client += 1;
        let client = ClientId(self.last_client);
        self.sessions.insert(
            client,
            Session::new(&mut self.link.for_client(client)).into(),
        );
        client
    }

    /// Takes a client's bytes, cut anywhere, and gives how many it took.
    ///
    /// That is all of them, unless the client has left too much output unread. Then offer the rest
    /// again at [`Task::ResumeInput`], and read no more until it is taken.
    #[must_use = "bytes that were not taken must be offered again"]
    pub fn handle_input(&mut self, now: Duration, client: ClientId, bytes: &[u8]) -> usize {
        self.step(now, |relay| {
            relay.with_session(client, |session, link| session.handle_input(bytes, link))
        })
        .unwrap_or(bytes.len())
    }

    /// The client's input has ended. Its calls in flight are cancelled and answered with an error,
    /// so after one more [`poll_output`](Self::poll_output) it has had everything.
    pub fn handle_input_end(&mut self, now: Duration, client: ClientId) {
        self.step(now, |relay| {
            relay.with_session(client, Session::handle_input_end)
        });
    }

    /// Appends the whole lines that wait for the client, and says whether there were any. Given an
    /// empty buffer it copies nothing. Take output only as fast as the client reads it.
    pub fn poll_output(&mut self, client: ClientId, buffer: &mut Vec<u8>) -> bool {
        let before = buffer.len();
        if let Some(session) = self.sessions.get_mut(&client) {
            session.read_output(&mut self.link.for_client(client), |output| {
                output.take_all(buffer)
            });
        }
        buffer.len() > before
    }

    /// Like [`poll_output`](Self::poll_output), for a device with little memory: fills `buffer`
    /// with the next bytes, cut anywhere, and gives how many. The tool list is then never in memory
    /// whole. Read until it gives 0.
    pub fn read_output(&mut self, client: ClientId, buffer: &mut [u8]) -> usize {
        self.sessions.get_mut(&client).map_or(0, |session| {
            session.read_output(&mut self.link.for_client(client), |output| {
                output.take_some(buffer.len(), |piece| {
                    buffer[..piece.len()].copy_from_slice(piece)
                })
            })
        })
    }

    /// Forgets a client, with its unread output, and cancels its calls.
    pub fn close_client(&mut self, now: Duration, client: ClientId) {
        self.step(now, |relay| {
            relay
                .sessions
                .remove(&client)
                .map(|s| s.close(&mut relay.link.for_client(client)))
        });
    }

    /// Sends a bridge command, such as `execute_action`, with no MCP involved. `params` is a JSON
    /// object, and is not checked against any tool's schema.
    ///
    /// The page has [`Config::timeout`] to answer, and on top of that the time for which the command
    /// is to wait, such as the `timeout` of `wait_for`: 10 minutes in all at most.
    ///
    /// Unless it fails here or is cancelled, [`poll_outcome`](Self::poll_outcome) gives exactly one
    /// outcome for it.
    #[doc(alias = "enviar")]
    pub fn call(
        &mut self,
        now: Duration,
        command: &str,
        params: &str,
    ) -> Result<CallId, CallError> {
        self.call_with(now, command, params, &CallOptions::new())
    }

    /// Like [`call`](Self::call), with a time-out of its own, or settling as in the agent profile.
    pub fn call_with(
        &mut self,
        now: Duration,
        command: &str,
        params: &str,
        options: &CallOptions,
    ) -> Result<CallId, CallError> {
        self.step(now, |relay| {
            let link = &mut relay.link.for_client(HOST);
            relay.direct_calls.start(command, params, options, link)
        })
    }

    /// Gives up a direct call, and asks the page to stop. That never proves that it did.
    pub fn cancel(&mut self, now: Duration, call: CallId) {
        self.step(now, |relay| {
            relay
                .direct_calls
                .cancel(call, &mut relay.link.for_client(HOST))
        });
    }

    /// Takes the page's newest report on a direct call, of which [`Task::Progress`] tells. A report
    /// replaces one that has not been taken, and none is kept once the call has finished.
    pub fn poll_progress(&mut self, call: CallId) -> Option<CallProgress> {
        self.direct_calls.poll_progress(call)
    }

    /// The next direct call that has finished.
    pub fn poll_outcome(&mut self) -> Option<(CallId, Result<Reply, CallError>)> {
        self.direct_calls.poll_outcome()
    }

    /// Whether an authenticated page can be reached.
    #[doc(alias = "conectado")]
    pub fn is_connected(&self) -> bool {
        self.link.router().is_connected()
    }

    /// Like [`is_connected`](Self::is_connected), with the reason and the remedy where it is not.
    pub fn check_connected(&self) -> Result<(), CallError> {
        self.link.router().check_connected()
    }

    /// The connected pages. The selected one is that of direct calls.
    pub fn pages(&self) -> Vec<PageInfo> {
        self.link.pages(HOST)
    }

    /// Chooses the page for direct calls. Each MCP client has a choice of its own.
    pub fn select_page(&mut self, now: Duration, id: &str) -> Result<(), CallError> {
        self.step(now, |relay| relay.link.for_client(HOST).select_page(id))
    }

    /// The loop listens on this port, which differs from the configured one where that is 0.
    ///
    /// A relay that shares the port needs this. Any other names the configured port in its errors
    /// without it, and counts its wait for an open tab from the first `now` that it is given.
    pub fn handle_listening(&mut self, now: Duration, port: u16) {
        self.step(now, |relay| relay.link.handle_listening(port));
    }

    /// Another program has the [twin address](Config::twin_address). This only warns.
    pub fn handle_twin_taken(&mut self, now: Duration) {
        self.step(now, |relay| relay.link.handle_twin_taken());
    }

    /// Call this on a new relay that does not hold the port. From then on it asks, by
    /// [`Task::Listen`] and [`Task::Dial`], to take the port or to join its holder.
    pub fn share_port(&mut self, now: Duration) {
        self.step(now, |relay| relay.link.share_port());
    }

    /// [`Task::Listen`] has failed.
    pub fn handle_port_taken(&mut self, now: Duration) {
        self.step(now, |relay| relay.link.handle_port_taken());
    }

    /// The WebSocket of a [`Task::Dial`] is open.
    pub fn handle_dialed(&mut self, now: Duration, socket: SocketId) {
        self.step(now, |relay| relay.link.handle_dialed(socket));
    }

    /// How the relay stands with its port.
    pub fn port_state(&self) -> PortState {
        self.link.port_state()
    }

    /// Fails every call and closes every socket. Stop listening first, so that a peer finds the
    /// port free. Then run the loop until [`is_finished`](Self::is_finished): at most half a second.
    pub fn shut_down(&mut self, now: Duration) {
        self.step(now, |relay| {
            relay.with_each_session(Session::end_subscriptions);
            relay.link.shut_down();
        });
    }

    /// Whether the relay has shut down and no socket is left. Clients may still have output.
    pub fn is_finished(&self) -> bool {
        self.link.is_finished()
    }

    /// Runs one input, then carries what it changed in the link over to the clients.
    fn step<T>(&mut self, now: Duration, input: impl FnOnce(&mut Self) -> T) -> T {
        self.link.advance(now);
        let value = input(self);
        loop {
            while self.link.settle() {
                self.direct_calls
                    .handle_pages_changed(&self.link.for_client(HOST));
                self.with_each_session(Session::handle_pages_changed);
            }
            let Some((client, call, error)) = self.link.poll_failure() else {
                return value;
            };
            self.deliver(client, call, Err(error));
        }
    }

    fn take_delivery(&mut self, delivery: Option<Delivery<'_>>) {
        match delivery {
            Some(Delivery::Outcome(client, call, outcome)) => self.deliver(client, call, outcome),
            Some(Delivery::Progress(HOST, call, progress)) => {
                let link = &mut self.link.for_client(HOST);
                self.direct_calls.handle_progress(call, &progress, link);
            }
            Some(Delivery::Progress(client, call, progress)) => {
                self.with_session(client, |session, link| {
                    session.handle_progress(call, &progress, link)
                });
            }
            None => {}
        }
    }

    fn deliver(
        &mut self,
        client: ClientId,
        call: CallId,
        outcome: Result<PageResult<'_>, CallError>,
    ) {
        if client != HOST {
            self.with_session(client, |session, link| {
                session.handle_outcome(call, outcome, link)
            });
        } else {
            let link = &mut self.link.for_client(HOST);
            self.direct_calls.handle_outcome(call, outcome, link);
        }
    }

    fn with_each_session(&mut self, act: fn(&mut Session, &mut ClientLink<'_>)) {
        for (client, session) in &mut self.sessions {
            serve(session, self.link.for_client(*client), act);
        }
    }

    fn with_session<T>(
        &mut self,
        client: ClientId,
        act: impl FnOnce(&mut Session, &mut ClientLink<'_>) -> T,
    ) -> Option<T> {
        Some(serve(
            self.sessions.get_mut(&client)?,
            self.link.for_client(client),
            act,
        ))
    }

    /// For a socket's own bytes, which are no frames of the relay's.
    #[cfg(feature = "websocket")]
    pub(crate) fn ask_to_send(&mut self, socket: SocketId) {
        self.link.context_mut().schedule(Task::Send(socket));
    }

    #[cfg(feature = "websocket")]
    pub(crate) fn ask_to_cut(&mut self, now: Duration, socket: SocketId) {
        self.handle_disconnect(now, socket);
        self.link.context_mut().schedule(Task::Cut(socket));
    }
}

fn serve<T>(
    session: &mut Session,
    mut link: ClientLink<'_>,
    act: impl FnOnce(&mut Session, &mut ClientLink<'_>) -> T,
) -> T {
    let value = act(session, &mut link);
    if session.has_output() {
        link.announce_output();
    }
    value
}

impl fmt::Debug for Relay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Relay")
            .field("port", &self.port_state())
            .field("clients", &self.sessions.len())
            .field("direct_calls", &self.direct_calls.count())
            .field("link", &self.link)
            .finish()
    }
}
