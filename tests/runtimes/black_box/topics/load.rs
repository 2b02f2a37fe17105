use std::collections::HashSet;

use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use super::*;

fn begin_many(relay: &mut Relay, page: &Page, calls: usize) -> (Vec<u64>, Vec<Command>) {
    let ids = (0..calls)
        .map(|call| relay.begin("wu_get_state", json!({"path": call.to_string()})))
        .collect();
    (ids, (0..calls).map(|_| page.command()).collect())
}

#[test]
fn a_thousand_calls_answered_in_reverse_each_get_their_own_result() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let (ids, commands) = begin_many(relay, &page, 1000);
            assert_eq!(
                commands
                    .iter()
                    .map(|command| &command.id)
                    .collect::<HashSet<_>>()
                    .len(),
                1000
            );
            for command in commands.iter().rev() {
                page.reply(command, &command.params);
            }
            for (call, id) in ids.into_iter().enumerate().rev() {
                assert_eq!(relay.answer(id).json()["path"], call.to_string());
            }
            relay.assert_in_step(&page);
        },
    );
}

#[test]
fn calls_beyond_the_limit_are_told_busy_and_a_cancel_still_makes_room() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let (ids, commands) = begin_many(relay, &page, 1024);
            relay.call("wu_status", "{}").assert_error(&["busy"]);
            relay.cancel(ids[0]);
            page.assert_cancelled(&commands[0]);
            relay.assert_in_step(&page);
        },
    );
}

#[test]
fn large_messages_survive_pings_in_the_middle_of_them() {
    let (mut relay, page) = linked(launch().large_payloads());
    let text = "0123456789 é😀 ".repeat(200_000);
    let ids = [(); 2].map(|()| relay.begin("wu_set_state", json!({"path": "a", "value": text})));
    // The pongs compete with the commands for the socket.
    for _ in 0..2000 {
        page.send_frame(Frame::ping(&b"early"[..]));
    }
    for id in ids {
        let command = page.command();
        assert!(command.params["value"] == text);
        let reply = json!({"id": command.id, "result": text}).to_string();
        // The odd size puts some cuts inside a character.
        let parts = reply.as_bytes().chunks(50_001);
        let last = parts.len() - 1;
        for (index, part) in parts.enumerate() {
            let kind = if index == 0 {
                Data::Text
            } else {
                Data::Continue
            };
            page.send_frame(Frame::message(
                part.to_vec(),
                OpCode::Data(kind),
                index == last,
            ));
            page.send_frame(Frame::ping(&b"middle"[..]));
        }
        assert!(relay.answer(id).json() == text);
    }
}

#[test]
fn a_client_that_stops_reading_for_a_while_loses_nothing() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let (ids, commands) = begin_many(relay, &page, 100);
            relay.stop_reading();
            for command in &commands {
                page.reply(
                    command,
                    json!([command.params["path"], "x".repeat(100_000)]),
                );
            }
            page.assert_quiet();
            relay.resume_reading();
            for (call, id) in ids.into_iter().enumerate() {
                assert_eq!(relay.answer(id).json()[0], call.to_string());
            }
        },
    );
}

#[test]
fn what_waits_for_a_stalled_client_is_bounded_and_each_call_still_gets_one_answer() {
    let (mut relay, page) = linked(launch());
    let (ids, commands) = begin_many(&mut relay, &page, 80);
    relay.stop_reading();
    let result = string_of(1_000_000);
    for command in &commands {
        page.reply(command, &result);
        // The limit is on what waits behind the write in progress.
        relay.await_unread_output();
    }
    page.assert_quiet();
    relay.resume_reading();
    let whole = ids
        .into_iter()
        .filter(|&id| !relay.answer(id).is_error)
        .count();
    assert!((60..75).contains(&whole), "{whole} MB were held");
    relay.assert_in_step(&page);
}

#[test]
fn a_client_may_write_many_requests_before_it_reads_an_answer() {
    let (mut relay, page) = linked(launch());
    relay.stop_reading();
    let ids: Vec<_> = (0..200)
        .map(|_| relay.begin_request("tools/list", "{}"))
        .collect();
    // This one is read only if the answers above, which fill the pipe, block nothing.
    relay.begin_at(&page, "wu_status", "{}");
    relay.resume_reading();
    for id in ids {
        assert_eq!(relay.message()["id"], id);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn pings_from_a_page_that_reads_no_pong_do_not_pile_up() {
    let (mut relay, page) = linked(launch());
    page.set_stalled(true);
    let before = relay.peak_megabytes();
    let pings = [&b"\x89\xfd\0\0\0\0"[..], &[b'p'; 125]]
        .concat()
        .repeat(8000);
    for _ in 0..30 + BINARY.host_megabytes() {
        page.send_bytes(&pings);
    }
    relay.assert_quiet();
    assert!(
        relay.peak_megabytes() < before + 12 + BINARY.host_megabytes(),
        "{} MB",
        relay.peak_megabytes()
    );
}
