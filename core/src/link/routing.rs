//! Which page a client's call goes to.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Link;
use super::pages::{Actions, Page, PageInfo};
use crate::json::quoted;
use crate::text::prefix;
use crate::{CallError, ClientId, ErrorKind};

pub(super) enum Route {
    /// An index into the pages.
    To(usize),
    Wait,
}

impl Link {
    pub fn choice(&self, client: ClientId) -> Option<&str> {
        self.choices.get(&client).map(String::as_str)
    }

    pub(super) fn route(&self, choice: Option<&str>) -> Result<Route, CallError> {
        if self.is_closed() {
            return Err(CallError::closed(false));
        }
        let to = |index: usize| {
            self.pages[index]
                .seat()
                .map_or(Route::Wait, |_| Route::To(index))
        };
        // Choosing among the pages known so far would be a guess.
        if self.is_seeking_port() || self.seated().any(|(_, seat)| seat.introduced_by.is_some()) {
            return Ok(Route::Wait);
        }
        if let Some(index) = self.pages.iter().position(|page| choice == Some(&page.id)) {
            return Ok(to(index));
        }
        let Some(first_here) = self.pages.iter().position(|page| page.seat().is_some()) else {
            let may_come = !self.pages.is_empty();
            return if may_come {
                Ok(Route::Wait)
            } else {
                Err(self.no_page())
            };
        };
        match choice {
            // A classic client has no tool with which to choose.
            _ if !self.config.is_agent() => Ok(Route::To(first_here)),
            Some(id) => {
                Err(self.choice_error(&format!("The page that you were using, {id}, has left.")))
            }
            None if self.pages.len() == 1 => Ok(Route::To(first_here)),
            // Another page is away, and whether it returns decides if there is a choice to make.
            None if self.seated().count() == 1 => Ok(Route::Wait),
            None => Err(self.choice_error("Several pages are connected, and none is selected.")),
        }
    }

    /// Why a call that may wait no longer was not sent.
    pub(super) fn route_failure(&self) -> CallError {
        match self.is_connected() {
            true => self.choice_error("The page for this call did not come back in time."),
            false => self.no_page(),
        }
    }

    pub fn check_connected(&self) -> Result<(), CallError> {
        match () {
            () if self.is_closed() => Err(CallError::closed(false)),
            () if self.is_connected() => Ok(()),
            () => Err(self.no_page()),
        }
    }

    fn choice_error(&self, problem: &str) -> CallError {
        let describe = |page: PageInfo| {
            format!(
                "{} ({} at {})",
                page.id,
                quoted(&page.title),
                quoted(prefix(&page.url, 200))
            )
        };
        let pages: Vec<String> = self.page_infos(None).into_iter().map(describe).collect();
        let message = format!(
            "{problem} Call wu_pages with `select` set to one of these ids: {}.",
            pages.join(", ")
        );
        CallError::unsent(ErrorKind::PageChoice, message)
    }

    pub fn pages(&self, client: ClientId) -> Vec<PageInfo> {
        self.page_infos(self.choice(client))
    }

    pub fn select_page(&mut self, client: ClientId, id: &str) -> Result<(), CallError> {
        self.check_known(id)?;
        self.choose(client, id.into());
        Ok(())
    }

    /// Whether a page of this id is here or expected back.
    pub(super) fn check_known(&self, id: &str) -> Result<(), CallError> {
        if self.pages.iter().any(|page| page.id == id) {
            return Ok(());
        }
        self.check_connected()?;
        Err(self.choice_error(&format!("No page has the id {}.", quoted(prefix(id, 80)))))
    }

    pub(super) fn choose(&mut self, client: ClientId, page_id: String) {
        self.choices.insert(client, page_id);
        self.note_pages_changed();
    }

    pub fn forget_client(&mut self, client: ClientId) {
        self.choices.remove(&client);
    }

    /// The actions of the client's page; while it has none, those of every page.
    pub fn actions(&self, client: ClientId) -> impl Iterator<Item = &Actions> {
        let choice = self
            .choice(client)
            .filter(|id| self.pages.iter().any(|page| page.id == *id));
        let is_visible = move |page: &&Page| choice.is_none_or(|id| page.id == id);
        self.pages
            .iter()
            .filter(is_visible)
            .filter_map(|page| page.actions.as_ref())
    }
}
