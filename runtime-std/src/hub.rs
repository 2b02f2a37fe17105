//! The relay behind one lock. Whichever thread changes it then does the tasks that follow.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::net::SocketAddr;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use wu_mcp_core::{CallError, CallId, Config, FileError, Relay, Reply, SocketId, Task};

use crate::connection::{self, Connection};
use crate::files;
use crate::listener::{self, Listener};
use crate::outlet::{self, Destination, Outlet};

pub(crate) struct Hub {
    state: Mutex<State>,
    changed: Condvar,
    deadline_moved: Condvar,
    started: Instant,
}

pub(crate) struct State {
    pub relay: Relay,
    pub address: SocketAddr,
    pub listeners: Vec<Listener>,
    pub is_stopping: bool,
    pub connections: BTreeMap<SocketId, Connection>,
    /// Dials that have no connection yet, and have not been cut.
    pub dials: BTreeSet<SocketId>,
    pub outlets: BTreeMap<Destination, Outlet>,
    pub callers: BTreeMap<CallId, SyncSender<Result<Reply, CallError>>>,
    /// Waking a condition variable is a system call, so writes do it only for these.
    pub threads_awaiting_output: usize,
    timer_wakes_at: Duration,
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

impl Hub {
    pub fn new(config: Config, address: SocketAddr) -> io::Result<Arc<Self>> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed)?;
        let state = State {
            relay: Relay::new(config, seed),
            address,
            listeners: Vec::new(),
            is_stopping: false,
            connections: BTreeMap::new(),
            dials: BTreeSet::new(),
            outlets: BTreeMap::new(),
            callers: BTreeMap::new(),
            threads_awaiting_output: 0,
            timer_wakes_at: Duration::MAX,
        };
        let (changed, deadline_moved) = Default::default();
        let hub = Arc::new(Self {
            state: Mutex::new(state),
            changed,
            deadline_moved,
            started: Instant::now(),
        });
        let timer = Arc::clone(&hub);
        spawn("timer", move || timer.keep_time())?;
        Ok(hub)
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
                Task::Send(socket) => {
                    state = outlet::flush(self, state, Destination::Socket(socket))
                }
                Task::Write(client) => {
                    state = outlet::flush(self, state, Destination::Client(client))
                }
                Task::Cut(socket) => connection::forget(&mut state, socket),
                Task::Listen => listener::listen(self, &mut state)
                    .unwrap_or_else(|_| state.relay.handle_port_taken(self.now())),
                Task::Dial(socket, address) => connection::dial(self, &mut state, socket, address),
                Task::Read(call) => self.read_file(&mut state, call),
                Task::Changed => self.announce_change(),
                _ => {}
            }
        }
        while let Some((call, outcome)) = state.relay.poll_outcome() {
            if let Some(caller) = state.callers.remove(&call) {
                _ = caller.try_send(outcome);
            }
        }
        let deadline = state.relay.poll_timeout().unwrap_or(Duration::MAX);
        if deadline < state.timer_wakes_at || state.relay.is_finished() {
            state.timer_wakes_at = deadline;
            self.deadline_moved.notify_one();
        }
        state
    }

    fn read_file(self: &Arc<Self>, state: &mut State, call: CallId) {
        let Some(request) = state.relay.file_request(call) else {
            return;
        };
        let hub = Arc::clone(self);
        let reading = spawn("file", move || {
            let content = files::read(&request);
            hub.with(|state, now| state.relay.handle_file(now, call, content));
        });
        if let Err(error) = reading {
            state.relay.handle_file(
                self.now(),
                call,
                Err(FileError::Unreadable(error.to_string())),
            );
        }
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

    fn keep_time(self: &Arc<Self>) {
        let mut state = self.lock();
        while !state.relay.is_finished() {
            state.timer_wakes_at = state.relay.poll_timeout().unwrap_or(Duration::MAX);
            let now = self.now();
            state = if state.timer_wakes_at <= now {
                state.relay.handle_timeout(now);
                self.do_tasks(state)
            } else {
                let rest = state.timer_wakes_at - now;
                self.deadline_moved
                    .wait_timeout(state, rest)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0
            };
        }
    }
}
