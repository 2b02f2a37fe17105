//! The finer points of MCP.

use rustix::process::Signal;

use super::app_tools::{action, announce};
use super::*;

fn listen(relay: &mut Relay) -> (u64, Value) {
    let params = stateless(json!({"notifications": {"toolsListChanged": true}}));
    let id = relay.begin_request("subscriptions/listen", params);
    (
        id,
        relay.notification("subscriptions/acknowledged")["notifications"].take(),
    )
}

#[test]
fn a_stateless_request_needs_the_clients_capabilities() {
    let mut relay = launch().start();
    let params = json!({"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}});
    for method in [
        "server/discover",
        "tools/list",
        "tools/call",
        "subscriptions/listen",
    ] {
        let error = relay.request(method, &params)["error"].take();
        assert_eq!(error["code"], -32602);
        assert_mentions(&error.to_string(), &["clientCapabilities"]);
    }
}

#[test]
fn a_cursor_that_was_never_given_is_refused() {
    let mut relay = launch().start();
    for params in [json!({"cursor": "2"}), stateless(json!({"cursor": 2}))] {
        assert_eq!(relay.request("tools/list", params)["error"]["code"], -32602);
    }
    assert!(relay.request("tools/list", json!({"cursor": null}))["result"].is_object());
}

#[test]
fn a_listen_stream_is_ended_when_the_relay_is() {
    for launch in [launch(), launch().agent()] {
        let mut relay = launch.start();
        let (id, _) = listen(&mut relay);
        relay.signal(Signal::TERM);
        let meta = json!({"io.modelcontextprotocol/subscriptionId": id});
        assert_eq!(
            relay.response(id)["result"],
            json!({"resultType": "complete", "_meta": meta})
        );
        assert_eq!(relay.notification("cancelled")["requestId"], id);
        assert!(relay.remaining().is_empty());
    }
}

#[test]
fn classic_grants_no_subscription() {
    assert_eq!(listen(&mut launch().start()).1, json!({}));
}

#[test]
fn a_change_before_initialized_is_told_after_it() {
    let mut relay = launch().agent().spawn();
    relay.request("initialize", json!({"protocolVersion": "2025-11-25"}));
    let page = Page::open(relay.port.number(), "tab");
    page.announce(json!([]));
    relay.tools();
    page.announce(json!([action("sum")]));
    page.assert_quiet();
    relay.assert_quiet();
    relay.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    relay.notification("tools/list_changed");
}

#[test]
fn an_error_goes_without_an_id_only_from_2025_11_25() {
    let mut relay = launch().start();
    for (revision, id) in [("2025-06-18", Some(&Value::Null)), ("2025-11-25", None)] {
        relay.initialize(revision);
        relay.send("{");
        assert_eq!(relay.message().get("id"), id, "{revision}");
    }
}

#[test]
fn a_pattern_that_hosts_cannot_compile_is_left_out() {
    let (mut relay, page) = linked_v2(launch().agent());
    let text = |pattern| json!({"type": "string", "pattern": pattern});
    let properties = json!({"good": text("^(?!x)\\d+$"), "bad": text("([a-")});
    let tools = announce(
        &mut relay,
        &page,
        json!([{"name": "a", "parameters": {"properties": properties}}]),
    );
    let expected = json!({"good": properties["good"], "bad": {"type": "string"}});
    assert_eq!(tools[0]["inputSchema"]["properties"], expected);
}
