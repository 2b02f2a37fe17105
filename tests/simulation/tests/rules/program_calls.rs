//! What the core's page does with commands, frame by frame.

use std::iter;
use std::time::Duration;

use serde_json::{Value, json};
use wu_mcp_core::{
    Action, ActionCall, Config, ConfigBuilder, Incoming, Outgoing, Page, PageTask, SocketId,
};
use wu_mcp_simulation::actions;

/// A page that has no token, and whose relay the test plays.
struct Bench {
    page: Page,
    socket: SocketId,
    now: Duration,
}

fn config() -> ConfigBuilder {
    Config::builder().insecure(true)
}

impl Bench {
    fn new(config: ConfigBuilder) -> Self {
        let mut bench = Self::dialed(config, actions());
        bench.admit();
        bench.frames();
        bench
    }

    fn dialed(config: ConfigBuilder, actions: impl IntoIterator<Item = Action>) -> Self {
        let mut page = Page::new(config.build().unwrap(), [0; 32], "device", actions).unwrap();
        let now = Duration::ZERO;
        page.handle_timeout(now);
        let Some(PageTask::Dial(socket)) = page.poll_task() else {
            panic!("no dial")
        };
        page.handle_dialed(now, socket);
        Self { page, socket, now }
    }

    fn admit(&mut self) {
        self.say(json!({"type": "auth_result", "success": true, "maxPayload": 1024}));
    }

    fn say(&mut self, frame: Value) {
        (self.page).handle_message(self.now, self.socket, Incoming::Text(&frame.to_string()));
    }

    fn command(&mut self, id: &str, params: Value, ask: bool) {
        let params = json!({"action": "write", "params": params});
        self.say(json!({"id": id, "command": "execute_action", "params": params, "ask": ask}));
    }

    fn start(&mut self, id: &str) -> ActionCall {
        self.command(id, Value::Null, false);
        self.call().unwrap()
    }

    fn call(&mut self) -> Option<ActionCall> {
        self.page.poll_call(self.now)
    }

    fn frames(&mut self) -> Vec<Value> {
        let next = || match self.page.poll_frame(self.socket)? {
            Outgoing::Text(text) => Some(serde_json::from_str(&text).unwrap()),
            other => Some(json!(format!("{other:?}"))),
        };
        iter::from_fn(next).collect()
    }

    #[track_caller]
    fn assert_error(&mut self, words: &str) {
        let frames = self.frames();
        let error = frames.last().and_then(|frame| frame["error"].as_str());
        assert!(error.is_some_and(|e| e.contains(words)), "{frames:?}");
    }
}

#[test]
fn an_unfit_id_name_or_schema_is_named_at_once() {
    let action = |name| Action::new(name, "");
    for (id, actions, words) in [
        ("a b", vec![], "id must be 1 to 64"),
        ("a", vec![action("")], "a name of their own"),
        ("a", vec![action("x"), action("x")], "own, unlike \"x\""),
        ("a", vec![action("x").parameters("[]")], "a JSON object"),
        ("a", vec![action("x").parameters("{")], "a JSON object"),
    ] {
        let error = Page::new(config().build().unwrap(), [0; 32], id, actions).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_call_starts_only_on_a_fresh_go_and_each_question_doubles_the_patience() {
    let mut bench = Bench::new(config());
    bench.command("1", json!({"n": 1}), true);
    for (ms, left, starts) in [
        (100, 999, false),
        (50, 50, false),
        (400, 999, false),
        (799, 999, true),
    ] {
        assert_eq!(bench.call(), None);
        assert_eq!(bench.frames(), [json!({"type": "ask", "id": "1"})]);
        bench.say(json!({"type": "go", "id": "2", "left": 999}));
        assert_eq!(bench.call(), None);
        bench.say(json!({"type": "go", "id": "1", "left": left}));
        bench.now += Duration::from_millis(ms);
        let call = bench.call();
        let seen = call.as_ref().map(|call| (call.action(), call.params()));
        assert_eq!(seen, starts.then_some(("write", r#"{"n":1}"#)));
    }
    bench.say(json!({"type": "go", "id": "1", "left": 999}));
    bench.command("1", json!({}), false);
    assert_eq!((bench.call(), bench.frames()), (None, vec![]));
}

#[test]
fn only_a_started_call_is_heard_to_be_cancelled_and_its_answer_goes_nowhere() {
    let mut bench = Bench::new(config().max_calls(2));
    let started = ["1", "2", "3"].map(|id| {
        let call = bench.start(id).id();
        assert!(bench.page.is_wanted(call));
        bench.command("9", json!({}), false);
        for id in ["9", id] {
            bench.say(json!({"type": "cancel", "id": id}));
        }
        assert!(!bench.page.is_wanted(call));
        bench.page.report_progress(call, 1.0, None, None);
        bench.page.answer(call, Ok("1"));
        call
    });
    assert_eq!((bench.call(), bench.frames()), (None, vec![]));
    let heard: Vec<_> = iter::from_fn(|| bench.page.poll_cancel()).collect();
    assert_eq!(heard, started[1..]);
}

#[test]
fn an_answer_that_cannot_be_sent_becomes_an_error() {
    let mut bench = Bench::new(config());
    let room = 1024 - r#"{"id":"1","result":{"action":"write","success":true,"result":""}}"#.len();
    let text = |size| format!("\"{}\"", "x".repeat(size));
    for (result, words) in [("{".into(), "not JSON"), (text(room + 1), "1025 bytes")] {
        let call = bench.start("1");
        bench.page.answer(call.id(), Ok(&result));
        bench.assert_error(words);
    }
    let [fits, fails] = ["1", "2"].map(|id| bench.start(id).id());
    bench.page.answer(fits, Ok(&text(room)));
    bench.page.answer(fails, Err("jammed"));
    bench.page.answer(fails, Ok("1"));
    let [first, second] = &bench.frames()[..] else {
        panic!("not two answers")
    };
    assert_eq!(first["result"]["success"], true);
    let failure = json!({"action": "write", "success": false, "reason": "jammed"});
    assert_eq!(second["result"], failure);
}

#[test]
fn what_is_no_call_is_answered_without_the_program() {
    let mut bench = Bench::new(config());
    bench.say(json!({"type": "ping"}));
    bench.say(json!({"id": "1", "command": "agent-list_actions"}));
    bench.say(json!({"id": "2", "command": "execute_action", "params": {"action": "other"}}));
    for unfit in [json!(3), json!("3".repeat(63))] {
        bench.say(json!({"id": unfit, "command": "list_actions"}));
    }
    let [pong, list, unknown] = &bench.frames()[..] else {
        panic!("not three frames")
    };
    assert_eq!(pong["type"], "pong");
    assert_eq!(list["result"]["count"], 2);
    assert_eq!(
        list["result"]["actions"][0]["annotations"]["readOnlyHint"],
        true
    );
    assert_eq!(unknown["result"]["success"], false);
    bench.say(json!({"id": "4".repeat(62), "command": "snapshot"}));
    bench.assert_error("actions only");
    bench.command("5", json!([]), false);
    bench.assert_error("must be an object");
    assert_eq!(bench.call(), None);
}

#[test]
fn actions_over_the_relays_limit_are_left_out_and_still_run() {
    let sized = |name, size| Action::new(name, "x".repeat(size));
    let mut bench = Bench::dialed(
        config(),
        [sized("a", 500), sized("write", 400), sized("c", 9)],
    );
    bench.admit();
    let list = bench.frames().pop().unwrap();
    let names = [0, 1, 2].map(|index| list["actions"][index]["name"].as_str());
    assert_eq!(names, [Some("a"), Some("c"), None]);
    bench.say(json!({"id": "1", "command": "list_actions"}));
    bench.assert_error("WU_MCP_MAX_PAYLOAD");
    assert_eq!(bench.start("2").action(), "write");
}

#[test]
fn calls_and_their_bytes_are_bounded() {
    let mut bench = Bench::new(config().max_calls(2).max_queued_bytes(1024));
    bench.command("1", json!({"n": "x".repeat(1016)}), false);
    bench.command("2", json!({}), false);
    bench.assert_error("busy");
    let calls = [bench.call().unwrap(), bench.start("3")];
    bench.command("4", json!({}), false);
    bench.assert_error("busy");

    for call in calls {
        bench.page.answer(call.id(), Err(&"x".repeat(500)));
    }
    bench.command("5", json!({}), false);
    assert_eq!(bench.call(), None);
    bench.say(json!({"id": "6", "command": "list_actions"}));
    bench.assert_error("busy");
    assert!(bench.call().is_some());
}

#[test]
fn progress_is_dropped_where_it_is_unfit_or_would_pile_up() {
    let mut bench = Bench::new(config().max_queued_bytes(1024));
    let call = bench.start("1").id();
    bench.page.report_progress(call, f64::NAN, None, None);
    (bench.page).report_progress(call, 1.0, None, Some(&"x".repeat(999)));
    (bench.page).report_progress(call, 2.0, Some(f64::INFINITY), None);
    bench.page.report_progress(call, 3.0, Some(4.0), Some("m"));
    let expected = [
        json!({"type": "progress", "id": "1", "progress": 2}),
        json!({"type": "progress", "id": "1", "progress": 3, "total": 4, "message": "m"}),
    ];
    assert_eq!(bench.frames(), expected);
    (0..1000).for_each(|_| bench.page.report_progress(call, 5.0, None, None));
    bench.start("2");
    assert!(bench.frames().len() < 20);
}

#[test]
fn a_relay_that_floods_without_reading_or_sends_too_much_is_cut() {
    let mut bench = Bench::new(config().max_queued_bytes(1024));
    let call = bench.start("1").id();
    (0..10_000).for_each(|_| bench.say(json!({"type": "ping"})));
    assert_eq!(bench.page.poll_task(), Some(PageTask::Cut(bench.socket)));
    assert_eq!(
        (bench.page.poll_cancel(), bench.frames()),
        (Some(call), vec![])
    );

    let mut bench = Bench::new(config().max_payload(1024));
    for (size, stays) in [(1022, true), (1023, false)] {
        bench.say(json!("x".repeat(size)));
        assert_eq!(bench.page.is_connected(), stays);
    }
}

#[test]
fn a_silent_relay_is_pinged_and_then_cut() {
    let mut bench = Bench::new(config());
    for (seconds, answers) in [(15, true), (30, false)] {
        bench.now = Duration::from_secs(seconds);
        assert_eq!(bench.page.poll_timeout(), Some(bench.now));
        bench.page.handle_timeout(bench.now);
        let tasks = [(); 2].map(|()| bench.page.poll_task());
        assert_eq!(tasks, [Some(PageTask::Send(bench.socket)), None]);
        assert_eq!(bench.frames(), ["Ping"]);
        if answers {
            (bench.page).handle_message(bench.now, bench.socket, Incoming::Pong);
        }
    }
    bench.page.handle_timeout(Duration::from_secs(45));
    assert_eq!(bench.page.poll_task(), Some(PageTask::Cut(bench.socket)));
}

#[test]
fn a_stale_socket_changes_nothing_and_a_silent_login_is_given_up() {
    let mut bench = Bench::dialed(config(), actions());
    let (old, now) = (bench.socket, Duration::from_secs(11));
    assert_eq!(bench.page.poll_timeout(), Some(Duration::from_secs(10)));
    for now in [Duration::from_secs(10), now] {
        bench.page.handle_timeout(now);
    }
    assert_eq!(bench.page.poll_task(), Some(PageTask::Cut(old)));
    let Some(PageTask::Dial(new)) = bench.page.poll_task() else {
        panic!("no dial")
    };
    bench.page.handle_dialed(now, old);
    bench.page.handle_refusal(now, old, 403);
    bench.page.handle_disconnect(now, old);
    assert_eq!(bench.page.poll_task(), None);
    bench.page.handle_dialed(now, new);
    bench.page.handle_dialed(now, new);
    bench.page.handle_refusal(now, new, 403);
    bench.admit();
    assert!(!bench.page.is_connected() && bench.frames().is_empty());
    bench.socket = new;
    assert_eq!(bench.frames().len(), 1);
}

#[test]
fn a_close_that_blames_the_login_is_final() {
    use wu_mcp_core::LoginError::{NotUnderstood, Refused};
    for (code, error) in [
        (4401, Some(Refused)),
        (4400, Some(NotUnderstood)),
        (1001, None),
    ] {
        let mut bench = Bench::new(config());
        (bench.page).handle_message(bench.now, bench.socket, Incoming::Close(Some(code)));
        bench.page.handle_timeout(Duration::from_secs(60));
        assert_eq!(bench.page.error(), error);
        assert_eq!(bench.page.poll_timeout().is_none(), error.is_some());
    }
}

#[test]
fn shutting_down_sends_the_answers_first_and_ends_in_half_a_second() {
    let mut bench = Bench::new(config());
    let [answered, open] = ["1", "2"].map(|id| bench.start(id).id());
    bench.page.answer(answered, Ok("1"));
    bench.page.shut_down(bench.now);
    bench.command("3", json!({}), false);
    assert_eq!((bench.page.poll_cancel(), bench.call()), (Some(open), None));
    let frames = bench.frames();
    assert_eq!(frames[0]["id"], "1");
    assert!(frames[1].as_str().unwrap().contains("1000"));
    for (ms, is_finished) in [(499, false), (500, true)] {
        bench.page.handle_timeout(Duration::from_millis(ms));
        assert_eq!(bench.page.is_finished(), is_finished);
    }

    let mut bench = Bench::dialed(config(), actions());
    bench.page.shut_down(bench.now);
    assert!(bench.page.is_finished());
    assert_eq!(bench.page.poll_task(), Some(PageTask::Cut(bench.socket)));
}
