//! Rewrites a page's JSON Schema into one that every host accepts.
//!
//! One bad schema can cost a client its whole tool list. So only keywords known to be safe are
//! copied, each only with a value of its proper type, and local references are written out.

mod pattern;
mod rewrite;
mod top;

use alloc::collections::BTreeMap;
use alloc::string::String;

use self::rewrite::Rewriter;
pub(super) use self::rewrite::{Admits, any_type, of_type};
use crate::json::{IntoJson, Json, JsonBuf, object};

const LONGEST_SCHEMA: usize = 128 << 10;
/// References can multiply a schema, so the work on one is bounded by a multiple of its size. Each
/// is sure of the first, and may go up to the second while its list's budget lasts. Work is
/// counted in bytes read and written.
const WORK_FOR_EACH_BYTE: [usize; 2] = [8, 256];

/// The work that the schemas of one list may still share.
pub(super) struct WorkBudget(usize);

impl Default for WorkBudget {
    fn default() -> Self {
        Self(4 << 20)
    }
}

/// The schema of an object.
pub(super) struct InputSchema {
    properties: JsonBuf,
    /// An object, with the schema's members that follow its properties.
    constraints: JsonBuf,
}

/// What a page's schema comes to.
pub(super) struct Prepared {
    pub schema: InputSchema,
    /// What each listed parameter admits.
    pub parameters: BTreeMap<String, Admits>,
    /// Words for the tool's description on what the schema could not hold.
    pub remark: String,
}

pub(super) fn prepare(schema: Json<'_>, budget: &mut WorkBudget) -> Prepared {
    let rewritten = (schema.text().len() <= LONGEST_SCHEMA).then(|| rewrite(schema, budget));
    let fits = |found: &Prepared| found.schema.to_json(None).into_text().len() <= LONGEST_SCHEMA;
    rewritten
        .flatten()
        .filter(fits)
        .unwrap_or_else(|| Prepared {
            schema: InputSchema {
                properties: Json::EMPTY_OBJECT.into_json(),
                constraints: Json::EMPTY_OBJECT.into_json(),
            },
            parameters: BTreeMap::new(),
            remark: " Its parameters are too many to list here: see wu_list_actions.".into(),
        })
}

impl InputSchema {
    /// `page` is the schema of the relay's own parameter of that name.
    pub fn to_json(&self, page: Option<JsonBuf>) -> impl IntoJson {
        let properties = object! { "page"?: page, ..self.properties.as_json() };
        object! { "type": "object", "properties": properties, ..self.constraints.as_json() }
    }
}

/// `None` where it takes too much work.
fn rewrite(root: Json<'_>, budget: &mut WorkBudget) -> Option<Prepared> {
    let [least, most] = WORK_FOR_EACH_BYTE.map(|work| root.text().len() * work);
    // Without references, its depth alone bounds the work.
    let is_multiplied = root.text().contains("$ref") || root.text().contains("\\u00");
    let fuel = if is_multiplied {
        budget.0.clamp(least, most)
    } else {
        most
    };
    let mut rewriter = Rewriter::new(root, fuel);
    let top = top::gather(&mut rewriter, root);
    if is_multiplied {
        budget.0 = budget.0.saturating_sub(fuel - rewriter.fuel());
    }
    if rewriter.fuel() == 0 {
        return None;
    }
    let schema = InputSchema {
        properties: rewrite::properties_json(&top.properties),
        constraints: top.constraints,
    };
    let parameters = top
        .properties
        .into_iter()
        .map(|(name, schema)| (name.into(), schema.admits));
    Some(Prepared {
        schema,
        parameters: rewrite::extended(parameters),
        remark: top.remark,
    })
}

#[cfg(test)]
mod tests {
    use alloc::format;
    use alloc::vec::Vec;

    use super::*;

    const ANY_OBJECT: &str = r#"{"type":"object","properties":{}}"#;

    fn rewritten(schema: &str, budget: &mut WorkBudget) -> String {
        prepare(Json::parse(schema).unwrap(), budget)
            .schema
            .to_json(None)
            .into_text()
    }

    #[test]
    fn rings_of_references_use_up_the_budget_and_plain_schemas_need_none() {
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
        let schemas = [(); 200].map(|()| rewritten(&ring, budget));
        assert!(schemas[0] != ANY_OBJECT && schemas[199] == ANY_OBJECT);
        assert_eq!(budget.0, 0);
        for small in [
            r#"{"properties":{"a":{}}}"#,
            r##"{"properties":{"a":{"$ref":"#/$defs/b"}},"$defs":{"b":{"type":"null"}}}"##,
        ] {
            assert!(rewritten(small, budget).contains("null"));
        }
    }
}
