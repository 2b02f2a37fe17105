//! Whatever a relay says, the core's page writes only JSON within the limit, starts only declared
//! actions, and starts none before the relay has proved itself. The same input also plays a day
//! against the real relay.
#![no_main]

use std::time::Duration;

use wu_mcp_core::{
    Config, ConfigBuilder, Incoming, Outgoing, Page, PageConnection, PageTask, SocketId,
};
use wu_mcp_fuzz::is_json;
use wu_mcp_simulation::{Dice, actions, config, simulate_program};

const WELCOME: &str = r#"{"type":"auth_result","success":true,"maxPayload":1024}"#;
const MOST_CALLS: usize = 4;

fn dialing(config: ConfigBuilder) -> (Page, SocketId) {
    let config = config.max_calls(MOST_CALLS).max_queued_bytes(1024);
    let mut page = Page::new(config.build().unwrap(), [1; 32], "a", actions()).unwrap();
    page.handle_timeout(Duration::ZERO);
    let Some(PageTask::Dial(socket)) = page.poll_task() else {
        panic!("no dial")
    };
    (page, socket)
}

fn as_stranger(bytes: &[u8], text: &str) {
    let (mut page, socket) = dialing(config());
    PageConnection::dial(&page, socket).handle_bytes(&mut page, Duration::ZERO, bytes);
    page.handle_dialed(Duration::ZERO, socket);
    for line in text.lines() {
        page.handle_message(Duration::ZERO, socket, Incoming::Text(line));
        assert!(!page.is_connected() && page.poll_call(Duration::ZERO).is_none());
    }
}

/// Each line's length decides how much time passes, and what the program does.
fn as_relay(text: &str) {
    let (mut page, socket) = dialing(Config::builder().insecure(true));
    let (mut now, mut running) = (Duration::ZERO, Vec::new());
    page.handle_dialed(now, socket);
    for line in [WELCOME].into_iter().chain(text.lines()) {
        now += Duration::from_millis(line.len() as u64);
        page.handle_timeout(now);
        page.handle_message(now, socket, Incoming::Text(line));
        while let Some(call) = page.poll_call(now) {
            assert!(matches!(call.action(), "read" | "write"));
            assert!(is_json(call.params()) && call.params().starts_with('{'));
            running.push(call.id());
        }
        running.retain(|call| page.is_wanted(*call));
        assert!(running.len() <= MOST_CALLS);
        match (running.first(), line.len() % 5) {
            (Some(call), 0) => page.answer(*call, Ok(line)),
            (Some(call), 1) => page.answer(*call, Err(line)),
            (Some(call), 2) => page.report_progress(*call, 1.0, line.parse().ok(), Some(line)),
            _ => {}
        }
        while line.len() % 2 == 0
            && let Some(Outgoing::Text(frame)) = page.poll_frame(socket)
        {
            assert!(is_json(&frame) && frame.len() <= 1024, "{frame}");
        }
    }
    page.shut_down(now);
    page.handle_timeout(now + Duration::from_millis(500));
    assert!(page.is_finished());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    as_stranger(bytes, &text);
    as_relay(&text);
    simulate_program(Dice::from_bytes(&bytes[..bytes.len().min(200)]));
});
