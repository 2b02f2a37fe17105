//! What the relay asks a dev server about its log.

use serde_json::{Value, json};
use wu_mcp_core::{Incoming, Profile};
use wu_mcp_simulation::{ORIGIN, Scene, Wire, config};

fn scenes() -> [Scene; 2] {
    let agent = || config().profile(Profile::Agent);
    [Scene::new(agent()), Scene::as_peer(agent(), agent())]
}

fn command_at(scene: &mut Scene, wire: Wire) -> Option<Value> {
    let mut frames = scene.texts(wire).into_iter();
    frames.find(|frame| frame["command"].is_string())
}

#[test]
fn the_source_says_who_is_asked_and_is_never_sent_on() {
    for mut scene in scenes() {
        scene.wait(3000);
        let server = scene.dev_server(ORIGIN);
        scene.call(1, "wu_console", json!({"source": "server", "limit": 2}));
        let command = command_at(&mut scene, server).unwrap();
        assert_eq!(
            (&command["command"], &command["params"]["limit"]),
            (&json!("console"), &json!(2))
        );

        let released = scene.page("a");
        scene.call(2, "wu_console", json!({"source": "page"}));
        assert_eq!(
            command_at(&mut scene, released).unwrap()["params"],
            json!({})
        );
    }
}

#[test]
fn an_act_that_no_document_answers_is_explained_or_keeps_its_result() {
    for (answer, expected) in [
        (Some(json!({"$otherwise": {"why": 1}})), r#"{"why":1}"#),
        (Some(json!({})), r#"{"settled":false}"#),
        (None, r#"{"settled":false}"#),
    ] {
        for mut scene in scenes() {
            let (server, page) = (scene.dev_server(ORIGIN), scene.agent_page("a"));
            scene.call(1, "wu_click", json!({"text": "Report"}));
            let id = command_at(&mut scene, page).unwrap()["id"].take();
            let act = json!({"since": 5, "origin": ORIGIN});
            let result = json!({"$follow": act, "$otherwise": {"settled": false}});
            scene.say(page, json!({"id": id, "result": result}));
            scene.send(page, Incoming::Close(Some(1001)));
            let asked = (0..600).find_map(|_| {
                scene.wait(100);
                command_at(&mut scene, server)
            });
            let asked = asked.expect("the dev server is asked");
            assert_eq!(
                (&asked["command"], &asked["params"]["since"]),
                (&json!("explain"), &json!(5))
            );
            match &answer {
                Some(result) => scene.say(server, json!({"id": asked["id"], "result": result})),
                None => scene.wait(5000),
            }
            assert_eq!(scene.answer().unwrap(), expected);
        }
    }
}
