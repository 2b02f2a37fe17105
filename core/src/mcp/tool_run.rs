//! The commands that one tool call takes. Usually that is one, but a read is repeated in a reloaded
//! page, an upload's files go ahead of it, and an act that loads a new document is followed there.
//! No act is ever sent twice.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use super::arguments::Checked;
use super::tool::{Effect, Tool};
use super::upload::{Next, Upload};
use crate::json::{Json, quoted};
use crate::link::{Bridge, ClientLink, Command, PageResult};
use crate::{CallError, CallId, ErrorKind, FileError, FileRequest};

/// A page that reloads without end must not keep a call alive.
const MOST_COMMANDS: u8 = 20;

pub(super) struct ToolRun {
    tool: &'static Tool,
    /// Where its commands go, once that is known.
    page: Option<String>,
    needs: Bridge,
    client_tag: Option<u32>,
    started: Duration,
    /// For all its commands together.
    timeout: Duration,
    commands: u8,
    stage: Stage,
}

enum Stage {
    Once,
    /// With its parameters.
    Reading(String),
    Uploading(Box<Upload>),
    Acting,
    Following {
        params: String,
        /// The page's own result for the case that no document answers.
        otherwise: String,
    },
}

pub(super) enum Step {
    Sent(CallId),
    /// The outcome stands.
    Done,
    /// This result stands in its place.
    Replaced(String),
    Failed(CallError),
}

impl ToolRun {
    pub fn start(
        tool: &'static Tool,
        checked: Checked,
        client_tag: Option<u32>,
        link: &mut ClientLink<'_>,
    ) -> Result<(CallId, Self), CallError> {
        let is_agent = link.config().is_agent();
        let mut run = Self {
            tool,
            page: checked.page,
            needs: checked.needs,
            client_tag,
            started: link.context().now(),
            timeout: link.config().timeout() + tool.waiting_time(&checked.params, is_agent),
            commands: 0,
            stage: Stage::Once,
        };
        if tool.has_files() {
            let upload = Box::new(Upload::new(&checked.params)?);
            return Ok((run.upload_on(upload, link)?, run));
        }
        let call = run.send(tool.command, &checked.params, run.timeout, link)?;
        run.stage = match tool.effect {
            Effect::Reads if is_agent => Stage::Reading(checked.params),
            Effect::Acts if is_agent => Stage::Acting,
            _ => Stage::Once,
        };
        run.keep_to_page(link);
        Ok((call, run))
    }

    pub fn tool(&self) -> &'static Tool {
        self.tool
    }

    /// Notes the page that the client has or gets first, so that no later choice redirects the run.
    pub fn keep_to_page(&mut self, link: &ClientLink<'_>) {
        if self.page.is_none() && !matches!(self.stage, Stage::Once) {
            self.page = link.choice().map(Into::into);
        }
    }

    pub fn advance(
        &mut self,
        outcome: &Result<PageResult<'_>, CallError>,
        link: &mut ClientLink<'_>,
    ) -> Step {
        let is_cut_off = |error: &CallError| error.kind() == ErrorKind::Disconnected;
        let call = match (outcome, mem::replace(&mut self.stage, Stage::Once)) {
            (Ok(result), Stage::Uploading(mut upload)) => {
                let [transfer] = result.json.fields(["transfer"]);
                let Some(transfer) = transfer.and_then(Json::as_unsigned) else {
                    return Step::Done;
                };
                upload.name_transfer(transfer);
                return self
                    .upload_on(upload, link)
                    .map_or_else(Step::Failed, Step::Sent);
            }
            (Err(error), Stage::Uploading(_))
                if error.may_have_run() && error.kind() != ErrorKind::Page =>
            {
                let message = "The page left or stopped answering before it had the files, so nothing was uploaded. Try again.";
                return Step::Failed(CallError::unsent(error.kind(), message));
            }
            (Ok(result), Stage::Acting | Stage::Following { .. }) => {
                let [Some(params), Some(otherwise)] = result.json.fields(["$follow", "$otherwise"])
                else {
                    return Step::Done;
                };
                self.needs = Bridge::Agent;
                self.follow(
                    format!(r#"{{"act":{params}}}"#),
                    otherwise.text().into(),
                    link,
                )
            }
            (Err(error), Stage::Following { params, otherwise }) if is_cut_off(error) => {
                self.follow(params, otherwise, link)
            }
            (Err(_), Stage::Following { otherwise, .. }) => return Step::Replaced(otherwise),
            (Err(error), Stage::Reading(params)) if is_cut_off(error) => self.read_on(params, link),
            _ => None,
        };
        match (call, &mut self.stage) {
            (Some(call), _) => Step::Sent(call),
            (None, Stage::Following { otherwise, .. }) => Step::Replaced(mem::take(otherwise)),
            (None, _) => Step::Done,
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
        (self.started, self.commands) = (link.context().now(), 0);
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

    fn follow(
        &mut self,
        params: String,
        otherwise: String,
        link: &mut ClientLink<'_>,
    ) -> Option<CallId> {
        let call = self.send_again("follow", &params, link);
        self.stage = Stage::Following { params, otherwise };
        call
    }

    /// A wait goes on for what is left of its time.
    fn read_on(&mut self, params: String, link: &mut ClientLink<'_>) -> Option<CallId> {
        let waited = link.context().now() - self.started;
        let wait = self.tool.waits.map(|(name, _)| name);
        let mut members: Vec<String> = Json::checked_before(&params)
            .members()
            .filter(|(name, _)| Some(&**name) != wait)
            .map(|(name, value)| format!("{}:{value}", quoted(&name)))
            .collect();
        if let Some(name) = wait {
            let left = self.tool.waiting_time(&params, true).saturating_sub(waited);
            let (left, waited) = (left.as_millis(), waited.as_millis());
            members.push(format!(r#""{name}":{left},"$waited":{waited}"#));
        }
        self.stage = Stage::Reading(params);
        self.send_again(
            self.tool.command,
            &format!("{{{}}}", members.join(",")),
            link,
        )
    }

    fn send_again(
        &mut self,
        name: &str,
        params: &str,
        link: &mut ClientLink<'_>,
    ) -> Option<CallId> {
        let left = self
            .timeout
            .saturating_sub(link.context().now() - self.started);
        if self.commands == MOST_COMMANDS || left.is_zero() {
            return None;
        }
        self.send(name, params, left, link).ok()
    }

    fn send(
        &mut self,
        name: &str,
        params: &str,
        timeout: Duration,
        link: &mut ClientLink<'_>,
    ) -> Result<CallId, CallError> {
        self.commands += 1;
        let command = Command {
            name,
            params,
            timeout,
            page: self.page.as_deref(),
            is_agent: link.config().is_agent(),
            client_tag: self.client_tag,
            needs: self.needs,
        };
        link.start_call(&command)
    }
}
