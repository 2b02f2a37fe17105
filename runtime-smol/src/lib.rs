//! A relay between MCP clients and running web pages, for async code.
//!
//! It starts no executor. [`Server::bind`] gives a [`Driver`], a future for you to run on yours:
//!
//! ```no_run
//! use std::time::Duration;
//!
//! let (server, driver) = wu_mcp_smol::Server::bind(wu_mcp_smol::load_config()?)?;
//! let executor = smol::Executor::new();
//! executor.spawn(driver).detach();
//! let reply = smol::block_on(executor.run(async {
//!     server.wait_for_page(Duration::from_secs(60)).await?;
//!     server.call("execute_action", r#"{"action":"sum","params":{"a":2,"b":3}}"#).await
//! }))?;
//! println!("{reply}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `wu-mcp-core` makes every decision, and `wu-mcp-std` offers the same names for blocking code.
//! To be the page instead, use [`Page`]. Only [`main`] touches stdio and signals.

mod client;
mod connection;
mod driver;
mod hub;
mod listener;
mod os;
mod page;
mod server;
mod stdio;

pub use driver::Driver;
pub use page::{Call, Page};
pub use server::Server;
pub use stdio::{main, main_with};
pub use wu_mcp_core::{
    Action, ActionCall, CallError, CallOptions, CallProgress, Config, ConfigBuilder, ConfigError,
    ErrorKind, Event, EventKind, Image, LogLevel, LoginError, PageInfo, PortState, Profile, Reply,
    ToolResult, VARIABLES_HELP, is_origin_allowed, is_reserved_event, token_matches,
};
pub use wu_mcp_std::load_config;
