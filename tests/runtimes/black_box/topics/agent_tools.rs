use super::app_tools::{announce, app_tools};
use super::*;

#[test]
fn each_added_tool_reaches_the_page_as_its_command() {
    let (mut relay, page) = linked_v2(launch().agent());
    let calls = [
        (
            "wait_for",
            json!({"text": "Saved", "gone": true, "timeout": 0}),
        ),
        (
            "wait_for",
            json!({"selector": "ref=e1", "timeout": 300_000}),
        ),
        ("wait_for", json!({"path": "cart.count", "equals": 3})),
        ("wait_for", json!({"path": "user", "equals": null})),
        ("press_key", json!({"key": "Enter"})),
        ("press_key", json!({"key": " ", "selector": "#a"})),
        ("hover", json!({"selector": "#menu"})),
        (
            "select_option",
            json!({"selector": "#size", "values": ["S", "\"M\""]}),
        ),
        ("snapshot", json!({"selector": "main", "interactive": true})),
    ];
    for (name, arguments) in calls {
        let (_, command) = relay.begin_at(&page, &format!("wu_{name}"), &arguments);
        assert_eq!((&*command.name, command.params), (name, arguments));
    }
}

#[test]
fn their_invalid_arguments_never_reach_the_page() {
    let (mut relay, page) = linked_v2(launch().agent());
    let cases = [
        ("wu_wait_for", json!({}), "text"),
        ("wu_wait_for", json!({"gone": true}), "selector"),
        ("wu_wait_for", json!({"path": "a"}), "equals"),
        (
            "wu_wait_for",
            json!({"text": "a", "timeout": 300_001}),
            "timeout",
        ),
        (
            "wu_wait_for",
            json!({"text": "a", "timeout": -1}),
            "timeout",
        ),
        ("wu_press_key", json!({}), "key"),
        ("wu_hover", json!({}), "selector"),
        ("wu_select_option", json!({"selector": "a"}), "values"),
        (
            "wu_select_option",
            json!({"selector": "a", "values": [{}]}),
            "values",
        ),
        (
            "wu_snapshot",
            json!({"interactive": "perhaps"}),
            "interactive",
        ),
        ("wu_list_events", json!({"limit": "201"}), "limit"),
        ("wu_list_events", json!({"limit": "1,\"x\":2"}), "limit"),
        (
            "wu_execute_action",
            json!({"action": "a", "params": "{broken"}),
            "params",
        ),
        ("wu_more", json!({}), "cursor"),
    ];
    for (tool, arguments, word) in cases {
        eprintln!("{tool} {arguments}");
        relay.call(tool, arguments).assert_error(&[word]);
    }
    relay.assert_in_step(&page);
}

#[test]
fn a_wait_outlasts_the_time_out_of_other_calls() {
    directly_and_through_a_peer(
        |launch| launch.agent().env("WU_MCP_TIMEOUT", "300"),
        |relay, page| {
            let waits = [
                json!({"text": "a", "timeout": 120_000}),
                json!({"text": "a"}),
            ]
            .map(|arguments| relay.begin_at(&page, "wu_wait_for", arguments));
            relay
                .call("wu_status", "{}")
                .assert_error(&["WU_MCP_TIMEOUT"]);
            for (id, command) in waits {
                page.reply(&command, json!({"error": "The text did not appear"}));
                relay.answer(id).assert_error(&["did not appear"]);
            }
        },
    );
}

#[test]
fn a_refused_action_is_an_error_and_a_bare_array_is_wrapped() {
    let (mut relay, page) = linked_v2(launch().agent());
    let (id, command) = relay.begin_at(&page, "wu_execute_action", json!({"action": "pay"}));
    page.reply(
        &command,
        json!({"action": "pay", "success": false, "reason": "User denied action"}),
    );
    relay.answer(id).assert_error(&["User denied action"]);
    for data in [
        r#"{"success":true,"result":{"success":false}}"#,
        r#"{"value":[1]}"#,
        r#""[1]""#,
    ] {
        assert_eq!(relay.relay_result(&page, data).ok(), data);
    }
    assert_eq!(relay.relay_result(&page, "[]").ok(), r#"{"items":[]}"#);
    assert_eq!(
        relay.relay_result(&page, r#"[{"b":1e400,"a":2}]"#).ok(),
        r#"{"items":[{"b":1e400,"a":2}]}"#
    );
}

#[test]
fn a_value_sent_as_a_string_is_read_only_where_the_schema_excludes_strings() {
    let (mut relay, page) = linked_v2(launch().agent());
    let cases = [
        (
            "wu_list_events",
            json!({"limit": "20"}),
            json!({"limit": 20}),
        ),
        (
            "wu_screenshot",
            json!({"quality": "0.5"}),
            json!({"quality": 0.5}),
        ),
        (
            "wu_type",
            json!({"selector": "1", "text": "true", "clear": "true"}),
            json!({"selector": "1", "text": "true", "clear": true}),
        ),
        (
            "wu_execute_action",
            json!({"action": "a", "params": "{\n\"a\":\"1\"}"}),
            json!({"action": "a", "params": {"a": "1"}}),
        ),
        (
            "wu_select_option",
            json!({"selector": "a", "values": "[\"S\"]"}),
            json!({"selector": "a", "values": ["S"]}),
        ),
        (
            "wu_set_state",
            json!({"path": "a", "value": "5"}),
            json!({"path": "a", "value": "5"}),
        ),
    ];
    for (tool, sent, read) in cases {
        assert_eq!(relay.begin_at(&page, tool, sent).1.params, read);
    }
}

#[test]
fn the_same_holds_for_the_schema_of_an_action() {
    let (mut relay, page) = linked_v2(launch().agent());
    let properties = json!({
        "count": {"type": "integer"},
        "gift": {"type": "boolean"},
        "address": {"type": "object"},
        "optional": {"type": ["number", "null"]},
        "unreadable": {"type": "number"},
        "zip": {"type": "string"},
        "either": {"type": ["string", "number"]},
        "anything": {"description": "Any value"},
    });
    announce(
        &mut relay,
        &page,
        json!([{"name": "order", "description": "Orders", "parameters": {"type": "object", "properties": properties}}]),
    );
    let sent = json!({"count": "2", "gift": "false", "address": "{\"a\":1}", "optional": "1.5", "unreadable": "two", "zip": "123", "either": "1", "anything": "1"});
    let read = json!({"count": 2, "gift": false, "address": {"a": 1}, "optional": 1.5, "unreadable": "two", "zip": "123", "either": "1", "anything": "1"});
    assert_eq!(
        relay.begin_at(&page, "app_order", sent).1.params["params"],
        read
    );
}

#[test]
fn with_a_stock_page_an_added_tool_says_so_and_the_rest_works() {
    let (mut relay, page) = linked(launch().agent());
    let (id, command) = relay.begin_at(&page, "wu_hover", json!({"selector": "#menu"}));
    page.send(json!({"id": command.id, "error": "Unknown command: hover"}));
    relay.answer(id).assert_error(&["hover", "wu-mcp-bridge"]);
    assert!(app_tools(&mut relay).is_empty());
    let pages = relay.call("wu_pages", "{}").json();
    assert!(
        pages["pages"][0]["id"].is_string() && pages["pages"][0]["selected"] == true,
        "{pages}"
    );
    relay.assert_in_step(&page);
}
