//! Each connection from accept to end: its stage, its queue and its heartbeat.

mod challenge;
mod entering;
mod queue;
mod stage;
#[cfg(test)]
mod tests;

use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;
use core::net::{IpAddr, SocketAddr};
use core::time::Duration;

use self::queue::Queue;
pub(crate) use self::stage::Close;
pub(super) use self::stage::CloseCause;
use self::stage::{Heartbeat, Stage};
use super::absence::Absence;
use super::context::Context;
use super::port::Obstacle;
use super::timers::Timer;
use super::wire::hello::Hello;
use super::wire::proof::Role;
use crate::config::LARGEST_PAYLOAD;
use crate::{CallId, Config, Incoming, Outgoing, PROGRAM_ORIGIN, SocketId, Task};

/// Each ping has until the next one is due, so an idle relay wakes once for both.
const HEARTBEAT: Duration = Duration::from_secs(15);
const PROBE_PATIENCE: Duration = Duration::from_secs(2);
const DIAL_PATIENCE: Duration = Duration::from_secs(2);
/// How long the other side has to finish a close.
const CLOSE_GRACE: Duration = Duration::from_millis(500);
/// Holds a v1 login with the longest token, fully escaped.
const LONGEST_LOGIN_FRAME: usize = 32 << 10;
/// All that a stranger may send: an HTTP head and a login.
const LOGIN_BYTES: usize = 128 << 10;
/// Room for what relays wrap around a page's message.
const PEER_ENVELOPE: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Sockets {
    all: BTreeMap<SocketId, Socket>,
    last_id: u64,
    own: Option<SocketId>,
    news: VecDeque<News>,
}

/// Its timer is for the end of its stage. Once it has a place, it is for its heartbeat.
struct Socket {
    stage: Stage,
    role: Role,
    origin: String,
    is_dialed: bool,
    is_unasked: bool,
    /// It stands for the relay's own page: it has no timer, and the loop never hears its id.
    is_own: bool,
    heartbeat: Heartbeat,
    bytes_before_login: usize,
    queue: Queue,
}

#[derive(Debug, PartialEq)]
pub(super) enum News {
    /// With its origin. It waits for [`Sockets::seat`] or a close.
    PageLoggedIn(SocketId, String, Hello),
    PageGone(SocketId, CloseCause),
    ProbeAnswered,
    TurnedAway(Absence),
    PeerLoggedIn(SocketId),
    PeerGone(SocketId),
    DevServerGone(SocketId),
    /// With the holder's payload limit.
    Joined(SocketId, usize),
    HolderGone,
    DialFailed(Obstacle),
}

/// Who sent a text, once logged in.
#[derive(Debug, PartialEq)]
pub(super) enum Sender {
    Page,
    Peer,
    DevServer,
    Holder,
}

impl Sockets {
    pub fn poll_news(&mut self) -> Option<News> {
        self.news.pop_front()
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn accept(&mut self, from: IpAddr, cx: &mut Context) -> SocketId {
        let pending = self.ids_where(Stage::is_pending);
        let excess = (pending.len() + 1).saturating_sub(cx.config().max_pending_sockets());
        for oldest in pending.into_iter().take(excess) {
            self.cut(oldest, cx);
        }
        let from_loopback = from.to_canonical().is_loopback();
        self.add(
            Stage::Accepted { from_loopback },
            cx.config().auth_timeout(),
            cx,
        )
    }

    pub fn dial(&mut self, address: SocketAddr, cx: &mut Context) {
        let id = self.add(Stage::Dialing, DIAL_PATIENCE, cx);
        cx.schedule(Task::Dial(id, address));
    }

    pub fn add_own(&mut self, page_id: &str, cx: &mut Context) {
        let id = self.add(Stage::Page, HEARTBEAT, cx);
        cx.stop_timer(Timer::Socket(id));
        self.own = Some(id);
        if let Some(socket) = self.all.get_mut(&id) {
            socket.is_own = true;
        }
        let news = News::PageLoggedIn(id, PROGRAM_ORIGIN.into(), Hello::own(page_id));
        self.news.push_back(news);
    }

    pub fn own(&self) -> Option<SocketId> {
        self.own
    }

    fn add(&mut self, stage: Stage, time_to_log_in: Duration, cx: &mut Context) -> SocketId {
        let is_dialed = matches!(stage, Stage::Dialing);
        let socket = Socket {
            stage,
            role: if is_dialed { Role::Peer } else { Role::Page },
            origin: String::new(),
            is_dialed,
            is_unasked: false,
            is_own: false,
            heartbeat: Heartbeat::Resting,
            bytes_before_login: 0,
            queue: Queue::default(),
        };
        self.last_id += 1;
        let id = SocketId(self.last_id);
        self.all.insert(id, socket);
        cx.start_timer(Timer::Socket(id), time_to_log_in);
        id
    }

    /// Oldest first.
    fn ids_where(&self, wanted: fn(&Stage) -> bool) -> Vec<SocketId> {
        let found = self.all.iter().filter(|(_, socket)| wanted(&socket.stage));
        found.map(|(id, _)| *id).collect()
    }

    fn ids(&self) -> Vec<SocketId> {
        self.ids_where(|_| true)
    }

    fn enter(
        &mut self,
        id: SocketId,
        stage: Stage,
        time: Duration,
        cx: &mut Context,
    ) -> Option<&mut Socket> {
        let socket = self.all.get_mut(&id)?;
        socket.stage = stage;
        cx.start_timer(Timer::Socket(id), time);
        Some(socket)
    }

    pub fn message_limit(&self, id: SocketId, config: &Config) -> usize {
        let for_a_page = config.max_payload().max(LONGEST_LOGIN_FRAME);
        self.all
            .get(&id)
            .map_or(for_a_page, |socket| socket.message_limit(config))
    }

    pub fn take_traffic(&mut self, id: SocketId, bytes: usize, cx: &mut Context) {
        let Some(socket) = self.all.get_mut(&id) else {
            return;
        };
        if !socket.stage.is_authenticated() {
            socket.bytes_before_login = socket.bytes_before_login.saturating_add(bytes);
            if socket.bytes_before_login > LOGIN_BYTES {
                self.close(id, Close::TOO_LARGE, cx);
            }
        } else if socket.heartbeat == Heartbeat::Pinged {
            socket.heartbeat = Heartbeat::Resting;
        }
    }

    /// Gives back the text of a socket that has logged in.
    pub fn take_message<'a>(
        &mut self,
        id: SocketId,
        message: Incoming<'a>,
        cx: &mut Context,
    ) -> Option<(Sender, &'a str)> {
        match message {
            Incoming::Text(text) => return Some((self.take_text(id, text, cx)?, text)),
            Incoming::Pong => self.take_pong(id, cx),
            Incoming::Close(code) => self.close_over(id, code, Close::NORMAL, cx),
            Incoming::Binary => self.close(id, Close::BINARY, cx),
            Incoming::TooLarge => self.close(id, Close::TOO_LARGE, cx),
            Incoming::NotUtf8 => self.close(id, Close::NOT_UTF8, cx),
            Incoming::Invalid => self.close(id, Close::INVALID, cx),
        }
        None
    }

    fn take_text(&mut self, id: SocketId, text: &str, cx: &mut Context) -> Option<Sender> {
        let socket = self.all.get(&id)?;
        let limit = match socket.stage {
            Stage::Page | Stage::Applying | Stage::DevServer => cx.config().max_payload(),
            Stage::Peer | Stage::Holder => socket.message_limit(cx.config()),
            _ => LONGEST_LOGIN_FRAME,
        };
        match socket.stage {
            Stage::Closing => {}
            _ if text.len() > limit => self.close(id, Close::TOO_LARGE, cx),
            Stage::Page | Stage::Applying => return Some(Sender::Page),
            Stage::Peer => return Some(Sender::Peer),
            Stage::DevServer => return Some(Sender::DevServer),
            Stage::Holder => return Some(Sender::Holder),
            Stage::Upgraded | Stage::Challenged(_) => self.take_login_text(id, text, cx),
            Stage::Joining(_) => self.take_joining_text(id, text, cx),
            // The loop skipped the upgrade, and with it the Origin check.
            Stage::Accepted { .. } | Stage::Dialing => self.close(id, Close::BAD_LOGIN, cx),
        }
        None
    }

    fn take_pong(&mut self, id: SocketId, cx: &mut Context) {
        self.take_traffic(id, 0, cx);
        if let Some(socket) = self.all.get_mut(&id).filter(|socket| socket.is_probed()) {
            socket.heartbeat = Heartbeat::Resting;
            cx.start_timer(Timer::Socket(id), HEARTBEAT);
            self.news.push_back(News::ProbeAnswered);
        }
    }

    /// Finds out soon whether a page's socket is alive. It answers, or it is gone.
    pub fn probe(&mut self, id: SocketId, cx: &mut Context) {
        let may_ask =
            |socket: &Socket| matches!(socket.heartbeat, Heartbeat::Resting | Heartbeat::Pinged);
        if self
            .all
            .get(&id)
            .is_some_and(|socket| socket.stage.has_place() && !socket.is_own && may_ask(socket))
        {
            self.ping(id, Heartbeat::Probed, PROBE_PATIENCE, cx);
        }
    }

    pub fn is_being_probed(&self, id: SocketId) -> bool {
        self.all.get(&id).is_some_and(Socket::is_probed)
    }

    fn ping(&mut self, id: SocketId, heartbeat: Heartbeat, patience: Duration, cx: &mut Context) {
        if let Some(socket) = self.all.get_mut(&id) {
            socket.heartbeat = heartbeat;
            cx.start_timer(Timer::Socket(id), patience);
            socket.push(id, Outgoing::Ping, None, cx);
        }
    }

    pub fn poll_frame(&mut self, id: SocketId) -> Option<Outgoing> {
        self.all.get_mut(&id)?.queue.pop()
    }

    /// Whether a command or a result may join the socket's queue.
    pub fn has_room(&self, id: SocketId, config: &Config) -> bool {
        (self.all.get(&id)).is_some_and(|socket| socket.queue.bytes() < config.max_queued_bytes())
    }

    pub fn send_text(&mut self, id: SocketId, text: String, cx: &mut Context) {
        self.send(id, text, None, cx);
    }

    /// Sends a call's command, which can be [withdrawn](Self::withdraw) until it leaves.
    pub fn send_command(&mut self, id: SocketId, call: CallId, text: String, cx: &mut Context) {
        self.send(id, text, Some(call), cx);
    }

    fn send(&mut self, id: SocketId, text: String, call: Option<CallId>, cx: &mut Context) {
        let socket = self.all.get_mut(&id);
        if let Some(socket) = socket.filter(|socket| !matches!(socket.stage, Stage::Closing)) {
            socket.push(id, Outgoing::Text(text), call, cx);
        }
    }

    /// Takes back a command that has not left yet, and says whether there was one.
    pub fn withdraw(&mut self, id: SocketId, call: CallId) -> bool {
        (self.all.get_mut(&id)).is_some_and(|socket| socket.queue.withdraw(call))
    }

    /// Keeps a closing socket from sending commands whose callers are told that they failed.
    pub fn drop_unsent(&mut self, id: SocketId) {
        if let Some(socket) = self.all.get_mut(&id) {
            socket.queue.keep_only_close();
        }
    }

    pub fn close(&mut self, id: SocketId, close: Close, cx: &mut Context) {
        self.close_over(id, Some(close.0), close, cx);
    }

    /// Closes with `close`, where `cause` is the code of whichever side began it.
    fn close_over(&mut self, id: SocketId, cause: Option<u16>, close: Close, cx: &mut Context) {
        if self
            .all
            .get(&id)
            .is_none_or(|socket| matches!(socket.stage, Stage::Closing))
        {
            return;
        }
        self.leave_stage(id, cause);
        if self.own == Some(id) {
            return self.forget(id, cx);
        }
        if let Some(socket) = self.wind_down(id, cx) {
            let Close(code, reason) = close;
            socket.queue.push(Outgoing::Close { code, reason }, None);
            cx.schedule(Task::Send(id));
        }
    }

    /// Leaves the socket a short time to take our last words.
    fn wind_down(&mut self, id: SocketId, cx: &mut Context) -> Option<&mut Socket> {
        self.enter(id, Stage::Closing, CLOSE_GRACE, cx)
    }

    pub fn forget(&mut self, id: SocketId, cx: &mut Context) {
        self.leave_stage(id, None);
        self.all.remove(&id);
        self.own.take_if(|own| *own == id);
        cx.stop_timer(Timer::Socket(id));
    }

    pub fn cut(&mut self, id: SocketId, cx: &mut Context) {
        self.forget(id, cx);
        cx.schedule(Task::Cut(id));
    }

    fn leave_stage(&mut self, id: SocketId, code: Option<u16>) {
        let Some(socket) = self.all.get_mut(&id) else {
            return;
        };
        let is = |close: Close| code == Some(close.0);
        self.news
            .push_back(match mem::replace(&mut socket.stage, Stage::Closing) {
                Stage::Page | Stage::Applying => News::PageGone(id, CloseCause::of(code)),
                Stage::Peer => News::PeerGone(id),
                Stage::DevServer => News::DevServerGone(id),
                Stage::Holder => News::HolderGone,
                Stage::Joining(_) if is(Close::NO_PLACE) => News::DialFailed(Obstacle::Full),
                Stage::Joining(_) if is(Close::BAD_LOGIN) => {
                    News::DialFailed(Obstacle::OtherRelease)
                }
                Stage::Dialing | Stage::Joining(_) => News::DialFailed(Obstacle::Foreign),
                Stage::Accepted { .. }
                | Stage::Upgraded
                | Stage::Challenged(_)
                | Stage::Closing => return,
            });
    }

    pub fn close_all(&mut self, cx: &mut Context) {
        for id in self.ids_where(|stage| matches!(stage, Stage::Accepted { .. } | Stage::Dialing)) {
            self.cut(id, cx);
        }
        // Peers first, so that they lose the holder and wait for the pages, and not the reverse.
        let peers = self.ids_where(|stage| matches!(stage, Stage::Peer));
        for id in peers.into_iter().chain(self.ids()) {
            self.close(id, Close::GOING_AWAY, cx);
        }
    }

    pub fn handle_timer(&mut self, id: SocketId, cx: &mut Context) {
        let Some(socket) = self.all.get(&id) else {
            return;
        };
        match socket.stage {
            _ if socket.stage.has_place() && socket.heartbeat == Heartbeat::Resting => {
                self.ping(id, Heartbeat::Pinged, HEARTBEAT, cx);
            }
            Stage::Upgraded | Stage::Challenged(_) => {
                if socket.role == Role::Page {
                    self.turn_away(Absence::NoLogin, cx);
                }
                self.close(id, Close::NO_LOGIN, cx);
            }
            Stage::Applying => self.close(id, Close::NO_PLACE, cx),
            Stage::Dialing | Stage::Joining(_) => self.give_up_dial(id, Obstacle::Silent, cx),
            _ => self.cut(id, cx),
        }
    }
}

impl Socket {
    fn message_limit(&self, config: &Config) -> usize {
        match self.role {
            // The holder's own setting decides what its pages may send.
            _ if self.is_dialed => LARGEST_PAYLOAD + PEER_ENVELOPE,
            Role::Peer => config.max_payload() + PEER_ENVELOPE,
            Role::Page => config.max_payload().max(LONGEST_LOGIN_FRAME),
        }
    }

    fn is_probed(&self) -> bool {
        self.stage.has_place() && self.heartbeat == Heartbeat::Probed
    }

    fn push(&mut self, id: SocketId, frame: Outgoing, call: Option<CallId>, cx: &mut Context) {
        // Past `has_room` only notices are queued. A reader that lets those pile up too is gone.
        let config = cx.config();
        let ceiling = config
            .max_queued_bytes()
            .saturating_add(self.message_limit(config));
        if self.is_own {
            // Its only notices are cancels, one for each call that it has taken.
            self.queue.push(frame, call);
            cx.schedule(Task::OwnPage);
        } else if self.queue.bytes() / 2 > ceiling {
            self.heartbeat = Heartbeat::Overrun;
            cx.start_timer(Timer::Socket(id), Duration::ZERO);
        } else {
            self.queue.push(frame, call);
            cx.schedule(Task::Send(id));
        }
    }
}
