use super::*;

fn cursor(answer: &Answer) -> Option<Value> {
    let note: Value =
        serde_json::from_str(answer.result["content"].get(1)?["text"].as_str().unwrap()).unwrap();
    assert_mentions(&note.to_string(), &["wu_more"]);
    Some(json!({"cursor": note["cursor"].as_str().unwrap()}))
}

/// The text of `first` and of each part that follows it.
fn parts(relay: &mut Relay, first: Answer) -> Vec<String> {
    std::iter::successors(Some(first), |answer| {
        Some(relay.call("wu_more", cursor(answer)?))
    })
    .map(|answer| answer.text)
    .collect()
}

fn with_budget(characters: usize) -> (Relay, Page) {
    linked(
        launch()
            .agent()
            .env("WU_MCP_RESULT_BUDGET", characters.to_string()),
    )
}

#[test]
fn a_900_kb_store_comes_in_parts_that_fit_and_join_into_the_whole() {
    directly_and_through_a_peer(Launch::agent, |relay, page| {
        let records = (0..20_000).map(|id| json!({"id": id, "name": "é😀 \"quoted\" \\ \n"}));
        let store = json!({"value": Value::from_iter(records)}).to_string();
        assert!(store.len() > 900_000);
        let first = relay.relay_result(&page, &store);
        first.ok();
        let parts = parts(relay, first);
        assert!(parts.iter().all(|part| part.chars().count() <= 40_000));
        assert!(parts.len() <= store.chars().count() / 35_000 + 1);
        assert!(parts.concat() == store);
        relay.assert_in_step(&page);
    });
}

#[test]
fn the_budget_counts_characters_and_not_bytes() {
    let (mut relay, page) = with_budget(2000);
    let result_of = |characters: usize| json!("é".repeat(characters - 2)).to_string();
    assert!(cursor(&relay.relay_result(&page, result_of(2000))).is_none());
    let first = relay.relay_result(&page, result_of(2001));
    assert_eq!(
        parts(&mut relay, first)
            .iter()
            .map(|part| part.chars().count())
            .collect::<Vec<_>>(),
        [2000, 1]
    );
}

#[test]
fn the_classic_profile_cuts_nothing() {
    let (mut relay, page) = linked(launch().env("WU_MCP_RESULT_BUDGET", "2000"));
    assert_eq!(
        relay.relay_result(&page, string_of(100_000)).ok().len(),
        100_000
    );
}

#[test]
fn two_results_are_held_side_by_side_and_need_no_page() {
    let (mut relay, page) = with_budget(2000);
    let results = ["a", "b"].map(|letter| json!(letter.repeat(7000)).to_string());
    let firsts = results
        .each_ref()
        .map(|result| relay.relay_result(&page, result));
    page.close(Some(1000));
    for (first, result) in firsts.into_iter().zip(results) {
        assert_eq!(parts(&mut relay, first).concat(), result);
    }
}

#[test]
fn a_long_error_is_cut_too_and_stays_an_error() {
    let (mut relay, page) = with_budget(2000);
    let result = json!({"error": "e".repeat(5000)}).to_string();
    let first = relay.relay_result(&page, &result);
    assert!(first.is_error && first.text.len() <= 2000);
    assert_eq!(parts(&mut relay, first).concat(), result);
}

#[test]
fn an_image_does_not_count_against_the_budget() {
    let (mut relay, page) = with_budget(2000);
    let (id, command) = relay.begin_at(&page, "wu_screenshot", "{}");
    page.reply(
        &command,
        json!({"format": "png", "base64": "AAAA".repeat(5000)}),
    );
    assert_eq!(
        relay.answer(id).result["content"][1]["data"],
        "AAAA".repeat(5000)
    );
}

#[test]
fn a_cursor_that_was_never_given_is_an_error() {
    let (mut relay, page) = with_budget(2000);
    let given = cursor(&relay.relay_result(&page, json!("😀".repeat(5000)))).unwrap();
    for unknown in [
        "",
        "nonsense",
        &format!("{}99999999999999999999", given["cursor"].as_str().unwrap()),
    ] {
        relay
            .call("wu_more", json!({"cursor": unknown}))
            .assert_error(&["cursor"]);
    }
    let mut other_client = join(&relay, launch().agent());
    other_client
        .call("wu_more", &given)
        .assert_error(&["cursor"]);
    relay.call("wu_more", &given).ok();
}

#[test]
fn held_text_is_bounded_so_the_oldest_cursor_expires() {
    let (mut relay, page) = with_budget(2000);
    let result = string_of(1_000_000);
    let cursors: Vec<_> = (0..80)
        .map(|_| cursor(&relay.relay_result(&page, &result)).unwrap())
        .collect();
    relay
        .call("wu_more", &cursors[0])
        .assert_error(&["cursor", "expired"]);
    relay.call("wu_more", &cursors[79]).ok();
}
