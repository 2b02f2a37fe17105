//! A `tools/call` from its request to its answer.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::arguments::Checked;
use super::budget::HeldResults;
use super::envelope::Envelope;
use super::outbox::{Outbox, Overflow, ReplyTo};
use super::progress::ProgressReporter;
use super::tool::{Answerer, Tool};
use super::tool_request::ToolRequest;
use super::tool_run::{Step, ToolRun};
use crate::json::{Array, IntoJson, Json, Scanner, flag, object};
use crate::link::{ClientLink, PageInfo, PageResult, ProgressReport};
use crate::{CallError, CallId, ErrorKind, FileError, FileRequest};

/// The error that would replace one this short would be no shorter, and would say less.
const SHORT_ERROR: usize = 500;
/// Each holds its files in memory.
const MOST_UPLOADS: usize = 8;

/// One client's calls that are with the link, and the results that it has not finished reading.
pub(super) struct ToolCalls {
    pending: BTreeMap<CallId, Pending>,
    held: HeldResults,
    /// A page keeps what it has told each client under this. Clients without one count as one.
    client_tag: Option<u32>,
}

struct Pending {
    reply_to: ReplyTo,
    run: ToolRun,
    note: Option<String>,
    reporter: Option<Box<ProgressReporter>>,
}

impl ToolCalls {
    pub fn new(link: &mut ClientLink<'_>) -> Self {
        let client_tag = link.config().is_agent().then(|| link.draw_tag());
        Self {
            pending: BTreeMap::new(),
            held: HeldResults::default(),
            client_tag,
        }
    }

    /// For a client that lives for one call, and goes on from where the last of its kind left off.
    pub fn drop_client_tag(&mut self) {
        self.client_tag = None;
    }

    pub fn start(
        &mut self,
        reply_to: ReplyTo,
        request: ToolRequest<'_>,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        let ToolRequest {
            tool,
            checked,
            note,
            progress_token,
        } = request;
        let mut envelope = match (checked, tool.answerer) {
            (Err(problem), _) => Envelope::failure(problem),
            (Ok(_), Answerer::Connection) => Envelope::success(connection_json(link)),
            (Ok(checked), Answerer::Pages) => {
                let id = checked.params.get("select").and_then(Json::as_str);
                match id.map(|id| link.select_page(&id)) {
                    Some(Err(error)) => Envelope::failure(error.to_string()),
                    _ => {
                        let mut envelope = Envelope::success(pages_json(link.pages()));
                        envelope.note.clone_from(&note);
                        self.held.fit(&mut envelope, link);
                        envelope
                    }
                }
            }
            (Ok(checked), Answerer::HeldResults) => {
                let cursor = checked.params.get("cursor").and_then(Json::as_str);
                self.held.part(&cursor.unwrap_or_default(), link)
            }
            (Ok(checked), Answerer::Page | Answerer::DevServer) => {
                match self.start_run(tool, checked, link) {
                    Ok((call, run)) => {
                        let pending = Pending {
                            reply_to,
                            run,
                            note,
                            reporter: progress_token
                                .map(|token| ProgressReporter::new(call, token, link).into()),
                        };
                        self.pending.insert(call, pending);
                        return;
                    }
                    Err(error) => Envelope::failure(error.to_string()),
                }
            }
        };
        envelope.note = note;
        write_result(outbox, &reply_to, &envelope);
    }

    fn start_run(
        &self,
        tool: &'static Tool,
        checked: Checked<'_>,
        link: &mut ClientLink<'_>,
    ) -> Result<(CallId, ToolRun), CallError> {
        if self.pending.len() >= link.config().max_calls() {
            return Err(CallError::too_many_calls(link.config().max_calls()));
        }
        let uploads = self
            .pending
            .values()
            .filter(|pending| pending.run.tool().has_files());
        if tool.has_files() && uploads.count() >= MOST_UPLOADS {
            return Err(CallError::too_many_calls(MOST_UPLOADS));
        }
        ToolRun::start(tool, checked, self.client_tag, link)
    }

    pub fn finish(
        &mut self,
        call: CallId,
        outcome: Result<PageResult<'_>, CallError>,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        let Some(mut pending) = self.pending.remove(&call) else {
            return;
        };
        match pending.run.advance(&outcome, link) {
            Step::Sent(next) => _ = self.pending.insert(next, pending),
            Step::Done => self.answer(pending, outcome, outbox, link),
            Step::Failed(error) => self.answer(pending, Err(error), outbox, link),
            Step::Replaced(result) => {
                let result = PageResult::scan(&mut Scanner::new(result.as_json().text()));
                self.answer(pending, result.map_or(outcome, Ok), outbox, link);
            }
        }
    }

    pub fn take_file(
        &mut self,
        call: CallId,
        request: &FileRequest,
        content: Result<Vec<u8>, FileError>,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        let Some(mut pending) = self.pending.remove(&call) else {
            return;
        };
        match pending.run.take_file(request, content, link) {
            Ok(next) => _ = self.pending.insert(next, pending),
            Err(error) => self.answer(pending, Err(error), outbox, link),
        }
    }

    fn answer(
        &mut self,
        pending: Pending,
        outcome: Result<PageResult<'_>, CallError>,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        pending.stop_reporting(link);
        let (command, is_agent) = (pending.run.tool().command, link.config().is_agent());
        let mut envelope = match &outcome {
            Ok(result) if is_agent => Envelope::for_agent(command, *result),
            Ok(result) => Envelope::of_result(command, *result),
            Err(error) => Envelope::failure(error.message()),
        };
        // The relay's own errors must never need a second call to be read.
        let is_relays_own = outcome
            .as_ref()
            .is_err_and(|error| error.kind() != ErrorKind::Page);
        envelope.note = pending.note;
        if is_agent && !is_relays_own {
            self.held.fit(&mut envelope, link);
        }
        write_result(outbox, &pending.reply_to, &envelope);
    }

    pub fn cancel(&mut self, id: Json<'_>, outbox: &mut Outbox, link: &mut ClientLink<'_>) {
        self.pending.retain(|call, pending| {
            let is_withdrawn = outbox.withdraw(&pending.reply_to, id);
            if is_withdrawn {
                link.cancel(*call);
                pending.stop_reporting(link);
            }
            !is_withdrawn
        });
    }

    /// Cancels each call, and answers it with an error.
    pub fn abandon_all(&mut self, outbox: &mut Outbox, link: &mut ClientLink<'_>) {
        while let Some(call) = self.pending.keys().next().copied() {
            let error = CallError::closed(link.cancel(call));
            self.finish(call, Err(error), outbox, link);
        }
    }

    pub fn keep_to_page(&mut self, link: &ClientLink<'_>) {
        (self.pending.values_mut()).for_each(|pending| pending.run.keep_to_page(link));
    }

    pub fn forget_result(&mut self, number: u64) {
        self.held.forget(number);
    }

    pub fn handle_progress_timer(
        &mut self,
        call: CallId,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        let mut reporters = self
            .pending
            .values_mut()
            .flat_map(|pending| &mut pending.reporter);
        if let Some(reporter) = reporters.find(|reporter| reporter.is_for(call)) {
            reporter.handle_timer(outbox, link);
        }
    }

    pub fn report_progress(
        &mut self,
        call: CallId,
        progress: &ProgressReport<'_>,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        if let Some(reporter) = self
            .pending
            .get_mut(&call)
            .and_then(|call| call.reporter.as_mut())
        {
            reporter.report(progress, outbox, link);
        }
    }
}

impl Pending {
    fn stop_reporting(&self, link: &mut ClientLink<'_>) {
        if let Some(reporter) = &self.reporter {
            reporter.stop(link);
        }
    }
}

fn connection_json(link: &ClientLink<'_>) -> String {
    let connection = object! {
        "puerto": u64::from(link.port_number()),
        "host": link.config().host(),
        "requiere_token": link.config().requires_token(),
        "app_conectada": link.check_connected().is_ok(),
    };
    connection.into_text()
}

fn pages_json(pages: Vec<PageInfo>) -> String {
    let describe = |page: PageInfo| {
        object! {
            "id": page.id,
            "url": page.url,
            "title": page.title,
            "selected": page.selected,
            "opened"?: flag(page.opened),
        }
    };
    object! { "pages": Array(pages.into_iter().map(describe)) }.into_text()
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
