//! What a long day costs: memory over a million calls, and wake-ups while nothing happens.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::options::Options;
use crate::page::Page;
use crate::relay::{Relay, free_port};
use crate::report::Unit::{Bytes, Count, Seconds};
use crate::report::{Figure, Samples, Targets};

const EARLY: Figure = Figure("memory after 100,000 calls", Bytes);
const HIGHEST: Figure = Figure("highest of the samples, one each 100,000 calls", Bytes);
const LATE: Figure = Figure("memory after 1,000,000 calls", Bytes);

const WAKE_UPS: Figure = Figure("times woken in 30 s", Count);
const HEARTBEATS: Figure = Figure("heartbeats sent in those 30 s", Count);
const IDLE_CPU: Figure = Figure("CPU in those 30 s", Seconds);

pub fn million_calls(options: &Options) -> Result<()> {
    let mut samples = Samples::default();
    let mut targets = Targets::default();
    for kind in options.ours() {
        let (mut relay, _page) = Relay::with_page(options, kind, &[])?;
        let mut memory = [0.0; 10];
        for sample in &mut memory {
            relay.client.pipelined(100_000, 32)?;
            *sample = relay.resident_bytes()?;
        }
        let highest = memory.into_iter().fold(0.0, f64::max);
        samples.add(EARLY, kind, memory[0]);
        samples.add(LATE, kind, memory[9]);
        samples.add(HIGHEST, kind, highest);
        // A leak of the smallest allocation in one call of a hundred would be over this.
        targets.at_most(
            kind,
            "growth after the first 100,000 calls",
            Some((highest - memory[0]) / 1e3),
            100.0,
            "kB",
        );
    }
    samples.print("A million calls, 32 in flight", &options.ours());
    targets.print();
    Ok(())
}

/// Reads each relay's CPU clock every 10 ms. A run of readings in which it moved is one wake-up.
pub fn wake_ups(options: &Options) -> Result<()> {
    // Idle relays do not disturb each other, so all are watched at once.
    let mut watched = Vec::new();
    for &kind in &options.relays {
        let relay = Relay::start(options, kind, free_port()?, &[])?;
        watched.push((kind, Page::connect(kind, relay.port)?, relay, Vec::new()));
    }
    // Lets the login's timer pass.
    thread::sleep(Duration::from_secs(6));
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(30) {
        for (.., relay, readings) in &mut watched {
            readings.push(relay.cpu()?);
        }
        thread::sleep(Duration::from_millis(10));
    }

    let mut samples = Samples::default();
    let mut targets = Targets::default();
    for (kind, page, _, readings) in watched {
        let wake_ups = readings
            .windows(3)
            .filter(|cpu| cpu[0] == cpu[1] && cpu[1] < cpu[2])
            .count() as f64;
        samples.add(WAKE_UPS, kind, wake_ups);
        samples.add(HEARTBEATS, kind, page.pings() as f64);
        samples.add(IDLE_CPU, kind, readings[readings.len() - 1] - readings[0]);
        if kind.is_ours() {
            let label = "wake-ups when idle";
            targets.at_most(
                kind,
                label,
                samples.ratio((WAKE_UPS, kind), (HEARTBEATS, kind)),
                1.0,
                "× heartbeats",
            );
        }
    }
    samples.print("Idle, with a page connected", &options.relays);
    targets.print();
    Ok(())
}
