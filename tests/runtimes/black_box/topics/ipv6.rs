use std::net::{TcpListener, TcpStream};

use super::*;

fn listen(port: u16) -> TcpListener {
    TcpListener::bind(("::1", port)).expect(
        "these tests need the IPv6 loopback address (Linux: sysctl net.ipv6.conf.lo.disable_ipv6=0)",
    )
}

fn await_listening(port: &Port) {
    listen(0);
    eventually("a relay listens on [::1]", || {
        TcpStream::connect(("::1", port.number())).is_ok()
    });
}

#[test]
fn the_default_host_is_also_reached_over_ipv6() {
    let mut relay = launch().start();
    await_listening(&relay.port);
    let socket = Socket::upgrade("::1", relay.port.number(), &upgrade_request("/", &[ORIGIN]));
    relay.assert_reaches(&Page::stock_on(socket.unwrap(), TOKEN));
}

#[test]
fn another_program_on_the_ipv6_port_brings_a_warning_and_no_failure() {
    let port = Port::free();
    let _squatter = listen(port.number());
    let (mut relay, page) = linked(launch().port(&port).env("WU_MCP_LOG", "info"));
    relay.assert_reaches(&page);
    eventually("the log warns", || relay.log().contains("[::1]"));
}

#[test]
fn the_new_holder_also_takes_the_ipv6_port() {
    let (mut holder, _page) = linked(launch());
    let _peer = join(&holder, launch());
    holder.kill();
    await_listening(&holder.port);
}
