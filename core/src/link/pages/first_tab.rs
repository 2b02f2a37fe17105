//! A new relay's wait for a tab that was open before it started.

use core::time::Duration;

use crate::link::context::Context;
use crate::link::timers::{PageTimer, Timer};

/// A page without a relay dials every 2 s.
const FOR_THE_TAB: Duration = Duration::from_millis(2500);
/// It sends them straight after its login.
const FOR_ITS_ACTIONS: Duration = Duration::from_millis(500);

const TIMER: Timer = Timer::Page(PageTimer::FirstTab);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FirstTab {
    Unexpected,
    /// With the time when the wait ends.
    Awaited(Duration),
    HasYetToTellActions,
    Settled,
}

impl FirstTab {
    pub(super) fn expect(&mut self, cx: &mut Context) {
        if *self == Self::Unexpected && cx.config().awaits_first_tab() {
            *self = Self::Awaited(cx.now() + FOR_THE_TAB);
            cx.start_timer(TIMER, FOR_THE_TAB);
        }
    }

    pub(super) fn arrive(&mut self, has_actions: bool, cx: &mut Context) {
        match *self {
            Self::Awaited(end) if has_actions => {
                *self = Self::HasYetToTellActions;
                cx.start_timer(TIMER, FOR_ITS_ACTIONS.min(end.saturating_sub(cx.now())));
            }
            Self::HasYetToTellActions => {}
            _ => self.settle(cx),
        }
    }

    pub(super) fn settle(&mut self, cx: &mut Context) {
        *self = Self::Settled;
        cx.stop_timer(TIMER);
    }
}
