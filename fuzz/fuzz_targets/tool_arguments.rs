//! What reaches the page fits the tool's published schema, and in the classic profile is what the
//! client sent. Anything else gets an error, and never both.
#![no_main]

use std::sync::LazyLock;

use serde_json::{Value, json};
use wu_mcp_core::{Profile, is_reserved_event};
use wu_mcp_fuzz::is_json;
use wu_mcp_simulation::{Scene, config};

const PROFILES: [Profile; 2] = [Profile::Classic, Profile::Agent];

static LISTS: LazyLock<[Value; 2]> = LazyLock::new(|| {
    PROFILES.map(|profile| {
        let mut scene = Scene::new(config().profile(profile));
        scene.write(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}));
        // A new relay holds its list for a tab that may be open.
        scene.wait(3000);
        scene.lines()[0]["result"]["tools"].take()
    })
});

fn fits(value: &Value, schema: &Value) -> bool {
    let within = |size: f64, least: &str, most: &str| {
        schema[least].as_f64().is_none_or(|n| size >= n)
            && schema[most].as_f64().is_none_or(|n| size <= n)
    };
    let is_listed = schema["enum"]
        .as_array()
        .is_none_or(|choices| choices.contains(value));
    is_listed
        && match (schema["type"].as_str(), value) {
            (Some("string"), Value::String(text)) => {
                within(text.chars().count() as f64, "minLength", "maxLength")
            }
            (Some("integer"), _) => value
                .as_u64()
                .is_some_and(|n| within(n as f64, "minimum", "maximum")),
            (Some("number"), _) => value
                .as_f64()
                .is_some_and(|n| within(n, "minimum", "maximum")),
            (Some("array"), Value::Array(items)) => {
                items.iter().all(|item| fits(item, &schema["items"]))
            }
            (Some("boolean"), Value::Bool(_)) | (Some("object"), Value::Object(_)) => true,
            (None, _) => schema["anyOf"].is_array(),
            _ => false,
        }
}

fn check(profile: Profile, tool: &Value, arguments: &str) {
    let mut scene = Scene::new(config().profile(profile));
    let page = scene.agent_page("a");
    let params = format!(r#"{{"name":{},"arguments":{arguments}}}"#, tool["name"]);
    scene.write(format!(
        r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#
    ));
    let sent = scene.net.receive(page);
    if sent.is_empty() {
        // A call for a dev server waits for one to log in.
        scene.wait(2000);
    }
    assert_eq!(sent.len() + scene.lines().len(), 1);
    let [wu_mcp_core::Outgoing::Text(frame)] = &sent[..] else {
        return;
    };
    assert!(is_json(frame));
    let Ok(frame) = serde_json::from_str::<Value>(frame) else {
        return;
    };

    // Files go ahead in a command of their own, and so do the request for a login and a profile.
    if matches!(
        frame["command"].as_str(),
        Some("upload" | "upload_piece" | "lend_login" | "profile")
    ) {
        return;
    }
    // The first step of a flow must fit its own tool.
    let name = format!("wu_{}", frame["command"].as_str().unwrap());
    let mut tools = LISTS[1].as_array().unwrap().iter();
    let tool = match tool["name"] == "wu_run" {
        true => tools.find(|tool| tool["name"] == name).unwrap(),
        false => tool,
    };

    let (params, schema) = (frame["params"].as_object().unwrap(), &tool["inputSchema"]);
    let required = schema["required"].as_array().into_iter().flatten();
    assert!(
        required
            .filter_map(Value::as_str)
            .all(|name| params.contains_key(name))
    );
    let given = serde_json::from_str::<Value>(arguments)
        .ok()
        .filter(|_| profile == Profile::Classic);
    for (name, value) in params
        .iter()
        .filter(|(name, _)| !matches!(name.as_str(), "$agent" | "$client" | "$enough"))
    {
        assert!(fits(value, &schema["properties"][name]), "{name}");
        assert!(
            given
                .as_ref()
                .is_none_or(|given| value.is_u64() || given[name] == *value)
        );
    }
    assert!(
        !frame["params"]["event"]
            .as_str()
            .is_some_and(is_reserved_event)
    );
    let path = frame["params"]["path"]
        .as_str()
        .filter(|_| frame["command"] == "set_state");
    assert!(
        !path
            .unwrap_or("")
            .split('.')
            .any(|part| ["__proto__", "constructor", "prototype"].contains(&part))
    );
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((name, arguments)) = text.trim_end().split_once(' ') else {
        return;
    };
    for (profile, tools) in PROFILES.into_iter().zip(&*LISTS) {
        let tool = tools
            .as_array()
            .unwrap()
            .iter()
            .find(|tool| tool["name"] == name);
        if let Some(tool) = tool.filter(|_| is_json(arguments) && !arguments.contains('\n')) {
            check(profile, tool, arguments);
        }
    }
});
