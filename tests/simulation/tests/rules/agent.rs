use serde_json::{Value, json};
use wu_mcp_core::{Incoming, Profile};
use wu_mcp_simulation::{Scene, config};

fn agent() -> Scene {
    Scene::new(config().profile(Profile::Agent).result_budget(100))
}

fn listed_schema(parameters: Value) -> Value {
    let mut scene = agent();
    let page = scene.page("a");
    scene.say(
        page,
        json!({"type": "actions", "actions": [{"name": "act", "parameters": parameters}]}),
    );
    scene.write(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}));
    scene.lines()[0]["result"]["tools"]
        .as_array()
        .unwrap()
        .last()
        .unwrap()["inputSchema"]
        .clone()
}

#[test]
fn references_in_a_schema_are_written_out() {
    let schema = listed_schema(json!({
        "$schema": "x",
        "$defs": {"size": {"type": "integer", "description": "inner"}},
        "properties": {"width": {"$ref": "#/$defs/size", "description": "outer"}},
        "required": ["width", "absent"],
    }));
    let width = json!({"type": "integer", "description": "outer"});
    assert_eq!(
        schema,
        json!({"type": "object", "properties": {"width": width}, "required": ["width"]})
    );
}

#[test]
fn a_schema_that_multiplies_itself_stays_small() {
    let itself = json!({"$ref": "#"});
    let schema =
        listed_schema(json!({"properties": {"a": itself, "b": itself, "c": itself, "d": itself}}));
    assert_eq!(schema["properties"].as_object().unwrap().len(), 4);
    assert!(schema.to_string().len() < 128 << 10);
}

#[test]
fn a_mapped_name_is_the_same_in_every_release() {
    let mut scene = agent();
    let page = scene.page("a");
    scene.say(
        page,
        json!({"type": "actions", "actions": [{"name": "cart.add"}]}),
    );
    scene.call(1, "app_cart_add_5d7de7", json!({}));
    assert_eq!(scene.texts(page)[0]["params"]["action"], "cart.add");
}

#[test]
fn a_held_result_lasts_ten_minutes_from_its_last_use() {
    let mut scene = agent();
    let page = scene.page("a");
    scene.call(1, "wu_status", json!({}));
    let id = scene.texts(page)[0]["id"].take();
    scene.say(page, json!({"id": id, "result": "é".repeat(150)}));
    let hint = scene.lines()[0]["result"]["content"][1]["text"].take();
    let cursor = serde_json::from_str::<Value>(hint.as_str().unwrap()).unwrap()["cursor"].take();
    for _ in 0..2 {
        scene.wait(599_999);
        scene.call(2, "wu_more", json!({"cursor": cursor}));
        assert_eq!(scene.answer().unwrap(), "é".repeat(51) + "\"");
    }
    scene.wait(600_000);
    scene.call(3, "wu_more", json!({"cursor": cursor}));
    assert!(scene.answer().unwrap_err().contains("expired"));
}

#[test]
fn a_waiting_call_is_not_redirected_by_a_later_choice() {
    let mut scene = agent();
    let (first, second) = (scene.page("a"), scene.page("b"));
    scene.call(1, "wu_pages", json!({"select": "a"}));
    scene.send(first, Incoming::Close(Some(1001)));
    scene.call(2, "wu_status", json!({}));
    scene.call(3, "wu_pages", json!({"select": "b"}));
    let first = scene.apply("a");
    assert_eq!(scene.texts(first)[1]["command"], "status");
    assert!(scene.texts(second).is_empty());
}

#[test]
fn a_wait_outlasts_the_command_time_out() {
    let mut scene = Scene::new(
        config()
            .profile(Profile::Agent)
            .timeout(std::time::Duration::from_secs(1)),
    );
    scene.page("a");
    scene.call(1, "wu_wait_for", json!({"text": "Done", "timeout": 15_000}));
    scene.wait(15_999);
    assert_eq!(scene.output(), "");
    scene.wait(1);
    assert!(scene.answer().unwrap_err().contains("timed out"));
}

#[test]
fn many_references_to_one_definition_all_keep_their_type() {
    let properties: Value = (0..500)
        .map(|n| (format!("p{n}"), json!({"$ref": "#/$defs/n"})))
        .collect();
    let schema =
        listed_schema(json!({"$defs": {"n": {"type": "integer"}}, "properties": properties}));
    assert!((0..500).all(|n| schema["properties"][format!("p{n}")] == json!({"type": "integer"})));
}

#[test]
fn a_schema_that_would_swell_is_given_up_whole() {
    let doubling = |n| json!({"anyOf": vec![json!({"$ref": format!("#/$defs/{}", n + 1)}); 9]});
    let definitions: Value = (0..12).map(|n| (n.to_string(), doubling(n))).collect();
    for parameters in [
        json!({"$defs": definitions, "properties": {"a": {"$ref": "#/$defs/0"}}}),
        json!({"properties": {"a": {"anyOf": vec![0; 60_000]}}}),
    ] {
        assert_eq!(
            listed_schema(parameters),
            json!({"type": "object", "properties": {}})
        );
    }
}

#[test]
fn a_relay_that_is_joining_does_not_take_the_first_page_that_it_hears_of() {
    let mut holder = agent();
    let pages = [holder.page("a"), holder.page("b")];
    let mut joining = Scene::joining(holder.net, config().profile(Profile::Agent));
    joining.call(1, "wu_click", json!({"text": "Delete"}));
    assert!(joining.answer().unwrap_err().contains("Several pages"));
    assert!(pages.iter().all(|page| joining.texts(*page).is_empty()));
}

#[test]
fn the_tool_list_waits_only_a_moment_for_a_holder_that_is_silent() {
    let mut joining = Scene::joining(agent().net, config().profile(Profile::Agent));
    let line = format!(
        "{}\n",
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    );
    let client = joining.client;
    joining.net.with(joining.process, |relay, now| {
        relay.handle_input(now, client, line.as_bytes())
    });
    assert_eq!(joining.output(), "");
    joining.net.jump_to(std::time::Duration::from_millis(250));
    assert_eq!(joining.lines().len(), 1);
}

#[test]
fn a_stock_tab_keeps_its_id_when_an_earlier_one_has_closed() {
    let mut scene = agent();
    let stock_page = |scene: &mut Scene| {
        let wire = scene.socket();
        scene.say(
            wire,
            json!({"type": "auth", "token": wu_mcp_simulation::TOKEN}),
        );
        wire
    };
    let (first, second) = (stock_page(&mut scene), stock_page(&mut scene));
    scene.send(first, Incoming::Close(Some(1000)));
    scene.call(1, "wu_click", json!({"text": "Go"}));
    scene.send(second, Incoming::Close(Some(1001)));
    scene.call(2, "wu_list_apps", json!({}));
    let reloaded = stock_page(&mut scene);
    assert_eq!(scene.texts(reloaded)[1]["command"], "list_apps");
}

#[test]
fn only_a_bridges_own_words_mean_that_it_lacks_a_command() {
    for (error, is_lacking) in [
        ("Unknown command: hover", true),
        ("Unknown command 'x' in line 3", false),
    ] {
        let mut scene = agent();
        let page = scene.page("a");
        scene.call(1, "wu_hover", json!({"selector": "a"}));
        let id = scene.texts(page)[0]["id"].take();
        scene.say(page, json!({"id": id, "error": error}));
        assert_eq!(
            scene.answer().unwrap_err().contains("does not support"),
            is_lacking
        );
    }
}
