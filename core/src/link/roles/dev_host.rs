//! What a relay does for the dev servers on its own sockets: it reads their frames.

use crate::link::dev_servers::DevServer;
use crate::link::dispatch::{self, Answer};
use crate::link::parts::Parts;
use crate::link::wire::dev_server::Description;
use crate::link::wire::frame::{self, Frame, ProgressReport};
use crate::{CallError, ErrorKind, EventKind, SocketId};

/// Gives what the frame says of a call, if anything.
pub(in crate::link) fn handle_text<'a>(
    parts: &mut Parts,
    socket: SocketId,
    text: &'a str,
) -> Option<Answer<'a>> {
    let (kind, frame) = match Frame::parse(text)? {
        Frame::Reply(call, reply) => return Some(Answer::Reply(call, reply)),
        Frame::Typed(kind, frame) => (kind, frame),
    };
    match &*kind {
        "progress" => {
            return ProgressReport::parse(frame).map(|(call, step)| Answer::Progress(call, step));
        }
        "ask" => dispatch::answer_ask(parts, socket, frame::call_id(frame.fields(["id"])[0])?),
        "dev_server" => {
            if parts.dev_servers.at(socket.0).is_none() {
                parts
                    .cx
                    .report(EventKind::DevServer, "A dev server logged in");
            }
            parts.dev_servers.describe(DevServer {
                number: socket.0,
                socket,
                description: Description::parse(frame),
            });
        }
        _ => {}
    }
    None
}

pub(in crate::link) fn handle_gone(parts: &mut Parts, socket: SocketId) {
    let what = "The dev server ended or restarted before it answered.";
    let error = CallError::unanswered(ErrorKind::Disconnected, what);
    dispatch::fail_all_on(parts, socket, &error);
    parts.dev_servers.leave(socket.0);
    parts.cx.report(EventKind::DevServer, "A dev server left");
}
