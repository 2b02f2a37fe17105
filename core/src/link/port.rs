//! Who holds the port: take it, or join whoever has it, or keep trying.

use alloc::format;
use core::net::SocketAddr;
use core::time::Duration;

use super::context::Context;
use super::timers::Timer;
use crate::config::SMALLEST_PAYLOAD;
use crate::{CallError, Config, ErrorKind, EventKind, SocketId, Task};

/// While the port changes hands, dials fail for a moment. Only this many in a row mean a squatter.
const QUICK_TRIES: u8 = 6;
const QUICK_RETRY: Duration = Duration::from_millis(25);
const SLOW_RETRY: Duration = Duration::from_millis(500);
/// How long pages have to find the port's next holder. They retry at least every 2 s.
const TAKEOVER_WAIT: Duration = Duration::from_secs(5);

/// The longest that a call waits for a page, after a reload or a takeover.
pub(super) fn longest_wait(config: &Config) -> Duration {
    TAKEOVER_WAIT.max(config.reload_grace())
}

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
    /// Until [`Timer::PortRetry`].
    Resting,
    /// `is_ready` once the holder has listed its pages.
    Joined {
        socket: SocketId,
        max_payload: usize,
        is_ready: bool,
    },
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    pub fn number(&self) -> u16 {
        self.number
    }

    pub fn state(&self) -> PortState {
        match self.step {
            Step::Holding => PortState::Holding,
            Step::Joined { is_ready: true, .. } => PortState::Joined,
            Step::Closed => PortState::Closed,
            _ => self.error().map_or(PortState::Seeking, PortState::Blocked),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.step == Step::Closed
    }

    pub fn is_seeking(&self) -> bool {
        let is_settled = matches!(
            self.step,
            Step::Holding | Step::Joined { is_ready: true, .. } | Step::Closed
        );
        !is_settled && self.obstacle.is_none()
    }

    pub fn holder(&self) -> Option<SocketId> {
        match self.step {
            Step::Joined { socket, .. } => Some(socket),
            _ => None,
        }
    }

    pub fn payload_limit(&self, config: &Config) -> usize {
        match self.step {
            Step::Joined { max_payload, .. } => max_payload.min(config.max_payload()),
            _ => config.max_payload(),
        }
    }

    pub fn error(&self) -> Option<CallError> {
        let (port, held_by) = (self.number, self.obstacle?.explain());
        let message = format!(
            "No page can reach this relay: port {port} is held by {held_by}, or choose another \
             WU_MCP_PORT here and in the page. This relay takes the port as soon as it is free."
        );
        Some(CallError::unsent(ErrorKind::PortTaken, message))
    }

    /// Gives up the belief, with which it starts, that it holds the port.
    pub fn share(&mut self, cx: &mut Context) {
        if self.step == Step::Holding {
            self.seek(cx);
        }
    }

    fn seek(&mut self, cx: &mut Context) {
        self.step = Step::Binding;
        cx.schedule(Task::Listen);
    }

    pub fn close(&mut self, cx: &mut Context) {
        cx.stop_timer(Timer::PortRetry);
        self.step = Step::Closed;
    }

    /// This and the methods below that give a `bool` say whether the [state](Self::state) is news.
    pub fn bound(&mut self, number: u16, cx: &mut Context) -> bool {
        if !matches!(self.step, Step::Binding | Step::Holding) {
            return false;
        }
        *self = Self::new(number);
        let url = cx.config().page_url(number);
        let warning = match cx.config().requires_token() {
            true => "",
            false => " with NO token: any local page or program can pose as the app",
        };
        cx.report(
            EventKind::Listening,
            format_args!("Listening on {url}{warning}"),
        );
        true
    }

    pub fn twin_taken(&self, cx: &mut Context) {
        let (port, url) = (self.number, cx.config().page_url(self.number));
        let message = format_args!(
            "Another program listens on [::1]:{port}, so a page that dials localhost may reach it \
             and not this relay. Have pages dial {url}, or choose another WU_MCP_PORT."
        );
        cx.report(EventKind::PortTaken, message);
    }

    /// Listening has failed. Gives the address to dial, or what to [`miss`](Self::miss) the port for.
    pub fn taken(&mut self, config: &Config) -> Option<Result<SocketAddr, Obstacle>> {
        (self.step == Step::Binding).then(|| {
            config.token().ok_or(Obstacle::NoToken)?;
            let ip = config.loopback_ip().ok_or(Obstacle::NotLoopback)?;
            self.step = Step::Dialing;
            Ok(SocketAddr::new(ip, self.number))
        })
    }

    pub fn logged_in(&mut self, socket: SocketId, max_payload: usize) {
        self.obstacle = None;
        self.step = Step::Joined {
            socket,
            // No relay has less, and a piece of an upload must have room.
            max_payload: max_payload.max(SMALLEST_PAYLOAD),
            is_ready: false,
        };
    }

    /// The holder has listed its pages.
    pub fn ready(&mut self, cx: &mut Context) -> bool {
        let Step::Joined {
            is_ready: is_ready @ false,
            ..
        } = &mut self.step
        else {
            return false;
        };
        (*is_ready, self.misses) = (true, 0);
        let port = self.number;
        cx.report(
            EventKind::Joined,
            format_args!("Joined the relay that holds port {port}"),
        );
        true
    }

    pub fn lose_holder(&mut self, cx: &mut Context) {
        if self.is_seeking() {
            // It dropped us half-way in. Dialing again at once could spin.
            self.miss(Obstacle::Foreign, cx);
        } else if !self.is_closed() {
            self.seek(cx);
        }
    }

    pub fn miss(&mut self, obstacle: Obstacle, cx: &mut Context) -> bool {
        if self.is_closed() {
            return false;
        }
        self.misses = self.misses.saturating_add(1);
        let may_pass = obstacle == Obstacle::Foreign && self.misses < QUICK_TRIES;
        let rest = if may_pass { QUICK_RETRY } else { SLOW_RETRY };
        self.step = Step::Resting;
        cx.start_timer(Timer::PortRetry, rest);
        let is_news = !may_pass && self.obstacle.replace(obstacle) != Some(obstacle);
        if let Some(error) = self.error().filter(|_| is_news) {
            cx.report(EventKind::PortTaken, error);
        }
        is_news
    }

    pub fn handle_timer(&mut self, cx: &mut Context) {
        if self.step == Step::Resting {
            self.seek(cx);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dialing(cx: &mut Context) -> Port {
        let mut port = Port::new(4000);
        port.share(cx);
        assert_eq!(cx.poll_task(), Some(Task::Listen));
        assert_eq!(
            port.taken(cx.config()),
            Some(Ok(([127, 0, 0, 1], 4000).into()))
        );
        port
    }

    #[test]
    fn a_relay_has_joined_once_it_has_the_list_and_takes_over_when_the_holder_goes() {
        let cx = &mut Context::for_test(|config| config);
        let mut port = dialing(cx);
        port.logged_in(SocketId(1), 5);
        assert_eq!(
            (port.state(), port.payload_limit(cx.config())),
            (PortState::Seeking, 1024)
        );
        assert_eq!([port.ready(cx), port.ready(cx)], [true, false]);
        assert!(!port.bound(4000, cx) && port.taken(cx.config()).is_none());
        assert_eq!(
            (port.state(), port.holder()),
            (PortState::Joined, Some(SocketId(1)))
        );

        port.lose_holder(cx);
        assert!(port.is_seeking() && port.bound(4000, cx));
        assert_eq!((port.state(), port.holder()), (PortState::Holding, None));
    }

    #[test]
    fn a_stranger_is_named_once_after_some_quick_tries() {
        let cx = &mut Context::for_test(|config| config);
        let mut port = dialing(cx);
        let tries = [(); 7].map(|()| {
            let is_news = port.miss(Obstacle::Foreign, cx);
            let (time, _) = cx.sleep();
            port.handle_timer(cx);
            assert!(port.taken(cx.config()).is_some());
            (is_news, time)
        });
        assert_eq!(tries[4..], [(false, 125), (true, 625), (false, 1125)]);
        assert!(matches!(port.state(), PortState::Blocked(_)) && !port.is_seeking());
    }

    #[test]
    fn nothing_opens_a_closed_port() {
        let cx = &mut Context::for_test(|config| config);
        let mut port = dialing(cx);
        port.close(cx);
        port.lose_holder(cx);
        port.share(cx);
        assert!(!port.miss(Obstacle::Full, cx) && !port.bound(1, cx) && port.is_closed());
    }
}
