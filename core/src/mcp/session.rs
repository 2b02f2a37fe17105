//! One MCP client: its input, and which part answers each method.

use alloc::format;
use alloc::vec::Vec;

use super::actions::ActionTools;
use super::deferred::Deferred;
use super::handshake::{self, BATCH_REVISION, CAPABILITIES_KEY, Era, REVISION_KEY};
use super::lines::{Line, Lines};
use super::list_changes::ListChanges;
use super::listing;
use super::outbox::{BatchId, Outbox, ReplyTo};
use super::output::Output;
use super::rpc::{self, Message, RpcError};
use super::tool_request::ToolRequest;
use super::tools::ToolCalls;
use crate::json::{IntoJson, Json, object};
use crate::link::{ClientLink, ClientTimer, PageResult, ProgressReport};
use crate::{CallError, CallId, FileError, FileRequest};

pub(crate) struct Session {
    lines: Lines,
    has_ended: bool,
    /// Input was left for lack of room, and the loop has yet to be told that there is room again.
    has_left_input: bool,
    /// What `initialize` settled on.
    revision: Option<&'static str>,
    outbox: Outbox,
    deferred: Deferred,
    calls: ToolCalls,
    actions: ActionTools,
    list_changes: ListChanges,
}

impl Session {
    pub fn new(link: &mut ClientLink<'_>) -> Self {
        Self {
            lines: Lines::default(),
            has_ended: false,
            has_left_input: false,
            revision: None,
            outbox: Outbox::new(link.config()),
            deferred: Deferred::default(),
            calls: ToolCalls::new(link),
            actions: ActionTools::default(),
            list_changes: ListChanges::new(link),
        }
    }

    /// Gives how many bytes it took. It stops between lines while the client is not reading.
    pub fn handle_input(&mut self, input: &[u8], link: &mut ClientLink<'_>) -> usize {
        if self.has_ended {
            return input.len();
        }
        let mut rest = input;
        while !rest.is_empty() && !self.outbox.is_full() {
            if let Some(line) = self.lines.next(&mut rest, link.config().max_line_bytes()) {
                self.handle_line(line, link);
            }
        }
        self.has_left_input |= !rest.is_empty();
        input.len() - rest.len()
    }

    pub fn handle_input_end(&mut self, link: &mut ClientLink<'_>) {
        self.has_ended = true;
        let line = self.lines.finish();
        self.handle_line(line, link);
        self.resume_deferred(link);
        self.end_subscriptions(link);
        self.calls.abandon_all(&mut self.outbox, link);
    }

    pub fn end_subscriptions(&mut self, _: &mut ClientLink<'_>) {
        self.list_changes.stop(&mut self.outbox);
    }

    pub fn close(mut self, link: &mut ClientLink<'_>) {
        self.calls.abandon_all(&mut self.outbox, link);
        link.leave();
    }

    pub fn has_output(&self) -> bool {
        !self.outbox.is_empty()
    }

    pub fn read_output<T>(
        &mut self,
        link: &mut ClientLink<'_>,
        read: impl FnOnce(&mut Output) -> T,
    ) -> T {
        self.list_changes.note_output_read();
        let value = read(self.outbox.output());
        if self.has_left_input && !self.outbox.is_full() {
            self.has_left_input = false;
            link.announce_room();
        }
        value
    }

    pub fn shrink_output(&mut self) {
        self.outbox.output().shrink();
    }

    pub fn handle_timer(&mut self, timer: ClientTimer, link: &mut ClientLink<'_>) {
        match timer {
            ClientTimer::HeldResult(number) => self.calls.forget_result(number),
            ClientTimer::Progress(call) => {
                self.calls
                    .handle_progress_timer(call, &mut self.outbox, link)
            }
            ClientTimer::Deferred(number) => {
                self.deferred.stop_waiting_for_port(number);
                self.resume_deferred(link);
            }
        }
    }

    pub fn handle_pages_changed(&mut self, link: &mut ClientLink<'_>) {
        self.calls.keep_to_page(link);
        self.actions.forget_outdated(link);
        self.list_changes
            .announce_any_change(&mut self.outbox, link);
        self.resume_deferred(link);
    }

    pub fn handle_outcome(
        &mut self,
        call: CallId,
        outcome: Result<PageResult<'_>, CallError>,
        link: &mut ClientLink<'_>,
    ) {
        self.calls.finish(call, outcome, &mut self.outbox, link);
    }

    pub fn handle_progress(
        &mut self,
        call: CallId,
        progress: &ProgressReport<'_>,
        link: &mut ClientLink<'_>,
    ) {
        self.calls
            .report_progress(call, progress, &mut self.outbox, link);
    }

    pub fn handle_file(
        &mut self,
        call: CallId,
        request: &FileRequest,
        content: Result<Vec<u8>, FileError>,
        link: &mut ClientLink<'_>,
    ) {
        self.calls
            .take_file(call, request, content, &mut self.outbox, link);
    }

    fn handle_line(&mut self, line: Line<'_>, link: &mut ClientLink<'_>) {
        let bytes = match line {
            Line::Whole(bytes) => bytes,
            Line::TooLong(head) => {
                let problem = format!(
                    "the line is too long, over {} bytes",
                    link.config().max_line_bytes()
                );
                let id = rpc::id_in_head(&head);
                return self
                    .outbox
                    .error(id, None, &RpcError::invalid_request(&problem));
            }
        };
        let Ok(text) = str::from_utf8(&bytes) else {
            return self.outbox.error(None, None, &RpcError::parse("UTF-8"));
        };
        // Windows shells put a byte order mark before what they pipe.
        match text.trim_start_matches('\u{feff}').trim_ascii() {
            "" => {}
            text if text.starts_with('[') => {
                if let Err(error) = self.handle_batch(text, link) {
                    self.outbox.error(None, None, &error);
                }
            }
            text => self.handle_message(Message::parse(text), None, link),
        }
    }

    fn handle_batch(&mut self, text: &str, link: &mut ClientLink<'_>) -> Result<(), RpcError> {
        let messages = Json::parse(text).ok_or_else(|| RpcError::parse("JSON"))?;
        if self.revision != Some(BATCH_REVISION) {
            return Err(RpcError::invalid_request(
                "only revision 2025-03-26 has batches",
            ));
        }
        let (size, most) = (messages.elements().count(), link.config().max_calls());
        if !(1..=most).contains(&size) {
            return Err(RpcError::invalid_request(&format!(
                "a batch holds 1 to {most} messages"
            )));
        }
        let busy =
            || RpcError::internal("The relay is busy: earlier batches are still unfinished.");
        let is_busy = self.outbox.is_full_of_batches();
        let batch = Some(self.outbox.open_batch(size));
        for message in messages.elements() {
            match Message::parse(message.text()) {
                // Notifications are still read, since a cancel is what makes room.
                Message::Request { id, .. } if is_busy => {
                    self.outbox.error(Some(id), batch, &busy());
                }
                message => self.handle_message(message, batch, link),
            }
        }
        Ok(())
    }

    fn handle_message(
        &mut self,
        message: Message<'_>,
        batch: Option<BatchId>,
        link: &mut ClientLink<'_>,
    ) {
        match message {
            Message::Request { id, method, params } => {
                let reply_to = ReplyTo {
                    id: id.into_json(),
                    era: Era::Handshake,
                    batch,
                };
                if let Some(reply_to) = self.deferred.offer(reply_to, &method, params, link) {
                    self.handle_request(reply_to, &method, params, link);
                }
            }
            Message::Notification { method, params } => {
                if method == "notifications/cancelled"
                    && let [Some(id)] = params.fields(["requestId"])
                    && rpc::is_id(id)
                {
                    self.cancel(id, link);
                }
                if method == "notifications/initialized" {
                    self.list_changes.complete_handshake(&mut self.outbox);
                }
                self.outbox.leave_unanswered(batch);
            }
            Message::Faulty(id, error) => self.outbox.error(id, batch, &error),
            Message::Ignored => self.outbox.leave_unanswered(batch),
        }
    }

    fn resume_deferred(&mut self, link: &mut ClientLink<'_>) {
        for request in self.deferred.release(self.has_ended, link) {
            let params = request.params.as_json();
            self.handle_request(request.reply_to, request.method, params, link);
        }
    }

    fn handle_request(
        &mut self,
        mut reply_to: ReplyTo,
        method: &str,
        params: Json<'_>,
        link: &mut ClientLink<'_>,
    ) {
        match self.dispatch(&mut reply_to, method, params, link) {
            Ok(Some(request)) => {
                let (actions, outbox) = (&mut self.actions, &mut self.outbox);
                self.calls.start(reply_to, request, actions, outbox, link);
            }
            Ok(None) => {}
            Err(error) => self
                .outbox
                .error(Some(reply_to.id.as_json()), reply_to.batch, &error),
        }
    }

    /// Answers the request, or gives the tool call that is to.
    fn dispatch<'a>(
        &mut self,
        reply_to: &mut ReplyTo,
        method: &str,
        params: Json<'a>,
        link: &mut ClientLink<'_>,
    ) -> Result<Option<ToolRequest<'a>>, RpcError> {
        let [meta, name, arguments] = params.fields(["_meta", "name", "arguments"]);
        let [revision, capabilities, progress_token] = meta.map_or([None; 3], |meta| {
            meta.fields([REVISION_KEY, CAPABILITIES_KEY, "progressToken"])
        });
        if method != "initialize" {
            reply_to.era = Era::of(revision, capabilities)?;
        }
        match (method, reply_to.era) {
            ("tools/call", _) => {
                let members = [name, arguments, progress_token];
                return ToolRequest::read(members, reply_to.era, &mut self.actions, link).map(Some);
            }
            ("tools/list", _) => {
                listing::check_cursor(params)?;
                self.list_changes.note_list();
                let only = listing::short_list(reply_to.era, link);
                self.outbox
                    .tool_list(reply_to, only, &self.actions.listed(reply_to.era, link));
            }
            ("ping", Era::Handshake) => self.outbox.short_result(reply_to, object! {}),
            ("initialize", _) => {
                let [requested, client] = params.fields(["protocolVersion", "clientInfo"]);
                if client.is_some_and(handshake::is_shell_call) {
                    self.calls.drop_client_tag();
                }
                let revision = *self.revision.insert(handshake::negotiate(requested));
                self.outbox.speak(revision);
                self.list_changes.begin_handshake();
                self.outbox
                    .result(reply_to, handshake::initialize_result(revision, link));
            }
            ("server/discover", Era::Stateless) => {
                self.outbox
                    .result(reply_to, handshake::discover_result(link));
            }
            ("subscriptions/listen", Era::Stateless) => {
                self.list_changes
                    .subscribe(reply_to, params, &mut self.outbox, link)?
            }
            _ => return Err(RpcError::unknown_method(method)),
        }
        Ok(None)
    }

    fn cancel(&mut self, id: Json<'_>, link: &mut ClientLink<'_>) {
        self.list_changes.cancel(id);
        self.deferred.cancel(id, &mut self.outbox, link);
        self.calls.cancel(id, &mut self.outbox, link);
    }
}
