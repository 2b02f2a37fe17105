//! The client's side of the relay: lines, JSON-RPC, MCP's two eras, tools and their results.
//!
//! It knows nothing of sockets. All it asks of the link is to start and cancel calls, and which
//! pages and actions there are.

mod actions;
mod arguments;
mod budget;
mod catalog;
mod deferred;
mod envelope;
mod errand;
mod handshake;
mod lines;
mod listing;
mod outbox;
mod rpc;
mod schema;
mod session;
mod tool;
mod tools;
mod upload;

pub use arguments::is_reserved_event;
pub use envelope::{Image, ToolResult};
pub(crate) use session::Session;
