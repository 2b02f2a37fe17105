//! An MCP client inside this process, so that `call` gets just what any other client would.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::thread;

use serde_json::{Value, json};
use wu_mcp_std::Server;

use crate::Result;

pub struct Session {
    requests: PipeWriter,
    answers: BufReader<PipeReader>,
    last_id: u64,
}

/// A tool's result, with the parts of a long one joined.
pub struct Outcome {
    pub text: String,
    pub image_base64: Option<String>,
    /// What the relay says of the call itself, such as that it ignored an argument.
    pub note: Option<String>,
    pub is_error: bool,
}

impl Session {
    /// Runs `work` in a session with `server`.
    pub fn with<T>(server: &Server, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (input, requests) = io::pipe().map_err(broken)?;
        let (answers, output) = io::pipe().map_err(broken)?;
        thread::scope(|scope| {
            scope.spawn(|| server.serve(input, output));
            let mut session = Self {
                requests,
                answers: BufReader::new(answers),
                last_id: 0,
            };
            let hello = json!({
                "protocolVersion": "2025-11-25",
                "capabilities": {},
                "clientInfo": { "name": "wu-mcp-server call", "version": env!("CARGO_PKG_VERSION") },
            });
            session.request("initialize", &hello.to_string())?;
            work(&mut session)
        })
    }

    pub fn tool_names(&mut self) -> Result<Vec<String>> {
        let list = self.request("tools/list", "{}")?;
        let tools = list["tools"].as_array().into_iter().flatten();
        Ok(tools.filter_map(|tool| text(&tool["name"])).collect())
    }

    /// `arguments` is a JSON object on one line. It stays text, which keeps big numbers whole.
    pub fn call(&mut self, tool: &str, arguments: &str) -> Result<Outcome> {
        let mut part = self.call_once(tool, arguments)?;
        let blocks = part["content"].as_array().into_iter().flatten();
        let images = blocks.filter(|block| block["type"] == "image");
        let mut outcome = Outcome {
            text: String::new(),
            image_base64: images.rev().find_map(|block| text(&block["data"])),
            note: None,
            is_error: false,
        };
        loop {
            let blocks = part["content"].as_array().into_iter().flatten();
            let mut cursor = None;
            for (index, block) in blocks.filter_map(|block| text(&block["text"])).enumerate() {
                match index {
                    0 => outcome.text += &block,
                    _ if block.starts_with(r#"{"cursor":"#) => cursor = Some(block),
                    _ if block.starts_with("Ignored, since wu_") => outcome.note = Some(block),
                    _ => outcome.text.extend(["\n", &block]),
                }
            }
            outcome.is_error |= part["isError"] == true;
            // A cursor dies with this process, so the rest is fetched now.
            let Some(cursor) = cursor else {
                return Ok(outcome);
            };
            part = self.call_once("wu_more", &cursor)?;
        }
    }

    fn call_once(&mut self, tool: &str, arguments: &str) -> Result<Value> {
        let params = format!(r#"{{"name":{},"arguments":{arguments}}}"#, json!(tool));
        self.request("tools/call", &params)
    }

    fn request(&mut self, method: &str, params: &str) -> Result<Value> {
        self.last_id += 1;
        let id = self.last_id;
        let line =
            format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#);
        writeln!(self.requests, "{line}").map_err(broken)?;
        for line in self.answers.by_ref().lines() {
            let mut message: Value =
                serde_json::from_str(&line.map_err(broken)?).map_err(broken)?;
            if let Some(problem) = text(&message["error"]["message"]) {
                return Err(problem);
            }
            if message["id"] == id {
                return Ok(message["result"].take());
            }
        }
        Err(broken("it closed early"))
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn broken(cause: impl std::fmt::Display) -> String {
    format!("cannot talk to the relay in this process: {cause}")
}
