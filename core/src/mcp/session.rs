//! One MCP client: its input, each method's answer, and the notifications that it gets.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::budget::HeldResults;
use super::deferred::{self, Deferred};
use super::handshake::{self, BATCH_REVISION, Era, REVISION_KEY};
use super::lines::{Line, Lines};
use super::listing;
use super::outbox::{Asker, BatchId, Outbox};
use super::rpc::{self, Message, RpcError};
use super::tools::Pending;
use crate::json::Json;
use crate::link::Link;
use crate::{CallId, ClientId, Task};

const MOST_SUBSCRIPTIONS: usize = 64;
const LIST_CHANGED: &str = "notifications/tools/list_changed";

pub(crate) struct Session {
    pub(super) client: ClientId,
    lines: Lines,
    has_ended: bool,
    pub(super) outbox: Outbox,
    /// What `initialize` settled on.
    revision: Option<&'static str>,
    pub(super) pending: BTreeMap<CallId, Pending>,
    deferred: Vec<Deferred>,
    pub(super) held: HeldResults,
    /// The id of each open `subscriptions/listen` that asked for tool changes.
    subscriptions: Vec<String>,
    /// Stands for the actions that the client was last told of.
    announced: u64,
    /// Set when the client is far behind: an announcement that it has yet to read covers later changes.
    has_unread_announcement: bool,
}

impl Session {
    pub fn new(client: ClientId, link: &Link) -> Self {
        Self {
            client,
            lines: Lines::default(),
            has_ended: false,
            outbox: Outbox::new(link.config.max_queued_bytes),
            revision: None,
            pending: BTreeMap::new(),
            deferred: Vec::new(),
            held: HeldResults::default(),
            subscriptions: Vec::new(),
            announced: actions_fingerprint(client, link),
            has_unread_announcement: false,
        }
    }

    /// Gives how many bytes it took. It stops between lines while the client is not reading.
    pub fn handle_input(&mut self, input: &[u8], link: &mut Link) -> usize {
        if self.has_ended {
            return input.len();
        }
        let mut rest = input;
        while !rest.is_empty() && !self.outbox.is_full() {
            if let Some(line) = self.lines.next(&mut rest, link.config.max_line_bytes) {
                self.handle_line(line, link);
            }
        }
        input.len() - rest.len()
    }

    pub fn handle_input_end(&mut self, link: &mut Link) {
        self.has_ended = true;
        let line = self.lines.finish();
        self.handle_line(line, link);
        self.resume_deferred(link);
        self.subscriptions.clear();
        while let Some(call) = self.pending.keys().next().copied() {
            let error = link.abandon(call);
            self.finish_call(call, Err(error), link);
        }
    }

    pub fn close(self, link: &mut Link) {
        self.pending.into_keys().for_each(|call| link.cancel(call));
        link.forget_client(self.client);
    }

    pub fn poll_output(&mut self, buffer: &mut Vec<u8>) -> bool {
        let has_output = !self.outbox.is_empty();
        self.outbox.take(buffer);
        self.has_unread_announcement = false;
        has_output
    }

    pub fn schedule_output(&self, link: &mut Link) {
        if !self.outbox.is_empty() {
            link.schedule(Task::Write(self.client));
        }
    }

    pub fn handle_timeout(&mut self, link: &mut Link) {
        self.outbox.shrink();
        self.held.expire(link);
        self.resume_deferred(link);
    }

    fn handle_line(&mut self, line: Line<'_>, link: &mut Link) {
        let bytes = match line {
            Line::Whole(bytes) => bytes,
            Line::TooLong(head) => {
                let problem = format!(
                    "the line is too long, over {} bytes",
                    link.config.max_line_bytes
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

    fn handle_batch(&mut self, text: &str, link: &mut Link) -> Result<(), RpcError> {
        let messages = Json::parse(text).ok_or_else(|| RpcError::parse("JSON"))?;
        if self.revision != Some(BATCH_REVISION) {
            return Err(RpcError::invalid_request(
                "only revision 2025-03-26 has batches",
            ));
        }
        let (size, most) = (messages.elements().count(), link.config.max_calls);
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

    fn handle_message(&mut self, message: Message<'_>, batch: Option<BatchId>, link: &mut Link) {
        match message {
            Message::Request { id, method, params } => {
                let asker = Asker {
                    id: id.text().into(),
                    era: Era::Handshake,
                    batch,
                };
                let asker = match link.is_seeking_port() {
                    true => deferred::defer(&mut self.deferred, asker, &method, params, link),
                    false => Some(asker),
                };
                if let Some(asker) = asker {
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
                self.outbox.leave_unanswered(batch);
            }
            Message::Faulty(id, error) => self.outbox.error(id.map(Json::text), batch, &error),
            Message::Ignored => self.outbox.leave_unanswered(batch),
        }
    }

    fn resume_deferred(&mut self, link: &mut Link) {
        for request in mem::take(&mut self.deferred) {
            if link.is_seeking_port() && !self.has_ended && !link.is_due(request.until) {
                self.deferred.push(request);
            } else {
                let params = Json::checked_before(&request.params);
                self.handle_request(request.asker, request.method, params, link);
            }
        }
    }

    fn handle_request(
        &mut self,
        mut asker: Asker,
        method: &str,
        params: Json<'_>,
        link: &mut Link,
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
        link: &mut Link,
    ) -> Result<(), RpcError> {
        let [meta, name, arguments] = params.fields(["_meta", "name", "arguments"]);
        let [revision, token] = meta.map_or([None; 2], |meta| {
            meta.fields([REVISION_KEY, "progressToken"])
        });
        if method != "initialize" {
            asker.era = Era::of(revision)?;
        }
        match (method, asker.era) {
            ("tools/call", _) => self.call_tool(asker, name, arguments, token, link)?,
            ("tools/list", _) => self
                .outbox
                .result(asker, &listing::members(self.client, asker.era, link)),
            ("ping", Era::Handshake) => self.outbox.short_result(asker, |_| {}),
            ("initialize", _) => {
                let [requested] = params.fields(["protocolVersion"]);
                let revision = *self.revision.insert(handshake::negotiate(requested));
                self.outbox.result(
                    asker,
                    &handshake::initialize_members(revision, &link.config),
                );
            }
            ("server/discover", Era::Stateless) => {
                self.outbox
                    .result(asker, &handshake::discover_members(&link.config));
            }
            ("subscriptions/listen", Era::Stateless) => self.subscribe(asker, params)?,
            _ => return Err(RpcError::unknown_method(method)),
        }
        Ok(())
    }

    fn subscribe(&mut self, asker: &Asker, params: Json<'_>) -> Result<(), RpcError> {
        if self.subscriptions.len() >= MOST_SUBSCRIPTIONS {
            return Err(RpcError::internal(
                "Too many subscriptions are open. Cancel one first.",
            ));
        }
        let [filter] = params.fields(["notifications"]);
        let [tools] = filter.unwrap_or(Json::NULL).fields(["toolsListChanged"]);
        let wants_tools = tools.and_then(Json::as_bool) == Some(true);
        let granted = if wants_tools {
            r#"{"toolsListChanged":true}"#
        } else {
            "{}"
        };
        let params = format!(
            r#"{{"notifications":{granted},{}}}"#,
            subscription_meta(&asker.id)
        );
        self.outbox
            .notify("notifications/subscriptions/acknowledged", &params);
        self.outbox.leave_unanswered(asker.batch);
        self.subscriptions
            .extend(wants_tools.then(|| asker.id.clone()));
        Ok(())
    }

    fn cancel(&mut self, id: Json<'_>, link: &mut Link) {
        self.subscriptions
            .retain(|listen| !rpc::is_same_id(listen, id));
        let mut withdraw = |asker: &Asker| {
            let is_named = rpc::is_same_id(&asker.id, id);
            self.outbox
                .leave_unanswered(asker.batch.filter(|_| is_named));
            is_named
        };
        self.deferred.retain(|request| !withdraw(&request.asker));
        self.pending.retain(|call, pending| {
            let is_withdrawn = withdraw(&pending.asker);
            if is_withdrawn {
                link.cancel(*call);
            }
            !is_withdrawn
        });
    }

    pub fn handle_pages_changed(&mut self, link: &mut Link) {
        for pending in self.pending.values_mut() {
            pending.errand.keep_to_page(link);
        }
        let actions = actions_fingerprint(self.client, link);
        let has_changed = mem::replace(&mut self.announced, actions) != actions;
        if has_changed && link.config.is_agent() && !self.has_ended && !self.has_unread_announcement
        {
            if self.revision.is_some() {
                self.outbox.notify(LIST_CHANGED, "{}");
            }
            for listen in &self.subscriptions {
                self.outbox
                    .notify(LIST_CHANGED, &format!("{{{}}}", subscription_meta(listen)));
            }
            self.has_unread_announcement = !self.outbox.has_room_to_spare();
        }
        self.resume_deferred(link);
    }
}

fn subscription_meta(id: &str) -> String {
    format!(r#""_meta":{{"io.modelcontextprotocol/subscriptionId":{id}}}"#)
}

/// Two tabs with the same actions give the same list as one.
fn actions_fingerprint(client: ClientId, link: &Link) -> u64 {
    let mut lists: Vec<u64> = link
        .actions(client)
        .map(|actions| actions.fingerprint)
        .collect();
    lists.dedup();
    lists
        .into_iter()
        .fold(0, |all, list| all.rotate_left(1) ^ list)
}
