//! All that one client sees of the link.

use alloc::vec::Vec;

use super::Link;
use crate::link::calls::Call;
use crate::link::context::Context;
use crate::link::pages::{Actions, FirstTab, PageInfo};
use crate::link::wire::command::Command;
use crate::{CallError, CallId, ClientId, Config, FileRequest, Task};

pub(crate) struct ClientLink<'a> {
    link: &'a mut Link,
    client: ClientId,
}

impl Link {
    pub fn for_client(&mut self, client: ClientId) -> ClientLink<'_> {
        ClientLink { link: self, client }
    }

    pub fn pages(&self, client: ClientId) -> Vec<PageInfo> {
        self.router().infos(self.pages.choice(client))
    }
}

impl ClientLink<'_> {
    pub fn config(&self) -> &Config {
        self.link.cx.config()
    }

    pub fn context(&mut self) -> &mut Context {
        &mut self.link.cx
    }

    pub fn announce_output(&mut self) {
        self.link.cx.schedule(Task::Write(self.client));
    }

    pub fn start_call(&mut self, command: &Command<'_>) -> Result<CallId, CallError> {
        self.link.start_call(self.client, command)
    }

    pub fn start_read(&mut self, request: FileRequest) -> CallId {
        self.link.start_read(self.client, request)
    }

    /// Says whether the command had been sent.
    pub fn cancel(&mut self, call: CallId) -> bool {
        self.link.cancel(call).as_ref().is_some_and(Call::is_sent)
    }

    pub fn check_connected(&self) -> Result<(), CallError> {
        self.link.router().check_connected()
    }

    pub fn pages(&self) -> Vec<PageInfo> {
        self.link.pages(self.client)
    }

    pub fn choice(&self) -> Option<&str> {
        self.link.pages.choice(self.client)
    }

    pub fn select_page(&mut self, id: &str) -> Result<(), CallError> {
        self.link.router().check_known(id)?;
        self.link
            .pages
            .choose(self.client, id.into(), &mut self.link.cx);
        Ok(())
    }

    /// Those of every page, or only of the client's own where it has one.
    pub fn actions(&self, of_all: bool) -> impl Iterator<Item = &Actions> {
        self.link.pages.actions((!of_all).then_some(self.client))
    }

    /// The id and the actions of each page that is here or expected back.
    pub fn actions_by_page(&self) -> impl Iterator<Item = (&str, Option<&Actions>)> {
        (self.link.pages.all().iter()).map(|page| (page.id.as_str(), page.actions.as_ref()))
    }

    pub fn first_tab(&self) -> FirstTab {
        match self.link.port.error() {
            Some(_) => FirstTab::Settled,
            None => self.link.pages.first_tab(),
        }
    }

    /// Whether it is still unknown who has the port, and so which pages there are.
    pub fn is_seeking_port(&self) -> bool {
        self.link.port.is_seeking()
    }

    pub fn port_number(&self) -> u16 {
        self.link.port.number()
    }

    pub fn payload_limit(&self) -> usize {
        self.link.port.payload_limit(self.config())
    }

    pub fn leave(&mut self) {
        self.link.pages.forget_client(self.client);
    }
}
