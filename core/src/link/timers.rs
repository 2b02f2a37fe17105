//! Every deadline of the relay, in one table.
//!
//! A timer runs until it fires or is stopped, and the loop is woken for whatever is in the table. So
//! no part has to look at its deadlines to keep them alive.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::time::Duration;

use crate::{CallId, ClientId, SocketId};

/// Those that are due together fire in this order, so that a call fails for the deepest cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Timer {
    /// The socket's stage runs out, or its heartbeat moves on.
    Socket(SocketId),
    Page(PageTimer),
    /// It is time to try for the port again.
    PortRetry,
    Call(CallId),
    Client(ClientId, ClientTimer),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PageTimer {
    /// A page that is away is given up. With the number of its absence.
    Return(u64),
    /// A new relay stops waiting for a tab that was open before it.
    FirstTab,
    /// The page on this seat owes an answer and says nothing.
    Silence(u64),
    /// The page on this seat was let in unasked, and has had its time to say who it is.
    Introduction(u64),
}

/// The numbers are the client's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ClientTimer {
    /// A result that is held for `wu_more` expires.
    HeldResult(u64),
    /// A progress report that came too soon may be sent.
    Progress(CallId),
    /// A request stops waiting to learn who has the port.
    Deferred(u64),
}

#[derive(Default)]
pub(crate) struct Timers {
    deadlines: BTreeMap<Timer, Duration>,
    /// No deadline lies before this. It may be early, which spares each call a search.
    wake_at: Option<Duration>,
}

impl Timers {
    /// Starts the timer, or moves it.
    pub fn set(&mut self, timer: Timer, deadline: Duration) {
        self.deadlines.insert(timer, deadline);
        self.wake_at = Some(self.wake_at.map_or(deadline, |time| time.min(deadline)));
    }

    pub fn stop(&mut self, timer: Timer) {
        self.deadlines.remove(&timer);
    }

    pub fn stop_all_of(&mut self, client: ClientId) {
        (self.deadlines)
            .retain(|timer, _| !matches!(timer, Timer::Client(owner, _) if *owner == client));
    }

    pub fn count(&self) -> usize {
        self.deadlines.len()
    }

    pub fn wake_at(&self) -> Option<Duration> {
        self.wake_at
    }

    /// Lists the timers that are due. Pass each to [`take_if_due`](Self::take_if_due) in its turn,
    /// since an earlier one may stop or move it.
    pub fn due(&self, now: Duration) -> Vec<Timer> {
        let due = self.deadlines.iter().filter(|(_, time)| **time <= now);
        due.map(|(timer, _)| *timer).collect()
    }

    pub fn take_if_due(&mut self, timer: Timer, now: Duration) -> bool {
        let is_due = self.deadlines.get(&timer).is_some_and(|time| *time <= now);
        if is_due {
            self.stop(timer);
        }
        is_due
    }

    /// Makes [`wake_at`](Self::wake_at) exact.
    pub fn plan_wake_up(&mut self) {
        self.wake_at = self.deadlines.values().min().copied();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOCKET: Timer = Timer::Socket(SocketId(9));
    const CALL: Timer = Timer::Call(CallId(1));

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn a_timer_that_nobody_looks_at_keeps_its_wake_up() {
        let mut timers = Timers::default();
        timers.set(CALL, ms(4));
        timers.set(SOCKET, ms(9));
        assert_eq!(timers.wake_at(), Some(ms(4)));
        assert_eq!(timers.due(ms(4)), [CALL]);
        timers.plan_wake_up();
        assert_eq!(timers.wake_at(), Some(ms(4)));
        assert!(timers.take_if_due(CALL, ms(4)));
        timers.plan_wake_up();
        assert_eq!((timers.wake_at(), timers.count()), (Some(ms(9)), 1));
    }

    #[test]
    fn a_client_that_leaves_takes_only_its_own_timers() {
        let mut timers = Timers::default();
        let [own, other] = [1, 2].map(|id| Timer::Client(ClientId(id), ClientTimer::Deferred(1)));
        [CALL, own, other]
            .into_iter()
            .for_each(|timer| timers.set(timer, ms(1)));
        timers.stop_all_of(ClientId(1));
        assert_eq!(timers.due(ms(1)), [CALL, other]);
    }

    #[test]
    fn one_that_is_moved_or_stopped_while_others_fire_does_not_fire() {
        let mut timers = Timers::default();
        timers.set(CALL, ms(1));
        timers.set(SOCKET, ms(2));
        assert_eq!(timers.due(ms(2)), [SOCKET, CALL]);
        timers.set(SOCKET, ms(3));
        timers.stop(CALL);
        assert!(!timers.take_if_due(SOCKET, ms(2)) && !timers.take_if_due(CALL, ms(2)));
        assert_eq!(timers.due(ms(3)), [SOCKET]);
    }
}
