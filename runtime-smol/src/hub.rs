//! The relay behind one lock. Whoever changes it then wakes the tasks that have work.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::io;
use std::net::{SocketAddr, TcpStream};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use smol::channel::{self, Receiver, Sender};
use smol::{Async, Timer};
use wu_mcp_core::{CallError, CallId, ClientId, Config, Relay, Reply, SocketId, Task};

pub(crate) struct Hub {
    state: Mutex<State>,
    changed: event_listener::Event,
    jobs: Sender<Job>,
    started: Instant,
}

pub(crate) struct State {
    pub relay: Relay,
    pub address: SocketAddr,
    /// The driver has finished or was dropped.
    pub has_stopped: bool,
    pub callers: BTreeMap<CallId, Sender<Update>>,
    wakers: BTreeMap<Sleeper, Waker>,
    timer_wakes_at: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sleeper {
    Socket(SocketId),
    Client(ClientId),
    Timer,
}

/// For the task that waits for a direct call. At most one of each is ever on its way.
pub(crate) enum Update {
    /// The relay has a report. It tells of no other until that one is taken.
    Progress,
    Outcome(Result<Reply, CallError>),
}

/// What the driver is to do.
pub(crate) enum Job {
    Listen,
    Serve(SocketId, Async<TcpStream>),
    Dial(SocketId, SocketAddr),
    Drop(SocketId),
    Read(CallId),
    Stop,
}

impl State {
    pub fn wake_for(&mut self, sleeper: Sleeper, waker: &Waker) {
        self.wakers
            .entry(sleeper)
            .and_modify(|known| known.clone_from(waker))
            .or_insert_with(|| waker.clone());
    }

    pub fn forget(&mut self, sleeper: Sleeper) {
        self.wakers.remove(&sleeper);
    }
}

impl Hub {
    pub fn new(config: Config, address: SocketAddr) -> io::Result<(Arc<Self>, Receiver<Job>)> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed)?;
        let state = Mutex::new(State {
            relay: Relay::new(config, seed),
            address,
            has_stopped: false,
            callers: BTreeMap::new(),
            wakers: BTreeMap::new(),
            timer_wakes_at: Duration::MAX,
        });
        let (jobs, receiver) = channel::unbounded();
        Ok((
            Arc::new(Self {
                state,
                changed: Default::default(),
                jobs,
                started: Instant::now(),
            }),
            receiver,
        ))
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn order(&self, job: Job) {
        _ = self.jobs.try_send(job);
    }

    pub fn announce_change(&self) {
        self.changed.notify(usize::MAX);
    }

    pub fn with<T>(&self, change: impl FnOnce(&mut State, Duration) -> T) -> T {
        let mut state = self.lock();
        let value = change(&mut state, self.started.elapsed());
        // A host's waker may run anything, so none is woken under the lock.
        while let Some(task) = state.relay.poll_task() {
            let waker = match task {
                Task::Send(socket) => state.wakers.remove(&Sleeper::Socket(socket)),
                Task::Write(client) => state.wakers.remove(&Sleeper::Client(client)),
                _ => None,
            };
            drop(state);
            match task {
                Task::Changed => self.announce_change(),
                Task::Cut(socket) => self.order(Job::Drop(socket)),
                Task::Read(call) => self.order(Job::Read(call)),
                Task::Progress(call) => {
                    let caller = self.lock().callers.get(&call).cloned();
                    _ = caller.map(|caller| caller.try_send(Update::Progress));
                }
                Task::Listen => self.order(Job::Listen),
                Task::Dial(socket, address) => self.order(Job::Dial(socket, address)),
                _ => waker.into_iter().for_each(Waker::wake),
            }
            state = self.lock();
        }
        while let Some((call, outcome)) = state.relay.poll_outcome() {
            let caller = state.callers.remove(&call);
            drop(state);
            _ = caller.map(|caller| caller.try_send(Update::Outcome(outcome)));
            state = self.lock();
        }
        let is_sooner = state
            .relay
            .poll_timeout()
            .is_some_and(|time| time < state.timer_wakes_at);
        let timer = is_sooner
            .then(|| state.wakers.remove(&Sleeper::Timer))
            .flatten();
        drop(state);
        timer.into_iter().for_each(Waker::wake);
        value
    }

    /// Waits until `look` finds something, looking again after each change.
    pub async fn wait_for<T>(&self, mut look: impl FnMut(&mut State, Duration) -> Option<T>) -> T {
        loop {
            let change = self.changed.listen();
            if let Some(found) = self.with(&mut look) {
                return found;
            }
            change.await;
        }
    }

    pub async fn keep_time(&self) {
        let mut timer = Timer::never();
        poll_fn(|cx| {
            loop {
                let mut state = self.lock();
                state.wake_for(Sleeper::Timer, cx.waker());
                state.timer_wakes_at = state.relay.poll_timeout().unwrap_or(Duration::MAX);
                let Some(time) = self.started.checked_add(state.timer_wakes_at) else {
                    return Poll::Pending;
                };
                drop(state);
                timer.set_at(time);
                std::task::ready!(Pin::new(&mut timer).poll(cx));
                self.with(|state, now| state.relay.handle_timeout(now));
            }
        })
        .await
    }
}
