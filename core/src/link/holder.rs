//! What the port's holder does for the relays that join it: it tells them of its pages, and passes
//! their calls on. It never makes a call wait; each peer decides that by its own settings.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::time::Duration;

use super::Link;
use super::calls::Caller;
use super::command::{Bridge, Command};
use super::frame::{PageResult, Progress, call_id};
use super::liveness::{HEARTBEAT, Watch};
use super::pages::{Page, Seat};
use super::sockets::{Close, Stage};
use crate::config::LONGEST_TIMEOUT;
use crate::json::{Json, Scanner, quoted};
use crate::{CallError, CallId, ErrorKind, EventKind, SocketId};

/// The feature by which a peer names the version of these frames.
pub(super) const PEER_PROTOCOL: &str = "peer/1";
const MOST_PEERS: usize = 128;

/// The causes that cross to a peer. It reads any other as a dropped link.
pub(super) const CAUSES: [(&str, ErrorKind); 4] = [
    ("frozen", ErrorKind::PageFrozen),
    ("busy", ErrorKind::Busy),
    ("too_large", ErrorKind::TooLarge),
    ("timeout", ErrorKind::Timeout),
];

fn is_peer(stage: &Stage) -> bool {
    matches!(stage, Stage::Peer(_))
}

impl Link {
    pub(super) fn admit_peer(&mut self, id: SocketId, frame: Json<'_>, proof: String) {
        let [features] = frame.fields(["features"]);
        if !features.is_some_and(|list| list.elements().any(|item| item.is_str(PEER_PROTOCOL))) {
            return self.close(id, Close::BAD_LOGIN);
        }
        if self.sockets_where(is_peer).len() >= MOST_PEERS {
            return self.close(id, Close::NO_PLACE);
        }
        self.enter(id, Stage::Peer(BTreeMap::new()), HEARTBEAT);
        self.send_v2_welcome(id, Some(&proof), None);
        let report = self.pages.iter().flat_map(|page| match page.seat() {
            Some(_) => [self.page_frame(page), actions_frame(page)],
            None => [Some(away_frame(page)), None],
        });
        for frame in report.flatten().collect::<Vec<_>>() {
            self.send_text(id, frame);
        }
        self.send_text(id, self.absence_frame());
        self.send_text(id, r#"{"type":"ready"}"#.into());
        self.report(
            EventKind::PeerJoined,
            format_args!("Another relay joined this one"),
        );
    }

    pub(super) fn part_from_peer(&mut self, calls: BTreeMap<CallId, CallId>) {
        calls.into_values().for_each(|call| self.cancel(call));
        self.report(
            EventKind::PeerLeft,
            format_args!("A relay that had joined this one left"),
        );
    }

    fn calls_of(&mut self, peer: SocketId) -> Option<&mut BTreeMap<CallId, CallId>> {
        match &mut self.sockets.get_mut(&peer)?.stage {
            Stage::Peer(calls) => Some(calls),
            _ => None,
        }
    }

    pub(super) fn handle_peer_text(&mut self, peer: SocketId, text: &str) {
        let mut scanner = Scanner::new(text);
        let fields = scanner.fields(["type", "id", "seat", "timeout", "command", "params"]);
        let Some([Some(kind), id, seat, timeout, name, params]) = fields else {
            return;
        };
        let Some(their_id) = call_id(id).filter(|_| scanner.at_end()) else {
            return;
        };
        if kind.is_str("cancel") {
            if let Some(call) = self
                .calls_of(peer)
                .and_then(|calls| calls.remove(&their_id))
            {
                self.cancel(call);
            }
        } else if kind.is_str("call")
            && let Some(name) = name.and_then(Json::as_str)
            && let Some(params) = params.filter(|params| params.is_object())
            && let [Some(seat), Some(ms)] = [seat, timeout].map(|field| field?.as_unsigned())
        {
            // A wait adds its own time to the longest setting.
            let timeout = Duration::from_millis(ms).min(LONGEST_TIMEOUT * 2);
            let command = Command::verbatim(&name, params.text(), timeout);
            self.pass_call_on(peer, their_id, seat, &command);
        }
    }

    fn pass_call_on(&mut self, peer: SocketId, their_id: CallId, seat: u64, command: &Command<'_>) {
        let limit = self.config.max_calls;
        let Some(calls) = self
            .calls_of(peer)
            .filter(|calls| !calls.contains_key(&their_id))
        else {
            return;
        };
        if calls.len() >= limit {
            return self.fail_peer_call(peer, their_id, &CallError::too_many_calls(limit));
        }
        let Some(page) = self.page_index(seat) else {
            return self.send_text(
                peer,
                format!(r#"{{"type":"unsent","id":"{}"}}"#, their_id.0),
            );
        };
        match self.start_peer_call(Caller::Peer(peer, their_id), page, command) {
            Ok(call) => {
                _ = self
                    .calls_of(peer)
                    .map(|calls| calls.insert(their_id, call))
            }
            Err(error) => self.fail_peer_call(peer, their_id, &error),
        }
    }

    pub(super) fn pass_reply_to_peer(
        &mut self,
        peer: SocketId,
        their_id: CallId,
        reply: Result<PageResult<'_>, Json<'_>>,
    ) {
        if !self.has_room(peer) {
            return self.fail_peer_call(peer, their_id, &CallError::result_dropped());
        }
        let (key, value) = match reply {
            Ok(result) => (r#"","result":"#, result.json),
            Err(error) => (r#"","error":"#, error),
        };
        let frame = [
            r#"{"id":""#,
            &their_id.0.to_string(),
            key,
            value.text(),
            "}",
        ]
        .concat();
        self.finish_peer_call(peer, their_id, frame);
    }

    pub(super) fn fail_peer_call(&mut self, peer: SocketId, their_id: CallId, error: &CallError) {
        self.finish_peer_call(peer, their_id, failed_frame(their_id, error));
    }

    fn finish_peer_call(&mut self, peer: SocketId, their_id: CallId, frame: String) {
        if let Some(calls) = self.calls_of(peer) {
            calls.remove(&their_id);
            self.send_text(peer, frame);
        }
    }

    pub(super) fn pass_progress_to_peer(
        &mut self,
        peer: SocketId,
        id: CallId,
        progress: &Progress<'_>,
    ) {
        if self.has_room(peer) {
            let frame = format!(
                r#"{{"type":"progress","id":"{}",{}}}"#,
                id.0,
                progress.to_members()
            );
            self.send_text(peer, frame);
        }
    }

    fn tell_peers(&mut self, frame: impl Fn(&Self) -> Option<String>) {
        for peer in self.sockets_where(is_peer) {
            if let Some(frame) = frame(self) {
                self.send_text(peer, frame);
            }
        }
    }

    pub(super) fn tell_peers_of_page(&mut self, number: u64) {
        self.tell_peers(|link| link.page_frame(&link.pages[link.page_index(number)?]));
    }

    pub(super) fn tell_peers_of_actions(&mut self, number: u64) {
        self.tell_peers(|link| actions_frame(&link.pages[link.page_index(number)?]));
    }

    pub(super) fn tell_peers_page_left(&mut self, number: u64, may_return: bool) {
        self.tell_peers(|_| {
            Some(format!(
                r#"{{"type":"left","seat":{number},"mayReturn":{may_return}}}"#
            ))
        });
    }

    pub(super) fn tell_peers_of_absence(&mut self) {
        self.tell_peers(|link| Some(link.absence_frame()));
    }

    fn absence_frame(&self) -> String {
        format!(
            r#"{{"type":"absence","text":{}}}"#,
            quoted(&self.absence.to_string())
        )
    }

    fn page_frame(&self, page: &Page) -> Option<String> {
        let [id, origin, url, title] =
            [&page.id, &page.origin, &page.url, &page.title].map(|t| quoted(t));
        let Seat {
            number,
            bridge,
            watch,
            ..
        } = page.seat()?;
        let (frozen, only) = (*watch == Watch::Frozen, !self.config.is_agent());
        let (is_stock, agent) = (*bridge == Bridge::Stock, *bridge == Bridge::Agent);
        Some(format!(
            r#"{{"type":"page","seat":{number},"pageId":{id},"origin":{origin},"url":{url},"title":{title},"stock":{is_stock},"agent":{agent},"frozen":{frozen},"only":{only}}}"#
        ))
    }
}

fn action_list(page: &Page) -> &str {
    page.actions.as_ref().map_or("[]", |actions| &actions.list)
}

fn actions_frame(page: &Page) -> Option<String> {
    let (number, list) = (page.seat()?.number, action_list(page));
    Some(format!(
        r#"{{"type":"actions","seat":{number},"actions":{list}}}"#
    ))
}

fn away_frame(page: &Page) -> String {
    let (id, origin, list) = (quoted(&page.id), quoted(&page.origin), action_list(page));
    format!(r#"{{"type":"away","pageId":{id},"origin":{origin},"actions":{list}}}"#)
}

fn failed_frame(CallId(id): CallId, error: &CallError) -> String {
    let cause = CAUSES.iter().find(|(_, kind)| *kind == error.kind());
    format!(
        r#"{{"type":"failed","id":"{id}","cause":"{}","mayHaveRun":{},"message":{}}}"#,
        cause.map_or("disconnected", |(name, _)| name),
        error.may_have_run(),
        quoted(error.message()),
    )
}
