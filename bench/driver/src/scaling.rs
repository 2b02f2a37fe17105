//! Our relays under more than the usual: a shared port, and ten times the load.

use std::net::TcpStream;
use std::time::Instant;

use anyhow::Result;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::headline::{LARGE, cpu_per_result};
use crate::kind::Kind;
use crate::options::Options;
use crate::page::Page;
use crate::placement::apart;
use crate::relay::Relay;
use crate::report::Unit::Seconds;
use crate::report::{Figure, Samples, Targets};
use crate::retry::retry;
use crate::work::Action;

const DIRECT: Figure = Figure("median round trip at the holder", Seconds);
const THROUGH_PEER: Figure = Figure("median round trip through a peer", Seconds);
const BOTH_CPU: Figure = Figure("CPU for each such call, peer and holder together", Seconds);
const TAKEOVER: Figure = Figure("from killing the holder until the peer listens", Seconds);
const EXIT: Figure = Figure("from SIGTERM to the exit, with a socket open", Seconds);

const TENFOLD_LARGE: Figure = Figure("CPU for a 9 MB result", Seconds);
const HUNDRED: Figure = Figure("CPU for each call, 100 in flight", Seconds);
const THOUSAND: Figure = Figure("CPU for each call, 1,000 in flight", Seconds);

pub fn peer(options: &Options) -> Result<()> {
    const CALLS: usize = 2_000;
    let mut samples = Samples::default();
    for kind in options.interleaved(&options.ours()) {
        let (mut holder, _page) = Relay::with_page(options, kind, &[])?;
        let mut peer = Relay::start(options, kind, holder.port, &[])?;
        retry(|| peer.client.verify(Action::Sum))?;
        apart(&[holder.process.id(), peer.process.id()], || {
            samples.add(DIRECT, kind, holder.client.one_by_one(Action::Sum, CALLS)?);
            let before = holder.cpu()? + peer.cpu()?;
            samples.add(
                THROUGH_PEER,
                kind,
                peer.client.one_by_one(Action::Sum, CALLS)?,
            );
            samples.add(
                BOTH_CPU,
                kind,
                (holder.cpu()? + peer.cpu()? - before) / CALLS as f64,
            );
            Ok(())
        })?;

        let start = Instant::now();
        drop(holder);
        let _silent = retry(|| Ok(TcpStream::connect(("127.0.0.1", peer.port))?))?;
        samples.add(TAKEOVER, kind, start.elapsed().as_secs_f64());

        let _page = Page::connect(kind, peer.port)?;
        let start = Instant::now();
        kill(
            Pid::from_raw(peer.process.id().try_into()?),
            Signal::SIGTERM,
        )?;
        peer.process.wait()?;
        samples.add(EXIT, kind, start.elapsed().as_secs_f64());
    }
    samples.print("Sharing a port", &options.ours());
    let mut targets = Targets::default();
    for kind in options.ours() {
        for figure in [TAKEOVER, EXIT] {
            targets.at_most(kind, figure.0, samples.median(figure, kind), 1.0, "s");
        }
    }
    targets.print();
    Ok(())
}

/// The floor runs too: it shows how much of the growth is the machine's caches.
pub fn tenfold(options: &Options) -> Result<()> {
    let kinds: Vec<Kind> = options
        .relays
        .iter()
        .copied()
        .filter(|&kind| kind.is_ours() || kind == Kind::Floor)
        .collect();
    let mut samples = Samples::default();
    for kind in options.interleaved(&kinds) {
        let (mut relay, page) =
            Relay::with_page(options, kind, &[("WU_MCP_MAX_PAYLOAD", "16777216")])?;
        samples.add(
            LARGE,
            kind,
            cpu_per_result(&mut relay, Action::Records, 20)?,
        );
        samples.add(
            TENFOLD_LARGE,
            kind,
            cpu_per_result(&mut relay, Action::TenfoldRecords, 4)?,
        );
        for (figure, in_flight) in [(HUNDRED, 100), (THOUSAND, 1_000)] {
            // A page that answered at once would never let so many be out together.
            page.gather(in_flight);
            let (cpu, ()) =
                relay.cpu_per_call(10_000, |client, calls| client.pipelined(calls, in_flight))?;
            samples.add(figure, kind, cpu);
        }
    }
    samples.print("Ten times the load", &kinds);
    let mut targets = Targets::default();
    for kind in options.ours() {
        targets.at_most(
            kind,
            TENFOLD_LARGE.0,
            samples.ratio((TENFOLD_LARGE, kind), (LARGE, kind)),
            10.0,
            "× 0.9 MB",
        );
        targets.at_most(
            kind,
            THOUSAND.0,
            samples.ratio((THOUSAND, kind), (HUNDRED, kind)),
            1.0,
            "× 100 in flight",
        );
    }
    targets.print();
    Ok(())
}
