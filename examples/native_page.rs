//! A native program in the page's place: it offers an agent one action, as the tool `app_sum`.
//!
//! Start `wu-mcp-server` from your MCP client. Before or after, with the same token and port:
//!
//! ```sh
//! WU_MCP_TOKEN=... WU_MCP_PORT=19100 cargo run --example native_page
//! ```

use serde_json::json;
use wu_mcp_std::{Action, Page, load_config};

#[derive(serde::Deserialize)]
struct Sum {
    a: f64,
    b: f64,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let schema = json!({
        "type": "object",
        "properties": {"a": {"type": "number"}, "b": {"type": "number"}},
        "required": ["a", "b"],
    });
    let sum = Action::new("sum", "Adds two numbers").parameters(schema);
    let page = Page::connect(load_config()?, "calculator", [sum.read_only()])?;

    // Only the text of an error says what to do, and `main` would print its `Debug`.
    while let Some(call) = page.next_call().map_err(|error| error.to_string())? {
        match call.parse() {
            Ok(Sum { a, b }) => call.answer(json!({"sum": a + b})),
            Err(error) => call.fail(format!("a and b must be numbers: {error}")),
        }
    }
    Ok(())
}
