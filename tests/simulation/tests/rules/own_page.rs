//! A relay that holds a page in its own process.

use std::time::Duration;

use serde_json::json;
use wu_mcp_core::{Action, ActionCall, ConfigBuilder, OwnPage, Relay, Task};
use wu_mcp_simulation::{Scene, actions, config};

use crate::programs::{agent, tools};

fn device(config: ConfigBuilder) -> Scene {
    device_with(config, actions())
}

fn device_with(config: ConfigBuilder, actions: impl IntoIterator<Item = Action>) -> Scene {
    let relay = Relay::with_page(config.build().unwrap(), [5; 32], "device", actions);
    Scene::around(relay.unwrap())
}

fn on_page<T>(scene: &mut Scene, act: impl FnOnce(&mut OwnPage<'_>) -> T) -> T {
    (scene.net).with(scene.process, |relay, now| {
        act(&mut relay.own_page(now).unwrap())
    })
}

fn start(scene: &mut Scene, id: u64) -> ActionCall {
    scene.call(id, "app_read", json!({}));
    on_page(scene, |page| page.poll_call()).unwrap()
}

#[test]
fn it_lists_at_once_only_the_tools_that_it_can_use() {
    let small = || agent().max_payload(1024);
    for (config, listed) in [
        (small(), &["app_read", "app_write"][..]),
        (small().result_budget(1024), &["app_read", "app_write"]),
        (
            small().result_budget(1023),
            &["wu_more", "app_read", "app_write"],
        ),
        (config(), &["wu_list_actions", "wu_execute_action"]),
    ] {
        let mut scene = device(config);
        assert_eq!(tools(&mut scene, false), listed);
        assert_eq!(tools(&mut scene, true), listed);
        scene.write(json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {}}));
        assert!(!scene.output().contains("snapshot"));
    }
    let large = [Action::new("a", "x".repeat(2000))];
    assert_eq!(tools(&mut device_with(small(), large), false), ["app_a"]);
    assert!(tools(&mut device_with(small(), []), false).is_empty());
}

#[test]
fn the_loop_hears_of_a_call_and_the_client_of_its_progress_and_answer() {
    let mut scene = device(agent());
    let params = json!({"name": "app_write", "arguments": {"n": 1}, "_meta": {"progressToken": 9}});
    scene.write(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}));
    assert_eq!(scene.net.other_tasks, [Task::OwnPage]);
    let call = on_page(&mut scene, |page| page.poll_call()).unwrap();
    on_page(&mut scene, |page| {
        page.report_progress(call.id(), 1.0, None, None)
    });
    assert_eq!(scene.lines()[0]["params"]["progress"], 1);
    on_page(&mut scene, |page| page.answer(call.id(), Ok(call.params())));
    assert!(scene.answer().unwrap().ends_with(r#""result":{"n":1}}"#));
}

#[test]
fn a_call_whose_time_ran_out_is_cancelled_or_never_starts_and_the_page_stays() {
    let mut scene = device(agent());
    let stuck = start(&mut scene, 1);
    scene.call(2, "app_read", json!({}));
    // The loop was busy, and has not looked at the time.
    scene.net.now += Duration::from_secs(31);
    let heard = on_page(&mut scene, |page| (page.poll_call(), page.poll_cancel()));
    assert_eq!(heard, (None, Some(stuck.id())));
    assert_eq!(scene.lines().len(), 2);
    scene.wait(3_600_000);
    start(&mut scene, 3);
}

#[test]
fn it_never_loses_its_place_and_a_tab_beside_it_brings_the_other_tools() {
    let mut scene = device(config());
    let rival = scene.apply("tab");
    assert_eq!(scene.close_code(rival), Some(4409));

    let mut scene = device(agent());
    scene.page("device");
    assert_eq!(tools(&mut scene, false).len(), 39);
    scene.wait(3000);
    scene.call(0, "wu_pages", json!({"select": "device"}));
    scene.answer().unwrap();
    start(&mut scene, 1);
}

#[test]
fn shutting_down_cancels_its_calls_and_finishes_at_once() {
    let mut scene = device(agent());
    let call = start(&mut scene, 1);
    scene.net.shut_down(scene.process);
    assert_eq!(
        on_page(&mut scene, |page| page.poll_cancel()),
        Some(call.id())
    );
    assert!(
        scene
            .net
            .with(scene.process, |relay, _| relay.is_finished())
    );
    let mut plain = Relay::new(config().build().unwrap(), [0; 32]);
    assert!(plain.own_page(Duration::ZERO).is_none());
}
