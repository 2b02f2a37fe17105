//! One call's progress notifications: rising, no faster than a host can show them, and with no
//! silence so long that it would give up.

use alloc::format;
use alloc::string::String;
use core::time::Duration;

use super::outbox::Outbox;
use crate::link::{Context, Progress};

const INTERVAL: Duration = Duration::from_millis(100);
/// So many may come at once.
const BURST: u32 = 10;
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
/// Progress must rise, but the relay's own reports must not overtake those of a handler.
const SMALLEST_STEP: f64 = 1e-6;

pub(super) struct Reporter {
    token: String,
    started: Duration,
    highest_from_page: f64,
    /// The number in the newest report, which may be the relay's own.
    highest: f64,
    quiet_since: Duration,
    /// When all that were sent would have been, at one for each interval.
    paid_until: Duration,
    /// The newest report that came too soon.
    held: Option<String>,
}

impl Reporter {
    pub fn new(token: &str, cx: &mut Context) -> Self {
        cx.wake_by(cx.now() + LONGEST_SILENCE);
        Self {
            token: token.into(),
            started: cx.now(),
            highest_from_page: f64::NEG_INFINITY,
            highest: f64::NEG_INFINITY,
            quiet_since: cx.now(),
            paid_until: Duration::ZERO,
            held: None,
        }
    }

    pub fn report(&mut self, progress: &Progress<'_>, outbox: &mut Outbox, cx: &mut Context) {
        if progress.done > self.highest_from_page {
            self.highest_from_page = progress.done;
            self.hold(
                progress.done,
                progress.total,
                progress.message.as_deref(),
                cx,
            );
            self.send_if_due(outbox, cx);
        }
    }

    fn hold(&mut self, done: f64, total: Option<f64>, message: Option<&str>, cx: &mut Context) {
        // A fixed step would be lost in a large number.
        let just_above = self.highest + SMALLEST_STEP.max(self.highest.abs() * 1e-12);
        let done = if done > self.highest {
            done
        } else {
            just_above
        };
        self.quiet_since = cx.now();
        cx.wake_by(cx.now() + LONGEST_SILENCE);
        if done.is_finite() {
            let message = message.map(Into::into);
            self.highest = done;
            self.held = Some(
                Progress {
                    done,
                    total,
                    message,
                }
                .to_members(),
            );
        }
    }

    pub fn send_if_due(&mut self, outbox: &mut Outbox, cx: &mut Context) {
        if cx.is_due(self.quiet_since + LONGEST_SILENCE) {
            let seconds = (cx.now() - self.started).as_secs();
            let message = format!("Waiting for the page's answer, {seconds} s so far");
            self.hold(0.0, None, Some(&message), cx);
        }
        let due = self.paid_until.saturating_sub(INTERVAL * (BURST - 1));
        if let Some(members) = self.held.take_if(|_| cx.is_due(due))
            && outbox.has_room_to_spare()
        {
            self.paid_until = self.paid_until.max(cx.now()) + INTERVAL;
            let params = format!(r#"{{"progressToken":{},{members}}}"#, self.token);
            outbox.notify("notifications/progress", &params);
        }
    }
}
