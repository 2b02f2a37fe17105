use std::collections::HashSet;

use super::sharing::crowd;
use super::*;

/// The page's reconnection, once another relay listens.
fn reconnect(port: &Port) -> Page {
    eventually("a peer takes the port", || port.is_open());
    Page::open(port.number(), "tab")
}

fn assert_survives(end: impl Fn(&mut Relay)) {
    let (mut holder, page) = linked_v2(launch());
    let binaries = [BINARY, BINARY.other(), BINARY];
    let mut peers = binaries.map(|binary| {
        join(
            &holder,
            Launch::new(&binary.path()).env("WU_MCP_RELOAD_GRACE", "60000"),
        )
    });
    let sent = peers
        .each_mut()
        .map(|peer| peer.begin_at(&page, "wu_click", json!({"text": "Pay"})).0);
    end(&mut holder);

    let mut unsent = Vec::new();
    for (peer, id) in peers.iter_mut().zip(sent) {
        peer.answer(id).assert_error(&["may have run"]);
        unsent.push(peer.begin("wu_status", "{}"));
    }
    let page = reconnect(&holder.port);
    for _ in &peers {
        let command = page.command();
        assert_eq!(command.name, "status");
        page.reply(&command, 1);
    }
    for (peer, id) in peers.iter_mut().zip(unsent) {
        assert_eq!(peer.answer(id).json(), 1);
        peer.assert_in_step(&page);
    }
}

#[test]
fn when_the_holder_is_killed_sent_calls_fail_and_unsent_ones_wait_for_the_page() {
    assert_survives(Relay::kill);
}

#[test]
fn when_the_holder_exits_sent_calls_fail_and_unsent_ones_wait_for_the_page() {
    assert_survives(|holder| {
        holder.end_input();
        assert!(holder.exit_status().success());
    });
}

#[test]
fn a_call_after_a_takeover_fails_unsent_if_the_page_never_returns() {
    let (mut holder, _page) = linked(launch());
    let mut peer = join(&holder, launch().env("WU_MCP_RELOAD_GRACE", "300"));
    holder.kill();
    peer.await_no_page();
    let answer = peer.call("wu_status", "{}");
    assert!(
        answer.is_error && !answer.text.contains("may have run"),
        "{answer:?}"
    );
}

#[test]
fn as_relays_end_one_by_one_no_command_runs_twice_and_nothing_is_left() {
    let mut relays = crowd(8);
    let port = relays[0].port.clone();
    let mut page = reconnect(&port);
    let mut seen = HashSet::new();
    while !relays.is_empty() {
        relays.iter_mut().for_each(|relay| relay.await_page());
        let round = relays.len();
        let calls = relays.iter_mut().enumerate().map(|(index, relay)| {
            relay.begin_at(
                &page,
                "wu_get_state",
                json!({"path": format!("{round}.{index}")}),
            )
        });
        let mut calls: Vec<_> = calls.collect();
        assert!(
            calls
                .iter()
                .all(|(_, command)| seen.insert(command.params.to_string())),
            "a command came twice"
        );

        // The oldest is the likeliest to hold the port.
        let mut leaving = relays.remove(0);
        calls.remove(0);
        leaving.end_input();
        assert!(leaving.exit_status().success());
        if relays.is_empty() {
            break;
        }
        for (_, command) in &calls {
            page.reply(command, 1);
        }
        let answers: Vec<_> = relays
            .iter_mut()
            .zip(calls)
            .map(|(relay, (id, _))| relay.answer(id))
            .collect();
        if answers[0].is_error {
            answers
                .iter()
                .for_each(|answer| answer.assert_error(&["may have run"]));
            page = reconnect(&port);
        } else {
            assert_eq!(page.frame()["type"], "cancel");
        }
        relays.iter_mut().for_each(|relay| relay.assert_quiet());
    }
    assert!(!port.is_open());
}

#[test]
fn a_holder_killed_amid_a_stream_of_calls_leaves_each_with_one_true_answer() {
    let (mut holder, mut page) = linked_v2(launch().env("WU_MCP_RELOAD_GRACE", "60000"));
    let port = holder.port.clone();
    for (round, binary) in [BINARY, BINARY, BINARY.other()]
        .into_iter()
        .cycle()
        .take(6)
        .enumerate()
    {
        let mut peer = join(
            &holder,
            Launch::new(&binary.path()).env("WU_MCP_RELOAD_GRACE", "60000"),
        );
        let begin = |peer: &mut Relay, call: usize| {
            peer.begin("wu_get_state", json!({"path": call.to_string()}))
        };
        let mut ran = HashSet::new();
        let mut run = |page: &Page, command: Command| {
            assert!(
                ran.insert(command.params["path"].as_str().unwrap_or("last").to_owned()),
                "{command:?} came twice"
            );
            page.reply(&command, &command.params["path"]);
            command.name
        };

        let mut ids: Vec<_> = (0..300).map(|call| begin(&mut peer, call)).collect();
        for _ in 0..=round * 20 {
            run(&page, page.command());
        }
        ids.extend((300..600).map(|call| begin(&mut peer, call)));
        holder.kill();
        ids.extend((600..900).map(|call| begin(&mut peer, call)));
        while let Ok(text) = page.text_or_close() {
            run(&page, Command::parse(&text));
        }
        page = reconnect(&port);
        let last = peer.begin("wu_status", "{}");
        while run(&page, page.command()) != "status" {}

        for (call, id) in ids.into_iter().enumerate() {
            match peer.answer(id) {
                answer if answer.is_error => answer.assert_error(&["may have run"]),
                answer => {
                    assert_eq!(answer.json(), call.to_string());
                    assert!(ran.contains(&call.to_string()));
                }
            }
        }
        peer.answer(last).ok();
        peer.assert_in_step(&page);
        holder = peer;
    }
}
