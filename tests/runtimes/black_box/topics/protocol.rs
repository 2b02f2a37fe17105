use super::*;

const SERVER_INFO: &str = "io.modelcontextprotocol/serverInfo";

fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params})
}

fn status_call(id: impl Into<Value>) -> Value {
    request(id, "tools/call", json!({"name": "wu_status"}))
}

/// A relay that has agreed on the one revision with batches, and its page.
fn with_batches() -> (Relay, Page) {
    let (mut relay, page) = linked(launch());
    relay.initialize("2025-03-26");
    (relay, page)
}

fn sorted_ids(batch: &Value) -> Vec<Option<u64>> {
    let mut ids: Vec<_> = batch
        .as_array()
        .expect("not a batch")
        .iter()
        .map(|part| part["id"].as_u64())
        .collect();
    ids.sort();
    ids
}

#[test]
fn each_revision_of_the_handshake_era_is_echoed_and_has_plain_results() {
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut relay = launch().spawn();
        let result = relay.initialize(revision);
        assert_eq!(result["protocolVersion"], revision);
        assert!(result["capabilities"]["tools"].is_object());
        assert!(result["serverInfo"]["name"].is_string());
        assert_eq!(result["serverInfo"]["version"], env!("CARGO_PKG_VERSION"));
        assert_eq!(relay.tools().len(), 18);
        for result in [
            result,
            relay.request("tools/list", "{}")["result"].take(),
            relay.call("wu_conexion", "{}").result,
        ] {
            assert!(result.get("resultType").is_none() && result.get("ttlMs").is_none());
        }
        relay.assert_quiet();
    }
}

#[test]
fn initialize_answers_any_other_revision_with_the_newest_of_its_era() {
    for revision in ["2026-07-28", "2099-01-01", "1.0", ""] {
        assert_eq!(
            launch().spawn().initialize(revision)["protocolVersion"],
            "2025-11-25"
        );
    }
}

#[test]
fn discover_describes_the_stateless_era() {
    let result = launch()
        .spawn()
        .request("server/discover", stateless(json!({})))["result"]
        .take();
    assert_eq!(result["supportedVersions"], json!(["2026-07-28"]));
    assert_eq!(result["resultType"], "complete");
    assert!(
        result["capabilities"]["tools"].is_object()
            && result["ttlMs"].is_u64()
            && result["cacheScope"].is_string()
    );
    assert_eq!(
        result["_meta"][SERVER_INFO]["version"],
        env!("CARGO_PKG_VERSION")
    );
}

#[test]
fn a_stateless_client_may_skip_discover() {
    let mut relay = launch().spawn();
    let list = relay.request("tools/list", stateless(json!({})))["result"].take();
    assert_eq!(list["tools"].as_array().unwrap().len(), 18);
    assert!(
        list["resultType"] == "complete"
            && list["ttlMs"].is_u64()
            && list["cacheScope"].is_string()
    );
    for tool in ["wu_conexion", "wu_status", "wu_click"] {
        let answer = Answer::new(relay.request("tools/call", stateless(json!({"name": tool}))));
        assert_eq!(answer.result["resultType"], "complete", "{tool}");
    }
    assert_eq!(
        relay.request("ping", stateless(json!({})))["error"]["code"],
        -32601
    );
}

#[test]
fn the_era_is_chosen_for_each_request() {
    let (mut relay, page) = linked(launch());
    assert!(relay.request("server/discover", stateless(json!({})))["result"].is_object());
    assert_eq!(
        relay.initialize("2025-06-18")["protocolVersion"],
        "2025-06-18"
    );
    let new = relay.begin_request("tools/call", stateless(json!({"name": "wu_status"})));
    let old = relay.begin("wu_status", "{}");
    page.reply(&page.command(), 1);
    page.reply(&page.command(), 2);
    assert_eq!(relay.answer(new).result["resultType"], "complete");
    assert!(relay.answer(old).result.get("resultType").is_none());
}

#[test]
fn an_unknown_stateless_revision_is_told_what_is_supported() {
    let mut params = stateless(json!({}));
    params["_meta"]["io.modelcontextprotocol/protocolVersion"] = json!("2099-\"01\"");
    let error = launch().spawn().request("tools/list", params)["error"].take();
    assert_eq!(error["code"], -32022);
    assert_eq!(error["data"]["requested"], "2099-\"01\"");
    assert!(
        error["data"]["supported"]
            .as_array()
            .unwrap()
            .contains(&json!("2026-07-28"))
    );
}

#[test]
fn a_listen_request_is_acknowledged_and_stays_unanswered() {
    let mut relay = launch().agent().spawn();
    relay.send(request(
        "L",
        "subscriptions/listen",
        stateless(json!({"notifications": {"toolsListChanged": true}})),
    ));
    let acknowledged = relay.notification("subscriptions/acknowledged");
    assert_eq!(
        acknowledged["notifications"],
        json!({"toolsListChanged": true})
    );
    assert_eq!(
        acknowledged["_meta"]["io.modelcontextprotocol/subscriptionId"],
        "L"
    );
    relay.assert_quiet();
    relay.cancel("L");
    relay.assert_quiet();
}

#[test]
fn ids_are_echoed_exactly_and_a_number_differs_from_its_string() {
    let (mut relay, page) = linked(launch());
    let ids = [
        json!(0),
        json!(1),
        json!("1"),
        json!(-7),
        json!(""),
        json!("a\"\\\n😀"),
        json!(9_007_199_254_740_993_u64),
        json!(u64::MAX),
    ];
    let commands: Vec<_> = ids
        .iter()
        .map(|id| {
            relay.send(status_call(id.clone()));
            page.command()
        })
        .collect();
    for (index, command) in commands.iter().enumerate().rev() {
        page.reply(command, index);
    }
    for (index, id) in ids.into_iter().enumerate() {
        assert_eq!(relay.answer(id).json(), index);
    }
}

#[test]
fn notifications_and_responses_are_never_answered() {
    let (mut relay, page) = linked(launch());
    for method in [
        "ping",
        "no/such",
        "notifications/no_such",
        "notifications/cancelled",
        "tools/list",
    ] {
        relay.send(json!({"jsonrpc": "2.0", "method": method}));
    }
    relay.send(json!({"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "wu_status"}}));
    relay.send(json!({"jsonrpc": "2.0", "id": 1, "result": {}}));
    relay.send(json!({"jsonrpc": "2.0", "id": 2, "error": {"code": -1, "message": "no"}}));
    relay.send(json!({"jsonrpc": "2.0", "id": null, "error": {"code": -32700, "message": "no"}}));
    relay.cancel(12345);
    relay.assert_in_step(&page);
}

#[test]
fn params_and_arguments_may_be_null_or_absent() {
    let mut relay = launch().start();
    assert!(relay.request("tools/list", "null")["result"]["tools"].is_array());
    relay.send(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}));
    assert!(relay.response(1)["result"]["tools"].is_array());
    relay.call("wu_conexion", "null").ok();
    Answer::new(relay.request("tools/call", json!({"name": "wu_conexion", "_meta": null}))).ok();
}

#[test]
fn a_batch_is_answered_as_one_array_once_all_of_it_is_done() {
    let (mut relay, page) = with_batches();
    let notification = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    relay.send(json!([
        status_call(1),
        request(2, "ping", json!({})),
        notification,
        status_call(3),
        request(4, "no/such", json!({})),
        5
    ]));
    let (first, second) = (page.command(), page.command());
    page.reply(&second, 3);
    relay.assert_in_step(&page);
    page.reply(&first, 1);

    let batch = relay.message();
    assert_eq!(
        sorted_ids(&batch),
        [None, Some(1), Some(2), Some(3), Some(4)]
    );
    for part in batch.as_array().unwrap() {
        match part["id"].as_u64() {
            Some(id @ (1 | 3)) => assert_eq!(Answer::new(part.clone()).json(), id),
            Some(2) => assert_eq!(part["result"], json!({})),
            Some(_) => assert_eq!(part["error"]["code"], -32601),
            None => assert_eq!(part["error"]["code"], -32600),
        }
    }
    relay.send(json!([notification, notification]));
    relay.assert_quiet();
}

#[test]
fn a_cancelled_call_leaves_its_batch() {
    let (mut relay, page) = with_batches();
    relay.send(json!([status_call(1), status_call(2)]));
    relay.send(json!([status_call(3)]));
    let [_, kept, _] = [(); 3].map(|()| page.command());
    page.reply(&kept, 2);
    relay.cancel(1);
    relay.cancel(3);
    assert_eq!(sorted_ids(&relay.message()), [Some(2)]);
    relay.assert_in_step(&page);
}

#[test]
fn a_batch_of_large_results_still_fits_a_line() {
    let (mut relay, page) = with_batches();
    relay.send(Value::from_iter((0..12).map(status_call)));
    for _ in 0..12 {
        page.reply(&page.command(), string_of(1_000_000));
    }
    let batch = relay.message();
    assert_eq!(sorted_ids(&batch), Vec::from_iter((0..12).map(Some)));
    assert!(
        batch
            .as_array()
            .unwrap()
            .iter()
            .any(|part| part["result"]["isError"] == true)
    );
}

#[test]
fn an_empty_or_endless_batch_is_one_error() {
    let (mut relay, page) = with_batches();
    for size in [0, 1025] {
        relay.send(Value::from_iter((0..size).map(status_call)));
        assert_eq!(relay.message()["error"]["code"], -32600);
    }
    relay.assert_in_step(&page);
}

#[test]
fn other_revisions_have_no_batches() {
    let (mut relay, page) = linked(launch());
    for revision in ["2024-11-05", "2025-06-18", "2025-11-25"] {
        relay.initialize(revision);
        relay.send(json!([status_call(1)]));
        assert_eq!(relay.message()["error"]["code"], -32600, "{revision}");
    }
    relay.assert_in_step(&page);
}
