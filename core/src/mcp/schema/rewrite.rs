//! Copies the keywords of a schema that are safe, and writes its references out.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::pattern;
use crate::json::{Array, Entries, IntoJson, Json, JsonBuf, object};

const TYPES: [&str; 7] = [
    "string", "number", "integer", "boolean", "object", "array", "null",
];
const SAYS_TYPE: [&str; 7] = [
    "type",
    "enum",
    "const",
    "anyOf",
    "oneOf",
    "allOf",
    "properties",
];
pub(super) const DEEPEST: usize = 16;
/// The work that each schema is charged, beside its text: the size of the members of [`any_type`].
const WORK_FOR_A_SCHEMA: usize = 126;

/// A schema, or the value of one keyword.
pub(super) struct Rewritten {
    pub json: JsonBuf,
    pub admits: Admits,
}

/// Whether a schema leaves room for null, and for a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::mcp) struct Admits {
    pub null: bool,
    pub string: bool,
}

pub(super) type Property<'a> = (Cow<'a, str>, Rewritten);

pub(super) struct Rewriter<'a> {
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
    pub fn new(root: Json<'a>, fuel: usize) -> Self {
        Self {
            root,
            fuel,
            children: BTreeMap::new(),
            open: Vec::from([place(root)]),
        }
    }

    /// With none left, what was written is not whole.
    pub fn fuel(&self) -> usize {
        self.fuel
    }

    /// Charges for reading a schema, and says whether any fuel is left.
    pub fn spend_on(&mut self, schema: Json<'a>) -> bool {
        self.spend(WORK_FOR_A_SCHEMA + schema.text().len())
    }

    fn spend(&mut self, bytes: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(bytes);
        self.fuel > 0
    }

    /// Opens what the schema's `$ref` points to, if it has one that stays within the root.
    pub fn target(&mut self, schema: Json<'a>) -> Option<Json<'a>> {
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
                    .or_insert_with(|| extended(parent.members()));
                children
                    .get(&*step.replace("~1", "/").replace("~0", "~"))
                    .copied()
            })?;
        let is_usable = steps.next().is_none() && !self.open.contains(&place(target));
        is_usable
            .then(|| self.open.push(place(target)))
            .map(|()| target)
    }

    /// Ends the [`target`](Self::target) that was opened last.
    pub fn close_target(&mut self) {
        self.open.pop();
    }

    fn schema(&mut self, schema: Json<'a>, depth: usize) -> Rewritten {
        if !self.spend(WORK_FOR_A_SCHEMA) {
            return Rewritten::plain(Json::NULL.into_json());
        }
        let were_open = self.open.len();
        let mut members: Vec<(Cow<'a, str>, JsonBuf)> = Vec::new();
        let has = |members: &[(Cow<'a, str>, JsonBuf)], key: &str| {
            members.iter().any(|(name, _)| name == key)
        };
        let (mut admits, mut is_array) = (Admits::ALL, false);
        // What stands beside a reference comes first, and so wins.
        let mut layer = Some(schema).filter(|_| depth < DEEPEST);
        for _ in 0..DEEPEST {
            let Some(part) = layer.filter(|part| self.spend(part.text().len())) else {
                break;
            };
            for (key, value) in part.members() {
                if has(&members, &key) {
                    continue;
                }
                if key == "properties" {
                    let properties = self.properties(value.members(), depth);
                    let [names] = part.fields(["required"]);
                    let names = names
                        .unwrap_or(Json::NULL)
                        .elements()
                        .filter_map(Json::as_str);
                    members.push((key, properties_json(&properties)));
                    members.extend(
                        required(&properties, names).map(|names| ("required".into(), names)),
                    );
                } else if let Some(written) = self.keyword(&key, value, depth) {
                    is_array |= key == "type" && types(value).contains(&"array");
                    admits = admits.and(written.admits);
                    members.push((key, written.json));
                }
            }
            layer = self.target(part);
        }
        self.open.truncate(were_open);
        if is_array && !has(&members, "items") {
            members.push(("items".into(), any_type()));
        }
        let says_type = SAYS_TYPE.iter().any(|keyword| has(&members, keyword));
        let any_type = (!says_type).then(any_type);
        let json =
            object! { ..Entries(members), ..any_type.as_ref().map(JsonBuf::as_json) }.into_json();
        Rewritten { json, admits }
    }

    /// Of two with one name the first counts.
    pub fn properties(
        &mut self,
        members: impl Iterator<Item = (Cow<'a, str>, Json<'a>)>,
        depth: usize,
    ) -> Vec<Property<'a>> {
        let mut names = BTreeSet::new();
        let first = members.filter(|(name, _)| names.insert(name.clone()));
        first
            .map(|(name, schema)| (name, self.schema(schema, depth + 1)))
            .collect()
    }

    pub fn keyword(&mut self, key: &str, value: Json<'a>, depth: usize) -> Option<Rewritten> {
        let is_filled_array = value.elements().next().is_some();
        let json = match key {
            "type" => return type_keyword(&types(value)),
            "title" | "description" | "format" => value.as_str()?.into_json(),
            "pattern" => value
                .as_str()
                .filter(|text| pattern::is_valid(text))?
                .into_json(),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
                value.as_number().map(|_| value.into_json())?
            }
            "multipleOf" if value.as_number()? > 0.0 => value.into_json(),
            "minLength" | "maxLength" | "minItems" | "maxItems" => value.as_unsigned()?.into_json(),
            "uniqueItems" | "additionalProperties" if value.as_bool().is_some() => {
                value.into_json()
            }
            "items" | "additionalProperties" if value.is_object() => {
                self.schema(value, depth + 1).json
            }
            "const" | "default" => plain_value(value)?,
            "examples" if is_filled_array => plain_value(value)?,
            "enum" if is_filled_array => {
                let admits = Admits {
                    null: value.elements().any(Json::is_null),
                    string: value.elements().any(Json::is_string),
                };
                return plain_value(value).map(|json| Rewritten { json, admits });
            }
            "anyOf" | "oneOf" | "allOf" if is_filled_array => {
                let parts: Vec<_> = value
                    .elements()
                    .map(|part| self.schema(part, depth + 1))
                    .collect();
                return Some(Rewritten::list(key, parts));
            }
            _ => return None,
        };
        Some(Rewritten::plain(json))
    }
}

impl Rewritten {
    fn plain(json: JsonBuf) -> Self {
        Self {
            json,
            admits: Admits::ALL,
        }
    }

    /// One schema as it is, or several under `keyword`.
    pub fn joined(keyword: &str, mut schemas: Vec<Self>) -> Self {
        if schemas.len() == 1 {
            return schemas.remove(0);
        }
        let Self { json, admits } = Self::list(keyword, schemas);
        Self {
            json: Entries([(keyword, json)]).into_json(),
            admits,
        }
    }

    /// The value of `anyOf`, `oneOf` or `allOf`.
    fn list(keyword: &str, parts: Vec<Self>) -> Self {
        let join = if keyword == "allOf" {
            Admits::and
        } else {
            Admits::or
        };
        Self {
            admits: parts
                .iter()
                .map(|part| part.admits)
                .reduce(join)
                .unwrap_or(Admits::ALL),
            json: Array(parts.into_iter().map(|part| part.json)).into_json(),
        }
    }
}

impl Admits {
    pub const ALL: Self = Self {
        null: true,
        string: true,
    };

    fn and(self, other: Self) -> Self {
        Self {
            null: self.null && other.null,
            string: self.string && other.string,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            null: self.null || other.null,
            string: self.string || other.string,
        }
    }
}

pub(in crate::mcp) fn of_type(name: &str) -> JsonBuf {
    object! { "type": name }.into_json()
}

/// The schema of any value. Given `{}`, some hosts send every value as a string.
pub(in crate::mcp) fn any_type() -> JsonBuf {
    let [string, number, boolean, object, null] =
        ["string", "number", "boolean", "object", "null"].map(of_type);
    let array = object! { "type": "array", "items": Json::EMPTY_OBJECT }.into_json();
    object! { "anyOf": Array([string, number, boolean, object, array, null]) }.into_json()
}

pub(super) fn properties_json(properties: &[Property<'_>]) -> JsonBuf {
    Entries(properties.iter().map(|(name, schema)| (name, &schema.json))).into_json()
}

/// Those of the names that are among the properties, unless there is none.
pub(super) fn required<'a>(
    properties: &[Property<'a>],
    names: impl Iterator<Item = Cow<'a, str>>,
) -> Option<JsonBuf> {
    let mut unnamed: BTreeSet<_> = extended(properties.iter().map(|(name, _)| name.clone()));
    let names: Vec<_> = names.filter(|name| unnamed.remove(name)).collect();
    (!names.is_empty()).then(|| Array(names).into_json())
}

/// Like `collect`, which for each type of map or set brings its own sort into a device's flash.
pub(super) fn extended<T, C: Default + Extend<T>>(items: impl Iterator<Item = T>) -> C {
    let mut collection = C::default();
    collection.extend(items);
    collection
}

/// The known types that the value of `type` names.
pub(super) fn types(value: Json<'_>) -> Vec<&'static str> {
    let is_named =
        |kind: &&str| value.is_str(kind) || value.elements().any(|name| name.is_str(kind));
    TYPES.into_iter().filter(is_named).collect()
}

fn type_keyword(types: &[&str]) -> Option<Rewritten> {
    let json = match types {
        [] => return None,
        [only] => only.into_json(),
        _ => Array(types.iter().copied()).into_json(),
    };
    let admits = Admits {
        null: types.contains(&"null"),
        string: types.contains(&"string"),
    };
    Some(Rewritten { json, admits })
}

/// On one line, and only if a strict parser can read it where it will stand.
fn plain_value(value: Json<'_>) -> Option<JsonBuf> {
    let mut scanner = crate::json::Scanner::new(value.text());
    scanner.value().filter(|_| scanner.deepest() < DEEPEST)?;
    let value: serde_json::Value = serde_json::from_str(value.text()).ok()?;
    Some(value.into_json())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(schema: &str) -> [bool; 2] {
        let schema = Json::parse(schema).unwrap();
        let Admits { null, string } = Rewriter::new(schema, usize::MAX).schema(schema, 0).admits;
        [null, string]
    }

    #[test]
    fn each_keyword_narrows_what_a_schema_admits() {
        for (schema, admitted) in [
            ("{}", [true, true]),
            (r#"{"type":"number"}"#, [false, false]),
            (
                r#"{"type":["null","string"],"enum":[null,1]}"#,
                [true, false],
            ),
            (r#"{"enum":["a"],"items":{"type":"number"}}"#, [false, true]),
            (
                r#"{"oneOf":[{"type":"null"},{"type":"string"}]}"#,
                [true, true],
            ),
            (
                r#"{"anyOf":[{"type":"null"},{"type":"array"}]}"#,
                [true, false],
            ),
            (
                r#"{"allOf":[{"type":"null"},{"type":"string"}]}"#,
                [false, false],
            ),
        ] {
            assert_eq!(admits(schema), admitted, "{schema}");
        }
    }

    #[test]
    fn a_keyword_is_copied_only_with_a_value_that_hosts_accept() {
        let kept = r#"{"type":["string","null"],"title":"t","pattern":"^a","minimum":-1.50,"multipleOf":0.5,"maxItems":2,"uniqueItems":true,"default":{"a":1},"examples":[1]}"#;
        let dropped = r#"{"type":"null","title":1,"pattern":"(","minimum":"1","multipleOf":0,"maxItems":-1,"uniqueItems":1,"items":1,"enum":[],"examples":[],"oneOf":[],"$id":"x","type":"array"}"#;
        for (schema, written) in [(kept, kept), (dropped, r#"{"type":"null"}"#)] {
            let schema = Json::parse(schema).unwrap();
            let json = Rewriter::new(schema, usize::MAX).schema(schema, 0).json;
            assert_eq!(json.into_text(), written);
        }
    }

    #[test]
    fn the_work_for_a_schema_covers_what_is_added_to_it() {
        assert_eq!(any_type().size() - "{}".len(), WORK_FOR_A_SCHEMA);
    }
}
