//! Hosts give up on a silent call, so the relay reports while the page does not.

use std::time::Duration;

use serde_json::{Value, json};
use wu_mcp_core::{Incoming, Profile};
use wu_mcp_simulation::{Scene, Wire, config};

fn call_with_token(scene: &mut Scene, tool: &str, arguments: Value) {
    let params = json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": "p"}});
    scene.write(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}));
}

fn command_id(scene: &mut Scene, page: Wire) -> Value {
    let mut frames = scene.texts(page).into_iter();
    frames.find(|frame| frame["command"].is_string()).unwrap()["id"].take()
}

/// The client's lines over so many seconds, in which the page does nothing but answer pings.
fn lines_during(scene: &mut Scene, page: Wire, seconds: u64) -> Vec<Value> {
    for _ in 0..seconds {
        scene.wait(1000);
        scene.send(page, Incoming::Pong);
        scene.say(page, json!({"type": "pong"}));
    }
    scene.lines()
}

fn assert_rises(reports: &[Value]) {
    let progress = |report: &Value| report["params"]["progress"].as_f64().unwrap();
    let rises = reports.is_sorted_by(|a, b| progress(a) < progress(b));
    assert!(rises, "{reports:?}");
}

#[test]
fn a_long_wait_is_reported_every_ten_seconds_across_reloads_until_its_answer() {
    let agent = || config().profile(Profile::Agent);
    for mut scene in [Scene::new(agent()), Scene::as_peer(agent(), agent())] {
        let mut page = scene.agent_page("a");
        let arguments = json!({"text": "Done", "timeout": 300_000});
        call_with_token(&mut scene, "wu_wait_for", arguments);
        let mut reports = Vec::new();
        for round in 1..=29 {
            assert!(lines_during(&mut scene, page, 9).is_empty());
            if round % 4 == 0 {
                scene.send(page, Incoming::Close(Some(1001)));
                scene.wait(1000);
                page = scene.apply_as_agent("a");
            } else {
                scene.wait(1000);
            }
            reports.extend(scene.lines());
            assert_eq!(reports.len(), round);
        }
        assert_rises(&reports);
        assert_eq!(reports[6]["params"]["progressToken"], "p");
        assert_eq!(
            reports[6]["params"]["message"],
            "Waiting for the page's answer, 70 s so far"
        );
        let id = command_id(&mut scene, page);
        scene.say(page, json!({"id": id, "result": {"met": true}}));
        assert_eq!(scene.answer().unwrap(), r#"{"met":true}"#);
        assert!(lines_during(&mut scene, page, 20).is_empty());
    }
}

#[test]
fn a_silent_action_is_reported_and_loses_none_of_its_own_reports() {
    let mut scene = Scene::new(config().timeout(Duration::from_secs(300)));
    let page = scene.page("a");
    call_with_token(&mut scene, "wu_execute_action", json!({"action": "import"}));
    let id = command_id(&mut scene, page);
    let mut reports = Vec::new();
    for done in [0.0, 0.01, 1e15] {
        reports.extend(lines_during(&mut scene, page, 25));
        let own = json!({"type": "progress", "id": id, "progress": done, "message": "Row"});
        scene.say(page, own);
        let [report] = scene.lines().try_into().unwrap();
        assert_eq!(report["params"]["message"], "Row");
        assert!((report["params"]["progress"].as_f64().unwrap() - done).abs() < 0.0001);
        reports.push(report);
    }
    reports.extend(lines_during(&mut scene, page, 25));
    assert_eq!(reports.len(), 11);
    assert_rises(&reports);
}

#[test]
fn the_relays_own_reports_need_a_token_and_do_not_put_off_the_time_out() {
    let mut scene = Scene::new(config().timeout(Duration::from_secs(25)));
    let page = scene.page("a");
    call_with_token(&mut scene, "wu_status", json!({}));
    scene.call(2, "wu_status", json!({}));
    assert_eq!(lines_during(&mut scene, page, 24).len(), 2);
    let answers = lines_during(&mut scene, page, 1);
    let failures = answers.iter().map(|line| &line["result"]["isError"]);
    assert_eq!(Vec::from_iter(failures), [true, true]);
}
