//! Which page or dev server a client's call goes to, or why it goes to none. It only reads.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::absence::Absence;
use super::dev_servers::DevServers;
use super::opened;
use super::pages::{Page, PageInfo, Pages};
use super::port::Port;
use super::wire::command::Command;
use crate::json::{Json, quoted};
use crate::text::prefix;
use crate::{CallError, Config, ErrorKind};

#[derive(Clone, Copy)]
pub(crate) struct Router<'a> {
    pages: &'a Pages,
    dev_servers: &'a DevServers,
    port: &'a Port,
    config: &'a Config,
}

#[derive(Debug, PartialEq)]
pub(super) enum Route {
    /// The number of a seat.
    To(u64),
    Wait,
}

impl<'a> Router<'a> {
    pub(super) fn new(
        pages: &'a Pages,
        dev_servers: &'a DevServers,
        port: &'a Port,
        config: &'a Config,
    ) -> Self {
        Self {
            pages,
            dev_servers,
            port,
            config,
        }
    }

    pub(super) fn route(
        self,
        command: &Command<'_>,
        choice: Option<&str>,
    ) -> Result<Route, CallError> {
        if self.port.is_closed() {
            return Err(CallError::closed(false));
        }
        let all = self.pages.all();
        // Choosing among the pages known so far would be a guess.
        if self.port.is_seeking() || all.iter().any(Page::has_yet_to_introduce_itself) {
            return Ok(Route::Wait);
        }
        let chosen = match choice {
            Some(id) => self.pages.with_id(id),
            None => self.opened_by(command),
        };
        if command.is_for_dev_server {
            return self.route_to_dev_server(command, chosen);
        }
        if let Some(page) = chosen {
            return Ok(page
                .seat()
                .map_or(Route::Wait, |seat| Route::To(seat.number)));
        }
        let candidates = self.candidates();
        let mut seats = candidates.clone().filter_map(Page::seat);
        let Some(first) = seats.next() else {
            let may_come = !all.is_empty();
            return may_come
                .then_some(Route::Wait)
                .ok_or_else(|| self.no_page());
        };
        match choice {
            // A classic client has no tool with which to choose.
            _ if !self.config.is_agent() => Ok(Route::To(first.number)),
            Some(id) if opened::is_opened(id) => Err(self.choice_error(&format!(
                "The page that you were using, {id}, has left.{} wu_open opens the app again.",
                self.dev_servers.troubles()
            ))),
            Some(id) => {
                Err(self.choice_error(&format!("The page that you were using, {id}, has left.")))
            }
            None if candidates.count() == 1 => Ok(Route::To(first.number)),
            // Another page is away, and whether it returns decides if there is a choice to make.
            None if seats.next().is_none() => Ok(Route::Wait),
            None => Err(self.choice_error("Several pages are connected, and none is selected.")),
        }
    }

    /// A shell is a new client at each call, and so has no choice to remember.
    fn opened_by(self, command: &Command<'_>) -> Option<&'a Page> {
        let mut all = self.pages.all().iter().filter(|_| command.is_agent);
        all.rfind(|page| opened::is_owned_by(&page.id, command.client_tag))
    }

    /// The pages for a client that has not chosen: the person's tabs, if there is one.
    fn candidates(self) -> impl Iterator<Item = &'a Page> + Clone {
        let all = self.pages.all().iter();
        let has_tab = all.clone().any(|page| !page.is_opened());
        all.filter(move |page| !has_tab || !page.is_opened())
    }

    /// The one that serves the command's `url`, or else the client's page.
    fn route_to_dev_server(
        self,
        command: &Command<'_>,
        page: Option<&Page>,
    ) -> Result<Route, CallError> {
        let servers = self.dev_servers;
        let [url, at] =
            (command.params.fields(["url", "$at"])).map(|url| url.and_then(Json::as_str));
        let mut tabs = self.candidates().filter(|page| !page.is_opened());
        let sole_tab = tabs.next().filter(|_| tabs.next().is_none());
        let origin = page.or(sole_tab).map(|page| page.origin.as_str());
        let serving = [url.as_deref(), at.as_deref(), origin]
            .into_iter()
            .find_map(|url| servers.serving(url?));
        match (serving, servers.all()) {
            (Some(server), _) | (None, [server]) => Ok(Route::To(server.number)),
            (None, []) if servers.is_holder_too_old() || self.port.error().is_some() => {
                Err(self.no_dev_server())
            }
            (None, []) => Ok(Route::Wait),
            (None, _) => {
                let remedy = match command.name {
                    "open" => "Give a `url` that starts with one of theirs",
                    _ => "Choose a page of one, with wu_pages or with wu_open and its `url`",
                };
                let urls = servers.urls();
                let message = format!("Several dev servers are running. {remedy}: {urls}");
                Err(CallError::unsent(ErrorKind::PageChoice, message))
            }
        }
    }

    pub(super) fn no_dev_server(self) -> CallError {
        let (kind, message) = match self.dev_servers.is_holder_too_old() {
            true => (
                ErrorKind::Unsupported,
                "An older wu-mcp-server holds the port, and it lets no dev server in. Update it, \
                 and restart the MCP client that runs it.",
            ),
            false => (
                ErrorKind::NoPage,
                "No dev server has logged in to the relay, and this call needs one. Start it. It must \
                 load an up-to-date wu-mcp-bridge plugin, or run beside `wu-mcp-server script`.",
            ),
        };
        (self.port.error()).unwrap_or_else(|| CallError::unsent(kind, message))
    }

    /// The tab whose login `wu_open` may copy: the client's own, or else the first.
    pub(super) fn persons_tab(self, choice: Option<&str>) -> Option<&'a str> {
        let all = self.pages.all().iter();
        let tabs = all.filter(|page| !page.is_opened() && !page.has_actions_only);
        let tab = tabs.min_by_key(|page| (choice != Some(&page.id), page.is_away()));
        tab.map(|page| page.id.as_str())
    }

    /// Why a call that may wait no longer was not sent.
    pub(super) fn failure(self) -> CallError {
        match self.is_connected() {
            true => self.choice_error("The page for this call did not come back in time."),
            false => self.no_page(),
        }
    }

    /// The holder lists its pages a frame at a time, and part of the list would pass for all of it.
    fn reachable(self) -> impl Iterator<Item = &'a Page> {
        let seated = self.pages.seated().map(|(page, _)| page);
        seated.filter(move |_| !self.port.is_seeking())
    }

    pub fn is_connected(self) -> bool {
        self.reachable().next().is_some()
    }

    pub fn check_connected(self) -> Result<(), CallError> {
        match () {
            () if self.port.is_closed() => Err(CallError::closed(false)),
            () if self.is_connected() => Ok(()),
            () => Err(self.no_page()),
        }
    }

    /// Whether a page of this id is here or expected back.
    pub(super) fn check_known(self, id: &str) -> Result<(), CallError> {
        if self.pages.with_id(id).is_some() {
            return Ok(());
        }
        self.check_connected()?;
        Err(self.choice_error(&format!("No page has the id {}.", quoted(prefix(id, 80)))))
    }

    pub(super) fn infos(self, choice: Option<&str>) -> Vec<PageInfo> {
        let info = |page: &Page| PageInfo {
            id: page.id.clone(),
            url: page.url.clone(),
            title: page.title.clone(),
            selected: choice == Some(&page.id),
            opened: page.is_opened(),
        };
        self.reachable().map(info).collect()
    }

    fn choice_error(self, problem: &str) -> CallError {
        let describe = |Page { id, title, url, .. }: &Page| {
            format!("{id} ({} at {})", quoted(title), quoted(prefix(url, 200)))
        };
        let pages: Vec<String> = self.reachable().map(describe).collect();
        let message = format!(
            "{problem} Call wu_pages with `select` set to one of these ids: {}.",
            pages.join(", ")
        );
        CallError::unsent(ErrorKind::PageChoice, message)
    }

    pub(super) fn no_page(self) -> CallError {
        if let Some(error) = self.port.error() {
            return error;
        }
        let absence = match self.config.is_agent() {
            true => self.pages.absence().explain_to_agent(self.dev_servers),
            false => self.pages.absence().to_string(),
        };
        let why = match (self.pages.hidden_origin(), self.port.holder()) {
            (Some(origin), _) => Absence::Origin(Some(origin.into())).to_string(),
            (None, Some(_)) => format!(
                "{absence} Another wu-mcp-server holds the port, so its settings decide who gets in."
            ),
            (None, None) => absence,
        };
        let url = self.config.page_url(self.port.number());
        CallError::unsent(
            ErrorKind::NoPage,
            format!("No page is connected to {url}. {why}"),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Profile;
    use crate::link::context::Context;
    use crate::link::pages::Leaving;

    #[test]
    fn a_call_never_goes_to_a_page_by_a_guess() {
        let cx = &mut Context::for_test(|config| config.profile(Profile::Agent));
        let (mut pages, port) = (Pages::with(&["a", "b"], cx), Port::new(1));
        let routes = |pages: &Pages, cx: &Context| {
            let dev_servers = DevServers::default();
            let router = Router::new(pages, &dev_servers, &port, cx.config());
            let command = Command::verbatim("status", Json::EMPTY_OBJECT, Default::default());
            [None, Some("a"), Some("b")]
                .map(|choice| router.route(&command, choice).map_err(|e| e.kind()))
        };
        let (to_b, choose) = (|| Ok(Route::To(2)), || Err(ErrorKind::PageChoice));
        assert_eq!(routes(&pages, cx), [choose(), Ok(Route::To(1)), to_b()]);
        pages.leave(1, Leaving::ToReload, cx);
        assert_eq!(
            routes(&pages, cx),
            [Ok(Route::Wait), Ok(Route::Wait), to_b()]
        );
        pages.sleep(cx);
        assert_eq!(routes(&pages, cx), [to_b(), choose(), to_b()]);
        pages.leave(2, Leaving::ForGood, cx);
        assert_eq!(routes(&pages, cx), [(); 3].map(|()| Err(ErrorKind::NoPage)));
    }
}
