//! A new relay's wait for a tab that was open before it started.

use core::time::Duration;

use crate::link::context::Context;

/// A page without a relay dials every 2 s.
const FOR_THE_TAB: Duration = Duration::from_millis(2500);
/// It sends them straight after its login.
const FOR_ITS_ACTIONS: Duration = Duration::from_millis(500);

/// Each time is when the wait ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FirstTab {
    Unexpected,
    Awaited(Duration),
    HasYetToTellActions(Duration),
    Settled,
}

impl FirstTab {
    pub(super) fn expect(&mut self, cx: &mut Context) {
        if *self == Self::Unexpected && cx.config().awaits_first_tab() {
            *self = Self::Awaited(cx.deadline_in(FOR_THE_TAB));
        }
    }

    pub(super) fn arrive(&mut self, has_actions: bool, cx: &mut Context) {
        *self = match *self {
            Self::Awaited(end) if has_actions => {
                Self::HasYetToTellActions(end.min(cx.deadline_in(FOR_ITS_ACTIONS)))
            }
            Self::HasYetToTellActions(_) => *self,
            _ => Self::Settled,
        };
    }

    /// Says whether the wait has just ended.
    pub(super) fn expire(&mut self, cx: &mut Context) -> bool {
        let is_over =
            matches!(*self, Self::Awaited(end) | Self::HasYetToTellActions(end) if cx.is_due(end));
        if is_over {
            *self = Self::Settled;
        }
        is_over
    }
}
