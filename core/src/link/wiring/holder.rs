//! What the port's holder does for the relays that join it: it tells them of its pages, and passes
//! their calls on. It never makes a call wait; each peer decides that by its own settings.

use alloc::string::ToString;
use core::time::Duration;

use super::Link;
use crate::json::Json;
use crate::link::calls::{Call, Caller};
use crate::link::pages::{News, Page, Pages};
use crate::link::wire::command::Order;
use crate::link::wire::frame::{PageResult, Progress};
use crate::link::wire::relay_frame::{Identity, RelayFrame, SeatReport};
use crate::{CallError, CallId, Config, EventKind, SocketId};

impl Link {
    pub(super) fn welcome_peer(&mut self, peer: SocketId) {
        self.peers.join(peer);
        let Self {
            pages, sockets, cx, ..
        } = self;
        for page in pages.all() {
            let frames = match page.seat() {
                Some(seat) => [News::Described(seat.number), News::Actions(seat.number)]
                    .map(|news| frame_for(&news, pages, cx.config())),
                None => [
                    Some(RelayFrame::Away(identity(page), page.action_list())),
                    None,
                ],
            };
            for frame in frames.iter().flatten() {
                sockets.send_text(peer, frame.to_text(), cx);
            }
        }
        let last = [
            frame_for(&News::Absence, pages, cx.config()),
            Some(RelayFrame::Ready),
        ];
        for frame in last.iter().flatten() {
            sockets.send_text(peer, frame.to_text(), cx);
        }
        cx.report(EventKind::PeerJoined, "Another relay joined this one");
    }

    pub(super) fn part_from_peer(&mut self, peer: SocketId) {
        self.peers.part(peer).for_each(|call| _ = self.cancel(call));
        self.cx
            .report(EventKind::PeerLeft, "A relay that had joined this one left");
    }

    pub(super) fn tell_peers(&mut self, news: &News) {
        for peer in self.peers.all() {
            if let Some(frame) = frame_for(news, &self.pages, self.cx.config()) {
                self.sockets.send_text(peer, frame.to_text(), &mut self.cx);
            }
        }
    }

    pub(super) fn handle_peer_text(&mut self, peer: SocketId, text: &str) {
        match RelayFrame::parse(text) {
            Some(RelayFrame::Call {
                id,
                seat,
                order,
                timeout,
            }) => {
                if let Err(error) = self.pass_call_on(peer, id, seat, order, timeout) {
                    self.fail_peer_call(peer, id, error);
                }
            }
            Some(RelayFrame::Cancel(id)) => {
                _ = self.peers.finish(peer, id).map(|ours| self.cancel(ours))
            }
            _ => {}
        }
    }

    fn pass_call_on(
        &mut self,
        peer: SocketId,
        theirs: CallId,
        seat: u64,
        order: Order<'_>,
        timeout: Duration,
    ) -> Result<(), CallError> {
        let limit = self.cx.config().max_calls();
        match self.peers.load_before(peer, theirs) {
            None => {}
            Some(load) if load >= limit => return Err(CallError::too_many_calls(limit)),
            Some(_) if self.pages.at(seat).is_none() => {
                self.tell(peer, &RelayFrame::Unsent(theirs))
            }
            Some(_) => {
                let id = self.calls.new_id();
                let stage = self.send(id, seat, order, timeout)?;
                let call = Call::new(Caller::Peer(peer, theirs), timeout, stage, None);
                self.calls.insert(id, call, &mut self.cx);
                self.peers.begin(peer, theirs, id);
                self.cx.report(
                    EventKind::Detail,
                    format_args!("Passed a peer's call on as {}", id.0),
                );
            }
        }
        Ok(())
    }

    pub(super) fn pass_reply_to_peer(
        &mut self,
        peer: SocketId,
        theirs: CallId,
        reply: Result<PageResult<'_>, Json<'_>>,
    ) {
        if !self.sockets.has_room(peer, self.cx.config()) {
            return self.fail_peer_call(peer, theirs, CallError::result_dropped());
        }
        self.peers.finish(peer, theirs);
        self.tell(peer, &RelayFrame::Reply(theirs, reply));
    }

    pub(super) fn fail_peer_call(&mut self, peer: SocketId, theirs: CallId, error: CallError) {
        self.peers.finish(peer, theirs);
        self.tell(peer, &RelayFrame::Failed(theirs, error));
    }

    pub(super) fn pass_progress_to_peer(
        &mut self,
        peer: SocketId,
        theirs: CallId,
        progress: Progress<'_>,
    ) {
        if self.sockets.has_room(peer, self.cx.config()) {
            self.tell(peer, &RelayFrame::Progress(theirs, progress));
        }
    }

    fn tell(&mut self, peer: SocketId, frame: &RelayFrame<'_>) {
        self.sockets.send_text(peer, frame.to_text(), &mut self.cx);
    }
}

fn frame_for<'a>(news: &News, pages: &'a Pages, config: &Config) -> Option<RelayFrame<'a>> {
    Some(match *news {
        News::Described(number) => {
            let (page, seat) = pages.at(number)?;
            RelayFrame::Page(SeatReport {
                seat: number,
                page: identity(page),
                url: Some(page.url.as_str().into()),
                title: Some(page.title.as_str().into()),
                bridge: seat.bridge,
                is_frozen: page.is_frozen(),
                is_only_place: !config.is_agent(),
            })
        }
        News::Actions(number) => RelayFrame::Actions(number, pages.at(number)?.0.action_list()),
        News::Left { seat, may_return } => RelayFrame::Left { seat, may_return },
        News::Absence => RelayFrame::Absence(pages.absence().to_string().into()),
        News::Silent(_) => return None,
    })
}

fn identity(page: &Page) -> Identity<'_> {
    Identity {
        id: page.id.as_str().into(),
        origin: page.origin.as_str().into(),
    }
}
