//! A client's unread bytes. The built-in tools' descriptions are written only as they are read,
//! since together they are larger than all else that a small device holds.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;

use super::listing::Selection;
use crate::json::IntoJson;

/// A buffer that a huge answer has stretched is not kept.
const LARGEST_KEPT_BUFFER: usize = 2 << 20;

pub(crate) struct Output {
    bytes: Vec<u8>,
    /// The places in `bytes` where the built-in tools belong.
    gaps: VecDeque<usize>,
    tools: Selection,
    /// How many of the bytes, and of the first gap's tools, have been read in pieces.
    read: (usize, usize),
    /// What is left of the tool that is being read.
    tool: VecDeque<u8>,
    /// The size of one gap's tools, once there has been a gap.
    gap_size: Option<usize>,
    unread_in_gaps: usize,
}

impl Output {
    pub(super) fn new(tools: Selection) -> Self {
        Self {
            bytes: Vec::new(),
            gaps: VecDeque::new(),
            tools,
            read: (0, 0),
            tool: VecDeque::new(),
            gap_size: None,
            unread_in_gaps: 0,
        }
    }

    pub(super) fn unread(&self) -> usize {
        self.stored() + self.unread_in_gaps
    }

    /// The unread bytes that take up memory.
    pub(super) fn stored(&self) -> usize {
        self.bytes.len() - self.read.0
    }

    pub(super) fn push_line(&mut self, message: impl IntoJson) {
        message.write(&mut self.bytes);
        self.bytes.push(b'\n');
    }

    /// Says whether the line fitted in `room` bytes. If not, none of it stays.
    pub(super) fn push_line_within(&mut self, room: usize, message: impl IntoJson) -> bool {
        let start = self.bytes.len();
        self.push_line(message);
        let fits = self.bytes.len() - start <= room;
        if !fits {
            self.bytes.truncate(start);
        }
        fits
    }

    /// The built-in tools go at this place in the last line.
    pub(super) fn leave_gap(&mut self, place: usize) {
        let measure = || self.tools.entries().map(|tool| tool.len()).sum();
        self.unread_in_gaps += *self.gap_size.get_or_insert_with(measure);
        self.gaps.push_back(place);
    }

    pub fn take_all(&mut self, buffer: &mut Vec<u8>) {
        if buffer.is_empty() && self.gaps.is_empty() && self.read.0 == 0 {
            return mem::swap(buffer, &mut self.bytes);
        }
        while self.take_some(usize::MAX, |piece| buffer.extend_from_slice(piece)) > 0 {}
    }

    /// Hands on up to `room` bytes, and gives how many. That is none only when none is left.
    pub fn take_some(&mut self, room: usize, take: impl FnOnce(&[u8])) -> usize {
        if self.tool.is_empty() && self.gaps.front() == Some(&self.read.0) {
            let next = self.tools.entry(self.read.1);
            self.read.1 = next.as_ref().map_or(0, |_| self.read.1 + 1);
            match next {
                Some(tool) => self.tool = tool.into(),
                None => (self.tool, _) = (VecDeque::new(), self.gaps.pop_front()),
            }
        }
        if !self.tool.is_empty() {
            let count = self.tool.len().min(room);
            take(&self.tool.make_contiguous()[..count]);
            self.tool.drain(..count);
            self.unread_in_gaps -= count;
            return count;
        }
        let end = self.gaps.front().copied().unwrap_or(self.bytes.len());
        let count = (end - self.read.0).min(room);
        take(&self.bytes[self.read.0..][..count]);
        self.read.0 += count;
        // Moving what is left costs no more than reading what was read did.
        if self.read.0 >= self.bytes.len() / 2 {
            let read = mem::take(&mut self.read.0);
            self.bytes.drain(..read);
            self.gaps.iter_mut().for_each(|gap| *gap -= read);
        }
        count
    }

    /// Runs on a timer and not after each answer, since fresh pages are much of a huge answer's cost.
    pub(super) fn shrink(&mut self) {
        if self.bytes.is_empty() && self.bytes.capacity() > LARGEST_KEPT_BUFFER {
            self.bytes = Vec::new();
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::String;

    use super::*;

    #[test]
    fn pieces_of_any_size_give_the_same_bytes_and_each_is_counted() {
        for (is_agent, room) in [(true, 1), (false, 7), (true, 5000)] {
            let tools = Selection::all(is_agent).entries();
            let tools = String::from_utf8(tools.flatten().collect()).unwrap();
            let mut output = Output::new(Selection::all(is_agent));
            output.bytes.extend(b"[] []\n");
            [1, 4].into_iter().for_each(|place| output.leave_gap(place));
            let mut read = Vec::new();
            while read.len() < tools.len() + 500 {
                assert_eq!(output.unread() + read.len(), 2 * tools.len() + 6);
                let count = output.take_some(room, |piece| read.extend(piece));
                assert!((1..=room).contains(&count));
            }
            output.bytes.extend(b"more");
            output.take_all(&mut read);
            assert!(read == ["[", &tools, "] [", &tools, "]\nmore"].concat().as_bytes());
            assert_eq!(output.unread(), 0);
        }
    }
}
