//! The core in a loop of your own: a relay on one thread, with mio. Unix only.
//!
//! Put it in an MCP client's configuration in place of `wu-mcp-server`; it reads the same variables.
//! The loop moves bytes and tells the time. All else, from the Origin check to WebSocket's closing
//! dance, is the core's. It leaves out joining another relay, `[::1]`, uploads by path, and signals.

mod stdio;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{self, Shutdown};
use std::time::{Duration, Instant};

use mio::net::{TcpListener, TcpStream};
use mio::{Events, Interest, Poll, Token};
use wu_mcp_core::{Connection, Flow, Relay, Task};

use crate::stdio::{Stdio, ready};

/// With so few sockets, it is simplest to give each a turn whenever any is ready.
const ANY: Token = Token(0);
const BOTH_WAYS: Interest = Interest::READABLE.add(Interest::WRITABLE);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (config, mut seed) = (wu_mcp_std::load_config()?, [0; 32]);
    getrandom::fill(&mut seed)?;
    let listener = net::TcpListener::bind(config.listen_address())?;
    listener.set_nonblocking(true)?;
    let (mut relay, start) = (Relay::new(config, seed), Instant::now());
    relay.handle_listening(start.elapsed(), listener.local_addr()?.port());

    let (mut poll, mut events) = (Poll::new()?, Events::with_capacity(64));
    let mut listener = TcpListener::from_std(listener);
    poll.registry().register(&mut listener, ANY, BOTH_WAYS)?;
    let mut stdio = Stdio::new(relay.open_client(), poll.registry(), ANY)?;
    let (mut listener, mut sockets) = (Some(listener), BTreeMap::new());
    let mut buffer = vec![0; 64 << 10];

    loop {
        // 1. Tell the core what happened. One step each, so that a flood starves nobody.
        let now = start.elapsed();
        let mut has_moved = stdio.step(&mut relay, now, &mut buffer)?;
        if let Some(Ok((mut stream, from))) = listener.as_ref().map(TcpListener::accept) {
            poll.registry().register(&mut stream, ANY, BOTH_WAYS)?;
            _ = stream.set_nodelay(true);
            let connection = Connection::accept(&mut relay, now, from.ip());
            sockets.insert(connection.id(), (stream, connection, Unsent::default()));
            has_moved = true;
        }
        sockets.retain(|id, socket| {
            let step = step(socket, &mut relay, now, &mut buffer);
            has_moved |= !matches!(step, Ok(false));
            step.map_err(|_| relay.handle_disconnect(now, *id)).is_ok()
        });
        if stdio.has_ended() && listener.take().is_some() {
            relay.shut_down(now);
        }
        if relay.poll_timeout().is_some_and(|deadline| deadline <= now) {
            relay.handle_timeout(now);
        }

        // 2. Do what it asks. The next round writes whatever there is to write.
        while let Some(task) = relay.poll_task() {
            if let Task::Cut(id) = task {
                sockets.remove(&id);
            }
            has_moved = true;
        }
        std::iter::from_fn(|| relay.poll_event()).for_each(|event| eprintln!("{event}"));

        // 3. Once nothing moves, sleep until something is ready or the core's next deadline.
        if !has_moved && relay.is_finished() && stdio.is_flushed() {
            return Ok(());
        }
        let deadline = if has_moved {
            Some(now)
        } else {
            relay.poll_timeout()
        };
        let rest = deadline.map(|deadline| deadline.saturating_sub(start.elapsed()));
        ready(poll.poll(&mut events, rest))?;
    }
}

#[derive(Default)]
struct Unsent {
    bytes: Vec<u8>,
    is_last: bool,
}

/// One write and one read. Says whether anything moved; an error means that the connection is over.
fn step(
    (stream, connection, unsent): &mut (TcpStream, Connection, Unsent),
    relay: &mut Relay,
    now: Duration,
    buffer: &mut [u8],
) -> io::Result<bool> {
    // More is taken only when the rest has left, so what waits stays in the core, which bounds it.
    if unsent.bytes.is_empty() {
        unsent.is_last = connection.poll_bytes(relay, &mut unsent.bytes) == Flow::ShutDown;
    }
    // After a failed write, the other side's last words may still be there to read.
    let written = match unsent.bytes.is_empty() {
        true => 0,
        false => stream.write(&unsent.bytes).unwrap_or(0),
    };
    unsent.bytes.drain(..written);
    if unsent.is_last && unsent.bytes.is_empty() {
        _ = stream.shutdown(Shutdown::Write);
    }
    match ready(stream.read(buffer))? {
        None => return Ok(written > 0),
        Some(0) => return Err(ErrorKind::UnexpectedEof.into()),
        Some(count) => connection.handle_bytes(relay, now, &buffer[..count]),
    }
    Ok(true)
}
