use super::*;

fn begin_with_token(relay: &mut Relay, page: &Page, token: &Value) -> (u64, Command) {
    let id = relay.begin_request(
        "tools/call",
        json!({"name": "wu_status", "_meta": {"progressToken": token}}),
    );
    (id, page.command())
}

#[test]
fn a_cancel_reaches_the_page_and_the_call_gets_no_answer() {
    for profile in ["classic", "agent"] {
        directly_and_through_a_peer(
            |launch| launch.env("WU_MCP_PROFILE", profile),
            |relay, page| {
                let (cancelled, command) = relay.begin_at(&page, "wu_status", "{}");
                let (kept, kept_command) = relay.begin_at(&page, "wu_status", "{}");
                relay.cancel(kept.to_string());
                relay.cancel(cancelled);
                relay.cancel(cancelled);
                page.assert_cancelled(&command);
                page.reply(&command, 1);
                page.reply(&kept_command, 2);
                assert_eq!(relay.answer(kept).json(), 2);
                relay.cancel(kept);
                relay.assert_in_step(&page);
            },
        );
    }
}

#[test]
fn a_page_without_the_feature_hears_of_no_cancel() {
    let (mut relay, page) = linked(launch());
    let (id, command) = relay.begin_at(&page, "wu_status", "{}");
    relay.cancel(id);
    relay.assert_in_step(&page);
    page.reply(&command, 1);
    relay.assert_in_step(&page);
}

#[test]
fn a_time_out_cancels_the_command() {
    directly_and_through_a_peer(
        |launch| launch.env("WU_MCP_TIMEOUT", "1000"),
        |relay, page| {
            let (id, command) = relay.begin_at(&page, "wu_status", "{}");
            relay.answer(id).assert_error(&["may have run"]);
            page.assert_cancelled(&command);
            page.assert_quiet();
            relay.assert_quiet();
        },
    );
}

#[test]
fn the_callers_departure_cancels_the_command() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let (_, command) = relay.begin_at(&page, "wu_status", "{}");
            relay.end_input();
            page.assert_cancelled(&command);
        },
    );
}

#[test]
fn a_killed_peer_has_its_own_commands_cancelled_and_no_others() {
    let (mut holder, page) = linked_v2(launch());
    let mut peer = join(&holder, launch());
    let (id, kept) = holder.begin_at(&page, "wu_status", "{}");
    let (_, command) = peer.begin_at(&page, "wu_status", "{}");
    peer.kill();
    page.assert_cancelled(&command);
    page.reply(&kept, 1);
    assert_eq!(holder.answer(id).json(), 1);
    holder.assert_in_step(&page);
}

#[test]
fn progress_carries_the_callers_token_rises_strictly_and_stops_with_the_answer() {
    for (profile, token) in [("classic", json!(0)), ("agent", json!("a\"b"))] {
        directly_and_through_a_peer(
            |launch| launch.env("WU_MCP_PROFILE", profile),
            |relay, page| {
                let (id, command) = begin_with_token(relay, &page, &token);
                page.send(json!({"type": "progress", "id": command.id, "progress": 0, "total": 3, "message": "one \"of\"\nthree"}));
                assert_eq!(
                    relay.notification("progress"),
                    json!({"progressToken": token, "progress": 0, "total": 3, "message": "one \"of\"\nthree"})
                );
                for progress in [json!(0), json!(-1), json!("2"), json!(null), json!(1.5)] {
                    page.report_progress(&command, progress);
                }
                assert_eq!(
                    relay.notification("progress"),
                    json!({"progressToken": token, "progress": 1.5})
                );
                page.reply(&command, 1);
                page.report_progress(&command, 3);
                relay.answer(id).ok();
                relay.assert_in_step(&page);
            },
        );
    }
}

#[test]
fn odd_progress_fields_break_no_client() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let (_, command) = begin_with_token(relay, &page, &json!("p"));
            for fields in [
                r#"1,"total":null,"message":null"#,
                r#"2,"total":"x","message":7"#,
                r#"3,"total":1e400,"message":"cut \ud83d""#,
            ] {
                page.send(format!(
                    r#"{{"type":"progress","id":"{}","progress":{fields}}}"#,
                    command.id
                ));
                let progress = relay.notification("progress");
                assert!(
                    progress.get("total").is_none()
                        && progress.get("message").is_none_or(Value::is_string),
                    "{progress}"
                );
            }
        },
    );
}

#[test]
fn no_progress_is_sent_without_a_token_or_after_a_cancel() {
    directly_and_through_a_peer(
        |launch| launch,
        |relay, page| {
            let (_, without_token) = relay.begin_at(&page, "wu_status", "{}");
            let (id, cancelled) = begin_with_token(relay, &page, &json!("p"));
            relay.cancel(id);
            page.assert_cancelled(&cancelled);
            page.report_progress(&without_token, 1);
            page.report_progress(&cancelled, 1);
            relay.assert_in_step(&page);
        },
    );
}
