//! A `tools/call` from its request to its answer.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::actions::ActionTools;
use super::arguments::Checked;
use super::budget::HeldResults;
use super::caller::Caller;
use super::envelope::Envelope;
use super::flow::Flow;
use super::outbox::{Outbox, ReplyTo};
use super::tool::{Answerer, Tool};
use super::tool_request::ToolRequest;
use super::tool_run::{Step, ToolRun};
use super::unread::{self, Unread};
use super::{catalog, flow_steps, own_answers};
use crate::json::{Json, JsonBuf, Scanner};
use crate::link::{ClientLink, PageResult, ProgressReport};
use crate::{CallError, CallId, ErrorKind, FileError, FileRequest};

/// Each holds its files in memory.
const MOST_UPLOADS: usize = 8;
/// Each holds its steps and their results.
const MOST_FLOWS: usize = 8;

/// One client's calls that are with the link, and the results that it has not finished reading.
pub(super) struct ToolCalls {
    pending: BTreeMap<CallId, Pending>,
    held: HeldResults,
    /// A page keeps what it has told each client under this. Clients without one count as one.
    client_tag: Option<u32>,
}

struct Pending {
    caller: Caller,
    run: ToolRun,
    /// The `wu_run` of which this is a step.
    flow: Option<Box<Flow>>,
    /// Of the `wu_more` for which it reads on in the page.
    cursor: Option<Box<str>>,
}

/// How a tool's call has begun.
enum Start {
    Sent(CallId, ToolRun),
    Answered(Envelope<'static>),
    Refused(CallError),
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
        actions: &mut ActionTools,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        let caller = Caller::new(reply_to, request.unknown_arguments, request.progress_token);
        let checked = match request.checked {
            Ok(checked) => checked,
            Err(problem) => return caller.answer(Envelope::failure(problem), outbox, link),
        };
        let enough = unread::enough_for(request.tool, link.config());
        match request.tool.answerer {
            Answerer::HeldResults => {
                let cursor = checked.params.get("cursor").and_then(Json::as_str);
                self.hand_out(caller, &cursor.unwrap_or_default(), outbox, link);
            }
            Answerer::Flow => {
                let steps = checked.params.get("steps").unwrap_or(Json::EMPTY_ARRAY);
                let flows = self.pending.values().filter(|call| call.flow.is_some());
                match flow_steps::read(steps, caller.reply_to.era, actions, link) {
                    Err(problem) => caller.answer(Envelope::failure(problem), outbox, link),
                    Ok(_) if flows.count() >= MOST_FLOWS => {
                        caller.refuse(&CallError::too_many_calls(MOST_FLOWS), outbox, link);
                    }
                    Ok(steps) => {
                        let has_profile = checked.is_set("profile");
                        let flow = Flow::new(steps, checked.page, has_profile).into();
                        self.go_on(caller, flow, outbox, link);
                    }
                }
            }
            _ => match self.begin(request.tool, checked, enough, link) {
                Start::Sent(call, run) => self.wait_for(call, run, caller, None, link),
                Start::Answered(envelope) => {
                    self.answer_in_parts(caller, envelope, None, outbox, link)
                }
                Start::Refused(error) => caller.refuse(&error, outbox, link),
            },
        }
    }

    fn wait_for(
        &mut self,
        call: CallId,
        run: ToolRun,
        caller: Caller,
        cursor: Option<&str>,
        link: &mut ClientLink<'_>,
    ) {
        let pending = Pending {
            caller: caller.waiting_for(call, link),
            run,
            flow: None,
            cursor: cursor.map(Into::into),
        };
        self.pending.insert(call, pending);
    }

    /// Answers a `wu_more`, once the page has read what it had left.
    fn hand_out(
        &mut self,
        caller: Caller,
        cursor: &str,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        let Some(request) = self.held.unread(cursor).map(Unread::request) else {
            return caller.answer(self.held.part(cursor, link), outbox, link);
        };
        match self.start_run(&catalog::SNAPSHOT_REST, request, None, link) {
            Ok((call, run)) => self.wait_for(call, run, caller, Some(cursor), link),
            Err(error) => caller.refuse(&error, outbox, link),
        }
    }

    fn begin(
        &self,
        tool: &'static Tool,
        checked: Checked<'_>,
        enough: Option<usize>,
        link: &mut ClientLink<'_>,
    ) -> Start {
        match tool.answerer {
            Answerer::Connection => Start::Answered(own_answers::connection(link)),
            Answerer::Pages => Start::Answered(own_answers::pages(&checked, link)),
            _ => (self.start_run(tool, checked, enough, link))
                .map_or_else(Start::Refused, |(call, run)| Start::Sent(call, run)),
        }
    }

    /// Sends a flow's next step, or answers for the flow.
    fn go_on(
        &mut self,
        caller: Caller,
        mut flow: Box<Flow>,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        while let Some(step) = flow.next_step(link) {
            let envelope = match self.begin(step.tool, step.checked, None, link) {
                Start::Answered(envelope) => envelope,
                Start::Refused(error) => Envelope::failure(String::from(error.message())),
                Start::Sent(call, run) => {
                    let mut caller = caller.waiting_for(call, link);
                    if let Some(progress) = flow.progress(&step.name) {
                        caller.report(&progress, outbox, link);
                    }
                    let (flow, cursor) = (Some(flow), None);
                    self.pending.insert(
                        call,
                        Pending {
                            caller,
                            run,
                            flow,
                            cursor,
                        },
                    );
                    return;
                }
            };
            flow.record(&envelope, link);
        }
        self.answer_in_parts(caller, flow.finish(), None, outbox, link);
    }

    fn start_run(
        &self,
        tool: &'static Tool,
        checked: Checked<'_>,
        enough: Option<usize>,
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
        ToolRun::start(tool, checked, self.client_tag, enough, link)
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
            Step::Replaced(result) => self.answer_with(pending, &result, outbox, link),
        }
    }

    fn answer_with(
        &mut self,
        pending: Pending,
        result: &JsonBuf,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        let json = result.as_json();
        let result = PageResult::scan(&mut Scanner::new(json.text()));
        let result = result.unwrap_or(PageResult::plain(json));
        self.answer(pending, Ok(result), outbox, link);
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
        let Pending {
            caller,
            run,
            flow,
            cursor,
        } = pending;
        if let (Some(cursor), Ok(result)) = (cursor, &outcome)
            && let Some(rest) = unread::text_of_rest(result.json)
        {
            self.held.complete(&cursor, rest, link);
            return self.hand_out(caller, &cursor, outbox, link);
        }
        let command = run.tool().command;
        let envelope = match &outcome {
            Ok(result) if link.config().is_agent() => Envelope::for_agent(command, *result),
            Ok(result) => Envelope::of_result(command, *result),
            Err(error) => Envelope::failure(error.message()),
        };
        match (flow, &outcome) {
            (Some(mut flow), _) => {
                flow.record(&envelope, link);
                self.go_on(caller, flow, outbox, link);
            }
            (None, Err(error)) if error.kind() != ErrorKind::Page => {
                caller.refuse(error, outbox, link);
            }
            (None, Ok(result)) if run.may_stop_early() => {
                let (envelope, unread) = match Unread::after(result.json, run.page()) {
                    Some((read, unread)) => (Envelope::success(read), Some(unread)),
                    None => (envelope, None),
                };
                self.answer_in_parts(caller, envelope, unread, outbox, link);
            }
            (None, _) => self.answer_in_parts(caller, envelope, None, outbox, link),
        }
    }

    fn answer_in_parts(
        &mut self,
        caller: Caller,
        mut envelope: Envelope<'_>,
        unread: Option<Unread>,
        outbox: &mut Outbox,
        link: &mut ClientLink<'_>,
    ) {
        if link.config().is_agent() {
            envelope.note.clone_from(&caller.note);
            self.held.fit(&mut envelope, unread, link);
        }
        caller.answer(envelope, outbox, link);
    }

    pub fn cancel(&mut self, id: Json<'_>, outbox: &mut Outbox, link: &mut ClientLink<'_>) {
        let mut flows = Vec::new();
        self.pending.retain(|call, pending| {
            let is_withdrawn = outbox.withdraw(&pending.caller.reply_to, id);
            if is_withdrawn {
                link.cancel(*call);
                pending.caller.stop_reporting(link);
                flows.extend(pending.flow.take());
            }
            !is_withdrawn
        });
        for mut flow in flows {
            while let Some(step) = flow.next_to_tidy_up() {
                // Nobody waits for its answer.
                _ = self.begin(step.tool, step.checked, None, link);
            }
        }
    }

    /// Cancels each call, and answers it with an error.
    pub fn abandon_all(&mut self, outbox: &mut Outbox, link: &mut ClientLink<'_>) {
        while let Some((call, mut pending)) = self.pending.pop_first() {
            let error = CallError::closed(link.cancel(call));
            // No later command may start, so a flow fails here even where its act has a result.
            pending
                .flow
                .iter_mut()
                .for_each(|flow| flow.drop_the_rest());
            match pending.run.give_up().filter(|_| pending.flow.is_none()) {
                Some(result) => self.answer_with(pending, &result, outbox, link),
                None => self.answer(pending, Err(error), outbox, link),
            }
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
            .flat_map(|pending| &mut pending.caller.reporter);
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
        // A flow's progress is its steps.
        if let Some(pending) = self.pending.get_mut(&call).filter(|one| one.flow.is_none()) {
            pending.caller.report(progress, outbox, link);
        }
    }
}
