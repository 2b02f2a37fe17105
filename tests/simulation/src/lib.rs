//! The core on a virtual network and clock.
//!
//! [`Network`] stands in for the runtimes, and [`Scene`] adds the shorthand that tests of one rule
//! and fuzz targets want. [`simulate`] plays random pages and clients against several relays, and
//! [`simulate_program`] plays the core's own page against one.

mod client;
mod dev_server;
mod dice;
mod network;
mod page;
mod program;
mod program_day;
mod scene;
mod world;

pub use dice::Dice;
pub use network::{Network, Process, Wire};
pub use program::{Program, actions};
pub use program_day::simulate_program;
pub use scene::Scene;
pub use world::{Tally, simulate};

/// The token of every simulated relay.
pub const TOKEN: &str = "simulated-token-0123456789";
/// An origin that the default settings allow.
pub const ORIGIN: &str = "http://localhost:5173";

/// Settings with the token, and otherwise the defaults.
pub fn config() -> wu_mcp_core::ConfigBuilder {
    wu_mcp_core::Config::builder().token(TOKEN)
}

/// Whatever leaves a relay passes through here.
fn without_token(output: &str) -> &str {
    assert!(!output.contains(TOKEN), "the token got out: {output}");
    output
}
