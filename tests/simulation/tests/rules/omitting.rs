//! `WU_MCP_OMIT`.

use serde_json::json;
use wu_mcp_core::{Config, ConfigBuilder, EventKind, Profile};
use wu_mcp_simulation::{Scene, TOKEN, config};

fn listed(config: ConfigBuilder) -> (Vec<String>, Scene) {
    let mut scene = Scene::new(config);
    let page = scene.page("a");
    scene.say(
        page,
        json!({"type": "actions", "actions": [{"name": "Buy"}, {"name": "sell"}]}),
    );
    scene.write(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}));
    let tools = scene.lines().remove(0)["result"]["tools"].take();
    let names = tools
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["name"].as_str().unwrap().into());
    (names.collect(), scene)
}

fn agent() -> ConfigBuilder {
    config().profile(Profile::Agent)
}

#[test]
fn an_omitted_tool_is_not_listed_and_can_be_called() {
    let (mut all, _) = listed(agent());
    let (fewer, mut scene) = listed(agent().omit(["wu_conexion", " List_Apps ", "app_Buy", ""]));
    all.retain(|name| !["wu_conexion", "wu_list_apps", "app_Buy"].contains(&&**name));
    assert_eq!((fewer.len(), &fewer), (36, &all));
    scene.call(2, "wu_conexion", json!({}));
    assert!(scene.answer().unwrap().contains(r#""app_conectada":true"#));
    assert!(
        scene
            .net
            .events
            .iter()
            .all(|event| event.kind() != EventKind::Setting)
    );
}

#[test]
fn with_every_built_in_tool_omitted_the_actions_are_left() {
    let (mut all, _) = listed(agent());
    let actions = all.split_off(all.len() - 2);
    assert_eq!(listed(agent().omit(all)).0, actions);
}

#[test]
fn the_classic_list_stays_whole() {
    assert_eq!(listed(config().omit(["wu_status"])).0.len(), 18);
}

#[test]
fn a_name_that_is_no_tool_is_logged_by_its_place() {
    let variables = |name: &str| match name {
        "WU_MCP_TOKEN" => Some(TOKEN),
        "WU_MCP_OMIT" => Some("wu_status,, 'wu_click' wu_clik,"),
        _ => None,
    };
    let config = Config::from_vars(variables, |_| Err("no files")).unwrap();
    let event = wu_mcp_core::Relay::new(config, [0; 32])
        .poll_event()
        .unwrap();
    assert_eq!(
        event.to_string(),
        "WU_MCP_OMIT: entry 3 names no tool, and is ignored"
    );
}
