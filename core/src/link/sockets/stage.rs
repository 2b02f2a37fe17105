//! How far a connection has come, and the ways in which it ends.

use alloc::boxed::Box;

use crate::link::wire::login::Login;
use crate::link::wire::proof::Proofs;

pub(super) enum Stage {
    Accepted {
        from_loopback: bool,
    },
    Upgraded,
    Challenged(Box<Proofs>),
    /// A page that has logged in, and waits for a place.
    Applying,
    Page,
    /// A relay that joined us.
    Peer,
    DevServer,

    Dialing,
    Joining(Box<Login>),
    /// The relay that we joined.
    Holder,

    Closing,
}

impl Stage {
    /// Whether anyone could have opened it, or keeps it open to no purpose.
    pub fn is_pending(&self) -> bool {
        !self.has_place() && !matches!(self, Self::Dialing | Self::Joining(_))
    }

    pub fn has_place(&self) -> bool {
        matches!(
            self,
            Self::Page | Self::Peer | Self::DevServer | Self::Holder
        )
    }

    pub fn is_authenticated(&self) -> bool {
        self.has_place() || matches!(self, Self::Applying)
    }
}

/// A socket is dead when WebSocket pings go unanswered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heartbeat {
    Resting,
    /// Any bytes will do, since the pong may be stuck behind a large message.
    Pinged,
    /// Another page wants the place. Only a pong will do: a dying page sends bytes too.
    Probed,
    /// It has stopped reading for good.
    Overrun,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Close(pub u16, pub &'static str);

impl Close {
    pub const NORMAL: Self = Self(1000, "");
    pub const GOING_AWAY: Self = Self(1001, "the relay is ending");
    pub const INVALID: Self = Self(1002, "not a valid WebSocket message");
    pub const BINARY: Self = Self(1003, "only text messages are accepted");
    pub const NOT_UTF8: Self = Self(1007, "the text is not UTF-8");
    pub const TOO_LARGE: Self = Self(1009, "the message is over WU_MCP_MAX_PAYLOAD");
    /// Stands for 1001, which no script may send, from a page entering the back/forward cache.
    pub const PAGE_HIDDEN: Self = Self(4001, "");
    pub const BAD_LOGIN: Self = Self(4400, "the login was not understood");
    pub const WRONG_TOKEN: Self = Self(4401, "wrong credentials");
    pub const NO_LOGIN: Self = Self(4408, "no login in time");
    pub const NO_PLACE: Self = Self(4409, "no free place");
}

/// How a page's socket ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CloseCause {
    /// It is loading another document.
    Navigated,
    /// It has said goodbye.
    Closed,
    TooLarge,
    Other,
}

impl CloseCause {
    pub(super) fn of(code: Option<u16>) -> Self {
        let is = |close: Close| code == Some(close.0);
        match () {
            () if is(Close::GOING_AWAY) || is(Close::PAGE_HIDDEN) => Self::Navigated,
            () if is(Close::NORMAL) => Self::Closed,
            () if is(Close::TOO_LARGE) => Self::TooLarge,
            () => Self::Other,
        }
    }
}
