//! What real hosts need.

use super::app_tools::{action, announce};
use super::*;

fn stateless_call(relay: &mut Relay, tool: &str, arguments: Value) -> u64 {
    relay.begin_request(
        "tools/call",
        stateless(json!({"name": tool, "arguments": arguments})),
    )
}

#[test]
fn a_new_relays_first_list_and_calls_wait_for_a_tab() {
    let mut relay = launch().agent().start();
    let list = relay.begin_request("tools/list", "{}");
    let call = relay.begin("wu_status", "{}");
    relay.assert_quiet();
    let page = Page::open(relay.port.number(), "tab");
    page.announce(json!([action("sum")]));
    page.reply(&page.command(), 1);
    let tools = relay.response(list)["result"]["tools"].take();
    assert!(names(tools.as_array().unwrap()).contains(&"app_sum"));
    assert_eq!(relay.answer(call).json(), 1);
}

#[test]
fn each_part_of_a_result_is_within_40_000_bytes_with_all_its_blocks() {
    let (mut relay, page) = linked(launch().agent());
    for text in ["订".repeat(40_000), "x".repeat(39_990), "😀".repeat(10_000)] {
        let (id, command) = relay.begin_at(&page, "wu_status", json!({"unknown": 1}));
        page.reply(&command, json!(text));
        let (mut part, mut whole) = (relay.answer(id), String::new());
        loop {
            let blocks = part.result["content"].as_array().unwrap().iter();
            let mut texts = blocks.map(|block| block["text"].as_str().unwrap());
            assert!(texts.clone().map(str::len).sum::<usize>() <= 40_000);
            whole += &part.text;
            let Some(more) = texts.find(|text| text.starts_with("{\"cursor")) else {
                break;
            };
            part = relay.call("wu_more", more.to_owned());
        }
        assert!(whole == format!("\"{text}\""));
    }
}

#[test]
fn a_stateless_list_has_every_pages_actions_whichever_is_chosen() {
    let (mut relay, first) = linked_v2(launch().agent());
    let paged = json!({"name": "turn", "parameters": {"properties": {"page": {"type": "string"}}}});
    announce(&mut relay, &first, json!([action("sum"), paged]));
    let second = Page::open(relay.port.number(), "other");
    announce(&mut relay, &second, json!([action("sum"), action("buy")]));
    let list = |relay: &mut Relay| {
        relay.request("tools/list", stateless(json!({})))["result"]["tools"].take()
    };
    let before = list(&mut relay);
    let listen = stateless(json!({"notifications": {"toolsListChanged": true}}));
    relay.begin_request("subscriptions/listen", listen);
    relay.notification("subscriptions/acknowledged");

    let id = stateless_call(&mut relay, "wu_pages", json!({"select": "tab"}));
    relay.answer(id).ok();
    assert!(list(&mut relay) == before);
    // The session of the handshake era is told, and the subscription is not.
    assert_eq!(relay.notification("tools/list_changed"), json!({}));
    relay.assert_quiet();
    let buy = before.as_array().unwrap().last().unwrap();
    assert!(buy["name"] == "app_buy" && buy["inputSchema"]["properties"]["page"].is_object());

    let id = stateless_call(&mut relay, "app_buy", json!({}));
    relay
        .answer(id)
        .assert_error(&["nothing ran", "`page`", "other"]);
    let id = stateless_call(&mut relay, "app_sum", json!({"page": "gone"}));
    relay.answer(id).assert_error(&["gone"]);
    stateless_call(&mut relay, "app_buy", json!({"page": "other", "n": 1}));
    assert_eq!(second.command().params["params"], json!({"n": 1}));
    stateless_call(&mut relay, "app_turn", json!({"page": "other"}));
    assert_eq!(first.command().params["params"], json!({"page": "other"}));
    relay.begin("app_sum", json!({"page": "3"}));
    assert_eq!(first.command().params["params"], json!({"page": "3"}));
}

#[test]
fn a_flood_of_progress_is_thinned_and_its_last_value_still_comes() {
    let (mut relay, page) = linked_v2(launch());
    relay.begin_request(
        "tools/call",
        json!({"name": "wu_status", "_meta": {"progressToken": 1}}),
    );
    let command = page.command();
    (1..=5000).for_each(|step| page.report_progress(&command, step));
    let reports = std::iter::repeat_with(|| relay.notification("progress"));
    assert!(
        reports
            .take_while(|report| report["progress"] != 5000)
            .count()
            < 500
    );
}

#[test]
fn a_page_whose_link_drops_is_waited_for() {
    directly_and_through_a_peer(Launch::agent, |relay, page| {
        relay.assert_reaches(&page);
        let _other = Page::open(relay.port.number(), "other");
        drop(page);
        eventually("the page is missed", || {
            !relay.call("wu_pages", "{}").text.contains(r#""id":"tab""#)
        });
        let id = relay.begin("wu_status", "{}");
        relay.assert_quiet();
        let page = Page::open(relay.port.number(), "tab");
        page.reply(&page.command(), 1);
        assert_eq!(relay.answer(id).json(), 1);
    });
}

#[test]
fn a_pages_mcp_content_comes_out_as_blocks_and_is_cut_like_any_text() {
    let (mut relay, page) = linked_v2(launch().agent().env("WU_MCP_RESULT_BUDGET", "100"));
    let picture = json!({"type": "image", "format": "image/gif", "base64": "AAAA"});
    let image = json!({"type": "image", "mimeType": "image/gif", "data": "AAAA"});
    let text = |text: &str| json!({"type": "text", "text": text});
    let damaged = json!({"type": "image", "format": "a", "base64": "\""});
    let answer = relay.relay_result(&page, json!({"$content": [text("a"), picture, damaged]}));
    assert_eq!(
        answer.result["content"],
        json!([text("a"), image, text(&damaged.to_string())])
    );

    let long = text(&"b".repeat(200));
    let answer = relay.relay_result(
        &page,
        json!({"$content": [text("a"), picture, long], "success": false}),
    );
    assert!(answer.is_error && answer.text.starts_with("a\nbb") && answer.text.len() == 100);
    assert_mentions(&answer.result["content"][1].to_string(), &["wu_more"]);
    assert_eq!(answer.result["content"].as_array().unwrap()[2..], [image]);
}
