//! Long results, handed out in parts.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use core::time::Duration;

use super::envelope::Envelope;
use super::unread::Unread;
use crate::Config;
use crate::json::{IntoJson, flag, object};
use crate::link::{ClientLink, ClientTimer};
use crate::text::prefix;

const HELD_FOR: Duration = Duration::from_secs(600);
const MOST_HELD: usize = 32;
/// Hosts cut by bytes, and all pass this many. Whoever raises the budget knows theirs better.
const MOST_BYTES: usize = 40_000;
const LONGEST_NOTE: usize = 2000;
/// No continuation is longer.
const CONTINUATION_BYTES: usize = 200;

/// The texts that one client has not finished reading, oldest first.
#[derive(Default)]
pub(super) struct HeldResults {
    held: VecDeque<Held>,
    last_number: u64,
}

struct Held {
    number: u64,
    text: String,
    /// What follows `text`, and is still in the page.
    unread: Option<Unread>,
}

impl HeldResults {
    /// Cuts the text to the budget, and holds all of it for `wu_more`.
    pub fn fit(
        &mut self,
        envelope: &mut Envelope<'_>,
        unread: Option<Unread>,
        link: &mut ClientLink<'_>,
    ) {
        let note = envelope.note.as_ref().map_or(0, String::len);
        // A text that goes on in the page always has a continuation beside it.
        let beside = note + unread.as_ref().map_or(0, |_| CONTINUATION_BYTES);
        let part = first_part(&envelope.text, beside, link.config());
        if part.len() == envelope.text.len() && unread.is_none() {
            return;
        }
        self.last_number += 1;
        let part = String::from(part).into();
        let held = Held {
            number: self.last_number,
            text: core::mem::replace(&mut envelope.text, part).into_owned(),
            unread,
        };
        envelope.continuation = held.continuation(envelope.text.len());
        self.hold(held, link);
    }

    fn hold(&mut self, held: Held, link: &mut ClientLink<'_>) {
        let room = link
            .config()
            .max_queued_bytes()
            .saturating_sub(held.text.len());
        while (self.held.len() >= MOST_HELD || self.bytes() > room)
            && let Some(oldest) = self.held.pop_front()
        {
            link.stop_timer(ClientTimer::HeldResult(oldest.number));
        }
        link.start_timer(ClientTimer::HeldResult(held.number), HELD_FOR);
        self.held.push_back(held);
    }

    /// The place in `held` and the offset that a cursor names.
    fn find(&self, cursor: &str) -> Option<(usize, usize)> {
        let (number, offset) = cursor.trim().split_once('-')?;
        let number: u64 = number.parse().ok()?;
        let index = self.held.iter().position(|held| held.number == number)?;
        Some((index, offset.parse().ok()?))
    }

    pub fn unread(&self, cursor: &str) -> Option<&Unread> {
        self.held[self.find(cursor)?.0].unread.as_ref()
    }

    /// Adds what the page has now read, unless another call has brought it first.
    pub fn complete(&mut self, cursor: &str, rest: &str, link: &mut ClientLink<'_>) {
        let place = self.find(cursor).filter(|_| self.unread(cursor).is_some());
        if let Some(mut held) = place.and_then(|(index, _)| self.held.remove(index)) {
            held.text.push_str(rest);
            held.unread = None;
            self.hold(held, link);
        }
    }

    fn bytes(&self) -> usize {
        self.held.iter().map(|held| held.text.len()).sum()
    }

    /// A cursor names a place, not a turn, so asking twice gives the same part.
    pub fn part(&self, cursor: &str, link: &mut ClientLink<'_>) -> Envelope<'_> {
        let place = self
            .find(cursor)
            .map(|(index, offset)| (&self.held[index], offset));
        let place = place.filter(|(held, offset)| {
            held.text
                .get(*offset..)
                .is_some_and(|rest| !rest.is_empty())
        });
        let Some((held, offset)) = place else {
            return Envelope::failure(
                "That cursor is unknown or has expired: a result is held for 10 minutes, and only \
                 the latest few are. Call the original tool again.",
            );
        };
        link.start_timer(ClientTimer::HeldResult(held.number), HELD_FOR);
        let part = first_part(&held.text[offset..], 0, link.config());
        let continuation = held.continuation(offset + part.len());
        Envelope {
            continuation,
            ..Envelope::success(part)
        }
    }

    pub fn forget(&mut self, number: u64) {
        self.held.retain(|held| held.number != number);
    }
}

/// Whether a page can send a result that is long enough to be cut.
pub(super) fn may_cut(config: &Config) -> bool {
    config.max_payload() > config.result_budget().min(MOST_BYTES)
}

/// So many bytes are never cut.
pub(super) fn room(config: &Config) -> usize {
    match config.result_budget() {
        raised if raised > MOST_BYTES => raised,
        budget => budget.min(MOST_BYTES - LONGEST_NOTE),
    }
}

/// `beside` is the size of the result's other text blocks.
fn first_part<'a>(text: &'a str, beside: usize, config: &Config) -> &'a str {
    let budget = config.result_budget();
    let (part, room) = (prefix(text, budget), MOST_BYTES.saturating_sub(beside));
    if budget > MOST_BYTES || (part.len() == text.len() && part.len() <= room) {
        return part;
    }
    let longest = part.len().min(room.saturating_sub(CONTINUATION_BYTES));
    (0..=longest)
        .rev()
        .find_map(|end| part.get(..end))
        .unwrap_or_default()
}

impl Held {
    fn continuation(&self, offset: usize) -> Option<String> {
        let hint =
            "The result was cut. Call wu_more with this cursor for the next part, or ask for less.";
        let unread = self.unread.as_ref().map(|unread| unread.bytes.max(1));
        let left = (self.text.len() - offset).saturating_add(unread.unwrap_or(0));
        let cursor = format!("{}-{offset}", self.number);
        let is_guess = flag(unread.is_some());
        (left > 0).then(|| object! { "cursor": cursor, "bytesLeft": left, "estimated"?: is_guess, "hint": hint }.into_text())
    }
}
