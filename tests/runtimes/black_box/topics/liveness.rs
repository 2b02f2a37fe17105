use std::time::{Duration, Instant};

use super::*;

#[test]
fn a_dead_page_loses_its_place_to_one_that_asks_for_it() {
    let (mut relay, dead) = linked(launch());
    let (id, _) = relay.begin_at(&dead, "wu_status", "{}");
    dead.set_stalled(true);
    let start = Instant::now();
    let page = Page::stock(relay.port.number());
    assert!(
        start.elapsed() > Duration::from_millis(1900),
        "the page had no time to answer the ping"
    );
    relay.answer(id).assert_error(&["may have run"]);
    relay.assert_in_step(&page);
}

#[test]
fn a_page_that_returns_before_its_old_socket_is_found_dead_keeps_its_id() {
    let (mut relay, dead) = linked_v2(launch().agent());
    relay.assert_reaches(&dead);
    dead.set_stalled(true);
    let page = Page::open(relay.port.number(), &dead.id);
    assert_eq!(page.id, dead.id);
    relay.assert_reaches(&page);
}

#[test]
fn a_frozen_tab_is_not_dead_and_keeps_its_place() {
    let (mut relay, page) = linked_v2(launch());
    page.set_frozen(true);
    let second = Socket::open(relay.port.number());
    second.send_token(TOKEN);
    assert_eq!(second.close_code(), 4409);
    assert!(relay.is_connected());
}

#[test]
fn a_frozen_tab_has_new_calls_refused_unsent_until_its_next_frame() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            page.set_frozen(true);
            let start = Instant::now();
            let (running, running_command) = relay.begin_at(&page, "wu_status", "{}");
            assert_eq!(page.frame(), json!({"type": "ping"}));
            assert!(start.elapsed() > Duration::from_millis(900));

            let (probes, refusal) = call_until_refused(relay);
            assert!(start.elapsed() > Duration::from_millis(4900));
            let first_refused = probes.iter().position(|id| refusal["id"] == *id).unwrap();
            let refusal = Answer::new(refusal);
            refusal.assert_error(&["paused", "frozen", "dialog"]);
            assert!(!refusal.text.contains("may have run"));
            for &id in &probes[first_refused + 1..] {
                relay.answer(id).assert_error(&["frozen"]);
            }

            page.set_frozen(false);
            page.reply(&running_command, 1);
            assert_eq!(relay.answer(running).json(), 1);
            relay.begin("wu_list_apps", "{}");
            let frames = std::iter::repeat_with(|| page.frame());
            let commands = frames.take_while(|frame| frame["command"] != "list_apps");
            let sent: Vec<_> = commands.filter(|frame| frame["type"] != "ping").collect();
            // A peer may refuse a call itself while an earlier one is on its way to be refused.
            for (number, &id) in probes[..first_refused].iter().enumerate() {
                if !sent
                    .iter()
                    .any(|frame| frame["params"]["path"] == number.to_string().as_str())
                {
                    relay.answer(id).assert_error(&["frozen"]);
                }
            }
            let path_of = |frame: &Value| {
                frame["params"]["path"]
                    .as_str()
                    .unwrap()
                    .parse::<usize>()
                    .unwrap()
            };
            assert!(sent.iter().all(|frame| path_of(frame) < first_refused));
        },
    );
}

#[test]
fn a_slow_call_on_a_live_or_a_stock_page_holds_up_no_other() {
    let mut links = [linked_v2(launch()), linked(launch())];
    // A stock page would show any `ping` frame as its next message.
    links[1].1.set_frozen(true);
    for (relay, page) in &mut links {
        relay.begin_at(page, "wu_status", "{}");
    }
    // A frozen page that was called later shows when the others would have counted as frozen.
    let (mut witness, frozen) = linked_v2(launch());
    frozen.set_frozen(true);
    call_until_refused(&mut witness);
    for (relay, page) in &mut links {
        page.assert_quiet();
        relay.assert_in_step(page);
    }
}

/// Gives the calls' ids and the first answer. A ping follows each call, so that none is waited for.
fn call_until_refused(relay: &mut Relay) -> (Vec<u64>, Value) {
    let (mut probes, mut refusal) = (Vec::new(), None);
    eventually("a call is refused", || {
        probes.push(relay.begin("wu_get_state", json!({"path": probes.len().to_string()})));
        let fence = relay.begin_request("ping", "{}");
        refusal = Some(relay.message()).filter(|message| message["id"] != fence);
        refusal.is_some()
    });
    (probes, refusal.unwrap())
}
