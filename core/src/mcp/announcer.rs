//! Telling a client that its tools have changed.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::outbox::{Asker, Outbox};
use super::rpc::{self, RpcError};
use crate::json::Json;
use crate::link::Face;

const MOST_SUBSCRIPTIONS: usize = 64;
const LIST_CHANGED: &str = "notifications/tools/list_changed";

pub(super) struct Announcer {
    /// A client of the handshake era is told without asking.
    is_pushing: bool,
    /// The id of each open `subscriptions/listen` that asked for tool changes.
    subscriptions: Vec<String>,
    /// Stands for the actions that the client was last told of.
    announced: u64,
    /// Set when the client is far behind: an announcement that it has yet to read covers later changes.
    has_unread: bool,
}

impl Announcer {
    pub fn new(link: &Face<'_>) -> Self {
        Self {
            is_pushing: false,
            subscriptions: Vec::new(),
            announced: actions_fingerprint(link),
            has_unread: false,
        }
    }

    pub fn start_pushing(&mut self) {
        self.is_pushing = true;
    }

    pub fn subscribe(
        &mut self,
        asker: &Asker,
        params: Json<'_>,
        outbox: &mut Outbox,
    ) -> Result<(), RpcError> {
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
        outbox.notify("notifications/subscriptions/acknowledged", &params);
        outbox.leave_unanswered(asker.batch);
        self.subscriptions
            .extend(wants_tools.then(|| asker.id.clone()));
        Ok(())
    }

    pub fn cancel(&mut self, id: Json<'_>) {
        self.subscriptions
            .retain(|listen| !rpc::is_same_id(listen, id));
    }

    pub fn stop(&mut self) {
        self.is_pushing = false;
        self.subscriptions.clear();
    }

    pub fn note_output_read(&mut self) {
        self.has_unread = false;
    }

    pub fn announce_any_change(&mut self, outbox: &mut Outbox, link: &Face<'_>) {
        let actions = actions_fingerprint(link);
        let has_changed = mem::replace(&mut self.announced, actions) != actions;
        if !has_changed || !link.config().is_agent() || self.has_unread {
            return;
        }
        if self.is_pushing {
            outbox.notify(LIST_CHANGED, "{}");
        }
        for listen in &self.subscriptions {
            outbox.notify(LIST_CHANGED, &format!("{{{}}}", subscription_meta(listen)));
        }
        self.has_unread = !outbox.has_room_to_spare();
    }
}

fn subscription_meta(id: &str) -> String {
    format!(r#""_meta":{{"io.modelcontextprotocol/subscriptionId":{id}}}"#)
}

/// Two tabs with the same actions give the same list as one.
fn actions_fingerprint(link: &Face<'_>) -> u64 {
    let mut lists: Vec<u64> = link.actions().map(|actions| actions.fingerprint).collect();
    lists.dedup();
    lists
        .into_iter()
        .fold(0, |all, list| all.rotate_left(1) ^ list)
}
