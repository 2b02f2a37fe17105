//! [`Link`] holds the parts and nothing else, and passes what each says on to the others.

mod client;
mod commands;
mod holder;
mod peer;

use core::fmt;
use core::net::IpAddr;

pub(crate) use self::client::ClientLink;
use super::calls::Calls;
use super::context::Context;
use super::pages::{self, Arrival, Leaving, Pages, Seat};
use super::peers::Peers;
use super::port::{Obstacle, Port, PortState};
use super::routing::Router;
use super::seating::{Applicant, Seating, Verdict};
use super::sockets::{Close, CloseCause, News, Sender, Sockets};
use super::wire::command::Bridge;
use super::wire::frame::{self, Frame, PageResult, ProgressReport};
use super::wire::hello::Welcome;
use super::wire::upgrade::{Refusal, Upgrade};
use crate::{
    CallError, CallId, ClientId, Config, ErrorKind, EventKind, Incoming, Outgoing, SocketId, Task,
};

pub(crate) struct Link {
    cx: Context,
    sockets: Sockets,
    seating: Seating,
    pages: Pages,
    calls: Calls,
    peers: Peers,
    port: Port,
}

/// What a frame holds for a client. It borrows the frame, so a large result is never copied.
pub(crate) enum Delivery<'a> {
    Outcome(ClientId, CallId, Result<PageResult<'a>, CallError>),
    Progress(ClientId, CallId, ProgressReport<'a>),
}

impl Link {
    pub fn new(config: Config, seed: [u8; 32]) -> Self {
        let mut cx = Context::new(config, seed);
        Self {
            sockets: Sockets::default(),
            seating: Seating::default(),
            pages: Pages::new(),
            calls: Calls::new(&mut cx),
            peers: Peers::default(),
            port: Port::new(cx.config().port()),
            cx,
        }
    }

    pub fn context(&self) -> &Context {
        &self.cx
    }

    pub fn context_mut(&mut self) -> &mut Context {
        &mut self.cx
    }

    pub fn router(&self) -> Router<'_> {
        Router::new(&self.pages, &self.port, self.cx.config())
    }

    /// Carries out all that follows from an input, and says whether the pages changed.
    pub fn settle(&mut self) -> bool {
        self.pass_news_on();
        let has_changed = self.pages.take_change();
        if has_changed {
            self.route_waiting_calls();
        }
        has_changed
    }

    /// News of pages goes first, since it is read from their state as that is now.
    fn pass_news_on(&mut self) {
        loop {
            if let Some(news) = self.pages.poll_news() {
                self.hear_of_page(&news);
            } else if let Some(news) = self.sockets.poll_news() {
                self.hear_of_socket(news);
            } else {
                return;
            }
        }
    }

    fn hear_of_page(&mut self, news: &pages::News) {
        match *news {
            pages::News::Silent(id) => self.sockets.send_text(id, frame::PING.into(), &mut self.cx),
            _ => self.tell_peers(news),
        }
    }

    fn hear_of_socket(&mut self, news: News) {
        match news {
            News::PageLoggedIn(socket, origin, hello) => {
                let earlier_id = self.pages.withdraw(socket.0);
                self.seating.apply(Applicant {
                    socket,
                    origin,
                    hello,
                    earlier_id,
                });
                self.seat_applicants();
            }
            News::PageGone(id, cause) => self.part_from_page(id, cause),
            News::ProbeAnswered => self.seat_applicants(),
            News::TurnedAway(why) => self.pages.set_absence(why),
            News::PeerLoggedIn(id) => self.welcome_peer(id),
            News::PeerGone(id) => self.part_from_peer(id),
            News::Joined(id, max_payload) => self.port.logged_in(id, max_payload),
            News::HolderGone(id) => self.part_from_holder(id),
            News::DialFailed(obstacle) => self.miss_port(obstacle),
        }
    }

    fn seat_applicants(&mut self) {
        while !self.port.is_closed()
            && let Some((socket, verdict)) = (self.seating).decide(
                &self.pages,
                |id| self.sockets.is_being_probed(id),
                &mut self.cx,
            )
        {
            match verdict {
                Verdict::Probe(rivals) => {
                    rivals
                        .into_iter()
                        .for_each(|id| self.sockets.probe(id, &mut self.cx));
                }
                Verdict::Refuse => {
                    let why = "A page was refused: every place is taken by a page that is alive; \
                               close another tab of the app";
                    self.cx.report(EventKind::Refused, why);
                    self.sockets.close(socket, Close::NO_PLACE, &mut self.cx);
                }
                Verdict::Admit(applicant, id) => self.admit(applicant, &id),
            }
        }
    }

    fn admit(&mut self, applicant: Applicant, id: &str) {
        let Applicant {
            socket,
            origin,
            hello,
            earlier_id,
        } = applicant;
        self.sockets.seat(socket, &hello.welcome, id, &mut self.cx);
        if let Some(earlier) = earlier_id {
            self.pages.rename_in_choices(&earlier, id);
        }
        let arrival = Arrival {
            id: id.into(),
            origin,
            seat: Seat {
                socket,
                number: socket.0,
                features: hello.features,
                bridge: hello.bridge(),
            },
            is_unasked: hello.welcome == Welcome::Unasked,
            is_only_place: !self.cx.config().is_agent(),
        };
        self.pages.arrive(arrival, &mut self.cx);
    }

    fn part_from_page(&mut self, id: SocketId, cause: CloseCause) {
        let error = match cause {
            CloseCause::TooLarge => CallError::reply_too_large(self.cx.config().max_payload()),
            _ => CallError::unanswered(
                ErrorKind::Disconnected,
                "The page disconnected before it answered.",
            ),
        };
        self.fail_calls_sent_on(id, &error);
        self.seating.withdraw(id);
        // Our bridge dials again by itself, unless it has said goodbye.
        let is_ours = |(_, seat): (_, &Seat)| seat.bridge != Bridge::Stock;
        let is_dropped = cause != CloseCause::Closed && self.pages.at(id.0).is_some_and(is_ours);
        let how = Leaving::of(cause == CloseCause::Navigated, is_dropped);
        self.pages.leave(id.0, how, &mut self.cx);
        self.seat_applicants();
    }

    pub fn handle_accept(&mut self, from: IpAddr) -> SocketId {
        let id = self.sockets.accept(from, &mut self.cx);
        if self.port.is_closed() {
            self.sockets.cut(id, &mut self.cx);
        }
        id
    }

    pub fn handle_upgrade(&mut self, id: SocketId, upgrade: &Upgrade) -> Result<(), Refusal> {
        self.sockets.upgrade(id, upgrade, &mut self.cx)
    }

    pub fn handle_dialed(&mut self, id: SocketId) {
        self.sockets.dialed(id, &mut self.cx);
    }

    pub fn message_limit(&self, id: SocketId) -> usize {
        self.sockets.message_limit(id, self.cx.config())
    }

    pub fn handle_traffic(&mut self, id: SocketId, bytes: usize) {
        self.sockets.take_traffic(id, bytes, &mut self.cx);
    }

    pub fn handle_message<'a>(
        &mut self,
        id: SocketId,
        message: Incoming<'a>,
    ) -> Option<Delivery<'a>> {
        match self.sockets.take_message(id, message, &mut self.cx)? {
            (Sender::Page, text) => self.handle_page_text(id, text),
            (Sender::Holder, text) => self.handle_holder_text(id, text),
            (Sender::Peer, text) => {
                self.handle_peer_text(id, text);
                None
            }
        }
    }

    fn handle_page_text<'a>(&mut self, id: SocketId, text: &'a str) -> Option<Delivery<'a>> {
        let features = self
            .pages
            .at(id.0)
            .map(|(_, seat)| seat.features)
            .unwrap_or_default();
        let mut delivery = None;
        match Frame::parse(text) {
            Some(Frame::Reply(call, reply)) => delivery = self.handle_reply(id, call, reply),
            Some(Frame::Typed(kind, frame)) => {
                match (&*kind, frame.fields(["actions", "url", "title"])) {
                    ("progress", _) if features.progress => {
                        let progress = ProgressReport::parse(frame);
                        delivery =
                            progress.and_then(|(call, step)| self.handle_progress(id, call, step));
                    }
                    ("ask", _) if features.ask => {
                        let [call] = frame.fields(["id"]);
                        frame::call_id(call)
                            .into_iter()
                            .for_each(|call| self.answer_ask(id, call));
                    }
                    ("actions", [Some(list), ..]) if features.actions => {
                        self.pages.set_actions(id.0, list, &mut self.cx);
                    }
                    ("page", [_, url, title]) => {
                        let [url, title] = [url, title].map(|field| field?.as_str());
                        self.pages
                            .set_location(id.0, url.as_deref(), title.as_deref());
                    }
                    ("auth" | "auth_hello", _) => {
                        self.sockets.take_late_login(id, frame, &mut self.cx)
                    }
                    _ => {}
                }
            }
            None => self
                .cx
                .report(EventKind::Detail, "Dropped a page's malformed frame"),
        }
        self.pages.set_frozen(id.0, false);
        if self.calls.has_any_on(id) {
            self.pages.expect_answer(id.0, &mut self.cx);
        }
        delivery
    }

    pub fn handle_disconnect(&mut self, id: SocketId) {
        self.sockets.forget(id);
        self.announce_end();
    }

    /// Whoever waits for a closed relay to finish looks again after each socket.
    fn announce_end(&mut self) {
        if self.port.is_closed() {
            self.cx.schedule(Task::Changed);
        }
    }

    pub fn poll_frame(&mut self, id: SocketId) -> Option<Outgoing> {
        self.sockets.poll_frame(id)
    }

    pub fn handle_timeout(&mut self) {
        self.cx.wake();
        for id in self.sockets.ids() {
            self.sockets.expire(id, &mut self.cx);
            // A dead page's place may be the one that the next socket is waiting for.
            self.pass_news_on();
            self.announce_end();
        }
        self.pages.expire(&mut self.cx);
        self.port.expire(&mut self.cx);
        self.pass_news_on();
        self.expire_calls();
    }

    pub fn port_state(&self) -> PortState {
        self.port.state()
    }

    pub fn share_port(&mut self) {
        if self.sockets.count() == 0 {
            self.port.share(&mut self.cx);
            self.pages.open(&mut self.cx);
        }
    }

    pub fn handle_listening(&mut self, port: u16) {
        if self.port.bound(port, &mut self.cx) {
            self.pages.open(&mut self.cx);
            self.pages.note_change(&mut self.cx);
        }
    }

    pub fn handle_twin_taken(&mut self) {
        self.port.twin_taken(&mut self.cx);
    }

    pub fn handle_port_taken(&mut self) {
        match self.port.taken(self.cx.config()) {
            Some(Ok(address)) => self.sockets.dial(address, &mut self.cx),
            Some(Err(obstacle)) => self.miss_port(obstacle),
            None => {}
        }
    }

    fn miss_port(&mut self, obstacle: Obstacle) {
        if self.port.miss(obstacle, &mut self.cx) {
            self.pages.note_change(&mut self.cx);
        }
    }

    pub fn shut_down(&mut self) {
        self.port.close();
        self.fail_all_calls();
        self.sockets.close_all(&mut self.cx);
        self.pass_news_on();
        self.pages.clear(&mut self.cx);
    }

    pub fn is_finished(&self) -> bool {
        self.port.is_closed() && self.sockets.count() == 0
    }
}

/// Counts only: what the link holds is private, and some of it is secret.
impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((pages, choices), (calls, kept_bytes)) = (self.pages.counts(), self.calls.counts());
        f.debug_struct("Link")
            .field("sockets", &self.sockets.count())
            .field("pages", &pages)
            .field("choices", &choices)
            .field("calls", &calls)
            .field("kept_bytes", &kept_bytes)
            .finish()
    }
}
