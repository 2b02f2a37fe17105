//! A relay between MCP clients and running web pages, on blocking threads.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! let server = wu_mcp_std::Server::bind(wu_mcp_std::load_config()?)?;
//! server.wait_for_page(Duration::from_secs(60))?;
//! let reply = server.call("execute_action", r#"{"action":"sum","params":{"a":2,"b":3}}"#)?;
//! println!("{reply}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `wu-mcp-core` makes every decision, and `wu-mcp-smol` offers the same names for async code.
//! To be the page instead, use [`Page`]. Only [`main`] touches stdio and signals.

mod client;
mod files;
mod hub;
mod listener;
mod os;
mod outlet;
mod page;
mod server;
mod socket;
mod stdio;
mod timer;

pub use files::read_file;
pub use page::{Call, Page};
pub use server::Server;
pub use stdio::{load_config, main, main_with};
pub use wu_mcp_core::{
    Action, ActionCall, CallError, CallOptions, CallProgress, Config, ConfigBuilder, ConfigError,
    ErrorKind, Event, EventKind, Image, LogLevel, LoginError, PageInfo, PortState, Profile, Reply,
    ToolResult, VARIABLES_HELP, is_origin_allowed, is_reserved_event, token_matches,
};
