use std::time::Duration;

use serde_json::json;
use wu_mcp_core::{ErrorKind, Relay};
use wu_mcp_simulation::{Scene, config};

#[test]
fn at_the_limit_of_calls_a_cancel_is_still_read_and_makes_room() {
    let mut scene = Scene::new(config().max_calls(2));
    let page = scene.page("a");
    (1..=3).for_each(|id| scene.call(id, "wu_status", json!({})));
    assert!(scene.answer().unwrap_err().contains("busy"));
    scene.write(
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}),
    );
    scene.call(4, "wu_status", json!({}));
    assert_eq!(scene.output(), "");
    // The first had not left yet, so the page hears nothing of it.
    assert_eq!(scene.texts(page).len(), 2);
}

#[test]
fn input_is_held_up_while_the_client_does_not_read() {
    let mut scene = Scene::new(config().max_queued_bytes(1024));
    let input = format!("{}\n", json!({"jsonrpc": "2.0", "id": 1, "method": "ping"})).repeat(1000);
    let (mut rest, mut answers) = (input.as_bytes(), 0);
    while !rest.is_empty() {
        rest = &rest[scene.offer(rest)..];
        assert_eq!(scene.offer(rest), 0);
        let output = scene.output();
        assert!(output.len() < 1100);
        answers += output.lines().count();
    }
    assert_eq!(answers, 1000);
}

#[test]
fn past_the_backlog_a_call_gets_an_error_in_place_of_its_result() {
    let mut scene = Scene::new(config().max_queued_bytes(1024));
    let page = scene.page("a");
    (1..=2).for_each(|id| scene.call(id, "wu_status", json!({})));
    for command in scene.texts(page) {
        scene.say(
            page,
            json!({"id": command["id"], "result": "x".repeat(2000)}),
        );
    }
    let failed: Vec<_> = scene
        .lines()
        .iter()
        .map(|line| line["result"]["isError"].clone())
        .collect();
    assert_eq!(failed, [false, true]);
}

#[test]
fn a_line_over_the_limit_gets_one_error_with_its_id() {
    let mut scene = Scene::new(config().max_line_bytes(256));
    let line = format!(
        r#"{{"jsonrpc":"2.0","id":12,"method":"ping","params":"{}"}}"#,
        "é".repeat(900)
    );
    line.as_bytes()
        .chunks(7)
        .for_each(|piece| _ = scene.offer(piece));
    scene.write(format!(
        "\n{}",
        json!({"jsonrpc": "2.0", "id": 13, "method": "ping"})
    ));
    let lines = scene.lines();
    assert_eq!(lines.len(), 2);
    assert_eq!(
        (&lines[0]["id"], &lines[0]["error"]["code"]),
        (&json!(12), &json!(-32600))
    );
    assert_eq!(lines[1]["result"], json!({}));
}

#[test]
fn the_oldest_stranger_makes_room_and_the_page_is_never_touched() {
    let mut scene = Scene::new(config().max_pending_sockets(3));
    let page = scene.page("a");
    let strangers: Vec<_> = (0..5).map(|_| scene.socket()).collect();
    let open: Vec<_> = strangers
        .iter()
        .map(|wire| scene.net.is_open(*wire))
        .collect();
    assert_eq!(open, [false, false, true, true, true]);
    assert!(scene.net.is_open(page));
}

#[test]
fn a_peer_that_never_reads_is_cut_before_notices_pile_up() {
    let mut scene = Scene::new(config().max_queued_bytes(1024).max_payload(1024));
    let page = scene.page("a");
    let holder = scene.net.holder().unwrap();
    // A peer whose link is never carried, and a page that keeps changing its title.
    scene.net.start(config().build().unwrap());
    scene.net.settle();
    let title = json!({"type": "page", "title": "x".repeat(200)}).to_string();
    (0..1000).for_each(|_| scene.net.send(page, wu_mcp_core::Incoming::Text(&title)));
    scene.net.jump_to(scene.net.now);
    assert!(
        scene
            .net
            .with(holder, |relay, _| format!("{relay:?}"))
            .contains("sockets: 1")
    );
}

#[test]
fn no_time_is_too_late_and_none_too_early() {
    let mut relay = Relay::new(config().build().unwrap(), [0; 32]);
    relay.handle_accept(Duration::MAX, [127, 0, 0, 1].into());
    relay.handle_timeout(Duration::ZERO);
    assert_eq!(
        relay
            .call(Duration::MAX, "status", "{}")
            .unwrap_err()
            .kind(),
        ErrorKind::NoPage
    );
}

#[test]
fn a_cancel_with_an_id_over_the_limit_is_ignored() {
    let mut scene = Scene::new(config());
    let page = scene.page("a");
    let id = "a".repeat(1024);
    let params = json!({"name": "wu_status"});
    scene.write(json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}));
    let command = scene.texts(page).remove(0);
    let cancel = |spelling: &str| {
        format!(
            r#"{{"jsonrpc":"2.0","method":"notifications/cancelled","params":{{"requestId":"{spelling}"}}}}"#
        )
    };
    // Such an id would otherwise be decoded once for each call in flight, however long it is.
    scene.write(cancel(&r"\u0061".repeat(1024)));
    assert!(scene.texts(page).is_empty());
    scene.write(cancel(&id));
    assert_eq!(
        scene.texts(page),
        [json!({"type": "cancel", "id": command["id"]})]
    );
}

#[test]
fn a_batch_that_finds_no_room_is_refused_by_id_and_its_cancels_are_read() {
    let mut scene = Scene::new(config().max_queued_bytes(1024));
    let page = scene.page("a");
    let params = json!({"protocolVersion": "2025-03-26"});
    scene.write(json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}));
    scene.output();
    let params = json!({"name": "wu_status"});
    let call = |id| json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
    scene.write(json!([call(1), call(2)]));
    let commands = scene.texts(page);
    scene.say(
        page,
        json!({"id": commands[0]["id"], "result": "x".repeat(2000)}),
    );

    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 2}});
    scene.write(json!([call(3), cancel, call(4)]));
    let message = "The relay is busy: earlier batches are still unfinished.";
    let busy =
        |id| json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32603, "message": message}});
    let lines = scene.lines();
    assert_eq!(lines[1..], [json!([busy(3), busy(4)])]);
    assert_eq!(lines[0][0]["id"], 1);
    assert_eq!(
        scene.texts(page),
        [json!({"type": "cancel", "id": commands[1]["id"]})]
    );
}
