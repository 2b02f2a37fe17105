//! A program as the page, against the same library's relay.

use std::io;

use super::super::{Program, wait_for_cancel};
use super::*;

fn connect(config: ConfigBuilder) -> Arc<Program> {
    let actions = [Action::new("echo", "Gives its parameters back")];
    Arc::new(Program::connect(config.build().unwrap(), "device", actions).unwrap())
}

fn pair() -> (Arc<Server>, Arc<Program>) {
    let server = bind(config());
    let program = connect(config().port(server.local_addr().port()));
    eventually("the page is in", || program.is_connected());
    (server, program)
}

fn next(program: &Arc<Program>) -> Background<Result<Option<Call>, LoginError>> {
    let program = program.clone();
    Background(thread::spawn(move || program.next_call()))
}

fn echo(server: &Arc<Server>, text: &str) -> Background<Result<Reply, CallError>> {
    let params = json!({"action": "echo", "params": {"text": text}}).to_string();
    Background::start(server, move |server| server.call("execute_action", &params))
}

fn take(program: &Arc<Program>) -> Call {
    next(program).finish().unwrap().unwrap()
}

fn assert_echoes(server: &Arc<Server>, program: &Arc<Program>, text: &str) {
    let (reply, call) = (echo(server, text), take(program));
    let params = call.params().to_owned();
    call.answer(params);
    let reply: serde_json::Value = reply.finish().unwrap().parse().unwrap();
    assert!(reply["result"]["text"] == text);
}

#[test]
fn a_call_that_is_kept_holds_up_no_other_and_one_that_is_dropped_fails() {
    let (server, program) = pair();
    let (reply, kept) = (echo(&server, ""), take(&program));
    assert_echoes(&server, &program, &"x".repeat(900_000));
    assert!(!kept.is_cancelled());
    drop(kept);
    assert_mentions(
        reply.finish().unwrap().as_str(),
        &["false", "without an answer"],
    );
}

#[test]
fn progress_reaches_the_caller_and_a_time_out_reaches_the_program() {
    let (server, program) = pair();
    let (reports, heard) = std::sync::mpsc::channel();
    let reply = Background::start(&server, move |server| {
        let options = CallOptions::new().timeout(Duration::from_secs(3));
        server.call_with(
            "execute_action",
            r#"{"action":"echo"}"#,
            &options,
            |progress| reports.send(progress.done).unwrap(),
        )
    });
    let call = take(&program);
    call.report_progress(1.0, None, None);
    assert_eq!(heard.recv_timeout(PATIENCE), Ok(1.0));
    assert_fails(reply.finish(), ErrorKind::Timeout, true);
    Background(thread::spawn(move || wait_for_cancel(&call))).finish();
}

#[test]
fn it_finds_a_relay_that_starts_later_and_the_next_one_too() {
    let port = Port::free();
    let program = connect(config().port(port.number()));
    for _ in 0..2 {
        let server = bind(config().port(port.number()));
        server.wait_for_page(PATIENCE).unwrap();
        assert_echoes(&server, &program, "here");
        server.close();
    }
}

#[test]
fn closing_sends_the_last_answer_and_wakes_whoever_waits() {
    let (server, program) = pair();
    let (reply, call) = (echo(&server, ""), take(&program));
    let waiting = next(&program);
    call.fail("jammed");
    program.close();
    assert_mentions(reply.finish().unwrap().as_str(), &["jammed"]);
    assert!(waiting.finish().unwrap().is_none());
    eventually("the page has left", || !server.is_connected());
}

#[test]
fn a_wrong_token_or_id_is_an_error() {
    let server = bind(config());
    let program = connect(config().token(OTHER_TOKEN).port(server.local_addr().port()));
    assert_eq!(next(&program).finish().unwrap_err(), LoginError::Refused);
    assert!(!format!("{program:?}").contains(OTHER_TOKEN));
    let error = Program::connect(config().build().unwrap(), "a b", []).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::InvalidInput);
}
