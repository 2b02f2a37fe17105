use super::*;

/// Asserts that the next message is an error with `code`, and with `id` or else no such key.
#[track_caller]
fn assert_error(relay: &mut Relay, code: i32, id: Option<u64>) -> String {
    let message = relay.message();
    assert_eq!(
        (&message["error"]["code"], message.get("id")),
        (&json!(code), id.map(Value::from).as_ref()),
        "{message}"
    );
    message["error"]["message"].as_str().unwrap().to_owned()
}

#[test]
fn bad_json_and_bad_utf8_get_a_parse_error_and_the_next_request_works() {
    let (mut relay, page) = linked(launch());
    let lines: [&[u8]; 9] = [
        b"hello",
        b"{",
        b"Content-Length: 52",
        br#"{"jsonrpc":"2.0","id":1,"method":"ping",}"#,
        br#"{"jsonrpc":"2.0","id":1,"method":"ping"} trailing"#,
        br#"{"jsonrpc":"2.0","id":01,"method":"ping"}"#,
        b"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\",\"x\":\"\xff\"}",
        b"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\",\"x\":\"\x01\"}",
        b"\0",
    ];
    for line in lines {
        relay.write([line, b"\n"].concat());
        assert_error(&mut relay, -32700, None);
        relay.assert_in_step(&page);
    }
}

#[test]
fn a_bad_envelope_is_an_invalid_request() {
    let mut relay = launch().start();
    let cases = [
        ("42", None),
        ("null", None),
        (r#""ping""#, None),
        (r#"{"id":1,"method":"ping"}"#, Some(1)),
        (r#"{"jsonrpc":"1.0","id":2,"method":"ping"}"#, Some(2)),
        (r#"{"jsonrpc":"2.0","id":3}"#, Some(3)),
        (r#"{"jsonrpc":"2.0","id":4,"method":7}"#, Some(4)),
        (r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, None),
        (r#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#, None),
        (r#"{"jsonrpc":"2.0","id":true,"method":"ping"}"#, None),
        (r#"{"jsonrpc":"2.0","id":{},"method":"ping"}"#, None),
    ];
    for (line, id) in cases {
        relay.send(line);
        assert_error(&mut relay, -32600, id);
    }
    relay.assert_quiet();
}

#[test]
fn unknown_methods_and_tools_and_malformed_params_have_their_codes() {
    let (mut relay, page) = linked(launch());
    for method in ["resources/list", "prompts/list", "", r#"a\"b\ud83d"#] {
        assert_eq!(
            relay.request(method, "{}")["error"]["code"],
            -32601,
            "{method}"
        );
    }
    let params = [
        r#"{"name":"wu_nothing"}"#,
        r#"{"name":"status"}"#,
        r#"{"name":"wu_\"\ud83d"}"#,
        r#"{"name":7}"#,
        "{}",
        "null",
        r#"["wu_status",{}]"#,
        r#"{"name":"wu_status","arguments":[]}"#,
        r#"{"name":"wu_status","arguments":7}"#,
    ];
    for params in params {
        assert_eq!(
            relay.request("tools/call", params)["error"]["code"],
            -32602,
            "{params}"
        );
    }
    assert_mentions(
        &relay
            .request("tools/call", json!({"name": "wu_nothing"}))
            .to_string(),
        &["wu_nothing"],
    );
    relay.assert_in_step(&page);
}

#[test]
fn a_huge_name_is_not_echoed_into_a_line_that_clients_hang_up_on() {
    let mut relay = launch().start();
    let huge = "x".repeat(11 << 20);
    assert_eq!(relay.request(&huge, "{}")["error"]["code"], -32601);
    assert_eq!(
        relay.request("tools/call", format!(r#"{{"name":"{huge}"}}"#))["error"]["code"],
        -32602
    );
    relay.send(format!(
        r#"{{"jsonrpc":"2.0","id":"{huge}","method":"ping"}}"#
    ));
    assert_error(&mut relay, -32600, None);
}

#[test]
fn a_huge_line_gets_one_error_and_is_not_kept() {
    let (mut relay, page) = linked(launch());
    for _ in 0..100 + BINARY.host_megabytes() {
        relay.write(vec![b'x'; 1 << 20]);
    }
    relay.send(r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#);
    let message = relay.message();
    assert!(
        message["error"].is_object() && message.get("id").is_none(),
        "{message}"
    );
    relay.assert_in_step(&page);
    #[cfg(target_os = "linux")]
    assert!(
        relay.peak_megabytes() < 80 + BINARY.host_megabytes(),
        "{} MB",
        relay.peak_megabytes()
    );
}

#[test]
fn nesting_is_carried_up_to_a_limit_and_an_error_beyond_it() {
    let (mut relay, page) = linked(launch());
    let arguments = |depth| format!(r#"{{"path":"a","value":{}}}"#, nested(depth));
    relay.begin("wu_set_state", arguments(500));
    assert!(page.text().contains(&nested(500)));

    for depth in [513, 1_000_000] {
        relay.begin("wu_set_state", arguments(depth));
        assert_mentions(&relay.message()["error"].to_string(), &["512"]);
    }
    relay.send("[".repeat(1_000_000));
    assert!(relay.message()["error"].is_object());
    relay.assert_in_step(&page);
}

#[test]
fn lines_may_be_split_joined_padded_and_end_in_crlf() {
    let mut relay = launch().spawn();
    let ping = |id: &str| {
        format!(r#" {{ "method" : "p\u0069ng", "\u0069d" : "{id}", "jsonrpc" : "2.0" }} "#)
    };
    relay.write(format!(
        "\u{feff}{}\r\n\r\n\n  \n{}\n",
        ping("first"),
        ping("second")
    ));
    for byte in (ping("é😀") + "\n").bytes() {
        relay.write([byte]);
    }
    for id in ["first", "second", "é😀"] {
        assert_eq!(
            relay.message(),
            json!({"jsonrpc": "2.0", "id": id, "result": {}})
        );
    }
    relay.write(ping("unended"));
    relay.end_input();
    assert_eq!(relay.message()["id"], "unended");
}
