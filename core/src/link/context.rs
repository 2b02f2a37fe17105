//! What every part borrows: the settings, the time, randomness, and the lists that the loop reads.

use alloc::collections::VecDeque;
use alloc::string::{String, ToString};
use core::fmt::Display;
use core::time::Duration;

use super::wire::proof::Random;
use crate::{Config, Event, EventKind, Task};

/// When the host does not take events, the oldest make room.
const MOST_EVENTS: usize = 64;
/// Later times count as this one, so that adding a time-out never overflows.
const END_OF_TIME: Duration = Duration::from_secs(u64::MAX / 2);

pub(crate) struct Context {
    config: Config,
    random: Random,
    now: Duration,
    /// No deadline lies before this. It may be early, which spares each call a search.
    wake_at: Option<Duration>,
    tasks: VecDeque<Task>,
    events: VecDeque<Event>,
    last_refusal: String,
}

impl Context {
    pub fn new(config: Config, seed: [u8; 32]) -> Self {
        Self {
            config,
            random: Random::new(seed),
            now: Duration::ZERO,
            wake_at: None,
            tasks: VecDeque::new(),
            events: VecDeque::new(),
            last_refusal: String::new(),
        }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn draw(&mut self) -> [u8; 32] {
        self.random.draw()
    }

    pub fn advance(&mut self, now: Duration) {
        self.now = now.clamp(self.now, END_OF_TIME);
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn wake_at(&self) -> Option<Duration> {
        self.wake_at
    }

    /// Forgets when to wake. Every deadline must then be looked at, through [`is_due`](Self::is_due).
    pub fn wake(&mut self) {
        self.wake_at = None;
    }

    /// A deadline `delay` from now, for which the loop will wake.
    pub fn deadline_in(&mut self, delay: Duration) -> Duration {
        self.wake_by(self.now + delay);
        self.now + delay
    }

    /// Whether `deadline` has come. If not, the loop will wake for it.
    pub fn is_due(&mut self, deadline: Duration) -> bool {
        if deadline > self.now {
            self.wake_by(deadline);
        }
        deadline <= self.now
    }

    pub fn wake_by(&mut self, time: Duration) {
        self.wake_at = Some(self.wake_at.map_or(time, |earlier| earlier.min(time)));
    }

    pub fn schedule(&mut self, task: Task) {
        if !self.tasks.contains(&task) {
            self.tasks.push_back(task);
        }
    }

    pub fn poll_task(&mut self) -> Option<Task> {
        self.tasks.pop_front()
    }

    pub fn report(&mut self, kind: EventKind, message: impl Display) {
        if kind.level() > self.config.log_level() {
            return;
        }
        let message = message.to_string();
        match kind {
            // A refused page tries again every few seconds, all day.
            EventKind::Refused if message == self.last_refusal => return,
            EventKind::Refused => self.last_refusal.clone_from(&message),
            EventKind::PageConnected => self.last_refusal.clear(),
            _ => {}
        }
        if self.events.len() == MOST_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(Event { kind, message });
        self.schedule(Task::Changed);
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }
}

#[cfg(test)]
impl Context {
    pub const TOKEN: &str = "a-token-for-unit-tests";

    pub fn for_test(change: fn(crate::ConfigBuilder) -> crate::ConfigBuilder) -> Self {
        let config = change(Config::builder().token(Self::TOKEN));
        Self::new(config.build().unwrap(), [1; 32])
    }

    /// Moves on to the next deadline, as a loop would, and gives it in milliseconds.
    pub fn sleep(&mut self) -> u128 {
        self.advance(self.wake_at.unwrap());
        self.wake();
        self.now.as_millis()
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;
    use core::iter;

    use super::*;

    #[test]
    fn the_earliest_deadline_counts_and_time_never_goes_back() {
        let mut cx = Context::for_test(|config| config);
        let [late, _] = [9, 4].map(|ms| cx.deadline_in(Duration::from_millis(ms)));
        assert_eq!(cx.sleep(), 4);
        cx.advance(Duration::ZERO);
        assert!(cx.is_due(Duration::from_millis(4)) && cx.wake_at().is_none());
        assert!(!cx.is_due(late));
        assert_eq!(cx.sleep(), 9);
    }

    #[test]
    fn a_refusal_is_logged_once_until_a_page_connects_and_the_log_is_bounded() {
        use EventKind::{Detail, PageConnected, Refused};
        let mut cx = Context::for_test(|config| config);
        for kind in [Refused, Refused, Detail, PageConnected, Refused] {
            cx.report(kind, "words");
        }
        let kinds: Vec<_> = iter::from_fn(|| Some(cx.poll_event()?.kind())).collect();
        assert_eq!(kinds, [Refused, PageConnected, Refused]);

        (0..=MOST_EVENTS).for_each(|number| cx.report(Refused, number));
        assert_eq!(cx.poll_event().unwrap().to_string(), "1");
    }
}
