//! Calls that the embedding program makes itself.

use std::time::Duration;

use serde_json::{Value, json};
use wu_mcp_core::{CallError, CallId, CallOptions, ErrorKind, Incoming, Profile, Reply, Task};
use wu_mcp_simulation::{Scene, Wire, config};

fn directly_and_through_a_peer() -> [Scene; 2] {
    [Scene::new(config()), Scene::as_peer(config(), config())]
}

fn call(
    scene: &mut Scene,
    command: &str,
    params: &str,
    options: CallOptions,
) -> Result<CallId, CallError> {
    let call = scene.net.with(scene.process, |relay, now| {
        relay.call_with(now, command, params, &options)
    });
    scene.net.settle();
    call
}

fn settling() -> CallOptions {
    CallOptions::new().settle(true)
}

fn reply(scene: &mut Scene, page: Wire, command: &Value, result: Value) {
    scene.say(page, json!({"id": command["id"], "result": result}));
}

fn reload(scene: &mut Scene, page: Wire) -> (Wire, Value) {
    scene.send(page, Incoming::Close(Some(1001)));
    let page = scene.apply_as_agent("a");
    (page, scene.texts(page).remove(1))
}

fn outcome(scene: &mut Scene) -> Option<(CallId, Result<Reply, CallError>)> {
    scene
        .net
        .with(scene.process, |relay, _| relay.poll_outcome())
}

/// The page stays alive meanwhile, and says nothing of any call.
fn wait(scene: &mut Scene, page: Wire, ms: u64) {
    for step in (0..ms).step_by(500) {
        scene.wait((ms - step).min(500));
        scene.send(page, Incoming::Pong);
        scene.say(page, json!({"type": "pong"}));
    }
}

#[track_caller]
fn assert_times_out_after(scene: &mut Scene, page: Wire, ms: u64) -> CallError {
    wait(scene, page, ms - 1);
    assert_eq!(outcome(scene), None);
    scene.wait(1);
    let error = outcome(scene).expect("the time is up").1.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);
    error
}

#[test]
fn a_wait_gets_its_own_time_on_top_of_the_time_out() {
    for (command, params, ms) in [
        ("wait_for", r#"{"timeout":60000}"#, 90_000),
        ("wait_for", r#"{"timeout":1500.5}"#, 31_500),
        ("wait_for", "{}", 40_000),
        ("wait_for", r#"{"timeout":1e300}"#, 600_000),
        ("click", r#"{"hold":5000}"#, 35_000),
        ("status", r#"{"timeout":60000}"#, 30_000),
    ] {
        for mut scene in directly_and_through_a_peer() {
            let page = scene.agent_page("a");
            let call = scene
                .net
                .with(scene.process, |relay, now| relay.call(now, command, params));
            call.unwrap();
            scene.net.settle();
            assert_times_out_after(&mut scene, page, ms);
        }
    }
}

#[test]
fn a_time_out_of_its_own_replaces_the_usual_one_up_to_ten_minutes() {
    for (timeout, ms) in [
        (Duration::from_millis(700), 700),
        (Duration::from_secs(45), 45_000),
        (Duration::MAX, 600_000),
    ] {
        for mut scene in directly_and_through_a_peer() {
            let page = scene.agent_page("a");
            call(
                &mut scene,
                "wait_for",
                "{}",
                CallOptions::new().timeout(timeout),
            )
            .unwrap();
            let error = assert_times_out_after(&mut scene, page, ms).to_string();
            assert!(
                error.contains("give the call a longer") && !error.contains("WU_MCP_TIMEOUT"),
                "{error}"
            );
        }
    }
}

#[test]
fn an_act_that_settles_gets_the_time_for_that() {
    let mut scene = Scene::new(config());
    let page = scene.agent_page("a");
    call(&mut scene, "click", r#"{"settle":9000}"#, settling()).unwrap();
    let error = assert_times_out_after(&mut scene, page, 30_000 + 2000 + 9000);
    assert!(error.to_string().contains("WU_MCP_TIMEOUT"));
}

#[test]
fn the_loop_is_told_once_of_progress_and_gets_the_newest() {
    for mut scene in directly_and_through_a_peer() {
        let page = scene.agent_page("a");
        let id = call(&mut scene, "status", "{}", CallOptions::new()).unwrap();
        let command = scene.texts(page).remove(0);
        for round in 1..=2 {
            for done in [1, 2] {
                let mut report = json!({"type": "progress", "id": command["id"], "total": 3});
                (report["progress"], report["message"]) = (json!(done), json!("é".repeat(2000)));
                scene.say(page, report);
            }
            assert_eq!(scene.net.other_tasks, vec![Task::Progress(id); round]);
            let [first, second] = [(); 2].map(|()| {
                scene
                    .net
                    .with(scene.process, |relay, _| relay.poll_progress(id))
            });
            let first = first.unwrap();
            assert_eq!(
                (first.done, first.total, first.message, second),
                (2.0, Some(3.0), Some("é".repeat(1000)), None)
            );
        }
    }
}

#[test]
fn only_a_call_that_settles_asks_for_the_agent_profile_whatever_the_relays_own() {
    for profile in [Profile::Classic, Profile::Agent] {
        let mut scene = Scene::new(config().profile(profile));
        let page = scene.agent_page("a");
        for (params, options) in [
            ("{}", CallOptions::new()),
            ("{ }", settling()),
            (r#"{"own":1}"#, settling()),
        ] {
            call(&mut scene, "click", params, options).unwrap();
        }
        let params: Vec<Value> = scene
            .texts(page)
            .into_iter()
            .map(|mut command| command["params"].take())
            .collect();
        let tag = params[1]["$client"].as_u64().unwrap();
        assert_eq!(
            params,
            [
                json!({}),
                json!({"$agent": true, "$client": tag}),
                json!({"$agent": true, "$client": tag, "own": 1})
            ]
        );
    }
}

#[test]
fn a_page_that_cannot_settle_is_sent_nothing() {
    let mut scene = Scene::new(config());
    let page = scene.page("a");
    let error = call(&mut scene, "click", "{}", settling()).unwrap_err();
    assert_eq!(
        (error.kind(), error.may_have_run()),
        (ErrorKind::Unsupported, false)
    );
    assert!(scene.texts(page).is_empty());
}

/// An act has loaded a new document, and been followed there.
fn followed(scene: &mut Scene) -> (CallId, Wire, Value) {
    let page = scene.agent_page("a");
    let id = call(scene, "click", "{}", settling()).unwrap();
    let click = scene.texts(page).remove(0);
    reply(
        scene,
        page,
        &click,
        json!({"$follow": 7, "$otherwise": "no document"}),
    );
    let (page, follow) = reload(scene, page);
    assert_eq!(
        (
            &follow["command"],
            &follow["params"]["act"],
            &follow["params"]["$agent"]
        ),
        (&json!("follow"), &json!(7), &json!(true))
    );
    assert_eq!(outcome(scene), None);
    (id, page, follow)
}

#[test]
fn an_act_that_settles_is_followed_into_the_next_document_under_its_first_id() {
    for mut scene in directly_and_through_a_peer() {
        let (id, page, follow) = followed(&mut scene);
        scene.say(
            page,
            json!({"type": "progress", "id": follow["id"], "progress": 1}),
        );
        assert_eq!(scene.net.other_tasks, [Task::Progress(id)]);
        reply(&mut scene, page, &follow, json!("settled"));
        let (finished, result) = outcome(&mut scene).unwrap();
        assert_eq!((finished, result.unwrap().as_str()), (id, r#""settled""#));
    }
}

#[test]
fn an_act_whose_next_document_never_answers_gives_the_pages_own_result() {
    let mut scene = Scene::new(config());
    let (_, page, _) = followed(&mut scene);
    scene.send(page, Incoming::Close(Some(1000)));
    assert_eq!(
        outcome(&mut scene).unwrap().1.unwrap().as_str(),
        r#""no document""#
    );
}

#[test]
fn a_cancel_reaches_the_command_that_follows_an_act() {
    let mut scene = Scene::new(config());
    let (id, page, follow) = followed(&mut scene);
    scene
        .net
        .with(scene.process, |relay, now| relay.cancel(now, id));
    assert_eq!(
        scene.texts(page),
        [json!({"type": "cancel", "id": follow["id"]})]
    );
    reply(&mut scene, page, &follow, json!("too late"));
    assert_eq!(outcome(&mut scene), None);
}

#[test]
fn a_wait_that_settles_goes_on_across_a_reload_in_its_own_page_for_the_rest_of_its_time() {
    let mut scene = Scene::new(config().profile(Profile::Agent));
    let page = scene.agent_page("a");
    scene.agent_page("b");
    let select = |scene: &mut Scene, id| {
        scene
            .net
            .with(scene.process, |relay, now| relay.select_page(now, id))
    };
    select(&mut scene, "a").unwrap();
    call(
        &mut scene,
        "wait_for",
        r#"{"timeout":900,"own":1}"#,
        settling(),
    )
    .unwrap();
    select(&mut scene, "b").unwrap();
    scene.wait(200);
    let (_, again) = reload(&mut scene, page);
    let members = ["timeout", "$waited", "own"].map(|name| again["params"][name].as_u64());
    assert_eq!(members, [700, 200, 1].map(Some));
}

#[test]
fn outcomes_that_are_not_taken_count_against_the_limit_until_they_are_cancelled() {
    let mut scene = Scene::new(config().max_calls(2));
    let page = scene.agent_page("a");
    let [first, second] =
        [(); 2].map(|()| call(&mut scene, "status", "{}", CallOptions::new()).unwrap());
    for command in scene.texts(page) {
        let refused = call(&mut scene, "status", "{}", CallOptions::new());
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Busy);
        reply(&mut scene, page, &command, json!(1));
    }
    scene
        .net
        .with(scene.process, |relay, now| relay.cancel(now, first));
    assert!(call(&mut scene, "status", "{}", CallOptions::new()).is_ok());
    assert_eq!(outcome(&mut scene).unwrap().0, second);
}
