//! The frames that a page and its relay exchange after login.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use crate::CallId;
use crate::json::{IntoJson, Json, Members, Scanner, object};
use crate::text::prefix;

pub(crate) const ACTIONS_ONLY_FEATURE: &str = "actions-only";
const LONGEST_PROGRESS_MESSAGE: usize = 1000;

pub(crate) fn ping() -> String {
    object! { "type": "ping" }.into_text()
}

pub(crate) fn cancel(id: CallId) -> String {
    object! { "type": "cancel", "id": id }.into_text()
}

/// Answers whoever asks whether a command may still start.
pub(crate) fn go(id: CallId, left: Duration) -> String {
    object! { "type": "go", "id": id, "left": left }.into_text()
}

/// The optional frames that a page handles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Features {
    pub cancel: bool,
    pub progress: bool,
    pub ping: bool,
    pub actions: bool,
    pub agent: bool,
    pub ask: bool,
    /// It runs no command but those that list and execute actions.
    pub actions_only: bool,
}

impl Features {
    pub fn listed(list: Option<Json<'_>>) -> Self {
        let has = |name| list.is_some_and(|list| list.elements().any(|item| item.is_str(name)));
        Self {
            cancel: has("cancel"),
            progress: has("progress"),
            ping: has("ping"),
            actions: has("actions"),
            agent: has("agent"),
            // Only a cancel ends the wait for an answer that never comes.
            ask: has("ask") && has("cancel"),
            actions_only: has(ACTIONS_ONLY_FEATURE),
        }
    }
}

pub(crate) enum Frame<'a> {
    /// The page's `result` or its `error`.
    Reply(CallId, Result<PageResult<'a>, Json<'a>>),
    /// Any frame with a `type`. These are rare, so each handler reads its own fields.
    Typed(Cow<'a, str>, Json<'a>),
}

/// A result as the page wrote it, with what its own first level says.
#[derive(Clone, Copy)]
pub(crate) struct PageResult<'a> {
    pub json: Json<'a>,
    /// Its `error` is set.
    pub has_error: bool,
    /// Its `success` is `false`.
    pub is_refusal: bool,
}

pub(crate) struct ProgressReport<'a> {
    pub done: f64,
    pub total: Option<f64>,
    pub message: Option<Cow<'a, str>>,
}

impl<'a> Frame<'a> {
    /// Checks the whole frame and finds all that a reply needs, in one pass.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (mut kind, mut id, mut error) = (None, None, None);
        let mut result = PageResult::plain(Json::NULL);
        let mut scanner = Scanner::new(text);
        let whole = scanner.object(|key, scanner| {
            match key {
                "result" => result = PageResult::scan(scanner)?,
                "id" => id = Some(scanner.value()?),
                "type" => kind = Some(scanner.value()?),
                "error" => error = Some(scanner.value()?),
                _ => _ = scanner.value()?,
            }
            Some(())
        })?;
        if !scanner.at_end() {
            return None;
        }
        if let Some(kind) = kind {
            return Some(Self::Typed(kind.as_str()?, whole));
        }
        // An empty message is still a failure: it is what `throw new Error()` gives.
        let error = error.filter(|error| error.is_string() || error.is_truthy());
        Some(Self::Reply(call_id(id)?, error.map_or(Ok(result), Err)))
    }
}

/// A decimal number in a string.
impl IntoJson for CallId {
    fn write(self, out: &mut Vec<u8>) {
        out.push(b'"');
        self.0.write(out);
        out.push(b'"');
    }
}

/// Only the very string that the relay sent names a call.
pub(crate) fn call_id(id: Option<Json<'_>>) -> Option<CallId> {
    let id = id?.as_str().filter(|id| !id.starts_with(['0', '+']))?;
    id.parse().ok().map(CallId)
}

impl<'a> PageResult<'a> {
    pub fn plain(json: Json<'a>) -> Self {
        Self {
            json,
            has_error: false,
            is_refusal: false,
        }
    }

    pub fn scan(scanner: &mut Scanner<'a>) -> Option<Self> {
        if scanner.peek()? != b'{' {
            return scanner.value().map(Self::plain);
        }
        let mut found = [None; 2];
        let json = scanner.pick(&["error", "success"], &mut found)?;
        let [error, success] = found;
        Some(Self {
            json,
            has_error: error.is_some_and(Json::is_truthy),
            is_refusal: success.and_then(Json::as_bool) == Some(false),
        })
    }
}

impl<'a> ProgressReport<'a> {
    pub(crate) fn parse(frame: Json<'a>) -> Option<(CallId, Self)> {
        let [id, done, total, message] = frame.fields(["id", "progress", "total", "message"]);
        let progress = Self {
            done: done?.as_number()?,
            total: total.and_then(Json::as_number),
            message: message.and_then(Json::as_str),
        };
        Some((call_id(id)?, progress))
    }

    pub fn message(&self) -> Option<&str> {
        let message = self.message.as_deref()?;
        Some(prefix(message, LONGEST_PROGRESS_MESSAGE))
    }

    /// The members that MCP's notification and our own frame have in common.
    pub fn members(&self) -> impl Members {
        object! { "progress": self.done, "total"?: self.total, "message"?: self.message() }
    }
}
