//! Reads the steps of a `wu_run`. All are checked before the first one runs.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::actions::{self, ActionTools};
use super::arguments::{self, Checked};
use super::catalog::PROFILE;
use super::handshake::Era;
use super::tool::{Answerer, Effect, Tool};
use super::tool_request::ToolRequest;
use crate::json::{IntoJson, Json, object, quoted};
use crate::link::ClientLink;
use crate::text::prefix;

/// What `wu_history` tells of a step, beside the call itself.
const TOLD_KEYS: [&str; 6] = ["by", "errors", "requests", "serverErrors", "note", "failed"];
/// What `wu_history` has in place of a secret.
const REDACTED: &str = "[REDACTED]";
const LONGEST_NAME: usize = 60;

pub(super) struct FlowStep {
    pub name: String,
    pub tool: &'static Tool,
    pub checked: Checked<'static>,
}

impl FlowStep {
    /// Starts or stops the profile of `page`.
    pub fn of_profile(stops: bool, page: Option<String>) -> Option<Self> {
        let arguments = object! { "stop"?: stops.then_some(true) }.into_json();
        let checked = arguments::check(&PROFILE, arguments.as_json(), true).ok()?;
        Some(Self {
            name: PROFILE.command.into(),
            tool: &PROFILE,
            checked: Checked {
                page,
                ..checked.into_owned()
            },
        })
    }

    pub fn is_for_page(&self) -> bool {
        self.tool.answerer == Answerer::Page && !self.checked.is_for_server_log()
    }

    pub fn is_mock(&self) -> bool {
        self.tool.command == "mock"
    }

    pub fn clears_mocks(&self) -> bool {
        self.is_mock() && self.checked.is_set("clear")
    }
}

/// Gives what is wrong, if anything is.
pub(super) fn read(
    steps: Json<'_>,
    era: Era,
    actions: &mut ActionTools,
    link: &ClientLink<'_>,
) -> Result<Vec<FlowStep>, String> {
    let numbered = (1..).zip(steps.elements());
    let each = numbered.map(|(number, step): (usize, _)| {
        read_step(step, era, actions, link)
            .map_err(|problem| format!("Nothing ran, because of step {number}. {problem}"))
    });
    each.collect()
}

fn read_step(
    step: Json<'_>,
    era: Era,
    actions: &mut ActionTools,
    link: &ClientLink<'_>,
) -> Result<FlowStep, String> {
    let is_known = |key: &str| matches!(key, "tool" | "args") || TOLD_KEYS.contains(&key);
    if let Some((key, _)) = step.members().find(|(key, _)| !is_known(key)) {
        let key = quoted(prefix(&key, LONGEST_NAME));
        return Err(format!("It has the key {key}. A step is {{tool, args}}."));
    }
    let [name, arguments] = step.fields(["tool", "args"]);
    let name = name.and_then(Json::as_str);
    let name = name.ok_or("It needs `tool`, a name such as wu_click.")?;
    let name = without_host_prefix(name.trim());
    // Some hosts send every value as a string.
    let text = arguments.and_then(Json::as_str);
    let arguments = text.as_deref().and_then(Json::parse).or(arguments);
    if arguments.is_some_and(|given| !given.is_object() && !given.is_null()) {
        return Err("Its `args` must be an object.".into());
    }

    let name_json = name.into_json();
    let call = [Some(name_json.as_json()), arguments, None];
    let request = ToolRequest::read(call, era, actions, link).map_err(|_| unknown(name))?;
    if let Answerer::Flow | Answerer::HeldResults = request.tool.answerer {
        return Err(format!("{name} cannot be a step."));
    }
    if let Some(problem) = request.unknown_arguments {
        return Err(problem);
    }
    let checked = request.checked?.into_owned();
    let params = checked.params.to_json_without(None);
    if request.tool.effect != Effect::Reads && params.as_json().text().contains(REDACTED) {
        return Err(format!(
            "It has {REDACTED} in place of a secret, which is never kept. Put the real text there."
        ));
    }
    Ok(FlowStep {
        name: name.into(),
        tool: request.tool,
        checked,
    })
}

/// A host shows a model `wu_click` as `mcp__wu__wu_click` or the like.
fn without_host_prefix(name: &str) -> &str {
    let is_ours = |name: &str| name.starts_with("wu_") || name.starts_with(actions::PREFIX);
    let rest = name
        .strip_prefix("mcp__")
        .and_then(|rest| rest.split_once("__"));
    rest.map(|(_, own)| own)
        .filter(|own| is_ours(own))
        .unwrap_or(name)
}

fn unknown(name: &str) -> String {
    let remedy = match name.starts_with(actions::PREFIX) {
        true => "For an action that the page will only have later, use wu_execute_action.",
        false => "A step names a wu_* or an app_* tool.",
    };
    let name = quoted(prefix(name, LONGEST_NAME));
    format!("There is no tool {name}. {remedy}")
}
