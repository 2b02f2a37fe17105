//! A page after its login: commands in, calls to the program, and answers out.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use super::action::{ActionCall, ActionCallId, Declaration};
use super::outbox::Outbox;
use crate::config::SMALLEST_PAYLOAD;
use crate::error::ACTIONS_ONLY;
use crate::json::{Array, IntoJson, Json, JsonBuf, Members, object};
use crate::link::plain_command_name;
use crate::text::prefix;
use crate::{Config, PROGRAM_ORIGIN};

/// It doubles with each question, so that a slow link or a busy program gets through too.
const FIRST_PATIENCE: Duration = Duration::from_millis(100);
/// With its quotes. A relay's ids have at most 20 digits.
const LONGEST_ID: usize = 64;
const LONGEST_MESSAGE: usize = 1000;
/// All of the frame that lists the actions but their entries.
const LIST_ROOM: usize = 32;
const BUSY: &str = "The program is busy, so nothing ran. Try again shortly.";

pub(crate) struct Responder {
    declared: Declaration,
    /// Oldest first.
    calls: Vec<Call>,
    cancels: VecDeque<ActionCallId>,
    last_id: u64,
    outbox: Outbox,
    max_calls: usize,
    max_waiting_bytes: usize,
    max_payload: usize,
    /// For the list of actions.
    max_list: usize,
}

struct Call {
    id: ActionCallId,
    relay_id: JsonBuf,
    action: String,
    /// Empty once the program has them.
    params: String,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Its relay does not answer `ask`.
    Ready,
    /// With the time of the question, and the patience.
    Asking(Duration, Duration),
    /// With the time before which it may start, and the patience.
    Cleared(Duration, Duration),
    Running,
}

impl Responder {
    pub fn new(config: &Config, declared: Declaration) -> Self {
        Self {
            declared,
            calls: Vec::new(),
            cancels: VecDeque::new(),
            last_id: 0,
            outbox: Outbox::new(config.max_queued_bytes()),
            max_calls: config.max_calls(),
            max_waiting_bytes: config.max_queued_bytes(),
            max_payload: config.max_payload(),
            max_list: config.max_payload(),
        }
    }

    pub fn page_id(&self) -> &str {
        &self.declared.id
    }

    /// The relay has let the page in. Actions that do not fit in `max_list` bytes are not announced.
    pub fn begin(&mut self, max_payload: usize, max_list: usize) {
        (self.max_payload, self.max_list) = (max_payload.max(SMALLEST_PAYLOAD), max_list);
        let page = object! { "type": "page", "url": PROGRAM_ORIGIN, "title": self.page_id() };
        self.outbox.push(page.into_text());
        let mut room = max_list.saturating_sub(LIST_ROOM);
        let entries = self.declared.actions.iter().filter_map(|(_, entry)| {
            room = room.checked_sub(entry.size() + 1)?;
            Some(entry)
        });
        let list = object! { "type": "actions", "actions": Array(entries) };
        self.outbox.push(list.into_text());
    }

    /// The link has ended, so no answer could reach its caller.
    pub fn end(&mut self) {
        self.cancel_all();
        self.outbox.clear();
    }

    pub fn cancel_all(&mut self) {
        for call in mem::take(&mut self.calls) {
            self.note_cancel(&call);
        }
    }

    pub fn handle_text(&mut self, now: Duration, text: &str) {
        let names = ["type", "id", "command", "params", "ask", "left"];
        let [kind, id, command, params, ask, left] =
            Json::parse(text).unwrap_or(Json::NULL).fields(names);
        let id = id.filter(|id| id.is_string() && id.text().len() <= LONGEST_ID);
        let is_named =
            |call: &Call| id.is_some_and(|id| id.text() == call.relay_id.as_json().text());
        let place = self.calls.iter().position(is_named);
        match (kind.and_then(Json::as_str).as_deref(), id, place) {
            (Some("ping"), ..) => self
                .outbox
                .push_notice(object! { "type": "pong" }.into_text()),
            (Some("cancel"), _, Some(place)) => {
                let call = self.calls.remove(place);
                self.note_cancel(&call);
            }
            (Some("go"), _, Some(place)) => {
                let left = left.and_then(Json::as_unsigned).unwrap_or(0);
                self.calls[place].take_go(Duration::from_millis(left));
            }
            (None, Some(id), None) => {
                let asks_at = ask.is_some_and(Json::is_truthy).then_some(now);
                if let Some(command) = command.and_then(Json::as_str) {
                    self.take_command(id, &command, params.unwrap_or(Json::NULL), asks_at);
                }
            }
            _ => {}
        }
    }

    fn take_command(&mut self, id: Json<'_>, name: &str, params: Json<'_>, ask: Option<Duration>) {
        match plain_command_name(name) {
            "execute_action" => self.take_call(id, params, ask),
            "list_actions" => self.list_actions(id),
            _ => self.refuse(id, ACTIONS_ONLY),
        }
    }

    fn list_actions(&mut self, id: Json<'_>) {
        if self.outbox.is_full() {
            return self.refuse(id, BUSY);
        }
        let entries = self.declared.actions.iter().map(|(_, entry)| entry);
        let list = object! { "count": entries.len(), "actions": Array(entries) };
        match (object! { "id": id, "result": list }).into_text() {
            frame if frame.len() <= self.max_list => self.outbox.push(frame),
            _ => self.refuse(id, "The list of actions is over WU_MCP_MAX_PAYLOAD."),
        }
    }

    fn take_call(&mut self, id: Json<'_>, params: Json<'_>, asks_at: Option<Duration>) {
        let [action, params] = params.fields(["action", "params"]);
        let action = action.and_then(Json::as_str).unwrap_or_default();
        let params = (params.filter(|params| !params.is_null())).unwrap_or(Json::EMPTY_OBJECT);
        if !self.declared.has(&action) {
            let result = object! { "success": false, "reason": "The program has no such action." };
            let frame = object! { "id": id, "result": result };
            return self.outbox.push_notice(frame.into_text());
        }
        if !params.is_object() {
            return self.refuse(id, "params must be an object, so nothing ran.");
        }
        let waiting: usize = self.calls.iter().map(|call| call.params.len()).sum();
        if self.calls.len() >= self.max_calls || waiting >= self.max_waiting_bytes {
            return self.refuse(id, BUSY);
        }
        self.last_id += 1;
        let mut call = Call {
            id: ActionCallId(self.last_id),
            relay_id: id.into_json(),
            action: action.into(),
            params: params.text().into(),
            stage: Stage::Ready,
        };
        if let Some(now) = asks_at {
            call.ask(now, FIRST_PATIENCE, &mut self.outbox);
        }
        self.calls.push(call);
    }

    fn refuse(&mut self, id: Json<'_>, why: &str) {
        (self.outbox).push_notice(object! { "id": id, "error": why }.into_text());
    }

    /// The program hears only of calls that it has started.
    fn note_cancel(&mut self, call: &Call) {
        if call.stage == Stage::Running {
            if self.cancels.len() == self.max_calls {
                self.cancels.pop_front();
            }
            self.cancels.push_back(call.id);
        }
    }

    /// Calls start in the order in which they came.
    pub fn poll_call(&mut self, now: Duration) -> Option<ActionCall> {
        let call = (self.calls.iter_mut()).find(|call| call.stage != Stage::Running)?;
        match call.stage {
            _ if self.outbox.is_full() => None,
            Stage::Asking(..) => None,
            Stage::Cleared(until, patience) if now >= until => {
                call.ask(now, patience.saturating_mul(2), &mut self.outbox);
                None
            }
            _ => {
                call.stage = Stage::Running;
                Some(ActionCall {
                    id: call.id,
                    action: call.action.clone(),
                    params: mem::take(&mut call.params),
                })
            }
        }
    }

    pub fn poll_cancel(&mut self) -> Option<ActionCallId> {
        self.cancels.pop_front()
    }

    pub fn is_wanted(&self, id: ActionCallId) -> bool {
        self.place_of(id).is_some()
    }

    fn place_of(&self, id: ActionCallId) -> Option<usize> {
        self.calls.iter().position(|call| call.id == id)
    }

    pub fn answer(&mut self, id: ActionCallId, outcome: Result<&str, &str>) {
        let Some(call) = self.place_of(id).map(|place| self.calls.remove(place)) else {
            return;
        };
        let frame = match outcome.map(Json::parse) {
            Ok(Some(result)) => call.reply(object! { "success": true, "result": result }),
            Ok(None) => call.error("The action ran, but its result is not JSON."),
            Err(reason) => call.reply(object! { "success": false, "reason": reason }),
        };
        // The relay would cut the link over it, and every other call with that.
        self.outbox.push(match frame.len() <= self.max_payload {
            true => frame,
            false => call.error(&format!(
                "The action was started, but its answer is too large: {} bytes, where \
                 WU_MCP_MAX_PAYLOAD allows {}.",
                frame.len(),
                self.max_payload
            )),
        });
    }

    pub fn report_progress(
        &mut self,
        id: ActionCallId,
        done: f64,
        total: Option<f64>,
        message: Option<&str>,
    ) {
        let Some(place) = self.place_of(id).filter(|_| done.is_finite()) else {
            return;
        };
        let frame = object! {
            "type": "progress",
            "id": &self.calls[place].relay_id,
            "progress": done,
            "total"?: total.filter(|total| total.is_finite()),
            "message"?: message.map(|message| prefix(message, LONGEST_MESSAGE)),
        };
        let frame = frame.into_text();
        if self.outbox.has_room_for_progress() && frame.len() <= self.max_payload {
            self.outbox.push(frame);
        }
    }

    /// For the frames of the login.
    pub fn send(&mut self, frame: String) {
        self.outbox.push(frame);
    }

    pub fn poll_frame(&mut self) -> Option<String> {
        self.outbox.pop()
    }

    pub fn has_frames(&self) -> bool {
        !self.outbox.is_empty()
    }

    pub fn is_overrun(&self) -> bool {
        self.outbox.is_overrun()
    }

    pub fn call_count(&self) -> usize {
        self.calls.len()
    }
}

impl Call {
    fn ask(&mut self, now: Duration, patience: Duration, outbox: &mut Outbox) {
        self.stage = Stage::Asking(now, patience);
        outbox.push_notice(object! { "type": "ask", "id": &self.relay_id }.into_text());
    }

    /// The time counts from before the question, which needs no common clock.
    fn take_go(&mut self, left: Duration) {
        if let Stage::Asking(asked, patience) = self.stage {
            self.stage = Stage::Cleared(asked.saturating_add(patience.min(left)), patience);
        }
    }

    fn reply(&self, outcome: impl Members) -> String {
        let result = object! { "action": &*self.action, ..outcome };
        object! { "id": &self.relay_id, "result": result }.into_text()
    }

    fn error(&self, message: &str) -> String {
        object! { "id": &self.relay_id, "error": message }.into_text()
    }
}
