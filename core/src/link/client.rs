//! All that one client sees of the link.

use alloc::vec::Vec;
use core::time::Duration;

use super::pages::{Actions, FirstTab, PageInfo};
use super::parts::Parts;
use super::timers::{ClientTimer, Timer};
use super::wire::command::Command;
use super::wire::hello::LONGEST_PAGE_ID;
use super::{dispatch, opened};
use crate::text::is_plain_name;
use crate::{CallError, CallId, ClientId, Config, FileRequest, Task};

pub(crate) struct ClientLink<'a> {
    parts: &'a mut Parts,
    client: ClientId,
}

/// What the pages that a client's tool list stands for can do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Offer {
    Everything,
    ActionsOnly,
    /// The relay's own page is the only one.
    OwnActionsOnly,
}

impl<'a> ClientLink<'a> {
    pub(super) fn new(parts: &'a mut Parts, client: ClientId) -> Self {
        Self { parts, client }
    }

    pub fn client(&self) -> ClientId {
        self.client
    }

    pub fn config(&self) -> &Config {
        self.parts.cx.config()
    }

    pub fn now(&self) -> Duration {
        self.parts.cx.now()
    }

    /// A random number by which a page can tell this client from others.
    pub fn draw_tag(&mut self) -> u32 {
        let [a, b, c, d, ..] = self.parts.cx.draw();
        u32::from_le_bytes([a, b, c, d])
    }

    /// Starts the timer, or moves it, to fire `delay` from now.
    pub fn start_timer(&mut self, timer: ClientTimer, delay: Duration) {
        self.parts
            .cx
            .start_timer(Timer::Client(self.client, timer), delay);
    }

    pub fn stop_timer(&mut self, timer: ClientTimer) {
        self.parts.cx.stop_timer(Timer::Client(self.client, timer));
    }

    pub fn announce_output(&mut self) {
        self.parts.cx.schedule(Task::Write(self.client));
    }

    pub fn announce_room(&mut self) {
        self.parts.cx.schedule(Task::ResumeInput(self.client));
    }

    pub fn announce_progress(&mut self, call: CallId) {
        self.parts.cx.schedule(Task::Progress(call));
    }

    pub fn start_call(&mut self, command: &Command<'_>) -> Result<CallId, CallError> {
        dispatch::start(self.parts, self.client, command)
    }

    pub fn start_read(&mut self, request: FileRequest) -> CallId {
        let Parts { calls, cx, .. } = self.parts;
        let call = calls.add_reading(self.client, request, cx);
        cx.schedule(Task::Read(call));
        call
    }

    /// Says whether the command had been sent.
    pub fn cancel(&mut self, call: CallId) -> bool {
        dispatch::cancel(self.parts, call).is_some_and(|call| call.destination().is_some())
    }

    pub fn check_connected(&self) -> Result<(), CallError> {
        self.parts.router().check_connected()
    }

    pub fn pages(&self) -> Vec<PageInfo> {
        self.parts.router().infos(self.choice())
    }

    pub fn choice(&self) -> Option<&str> {
        self.parts.pages.choice(self.client)
    }

    pub fn select_page(&mut self, id: &str) -> Result<(), CallError> {
        self.parts.router().check_known(id)?;
        self.parts
            .pages
            .choose(self.client, id.into(), &mut self.parts.cx);
        Ok(())
    }

    /// Chooses an opened page, which need not have connected yet. Says whether the id is one of those.
    pub fn adopt_page(&mut self, id: &str) -> bool {
        let is_fit = opened::is_opened(id) && is_plain_name(id, LONGEST_PAGE_ID);
        if is_fit {
            (self.parts.pages).choose(self.client, id.into(), &mut self.parts.cx);
        }
        is_fit
    }

    /// The client has closed this opened page, and so is free for another.
    pub fn give_up_page(&mut self, id: &str) {
        if self
            .choice()
            .is_some_and(|choice| opened::belongs_to(choice, id))
        {
            self.parts.pages.forget_client(self.client);
            self.parts.pages.note_change(&mut self.parts.cx);
        }
    }

    /// Whether a dev server that is logged in serves this URL.
    pub fn is_served(&self, url: &str) -> bool {
        self.parts.dev_servers.serving(url).is_some()
    }

    pub fn persons_tab(&self) -> Option<&str> {
        self.parts.router().persons_tab(self.choice())
    }

    /// Those of every page, or only of the client's own where it has one.
    pub fn actions(&self, of_all: bool) -> impl Iterator<Item = &Actions> {
        self.parts.pages.actions((!of_all).then_some(self.client))
    }

    /// For the same pages as [`actions`](Self::actions).
    pub fn offer(&self, of_all: bool) -> Offer {
        let Parts { sockets, pages, .. } = &*self.parts;
        if sockets.own().is_some() && pages.all().len() == 1 {
            Offer::OwnActionsOnly
        } else if pages.have_actions_only((!of_all).then_some(self.client)) {
            Offer::ActionsOnly
        } else {
            Offer::Everything
        }
    }

    /// The id and the actions of each page that is here or expected back.
    pub fn actions_by_page(&self) -> impl Iterator<Item = (&str, Option<&Actions>)> {
        (self.parts.pages.all().iter()).map(|page| (page.id.as_str(), page.actions.as_ref()))
    }

    pub fn first_tab(&self) -> FirstTab {
        match self.parts.pages.first_tab() {
            _ if self.parts.port.error().is_some() => FirstTab::Settled,
            FirstTab::Awaited(_) if self.choice().is_some() => FirstTab::Settled,
            first_tab => first_tab,
        }
    }

    /// Whether it is still unknown who has the port, and so which pages there are.
    pub fn is_seeking_port(&self) -> bool {
        self.parts.port.is_seeking()
    }

    pub fn port_number(&self) -> u16 {
        self.parts.port.number()
    }

    pub fn payload_limit(&self) -> usize {
        self.parts.port.payload_limit(self.config())
    }

    pub fn leave(&mut self) {
        self.parts.pages.forget_client(self.client);
        self.parts.cx.timers_mut().stop_all_of(self.client);
    }
}
