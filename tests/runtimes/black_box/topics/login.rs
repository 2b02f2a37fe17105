use std::collections::HashSet;

use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use super::*;

/// This ties the page's proofs to the vectors, and each v2 login then ties the relay's to the page's.
#[test]
fn the_proofs_that_the_relay_accepts_and_gives_are_those_of_the_vectors() {
    let vectors = [
        (
            "page",
            "client",
            "cb827d83fbe2a173720f8bd3149dec6275428611ee0da1119198ce23e1c0c159",
        ),
        (
            "page",
            "relay",
            "80921d02aca9269cda5ff0f4ffc3073b9746a8eaa9016d762f0abc790c3a0d3c",
        ),
        (
            "peer",
            "client",
            "b1ef102c757ac46b7ff33994b6950afdedce6597629147657e18e1c3420778a0",
        ),
        (
            "peer",
            "relay",
            "8cd9cd0723124eefe9a313afb8c92d7e9b4c6668a908b1fb2a3b77af77b175bd",
        ),
    ];
    for (role, who, expected) in vectors {
        assert_eq!(proof(TOKEN, who, role, NONCE, &"22".repeat(32)), expected);
    }
    let relay = launch().start();
    for (role, origin) in [("page", ORIGIN), ("peer", "wu-mcp://peer")] {
        let socket = Socket::open_from(relay.port.number(), origin).unwrap();
        let nonce = socket.challenge();
        socket.send(
            json!({"type": "auth_proof", "proof": proof(TOKEN, "client", role, NONCE, &nonce), "features": ["peer/1"]}),
        );
        assert_eq!(
            socket.assert_admitted()["proof"],
            proof(TOKEN, "relay", role, NONCE, &nonce)
        );
    }
}

#[test]
fn a_stock_page_logs_in_with_the_token() {
    let mut relay = launch().start();
    let port = relay.port.number();
    let status = |connected| json!({"puerto": port, "host": "127.0.0.1", "requiere_token": true, "app_conectada": connected});
    let socket = Socket::open(port);
    assert_eq!(relay.call("wu_conexion", "{}").json(), status(false));
    socket.send(json!({"type": "auth", "token": TOKEN, "unknown": [1]}));
    assert_eq!(
        socket.frame(),
        json!({"type": "auth_result", "success": true})
    );
    assert_eq!(relay.call("wu_conexion", "{}").json(), status(true));
    relay.assert_in_step(&Page::unannounced(socket));
}

#[test]
fn a_v2_page_learns_its_id_and_the_payload_limit() {
    for (setting, limit) in [("", 1_048_576), ("4096", 4096)] {
        let relay = launch().env("WU_MCP_MAX_PAYLOAD", setting).start();
        let result =
            Socket::open(relay.port.number()).log_in("my-tab_1", &["cancel", "from-the-future"]);
        assert_eq!(
            (&result["pageId"], &result["maxPayload"]),
            (&json!("my-tab_1"), &json!(limit))
        );
    }
}

#[test]
fn each_challenge_is_a_fresh_nonce_also_across_processes() {
    let mut nonces = HashSet::new();
    for relay in [launch().start(), launch().start()] {
        for _ in 0..10 {
            let nonce = Socket::open(relay.port.number()).challenge();
            assert!(
                nonce.len() == 64
                    && nonce
                        .bytes()
                        .all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
            );
            assert!(nonces.insert(nonce));
        }
    }
}

#[test]
fn a_wrong_token_is_refused_in_both_logins() {
    let mut relay = launch().start();
    let port = relay.port.number();
    for token in [
        OTHER_TOKEN,
        "",
        &TOKEN[1..],
        &format!("{TOKEN} "),
        &TOKEN.to_uppercase(),
    ] {
        let (v1, v2) = (Socket::open(port), Socket::open(port));
        v1.send_token(token);
        v2.prove(token, "tab", &[]);
        assert_mentions(&v1.assert_refused(), &["token"]);
        assert_mentions(&v2.assert_refused(), &["token"]);
    }
    assert!(!relay.is_connected());
    relay.assert_in_step(&Page::stock(port));
}

#[test]
fn a_refused_socket_gets_no_second_try() {
    let mut relay = launch().start();
    let socket = Socket::open(relay.port.number());
    socket.send_token(OTHER_TOKEN);
    socket.send_token(TOKEN);
    socket.assert_refused();
    assert!(!relay.is_connected());
}

#[test]
fn a_replayed_reflected_or_misdirected_proof_is_refused() {
    let mut relay = launch().start();
    let port = relay.port.number();
    let first = Socket::open(port);
    let recorded = proof(TOKEN, "client", "page", NONCE, &first.challenge());
    first.send(json!({"type": "auth_proof", "proof": recorded}));
    let relays_own = first.assert_admitted()["proof"]
        .as_str()
        .unwrap()
        .to_owned();
    first.close(Some(1000));

    let forgeries: [&dyn Fn(&str) -> String; 5] = [
        &|_| recorded.clone(),
        &|_| relays_own.clone(),
        &|nonce| proof(TOKEN, "relay", "page", NONCE, nonce),
        &|nonce| proof(TOKEN, "client", "peer", NONCE, nonce),
        &|nonce| proof(TOKEN, "client", "page", nonce, NONCE),
    ];
    for forge in forgeries {
        let socket = Socket::open(port);
        socket.send(json!({"type": "auth_proof", "proof": forge(&socket.challenge())}));
        socket.assert_refused();
    }
    relay.assert_in_step(&Page::open(port, "tab"));
}

#[test]
fn a_malformed_login_is_closed_with_4400() {
    let mut relay = launch().start();
    let hello = |version: Value, nonce: Value| {
        json!({"type": "auth_hello", "version": version, "nonce": nonce}).to_string()
    };
    let first_frames = [
        "not json".to_owned(),
        String::new(),
        "null".to_owned(),
        "{}".to_owned(),
        json!(["auth", TOKEN]).to_string(),
        json!({"type": "auth_proof", "proof": NONCE}).to_string(),
        json!({"id": "1", "result": 1}).to_string(),
        nested(300),
        hello(json!(3), json!(NONCE)),
        hello(json!(2), json!("11")),
        hello(json!(2), json!("AB".repeat(32))),
        hello(json!(2), json!("zz".repeat(32))),
    ];
    for frame in first_frames {
        let socket = Socket::open(relay.port.number());
        socket.send(&frame);
        assert_eq!(socket.text_or_close(), Err(4400), "{frame}");
    }
    for out_of_order in [
        hello(json!(2), json!(NONCE)),
        json!({"type": "auth", "token": TOKEN}).to_string(),
    ] {
        let socket = Socket::open(relay.port.number());
        socket.challenge();
        socket.send(out_of_order);
        assert_eq!(socket.close_code(), 4400);
    }
    assert!(!relay.is_connected());
}

#[test]
fn a_login_with_no_real_credentials_admits_nobody() {
    let mut relay = launch().start();
    for empty in [json!(null), json!(true), json!(""), json!([]), json!(0)] {
        let (v1, v2) = (
            Socket::open(relay.port.number()),
            Socket::open(relay.port.number()),
        );
        v1.send(json!({"type": "auth", "token": empty}));
        v2.challenge();
        v2.send(json!({"type": "auth_proof", "proof": empty}));
        for socket in [v1, v2] {
            let code = socket
                .text_or_close()
                .err()
                .unwrap_or_else(|| socket.close_code());
            assert!([4400, 4401].contains(&code), "{code}");
        }
    }
    assert!(!relay.is_connected());
}

#[test]
fn a_binary_frame_before_the_login_is_closed_with_1003() {
    let relay = launch().start();
    let socket = Socket::open(relay.port.number());
    socket.send_frame(Frame::message(
        json!({"type": "auth", "token": TOKEN}).to_string(),
        OpCode::Data(Data::Binary),
        true,
    ));
    assert_eq!(socket.close_code(), 1003);
}

#[test]
fn an_unknown_first_frame_is_logged_by_its_type_and_keys_alone() {
    let relay = launch().env("WU_MCP_LOG", "info").start();
    Socket::open(relay.port.number())
        .send(json!({"type": "wu4_hello", "clientNonce": "private-value"}));
    eventually("the frame is logged", || relay.log().contains("wu4_hello"));
    assert_mentions(&relay.log(), &["clientNonce"]);
    assert!(!relay.log().contains("private-value"));
}

#[test]
fn a_socket_that_has_not_logged_in_gets_no_command_and_answers_none() {
    let mut relay = launch().start();
    let (silent, half_way) = (
        Socket::open(relay.port.number()),
        Socket::open(relay.port.number()),
    );
    half_way.challenge();
    relay.call("wu_status", "{}").assert_error(&[]);

    let page = Page::stock(relay.port.number());
    let (id, command) = relay.begin_at(&page, "wu_status", "{}");
    for stranger in [silent, half_way] {
        stranger.send(json!({"id": command.id, "result": "forged"}));
        assert_eq!(stranger.close_code(), 4400);
    }
    page.reply(&command, json!("real"));
    assert_eq!(relay.answer(id).json(), "real");
}

#[test]
fn a_second_page_never_displaces_the_first() {
    let (mut relay, page) = linked_v2(launch());
    let port = relay.port.number();
    let (stock, other, duplicate) = (Socket::open(port), Socket::open(port), Socket::open(port));
    stock.send_token(TOKEN);
    other.prove(TOKEN, "other", ALL_FEATURES);
    duplicate.prove(TOKEN, &page.id, ALL_FEATURES);
    for socket in [stock, other, duplicate] {
        assert_eq!(socket.close_code(), 4409);
    }
    relay.assert_in_step(&page);

    page.close(Some(1000));
    relay.assert_in_step(&Page::stock(port));
}

#[test]
fn a_peer_needs_the_v2_login_in_its_own_role() {
    let mut relay = launch().start();
    let open = || Socket::open_from(relay.port.number(), "wu-mcp://peer").unwrap();
    let as_page = open();
    as_page.prove(TOKEN, "tab", &[]);
    as_page.assert_refused();
    let with_v1 = open();
    with_v1.send_token(TOKEN);
    assert_eq!(with_v1.close_code(), 4400);
    assert!(!relay.is_connected());
}

#[test]
fn a_peer_that_speaks_only_another_version_is_closed_with_4400() {
    let relay = launch().start();
    let peer = Socket::open_from(relay.port.number(), "wu-mcp://peer").unwrap();
    let proof = proof(TOKEN, "client", "peer", NONCE, &peer.challenge());
    peer.send(json!({"type": "auth_proof", "proof": proof, "features": ["peer/999"]}));
    assert_eq!(peer.close_code(), 4400);
}
