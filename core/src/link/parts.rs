//! The parts that every role works with.

use super::calls::Calls;
use super::context::Context;
use super::dev_servers::DevServers;
use super::pages::Pages;
use super::port::Port;
use super::routing::Router;
use super::sockets::Sockets;
use crate::Config;

pub(super) struct Parts {
    pub cx: Context,
    pub sockets: Sockets,
    pub pages: Pages,
    pub dev_servers: DevServers,
    pub calls: Calls,
    pub port: Port,
}

impl Parts {
    pub fn new(config: Config, seed: [u8; 32]) -> Self {
        let mut cx = Context::new(config, seed);
        Self {
            sockets: Sockets::default(),
            pages: Pages::new(),
            dev_servers: DevServers::default(),
            calls: Calls::new(&mut cx),
            port: Port::new(cx.config().port()),
            cx,
        }
    }

    pub fn router(&self) -> Router<'_> {
        Router::new(&self.pages, &self.dev_servers, &self.port, self.cx.config())
    }
}
