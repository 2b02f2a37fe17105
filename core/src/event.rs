//! What the relay reports to its host.

use alloc::string::String;
use core::fmt;

use crate::LogLevel;

/// Something that happened. `Display` gives one line, fit for a log.
///
/// It never holds the token, a command's arguments or a result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "logger")]
pub struct Event {
    pub(crate) kind: EventKind,
    pub(crate) message: String,
}

/// What an [`Event`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// This relay holds the port.
    Listening,
    /// This relay reaches pages through the one that holds the port.
    Joined,
    /// Something else has the port, or its IPv6 twin.
    PortTaken,
    /// A page is ready for commands.
    PageConnected,
    /// A page is gone.
    PageLeft,
    /// Another relay joined this one.
    PeerJoined,
    /// The link to another relay ended.
    PeerLeft,
    /// A connection was turned away.
    Refused,
    /// Detail for debugging.
    Detail,
    /// A dev server logged in or left.
    DevServer,
    /// A part of a setting has no effect.
    Setting,
}

impl EventKind {
    pub(crate) fn level(self) -> LogLevel {
        match self {
            Self::PortTaken | Self::Setting => LogLevel::Error,
            Self::Detail => LogLevel::Debug,
            _ => LogLevel::Info,
        }
    }
}

impl Event {
    /// What it is about.
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The lowest setting at which it is reported.
    pub fn level(&self) -> LogLevel {
        self.kind.level()
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
