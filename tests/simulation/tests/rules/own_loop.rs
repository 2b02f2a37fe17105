//! What a loop of an embedder's own can rely on, with no runtime between it and the relay.

use std::iter;
use std::time::Duration;

use serde_json::{Value, json};
use wu_mcp_core::{ClientId, ConfigBuilder, Incoming, Profile, Relay, Task, Upgrade};
use wu_mcp_simulation::{Dice, ORIGIN, Scene, TOKEN, Wire, config};

const START: Duration = Duration::from_secs(100);
const LIST: &str = r#"{"jsonrpc":"2.0","id":2,"method":"tools/list"}"#;
const PING: &str = r#"{"jsonrpc":"2.0","id":3,"method":"ping"}"#;

/// The manual's limits for a small device.
fn small() -> ConfigBuilder {
    let config = config().profile(Profile::Agent).max_calls(8);
    let config = config.max_payload(1024).max_line_bytes(1024);
    config.max_queued_bytes(4096).max_pending_sockets(2)
}

/// A call is with the page, and the tool list waits to be read. Gives the command's id.
fn call_then_list() -> (Scene, Wire, Value) {
    let mut scene = Scene::new(small());
    let page = scene.agent_page("a");
    scene.say(page, json!({"type": "actions", "actions": []}));
    scene.call(1, "wu_status", json!({}));
    scene.write(LIST);
    let id = scene.texts(page)[0]["id"].take();
    (scene, page, id)
}

/// Reads `count` bytes, or all that there are.
fn read(scene: &mut Scene, count: usize) -> Vec<u8> {
    let (mut bytes, mut filled) = (vec![0; count], 0);
    let (process, client) = (scene.process, scene.client);
    while let more @ 1.. = (scene.net).with(process, |relay, _| {
        relay.read_output(client, &mut bytes[filled..])
    }) {
        filled += more;
    }
    bytes.truncate(filled);
    bytes
}

fn list_size() -> usize {
    read(&mut call_then_list().0, 1 << 20).len()
}

#[test]
fn a_result_gets_through_however_much_of_the_tool_list_is_unread() {
    let size = list_size();
    for read_first in [size - 2744, size - 4096, 1, 0] {
        let (mut scene, page, id) = call_then_list();
        let mut output = read(&mut scene, read_first);
        scene.say(page, json!({"id": id, "result": "all is well"}));
        output.extend(read(&mut scene, 1 << 20));
        let output = String::from_utf8(output).unwrap();
        let answer = output.lines().nth(1).unwrap();
        assert!(
            answer.contains("all is well"),
            "after {read_first} bytes: {answer}"
        );
    }
}

#[test]
fn input_waits_for_just_as_long_as_the_limit_is_unread() {
    let (size, ping) = (list_size(), format!("{PING}\n"));
    for seed in 0..8 {
        let (mut dice, (mut scene, ..)) = (Dice::from_seed(seed, 1000), call_then_list());
        let mut unread = size;
        while unread > 4096 {
            unread -= read(&mut scene, (1 + dice.roll(256) * 4).min(unread - 4096)).len();
            assert_eq!(scene.offer(ping.as_bytes()), 0, "seed {seed}");
        }
        read(&mut scene, 1);
        assert_eq!(scene.offer(ping.as_bytes()), ping.len(), "seed {seed}");
    }
}

fn bare(config: ConfigBuilder) -> (Relay, ClientId) {
    let mut relay = Relay::new(config.build().unwrap(), [1; 32]);
    let client = relay.open_client();
    (relay, client)
}

fn tasks(relay: &mut Relay) -> Vec<Task> {
    iter::from_fn(|| relay.poll_task()).collect()
}

#[test]
fn a_loop_is_told_once_when_input_that_was_left_has_room_again() {
    type Read = fn(&mut Relay, ClientId);
    let in_pieces: Read = |relay, client| _ = relay.read_output(client, &mut [0; 500]);
    let at_once: Read = |relay, client| _ = relay.poll_output(client, &mut Vec::new());
    for read in [in_pieces, at_once] {
        let (mut relay, client) = bare(config().max_queued_bytes(1024));
        let input = format!("{PING}\n").repeat(100);
        let taken = relay.handle_input(START, client, input.as_bytes());
        assert!(taken < input.len());
        assert_eq!(tasks(&mut relay), [Task::Write(client)]);

        assert_eq!(relay.read_output(client, &mut [0]), 1);
        assert_eq!(tasks(&mut relay), []);
        read(&mut relay, client);
        assert_eq!(tasks(&mut relay), [Task::ResumeInput(client)]);
        read(&mut relay, client);
        assert_eq!(tasks(&mut relay), []);
        assert!(relay.handle_input(START, client, &input.as_bytes()[taken..]) > 0);
    }
}

#[test]
fn a_loop_whose_input_was_all_taken_is_not_told_to_resume() {
    let (mut relay, client) = bare(config().max_queued_bytes(1024));
    let input = format!("{LIST}\n");
    assert_eq!(
        relay.handle_input(START, client, input.as_bytes()),
        input.len()
    );
    assert!(relay.poll_output(client, &mut Vec::new()));
    assert_eq!(tasks(&mut relay), [Task::Write(client)]);
}

/// Asks for the tool list at `now`, and gives how long the answer took.
fn time_for_a_list(relay: &mut Relay, client: ClientId, now: Duration) -> Duration {
    let input = format!("{LIST}\n");
    assert_eq!(
        relay.handle_input(now, client, input.as_bytes()),
        input.len()
    );
    let mut time = now;
    while !relay.poll_output(client, &mut Vec::new()) {
        time = relay.poll_timeout().unwrap().max(time);
        relay.handle_timeout(time);
    }
    time - now
}

#[test]
fn the_wait_for_an_open_tab_does_not_depend_on_handle_listening() {
    let (mut relay, client) = bare(small());
    assert_eq!(time_for_a_list(&mut relay, client, START).as_millis(), 2500);
    assert_eq!(
        time_for_a_list(&mut relay, client, START * 2).as_millis(),
        0
    );
}

#[test]
fn a_loop_that_begins_to_listen_late_waits_from_then_and_only_once() {
    let (mut relay, client) = bare(small());
    time_for_a_list(&mut relay, client, START);
    for (now, wait) in [(START * 2, 2500), (START * 3, 0)] {
        relay.handle_listening(now, 4000);
        assert_eq!(time_for_a_list(&mut relay, client, now).as_millis(), wait);
    }
}

#[test]
fn no_tab_is_awaited_once_one_has_come() {
    let (mut relay, client) = bare(small());
    let page = relay.handle_accept(START, [127, 0, 0, 1].into());
    let headers = [
        ("upgrade", &b"websocket"[..]),
        ("origin", ORIGIN.as_bytes()),
    ];
    relay
        .handle_upgrade(START, page, &Upgrade::from_headers(headers))
        .unwrap();
    let login = json!({"type": "auth", "token": TOKEN}).to_string();
    relay.handle_message(START, page, Incoming::Text(&login));
    relay.handle_listening(START, 4000);
    assert_eq!(time_for_a_list(&mut relay, client, START).as_millis(), 0);
}

#[test]
fn lists_that_were_held_back_do_not_pile_up_past_the_limit() {
    let mut scene = Scene::new(small());
    (0..3).for_each(|_| scene.write(LIST));
    scene.wait(2500);
    let refused: Vec<bool> = scene
        .lines()
        .iter()
        .map(|line| line["error"].is_object())
        .collect();
    assert_eq!(refused, [false, true, true]);
}
