use std::net::{TcpListener, TcpStream};

use super::*;

fn share(port: &Port, config: ConfigBuilder) -> Arc<Server> {
    Arc::new(Server::share(config.port(port.number()).build().unwrap()).unwrap())
}

#[test]
fn port_0_gives_a_real_port_which_errors_name() {
    let server = bind(config());
    let address = server.local_addr();
    assert!(address.ip().is_loopback() && address.port() != 0);
    assert_eq!(server.port_state(), PortState::Holding);
    let error = server.wait_for_page(Duration::from_millis(20)).unwrap_err();
    assert_mentions(&error.to_string(), &[&format!(":{}", address.port())]);
}

#[test]
fn bind_fails_on_a_taken_port_even_where_the_holder_could_be_joined() {
    let (holder, foreign) = (bind(config()), TcpListener::bind("127.0.0.1:0").unwrap());
    for address in [holder.local_addr(), foreign.local_addr().unwrap()] {
        let error = Server::bind(config().port(address.port()).build().unwrap()).unwrap_err();
        assert_eq!(error.kind(), std::io::ErrorKind::AddrInUse);
    }
}

#[test]
fn wait_for_page_returns_at_the_login_and_not_before() {
    let server = bind(config());
    let waiters =
        [(); 3].map(|()| Background::start(&server, |server| server.wait_for_page(Duration::MAX)));
    let socket = Socket::open(server.local_addr().port());
    assert_fails(
        server.wait_for_page(Duration::from_millis(50)),
        ErrorKind::NoPage,
        false,
    );
    assert!(!server.is_connected());

    let page = Page::stock_on(socket, TOKEN);
    waiters
        .into_iter()
        .for_each(|waiter| waiter.finish().unwrap());
    assert!(server.is_connected());
    page.close(Some(1000));
    eventually("the page is gone", || !server.is_connected());
}

#[test]
fn close_fails_what_is_pending_closes_the_page_and_frees_the_port() {
    let port = Port::free();
    let server = bind(config().port(port.number()));
    let page = Page::stock(port.number());
    let (call, _) = begin(&server, &page);
    Background::start(&server, Server::close).finish();

    assert_fails(call.finish(), ErrorKind::Closed, true);
    assert_eq!(page.close_code(), 1001);
    assert_fails(server.call("status", "{}"), ErrorKind::Closed, false);
    assert_fails(
        Background::start(&server, |server| server.wait_for_page(Duration::MAX)).finish(),
        ErrorKind::Closed,
        false,
    );
    assert_eq!(server.port_state(), PortState::Closed);
    server.close();

    assert!(TcpStream::connect(("::1", port.number())).is_err());
    let next = bind(config().port(port.number()));
    assert_reaches(&next, &Page::stock(port.number()));
}

#[test]
fn close_cuts_sockets_that_outlast_the_grace() {
    let (server, page) = linked(config());
    let mut not_upgraded = TcpStream::connect(server.local_addr()).unwrap();
    // This one is accepted after the one above.
    let _not_logged_in = Socket::open(server.local_addr().port());
    page.set_stalled(true);
    Background::start(&server, Server::close).finish();
    not_upgraded.set_read_timeout(Some(PATIENCE)).unwrap();
    std::io::copy(&mut not_upgraded, &mut std::io::sink()).unwrap();
}

#[test]
fn dropping_the_server_closes_it() {
    let port = Port::free();
    let (server, page) = linked(config().port(port.number()));
    drop(server);
    assert_eq!(page.close_code(), 1001);
    assert!(!port.is_open());
}

#[test]
fn the_host_receives_the_events_until_the_close() {
    let (server, page) = linked(config());
    let events = Background::start(&server, |server| {
        Vec::from_iter(std::iter::from_fn(|| server.next_event()))
    });
    let stranger = Socket::open(server.local_addr().port());
    stranger.send_token(OTHER_TOKEN);
    stranger.assert_refused();
    page.close(Some(1000));
    eventually("the page is gone", || !server.is_connected());
    server.close();

    let events = events.finish();
    let kinds = Vec::from_iter(
        events
            .iter()
            .map(Event::kind)
            .filter(|kind| *kind != EventKind::PortTaken),
    );
    assert_eq!(
        kinds,
        [
            EventKind::Listening,
            EventKind::PageConnected,
            EventKind::Refused,
            EventKind::PageLeft
        ]
    );
    assert!(!format!("{events:?}").contains("token-"));
}

#[test]
fn share_joins_the_holder_and_takes_over_when_it_closes() {
    let port = Port::free();
    let holder = share(&port, config());
    let peer = share(&port, config().reload_grace(PATIENCE));
    let page = Page::stock(port.number());
    peer.wait_for_page(PATIENCE).unwrap();
    assert_eq!(
        (holder.port_state(), peer.port_state()),
        (PortState::Holding, PortState::Joined)
    );
    assert_eq!(peer.local_addr(), holder.local_addr());
    assert_reaches(&peer, &page);

    let (sent, _) = begin(&peer, &page);
    holder.close();
    assert_fails(sent.finish(), ErrorKind::Disconnected, true);
    eventually("the peer holds the port", || {
        peer.port_state() == PortState::Holding
    });
    assert_reaches(&peer, &Page::stock(port.number()));
}

#[test]
fn a_peer_that_has_closed_does_not_take_the_port() {
    let port = Port::free();
    let (holder, _page) = linked(config().port(port.number()));
    let (closed, living) = (share(&port, config()), share(&port, config()));
    closed.wait_for_page(PATIENCE).unwrap();
    closed.close();
    holder.close();
    eventually("the other peer holds the port", || {
        living.port_state() == PortState::Holding
    });
    assert_eq!(closed.port_state(), PortState::Closed);
}

#[test]
fn share_reports_a_holder_that_it_cannot_join() {
    let port = Port::free();
    let _holder = share(&port, config().token(OTHER_TOKEN));
    let server = share(&port, config());
    assert_fails(server.call("status", "{}"), ErrorKind::PortTaken, false);
    assert!(matches!(server.port_state(), PortState::Blocked(_)));
}
