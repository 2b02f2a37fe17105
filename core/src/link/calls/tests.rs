use super::*;
use crate::json::Json;

const CLIENT: ClientId = ClientId(1);
const SOCKET: SocketId = SocketId(1);
const SECOND: Duration = Duration::from_secs(1);
const MS: Duration = Duration::from_millis(1);

fn saved(calls: &Calls, cx: &Context) -> Box<SavedCommand> {
    let command = Command::verbatim("a", Json::EMPTY_OBJECT, SECOND);
    calls.save(&command, None, SECOND * 5, cx).unwrap()
}

fn sent(calls: &mut Calls, socket: SocketId, cx: &mut Context) -> CallId {
    let (id, to) = (calls.new_id(), Destination { socket, seat: 1 });
    calls.add_sent(id, Caller::Client(CLIENT), to, SECOND, None, cx);
    id
}

fn asking(calls: &mut Calls, cx: &mut Context) -> CallId {
    let id = calls.new_id();
    calls.add_asking(id, PeerCall { peer: SOCKET, id }, 1, saved(calls, cx), cx);
    id
}

#[test]
fn a_call_is_answered_once_and_only_by_its_own_socket() {
    let cx = &mut Context::for_test(|config| config);
    let (mut calls, [own, other]) = (Calls::new(cx), [1, 2].map(SocketId));
    let [first, second, _] = [own, own, other].map(|socket| sent(&mut calls, socket, cx));
    assert_eq!(calls.sent_on(own), [first, second]);
    assert!(calls.finish(other, first, cx).is_none());
    assert!(calls.finish(own, first, cx).is_some() && calls.finish(own, first, cx).is_none());
    assert!(calls.has_any_on(own));
    calls.remove(second, cx);
    assert!(!calls.has_any_on(own) && calls.has_any_on(other));
    assert_eq!(cx.timers().count(), 1);
}

#[test]
fn waiting_has_its_own_deadline_and_its_bytes_are_bounded() {
    let cx = &mut Context::for_test(|config| config.max_queued_bytes(1024));
    let mut calls = Calls::new(cx);
    let params = "1".repeat(1023);
    let command = Command::verbatim("a", Json::parse(&params).unwrap(), SECOND);
    let (waiting, saved) = (calls.new_id(), calls.save(&command, None, SECOND * 5, cx));
    calls.add_waiting(waiting, CLIENT, saved.unwrap(), cx);
    assert!(calls.save(&command, None, SECOND, cx).is_err());

    let out = sent(&mut calls, SOCKET, cx);
    assert_eq!(calls.waiting(), [waiting]);
    assert!(calls.take_waiting(out, cx).is_none());
    assert_eq!(calls.counts(), (2, 1024));
    for (time, id) in [(1000, out), (5000, waiting)] {
        assert_eq!(cx.sleep(), (time, Timer::Call(id)));
        calls.remove(id, cx);
    }
    assert_eq!(calls.counts(), (0, 0));
}

#[test]
fn a_call_that_is_handed_back_waits_only_for_the_rest_of_its_time() {
    for (elapsed, waits) in [(SECOND * 5 - MS, true), (SECOND * 5, false)] {
        let cx = &mut Context::for_test(|config| config);
        let mut calls = Calls::new(cx);
        let (id, saved) = (calls.new_id(), Some(saved(&calls, cx)));
        let to = Destination {
            socket: SOCKET,
            seat: 1,
        };
        calls.add_sent(id, Caller::Client(CLIENT), to, SECOND * 9, saved, cx);
        cx.advance(elapsed);
        assert!(!calls.wait_again(SocketId(2), id, cx));
        assert_eq!(calls.wait_again(SOCKET, id, cx), waits);
        assert_eq!(calls.has_any_on(SOCKET), !waits);
        assert_eq!(cx.sleep().0, if waits { 5000 } else { 9000 });
    }
}

#[test]
fn only_its_own_socket_is_told_to_start_a_call_and_only_in_time() {
    let cx = &mut Context::for_test(|config| config);
    let mut calls = Calls::new(cx);
    let [first, second, _] = [SOCKET, SOCKET, SocketId(2)].map(|to| sent(&mut calls, to, cx));
    assert_eq!(calls.give_go(SOCKET, first, SECOND - MS), Some(MS));
    assert_eq!(calls.give_go(SOCKET, second, SECOND), None);
    assert_eq!(calls.give_go(SocketId(2), second, MS), None);
    assert_eq!(calls.without_go_on(SOCKET), [second]);
}

#[test]
fn a_slow_peer_is_asked_again_with_twice_the_patience() {
    let cx = &mut Context::for_test(|config| config);
    let mut calls = Calls::new(cx);
    let id = asking(&mut calls, cx);
    cx.advance(MS * 100);
    assert!(matches!(
        calls.take_go(id, SECOND, None, cx),
        Some(Go::AskAgain)
    ));
    cx.advance(MS * 299);
    let go = calls.take_go(id, SECOND, None, cx);
    assert!(matches!(go, Some(Go::Start { deadline, .. }) if deadline == MS * 1100));
    assert!(calls.take_go(id, SECOND, None, cx).is_none());
}

#[test]
fn a_peers_call_neither_overtakes_its_earlier_one_nor_starts_with_no_time_left() {
    let cx = &mut Context::for_test(|config| config);
    let mut calls = Calls::new(cx);
    let [first, second] = [(); 2].map(|()| asking(&mut calls, cx));
    let mut starts =
        |id, left, earlier| matches!(calls.take_go(id, left, earlier, cx), Some(Go::Start { .. }));
    assert!(!starts(second, SECOND, Some(first)) && !starts(first, Duration::ZERO, None));
    assert!(starts(first, SECOND, None) && starts(second, SECOND, Some(first)));
}

#[test]
fn progress_moves_the_timer_back_and_a_peers_deadline_only_forward() {
    let cx = &mut Context::for_test(|config| config);
    let mut calls = Calls::new(cx);
    let [extended, shortened] = [(); 2].map(|()| sent(&mut calls, SOCKET, cx));
    cx.advance(MS * 300);
    calls.extend(extended, cx);
    calls.end_by(extended, SECOND * 9, cx);
    calls.end_by(shortened, MS * 700, cx);
    assert_eq!(cx.sleep(), (700, Timer::Call(shortened)));
    assert_eq!(cx.sleep(), (1300, Timer::Call(extended)));
    assert_eq!(calls.remove(extended, cx).unwrap().time_given(), MS * 1300);
}
