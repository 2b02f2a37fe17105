//! The core with no I/O: the time and the allocations of one call, from its line to its answer.

#[allow(dead_code)]
#[path = "../../driver/src/work.rs"]
mod work;

use std::alloc::System;
use std::error::Error;
use std::fmt::Write;
use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use wu_mcp_core::{
    ClientId, Config, Incoming, Login, LoginStep, Outgoing, Relay, SocketId, Upgrade,
};

use crate::work::Action;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const TOKEN: &str = "benchmark-token-0123456789";
const ROUNDS: usize = 9;

/// The buffers are kept, so that every allocation counted is the core's.
struct Bench {
    relay: Relay,
    client: ClientId,
    page: SocketId,
    now: Duration,
    input: String,
    output: Vec<u8>,
}

impl Bench {
    fn new() -> Result<Self, Box<dyn Error>> {
        let now = Duration::ZERO;
        let mut relay = Relay::new(Config::builder().token(TOKEN).build()?, [1; 32]);
        let (client, page) = (
            relay.open_client(),
            relay.handle_accept(now, Ipv4Addr::LOCALHOST.into()),
        );
        let headers = [
            ("Upgrade", &b"websocket"[..]),
            ("Origin", b"http://localhost"),
        ];
        relay.handle_upgrade(now, page, &Upgrade::from_headers(headers))?;
        let mut bench = Self {
            relay,
            client,
            page,
            now,
            input: String::new(),
            output: Vec::new(),
        };

        let mut login =
            Login::new(TOKEN, [2; 32]).features(&["cancel", "progress", "ping", "actions"]);
        let mut step = LoginStep::Send(login.hello());
        while let LoginStep::Send(text) = step {
            bench.relay.handle_message(now, page, Incoming::Text(&text));
            step = login.handle_text(&bench.next_frame())?;
        }
        Ok(bench)
    }

    fn next_frame(&mut self) -> String {
        while self.relay.poll_task().is_some() {}
        match self.relay.poll_frame(self.page) {
            Some(Outgoing::Text(frame)) => frame,
            other => panic!("expected a text frame, got {other:?}"),
        }
    }

    fn call(&mut self, id: u32, action: Action) {
        self.now += Duration::from_micros(1);
        self.input.clear();
        action.write_request(&mut self.input, id.into());
        assert_eq!(
            self.relay
                .handle_input(self.now, self.client, self.input.as_bytes()),
            self.input.len()
        );

        let command = self.next_frame();
        self.input.clear();
        let id = work::id_in(&command).expect("a command has an id");
        let _ = write!(self.input, r#"{{"id":{id},"result":{}}}"#, action.result());
        self.relay
            .handle_message(self.now, self.page, Incoming::Text(&self.input));

        while self.relay.poll_task().is_some() {}
        self.output.clear();
        self.relay.poll_output(self.client, &mut self.output);
        assert!(
            action.is_answered_by(&self.output),
            "{}",
            String::from_utf8_lossy(&self.output)
        );
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut bench = Bench::new()?;
    println!("| For each call | Time | Allocations | Bytes allocated |\n|---|---|---|---|");
    for (label, action, calls) in [
        ("a small result", Action::Sum, 50_000),
        ("0.9 MB of small records", Action::Records, 30),
    ] {
        (0..calls).for_each(|id| bench.call(id, action));
        let region = Region::new(ALLOCATOR);
        let mut times = [(); ROUNDS].map(|()| {
            let start = Instant::now();
            (0..calls).for_each(|id| bench.call(id, action));
            start.elapsed() / calls
        });
        let used = region.change();
        times.sort();
        let each = |total: usize| total as f64 / (ROUNDS as f64 * f64::from(calls));
        let (allocations, bytes) = (
            each(used.allocations + used.reallocations),
            each(used.bytes_allocated),
        );
        println!(
            "| {label} | {:.2?} | {allocations:.1} | {bytes:.0} |",
            times[ROUNDS / 2]
        );
    }
    Ok(())
}
