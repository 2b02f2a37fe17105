//! A long snapshot of which the page has read only the start. It reads the rest at `wu_more`.

use alloc::string::String;

use super::arguments::Checked;
use super::params::Params;
use super::tool::Tool;
use crate::Config;
use crate::json::{Entries, IntoJson, Json, JsonBuf};
use crate::link::Bridge;

const REST: &str = "$rest";

pub(super) struct Unread {
    page: Option<String>,
    /// The page's own name for it.
    id: JsonBuf,
    /// The page's guess.
    pub bytes: usize,
}

/// After how many characters the page may stop, since the client gets no more at once.
pub(super) fn enough_for(tool: &Tool, config: &Config) -> Option<usize> {
    (config.is_agent() && tool.command == "snapshot").then(|| config.result_budget())
}

impl Unread {
    /// Also gives the result's text up to there, which ends inside its last string.
    pub fn after(result: Json<'_>, page: Option<&str>) -> Option<(String, Self)> {
        let [rest] = result.fields([REST]);
        let [id, bytes] = rest?.fields(["id", "bytes"]);
        let unread = Self {
            page: page.map(Into::into),
            id: id?.into_json(),
            bytes: bytes?.as_unsigned()?.try_into().ok()?,
        };
        let read = Entries(result.members().filter(|(name, _)| name != REST)).into_text();
        Some((read.strip_suffix("\"}")?.into(), unread))
    }

    pub fn request(&self) -> Checked<'static> {
        Checked {
            params: Params::written([("id", self.id.clone())]),
            page: self.page.clone(),
            needs: Bridge::Agent,
        }
    }
}

/// The page's answer to a [`request`](Unread::request), from inside its first string.
pub(super) fn text_of_rest(result: Json<'_>) -> Option<&str> {
    result.text().strip_prefix(r#"{"snapshot":""#)
}
