use std::sync::mpsc;

use super::*;

#[test]
fn a_command_is_sent_by_name_and_its_result_comes_back_unchanged() {
    let (server, page) = linked(config());
    let call = Background::start(&server, |server| {
        server.call("my \"own\"", " {\n\"a\": [1]} ")
    });
    let command = page.command();
    assert_eq!(
        (&*command.name, &command.params),
        ("my \"own\"", &json!({"a": [1]}))
    );
    let result = r#"{"z":"\ud83d","error":"still a reply","n":123456789012345678901234567890}"#;
    page.reply(&command, result);
    assert_eq!(call.finish().unwrap().as_str(), result);
}

#[test]
fn many_threads_each_get_their_own_result() {
    let (server, page) = linked(config());
    let calls = Vec::from_iter((0..64).map(|n| {
        Background::start(&server, move |server| {
            server.call("echo", &json!({"n": n}).to_string())
        })
    }));
    let commands = Vec::from_iter(calls.iter().map(|_| page.command()));
    commands
        .iter()
        .rev()
        .for_each(|command| page.reply(command, &command.params["n"]));
    for (n, call) in calls.into_iter().enumerate() {
        assert_eq!(call.finish().unwrap().parse::<usize>().unwrap(), n);
    }
}

#[test]
fn a_call_that_is_not_sent_says_why_and_that_it_has_not_run() {
    let server = bind(config().max_payload(1024).max_calls(1));
    assert_fails(server.call("status", "{}"), ErrorKind::NoPage, false);

    let page = Page::stock(server.local_addr().port());
    for params in ["", "[]", "null", "{", r#"{},"command":"click""#] {
        assert_fails(
            server.call("status", params),
            ErrorKind::InvalidParams,
            false,
        );
    }
    assert_fails(
        server.call("type", &json!({"text": "x".repeat(1024)}).to_string()),
        ErrorKind::TooLarge,
        false,
    );
    let (call, command) = begin(&server, &page);
    assert_fails(server.call("status", "{}"), ErrorKind::Busy, false);
    page.reply(&command, 1);
    call.finish().unwrap();
    assert_reaches(&server, &page);
}

#[test]
fn a_call_that_fails_at_the_page_says_how() {
    type Fault = fn(Page, Command);
    let faults: [(Fault, ErrorKind, bool); 4] = [
        (
            |page, command| refuse(&page, &command, "Illegal invocation"),
            ErrorKind::Page,
            true,
        ),
        (
            |page, command| refuse(&page, &command, "Unknown command: status"),
            ErrorKind::Unsupported,
            false,
        ),
        (|page, _| drop(page), ErrorKind::Disconnected, true),
        (
            |page, command| page.reply(&command, json!("x".repeat(1024))),
            ErrorKind::TooLarge,
            true,
        ),
    ];
    fn refuse(page: &Page, command: &Command, error: &str) {
        page.send(json!({"id": command.id, "error": error}));
        page.assert_quiet();
    }
    for (fault, kind, may_have_run) in faults {
        let (server, page) = linked(config().max_payload(1024));
        let (call, command) = begin(&server, &page);
        fault(page, command);
        assert_fails(call.finish(), kind, may_have_run);
    }
}

#[test]
fn a_call_times_out_and_is_cancelled() {
    let (server, page) = linked(config().timeout(Duration::from_millis(50)));
    let (call, command) = begin(&server, &page);
    assert_fails(call.finish(), ErrorKind::Timeout, true);
    page.assert_cancelled(&command);
}

#[test]
fn a_call_can_have_a_time_out_of_its_own() {
    let (server, page) = linked(config());
    let call = Background::start(&server, |server| {
        let options = CallOptions::new().timeout(Duration::from_millis(50));
        server.call_with("status", "{}", &options, drop)
    });
    let command = page.command();
    assert_fails(call.finish(), ErrorKind::Timeout, true);
    page.assert_cancelled(&command);
}

#[test]
fn a_caller_that_is_slow_to_take_progress_gets_the_newest_and_then_its_result() {
    let (server, page) = linked(config());
    let ((seen, reports), (go_on, turns)) = (mpsc::channel(), mpsc::channel());
    let call = Background::start(&server, move |server| {
        server.call_with("status", "{}", &CallOptions::new(), |progress| {
            seen.send(progress.done).unwrap();
            turns.recv().unwrap()
        })
    });
    let command = page.command();
    let report = |done| page.send(json!({"type": "progress", "id": command.id, "progress": done}));
    report(1);
    assert_eq!(reports.recv_timeout(PATIENCE), Ok(1.0));
    (2..=50).for_each(report);
    page.assert_quiet();
    go_on.send(()).unwrap();
    assert_eq!(reports.recv_timeout(PATIENCE), Ok(50.0));
    report(51);
    page.reply(&command, 1);
    page.assert_quiet();
    go_on.send(()).unwrap();
    assert_eq!(call.finish().unwrap().as_str(), "1");
}

#[test]
fn run_command_gives_any_outcome_as_a_tool_result() {
    let (server, page) = linked(config());
    let run = |name: &'static str, result| {
        let call = Background::start(&server, move |server| server.run_command(name, "{}"));
        page.reply(&page.command(), result);
        call.finish()
    };
    let refused = run("execute_action", r#"{"success":false}"#);
    assert_eq!(
        (refused.is_error, &*refused.text),
        (false, r#"{"success":false}"#)
    );
    assert!(run("snapshot", r#"{"error":"Permission denied: readDOM"}"#).is_error);

    let screenshot = run("screenshot", r#"{"format":"png","base64":"AAAA"}"#);
    let content = json!([{"type": "text", "text": r#"{"format":"png"}"#}, {"type": "image", "data": "AAAA", "mimeType": "image/png"}]);
    assert_eq!(
        screenshot.to_json().parse::<serde_json::Value>().unwrap(),
        json!({"content": content, "isError": false})
    );

    let without_page = bind(config()).run_command("status", "{}");
    assert!(without_page.is_error && without_page.text.contains("ws://"));
}

#[test]
fn with_several_pages_one_must_be_selected() {
    let (server, first) = linked(config().profile(Profile::Agent));
    let second = Page::open(server.local_addr().port(), "second");
    first.assert_quiet();
    second.assert_quiet();
    assert_fails(server.call("status", "{}"), ErrorKind::PageChoice, false);
    assert_fails(server.select_page("nowhere"), ErrorKind::PageChoice, false);
    server.select_page("second").unwrap();
    assert_reaches(&server, &second);
    let pages = Vec::from_iter(
        server
            .pages()
            .into_iter()
            .map(|page| (page.title, page.selected)),
    );
    assert_eq!(
        pages,
        [("Tab tab".into(), false), ("Tab second".into(), true)]
    );
    first.assert_quiet();
}
