//! The figures that are held against the floor and the rivals. Each round starts each relay afresh.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::kind::Kind;
use crate::options::{Options, Row};
use crate::placement::apart;
use crate::relay::{Relay, free_port};
use crate::report::Unit::{Bytes, Seconds};
use crate::report::{Figure, Samples, Targets};
use crate::work::Action;

const START: Figure = Figure("start to the first answer", Seconds);
const IDLE: Figure = Figure("idle memory, page connected", Bytes);
const PEAK: Figure = Figure("peak memory over the run", Bytes);
const ROUND_TRIP: Figure = Figure("median round trip, one small call at a time", Seconds);
const SMALL: Figure = Figure("CPU for each such call", Seconds);
const PIPELINED: Figure = Figure("CPU for each call, 32 in flight", Seconds);
pub const LARGE: Figure = Figure("CPU for a 0.9 MB result of small records", Seconds);

/// Enough for Node to compile its hot paths before anything is timed.
const WARM_UP_CALLS: usize = 5_000;

pub fn run(options: &Options) -> Result<()> {
    let mut samples = Samples::default();
    for kind in options.interleaved(&options.relays) {
        round(options, kind, &mut samples).with_context(|| format!("measuring {}", kind.name()))?;
    }
    samples.print(
        &format!(
            "Beside the floor and the rivals (medians of {} rounds)",
            options.rounds
        ),
        &options.relays,
    );

    let mut targets = Targets::default();
    let mut compare = |kind, figure: Figure, limit, base: Kind| {
        targets.at_most(
            kind,
            figure.0,
            samples.ratio((figure, kind), (figure, base)),
            limit,
            &format!("× {}", base.name()),
        );
    };
    compare(Kind::Std, START, 0.05, Kind::Node);
    compare(Kind::Std, IDLE, 1.0, Kind::Rmcp);
    compare(Kind::Std, PEAK, 0.1, Kind::Node);
    compare(Kind::Std, ROUND_TRIP, 1.05, Kind::Floor);
    compare(Kind::Std, SMALL, 1.1, Kind::Floor);
    compare(Kind::Std, PIPELINED, 1.1, Kind::Floor);
    compare(Kind::Std, LARGE, 2.0, Kind::Floor);
    for figure in [SMALL, PIPELINED, LARGE] {
        compare(Kind::Smol, figure, 1.0, Kind::Node);
        compare(Kind::Smol, figure, 1.0, Kind::Rmcp);
        compare(Kind::Wasm, figure, 0.6, Kind::Node);
    }
    targets.print();
    Ok(())
}

fn round(options: &Options, kind: Kind, samples: &mut Samples) -> Result<()> {
    if options.wants(Row::Start) {
        for _ in 0..3 {
            samples.add(
                START,
                kind,
                Relay::start(options, kind, free_port()?, &[])?.start_up,
            );
        }
    }
    let loads = [Row::Small, Row::Pipelined, Row::Large]
        .map(|row| options.wants(row) || options.wants(Row::Peak));
    if !options.wants(Row::Idle) && !loads.contains(&true) {
        return Ok(());
    }
    let (mut relay, _page) = Relay::with_page(options, kind, &[])?;
    if options.wants(Row::Idle) {
        thread::sleep(Duration::from_millis(100));
        samples.add(IDLE, kind, relay.resident_bytes()?);
    }
    relay.client.pipelined(WARM_UP_CALLS, 8)?;
    let [small, pipelined, large] = loads;
    if small {
        let (cpu, round_trip) = apart(&[relay.process.id()], || {
            relay.cpu_per_call(3_000, |client, calls| client.one_by_one(Action::Sum, calls))
        })?;
        samples.add(ROUND_TRIP, kind, round_trip);
        samples.add(SMALL, kind, cpu);
    }
    if pipelined {
        let (cpu, ()) = apart(&[relay.process.id()], || {
            relay.cpu_per_call(30_000, |client, calls| client.pipelined(calls, 32))
        })?;
        samples.add(PIPELINED, kind, cpu);
    }
    if large {
        let cpu = apart(&[relay.process.id()], || {
            cpu_per_result(&mut relay, Action::Records, 40)
        })?;
        samples.add(LARGE, kind, cpu);
    }
    if options.wants(Row::Peak) {
        samples.add(PEAK, kind, relay.peak_bytes()?);
    }
    Ok(())
}

pub fn cpu_per_result(relay: &mut Relay, action: Action, calls: usize) -> Result<f64> {
    relay.client.verify(action)?;
    Ok(relay
        .cpu_per_call(calls, |client, calls| client.one_by_one(action, calls))?
        .0)
}
