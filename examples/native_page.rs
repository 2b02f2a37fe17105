//! A native program in the page's place: it logs in to a relay and offers an agent one action.
//!
//! Start `wu-mcp-server` from your MCP client, and then, with the same token and port:
//!
//! ```sh
//! WU_MCP_TOKEN=... WU_MCP_PORT=19100 cargo run --example native_page
//! ```
//!
//! The agent calls it with `wu_execute_action` or, in the agent profile, as the tool `app_sum`.

use std::env;
use std::error::Error;
use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};
use wu_mcp_core::{Login, LoginStep};

type Socket = WebSocket<MaybeTlsStream<TcpStream>>;

fn main() -> Result<(), Box<dyn Error>> {
    let token = env::var("WU_MCP_TOKEN").map_err(|_| "set WU_MCP_TOKEN to the relay's token")?;
    let port = env::var("WU_MCP_PORT").unwrap_or_else(|_| "19100".into());

    // The relay wants an Origin of every page, and by default takes any on loopback.
    let url = format!("ws://127.0.0.1:{port}").parse()?;
    let request = ClientRequestBuilder::new(url).with_header("Origin", "http://localhost");
    let (mut socket, _) = tungstenite::connect(request)?;
    log_in(&mut socket, &token)?;
    send(
        &mut socket,
        json!({"type": "actions", "actions": actions()}),
    )?;

    while let Some(text) = next_text(&mut socket)? {
        let frame: Value = serde_json::from_str(&text)?;
        let reply = match frame["command"].as_str() {
            Some("list_actions") => {
                json!({"id": frame["id"], "result": {"actions": actions(), "count": 1}})
            }
            Some("execute_action") => {
                json!({"id": frame["id"], "result": execute(&frame["params"])})
            }
            Some(other) => json!({"id": frame["id"], "error": format!("Unknown command: {other}")}),
            // A page ignores frames that it does not know.
            None => continue,
        };
        send(&mut socket, reply)?;
    }
    Ok(())
}

/// Each side proves to the other that it has the token, and neither sends it.
fn log_in(socket: &mut Socket, token: &str) -> Result<(), Box<dyn Error>> {
    let mut nonce = [0; 32];
    getrandom::fill(&mut nonce)?;
    let mut login = Login::new(token, nonce)
        .page_id("calculator")
        .features(&["actions"]);
    socket.send(Message::text(login.hello()))?;
    loop {
        let text = next_text(socket)?.ok_or("the relay hung up; it may already have a page")?;
        match login.handle_text(&text)? {
            LoginStep::Send(text) => socket.send(Message::text(text))?,
            LoginStep::Done { .. } => return Ok(()),
        }
    }
}

fn actions() -> Value {
    json!([{
        "name": "sum",
        "description": "Adds two numbers",
        "parameters": {
            "type": "object",
            "properties": {"a": {"type": "number"}, "b": {"type": "number"}},
            "required": ["a", "b"],
        },
        "annotations": {"readOnlyHint": true},
    }])
}

/// The relay does not check an action's parameters against its schema; that is the page's job.
fn execute(call: &Value) -> Value {
    let (action, params) = (&call["action"], &call["params"]);
    match (action.as_str(), params["a"].as_f64(), params["b"].as_f64()) {
        (Some("sum"), Some(a), Some(b)) => {
            json!({"action": action, "success": true, "result": {"sum": a + b}})
        }
        (Some("sum"), ..) => {
            json!({"action": action, "success": false, "reason": "a and b must be numbers"})
        }
        _ => json!({"action": action, "success": false, "reason": "No such action"}),
    }
}

fn send(socket: &mut Socket, frame: Value) -> tungstenite::Result<()> {
    socket.send(Message::text(frame.to_string()))
}

/// `None` once the relay has closed the link. Reading also answers the relay's pings.
fn next_text(socket: &mut Socket) -> tungstenite::Result<Option<String>> {
    loop {
        match socket.read()? {
            Message::Text(text) => return Ok(Some(text.to_string())),
            Message::Close(_) => return Ok(None),
            _ => {}
        }
    }
}
