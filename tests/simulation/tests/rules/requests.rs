//! What a client's line gets, for each way in which it can be wrong, and in the stateless era.

use serde_json::{Value, json};
use wu_mcp_core::Profile;
use wu_mcp_simulation::{Scene, config};

fn stateless(id: u64, method: &str, mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

#[test]
fn each_faulty_line_gets_its_code() {
    let request = |rest: &str| format!(r#"{{"jsonrpc":"2.0","id":1,{rest}}}"#);
    let revision = |name: &str| {
        request(&format!(
            r#""method":"tools/list","params":{{"_meta":{{"io.modelcontextprotocol/protocolVersion":{name}}}}}"#
        ))
    };
    let nested = |depth: usize| {
        let value = "[".repeat(depth) + "0" + &"]".repeat(depth);
        request(&format!(r#""method":"ping","params":{{"a":{value}}}"#))
    };
    let with_id = |id: &str| format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"ping"}}"#);
    let mut scene = Scene::new(config());
    for (line, outcome) in [
        ("{".into(), Some(-32700)),
        ("7".into(), Some(-32600)),
        (format!("[{}]", with_id("1")), Some(-32600)),
        (request(r#""method":7"#), Some(-32600)),
        (r#"{"id":1,"method":"ping"}"#.into(), Some(-32600)),
        (with_id("1.5"), Some(-32600)),
        (with_id("2.0"), Some(0)),
        (with_id(&format!("\"{}\"", "a".repeat(1024))), Some(0)),
        (with_id(&format!("\"{}\"", "a".repeat(1025))), Some(-32600)),
        (nested(511), Some(0)),
        (nested(512), Some(-32600)),
        (request(r#""method":"dance""#), Some(-32601)),
        (request(r#""method":"ping","params":[]"#), Some(-32602)),
        (
            request(r#""method":"tools/call","params":{"name":"wu_status","arguments":[]}"#),
            Some(-32602),
        ),
        (revision(r#""2026-07-28""#), Some(-32602)),
        (revision("7"), Some(-32602)),
        (revision(r#""2099-01-01""#), Some(-32022)),
        (request(r#""result":{}"#), None),
        (request(r#""error":{}"#), None),
        (r#"{"method":"ping"}"#.into(), None),
    ] {
        scene.write(&line);
        let output = scene.output();
        let code = |answer: Value| answer["error"]["code"].as_i64().unwrap_or(0);
        assert_eq!(
            serde_json::from_str(&output).ok().map(code),
            outcome,
            "{line:.90}"
        );
    }
}

#[test]
fn a_bad_argument_is_told_what_is_valid() {
    let mut scene = Scene::new(config());
    for (tool, arguments, words) in [
        (
            "wu_navigate",
            json!({"route": ""}),
            "a string that is not empty",
        ),
        (
            "wu_set_state",
            json!({"path": "a.__proto__", "value": 1}),
            "a dotted path",
        ),
        (
            "wu_console",
            json!({"level": "loud"}),
            "one of all, log, warn, error",
        ),
        (
            "wu_screenshot",
            json!({"quality": 2}),
            "a number from 0 to 1",
        ),
    ] {
        scene.call(1, tool, arguments);
        assert!(scene.answer().unwrap_err().contains(words), "{tool}");
    }
}

#[test]
fn a_subscription_hears_of_changed_tools_until_it_is_cancelled_or_the_relay_ends() {
    let mut scene = Scene::new(config().profile(Profile::Agent));
    scene.write(stateless(1, "server/discover", json!({})));
    let discovered = scene.lines().remove(0)["result"].take();
    assert_eq!(discovered["supportedVersions"], json!(["2026-07-28"]));
    assert_eq!(
        (&discovered["ttlMs"], &discovered["resultType"]),
        (&json!(0), &json!("complete"))
    );

    for (id, wanted) in [(2, true), (3, false), (4, true)] {
        let filter = json!({"notifications": {"toolsListChanged": wanted}});
        scene.write(stateless(id, "subscriptions/listen", filter));
        let granted = scene.lines().remove(0)["params"]["notifications"].take();
        assert_eq!(granted["toolsListChanged"] == true, wanted);
    }
    scene.write(
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 4}}),
    );
    let page = scene.page("a");
    scene.say(
        page,
        json!({"type": "actions", "actions": [{"name": "sum"}]}),
    );
    let lines = scene.lines();
    assert_eq!(
        (lines.len(), &lines[0]["method"]),
        (1, &json!("notifications/tools/list_changed"))
    );
    assert_eq!(
        lines[0]["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"],
        2
    );

    let client = scene.client;
    scene.net.with(scene.process, |relay, now| {
        relay.handle_input_end(now, client)
    });
    let ended: Vec<_> = scene
        .lines()
        .iter()
        .filter_map(|line| line["id"].as_u64())
        .collect();
    assert_eq!(ended, [2, 3]);
}

#[test]
fn an_action_that_the_chosen_page_lacks_names_the_pages_that_have_it() {
    let mut scene = Scene::new(config().profile(Profile::Agent));
    for (id, action) in [("a", "sum"), ("b", "other")] {
        let page = scene.page(id);
        scene.say(
            page,
            json!({"type": "actions", "actions": [{"name": action}]}),
        );
    }
    scene.call(1, "app_sum", json!({"page": "b"}));
    assert!(
        scene
            .answer()
            .unwrap_err()
            .ends_with("Set `page` to one that has: a.")
    );
}
