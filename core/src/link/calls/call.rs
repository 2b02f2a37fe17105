//! One call, and the stages that it goes through.

use alloc::boxed::Box;
use core::time::Duration;

use super::saved::SavedCommand;
use crate::{CallId, ClientId, FileRequest, SocketId};

/// Only `Calls` makes or changes one. Others may read one that has been removed.
pub(in crate::link) struct Call {
    pub(super) caller: Caller,
    pub(super) stage: Stage,
    pub(super) timeout: Duration,
    pub(super) started: Duration,
    pub(super) deadline: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::link) enum Caller {
    Client(ClientId),
    Peer(PeerCall),
}

/// A peer, and its own id for a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::link) struct PeerCall {
    pub peer: SocketId,
    pub id: CallId,
}

/// The page's seat, and the socket that leads there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::link) struct Destination {
    pub socket: SocketId,
    pub seat: u64,
}

pub(in crate::link) enum Stage {
    /// A client's, for a page.
    Waiting(Box<SavedCommand>),
    /// A peer's, until the peer has said that it is still wanted.
    Asking(Box<SavedCommand>, Question),
    Sent {
        to: Destination,
        /// While the holder could still hand it back unsent.
        saved: Option<Box<SavedCommand>>,
        /// Whoever got the command has been told that it may start.
        has_go: bool,
    },
    /// The loop reads a file. That is a call, so that it is cancelled and timed out as one.
    Reading(Box<FileRequest>),
}

pub(in crate::link) struct Question {
    pub(super) seat: u64,
    pub(super) asked_at: Duration,
    /// An answer that takes longer may have been overtaken by events.
    pub(super) patience: Duration,
}

impl Call {
    pub fn caller(&self) -> Caller {
        self.caller
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Nothing unless it has been sent.
    pub fn destination(&self) -> Option<Destination> {
        match self.stage {
            Stage::Sent { to, .. } => Some(to),
            _ => None,
        }
    }

    /// How long it was given: its time-out, or more after progress.
    pub fn time_given(&self) -> Duration {
        self.timeout.max(self.deadline.saturating_sub(self.started))
    }

    pub(super) fn is_on(&self, socket: SocketId) -> bool {
        self.destination().is_some_and(|to| to.socket == socket)
    }

    pub(super) fn saved(&self) -> Option<&SavedCommand> {
        match &self.stage {
            Stage::Waiting(saved) | Stage::Asking(saved, _) => Some(saved),
            Stage::Sent { saved, .. } => saved.as_deref(),
            Stage::Reading(_) => None,
        }
    }

    pub(super) fn into_saved(self) -> Option<Box<SavedCommand>> {
        match self.stage {
            Stage::Waiting(saved) | Stage::Asking(saved, _) => Some(saved),
            Stage::Sent { saved, .. } => saved,
            Stage::Reading(_) => None,
        }
    }
}
