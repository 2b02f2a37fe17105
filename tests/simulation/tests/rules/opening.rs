//! The dev server's role, and `wu_open`. Each rule holds at the port's holder and at a peer.

use serde_json::{Value, json};
use wu_mcp_core::{Incoming, Profile};
use wu_mcp_simulation::{ORIGIN, Scene, TOKEN, Wire, config};

fn in_both_places(test: fn(&mut Scene)) {
    let agent = || config().profile(Profile::Agent);
    for mut scene in [Scene::new(agent()), Scene::as_peer(agent(), agent())] {
        scene.wait(3000);
        test(&mut scene);
    }
}

fn command_at(scene: &mut Scene, wire: Wire) -> Value {
    let mut frames = scene.texts(wire);
    assert_eq!(frames.len(), 1, "{frames:?}");
    frames.remove(0)
}

/// Gives the command.
fn reply(scene: &mut Scene, wire: Wire, result: Value) -> Value {
    let command = command_at(scene, wire);
    scene.say(wire, json!({"id": command["id"], "result": result}));
    command
}

/// Plays a whole `wu_open`, and gives the page with its id.
fn open(scene: &mut Scene, server: Wire) -> (Wire, String) {
    scene.call(1, "wu_open", json!({"device": "phone"}));
    let command = command_at(scene, server);
    let owner = command["params"]["$client"]
        .as_u64()
        .map_or("shell".into(), |tag| format!("{tag:x}"));
    let id = format!("opened-{owner}-b1");
    let page = scene.agent_page(&id);
    let result = json!({"$page": id, "$follow": {"from": 0}, "$otherwise": {"error": "gone"}});
    scene.say(server, json!({"id": command["id"], "result": result}));
    let follow = reply(scene, page, json!({"width": 390}));
    assert_eq!(
        (&follow["command"], &follow["params"]["act"]),
        (&json!("follow"), &json!({"from": 0}))
    );
    assert_eq!(scene.answer().unwrap(), r#"{"width":390}"#);
    (page, id)
}

fn assert_goes_to(scene: &mut Scene, page: Wire) {
    scene.call(9, "wu_status", json!({}));
    reply(scene, page, json!(1));
    assert_eq!(scene.answer().unwrap(), "1");
}

fn become_another_client(scene: &mut Scene, name: &str) {
    scene.client = scene
        .net
        .with(scene.process, |relay, _| relay.open_client());
    let params = json!({"protocolVersion": "2025-11-25", "clientInfo": {"name": name}});
    scene.write(json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}));
    scene.output();
}

fn refusal(scene: &mut Scene, tool: &str, arguments: Value) -> String {
    scene.call(9, tool, arguments);
    scene.answer().unwrap_err()
}

#[test]
fn the_no_page_error_tells_the_dev_servers_state() {
    in_both_places(|scene| {
        let error = |scene: &mut Scene| refusal(scene, "wu_status", json!({}));
        assert!(error(scene).contains("No dev server is logged in. Start the dev server"));
        let server = scene.dev_server(ORIGIN);
        assert!(error(scene).contains("running at http://localhost:5173, so wu_open can"));
        scene.say(
            server,
            json!({"type": "dev_server", "trouble": "A policy blocks it."}),
        );
        assert!(
            error(scene).contains("connect. A policy blocks it. The dev server is running, so")
        );
        assert!(
            refusal(scene, "wu_pages", json!({"select": "a"})).contains("No page is connected")
        );
        let page = scene.page("a");
        scene.send(page, Incoming::Close(Some(1000)));
        assert!(error(scene).contains("The page left") && error(scene).contains("wu_open"));
        scene.send(server, Incoming::Close(None));
        assert!(error(scene).contains("reload the app. No dev server is logged in."));
    });
}

#[test]
fn an_opened_page_is_its_clients_and_others_get_the_persons_tab() {
    in_both_places(|scene| {
        let (server, tab) = (scene.dev_server(ORIGIN), scene.agent_page("tab"));
        assert_goes_to(scene, tab);
        let (page, id) = open(scene, server);
        assert_goes_to(scene, page);
        scene.call(2, "wu_pages", json!({}));
        let pages: Value = serde_json::from_str(&scene.answer().unwrap()).unwrap();
        let opened =
            json!({"id": id, "url": ORIGIN, "title": "", "selected": true, "opened": true});
        assert_eq!(
            (pages["pages"][0].get("opened"), &pages["pages"][1]),
            (None, &opened)
        );

        become_another_client(scene, "editor");
        assert_goes_to(scene, tab);
        become_another_client(scene, "editor");
        scene.send(tab, Incoming::Close(Some(1001)));
        scene.call(3, "wu_status", json!({}));
        assert_eq!(scene.texts(page).len(), 0, "the tab is only reloading");
        let tab = scene.apply_as_agent("tab");
        assert_eq!(scene.texts(tab)[1]["command"], "status");
    });
}

#[test]
fn a_shell_keeps_to_its_opened_page_from_call_to_call() {
    in_both_places(|scene| {
        let (server, _tab) = (scene.dev_server(ORIGIN), scene.agent_page("tab"));
        become_another_client(scene, "wu-mcp-server call");
        let (page, id) = open(scene, server);
        scene.agent_page(&format!("{id}-2"));
        become_another_client(scene, "wu-mcp-server call");
        assert_goes_to(scene, page);
    });
}

#[test]
fn a_second_call_is_an_act_in_the_page_and_closing_frees_the_client() {
    in_both_places(|scene| {
        let (server, tab) = (scene.dev_server(ORIGIN), scene.agent_page("tab"));
        let (page, id) = open(scene, server);
        scene.call(2, "wu_open", json!({"width": 500}));
        let command = reply(scene, server, json!({"$page": id, "$adjust": {"view": 1}}));
        assert_eq!(
            (&command["params"]["$chosen"], &command["params"]["width"]),
            (&json!(id), &json!(500))
        );
        let act = reply(scene, page, json!({"$follow": 7, "$otherwise": 0}));
        assert_eq!(
            (&act["command"], &act["params"]["view"]),
            (&json!("adjust"), &json!(1))
        );
        assert_eq!(reply(scene, page, json!(2))["params"]["act"], 7);
        assert_eq!(scene.answer().unwrap(), "2");

        scene.call(3, "wu_open", json!({"close": true}));
        scene.send(page, Incoming::Close(Some(1001)));
        scene.say(server, json!({"type": "dev_server", "closed": [id]}));
        reply(
            scene,
            server,
            json!({"$closed": id, "$otherwise": {"closed": true}}),
        );
        assert_eq!(scene.answer().unwrap(), r#"{"closed":true}"#);
        assert_goes_to(scene, tab);
    });
}

#[test]
fn a_crashed_browser_fails_its_calls_at_once_and_none_goes_to_the_persons_tab() {
    in_both_places(|scene| {
        let (server, tab) = (scene.dev_server(ORIGIN), scene.agent_page("tab"));
        let (page, id) = open(scene, server);
        scene.call(2, "wu_snapshot", json!({}));
        scene.send(page, Incoming::Close(Some(1001)));
        assert_eq!(scene.output(), "");
        scene.say(
            server,
            json!({"type": "dev_server", "closed": [id], "trouble": "It crashed."}),
        );
        assert!(
            scene
                .answer()
                .unwrap_err()
                .contains("has left. It crashed. wu_open opens")
        );
        assert_eq!(scene.texts(tab).len(), 0);
    });
}

#[test]
fn a_dev_server_is_awaited_briefly_and_its_end_fails_the_call() {
    in_both_places(|scene| {
        scene.call(1, "wu_open", json!({}));
        scene.wait(1499);
        assert_eq!(scene.output(), "");
        scene.wait(1);
        assert!(
            scene
                .answer()
                .unwrap_err()
                .starts_with("No dev server has logged in")
        );

        scene.call(2, "wu_open", json!({}));
        let server = scene.dev_server(ORIGIN);
        let id = command_at(scene, server)["id"].take();
        scene.say(server, json!({"type": "ask", "id": id}));
        assert_eq!(command_at(scene, server)["type"], "go");
        for _ in 0..3 {
            scene.wait(10_000);
            scene.send(server, Incoming::Pong);
            scene.say(server, json!({"type": "progress", "id": id, "progress": 1}));
        }
        scene.wait(10_000);
        assert_eq!(scene.output(), "");
        scene.send(server, Incoming::Close(None));
        assert!(
            scene
                .answer()
                .unwrap_err()
                .starts_with("The dev server ended or restarted")
        );
    });
}

#[test]
fn a_cancel_reaches_the_dev_server() {
    in_both_places(|scene| {
        let server = scene.dev_server(ORIGIN);
        scene.call(1, "wu_open", json!({}));
        let id = command_at(scene, server)["id"].take();
        scene.write(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}));
        assert_eq!(
            command_at(scene, server),
            json!({"type": "cancel", "id": id})
        );
    });
}

#[test]
fn of_several_dev_servers_the_url_or_the_tab_names_one() {
    in_both_places(|scene| {
        let (admin, shop) = (
            scene.dev_server("http://localhost:3000/"),
            scene.dev_server(ORIGIN),
        );
        let error = refusal(scene, "wu_open", json!({"url": "/cart"}));
        assert!(error.ends_with("theirs: http://localhost:3000/ and http://localhost:5173"));
        scene.agent_page("tab");
        for (url, server) in [("/cart", shop), ("127.0.0.1:3000/users", admin)] {
            scene.call(1, "wu_open", json!({"url": url}));
            reply(scene, server, json!({"error": "no browser"}));
            assert_eq!(scene.answer().unwrap_err(), r#"{"error":"no browser"}"#);
        }
    });
}

#[test]
fn a_login_is_asked_of_the_persons_tab_first() {
    in_both_places(|scene| {
        let server = scene.dev_server(ORIGIN);
        open(scene, server);
        assert!(refusal(scene, "wu_open", json!({"login": true})).contains("none is connected"));
        let tab = scene.agent_page("tab");
        scene.call(1, "wu_open", json!({"login": true}));
        let command = reply(scene, tab, json!({"error": "Permission denied: copyLogin"}));
        assert_eq!(command["command"], "lend_login");
        assert!(
            scene.answer().unwrap_err().contains("copyLogin") && scene.texts(server).is_empty()
        );

        scene.call(2, "wu_open", json!({"login": true}));
        reply(scene, tab, json!({"ticket": 5, "origin": ORIGIN}));
        let params = command_at(scene, server)["params"].take();
        assert_eq!(
            (&params["$ticket"], &params["$at"]),
            (&json!(5), &json!(ORIGIN))
        );
    });
}

#[test]
fn a_new_relay_does_not_make_wu_open_wait_for_a_tab_but_others_still_do() {
    let mut scene = Scene::new(config().profile(Profile::Agent));
    let server = scene.dev_server(ORIGIN);
    let (page, _) = open(&mut scene, server);
    assert_goes_to(&mut scene, page);
    become_another_client(&mut scene, "editor");
    scene.call(1, "wu_status", json!({}));
    let tab = scene.apply_as_agent("tab");
    assert_eq!(scene.texts(tab)[1]["command"], "status");
}

#[test]
fn a_stranger_gets_nothing_and_the_places_are_counted() {
    let mut scene = Scene::new(config().profile(Profile::Agent));
    let stranger = scene.apply_as_dev_server("another-token-0123456789");
    scene.say(
        stranger,
        json!({"type": "dev_server", "urls": ["http://elsewhere.example"]}),
    );
    assert_eq!(scene.close_code(stranger), Some(4401));
    scene.call(1, "wu_open", json!({}));
    scene.wait(1500);
    assert!(scene.answer().unwrap_err().starts_with("No dev server"));

    (0..16).for_each(|_| _ = scene.dev_server(ORIGIN));
    let one_more = scene.apply_as_dev_server(TOKEN);
    assert_eq!(scene.close_code(one_more), Some(4409));
}
