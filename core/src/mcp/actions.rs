//! A page's actions as `app_*` tools.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::arguments::Checked;
use super::handshake::Era;
use super::params::Params;
use super::schema::{self, Admits, InputSchema, Prepared, WorkBudget};
use super::tool::PAGE;
use crate::json::{Entries, IntoJson, Json, JsonBuf, object};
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
const MOST_ACTION_BYTES: usize = 4 << 20;

/// Each page's list as tools, by its fingerprint. A list is read once, when it is first needed.
#[derive(Default)]
pub(super) struct ActionTools(BTreeMap<u64, Vec<Action>>);

struct Action {
    /// The tool's name after the prefix.
    suffix: String,
    /// A string, as the page spelled it.
    name: JsonBuf,
    /// Absent where the list has no room left for it.
    entry: Option<Entry>,
    parameters: BTreeMap<String, Admits>,
}

/// An action's entry in `tools/list`.
struct Entry {
    /// An object with its `name`, `title` and `description`.
    heading: JsonBuf,
    schema: InputSchema,
    annotations: JsonBuf,
}

/// An entry as one client is shown it.
pub(super) struct ListedAction<'a> {
    entry: &'a Entry,
    takes_page: bool,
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
    pub fn listed(&mut self, era: Era, link: &ClientLink<'_>) -> Vec<ListedAction<'_>> {
        self.read_lists(link);
        let mut taken = BTreeSet::new();
        let all = link
            .actions(era == Era::Stateless)
            .flat_map(|list| self.of(Some(list)));
        let (mut listed, mut size) = (Vec::new(), 0);
        for action in all
            .filter(|action| !link.config().omits(PREFIX, &action.suffix))
            .filter(|action| taken.insert(&action.suffix))
            .take(MOST_ACTIONS)
        {
            if let Some(entry) = action.entry.as_ref().filter(|_| size <= MOST_ACTION_BYTES) {
                let takes_page = era == Era::Stateless && !action.has_own_page();
                let action = ListedAction { entry, takes_page };
                size += action.size();
                listed.push(action);
            }
        }
        listed
    }

    /// The call of `execute_action` for a tool, or the text of a tool error. Nothing for no tool.
    pub fn check(
        &mut self,
        suffix: &str,
        arguments: Json<'_>,
        era: Era,
        link: &ClientLink<'_>,
    ) -> Option<Result<Checked<'static>, String>> {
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
    let entries = list.list.as_json().elements();
    let mut taken = BTreeSet::new();
    let read = entries.filter_map(|entry| {
        let [name, parameters] = entry.fields(["name", "parameters"]);
        let name = name.filter(|name| name.is_truthy())?;
        let suffix = suffix_for(name.as_str()?);
        taken.insert(suffix.clone()).then_some(())?;
        let Prepared {
            schema,
            parameters: mut admitted,
            remark,
        } = schema::prepare(parameters.unwrap_or(Json::NULL), &mut budget);
        let entry = room.map(|_| describe(entry, name, &suffix, schema, &remark));
        let takes_page = false;
        let size = entry
            .as_ref()
            .map_or(0, |entry| ListedAction { entry, takes_page }.size());
        room = room.and_then(|room| room.checked_sub(size));
        // Even where its schema was too large to be listed.
        let [declared] = parameters.unwrap_or(Json::NULL).fields(["properties"]);
        if declared.is_some_and(|declared| declared.fields([PAGE.name])[0].is_some()) {
            admitted.entry(PAGE.name.into()).or_insert(Admits::ALL);
        }
        Some(Action {
            suffix: suffix.into(),
            name: name.into_json(),
            entry,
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

fn describe(
    entry: Json<'_>,
    name: Json<'_>,
    suffix: &str,
    schema: InputSchema,
    remark: &str,
) -> Entry {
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
    let description = [&*description, remark]
        .map(|part| prefix(part, LONGEST_DESCRIPTION))
        .concat();

    let names = ["destructiveHint", "idempotentHint", "openWorldHint"];
    let hints = names.into_iter().zip(annotations.fields(names));
    let annotations = object! {
        "title": title,
        "readOnlyHint": read_only.and_then(Json::as_bool) == Some(true),
        ..Entries(hints.filter_map(|(name, value)| Some((name, value?.as_bool()?)))),
    };
    let name = [PREFIX, suffix].concat();
    Entry {
        heading: object! { "name": name, "title": title, "description": description }.into_json(),
        schema,
        annotations: annotations.into_json(),
    }
}

impl ListedAction<'_> {
    /// With its comma.
    fn size(&self) -> usize {
        self.into_text().len() + 1
    }
}

impl IntoJson for &ListedAction<'_> {
    fn write(self, out: &mut Vec<u8>) {
        let Entry {
            heading,
            schema,
            annotations,
        } = self.entry;
        let page = || object! { "type": "string", "description": PAGE.description }.into_json();
        let schema = schema.to_json(self.takes_page.then(page));
        object! { ..heading.as_json(), "inputSchema": schema, "annotations": annotations }
            .write(out);
    }
}

impl Action {
    fn has_own_page(&self) -> bool {
        self.parameters.contains_key(PAGE.name)
    }

    /// The parameters of `execute_action`. Validating them is the page's job.
    fn command_params(&self, arguments: Json<'_>, is_page_ours: bool) -> Params<'static> {
        let is_ours = |key: &str, value: Json<'_>| {
            is_page_ours && key == PAGE.name && (value.is_string() || value.is_null())
        };
        let arguments = arguments
            .members()
            .filter(|(key, value)| !is_ours(key, *value));
        let arguments = arguments.filter_map(|(key, value)| {
            let admits = self.parameters.get(&*key).copied().unwrap_or(Admits::ALL);
            Some((key, as_meant(value, admits)?))
        });
        Params::written([
            ("action", self.name.clone()),
            ("params", Entries(arguments).into_json()),
        ])
    }
}

/// Reads a value that a host sent as a string, and drops a null that stands for "absent".
fn as_meant(value: Json<'_>, admits: Admits) -> Option<Spelling<'_>> {
    if value.is_null() && !admits.null {
        return None;
    }
    let text = value.as_str().filter(|_| !admits.string);
    let inside = text.filter(|text| Json::parse(text).is_some_and(|inside| !inside.is_string()));
    Some(Spelling(inside.unwrap_or(value.text().into())))
}

/// One well-formed value, with any white space that the host put around it.
struct Spelling<'a>(Cow<'a, str>);

impl IntoJson for Spelling<'_> {
    fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.0.as_bytes());
    }
}
