//! Our entry in a JSON file that may have comments and trailing commas.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};

use super::{Document, ENTRY_NAME, Entry};
use crate::Result;

/// What VS Code reads, the most lenient of the clients.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_bare_decimal_point_numbers: false,
    allow_extended_string_escapes: false,
    allow_hexadecimal_numbers: false,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_non_finite_numbers: false,
    allow_single_quoted_strings: false,
    allow_unary_plus_numbers: false,
};

/// How a client lays out its entries.
#[derive(Clone, Copy)]
pub struct Layout {
    pub servers_key: &'static str,
    pub entry_type: Option<&'static str>,
    pub env_key: &'static str,
    /// Whether `command` is a list that holds the arguments too.
    pub is_one_list: bool,
}

pub struct Json {
    root: CstRootNode,
    layout: Layout,
}

impl Json {
    pub fn parse(text: &str, layout: Layout) -> Result<Self> {
        let root = CstRootNode::parse(text, &JSONC).map_err(|error| error.to_string())?;
        Ok(Self { root, layout })
    }
}

impl Document for Json {
    fn entry(&self) -> Option<Entry> {
        let servers =
            property(&self.root.object_value()?, self.layout.servers_key)?.object_value()?;
        let entry = property(&servers, ENTRY_NAME)?.object_value()?;
        let field = |name| property(&entry, name)?.value();
        let mut words = ["command", "args"]
            .into_iter()
            .filter_map(field)
            .flat_map(|node| node.as_array().map_or(vec![node], |list| list.elements()));
        let env = field(self.layout.env_key).and_then(|env| env.as_object());
        Some(Entry {
            command: words.next().map(text).unwrap_or_default(),
            args: words.map(text).collect(),
            env: (env.iter().flat_map(CstObject::properties))
                .filter_map(|variable| Some((variable.decoded_name()?, text(variable.value()?))))
                .collect(),
        })
    }

    fn with_entry(&mut self, wanted: &Entry) -> Result<String> {
        let top = self.root.object_value_or_create();
        let top = top.ok_or("it does not hold a JSON object")?;
        let entry = object(&object(&top, self.layout.servers_key)?, ENTRY_NAME)?;
        let list = |words: &[String]| CstInputValue::from(words.to_vec());
        if let Some(entry_type) = self.layout.entry_type {
            set(&entry, "type", entry_type);
        }
        if self.layout.is_one_list {
            let command = [std::slice::from_ref(&wanted.command), &wanted.args].concat();
            set(&entry, "command", list(&command));
        } else {
            set(&entry, "command", wanted.command.as_str());
            set(&entry, "args", list(&wanted.args));
        }
        if !wanted.env.is_empty() || property(&entry, self.layout.env_key).is_some() {
            let env = object(&entry, self.layout.env_key)?;
            for (name, value) in &wanted.env {
                set(&env, name, value.as_str());
            }
            for name in wanted.unwanted() {
                while let Some(variable) = property(&env, name) {
                    variable.remove();
                }
            }
        }
        Ok(self.root.to_string())
    }
}

/// Of two properties with one name, clients read the last.
fn property(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    let mut properties = object.properties().into_iter();
    properties.rfind(|property| property.decoded_name().as_deref() == Some(name))
}

/// The object under `name`, made where it is missing or null.
fn object(parent: &CstObject, name: &str) -> Result<CstObject> {
    let property =
        property(parent, name).unwrap_or_else(|| parent.append(name, CstInputValue::Null));
    match property.value() {
        Some(value) if value.as_null_keyword().is_none() => value
            .as_object()
            .ok_or_else(|| format!("\"{name}\" is not an object")),
        _ => Ok(property.object_value_or_set()),
    }
}

fn set(object: &CstObject, name: &str, value: impl Into<CstInputValue>) {
    match property(object, name) {
        Some(property) => property.set_value(value.into()),
        None => drop(object.append(name, value.into())),
    }
}

/// A string's value, or any other value as it was written.
fn text(node: CstNode) -> String {
    let decoded = node.as_string_lit().and_then(|s| s.decoded_value().ok());
    decoded.unwrap_or_else(|| node.to_string())
}
