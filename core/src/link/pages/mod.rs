//! The pages that this relay can reach, on its own sockets or through the port's holder.

mod first_tab;
mod page;
#[cfg(test)]
mod tests;

use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

pub(crate) use self::first_tab::FirstTab;
pub use self::page::PageInfo;
pub(crate) use self::page::{Actions, Page, Seat};
use self::page::{Liveness, Presence};
use super::absence::Absence;
use super::context::Context;
use super::timers::{PageTimer, Timer};
use crate::json::Json;
use crate::text::prefix;
use crate::{ClientId, EventKind, SocketId, Task};

pub(super) const MOST_PAGES: usize = 8;
/// A holder of a later release may have more places than this one.
const MOST_COPIED_PAGES: usize = 8 * MOST_PAGES;
const LONGEST_URL: usize = 2048;
const LONGEST_TITLE: usize = 256;
/// A page dials again after 100 ms, or a second or so in a hidden tab.
const REDIAL: Duration = Duration::from_secs(2);
const INTRODUCTION: Duration = Duration::from_millis(150);
const ASK_AFTER: Duration = Duration::from_secs(1);
const FROZEN_AFTER: Duration = Duration::from_secs(5);

pub(super) struct Pages {
    /// Those that are here and those expected back, oldest first.
    all: Vec<Page>,
    /// The holder's pages that this relay's own origins exclude, by seat number.
    hidden: Vec<(u64, String)>,
    /// The id of the page that each client keeps to.
    choices: BTreeMap<ClientId, String>,
    absence: Absence,
    first_tab: FirstTab,
    /// Until the loop has said that it has the port or seeks it, or a page has come.
    may_await_first_tab_again: bool,
    last_absence: u64,
    has_changed: bool,
    news: VecDeque<News>,
}

/// The numbers are those of seats.
#[derive(Debug, PartialEq)]
pub(super) enum News {
    /// It has arrived, moved, frozen or thawed.
    Described(u64),
    Actions(u64),
    Left(u64, Leaving),
    Absence,
    /// It owes an answer and says nothing, so its script should be pinged.
    Silent(SocketId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Leaving {
    ForGood,
    ToReload,
    /// Its link broke, and it will dial again.
    Dropped,
}

impl Leaving {
    pub fn of(is_reloading: bool, is_dropped: bool) -> Self {
        match (is_reloading, is_dropped) {
            (true, _) => Self::ToReload,
            (_, true) => Self::Dropped,
            _ => Self::ForGood,
        }
    }
}

pub(super) struct Arrival {
    pub id: String,
    pub origin: String,
    pub seat: Seat,
    pub is_unasked: bool,
    pub is_only_place: bool,
}

impl Pages {
    pub fn new() -> Self {
        Self {
            all: Vec::new(),
            hidden: Vec::new(),
            choices: BTreeMap::new(),
            absence: Absence::Untried,
            first_tab: FirstTab::Unexpected,
            may_await_first_tab_again: true,
            last_absence: 0,
            has_changed: false,
            news: VecDeque::new(),
        }
    }

    pub fn poll_news(&mut self) -> Option<News> {
        self.news.pop_front()
    }

    /// Whether a call might now go elsewhere than when this was last asked.
    pub fn take_change(&mut self) -> bool {
        mem::take(&mut self.has_changed)
    }

    pub fn note_change(&mut self, cx: &mut Context) {
        self.has_changed = true;
        cx.schedule(Task::Changed);
    }

    /// The relay runs, so open tabs will soon find it. Only the first call does anything.
    pub fn start(&mut self, cx: &mut Context) {
        self.first_tab.expect(cx);
    }

    /// The loop has only now come to its port, so no tab could have found it before.
    pub fn open(&mut self, cx: &mut Context) {
        if mem::take(&mut self.may_await_first_tab_again) {
            self.first_tab = FirstTab::Unexpected;
            self.start(cx);
        }
    }

    pub fn first_tab(&self) -> FirstTab {
        self.first_tab
    }

    pub fn all(&self) -> &[Page] {
        &self.all
    }

    pub fn seated(&self) -> impl Iterator<Item = (&Page, &Seat)> {
        self.all
            .iter()
            .filter_map(|page| Some((page, page.seat()?)))
    }

    pub fn with_id(&self, id: &str) -> Option<&Page> {
        self.all.iter().find(|page| page.id == id)
    }

    pub fn at(&self, number: u64) -> Option<(&Page, &Seat)> {
        self.seated().find(|(_, seat)| seat.number == number)
    }

    fn index_of(&self, number: u64) -> Option<usize> {
        let is_there = |page: &Page| page.seat().is_some_and(|seat| seat.number == number);
        self.all.iter().position(is_there)
    }

    /// Pages and choices, for `Debug`.
    pub fn counts(&self) -> (usize, usize) {
        (self.all.len() + self.hidden.len(), self.choices.len())
    }

    pub fn arrive(&mut self, arrival: Arrival, cx: &mut Context) {
        let Arrival {
            seat, is_unasked, ..
        } = arrival;
        let presence = Presence::Here {
            seat,
            liveness: Liveness::Idle,
            has_yet_to_introduce_itself: is_unasked,
        };
        let mut page = Page::new(arrival.id, arrival.origin, presence);
        let is_opened = page.is_opened();
        page.has_actions_only = seat.features.actions_only;
        if is_unasked {
            cx.start_timer(
                Timer::Page(PageTimer::Introduction(seat.number)),
                INTRODUCTION,
            );
        } else {
            report_arrival(&page, cx);
        }
        if let Some(earlier) = self.all.iter_mut().find(|earlier| earlier.id == page.id) {
            page.actions = earlier.actions.take().filter(|_| seat.features.actions);
            earlier.stop_timers(cx);
            *earlier = page;
        } else {
            if arrival.is_only_place {
                // With one place, whoever comes next is the page that calls were waiting for.
                while let Some(away) = self.all.iter().position(Page::is_away) {
                    self.remove(away, cx);
                }
            }
            self.all.push(page);
        }
        if !is_opened {
            self.may_await_first_tab_again = false;
            self.first_tab
                .arrive(seat.features.actions || is_unasked, cx);
        }
        self.news.push_back(News::Described(seat.number));
        self.note_change(cx);
    }

    /// Takes a page off the list without a word, and gives its id.
    pub fn withdraw(&mut self, number: u64, cx: &mut Context) -> Option<String> {
        Some(self.remove(self.index_of(number)?, cx).id)
    }

    fn remove(&mut self, index: usize, cx: &mut Context) -> Page {
        self.all[index].stop_timers(cx);
        self.all.remove(index)
    }

    pub fn leave(&mut self, number: u64, how: Leaving, cx: &mut Context) {
        self.hidden.retain(|(hidden, _)| *hidden != number);
        let Some(index) = self.index_of(number) else {
            return;
        };
        cx.report(
            EventKind::PageLeft,
            format_args!("Page {} left", self.all[index].id),
        );
        self.set_absence(Absence::Left);
        self.news.push_back(News::Left(number, how));
        let grace = match how {
            Leaving::ToReload => cx.config().reload_grace(),
            Leaving::Dropped if cx.config().is_agent() => cx.config().reload_grace().min(REDIAL),
            _ => Duration::ZERO,
        };
        if !grace.is_zero() {
            self.expect_back(index, grace, cx);
        } else {
            self.remove(index, cx);
        }
        self.note_change(cx);
    }

    fn expect_back(&mut self, index: usize, within: Duration, cx: &mut Context) {
        self.last_absence += 1;
        self.all[index].stop_timers(cx);
        self.all[index].presence = Presence::Away(self.last_absence);
        cx.start_timer(Timer::Page(PageTimer::Return(self.last_absence)), within);
        if self.all.iter().filter(|page| page.is_away()).count() > MOST_PAGES
            && let Some(oldest) = self.all.iter().position(Page::is_away)
        {
            self.remove(oldest, cx);
        }
    }

    /// A page that was reloading when this relay joined. One that it knows of keeps its deadline.
    pub fn expect(&mut self, id: &str, origin: &str, actions: Json<'_>, cx: &mut Context) {
        let grace = cx.config().reload_grace();
        if self.with_id(id).is_none() && !grace.is_zero() {
            let page = Page::new(id.into(), origin.into(), Presence::Away(0));
            let actions = Actions::of(actions);
            self.all.push(Page { actions, ..page });
            self.expect_back(self.all.len() - 1, grace, cx);
            self.note_change(cx);
        }
    }

    pub fn stop_expecting(&mut self, has_ended: impl Fn(&str) -> bool, cx: &mut Context) {
        let is_lost = |page: &Page| page.is_away() && has_ended(&page.id);
        while let Some(index) = self.all.iter().position(is_lost) {
            self.remove(index, cx);
        }
    }

    /// The holder is gone, and its pages will look for the next one.
    pub fn expect_all_back(&mut self, within: Duration, cx: &mut Context) {
        self.absence = if self.all.is_empty() {
            Absence::Untried
        } else {
            Absence::Left
        };
        self.hidden.clear();
        while let Some(index) = self.all.iter().position(|page| page.seat().is_some()) {
            self.expect_back(index, within, cx);
        }
        self.note_change(cx);
    }

    pub fn clear(&mut self, cx: &mut Context) {
        self.all.drain(..).for_each(|page| page.stop_timers(cx));
        self.first_tab.settle(cx);
        self.note_change(cx);
    }

    pub fn has_room_for_a_copy(&self) -> bool {
        self.all.len() + self.hidden.len() < MOST_COPIED_PAGES
    }

    pub fn hide(&mut self, number: u64, origin: &str) {
        if self.hidden.iter().all(|(hidden, _)| *hidden != number) {
            self.hidden.push((number, origin.into()));
        }
    }

    pub fn hidden_origin(&self) -> Option<&str> {
        self.hidden.first().map(|(_, origin)| origin.as_str())
    }

    pub fn absence(&self) -> &Absence {
        &self.absence
    }

    pub fn set_absence(&mut self, why: Absence) {
        if self.absence != why {
            self.absence = why;
            self.news.push_back(News::Absence);
        }
    }

    pub fn set_location(&mut self, number: u64, url: Option<&str>, title: Option<&str>) {
        if let Some(index) = self.index_of(number) {
            let page = &mut self.all[index];
            page.url = prefix(url.unwrap_or(&page.origin), LONGEST_URL).into();
            page.title = prefix(title.unwrap_or_default(), LONGEST_TITLE).into();
            self.news.push_back(News::Described(number));
        }
    }

    pub fn set_actions(&mut self, number: u64, list: Json<'_>, cx: &mut Context) {
        if let Some(index) = self.index_of(number).filter(|_| list.is_array()) {
            self.all[index].actions = Actions::of(list);
            self.first_tab.settle(cx);
            self.news.push_back(News::Actions(number));
            self.note_change(cx);
        }
    }

    pub fn choice(&self, client: ClientId) -> Option<&str> {
        self.choices.get(&client).map(String::as_str)
    }

    pub fn choose(&mut self, client: ClientId, id: String, cx: &mut Context) {
        self.choices.insert(client, id);
        self.note_change(cx);
    }

    /// A page that was let in unasked has said who it is.
    pub fn rename_in_choices(&mut self, earlier: &str, id: &str) {
        for choice in self
            .choices
            .values_mut()
            .filter(|choice| *choice == earlier)
        {
            *choice = id.into();
        }
    }

    pub fn forget_client(&mut self, client: ClientId) {
        self.choices.remove(&client);
    }

    /// The actions of the client's page; while it has none, those of every page.
    pub fn actions(&self, client: Option<ClientId>) -> impl Iterator<Item = &Actions> {
        self.visible(client)
            .filter_map(|page| page.actions.as_ref())
    }

    /// Whether those same pages all have actions only, and there is one.
    pub fn have_actions_only(&self, client: Option<ClientId>) -> bool {
        !self.all.is_empty() && self.visible(client).all(|page| page.has_actions_only)
    }

    fn visible(&self, client: Option<ClientId>) -> impl Iterator<Item = &Page> {
        let choice = client.and_then(|client| self.choice(client));
        let choice = choice.filter(|id| self.with_id(id).is_some());
        self.all
            .iter()
            .filter(move |page| choice.is_none_or(|id| page.id == id))
    }

    fn liveness_at(&mut self, number: u64) -> Option<(&Seat, &mut Liveness)> {
        self.all
            .iter_mut()
            .find_map(|page| match &mut page.presence {
                Presence::Here { seat, liveness, .. } if seat.number == number => {
                    Some((&*seat, liveness))
                }
                _ => None,
            })
    }

    /// The page has been sent a command.
    pub fn expect_answer(&mut self, number: u64, cx: &mut Context) {
        if let Some((seat, liveness @ Liveness::Idle)) = self.liveness_at(number)
            && seat.features.ping
        {
            *liveness = Liveness::Expecting;
            cx.start_timer(Timer::Page(PageTimer::Silence(number)), ASK_AFTER);
        }
    }

    /// `false` when the page's script has sent a frame.
    pub fn set_frozen(&mut self, number: u64, is_frozen: bool) {
        let wanted = if is_frozen {
            Liveness::Frozen
        } else {
            Liveness::Idle
        };
        if let Some((_, liveness)) = self.liveness_at(number)
            && (mem::replace(liveness, wanted) == Liveness::Frozen) != is_frozen
        {
            self.news.push_back(News::Described(number));
        }
    }

    pub fn handle_timer(&mut self, timer: PageTimer, cx: &mut Context) {
        match timer {
            PageTimer::Silence(number) => return self.handle_silence(number, cx),
            PageTimer::Return(absence) => {
                (self.all)
                    .retain(|page| !matches!(page.presence, Presence::Away(n) if n == absence));
            }
            PageTimer::FirstTab => self.first_tab.settle(cx),
            PageTimer::Introduction(number) => self.end_introduction(number, cx),
        }
        self.note_change(cx);
    }

    fn handle_silence(&mut self, number: u64, cx: &mut Context) {
        match self.liveness_at(number) {
            Some((&Seat { socket, .. }, liveness @ Liveness::Expecting)) => {
                *liveness = Liveness::Asked;
                cx.start_timer(
                    Timer::Page(PageTimer::Silence(number)),
                    FROZEN_AFTER - ASK_AFTER,
                );
                self.news.push_back(News::Silent(socket));
            }
            Some((_, Liveness::Asked)) => self.set_frozen(number, true),
            // It has spoken since. To stop the timer at each frame would cost every call.
            _ => {}
        }
    }

    fn end_introduction(&mut self, number: u64, cx: &mut Context) {
        if let Some(page) = self.index_of(number).map(|index| &mut self.all[index])
            && let Presence::Here {
                has_yet_to_introduce_itself,
                ..
            } = &mut page.presence
        {
            *has_yet_to_introduce_itself = false;
            report_arrival(page, cx);
        }
    }
}

fn report_arrival(Page { id, origin, .. }: &Page, cx: &mut Context) {
    cx.report(
        EventKind::PageConnected,
        format_args!("Page {id} connected from {origin}"),
    );
}
