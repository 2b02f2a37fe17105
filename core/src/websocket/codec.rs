//! The relay's terms in tungstenite's, and back.

use alloc::format;
use alloc::string::String;
use core::fmt::Display;
use core::net::SocketAddr;

use tungstenite::error::ProtocolError;
use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tungstenite::{ClientRequestBuilder, Error, Message};

use crate::{Incoming, Outgoing, PEER_ORIGIN, Upgrade};

/// About how much is taken from the relay for one write.
pub const CHUNK: usize = 64 << 10;

/// What a read gave.
pub enum Read<'a> {
    /// Hand it to the relay, and read on.
    Message(Incoming<'a>),
    /// Hand it to the relay, and read no more: only a close can follow.
    Last(Incoming<'a>),
    /// The library has queued the pong.
    Ping,
    /// The bytes have run out, for now or for good.
    Nothing,
}

/// Says what a read gave.
pub fn classify(message: &Result<Message, Error>) -> Read<'_> {
    Read::Last(match message {
        Ok(Message::Text(text)) => return Read::Message(Incoming::Text(text)),
        Ok(Message::Pong(_)) => return Read::Message(Incoming::Pong),
        Ok(Message::Ping(_)) => return Read::Ping,
        Err(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => {
            return Read::Nothing;
        }
        Ok(Message::Close(frame)) => Incoming::Close(frame.as_ref().map(|frame| frame.code.into())),
        Ok(Message::Binary(_) | Message::Frame(_)) => Incoming::Binary,
        Err(Error::Capacity(_)) => Incoming::TooLarge,
        Err(Error::Utf8(_)) => Incoming::NotUtf8,
        Err(_) => Incoming::Invalid,
    })
}

/// A frame as a message to write.
pub fn message(frame: Outgoing) -> Message {
    match frame {
        Outgoing::Text(text) => Message::text(text),
        Outgoing::Ping => Message::Ping(Default::default()),
        Outgoing::Close { code, reason } => Message::Close(Some(CloseFrame {
            code: code.into(),
            reason: reason.into(),
        })),
    }
}

/// For a socket with this [`message_limit`](crate::Relay::message_limit).
pub fn config(limit: usize) -> WebSocketConfig {
    WebSocketConfig::default()
        .max_write_buffer_size(limit + 2 * CHUNK)
        .max_frame_size(Some(limit))
        .max_message_size(Some(limit))
}

/// The request, and the answer for the case that the relay allows it. Nothing while more is needed.
pub fn read_request(received: &[u8]) -> Option<(Upgrade, String)> {
    let (upgrade, key) = Upgrade::parse_whole(received)?;
    let answer = format!(
        "HTTP/1.1 101 Switching Protocols\r\nconnection: Upgrade\r\nupgrade: websocket\r\n\
         sec-websocket-accept: {}\r\n\r\n",
        derive_accept_key(key)
    );
    Some((upgrade, answer))
}

/// The request of a [`Task::Dial`](crate::Task::Dial).
pub fn dial_request(address: SocketAddr) -> Result<ClientRequestBuilder, Error> {
    request_from(PEER_ORIGIN, address)
}

pub(super) fn request_from(origin: &str, to: impl Display) -> Result<ClientRequestBuilder, Error> {
    let url = format!("ws://{to}/").parse()?;
    Ok(ClientRequestBuilder::new(url).with_header("Origin", origin))
}
