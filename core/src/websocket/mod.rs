//! Bytes in, bytes out: the upgrade, the framing, the limits and the closing dance, done once.

mod buffers;
pub mod codec;
mod handshake;
mod page;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::net::{IpAddr, SocketAddr};
use core::time::Duration;
use core::{fmt, mem};

use tungstenite::protocol::{Role, WebSocketContext};

use self::buffers::Buffers;
use self::codec::{CHUNK, Read};
pub use self::page::PageConnection;
use crate::{Outgoing, PEER_ORIGIN, Relay, SocketId, Upgrade};

/// tungstenite zeroes this much before each read.
const DECODER_STEP: usize = 2 << 10;

/// One TCP connection, as bytes. It takes the place of [`Relay`]'s methods for sockets.
///
/// | When | Do |
/// |---|---|
/// | A connection arrives | [`accept`](Self::accept) |
/// | [`Task::Dial`](crate::Task::Dial) | [`dial`](Self::dial), and connect |
/// | Bytes arrive | [`handle_bytes`](Self::handle_bytes) |
/// | [`Task::Send`](crate::Task::Send), or earlier bytes have all been written | [`poll_bytes`](Self::poll_bytes), and write |
/// | Reading ends or fails | [`Relay::handle_disconnect`], and drop it |
/// | [`Task::Cut`](crate::Task::Cut) | Drop it |
pub struct Connection {
    id: SocketId,
    stage: Stage,
    /// HTTP that goes ahead of any frame.
    head: Vec<u8>,
}

enum Stage {
    AwaitingRequest(Vec<u8>),
    AwaitingResponse(Vec<u8>, String),
    Open {
        /// Reading writes pongs, so one context must do both.
        codec: Box<WebSocketContext>,
        is_reading: bool,
    },
    /// Only `head` is left to write.
    Refused,
    /// What arrives is discarded: closing with bytes unread would lose our last words.
    Draining,
}

/// What to do once the bytes from [`Connection::poll_bytes`] are written. The list is closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Flow {
    /// Ask again, until it gives no bytes.
    Continue,
    /// Shut down the socket's writing half, and go on reading until it ends or is cut.
    ShutDown,
}

impl Connection {
    /// A TCP connection has arrived. Its time to log in starts now.
    pub fn accept(relay: &mut Relay, now: Duration, from: IpAddr) -> Self {
        Self {
            id: relay.handle_accept(now, from),
            stage: Stage::AwaitingRequest(Vec::new()),
            head: Vec::new(),
        }
    }

    /// For a [`Task::Dial`](crate::Task::Dial). It has bytes to write as soon as TCP has connected.
    pub fn dial(id: SocketId, address: SocketAddr) -> Self {
        let (head, stage) = match handshake::request_to(address, PEER_ORIGIN) {
            Some((request, key)) => (request, Stage::AwaitingResponse(Vec::new(), key)),
            None => (Vec::new(), Stage::Refused),
        };
        Self { id, stage, head }
    }

    /// Its name in the relay's tasks.
    pub fn id(&self) -> SocketId {
        self.id
    }

    /// Takes all that was read, cut anywhere.
    pub fn handle_bytes(&mut self, relay: &mut Relay, now: Duration, bytes: &[u8]) {
        match &mut self.stage {
            Stage::AwaitingRequest(request) => {
                request.extend_from_slice(bytes);
                if let Some((upgrade, answer)) = codec::read_request(request) {
                    self.answer(relay, now, &upgrade, answer);
                }
            }
            Stage::AwaitingResponse(response, key) => {
                response.extend_from_slice(bytes);
                match handshake::is_accepted(response, key) {
                    Some(true) => {
                        self.open(relay, Role::Client);
                        relay.handle_dialed(now, self.id);
                    }
                    Some(false) => self.give_up(relay, now),
                    None => {}
                }
            }
            Stage::Open { codec, is_reading } => {
                relay.handle_traffic(now, self.id, bytes.len());
                let mut buffers = Buffers::new(bytes, None);
                while *is_reading {
                    match codec::classify(&codec.read(&mut buffers)) {
                        Read::Message(message) => relay.handle_message(now, self.id, message),
                        Read::Last(message) => {
                            *is_reading = false;
                            relay.handle_message(now, self.id, message);
                        }
                        Read::Ping => relay.ask_to_send(self.id),
                        Read::Nothing => break,
                    }
                }
            }
            Stage::Refused | Stage::Draining => {}
        }
    }

    fn answer(&mut self, relay: &mut Relay, now: Duration, upgrade: &Upgrade, answer: String) {
        if let Err(refusal) = relay.handle_upgrade(now, self.id, upgrade) {
            (self.head, self.stage) = (refusal.to_http().into(), Stage::Refused);
        } else {
            self.head = answer.into();
            self.open(relay, Role::Server);
        }
        relay.ask_to_send(self.id);
    }

    fn open(&mut self, relay: &Relay, role: Role) {
        self.stage = Stage::Open {
            codec: new_codec(role, relay.message_limit(self.id)),
            is_reading: true,
        };
    }

    fn give_up(&mut self, relay: &mut Relay, now: Duration) {
        self.stage = Stage::Draining;
        relay.ask_to_cut(now, self.id);
    }

    /// Appends the next bytes to write: about 64 KiB, or one larger message. Ask only when earlier
    /// bytes have left, so that what waits stays in the relay, which bounds it.
    pub fn poll_bytes(&mut self, relay: &mut Relay, out: &mut Vec<u8>) -> Flow {
        out.extend(mem::take(&mut self.head));
        let mut is_last = matches!(self.stage, Stage::Refused);
        if let Stage::Open { codec, .. } = &mut self.stage {
            is_last = write_frames(codec, out, || relay.poll_frame(self.id));
        }
        if !is_last {
            return Flow::Continue;
        }
        self.stage = Stage::Draining;
        Flow::ShutDown
    }
}

fn new_codec(role: Role, limit: usize) -> Box<WebSocketContext> {
    let config = codec::config(limit).read_buffer_size(DECODER_STEP);
    Box::new(WebSocketContext::new(
        role,
        Some(config.write_buffer_size(0)),
    ))
}

/// Appends pongs and about one chunk of frames, and says whether the last of them was a close.
fn write_frames(
    codec: &mut WebSocketContext,
    out: &mut Vec<u8>,
    mut next_frame: impl FnMut() -> Option<Outgoing>,
) -> bool {
    let (full, mut is_last) = (out.len() + CHUNK, false);
    // Memory takes every write, so an error says only that the other side has closed.
    _ = codec.flush(&mut Buffers::new(&[], Some(out)));
    while out.len() < full
        && !is_last
        && let Some(frame) = next_frame()
    {
        is_last = matches!(frame, Outgoing::Close { .. });
        _ = codec.write(&mut Buffers::new(&[], Some(out)), codec::message(frame));
    }
    is_last
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Connection").field(&self.id).finish()
    }
}
