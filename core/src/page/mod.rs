//! The other end of the link: a program in the page's place.
//!
//! [`Page`] dials, logs in and watches the link. `responder` has all that follows a login, and also
//! serves a relay's own page.

mod action;
mod outbox;
mod responder;

use alloc::boxed::Box;
use alloc::string::String;
use core::time::Duration;
use core::{fmt, mem};

pub(crate) use self::action::Declaration;
pub use self::action::{Action, ActionCall, ActionCallId};
pub(crate) use self::responder::Responder;
use crate::json::{Array, IntoJson, Json, object};
use crate::link::{ACTIONS_ONLY_FEATURE, Close, Random, STAND_IN_ORIGIN};
use crate::{
    Config, ConfigError, Incoming, Login, LoginError, LoginStep, Outgoing, PROGRAM_ORIGIN, Refusal,
    SocketId,
};

const FEATURES: [&str; 7] = [
    "cancel",
    "progress",
    "ping",
    "actions",
    "agent",
    "ask",
    ACTIONS_ONLY_FEATURE,
];
const FIRST_RETRY: Duration = Duration::from_millis(100);
/// A new relay waits a little longer than this for its first page.
const SLOWEST_RETRY: Duration = Duration::from_secs(2);
const RETRY_WHEN_FULL: Duration = Duration::from_secs(5);
/// From the dial to the end of the login.
const LOGIN_PATIENCE: Duration = Duration::from_secs(10);
const HEARTBEAT: Duration = Duration::from_secs(15);
const CLOSE_GRACE: Duration = Duration::from_millis(500);

/// A program as a relay's page: it offers actions to an agent, and does no I/O.
///
/// It is driven like a [`Relay`](crate::Relay). Tell it what happened, take calls from
/// [`poll_call`](Self::poll_call), and then do what [`poll_task`](Self::poll_task) gives. It logs
/// in, answers pings, asks the relay before each start, and dials again when the link breaks. Any
/// order of calls is legal, and an id that is stale does nothing.
///
/// | For | In | Out |
/// |---|---|---|
/// | Calls | [`answer`](Self::answer), [`report_progress`](Self::report_progress) | [`poll_call`](Self::poll_call), [`poll_cancel`](Self::poll_cancel) |
/// | The socket | [`handle_dialed`](Self::handle_dialed), [`handle_refusal`](Self::handle_refusal), [`handle_message`](Self::handle_message), [`handle_disconnect`](Self::handle_disconnect) | [`poll_frame`](Self::poll_frame) |
/// | Time | [`handle_timeout`](Self::handle_timeout) | [`poll_timeout`](Self::poll_timeout) |
/// | The end | [`shut_down`](Self::shut_down) | [`is_finished`](Self::is_finished), [`error`](Self::error) |
///
/// With the feature `websocket`, a `PageConnection` does the socket's part from bytes.
pub struct Page {
    config: Config,
    random: Random,
    responder: Responder,
    stage: Stage,
    /// When the stage ends. For an open link, the next heartbeat.
    deadline: Duration,
    /// The newest dial.
    socket: SocketId,
    retry: Duration,
    origin: &'static str,
    /// The id that the last relay gave, which differs where another page had the declared one.
    given_id: Option<String>,
    /// A ping or a close, which goes after the other frames.
    control: Option<Outgoing>,
    to_cut: Option<SocketId>,
    is_dial_announced: bool,
    is_send_announced: bool,
}

enum Stage {
    Resting,
    Dialing,
    /// With no login where there is no token.
    LoggingIn(Option<Box<Login>>),
    Open {
        owes_sign_of_life: bool,
    },
    Closing,
    Finished(Option<LoginError>),
}

/// Something for a page's loop to do, from [`Page::poll_task`].
///
/// A loop may ignore a task that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PageTask {
    /// Open a WebSocket to [`Page::address`], with [`Page::origin`] as its `Origin` header. Report
    /// with [`Page::handle_dialed`], [`Page::handle_refusal`] or [`Page::handle_disconnect`].
    Dial(SocketId),
    /// [`Page::poll_frame`] has frames. Take them until there is none.
    Send(SocketId),
    /// Drop this connection now. The page has forgotten it.
    Cut(SocketId),
}

impl Page {
    /// A page that dials at its first [`handle_timeout`](Self::handle_timeout), which is due at once.
    ///
    /// `config` gives the relay's token, host and port, and the page's limits. `seed` must be secret
    /// and freshly random. `id` names the page to agents: 1 to 64 characters of `[A-Za-z0-9_-]`.
    pub fn new(
        config: Config,
        seed: [u8; 32],
        id: &str,
        actions: impl IntoIterator<Item = Action>,
    ) -> Result<Self, ConfigError> {
        Ok(Self {
            responder: Responder::new(&config, Declaration::new(id, actions)?),
            config,
            random: Random::new(seed),
            stage: Stage::Resting,
            deadline: Duration::ZERO,
            socket: SocketId(0),
            retry: FIRST_RETRY,
            origin: PROGRAM_ORIGIN,
            given_id: None,
            control: None,
            to_cut: None,
            is_dial_announced: false,
            is_send_announced: false,
        })
    }

    /// The settings. [`Config::max_payload`] is the message limit to give a WebSocket library.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The relay's host and port, such as `127.0.0.1:19100`.
    pub fn address(&self) -> String {
        self.config.page_address(self.config.port())
    }

    /// The `Origin` header for the current dial.
    pub fn origin(&self) -> &'static str {
        self.origin
    }

    /// The next call to start. Ask only when you can start it at once: the relay has just said that
    /// it is still wanted. Ask again after each message, and after frames have been taken.
    pub fn poll_call(&mut self, now: Duration) -> Option<ActionCall> {
        self.responder.poll_call(now)
    }

    /// Ends a call with its result as JSON text, or with the reason why it failed. A result that is
    /// not JSON, or is over the relay's limit, reaches the agent as an error that says so.
    pub fn answer(&mut self, call: ActionCallId, outcome: Result<&str, &str>) {
        self.responder.answer(call, outcome);
    }

    /// Tells how far a call has come, which also starts its time-out again. `done` should rise. A
    /// report is dropped while much is unsent.
    pub fn report_progress(
        &mut self,
        call: ActionCallId,
        done: f64,
        total: Option<f64>,
        message: Option<&str>,
    ) {
        self.responder.report_progress(call, done, total, message);
    }

    /// The next started call that is no longer wanted: it was cancelled, it timed out, or the link
    /// broke. It needs no answer. The newest `max_calls` are kept.
    pub fn poll_cancel(&mut self) -> Option<ActionCallId> {
        self.responder.poll_cancel()
    }

    /// Whether a call is neither answered nor cancelled.
    pub fn is_wanted(&self, call: ActionCallId) -> bool {
        self.responder.is_wanted(call)
    }

    /// The next thing to do. Take tasks until there is none, after each call that changes the page.
    pub fn poll_task(&mut self) -> Option<PageTask> {
        if let Some(socket) = self.to_cut.take() {
            return Some(PageTask::Cut(socket));
        }
        if matches!(self.stage, Stage::Dialing) && !mem::replace(&mut self.is_dial_announced, true)
        {
            return Some(PageTask::Dial(self.socket));
        }
        let has_frames = self.responder.has_frames() || self.control.is_some();
        (has_frames && !mem::replace(&mut self.is_send_announced, true))
            .then_some(PageTask::Send(self.socket))
    }

    /// When to call [`handle_timeout`](Self::handle_timeout).
    pub fn poll_timeout(&self) -> Option<Duration> {
        (!self.is_finished()).then_some(self.deadline)
    }

    /// Acts on the deadline, if it has passed.
    pub fn handle_timeout(&mut self, now: Duration) {
        match self.stage {
            _ if now < self.deadline => {}
            Stage::Resting => {
                self.socket.0 += 1;
                self.is_dial_announced = false;
                self.enter(Stage::Dialing, now, LOGIN_PATIENCE);
            }
            Stage::Open {
                owes_sign_of_life: false,
            } => {
                self.control = Some(Outgoing::Ping);
                let owes_sign_of_life = true;
                self.enter(Stage::Open { owes_sign_of_life }, now, HEARTBEAT);
            }
            Stage::Finished(_) => {}
            _ => self.lose_link(now),
        }
    }

    /// The WebSocket of a [`PageTask::Dial`] is open.
    pub fn handle_dialed(&mut self, _now: Duration, socket: SocketId) {
        if socket != self.socket || !matches!(self.stage, Stage::Dialing) {
            return;
        }
        let id = (self.given_id.as_deref()).unwrap_or(self.responder.page_id());
        let login = self.config.token().map(|token| {
            let login = Login::new(token, self.random.draw());
            Box::new(login.page_id(id).features(&FEATURES))
        });
        let open_hello = object! {
            "type": "auth_hello", "version": 2, "pageId": id, "features": Array(FEATURES),
        };
        let hello = (login.as_deref()).map_or_else(|| open_hello.into_text(), Login::hello);
        self.responder.send(hello);
        self.stage = Stage::LoggingIn(login);
    }

    /// The upgrade was answered with this HTTP status, and no WebSocket.
    pub fn handle_refusal(&mut self, now: Duration, socket: SocketId, status: u16) {
        if socket != self.socket || !matches!(self.stage, Stage::Dialing) {
            return;
        }
        let may_be_older = status == Refusal::FORBIDDEN.status() && self.origin == PROGRAM_ORIGIN;
        self.lose_link(now);
        if may_be_older {
            (self.origin, self.deadline) = (STAND_IN_ORIGIN, now);
        }
    }

    /// A WebSocket message has arrived, or has failed to.
    pub fn handle_message(&mut self, now: Duration, socket: SocketId, message: Incoming<'_>) {
        if !self.has_link(socket) {
            return;
        }
        self.note_traffic(socket);
        match message {
            Incoming::Text(text) if text.len() <= self.config.max_payload() => {
                self.take_text(now, text)
            }
            Incoming::Pong => {}
            Incoming::Close(Some(code)) => self.take_close(now, code),
            _ => self.lose_link(now),
        }
    }

    /// The connection has ended or failed, or the dial has.
    pub fn handle_disconnect(&mut self, now: Duration, socket: SocketId) {
        if self.has_link(socket) {
            self.lose_link(now);
        }
    }

    /// The socket's next frame. Take frames only as fast as the socket takes them: what stays here
    /// is bounded.
    pub fn poll_frame(&mut self, socket: SocketId) -> Option<Outgoing> {
        if socket != self.socket {
            return None;
        }
        let frame = self.responder.poll_frame().map(Outgoing::Text);
        let frame = frame.or_else(|| self.control.take());
        self.is_send_announced &= self.responder.has_frames() || self.control.is_some();
        frame
    }

    /// Whether a relay has let the page in, and the link still stands.
    pub fn is_connected(&self) -> bool {
        matches!(self.stage, Stage::Open { .. })
    }

    /// Cancels every call, and says goodbye after the answers already given. Then run the loop
    /// until [`is_finished`](Self::is_finished): at most half a second.
    pub fn shut_down(&mut self, now: Duration) {
        match self.stage {
            Stage::Open { .. } => {
                self.responder.cancel_all();
                let Close(code, reason) = Close::NORMAL;
                self.control = Some(Outgoing::Close { code, reason });
                self.enter(Stage::Closing, now, CLOSE_GRACE);
            }
            Stage::Dialing | Stage::LoggingIn(_) => self.finish(None),
            Stage::Resting => self.stage = Stage::Finished(None),
            Stage::Closing | Stage::Finished(_) => {}
        }
    }

    /// Whether the page has shut down, or has given up with an [`error`](Self::error).
    pub fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Finished(_))
    }

    /// Why the page has given up. Only a failed login makes it do so.
    pub fn error(&self) -> Option<LoginError> {
        match self.stage {
            Stage::Finished(error) => error,
            _ => None,
        }
    }

    /// Any bytes show that the relay lives, since its pong may be stuck behind a large message.
    pub(crate) fn note_traffic(&mut self, socket: SocketId) {
        if let Stage::Open { owes_sign_of_life } = &mut self.stage {
            *owes_sign_of_life &= socket != self.socket;
        }
    }

    fn has_link(&self, socket: SocketId) -> bool {
        socket == self.socket && !matches!(self.stage, Stage::Resting | Stage::Finished(_))
    }

    fn take_text(&mut self, now: Duration, text: &str) {
        match &mut self.stage {
            Stage::LoggingIn(Some(login)) => match login.handle_text(text) {
                Ok(LoginStep::Send(proof)) => self.responder.send(proof),
                Ok(LoginStep::Done {
                    max_payload,
                    page_id,
                }) => self.open(now, max_payload, page_id),
                Err(error) => self.finish(Some(error)),
            },
            Stage::LoggingIn(None) => self.take_text_without_token(now, text),
            Stage::Open { .. } => self.responder.handle_text(now, text),
            _ => {}
        }
        if self.responder.is_overrun() {
            self.lose_link(now);
        }
    }

    /// Such a relay may send a command before its verdict.
    fn take_text_without_token(&mut self, now: Duration, text: &str) {
        let names = ["type", "success", "maxPayload", "pageId"];
        let [kind, success, limit, id] = Json::parse(text).unwrap_or(Json::NULL).fields(names);
        if !kind.is_some_and(|kind| kind.is_str("auth_result")) {
            return self.responder.handle_text(now, text);
        }
        let limit = limit.and_then(|limit| limit.as_unsigned()?.try_into().ok());
        match (success.and_then(Json::as_bool), limit) {
            (Some(true), Some(limit)) => {
                self.open(now, limit, id.and_then(Json::as_str).map(Into::into))
            }
            (Some(false), _) => self.finish(Some(LoginError::Refused)),
            _ => self.finish(Some(LoginError::NotUnderstood)),
        }
    }

    fn open(&mut self, now: Duration, max_payload: usize, page_id: Option<String>) {
        (self.retry, self.given_id) = (FIRST_RETRY, page_id);
        self.responder.begin(max_payload, max_payload);
        let owes_sign_of_life = false;
        self.enter(Stage::Open { owes_sign_of_life }, now, HEARTBEAT);
    }

    fn take_close(&mut self, now: Duration, code: u16) {
        if code == Close::WRONG_TOKEN.0 {
            return self.finish(Some(LoginError::Refused));
        }
        if code == Close::BAD_LOGIN.0 {
            return self.finish(Some(LoginError::NotUnderstood));
        }
        self.lose_link(now);
        if code == Close::NO_PLACE.0 {
            self.deadline = now.saturating_add(RETRY_WHEN_FULL);
        }
    }

    fn lose_link(&mut self, now: Duration) {
        if matches!(self.stage, Stage::Closing) {
            return self.finish(None);
        }
        self.cut();
        self.enter(Stage::Resting, now, self.retry);
        self.retry = (self.retry * 2).min(SLOWEST_RETRY);
    }

    fn finish(&mut self, error: Option<LoginError>) {
        self.cut();
        self.stage = Stage::Finished(error);
    }

    fn cut(&mut self) {
        self.responder.end();
        (self.control, self.is_send_announced) = (None, false);
        // A cut that still waits is for the last socket that the loop was told of.
        self.to_cut = self.to_cut.or(Some(self.socket));
        self.origin = PROGRAM_ORIGIN;
    }

    fn enter(&mut self, stage: Stage, now: Duration, time: Duration) {
        (self.stage, self.deadline) = (stage, now.saturating_add(time));
    }
}

/// Counts only: a call's parameters may be secret.
impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Page")
            .field("id", &self.responder.page_id())
            .field("is_connected", &self.is_connected())
            .field("calls", &self.responder.call_count())
            .finish()
    }
}
