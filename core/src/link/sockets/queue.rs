//! The frames that wait for one socket.

use alloc::collections::VecDeque;

use crate::Outgoing;

/// What a queued frame costs beyond its text.
const FRAME_COST: usize = 32;

#[derive(Default)]
pub(super) struct Queue {
    frames: VecDeque<Outgoing>,
    bytes: usize,
}

fn cost(frame: &Outgoing) -> usize {
    match frame {
        Outgoing::Text(text) => FRAME_COST + text.len(),
        _ => FRAME_COST,
    }
}

impl Queue {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn push(&mut self, frame: Outgoing) {
        self.bytes += cost(&frame);
        match frame {
            Outgoing::Ping => self.frames.push_front(frame),
            _ => self.frames.push_back(frame),
        }
    }

    pub fn pop(&mut self) -> Option<Outgoing> {
        self.frames
            .pop_front()
            .inspect(|frame| self.bytes -= cost(frame))
    }

    /// Says whether a text with this opening was still here.
    pub fn withdraw(&mut self, opening: &str) -> bool {
        let is_it =
            |frame: &Outgoing| matches!(frame, Outgoing::Text(text) if text.starts_with(opening));
        let place = self.frames.iter().position(is_it);
        let frame = place.and_then(|place| self.frames.remove(place));
        frame.inspect(|frame| self.bytes -= cost(frame)).is_some()
    }

    pub fn keep_only_close(&mut self) {
        self.frames
            .retain(|frame| matches!(frame, Outgoing::Close { .. }));
        self.bytes = self.frames.iter().map(cost).sum();
    }
}
