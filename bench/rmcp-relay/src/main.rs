//! A minimal relay on rmcp and tokio: one tool, one page, the v1 login and a time-out.
//!
//! It gets the cheap choices that its author would make: one thread, `TCP_NODELAY`, a small read
//! buffer, and results that are never parsed into a tree.

use std::collections::HashMap;
use std::env;
use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::stream::SplitSink;
use futures_util::{SinkExt, StreamExt};
use rmcp::handler::server::{router::tool::ToolRouter, wrapper::Parameters};
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, ServerCapabilities, ServerConfig};
use rmcp::{ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::{Message, protocol::WebSocketConfig};

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Deserialize, Serialize, schemars::JsonSchema)]
struct Action {
    action: String,
    params: Option<JsonObject>,
}

#[derive(Serialize)]
struct Command<'a> {
    id: &'a str,
    command: &'a str,
    params: Action,
}

#[derive(Deserialize)]
struct Reply<'a> {
    id: &'a str,
    #[serde(borrow)]
    result: &'a RawValue,
}

#[derive(Default)]
struct Link {
    page: tokio::sync::Mutex<Option<SplitSink<WebSocketStream<TcpStream>, Message>>>,
    pending: Mutex<HashMap<String, oneshot::Sender<String>>>,
    last_id: AtomicU64,
}

impl Link {
    async fn serve_page(&self, socket: TcpStream) -> Fallible<()> {
        socket.set_nodelay(true)?;
        let config = WebSocketConfig::default().read_buffer_size(16 * 1024);
        let (mut sink, mut frames) =
            tokio_tungstenite::accept_async_with_config(socket, Some(config))
                .await?
                .split();
        let login: Value =
            serde_json::from_str(frames.next().await.ok_or("no login")??.to_text()?)?;
        if login["token"] != env::var("WU_MCP_TOKEN")? {
            return Err("wrong token".into());
        }
        let mut page = self.page.lock().await;
        sink.send(Message::text(
            json!({"type": "auth_result", "success": true}).to_string(),
        ))
        .await?;
        *page = Some(sink);
        drop(page);

        while let Some(frame) = frames.next().await {
            let frame = frame?;
            let reply: Reply = serde_json::from_str(frame.to_text()?)?;
            if let Some(caller) = self.pending.lock().unwrap().remove(reply.id) {
                let _ = caller.send(reply.result.get().to_owned());
            }
        }
        Ok(())
    }

    async fn call(&self, command: &str, params: Action) -> Fallible<String> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed).to_string();
        let frame = serde_json::to_string(&Command {
            id: &id,
            command,
            params,
        })?;
        let (caller, reply) = oneshot::channel();
        self.pending.lock().unwrap().insert(id, caller);
        self.page
            .lock()
            .await
            .as_mut()
            .ok_or("no page")?
            .send(Message::text(frame))
            .await?;
        Ok(tokio::time::timeout(Duration::from_secs(30), reply).await??)
    }
}

struct Relay {
    link: Arc<Link>,
    tools: ToolRouter<Self>,
}

#[tool_router]
impl Relay {
    #[tool(description = "Run an action in the page")]
    async fn wu_execute_action(&self, Parameters(action): Parameters<Action>) -> CallToolResult {
        match self.link.call("execute_action", action).await {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        }
    }
}

#[tool_handler(router = self.tools)]
impl ServerHandler for Relay {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Fallible<()> {
    let listener = TcpListener::bind(("127.0.0.1", env::var("WU_MCP_PORT")?.parse()?)).await?;
    let link = Arc::new(Link::default());
    let relay = Relay {
        link: link.clone(),
        tools: Relay::tool_router(),
    };
    tokio::spawn(async move { link.serve_page(listener.accept().await?.0).await });
    relay
        .serve(rmcp::transport::stdio())
        .await?
        .waiting()
        .await?;
    Ok(())
}
