//! The commands that one tool call takes. Usually that is one, but a read is repeated in a reloaded
//! page, an upload's files go ahead of it, and an act that loads a new document is followed there.
//! `wu_open` goes to the dev server, and then to the page that it opened. No act is ever sent twice.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use super::arguments::Checked;
use super::opening::{self, Sequel};
use super::tool::{Answerer, Effect, SOURCE, Tool};
use super::upload::{Next, Upload};
use crate::json::{Entries, IntoJson, Json, JsonBuf, object};
use crate::link::{Bridge, ClientLink, Command, PageResult};
use crate::{CallError, CallId, ErrorKind, FileError, FileRequest};

/// A page that reloads without end must not keep a call alive.
const MOST_COMMANDS: u8 = 20;
/// With this the dev server adds its errors to the result of an act that no document has answered.
const EXPLAIN: &str = "explain";
const TIME_TO_EXPLAIN: Duration = Duration::from_secs(3);

pub(super) struct ToolRun {
    tool: &'static Tool,
    /// Where its commands go, once that is known.
    page: Option<String>,
    needs: Bridge,
    is_agent: bool,
    client_tag: Option<u32>,
    enough: Option<usize>,
    started: Duration,
    /// For all its commands together.
    timeout: Duration,
    commands: u8,
    stage: Stage,
}

enum Stage {
    Once,
    Reading {
        /// Its parameters, but for the wait.
        params: JsonBuf,
        /// The wait's name among them, and its whole time.
        wait: Option<(&'static str, Duration)>,
    },
    Uploading(Box<Upload>),
    /// With the parameters of `wu_open`, while the person's tab is asked for its login.
    Borrowing(JsonBuf),
    Opening,
    Acting,
    Following {
        params: JsonBuf,
        /// The page's own result for the case that no document answers.
        otherwise: JsonBuf,
    },
    /// With that result, while the dev server is asked why.
    Explaining(JsonBuf),
    ReadingServerLog,
}

pub(super) enum Step {
    Sent(CallId),
    /// The outcome stands.
    Done,
    /// This result stands in its place.
    Replaced(JsonBuf),
    Failed(CallError),
}

impl ToolRun {
    pub fn start(
        tool: &'static Tool,
        mut checked: Checked<'_>,
        client_tag: Option<u32>,
        enough: Option<usize>,
        link: &mut ClientLink<'_>,
    ) -> Result<(CallId, Self), CallError> {
        let is_agent = link.config().is_agent();
        let waiting_time = tool.waiting_time(&checked.params, is_agent);
        let mut run = Self {
            tool,
            page: checked.page.take(),
            needs: checked.needs,
            is_agent,
            client_tag,
            enough,
            started: link.now(),
            timeout: link.config().timeout() + waiting_time,
            commands: 0,
            stage: Stage::Once,
        };
        if tool.has_files() {
            let upload = Box::new(Upload::new(&checked.params)?);
            return Ok((run.upload_on(upload, link)?, run));
        }
        let params = checked.params.to_json_without(Some(SOURCE.name));
        if tool.answerer == Answerer::DevServer {
            return Ok((run.start_opening(params, link)?, run));
        }
        if checked.is_for_server_log() {
            run.stage = Stage::ReadingServerLog;
            return Ok((run.send(tool.command, &params, run.timeout, link)?, run));
        }
        let call = run.send(tool.command, &params, run.timeout, link)?;
        run.stage = match tool.effect {
            Effect::Reads if is_agent => match tool.waits {
                Some((name, _)) => Stage::Reading {
                    params: checked.params.to_json_without(Some(name)),
                    wait: Some((name, waiting_time)),
                },
                None => Stage::Reading { params, wait: None },
            },
            Effect::Acts if is_agent => Stage::Acting,
            _ => Stage::Once,
        };
        run.keep_to_page(link);
        Ok((call, run))
    }

    /// Goes on from a direct call's first command, which has been sent in the agent profile.
    pub fn after(
        tool: &'static Tool,
        first: &Command<'_>,
        waiting_time: Duration,
        link: &ClientLink<'_>,
    ) -> Self {
        let stage = match tool.effect {
            Effect::Reads => {
                let wait = tool.waits.map(|(name, _)| (name, waiting_time));
                let is_wait = |given: &str| wait.is_some_and(|(name, _)| name == given);
                let others = first.params.members().filter(|(name, _)| !is_wait(name));
                Stage::Reading {
                    params: Entries(others).into_json(),
                    wait,
                }
            }
            Effect::Acts => Stage::Acting,
            Effect::Changes => Stage::Once,
        };
        let mut run = Self {
            tool,
            page: None,
            needs: first.needs,
            is_agent: first.is_agent,
            client_tag: first.client_tag,
            enough: first.enough,
            started: link.now(),
            timeout: first.timeout,
            commands: 1,
            stage,
        };
        run.keep_to_page(link);
        run
    }

    pub fn tool(&self) -> &'static Tool {
        self.tool
    }

    pub fn may_stop_early(&self) -> bool {
        self.enough.is_some()
    }

    pub fn page(&self) -> Option<&str> {
        self.page.as_deref()
    }

    /// Notes the page that the client has or gets first, so that no later choice redirects the run.
    pub fn keep_to_page(&mut self, link: &ClientLink<'_>) {
        if self.page.is_none() && !matches!(self.stage, Stage::Once) && !self.is_at_dev_server() {
            self.page = link.choice().map(Into::into);
        }
    }

    fn is_at_dev_server(&self) -> bool {
        matches!(
            self.stage,
            Stage::Opening | Stage::Explaining(_) | Stage::ReadingServerLog
        )
    }

    /// Gives the result that an act has already, where only its sequel was awaited.
    pub fn give_up(&mut self) -> Option<JsonBuf> {
        match mem::replace(&mut self.stage, Stage::Once) {
            Stage::Following { otherwise, .. } | Stage::Explaining(otherwise) => Some(otherwise),
            _ => None,
        }
    }

    pub fn advance(
        &mut self,
        outcome: &Result<PageResult<'_>, CallError>,
        link: &mut ClientLink<'_>,
    ) -> Step {
        let is_cut_off = |error: &CallError| error.kind() == ErrorKind::Disconnected;
        match (outcome, mem::replace(&mut self.stage, Stage::Once)) {
            (Ok(result), Stage::Uploading(mut upload)) => {
                let [transfer] = result.json.fields(["transfer"]);
                let Some(transfer) = transfer.and_then(Json::as_unsigned) else {
                    return Step::Done;
                };
                upload.name_transfer(transfer);
                self.upload_on(upload, link)
                    .map_or_else(Step::Failed, Step::Sent)
            }
            (Err(error), Stage::Uploading(_))
                if error.may_have_run() && error.kind() != ErrorKind::Page =>
            {
                let message = "The page left or stopped answering before it had the files, so nothing was uploaded. Try again.";
                Step::Failed(CallError::unsent(error.kind(), message))
            }
            (Ok(result), Stage::Borrowing(params)) if !result.has_error => self
                .ask_dev_server(&params, Some(result.json), link)
                .map_or_else(Step::Failed, Step::Sent),
            (Ok(result), Stage::Opening) => self.enter_opened_page(result.json, link),
            (Ok(result), Stage::Acting | Stage::Following { .. }) => {
                let [Some(params), Some(otherwise)] = result.json.fields(["$follow", "$otherwise"])
                else {
                    return Step::Done;
                };
                self.needs = Bridge::Agent;
                self.follow(
                    object! { "act": params }.into_json(),
                    otherwise.into_json(),
                    link,
                )
            }
            (Err(error), Stage::Following { params, otherwise }) if is_cut_off(error) => {
                self.follow(params, otherwise, link)
            }
            (Err(_), Stage::Following { params, otherwise }) => {
                self.explain(&params, otherwise, link)
            }
            (Ok(result), Stage::Explaining(otherwise)) => {
                let [explained] = result.json.fields(["$otherwise"]);
                Step::Replaced(explained.map_or(otherwise, IntoJson::into_json))
            }
            (Err(_), Stage::Explaining(otherwise)) => Step::Replaced(otherwise),
            (Err(error), Stage::Reading { params, wait }) if is_cut_off(error) => {
                self.read_on(params, wait, link)
            }
            _ => Step::Done,
        }
    }

    pub fn take_file(
        &mut self,
        request: &FileRequest,
        content: Result<Vec<u8>, FileError>,
        link: &mut ClientLink<'_>,
    ) -> Result<CallId, CallError> {
        let Stage::Uploading(mut upload) = mem::replace(&mut self.stage, Stage::Once) else {
            return Err(CallError::closed(false));
        };
        upload.take_file(request, content)?;
        self.upload_on(upload, link)
    }

    /// Each step has the whole time-out, since a small message limit makes very many.
    fn upload_on(
        &mut self,
        mut upload: Box<Upload>,
        link: &mut ClientLink<'_>,
    ) -> Result<CallId, CallError> {
        (self.started, self.commands) = (link.now(), 0);
        let (call, stage) = match upload.next(link.config().files(), link.payload_limit())? {
            Next::Read(request) => (link.start_read(request), Stage::Uploading(upload)),
            Next::Piece(params) => (
                self.send("upload_piece", &params, self.timeout, link)?,
                Stage::Uploading(upload),
            ),
            Next::Act(params) => (
                self.send(self.tool.command, &params, self.timeout, link)?,
                Stage::Acting,
            ),
        };
        self.stage = stage;
        self.keep_to_page(link);
        Ok(call)
    }

    fn start_opening(
        &mut self,
        params: JsonBuf,
        link: &mut ClientLink<'_>,
    ) -> Result<CallId, CallError> {
        let Some(tab) = opening::lender(params.as_json(), link)? else {
            return self.ask_dev_server(&params, None, link);
        };
        (self.page, self.stage) = (Some(tab.into()), Stage::Borrowing(params));
        self.send(
            opening::LEND_LOGIN,
            &object! {}.into_json(),
            self.timeout,
            link,
        )
    }

    fn ask_dev_server(
        &mut self,
        params: &JsonBuf,
        lent: Option<Json<'_>>,
        link: &mut ClientLink<'_>,
    ) -> Result<CallId, CallError> {
        (self.page, self.stage) = (None, Stage::Opening);
        let params = opening::for_dev_server(params.as_json(), lent, link);
        self.send(self.tool.command, &params, self.timeout, link)
    }

    fn enter_opened_page(&mut self, result: Json<'_>, link: &mut ClientLink<'_>) -> Step {
        let (page, sequel) = opening::read(result, link);
        // A first build may have taken longer than the time-out, kept alive by its progress.
        (self.page, self.started) = (page.map(Into::into), link.now());
        match sequel {
            Sequel::Adjust(params) => {
                self.stage = Stage::Acting;
                self.send(opening::ADJUST, &params.into_json(), self.timeout, link)
                    .map_or_else(Step::Failed, Step::Sent)
            }
            Sequel::Follow(act, otherwise) => {
                let params = object! { "act": act }.into_json();
                self.follow(params, otherwise.into_json(), link)
            }
            Sequel::Answer(result) => Step::Replaced(result.into_json()),
        }
    }

    fn follow(&mut self, params: JsonBuf, otherwise: JsonBuf, link: &mut ClientLink<'_>) -> Step {
        let Some(call) = self.send_again("follow", &params, link) else {
            return self.explain(&params, otherwise, link);
        };
        self.stage = Stage::Following { params, otherwise };
        Step::Sent(call)
    }

    /// The new document may be a bare error, with no bridge in it.
    fn explain(&mut self, follow: &JsonBuf, otherwise: JsonBuf, link: &mut ClientLink<'_>) -> Step {
        let [act] = follow.as_json().fields(["act"]);
        let [since, origin] = act.unwrap_or(Json::NULL).fields(["since", "origin"]);
        let is_served = |origin: Json<'_>| origin.as_str().is_some_and(|url| link.is_served(&url));
        if !origin.is_some_and(is_served) {
            return Step::Replaced(otherwise);
        }
        let params = object! { "result": &otherwise, "since"?: since, "$at"?: origin }.into_json();
        (self.page, self.stage) = (None, Stage::Explaining(otherwise.clone()));
        self.send(EXPLAIN, &params, TIME_TO_EXPLAIN, link)
            .map_or(Step::Replaced(otherwise), Step::Sent)
    }

    /// A wait goes on for what is left of its time.
    fn read_on(
        &mut self,
        params: JsonBuf,
        wait: Option<(&'static str, Duration)>,
        link: &mut ClientLink<'_>,
    ) -> Step {
        let waited = link.now() - self.started;
        let times = wait.map(|(name, time)| {
            Entries([(name, time.saturating_sub(waited)), ("$waited", waited)])
        });
        let rest = object! { ..params.as_json(), ..times }.into_json();
        self.stage = Stage::Reading { params, wait };
        self.send_again(self.tool.command, &rest, link)
            .map_or(Step::Done, Step::Sent)
    }

    fn send_again(
        &mut self,
        name: &str,
        params: &JsonBuf,
        link: &mut ClientLink<'_>,
    ) -> Option<CallId> {
        let left = self.timeout.saturating_sub(link.now() - self.started);
        if self.commands == MOST_COMMANDS || left.is_zero() {
            return None;
        }
        self.send(name, params, left, link).ok()
    }

    fn send(
        &mut self,
        name: &str,
        params: &JsonBuf,
        timeout: Duration,
        link: &mut ClientLink<'_>,
    ) -> Result<CallId, CallError> {
        self.commands += 1;
        let command = Command {
            name,
            params: params.as_json(),
            timeout,
            page: self.page.as_deref(),
            is_for_dev_server: self.is_at_dev_server(),
            is_agent: self.is_agent,
            client_tag: self.client_tag,
            enough: self.enough,
            needs: self.needs,
        };
        link.start_call(&command)
    }
}
