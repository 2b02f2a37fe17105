//! The relay behind one lock. Whichever thread changes it then does the writing that follows.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use wu_mcp_core::{CallError, CallId, ClientId, Config, Relay, Reply, SocketId, Task};

use crate::outlet::{Chunk, Outlet, Sink};

pub(crate) struct Hub {
    state: Mutex<State>,
    changed: Condvar,
    timer_needed: Condvar,
    started: Instant,
}

pub(crate) struct State {
    pub relay: Relay,
    pub address: SocketAddr,
    pub listeners: Vec<(SocketAddr, JoinHandle<()>)>,
    pub is_stopping: bool,
    /// Dials that have no connection yet, and have not been cut.
    pub dials: BTreeSet<SocketId>,
    pub outlets: BTreeMap<Destination, Outlet>,
    pub callers: BTreeMap<CallId, SyncSender<Update>>,
    /// The tasks that start a thread, which the timer thread does.
    pub thread_tasks: VecDeque<Task>,
    timer_wakes_at: Duration,
    /// Waking a condition variable is a system call, so writes do it only for these.
    threads_awaiting_output: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Destination {
    Socket(SocketId),
    Client(ClientId),
}

/// For the thread that waits for a direct call. At most one of each is ever on its way.
pub(crate) enum Update {
    /// The relay has a report. It tells of no other until that one is taken.
    Progress,
    Outcome(Result<Reply, CallError>),
}

pub(crate) type Locked<'a> = MutexGuard<'a, State>;

pub(crate) fn spawn(
    name: &str,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    thread::Builder::new()
        .name(format!("wu-mcp-{name}"))
        .spawn(work)
}

pub(crate) fn read_some(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}

impl State {
    pub fn end_socket(&mut self, now: Duration, id: SocketId) {
        self.dials.remove(&id);
        self.outlets.remove(&Destination::Socket(id));
        self.relay.handle_disconnect(now, id);
    }
}

impl Hub {
    pub fn new(config: Config, address: SocketAddr) -> io::Result<Arc<Self>> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed)?;
        let state = State {
            relay: Relay::new(config, seed),
            address,
            listeners: Vec::new(),
            is_stopping: false,
            dials: BTreeSet::new(),
            outlets: BTreeMap::new(),
            callers: BTreeMap::new(),
            thread_tasks: VecDeque::new(),
            timer_wakes_at: Duration::MAX,
            threads_awaiting_output: 0,
        };
        Ok(Arc::new(Self {
            state: Mutex::new(state),
            changed: Condvar::new(),
            timer_needed: Condvar::new(),
            started: Instant::now(),
        }))
    }

    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn lock(&self) -> Locked<'_> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn with<T>(self: &Arc<Self>, change: impl FnOnce(&mut State, Duration) -> T) -> T {
        let mut state = self.lock();
        let value = change(&mut state, self.now());
        drop(self.do_tasks(state));
        value
    }

    /// The lock is let go of for each write, so the state may change meanwhile.
    pub fn do_tasks<'a>(self: &'a Arc<Self>, mut state: Locked<'a>) -> Locked<'a> {
        while let Some(task) = state.relay.poll_task() {
            match task {
                Task::Send(id) => state = self.flush(state, Destination::Socket(id)),
                Task::Write(id) => state = self.flush(state, Destination::Client(id)),
                Task::Cut(id) => state.end_socket(self.now(), id),
                Task::Changed | Task::ResumeInput(_) => self.announce_change(),
                Task::Progress(call) => {
                    _ = state
                        .callers
                        .get(&call)
                        .map(|caller| caller.try_send(Update::Progress))
                }
                Task::Dial(id, _) => {
                    state.dials.insert(id);
                    state.thread_tasks.push_back(task);
                }
                _ => state.thread_tasks.push_back(task),
            }
        }
        while let Some((call, outcome)) = state.relay.poll_outcome() {
            if let Some(caller) = state.callers.remove(&call) {
                _ = caller.try_send(Update::Outcome(outcome));
            }
        }
        let deadline = state.relay.poll_timeout().unwrap_or(Duration::MAX);
        if deadline < state.timer_wakes_at
            || !state.thread_tasks.is_empty()
            || state.relay.is_finished()
        {
            state.timer_wakes_at = deadline;
            self.timer_needed.notify_one();
        }
        state
    }

    pub fn flush<'a>(self: &'a Arc<Self>, mut state: Locked<'a>, to: Destination) -> Locked<'a> {
        loop {
            let State { relay, outlets, .. } = &mut *state;
            let taken = outlets.get_mut(&to).and_then(|o| o.take_chunk(relay));
            let Some((mut chunk, sink)) = taken else {
                break;
            };
            drop(state);
            chunk.write_now(&sink);
            state = self.lock();
            match state.outlets.get_mut(&to) {
                Some(outlet) if chunk.rest().is_empty() => outlet.finish_chunk(chunk),
                Some(outlet) => {
                    self.start_any_socket_writer(outlet, to, sink);
                    outlet.hand_over(chunk);
                }
                None => {}
            }
        }
        if state.threads_awaiting_output > 0 {
            self.announce_change();
        }
        state
    }

    /// Most sockets never need one. Whatever fails it ends the reading too.
    fn start_any_socket_writer(self: &Arc<Self>, outlet: &mut Outlet, to: Destination, sink: Sink) {
        if let (Sink::Socket(socket), Some(leftovers)) = (sink, outlet.enlist_writer()) {
            let (hub, shared) = (Arc::clone(self), Arc::clone(&socket));
            let write = move || _ = hub.write_leftovers(to, leftovers, shared.blocking());
            spawn("send", write).map_or_else(|_| socket.cut(), drop);
        }
    }

    /// A writer thread's work.
    pub fn write_leftovers(
        self: &Arc<Self>,
        to: Destination,
        leftovers: impl IntoIterator<Item = Chunk>,
        mut writer: impl Write,
    ) -> io::Result<()> {
        for chunk in leftovers {
            writer.write_all(chunk.rest())?;
            writer.flush()?;
            let mut state = self.lock();
            if let Some(outlet) = state.outlets.get_mut(&to) {
                outlet.finish_chunk(chunk);
            }
            drop(self.flush(state, to));
        }
        Ok(())
    }

    pub fn announce_change(&self) {
        self.changed.notify_all();
    }

    /// Blocks until `is_met`, or for `patience` at most.
    pub fn wait_until<'a>(
        &self,
        state: Locked<'a>,
        patience: Duration,
        mut is_met: impl FnMut(&mut State) -> bool,
    ) -> Locked<'a> {
        let waited = self
            .changed
            .wait_timeout_while(state, patience, |state| !is_met(state));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// Blocks until `is_met`, asking again after each write.
    pub fn wait_for_output<'a>(
        &self,
        mut state: Locked<'a>,
        is_met: impl FnMut(&mut State) -> bool,
    ) -> Locked<'a> {
        state.threads_awaiting_output += 1;
        state = self.wait_until(state, Duration::MAX, is_met);
        state.threads_awaiting_output -= 1;
        state
    }

    /// Blocks until there is a thread to start, or a deadline may have come.
    pub fn wait_as_timer<'a>(&self, mut state: Locked<'a>) -> Locked<'a> {
        state.timer_wakes_at = state.relay.poll_timeout().unwrap_or(Duration::MAX);
        let rest = state.timer_wakes_at.saturating_sub(self.now());
        let waited = self.timer_needed.wait_timeout(state, rest);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}
