use alloc::format;
use core::iter;

use super::*;
use crate::link::wire::hello::Welcome;
use crate::link::wire::upgrade::Upgrade;

const HERE: [u8; 4] = [127, 0, 0, 1];

fn upgraded(
    sockets: &mut Sockets,
    from: [u8; 4],
    origin: &str,
    cx: &mut Context,
) -> Option<SocketId> {
    let id = sockets.accept(from.into(), cx);
    let headers = [
        ("upgrade", &b"websocket"[..]),
        ("origin", origin.as_bytes()),
    ];
    sockets
        .upgrade(id, &Upgrade::from_headers(headers), cx)
        .ok()
        .map(|()| id)
}

fn seated(sockets: &mut Sockets, cx: &mut Context) -> SocketId {
    let id = upgraded(sockets, HERE, "http://localhost", cx).unwrap();
    let login = format!(r#"{{"type":"auth","token":"{}"}}"#, Context::TOKEN);
    assert_eq!(sockets.take_message(id, Incoming::Text(&login), cx), None);
    assert!(matches!(sockets.poll_news(), Some(News::PageLoggedIn(..))));
    sockets.seat(id, &Welcome::Unasked, "a", cx);
    id
}

fn frames(sockets: &mut Sockets, id: SocketId) -> Vec<Outgoing> {
    iter::from_fn(|| sockets.poll_frame(id)).collect()
}

/// Sleeps until the socket's own deadline.
fn expire(sockets: &mut Sockets, id: SocketId, cx: &mut Context) -> u128 {
    let (time, timer) = cx.sleep();
    assert_eq!(timer, Timer::Socket(id));
    sockets.handle_timer(id, cx);
    time
}

#[test]
fn only_a_socket_that_has_logged_in_is_listened_to() {
    let (sockets, cx) = (
        &mut Sockets::default(),
        &mut Context::for_test(|config| config),
    );
    let page = seated(sockets, cx);
    assert_eq!(
        sockets.take_message(page, Incoming::Text("x"), cx),
        Some((Sender::Page, "x"))
    );

    let stranger = upgraded(sockets, HERE, "http://localhost", cx).unwrap();
    assert_eq!(
        sockets.take_message(stranger, Incoming::Text("x"), cx),
        None
    );
    assert_eq!(
        sockets.poll_news(),
        Some(News::TurnedAway(Absence::NotUnderstood))
    );
    assert!(matches!(
        frames(sockets, stranger)[..],
        [Outgoing::Close { code: 4400, .. }]
    ));
    assert_eq!(
        upgraded(sockets, [192, 0, 2, 1], crate::PEER_ORIGIN, cx),
        None
    );
}

#[test]
fn strangers_make_room_for_each_other_and_never_for_a_page() {
    let cx = &mut Context::for_test(|config| config.max_pending_sockets(2));
    let sockets = &mut Sockets::default();
    let page = seated(sockets, cx);
    let [_, second, third] = [(); 3].map(|()| sockets.accept(HERE.into(), cx));
    assert_eq!(sockets.ids(), [page, second, third]);
}

#[test]
fn any_bytes_answer_the_heartbeat_but_only_a_pong_answers_a_probe() {
    let (sockets, cx) = (
        &mut Sockets::default(),
        &mut Context::for_test(|config| config),
    );
    let page = seated(sockets, cx);
    assert_eq!(expire(sockets, page, cx), 15_000);
    sockets.take_traffic(page, 1, cx);
    assert_eq!(expire(sockets, page, cx), 30_000);
    assert_eq!(frames(sockets, page), [Outgoing::Ping, Outgoing::Ping]);

    sockets.probe(page, cx);
    sockets.take_message(page, Incoming::Pong, cx);
    assert_eq!(sockets.poll_news(), Some(News::ProbeAnswered));
    sockets.probe(page, cx);
    sockets.take_traffic(page, 1, cx);
    assert_eq!(expire(sockets, page, cx), 32_000);
    assert_eq!(
        sockets.poll_news(),
        Some(News::PageGone(page, CloseCause::Other))
    );
}

#[test]
fn nothing_follows_a_close_and_unsent_commands_can_be_dropped() {
    let (sockets, cx) = (
        &mut Sockets::default(),
        &mut Context::for_test(|config| config),
    );
    let page = seated(sockets, cx);
    sockets.send_text(page, "early".into(), cx);
    (0..2).for_each(|_| _ = sockets.take_message(page, Incoming::Close(Some(1001)), cx));
    assert_eq!(
        [(); 2].map(|()| sockets.poll_news()),
        [Some(News::PageGone(page, CloseCause::Navigated)), None]
    );
    sockets.drop_unsent(page);
    sockets.send_text(page, "late".into(), cx);
    assert!(matches!(
        frames(sockets, page)[..],
        [Outgoing::Close { code: 1000, .. }]
    ));
    assert_eq!((expire(sockets, page, cx), sockets.count()), (500, 0));
}

#[test]
fn a_reader_that_lets_notices_pile_up_is_cut() {
    let cx = &mut Context::for_test(|config| config.max_queued_bytes(1024).max_payload(1024));
    let sockets = &mut Sockets::default();
    let page = seated(sockets, cx);
    let notice = "x".repeat(1024 - 32);
    sockets.send_text(page, notice.clone(), cx);
    assert!(!sockets.has_room(page, cx.config()));
    for is_cut in (0..67).map(|sent| sent == 66) {
        sockets.send_text(page, notice.clone(), cx);
        if cx
            .timers_mut()
            .take_if_due(Timer::Socket(page), Duration::ZERO)
        {
            sockets.handle_timer(page, cx);
        }
        assert_eq!(sockets.count() == 0, is_cut);
    }
}
