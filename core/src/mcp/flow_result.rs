//! The result of a `wu_run`, kept within one result's budget as its steps answer.

use alloc::vec::Vec;
use core::mem;

use super::content::Block;
use super::envelope::Envelope;
use crate::json::{Array, IntoJson, Json, JsonBuf, LongText, object};

/// All of the result but its steps.
const FRAME_ROOM: usize = 240;
const MOST_MEDIA: usize = 5;
/// Of pictures and sounds together. A line has to stay well under the 10 MiB that clients take.
const MOST_MEDIA_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct FlowResult {
    steps: Vec<StepResult>,
    media: Vec<JsonBuf>,
    media_dropped: usize,
    has_failed: bool,
    /// The number of the step that failed. No step has where the profile was refused.
    failed_step: Option<usize>,
    profile: Option<JsonBuf>,
    /// Whether the steps that clear mocks worked, where they ran after a failure.
    mocks_cleared: Option<bool>,
}

struct StepResult {
    json: JsonBuf,
    whole_size: usize,
    detail: Detail,
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Whole,
    FaultsOnly,
    None,
}

impl FlowResult {
    pub fn count(&self) -> usize {
        self.steps.len()
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// The newest step stays whole, since it is the last or the one that failed.
    pub fn add(&mut self, envelope: &Envelope<'_>, room: usize) {
        let json = json_of(envelope);
        self.fit(room.saturating_sub(json.size()));
        self.steps.push(StepResult {
            whole_size: json.size(),
            json,
            detail: Detail::Whole,
        });
        self.has_failed = envelope.is_error;
        self.failed_step = self.has_failed.then_some(self.count());

        self.media.extend(envelope.media());
        let size = |media: &[JsonBuf]| media.iter().map(JsonBuf::size).sum::<usize>();
        while self.media.len() > MOST_MEDIA
            || (self.media.len() > 1 && size(&self.media) > MOST_MEDIA_BYTES)
        {
            self.media.remove(0);
            self.media_dropped += 1;
        }
    }

    pub fn add_profile(&mut self, envelope: &Envelope<'_>, room: usize) {
        let (profile, last) = (json_of(envelope), self.steps.pop());
        let kept = profile.size() + last.as_ref().map_or(0, |step| step.json.size());
        self.fit(room.saturating_sub(kept));
        self.steps.extend(last);
        self.profile = Some(profile);
    }

    pub fn refuse_profile(&mut self, envelope: &Envelope<'_>, room: usize) {
        self.add_profile(envelope, room);
        self.has_failed = true;
    }

    pub fn note_clearing(&mut self, has_worked: bool) {
        self.mocks_cleared = Some(has_worked && self.mocks_cleared != Some(false));
    }

    fn fit(&mut self, room: usize) {
        let room = room.saturating_sub(FRAME_ROOM);
        self.shorten(Detail::Whole, room);
        self.shorten(Detail::FaultsOnly, room);
    }

    /// Takes the longest steps of this detail down to the next, until all fit.
    fn shorten(&mut self, detail: Detail, room: usize) {
        while self.size() > room {
            let steps = self.steps.iter_mut().filter(|step| step.detail == detail);
            let Some(longest) = steps.max_by_key(|step| step.json.size()) else {
                return;
            };
            longest.shorten();
        }
    }

    fn size(&self) -> usize {
        self.steps.iter().map(|step| step.json.size() + 1).sum()
    }

    pub fn finish(&mut self) -> Envelope<'static> {
        let is_cut = self.steps.iter().any(|step| step.detail != Detail::Whole);
        let note =
            "Earlier steps with `omitted` lost that many bytes. For all of one, end a run with it.";
        let text = object! {
            "ran": self.count(),
            "failed"?: self.failed_step,
            "mocksCleared"?: self.mocks_cleared,
            "profile"?: self.profile.as_ref(),
            "imagesOmitted"?: (self.media_dropped > 0).then_some(self.media_dropped),
            "note"?: is_cut.then_some(note),
            "steps": Array(self.steps.iter().map(|step| &step.json)),
        }
        .into_text();
        let mut envelope = Envelope {
            is_error: self.has_failed,
            ..Envelope::success(text)
        };
        if !self.media.is_empty() {
            let media = mem::take(&mut self.media).into_iter().map(Block::Media);
            let text = Block::Text(envelope.text.as_ref().into());
            envelope.blocks = [text].into_iter().chain(media).collect();
        }
        envelope
    }
}

fn json_of(envelope: &Envelope<'_>) -> JsonBuf {
    match Json::parse(&envelope.text) {
        Some(json) => json.into_json(),
        None if envelope.is_error => object! { "error": &*envelope.text }.into_json(),
        None => LongText(&envelope.text).into_json(),
    }
}

impl StepResult {
    fn shorten(&mut self) {
        // The page tells of an error only once.
        let keeps_faults = self.detail == Detail::Whole;
        let faults = |part: Option<Json<'_>>| {
            let [errors, of_server] = part?.fields(["errors", "serverErrors"]);
            errors.or(of_server).filter(|_| keeps_faults)?;
            Some(object! { "errors"?: errors, "serverErrors"?: of_server }.into_json())
        };
        let [changes, meanwhile] = self.json.as_json().fields(["changes", "meanwhile"]);
        let shorter = object! {
            "omitted": self.whole_size,
            "meanwhile"?: faults(meanwhile),
            "changes"?: faults(changes),
        }
        .into_json();
        if shorter.size() < self.json.size() {
            self.json = shorter;
        }
        self.detail = match keeps_faults {
            true => Detail::FaultsOnly,
            false => Detail::None,
        };
    }
}
