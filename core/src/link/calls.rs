//! Commands from their start to their one outcome. Each reaches a page at most once.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use super::context::Context;
use super::wire::command::{Bridge, Command};
use crate::{CallError, CallId, ClientId, FileRequest, SocketId};

/// How long progress can keep a call alive.
const LONGEST_WITH_PROGRESS: Duration = Duration::from_secs(600);

pub(super) struct Calls {
    pending: BTreeMap<CallId, Call>,
    last_id: u64,
    kept_bytes: usize,
    /// How many are out on each socket.
    loads: Vec<(SocketId, usize)>,
    failures: VecDeque<(ClientId, CallId, CallError)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Caller {
    Client(ClientId),
    /// With the peer's own id for the call.
    Peer(SocketId, CallId),
}

#[derive(Debug, PartialEq)]
pub(super) enum Stage {
    /// For a page.
    Waiting,
    /// A peer's, until the peer has said that it is still wanted.
    Asking(Question),
    Sent {
        socket: SocketId,
        seat: u64,
    },
    /// The loop reads a file. That is a call, so that it is cancelled and timed out as one.
    Reading(Box<FileRequest>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Question {
    pub seat: u64,
    pub asked_at: Duration,
    /// An answer that takes longer may have been overtaken by events.
    pub patience: Duration,
}

/// A call, as it is handed in and given back.
pub(super) struct Call {
    pub caller: Caller,
    pub timeout: Duration,
    pub stage: Stage,
    /// While it waits, and while the holder could still hand it back unsent.
    pub kept: Option<Box<SavedCommand>>,
    /// Whoever got the command has been told that it may start.
    pub has_go: bool,
    started: Duration,
    deadline: Duration,
}

/// A command that may yet have to be sent.
pub(super) struct SavedCommand {
    name: String,
    params: String,
    is_agent: bool,
    client_tag: Option<u32>,
    needs: Bridge,
    /// The page that the call names, or else the client's when it began. A later choice must not
    /// redirect it.
    choice: Option<String>,
    names_its_page: bool,
    wait_until: Duration,
}

impl Call {
    pub fn new(
        caller: Caller,
        timeout: Duration,
        stage: Stage,
        kept: Option<Box<SavedCommand>>,
    ) -> Self {
        Self {
            caller,
            timeout,
            stage,
            kept,
            has_go: false,
            started: Duration::ZERO,
            deadline: Duration::ZERO,
        }
    }

    /// How long it was given: its time-out, or more after progress.
    pub fn time_given(&self) -> Duration {
        self.timeout.max(self.deadline.saturating_sub(self.started))
    }

    pub fn is_sent(&self) -> bool {
        self.socket().is_some()
    }

    fn socket(&self) -> Option<SocketId> {
        match self.stage {
            Stage::Sent { socket, .. } => Some(socket),
            _ => None,
        }
    }

    fn size(&self) -> usize {
        self.kept
            .as_ref()
            .map_or(0, |kept| kept.name.len() + kept.params.len())
    }
}

impl SavedCommand {
    pub fn choice(&self) -> Option<&str> {
        self.choice.as_deref()
    }

    pub fn wait_until(&self) -> Duration {
        self.wait_until
    }

    pub fn command(&self, timeout: Duration) -> Command<'_> {
        Command {
            name: &self.name,
            params: &self.params,
            timeout,
            page: self.choice().filter(|_| self.names_its_page),
            is_agent: self.is_agent,
            client_tag: self.client_tag,
            needs: self.needs,
        }
    }
}

impl Calls {
    pub fn new(cx: &mut Context) -> Self {
        // A page may answer an earlier relay's command on its new socket, so ids must not restart.
        let [a, b, c, d, ..] = cx.draw();
        Self {
            pending: BTreeMap::new(),
            last_id: u32::from_le_bytes([a, b, c, d]).into(),
            kept_bytes: 0,
            loads: Vec::new(),
            failures: VecDeque::new(),
        }
    }

    /// Calls and the bytes kept for them, for `Debug`.
    pub fn counts(&self) -> (usize, usize) {
        (self.pending.len(), self.kept_bytes)
    }

    pub fn new_id(&mut self) -> CallId {
        self.last_id += 1;
        CallId(self.last_id)
    }

    /// A copy of the command, which may wait for its page for `patience`.
    pub fn keep(
        &self,
        command: &Command<'_>,
        choice: Option<&str>,
        patience: Duration,
        cx: &Context,
    ) -> Result<Box<SavedCommand>, CallError> {
        if self.kept_bytes >= cx.config().max_queued_bytes() {
            return Err(CallError::too_many_bytes());
        }
        Ok(Box::new(SavedCommand {
            name: command.name.into(),
            params: command.params.into(),
            is_agent: command.is_agent,
            client_tag: command.client_tag,
            needs: command.needs,
            choice: choice.map(Into::into),
            names_its_page: command.page.is_some(),
            wait_until: cx.now() + patience,
        }))
    }

    /// Its time-out starts now, unless it waits.
    pub fn insert(&mut self, id: CallId, mut call: Call, cx: &mut Context) {
        call.started = cx.now();
        call.deadline = match (&call.stage, &call.kept) {
            (Stage::Waiting, Some(kept)) => kept.wait_until,
            _ => cx.now() + call.timeout,
        };
        cx.wake_by(call.deadline);
        self.kept_bytes += call.size();
        if let Some(socket) = call.socket() {
            match self.loads.iter_mut().find(|(loaded, _)| *loaded == socket) {
                Some((_, count)) => *count += 1,
                None => self.loads.push((socket, 1)),
            }
        }
        self.pending.insert(id, call);
    }

    pub fn remove(&mut self, id: CallId) -> Option<Call> {
        let call = self.pending.remove(&id)?;
        self.kept_bytes -= call.size();
        self.loads.retain_mut(|(socket, count)| {
            *count -= usize::from(Some(*socket) == call.socket());
            *count > 0
        });
        Some(call)
    }

    /// Only the socket that got a command may speak of it.
    pub fn caller_on(&self, socket: SocketId, id: CallId) -> Option<Caller> {
        let call = self.pending.get(&id)?;
        (call.socket() == Some(socket)).then_some(call.caller)
    }

    /// Gives the time that the call has left, unless it must not start any more.
    pub fn give_go(&mut self, socket: SocketId, id: CallId, now: Duration) -> Option<Duration> {
        self.caller_on(socket, id)?;
        let call = self
            .pending
            .get_mut(&id)
            .filter(|call| call.deadline > now)?;
        call.has_go = true;
        Some(call.deadline - now)
    }

    pub fn question(&self, id: CallId) -> Option<Question> {
        match self.pending.get(&id)?.stage {
            Stage::Asking(question) => Some(question),
            _ => None,
        }
    }

    pub fn ask_again(&mut self, id: CallId, question: Question) {
        if let Some(call) = self.pending.get_mut(&id) {
            call.stage = Stage::Asking(question);
        }
    }

    /// Brings the deadline forward.
    pub fn end_by(&mut self, id: CallId, time: Duration, cx: &mut Context) {
        if let Some(call) = self.pending.get_mut(&id) {
            call.deadline = call.deadline.min(time);
            cx.wake_by(time);
        }
    }

    /// The page has reported progress, so the time-out starts again.
    pub fn extend(&mut self, id: CallId, now: Duration) {
        if let Some(call) = self.pending.get_mut(&id) {
            let latest = call.started + LONGEST_WITH_PROGRESS;
            call.deadline = call.deadline.max(latest.min(now + call.timeout));
        }
    }

    pub fn remove_from(&mut self, socket: SocketId, id: CallId) -> Option<Call> {
        self.caller_on(socket, id)?;
        self.remove(id)
    }

    pub fn has_any_on(&self, socket: SocketId) -> bool {
        self.loads.iter().any(|(loaded, _)| *loaded == socket)
    }

    pub fn file_request(&self, id: CallId) -> Option<&FileRequest> {
        match &self.pending.get(&id)?.stage {
            Stage::Reading(request) => Some(request),
            _ => None,
        }
    }

    /// Oldest first.
    fn ids_where(&self, mut wanted: impl FnMut(&Call) -> bool) -> Vec<CallId> {
        let found = self.pending.iter().filter(|(_, call)| wanted(call));
        found.map(|(id, _)| *id).collect()
    }

    pub fn all(&self) -> Vec<CallId> {
        self.ids_where(|_| true)
    }

    pub fn waiting(&self) -> Vec<CallId> {
        self.ids_where(|call| call.stage == Stage::Waiting)
    }

    pub fn sent_on(&self, socket: SocketId) -> Vec<CallId> {
        self.ids_where(|call| call.socket() == Some(socket))
    }

    pub fn without_go_on(&self, socket: SocketId) -> Vec<CallId> {
        self.ids_where(|call| call.socket() == Some(socket) && !call.has_go)
    }

    pub fn overdue(&self, cx: &mut Context) -> Vec<CallId> {
        self.ids_where(|call| cx.is_due(call.deadline))
    }

    /// Holds the error of a call that has been removed, until the client can be told.
    pub fn fail(&mut self, client: ClientId, id: CallId, error: CallError) {
        self.failures.push_back((client, id, error));
    }

    pub fn poll_failure(&mut self) -> Option<(ClientId, CallId, CallError)> {
        self.failures.pop_front()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CALLER: Caller = Caller::Client(ClientId(1));
    const SECOND: Duration = Duration::from_secs(1);

    fn sent(calls: &mut Calls, socket: SocketId, cx: &mut Context) -> CallId {
        let id = calls.new_id();
        calls.insert(
            id,
            Call::new(CALLER, SECOND, Stage::Sent { socket, seat: 1 }, None),
            cx,
        );
        id
    }

    #[test]
    fn a_call_is_answered_once_and_only_by_its_own_socket() {
        let cx = &mut Context::for_test(|config| config);
        let (mut calls, [own, other]) = (Calls::new(cx), [1, 2].map(SocketId));
        let [first, second, _] = [own, own, other].map(|socket| sent(&mut calls, socket, cx));
        assert_eq!(calls.sent_on(own), [first, second]);
        assert!(calls.remove_from(other, first).is_none());
        assert!(calls.remove_from(own, first).is_some() && calls.remove_from(own, first).is_none());
        assert!(calls.has_any_on(own));
        calls.remove(second);
        assert!(!calls.has_any_on(own) && calls.has_any_on(other));
    }

    #[test]
    fn waiting_has_its_own_deadline_and_its_bytes_are_bounded() {
        let cx = &mut Context::for_test(|config| config.max_queued_bytes(1024));
        let mut calls = Calls::new(cx);
        let params = "x".repeat(1023);
        let command = Command::verbatim("a", &params, SECOND);
        let (waiting, kept) = (
            calls.new_id(),
            calls.keep(&command, None, SECOND * 5, cx).ok(),
        );
        calls.insert(waiting, Call::new(CALLER, SECOND, Stage::Waiting, kept), cx);
        assert!(calls.keep(&command, None, SECOND, cx).is_err());

        let out = sent(&mut calls, SocketId(1), cx);
        assert_eq!(calls.waiting(), [waiting]);
        for (time, id) in [(1000, out), (5000, waiting)] {
            assert_eq!((cx.sleep(), &*calls.overdue(cx)), (time, &[id][..]));
            calls.remove(id);
        }
        assert_eq!(calls.counts(), (0, 0));
    }
}
