//! The page: a thread that answers each command with a prepared result, one write for each as a browser does.

use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, Result, ensure};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use crate::kind::Kind;
use crate::retry::retry;
use crate::work::{Action, id_in};

pub const TOKEN: &str = "benchmark-token-0123456789";

type Socket = WebSocket<TcpStream>;

/// The thread ends with its relay.
pub struct Page(Arc<Shared>);

#[derive(Default)]
struct Shared {
    gather: AtomicUsize,
    pings: AtomicUsize,
}

impl Page {
    pub fn connect(kind: Kind, port: u16) -> Result<Self> {
        let stream = retry(|| Ok(TcpStream::connect(("127.0.0.1", port))?))?;
        stream.set_nodelay(true)?;
        let request = ClientRequestBuilder::new(format!("ws://127.0.0.1:{port}").parse()?)
            .with_header("Origin", "http://localhost:5173");
        let config = WebSocketConfig::default().read_buffer_size(16 * 1024);
        let (mut socket, _) =
            tungstenite::client::client_with_config(request, stream, Some(config))?;
        log_in(kind, &mut socket)?;
        let page = Self(Arc::default());
        let shared = page.0.clone();
        thread::spawn(move || answer(socket, &shared));
        Ok(page)
    }

    /// From now on, holds replies until `calls` commands have come, and sends them in reverse.
    pub fn gather(&self, calls: usize) {
        self.0.gather.store(calls, Ordering::Relaxed);
    }

    pub fn pings(&self) -> usize {
        self.0.pings.load(Ordering::Relaxed)
    }
}

fn exchange(socket: &mut Socket, frame: &Value) -> Result<Value> {
    socket.send(Message::text(frame.to_string()))?;
    loop {
        if let Message::Text(text) = socket.read()? {
            return Ok(serde_json::from_str(&text)?);
        }
    }
}

/// Our relays get a page with every feature, since each may cost them something for each call.
fn log_in(kind: Kind, socket: &mut Socket) -> Result<()> {
    let last_frame = match kind {
        Kind::Floor => return Ok(()),
        Kind::Node | Kind::Rmcp => json!({"type": "auth", "token": TOKEN}),
        Kind::Std | Kind::Smol | Kind::Wasm | Kind::Other => {
            let nonce = "11".repeat(32);
            let challenge = exchange(
                socket,
                &json!({"type": "auth_hello", "version": 2, "nonce": nonce}),
            )?;
            let challenge = challenge["nonce"].as_str().context("no challenge")?;
            let mac = Hmac::<Sha256>::new_from_slice(TOKEN.as_bytes())?
                .chain_update(["wu-mcp/2", "client", "page", &nonce, challenge].join("\n"));
            let proof = hex::encode(mac.finalize().into_bytes());
            json!({"type": "auth_proof", "proof": proof, "pageId": "bench", "features": ["cancel", "progress", "ping", "actions"]})
        }
    };
    let result = exchange(socket, &last_frame)?;
    ensure!(result["success"] == true, "the login failed: {result}");
    Ok(())
}

fn answer(mut socket: Socket, shared: &Shared) -> Result<()> {
    let mut held = Vec::new();
    loop {
        let message = socket.read()?;
        let Message::Text(frame) = message else {
            shared
                .pings
                .fetch_add(message.is_ping().into(), Ordering::Relaxed);
            continue;
        };
        let Some(action) = Action::ALL
            .into_iter()
            .find(|action| frame.contains(action.name()))
        else {
            if frame.contains("ping") {
                socket.send(Message::text(r#"{"type":"pong"}"#))?;
            }
            continue;
        };
        let id = id_in(&frame).context("a command has no id")?;
        held.push([r#"{"id":"#, id, r#","result":"#, action.result(), "}"].concat());
        if held.len() >= shared.gather.load(Ordering::Relaxed) {
            while let Some(reply) = held.pop() {
                socket.send(Message::text(reply))?;
            }
        }
    }
}
