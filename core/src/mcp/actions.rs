//! A page's actions as `app_*` tools.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::arguments::Checked;
use super::handshake::Era;
use super::schema::{self, InputSchema, WorkBudget};
use super::tool::PAGE;
use crate::json::{Json, quoted};
use crate::link::{Actions, Bridge, ClientLink};
use crate::text::{fingerprint, is_plain, is_plain_name, prefix};

pub(super) const PREFIX: &str = "app_";
/// With the prefix, the 40 characters that every host accepts.
const LONGEST_NAME: usize = 36;
const HASH_DIGITS: usize = 6;
const MOST_ACTIONS: usize = 2048;
const LONGEST_DESCRIPTION: usize = 4000;
const LONGEST_TITLE: usize = 200;
/// For the actions' descriptions together. The rest still run through `wu_execute_action`.
pub(super) const MOST_ACTION_BYTES: usize = 4 << 20;
const PAGE_PROPERTY: &str = r#""page":{"type":"string","description":"Tab id"}"#;

/// Each page's list as tools, by its fingerprint. A list is read once, when it is first needed.
#[derive(Default)]
pub(super) struct ActionTools(BTreeMap<u64, Vec<Action>>);

pub(super) struct Action {
    /// The tool's name after the prefix.
    suffix: String,
    /// As a JSON string.
    name: String,
    /// Its entry in `tools/list`, parted where the schema's properties begin.
    description: Option<[String; 2]>,
    /// Whether each parameter admits null, and a string.
    parameters: BTreeMap<String, [bool; 2]>,
}

impl ActionTools {
    pub fn forget_outdated(&mut self, link: &ClientLink<'_>) {
        (self.0).retain(|known, _| link.actions(true).any(|list| list.fingerprint == *known));
    }

    fn read_lists(&mut self, link: &ClientLink<'_>) {
        for list in link.actions(true).filter(|_| link.config().is_agent()) {
            self.0
                .entry(list.fingerprint)
                .or_insert_with(|| read_list(list));
        }
    }

    fn of(&self, list: Option<&Actions>) -> &[Action] {
        let known = list.and_then(|list| self.0.get(&list.fingerprint));
        known.map_or(&[], Vec::as_slice)
    }

    /// Where two would be one tool, the first is. A stateless client's list must not depend on its
    /// choice of page, which another request made.
    pub fn visible(&mut self, era: Era, link: &ClientLink<'_>) -> Vec<&Action> {
        self.read_lists(link);
        let mut taken = BTreeSet::new();
        let all = link
            .actions(era == Era::Stateless)
            .flat_map(|list| self.of(Some(list)));
        all.filter(|action| taken.insert(&action.suffix))
            .take(MOST_ACTIONS)
            .collect()
    }

    /// The call of `execute_action` for a tool, or the text of a tool error. Nothing for no tool.
    pub fn check(
        &mut self,
        suffix: &str,
        arguments: Json<'_>,
        era: Era,
        link: &ClientLink<'_>,
    ) -> Option<Result<Checked, String>> {
        self.read_lists(link);
        let find = |list| self.of(list).iter().find(|action| action.suffix == suffix);
        let on_page = |id: &str| link.actions_by_page().find(|(page, _)| *page == id);
        let [given] = arguments.fields([PAGE.name]);
        let given = given.and_then(Json::as_str);
        let given = given.as_deref().map(str::trim).filter(|id| !id.is_empty());
        // In the handshake era an action with an open schema has always been given its `page`.
        let is_for_us = |id: &&str| era == Era::Stateless || on_page(id).is_some();
        let named = given.filter(is_for_us);
        let listed = link
            .actions(era == Era::Stateless || named.is_some())
            .find_map(|list| find(Some(list)))?;
        let named = named.filter(|_| !listed.has_own_page());
        let action = match named.or(link.choice()).and_then(on_page) {
            Some((id, list @ Some(_))) => find(list).ok_or(id),
            // A page that has told of none yet may be about to, and answers for itself.
            _ => Ok(listed),
        };
        Some(match action {
            Ok(action) => Ok(Checked {
                params: action.command_params(
                    arguments,
                    named.is_some() || era == Era::Stateless && !listed.has_own_page(),
                ),
                page: named.map(Into::into),
                needs: Bridge::Stock,
            }),
            Err(id) => {
                let having = link
                    .actions_by_page()
                    .filter(|(_, list)| find(*list).is_some());
                let having: Vec<&str> = having.map(|(id, _)| id).collect();
                let remedy = if listed.has_own_page() {
                    "Call wu_pages with `select`"
                } else {
                    "Set `page`"
                };
                Err(format!(
                    "Page {id} has no such action, so nothing ran. {remedy} to one that has: {}.",
                    having.join(", ")
                ))
            }
        })
    }
}

fn read_list(list: &Actions) -> Vec<Action> {
    let (mut budget, mut room) = (WorkBudget::default(), Some(MOST_ACTION_BYTES));
    let entries = Json::checked_before(&list.list).elements();
    let mut taken = BTreeSet::new();
    let read = entries.filter_map(|entry| {
        let [name, parameters] = entry.fields(["name", "parameters"]);
        let name = name.filter(|name| name.is_truthy())?;
        let suffix = suffix_for(name.as_str()?);
        taken.insert(suffix.clone()).then_some(())?;
        let schema = schema::acceptable(parameters.unwrap_or(Json::NULL), &mut budget);
        let description = room.map(|_| describe(entry, name, &suffix, &schema));
        let size = description.iter().flatten().map(String::len).sum();
        room = room.and_then(|room| room.checked_sub(size));
        let [properties] = Json::checked_before(&schema.schema).fields(["properties"]);
        let mut admitted: BTreeMap<String, [bool; 2]> =
            (properties.unwrap_or(Json::NULL).members())
                .map(|(name, schema)| {
                    (
                        name.into(),
                        ["null", "string"].map(|kind| schema::admits(schema, kind)),
                    )
                })
                .collect();
        // Even where its schema was too large to be listed.
        let [declared] = parameters.unwrap_or(Json::NULL).fields(["properties"]);
        if declared.is_some_and(|declared| declared.fields([PAGE.name])[0].is_some()) {
            admitted.entry(PAGE.name.into()).or_insert([true; 2]);
        }
        Some(Action {
            suffix: suffix.into(),
            name: name.text().into(),
            description,
            parameters: admitted,
        })
    });
    read.take(MOST_ACTIONS).collect()
}

/// It depends on the name alone, so no other action, tab or reload can change it.
fn suffix_for(name: Cow<'_, str>) -> Cow<'_, str> {
    if is_plain_name(&name, LONGEST_NAME) {
        return name;
    }
    let readable = name.chars().map(|c| if is_plain(c) { c } else { '_' });
    let readable: String = readable.take(LONGEST_NAME - HASH_DIGITS - 1).collect();
    format!(
        "{readable}_{:06x}",
        fingerprint(&name) >> (64 - 4 * HASH_DIGITS)
    )
    .into()
}

fn describe(entry: Json<'_>, name: Json<'_>, suffix: &str, schema: &InputSchema) -> [String; 2] {
    let [description, annotations] = entry.fields(["description", "annotations"]);
    let annotations = annotations.unwrap_or(Json::NULL);
    let [title, read_only] = annotations.fields(["title", "readOnlyHint"]);
    let title = title
        .and_then(Json::as_str)
        .or(name.as_str())
        .unwrap_or_default();
    let title = prefix(&title, LONGEST_TITLE);
    let description = description
        .and_then(Json::as_str)
        .filter(|text| !text.trim().is_empty());
    let description =
        description.unwrap_or_else(|| format!("Runs the app's action {title}.").into());
    let InputSchema { schema, remark } = schema;
    let description = [&*description, remark]
        .map(|part| prefix(part, LONGEST_DESCRIPTION))
        .concat();

    let mut hints = format!(
        r#""readOnlyHint":{}"#,
        read_only.and_then(Json::as_bool) == Some(true)
    );
    let names = ["destructiveHint", "idempotentHint", "openWorldHint"];
    for (name, value) in names.into_iter().zip(annotations.fields(names)) {
        hints.extend(
            value
                .and_then(Json::as_bool)
                .map(|value| format!(r#","{name}":{value}"#)),
        );
    }
    let (title, description) = (quoted(title), quoted(&description));
    let (opening, rest) = schema.split_at(schema::OPENING.len());
    [
        format!(
            r#",{{"name":"{PREFIX}{suffix}","title":{title},"description":{description},"inputSchema":{opening}"#
        ),
        format!(r#"{rest},"annotations":{{"title":{title},{hints}}}}}"#),
    ]
}

impl Action {
    fn has_own_page(&self) -> bool {
        self.parameters.contains_key(PAGE.name)
    }

    /// Appends a comma and its entry.
    pub fn describe(&self, era: Era, out: &mut String) {
        if let Some([before, after]) = &self.description {
            out.push_str(before);
            if era == Era::Stateless && !self.has_own_page() {
                out.extend([PAGE_PROPERTY, if after.starts_with('}') { "" } else { "," }]);
            }
            out.push_str(after);
        }
    }

    /// The parameters of `execute_action`. Validating them is the page's job.
    fn command_params(&self, arguments: Json<'_>, is_page_ours: bool) -> String {
        let is_ours = |key: &str, value: Json<'_>| {
            is_page_ours && key == PAGE.name && (value.is_string() || value.is_null())
        };
        let arguments = arguments
            .members()
            .filter(|(key, value)| !is_ours(key, *value));
        let eased = arguments.filter_map(|(key, value)| {
            let value = ease(
                value,
                self.parameters.get(&*key).copied().unwrap_or([true; 2]),
            )?;
            Some(format!("{}:{value}", quoted(&key)))
        });
        let eased: Vec<String> = eased.collect();
        format!(
            r#"{{"action":{},"params":{{{}}}}}"#,
            self.name,
            eased.join(",")
        )
    }
}

/// Reads a value that a host sent as a string, and drops a null that stands for "absent".
fn ease(value: Json<'_>, [admits_null, admits_string]: [bool; 2]) -> Option<Cow<'_, str>> {
    if value.is_null() && !admits_null {
        return None;
    }
    let text = value.as_str().filter(|_| !admits_string);
    let inside = text.filter(|text| Json::parse(text).is_some_and(|inside| !inside.is_string()));
    Some(inside.unwrap_or(value.text().into()))
}
