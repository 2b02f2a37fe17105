//! A tool call in the agent profile, which may take several commands and outlast a document.

use serde_json::{Value, json};
use wu_mcp_core::{Incoming, Profile};
use wu_mcp_simulation::{Scene, Wire, config};

fn agent() -> Scene {
    Scene::new(config().profile(Profile::Agent))
}

/// The page's one new command, without the client's tag, which is random.
fn command(scene: &mut Scene, page: Wire) -> Value {
    let mut frame = tagged_command(scene, page);
    frame["params"].as_object_mut().unwrap().remove("$client");
    frame
}

fn tagged_command(scene: &mut Scene, page: Wire) -> Value {
    let mut frames = scene.texts(page);
    frames.retain(|frame| frame["command"].is_string());
    assert_eq!(frames.len(), 1, "{frames:?}");
    frames.remove(0)
}

/// Gives the new document's socket, and the command that waited for it.
fn reload(scene: &mut Scene, page: Wire) -> (Wire, Value) {
    scene.send(page, Incoming::Close(Some(1001)));
    assert_eq!(scene.output(), "");
    let page = scene.apply_as_agent("a");
    (page, command(scene, page))
}

fn act_that_leaves(scene: &mut Scene, page: Wire) {
    scene.call(1, "wu_click", json!({"text": "Next"}));
    let id = command(scene, page)["id"].take();
    let result = json!({"$follow": {"from": 1}, "$otherwise": {"settled": false}});
    scene.say(page, json!({"id": id, "result": result}));
}

#[test]
fn only_a_page_that_knows_the_profile_is_told_of_it() {
    let mut scene = agent();
    let (new, old) = (scene.agent_page("a"), scene.page("b"));
    scene.call(1, "wu_click", json!({"text": "Go", "page": "a"}));
    scene.call(2, "wu_click", json!({"text": "Go", "page": "b"}));
    assert_eq!(
        command(&mut scene, new)["params"],
        json!({"$agent": true, "text": "Go"})
    );
    assert_eq!(command(&mut scene, old)["params"], json!({"text": "Go"}));

    let mut classic = Scene::new(config());
    let page = classic.agent_page("a");
    classic.call(
        1,
        "wu_click",
        json!({"text": "Go", "settle": 5, "page": "x"}),
    );
    assert_eq!(command(&mut classic, page)["params"], json!({"text": "Go"}));
}

#[test]
fn page_holds_for_one_call_alone() {
    let mut scene = agent();
    let (first, second) = (scene.agent_page("a"), scene.agent_page("b"));
    scene.call(1, "wu_status", json!({"page": "b"}));
    assert_eq!(command(&mut scene, second)["command"], "status");
    scene.call(2, "wu_status", json!({}));
    assert!(scene.answer().unwrap_err().contains("Several pages"));
    scene.call(3, "wu_status", json!({"page": "c"}));
    assert!(
        scene
            .answer()
            .unwrap_err()
            .contains("No page has the id \"c\"")
    );
    assert!(scene.texts(first).is_empty());
}

#[test]
fn a_page_too_old_for_an_argument_runs_nothing() {
    let mut scene = agent();
    let page = scene.page("a");
    scene.call(
        1,
        "wu_click",
        json!({"text": "Delete", "dialog": "dismiss"}),
    );
    assert!(scene.answer().unwrap_err().contains("would ignore"));
    assert!(scene.texts(page).is_empty());
}

#[test]
fn each_client_has_a_tag_of_its_own_but_calls_from_a_shell_have_none() {
    let mut scene = agent();
    let page = scene.agent_page("a");
    let tag_of = |scene: &mut Scene, id| {
        scene.call(id, "wu_snapshot", json!({}));
        tagged_command(scene, page)["params"]["$client"].as_u64()
    };
    let first = tag_of(&mut scene, 1);
    assert!(first.is_some());
    assert_eq!(tag_of(&mut scene, 2), first);

    scene.client = scene
        .net
        .with(scene.process, |relay, _| relay.open_client());
    assert!(tag_of(&mut scene, 3).is_some_and(|tag| Some(tag) != first));

    let hello =
        json!({"protocolVersion": "2025-11-25", "clientInfo": {"name": "wu-mcp-server call"}});
    scene.write(json!({"jsonrpc": "2.0", "id": 4, "method": "initialize", "params": hello}));
    assert_eq!(tag_of(&mut scene, 5), None);
}

#[test]
fn a_click_has_the_time_for_which_it_is_held() {
    let mut scene = agent();
    let page = scene.apply_with("a", &["cancel", "agent", "ask"]);
    scene.texts(page);
    let time_out = |scene: &mut Scene, id, arguments| {
        scene.call(id, "wu_click", arguments);
        let id = command(scene, page)["id"].take();
        scene.say(page, json!({"type": "ask", "id": id}));
        scene.texts(page)[0]["left"].as_u64().unwrap()
    };
    let plain = time_out(&mut scene, 1, json!({"text": "Go"}));
    let held = time_out(&mut scene, 2, json!({"text": "Go", "hold": 9000}));
    assert_eq!(held, plain + 9000);
}

#[test]
fn an_argument_that_the_tool_lacks_is_named_in_a_last_block() {
    let mut scene = agent();
    let page = scene.agent_page("a");
    scene.call(1, "wu_get_state", json!({"key": "cart"}));
    let sent = command(&mut scene, page);
    assert_eq!(sent["params"], json!({"$agent": true}));
    scene.say(page, json!({"id": sent["id"], "result": {}}));
    assert_eq!(
        scene.lines()[0]["result"]["content"][1]["text"],
        "Ignored, since wu_get_state has no such argument: \"key\". Its arguments are: path, page."
    );
}

#[test]
fn a_wait_goes_on_in_the_next_document_for_the_rest_of_its_time() {
    let mut scene = agent();
    let page = scene.agent_page("a");
    scene.call(1, "wu_wait_for", json!({"text": "Done", "timeout": 900}));
    scene.wait(400);
    let (page, again) = reload(&mut scene, page);
    assert_eq!(
        again["params"],
        json!({"$agent": true, "text": "Done", "timeout": 500, "$waited": 400})
    );
    scene.say(page, json!({"id": again["id"], "result": {"met": true}}));
    assert_eq!(scene.answer().unwrap(), r#"{"met":true}"#);
}

#[test]
fn a_page_that_reloads_without_end_does_not_keep_a_read_alive() {
    let mut scene = agent();
    let mut page = scene.agent_page("a");
    scene.call(1, "wu_snapshot", json!({}));
    for _ in 1..20 {
        (page, _) = reload(&mut scene, page);
    }
    scene.send(page, Incoming::Close(Some(1001)));
    assert!(scene.answer().is_err());
}

#[test]
fn an_act_that_is_cut_off_is_never_sent_again() {
    let mut scene = agent();
    let page = scene.agent_page("a");
    scene.call(1, "wu_click", json!({"text": "Pay"}));
    scene.send(page, Incoming::Close(Some(1001)));
    assert!(scene.answer().unwrap_err().contains("may have run"));
    let page = scene.apply_as_agent("a");
    assert_eq!(scene.texts(page).len(), 1);
}

#[test]
fn an_act_that_loads_a_document_is_answered_from_there() {
    let mut scene = agent();
    let page = scene.agent_page("a");
    act_that_leaves(&mut scene, page);
    let (page, follow) = reload(&mut scene, page);
    assert_eq!(follow["command"], "follow");
    assert_eq!(follow["params"]["act"], json!({"from": 1}));
    scene.say(page, json!({"id": follow["id"], "result": {"changes": {}}}));
    assert_eq!(scene.answer().unwrap(), r#"{"changes":{}}"#);
}

#[test]
fn where_no_document_comes_the_old_one_has_the_last_word() {
    let mut scene = agent();
    let page = scene.agent_page("a");
    act_that_leaves(&mut scene, page);
    scene.send(page, Incoming::Close(Some(1001)));
    scene.wait(5000);
    assert_eq!(scene.answer().unwrap(), r#"{"settled":false}"#);
}

#[test]
fn a_cancel_reaches_the_command_that_follows_an_act() {
    let mut scene = agent();
    let page = scene.agent_page("a");
    act_that_leaves(&mut scene, page);
    let follow = command(&mut scene, page);
    scene.write(
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}),
    );
    assert_eq!(
        scene.texts(page),
        [json!({"type": "cancel", "id": follow["id"]})]
    );
}

#[test]
fn an_act_has_its_own_waits_on_top_of_the_time_out() {
    let mut scene = Scene::new(
        config()
            .profile(Profile::Agent)
            .timeout(std::time::Duration::from_millis(100)),
    );
    scene.agent_page("a");
    scene.call(1, "wu_click", json!({"text": "Go", "settle": 500}));
    scene.wait(2599);
    assert_eq!(scene.output(), "");
    scene.wait(1);
    assert!(scene.answer().unwrap_err().contains("timed out"));
}
