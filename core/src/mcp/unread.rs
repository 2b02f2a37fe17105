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

/// Tells the page how much of a result the client gets at once.
pub(super) fn allow(tool: &Tool, checked: &mut Checked<'_>, config: &Config) {
    if may_stop_early(tool, config) {
        (checked.params).push("$enough", config.result_budget().into_json());
    }
}

pub(super) fn may_stop_early(tool: &Tool, config: &Config) -> bool {
    config.is_agent() && tool.command == "snapshot"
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
