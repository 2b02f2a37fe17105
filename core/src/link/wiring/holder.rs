//! What the port's holder does for the relays that join it: it tells them of its pages, and passes
//! their calls on. It never makes a call wait; each peer decides that by its own settings.

use alloc::string::ToString;
use core::time::Duration;

use super::Link;
use crate::json::Json;
use crate::link::calls::{Call, Caller, Question, Stage};
use crate::link::pages::{Leaving, News, Page, Pages};
use crate::link::wire::command::{Command, PageCommand};
use crate::link::wire::frame::{PageResult, ProgressReport};
use crate::link::wire::relay_frame::{Identity, RelayFrame, SeatReport};
use crate::{CallError, CallId, Config, EventKind, SocketId};

/// It doubles with each question, so that a slow peer gets through too.
const FIRST_PATIENCE: Duration = Duration::from_millis(100);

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
            Some(RelayFrame::Ready { will_ask: true }),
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
                may_ask,
            }) => {
                let taken = self.take_call((peer, id), seat, &order.as_command(timeout), may_ask);
                taken.unwrap_or_else(|error| self.fail_peer_call(peer, id, error));
            }
            Some(RelayFrame::Go(id, left)) => {
                let taken = self.take_go((peer, id), left);
                taken.unwrap_or_else(|error| self.fail_peer_call(peer, id, error));
            }
            Some(RelayFrame::Cancel(id)) => {
                _ = self.peers.finish(peer, id).map(|ours| self.cancel(ours))
            }
            _ => {}
        }
    }

    /// The call may have lain in the socket while this process was stopped, so the peer is asked.
    fn take_call(
        &mut self,
        (peer, theirs): (SocketId, CallId),
        seat: u64,
        command: &Command<'_>,
        may_ask: bool,
    ) -> Result<(), CallError> {
        let limit = self.cx.config().max_calls();
        match self.peers.load_before(peer, theirs) {
            None => return Ok(()),
            Some(load) if load >= limit => return Err(CallError::too_many_calls(limit)),
            Some(_) => {}
        }
        let id = self.calls.new_id();
        self.peers.begin(peer, theirs, id);
        if !may_ask {
            return self.pass_call_on((peer, theirs), id, seat, command);
        }
        let kept = self.calls.keep(command, None, command.timeout, &self.cx)?;
        let stage = Stage::Asking(Question {
            seat,
            asked_at: self.cx.now(),
            patience: FIRST_PATIENCE,
        });
        let call = Call::new(
            Caller::Peer(peer, theirs),
            command.timeout,
            stage,
            Some(kept),
        );
        self.calls.insert(id, call, &mut self.cx);
        self.tell(peer, &RelayFrame::Ask(theirs));
        Ok(())
    }

    /// `left` counts from before the question, which needs no common clock.
    fn take_go(
        &mut self,
        (peer, theirs): (SocketId, CallId),
        left: Duration,
    ) -> Result<(), CallError> {
        let Some((id, earlier)) = self.peers.find(peer, theirs) else {
            return Ok(());
        };
        let Some(Question {
            seat,
            asked_at,
            patience,
        }) = self.calls.question(id)
        else {
            return Ok(());
        };
        let would_overtake = earlier.is_some_and(|earlier| self.calls.question(earlier).is_some());
        if self.cx.now() - asked_at >= patience.min(left) || would_overtake {
            let (asked_at, patience) = (self.cx.now(), patience.saturating_mul(2));
            self.calls.ask_again(
                id,
                Question {
                    seat,
                    asked_at,
                    patience,
                },
            );
            self.tell(peer, &RelayFrame::Ask(theirs));
        } else if let Some(Call {
            kept: Some(kept),
            timeout,
            ..
        }) = self.calls.remove(id)
        {
            self.pass_call_on((peer, theirs), id, seat, &kept.command(timeout))?;
            self.calls.end_by(id, asked_at + left, &mut self.cx);
        }
        Ok(())
    }

    fn pass_call_on(
        &mut self,
        (peer, theirs): (SocketId, CallId),
        id: CallId,
        seat: u64,
        command: &Command<'_>,
    ) -> Result<(), CallError> {
        if self.pages.at(seat).is_none() {
            self.hand_back(peer, theirs);
            return Ok(());
        }
        let order = PageCommand::verbatim(command.name.into(), command.params);
        let stage = self.send(id, seat, order, command.timeout)?;
        let call = Call::new(Caller::Peer(peer, theirs), command.timeout, stage, None);
        self.calls.insert(id, call, &mut self.cx);
        let passed = format_args!("Passed a peer's call on as {}", id.0);
        self.cx.report(EventKind::Detail, passed);
        Ok(())
    }

    pub(super) fn hand_back(&mut self, peer: SocketId, theirs: CallId) {
        self.peers.finish(peer, theirs);
        self.tell(peer, &RelayFrame::Unsent(theirs));
    }

    pub fn has_peer_calls(&self) -> bool {
        self.peers.have_calls()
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
        progress: ProgressReport<'_>,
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
        News::Left(seat, how) => RelayFrame::Left {
            seat,
            may_return: how == Leaving::ToReload,
            is_dropped: how == Leaving::Dropped,
        },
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
