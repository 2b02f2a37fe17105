//! Every decision of a relay between MCP clients and running web pages, with no I/O.
//!
//! The crate is `no_std` with `alloc`, and has no socket, clock, thread or `unsafe`. You own the
//! loop: tell a [`Relay`] what happened, and do the [`Task`]s that it gives back. For a ready-made
//! loop, use `wu-mcp-std` or `wu-mcp-smol`.
//!
//! This is a complete loop, with a page and a client played in memory:
//!
//! ```
//! use std::{collections::VecDeque, net::Ipv4Addr, time::Instant};
//! use wu_mcp_core::{Config, Incoming, Outgoing, Relay, Task, Upgrade};
//!
//! let config = Config::builder().token("example-token-0123456789").build()?;
//! let mut relay = Relay::new(config, [7; 32]); // take the seed from a secure random source
//! let start = Instant::now();
//!
//! let client = relay.open_client();
//! let page = relay.handle_accept(start.elapsed(), Ipv4Addr::LOCALHOST.into());
//! let head = b"GET / HTTP/1.1\r\nUpgrade: websocket\r\nOrigin: http://localhost:5173\r\n\r\n";
//! relay.handle_upgrade(start.elapsed(), page, &Upgrade::parse(head).unwrap())?;
//!
//! let mut from_page = VecDeque::from([r#"{"type":"auth","token":"example-token-0123456789"}"#.into()]);
//! let mut from_client = &br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"wu_status"}}
//! "#[..];
//! let mut to_client = Vec::new();
//!
//! while to_client.is_empty() {
//!     // 1. Wait for input, but no later than `relay.poll_timeout()`. Hand it over.
//!     let now = start.elapsed();
//!     while let Some::<String>(text) = from_page.pop_front() {
//!         relay.handle_message(now, page, Incoming::Text(&text));
//!     }
//!     from_client = &from_client[relay.handle_input(now, client, from_client)..];
//!     if relay.poll_timeout().is_some_and(|deadline| deadline <= now) {
//!         relay.handle_timeout(now);
//!     }
//!     // 2. Do what the relay asks.
//!     while let Some(task) = relay.poll_task() {
//!         match task {
//!             Task::Write(client) => _ = relay.poll_output(client, &mut to_client),
//!             Task::Send(socket) => {
//!                 while let Some(Outgoing::Text(frame)) = relay.poll_frame(socket) {
//!                     let id = &serde_json::from_str::<serde_json::Value>(&frame)?["id"];
//!                     from_page.push_back(format!(r#"{{"id":{id},"result":"all is well"}}"#));
//!                 }
//!             }
//!             Task::Cut(socket) => println!("drop the connection of {socket:?}"),
//!             _ => {}
//!         }
//!     }
//! }
//! assert!(String::from_utf8(to_client)?.contains("all is well"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With the feature `websocket`, which needs `std`, a `Connection` does all of WebSocket too, and the
//! loop only moves bytes. To be the page instead, use [`Page`]. To be both, with no socket at all,
//! use [`Relay::with_page`]. The feature `simd`, which needs `std` too, speeds up large results.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "websocket")]
extern crate std;

mod call_options;
mod config;
mod error;
mod event;
mod files;
mod io;
mod json;
mod link;
mod mcp;
mod origin;
mod page;
mod relay;
mod reply;
mod text;
#[cfg(feature = "websocket")]
mod websocket;

pub use call_options::CallOptions;
pub use config::{Config, ConfigBuilder, ConfigError, LogLevel, Profile, VARIABLES_HELP};
pub use error::{CallError, ErrorKind};
pub use event::{Event, EventKind};
pub use files::{FileError, FileRequest};
pub use io::{CallId, ClientId, Incoming, Outgoing, SocketId, Task};
pub use link::{
    Login, LoginError, LoginStep, PageInfo, PortState, Refusal, Upgrade, token_matches,
};
pub use mcp::{Image, ToolResult, is_reserved_event};
pub(crate) use origin::PROGRAM_ORIGIN;
pub use origin::{PEER_ORIGIN, is_origin_allowed};
pub use page::{Action, ActionCall, ActionCallId, Page, PageTask};
pub use relay::{OwnPage, Relay};
pub use reply::{CallProgress, Reply};
/// For our own runtimes, and no part of the promised API.
#[cfg(feature = "websocket")]
#[doc(hidden)]
pub use websocket::codec;
#[cfg(feature = "websocket")]
pub use websocket::{Connection, Flow, PageConnection};
