//! Telling a client that its tools have changed.

use alloc::vec::Vec;
use core::mem;

use super::outbox::{Outbox, ReplyTo};
use super::rpc::{self, RpcError};
use crate::json::{Json, JsonBuf, Members, flag, object};
use crate::link::{ClientLink, Offer};

const MOST_SUBSCRIPTIONS: usize = 64;
const LIST_CHANGED: &str = "notifications/tools/list_changed";

pub(super) struct ListChanges {
    handshake: Handshake,
    /// The id of each open `subscriptions/listen`, and whether it carries tool changes.
    subscriptions: Vec<(JsonBuf, bool)>,
    /// Stand for the tools that the client was last told of: its own page's, and every page's.
    announced: [(u64, Offer); 2],
    /// Set when the client is far behind: an announcement that it has yet to read covers later changes.
    has_unread: bool,
}

/// A client of the handshake era is told without asking, once it has said `initialized`.
#[derive(Clone, Copy, PartialEq)]
enum Handshake {
    Absent,
    Begun { has_listed: bool, has_missed: bool },
    Complete,
}

impl ListChanges {
    pub fn new(link: &ClientLink<'_>) -> Self {
        Self {
            handshake: Handshake::Absent,
            subscriptions: Vec::new(),
            announced: actions_fingerprints(link),
            has_unread: false,
        }
    }

    pub fn begin_handshake(&mut self) {
        self.handshake = Handshake::Begun {
            has_listed: false,
            has_missed: false,
        };
    }

    pub fn note_list(&mut self) {
        if let Handshake::Begun {
            has_listed,
            has_missed,
        } = &mut self.handshake
        {
            (*has_listed, *has_missed) = (true, false);
        }
    }

    pub fn complete_handshake(&mut self, outbox: &mut Outbox) {
        if let Handshake::Begun {
            has_listed,
            has_missed,
        } = self.handshake
        {
            self.handshake = Handshake::Complete;
            if has_listed && has_missed {
                outbox.notify(LIST_CHANGED, object! {});
            }
        }
    }

    pub fn subscribe(
        &mut self,
        reply_to: &ReplyTo,
        params: Json<'_>,
        outbox: &mut Outbox,
        link: &ClientLink<'_>,
    ) -> Result<(), RpcError> {
        if self.subscriptions.len() >= MOST_SUBSCRIPTIONS {
            return Err(RpcError::internal(
                "Too many subscriptions are open. Cancel one first.",
            ));
        }
        let [filter] = params.fields(["notifications"]);
        let [tools] = filter.unwrap_or(Json::NULL).fields(["toolsListChanged"]);
        let wants_tools = tools.and_then(Json::as_bool) == Some(true) && link.config().is_agent();
        let granted = object! { "toolsListChanged"?: flag(wants_tools) };
        let params = object! { "notifications": granted, ..subscription_meta(&reply_to.id) };
        outbox.notify("notifications/subscriptions/acknowledged", params);
        outbox.leave_unanswered(reply_to.batch);
        self.subscriptions.push((reply_to.id.clone(), wants_tools));
        Ok(())
    }

    pub fn cancel(&mut self, id: Json<'_>) {
        self.subscriptions
            .retain(|(listen, _)| !rpc::is_same_id(listen.as_json(), id));
    }

    /// The specification asks for the answer in one place and for the notification in another.
    pub fn stop(&mut self, outbox: &mut Outbox) {
        self.handshake = Handshake::Absent;
        for (id, _) in self.subscriptions.drain(..) {
            outbox.end_stream(id.as_json(), subscription_meta(&id));
            let params = object! { "requestId": &id, ..subscription_meta(&id) };
            outbox.notify("notifications/cancelled", params);
        }
    }

    pub fn note_output_read(&mut self) {
        self.has_unread = false;
    }

    pub fn announce_any_change(&mut self, outbox: &mut Outbox, link: &ClientLink<'_>) {
        let [own, all] = mem::replace(&mut self.announced, actions_fingerprints(link));
        if [own, all] == self.announced || !link.config().is_agent() || self.has_unread {
            return;
        }
        match &mut self.handshake {
            _ if own == self.announced[0] => {}
            Handshake::Absent => {}
            Handshake::Begun { has_missed, .. } => *has_missed = true,
            Handshake::Complete => outbox.notify(LIST_CHANGED, object! {}),
        }
        for (listen, wants_tools) in &self.subscriptions {
            if *wants_tools && all != self.announced[1] {
                outbox.notify(LIST_CHANGED, object! { ..subscription_meta(listen) });
            }
        }
        self.has_unread = !outbox.has_room_to_spare();
    }
}

fn subscription_meta(id: &JsonBuf) -> impl Members {
    object! { "_meta": object! { "io.modelcontextprotocol/subscriptionId": id } }
}

/// Two tabs with the same actions give the same list as one.
fn actions_fingerprints(link: &ClientLink<'_>) -> [(u64, Offer); 2] {
    [false, true].map(|of_all| {
        let mut lists: Vec<u64> = link.actions(of_all).map(|list| list.fingerprint).collect();
        lists.dedup();
        let actions = (lists.into_iter()).fold(0_u64, |all, list| all.rotate_left(1) ^ list);
        (actions, link.offer(of_all))
    })
}
