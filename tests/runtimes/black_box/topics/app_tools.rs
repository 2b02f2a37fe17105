use std::collections::HashSet;

use super::catalog::assert_hosts_accept;
use super::*;

const CHANGED: &str = "tools/list_changed";

/// An action whose description is its name, by which a test finds its tool.
pub fn action(name: &str) -> Value {
    json!({"name": name, "description": name, "parameters": {"type": "object", "properties": {}}})
}

/// The tools of the page's actions, after checking that the whole list is one that hosts accept.
#[track_caller]
pub fn app_tools(relay: &mut Relay) -> Vec<Value> {
    let mut tools = relay.tools();
    tools.iter().for_each(assert_hosts_accept);
    assert_eq!(
        names(&tools).into_iter().collect::<HashSet<_>>().len(),
        tools.len(),
        "a name is listed twice"
    );
    assert_eq!(
        names(&tools)
            .iter()
            .filter(|name| name.starts_with("wu_"))
            .count(),
        catalog::agent_tools().len()
    );
    tools.retain(|tool| tool["name"].as_str().unwrap().starts_with("app_"));
    tools
}

#[track_caller]
pub fn announce(relay: &mut Relay, page: &Page, actions: impl ToString) -> Vec<Value> {
    page.announce(actions);
    relay.notification(CHANGED);
    app_tools(relay)
}

#[test]
fn an_action_is_listed_with_its_own_schema_and_runs_as_execute_action() {
    directly_and_through_a_peer(Launch::agent, |relay, page| {
        let schema = json!({"type": "object", "properties": {"a": {"type": "number", "minimum": 0}}, "required": ["a"]});
        let hints = json!({"readOnlyHint": true, "idempotentHint": true});
        let tools = announce(
            relay,
            &page,
            json!([{"name": "sum", "description": "Adds \"a\"", "parameters": schema, "annotations": hints}]),
        );
        assert_eq!(names(&tools), ["app_sum"]);
        assert_eq!(tools[0]["inputSchema"], schema);
        assert_mentions(tools[0]["description"].as_str().unwrap(), &["Adds \"a\""]);
        assert!(
            tools[0]["annotations"]["readOnlyHint"] == true
                && tools[0]["annotations"]["idempotentHint"] == true
        );

        let (id, command) = relay.begin_at(&page, "app_sum", json!({"a": 2, "extra": [null]}));
        assert_eq!(command.name, "execute_action");
        assert_eq!(
            command.params,
            json!({"action": "sum", "params": {"a": 2, "extra": [null]}})
        );
        page.reply(
            &command,
            json!({"action": "sum", "success": true, "result": {"sum": 5}}),
        );
        assert_eq!(relay.answer(id).json()["result"], json!({"sum": 5}));
    });
}

#[test]
fn an_action_is_not_read_only_unless_it_says_so() {
    let (mut relay, page) = linked_v2(launch().agent());
    assert_ne!(
        announce(&mut relay, &page, json!([action("pay")]))[0]["annotations"]["readOnlyHint"],
        true
    );
}

#[test]
fn a_change_is_pushed_in_the_handshake_era_and_a_repeat_is_not() {
    directly_and_through_a_peer(Launch::agent, |relay, page| {
        assert_eq!(
            names(&announce(relay, &page, json!([action("a")]))),
            ["app_a"]
        );
        page.announce(json!([action("a")]));
        relay.assert_in_step(&page);
        assert_eq!(
            names(&announce(relay, &page, json!([action("b")]))),
            ["app_b"]
        );
        assert_eq!(
            relay.request("tools/call", json!({"name": "app_a"}))["error"]["code"],
            -32602
        );

        page.close(Some(1000));
        relay.notification(CHANGED);
        assert!(app_tools(relay).is_empty());
    });
}

#[test]
fn in_the_stateless_era_a_change_is_told_only_inside_a_subscription() {
    let mut relay = launch().agent().spawn();
    eventually("the port is open", || relay.port.is_open());
    let page = Page::open(relay.port.number(), "tab");
    let change = |relay: &mut Relay, name: &str| {
        page.announce(json!([action(name)]));
        eventually("the action is listed", || {
            relay
                .request("tools/list", stateless(json!({})))
                .to_string()
                .contains(name)
        });
    };
    change(&mut relay, "first_action");
    relay.assert_quiet();

    let [listening, _] = [true, false].map(|wanted| {
        let id = relay.begin_request(
            "subscriptions/listen",
            stateless(json!({"notifications": {"toolsListChanged": wanted}})),
        );
        relay.notification("subscriptions/acknowledged");
        id
    });
    change(&mut relay, "second_action");
    assert_eq!(
        relay.notification(CHANGED),
        json!({"_meta": {"io.modelcontextprotocol/subscriptionId": listening}})
    );
    relay.assert_quiet();

    relay.cancel(listening);
    relay.assert_quiet();
    change(&mut relay, "third_action");
    relay.assert_quiet();
}

#[test]
fn a_peer_that_joins_later_gets_the_list_even_from_a_classic_holder() {
    let (mut holder, page) = linked_v2(launch());
    page.announce(json!([action("early")]));
    holder.assert_in_step(&page);
    let mut peer = join(&holder, launch().agent());
    eventually("the action is listed", || {
        names(&app_tools(&mut peer)) == ["app_early"]
    });
}

#[test]
fn an_action_called_during_a_reload_waits_for_the_page() {
    directly_and_through_a_peer(
        |launch| launch.agent().env("WU_MCP_RELOAD_GRACE", "60000"),
        |relay, page| {
            announce(relay, &page, json!([action("sum")]));
            page.close(Some(1001));
            relay.await_no_page();
            assert_eq!(names(&app_tools(relay)), ["app_sum"]);
            let id = relay.begin("app_sum", "{}");
            relay.assert_quiet();
            let page = Page::open(relay.port.number(), &page.id);
            page.announce(json!([action("sum")]));
            page.reply(&page.command(), 1);
            assert_eq!(relay.answer(id).json(), 1);
        },
    );
}

#[test]
fn odd_and_clashing_names_each_get_a_tool_of_their_own_that_stays_the_same() {
    let (longest_plain, long) = ("p".repeat(36), "l".repeat(36));
    let odd = [
        "cart_add",
        "cart.add",
        "cart add",
        "cart:add",
        "Cart_add",
        "añadir",
        "购物",
        "结账",
        "😀",
        "a\"b\\\n",
        "wu_status",
        &longest_plain,
        &format!("{long}1"),
        &format!("{long}2"),
    ];
    let mapping = |order: Vec<&str>| {
        let (mut relay, page) = linked_v2(launch().agent());
        let tools = announce(
            &mut relay,
            &page,
            Value::from_iter(order.iter().map(|name| action(name))),
        );
        assert_eq!(tools.len(), order.len());
        let pairs = names(&tools).into_iter().map(|tool| {
            (
                relay.begin_at(&page, tool, "{}").1.params["action"]
                    .as_str()
                    .unwrap()
                    .to_owned(),
                tool.to_owned(),
            )
        });
        pairs.collect::<std::collections::HashMap<_, _>>()
    };
    let all = mapping(odd.to_vec());
    assert!(odd.iter().all(|name| all.contains_key(*name)));
    assert_eq!(all["cart_add"], "app_cart_add");
    assert_eq!(all[&longest_plain], format!("app_{longest_plain}"));
    assert!(all["cart.add"].starts_with("app_cart_add_"));
    assert_eq!(mapping(odd.into_iter().rev().collect()), all);
    assert_eq!(mapping(vec!["cart:add"])["cart:add"], all["cart:add"]);

    // A name that is given twice, and one that is the mapped form of another.
    let (mut relay, page) = linked_v2(launch().agent());
    let clashing = [
        "twice",
        "twice",
        "cart.add",
        &all["cart.add"]["app_".len()..],
    ];
    assert!(
        names(&announce(
            &mut relay,
            &page,
            Value::from_iter(clashing.map(action))
        ))
        .contains(&"app_twice")
    );
}

#[test]
fn one_bad_action_never_spoils_the_list() {
    let deep = format!(
        "{}{{}}{}",
        r#"{"type":"object","properties":{"a":"#.repeat(300),
        "}}".repeat(300)
    );
    let schemas = [
        "null",
        "7",
        "[]",
        "{}",
        r#""object""#,
        r#"{"type":"string"}"#,
        r#"{"type":["object","null"]}"#,
        r#"{"properties":{"a":{"type":"string"}}}"#,
        r#"{"type":"object","properties":[]}"#,
        r#"{"type":"object","properties":{"a":7,"b":null,"c":true}}"#,
        r#"{"type":"object","required":"a"}"#,
        r#"{"type":"object","required":[7]}"#,
        r#"{"type":"object","properties":{"list":{"type":"array"}}}"#,
        r#"{"$schema":"http://json-schema.org/draft-07/schema#","type":"object"}"#,
        r#"{"anyOf":[{"type":"object"}],"oneOf":[],"allOf":[]}"#,
        r##"{"type":"object","properties":{"a":{"$ref":"#/$defs/a"},"b":{"$ref":"#"}},"$defs":{"a":{"type":"string"}}}"##,
        r#"{"type":"object","properties":{"\ud83d":{"description":"\ud83d","maximum":1e400}}}"#,
        "{\n\"type\":\n\"object\"}",
        &deep,
    ];
    let entries = [
        "null",
        "7",
        "[]",
        "{}",
        r#"{"name":7}"#,
        r#"{"name":""}"#,
        r#"{"name":"cut\ud83d","description":"cut\ud83d"}"#,
        r#"{"name":"bare"}"#,
        r#"{"name":"odd","description":7,"annotations":{"readOnlyHint":"yes","title":7}}"#,
    ];
    let with_schemas = schemas.iter().enumerate().map(|(index, schema)| {
        format!(r#"{{"name":"s{index}","description":"d","parameters":{schema}}}"#)
    });
    let actions: Vec<_> = with_schemas
        .chain(entries.map(String::from))
        .chain([action("good").to_string()])
        .collect();
    directly_and_through_a_peer(Launch::agent, |relay, page| {
        assert!(
            names(&announce(relay, &page, format!("[{}]", actions.join(","))))
                .contains(&"app_good")
        );
        relay.assert_in_step(&page);
    });
}

#[test]
fn a_thousand_actions_are_all_listed_and_the_last_can_be_called() {
    directly_and_through_a_peer(Launch::agent, |relay, page| {
        let tools = announce(
            relay,
            &page,
            Value::from_iter((0..1000).map(|index| action(&format!("action{index}")))),
        );
        assert_eq!(tools.len(), 1000);
        assert_eq!(
            relay.begin_at(&page, "app_action999", "{}").1.params["action"],
            "action999"
        );
    });
}

#[test]
fn enormous_actions_do_not_make_a_list_that_clients_hang_up_on() {
    let (mut relay, page) = linked_v2(launch().agent().large_payloads());
    let schema = json!({"type": "object", "properties": {"a": {"type": "string", "description": "d".repeat(6000)}}});
    let large = (0..1000).map(|index| json!({"name": format!("a{index}"), "description": "d".repeat(6000), "parameters": schema}));
    let tools = announce(
        &mut relay,
        &page,
        Value::from_iter([action("good")].into_iter().chain(large)),
    );
    assert!(names(&tools).contains(&"app_good"));
}

/// A client that restarts its server may call a tool from the list that it already has.
#[test]
fn an_action_can_be_the_first_request_to_a_new_peer() {
    let (mut holder, page) = linked_v2(launch().agent());
    announce(&mut holder, &page, json!([action("sum")]));
    // This makes sure that the request comes before the peer has joined.
    holder.suspend();
    let mut peer = launch().agent().port(&holder.port).spawn();
    let id = peer.begin("app_sum", "{}");
    peer.assert_quiet();
    holder.signal(rustix::process::Signal::CONT);
    page.reply(&page.command(), 1);
    assert_eq!(peer.answer(id).json(), 1);
}

#[test]
fn a_parameter_with_a_name_that_hosts_refuse_is_still_made_known_to_the_model() {
    let (mut relay, page) = linked_v2(launch().agent());
    let parameters =
        json!({"type": "object", "properties": {"año": {"type": "integer"}}, "required": ["año"]});
    let tools = announce(
        &mut relay,
        &page,
        json!([{"name": "report", "description": "Reports", "parameters": parameters}]),
    );
    assert_mentions(&tools[0].to_string(), &["año"]);
    assert_eq!(
        relay
            .begin_at(&page, "app_report", json!({"año": 2026}))
            .1
            .params["params"],
        json!({"año": 2026})
    );
}
