//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::kind::Kind;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Row {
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
pub struct Options {
    /// The relays to run, separated by commas
    #[arg(long, value_delimiter = ',', default_values = ["std", "smol", "wasm", "floor", "node", "rmcp"])]
    pub relays: Vec<Kind>,
    /// The rows to measure, separated by commas [default: all]
    #[arg(long, value_delimiter = ',')]
    pub rows: Vec<Row>,
    /// How many times each figure is taken
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    pub rounds: u16,
    /// The directory that holds our two binaries
    #[arg(long, env = "WU_MCP_BIN_DIR")]
    pub bin_dir: PathBuf,
    /// Another build of ours, such as the last release's, to run as the relay `other`
    #[arg(long)]
    pub other: Option<PathBuf>,
}

impl Options {
    pub fn wants(&self, row: Row) -> bool {
        self.rows.is_empty() || self.rows.contains(&row)
    }

    pub fn ours(&self) -> Vec<Kind> {
        self.relays
            .iter()
            .copied()
            .filter(|kind| kind.is_ours())
            .collect()
    }

    /// Each relay once a round. The order turns, so that none always follows the same neighbour.
    pub fn interleaved(&self, kinds: &[Kind]) -> Vec<Kind> {
        (0..usize::from(self.rounds))
            .flat_map(|round| kinds.iter().copied().cycle().skip(round).take(kinds.len()))
            .collect()
    }
}
