//! What a relay does that has joined the port's holder: it keeps a copy of its pages.

use crate::link::absence::Absence;
use crate::link::dev_servers::DevServer;
use crate::link::dispatch::{self, Answer};
use crate::link::legacy::RelayRelease;
use crate::link::pages::{Arrival, Leaving, Seat};
use crate::link::parts::Parts;
use crate::link::port::longest_wait;
use crate::link::wire::frame::Features;
use crate::link::wire::relay_frame::{RelayFrame, SeatReport};
use crate::{CallError, CallId, ErrorKind, EventKind, SocketId};

/// It lasts as long as one link to a holder.
pub(in crate::link) struct Peer {
    holder: SocketId,
    /// Known once the holder has listed its pages.
    release: Option<RelayRelease>,
}

impl Peer {
    pub fn join(parts: &mut Parts, holder: SocketId, max_payload: usize) -> Self {
        parts.port.logged_in(holder, max_payload);
        Self {
            holder,
            release: None,
        }
    }

    /// Gives what the frame says of a call, if anything.
    pub fn handle_text<'a>(&mut self, parts: &mut Parts, text: &'a str) -> Option<Answer<'a>> {
        let Parts {
            pages,
            dev_servers,
            port,
            cx,
            ..
        } = parts;
        match RelayFrame::parse(text)? {
            RelayFrame::Reply(id, reply) => return Some(Answer::Reply(id, reply)),
            RelayFrame::Progress(id, step) => return Some(Answer::Progress(id, step)),
            RelayFrame::Failed(id, error) => dispatch::fail(parts, self.holder, id, error),
            RelayFrame::Ask(id) => dispatch::answer_ask(parts, self.holder, id),
            RelayFrame::Unsent(id) => self.take_back(parts, id),
            RelayFrame::Page(report) => self.copy_page(parts, &report),
            RelayFrame::Away(page, actions) if cx.config().allows_origin(&page.origin) => {
                pages.expect(&page.id, &page.origin, actions, cx);
            }
            RelayFrame::Actions(seat, list) => pages.set_actions(seat, list, cx),
            RelayFrame::Left {
                seat,
                may_return,
                is_dropped,
            } => {
                pages.leave(seat, Leaving::of(may_return, is_dropped), cx);
                dev_servers.leave(seat);
            }
            RelayFrame::Absence(text) => pages.set_absence(Absence::Reported(text.into())),
            RelayFrame::DevServer(number, description) => dev_servers.describe(DevServer {
                number,
                socket: self.holder,
                description: description.into_owned(),
            }),
            RelayFrame::Ready {
                release,
                admits_dev_servers,
            } if port.ready(cx) => {
                self.release = Some(release);
                dev_servers.note_holder(admits_dev_servers);
                pages.note_change(cx);
            }
            _ => {}
        }
        None
    }

    fn copy_page(&self, parts: &mut Parts, report: &SeatReport<'_>) {
        let Parts { pages, cx, .. } = parts;
        let (number, page) = (report.seat, &report.page);
        if pages.at(number).is_none() && pages.has_room_for_a_copy() {
            if !cx.config().allows_origin(&page.origin) {
                return pages.hide(number, &page.origin);
            }
            // The holder does the pinging, and knows which other features the page has.
            let features = Features {
                actions: report.bridge.is_ours(),
                actions_only: report.has_actions_only,
                ..Features::default()
            };
            let arrival = Arrival {
                id: (*page.id).into(),
                origin: (*page.origin).into(),
                seat: Seat {
                    socket: self.holder,
                    number,
                    features,
                    bridge: report.bridge,
                },
                is_unasked: false,
                is_only_place: report.is_only_place,
            };
            pages.arrive(arrival, cx);
        }
        pages.set_frozen(number, report.is_frozen);
        pages.set_location(number, report.url.as_deref(), report.title.as_deref());
    }

    fn take_back(&self, parts: &mut Parts, id: CallId) {
        if parts.calls.wait_again(self.holder, id, &mut parts.cx) {
            parts.pages.note_change(&mut parts.cx);
        } else {
            dispatch::fail(parts, self.holder, id, parts.router().failure());
        }
    }

    pub fn handle_gone(self, parts: &mut Parts) {
        // What it was never told to start has not run, and can go to the port's next holder.
        if self.release.is_some_and(RelayRelease::knows_ask) {
            for id in parts.calls.without_go_on(self.holder) {
                self.take_back(parts, id);
            }
        }
        let what = "The relay that held the port ended before the page's answer came through.";
        let error = CallError::unanswered(ErrorKind::Disconnected, what);
        dispatch::fail_all_on(parts, self.holder, &error);
        parts.dev_servers.lose_holder();
        let Parts {
            pages, port, cx, ..
        } = parts;
        pages.expect_all_back(longest_wait(cx.config()), cx);
        cx.report(EventKind::PeerLeft, "Lost the relay that held the port");
        port.lose_holder(cx);
    }
}
