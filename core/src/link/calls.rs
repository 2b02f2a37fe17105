//! Commands from their start to their one outcome. Each reaches a page at most once.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;
use core::time::Duration;

use super::Link;
use super::command::{Bridge, Command};
use super::frame::{PageResult, Progress};
use super::liveness::Watch;
use super::pages::Seat;
use super::routing::Route;
use crate::json::Json;
use crate::{CallError, CallId, ClientId, ErrorKind, EventKind, FileRequest, SocketId, Task};

/// What a frame holds for a client. It borrows the frame, so a large result is never copied.
pub(crate) enum Delivery<'a> {
    Outcome(ClientId, CallId, Result<PageResult<'a>, CallError>),
    Progress(ClientId, CallId, Progress<'a>),
}

#[derive(Clone, Copy)]
pub(super) enum Caller {
    Client(ClientId),
    /// With the peer's own id for the call.
    Peer(SocketId, CallId),
}

pub(super) struct Call {
    caller: Caller,
    deadline: Duration,
    timeout: Duration,
    /// Where it went, and the number of the seat. Absent while it waits for a page.
    sent: Option<(SocketId, u64)>,
    /// Kept while it waits, and while the holder could still hand it back unsent.
    kept: Option<Box<Kept>>,
    /// Set where it waits for the loop to read a file, and not for a page.
    file: Option<Box<FileRequest>>,
}

struct Kept {
    name: String,
    params: String,
    is_agent: bool,
    needs: Bridge,
    /// The page that the call names, or else the client's when it began. A later choice must not
    /// redirect it.
    choice: Option<String>,
    names_its_page: bool,
    wait_until: Duration,
}

impl Kept {
    fn size(&self) -> usize {
        self.name.len() + self.params.len()
    }
}

impl Link {
    pub fn start_call(
        &mut self,
        client: ClientId,
        command: &Command<'_>,
    ) -> Result<CallId, CallError> {
        if let Some(page) = command.page.filter(|_| !self.is_seeking_port()) {
            self.check_known(page)?;
        }
        let route = self.route(command.page.or(self.choice(client)))?;
        let (id, mut call) = self.new_call(Caller::Client(client), command.timeout);
        if matches!(route, Route::Wait) || self.holder().is_some() {
            let kept = self.keep(client, command)?;
            call.deadline = kept.wait_until;
            call.kept = Some(kept);
        }
        match route {
            Route::To(page) => self.send_call(id, &mut call, page, command)?,
            Route::Wait => self.wake_by(call.deadline),
        }
        self.insert_call(id, call);
        Ok(id)
    }

    /// A read is a call, so that it is cancelled and timed out as one.
    pub fn start_read(&mut self, client: ClientId, request: FileRequest) -> CallId {
        let (id, mut call) = self.new_call(Caller::Client(client), self.config.timeout());
        call.deadline = self.deadline_in(call.timeout);
        call.file = Some(Box::new(request));
        self.insert_call(id, call);
        self.schedule(Task::Read(id));
        id
    }

    pub fn file_request(&self, id: CallId) -> Option<&FileRequest> {
        self.calls.get(&id)?.file.as_deref()
    }

    pub fn finish_read(&mut self, id: CallId) -> Option<(ClientId, FileRequest)> {
        self.file_request(id)?;
        match self.remove_call(id)? {
            Call {
                caller: Caller::Client(client),
                file: Some(request),
                ..
            } => Some((client, *request)),
            _ => None,
        }
    }

    pub(super) fn start_peer_call(
        &mut self,
        caller: Caller,
        page: usize,
        command: &Command<'_>,
    ) -> Result<CallId, CallError> {
        let (id, mut call) = self.new_call(caller, command.timeout);
        self.send_call(id, &mut call, page, command)?;
        self.insert_call(id, call);
        Ok(id)
    }

    fn new_call(&mut self, caller: Caller, timeout: Duration) -> (CallId, Call) {
        self.last_call += 1;
        (
            CallId(self.last_call),
            Call {
                caller,
                deadline: self.now,
                timeout,
                sent: None,
                kept: None,
                file: None,
            },
        )
    }

    fn keep(&self, client: ClientId, command: &Command<'_>) -> Result<Box<Kept>, CallError> {
        if self.kept_bytes >= self.config.max_queued_bytes {
            return Err(CallError::too_many_bytes());
        }
        Ok(Box::new(Kept {
            name: command.name.into(),
            params: command.params.into(),
            is_agent: command.is_agent,
            needs: command.needs,
            choice: command.page.or(self.choice(client)).map(Into::into),
            names_its_page: command.page.is_some(),
            wait_until: self.now + self.longest_wait(),
        }))
    }

    fn send_call(
        &mut self,
        id: CallId,
        call: &mut Call,
        page: usize,
        command: &Command<'_>,
    ) -> Result<(), CallError> {
        let seat = *self.pages[page].seat().ok_or_else(|| self.no_page())?;
        let frame = self.command_frame(id, &seat, command)?;
        self.send_text(seat.socket, frame);
        self.watch_for_answer(seat.number);
        call.sent = Some((seat.socket, seat.number));
        call.deadline = self.deadline_in(call.timeout);
        if let (Caller::Client(client), None) = (call.caller, command.page) {
            let is_bound = self
                .choice(client)
                .is_some_and(|choice| self.config.is_agent() || choice == self.pages[page].id);
            if !is_bound {
                self.choose(client, self.pages[page].id.clone());
            }
        }
        self.report(
            EventKind::Detail,
            format_args!("Sent {:.40?} as {}", command.name, id.0),
        );
        Ok(())
    }

    fn command_frame(
        &self,
        id: CallId,
        seat: &Seat,
        command: &Command<'_>,
    ) -> Result<String, CallError> {
        if seat.watch == Watch::Frozen {
            return Err(CallError::frozen());
        }
        let mut frame = command.open_frame(id, seat.bridge)?;
        if !self.has_room(seat.socket) {
            return Err(CallError::too_many_bytes());
        }
        let (size, limit) = (frame.len() + 1, self.page_payload_limit());
        if size > limit {
            return Err(CallError::command_too_large(size, limit));
        }
        if self.holder().is_some() {
            let (seat, ms) = (seat.number, command.timeout.as_millis());
            _ = write!(frame, r#","type":"call","seat":{seat},"timeout":{ms}"#);
        }
        frame.push('}');
        Ok(frame)
    }

    fn insert_call(&mut self, id: CallId, call: Call) {
        self.kept_bytes += call.kept.as_ref().map_or(0, |kept| kept.size());
        if let Some(socket) = call
            .sent
            .and_then(|(socket, _)| self.sockets.get_mut(&socket))
        {
            socket.calls_out += 1;
        }
        self.calls.insert(id, call);
    }

    fn remove_call(&mut self, id: CallId) -> Option<Call> {
        let call = self.calls.remove(&id)?;
        self.kept_bytes -= call.kept.as_ref().map_or(0, |kept| kept.size());
        if let Some(socket) = call
            .sent
            .and_then(|(socket, _)| self.sockets.get_mut(&socket))
        {
            socket.calls_out -= 1;
        }
        Some(call)
    }

    /// Only the socket that got a command may speak of it.
    fn call_sent_on(&self, socket: SocketId, id: CallId) -> Option<&Call> {
        self.calls
            .get(&id)
            .filter(|call| call.sent.is_some_and(|(sent_on, _)| sent_on == socket))
    }

    pub(super) fn handle_reply<'a>(
        &mut self,
        socket: SocketId,
        id: CallId,
        reply: Result<PageResult<'a>, Json<'a>>,
    ) -> Option<Delivery<'a>> {
        match self.remove_call_sent_on(socket, id)?.caller {
            Caller::Client(client) => {
                let outcome = reply.map_err(CallError::from_page);
                return Some(Delivery::Outcome(client, id, outcome));
            }
            Caller::Peer(peer, their_id) => self.pass_reply_to_peer(peer, their_id, reply),
        }
        None
    }

    /// The holder could not carry the call through.
    pub(super) fn handle_failure(&mut self, socket: SocketId, id: CallId, error: CallError) {
        if let Some(call) = self.remove_call_sent_on(socket, id) {
            self.fail(id, call.caller, error);
        }
    }

    fn remove_call_sent_on(&mut self, socket: SocketId, id: CallId) -> Option<Call> {
        self.call_sent_on(socket, id)?;
        self.remove_call(id)
    }

    pub(super) fn handle_progress<'a>(
        &mut self,
        socket: SocketId,
        frame: Json<'a>,
    ) -> Option<Delivery<'a>> {
        let (id, progress) = Progress::parse(frame)?;
        match self.call_sent_on(socket, id)?.caller {
            Caller::Client(client) => return Some(Delivery::Progress(client, id, progress)),
            Caller::Peer(peer, their_id) => self.pass_progress_to_peer(peer, their_id, &progress),
        }
        None
    }

    /// The holder never sent the call, because its page had just left.
    pub(super) fn take_back(&mut self, socket: SocketId, id: CallId) {
        let Some(mut call) = self.remove_call_sent_on(socket, id) else {
            return;
        };
        call.sent = None;
        call.deadline = call.kept.as_ref().map_or(self.now, |kept| kept.wait_until);
        if self.is_due(call.deadline) {
            return self.fail(id, call.caller, self.route_failure());
        }
        self.insert_call(id, call);
        self.note_pages_changed();
    }

    pub(super) fn route_waiting_calls(&mut self) {
        for id in self.calls_where(|call| call.sent.is_none() && call.file.is_none()) {
            let Some(mut call) = self.remove_call(id) else {
                continue;
            };
            match self.route_waiting_call(id, &mut call) {
                Ok(()) => self.insert_call(id, call),
                Err(error) => self.fail(id, call.caller, error),
            }
        }
    }

    fn route_waiting_call(&mut self, id: CallId, call: &mut Call) -> Result<(), CallError> {
        let (Caller::Client(client), Some(kept)) = (call.caller, call.kept.take()) else {
            return Err(self.route_failure());
        };
        if let Route::To(page) = self.route(kept.choice.as_deref().or(self.choice(client)))? {
            let command = Command {
                name: &kept.name,
                params: &kept.params,
                timeout: call.timeout,
                page: kept.choice.as_deref().filter(|_| kept.names_its_page),
                is_agent: kept.is_agent,
                needs: kept.needs,
            };
            self.send_call(id, call, page, &command)?;
        }
        call.kept = Some(kept).filter(|_| call.sent.is_none() || self.holder().is_some());
        Ok(())
    }

    /// Forgets the call, and asks its page to stop.
    pub fn cancel(&mut self, id: CallId) {
        if let Some((socket, number)) = self.remove_call(id).and_then(|call| call.sent)
            && (self.holder() == Some(socket)
                || self.seat(number).is_some_and(|s| s.features.cancel))
        {
            self.send_text(socket, format!(r#"{{"type":"cancel","id":"{}"}}"#, id.0));
        }
    }

    /// Cancels the call, and gives the error for a caller who is leaving.
    pub fn abandon(&mut self, id: CallId) -> CallError {
        let was_sent = self.calls.get(&id).is_some_and(|call| call.sent.is_some());
        self.cancel(id);
        CallError::closed(was_sent)
    }

    fn fail(&mut self, id: CallId, caller: Caller, error: CallError) {
        match caller {
            Caller::Client(client) => self.failures.push_back((client, id, error)),
            Caller::Peer(peer, their_id) => self.fail_peer_call(peer, their_id, &error),
        }
    }

    fn calls_where(&self, wanted: impl Fn(&Call) -> bool) -> Vec<CallId> {
        self.calls
            .iter()
            .filter(|(_, call)| wanted(call))
            .map(|(id, _)| *id)
            .collect()
    }

    pub(super) fn fail_calls_sent_on(&mut self, socket: SocketId, error: &CallError) {
        for id in self.calls_where(|call| call.sent.is_some_and(|(sent_on, _)| sent_on == socket)) {
            if let Some(call) = self.remove_call(id) {
                self.fail(id, call.caller, error.clone());
            }
        }
    }

    pub(super) fn fail_all_calls(&mut self) {
        for id in self.calls_where(|_| true) {
            if let Some(caller) = self.calls.get(&id).map(|call| call.caller) {
                let error = self.abandon(id);
                self.fail(id, caller, error);
            }
        }
    }

    pub(super) fn expire_calls(&mut self) {
        let now = self.now;
        for id in self.calls_where(|call| call.deadline <= now) {
            let Some(call) = self.calls.get(&id) else {
                continue;
            };
            let error = match call.sent {
                Some((_, seat)) if self.is_frozen(seat) => CallError::froze(call.timeout),
                Some(_) => CallError::timeout(call.timeout),
                None if call.file.is_some() => CallError::unsent(
                    ErrorKind::Timeout,
                    "Reading the file timed out. For a slow disk, raise WU_MCP_TIMEOUT.",
                ),
                None => self.route_failure(),
            };
            let caller = call.caller;
            self.cancel(id);
            self.fail(id, caller, error);
        }
        if let Some(next) = self.calls.values().map(|call| call.deadline).min() {
            self.wake_by(next);
        }
    }
}
