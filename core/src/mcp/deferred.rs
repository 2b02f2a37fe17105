//! Requests that are held back while a relay finds out who has the port, or is too new to have
//! heard from an open tab. An answer given meanwhile would say that there is no page and no action,
//! and some hosts never ask for the tools again.

use alloc::vec::Vec;
use core::time::Duration;

use super::actions;
use super::outbox::{Outbox, ReplyTo};
use crate::json::{IntoJson, Json, JsonBuf};
use crate::link::{ClientLink, ClientTimer, FirstTab};

/// Short, so that a squatter on the port delays no client's start.
const FOR_A_QUESTION: Duration = Duration::from_millis(250);
const FOR_AN_ACTION: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Deferred {
    requests: Vec<Held>,
    last_number: u64,
}

struct Held {
    request: Request,
    needs_actions: bool,
    /// Names its timer.
    number: u64,
    waits_for_port: bool,
}

pub(super) struct Request {
    pub reply_to: ReplyTo,
    pub method: &'static str,
    pub params: JsonBuf,
}

impl Deferred {
    /// Gives `reply_to` back unless the request is held.
    pub fn offer(
        &mut self,
        reply_to: ReplyTo,
        method: &str,
        params: Json<'_>,
        link: &mut ClientLink<'_>,
    ) -> Option<ReplyTo> {
        if !link.is_seeking_port() && !is_tab_awaited(true, link) {
            return Some(reply_to);
        }
        let [tool, arguments] = params.fields(["name", "arguments"]);
        let tool = tool.and_then(Json::as_str).unwrap_or_default();
        let is_for_the_relay = matches!(&*tool, "wu_conexion" | "wu_pages");
        let [login, source, steps] =
            (arguments.unwrap_or(Json::NULL)).fields(["login", "source", "steps"]);
        let needs_no_tab = match &*tool {
            "wu_open" => !login.is_some_and(Json::is_truthy),
            "wu_console" => source.is_some_and(|source| source.is_str("server")),
            _ => false,
        };
        let names_an_action = |step: Json<'_>| {
            let tool = step.fields(["tool"])[0].and_then(Json::as_str);
            tool.is_some_and(|tool| tool.contains(actions::PREFIX))
        };
        let has_action = tool.starts_with(actions::PREFIX)
            || steps.is_some_and(|steps| steps.elements().any(names_an_action));
        let (method, patience, needs_actions) = match method {
            "tools/list" if link.config().is_agent() => ("tools/list", FOR_A_QUESTION, true),
            "tools/call" if has_action => ("tools/call", FOR_AN_ACTION, true),
            "tools/call" if needs_no_tab && self.requests.is_empty() => return Some(reply_to),
            // Other calls can wait in the link, unless they would overtake a choice of page.
            "tools/call"
                if is_for_the_relay || !self.requests.is_empty() || is_tab_awaited(false, link) =>
            {
                ("tools/call", FOR_A_QUESTION, false)
            }
            _ => return Some(reply_to),
        };
        if !link.is_seeking_port() && !is_tab_awaited(needs_actions, link) {
            return Some(reply_to);
        }
        let bytes: usize = self
            .requests
            .iter()
            .map(|held| held.request.params.size())
            .sum();
        if self.requests.len() >= link.config().max_calls()
            || bytes >= link.config().max_queued_bytes()
        {
            return Some(reply_to);
        }
        self.last_number += 1;
        link.start_timer(ClientTimer::Deferred(self.last_number), patience);
        let request = Request {
            reply_to,
            method,
            params: params.into_json(),
        };
        self.requests.push(Held {
            request,
            needs_actions,
            number: self.last_number,
            waits_for_port: true,
        });
        None
    }

    pub fn stop_waiting_for_port(&mut self, number: u64) {
        if let Some(held) = self.requests.iter_mut().find(|held| held.number == number) {
            held.waits_for_port = false;
        }
    }

    /// Gives back those that need wait no longer, or all.
    pub fn release(&mut self, is_all: bool, link: &mut ClientLink<'_>) -> Vec<Request> {
        let due = self.requests.extract_if(.., |held| {
            let is_port_known = !link.is_seeking_port() || !held.waits_for_port;
            let is_tab_known = link.is_seeking_port() || !is_tab_awaited(held.needs_actions, link);
            let is_released = is_all || (is_port_known && is_tab_known);
            if is_released {
                link.stop_timer(ClientTimer::Deferred(held.number));
            }
            is_released
        });
        due.map(|held| held.request).collect()
    }

    pub fn cancel(&mut self, id: Json<'_>, outbox: &mut Outbox, link: &mut ClientLink<'_>) {
        self.requests.retain(|held| {
            let is_withdrawn = outbox.withdraw(&held.request.reply_to, id);
            if is_withdrawn {
                link.stop_timer(ClientTimer::Deferred(held.number));
            }
            !is_withdrawn
        });
    }
}

fn is_tab_awaited(with_actions: bool, link: &ClientLink<'_>) -> bool {
    match link.first_tab() {
        FirstTab::Awaited(_) => true,
        FirstTab::HasYetToTellActions => with_actions,
        FirstTab::Unexpected | FirstTab::Settled => false,
    }
}
