//! The page's side of the relay: sockets, logins, pages and the commands sent to them.
//!
//! [`Link`] is one machine, with a file for each of its jobs. It knows nothing of MCP.

mod absence;
mod calls;
mod challenge;
mod command;
mod frame;
mod holder;
mod liveness;
mod login;
mod pages;
mod peer;
mod port;
mod proof;
mod routing;
mod seating;
mod sockets;
mod upgrade;

use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use absence::Absence;
use calls::Call;
pub(crate) use calls::Delivery;
pub(crate) use command::{Bridge, Command};
pub(crate) use frame::{PageResult, Progress};
pub use login::{Login, LoginError, LoginStep};
use pages::Page;
pub use pages::PageInfo;
use port::Port;
pub use port::PortState;
use proof::Random;
pub use proof::token_matches;
use sockets::Socket;
pub use upgrade::{Refusal, Upgrade};

use crate::{CallError, CallId, ClientId, Config, Event, EventKind, SocketId, Task};

/// When the host does not take events, the oldest make room.
const MOST_EVENTS: usize = 64;
/// Later times count as this one, so that adding a time-out never overflows.
const END_OF_TIME: Duration = Duration::from_secs(u64::MAX / 2);

pub(crate) struct Link {
    pub config: Config,
    random: Random,
    now: Duration,
    /// No deadline lies before this. It may be early, which spares each call a search.
    wake_at: Option<Duration>,
    port: Port,

    sockets: BTreeMap<SocketId, Socket>,
    last_socket: u64,

    /// Those that are here and those expected back, oldest first.
    pages: Vec<Page>,
    /// The holder's pages that this relay's own origins exclude, by seat number.
    hidden_pages: Vec<(u64, String)>,
    /// The id of the page that each client keeps to.
    choices: BTreeMap<ClientId, String>,
    absence: Absence,
    pages_changed: bool,

    calls: BTreeMap<CallId, Call>,
    last_call: u64,
    /// The size of the commands kept because they may yet have to be sent.
    kept_bytes: usize,

    failures: VecDeque<(ClientId, CallId, CallError)>,
    tasks: VecDeque<Task>,
    events: VecDeque<Event>,
    last_refusal: String,
}

impl Link {
    pub fn new(config: Config, seed: [u8; 32]) -> Self {
        let mut random = Random::new(seed);
        // A page may answer an earlier relay's command on its new socket, so ids must not restart.
        let [a, b, c, d, ..] = random.draw();
        Self {
            port: Port::new(config.port()),
            config,
            random,
            now: Duration::ZERO,
            wake_at: None,
            sockets: BTreeMap::new(),
            last_socket: 0,
            pages: Vec::new(),
            hidden_pages: Vec::new(),
            choices: BTreeMap::new(),
            absence: Absence::Untried,
            pages_changed: false,
            calls: BTreeMap::new(),
            last_call: u32::from_le_bytes([a, b, c, d]).into(),
            kept_bytes: 0,
            failures: VecDeque::new(),
            tasks: VecDeque::new(),
            events: VecDeque::new(),
            last_refusal: String::new(),
        }
    }

    pub fn advance(&mut self, now: Duration) {
        self.now = now.clamp(self.now, END_OF_TIME);
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn wake_at(&self) -> Option<Duration> {
        self.wake_at
    }

    /// A deadline `delay` from now, at which [`handle_timeout`](Self::handle_timeout) will run.
    pub fn deadline_in(&mut self, delay: Duration) -> Duration {
        self.wake_by(self.now + delay);
        self.now + delay
    }

    /// Whether `deadline` has come. If not, the link will wake for it.
    pub fn is_due(&mut self, deadline: Duration) -> bool {
        if deadline > self.now {
            self.wake_by(deadline);
        }
        deadline <= self.now
    }

    fn wake_by(&mut self, time: Duration) {
        self.wake_at = Some(self.wake_at.map_or(time, |earlier| earlier.min(time)));
    }

    /// Every deadline is looked at here, through [`is_due`](Self::is_due).
    pub fn handle_timeout(&mut self) {
        self.wake_at = None;
        self.expire_sockets();
        self.expire_pages();
        self.expire_watches();
        self.expire_port();
        self.expire_calls();
    }

    pub fn shut_down(&mut self) {
        self.close_port();
        self.fail_all_calls();
        self.close_all_sockets();
        self.pages.clear();
        self.note_pages_changed();
    }

    pub fn schedule(&mut self, task: Task) {
        if !self.tasks.contains(&task) {
            self.tasks.push_back(task);
        }
    }

    pub fn poll_task(&mut self) -> Option<Task> {
        self.tasks.pop_front()
    }

    pub fn poll_failure(&mut self) -> Option<(ClientId, CallId, CallError)> {
        self.failures.pop_front()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    fn report(&mut self, kind: EventKind, message: fmt::Arguments<'_>) {
        if kind.level() > self.config.log_level() {
            return;
        }
        let message = message.to_string();
        match kind {
            // A refused page tries again every few seconds, all day.
            EventKind::Refused if message == self.last_refusal => return,
            EventKind::Refused => self.last_refusal.clone_from(&message),
            EventKind::PageConnected => self.last_refusal.clear(),
            _ => {}
        }
        if self.events.len() == MOST_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(Event { kind, message });
        self.schedule(Task::Changed);
    }
}

/// Counts only: what the link holds is private, and some of it is secret.
impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link")
            .field("sockets", &self.sockets.len())
            .field("pages", &(self.pages.len() + self.hidden_pages.len()))
            .field("choices", &self.choices.len())
            .field("calls", &self.calls.len())
            .field("kept_bytes", &self.kept_bytes)
            .finish()
    }
}
