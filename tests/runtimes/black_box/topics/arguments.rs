use super::*;

#[test]
fn each_tool_reaches_the_page_as_its_command_with_no_defaults_added() {
    let (mut relay, page) = linked(launch());
    let calls = [
        ("list_actions", json!({})),
        (
            "execute_action",
            json!({"action": "sum", "params": {"a": 2, "b": [null, {"c": "\"😀\"\n"}]}}),
        ),
        ("execute_action", json!({"action": "sum"})),
        ("status", json!({})),
        ("list_apps", json!({})),
        ("list_events", json!({})),
        ("list_events", json!({"limit": 1})),
        ("list_events", json!({"limit": 200})),
        ("get_state", json!({"path": ""})),
        ("set_state", json!({"path": "user.name", "value": null})),
        (
            "set_state",
            json!({"path": "constructors.my__proto__", "value": [false]}),
        ),
        (
            "emit_event",
            json!({"event": "application:wu:x", "data": 0}),
        ),
        ("emit_event", json!({"event": "é".repeat(200)})),
        ("navigate", json!({"route": "/cart?x=1#y"})),
        ("snapshot", json!({"appName": "cart"})),
        ("screenshot", json!({"selector": "#a", "quality": 0})),
        ("screenshot", json!({"quality": 0.25})),
        ("screenshot", json!({"quality": 1})),
        ("click", json!({"selector": "a[href=\"x\"]"})),
        ("click", json!({"text": "Pay"})),
        ("type", json!({"selector": "#a", "text": ""})),
        (
            "type",
            json!({"selector": "#a", "text": "{\"a\":1}", "clear": true, "submit": false}),
        ),
        ("console", json!({"level": "warn", "limit": 500})),
        (
            "network",
            json!({"method": "POST", "status": 100, "limit": 1}),
        ),
        ("network", json!({"status": 599})),
        (
            "mount_app",
            json!({"appName": "cart", "container": "#cart"}),
        ),
        ("unmount_app", json!({"appName": "cart"})),
    ];
    for (name, arguments) in calls {
        let (id, command) = relay.begin_at(&page, &format!("wu_{name}"), &arguments);
        assert_eq!((&*command.name, &command.params), (name, &arguments));
        page.reply(&command, json!({"done": name}));
        assert_eq!(relay.answer(id).json(), json!({"done": name}));
    }
}

#[test]
fn invalid_arguments_are_named_and_never_reach_the_page() {
    let (mut relay, page) = linked(launch());
    let long_event = json!({"event": "e".repeat(201)}).to_string();
    let cases: &[(&str, &str, &[&str])] = &[
        ("execute_action", "{}", &["action"]),
        ("execute_action", r#"{"action":null}"#, &["action"]),
        ("execute_action", r#"{"action":7}"#, &["action", "string"]),
        (
            "execute_action",
            r#"{"action":"a","params":[]}"#,
            &["params", "object"],
        ),
        (
            "execute_action",
            r#"{"action":"a","params":"{}"}"#,
            &["params", "object"],
        ),
        ("list_events", r#"{"limit":0}"#, &["limit", "200"]),
        ("list_events", r#"{"limit":201}"#, &["limit", "200"]),
        ("list_events", r#"{"limit":1.5}"#, &["limit", "integer"]),
        ("list_events", r#"{"limit":"20"}"#, &["limit", "integer"]),
        ("list_events", r#"{"limit":1e400}"#, &["limit"]),
        (
            "list_events",
            r#"{"limit":18446744073709551636}"#,
            &["limit"],
        ),
        ("get_state", r#"{"path":["a"]}"#, &["path", "string"]),
        ("set_state", r#"{"path":"","value":1}"#, &["path"]),
        ("set_state", r#"{"path":"a"}"#, &["value"]),
        (
            "set_state",
            r#"{"path":"__proto__.x","value":1}"#,
            &["path", "__proto__"],
        ),
        (
            "set_state",
            r#"{"path":"a.constructor.b","value":1}"#,
            &["path", "constructor"],
        ),
        (
            "set_state",
            r#"{"path":"a.\u0070rototype","value":1}"#,
            &["path", "prototype"],
        ),
        ("emit_event", r#"{"event":""}"#, &["event"]),
        ("emit_event", &long_event, &["event", "200"]),
        ("emit_event", r#"{"event":"wu:mount"}"#, &["event", "wu:"]),
        (
            "emit_event",
            r#"{"event":"system:x"}"#,
            &["event", "system:"],
        ),
        (
            "emit_event",
            r#"{"event":"\u0061pp:x"}"#,
            &["event", "app:"],
        ),
        (
            "emit_event",
            r#"{"event":"fine","\u0065vent":"wu:x"}"#,
            &["event"],
        ),
        ("navigate", "{}", &["route"]),
        ("snapshot", r#"{"appName":1}"#, &["appName"]),
        ("screenshot", r#"{"quality":1.01}"#, &["quality", "1"]),
        ("screenshot", r#"{"quality":-0.1}"#, &["quality", "0"]),
        ("click", "{}", &["selector", "text"]),
        (
            "click",
            r#"{"selector":null,"text":null}"#,
            &["selector", "text"],
        ),
        ("type", r##"{"selector":"#a"}"##, &["text"]),
        ("type", r#"{"text":"a"}"#, &["selector"]),
        (
            "type",
            r#"{"selector":"a","text":"a","clear":"true"}"#,
            &["clear"],
        ),
        (
            "console",
            r#"{"level":"trace"}"#,
            &["level", "all", "log", "warn", "error"],
        ),
        ("console", r#"{"limit":501}"#, &["limit", "500"]),
        ("network", r#"{"status":99}"#, &["status", "100"]),
        ("network", r#"{"status":600}"#, &["status", "599"]),
        ("mount_app", r#"{"container":"a"}"#, &["appName"]),
        ("unmount_app", "{}", &["appName"]),
    ];
    for (name, arguments, words) in cases {
        eprintln!("{name} {arguments}");
        relay
            .call(&format!("wu_{name}"), arguments)
            .assert_error(words);
    }
    relay.assert_in_step(&page);
}

#[test]
fn unknown_keys_and_null_options_are_dropped() {
    let (mut relay, page) = linked(launch());
    let (_, command) = relay.begin_at(
        &page,
        "wu_console",
        r#"{"level":null,"limit":5,"id":"x","\ud83d":1e400}"#,
    );
    assert_eq!(command.params, json!({"limit": 5}));
    // These two belong to the agent profile.
    let (_, command) = relay.begin_at(
        &page,
        "wu_snapshot",
        json!({"selector": "a", "interactive": true}),
    );
    assert_eq!(command.params, json!({}));
}

#[test]
fn a_whole_number_is_an_integer_however_it_is_written() {
    let (mut relay, page) = linked(launch());
    for number in ["20.0", "2e1", "200E-1"] {
        let (_, command) =
            relay.begin_at(&page, "wu_list_events", format!(r#"{{"limit":{number}}}"#));
        assert_eq!(command.params["limit"].as_f64(), Some(20.0));
    }
}

#[test]
fn a_value_reaches_the_page_unchanged() {
    let (mut relay, page) = linked(launch());
    let values = [
        r#"{"z":1,"a":123456789012345678901234567890,"e":1e400}"#,
        r#""cut \ud83d""#,
        r#"{"$serde_json::private::RawValue":"x"}"#,
    ];
    for value in values {
        relay.begin("wu_set_state", format!(r#"{{"path":"a","value":{value}}}"#));
        assert_mentions(&page.text(), &[&format!(r#""value":{value}"#)]);
    }
}

#[test]
fn a_repeated_key_cannot_slip_a_refused_value_past_the_check() {
    let (mut relay, page) = linked(launch());
    relay.begin("wu_emit_event", r#"{"event":"wu:mount","event":"fine"}"#);
    assert!(!page.text().contains("wu:mount"));
}

#[test]
fn a_command_over_the_payload_limit_fails_unsent() {
    directly_and_through_a_peer(
        |launch| launch.env("WU_MCP_MAX_PAYLOAD", "1024"),
        |relay, page| {
            let answer = relay.call(
                "wu_type",
                json!({"selector": "#a", "text": "x".repeat(1024)}),
            );
            answer.assert_error(&["WU_MCP_MAX_PAYLOAD"]);
            assert!(!answer.text.contains("may have run"));
            relay.assert_in_step(&page);
        },
    );
}
