use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;

use serde_json::{Value, json};

use crate::wait::Gate;
use crate::{Command, OTHER_TOKEN, PATIENCE, Page, TOKEN, assert_mentions, eventually, excerpt};

/// An MCP client. It checks each line that it reads, and keeps those that nobody has asked for yet.
pub struct Client {
    input: Option<Sender<Vec<u8>>>,
    lines: Receiver<Vec<u8>>,
    gate: Gate,
    unclaimed: Vec<Value>,
    last_id: u64,
}

/// Marks `params` as those of a request of the stateless era.
pub fn stateless(mut params: Value) -> Value {
    params["_meta"]["io.modelcontextprotocol/protocolVersion"] = json!("2026-07-28");
    params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
    params
}

impl Client {
    /// Threads do the reading and writing, so that a relay that hangs fails the test and cannot hang it.
    pub fn new(
        reader: impl Read + Send + 'static,
        mut writer: impl Write + Send + 'static,
    ) -> Self {
        let (input, to_write) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || {
            to_write
                .iter()
                .try_for_each(|bytes| writer.write_all(&bytes))
        });
        let (read, lines) = mpsc::channel();
        let gate = Gate::default();
        let reader = BufReader::with_capacity(1 << 16, gate.guard(reader));
        thread::spawn(move || {
            reader
                .split(b'\n')
                .map_while(Result::ok)
                .try_for_each(|line| read.send(line))
        });
        Self {
            input: Some(input),
            lines,
            gate,
            unclaimed: Vec::new(),
            last_id: 100,
        }
    }

    /// If the relay has gone, the next read shows it.
    pub fn write(&self, bytes: impl Into<Vec<u8>>) {
        let _ = self.input.as_ref().unwrap().send(bytes.into());
    }

    pub fn send(&self, message: impl ToString) {
        self.write(message.to_string() + "\n");
    }

    pub fn end_input(&mut self) {
        self.input = None;
    }

    pub fn stop_reading(&self) {
        self.gate.set_shut(true);
    }

    /// Waits until the relay has begun to write to this client, which has stopped reading.
    pub fn await_unread_output(&self) {
        eventually("the relay writes", || self.gate.holds_bytes());
    }

    pub fn resume_reading(&self) {
        self.gate.set_shut(false);
    }

    #[track_caller]
    fn line_or_end(&mut self) -> Option<String> {
        let line = match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => String::from_utf8(line).expect("a line is not UTF-8"),
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => panic!(
                "no more output; unclaimed: {}",
                excerpt(&json!(self.unclaimed).to_string())
            ),
        };
        assert!(
            line.len() < 10 << 20,
            "a line of {} bytes makes clients hang up",
            line.len()
        );
        assert!(
            !line.contains(TOKEN) && !line.contains(OTHER_TOKEN),
            "a token is in {}",
            excerpt(&line)
        );
        Some(line)
    }

    #[track_caller]
    pub fn line(&mut self) -> String {
        self.line_or_end().expect("the output ended")
    }

    /// The first message, kept or new, that is `wanted`.
    #[track_caller]
    pub fn find(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unclaimed.iter().position(&wanted) {
            return self.unclaimed.remove(index);
        }
        loop {
            let message = parse(&self.line());
            if wanted(&message) {
                return message;
            }
            self.unclaimed.push(message);
        }
    }

    #[track_caller]
    pub fn message(&mut self) -> Value {
        self.find(|_| true)
    }

    /// All that is written until the output ends.
    #[track_caller]
    pub fn remaining(&mut self) -> Vec<Value> {
        while let Some(line) = self.line_or_end() {
            self.unclaimed.push(parse(&line));
        }
        std::mem::take(&mut self.unclaimed)
    }

    #[track_caller]
    pub fn response(&mut self, id: impl Into<Value>) -> Value {
        let id = id.into();
        self.find(|message| message["id"] == id)
    }

    #[track_caller]
    pub fn notification(&mut self, method: &str) -> Value {
        self.find(|message| message["method"] == format!("notifications/{method}"))["params"].take()
    }

    /// `params` may be JSON text that no `Value` can hold.
    pub fn begin_request(&mut self, method: &str, params: impl ToString) -> u64 {
        self.last_id += 1;
        let (id, params) = (self.last_id, params.to_string());
        self.send(format!(
            r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#
        ));
        id
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: impl ToString) -> Value {
        let id = self.begin_request(method, params);
        self.response(id)
    }

    #[track_caller]
    pub fn initialize(&mut self, revision: &str) -> Value {
        let params = json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "suite", "version": "1"}});
        let result = self.request("initialize", params)["result"].take();
        self.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        result
    }

    #[track_caller]
    pub fn tools(&mut self) -> Vec<Value> {
        let response = self.request("tools/list", "{}");
        assert!(response["result"].get("nextCursor").is_none());
        response["result"]["tools"]
            .as_array()
            .unwrap_or_else(|| panic!("no tools in {response}"))
            .clone()
    }

    pub fn begin(&mut self, tool: &str, arguments: impl ToString) -> u64 {
        self.begin_request(
            "tools/call",
            format!(
                r#"{{"name":"{tool}","arguments":{}}}"#,
                arguments.to_string()
            ),
        )
    }

    #[track_caller]
    pub fn answer(&mut self, id: impl Into<Value>) -> Answer {
        Answer::new(self.response(id))
    }

    /// A call that the relay answers without a page's help.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: impl ToString) -> Answer {
        let id = self.begin(tool, arguments);
        self.answer(id)
    }

    /// Begins a call, and waits until `page` has it.
    #[track_caller]
    pub fn begin_at(
        &mut self,
        page: &Page,
        tool: &str,
        arguments: impl ToString,
    ) -> (u64, Command) {
        let id = self.begin(tool, arguments);
        (id, page.command())
    }

    /// A call that `page` answers with `result`.
    #[track_caller]
    pub fn relay_result(&mut self, page: &Page, result: impl ToString) -> Answer {
        let (id, command) = self.begin_at(page, "wu_get_state", "{}");
        page.reply(&command, result);
        self.answer(id)
    }

    pub fn cancel(&self, id: impl Into<Value>) {
        self.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id.into()}}));
    }

    #[track_caller]
    pub fn is_connected(&mut self) -> bool {
        self.call("wu_conexion", "{}").json()["app_conectada"]
            .as_bool()
            .unwrap()
    }

    #[track_caller]
    pub fn await_page(&mut self) {
        eventually("the relay has a page", || self.is_connected());
    }

    #[track_caller]
    pub fn await_no_page(&mut self) {
        eventually("the relay has no page", || !self.is_connected());
    }

    /// Asserts that nothing has been written beyond what the test has claimed.
    #[track_caller]
    pub fn assert_quiet(&mut self) {
        assert_eq!(self.request("ping", "{}")["result"], json!({}));
        assert!(
            self.unclaimed.is_empty(),
            "unexpected: {}",
            excerpt(&json!(self.unclaimed).to_string())
        );
    }

    /// Asserts that a new call is the next thing that `page` gets, and that its result comes back.
    #[track_caller]
    pub fn assert_reaches(&mut self, page: &Page) {
        let marker = json!({"path": format!("marker{}", self.last_id)});
        let (id, command) = self.begin_at(page, "wu_get_state", &marker);
        assert_eq!((&*command.name, &command.params), ("get_state", &marker));
        page.reply(&command, &marker);
        assert_eq!(self.answer(id).json(), marker);
    }

    /// Asserts that calls still work, and that neither side was sent anything that the test has not seen.
    #[track_caller]
    pub fn assert_in_step(&mut self, page: &Page) {
        self.assert_reaches(page);
        self.assert_quiet();
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.resume_reading();
    }
}

/// Like the Python client, this refuses a lone surrogate.
#[track_caller]
fn parse(line: &str) -> Value {
    let message: Value =
        serde_json::from_str(line).unwrap_or_else(|error| panic!("{error} in {}", excerpt(line)));
    for part in message
        .as_array()
        .map_or(std::slice::from_ref(&message), Vec::as_slice)
    {
        assert_eq!(part["jsonrpc"], "2.0");
        let kinds = ["result", "error", "method"]
            .into_iter()
            .filter(|key| part.get(key).is_some());
        assert_eq!(kinds.count(), 1, "in {}", excerpt(line));
        assert!(
            (part.as_object().unwrap().iter()).all(|(key, value)| {
                !value.is_null() || (key == "id" && part.get("error").is_some())
            }),
            "a null in {}",
            excerpt(line)
        );
    }
    message
}

/// The result of `tools/call`.
#[derive(Debug)]
pub struct Answer {
    pub is_error: bool,
    pub text: String,
    pub result: Value,
}

impl Answer {
    #[track_caller]
    pub fn new(response: Value) -> Self {
        let result = response
            .get("result")
            .unwrap_or_else(|| panic!("no result in {response}"))
            .clone();
        assert_eq!(result["content"][0]["type"], "text");
        assert!(result.get("structuredContent").is_none());
        let is_error = result["isError"]
            .as_bool()
            .expect("isError is always present");
        Self {
            is_error,
            text: result["content"][0]["text"].as_str().unwrap().to_owned(),
            result,
        }
    }

    /// The text of an answer that must not be an error.
    #[track_caller]
    pub fn ok(&self) -> &str {
        assert!(!self.is_error, "the call failed: {}", excerpt(&self.text));
        &self.text
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.ok()).unwrap()
    }

    #[track_caller]
    pub fn assert_error(&self, words: &[&str]) {
        assert!(
            self.is_error,
            "the call did not fail: {}",
            excerpt(&self.text)
        );
        assert_mentions(&self.text, words);
    }
}
