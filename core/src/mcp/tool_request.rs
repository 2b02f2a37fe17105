//! Reads a `tools/call`: which tool it names, and whether its arguments are valid. Nothing runs here.

use alloc::string::String;

use super::actions::{self, ActionTools};
use super::arguments::{self, Checked};
use super::catalog;
use super::handshake::Era;
use super::rpc::{self, RpcError};
use super::tool::{Answerer, Tool};
use crate::json::Json;
use crate::link::ClientLink;

pub(super) struct ToolRequest<'a> {
    pub tool: &'static Tool,
    /// Or the text of a tool error.
    pub checked: Result<Checked<'a>, String>,
    /// Names those that the tool does not have.
    pub unknown_arguments: Option<String>,
    pub progress_token: Option<Json<'a>>,
}

impl<'a> ToolRequest<'a> {
    pub fn read(
        [name, arguments, progress_token]: [Option<Json<'a>>; 3],
        era: Era,
        actions: &mut ActionTools,
        link: &ClientLink<'_>,
    ) -> Result<Self, RpcError> {
        let name = name.and_then(Json::as_str);
        let name = name.ok_or_else(|| RpcError::invalid_params("name must be a string"))?;
        let arguments = arguments
            .filter(|value| !value.is_null())
            .unwrap_or(Json::EMPTY_OBJECT);
        if !arguments.is_object() {
            return Err(RpcError::invalid_params("arguments must be an object"));
        }
        let is_agent = link.config().is_agent();
        let find = |command: Option<&str>| {
            let tool = command
                .and_then(|command| catalog::tools(is_agent).find(|tool| tool.command == command));
            tool.ok_or_else(|| RpcError::unknown_tool(&name))
        };
        let progress_token = progress_token.filter(|token| rpc::is_id(*token));

        let Some(suffix) = name.strip_prefix(actions::PREFIX).filter(|_| is_agent) else {
            let tool = find(name.strip_prefix("wu_"))?;
            // A part's second block may be passed back whole, with the hint that stands by its cursor.
            let is_strict = is_agent && tool.answerer != Answerer::HeldResults;
            return Ok(Self {
                tool,
                checked: arguments::check(tool, arguments, is_agent),
                unknown_arguments: is_strict
                    .then(|| arguments::note_on_unknown(tool, arguments))
                    .flatten(),
                progress_token,
            });
        };
        let checked = match actions.check(suffix, arguments, era, link) {
            Some(checked) => checked,
            // The client may have listed the tool before its page left.
            None => match link.check_connected() {
                Err(error) => Err(error.message().into()),
                Ok(()) => return Err(RpcError::unknown_tool(&name)),
            },
        };
        Ok(Self {
            tool: find(Some("execute_action"))?,
            checked,
            unknown_arguments: None,
            progress_token,
        })
    }
}
