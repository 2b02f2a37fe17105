//! Rewrites a page's JSON Schema into one that every host accepts.
//!
//! One bad schema can cost a client its whole tool list. So only keywords known to be safe are
//! copied, each only with a value of its proper type, and local references are written out.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::pattern;
use crate::json::{Json, quoted};
use crate::text::is_plain;

/// The members of a schema for any value. Given `{}`, some hosts send every value as a string.
pub(super) const ANY_TYPE: &str = concat!(
    r#""anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"object"},"#,
    r#"{"type":"array","items":{}},{"type":"null"}]"#
);
const ANY_OBJECT: &str = r#"{"type":"object","properties":{}}"#;
const TYPES: [&str; 7] = [
    "string", "number", "integer", "boolean", "object", "array", "null",
];
const DEEPEST: usize = 16;
const LONGEST_SCHEMA: usize = 128 << 10;
const LONGEST_PROPERTY_NAME: usize = 64;
/// References can multiply a schema, so the work on one is bounded by a multiple of its size. Each
/// is sure of the first, and may go up to the second while its list's budget lasts. Work is
/// counted in bytes read and written.
const WORK_FOR_EACH_BYTE: [usize; 2] = [8, 256];

/// What every rewritten schema begins with.
pub(super) const OPENING: &str = r#"{"type":"object","properties":{"#;

/// The work that the schemas of one list may still share.
pub(super) struct WorkBudget(usize);

impl Default for WorkBudget {
    fn default() -> Self {
        Self(4 << 20)
    }
}

pub(super) struct InputSchema {
    pub schema: String,
    /// Words for the tool's description on what the schema could not hold.
    pub remark: String,
}

pub(super) fn acceptable(schema: Json<'_>, budget: &mut WorkBudget) -> InputSchema {
    let rewritten = (schema.text().len() <= LONGEST_SCHEMA)
        .then(|| rewrite(schema, budget))
        .flatten();
    rewritten
        .filter(|rewritten| rewritten.schema.len() <= LONGEST_SCHEMA)
        .unwrap_or_else(|| InputSchema {
            schema: ANY_OBJECT.into(),
            remark: " Its parameters are too many to list here: see wu_list_actions.".into(),
        })
}

/// `None` where it takes too much work.
fn rewrite(root: Json<'_>, budget: &mut WorkBudget) -> Option<InputSchema> {
    let [least, most] = WORK_FOR_EACH_BYTE.map(|work| root.text().len() * work);
    // Without references, its depth alone bounds the work.
    let is_multiplied = root.text().contains("$ref") || root.text().contains("\\u00");
    let fuel = if is_multiplied {
        budget.0.clamp(least, most)
    } else {
        most
    };
    let mut rewriter = Rewriter {
        root,
        fuel,
        children: BTreeMap::new(),
        open: Vec::from([place(root)]),
    };
    let schema = rewriter.target(root).unwrap_or(root);
    let [properties, required, additional] =
        schema.fields(["properties", "required", "additionalProperties"]);
    let mut members = rewriter.object_members(properties, required, 0);
    let left_out = properties
        .unwrap_or(Json::NULL)
        .members()
        .filter(|(name, _)| !is_acceptable_name(name));
    let required: BTreeSet<_> = required
        .unwrap_or(Json::NULL)
        .elements()
        .filter_map(Json::as_str)
        .collect();
    let mut remark = String::new();
    for (name, schema) in left_out {
        let verb = if required.contains(&name) {
            "requires"
        } else {
            "takes"
        };
        remark += &format!(" It also {verb} the parameter {}: {schema}.", quoted(&name));
    }
    let additional = additional.filter(|_| remark.is_empty());
    members.extend(additional.and_then(|value| rewriter.keyword("additionalProperties", value, 0)));
    let schema = format!(r#"{{"type":"object",{}}}"#, members.join(","));
    if is_multiplied {
        budget.0 = budget.0.saturating_sub(fuel - rewriter.fuel);
    }
    (rewriter.fuel > 0).then_some(InputSchema { schema, remark })
}

/// Whether a rewritten schema leaves room for values of a type.
pub(super) fn admits(schema: Json<'_>, kind: &str) -> bool {
    let [types, any_of, one_of, all_of, choices] =
        schema.fields(["type", "anyOf", "oneOf", "allOf", "enum"]);
    let is_of_kind = |value: Json<'_>| {
        if kind == "null" {
            value.is_null()
        } else {
            value.is_string()
        }
    };
    types.is_none_or(|types| types.is_str(kind) || types.elements().any(|name| name.is_str(kind)))
        && choices.is_none_or(|choices| choices.elements().any(is_of_kind))
        && all_of.is_none_or(|parts| parts.elements().all(|part| admits(part, kind)))
        && [any_of, one_of]
            .into_iter()
            .flatten()
            .all(|parts| parts.elements().any(|p| admits(p, kind)))
}

struct Rewriter<'a> {
    root: Json<'a>,
    fuel: usize,
    /// The members of each object that a reference has passed through, so that it is read once.
    children: BTreeMap<Place, BTreeMap<Cow<'a, str>, Json<'a>>>,
    /// The targets being written out. One that refers back to itself ends there, as any value.
    open: Vec<Place>,
}

/// Tells one part of the root from another with the same text.
type Place = *const u8;

fn place(part: Json<'_>) -> Place {
    part.text().as_ptr()
}

impl<'a> Rewriter<'a> {
    fn spend(&mut self, bytes: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(bytes);
        self.fuel > 0
    }

    /// Opens what the schema's `$ref` points to, if it has one that stays within the root.
    fn target(&mut self, schema: Json<'a>) -> Option<Json<'a>> {
        let [reference] = schema.fields(["$ref"]);
        let reference = reference?.as_str()?;
        let mut steps = reference.strip_prefix('#')?.split('/').skip(1);
        let target = steps
            .by_ref()
            .take(DEEPEST)
            .try_fold(self.root, |parent, step| {
                let children = self
                    .children
                    .entry(place(parent))
                    .or_insert_with(|| parent.members().collect());
                children
                    .get(&*step.replace("~1", "/").replace("~0", "~"))
                    .copied()
            })?;
        let is_usable = steps.next().is_none() && !self.open.contains(&place(target));
        is_usable
            .then(|| self.open.push(place(target)))
            .map(|()| target)
    }

    fn schema(&mut self, schema: Json<'a>, depth: usize) -> String {
        if !self.spend(ANY_TYPE.len()) {
            return String::new();
        }
        let were_open = self.open.len();
        let mut members = Vec::new();
        let mut seen = BTreeSet::new();
        // What stands beside a reference comes first, and so wins.
        let mut layer = Some(schema).filter(|_| depth < DEEPEST);
        for _ in 0..DEEPEST {
            let Some(part) = layer.filter(|part| self.spend(part.text().len())) else {
                break;
            };
            for (key, value) in part.members() {
                if key == "properties" && !seen.contains("properties") {
                    let [required] = part.fields(["required"]);
                    members.extend(self.object_members(Some(value), required, depth));
                    seen.insert(key);
                } else if !seen.contains(&key)
                    && let Some(member) = self.keyword(&key, value, depth)
                {
                    members.push(member);
                    seen.insert(key);
                }
            }
            layer = self.target(part);
        }
        self.open.truncate(were_open);
        let is_array =
            |member: &String| member.starts_with(r#""type":"#) && member.contains("array");
        if !seen.contains("items") && members.iter().any(is_array) {
            members.push(format!(r#""items":{{{ANY_TYPE}}}"#));
        }
        let says_type = [
            "type",
            "enum",
            "const",
            "anyOf",
            "oneOf",
            "allOf",
            "properties",
        ];
        if !says_type.iter().any(|keyword| seen.contains(*keyword)) {
            members.push(ANY_TYPE.into());
        }
        format!("{{{}}}", members.join(","))
    }

    /// `properties`, and `required` where it names any of them.
    fn object_members(
        &mut self,
        properties: Option<Json<'a>>,
        required: Option<Json<'a>>,
        depth: usize,
    ) -> Vec<String> {
        let mut names = BTreeSet::new();
        let mut written = Vec::new();
        for (name, schema) in properties.unwrap_or(Json::NULL).members() {
            if (depth > 0 || is_acceptable_name(&name)) && names.insert(name.clone()) {
                written.push(format!(
                    "{}:{}",
                    quoted(&name),
                    self.schema(schema, depth + 1)
                ));
            }
        }
        let required = required
            .unwrap_or(Json::NULL)
            .elements()
            .filter_map(Json::as_str);
        let required: Vec<String> = required
            .filter(|name| names.remove(name))
            .map(|name| quoted(&name))
            .collect();
        let mut members = Vec::from([format!(r#""properties":{{{}}}"#, written.join(","))]);
        if !required.is_empty() {
            members.push(format!(r#""required":[{}]"#, required.join(",")));
        }
        members
    }

    fn keyword(&mut self, key: &str, value: Json<'a>, depth: usize) -> Option<String> {
        let is_filled_array = value.elements().next().is_some();
        let written = match key {
            "type" => types(value)?,
            "title" | "description" | "format" => quoted(&value.as_str()?),
            "pattern" => quoted(&value.as_str().filter(|text| pattern::is_valid(text))?),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
                value.as_number().map(|_| value.to_string())?
            }
            "multipleOf" if value.as_number()? > 0.0 => value.to_string(),
            "minLength" | "maxLength" | "minItems" | "maxItems" => value.as_unsigned()?.to_string(),
            "uniqueItems" | "additionalProperties" if value.as_bool().is_some() => {
                value.to_string()
            }
            "items" | "additionalProperties" if value.is_object() => self.schema(value, depth + 1),
            "const" | "default" => plain_value(value)?,
            "enum" | "examples" if is_filled_array => plain_value(value)?,
            "anyOf" | "oneOf" | "allOf" if is_filled_array => {
                let parts: Vec<String> = value
                    .elements()
                    .map(|part| self.schema(part, depth + 1))
                    .collect();
                format!("[{}]", parts.join(","))
            }
            _ => return None,
        };
        Some(format!(r#""{key}":{written}"#))
    }
}

/// Model providers refuse a whole request over a top-level property with any other name.
fn is_acceptable_name(name: &str) -> bool {
    (1..=LONGEST_PROPERTY_NAME).contains(&name.len())
        && name.chars().all(|c| is_plain(c) || c == '.')
}

fn types(value: Json<'_>) -> Option<String> {
    let named: Vec<Cow<'_, str>> = value
        .as_str()
        .into_iter()
        .chain(value.elements().filter_map(Json::as_str))
        .collect();
    let known: Vec<&str> = TYPES
        .into_iter()
        .filter(|kind| named.iter().any(|name| name == kind))
        .collect();
    match known[..] {
        [] => None,
        [only] => Some(quoted(only)),
        _ => Some(format!(r#"["{}"]"#, known.join(r#"",""#))),
    }
}

/// On one line, and only if a strict parser can read it where it will stand.
fn plain_value(value: Json<'_>) -> Option<String> {
    let mut scanner = crate::json::Scanner::new(value.text());
    scanner.value().filter(|_| scanner.deepest() < DEEPEST)?;
    serde_json::from_str::<serde_json::Value>(value.text())
        .ok()
        .map(|value| value.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rings_of_references_use_up_the_allowance_and_plain_schemas_need_none() {
        let link = |to| format!(r##"{{"$ref":"#/$defs/d{}"}}"##, to % 12);
        let definition = |at| {
            format!(
                r#""d{at}":{{"properties":{{"a":{},"b":{}}}}}"#,
                link(at + 1),
                link(at + 2)
            )
        };
        let definitions: Vec<String> = (0..12).map(definition).collect();
        let ring = format!(
            r#"{{"properties":{{"a":{}}},"$defs":{{{}}}}}"#,
            link(0),
            definitions.join(",")
        );
        let budget = &mut WorkBudget::default();
        let schemas = [(); 200].map(|()| acceptable(Json::checked_before(&ring), budget).schema);
        assert!(schemas[0] != ANY_OBJECT && schemas[199] == ANY_OBJECT);
        assert_eq!(budget.0, 0);
        for small in [
            r#"{"properties":{"a":{}}}"#,
            r##"{"properties":{"a":{"$ref":"#/$defs/b"}},"$defs":{"b":{"type":"null"}}}"##,
        ] {
            assert!(
                acceptable(Json::checked_before(small), budget)
                    .schema
                    .contains("null")
            );
        }
    }
}
