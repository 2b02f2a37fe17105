//! What every part borrows: the settings, the time, the timers, randomness, and the loop's lists.

use alloc::collections::VecDeque;
use alloc::string::{String, ToString};
use core::fmt::Display;
use core::time::Duration;

use super::timers::{Timer, Timers};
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
    timers: Timers,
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
            timers: Timers::default(),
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

    pub fn timers(&self) -> &Timers {
        &self.timers
    }

    pub fn timers_mut(&mut self) -> &mut Timers {
        &mut self.timers
    }

    /// Starts the timer, or moves it, to fire `delay` from now.
    pub fn start_timer(&mut self, timer: Timer, delay: Duration) {
        self.timers.set(timer, self.now + delay);
    }

    pub fn stop_timer(&mut self, timer: Timer) {
        self.timers.stop(timer);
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

    /// Moves on to the next deadline, as a loop would. Gives it in milliseconds, with its timer.
    pub fn sleep(&mut self) -> (u128, Timer) {
        self.timers.plan_wake_up();
        self.advance(self.timers.wake_at().unwrap());
        let timer = self.timers.due(self.now)[0];
        self.timers.stop(timer);
        (self.now.as_millis(), timer)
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
        let [late, early] = [9, 4].map(|ms| {
            let timer = Timer::Call(crate::CallId(ms));
            cx.start_timer(timer, Duration::from_millis(ms));
            timer
        });
        assert_eq!(cx.sleep(), (4, early));
        cx.advance(Duration::ZERO);
        assert_eq!(cx.now(), Duration::from_millis(4));
        assert_eq!(cx.sleep(), (9, late));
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
