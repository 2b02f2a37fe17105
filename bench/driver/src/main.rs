//! The benchmark's driver. It is both the MCP client and the page of each relay that it measures.

mod client;
mod endurance;
mod external;
mod headline;
mod kind;
mod options;
mod page;
mod placement;
mod relay;
mod report;
mod retry;
mod scaling;
mod work;

use anyhow::Result;
use clap::Parser;

use crate::options::{Options, Row};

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
