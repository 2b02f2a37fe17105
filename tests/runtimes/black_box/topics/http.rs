use std::io::{Read, Write};
use std::net::TcpStream;

use super::*;

#[test]
fn by_default_only_loopback_origins_get_in() {
    let relay = launch().start();
    let port = relay.port.number();
    for origin in [
        "http://localhost",
        "https://localhost:8443",
        "http://127.0.0.1:3000",
        "http://[::1]:5173",
        "https://[::1]",
    ] {
        assert!(Socket::open_from(port, origin).is_ok(), "{origin}");
    }
    for origin in [
        "https://example.com",
        "null",
        "",
        "file://",
        "ws://localhost",
        "chrome-extension://localhost",
        "http://localhost.example.com",
        "http://app.localhost",
        "http://127.0.0.1.example.com",
        "http://127.0.0.2",
        "http://localhost@example.com",
        "http://localhost:80@example.com",
        "http://example.com/localhost",
        "http://localhost:5173, http://example.com",
        "http://[::1].example.com",
        "http://0.0.0.0",
    ] {
        assert_eq!(Socket::open_from(port, origin).err(), Some(403), "{origin}");
    }
}

#[test]
fn a_missing_or_repeated_origin_gets_403_and_the_page_still_connects() {
    let mut relay = launch().start();
    let port = relay.port.number();
    for origins in [
        &[][..],
        &[ORIGIN, ORIGIN],
        &[ORIGIN, "https://example.com"],
        &["https://example.com", ORIGIN],
    ] {
        assert_eq!(
            Socket::upgrade("127.0.0.1", port, &upgrade_request("/", origins)).err(),
            Some(403),
            "{origins:?}"
        );
    }
    relay.assert_in_step(&Page::stock(port));
}

#[test]
fn a_list_of_origins_replaces_the_default() {
    let mut relay = launch()
        .env("WU_MCP_ORIGINS", "https://app.example.com")
        .start();
    let port = relay.port.number();
    for origin in [
        ORIGIN,
        "http://app.example.com",
        "https://app.example.com:444",
        "https://app.example.com.test",
        "https://example.com",
    ] {
        assert_eq!(Socket::open_from(port, origin).err(), Some(403), "{origin}");
    }
    relay.assert_reaches(&Page::stock_on(
        Socket::open_from(port, "https://app.example.com").unwrap(),
        TOKEN,
    ));
}

#[test]
fn an_upgrade_works_on_any_path_in_lower_case_and_with_many_cookies() {
    let relay = launch().start();
    // Cookies are not bound to a port, so a developer's browser sends those of every app on localhost.
    let cookies = format!(
        "Cookie: {}\r\nhost:",
        "session=0123456789abcdef; ".repeat(600)
    );
    let request = upgrade_request("/any/path?x=1", &[ORIGIN])
        .replace("Host:", &cookies)
        .replace("Origin", "origin")
        .replace("Upgrade", "upgrade");
    Page::stock_on(
        Socket::upgrade("127.0.0.1", relay.port.number(), &request).unwrap(),
        TOKEN,
    );
}

#[test]
fn a_plain_get_is_told_what_the_port_is() {
    let relay = launch().start();
    let response = http(
        relay.port.number(),
        "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
    );
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    assert!(head.starts_with("HTTP/1.1 426"), "{head}");
    assert_mentions(
        head,
        &[
            "upgrade: websocket",
            &format!("content-length: {}", body.len()),
        ],
    );
    assert_mentions(body, &["wu-mcp", "WebSocket"]);
    assert!(body.len() < 600);
}

#[test]
fn a_faulty_upgrade_is_told_what_is_wrong() {
    let mut relay = launch().start();
    let (port, upgrade) = (relay.port.number(), upgrade_request("/", &[ORIGIN]));
    let (version, malformed) = (["426", "sec-websocket-version: 13\r\n"], ["400", "key"]);
    for (right, wrong, words) in [
        ("Version: 13", "Version: 8", version),
        ("Sec-WebSocket-Version", "X", version),
        ("Sec-WebSocket-Key", "X", malformed),
        ("Key: dGhl", "Key: ", malformed),
        ("keep-alive, Upgrade", "keep-alive", malformed),
        ("HTTP/1.1", "HTTP/1.0", malformed),
        ("\r\n\r\n", "\r\n\r\nearly", malformed),
    ] {
        assert_mentions(&http(port, upgrade.replace(right, wrong)), &words);
    }
    relay.assert_in_step(&Page::stock(port));
}

#[test]
fn what_is_no_upgrade_is_hung_up_on() {
    let mut relay = launch().start();
    let port = relay.port.number();
    let upgrade = upgrade_request("/", &[ORIGIN]);
    let requests = [
        b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03".to_vec(),
        upgrade.replace("GET", "POST").into(),
        format!("GET / HTTP/1.1\r\nX: {}", "x".repeat(1 << 20)).into(),
        format!("GET / HTTP/1.1\r\n{}\r\n", "X: y\r\n".repeat(5000)).into(),
    ];
    for request in requests {
        let response = http(port, request);
        assert!(
            response.is_empty() || response.starts_with("HTTP/1.1 4"),
            "{response}"
        );
    }
    relay.assert_in_step(&Page::stock(port));
}

#[test]
fn a_socket_that_never_logs_in_is_closed_with_4408() {
    let relay = launch().env("WU_MCP_AUTH_TIMEOUT", "2000").start();
    let (silent, half_way) = (
        Socket::open(relay.port.number()),
        Socket::open(relay.port.number()),
    );
    half_way.challenge();
    assert_eq!((silent.close_code(), half_way.close_code()), (4408, 4408));
}

#[test]
fn the_time_to_log_in_counts_from_the_accept_however_the_upgrade_dribbles() {
    let relay = launch().env("WU_MCP_AUTH_TIMEOUT", "200").start();
    let connect = || TcpStream::connect(("127.0.0.1", relay.port.number())).unwrap();
    let (mut silent, mut dribbling) = (connect(), connect());
    dribbling.write_all(b"GET /").unwrap();
    eventually("the dribbling socket is cut", || {
        dribbling.write_all(b"x").is_err()
    });
    silent.set_read_timeout(Some(PATIENCE)).unwrap();
    silent.read_to_end(&mut Vec::new()).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn silent_sockets_that_were_cut_leave_no_thread() {
    let relay = launch().env("WU_MCP_AUTH_TIMEOUT", "200").start();
    let threads = relay.count("task");
    let connect = |_| TcpStream::connect(("127.0.0.1", relay.port.number())).unwrap();
    let silent: Vec<_> = (0..100).map(connect).collect();
    for mut stream in &silent {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
    // A few may have been starting when they were counted.
    eventually("the threads end", || relay.count("task") <= threads + 5);
}

#[test]
fn three_hundred_idle_sockets_neither_keep_the_page_out_nor_push_it_out() {
    let mut relay = launch().start();
    let port = relay.port.number();
    let crowd = || {
        let bare: Vec<_> = (0..150)
            .map(|_| TcpStream::connect(("127.0.0.1", port)).unwrap())
            .collect();
        let upgraded: Vec<_> = (0..150).map(|_| Socket::open(port)).collect();
        for socket in &upgraded {
            // The head of a masked frame that declares 16 MB.
            socket.send_bytes(b"\x81\xff\0\0\0\0\0\xff\0\0mask");
        }
        (bare, upgraded)
    };
    let first_crowd = crowd();
    let page = Page::stock(port);
    relay.assert_in_step(&page);
    drop(first_crowd);
    let _second_crowd = crowd();
    relay.assert_in_step(&page);
    #[cfg(target_os = "linux")]
    {
        assert!(
            relay.peak_megabytes() < 64 + BINARY.host_megabytes(),
            "{} MB",
            relay.peak_megabytes()
        );
        eventually("most sockets are closed", || relay.count("fd") < 200);
    }
}

#[test]
fn a_relay_that_ran_out_of_files_accepts_again_once_some_are_free() {
    let program = BINARY.path();
    let mut relay = Launch::new("/bin/sh".as_ref())
        .args(&["-c", "ulimit -n 32; exec \"$0\"", program.to_str().unwrap()])
        .start();
    let port = relay.port.number();
    let page = Page::stock(port);
    let crowd: Vec<_> = (0..60)
        .map(|_| TcpStream::connect(("127.0.0.1", port)).unwrap())
        .collect();
    relay.assert_in_step(&page);
    drop(crowd);
    page.close(Some(1000));
    relay.assert_in_step(&Page::stock(port));
}
