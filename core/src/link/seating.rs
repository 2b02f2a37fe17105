//! Who gets a place, and under which id. A page that is alive is never displaced.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use super::Link;
use super::command::Bridge;
use super::liveness::{HEARTBEAT, PROBE_PATIENCE, Watch};
use super::pages::{Features, Seat};
use super::sockets::{Close, Stage};
use crate::json::Json;
use crate::text::{fingerprint, hex, is_plain_name};
use crate::{EventKind, SocketId};

pub(super) const MOST_PAGES: usize = 8;
pub(super) const LONGEST_PAGE_ID: usize = 64;
/// How long calls hold off for a page that was let in unasked to say who it is.
const INTRODUCTION: Duration = Duration::from_millis(150);

/// What a page is told once it has a place.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Welcome {
    Unasked,
    V1,
    V2 { proof: Option<String> },
}

#[derive(Clone)]
pub(super) struct Applicant {
    wanted_id: Option<String>,
    features: Features,
    welcome: Welcome,
    /// The id that it went by while it was let in unasked.
    earlier_id: Option<String>,
    has_probed: bool,
}

impl Applicant {
    pub fn stock(welcome: Welcome) -> Self {
        let features = Features::default();
        Self {
            wanted_id: None,
            features,
            welcome,
            earlier_id: None,
            has_probed: false,
        }
    }

    pub fn v2(frame: Json<'_>, proof: Option<String>) -> Self {
        let [id, features] = frame.fields(["pageId", "features"]);
        // An id that is unfit to show still has to come out the same after a reload.
        let wanted_id =
            id.and_then(Json::as_str)
                .map(|id| match is_plain_name(&id, LONGEST_PAGE_ID) {
                    true => id.into_owned(),
                    false => format!("{:016x}", fingerprint(&id)),
                });
        Self {
            wanted_id,
            features: Features::listed(features),
            ..Self::stock(Welcome::V2 { proof })
        }
    }
}

impl Link {
    pub(super) fn apply(&mut self, id: SocketId, mut applicant: Applicant) {
        applicant.earlier_id = self.withdraw_page(id.0);
        self.enter(id, Stage::Applying(Box::new(applicant)), PROBE_PATIENCE * 2);
        self.consider_applicants();
    }

    pub(super) fn was_let_in_unasked(&self, id: SocketId) -> bool {
        match self.sockets.get(&id).map(|socket| &socket.stage) {
            Some(Stage::Applying(applicant)) => applicant.welcome == Welcome::Unasked,
            _ => self.seat(id.0).is_some_and(|seat| seat.unasked),
        }
    }

    pub(super) fn consider_applicants(&mut self) {
        if !self.is_closed() {
            for id in self.sockets_where(|stage| matches!(stage, Stage::Applying(_))) {
                self.consider(id);
            }
        }
    }

    fn consider(&mut self, id: SocketId) {
        let places = if self.config.is_agent() {
            MOST_PAGES
        } else {
            1
        };
        let is_full = self.seated().count() >= places;
        let Some(Stage::Applying(applicant)) = self.sockets.get_mut(&id).map(|s| &mut s.stage)
        else {
            return;
        };
        let before = (**applicant).clone();
        applicant.has_probed = true;
        // Only a ping tells a reloaded tab's dead socket from a duplicated tab's live one.
        let rivals: Vec<SocketId> = self
            .seated()
            .filter(|(page, _)| is_full || before.wanted_id.as_ref() == Some(&page.id))
            .map(|(_, seat)| seat.socket)
            .collect();
        if !before.has_probed {
            rivals.iter().for_each(|rival| self.probe(*rival));
        }
        if rivals.iter().any(|rival| self.is_being_probed(*rival)) {
            return;
        }
        if is_full {
            let why = "every place is taken by a page that is alive; close another tab of the app";
            self.report(
                EventKind::Refused,
                format_args!("A page was refused: {why}"),
            );
            return self.close(id, Close::NO_PLACE);
        }
        let page_id = match before.wanted_id.clone() {
            Some(wanted) if rivals.is_empty() => wanted,
            Some(_) => hex(&self.random.draw()[..4]),
            None => self.first_free_id(id),
        };
        self.admit(id, page_id, before);
    }

    /// A page with no id of its own gets the same one after a reload, and never another app's.
    fn first_free_id(&self, socket: SocketId) -> String {
        let origin = self
            .sockets
            .get(&socket)
            .map_or(0, |socket| fingerprint(&socket.origin) >> 40);
        let stem = format!("{origin:06x}-");
        let away = self
            .pages
            .iter()
            .filter(|page| page.seat().is_none() && page.id.starts_with(&stem));
        let numbered = (1..).map(|number: usize| format!("{stem}{number}"));
        let mut ids = away.map(|page| page.id.clone()).chain(numbered);
        ids.find(|id| self.seated().all(|(page, _)| page.id != *id))
            .unwrap_or_default()
    }

    fn admit(&mut self, id: SocketId, page_id: String, applicant: Applicant) {
        self.enter(id, Stage::Page, HEARTBEAT);
        match &applicant.welcome {
            Welcome::Unasked => {}
            Welcome::V1 => self.send_text(id, r#"{"type":"auth_result","success":true}"#.into()),
            Welcome::V2 { proof } => self.send_v2_welcome(id, proof.as_deref(), Some(&page_id)),
        }
        for choice in self.choices.values_mut() {
            if applicant.earlier_id.as_ref() == Some(choice) {
                choice.clone_from(&page_id);
            }
        }
        let unasked = applicant.welcome == Welcome::Unasked;
        let seat = Seat {
            socket: id,
            number: id.0,
            features: applicant.features,
            bridge: match applicant.welcome {
                Welcome::V2 { .. } if applicant.features.agent => Bridge::Agent,
                Welcome::V2 { .. } => Bridge::Early,
                _ => Bridge::Stock,
            },
            unasked,
            introduced_by: unasked.then(|| self.deadline_in(INTRODUCTION)),
            watch: Watch::Idle,
        };
        let origin = self.sockets.get(&id).map(|socket| socket.origin.clone());
        self.add_page(
            page_id,
            origin.unwrap_or_default(),
            seat,
            !self.config.is_agent(),
        );
    }

    pub(super) fn send_v2_welcome(
        &mut self,
        id: SocketId,
        proof: Option<&str>,
        page: Option<&str>,
    ) {
        let member = |key, value: Option<&str>| value.map(|value| format!(r#","{key}":"{value}""#));
        let frame = format!(
            r#"{{"type":"auth_result","success":true{},"maxPayload":{}{}}}"#,
            member("proof", proof).unwrap_or_default(),
            self.config.max_payload(),
            member("pageId", page).unwrap_or_default(),
        );
        self.send_text(id, frame);
    }
}
