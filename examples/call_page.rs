//! Calls a page from plain Rust, with no MCP: runs one of its actions and prints the result.
//!
//! ```sh
//! WU_MCP_TOKEN=... cargo run --example call_page -- sum_local '{"a":2,"b":3}'
//! ```
//!
//! Open your page, which connects as it would to `wu-mcp-server`.

use std::env;
use std::error::Error;
use std::process::ExitCode;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use wu_mcp_std::Server;

/// What a page answers to `execute_action`.
#[derive(Deserialize)]
struct Outcome {
    success: bool,
    #[serde(default)]
    result: Value,
    #[serde(default)]
    reason: String,
}

fn main() -> ExitCode {
    match run() {
        Ok(result) => {
            println!("{result}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<Value, Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let action = arguments.next().ok_or("usage: call_page ACTION [JSON]")?;
    let params: Value = serde_json::from_str(arguments.next().as_deref().unwrap_or("{}"))?;

    // Unlike `bind`, `share` also works while an editor's relay has the port. Dropping closes it.
    let server = Server::share(wu_mcp_std::load_config()?)?;
    eprintln!("Waiting for a page on ws://{}", server.local_addr());
    server.wait_for_page(Duration::from_secs(60))?;

    // An error here is the link's, and its `may_have_run` says whether trying again is safe.
    let reply = server.call(
        "execute_action",
        &json!({"action": action, "params": params}).to_string(),
    )?;

    // An action that the page refused is a reply like any other.
    let outcome: Outcome = reply.parse()?;
    if outcome.success {
        Ok(outcome.result)
    } else {
        Err(outcome.reason.into())
    }
}
