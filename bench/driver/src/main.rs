//! The benchmark's driver. It is both the MCP client and the page of each relay that it measures.

mod client;
mod endurance;
mod external;
mod headline;
mod page;
mod placement;
mod relay;
mod report;
mod scaling;
mod work;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::relay::Kind;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Row {
    /// Start to the first answer
    Start,
    /// Idle memory with a page connected
    Idle,
    /// Peak memory over the next three rows
    Peak,
    /// Round trip and CPU of one small call at a time
    Small,
    /// CPU for each call with 32 in flight
    Pipelined,
    /// CPU for a 0.9 MB result
    Large,
    /// A call through a peer
    Peer,
    /// Ten times the load
    Scale,
    /// Memory over a million calls
    Million,
    /// Wake-ups of an idle relay
    Wakeups,
    /// The core alone
    Core,
}

/// Measures the relays in interleaved rounds and prints medians and ratios as Markdown.
#[derive(Parser)]
#[command(name = "bench/run", bin_name = "bench/run")]
struct Options {
    /// The relays to run, separated by commas
    #[arg(long, value_delimiter = ',', default_values = ["std", "smol", "wasm", "floor", "node", "rmcp"])]
    relays: Vec<Kind>,
    /// The rows to measure, separated by commas [default: all]
    #[arg(long, value_delimiter = ',')]
    rows: Vec<Row>,
    /// How many times each figure is taken
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The directory that holds our two binaries
    #[arg(long, env = "WU_MCP_BIN_DIR")]
    bin_dir: PathBuf,
    /// Another build of ours, such as the last release's, to run as the relay `other`
    #[arg(long)]
    other: Option<PathBuf>,
}

impl Options {
    fn wants(&self, row: Row) -> bool {
        self.rows.is_empty() || self.rows.contains(&row)
    }

    fn ours(&self) -> Vec<Kind> {
        self.relays
            .iter()
            .copied()
            .filter(|kind| kind.is_ours())
            .collect()
    }

    /// Each relay once a round. The order turns, so that none always follows the same neighbour.
    fn interleaved(&self, kinds: &[Kind]) -> Vec<Kind> {
        (0..usize::from(self.rounds))
            .flat_map(|round| kinds.iter().copied().cycle().skip(round).take(kinds.len()))
            .collect()
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    headline::run(&options)?;
    type Section = fn(&Options) -> Result<()>;
    let sections: [(Row, Section); 5] = [
        (Row::Peer, scaling::peer),
        (Row::Scale, scaling::tenfold),
        (Row::Million, endurance::million_calls),
        (Row::Wakeups, endurance::wake_ups),
        (Row::Core, external::core_alone),
    ];
    for (row, section) in sections {
        if options.wants(row) {
            section(&options)?;
        }
    }
    Ok(())
}
