//! The top level of a schema, where hosts take only `properties`. So the parameters of its
//! references and of its `allOf`, `anyOf` and `oneOf` are gathered there.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::rewrite::{self, DEEPEST, Property, Rewriter, Rewritten, extended};
use crate::json::{IntoJson, Json, JsonBuf, object, quoted};
use crate::text::is_plain;

const LONGEST_PROPERTY_NAME: usize = 64;
/// More sentences than a description has room for.
const MOST_REFUSED_NAMES: usize = 200;
/// These can bring in parameters, in ways that no list of properties could show.
const UNLISTED_KEYWORDS: [&str; 5] = [
    "then",
    "else",
    "patternProperties",
    "dependentSchemas",
    "dependencies",
];

pub(super) struct TopLevel<'a> {
    pub properties: Vec<Property<'a>>,
    /// An object, with the schema's members that follow its properties.
    pub constraints: JsonBuf,
    pub remark: String,
}

/// What a schema, or one of its parts, says of the parameters.
#[derive(Default)]
struct Shape<'a> {
    /// Those that it always describes. A name may come from several parts.
    common: Vec<Property<'a>>,
    /// Those that one of its alternatives describes.
    alternative: Vec<Property<'a>>,
    /// Its properties as the page wrote them.
    declared: Vec<(Cow<'a, str>, Json<'a>)>,
    required: Vec<Cow<'a, str>>,
    additional: Option<JsonBuf>,
    /// Sentences that tell its alternatives apart.
    choices: String,
    has_more_rules: bool,
}

pub(super) fn gather<'a>(rewriter: &mut Rewriter<'a>, root: Json<'a>) -> TopLevel<'a> {
    let shape = Shape::of(rewriter, root, 0);
    let mut remark = shape.remark_on_refused_names();
    // `false` would forbid those parameters.
    let additional = shape.additional.filter(|_| remark.is_empty());
    remark += &shape.choices;
    if shape.has_more_rules {
        remark += " Its parameters have more rules: see wu_list_actions.";
    }

    let mut properties = merged("allOf", shape.common);
    // What one alternative says of a common parameter does not bind the others.
    let common: BTreeSet<_> = extended(properties.iter().map(|(name, _)| name.clone()));
    let others = merged("anyOf", shape.alternative).into_iter();
    properties.extend(others.filter(|(name, _)| !common.contains(name)));
    let required = rewrite::required(&properties, shape.required.into_iter());
    TopLevel {
        constraints: object! { "required"?: required, "additionalProperties"?: additional }
            .into_json(),
        properties,
        remark,
    }
}

impl<'a> Shape<'a> {
    fn of(rewriter: &mut Rewriter<'a>, schema: Json<'a>, depth: usize) -> Self {
        if depth > 0 && (depth == DEEPEST || !rewriter.spend_on(schema)) {
            return Self {
                has_more_rules: true,
                ..Self::default()
            };
        }
        let mut shape = Self::of_own_members(rewriter, schema);
        let [reference, all_of, any_of, one_of] =
            schema.fields(["$ref", "allOf", "anyOf", "oneOf"]);
        if let Some(target) = rewriter.target(schema) {
            let mut part = Self::of(rewriter, target, depth + 1);
            rewriter.close_target();
            shape.additional = shape.additional.take().or(part.additional.take());
            shape.add(part);
        } else {
            shape.has_more_rules |= reference.is_some();
        }
        for part in all_of.unwrap_or(Json::NULL).elements() {
            shape.add(Self::of(rewriter, part, depth + 1));
        }
        for (parts, count) in [(any_of, "at least one"), (one_of, "one")] {
            let parts = parts
                .unwrap_or(Json::NULL)
                .elements()
                .filter(|part| may_be_object(*part));
            let parts = parts.map(|part| Self::of(rewriter, part, depth + 1));
            shape.add_alternatives(parts.collect(), count);
        }
        shape
    }

    fn of_own_members(rewriter: &mut Rewriter<'a>, schema: Json<'a>) -> Self {
        let [properties, required, additional] =
            schema.fields(["properties", "required", "additionalProperties"]);
        let declared: Vec<_> = properties.unwrap_or(Json::NULL).members().collect();
        let listed = declared.iter().filter(|(name, _)| is_acceptable_name(name));
        let common = rewriter.properties(listed.cloned(), 0);
        let additional =
            additional.and_then(|value| rewriter.keyword("additionalProperties", value, 0));
        let required = required.unwrap_or(Json::NULL).elements();
        Self {
            common,
            declared,
            required: required.filter_map(Json::as_str).collect(),
            additional: additional.map(|additional| additional.json),
            has_more_rules: schema.fields(UNLISTED_KEYWORDS).iter().any(Option::is_some),
            ..Self::default()
        }
    }

    /// Adds a part that always applies.
    fn add(&mut self, part: Self) {
        self.common.extend(part.common);
        self.alternative.extend(part.alternative);
        self.declared.extend(part.declared);
        self.required.extend(part.required);
        self.choices += &part.choices;
        self.has_more_rules |= part.has_more_rules;
    }

    fn add_alternatives(&mut self, parts: Vec<Self>, count: &str) {
        if parts.len() < 2 {
            return parts.into_iter().for_each(|only| self.add(only));
        }
        let sets: Vec<String> = parts.iter().map(Self::parameter_set).collect();
        if sets.iter().any(|set| !set.is_empty()) {
            let sets = sets.join("), (");
            self.choices += &format!(
                " Give {count} of these sets of parameters, where ? marks an optional one: ({sets})."
            );
        }
        let mut required_by_all = parts[0].required.clone();
        for part in parts {
            let required: BTreeSet<_> = extended(part.required.into_iter());
            required_by_all.retain(|name| required.contains(name));
            self.alternative.extend(merged("allOf", part.common));
            self.alternative.extend(part.alternative);
            self.declared.extend(part.declared);
            // A choice within a choice is more than a sentence can say.
            self.has_more_rules |= part.has_more_rules || !part.choices.is_empty();
        }
        self.required.extend(required_by_all);
    }

    /// Such as `kind="box", width, height?`.
    fn parameter_set(&self) -> String {
        let required: BTreeSet<_> = extended(self.required.iter().cloned());
        let only_required = self.required.iter().map(|name| (name.clone(), Json::NULL));
        let (mut seen, mut words) = (BTreeSet::new(), Vec::new());
        for (name, schema) in self.declared.iter().cloned().chain(only_required) {
            let mark = if required.contains(&name) { "" } else { "?" };
            let word = match only_value(schema) {
                Some(value) => format!("{name}{mark}={value}"),
                None => format!("{name}{mark}"),
            };
            words.extend(seen.insert(name).then_some(word));
        }
        words.join(", ")
    }

    fn remark_on_refused_names(&self) -> String {
        let required: BTreeSet<_> = extended(self.required.iter().cloned());
        let refused = self
            .declared
            .iter()
            .filter(|(name, _)| !is_acceptable_name(name));
        let sentences = refused.take(MOST_REFUSED_NAMES).map(|(name, schema)| {
            let verb = if required.contains(name) {
                "requires"
            } else {
                "takes"
            };
            format!(" It also {verb} the parameter {}: {schema}.", quoted(name))
        });
        sentences.collect()
    }
}

/// One property for each name. Schemas that differ are joined under `keyword`.
fn merged<'a>(keyword: &str, properties: Vec<Property<'a>>) -> Vec<Property<'a>> {
    let mut groups: Vec<(Cow<'a, str>, Vec<Rewritten>)> = Vec::new();
    let (mut places, mut seen) = (BTreeMap::new(), BTreeSet::new());
    for (name, schema) in properties {
        let place = *places.entry(name.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((name, Vec::new()));
        }
        if seen.insert(Cow::<str>::from(format!(
            "{place} {}",
            schema.json.as_json()
        ))) {
            groups[place].1.push(schema);
        }
    }
    let join = |(name, schemas)| (name, Rewritten::joined(keyword, schemas));
    groups.into_iter().map(join).collect()
}

/// Arguments are an object, so an alternative such as `{"type":"null"}` never applies.
fn may_be_object(schema: Json<'_>) -> bool {
    let [kind] = schema.fields(["type"]);
    kind.is_none_or(|kind| rewrite::types(kind).contains(&"object"))
}

fn only_value(schema: Json<'_>) -> Option<Json<'_>> {
    let [constant, choices] = schema.fields(["const", "enum"]);
    let mut choices = choices.unwrap_or(Json::NULL).elements();
    constant.or(choices.next().filter(|_| choices.next().is_none()))
}

/// Model providers refuse a whole request over a top-level property with any other name.
fn is_acceptable_name(name: &str) -> bool {
    (1..=LONGEST_PROPERTY_NAME).contains(&name.len())
        && name.chars().all(|c| is_plain(c) || c == '.')
}
