//! Each example, run as its own comment tells a user to.

use std::thread;

use serde_json::json;
use wu_mcp_tests::*;

fn launch_example(name: &str) -> Launch {
    Launch::new(&example(name))
}

#[test]
fn the_mio_loop_carries_calls_of_any_size_and_ends_cleanly() {
    let mut relay = launch_example("mio_loop").large_payloads().start();
    let page = Page::open(relay.port.number(), "tab");
    assert_eq!(relay.tools().len(), 18);
    #[cfg(target_os = "linux")]
    assert_eq!(relay.count("task"), 1);

    // Both are far more than a pipe or a socket takes at once.
    let value = "x".repeat(8_000_000);
    let (id, command) = relay.begin_at(&page, "wu_set_state", json!({"path": "a", "value": value}));
    page.reply(&command, &command.params["value"]);
    assert!(relay.answer(id).json() == value);
    relay.assert_in_step(&page);

    let (id, command) = relay.begin_at(&page, "wu_status", "{}");
    relay.end_input();
    relay.answer(id).assert_error(&["may have run"]);
    page.assert_cancelled(&command);
    assert_eq!(page.close_code(), 1001);
    assert!(relay.exit_status().success());
}

#[test]
fn the_native_page_offers_its_action_and_outlasts_the_relay() {
    let mut relay = Launch::new(&Binary::Std.path()).agent().start();
    let _page = launch_example("native_page").port(&relay.port).spawn();
    relay.notification("tools/list_changed");
    assert_eq!(
        relay.call("app_sum", json!({"a": 2, "b": 3})).json()["result"]["sum"],
        5.0
    );
    assert_eq!(
        relay.call("wu_list_actions", "{}").json()["actions"][0]["name"],
        "sum"
    );
    relay
        .call("app_sum", json!({"a": 2}))
        .assert_error(&["must be numbers"]);
    relay
        .call("wu_snapshot", "{}")
        .assert_error(&["actions only"]);
    assert_eq!(relay.tools().len(), 5);
    let doctor = Launch::new(&Binary::Std.path()).port(&relay.port);
    let report = String::from_utf8(doctor.args(&["doctor"]).output().stdout).unwrap();
    let round_trip = report.lines().find(|line| line.contains("round trip"));
    assert!(round_trip.unwrap().starts_with("ok"), "{report}");

    let refused = launch_example("native_page")
        .port(&relay.port)
        .env("WU_MCP_TOKEN", OTHER_TOKEN)
        .output();
    assert_mentions(&String::from_utf8(refused.stderr).unwrap(), &["refused"]);

    relay.end_input();
    assert!(relay.exit_status().success());
    let mut next = Launch::new(&Binary::Smol.path()).port(&relay.port).start();
    next.await_page();
    let call = json!({"action": "sum", "params": {"a": 1, "b": 1}});
    assert_eq!(
        next.call("wu_execute_action", call).json()["result"]["sum"],
        2.0
    );
}

#[test]
fn call_page_prints_the_result_or_the_refusal() {
    let cases = [
        (
            json!({"success": true, "result": {"sum": 5}}),
            0,
            "{\"sum\":5}\n",
        ),
        (
            json!({"success": false, "reason": "User denied action"}),
            1,
            "",
        ),
    ];
    for (outcome, code, printed) in cases {
        let port = Port::free();
        let launch = launch_example("call_page")
            .port(&port)
            .args(&["sum", r#"{"a":2,"b":3}"#]);
        let program = thread::spawn(|| launch.output());
        eventually("the example listens", || port.is_open());
        let page = Page::stock(port.number());
        let command = page.command();
        assert_eq!(
            command.params,
            json!({"action": "sum", "params": {"a": 2, "b": 3}})
        );
        page.reply(&command, &outcome);
        assert_eq!(page.close_code(), 1001);

        let output = program.join().unwrap();
        assert_eq!(
            (output.status.code(), &*output.stdout),
            (Some(code), printed.as_bytes())
        );
        assert_mentions(
            &String::from_utf8(output.stderr).unwrap(),
            outcome["reason"].as_str().as_slice(),
        );
    }
}
