//! What `tools/list` tells a host, which decides by it what needs the user's approval.

use serde_json::{Value, json};
use wu_mcp_core::Profile;
use wu_mcp_simulation::{Scene, config};

fn tools_with(actions: Value) -> Vec<Value> {
    let mut scene = Scene::new(config().profile(Profile::Agent));
    let page = scene.agent_page("a");
    scene.say(page, json!({"type": "actions", "actions": actions}));
    scene.write(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}));
    serde_json::from_value(scene.lines()[0]["result"]["tools"].take()).unwrap()
}

fn names_where(is_wanted: impl Fn(&Value) -> bool) -> String {
    let tools = tools_with(json!([]));
    let wanted = tools.iter().filter(|tool| is_wanted(tool));
    let mut names: Vec<_> = wanted
        .map(|tool| &tool["name"].as_str().unwrap()["wu_".len()..])
        .collect();
    names.sort_unstable();
    names.join(" ")
}

#[test]
fn only_reads_are_marked_as_read_only() {
    assert_eq!(
        names_where(|tool| tool["annotations"]["readOnlyHint"] == true),
        "check conexion console get_state history inspect list_actions list_apps list_events more network pages \
         screenshot snapshot status wait_for"
    );
}

#[test]
fn every_act_settles() {
    assert_eq!(
        names_where(|tool| tool["inputSchema"]["properties"]["settle"].is_object()),
        "click drag fill goto hover press_key scroll select_option type upload"
    );
}

#[test]
fn every_tool_is_described() {
    let is_bare = |tool: &Value| tool["description"].as_str().is_none_or(str::is_empty);
    assert_eq!(names_where(is_bare), "");
}

#[test]
fn a_valid_pattern_and_any_inner_name_are_kept() {
    let inner = json!({"year of birth": {"type": "string", "pattern": "^\\d+$"}});
    let person = json!({"type": "object", "properties": inner});
    let parameters = json!({"type": "object", "properties": {"person": person}});
    let tools = tools_with(json!([{"name": "add", "parameters": parameters}]));
    let listed = &tools.last().unwrap()["inputSchema"]["properties"]["person"];
    assert_eq!(listed["properties"], inner);
}
