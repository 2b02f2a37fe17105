//! Which page a client's call goes to, or why it goes to none. It only reads.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::absence::Absence;
use super::pages::{Page, PageInfo, Pages};
use super::port::Port;
use crate::json::quoted;
use crate::text::prefix;
use crate::{CallError, Config, ErrorKind};

#[derive(Clone, Copy)]
pub(crate) struct Router<'a> {
    pages: &'a Pages,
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
    pub(super) fn new(pages: &'a Pages, port: &'a Port, config: &'a Config) -> Self {
        Self {
            pages,
            port,
            config,
        }
    }

    pub(super) fn route(self, choice: Option<&str>) -> Result<Route, CallError> {
        if self.port.is_closed() {
            return Err(CallError::closed(false));
        }
        let all = self.pages.all();
        // Choosing among the pages known so far would be a guess.
        if self.port.is_seeking() || all.iter().any(Page::has_yet_to_introduce_itself) {
            return Ok(Route::Wait);
        }
        if let Some(page) = choice.and_then(|id| self.pages.with_id(id)) {
            return Ok(page
                .seat()
                .map_or(Route::Wait, |seat| Route::To(seat.number)));
        }
        let Some((_, first)) = self.pages.seated().next() else {
            let may_come = !all.is_empty();
            return may_come
                .then_some(Route::Wait)
                .ok_or_else(|| self.no_page());
        };
        match choice {
            // A classic client has no tool with which to choose.
            _ if !self.config.is_agent() => Ok(Route::To(first.number)),
            Some(id) => {
                Err(self.choice_error(&format!("The page that you were using, {id}, has left.")))
            }
            None if all.len() == 1 => Ok(Route::To(first.number)),
            // Another page is away, and whether it returns decides if there is a choice to make.
            None if self.pages.seated().count() == 1 => Ok(Route::Wait),
            None => Err(self.choice_error("Several pages are connected, and none is selected.")),
        }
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
        let absence = self.pages.absence().explain(self.config.is_agent());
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
            let router = Router::new(pages, &port, cx.config());
            [None, Some("a"), Some("b")].map(|choice| router.route(choice).map_err(|e| e.kind()))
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
