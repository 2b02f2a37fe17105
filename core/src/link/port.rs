//! Who holds the port: take it, or join whoever has it, or keep trying.

use alloc::boxed::Box;
use alloc::format;
use core::net::SocketAddr;
use core::time::Duration;

use super::Link;
use super::holder::PEER_PROTOCOL;
use super::liveness::HEARTBEAT;
use super::login::{Login, LoginError, LoginStep};
use super::proof::Role;
use super::sockets::Stage;
use crate::{CallError, ErrorKind, EventKind, SocketId, Task};

const DIAL_PATIENCE: Duration = Duration::from_secs(2);
/// While the port changes hands, dials fail for a moment. Only this many in a row mean a squatter.
const QUICK_TRIES: u8 = 6;
const QUICK_RETRY: Duration = Duration::from_millis(25);
const SLOW_RETRY: Duration = Duration::from_millis(500);
/// How long pages have to find the port's next holder. They retry at least every 2 s.
const TAKEOVER_WAIT: Duration = Duration::from_secs(5);

/// How this relay stands with its port.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PortState {
    /// It is about to listen, or to join the holder.
    Seeking,
    /// It listens, and pages connect to it.
    Holding,
    /// Another relay listens, and this one reaches pages through it.
    Joined,
    /// Something that it cannot join listens. It keeps trying.
    Blocked(CallError),
    /// It has shut down.
    Closed,
}

pub(super) struct Port {
    number: u16,
    step: Step,
    obstacle: Option<Obstacle>,
    misses: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Holding,
    Binding,
    Dialing,
    RestingUntil(Duration),
    /// `is_ready` once the holder has listed its pages.
    Joined {
        socket: SocketId,
        max_payload: usize,
        is_ready: bool,
    },
    Closed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstacle {
    Foreign,
    Silent,
    OtherToken,
    OtherRelease,
    Full,
    NoToken,
    NotLoopback,
}

impl Obstacle {
    fn explain(self) -> &'static str {
        match self {
            Self::Foreign => "another program, which is not a wu-mcp-server. Stop that program",
            Self::Silent => {
                "another program that does not answer, perhaps a suspended relay. Resume or stop it"
            }
            Self::OtherToken => {
                "a relay with another token, or with none. Give both the same WU_MCP_TOKEN"
            }
            Self::OtherRelease => "a relay of a release that this one cannot join. Update both",
            Self::Full => "a relay that has no room for more peers. Close some MCP clients",
            Self::NoToken => {
                "another program, and relays share a port only with a token. Set WU_MCP_TOKEN"
            }
            Self::NotLoopback => {
                "another program, and relays share a port only over loopback. Stop that program"
            }
        }
    }
}

impl Port {
    pub fn new(number: u16) -> Self {
        Self {
            number,
            step: Step::Holding,
            obstacle: None,
            misses: 0,
        }
    }
}

impl Link {
    pub fn port_number(&self) -> u16 {
        self.port.number
    }

    pub fn port_state(&self) -> PortState {
        match self.port.step {
            Step::Holding => PortState::Holding,
            Step::Joined { is_ready: true, .. } => PortState::Joined,
            Step::Closed => PortState::Closed,
            _ => self
                .port_error()
                .map_or(PortState::Seeking, PortState::Blocked),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.port.step == Step::Closed
    }

    pub(super) fn is_holding(&self) -> bool {
        self.port.step == Step::Holding
    }

    pub fn is_seeking_port(&self) -> bool {
        let is_settled = matches!(
            self.port.step,
            Step::Holding | Step::Joined { is_ready: true, .. }
        );
        !is_settled && !self.is_closed() && self.port.obstacle.is_none()
    }

    pub(super) fn holder(&self) -> Option<SocketId> {
        if let Step::Joined { socket, .. } = self.port.step {
            Some(socket)
        } else {
            None
        }
    }

    pub fn page_payload_limit(&self) -> usize {
        match self.port.step {
            Step::Joined { max_payload, .. } => max_payload.min(self.config.max_payload()),
            _ => self.config.max_payload(),
        }
    }

    /// The longest that a call waits for a page, after a reload or a takeover.
    pub(super) fn longest_wait(&self) -> Duration {
        TAKEOVER_WAIT.max(self.config.reload_grace())
    }

    pub(super) fn port_error(&self) -> Option<CallError> {
        let (port, held_by) = (self.port.number, self.port.obstacle?.explain());
        let message = format!(
            "No page can reach this relay: port {port} is held by {held_by}, or choose another \
             WU_MCP_PORT here and in the page. This relay takes the port as soon as it is free."
        );
        Some(CallError::unsent(ErrorKind::PortTaken, message))
    }

    pub fn share_port(&mut self) {
        if self.is_holding() && !self.has_sockets() {
            self.seek_port();
        }
    }

    pub(super) fn seek_port(&mut self) {
        if !self.is_closed() {
            self.port.step = Step::Binding;
            self.schedule(Task::Listen);
        }
    }

    pub(super) fn close_port(&mut self) {
        self.port.step = Step::Closed;
    }

    pub fn handle_listening(&mut self, port: u16) {
        if matches!(self.port.step, Step::Binding | Step::Holding) {
            self.port = Port::new(port);
            let url = self.config.page_url(port);
            let warning = match self.config.requires_token() {
                true => "",
                false => " with NO token: any local page or program can pose as the app",
            };
            self.report(
                EventKind::Listening,
                format_args!("Listening on {url}{warning}"),
            );
            self.note_pages_changed();
        }
    }

    pub fn handle_twin_taken(&mut self) {
        let (port, url) = (self.port.number, self.config.page_url(self.port.number));
        let message = format_args!(
            "Another program listens on [::1]:{port}, so a page that dials localhost may reach it \
             and not this relay. Have pages dial {url}, or choose another WU_MCP_PORT."
        );
        self.report(EventKind::PortTaken, message);
    }

    pub fn handle_port_taken(&mut self) {
        if self.port.step != Step::Binding {
            return;
        }
        match self.config.loopback_ip() {
            _ if !self.config.requires_token() => self.miss_port(Obstacle::NoToken),
            None => self.miss_port(Obstacle::NotLoopback),
            Some(ip) => {
                self.port.step = Step::Dialing;
                let id = self.add_socket(Stage::Dialing, DIAL_PATIENCE);
                self.schedule(Task::Dial(id, SocketAddr::new(ip, self.port.number)));
            }
        }
    }

    pub fn handle_dialed(&mut self, id: SocketId) {
        let (Some(socket), Some(token)) = (self.sockets.get_mut(&id), self.config.token()) else {
            return;
        };
        if matches!(socket.stage, Stage::Dialing) {
            let login =
                Login::in_role(Role::Peer, token, self.random.draw()).features(&[PEER_PROTOCOL]);
            let hello = login.hello();
            socket.stage = Stage::Joining(Box::new(login));
            self.send_text(id, hello);
        }
    }

    pub(super) fn handle_joining_text(&mut self, id: SocketId, text: &str) {
        let Some(Stage::Joining(login)) = self.sockets.get_mut(&id).map(|s| &mut s.stage) else {
            return;
        };
        match login.handle_text(text) {
            Ok(LoginStep::Send(proof)) => self.send_text(id, proof),
            Ok(LoginStep::Done { max_payload, .. }) => {
                self.enter(id, Stage::Holder, HEARTBEAT);
                self.port.step = Step::Joined {
                    socket: id,
                    max_payload,
                    is_ready: false,
                };
                self.port.obstacle = None;
            }
            Err(LoginError::Refused) => self.give_up_dial(id, Obstacle::OtherToken),
            Err(_) => self.give_up_dial(id, Obstacle::Foreign),
        }
    }

    pub(super) fn finish_joining(&mut self) {
        if let Step::Joined {
            is_ready: is_ready @ false,
            ..
        } = &mut self.port.step
        {
            *is_ready = true;
            self.port.misses = 0;
            let port = self.port.number;
            self.report(
                EventKind::Joined,
                format_args!("Joined the relay that holds port {port}"),
            );
            self.note_pages_changed();
        }
    }

    pub(super) fn give_up_dial(&mut self, id: SocketId, obstacle: Obstacle) {
        self.wind_down(id);
        self.cut(id);
        self.miss_port(obstacle);
    }

    pub(super) fn miss_port(&mut self, obstacle: Obstacle) {
        if self.is_closed() {
            return;
        }
        self.port.misses = self.port.misses.saturating_add(1);
        let may_pass = obstacle == Obstacle::Foreign && self.port.misses < QUICK_TRIES;
        let rest = if may_pass { QUICK_RETRY } else { SLOW_RETRY };
        self.port.step = Step::RestingUntil(self.deadline_in(rest));
        if !may_pass && self.port.obstacle.replace(obstacle) != Some(obstacle) {
            let error = self.no_page();
            self.report(EventKind::PortTaken, format_args!("{error}"));
            self.note_pages_changed();
        }
    }

    pub(super) fn expire_port(&mut self) {
        if let Step::RestingUntil(time) = self.port.step
            && self.is_due(time)
        {
            self.seek_port();
        }
    }
}
