//! Whoever waits for a `tools/call`: its progress, and then its one answer.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;

use super::envelope::Envelope;
use super::outbox::{Outbox, Overflow, ReplyTo};
use super::progress::ProgressReporter;
use crate::json::{IntoJson, Json, JsonBuf};
use crate::link::{ClientLink, ProgressReport};
use crate::{CallError, CallId};

/// The error that would replace one this short would be no shorter, and would say less.
const SHORT_ERROR: usize = 500;

pub(super) struct Caller {
    pub reply_to: ReplyTo,
    /// On the arguments that were ignored.
    pub note: Option<String>,
    pub reporter: Option<Box<ProgressReporter>>,
    /// Until the first command is sent, and there is a reporter.
    progress_token: Option<JsonBuf>,
}

impl Caller {
    pub fn new(
        reply_to: ReplyTo,
        unknown_arguments: Option<String>,
        progress_token: Option<Json<'_>>,
    ) -> Self {
        Self {
            reply_to,
            note: unknown_arguments.map(|problem| format!("Ignored, since {problem}")),
            reporter: None,
            progress_token: progress_token.map(IntoJson::into_json),
        }
    }

    pub fn waiting_for(mut self, call: CallId, link: &mut ClientLink<'_>) -> Self {
        if let Some(token) = self.progress_token.take() {
            self.reporter = Some(ProgressReporter::new(call, token, link).into());
        }
        self
    }

    pub fn report(
        &mut self,
        progress: &ProgressReport<'_>,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        if let Some(reporter) = &mut self.reporter {
            reporter.report(progress, outbox, link);
        }
    }

    pub fn stop_reporting(&self, link: &mut ClientLink<'_>) {
        if let Some(reporter) = &self.reporter {
            reporter.stop(link);
        }
    }

    pub fn answer(
        self,
        mut envelope: Envelope<'_>,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        self.stop_reporting(link);
        envelope.note = self.note;
        write_result(outbox, &self.reply_to, &envelope);
    }

    /// The relay's own errors are never cut, so they need no second call to be read.
    pub fn refuse(self, error: &CallError, outbox: &mut Outbox, link: &mut ClientLink<'_>) {
        self.answer(Envelope::failure(error.message()), outbox, link);
    }
}

/// Writes the result, or an error in its place where it would pass a limit.
fn write_result(outbox: &mut Outbox, to: &ReplyTo, envelope: &Envelope<'_>) {
    if envelope.is_error && envelope.text.len() <= SHORT_ERROR && envelope.is_bare() {
        return outbox.short_result(to, envelope.members());
    }
    let error = match outbox.try_result(to, envelope.members()) {
        Ok(()) => return,
        Err(Overflow::Backlog) => CallError::result_dropped(),
        Err(Overflow::Line) => CallError::answer_too_large(),
    };
    outbox.short_result(to, Envelope::failure(error.message()).members());
}
