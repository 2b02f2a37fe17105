//! [`Link`] passes each input, each timer and each piece of news to the part or the role that
//! handles it.

use alloc::vec::Vec;
use core::fmt;
use core::net::IpAddr;
use core::time::Duration;

use super::calls::Caller;
use super::client::ClientLink;
use super::context::Context;
use super::dispatch::{self, Answer, Delivery};
use super::pages::{self, PageInfo};
use super::parts::Parts;
use super::port::{Obstacle, PortState};
use super::roles::{Holder, PageHost, Peer, dev_host};
use super::routing::Router;
use super::sockets::{News, Sender};
use super::timers::{ClientTimer, Timer};
use super::wire::frame;
use super::wire::upgrade::{Refusal, Upgrade};
use crate::{CallError, CallId, ClientId, Config, FileRequest, Incoming, Outgoing, SocketId, Task};

pub(crate) struct Link {
    parts: Parts,
    page_host: PageHost,
    holder: Holder,
    /// While this relay is logged in to another.
    peer: Option<Peer>,
}

impl Link {
    pub fn new(config: Config, seed: [u8; 32]) -> Self {
        Self {
            parts: Parts::new(config, seed),
            page_host: PageHost::default(),
            holder: Holder::default(),
            peer: None,
        }
    }

    /// Comes before each input.
    pub fn advance(&mut self, now: Duration) {
        self.parts.cx.advance(now);
        self.parts.pages.start(&mut self.parts.cx);
    }

    pub fn context(&self) -> &Context {
        &self.parts.cx
    }

    pub fn context_mut(&mut self) -> &mut Context {
        &mut self.parts.cx
    }

    pub fn router(&self) -> Router<'_> {
        self.parts.router()
    }

    pub fn for_client(&mut self, client: ClientId) -> ClientLink<'_> {
        ClientLink::new(&mut self.parts, client)
    }

    pub fn pages(&self, client: ClientId) -> Vec<PageInfo> {
        self.router().infos(self.parts.pages.choice(client))
    }

    pub fn has_peer_calls(&self) -> bool {
        self.holder.has_peer_calls()
    }

    pub fn add_own_page(&mut self, id: &str) {
        self.parts.sockets.add_own(id, &mut self.parts.cx);
    }

    pub fn own_socket(&self) -> Option<SocketId> {
        self.parts.sockets.own()
    }

    pub fn handle_accept(&mut self, from: IpAddr) -> SocketId {
        let Parts {
            sockets, port, cx, ..
        } = &mut self.parts;
        let id = sockets.accept(from, cx);
        if port.is_closed() {
            sockets.cut(id, cx);
        }
        id
    }

    pub fn handle_upgrade(&mut self, id: SocketId, upgrade: &Upgrade) -> Result<(), Refusal> {
        self.parts.sockets.upgrade(id, upgrade, &mut self.parts.cx)
    }

    pub fn handle_dialed(&mut self, id: SocketId) {
        self.parts.sockets.dialed(id, &mut self.parts.cx);
    }

    pub fn message_limit(&self, id: SocketId) -> usize {
        self.parts.sockets.message_limit(id, self.parts.cx.config())
    }

    pub fn handle_traffic(&mut self, id: SocketId, bytes: usize) {
        self.parts
            .sockets
            .take_traffic(id, bytes, &mut self.parts.cx);
    }

    pub fn handle_message<'a>(
        &mut self,
        id: SocketId,
        message: Incoming<'a>,
    ) -> Option<Delivery<'a>> {
        let parts = &mut self.parts;
        match parts.sockets.take_message(id, message, &mut parts.cx)? {
            (Sender::Page, text) => self.handle_page_text(id, text),
            (Sender::Holder, text) => {
                let answer = self.peer.as_mut()?.handle_text(parts, text)?;
                self.pass_answer_on(id, answer)
            }
            (Sender::DevServer, text) => {
                let answer = dev_host::handle_text(parts, id, text)?;
                self.pass_answer_on(id, answer)
            }
            (Sender::Peer, text) => {
                self.holder.handle_text(parts, id, text);
                None
            }
        }
    }

    pub fn handle_page_text<'a>(&mut self, id: SocketId, text: &'a str) -> Option<Delivery<'a>> {
        let answer = self.page_host.handle_text(&mut self.parts, id, text);
        let delivery = answer.and_then(|answer| self.pass_answer_on(id, answer));
        self.page_host.note_sign_of_life(&mut self.parts, id);
        delivery
    }

    fn pass_answer_on<'a>(&mut self, from: SocketId, answer: Answer<'a>) -> Option<Delivery<'a>> {
        match dispatch::take_answer(&mut self.parts, from, &answer)? {
            Caller::Client(client) => Some(answer.for_client(client)),
            Caller::Peer(theirs) => {
                self.holder.pass_answer(&mut self.parts, theirs, answer);
                None
            }
        }
    }

    pub fn handle_disconnect(&mut self, id: SocketId) {
        self.parts.sockets.forget(id, &mut self.parts.cx);
        self.announce_end();
    }

    pub fn poll_frame(&mut self, id: SocketId) -> Option<Outgoing> {
        self.parts.sockets.poll_frame(id)
    }

    pub fn poll_failure(&mut self) -> Option<(ClientId, CallId, CallError)> {
        self.parts.calls.poll_client_failure()
    }

    pub fn file_request(&self, id: CallId) -> Option<&FileRequest> {
        self.parts.calls.file_request(id)
    }

    pub fn finish_read(&mut self, id: CallId) -> Option<(ClientId, FileRequest)> {
        self.parts.calls.finish_reading(id, &mut self.parts.cx)
    }

    /// Fires the timers that are due. Those of clients are passed to `for_client`.
    pub fn handle_timeout(&mut self, mut for_client: impl FnMut(ClientTimer, ClientLink<'_>)) {
        let now = self.parts.cx.now();
        for timer in self.parts.cx.timers().due(now) {
            let parts = &mut self.parts;
            if !parts.cx.timers_mut().take_if_due(timer, now) {
                continue;
            }
            match timer {
                Timer::Socket(id) => {
                    parts.sockets.handle_timer(id, &mut parts.cx);
                    self.announce_end();
                }
                Timer::Page(timer) => parts.pages.handle_timer(timer, &mut parts.cx),
                Timer::PortRetry => parts.port.handle_timer(&mut parts.cx),
                Timer::Call(id) => dispatch::time_out(parts, id),
                Timer::Client(client, timer) => for_client(timer, self.for_client(client)),
            }
            // A dead page's place may be the one that the next timer's socket is waiting for.
            self.pass_news_on();
        }
        self.parts.cx.timers_mut().plan_wake_up();
    }

    pub fn port_state(&self) -> PortState {
        self.parts.port.state()
    }

    pub fn share_port(&mut self) {
        let Parts {
            sockets,
            port,
            pages,
            cx,
            ..
        } = &mut self.parts;
        if sockets.count() == 0 {
            port.share(cx);
            pages.open(cx);
        }
    }

    pub fn handle_listening(&mut self, number: u16) {
        let Parts {
            port, pages, cx, ..
        } = &mut self.parts;
        if port.bound(number, cx) {
            pages.open(cx);
            pages.note_change(cx);
        }
    }

    pub fn handle_twin_taken(&mut self) {
        self.parts.port.twin_taken(&mut self.parts.cx);
    }

    pub fn handle_port_taken(&mut self) {
        let Parts {
            sockets, port, cx, ..
        } = &mut self.parts;
        match port.taken(cx.config()) {
            Some(Ok(address)) => sockets.dial(address, cx),
            Some(Err(obstacle)) => self.miss_port(obstacle),
            None => {}
        }
    }

    pub fn shut_down(&mut self) {
        self.parts.port.close(&mut self.parts.cx);
        dispatch::fail_all(&mut self.parts);
        self.pass_news_on();
        self.parts.sockets.close_all(&mut self.parts.cx);
        self.pass_news_on();
        self.parts.pages.clear(&mut self.parts.cx);
    }

    pub fn is_finished(&self) -> bool {
        self.parts.port.is_closed() && self.parts.sockets.count() == 0
    }

    /// Carries out all that follows from an input, and says whether the pages changed.
    pub fn settle(&mut self) -> bool {
        self.pass_news_on();
        let has_changed = self.parts.pages.take_change();
        if has_changed {
            let Parts {
                pages,
                dev_servers,
                cx,
                ..
            } = &mut self.parts;
            pages.stop_expecting(|id| dev_servers.has_closed(id), cx);
            dispatch::route_waiting(&mut self.parts);
        }
        has_changed
    }

    /// A peer hears that its call failed before it hears that the page left. News of pages goes
    /// before that of sockets, since it is read from their state as that is now.
    fn pass_news_on(&mut self) {
        loop {
            let parts = &mut self.parts;
            if let Some((theirs, error)) = parts.calls.poll_peer_failure() {
                self.holder.pass_failure(parts, theirs, error);
            } else if let Some(news) = parts.pages.poll_news() {
                self.hear_of_page(&news);
            } else if let Some(number) = parts.dev_servers.poll_news() {
                self.holder.report_dev_server(parts, number);
                parts.pages.note_change(&mut parts.cx);
            } else if let Some(news) = parts.sockets.poll_news() {
                self.hear_of_socket(news);
            } else {
                return;
            }
        }
    }

    fn hear_of_page(&mut self, news: &pages::News) {
        let parts = &mut self.parts;
        match *news {
            pages::News::Silent(id) => parts.sockets.send_text(id, frame::ping(), &mut parts.cx),
            _ => self.holder.report(parts, news),
        }
    }

    fn hear_of_socket(&mut self, news: News) {
        let parts = &mut self.parts;
        match news {
            News::PageLoggedIn(id, origin, hello) => {
                self.page_host.handle_login(parts, id, origin, hello)
            }
            News::PageGone(id, cause) => self.page_host.handle_gone(parts, id, cause),
            News::ProbeAnswered => self.page_host.seat_applicants(parts),
            News::TurnedAway(why) => parts.pages.set_absence(why),
            News::PeerLoggedIn(id) => self.holder.handle_login(parts, id),
            News::PeerGone(id) => self.holder.handle_gone(parts, id),
            News::DevServerGone(id) => dev_host::handle_gone(parts, id),
            News::Joined(id, max_payload) => self.peer = Some(Peer::join(parts, id, max_payload)),
            News::HolderGone => {
                if let Some(peer) = self.peer.take() {
                    peer.handle_gone(parts);
                }
            }
            News::DialFailed(obstacle) => self.miss_port(obstacle),
        }
    }

    fn miss_port(&mut self, obstacle: Obstacle) {
        let Parts {
            port, pages, cx, ..
        } = &mut self.parts;
        if port.miss(obstacle, cx) {
            pages.note_change(cx);
        }
    }

    /// Whoever waits for a closed relay to finish looks again after each socket.
    fn announce_end(&mut self) {
        if self.parts.port.is_closed() {
            self.parts.cx.schedule(Task::Changed);
        }
    }
}

/// Counts only: what the link holds is private, and some of it is secret.
impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = &self.parts;
        let ((pages, choices), (calls, saved_bytes)) = (parts.pages.counts(), parts.calls.counts());
        f.debug_struct("Link")
            .field("sockets", &parts.sockets.count())
            .field("pages", &pages)
            .field("dev_servers", &parts.dev_servers.all().len())
            .field("choices", &choices)
            .field("calls", &calls)
            .field("kept_bytes", &saved_bytes)
            .field("timers", &parts.cx.timers().count())
            .finish()
    }
}
