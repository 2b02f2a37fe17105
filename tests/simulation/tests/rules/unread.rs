//! A snapshot whose rest the page reads only at `wu_more`.

use serde_json::{Value, json};
use wu_mcp_core::Profile;
use wu_mcp_simulation::{Scene, Wire, config};

const START: &str = r#"{"app":"a","snapshot":"- one"#;
const REST: &str = r#"\n- two","timestamp":7}"#;

fn scenes() -> [Scene; 2] {
    let agent = || config().profile(Profile::Agent).result_budget(100);
    [Scene::new(agent()), Scene::as_peer(agent(), agent())]
}

fn commands_at(scene: &mut Scene, page: Wire) -> Vec<Value> {
    let frames = scene.texts(page).into_iter();
    frames
        .filter(|frame| frame["command"].is_string())
        .collect()
}

fn reply(scene: &mut Scene, page: Wire, command: &Value, result: &str) {
    scene.say(
        page,
        format!(r#"{{"id":{},"result":{result}}}"#, command["id"]),
    );
}

/// Gives the page and the arguments for `wu_more`.
fn begin(scene: &mut Scene) -> (Wire, Value) {
    let page = scene.agent_page("a");
    scene.wait(3000);
    scene.call(1, "wu_snapshot", json!({}));
    let command = commands_at(scene, page).remove(0);
    assert_eq!(command["params"]["$enough"], 100);
    reply(
        scene,
        page,
        &command,
        &format!(r#"{START}","$rest":{{"id":"r","bytes":900}}}}"#),
    );
    let content = scene.lines().pop().unwrap()["result"]["content"].take();
    assert_eq!(content[0]["text"], START);
    let more: Value = serde_json::from_str(content[1]["text"].as_str().unwrap()).unwrap();
    assert_eq!(
        (&more["bytesLeft"], &more["estimated"]),
        (&json!(900), &json!(true))
    );
    (page, json!({"cursor": more["cursor"]}))
}

#[test]
fn the_rest_comes_from_the_same_page_and_is_added_once() {
    for mut scene in scenes() {
        let (page, cursor) = begin(&mut scene);
        scene.agent_page("b");
        scene.call(2, "wu_pages", json!({"select": "b"}));
        scene.lines();
        scene.call(3, "wu_more", cursor.clone());
        scene.call(4, "wu_more", cursor.clone());
        let commands = commands_at(&mut scene, page);
        assert_eq!(commands.len(), 2);
        for command in commands {
            assert_eq!(
                (&command["command"], &command["params"]["id"]),
                (&json!("snapshot_rest"), &json!("r"))
            );
            reply(
                &mut scene,
                page,
                &command,
                &format!(r#"{{"snapshot":"{REST}"#),
            );
            assert_eq!(scene.answer().unwrap(), REST);
        }
        scene.call(5, "wu_more", cursor);
        assert_eq!(scene.answer().unwrap(), REST);
    }
}

#[test]
fn a_refusal_of_the_rest_is_passed_on_and_the_cursor_can_be_tried_again() {
    for mut scene in scenes() {
        let (page, cursor) = begin(&mut scene);
        for id in [2, 3] {
            scene.call(id, "wu_more", cursor.clone());
            let command = commands_at(&mut scene, page).remove(0);
            reply(&mut scene, page, &command, r#"{"error":"It has left"}"#);
            assert!(scene.answer().unwrap_err().contains("It has left"));
        }
    }
}

#[test]
fn a_step_of_a_run_is_read_whole() {
    let [mut scene, _] = scenes();
    let page = scene.agent_page("a");
    scene.wait(3000);
    scene.call(1, "wu_run", json!({"steps": [{"tool": "wu_snapshot"}]}));
    assert_eq!(
        commands_at(&mut scene, page)[0]["params"].get("$enough"),
        None
    );
}
