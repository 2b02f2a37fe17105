//! The calls that the embedding program makes itself. They share the catalog and `ToolRun` with MCP
//! clients, but their parameters are not checked and their results are not wrapped.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};

use super::catalog;
use super::params::Params;
use super::tool_run::{Step, ToolRun};
use crate::config::LONGEST_CALL;
use crate::json::{IntoJson, Json};
use crate::link::{Bridge, ClientLink, Command, PageResult, ProgressReport};
use crate::{CallError, CallId, CallOptions, CallProgress, ErrorKind, Reply};

/// The program knows each call by the id of its first command.
#[derive(Default)]
pub(crate) struct DirectCalls {
    pending: BTreeMap<CallId, DirectCall>,
    outcomes: VecDeque<(CallId, Result<Reply, CallError>)>,
    /// Drawn for the first call that settles.
    client_tag: Option<u32>,
}

struct DirectCall {
    /// The command that is with the link now.
    current: CallId,
    /// Where more commands may follow.
    run: Option<Box<ToolRun>>,
    /// The newest report, until it is taken.
    progress: Option<Box<CallProgress>>,
    has_own_timeout: bool,
}

impl DirectCalls {
    pub fn count(&self) -> usize {
        self.pending.len()
    }

    pub fn start(
        &mut self,
        name: &str,
        params: &str,
        options: &CallOptions,
        link: &mut ClientLink<'_>,
    ) -> Result<CallId, CallError> {
        let Some(params) = Json::parse(params).filter(|params| params.is_object()) else {
            let message = "The parameters must be a JSON object, such as {}.";
            return Err(CallError::unsent(ErrorKind::InvalidParams, message));
        };
        let most = link.config().max_calls();
        if self.pending.len() + self.outcomes.len() >= most {
            return Err(CallError::too_many_calls(most));
        }
        let tool = catalog::tools(true).find(|tool| tool.command == name);
        let waiting_time = tool.map_or(Default::default(), |tool| {
            let names = tool.arguments(true).map(|argument| argument.name);
            tool.waiting_time(&Params::pick(names, params), options.settles)
        });
        let timeout = options
            .timeout
            .unwrap_or(link.config().timeout() + waiting_time);
        let mut command = Command::verbatim(name, params, timeout.min(LONGEST_CALL));
        if options.settles {
            let tag = *self.client_tag.get_or_insert_with(|| link.draw_tag());
            (command.is_agent, command.client_tag, command.needs) =
                (true, Some(tag), Bridge::Agent);
        }
        let id = link.start_call(&command)?;
        let run = tool.filter(|_| options.settles);
        let call = DirectCall {
            current: id,
            run: run.map(|tool| ToolRun::after(tool, &command, waiting_time, link).into()),
            progress: None,
            has_own_timeout: options.timeout.is_some(),
        };
        self.pending.insert(id, call);
        Ok(id)
    }

    pub fn cancel(&mut self, id: CallId, link: &mut ClientLink<'_>) {
        if let Some(call) = self.pending.remove(&id) {
            link.cancel(call.current);
        }
        self.outcomes.retain(|(finished, _)| *finished != id);
    }

    pub fn handle_pages_changed(&mut self, link: &ClientLink<'_>) {
        let runs = self.pending.values_mut().flat_map(|call| &mut call.run);
        runs.for_each(|run| run.keep_to_page(link));
    }

    pub fn handle_progress(
        &mut self,
        command: CallId,
        report: &ProgressReport<'_>,
        link: &mut ClientLink<'_>,
    ) {
        let progress = CallProgress {
            done: report.done,
            total: report.total,
            message: report.message().map(Into::into),
        };
        if let Some((id, call)) = self.with_command(command)
            && call.progress.replace(progress.into()).is_none()
        {
            link.announce_progress(id);
        }
    }

    pub fn handle_outcome(
        &mut self,
        command: CallId,
        outcome: Result<PageResult<'_>, CallError>,
        link: &mut ClientLink<'_>,
    ) {
        let Some((id, call)) = self.with_command(command) else {
            return;
        };
        let step = call
            .run
            .as_mut()
            .map_or(Step::Done, |run| run.advance(&outcome, link));
        let mut outcome = match step {
            Step::Sent(next) => return call.current = next,
            Step::Done => outcome.map(|result| Reply(result.json.text().into())),
            Step::Replaced(result) => Ok(Reply(result.into_text())),
            Step::Failed(error) => Err(error),
        };
        if call.has_own_timeout {
            outcome = outcome.map_err(CallError::with_own_timeout);
        }
        self.pending.remove(&id);
        self.outcomes.push_back((id, outcome));
    }

    pub fn poll_progress(&mut self, id: CallId) -> Option<CallProgress> {
        Some(*self.pending.get_mut(&id)?.progress.take()?)
    }

    pub fn poll_outcome(&mut self) -> Option<(CallId, Result<Reply, CallError>)> {
        self.outcomes.pop_front()
    }

    /// Only a later command needs a search.
    fn with_command(&mut self, command: CallId) -> Option<(CallId, &mut DirectCall)> {
        let id = match self.pending.contains_key(&command) {
            true => command,
            false => {
                *self
                    .pending
                    .iter()
                    .find(|(_, call)| call.current == command)?
                    .0
            }
        };
        Some((id, self.pending.get_mut(&id)?))
    }
}
