//! A client's timers fire when they should, and none outlives what it was started for.

use serde_json::{Value, json};
use wu_mcp_core::{Incoming, Profile};
use wu_mcp_simulation::{Network, Scene, Wire, config};

fn timers(scene: &mut Scene) -> usize {
    let state = scene
        .net
        .with(scene.process, |relay, _| format!("{relay:?}"));
    let (_, count) = state.split_once("timers: ").unwrap();
    count.trim_end_matches([' ', '}']).parse().unwrap()
}

/// Its page has no timer but its socket's.
fn agent() -> (Scene, Wire) {
    let mut scene = Scene::new(config().profile(Profile::Agent).result_budget(100));
    let page = scene.apply_with("a", &["cancel", "progress"]);
    scene.texts(page);
    assert_eq!(timers(&mut scene), 1);
    (scene, page)
}

fn cancel(scene: &mut Scene, id: u64) {
    let params = json!({"requestId": id});
    scene.write(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}));
}

/// Gives the cursor.
fn hold_a_result(scene: &mut Scene, page: Wire) -> Value {
    scene.call(1, "wu_status", json!({}));
    let id = scene.texts(page)[0]["id"].take();
    scene.say(page, json!({"id": id, "result": "x".repeat(150)}));
    let rest = scene.lines()[0]["result"]["content"][1]["text"].take();
    serde_json::from_str::<Value>(rest.as_str().unwrap()).unwrap()["cursor"].take()
}

fn is_held(scene: &mut Scene, cursor: &Value) -> bool {
    scene.call(2, "wu_more", json!({"cursor": cursor}));
    scene.answer().is_ok()
}

#[test]
fn a_held_result_expires_alone_ten_minutes_after_its_last_use() {
    let (mut scene, page) = agent();
    let [used, unused] = [(); 2].map(|()| hold_a_result(&mut scene, page));
    scene.send(page, Incoming::Close(Some(1000)));
    scene.wait(599_999);
    assert!(is_held(&mut scene, &used));
    scene.wait(1);
    assert_eq!(
        [&used, &unused].map(|cursor| is_held(&mut scene, cursor)),
        [true, false]
    );
}

#[test]
fn a_held_result_takes_its_timer_along_when_it_makes_room_or_its_client_leaves() {
    let (mut scene, page) = agent();
    let cursors: Vec<Value> = (0..33).map(|_| hold_a_result(&mut scene, page)).collect();
    assert_eq!(
        [0, 1].map(|at| is_held(&mut scene, &cursors[at])),
        [false, true]
    );
    assert_eq!(timers(&mut scene), 1 + 32);
    let client = scene.client;
    scene
        .net
        .with(scene.process, |relay, now| relay.close_client(now, client));
    assert_eq!(timers(&mut scene), 1);
}

#[test]
fn progress_that_is_held_back_ends_with_its_call_and_reaches_its_own_token() {
    let (mut scene, page) = agent();
    for id in 1..=3 {
        let params = json!({"name": "wu_status", "_meta": {"progressToken": id}});
        scene.write(json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}));
    }
    let commands = scene.texts(page);
    for command in &commands {
        for step in (1..=11).chain([11]) {
            scene.say(
                page,
                json!({"type": "progress", "id": command["id"], "progress": step}),
            );
        }
    }
    assert_eq!(timers(&mut scene), 1 + 3 + 3);
    cancel(&mut scene, 1);
    scene.say(page, json!({"id": commands[1]["id"], "result": 1}));
    assert_eq!(timers(&mut scene), 1 + 1 + 1);
    scene.output();
    scene.wait(100);
    let reports: Vec<Value> = scene
        .lines()
        .into_iter()
        .map(|mut line| line["params"].take())
        .collect();
    assert_eq!(reports, [json!({"progressToken": 3, "progress": 11})]);
}

#[test]
fn each_request_waits_for_the_port_for_its_own_time() {
    let mut net = Network::default();
    net.stopped = Some(net.start(config().build().unwrap()));
    let mut scene = Scene::on(net, config());
    let before = timers(&mut scene);
    for id in 1..=3 {
        scene.call(id, "wu_conexion", json!({}));
        scene.wait(10);
    }
    cancel(&mut scene, 2);
    assert_eq!(timers(&mut scene), before + 2);
    for (ms, answers) in [(219, 0), (1, 1), (19, 0), (1, 1)] {
        scene.wait(ms);
        assert_eq!(scene.lines().len(), answers);
    }
    scene.call(4, "wu_conexion", json!({}));
    scene.net.stopped = None;
    scene.net.settle();
    assert_eq!((scene.lines().len(), timers(&mut scene)), (1, before));
}
