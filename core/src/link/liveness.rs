//! Two kinds of silence. A socket is dead when WebSocket pings go unanswered. A page is frozen when
//! its script does not run, while the browser still answers those pings for it.

use alloc::vec::Vec;
use core::time::Duration;

use super::Link;
use crate::{Outgoing, SocketId};

/// Each ping has until the next one is due, so an idle relay wakes once for both.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(15);
pub(super) const PROBE_PATIENCE: Duration = Duration::from_secs(2);
const ASK_AFTER: Duration = Duration::from_secs(1);
const FROZEN_AFTER: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pulse {
    Resting,
    /// Any bytes will do, since the pong may be stuck behind a large message.
    Pinged,
    /// Another page wants the place. Only a pong will do: a dying page sends bytes too.
    Probed,
    /// It has stopped reading for good.
    Overrun,
}

/// Each time is when the watch moves on to the next state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Watch {
    Idle,
    Expecting(Duration),
    Asked(Duration),
    Frozen,
}

impl Link {
    pub(super) fn beat(&mut self, id: SocketId) {
        match self.pulse(id) {
            Some(Pulse::Resting) => self.ping(id, Pulse::Pinged, HEARTBEAT),
            _ => self.cut(id),
        }
    }

    pub(super) fn probe(&mut self, id: SocketId) {
        if matches!(self.pulse(id), Some(Pulse::Resting | Pulse::Pinged)) {
            self.ping(id, Pulse::Probed, PROBE_PATIENCE);
        }
    }

    pub(super) fn is_being_probed(&self, id: SocketId) -> bool {
        self.pulse(id) == Some(Pulse::Probed)
    }

    pub(super) fn handle_pong(&mut self, id: SocketId) {
        self.note_traffic(id);
        if self.is_being_probed(id) {
            self.set_pulse(id, Pulse::Resting, HEARTBEAT);
            self.consider_applicants();
        }
    }

    pub(super) fn note_traffic(&mut self, id: SocketId) {
        if let Some(socket) = self
            .sockets
            .get_mut(&id)
            .filter(|socket| socket.pulse == Pulse::Pinged)
        {
            socket.pulse = Pulse::Resting;
        }
    }

    /// Only a socket that has its place has a pulse.
    fn pulse(&self, id: SocketId) -> Option<Pulse> {
        self.sockets
            .get(&id)
            .filter(|socket| socket.stage.has_place())
            .map(|socket| socket.pulse)
    }

    fn ping(&mut self, id: SocketId, pulse: Pulse, patience: Duration) {
        self.set_pulse(id, pulse, patience);
        self.send(id, Outgoing::Ping);
    }

    fn set_pulse(&mut self, id: SocketId, pulse: Pulse, lasting: Duration) {
        let deadline = self.deadline_in(lasting);
        if let Some(socket) = self.sockets.get_mut(&id) {
            (socket.pulse, socket.deadline) = (pulse, deadline);
        }
    }

    pub(super) fn watch_for_answer(&mut self, number: u64) {
        if self
            .seat(number)
            .is_some_and(|seat| seat.features.ping && seat.watch == Watch::Idle)
        {
            let due = self.deadline_in(ASK_AFTER);
            self.set_watch(number, Watch::Expecting(due));
        }
    }

    pub(super) fn is_frozen(&self, number: u64) -> bool {
        self.seat(number)
            .is_some_and(|seat| seat.watch == Watch::Frozen)
    }

    /// The page's script has sent a frame.
    pub(super) fn note_script_ran(&mut self, id: SocketId) {
        self.set_watch(id.0, Watch::Idle);
        if self.has_calls_out(id) {
            self.watch_for_answer(id.0);
        }
    }

    fn has_calls_out(&self, id: SocketId) -> bool {
        self.sockets
            .get(&id)
            .is_some_and(|socket| socket.calls_out > 0)
    }

    fn set_watch(&mut self, number: u64, watch: Watch) {
        let Some(seat) = self.seat_mut(number) else {
            return;
        };
        let before = core::mem::replace(&mut seat.watch, watch);
        if (before == Watch::Frozen) != (watch == Watch::Frozen) {
            self.tell_peers_of_page(number);
        }
    }

    pub(super) fn expire_watches(&mut self) {
        let seats: Vec<_> = self.seated().map(|(_, seat)| *seat).collect();
        for seat in seats {
            match seat.watch {
                Watch::Expecting(due) if self.is_due(due) => {
                    self.send_text(seat.socket, r#"{"type":"ping"}"#.into());
                    let due = self.deadline_in(FROZEN_AFTER - ASK_AFTER);
                    self.set_watch(seat.number, Watch::Asked(due));
                }
                Watch::Asked(due) if self.is_due(due) => self.set_watch(seat.number, Watch::Frozen),
                _ => {}
            }
        }
    }
}
