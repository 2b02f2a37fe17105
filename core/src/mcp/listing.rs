//! The answer to `tools/list`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::actions::ListedAction;
use super::handshake::Era;
use super::rpc::RpcError;
use super::schema::{any_type, of_type};
use super::tool::{Argument, Effect, Kind, Tool};
use super::{budget, catalog};
use crate::Config;
use crate::json::{Array, Entries, IntoJson, Json, JsonBuf, object};
use crate::link::{ClientLink, Offer};

/// The array of tools: the built-in ones, then a page's actions.
pub(super) struct ToolList<'a> {
    pub built_in: BuiltIn<'a>,
    pub actions: &'a [ListedAction<'a>],
}

pub(super) enum BuiltIn<'a> {
    Written(Selection),
    /// They are left out, and their place in the buffer is noted here. There is at least one.
    Gap(&'a mut Option<usize>),
}

/// Some of a profile's built-in tools.
#[derive(Clone, Copy)]
pub(super) struct Selection {
    is_agent: bool,
    /// A bit for each, by its place in the profile's list.
    places: u64,
}

impl Selection {
    /// All that the settings do not omit.
    pub fn of(config: &Config) -> Self {
        Self::all(config.is_agent()).keeping(|command| !config.omits("wu_", command))
    }

    pub fn all(is_agent: bool) -> Self {
        let places = u64::MAX;
        Self { is_agent, places }
    }

    pub fn keeping(self, is_kept: impl Fn(&str) -> bool) -> Self {
        let tools = catalog::tools(self.is_agent).enumerate();
        let kept = tools.filter(|(_, tool)| is_kept(tool.command));
        let places = self.places & kept.map(|(place, _)| 1 << place).sum::<u64>();
        Self { places, ..self }
    }

    pub fn is_empty(self) -> bool {
        self.places == 0
    }

    /// Only one is in memory at a time.
    pub fn entries(self) -> impl Iterator<Item = Vec<u8>> {
        (0..).map_while(move |index| self.entry(index))
    }

    /// One tool, with a comma before it unless it is the first.
    pub fn entry(self, index: usize) -> Option<Vec<u8>> {
        let tools = catalog::tools(self.is_agent).enumerate();
        let mut kept = tools.filter(|(place, _)| self.places >> place & 1 == 1);
        let (_, tool) = kept.nth(index)?;
        let mut out = Vec::from_iter((index > 0).then_some(b','));
        describe(tool, self.is_agent).write(&mut out);
        Some(out)
    }
}

impl IntoJson for ToolList<'_> {
    fn write(self, out: &mut Vec<u8>) {
        out.push(b'[');
        let mut is_first = false;
        match self.built_in {
            BuiltIn::Gap(place) => *place = Some(out.len()),
            BuiltIn::Written(selection) => {
                selection.entries().for_each(|tool| out.extend(tool));
                is_first = selection.is_empty();
            }
        }
        for action in self.actions {
            out.extend((!mem::take(&mut is_first)).then_some(b','));
            action.write(out);
        }
        out.push(b']');
    }
}

/// A name that is no tool's may be a later release's, so it is a line in the log and no error.
pub(crate) fn warning_on_omitted(config: &Config) -> Option<String> {
    let is_known = |name: &str| match name.strip_prefix("wu_") {
        Some(command) => catalog::tools(true).any(|tool| tool.command == command),
        None => true,
    };
    let unknown = config.omitted().iter().position(|name| !is_known(name))?;
    Some(format!(
        "WU_MCP_OMIT: entry {} names no tool, and is ignored",
        unknown + 1
    ))
}

/// The commands of the built-in tools that a client is shown, where that is not all of them.
///
/// A stateless client's list must not depend on its choice of page, which another request made.
pub(super) fn short_list(era: Era, link: &ClientLink<'_>) -> Option<&'static [&'static str]> {
    let config = link.config();
    match (link.offer(era == Era::Stateless), config.is_agent()) {
        // A classic client is never told of a change. Nothing can take an own page's place.
        (Offer::Everything, _) | (Offer::ActionsOnly, false) => None,
        (Offer::ActionsOnly, true) => Some(&["list_actions", "execute_action", "pages", "more"]),
        (Offer::OwnActionsOnly, false) => Some(&["list_actions", "execute_action"]),
        (Offer::OwnActionsOnly, true) if budget::may_cut(config) => Some(&["more"]),
        (Offer::OwnActionsOnly, true) => Some(&[]),
    }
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

fn describe(tool: &'static Tool, is_agent: bool) -> impl IntoJson {
    let arguments = tool.arguments(is_agent);
    let required = arguments.clone().filter(|argument| argument.is_required);
    let required: Vec<&str> = required.map(|argument| argument.name).collect();
    let properties = arguments.map(move |argument| (argument.name, property(argument, is_agent)));
    let schema = object! {
        "type": "object",
        "properties": Entries(properties),
        "required"?: (!required.is_empty()).then_some(Array(required)),
    };
    // The agent profile's list is in every conversation, so it leaves out what MCP assumes anyway.
    let reads = tool.effect == Effect::Reads;
    let annotations = object! {
        "title"?: (!is_agent).then_some(tool.title),
        "readOnlyHint": reads,
        "destructiveHint"?: (!is_agent).then_some(!reads),
        "openWorldHint"?: (!is_agent || reads).then_some(!reads),
    };
    object! {
        "name": String::from("wu_") + tool.command,
        "title": tool.title,
        "description": tool.description,
        "inputSchema": schema,
        "annotations": annotations,
    }
}

fn property(argument: &Argument, is_agent: bool) -> JsonBuf {
    let schema = schema_of(argument.kind, is_agent);
    object! { ..schema.as_json(), "description": argument.description }.into_json()
}

fn schema_of(kind: Kind, is_agent: bool) -> JsonBuf {
    match kind {
        Kind::Text => of_type("string"),
        Kind::Name | Kind::StorePath if is_agent => of_type("string"),
        Kind::Name | Kind::StorePath => object! { "type": "string", "minLength": 1 }.into_json(),
        Kind::EventName => {
            object! { "type": "string", "minLength": 1, "maxLength": 200 }.into_json()
        }
        Kind::Choice(words) => {
            object! { "type": "string", "enum": Array(words.iter().copied()) }.into_json()
        }
        Kind::Integer(least, most) => between("integer", least, most),
        Kind::Fraction => between("number", 0, 1),
        Kind::Number => of_type("number"),
        Kind::ChoiceList(words) => list_of(schema_of(Kind::Choice(words), is_agent)),
        Kind::Bool => of_type("boolean"),
        Kind::Object => object! { "type": "object", "additionalProperties": true }.into_json(),
        Kind::TextList => list_of(of_type("string")),
        Kind::Fields => {
            let simple = ["string", "number", "boolean"].map(of_type).into_iter();
            let value = object! { "anyOf": Array(simple.chain([list_of(of_type("string"))])) };
            let properties = object! { "selector": of_type("string"), "value": value };
            let required = Array(["selector", "value"]);
            list_of(
                object! { "type": "object", "properties": properties, "required": required }
                    .into_json(),
            )
        }
        Kind::Files => {
            let keys = ["path", "name", "mimeType", "text", "base64"];
            let properties = Entries(keys.map(|key| (key, of_type("string"))));
            list_of(object! { "type": "object", "properties": properties }.into_json())
        }
        Kind::Steps => {
            let args = schema_of(Kind::Object, is_agent);
            let properties = object! { "tool": of_type("string"), "args": args };
            let required = Array(["tool"]);
            list_of(
                object! { "type": "object", "properties": properties, "required": required }
                    .into_json(),
            )
        }
        Kind::Any | Kind::ValueAt(_) => any_type(),
    }
}

fn between(kind: &str, least: u64, most: u64) -> JsonBuf {
    object! { "type": kind, "minimum": least, "maximum": most }.into_json()
}

fn list_of(items: JsonBuf) -> JsonBuf {
    object! { "type": "array", "items": items }.into_json()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_argument_states_its_limits() {
        for (kind, is_agent, schema) in [
            (Kind::Name, true, r#"{"type":"string"}"#),
            (Kind::Name, false, r#"{"type":"string","minLength":1}"#),
            (
                Kind::Integer(1, 3),
                true,
                r#"{"type":"integer","minimum":1,"maximum":3}"#,
            ),
            (
                Kind::ChoiceList(&["a"]),
                true,
                r#"{"type":"array","items":{"type":"string","enum":["a"]}}"#,
            ),
        ] {
            assert_eq!(schema_of(kind, is_agent).into_text(), schema);
        }
    }

    #[test]
    fn the_agent_profile_leaves_out_the_hints_that_mcp_assumes() {
        for (command, is_agent, hints) in [
            (
                "status",
                true,
                r#""readOnlyHint":true,"openWorldHint":false"#,
            ),
            ("type", true, r#""readOnlyHint":false"#),
            (
                "status",
                false,
                r#""readOnlyHint":true,"destructiveHint":false,"openWorldHint":false"#,
            ),
            (
                "type",
                false,
                r#""readOnlyHint":false,"destructiveHint":true,"openWorldHint":true"#,
            ),
        ] {
            let tool = catalog::tools(is_agent)
                .find(|tool| tool.command == command)
                .unwrap();
            let entry = describe(tool, is_agent).into_text();
            let title = if is_agent { "\"annotations\":{" } else { "\"," };
            assert!(entry.ends_with(&[title, hints, "}}"].concat()), "{entry}");
            assert_eq!(
                entry.contains(r#""required":["selector","text"]"#),
                command == "type"
            );
        }
    }

    #[test]
    fn only_an_empty_cursor_is_accepted() {
        let params = [
            "{}",
            r#"{"cursor":null}"#,
            r#"{"cursor":""}"#,
            r#"{"cursor":"a"}"#,
        ];
        let accepted = params.map(|params| check_cursor(Json::parse(params).unwrap()).is_ok());
        assert_eq!(accepted, [true, true, true, false]);
    }
}
