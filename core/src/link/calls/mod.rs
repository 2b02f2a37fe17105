//! Commands from their start to their one outcome. Each reaches a page at most once.
//!
//! ```text
//! a client's:  Waiting ⇄ Sent      (back only where the holder never passed it on)
//! a peer's:    Asking  → Sent
//! a file:      Reading
//! ```

mod call;
mod saved;
#[cfg(test)]
mod tests;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::time::Duration;

use self::call::Question;
pub(super) use self::call::{Call, Caller, Destination, PeerCall, Stage};
pub(super) use self::saved::SavedCommand;
use super::context::Context;
use super::timers::Timer;
use super::wire::command::Command;
use crate::{CallError, CallId, ClientId, FileRequest, SocketId};

/// How long progress can keep a call alive.
const LONGEST_WITH_PROGRESS: Duration = Duration::from_secs(600);
/// It doubles with each question, so that a slow peer gets through too.
const FIRST_PATIENCE: Duration = Duration::from_millis(100);

pub(super) struct Calls {
    pending: BTreeMap<CallId, Call>,
    last_id: u64,
    saved_bytes: usize,
    /// How many are out on each socket.
    loads: Vec<(SocketId, usize)>,
    client_failures: VecDeque<(ClientId, CallId, CallError)>,
    peer_failures: VecDeque<(PeerCall, CallError)>,
}

/// What follows from a peer's word that its call is still wanted.
pub(super) enum Go {
    /// The word came too late to rely on, or an earlier call of the peer's has yet to start.
    AskAgain,
    /// The call has been removed, and is to be sent now.
    Start {
        seat: u64,
        saved: Box<SavedCommand>,
        deadline: Duration,
    },
}

impl Calls {
    pub fn new(cx: &mut Context) -> Self {
        // A page may answer an earlier relay's command on its new socket, so ids must not restart.
        let [a, b, c, d, ..] = cx.draw();
        Self {
            pending: BTreeMap::new(),
            last_id: u32::from_le_bytes([a, b, c, d]).into(),
            saved_bytes: 0,
            loads: Vec::new(),
            client_failures: VecDeque::new(),
            peer_failures: VecDeque::new(),
        }
    }

    /// Calls and the bytes saved for them, for `Debug`.
    pub fn counts(&self) -> (usize, usize) {
        (self.pending.len(), self.saved_bytes)
    }

    pub fn new_id(&mut self) -> CallId {
        self.last_id += 1;
        CallId(self.last_id)
    }

    /// A copy of the command, which may wait for its page for `patience`.
    pub fn save(
        &self,
        command: &Command<'_>,
        choice: Option<&str>,
        patience: Duration,
        cx: &Context,
    ) -> Result<Box<SavedCommand>, CallError> {
        if self.saved_bytes >= cx.config().max_queued_bytes() {
            return Err(CallError::too_many_bytes());
        }
        Ok(Box::new(SavedCommand::new(
            command,
            choice,
            cx.now() + patience,
        )))
    }

    pub fn add_waiting(
        &mut self,
        id: CallId,
        client: ClientId,
        saved: Box<SavedCommand>,
        cx: &mut Context,
    ) {
        let patience = saved.wait_until().saturating_sub(cx.now());
        self.add(
            id,
            Caller::Client(client),
            Stage::Waiting(saved),
            patience,
            cx,
        );
    }

    pub fn add_asking(
        &mut self,
        id: CallId,
        theirs: PeerCall,
        seat: u64,
        saved: Box<SavedCommand>,
        cx: &mut Context,
    ) {
        let timeout = saved.command().timeout;
        let question = Question {
            seat,
            asked_at: cx.now(),
            patience: FIRST_PATIENCE,
        };
        self.add(
            id,
            Caller::Peer(theirs),
            Stage::Asking(saved, question),
            timeout,
            cx,
        );
    }

    /// Without `saved` it can never [wait again](Self::wait_again).
    pub fn add_sent(
        &mut self,
        id: CallId,
        caller: Caller,
        to: Destination,
        timeout: Duration,
        saved: Option<Box<SavedCommand>>,
        cx: &mut Context,
    ) {
        match self
            .loads
            .iter_mut()
            .find(|(socket, _)| *socket == to.socket)
        {
            Some((_, count)) => *count += 1,
            None => self.loads.push((to.socket, 1)),
        }
        let has_go = false;
        self.add(id, caller, Stage::Sent { to, saved, has_go }, timeout, cx);
    }

    pub fn add_reading(
        &mut self,
        client: ClientId,
        request: FileRequest,
        cx: &mut Context,
    ) -> CallId {
        let (id, stage) = (self.new_id(), Stage::Reading(Box::new(request)));
        self.add(id, Caller::Client(client), stage, cx.config().timeout(), cx);
        id
    }

    fn add(
        &mut self,
        id: CallId,
        caller: Caller,
        stage: Stage,
        timeout: Duration,
        cx: &mut Context,
    ) {
        let call = Call {
            caller,
            stage,
            timeout,
            started: cx.now(),
            deadline: cx.now() + timeout,
        };
        cx.start_timer(Timer::Call(id), timeout);
        self.saved_bytes += call.saved().map_or(0, SavedCommand::size);
        self.pending.insert(id, call);
    }

    /// Removes a call that waits, so that it can be routed again.
    pub fn take_waiting(
        &mut self,
        id: CallId,
        cx: &mut Context,
    ) -> Option<(ClientId, Box<SavedCommand>)> {
        let call = self.pending.get(&id)?;
        let (Caller::Client(client), Stage::Waiting(_)) = (call.caller, &call.stage) else {
            return None;
        };
        Some((client, self.remove(id, cx)?.into_saved()?))
    }

    /// The holder never passed this call on. Says whether it has time left to wait for a page.
    pub fn wait_again(&mut self, holder: SocketId, id: CallId, cx: &mut Context) -> bool {
        let saved = self.pending.get(&id).and_then(Call::saved);
        if saved.is_some_and(|saved| saved.wait_until() > cx.now())
            && let Some(Caller::Client(client)) = self.caller_on(holder, id)
            && let Some(saved) = self.remove(id, cx).and_then(Call::into_saved)
        {
            self.add_waiting(id, client, saved, cx);
            return true;
        }
        false
    }

    /// `left` counts from before the question, which needs no common clock. `earlier` is the same
    /// peer's call before this one.
    pub fn take_go(
        &mut self,
        id: CallId,
        left: Duration,
        earlier: Option<CallId>,
        cx: &mut Context,
    ) -> Option<Go> {
        let earlier = earlier.and_then(|earlier| self.pending.get(&earlier));
        let would_overtake = earlier.is_some_and(|call| matches!(call.stage, Stage::Asking(..)));
        let Stage::Asking(_, question) = &mut self.pending.get_mut(&id)?.stage else {
            return None;
        };
        if cx.now() - question.asked_at >= question.patience.min(left) || would_overtake {
            question.asked_at = cx.now();
            question.patience = question.patience.saturating_mul(2);
            return Some(Go::AskAgain);
        }
        Some(Go::Start {
            seat: question.seat,
            deadline: question.asked_at + left,
            saved: self.remove(id, cx)?.into_saved()?,
        })
    }

    /// Gives the time that the call has left, unless it must not start any more.
    pub fn give_go(&mut self, socket: SocketId, id: CallId, now: Duration) -> Option<Duration> {
        let call = self.pending.get_mut(&id)?;
        match &mut call.stage {
            Stage::Sent { to, has_go, .. } if to.socket == socket && call.deadline > now => {
                *has_go = true;
                Some(call.deadline - now)
            }
            _ => None,
        }
    }

    /// Brings the deadline forward.
    pub fn end_by(&mut self, id: CallId, time: Duration, cx: &mut Context) {
        if let Some(call) = self.pending.get_mut(&id) {
            call.deadline = call.deadline.min(time);
            cx.timers_mut().set(Timer::Call(id), call.deadline);
        }
    }

    /// The page has reported progress, so the time-out starts again.
    pub fn extend(&mut self, id: CallId, cx: &mut Context) {
        if let Some(call) = self.pending.get_mut(&id) {
            let latest = call.started + LONGEST_WITH_PROGRESS;
            call.deadline = call.deadline.max(latest.min(cx.now() + call.timeout));
            cx.timers_mut().set(Timer::Call(id), call.deadline);
        }
    }

    pub fn file_request(&self, id: CallId) -> Option<&FileRequest> {
        match &self.pending.get(&id)?.stage {
            Stage::Reading(request) => Some(request),
            _ => None,
        }
    }

    pub fn finish_reading(
        &mut self,
        id: CallId,
        cx: &mut Context,
    ) -> Option<(ClientId, FileRequest)> {
        self.file_request(id)?;
        let call = self.remove(id, cx)?;
        match (call.caller, call.stage) {
            (Caller::Client(client), Stage::Reading(request)) => Some((client, *request)),
            _ => None,
        }
    }

    /// Only the socket that got a command may speak of it.
    pub fn caller_on(&self, socket: SocketId, id: CallId) -> Option<Caller> {
        let call = self.pending.get(&id)?;
        call.is_on(socket).then_some(call.caller)
    }

    /// The socket has answered.
    pub fn finish(&mut self, socket: SocketId, id: CallId, cx: &mut Context) -> Option<Caller> {
        self.caller_on(socket, id)?;
        self.remove(id, cx).map(|call| call.caller)
    }

    pub fn remove(&mut self, id: CallId, cx: &mut Context) -> Option<Call> {
        let call = self.pending.remove(&id)?;
        cx.stop_timer(Timer::Call(id));
        self.saved_bytes -= call.saved().map_or(0, SavedCommand::size);
        self.loads.retain_mut(|(socket, count)| {
            *count -= usize::from(call.is_on(*socket));
            *count > 0
        });
        Some(call)
    }

    /// Holds the error of a call that has been removed, until its caller can be told.
    pub fn report_failure(&mut self, id: CallId, caller: Caller, error: CallError) {
        match caller {
            Caller::Client(client) => self.client_failures.push_back((client, id, error)),
            Caller::Peer(theirs) => self.peer_failures.push_back((theirs, error)),
        }
    }

    pub fn poll_client_failure(&mut self) -> Option<(ClientId, CallId, CallError)> {
        self.client_failures.pop_front()
    }

    pub fn poll_peer_failure(&mut self) -> Option<(PeerCall, CallError)> {
        self.peer_failures.pop_front()
    }

    pub fn has_any_on(&self, socket: SocketId) -> bool {
        self.loads.iter().any(|(loaded, _)| *loaded == socket)
    }

    pub fn all(&self) -> Vec<CallId> {
        self.ids_where(&|_| true)
    }

    pub fn waiting(&self) -> Vec<CallId> {
        self.ids_where(&|call| matches!(call.stage, Stage::Waiting(_)))
    }

    pub fn sent_on(&self, socket: SocketId) -> Vec<CallId> {
        self.ids_where(&|call| call.is_on(socket))
    }

    pub fn without_go_on(&self, socket: SocketId) -> Vec<CallId> {
        self.ids_where(&|call| {
            call.is_on(socket) && matches!(call.stage, Stage::Sent { has_go: false, .. })
        })
    }

    /// Oldest first.
    fn ids_where(&self, wanted: &dyn Fn(&Call) -> bool) -> Vec<CallId> {
        let found = self.pending.iter().filter(|(_, call)| wanted(call));
        found.map(|(id, _)| *id).collect()
    }
}
