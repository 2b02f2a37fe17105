//! One call's progress notifications: rising, and no faster than a host can show them.

use alloc::format;
use alloc::string::String;
use core::time::Duration;

use super::outbox::Outbox;
use crate::link::{Context, ProgressReport};

const INTERVAL: Duration = Duration::from_millis(100);
/// So many may come at once.
const BURST: u32 = 10;

pub(super) struct ProgressReporter {
    token: String,
    highest: f64,
    /// When all that were sent would have been, at one for each interval.
    paid_until: Duration,
    /// The newest report that came too soon.
    held: Option<String>,
}

impl ProgressReporter {
    pub fn new(token: &str) -> Self {
        Self {
            token: token.into(),
            highest: f64::NEG_INFINITY,
            paid_until: Duration::ZERO,
            held: None,
        }
    }

    pub fn report(&mut self, progress: &ProgressReport<'_>, outbox: &mut Outbox, cx: &mut Context) {
        if progress.done > self.highest {
            self.highest = progress.done;
            self.held = Some(progress.to_members());
            self.send_if_due(outbox, cx);
        }
    }

    pub fn send_if_due(&mut self, outbox: &mut Outbox, cx: &mut Context) {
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
