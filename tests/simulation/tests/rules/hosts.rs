use std::time::Duration;

use serde_json::json;
use wu_mcp_core::Profile;
use wu_mcp_simulation::{Scene, config};

fn agent() -> Scene {
    Scene::new(config().profile(Profile::Agent))
}

fn list(scene: &mut Scene) {
    scene.write(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}));
}

#[test]
fn a_new_agent_relay_waits_two_and_a_half_seconds_for_a_tab_and_no_other_does() {
    let mut scene = agent();
    scene.write(json!({"jsonrpc": "2.0", "id": 0, "method": "initialize"}));
    assert_eq!(scene.lines().len(), 1);
    list(&mut scene);
    scene.call(2, "wu_status", json!({}));
    scene.wait(2499);
    assert_eq!(scene.output(), "");
    scene.wait(1);
    assert_eq!(scene.lines().len(), 2);
    for mut scene in [scene, Scene::new(config())] {
        list(&mut scene);
        assert_eq!(scene.lines().len(), 1);
    }
}

#[test]
fn the_first_list_gives_a_tab_half_a_second_to_tell_its_actions() {
    let mut scene = agent();
    list(&mut scene);
    scene.page("a");
    scene.wait(499);
    assert_eq!(scene.output(), "");
    scene.wait(1);
    assert_eq!(scene.lines().len(), 1);
}

#[test]
fn with_no_page_the_remedy_fits_the_profile() {
    let remedy = |mut scene: Scene| {
        scene.wait(2500);
        scene.call(1, "wu_status", json!({}));
        scene.answer().unwrap_err()
    };
    let through_a_peer = Scene::as_peer(config(), config().profile(Profile::Agent));
    for text in [remedy(agent()), remedy(through_a_peer)] {
        assert!(
            text.contains("Start the dev server") && text.contains("doctor"),
            "{text}"
        );
        assert!(!text.contains("wu.mcp.connect"), "{text}");
    }
    assert!(remedy(Scene::new(config())).contains("have it call wu.mcp.connect"));
}

#[test]
fn progress_keeps_a_call_alive_for_ten_minutes() {
    let hasty = || config().timeout(Duration::from_secs(2));
    for mut scene in [Scene::new(hasty()), Scene::as_peer(config(), hasty())] {
        let page = scene.page("a");
        scene.call(1, "wu_status", json!({}));
        let id = scene.texts(page)[0]["id"].take();
        for step in 0..599 {
            scene.wait(1000);
            scene.say(
                page,
                json!({"type": "progress", "id": id, "progress": step}),
            );
            scene.send(page, wu_mcp_core::Incoming::Pong);
        }
        scene.wait(999);
        assert_eq!(scene.output(), "");
        scene.wait(1);
        assert!(scene.answer().unwrap_err().contains("within 600000 ms"));
    }
}

#[test]
fn ten_reports_pass_at_once_and_then_one_each_100_ms() {
    let mut scene = Scene::new(config());
    let page = scene.page("a");
    let params = json!({"name": "wu_status", "_meta": {"progressToken": 1}});
    scene.write(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}));
    let id = scene.texts(page)[0]["id"].take();
    (1..=50).for_each(|step| {
        scene.say(
            page,
            json!({"type": "progress", "id": id, "progress": step}),
        )
    });
    scene.wait(99);
    assert_eq!(scene.lines().len(), 10);
    scene.wait(1);
    assert_eq!(scene.lines()[0]["params"]["progress"], 50);
}

#[test]
fn an_agent_waits_two_seconds_for_a_page_whose_link_dropped_and_not_for_one_that_said_goodbye() {
    for (code, patience) in [(None, 2000), (Some(1000), 0)] {
        let mut scene = agent();
        let page = scene.page("a");
        scene.send(page, wu_mcp_core::Incoming::Close(code));
        scene.call(1, "wu_status", json!({}));
        if patience > 0 {
            scene.wait(patience - 1);
            assert_eq!(scene.output(), "");
            scene.wait(1);
        }
        assert!(scene.answer().unwrap_err().contains("The page left"));
    }
}
