//! A command's way to its page, and its outcome's way back.

use alloc::boxed::Box;
use core::time::Duration;

use super::{Delivery, Link};
use crate::json::Json;
use crate::link::calls::{Call, Caller, Stage};
use crate::link::port::longest_wait;
use crate::link::routing::Route;
use crate::link::wire::command::{Command, PageCommand};
use crate::link::wire::frame::{self, PageResult, ProgressReport};
use crate::link::wire::relay_frame::RelayFrame;
use crate::{CallError, CallId, ClientId, ErrorKind, EventKind, FileRequest, SocketId, Task};

const ASK_AND_END: &str = r#","ask":true}"#;

impl Link {
    pub(super) fn start_call(
        &mut self,
        client: ClientId,
        command: &Command<'_>,
    ) -> Result<CallId, CallError> {
        if let Some(page) = command.page.filter(|_| !self.port.is_seeking()) {
            self.router().check_known(page)?;
        }
        let id = self.calls.new_id();
        let choice = command.page.or(self.pages.choice(client));
        let route = self.router().route(choice)?;
        let patience = longest_wait(self.cx.config());
        let may_wait = route == Route::Wait || self.port.holder().is_some();
        let kept = may_wait
            .then(|| self.calls.keep(command, choice, patience, &self.cx))
            .transpose()?;
        let stage = self.follow(route, id, client, command)?;
        let call = Call::new(Caller::Client(client), command.timeout, stage, kept);
        self.calls.insert(id, call, &mut self.cx);
        Ok(id)
    }

    fn follow(
        &mut self,
        route: Route,
        id: CallId,
        client: ClientId,
        command: &Command<'_>,
    ) -> Result<Stage, CallError> {
        let Route::To(number) = route else {
            return Ok(Stage::Waiting);
        };
        let (_, seat) = self
            .pages
            .at(number)
            .ok_or_else(|| self.router().no_page())?;
        let stage = self.send(
            id,
            number,
            command.for_bridge(seat.bridge)?,
            command.timeout,
        )?;
        self.cx.report(
            EventKind::Detail,
            format_args!("Sent {:.40?} as {}", command.name, id.0),
        );
        if let (Some((page, _)), None) = (self.pages.at(number), command.page) {
            let is_kept_to = |choice| self.cx.config().is_agent() || choice == page.id;
            if !self.pages.choice(client).is_some_and(is_kept_to) {
                self.pages.choose(client, page.id.clone(), &mut self.cx);
            }
        }
        Ok(stage)
    }

    pub(super) fn send(
        &mut self,
        id: CallId,
        seat: u64,
        order: PageCommand<'_>,
        timeout: Duration,
    ) -> Result<Stage, CallError> {
        let (page, place) = self.pages.at(seat).ok_or_else(|| self.router().no_page())?;
        let (socket, may_ask) = (place.socket, place.features.ask);
        if page.is_frozen() {
            return Err(CallError::frozen());
        }
        if !self.sockets.has_room(socket, self.cx.config()) {
            return Err(CallError::too_many_bytes());
        }
        let mut text = order.open_frame(id) + if may_ask { ASK_AND_END } else { "}" };
        let limit = self.port.payload_limit(self.cx.config());
        if text.len() > limit {
            return Err(CallError::command_too_large(text.len(), limit));
        }
        if self.port.holder().is_some() {
            text = RelayFrame::Call {
                id,
                seat,
                order,
                timeout,
                may_ask: true,
            }
            .to_text();
        }
        self.sockets.send_text(socket, text, &mut self.cx);
        self.pages.expect_answer(seat, &mut self.cx);
        Ok(Stage::Sent { socket, seat })
    }

    pub(super) fn route_waiting_calls(&mut self) {
        for id in self.calls.waiting() {
            let Some(mut call) = self.calls.remove(id) else {
                continue;
            };
            match self.route_again(id, &mut call) {
                Ok(()) => self.calls.insert(id, call, &mut self.cx),
                Err(error) => self.fail(id, call.caller, error),
            }
        }
    }

    fn route_again(&mut self, id: CallId, call: &mut Call) -> Result<(), CallError> {
        let (Caller::Client(client), Some(kept)) = (call.caller, &call.kept) else {
            return Err(self.router().failure());
        };
        let route = self
            .router()
            .route(kept.choice().or(self.pages.choice(client)))?;
        call.stage = self.follow(route, id, client, &kept.command(call.timeout))?;
        if call.stage != Stage::Waiting && self.port.holder().is_none() {
            call.kept = None;
        }
        Ok(())
    }

    pub(super) fn start_read(&mut self, client: ClientId, request: FileRequest) -> CallId {
        let (id, stage) = (self.calls.new_id(), Stage::Reading(Box::new(request)));
        let call = Call::new(
            Caller::Client(client),
            self.cx.config().timeout(),
            stage,
            None,
        );
        self.calls.insert(id, call, &mut self.cx);
        self.cx.schedule(Task::Read(id));
        id
    }

    pub fn file_request(&self, id: CallId) -> Option<&FileRequest> {
        self.calls.file_request(id)
    }

    pub fn finish_read(&mut self, id: CallId) -> Option<(ClientId, FileRequest)> {
        self.file_request(id)?;
        let call = self.calls.remove(id)?;
        match (call.caller, call.stage) {
            (Caller::Client(client), Stage::Reading(request)) => Some((client, *request)),
            _ => None,
        }
    }

    pub(super) fn handle_reply<'a>(
        &mut self,
        socket: SocketId,
        id: CallId,
        reply: Result<PageResult<'a>, Json<'a>>,
    ) -> Option<Delivery<'a>> {
        match self.calls.remove_from(socket, id)?.caller {
            Caller::Client(client) => {
                return Some(Delivery::Outcome(
                    client,
                    id,
                    reply.map_err(CallError::from_page),
                ));
            }
            Caller::Peer(peer, theirs) => self.pass_reply_to_peer(peer, theirs, reply),
        }
        None
    }

    pub(super) fn handle_progress<'a>(
        &mut self,
        socket: SocketId,
        id: CallId,
        progress: ProgressReport<'a>,
    ) -> Option<Delivery<'a>> {
        let caller = self.calls.caller_on(socket, id)?;
        self.calls.extend(id, self.cx.now());
        match caller {
            Caller::Client(client) => return Some(Delivery::Progress(client, id, progress)),
            Caller::Peer(peer, theirs) => self.pass_progress_to_peer(peer, theirs, progress),
        }
        None
    }

    /// A call that is no longer wanted gets no answer: its cancel is on the way.
    pub(super) fn answer_ask(&mut self, socket: SocketId, id: CallId) {
        if let Some(left) = self.calls.give_go(socket, id, self.cx.now()) {
            (self.sockets).send_text(socket, frame::go(id, left), &mut self.cx);
        }
    }

    /// Forgets the call, and asks its page to stop.
    pub(super) fn cancel(&mut self, id: CallId) -> Option<Call> {
        let call = self.calls.remove(id)?;
        if let Stage::Sent { socket, seat } = call.stage
            && !self.sockets.withdraw(socket, &PageCommand::opening(id))
        {
            if self.port.holder() == Some(socket) {
                self.sockets
                    .send_text(socket, RelayFrame::Cancel(id).to_text(), &mut self.cx);
            } else if self
                .pages
                .at(seat)
                .is_some_and(|(_, seat)| seat.features.cancel)
            {
                self.sockets
                    .send_text(socket, frame::cancel(id), &mut self.cx);
            }
        }
        Some(call)
    }

    pub(super) fn fail(&mut self, id: CallId, caller: Caller, error: CallError) {
        match caller {
            Caller::Client(client) => self.calls.fail(client, id, error),
            Caller::Peer(peer, theirs) => self.fail_peer_call(peer, theirs, error),
        }
    }

    pub fn poll_failure(&mut self) -> Option<(ClientId, CallId, CallError)> {
        self.calls.poll_failure()
    }

    pub(super) fn fail_calls_sent_on(&mut self, socket: SocketId, error: &CallError) {
        if self.calls.has_any_on(socket) {
            self.sockets.drop_unsent(socket);
        }
        for id in self.calls.sent_on(socket) {
            if let Some(call) = self.calls.remove(id) {
                self.fail(id, call.caller, error.clone());
            }
        }
    }

    pub(super) fn fail_all_calls(&mut self) {
        // A closed port has no holder, which learns of these from the closing socket.
        for id in self.calls.all() {
            if let Some(call) = self.cancel(id) {
                match (call.caller, &call.stage) {
                    (Caller::Peer(peer, theirs), Stage::Asking(_)) => self.hand_back(peer, theirs),
                    _ => self.fail(id, call.caller, CallError::closed(call.is_sent())),
                }
            }
        }
    }

    pub(super) fn expire_calls(&mut self) {
        for id in self.calls.overdue(&mut self.cx) {
            let Some(call) = self.cancel(id) else {
                continue;
            };
            let is_frozen = |seat| {
                self.pages
                    .at(seat)
                    .is_some_and(|(page, _)| page.is_frozen())
            };
            let error = match call.stage {
                Stage::Sent { seat, .. } if is_frozen(seat) => CallError::froze(call.time_given()),
                Stage::Sent { .. } => CallError::timeout(call.time_given()),
                Stage::Asking(_) => CallError::timeout(call.timeout),
                Stage::Reading(_) => CallError::unsent(
                    ErrorKind::Timeout,
                    "Reading the file timed out. For a slow disk, raise WU_MCP_TIMEOUT.",
                ),
                Stage::Waiting => self.router().failure(),
            };
            self.fail(id, call.caller, error);
        }
    }
}
