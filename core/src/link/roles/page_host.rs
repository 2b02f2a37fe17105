//! What a relay does for the pages on its own sockets: it seats them, and reads their frames.

use alloc::string::String;

use crate::json::Json;
use crate::link::dispatch::{self, Answer};
use crate::link::pages::{Arrival, Leaving, Seat};
use crate::link::parts::Parts;
use crate::link::seating::{Applicant, Seating, Verdict};
use crate::link::sockets::{Close, CloseCause};
use crate::link::wire::frame::{self, Frame, ProgressReport};
use crate::link::wire::hello::{Hello, Welcome};
use crate::{CallError, ErrorKind, EventKind, SocketId};

/// The seat of each of its pages has the number of that page's socket.
#[derive(Default)]
pub(in crate::link) struct PageHost {
    seating: Seating,
}

impl PageHost {
    pub fn handle_login(
        &mut self,
        parts: &mut Parts,
        socket: SocketId,
        origin: String,
        hello: Hello,
    ) {
        let earlier_id = parts.pages.withdraw(socket.0, &mut parts.cx);
        self.seating.apply(Applicant {
            socket,
            origin,
            hello,
            earlier_id,
        });
        self.seat_applicants(parts);
    }

    pub fn seat_applicants(&mut self, parts: &mut Parts) {
        while !parts.port.is_closed() {
            let is_being_probed = |id| parts.sockets.is_being_probed(id);
            match self
                .seating
                .decide(&parts.pages, is_being_probed, &mut parts.cx)
            {
                Some((_, Verdict::Probe(rivals))) => {
                    for rival in rivals {
                        parts.sockets.probe(rival, &mut parts.cx);
                    }
                }
                Some((socket, Verdict::Refuse)) => {
                    let why = "A page was refused: every place is taken by a page that is alive; \
                               close another tab of the app";
                    parts.cx.report(EventKind::Refused, why);
                    parts.sockets.close(socket, Close::NO_PLACE, &mut parts.cx);
                }
                Some((_, Verdict::Admit(applicant, id))) => admit(parts, applicant, id),
                None => return,
            }
        }
    }

    /// Gives what the frame says of a call, if anything.
    pub fn handle_text<'a>(
        &self,
        parts: &mut Parts,
        socket: SocketId,
        text: &'a str,
    ) -> Option<Answer<'a>> {
        match Frame::parse(text) {
            Some(Frame::Reply(call, reply)) => Some(Answer::Reply(call, reply)),
            Some(Frame::Typed(kind, frame)) => handle_typed(parts, socket, &kind, frame),
            None => {
                parts
                    .cx
                    .report(EventKind::Detail, "Dropped a page's malformed frame");
                None
            }
        }
    }

    /// Any frame shows that the page's script runs. Call this once its answer has been taken.
    pub fn note_sign_of_life(&self, parts: &mut Parts, socket: SocketId) {
        parts.pages.set_frozen(socket.0, false);
        if parts.calls.has_any_on(socket) {
            parts.pages.expect_answer(socket.0, &mut parts.cx);
        }
    }

    pub fn handle_gone(&mut self, parts: &mut Parts, socket: SocketId, cause: CloseCause) {
        let error = match cause {
            CloseCause::TooLarge => CallError::reply_too_large(parts.cx.config().max_payload()),
            _ => CallError::unanswered(
                ErrorKind::Disconnected,
                "The page disconnected before it answered.",
            ),
        };
        dispatch::fail_all_on(parts, socket, &error);
        self.seating.withdraw(socket);
        // Our bridge dials again by itself, unless it has said goodbye.
        let is_ours = parts
            .pages
            .at(socket.0)
            .is_some_and(|(_, seat)| seat.bridge.is_ours());
        let how = Leaving::of(
            cause == CloseCause::Navigated,
            is_ours && cause != CloseCause::Closed,
        );
        parts.pages.leave(socket.0, how, &mut parts.cx);
        self.seat_applicants(parts);
    }
}

fn admit(parts: &mut Parts, applicant: Applicant, id: String) {
    let Applicant {
        socket,
        origin,
        hello,
        earlier_id,
    } = applicant;
    parts
        .sockets
        .seat(socket, &hello.welcome, &id, &mut parts.cx);
    if let Some(earlier) = earlier_id {
        parts.pages.rename_in_choices(&earlier, &id);
    }
    let arrival = Arrival {
        id,
        origin,
        seat: Seat {
            socket,
            number: socket.0,
            features: hello.features,
            bridge: hello.bridge(),
        },
        is_unasked: hello.welcome == Welcome::Unasked,
        is_only_place: !parts.cx.config().is_agent(),
    };
    parts.pages.arrive(arrival, &mut parts.cx);
}

fn handle_typed<'a>(
    parts: &mut Parts,
    socket: SocketId,
    kind: &str,
    frame: Json<'a>,
) -> Option<Answer<'a>> {
    let seat = parts.pages.at(socket.0);
    let features = seat.map(|(_, seat)| seat.features).unwrap_or_default();
    match kind {
        "progress" if features.progress => {
            return ProgressReport::parse(frame).map(|(call, step)| Answer::Progress(call, step));
        }
        "ask" if features.ask => {
            let [call] = frame.fields(["id"]);
            dispatch::answer_ask(parts, socket, frame::call_id(call)?);
        }
        "actions" if features.actions => {
            let [list] = frame.fields(["actions"]);
            parts.pages.set_actions(socket.0, list?, &mut parts.cx);
        }
        "page" => {
            let [url, title] = frame.fields(["url", "title"]).map(|field| field?.as_str());
            (parts.pages).set_location(socket.0, url.as_deref(), title.as_deref());
        }
        "auth" | "auth_hello" => parts.sockets.take_late_login(socket, frame, &mut parts.cx),
        _ => {}
    }
    None
}
