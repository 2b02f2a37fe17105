//! A page's actions as `app_*` tools.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::schema::{self, Acceptable};
use crate::json::{Json, quoted};
use crate::link::Face;
use crate::text::{fingerprint, is_plain, is_plain_name, prefix};

pub(super) const PREFIX: &str = "app_";
/// With the prefix, the 40 characters that every host accepts.
const LONGEST_NAME: usize = 36;
const HASH_DIGITS: usize = 6;
const MOST_ACTIONS: usize = 2048;
const LONGEST_DESCRIPTION: usize = 4000;
const LONGEST_TITLE: usize = 200;

pub(super) struct Action<'a> {
    /// The tool's name after the prefix.
    pub suffix: Cow<'a, str>,
    name: Json<'a>,
    entry: Json<'a>,
}

/// The client's actions. Where two would be one tool, the first is.
pub(super) fn visible<'a>(link: &'a Face<'_>) -> impl Iterator<Item = Action<'a>> {
    let mut taken = BTreeSet::new();
    link.actions()
        .flat_map(|actions| Json::checked_before(&actions.list).elements())
        .filter_map(Action::read)
        .filter(move |action| taken.insert(action.suffix.clone()))
        .take(MOST_ACTIONS)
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

impl<'a> Action<'a> {
    fn read(entry: Json<'a>) -> Option<Self> {
        let [name] = entry.fields(["name"]);
        let name = name.filter(|name| name.is_truthy())?;
        Some(Self {
            suffix: suffix_for(name.as_str()?),
            name,
            entry,
        })
    }

    fn input_schema(&self) -> Acceptable {
        let [parameters] = self.entry.fields(["parameters"]);
        schema::acceptable(parameters.unwrap_or(Json::NULL))
    }

    pub fn describe(&self) -> String {
        let [description, annotations] = self.entry.fields(["description", "annotations"]);
        let annotations = annotations.unwrap_or(Json::NULL);
        let [title, read_only] = annotations.fields(["title", "readOnlyHint"]);
        let title = title
            .and_then(Json::as_str)
            .or(self.name.as_str())
            .unwrap_or_default();
        let title = prefix(&title, LONGEST_TITLE);
        let description = description
            .and_then(Json::as_str)
            .filter(|text| !text.trim().is_empty());
        let description =
            description.unwrap_or_else(|| format!("Runs the app's action {title}.").into());
        let Acceptable { schema, remark } = self.input_schema();
        let description = [&*description, &remark]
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
        format!(
            r#"{{"name":"{PREFIX}{}","title":{title},"description":{},"inputSchema":{schema},"annotations":{{"title":{title},{hints}}}}}"#,
            self.suffix,
            quoted(&description),
            title = quoted(title),
        )
    }

    /// The parameters of `execute_action`. Validating them is the page's job.
    pub fn command_params(&self, arguments: Json<'_>) -> String {
        let schema = self.input_schema().schema;
        let [properties] = Json::checked_before(&schema).fields(["properties"]);
        let admitted = |schema| ["null", "string"].map(|kind| schema::admits(schema, kind));
        let properties = properties.unwrap_or(Json::NULL).members();
        let properties: BTreeMap<_, _> = properties
            .map(|(name, schema)| (name, admitted(schema)))
            .collect();
        let eased = arguments.members().filter_map(|(key, value)| {
            let value = ease(value, properties.get(&key).copied().unwrap_or([true; 2]))?;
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
