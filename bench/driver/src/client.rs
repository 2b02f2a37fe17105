//! The MCP client: one write for each request, as real clients do, and only a cheap check while timed.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::report::median;
use crate::work::Action;

const INITIALIZE: &str = r#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}"#;

pub struct Client {
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    line: Vec<u8>,
    last_id: u64,
}

impl Client {
    pub fn open(stdin: ChildStdin, stdout: ChildStdout) -> Result<Self> {
        let mut client = Self {
            stdin,
            stdout: BufReader::with_capacity(1 << 16, stdout),
            line: Vec::new(),
            last_id: 0,
        };
        client
            .stdin
            .write_all(format!("{INITIALIZE}\n").as_bytes())?;
        client.read_line()?;
        client
            .stdin
            .write_all(b"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n")?;
        Ok(client)
    }

    fn read_line(&mut self) -> Result<()> {
        self.line.clear();
        ensure!(
            self.stdout.read_until(b'\n', &mut self.line)? > 0,
            "the relay ended"
        );
        Ok(())
    }

    fn send(&mut self, action: Action) -> Result<()> {
        self.last_id += 1;
        let mut line = String::with_capacity(200);
        action.write_request(&mut line, self.last_id);
        Ok(self.stdin.write_all(line.as_bytes())?)
    }

    fn receive(&mut self, action: Action) -> Result<()> {
        self.read_line()?;
        let start = &self.line[..self.line.len().min(400)];
        ensure!(
            action.is_answered_by(&self.line),
            "a call failed: {}",
            String::from_utf8_lossy(start)
        );
        Ok(())
    }

    /// Makes one call and checks all of its answer.
    pub fn verify(&mut self, action: Action) -> Result<()> {
        self.send(action)?;
        self.receive(action)?;
        let answer: Value = serde_json::from_slice(&self.line)?;
        let is_whole = match answer["result"]["content"][0]["text"].as_str() {
            Some(text) => text == action.result(),
            // The floor adds no envelope.
            None => answer["result"] == serde_json::from_str::<Value>(action.result())?,
        };
        ensure!(
            is_whole && answer["id"] == self.last_id,
            "the relay changed the result of {}",
            action.name()
        );
        Ok(())
    }

    /// Makes one call at a time, and returns the median round trip in seconds.
    pub fn one_by_one(&mut self, action: Action, calls: usize) -> Result<f64> {
        let mut round_trips = Vec::with_capacity(calls);
        for _ in 0..calls {
            let start = Instant::now();
            self.send(action)?;
            self.receive(action)?;
            round_trips.push(start.elapsed().as_secs_f64());
        }
        Ok(median(&round_trips))
    }

    /// Makes small calls, sending a new one for each answer so that `in_flight` are always out.
    pub fn pipelined(&mut self, calls: usize, in_flight: usize) -> Result<()> {
        for step in 0..calls + in_flight {
            if step >= in_flight {
                self.receive(Action::Sum)?;
            }
            if step < calls {
                self.send(Action::Sum)?;
            }
        }
        Ok(())
    }
}
