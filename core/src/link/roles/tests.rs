//! The holder and the peer, each against frames written here.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter;
use core::time::Duration;

use crate::link::context::Context;
use crate::link::wire::proof::Role;
use crate::link::wire::relay_frame::PEER_PROTOCOL;
use crate::{
    Config, Incoming, Login, LoginStep, Outgoing, PEER_ORIGIN, Relay, SocketId, Task, Upgrade,
};

const NOW: Duration = Duration::ZERO;

fn relay() -> Relay {
    let config = Config::builder()
        .token(Context::TOKEN)
        .max_calls(2)
        .max_queued_bytes(1024);
    Relay::new(config.build().unwrap(), [1; 32])
}

fn accept(relay: &mut Relay, origin: &str) -> SocketId {
    let socket = relay.handle_accept(NOW, [127, 0, 0, 1].into());
    let headers = [
        ("upgrade", &b"websocket"[..]),
        ("origin", origin.as_bytes()),
    ];
    relay
        .handle_upgrade(NOW, socket, &Upgrade::from_headers(headers))
        .unwrap();
    socket
}

fn say(relay: &mut Relay, socket: SocketId, text: &str) {
    relay.handle_message(NOW, socket, Incoming::Text(text));
}

fn texts(relay: &mut Relay, socket: SocketId) -> Vec<String> {
    let text = |frame| match frame {
        Outgoing::Text(text) => Some(text),
        _ => None,
    };
    iter::from_fn(|| relay.poll_frame(socket))
        .filter_map(text)
        .collect()
}

fn log_in(relay: &mut Relay, origin: &str, mut login: Login) -> SocketId {
    let socket = accept(relay, origin);
    let mut step = LoginStep::Send(login.hello());
    while let LoginStep::Send(text) = step {
        say(relay, socket, &text);
        step = login.handle_text(&texts(relay, socket)[0]).unwrap();
    }
    socket
}

/// The page has seat 1.
fn holder_with_page() -> (Relay, SocketId) {
    let mut holder = relay();
    let login = Login::new(Context::TOKEN, [2; 32]).features(&["cancel", "progress"]);
    let page = log_in(&mut holder, "http://localhost", login);
    (holder, page)
}

fn holder_with_page_and_peer() -> (Relay, SocketId, SocketId) {
    let (mut holder, page) = holder_with_page();
    let login = Login::in_role(Role::Peer, Context::TOKEN, [3; 32]).features(&[PEER_PROTOCOL]);
    let peer = log_in(&mut holder, PEER_ORIGIN, login);
    (holder, page, peer)
}

fn call(id: u64, asks: bool) -> String {
    format!(
        r#"{{"type":"call","id":"{id}","seat":1,"timeout":50,"command":"a","params":{{}},"ask":{asks}}}"#
    )
}

fn id_of(command: &str) -> &str {
    command.split('"').nth(3).unwrap()
}

#[test]
fn a_peer_is_asked_before_its_call_is_passed_on_unless_it_is_too_old() {
    let (mut holder, page, peer) = holder_with_page_and_peer();
    say(&mut holder, peer, &call(1, false));
    assert_eq!([page, peer].map(|to| texts(&mut holder, to).len()), [1, 0]);
    say(&mut holder, peer, &call(2, true));
    assert_eq!(texts(&mut holder, peer), [r#"{"type":"ask","id":"2"}"#]);
    assert!(texts(&mut holder, page).is_empty());
    say(&mut holder, peer, r#"{"type":"go","id":"2","left":9}"#);
    assert_eq!(texts(&mut holder, page).len(), 1);
}

#[test]
fn a_peers_calls_are_bounded_and_end_with_its_cancel_or_its_link() {
    let (mut holder, page, peer) = holder_with_page_and_peer();
    [1, 1, 2, 3]
        .into_iter()
        .for_each(|id| say(&mut holder, peer, &call(id, false)));
    assert_eq!(texts(&mut holder, page).len(), 2);
    let refusals = texts(&mut holder, peer);
    assert!(matches!(&refusals[..], [only] if only.contains(r#""id":"3","cause":"busy""#)));

    say(&mut holder, peer, r#"{"type":"cancel","id":"1"}"#);
    assert!(texts(&mut holder, page)[0].contains("cancel") && holder.has_peer_calls());
    holder.handle_disconnect(NOW, peer);
    assert!(texts(&mut holder, page)[0].contains("cancel") && !holder.has_peer_calls());
}

#[test]
fn a_holder_that_ends_hands_back_only_what_it_has_not_sent() {
    let (mut holder, _, peer) = holder_with_page_and_peer();
    say(&mut holder, peer, &call(1, false));
    say(&mut holder, peer, &call(2, true));
    holder.shut_down(NOW);
    let frames = texts(&mut holder, peer);
    assert!(
        frames[1]
            .starts_with(r#"{"type":"failed","id":"1","cause":"disconnected","mayHaveRun":true"#)
    );
    assert_eq!(frames[2..], [r#"{"type":"unsent","id":"2"}"#]);
}

#[test]
fn a_peer_hears_that_its_call_failed_before_it_hears_that_the_page_left() {
    let (mut holder, page, peer) = holder_with_page_and_peer();
    say(&mut holder, peer, &call(1, false));
    holder.handle_disconnect(NOW, page);
    say(&mut holder, peer, &call(2, false));
    let frames = texts(&mut holder, peer);
    let kinds: Vec<&str> = frames.iter().map(|frame| id_of(frame)).collect();
    assert_eq!(kinds, ["failed", "absence", "left", "unsent"]);
}

#[test]
fn a_peer_that_is_behind_gets_no_progress_and_an_error_in_place_of_its_result() {
    let (mut holder, page, peer) = holder_with_page_and_peer();
    (1..=2).for_each(|id| say(&mut holder, peer, &call(id, false)));
    for command in texts(&mut holder, page) {
        let (id, result) = (id_of(&command), "1".repeat(1024));
        say(
            &mut holder,
            page,
            &format!(r#"{{"type":"progress","id":"{id}","progress":1}}"#),
        );
        say(
            &mut holder,
            page,
            &format!(r#"{{"id":"{id}","result":{result}}}"#),
        );
    }
    let frames = texts(&mut holder, peer);
    let firsts: Vec<&str> = frames.iter().map(|frame| id_of(frame)).collect();
    assert_eq!(firsts, ["progress", "1", "failed"]);
}

/// `edit` changes each frame of the holder's on its way.
fn joined_peer(edit: fn(String) -> String) -> (Relay, SocketId) {
    let ((mut holder, _), mut peer) = (holder_with_page(), relay());
    peer.share_port(NOW);
    peer.handle_port_taken(NOW);
    let Some(Task::Dial(near, _)) = iter::from_fn(|| peer.poll_task()).last() else {
        panic!("the peer did not dial");
    };
    let far = accept(&mut holder, PEER_ORIGIN);
    peer.handle_dialed(NOW, near);
    for _ in ["hello", "proof"] {
        say(&mut holder, far, &texts(&mut peer, near)[0]);
        for text in texts(&mut holder, far) {
            say(&mut peer, near, &edit(text));
        }
    }
    (peer, near)
}

#[test]
fn a_call_outlives_its_holder_only_where_that_one_would_have_asked_first() {
    let as_it_is: fn(String) -> String = |text| text;
    let before_ask: fn(String) -> String = |text| text.replace(r#","ask":true"#, "");
    for (edit, fails) in [(as_it_is, false), (before_ask, true)] {
        let (mut peer, holder) = joined_peer(edit);
        peer.call(NOW, "a", "{}").unwrap();
        peer.handle_disconnect(NOW, holder);
        let may_have_run = peer
            .poll_outcome()
            .map(|(_, outcome)| outcome.unwrap_err().may_have_run());
        assert_eq!(may_have_run, fails.then_some(true));
    }
}
