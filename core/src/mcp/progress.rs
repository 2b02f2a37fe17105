//! One call's progress notifications: rising, and no faster than a host can show them.

use core::time::Duration;

use super::outbox::Outbox;
use crate::CallId;
use crate::json::{IntoJson, Json, JsonBuf, object};
use crate::link::{ClientLink, ClientTimer, ProgressReport};

const INTERVAL: Duration = Duration::from_millis(100);
/// So many may come at once.
const BURST: u32 = 10;

pub(super) struct ProgressReporter {
    /// The first command of the tool call, which names the timer.
    call: CallId,
    token: JsonBuf,
    highest: f64,
    /// When all that were sent would have been, at one for each interval.
    paid_until: Duration,
    /// The parameters of the newest report that came too soon.
    held: Option<JsonBuf>,
}

impl ProgressReporter {
    pub fn new(call: CallId, token: Json<'_>) -> Self {
        Self {
            call,
            token: token.into_json(),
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
        if progress.done <= self.highest {
            return;
        }
        self.highest = progress.done;
        self.held =
            Some(object! { "progressToken": &self.token, ..progress.members() }.into_json());
        let due = self.paid_until.saturating_sub(INTERVAL * (BURST - 1));
        if due > link.now() {
            link.start_timer(ClientTimer::Progress(self.call), due - link.now());
        } else {
            self.send_held(outbox, link);
        }
    }

    pub fn send_held(&mut self, outbox: &mut Outbox, link: &mut ClientLink<'_>) {
        self.stop(link);
        if let Some(params) = self.held.take()
            && outbox.has_room_to_spare()
        {
            self.paid_until = self.paid_until.max(link.now()) + INTERVAL;
            outbox.notify("notifications/progress", params);
        }
    }

    pub fn stop(&self, link: &mut ClientLink<'_>) {
        link.stop_timer(ClientTimer::Progress(self.call));
    }
}
