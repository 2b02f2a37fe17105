//! The frames that wait for a page's relay.

use alloc::collections::VecDeque;
use alloc::string::String;

/// Notices may pass the limit by this much, since one read can bring a burst of commands.
const BURST: usize = 128 << 10;

pub(super) struct Outbox {
    /// Each with whether it is a notice.
    frames: VecDeque<(String, bool)>,
    bytes: usize,
    notice_bytes: usize,
    limit: usize,
}

impl Outbox {
    pub fn new(limit: usize) -> Self {
        Self {
            frames: VecDeque::new(),
            bytes: 0,
            notice_bytes: 0,
            limit,
        }
    }

    /// For a frame that is only made while there is room, or whose call began while there was.
    pub fn push(&mut self, frame: String) {
        self.bytes += frame.len();
        self.frames.push_back((frame, false));
    }

    /// For a short frame that the relay can cause at any time.
    pub fn push_notice(&mut self, frame: String) {
        self.bytes += frame.len();
        self.notice_bytes += frame.len();
        self.frames.push_back((frame, true));
    }

    pub fn pop(&mut self) -> Option<String> {
        let (frame, is_notice) = self.frames.pop_front()?;
        self.bytes -= frame.len();
        if is_notice {
            self.notice_bytes -= frame.len();
        }
        Some(frame)
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.limit);
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= self.limit
    }

    /// Progress stops at half the limit, so that it never keeps a call from starting.
    pub fn has_room_for_progress(&self) -> bool {
        self.bytes < self.limit / 2
    }

    /// Whether the relay goes on sending and has stopped reading.
    pub fn is_overrun(&self) -> bool {
        self.notice_bytes > self.limit.saturating_add(BURST)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_holds_to_the_byte_and_only_notices_overrun() {
        let mut outbox = Outbox::new(100);
        let state = |o: &Outbox| (o.has_room_for_progress(), o.is_full(), o.is_overrun());
        for (bytes, expected) in [
            (49, (true, false, false)),
            (1, (false, false, false)),
            (49, (false, false, false)),
            (1, (false, true, false)),
            (128 << 10, (false, true, false)),
            (1, (false, true, true)),
        ] {
            outbox.push_notice("x".repeat(bytes));
            assert_eq!(state(&outbox), expected);
        }
        while outbox.pop().is_some() {}
        assert_eq!((outbox.bytes, outbox.notice_bytes), (0, 0));
        outbox.push("x".repeat(1 << 20));
        assert_eq!(state(&outbox), (false, true, false));
        outbox.clear();
        assert!(outbox.is_empty() && !outbox.is_full());
    }
}
