//! The client's side of the relay: lines, JSON-RPC, MCP's two eras, tools and their results.
//!
//! It knows nothing of sockets. All it has of the link is a `ClientLink`: to start and cancel
//! calls, and to ask which pages and actions there are.

mod actions;
mod arguments;
mod budget;
mod caller;
mod catalog;
mod content;
mod deferred;
mod direct;
mod envelope;
mod flow;
mod flow_result;
mod flow_steps;
mod handshake;
mod lines;
mod list_changes;
mod listing;
mod opening;
mod outbox;
mod output;
mod own_answers;
mod params;
mod progress;
mod rpc;
mod schema;
mod session;
mod tool;
mod tool_request;
mod tool_run;
mod tools;
mod unread;
mod upload;

pub use arguments::is_reserved_event;
pub(crate) use direct::DirectCalls;
pub use envelope::{Image, ToolResult};
pub(crate) use listing::warning_on_omitted;
pub(crate) use session::Session;
