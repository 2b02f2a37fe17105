//! A command's way to its page, and every way in which it ends without an answer.

use alloc::boxed::Box;
use core::time::Duration;

use super::calls::{Call, Caller, Destination, SavedCommand, Stage};
use super::dev_servers::TIME_TO_DIAL;
use super::legacy::{Bridge, RelayRelease};
use super::pages::Seat;
use super::parts::Parts;
use super::port::longest_wait;
use super::routing::Route;
use super::wire::command::{Command, PageCommand};
use super::wire::frame::{self, Features, PageResult, ProgressReport};
use super::wire::relay_frame::RelayFrame;
use crate::error::ACTIONS_ONLY;
use crate::json::{Json, flag, object};
use crate::{CallError, CallId, ClientId, ErrorKind, EventKind, SocketId};

/// What a frame holds for a client. It borrows the frame, so a large result is never copied.
pub(crate) enum Delivery<'a> {
    Outcome(ClientId, CallId, Result<PageResult<'a>, CallError>),
    Progress(ClientId, CallId, ProgressReport<'a>),
}

/// What a page, or the holder for it, says of a call.
pub(super) enum Answer<'a> {
    /// The page's `result` or its `error`.
    Reply(CallId, Result<PageResult<'a>, Json<'a>>),
    Progress(CallId, ProgressReport<'a>),
}

pub(super) fn start(
    parts: &mut Parts,
    client: ClientId,
    command: &Command<'_>,
) -> Result<CallId, CallError> {
    if let Some(page) = command.page.filter(|_| !parts.port.is_seeking()) {
        parts.router().check_known(page)?;
    }
    let id = parts.calls.new_id();
    let choice = command.page.or(parts.pages.choice(client));
    let patience = match command.is_for_dev_server && !parts.port.is_seeking() {
        true => TIME_TO_DIAL,
        false => longest_wait(parts.cx.config()),
    };
    let save = || parts.calls.save(command, choice, patience, &parts.cx);
    match parts.router().route(command, choice)? {
        Route::Wait => parts.calls.add_waiting(id, client, save()?, &mut parts.cx),
        Route::To(seat) => {
            let saved = parts.port.holder().map(|_| save()).transpose()?;
            let to = send_for_client(parts, id, client, seat, command)?;
            let caller = Caller::Client(client);
            (parts.calls).add_sent(id, caller, to, command.timeout, saved, &mut parts.cx);
        }
    }
    Ok(id)
}

/// The pages have changed, so a call that waits may have somewhere to go.
pub(super) fn route_waiting(parts: &mut Parts) {
    for id in parts.calls.waiting() {
        if let Some((client, saved)) = parts.calls.take_waiting(id, &mut parts.cx)
            && let Err(error) = route_again(parts, id, client, saved)
        {
            parts
                .calls
                .report_failure(id, Caller::Client(client), error);
        }
    }
}

fn route_again(
    parts: &mut Parts,
    id: CallId,
    client: ClientId,
    saved: Box<SavedCommand>,
) -> Result<(), CallError> {
    let choice = saved.choice().or(parts.pages.choice(client));
    match parts.router().route(&saved.command(), choice)? {
        Route::Wait => parts.calls.add_waiting(id, client, saved, &mut parts.cx),
        Route::To(seat) => {
            let command = saved.command();
            let to = send_for_client(parts, id, client, seat, &command)?;
            let (caller, timeout) = (Caller::Client(client), command.timeout);
            let saved = parts.port.holder().map(|_| saved);
            parts
                .calls
                .add_sent(id, caller, to, timeout, saved, &mut parts.cx);
        }
    }
    Ok(())
}

/// A client then keeps to that page, unless the command named it.
fn send_for_client(
    parts: &mut Parts,
    id: CallId,
    client: ClientId,
    seat: u64,
    command: &Command<'_>,
) -> Result<Destination, CallError> {
    let place = party_at(parts, seat).ok_or_else(|| parts.router().no_page())?;
    if place.features.actions_only && !matches!(command.name, "execute_action" | "list_actions") {
        return Err(CallError::unsent(ErrorKind::Unsupported, ACTIONS_ONLY));
    }
    let to = send(
        parts,
        id,
        seat,
        command.for_bridge(place.bridge)?,
        command.timeout,
    )?;
    let sent = format_args!("Sent {:.40?} as {}", command.name, id.0);
    parts.cx.report(EventKind::Detail, sent);
    if let (Some((page, _)), None) = (parts.pages.at(seat), command.page) {
        let is_kept_to = |choice| parts.cx.config().is_agent() || choice == page.id;
        if !parts.pages.choice(client).is_some_and(is_kept_to) {
            parts.pages.choose(client, page.id.clone(), &mut parts.cx);
        }
    }
    Ok(to)
}

/// The seat of this number, be it a page's or a dev server's.
pub(super) fn party_at(parts: &Parts, number: u64) -> Option<Seat> {
    if let Some((_, seat)) = parts.pages.at(number) {
        return Some(*seat);
    }
    let socket = parts.dev_servers.at(number)?.socket;
    let is_direct = parts.port.holder().is_none();
    Some(Seat {
        socket,
        number,
        features: Features {
            cancel: is_direct,
            ask: is_direct,
            ..Features::default()
        },
        bridge: Bridge::Agent,
    })
}

fn is_frozen(parts: &Parts, seat: u64) -> bool {
    (parts.pages.at(seat)).is_some_and(|(page, _)| page.is_frozen())
}

/// Queues the command on the page's own socket, or on the holder's.
pub(super) fn send(
    parts: &mut Parts,
    id: CallId,
    seat: u64,
    command: PageCommand<'_>,
    timeout: Duration,
) -> Result<Destination, CallError> {
    let place = party_at(parts, seat).ok_or_else(|| parts.router().no_page())?;
    let socket = place.socket;
    if is_frozen(parts, seat) {
        return Err(CallError::frozen());
    }
    if !parts.sockets.has_room(socket, parts.cx.config()) {
        return Err(CallError::too_many_bytes());
    }
    let mut text = command.frame(id, object! { "ask"?: flag(place.features.ask) });
    let limit = parts.port.payload_limit(parts.cx.config());
    if text.len() > limit {
        return Err(CallError::command_too_large(text.len(), limit));
    }
    if parts.port.holder().is_some() {
        let release = RelayRelease::Current;
        text = RelayFrame::Call {
            id,
            seat,
            command,
            timeout,
            release,
        }
        .to_text();
    }
    parts.sockets.send_command(socket, id, text, &mut parts.cx);
    parts.pages.expect_answer(seat, &mut parts.cx);
    Ok(Destination { socket, seat })
}

/// A call that is no longer wanted gets no answer: its cancel is on the way.
pub(super) fn answer_ask(parts: &mut Parts, socket: SocketId, id: CallId) {
    if let Some(left) = parts.calls.give_go(socket, id, parts.cx.now()) {
        (parts.sockets).send_text(socket, frame::go(id, left), &mut parts.cx);
    }
}

/// Ends the call or gives it more time, and says whom the answer is for.
pub(super) fn take_answer(
    parts: &mut Parts,
    socket: SocketId,
    answer: &Answer<'_>,
) -> Option<Caller> {
    match *answer {
        Answer::Reply(id, _) => parts.calls.finish(socket, id, &mut parts.cx),
        Answer::Progress(id, _) => {
            let caller = parts.calls.caller_on(socket, id)?;
            parts.calls.extend(id, &mut parts.cx);
            Some(caller)
        }
    }
}

impl<'a> Answer<'a> {
    pub fn for_client(self, client: ClientId) -> Delivery<'a> {
        match self {
            Self::Reply(id, reply) => {
                Delivery::Outcome(client, id, reply.map_err(CallError::from_page))
            }
            Self::Progress(id, progress) => Delivery::Progress(client, id, progress),
        }
    }
}

/// Forgets the call, and asks its page to stop.
pub(super) fn cancel(parts: &mut Parts, id: CallId) -> Option<Call> {
    let call = parts.calls.remove(id, &mut parts.cx)?;
    if let Some(Destination { socket, seat }) = call.destination()
        && !parts.sockets.withdraw(socket, id)
    {
        if parts.port.holder() == Some(socket) {
            let frame = RelayFrame::Cancel(id).to_text();
            parts.sockets.send_text(socket, frame, &mut parts.cx);
        } else if party_at(parts, seat).is_some_and(|place| place.features.cancel) {
            parts
                .sockets
                .send_text(socket, frame::cancel(id), &mut parts.cx);
        }
    }
    Some(call)
}

pub(super) fn time_out(parts: &mut Parts, id: CallId) {
    let Some(call) = cancel(parts, id) else {
        return;
    };
    let error = match call.stage() {
        Stage::Sent { to, .. } if is_frozen(parts, to.seat) => CallError::froze(call.time_given()),
        Stage::Sent { .. } | Stage::Asking(..) => CallError::timeout(call.time_given()),
        Stage::Reading(_) => CallError::unsent(
            ErrorKind::Timeout,
            "Reading the file timed out. For a slow disk, raise WU_MCP_TIMEOUT.",
        ),
        Stage::Waiting(saved) if saved.command().is_for_dev_server => {
            parts.router().no_dev_server()
        }
        Stage::Waiting(_) => parts.router().failure(),
    };
    parts.calls.report_failure(id, call.caller(), error);
}

/// Fails the call, if it is out on this socket.
pub(super) fn fail(parts: &mut Parts, socket: SocketId, id: CallId, error: CallError) {
    if let Some(caller) = parts.calls.finish(socket, id, &mut parts.cx) {
        parts.calls.report_failure(id, caller, error);
    }
}

pub(super) fn fail_all_on(parts: &mut Parts, socket: SocketId, error: &CallError) {
    if parts.calls.has_any_on(socket) {
        parts.sockets.drop_unsent(socket);
    }
    for id in parts.calls.sent_on(socket) {
        fail(parts, socket, id, error.clone());
    }
}

/// For a port that has closed. Its holder, if it had one, learns of these from the closing socket.
pub(super) fn fail_all(parts: &mut Parts) {
    for id in parts.calls.all() {
        if let Some(call) = cancel(parts, id) {
            let error = CallError::closed(call.destination().is_some());
            parts.calls.report_failure(id, call.caller(), error);
        }
    }
}
