//! The core's page against its relay, and the tools that a client is shown for it.

use std::time::Duration;

use serde_json::{Value, json};
use wu_mcp_core::{Config, ConfigBuilder, ErrorKind, Incoming, LoginError, Profile};
use wu_mcp_simulation::{Dice, Program, Scene, Tally, config, simulate_program};

const OWN_ORIGIN: &str = "wu-mcp://program";
const SHORT_LIST: [&str; 6] = [
    "wu_list_actions",
    "wu_execute_action",
    "wu_pages",
    "wu_more",
    "app_read",
    "app_write",
];

pub fn agent() -> ConfigBuilder {
    config().profile(Profile::Agent)
}

fn connect(scene: &mut Scene) -> Program {
    let mut program = Program::new(config(), "device");
    program.settle(scene);
    assert!(program.page.is_connected());
    program
}

pub fn tools(scene: &mut Scene, is_stateless: bool) -> Vec<String> {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let params = json!({"_meta": is_stateless.then_some(meta)});
    scene.write(json!({"jsonrpc": "2.0", "id": 0, "method": "tools/list", "params": params}));
    let list = scene.lines().pop().unwrap();
    let name = |tool: &Value| tool["name"].as_str().unwrap().to_owned();
    list["result"]["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(name)
        .collect()
}

fn assert_serves(scene: &mut Scene, program: &mut Program) {
    scene.call(
        1,
        "wu_execute_action",
        json!({"action": "write", "params": {"n": 5}}),
    );
    let call = program.calls(scene).remove(0);
    program.page.answer(call.id(), Ok(call.params()));
    program.settle(scene);
    let expected = r#"{"action":"write","success":true,"result":{"n":5}}"#;
    assert_eq!(scene.answer().unwrap(), expected);
}

#[test]
fn it_is_let_in_under_its_own_origin_whatever_the_list_and_through_a_holder() {
    let strict = || agent().origins(["https://app.example"]);
    for mut scene in [Scene::new(strict()), Scene::as_peer(strict(), strict())] {
        let mut program = connect(&mut scene);
        assert_eq!(program.dials, [(Duration::ZERO, OWN_ORIGIN)]);
        assert_eq!(program.page.address(), "127.0.0.1:19100");
        assert_serves(&mut scene, &mut program);
        assert_eq!(tools(&mut scene, false), SHORT_LIST);
        let page = scene
            .net
            .with(scene.process, |relay, _| relay.pages())
            .remove(0);
        assert_eq!(
            [page.id, page.title, page.url],
            ["device", "device", OWN_ORIGIN]
        );
    }
}

#[test]
fn for_an_older_relay_it_dials_again_at_once_with_a_web_origin() {
    let (mut scene, mut program) = (Scene::new(config()), Program::new(config(), "device"));
    program.forbidden = vec![OWN_ORIGIN, "http://localhost"];
    program.wait(&mut scene, 199);
    let pair = [OWN_ORIGIN, "http://localhost"].map(|origin| (Duration::ZERO, origin));
    assert_eq!(program.dials, pair);
    program.forbidden.pop();
    program.wait(&mut scene, 2);
    assert_eq!(program.dials.len(), 4);
    assert_serves(&mut scene, &mut program);
}

#[test]
fn it_dials_ever_more_slowly_until_a_relay_comes_and_quickly_after_a_break() {
    let (mut scene, mut program) = (Scene::new(config()), Program::new(config(), "device"));
    scene.net.kill(scene.process);
    program.wait(&mut scene, 6000);
    let mut scene = Scene::on(scene.net, config());
    program.wait(&mut scene, 2000);
    scene.call(1, "wu_execute_action", json!({"action": "read"}));
    let call = program.calls(&mut scene).remove(0);
    scene.net.hang_up(program.wire().unwrap());
    program.wait(&mut scene, 1000);
    assert_eq!(program.page.poll_cancel(), Some(call.id()));
    assert!(scene.answer().unwrap_err().contains("may have run"));
    let times: Vec<_> = program.dials.iter().map(|(at, _)| at.as_millis()).collect();
    assert_eq!(times, [0, 100, 300, 700, 1500, 3100, 5100, 7100, 8100]);
    assert_serves(&mut scene, &mut program);
}

#[test]
fn it_waits_for_a_place_and_keeps_the_id_that_it_was_given() {
    let mut scene = Scene::new(config());
    let (tab, mut program) = (scene.page("tab"), Program::new(config(), "device"));
    program.settle(&mut scene);
    scene.send(tab, Incoming::Pong);
    program.settle(&mut scene);
    assert_eq!(program.page.poll_timeout(), Some(Duration::from_secs(5)));

    let mut scene = Scene::new(agent());
    let (tab, mut program) = (scene.page("device"), Program::new(config(), "device"));
    program.settle(&mut scene);
    scene.send(tab, Incoming::Pong);
    let ids = [(); 2].map(|()| {
        program.wait(&mut scene, 100);
        let mut pages = scene.net.with(scene.process, |relay, _| relay.pages());
        scene.net.hang_up(program.wire().unwrap());
        pages.remove(1).id
    });
    assert!(ids[0] == ids[1] && ids[0] != "device");
}

#[test]
fn it_logs_in_only_where_both_have_the_same_token_or_none() {
    let open = || Config::builder().insecure(true);
    let other = Config::builder().token("another-token-0123456789");
    for (relay, page) in [(config(), other), (config(), open()), (open(), config())] {
        let (mut scene, mut program) = (Scene::new(relay), Program::new(page, "device"));
        program.wait(&mut scene, 60_000);
        assert_eq!(program.page.error(), Some(LoginError::Refused));
        assert_eq!(program.dials.len(), 1);
    }
    let (mut scene, mut program) = (Scene::new(open()), Program::new(open(), "device"));
    program.settle(&mut scene);
    assert_serves(&mut scene, &mut program);
}

#[test]
fn a_call_that_is_never_answered_costs_only_itself() {
    let mut scene = Scene::new(config());
    let mut program = connect(&mut scene);
    scene.call(7, "wu_execute_action", json!({"action": "read"}));
    let stuck = program.calls(&mut scene).remove(0);
    program.wait(&mut scene, 20_000);
    assert_serves(&mut scene, &mut program);
    program.wait(&mut scene, 60_000);
    assert!(scene.answer().unwrap_err().contains("did not answer"));
    assert_eq!(program.page.poll_cancel(), Some(stuck.id()));
    assert_serves(&mut scene, &mut program);
    assert_eq!(program.dials.len(), 1);
}

#[test]
fn a_stateless_list_follows_all_pages_and_the_other_follows_the_chosen_one() {
    let mut scene = Scene::new(agent());
    let _program = connect(&mut scene);
    assert_eq!(tools(&mut scene, true), SHORT_LIST);
    scene.write(json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {}}));
    scene.write(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    scene.lines();

    scene.agent_page("tab");
    assert_eq!(
        scene.lines()[0]["method"],
        "notifications/tools/list_changed"
    );
    assert_eq!(tools(&mut scene, false).len(), 39);
    scene.call(1, "wu_pages", json!({"select": "device"}));
    assert!(scene.output().contains("list_changed"));
    assert_eq!(tools(&mut scene, false), SHORT_LIST);
    assert_eq!(tools(&mut scene, true).len(), 39);
}

#[test]
fn a_classic_list_stays_whole_and_a_dom_tool_says_why_it_did_not_run() {
    let mut scene = Scene::new(config());
    let mut program = connect(&mut scene);
    assert_eq!(tools(&mut scene, false).len(), 18);
    scene.call(1, "wu_snapshot", json!({}));
    assert!(
        scene
            .answer()
            .unwrap_err()
            .starts_with("This page has actions only")
    );
    let direct = scene
        .net
        .with(scene.process, |relay, now| relay.call(now, "click", "{}"));
    let error = direct.unwrap_err();
    assert_eq!(
        (error.kind(), error.may_have_run()),
        (ErrorKind::Unsupported, false)
    );
    scene.call(2, "wu_list_actions", json!({}));
    program.settle(&mut scene);
    assert!(scene.answer().unwrap().contains("Writes"));
}

#[test]
fn random_days_of_a_program_keep_every_promise() {
    let days = (0..60).map(|seed| {
        println!("seed {seed}");
        simulate_program(Dice::from_seed(seed, 600))
    });
    let days: Vec<Tally> = days.collect();
    let total = |count: fn(&Tally) -> usize| days.iter().map(count).sum::<usize>();
    let totals = [
        total(|t| t.results),
        total(|t| t.errors),
        total(|t| t.cancels),
    ];
    assert!(totals.iter().all(|total| *total > 50), "{totals:?}");
}
