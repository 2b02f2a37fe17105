//! What a relay does that has joined the port's holder: it keeps a copy of its pages.

use super::{Delivery, Link};
use crate::link::absence::Absence;
use crate::link::calls::Stage;
use crate::link::pages::{Arrival, Leaving, Seat};
use crate::link::port::longest_wait;
use crate::link::wire::command::Bridge;
use crate::link::wire::frame::Features;
use crate::link::wire::relay_frame::{RelayFrame, SeatReport};
use crate::{CallError, CallId, ErrorKind, EventKind, SocketId};

impl Link {
    pub(super) fn handle_holder_text<'a>(
        &mut self,
        holder: SocketId,
        text: &'a str,
    ) -> Option<Delivery<'a>> {
        let cx = &mut self.cx;
        match RelayFrame::parse(text)? {
            RelayFrame::Reply(id, reply) => return self.handle_reply(holder, id, reply),
            RelayFrame::Progress(id, progress) => {
                return self.handle_progress(holder, id, progress);
            }
            RelayFrame::Failed(id, error) => {
                let call = self.calls.remove_from(holder, id)?;
                self.fail(id, call.caller, error);
            }
            RelayFrame::Ask(id) => self.answer_ask(holder, id),
            RelayFrame::Unsent(id) => self.take_back(holder, id),
            RelayFrame::Page(report) => self.copy_page(holder, &report),
            RelayFrame::Away(page, actions) if cx.config().allows_origin(&page.origin) => {
                self.pages.expect(&page.id, &page.origin, actions, cx);
            }
            RelayFrame::Actions(seat, list) => self.pages.set_actions(seat, list, cx),
            RelayFrame::Left {
                seat,
                may_return,
                is_dropped,
            } => {
                self.pages
                    .leave(seat, Leaving::of(may_return, is_dropped), cx);
            }
            RelayFrame::Absence(text) => self.pages.set_absence(Absence::Reported(text.into())),
            RelayFrame::Ready { will_ask } if self.port.ready(will_ask, cx) => {
                self.pages.note_change(cx)
            }
            _ => {}
        }
        None
    }

    fn copy_page(&mut self, socket: SocketId, report: &SeatReport<'_>) {
        let SeatReport {
            seat: number,
            bridge,
            ref page,
            ..
        } = *report;
        if self.pages.at(number).is_none() && self.pages.has_room_for_a_copy() {
            if !self.cx.config().allows_origin(&page.origin) {
                return self.pages.hide(number, &page.origin);
            }
            // The holder does the pinging, and knows which other features the page has.
            let features = Features {
                actions: bridge != Bridge::Stock,
                ..Features::default()
            };
            let arrival = Arrival {
                id: (*page.id).into(),
                origin: (*page.origin).into(),
                seat: Seat {
                    socket,
                    number,
                    features,
                    bridge,
                },
                is_unasked: false,
                is_only_place: report.is_only_place,
            };
            self.pages.arrive(arrival, &mut self.cx);
        }
        self.pages.set_frozen(number, report.is_frozen);
        self.pages
            .set_location(number, report.url.as_deref(), report.title.as_deref());
    }

    fn take_back(&mut self, holder: SocketId, id: CallId) {
        let Some(mut call) = self.calls.remove_from(holder, id) else {
            return;
        };
        if call
            .kept
            .as_ref()
            .is_none_or(|kept| kept.wait_until() <= self.cx.now())
        {
            return self.fail(id, call.caller, self.router().failure());
        }
        (call.stage, call.has_go) = (Stage::Waiting, false);
        self.calls.insert(id, call, &mut self.cx);
        self.pages.note_change(&mut self.cx);
    }

    pub(super) fn part_from_holder(&mut self, holder: SocketId) {
        // What it was never told to start has not run, and can go to the port's next holder.
        if self.port.does_holder_ask() {
            let unstarted = self.calls.without_go_on(holder);
            unstarted
                .into_iter()
                .for_each(|id| self.take_back(holder, id));
        }
        let what = "The relay that held the port ended before the page's answer came through.";
        self.fail_calls_sent_on(
            holder,
            &CallError::unanswered(ErrorKind::Disconnected, what),
        );
        self.pages
            .expect_all_back(longest_wait(self.cx.config()), &mut self.cx);
        self.cx
            .report(EventKind::PeerLeft, "Lost the relay that held the port");
        self.port.lose_holder(&mut self.cx);
    }
}
