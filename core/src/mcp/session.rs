//! One MCP client: its input, and which part answers each method.

use alloc::format;
use alloc::vec::Vec;

use super::actions::Offers;
use super::announcer::Announcer;
use super::deferred::Deferred;
use super::handshake::{self, BATCH_REVISION, CAPABILITIES_KEY, Era, REVISION_KEY};
use super::lines::{Line, Lines};
use super::listing;
use super::outbox::{Asker, BatchId, Outbox};
use super::output::Output;
use super::rpc::{self, Message, RpcError};
use super::tools::{Request, ToolCalls};
use crate::json::Json;
use crate::link::{Face, PageResult, Progress};
use crate::{CallError, CallId, FileError, FileRequest};

pub(crate) struct Session {
    lines: Lines,
    has_ended: bool,
    /// What `initialize` settled on.
    revision: Option<&'static str>,
    outbox: Outbox,
    deferred: Deferred,
    calls: ToolCalls,
    offers: Offers,
    announcer: Announcer,
}

impl Session {
    pub fn new(link: &mut Face<'_>) -> Self {
        Self {
            lines: Lines::default(),
            has_ended: false,
            revision: None,
            outbox: Outbox::new(link.config()),
            deferred: Deferred::default(),
            calls: ToolCalls::new(link),
            offers: Offers::default(),
            announcer: Announcer::new(link),
        }
    }

    /// Gives how many bytes it took. It stops between lines while the client is not reading.
    pub fn handle_input(&mut self, input: &[u8], link: &mut Face<'_>) -> usize {
        if self.has_ended {
            return input.len();
        }
        let mut rest = input;
        while !rest.is_empty() && !self.outbox.is_full() {
            if let Some(line) = self.lines.next(&mut rest, link.config().max_line_bytes()) {
                self.handle_line(line, link);
            }
        }
        input.len() - rest.len()
    }

    pub fn handle_input_end(&mut self, link: &mut Face<'_>) {
        self.has_ended = true;
        let line = self.lines.finish();
        self.handle_line(line, link);
        self.resume_deferred(link);
        self.end_subscriptions(link);
        self.calls.abandon_all(&mut self.outbox, link);
    }

    pub fn end_subscriptions(&mut self, _: &mut Face<'_>) {
        self.announcer.stop(&mut self.outbox);
    }

    pub fn close(mut self, link: &mut Face<'_>) {
        self.calls.abandon_all(&mut self.outbox, link);
        link.leave();
    }

    pub fn has_output(&self) -> bool {
        !self.outbox.is_empty()
    }

    /// For reading from.
    pub fn output(&mut self) -> &mut Output {
        self.announcer.note_output_read();
        self.outbox.output()
    }

    pub fn handle_timeout(&mut self, link: &mut Face<'_>) {
        self.outbox.output().shrink();
        self.calls.expire(&mut self.outbox, link);
        self.resume_deferred(link);
    }

    pub fn handle_pages_changed(&mut self, link: &mut Face<'_>) {
        self.calls.keep_to_page(link);
        self.offers.forget_outdated(link);
        self.announcer.announce_any_change(&mut self.outbox, link);
        self.resume_deferred(link);
    }

    pub fn handle_outcome(
        &mut self,
        call: CallId,
        outcome: Result<PageResult<'_>, CallError>,
        link: &mut Face<'_>,
    ) {
        self.calls.finish(call, outcome, &mut self.outbox, link);
    }

    pub fn handle_progress(&mut self, call: CallId, progress: &Progress<'_>, link: &mut Face<'_>) {
        self.calls
            .report_progress(call, progress, &mut self.outbox, link);
    }

    pub fn handle_file(
        &mut self,
        call: CallId,
        request: &FileRequest,
        content: Result<Vec<u8>, FileError>,
        link: &mut Face<'_>,
    ) {
        self.calls
            .take_file(call, request, content, &mut self.outbox, link);
    }

    fn handle_line(&mut self, line: Line<'_>, link: &mut Face<'_>) {
        let bytes = match line {
            Line::Whole(bytes) => bytes,
            Line::TooLong(head) => {
                let problem = format!(
                    "the line is too long, over {} bytes",
                    link.config().max_line_bytes()
                );
                let id = rpc::id_in_head(&head).map(Json::text);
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

    fn handle_batch(&mut self, text: &str, link: &mut Face<'_>) -> Result<(), RpcError> {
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
                    self.outbox.error(Some(id.text()), batch, &busy());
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
        link: &mut Face<'_>,
    ) {
        match message {
            Message::Request { id, method, params } => {
                let asker = Asker {
                    id: id.text().into(),
                    era: Era::Handshake,
                    batch,
                };
                if let Some(asker) = self.deferred.offer(asker, &method, params, link) {
                    self.handle_request(asker, &method, params, link);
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
                    self.announcer.complete_handshake(&mut self.outbox);
                }
                self.outbox.leave_unanswered(batch);
            }
            Message::Faulty(id, error) => self.outbox.error(id.map(Json::text), batch, &error),
            Message::Ignored => self.outbox.leave_unanswered(batch),
        }
    }

    fn resume_deferred(&mut self, link: &mut Face<'_>) {
        for request in self.deferred.release(self.has_ended, link) {
            let params = Json::checked_before(&request.params);
            self.handle_request(request.asker, request.method, params, link);
        }
    }

    fn handle_request(
        &mut self,
        mut asker: Asker,
        method: &str,
        params: Json<'_>,
        link: &mut Face<'_>,
    ) {
        if let Err(error) = self.dispatch(&mut asker, method, params, link) {
            self.outbox.error(Some(&asker.id), asker.batch, &error);
        }
    }

    fn dispatch(
        &mut self,
        asker: &mut Asker,
        method: &str,
        params: Json<'_>,
        link: &mut Face<'_>,
    ) -> Result<(), RpcError> {
        let [meta, name, arguments] = params.fields(["_meta", "name", "arguments"]);
        let [revision, capabilities, progress_token] = meta.map_or([None; 3], |meta| {
            meta.fields([REVISION_KEY, CAPABILITIES_KEY, "progressToken"])
        });
        if method != "initialize" {
            asker.era = Era::of(revision, capabilities)?;
        }
        match (method, asker.era) {
            ("tools/call", _) => {
                let request = Request {
                    name,
                    arguments,
                    progress_token,
                };
                self.calls
                    .start(asker, request, &mut self.offers, &mut self.outbox, link)?;
            }
            ("tools/list", _) => {
                listing::check_cursor(params)?;
                self.announcer.note_list();
                self.outbox
                    .tool_list(asker, &listing::rest(asker.era, &mut self.offers, link));
            }
            ("ping", Era::Handshake) => self.outbox.short_result(asker, |_| {}),
            ("initialize", _) => {
                let [requested, client] = params.fields(["protocolVersion", "clientInfo"]);
                if client.is_some_and(handshake::is_shell_call) {
                    self.calls.drop_client_tag();
                }
                let revision = *self.revision.insert(handshake::negotiate(requested));
                self.outbox.speak(revision);
                self.announcer.begin_handshake();
                self.outbox.result(
                    asker,
                    &handshake::initialize_members(revision, link.config()),
                );
            }
            ("server/discover", Era::Stateless) => {
                self.outbox
                    .result(asker, &handshake::discover_members(link.config()));
            }
            ("subscriptions/listen", Era::Stateless) => {
                self.announcer
                    .subscribe(asker, params, &mut self.outbox, link)?
            }
            _ => return Err(RpcError::unknown_method(method)),
        }
        Ok(())
    }

    fn cancel(&mut self, id: Json<'_>, link: &mut Face<'_>) {
        self.announcer.cancel(id);
        self.deferred.cancel(id, &mut self.outbox);
        self.calls.cancel(id, &mut self.outbox, link);
    }
}
