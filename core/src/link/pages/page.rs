//! What is known of one page.

use alloc::string::String;

use crate::SocketId;
use crate::json::{IntoJson, Json, JsonBuf};
use crate::link::context::Context;
use crate::link::legacy::Bridge;
use crate::link::opened;
use crate::link::timers::{PageTimer, Timer};
use crate::link::wire::frame::Features;
use crate::text::fingerprint;

/// A connected page.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PageInfo {
    /// Lasts across reloads of the tab.
    pub id: String,
    /// Its address, redacted by the page; its origin if it has given none.
    pub url: String,
    /// Its title; empty if it has given none.
    pub title: String,
    /// Whether calls go to it by an earlier use or choice.
    pub selected: bool,
    /// Whether it is in a browser that `wu_open` started, and not a person's tab.
    pub opened: bool,
}

/// The other parts are only ever lent one to read.
pub(crate) struct Page {
    pub id: String,
    pub origin: String,
    pub url: String,
    pub title: String,
    /// Kept through a reload, so that the tool list does not flicker.
    pub actions: Option<Actions>,
    /// Kept through a reload too.
    pub has_actions_only: bool,
    pub(super) presence: Presence,
}

/// The JSON array that a page last sent.
pub(crate) struct Actions {
    pub list: JsonBuf,
    pub fingerprint: u64,
}

pub(super) enum Presence {
    Here {
        seat: Seat,
        liveness: Liveness,
        /// It was let in unasked, and calls hold off for it to say who it is.
        has_yet_to_introduce_itself: bool,
    },
    /// With the number of this absence, which names its timer.
    Away(u64),
}

/// One stay of a page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seat {
    /// Where its commands go: its own socket, or the holder's.
    pub socket: SocketId,
    /// The number of its socket at the holder.
    pub number: u64,
    pub features: Features,
    pub bridge: Bridge,
}

/// A page is frozen when its script does not run, while the browser still answers pings for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Liveness {
    Idle,
    /// It owes an answer.
    Expecting,
    /// It has been sent a ping that only its script can answer.
    Asked,
    Frozen,
}

impl Actions {
    /// `None` for an empty list.
    pub(super) fn of(list: Json<'_>) -> Option<Self> {
        list.elements().next().map(|_| Self {
            list: list.into_json(),
            fingerprint: fingerprint(list.text()),
        })
    }
}

impl Page {
    pub(super) fn new(id: String, origin: String, presence: Presence) -> Self {
        Self {
            id,
            url: origin.clone(),
            origin,
            title: String::new(),
            actions: None,
            has_actions_only: false,
            presence,
        }
    }

    pub fn seat(&self) -> Option<&Seat> {
        match &self.presence {
            Presence::Here { seat, .. } => Some(seat),
            Presence::Away(_) => None,
        }
    }

    pub fn is_opened(&self) -> bool {
        opened::is_opened(&self.id)
    }

    pub fn is_away(&self) -> bool {
        self.seat().is_none()
    }

    pub fn is_frozen(&self) -> bool {
        matches!(
            self.presence,
            Presence::Here {
                liveness: Liveness::Frozen,
                ..
            }
        )
    }

    pub fn has_yet_to_introduce_itself(&self) -> bool {
        matches!(
            self.presence,
            Presence::Here {
                has_yet_to_introduce_itself: true,
                ..
            }
        )
    }

    pub fn action_list(&self) -> Json<'_> {
        (self.actions.as_ref()).map_or(Json::EMPTY_ARRAY, |actions| actions.list.as_json())
    }

    /// For a page that is forgotten, or whose presence is about to change.
    pub(super) fn stop_timers(&self, cx: &mut Context) {
        match self.presence {
            Presence::Here { seat, .. } => {
                cx.stop_timer(Timer::Page(PageTimer::Silence(seat.number)));
                cx.stop_timer(Timer::Page(PageTimer::Introduction(seat.number)));
            }
            Presence::Away(absence) => cx.stop_timer(Timer::Page(PageTimer::Return(absence))),
        }
    }
}
