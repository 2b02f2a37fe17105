//! Requests that are held back while the relay finds out who has the port.
//!
//! Joining takes a millisecond or two. An answer given meanwhile would say that there is no page and
//! no action, and some hosts never ask for the tools again.

use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use super::actions;
use super::outbox::{Asker, Outbox};
use crate::json::Json;
use crate::link::Face;

/// Short, so that a squatter on the port delays no client's start.
const FOR_A_QUESTION: Duration = Duration::from_millis(250);
const FOR_AN_ACTION: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Deferred {
    requests: Vec<(Request, Duration)>,
}

pub(super) struct Request {
    pub asker: Asker,
    pub method: &'static str,
    pub params: String,
}

impl Deferred {
    /// Gives the asker back unless the request is held.
    pub fn offer(
        &mut self,
        asker: Asker,
        method: &str,
        params: Json<'_>,
        link: &mut Face<'_>,
    ) -> Option<Asker> {
        if !link.is_seeking_port() {
            return Some(asker);
        }
        let [tool] = params.fields(["name"]);
        let tool = tool.and_then(Json::as_str).unwrap_or_default();
        let (method, patience) = match method {
            "tools/list" if link.config().is_agent() => ("tools/list", FOR_A_QUESTION),
            "tools/call" if tool.starts_with(actions::PREFIX) => ("tools/call", FOR_AN_ACTION),
            // Other calls can wait in the link, unless they would overtake a choice of page.
            "tools/call"
                if matches!(&*tool, "wu_conexion" | "wu_pages") || !self.requests.is_empty() =>
            {
                ("tools/call", FOR_A_QUESTION)
            }
            _ => return Some(asker),
        };
        let bytes: usize = self
            .requests
            .iter()
            .map(|(request, _)| request.params.len())
            .sum();
        if self.requests.len() >= link.config().max_calls()
            || bytes >= link.config().max_queued_bytes()
        {
            return Some(asker);
        }
        let (params, until) = (params.text().into(), link.context().deadline_in(patience));
        self.requests.push((
            Request {
                asker,
                method,
                params,
            },
            until,
        ));
        None
    }

    /// Gives back those that need wait no longer, or all.
    pub fn release(&mut self, is_all: bool, link: &mut Face<'_>) -> Vec<Request> {
        let is_over = is_all || !link.is_seeking_port();
        let due = self
            .requests
            .extract_if(.., |(_, until)| is_over || link.context().is_due(*until));
        due.map(|(request, _)| request).collect()
    }

    pub fn cancel(&mut self, id: Json<'_>, outbox: &mut Outbox) {
        self.requests
            .retain(|(request, _)| !outbox.withdraw(&request.asker, id));
    }
}
