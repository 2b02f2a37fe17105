//! The frames that wait for one socket.

use alloc::collections::VecDeque;

use crate::{CallId, Outgoing};

/// What a queued frame costs beyond its text.
const FRAME_COST: usize = 32;

#[derive(Default)]
pub(super) struct Queue {
    /// Each with the call whose command it is, if it is one.
    frames: VecDeque<(Outgoing, Option<CallId>)>,
    bytes: usize,
}

impl Queue {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn push(&mut self, frame: Outgoing, call: Option<CallId>) {
        self.bytes += cost(&frame);
        match frame {
            Outgoing::Ping => self.frames.push_front((frame, call)),
            _ => self.frames.push_back((frame, call)),
        }
    }

    pub fn pop(&mut self) -> Option<Outgoing> {
        let (frame, _) = self.frames.pop_front()?;
        self.bytes -= cost(&frame);
        Some(frame)
    }

    /// Says whether the call's command was still here.
    pub fn withdraw(&mut self, id: CallId) -> bool {
        let place = self.frames.iter().position(|(_, call)| *call == Some(id));
        let frame = place.and_then(|place| self.frames.remove(place));
        frame
            .inspect(|(frame, _)| self.bytes -= cost(frame))
            .is_some()
    }

    pub fn keep_only_close(&mut self) {
        self.frames
            .retain(|(frame, _)| matches!(frame, Outgoing::Close { .. }));
        self.bytes = self.frames.iter().map(|(frame, _)| cost(frame)).sum();
    }
}

fn cost(frame: &Outgoing) -> usize {
    match frame {
        Outgoing::Text(text) => FRAME_COST + text.len(),
        _ => FRAME_COST,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ping_goes_first_and_a_withdrawn_command_frees_its_bytes() {
        let mut queue = Queue::default();
        queue.push(Outgoing::Text("one".into()), Some(CallId(1)));
        queue.push(Outgoing::Text("other".into()), Some(CallId(2)));
        queue.push(Outgoing::Ping, None);
        assert_eq!([2, 2].map(|id| queue.withdraw(CallId(id))), [true, false]);
        assert_eq!(queue.bytes(), 2 * FRAME_COST + 3);
        assert_eq!(queue.pop(), Some(Outgoing::Ping));
        assert_eq!(queue.pop(), Some(Outgoing::Text("one".into())));
        assert_eq!((queue.pop(), queue.bytes()), (None, 0));
    }
}
