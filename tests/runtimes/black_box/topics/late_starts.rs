//! No command starts after its caller has given up.

use rustix::process::Signal;

use super::*;

#[test]
fn a_holder_that_was_stopped_passes_on_only_what_is_still_wanted() {
    let (holder, page) = linked(launch());
    let mut hasty = join(&holder, launch().env("WU_MCP_TIMEOUT", "100"));
    let mut peer = join(&holder, Launch::new(&BINARY.other().path()));
    holder.suspend();
    for _ in 0..3 {
        let retry = hasty.call("wu_execute_action", json!({"action": "order"}));
        retry.assert_error(&["timed out"]);
    }
    // More than one read lies between this call and its cancel.
    let cancelled = peer.begin("wu_execute_action", json!({"action": "order"}));
    peer.assert_quiet();
    let wanted = peer.begin(
        "wu_set_state",
        json!({"path": "a", "value": "x".repeat(500_000)}),
    );
    peer.assert_quiet();
    peer.cancel(cancelled);
    peer.assert_quiet();

    holder.signal(Signal::CONT);
    let command = page.command();
    assert_eq!(command.name, "set_state");
    page.reply(&command, 1);
    assert_eq!(peer.answer(wanted).json(), 1);
    peer.assert_in_step(&page);
}

#[test]
fn a_call_whose_cancel_is_already_on_stdin_is_not_sent() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let call = json!({"jsonrpc": "2.0", "id": "x", "method": "tools/call", "params": {"name": "wu_list_apps"}});
            let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "x"}});
            relay.send(format!("{call}\n{cancel}"));
            relay.assert_in_step(&page);
        },
    );
}

#[test]
fn a_page_that_asks_gets_a_go_only_while_the_call_is_wanted() {
    let mut relay = launch().start();
    let page = Page::open_on(Socket::open(relay.port.number()), "a", &["cancel", "ask"]);
    let id = relay.begin("wu_status", "{}");
    let command = page.frame();
    assert_eq!(command["ask"], true);
    let ask = json!({"type": "ask", "id": command["id"]});
    page.send(&ask);
    let go = page.frame();
    assert!(go["type"] == "go" && go["id"] == command["id"], "{go}");
    assert!((60_000..=120_000).contains(&go["left"].as_u64().unwrap()));

    relay.cancel(id);
    assert_eq!(page.frame()["type"], "cancel");
    page.send(&ask);
    page.assert_quiet();
}

#[test]
fn a_call_that_a_dead_holder_never_started_goes_to_the_next() {
    let (mut holder, _page) = linked_v2(launch());
    let mut peer = join(&holder, launch().env("WU_MCP_RELOAD_GRACE", "60000"));
    holder.suspend();
    let id = peer.begin("wu_status", "{}");
    peer.assert_quiet();
    holder.kill();
    peer.await_takeover();
    let page = Page::open(peer.port.number(), "tab");
    page.reply(&page.command(), 1);
    assert_eq!(peer.answer(id).json(), 1);
}
