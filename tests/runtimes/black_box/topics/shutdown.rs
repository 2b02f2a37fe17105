use super::*;

pub fn assert_ends_cleanly(end: impl Fn(&mut Relay)) {
    let (mut relay, page) = linked(launch());
    let _not_logged_in = Socket::open(relay.port.number());
    end(&mut relay);
    assert_eq!(page.close_code(), 1001);
    assert_eq!(relay.exit_status().code(), Some(0));
    assert!(!relay.port.is_open());
    assert_eq!(relay.remaining(), [Value::Null; 0]);
}

#[test]
fn the_end_of_stdin_closes_the_page_with_1001_and_exits_0() {
    assert_ends_cleanly(|relay| relay.end_input());
}

#[test]
fn what_was_asked_just_before_the_end_of_stdin_is_answered() {
    let mut relay = launch().spawn();
    let ids: Vec<_> = (0..50)
        .map(|_| relay.begin_request("tools/list", "{}"))
        .collect();
    relay.end_input();
    assert_eq!(
        Vec::from_iter(
            relay
                .remaining()
                .iter()
                .map(|message| message["id"].as_u64().unwrap())
        ),
        ids
    );
    assert!(relay.exit_status().success());
}

#[test]
fn a_call_in_flight_at_the_end_of_stdin_gets_an_error() {
    let (mut relay, page) = linked(launch());
    let (id, _) = relay.begin_at(&page, "wu_status", "{}");
    relay.end_input();
    relay.answer(id).assert_error(&["may have run"]);
    assert!(relay.remaining().is_empty());
}

/// A relay whose answer is far more than the pipe holds, for a client that is not reading.
pub fn with_unread_answers() -> (Relay, Page, [u64; 3]) {
    let (mut relay, page) = linked(launch());
    let calls = [(); 3].map(|()| relay.begin_at(&page, "wu_status", "{}"));
    relay.stop_reading();
    for (_, command) in &calls {
        page.reply(command, string_of(900_000));
    }
    page.assert_quiet();
    (relay, page, calls.map(|(id, _)| id))
}

#[test]
fn answers_outlast_the_end_of_stdin_while_the_port_is_released_at_once() {
    let (mut relay, page, ids) = with_unread_answers();
    relay.end_input();
    assert_eq!(page.close_code(), 1001);
    eventually("the port is free", || !relay.port.is_open());
    relay.resume_reading();
    for id in ids {
        assert_eq!(relay.answer(id).ok().len(), 900_000);
    }
    assert!(relay.exit_status().success());
}
