//! One call's progress notifications: rising, no faster than a host can show them, and with no
//! silence so long that it would give up.

use alloc::format;
use core::time::Duration;

use super::outbox::Outbox;
use crate::CallId;
use crate::json::{IntoJson, JsonBuf, object};
use crate::link::{ClientLink, ClientTimer, ProgressReport};

const INTERVAL: Duration = Duration::from_millis(100);
/// So many may come at once.
const BURST: u32 = 10;
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
/// Progress must rise, but the relay's own reports must not overtake those of a handler.
const SMALLEST_STEP: f64 = 1e-6;

pub(super) struct ProgressReporter {
    /// The first command of the tool call, which names the timer.
    call: CallId,
    token: JsonBuf,
    started: Duration,
    highest_from_page: f64,
    /// The number in the newest report, which may be the relay's own.
    highest: f64,
    /// When all that were sent would have been, at one for each interval.
    paid_until: Duration,
    /// The parameters of the newest report that came too soon.
    held: Option<JsonBuf>,
}

impl ProgressReporter {
    pub fn new(call: CallId, token: JsonBuf, link: &mut ClientLink<'_>) -> Self {
        link.start_timer(ClientTimer::Progress(call), LONGEST_SILENCE);
        Self {
            call,
            token,
            started: link.now(),
            highest_from_page: f64::NEG_INFINITY,
            highest: f64::NEG_INFINITY,
            paid_until: Duration::ZERO,
            held: None,
        }
    }

    pub fn is_for(&self, call: CallId) -> bool {
        self.call == call
    }

    pub fn report(
        &mut self,
        progress: &ProgressReport<'_>,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        if progress.done <= self.highest_from_page {
            return;
        }
        self.highest_from_page = progress.done;
        self.hold(progress.done, progress.total, progress.message.as_deref());
        let due = self.paid_until.saturating_sub(INTERVAL * (BURST - 1));
        if due > link.now() {
            link.start_timer(ClientTimer::Progress(self.call), due - link.now());
        } else {
            self.send_held(outbox, link);
        }
    }

    /// A report that came too soon is due, or else the page has been silent for too long.
    pub fn handle_timer(&mut self, outbox: &mut Outbox, link: &mut ClientLink<'_>) {
        if self.held.is_none() {
            let seconds = (link.now() - self.started).as_secs();
            let message = format!("Waiting for the page's answer, {seconds} s so far");
            self.hold(0.0, None, Some(&message));
        }
        self.send_held(outbox, link);
    }

    pub fn stop(&self, link: &mut ClientLink<'_>) {
        link.stop_timer(ClientTimer::Progress(self.call));
    }

    fn hold(&mut self, done: f64, total: Option<f64>, message: Option<&str>) {
        // A fixed step would be lost in a large number.
        let just_above = self.highest + SMALLEST_STEP.max(self.highest.abs() * 1e-12);
        let done = if done > self.highest {
            done
        } else {
            just_above
        };
        if done.is_finite() {
            let message = message.map(Into::into);
            let report = ProgressReport {
                done,
                total,
                message,
            };
            self.highest = done;
            self.held =
                Some(object! { "progressToken": &self.token, ..report.members() }.into_json());
        }
    }

    fn send_held(&mut self, outbox: &mut Outbox, link: &mut ClientLink<'_>) {
        link.start_timer(ClientTimer::Progress(self.call), LONGEST_SILENCE);
        if let Some(params) = self.held.take()
            && outbox.has_room_to_spare()
        {
            self.paid_until = self.paid_until.max(link.now()) + INTERVAL;
            outbox.notify("notifications/progress", params);
        }
    }
}
