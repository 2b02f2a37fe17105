//! What passes between the relay and the loop that runs it.

use alloc::string::String;
use core::net::SocketAddr;

/// One TCP connection, accepted or dialed. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SocketId(pub(crate) u64);

/// One MCP client. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub(crate) u64);

/// One command on its way to a page and back. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CallId(pub(crate) u64);

/// Something for the loop to do, from [`Relay::poll_task`](crate::Relay::poll_task).
///
/// A loop may ignore a task that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// [`poll_frame`](crate::Relay::poll_frame) has frames for this socket.
    Send(SocketId),
    /// [`poll_output`](crate::Relay::poll_output) has bytes for this client.
    Write(ClientId),
    /// Drop this connection now, with whatever it has not sent. The relay has forgotten it.
    Cut(SocketId),
    /// Try to listen on [`Config::listen_address`](crate::Config::listen_address), and report with
    /// [`handle_listening`](crate::Relay::handle_listening) or
    /// [`handle_port_taken`](crate::Relay::handle_port_taken). Only a sharing relay asks.
    Listen,
    /// Open a WebSocket to this address with [`PEER_ORIGIN`](crate::PEER_ORIGIN), and report with
    /// [`handle_dialed`](crate::Relay::handle_dialed) or
    /// [`handle_disconnect`](crate::Relay::handle_disconnect). Only a sharing relay asks.
    Dial(SocketId, SocketAddr),
    /// Read the file that [`file_request`](crate::Relay::file_request) names, and report with
    /// [`handle_file`](crate::Relay::handle_file). Only a relay with a folder for
    /// [`files`](crate::ConfigBuilder::files) asks.
    Read(CallId),
    /// The pages, the port's state or the events changed. Wake whoever waits on them.
    Changed,
    /// [`handle_input`](crate::Relay::handle_input) left some of this client's bytes, and has room
    /// for them now. Offer them again.
    ResumeInput(ClientId),
    /// [`poll_progress`](crate::Relay::poll_progress) has a report for this direct call.
    Progress(CallId),
    /// [`own_page`](crate::Relay::own_page) may have a call or a cancel.
    OwnPage,
}

/// What a WebSocket library read from a socket. The library answers pings by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Incoming<'a> {
    /// A whole text message.
    Text(&'a str),
    /// A pong.
    Pong,
    /// A close frame, with its code if it has one.
    Close(Option<u16>),
    /// A binary message.
    Binary,
    /// A message over [`Relay::message_limit`](crate::Relay::message_limit).
    TooLarge,
    /// A text message that is not UTF-8.
    NotUtf8,
    /// Other bytes that break the WebSocket protocol.
    Invalid,
}

/// A frame to send. These are all that WebSocket gives the relay a use for, so the list is closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outgoing {
    /// A text message.
    Text(String),
    /// A ping with no payload.
    Ping,
    /// The last frame. Send it, shut down the writing half, and discard what arrives until the
    /// connection ends or is [cut](Task::Cut): closing with bytes unread would lose the code.
    Close {
        /// The close code.
        code: u16,
        /// A few words for a person.
        reason: &'static str,
    },
}
