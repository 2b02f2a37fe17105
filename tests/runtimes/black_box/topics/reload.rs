use std::time::{Duration, Instant};

use super::*;

/// A grace that no test outlasts, so that a call that waits by mistake fails the test.
fn patient(launch: Launch) -> Launch {
    launch.env("WU_MCP_RELOAD_GRACE", "60000")
}

fn leave(relay: &mut Relay, page: &Page, code: Option<u16>) {
    page.close(code);
    relay.await_no_page();
}

#[test]
fn calls_made_during_a_reload_wait_and_go_out_in_order() {
    directly_and_through_a_peer(patient, |relay, page| {
        leave(relay, &page, Some(1001));
        let [first, cancelled, second] = ["first", "cancelled", "second"]
            .map(|path| relay.begin("wu_get_state", json!({"path": path})));
        relay.cancel(cancelled);
        relay.assert_quiet();

        let page = Page::open(relay.port.number(), &page.id);
        for (id, path) in [(first, "first"), (second, "second")] {
            let command = page.command();
            page.reply(&command, &command.params["path"]);
            assert_eq!(relay.answer(id).json(), path);
        }
        relay.assert_in_step(&page);
    });
}

#[test]
fn a_stock_page_which_has_no_id_is_waited_for_too() {
    for launch in [launch(), launch().agent()] {
        let (mut relay, page) = linked(patient(launch));
        relay.assert_reaches(&page);
        leave(&mut relay, &page, Some(1001));
        let id = relay.begin("wu_status", "{}");
        relay.assert_quiet();
        let page = Page::stock(relay.port.number());
        page.reply(&page.command(), 1);
        assert_eq!(relay.answer(id).json(), 1);
    }
}

#[test]
fn a_call_fails_unsent_when_the_page_has_not_returned_after_five_seconds() {
    let (mut relay, page) = linked(launch());
    let start = Instant::now();
    leave(&mut relay, &page, Some(1001));
    let answer = relay.call("wu_status", "{}");
    assert!(start.elapsed() > Duration::from_millis(4900));
    answer.assert_error(&["left"]);
    assert!(!answer.text.contains("may have run"));
    let page = Page::stock(relay.port.number());
    relay.assert_in_step(&page);
}

#[test]
fn after_any_other_close_calls_fail_at_once() {
    for close in [Some(Some(1000)), Some(None), Some(Some(4000)), None] {
        directly_and_through_a_peer(patient, |relay, page| {
            if let Some(code) = close {
                page.close(code);
            }
            drop(page);
            relay.await_no_page();
            relay.call("wu_status", "{}").assert_error(&["left"]);
        });
    }
}

#[test]
fn a_grace_of_zero_turns_the_wait_off() {
    let (mut relay, page) = linked(launch().env("WU_MCP_RELOAD_GRACE", "0"));
    leave(&mut relay, &page, Some(1001));
    let id = relay.begin("wu_status", "{}");
    relay.begin_request("ping", "{}");
    assert_eq!(relay.message()["id"], id);
}

#[test]
fn the_time_out_of_a_waiting_call_starts_when_it_is_sent() {
    let (mut relay, page) = linked(
        patient(launch())
            .env("WU_MCP_TIMEOUT", "50")
            .env("WU_MCP_AUTH_TIMEOUT", "2000"),
    );
    leave(&mut relay, &page, Some(1001));
    let id = relay.begin("wu_status", "{}");
    // A socket that is cut for its silence shows that far more than the time-out has passed.
    http(relay.port.number(), "GET /");
    relay.assert_quiet();
    let page = Page::stock(relay.port.number());
    assert_eq!(page.command().name, "status");
    relay.answer(id).assert_error(&["may have run"]);
}
