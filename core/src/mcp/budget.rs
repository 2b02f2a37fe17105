//! Long results, handed out in parts.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use core::time::Duration;

use super::envelope::Envelope;
use crate::Config;
use crate::json::{IntoJson, object};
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
}

impl HeldResults {
    /// Cuts the text to the budget, and holds all of it for `wu_more`.
    pub fn fit(&mut self, envelope: &mut Envelope<'_>, link: &mut ClientLink<'_>) {
        let note = envelope.note.as_ref().map_or(0, String::len);
        let part = first_part(&envelope.text, note, link.config());
        if part.len() == envelope.text.len() {
            return;
        }
        self.last_number += 1;
        envelope.continuation = continuation(self.last_number, &envelope.text, part.len());
        let part = String::from(part).into();
        let text = core::mem::replace(&mut envelope.text, part).into_owned();
        let room = link.config().max_queued_bytes().saturating_sub(text.len());
        while (self.held.len() >= MOST_HELD || self.bytes() > room)
            && let Some(oldest) = self.held.pop_front()
        {
            link.stop_timer(ClientTimer::HeldResult(oldest.number));
        }
        link.start_timer(ClientTimer::HeldResult(self.last_number), HELD_FOR);
        self.held.push_back(Held {
            number: self.last_number,
            text,
        });
    }

    fn bytes(&self) -> usize {
        self.held.iter().map(|held| held.text.len()).sum()
    }

    /// A cursor names a place, not a turn, so asking twice gives the same part.
    pub fn part(&self, cursor: &str, link: &mut ClientLink<'_>) -> Envelope<'_> {
        let place = cursor.trim().split_once('-').and_then(|(number, offset)| {
            let (number, offset): (u64, usize) = (number.parse().ok()?, offset.parse().ok()?);
            let held = self.held.iter().find(|held| held.number == number)?;
            held.text
                .get(offset..)
                .is_some_and(|rest| !rest.is_empty())
                .then_some((held, offset))
        });
        let Some((held, offset)) = place else {
            return Envelope::failure(
                "That cursor is unknown or has expired: a result is held for 10 minutes, and only \
                 the latest few are. Call the original tool again.",
            );
        };
        link.start_timer(ClientTimer::HeldResult(held.number), HELD_FOR);
        let part = first_part(&held.text[offset..], 0, link.config());
        let continuation = continuation(held.number, &held.text, offset + part.len());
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

fn continuation(number: u64, text: &str, offset: usize) -> Option<String> {
    let hint =
        "The result was cut. Call wu_more with this cursor for the next part, or ask for less.";
    let left = text.len() - offset;
    let cursor = format!("{number}-{offset}");
    (left > 0).then(|| object! { "cursor": cursor, "bytesLeft": left, "hint": hint }.into_text())
}
