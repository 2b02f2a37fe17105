use super::*;

/// Waits until the no-page error has `first`, and asserts that it has the rest and the URL to connect to.
#[track_caller]
fn assert_diagnosis(relay: &mut Relay, first: &str, rest: &[&str]) -> String {
    eventually(first, || {
        relay
            .call("wu_status", "{}")
            .text
            .to_lowercase()
            .contains(&first.to_lowercase())
    });
    let answer = relay.call("wu_status", "{}");
    answer.assert_error(&["ws://", &format!(":{}", relay.port.number())]);
    answer.assert_error(rest);
    assert!(!answer.text.contains("may have run"));
    answer.text
}

fn assert_each_cause_is_told_apart(relay: &mut Relay) {
    let port = relay.port.number();
    assert_diagnosis(relay, "tried", &["connect"]);

    assert!(Socket::open_from(port, "https://shop.example.com").is_err());
    assert_diagnosis(relay, "https://shop.example.com", &["WU_MCP_ORIGINS"]);

    Socket::open(port).send_token(OTHER_TOKEN);
    assert!(!assert_diagnosis(relay, "wrong token", &["WU_MCP_TOKEN"]).contains("WU_MCP_ORIGINS"));

    Socket::open(port).send(json!({"type": "wu4_hello"}));
    assert_diagnosis(relay, "underst", &["createBridge"]);

    Page::stock(port).close(Some(1000));
    assert!(!assert_diagnosis(relay, "left", &[]).contains("underst"));
}

#[test]
fn each_cause_of_no_page_is_told_apart() {
    assert_each_cause_is_told_apart(&mut launch().start());
}

#[test]
fn a_peer_tells_them_apart_too() {
    let holder = launch().start();
    assert_each_cause_is_told_apart(&mut launch().port(&holder.port).start());
}

#[test]
fn a_plain_get_is_not_taken_for_a_page() {
    let mut relay = launch().start();
    let before = relay.call("wu_status", "{}").text;
    http(
        relay.port.number(),
        "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
    );
    assert_eq!(relay.call("wu_status", "{}").text, before);
}

#[test]
fn a_stranger_cannot_write_to_the_model_or_the_log() {
    let mut relay = launch().start();
    let port = relay.port.number();
    let sentence = "any words at all";
    let assert_clean = |relay: &mut Relay| {
        let text = relay.call("wu_status", "{}").text;
        assert!(
            text.len() < 1000 && !text.contains(sentence) && !text.contains('\u{1b}'),
            "{text}"
        );
    };
    for origin in [
        format!("https://example.com/ {sentence}"),
        format!("https://{}.com", "a".repeat(4000)),
        sentence.to_owned(),
    ] {
        assert_eq!(Socket::open_from(port, &origin).err(), Some(403));
        assert_clean(&mut relay);
    }
    for frame in [
        json!({"type": sentence}),
        json!({"type": "x\n\u{1b}[2J", sentence: 1}),
        json!({"type": "t".repeat(900)}),
        json!({"type": "x", TOKEN: 1}),
        json!({"type": TOKEN}),
    ] {
        let socket = Socket::open(port);
        socket.send(frame);
        assert_eq!(socket.close_code(), 4400);
        assert_clean(&mut relay);
    }
    relay.end_input();
    relay.exit_status();
    for line in relay.finish_log().lines() {
        assert!(
            line.len() < 600 && !line.contains(sentence) && !line.contains('\u{1b}'),
            "{line}"
        );
    }
}
