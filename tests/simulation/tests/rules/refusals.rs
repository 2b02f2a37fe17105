//! What a stranger on the port is told, and what a relay says of a port that it cannot share.

use serde_json::json;
use wu_mcp_core::{Config, ConfigBuilder, EventKind, LogLevel, Upgrade};
use wu_mcp_simulation::{Scene, config};

#[test]
fn a_request_that_is_no_upgrade_gets_a_whole_response() {
    let mut scene = Scene::new(config());
    let upgrade = "GET / HTTP/1.1\r\nUpgrade: websocket\r\n";
    let padded = |size: usize| {
        format!(
            "{upgrade}A: {}\r\n\r\n",
            "a".repeat(size - upgrade.len() - 7)
        )
    };
    for (head, status) in [
        ("GET / HTTP/1.1\r\n\r\n".to_owned(), 426),
        (upgrade.replace("GET", "POST") + "\r\n", 426),
        (padded(60 << 10), 403),
        (padded((60 << 10) + 1), 431),
        (format!("{upgrade}{}\r\n", "A: b\r\n".repeat(100)), 431),
    ] {
        let request = Upgrade::parse(head.as_bytes()).unwrap();
        let refusal = scene.net.with(scene.process, |relay, now| {
            let socket = relay.handle_accept(now, [127, 0, 0, 1].into());
            relay.handle_upgrade(now, socket, &request).unwrap_err()
        });
        let response = refusal.to_http();
        let (headers, body) = response.split_once("\r\n\r\n").unwrap();
        assert_eq!((refusal.status(), body), (status, &*format!("{refusal}\n")));
        assert!(headers.starts_with(&format!("HTTP/1.1 {status} ")) && body.len() > 20);
        assert!(headers.ends_with(&format!("Content-Length: {}", body.len())));
        assert_eq!(headers.contains("Sec-WebSocket-Version: 13"), status == 426);
    }
}

#[test]
fn a_stranger_may_send_only_so_much_before_its_login() {
    let mut scene = Scene::new(config());
    let socket = scene.net.with(scene.process, |relay, now| {
        let socket = relay.handle_accept(now, [127, 0, 0, 1].into());
        relay.handle_traffic(now, socket, 128 << 10);
        assert!(relay.poll_frame(socket).is_none());
        relay.handle_traffic(now, socket, 1);
        socket
    });
    let last = scene
        .net
        .with(scene.process, |relay, _| relay.poll_frame(socket));
    assert!(matches!(
        last,
        Some(wu_mcp_core::Outgoing::Close { code: 1009, .. })
    ));
}

#[test]
fn a_port_that_cannot_be_shared_gives_its_cause() {
    let cases: [(ConfigBuilder, &str); 3] = [
        (
            config().token("another-token-0123456789"),
            "a relay with another token",
        ),
        (Config::builder().insecure(true), "only with a token"),
        (config().host("192.0.2.1"), "only over loopback"),
    ];
    for (second, words) in cases {
        let mut scene = Scene::as_peer(config(), second);
        scene.call(1, "wu_status", json!({}));
        assert!(scene.answer().unwrap_err().contains(words), "{words}");
    }
}

#[test]
fn a_squatter_on_the_twin_address_is_an_error_in_the_log() {
    let mut scene = Scene::new(config());
    scene
        .net
        .with(scene.process, |relay, now| relay.handle_twin_taken(now));
    let event = scene.net.events.pop().unwrap();
    assert_eq!(
        (event.kind(), event.level()),
        (EventKind::PortTaken, LogLevel::Error)
    );
    assert!(
        event
            .to_string()
            .contains("Have pages dial ws://127.0.0.1:19100,")
    );
}

#[test]
fn a_relay_is_finished_once_it_has_shut_down_and_its_sockets_are_gone() {
    let mut scene = Scene::new(config());
    let is_finished = |scene: &mut Scene| {
        scene
            .net
            .with(scene.process, |relay, _| relay.is_finished())
    };
    assert!(!is_finished(&mut scene));
    let page = scene.page("a");
    scene.net.shut_down(scene.process);
    assert!(!is_finished(&mut scene));
    scene.net.hang_up(page);
    assert!(is_finished(&mut scene));
}
