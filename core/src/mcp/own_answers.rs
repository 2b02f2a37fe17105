//! The tools that the relay answers by itself, from what it knows of its port and its pages.

use alloc::string::ToString;

use super::arguments::Checked;
use super::envelope::Envelope;
use crate::json::{Array, IntoJson, Json, flag, object};
use crate::link::{ClientLink, PageInfo};

pub(super) fn connection(link: &ClientLink<'_>) -> Envelope<'static> {
    let connection = object! {
        "puerto": u64::from(link.port_number()),
        "host": link.config().host(),
        "requiere_token": link.config().requires_token(),
        "app_conectada": link.check_connected().is_ok(),
    };
    Envelope::success(connection.into_text())
}

pub(super) fn pages(checked: &Checked<'_>, link: &mut ClientLink<'_>) -> Envelope<'static> {
    let id = checked.params.get("select").and_then(Json::as_str);
    if let Some(Err(error)) = id.map(|id| link.select_page(&id)) {
        return Envelope::failure(error.to_string());
    }
    let describe = |page: PageInfo| {
        object! {
            "id": page.id,
            "url": page.url,
            "title": page.title,
            "selected": page.selected,
            "opened"?: flag(page.opened),
        }
    };
    let pages = link.pages().into_iter().map(describe);
    Envelope::success(object! { "pages": Array(pages) }.into_text())
}
