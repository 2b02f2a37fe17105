//! A `tools/call` from its request to its answer.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::mem;

use super::actions::Offers;
use super::arguments::{self, Checked};
use super::budget::HeldResults;
use super::envelope::Envelope;
use super::errand::{Errand, Step};
use super::handshake::Era;
use super::outbox::{Asker, Outbox, Overflow};
use super::progress::Reporter;
use super::rpc::{self, RpcError};
use super::tool::{Answerer, Tool};
use super::{actions, catalog};
use crate::json::{Json, Scanner, quoted};
use crate::link::{Face, PageInfo, PageResult, Progress};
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

/// The parameters of a `tools/call`.
pub(super) struct Request<'a> {
    pub name: Option<Json<'a>>,
    pub arguments: Option<Json<'a>>,
    pub progress_token: Option<Json<'a>>,
}

struct Pending {
    asker: Asker,
    errand: Errand,
    note: Option<String>,
    reporter: Option<Box<Reporter>>,
}

impl ToolCalls {
    pub fn new(link: &mut Face<'_>) -> Self {
        let client_tag = link.config().is_agent().then(|| {
            let [a, b, c, d, ..] = link.context().draw();
            u32::from_le_bytes([a, b, c, d])
        });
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
        asker: &mut Asker,
        Request {
            name,
            arguments,
            progress_token,
        }: Request<'_>,
        offers: &mut Offers,
        outbox: &mut Outbox,
        link: &mut Face<'_>,
    ) -> Result<(), RpcError> {
        let name = name.and_then(Json::as_str);
        let name = name.ok_or_else(|| RpcError::invalid_params("name must be a string"))?;
        let arguments = arguments
            .filter(|value| !value.is_null())
            .unwrap_or(Json::EMPTY_OBJECT);
        if !arguments.is_object() {
            return Err(RpcError::invalid_params("arguments must be an object"));
        }
        let (tool, checked) = translate(&name, arguments, asker.era, offers, link)?;
        // A part's second block may be passed back whole, with the hint that stands by its cursor.
        let takes_anything =
            name.starts_with(actions::PREFIX) || tool.answerer == Answerer::HeldResults;
        let note = (link.config().is_agent() && !takes_anything)
            .then(|| arguments::note_on_unknown(tool, arguments))
            .flatten();
        let mut envelope = match (checked, tool.answerer) {
            (Err(problem), _) => Envelope::failure(problem),
            (Ok(_), Answerer::Connection) => Envelope::success(connection_json(link)),
            (Ok(checked), Answerer::Pages) => {
                let id = text_in(&checked.params, "select");
                match id.map(|id| link.select_page(&id)) {
                    Some(Err(error)) => Envelope::failure(error.to_string()),
                    _ => {
                        let mut envelope = Envelope::success(pages_json(&link.pages()));
                        envelope.note.clone_from(&note);
                        self.held.fit(&mut envelope, link.context());
                        envelope
                    }
                }
            }
            (Ok(checked), Answerer::HeldResults) => {
                let cursor = text_in(&checked.params, "cursor");
                self.held.part(&cursor.unwrap_or_default(), link.context())
            }
            (Ok(checked), Answerer::Page) => match self.start_errand(tool, checked, link) {
                Ok((call, errand)) => {
                    let progress_token = progress_token.filter(|token| rpc::is_id(*token));
                    let pending = Pending {
                        asker: Asker {
                            id: mem::take(&mut asker.id),
                            ..*asker
                        },
                        errand,
                        note,
                        reporter: progress_token
                            .map(|token| Reporter::new(token.text(), link.context()).into()),
                    };
                    self.pending.insert(call, pending);
                    return Ok(());
                }
                Err(error) => Envelope::failure(error.to_string()),
            },
        };
        envelope.note = note;
        write_result(outbox, asker, &envelope);
        Ok(())
    }

    fn start_errand(
        &self,
        tool: &'static Tool,
        checked: Checked,
        link: &mut Face<'_>,
    ) -> Result<(CallId, Errand), CallError> {
        if self.pending.len() >= link.config().max_calls() {
            return Err(CallError::too_many_calls(link.config().max_calls()));
        }
        let uploads = self
            .pending
            .values()
            .filter(|pending| pending.errand.tool().has_files());
        if tool.has_files() && uploads.count() >= MOST_UPLOADS {
            return Err(CallError::too_many_calls(MOST_UPLOADS));
        }
        Errand::start(tool, checked, self.client_tag, link)
    }

    pub fn finish(
        &mut self,
        call: CallId,
        outcome: Result<PageResult<'_>, CallError>,
        outbox: &mut Outbox,
        link: &mut Face<'_>,
    ) {
        let Some(mut pending) = self.pending.remove(&call) else {
            return;
        };
        match pending.errand.advance(&outcome, link) {
            Step::Sent(next) => _ = self.pending.insert(next, pending),
            Step::Done => self.answer(pending, outcome, outbox, link),
            Step::Failed(error) => self.answer(pending, Err(error), outbox, link),
            Step::Replaced(result) => {
                let result = PageResult::scan(&mut Scanner::new(&result));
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
        link: &mut Face<'_>,
    ) {
        let Some(mut pending) = self.pending.remove(&call) else {
            return;
        };
        match pending.errand.take_file(request, content, link) {
            Ok(next) => _ = self.pending.insert(next, pending),
            Err(error) => self.answer(pending, Err(error), outbox, link),
        }
    }

    fn answer(
        &mut self,
        pending: Pending,
        outcome: Result<PageResult<'_>, CallError>,
        outbox: &mut Outbox,
        link: &mut Face<'_>,
    ) {
        let (command, is_agent) = (pending.errand.tool().command, link.config().is_agent());
        let mut envelope = match &outcome {
            Ok(result) if is_agent => Envelope::eased(command, *result),
            Ok(result) => Envelope::of_result(command, *result),
            Err(error) => Envelope::failure(error.message()),
        };
        // The relay's own errors must never need a second call to be read.
        let is_relays_own = outcome
            .as_ref()
            .is_err_and(|error| error.kind() != ErrorKind::Page);
        envelope.note = pending.note;
        if is_agent && !is_relays_own {
            self.held.fit(&mut envelope, link.context());
        }
        write_result(outbox, &pending.asker, &envelope);
    }

    pub fn cancel(&mut self, id: Json<'_>, outbox: &mut Outbox, link: &mut Face<'_>) {
        self.pending.retain(|call, pending| {
            let is_withdrawn = outbox.withdraw(&pending.asker, id);
            if is_withdrawn {
                link.cancel(*call);
            }
            !is_withdrawn
        });
    }

    /// Cancels each call, and answers it with an error.
    pub fn abandon_all(&mut self, outbox: &mut Outbox, link: &mut Face<'_>) {
        while let Some(call) = self.pending.keys().next().copied() {
            let error = CallError::closed(link.cancel(call));
            self.finish(call, Err(error), outbox, link);
        }
    }

    pub fn keep_to_page(&mut self, link: &Face<'_>) {
        (self.pending.values_mut()).for_each(|pending| pending.errand.keep_to_page(link));
    }

    pub fn expire(&mut self, outbox: &mut Outbox, link: &mut Face<'_>) {
        self.held.expire(link.context());
        let reporters = self
            .pending
            .values_mut()
            .flat_map(|call| &mut call.reporter);
        reporters.for_each(|reporter| reporter.send_if_due(outbox, link.context()));
    }

    pub fn report_progress(
        &mut self,
        call: CallId,
        progress: &Progress<'_>,
        outbox: &mut Outbox,
        link: &mut Face<'_>,
    ) {
        if let Some(reporter) = self
            .pending
            .get_mut(&call)
            .and_then(|call| call.reporter.as_mut())
        {
            reporter.report(progress, outbox, link.context());
        }
    }
}

/// The tool, with its parameters or the text of a tool error.
fn translate(
    name: &str,
    arguments: Json<'_>,
    era: Era,
    offers: &mut Offers,
    link: &Face<'_>,
) -> Result<(&'static Tool, Result<Checked, String>), RpcError> {
    let is_agent = link.config().is_agent();
    let find = |command| {
        catalog::tools(is_agent)
            .find(|tool| Some(tool.command) == command)
            .ok_or_else(|| RpcError::unknown_tool(name))
    };
    let Some(suffix) = name.strip_prefix(actions::PREFIX).filter(|_| is_agent) else {
        let tool = find(name.strip_prefix("wu_"))?;
        return Ok((tool, arguments::check(tool, arguments, is_agent)));
    };
    let checked = match offers.check(suffix, arguments, era, link) {
        Some(checked) => checked,
        // The client may have listed the tool before its page left.
        None => match link.check_connected() {
            Err(error) => Err(error.message().into()),
            Ok(()) => return Err(RpcError::unknown_tool(name)),
        },
    };
    Ok((find(Some("execute_action"))?, checked))
}

fn text_in<'a>(params: &'a str, name: &str) -> Option<Cow<'a, str>> {
    Json::checked_before(params).fields([name])[0]?.as_str()
}

fn connection_json(link: &Face<'_>) -> String {
    format!(
        r#"{{"puerto":{},"host":{},"requiere_token":{},"app_conectada":{}}}"#,
        link.port_number(),
        quoted(link.config().host()),
        link.config().requires_token(),
        link.check_connected().is_ok(),
    )
}

fn pages_json(pages: &[PageInfo]) -> String {
    let describe = |page: &PageInfo| {
        let [id, url, title] = [&page.id, &page.url, &page.title].map(|text| quoted(text));
        format!(
            r#"{{"id":{id},"url":{url},"title":{title},"selected":{}}}"#,
            page.selected
        )
    };
    format!(
        r#"{{"pages":[{}]}}"#,
        pages.iter().map(describe).collect::<Vec<_>>().join(",")
    )
}

/// Writes the result, or an error in its place where it would pass a limit.
fn write_result(outbox: &mut Outbox, to: &Asker, envelope: &Envelope<'_>) {
    let write = |out: &mut Vec<u8>| envelope.write_members(out);
    if envelope.is_error && envelope.text.len() <= SHORT_ERROR && envelope.is_bare() {
        return outbox.short_result(to, write);
    }
    let error = match outbox.try_result(to, write) {
        Ok(()) => return,
        Err(Overflow::Backlog) => CallError::result_dropped(),
        Err(Overflow::Line) => CallError::answer_too_large(),
    };
    outbox.short_result(to, |out| {
        Envelope::failure(error.message()).write_members(out)
    });
}
