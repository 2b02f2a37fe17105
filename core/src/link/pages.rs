//! The pages that this relay can reach, on its own sockets or through the port's holder.

use alloc::string::String;
use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use super::Link;
use super::absence::Absence;
use super::calls::Delivery;
use super::command::Bridge;
use super::frame::Frame;
use super::liveness::Watch;
use super::seating::MOST_PAGES;
use crate::json::Json;
use crate::text::{fingerprint, prefix};
use crate::{EventKind, SocketId, Task};

const LONGEST_URL: usize = 2048;
const LONGEST_TITLE: usize = 256;

/// A connected page.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PageInfo {
    /// Lasts across reloads of the tab.
    pub id: String,
    /// Its address, redacted by the page; its origin if it has given none.
    pub url: String,
    /// Its title; empty if it has given none.
    pub title: String,
    /// Whether calls go to it by an earlier use or choice.
    pub selected: bool,
}

pub(super) struct Page {
    pub id: String,
    pub origin: String,
    pub url: String,
    pub title: String,
    /// Kept through a reload, so that the tool list does not flicker.
    pub actions: Option<Actions>,
    pub presence: Presence,
}

/// The JSON array that a page last sent.
pub(crate) struct Actions {
    pub list: String,
    pub fingerprint: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Presence {
    Here(Seat),
    AwayUntil(Duration),
}

#[derive(Clone, Copy)]
pub(super) struct Seat {
    /// Where its commands go: its own socket, or the holder's.
    pub socket: SocketId,
    /// Names this one stay: the number of its socket at the holder.
    pub number: u64,
    pub features: Features,
    pub bridge: Bridge,
    pub unasked: bool,
    pub introduced_by: Option<Duration>,
    pub watch: Watch,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Features {
    pub cancel: bool,
    pub progress: bool,
    pub ping: bool,
    pub actions: bool,
    pub agent: bool,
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
        }
    }
}

impl Actions {
    /// `None` for an empty list.
    pub(super) fn listed_in(frame: Json<'_>) -> Option<Self> {
        let [list] = frame.fields(["actions"]);
        let list = list.filter(|list| list.elements().next().is_some())?.text();
        Some(Self {
            list: list.into(),
            fingerprint: fingerprint(list),
        })
    }
}

impl Page {
    pub fn new(id: String, origin: String, presence: Presence) -> Self {
        Self {
            id,
            url: origin.clone(),
            origin,
            title: String::new(),
            actions: None,
            presence,
        }
    }

    pub fn seat(&self) -> Option<&Seat> {
        match &self.presence {
            Presence::Here(seat) => Some(seat),
            Presence::AwayUntil(_) => None,
        }
    }
}

impl Link {
    pub(super) fn seated(&self) -> impl Iterator<Item = (&Page, &Seat)> {
        self.pages
            .iter()
            .filter_map(|page| Some((page, page.seat()?)))
    }

    pub(super) fn page_index(&self, number: u64) -> Option<usize> {
        self.pages
            .iter()
            .position(|page| page.seat().is_some_and(|seat| seat.number == number))
    }

    pub(super) fn seat(&self, number: u64) -> Option<&Seat> {
        self.pages[self.page_index(number)?].seat()
    }

    pub(super) fn seat_mut(&mut self, number: u64) -> Option<&mut Seat> {
        self.pages
            .iter_mut()
            .find_map(|page| match &mut page.presence {
                Presence::Here(seat) if seat.number == number => Some(seat),
                _ => None,
            })
    }

    /// The holder lists its pages a frame at a time, and part of the list would pass for all of it.
    fn reachable(&self) -> impl Iterator<Item = &Page> {
        self.seated()
            .map(|(page, _)| page)
            .filter(|_| !self.is_seeking_port())
    }

    pub fn is_connected(&self) -> bool {
        self.reachable().next().is_some()
    }

    pub(super) fn handle_page_text<'a>(
        &mut self,
        id: SocketId,
        text: &'a str,
    ) -> Option<Delivery<'a>> {
        let features = self
            .seat(id.0)
            .map(|seat| seat.features)
            .unwrap_or_default();
        let mut delivery = None;
        match Frame::parse(text) {
            Some(Frame::Reply(call, outcome)) => delivery = self.handle_reply(id, call, outcome),
            Some(Frame::Typed(kind, frame)) => match &*kind {
                "progress" if features.progress => delivery = self.handle_progress(id, frame),
                "actions" if features.actions => self.set_actions(id.0, frame),
                "page" => self.set_location(id.0, frame),
                "auth" | "auth_hello" => self.handle_late_login(id, &kind, frame),
                _ => {}
            },
            None => self.report(
                EventKind::Detail,
                format_args!("Dropped a page's malformed frame"),
            ),
        }
        self.note_script_ran(id);
        delivery
    }

    pub(super) fn add_page(&mut self, id: String, origin: String, seat: Seat, is_only_place: bool) {
        let mut page = Page::new(id, origin, Presence::Here(seat));
        if !seat.unasked {
            self.report_arrival(&page.id.clone(), &page.origin);
        }
        if let Some(earlier) = self.pages.iter_mut().find(|earlier| earlier.id == page.id) {
            page.actions = earlier.actions.take().filter(|_| seat.features.actions);
            *earlier = page;
        } else {
            if is_only_place {
                // With one place, whoever comes next is the page that calls were waiting for.
                self.pages.retain(|page| page.seat().is_some());
            }
            self.pages.push(page);
        }
        self.tell_peers_of_page(seat.number);
        self.note_pages_changed();
    }

    fn report_arrival(&mut self, id: &str, origin: &str) {
        self.report(
            EventKind::PageConnected,
            format_args!("Page {id} connected from {origin}"),
        );
    }

    /// Takes a page off the list without a word, and gives its id.
    pub(super) fn withdraw_page(&mut self, number: u64) -> Option<String> {
        Some(self.pages.remove(self.page_index(number)?).id)
    }

    pub(super) fn remove_page(&mut self, number: u64, may_return: bool) {
        let Some(index) = self.page_index(number) else {
            return;
        };
        let id = self.pages[index].id.clone();
        self.report(EventKind::PageLeft, format_args!("Page {id} left"));
        self.set_absence(Absence::Left);
        self.tell_peers_page_left(number, may_return);
        let grace = self.config.reload_grace();
        if may_return && !grace.is_zero() {
            self.expect_back(index, grace);
        } else {
            self.pages.remove(index);
        }
        self.note_pages_changed();
    }

    pub(super) fn expect_back(&mut self, index: usize, within: Duration) {
        self.pages[index].presence = Presence::AwayUntil(self.deadline_in(within));
        let is_away = |page: &Page| page.seat().is_none();
        if self.pages.iter().filter(|page| is_away(page)).count() > MOST_PAGES
            && let Some(oldest) = self.pages.iter().position(is_away)
        {
            self.pages.remove(oldest);
        }
    }

    pub(super) fn set_location(&mut self, number: u64, frame: Json<'_>) {
        let Some(index) = self.page_index(number) else {
            return;
        };
        let page = &mut self.pages[index];
        let [url, title] = frame.fields(["url", "title"]).map(|field| field?.as_str());
        page.url = prefix(url.as_deref().unwrap_or(&page.origin), LONGEST_URL).into();
        page.title = prefix(&title.unwrap_or_default(), LONGEST_TITLE).into();
        self.tell_peers_of_page(number);
    }

    pub(super) fn set_actions(&mut self, number: u64, frame: Json<'_>) {
        let [list] = frame.fields(["actions"]);
        let Some(index) = self
            .page_index(number)
            .filter(|_| list.is_some_and(Json::is_array))
        else {
            return;
        };
        self.pages[index].actions = Actions::listed_in(frame);
        self.tell_peers_of_actions(number);
        self.note_pages_changed();
    }

    pub(super) fn note_pages_changed(&mut self) {
        self.pages_changed = true;
        self.schedule(Task::Changed);
    }

    /// Sends on the calls that waited for a change, and says whether there was one.
    pub fn settle(&mut self) -> bool {
        if self.pages_changed {
            self.route_waiting_calls();
        }
        mem::take(&mut self.pages_changed)
    }

    pub(super) fn expire_pages(&mut self) {
        for page in mem::take(&mut self.pages) {
            let Some(page) = self.outlive(page) else {
                continue;
            };
            self.pages.push(page);
        }
    }

    fn outlive(&mut self, mut page: Page) -> Option<Page> {
        match &mut page.presence {
            Presence::AwayUntil(time) if self.is_due(*time) => {
                self.note_pages_changed();
                return None;
            }
            Presence::Here(seat) if seat.introduced_by.is_some_and(|time| self.is_due(time)) => {
                seat.introduced_by = None;
                self.report_arrival(&page.id, &page.origin);
                self.note_pages_changed();
            }
            _ => {}
        }
        Some(page)
    }

    pub(super) fn page_infos(&self, choice: Option<&str>) -> Vec<PageInfo> {
        let info = |page: &Page| PageInfo {
            id: page.id.clone(),
            url: page.url.clone(),
            title: page.title.clone(),
            selected: choice == Some(&page.id),
        };
        self.reachable().map(info).collect()
    }
}
