//! However a socket's bytes are split, the relay says the same. What it says is HTTP and then whole
//! frames, none after a close, and a socket without the token gets no place.
#![no_main]

use std::time::Duration;

use tungstenite::protocol::{Role, WebSocket};
use wu_mcp_core::{Connection, Flow, Relay, Task};
use wu_mcp_simulation::{ORIGIN, TOKEN, config};

const NOW: Duration = Duration::ZERO;

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    said: Vec<u8>,
    has_ended: bool,
    has_page: bool,
}

fn play<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Outcome {
    let mut relay = Relay::new(config().max_payload(1024).build().unwrap(), [1; 32]);
    let mut connection = Connection::accept(&mut relay, NOW, [127, 0, 0, 1].into());
    let (mut outcome, mut is_due) = (Outcome::default(), false);
    for piece in pieces {
        connection.handle_bytes(&mut relay, NOW, piece);
        while let Some(task) = relay.poll_task() {
            is_due |= task == Task::Send(connection.id());
            outcome.has_ended |= task == Task::Cut(connection.id());
        }
    }
    // Pongs merge while they wait, so both splits must write at the same moment.
    outcome.has_ended |= connection.poll_bytes(&mut relay, &mut outcome.said) == Flow::ShutDown;
    assert!(
        is_due || outcome.said.is_empty(),
        "no task announced the bytes"
    );
    outcome.has_page = relay.is_connected();
    outcome
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [opening, size, bytes @ ..] = input else {
        return;
    };
    let head = format!(
        "GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nOrigin: {ORIGIN}\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    );
    let login = format!(r#"{{"type":"auth","token":"{TOKEN}"}}"#);
    let login = [
        &[0x81, 0x80 | login.len() as u8, 0, 0, 0, 0],
        login.as_bytes(),
    ]
    .concat();
    let opening = &[head.as_bytes(), &login][..usize::from(opening % 3)];
    let with = |size: usize| play(opening.iter().copied().chain(bytes.chunks(size)));

    let outcome = with(usize::from(*size) + 1);
    // Before the upgrade a split does matter: a client must wait for the answer before it goes on.
    if !opening.is_empty() {
        assert_eq!(outcome, with(usize::MAX));
    }
    // A mask can hide the token, but no fuzzer finds one that does.
    let may_know_token =
        opening.len() == 2 || bytes.windows(TOKEN.len()).any(|w| w == TOKEN.as_bytes());
    assert!(!outcome.has_page || may_know_token && !outcome.has_ended);

    let Some(end) = outcome.said.windows(4).position(|w| w == b"\r\n\r\n") else {
        return assert!(outcome.said.is_empty());
    };
    if !outcome.said.starts_with(b"HTTP/1.1 101 ") {
        return assert!(outcome.has_ended && outcome.said.starts_with(b"HTTP/1.1 4"));
    }
    let frames = outcome.said[end + 4..].to_vec();
    let mut reader = WebSocket::from_partially_read(std::io::empty(), frames, Role::Client, None);
    let messages: Vec<_> = std::iter::from_fn(|| reader.read().ok()).collect();
    let close = messages.iter().position(|message| message.is_close());
    assert_eq!(close, outcome.has_ended.then(|| messages.len() - 1));
});
