//! The answer to `tools/list`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::actions::{ActionTools, MOST_ACTION_BYTES};
use super::catalog;
use super::handshake::{CACHE_MEMBERS, Era};
use super::rpc::RpcError;
use super::schema::ANY_TYPE;
use super::tool::{Argument, Effect, Kind, Tool};
use crate::json::{Json, quoted};
use crate::link::ClientLink;

/// No less than the built-in tools of either profile come to.
pub(super) const LONGEST_BUILT_IN_LIST: usize = 18 << 10;

/// The result's members are this, then each [`built_in`] tool, then the [`rest`].
pub(super) const OPENING: &str = r#""tools":["#;

pub(super) fn built_in(is_agent: bool, index: usize) -> Option<String> {
    let tool = describe(catalog::tools(is_agent).nth(index)?, is_agent);
    Some([if index == 0 { "" } else { "," }, &tool].concat())
}

/// The list always comes whole, so no cursor is one of ours.
pub(super) fn check_cursor(params: Json<'_>) -> Result<(), RpcError> {
    match params.fields(["cursor"]) {
        [Some(cursor)] if !cursor.is_null() && !cursor.is_str("") => Err(RpcError::invalid_params(
            "this server gave no such cursor; ask without one",
        )),
        _ => Ok(()),
    }
}

pub(super) fn rest(era: Era, actions: &mut ActionTools, link: &ClientLink<'_>) -> String {
    let mut out = String::new();
    for action in actions.visible(era, link) {
        if out.len() > MOST_ACTION_BYTES {
            break;
        }
        action.describe(era, &mut out);
    }
    out + "]"
        + if era == Era::Stateless {
            CACHE_MEMBERS
        } else {
            ""
        }
}

fn describe(tool: &Tool, is_agent: bool) -> String {
    let properties: Vec<String> = tool
        .arguments(is_agent)
        .map(|argument| property(argument, is_agent))
        .collect();
    let required = tool
        .arguments(is_agent)
        .filter(|argument| argument.is_required);
    let required: Vec<String> = required.map(|argument| quoted(argument.name)).collect();
    let required = match required.is_empty() {
        true => String::new(),
        false => format!(r#","required":[{}]"#, required.join(",")),
    };
    let (title, reads) = (quoted(tool.title), tool.effect == Effect::Reads);
    // The agent profile's list is in every conversation, so it leaves out what MCP assumes anyway.
    let annotations = match (is_agent, reads) {
        (true, true) => r#""readOnlyHint":true,"openWorldHint":false"#.into(),
        (true, false) => r#""readOnlyHint":false"#.into(),
        (false, _) => format!(
            r#""title":{title},"readOnlyHint":{reads},"destructiveHint":{changes},"openWorldHint":{changes}"#,
            changes = !reads
        ),
    };
    format!(
        r#"{{"name":"wu_{}","title":{title},"description":{},"inputSchema":{{"type":"object","properties":{{{}}}{required}}},"annotations":{{{annotations}}}}}"#,
        tool.command,
        quoted(tool.description),
        properties.join(","),
    )
}

fn property(argument: &Argument, is_agent: bool) -> String {
    let schema = match argument.kind {
        Kind::Text => r#""type":"string""#.into(),
        Kind::Name | Kind::StorePath if is_agent => r#""type":"string""#.into(),
        Kind::Name | Kind::StorePath => r#""type":"string","minLength":1"#.into(),
        Kind::EventName => r#""type":"string","minLength":1,"maxLength":200"#.into(),
        Kind::Choice(words) => choice_of(words),
        Kind::Integer(least, most) => {
            format!(r#""type":"integer","minimum":{least},"maximum":{most}"#)
        }
        Kind::Fraction => r#""type":"number","minimum":0,"maximum":1"#.into(),
        Kind::Number => r#""type":"number""#.into(),
        Kind::ChoiceList(words) => {
            format!(r#""type":"array","items":{{{}}}"#, choice_of(words))
        }
        Kind::Bool => r#""type":"boolean""#.into(),
        Kind::Object => r#""type":"object","additionalProperties":true"#.into(),
        Kind::TextList => r#""type":"array","items":{"type":"string"}"#.into(),
        Kind::Fields => concat!(
            r#""type":"array","items":{"type":"object","properties":{"selector":{"type":"string"},"#,
            r#""value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},"#,
            r#"{"type":"array","items":{"type":"string"}}]}},"required":["selector","value"]}"#
        ).into(),
        Kind::Files => {
            let keys = ["path", "name", "mimeType", "text", "base64"];
            let keys = keys.map(|key| format!(r#""{key}":{{"type":"string"}}"#)).join(",");
            format!(r#""type":"array","items":{{"type":"object","properties":{{{keys}}}}}"#)
        }
        Kind::Any | Kind::ValueAt(_) => String::from(ANY_TYPE),
    };
    format!(
        r#""{}":{{{schema},"description":{}}}"#,
        argument.name,
        quoted(argument.description)
    )
}

fn choice_of(words: &[&str]) -> String {
    format!(r#""type":"string","enum":["{}"]"#, words.join(r#"",""#))
}
