//! A scripted MCP client, which keeps the books on its requests.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde_json::{Value, json};
use wu_mcp_core::ClientId;

use crate::page::Delivered;
use crate::{Dice, Network, Process};

/// What all clients have learnt, to be held against what the pages saw.
#[derive(Default)]
pub(crate) struct Books {
    pub last_number: u64,
    pub delivered: Delivered,
    /// Requests whose error did not warn that they may have run.
    pub said_unsent: BTreeSet<u64>,
    pub results: usize,
    pub errors: usize,
    pub cancels: usize,
}

impl Books {
    pub fn next_request(&mut self, dice: &mut Dice) -> (u64, Value) {
        self.last_number += 1;
        let padding = "x".repeat(dice.pick(&[0, 0, 0, 0, 0, 900, 900, 3000]));
        let params = json!({"number": self.last_number, "echo": dice.pick(&[0, 0, 0, 200, 600]), "padding": padding});
        (
            self.last_number,
            json!({"action": "echo", "params": params}),
        )
    }

    pub fn note_result(&mut self, number: u64, text: &str) {
        assert_eq!(
            Some(text),
            self.delivered.get(&number).map(String::as_str),
            "the result of {number}"
        );
        self.results += 1;
    }

    pub fn note_error(&mut self, number: u64, may_have_run: bool) {
        self.said_unsent.extend((!may_have_run).then_some(number));
        self.errors += 1;
    }
}

struct Request {
    number: u64,
    is_batched: bool,
    /// When the relay had all of it.
    taken_at: Option<Duration>,
    progress: f64,
}

pub(crate) struct Client {
    pub process: Process,
    id: ClientId,
    unsent: Vec<u8>,
    /// By id. Ids start at 0 in each client, so equal ones meet at the holder.
    waiting: BTreeMap<u64, Request>,
    /// Cancelled, but perhaps after their answer had joined an unfinished batch.
    cancelled_in_batch: BTreeSet<u64>,
    next_id: u64,
    most_unread: usize,
}

impl Client {
    pub fn open(net: &mut Network, process: Process, most_unread: usize) -> Self {
        let id = net.with(process, |relay, _| relay.open_client());
        let (waiting, cancelled_in_batch) = Default::default();
        let mut client = Self {
            process,
            id,
            unsent: Vec::new(),
            waiting,
            cancelled_in_batch,
            next_id: 0,
            most_unread,
        };
        let params = json!({"protocolVersion": "2025-03-26"});
        client.queue(
            &json!({"jsonrpc": "2.0", "id": "other", "method": "initialize", "params": params}),
        );
        client
    }

    fn queue(&mut self, message: &Value) {
        self.unsent.extend(format!("{message}\n").bytes());
    }

    pub fn request(&mut self, books: &mut Books, dice: &mut Dice) {
        let batch_size = dice.pick(&[0, 0, 0, 0, 0, 1, 3]);
        let mut messages = Vec::new();
        for id in (self.next_id..).take(batch_size.max(1)) {
            let (number, arguments) = books.next_request(dice);
            let mut meta = json!({"progressToken": id});
            if dice.one_in(3) {
                meta["io.modelcontextprotocol/protocolVersion"] = json!("2026-07-28");
                meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
            }
            let (name, arguments) = match dice.one_in(8) {
                true => ("wu_open", json!({"url": format!("/{number}")})),
                false => ("wu_execute_action", arguments),
            };
            let params = json!({"name": name, "arguments": arguments, "_meta": meta});
            messages.push(
                json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}),
            );
            self.waiting.insert(
                id,
                Request {
                    number,
                    is_batched: batch_size > 0,
                    taken_at: None,
                    progress: -1.0,
                },
            );
            self.next_id = id + 1;
        }
        self.queue(&if batch_size == 0 {
            messages.remove(0)
        } else {
            messages.into()
        });
    }

    /// Traffic whose answers are not in the books.
    pub fn chatter(&mut self, dice: &mut Dice) {
        let select =
            json!({"name": "wu_pages", "arguments": {"select": dice.pick(&["a", "b", "absent"])}});
        let request = |method, params| json!({"jsonrpc": "2.0", "id": "other", "method": method, "params": params});
        match dice.roll(6) {
            0 => self.queue(&request("tools/list", Value::Null)),
            1 => self.unsent.extend(b"{\"id\":\xff\n"),
            _ => self.queue(&request("tools/call", select)),
        }
    }

    /// Offers up to `count` bytes.
    pub fn write(&mut self, net: &mut Network, count: usize) {
        let piece = &self.unsent[..count.min(self.unsent.len())];
        let taken = net.with(self.process, |relay, now| {
            relay.handle_input(now, self.id, piece)
        });
        self.unsent.drain(..taken);
        if self.unsent.is_empty() {
            self.waiting
                .values_mut()
                .for_each(|request| _ = request.taken_at.get_or_insert(net.now));
        }
    }

    pub fn write_all(&mut self, net: &mut Network, books: &mut Books) {
        while !self.unsent.is_empty() {
            self.read(net, books);
            self.write(net, usize::MAX);
        }
    }

    pub fn read(&mut self, net: &mut Network, books: &mut Books) {
        let output = net.output(self.process, self.id);
        assert!(
            output.len() <= self.most_unread,
            "{} bytes were queued for a client",
            output.len()
        );
        for line in output.lines() {
            match serde_json::from_str(line).unwrap() {
                Value::Array(messages) => messages
                    .iter()
                    .for_each(|message| self.handle(message, books)),
                message => self.handle(&message, books),
            }
        }
    }

    fn handle(&mut self, message: &Value, books: &mut Books) {
        if let Some(id) = message["params"]["progressToken"].as_u64() {
            let progress = message["params"]["progress"].as_f64().unwrap();
            match self.waiting.get_mut(&id) {
                Some(request) => {
                    assert!(std::mem::replace(&mut request.progress, progress) < progress)
                }
                None => panic!("progress for a finished call: {message}"),
            }
        }
        let Some(id) = message["id"]
            .as_u64()
            .filter(|id| !self.cancelled_in_batch.remove(id))
        else {
            return;
        };
        let Some(request) = self.waiting.remove(&id) else {
            panic!("an answer to a request that was cancelled or answered before: {message}");
        };
        let text = message["result"]["content"][0]["text"]
            .as_str()
            .unwrap_or_default();
        match message["result"]["isError"].as_bool() {
            Some(false) => books.note_result(request.number, text),
            _ => books.note_error(request.number, text.contains("may have run")),
        }
    }

    pub fn cancel(&mut self, net: &mut Network, books: &mut Books, dice: &mut Dice) {
        self.write_all(net, books);
        self.read(net, books);
        let index = dice.index(self.waiting.len());
        let id = index
            .and_then(|index| self.waiting.keys().nth(index).copied())
            .unwrap_or(0);
        if let Some(request) = self.waiting.remove(&id) {
            self.cancelled_in_batch
                .extend(request.is_batched.then_some(id));
            books.cancels += 1;
        }
        self.queue(&json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}));
        self.write_all(net, books);
    }

    pub fn restart_clocks(&mut self, now: Duration) {
        self.waiting
            .values_mut()
            .for_each(|request| request.taken_at = request.taken_at.and(Some(now)));
    }

    /// Call this right after reading.
    pub fn assert_none_older_than(&self, age: Duration, now: Duration) {
        for (id, request) in &self.waiting {
            assert!(
                request.taken_at.is_none_or(|time| now - time <= age),
                "request {id} missed its deadline"
            );
        }
    }

    /// Ends the input, after which every request must have its answer.
    pub fn end(mut self, net: &mut Network, books: &mut Books) {
        self.write_all(net, books);
        net.with(self.process, |relay, now| {
            relay.handle_input_end(now, self.id)
        });
        self.read(net, books);
        assert!(
            self.waiting.is_empty(),
            "never answered: {:?}",
            self.waiting.keys()
        );
        self.vanish(net);
    }

    pub fn vanish(self, net: &mut Network) {
        net.with(self.process, |relay, now| {
            relay.close_client(now, self.id);
            // A stale id does nothing.
            assert_eq!(relay.handle_input(now, self.id, b"{}\n"), 3);
            assert!(!relay.poll_output(self.id, &mut Vec::new()));
        });
    }
}
