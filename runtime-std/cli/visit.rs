//! A short stay on the project's port, as a peer of the running relay or as the relay itself.

use std::thread;
use std::time::{Duration, Instant};

use wu_mcp_std::{Config, PageInfo, PortState, Profile, Server};

use crate::Result;

/// A page without a relay dials every 2 s, so by then each open tab has been heard from.
const ROLL_CALL: Duration = Duration::from_millis(2500);
/// No call lasts longer.
const LONGEST_STAY: Duration = Duration::from_secs(600);
const LOOK_EVERY: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// How long to wait for a page
    #[arg(long, value_name = "SECONDS", default_value_t = 5)]
    wait: u16,
}

pub struct Visit {
    pub server: Server,
    pub is_agent: bool,
    began: Instant,
    patience: Duration,
}

impl Visit {
    /// Returns once it is known who holds the port.
    pub fn begin(config: Config, options: &Options) -> Result<Self> {
        let address = format!("{}, port {}", config.host(), config.port());
        let is_agent = config.profile() == Profile::Agent;
        let server = Server::share(config.without_wait_for_first_tab()).map_err(|error| {
            format!("cannot listen on {address}: {error}. Check WU_MCP_HOST and WU_MCP_PORT.")
        })?;
        while server.port_state() == PortState::Seeking {
            thread::sleep(LOOK_EVERY);
        }
        Ok(Self {
            server,
            is_agent,
            began: Instant::now(),
            patience: Duration::from_secs(options.wait.into()),
        })
    }

    /// Looks until `is_done`, the wait runs out, or waiting is of no use.
    pub fn wait_until(&self, mut is_done: impl FnMut() -> bool) {
        while !is_done()
            && self.began.elapsed() < self.patience
            && !matches!(self.server.port_state(), PortState::Blocked(_))
        {
            thread::sleep(LOOK_EVERY);
        }
    }

    /// Every open page. Taking the first to dial a new relay would be a guess, unless that `is_enough`.
    pub fn wait_for_pages(&self, is_enough: impl Fn() -> bool) -> Vec<PageInfo> {
        let others_may_come = self.is_agent && self.server.port_state() == PortState::Holding;
        self.wait_until(|| {
            let is_everyone = !(others_may_come && self.began.elapsed() < ROLL_CALL);
            is_enough() || (self.server.is_connected() && is_everyone)
        });
        self.server.pages()
    }
}

/// Another command may be using this one as its way to the page.
impl Drop for Visit {
    fn drop(&mut self) {
        self.server.close_when_unneeded(LONGEST_STAY);
    }
}

pub fn describe(page: &PageInfo) -> String {
    format!("{} {:?} at {:?}", page.id, page.title, page.url)
}
