use super::*;

/// A call that the page answers with a frame that has `fields` after its id.
fn answer_to(relay: &mut Relay, page: &Page, tool: &str, fields: &str) -> Answer {
    let (id, command) = relay.begin_at(page, tool, "{}");
    page.send(format!(r#"{{"id":"{}"{fields}}}"#, command.id));
    relay.answer(id)
}

#[test]
fn each_kind_of_result_of_a_stock_page_comes_back_as_it_was_sent() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let results = [
                r##"{"connected":true,"apps":[{"name":"menu","mounted":false,"container":"#menu"}],"storeKeys":[]}"##,
                r#"[{"name":"menu","mounted":false}]"#,
                r#"{"actions":[{"name":"halve","parameters":{"type":"object","properties":{},"required":[]}}],"count":1}"#,
                r#"{"action":"halve","success":true,"result":{"half":4}}"#,
                r#"{"action":"halve","success":false,"reason":"Invalid params: 'n' is required"}"#,
                r#"{"action":"audit","success":true,"result":{"error":"only data"}}"#,
                r#"{"action":"quiet","success":true}"#,
                r#"{"path":"not.there"}"#,
                r#"{"path":"theme","value":null,"updated":true}"#,
                r#"{"clicked":"a#home","rect":{"x":8,"width":31.109375}}"#,
                r#"{"messages":[{"level":"warn","message":"odd {\"b\":\"\\\"}","timestamp":1800000000123}]}"#,
                r#"{"snapshot":"<body>\n  <h2> \"Menu\"\n"}"#,
                r#"[{"error":"in an array"}]"#,
                r#"{"note":"\"error\":\"in a string\""}"#,
                r#"{"z":1,"a":2,"z":3,"big":123456789012345678901234567890,"huge":1e400,"exact":0.10,"zero":-0}"#,
                r#"{"$serde_json::private::RawValue":"x"}"#,
                "\"é😀\u{2028}\u{7f}\\u0000\\/\"",
                "null",
                "false",
                "0",
                r#""""#,
                "{}",
                "[]",
            ];
            for result in results {
                assert_eq!(relay.relay_result(&page, result).ok(), result);
            }
        },
    );
}

#[test]
fn an_emoji_cut_in_half_breaks_no_client() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            for result in [
                r#"{"snapshot":"<p> \"abc\ud83d\"\n"}"#,
                r#"{"\udc00":"\ud83d\ude00"}"#,
            ] {
                assert_eq!(relay.relay_result(&page, result).ok(), result);
            }
            answer_to(
                relay,
                &page,
                "wu_status",
                r#","error":"no such text: abc\ud83d""#,
            )
            .assert_error(&["no such text: abc"]);
            answer_to(
                relay,
                &page,
                "wu_status",
                r#","result":{"error":"abc\ud83d"}"#,
            )
            .assert_error(&["abc"]);
            assert_eq!(
                answer_to(relay, &page, "wu_status", r#","\ud83d":0,"result":1"#).ok(),
                "1"
            );
        },
    );
}

#[test]
fn a_result_may_have_any_depth() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let result = nested(400_000);
            assert!(relay.relay_result(&page, &result).ok() == result);
        },
    );
}

#[test]
fn a_result_with_line_ends_between_its_tokens_stays_on_one_line() {
    let (mut relay, page) = linked(launch());
    assert_eq!(
        relay
            .relay_result(&page, " {\r\n\t\"a\" : [ 1,\n2 ]\n}\n")
            .json(),
        json!({"a": [1, 2]})
    );
}

#[test]
fn the_fields_of_a_reply_may_come_in_any_order() {
    let (mut relay, page) = linked(launch());
    let (id, command) = relay.begin_at(&page, "wu_status", "{}");
    page.send(format!(
        r#"{{"result":{{"id":"other"}},"extra":[],"id":"{}"}}"#,
        command.id
    ));
    assert_eq!(relay.answer(id).json(), json!({"id": "other"}));
}

#[test]
fn a_reply_with_no_result_gives_null() {
    let (mut relay, page) = linked(launch());
    assert_eq!(answer_to(&mut relay, &page, "wu_status", "").ok(), "null");
}

#[test]
fn an_error_of_the_reply_or_of_the_result_itself_sets_is_error() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let mut answer = |fields| answer_to(relay, &page, "wu_status", fields);
            answer(r#","error":"'>>' is not a \"valid\" selector.""#)
                .assert_error(&["is not a", "valid"]);
            answer(r#","error":{"message":"as an object"}"#).assert_error(&["as an object"]);
            answer(r#","result":{"a":[{}],"\u0065rror":{"code":7}}"#).assert_error(&["code"]);
            let denied = answer(r#","result":{"error":"Permission denied: readDOM"}"#);
            assert!(denied.is_error);
            assert_eq!(denied.text, r#"{"error":"Permission denied: readDOM"}"#);

            assert_eq!(answer(r#","result":1,"error":null"#).ok(), "1");
            assert_eq!(
                answer(r#","result":{"error":null}"#).ok(),
                r#"{"error":null}"#
            );
        },
    );
}

#[test]
fn a_screenshot_becomes_an_image_block() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let fields = r#","result":{"width":2,"height":1,"format":"png","base64":"iVBORw0KGgo+/A==","sizeKB":1}"#;
            let answer = answer_to(relay, &page, "wu_screenshot", fields);
            assert_eq!(
                answer.ok(),
                r#"{"width":2,"height":1,"format":"png","sizeKB":1}"#
            );
            assert_eq!(
                answer.result["content"][1],
                json!({"type": "image", "data": "iVBORw0KGgo+/A==", "mimeType": "image/png"})
            );

            let other_tool = answer_to(relay, &page, "wu_get_state", fields);
            assert_mentions(other_tool.ok(), &["iVBOR"]);
            assert!(other_tool.result["content"].get(1).is_none());
        },
    );
}

#[test]
fn what_is_not_bare_base64_makes_no_broken_image_block() {
    let (mut relay, page) = linked(launch());
    for base64 in [
        "7",
        "null",
        r#""""#,
        r#""a\"b\ud83d""#,
        r#""data:image/png;base64,AAAA""#,
    ] {
        let answer = answer_to(
            &mut relay,
            &page,
            "wu_screenshot",
            &format!(r#","result":{{"base64":{base64}}}"#),
        );
        assert!(
            answer.result["content"]
                .get(1)
                .is_none_or(|image| image["data"] == "AAAA"),
            "{answer:?}"
        );
    }
}

#[test]
fn an_answer_too_long_for_a_line_becomes_an_error() {
    let (mut relay, page) = linked(launch().large_payloads());
    assert_eq!(
        relay.relay_result(&page, string_of(10_400_000)).ok().len(),
        10_400_000
    );
    relay
        .relay_result(&page, string_of(10 << 20))
        .assert_error(&["large"]);
    // This one is over the limit only once it is escaped.
    relay
        .relay_result(&page, json!("\"".repeat(3 << 20)))
        .assert_error(&["large"]);
    assert!(
        answer_to(
            &mut relay,
            &page,
            "wu_status",
            &format!(r#","error":{}"#, string_of(11 << 20))
        )
        .is_error
    );
    let image = format!(r#","result":{{"base64":{}}}"#, string_of((11 << 20) + 2));
    answer_to(&mut relay, &page, "wu_screenshot", &image).assert_error(&["large"]);
    relay.assert_in_step(&page);
}
