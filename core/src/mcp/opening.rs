//! What passes between `wu_open` and the dev server.

use alloc::borrow::Cow;

use crate::json::{IntoJson, Json, JsonBuf, object};
use crate::link::ClientLink;
use crate::{CallError, ErrorKind};

/// The command with which the person's tab gives its login to the dev server.
pub(super) const LEND_LOGIN: &str = "lend_login";
/// The act with which a page that is open already takes a new size or URL.
pub(super) const ADJUST: &str = "adjust";

/// What follows from the dev server's result.
pub(super) enum Sequel<'a> {
    /// The parameters of [`ADJUST`].
    Adjust(Json<'a>),
    /// The page has loaded a document: the act to follow there, and the result if none answers.
    Follow(Json<'a>, Json<'a>),
    Answer(Json<'a>),
}

/// The tab to ask first, for a call that wants a login.
pub(super) fn lender<'a>(
    params: Json<'_>,
    link: &'a ClientLink<'_>,
) -> Result<Option<&'a str>, CallError> {
    let [login, close] = params.fields(["login", "close"]);
    if !login.is_some_and(Json::is_truthy) || close.is_some_and(Json::is_truthy) {
        return Ok(None);
    }
    let message = "`login` copies from the person's tab, and none is connected. Ask them to open \
                   the app, or call wu_open without it and log in there.";
    let tab = link.persons_tab().map(Some);
    tab.ok_or_else(|| CallError::unsent(ErrorKind::NoPage, message))
}

/// `lent` is the result of [`LEND_LOGIN`]. It has a ticket, and never the login itself.
pub(super) fn for_dev_server(
    params: Json<'_>,
    lent: Option<Json<'_>>,
    link: &ClientLink<'_>,
) -> JsonBuf {
    let [ticket, origin] = lent.unwrap_or(Json::NULL).fields(["ticket", "origin"]);
    // Only the dev server of that tab has the ticket, so `$at` leads there.
    let ours = object! { "$ticket"?: ticket, "$at"?: origin, "$chosen"?: link.choice() };
    object! { ..params, ..ours }.into_json()
}

/// Gives the page that the result names, and what follows. The client's choice changes with it.
pub(super) fn read<'a>(
    result: Json<'a>,
    link: &mut ClientLink<'_>,
) -> (Option<Cow<'a, str>>, Sequel<'a>) {
    let [page, closed] = result.fields(["$page", "$closed"]).map(|id| id?.as_str());
    if let Some(id) = closed {
        link.give_up_page(&id);
    }
    let page = page.filter(|id| link.adopt_page(id));
    let sequel = match result.fields(["$adjust", "$follow", "$otherwise"]) {
        [Some(params), ..] if page.is_some() && params.is_object() => Sequel::Adjust(params),
        [_, Some(act), Some(otherwise)] if page.is_some() => Sequel::Follow(act, otherwise),
        [.., otherwise] => Sequel::Answer(otherwise.unwrap_or(result)),
    };
    (page, sequel)
}
