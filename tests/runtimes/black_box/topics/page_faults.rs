use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use super::*;

#[test]
fn a_page_that_stalls_times_out_and_its_late_reply_is_dropped() {
    let (mut relay, page) = linked(launch().env("WU_MCP_TIMEOUT", "100"));
    let (id, command) = relay.begin_at(&page, "wu_status", "{}");
    relay
        .answer(id)
        .assert_error(&["may have run", "WU_MCP_TIMEOUT"]);
    page.reply(&command, 1);
    // A stock page has no `cancel` feature, so it hears nothing of the time-out.
    page.assert_quiet();
    assert!(relay.is_connected());
    relay.assert_quiet();
}

#[test]
fn a_page_that_reads_nothing_blocks_neither_the_relay_nor_its_deadlines() {
    let (mut relay, page) = linked(launch().env("WU_MCP_TIMEOUT", "500"));
    page.set_stalled(true);
    let arguments = format!(r#"{{"path":"a","value":{}}}"#, string_of(1_000_000));
    let ids: Vec<_> = (0..16)
        .map(|_| relay.begin("wu_set_state", &arguments))
        .collect();
    for id in ids {
        assert!(relay.answer(id).is_error);
    }
    relay.assert_quiet();
}

#[test]
fn calls_fail_once_when_the_page_goes_and_are_not_sent_to_the_next() {
    let (mut relay, mut page) = linked(launch());
    for close in [None, Some(None), Some(Some(1000)), Some(Some(1001))] {
        let calls = [(); 2].map(|()| relay.begin_at(&page, "wu_status", "{}"));
        if let Some(code) = close {
            page.close(code);
        }
        drop(page);
        for (id, _) in &calls {
            relay.answer(*id).assert_error(&["may have run"]);
        }
        page = Page::stock(relay.port.number());
        page.reply(&calls[0].1, 1);
        let (id, command) = relay.begin_at(&page, "wu_list_apps", "{}");
        assert!(
            calls.iter().all(|(_, earlier)| earlier.id != command.id),
            "an id was used again"
        );
        page.reply(&command, 2);
        assert_eq!(relay.answer(id).json(), 2);
        relay.assert_in_step(&page);
    }
}

#[test]
fn a_reply_sent_just_before_the_close_still_counts() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let (id, command) = relay.begin_at(&page, "wu_navigate", json!({"route": "/away"}));
            page.reply(&command, 1);
            page.close(Some(1001));
            assert_eq!(relay.answer(id).json(), 1);
        },
    );
}

#[test]
fn a_second_reply_and_junk_are_dropped() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let (id, command) = relay.begin_at(&page, "wu_status", "{}");
            let junk = [
                "",
                "junk",
                "null",
                "{}",
                r#"["ID",1]"#,
                r#"{"id":"unknown","result":0}"#,
                r#"{"id":"0ID","result":0}"#,
                r#"{"id":"+ID","result":0}"#,
                r#"{"id":null,"result":0}"#,
                r#"{"id":"ID","result":}"#,
                r#"{"id":"ID","result":[1,]}"#,
                r#"{"id":"ID","result":{"a":1]}"#,
                r#"{"id":"ID","result":"\x"}"#,
                r#"{"id":"ID","result":NaN}"#,
                r#"{"id":"ID","result":0}}"#,
                "{\"id\":\"ID\",\"result\":\"line\nend\"}",
                r#"{"type":"from-the-future","id":"ID"}"#,
                r#"{"type":"progress","id":"ID"}"#,
                r#"{"type":"page","url":7}"#,
                r#"{"type":"actions","actions":7}"#,
            ];
            for frame in junk {
                page.send(frame.replace("ID", &command.id));
            }
            page.reply(&command, 1);
            page.reply(&command, 2);
            assert_eq!(relay.answer(id).json(), 1);
            relay.assert_in_step(&page);
        },
    );
}

#[test]
fn a_reply_of_exactly_the_payload_limit_passes_and_one_byte_more_does_not() {
    directly_and_through_a_peer(
        |launch| launch.env("WU_MCP_MAX_PAYLOAD", "2048"),
        |relay, page| {
            let mut reply_of = |bytes: usize| {
                let (id, command) = relay.begin_at(&page, "wu_status", "{}");
                page.reply(
                    &command,
                    string_of(bytes - r#"{"id":"","result":}"#.len() - command.id.len()),
                );
                relay.answer(id)
            };
            reply_of(2048).ok();
            reply_of(2049).assert_error(&["WU_MCP_MAX_PAYLOAD"]);
            assert_eq!(page.close_code(), 1009);
            relay.assert_quiet();
        },
    );
}

#[test]
fn a_page_learns_the_code_of_a_frame_that_is_refused() {
    let text =
        |payload: Vec<u8>, is_final| Frame::message(payload, OpCode::Data(Data::Text), is_final);
    let rest = Frame::message(vec![b' '; 600_000], OpCode::Data(Data::Continue), true);
    let cases = [
        (
            vec![text(vec![b' '; 8 << 20], true)],
            1009,
            "WU_MCP_MAX_PAYLOAD",
        ),
        (
            vec![text(vec![b' '; 600_000], false), rest.clone()],
            1009,
            "WU_MCP_MAX_PAYLOAD",
        ),
        (
            vec![Frame::message(vec![1, 2], OpCode::Data(Data::Binary), true)],
            1003,
            "may have run",
        ),
        (
            vec![text(vec![b'"', 0xff, b'"'], true)],
            1007,
            "may have run",
        ),
        (vec![rest], 1002, "may have run"),
    ];
    let mut relay = launch().start();
    for (frames, code, words) in cases {
        let page = Page::stock(relay.port.number());
        let (id, _) = relay.begin_at(&page, "wu_status", "{}");
        frames.into_iter().for_each(|frame| page.send_frame(frame));
        assert_eq!(page.close_code(), code);
        relay.answer(id).assert_error(&[words]);
    }
    let page = Page::stock(relay.port.number());
    relay.assert_in_step(&page);
}
