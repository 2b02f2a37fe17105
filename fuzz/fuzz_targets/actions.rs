//! No list of actions spoils `tools/list`, and each action that is listed can be called.
#![no_main]

use std::collections::BTreeSet;

use serde_json::{Value, json};
use wu_mcp_core::{Outgoing, Profile};
use wu_mcp_fuzz::is_json;
use wu_mcp_simulation::{Scene, TOKEN, config};

fn check_schema(schema: &Value) {
    let schema = schema.as_object().unwrap();
    assert!(!schema.is_empty() && schema.keys().all(|key| !key.starts_with('$')));
    assert!(schema.get("type").is_none_or(|kind| kind != "array") || schema.contains_key("items"));
    let properties = schema
        .get("properties")
        .map(|properties| properties.as_object().unwrap());
    properties
        .into_iter()
        .flatten()
        .for_each(|(_, property)| check_schema(property));
    for name in schema
        .get("required")
        .into_iter()
        .flat_map(|names| names.as_array().unwrap())
    {
        assert!(properties.unwrap().contains_key(name.as_str().unwrap()));
    }
}

libfuzzer_sys::fuzz_target!(|list: &str| {
    if !is_json(list) || list.contains(TOKEN) {
        return;
    }
    let mut scene = Scene::new(config().profile(Profile::Agent));
    let page = scene.page("a");
    // A new relay holds its list until a page has given one that it can read.
    scene.say(page, r#"{"type":"actions","actions":[]}"#);
    scene.say(page, format!(r#"{{"type":"actions","actions":{list}}}"#));
    scene.write(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}));
    let tools = scene.lines()[0]["result"]["tools"].take();
    let mut names = BTreeSet::new();
    let is_built_in = |tool: &&Value| tool["name"].as_str().unwrap().starts_with("wu_");
    for tool in tools.as_array().unwrap().iter().skip_while(is_built_in) {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        assert!(
            name.len() <= 40
                && name
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        );
        assert!(names.insert(name) && tool["description"].is_string());
        assert!(
            schema["type"] == "object"
                && ["anyOf", "oneOf", "allOf"]
                    .iter()
                    .all(|key| schema[key].is_null())
        );
        check_schema(schema);

        let properties = schema["properties"].as_object().unwrap().keys();
        scene.call(
            2,
            name,
            properties
                .map(|key| (key.clone(), json!(" 12\n")))
                .collect(),
        );
        assert!(matches!(&scene.net.receive(page)[..], [Outgoing::Text(frame)] if is_json(frame)));
    }
});
