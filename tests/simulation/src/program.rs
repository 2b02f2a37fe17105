//! The core's own page, on the virtual network.

use std::collections::VecDeque;
use std::iter;
use std::time::Duration;

use wu_mcp_core::{
    Action, ActionCall, ConfigBuilder, Incoming, Outgoing, Page, PageTask, SocketId,
};

use crate::{Network, Scene, Wire, without_token};

/// The actions of every simulated program: `read` and `write`.
pub fn actions() -> [Action; 2] {
    let schema = r#"{"type":"object","properties":{"n":{"type":"number"}}}"#;
    [
        Action::new("read", "Reads").read_only(),
        Action::new("write", "Writes").parameters(schema),
    ]
}

/// A [`Page`] and its loop, which moves a frame only when told to.
pub struct Program {
    /// The page.
    pub page: Page,
    /// The time and the origin of each dial.
    pub dials: Vec<(Duration, &'static str)>,
    /// Origins that get status 403, as from an older relay.
    pub forbidden: Vec<&'static str>,
    link: Option<(SocketId, Wire)>,
    has_frames: bool,
    arriving: VecDeque<Outgoing>,
}

impl Program {
    /// A page with [`actions`] that has yet to dial.
    pub fn new(config: ConfigBuilder, id: &str) -> Self {
        Self::of(Page::new(config.build().unwrap(), [3; 32], id, actions()).unwrap())
    }

    /// The loop for any page.
    pub fn of(page: Page) -> Self {
        Self {
            page,
            dials: Vec::new(),
            forbidden: Vec::new(),
            link: None,
            has_frames: false,
            arriving: VecDeque::new(),
        }
    }

    /// Its connection, as the relay has it.
    pub fn wire(&self) -> Option<Wire> {
        self.link.map(|(_, wire)| wire)
    }

    /// Acts on the page's deadline, and does its tasks.
    pub fn turn(&mut self, net: &mut Network) {
        self.page.handle_timeout(net.now);
        while let Some(task) = self.page.poll_task() {
            match task {
                PageTask::Dial(socket) => self.dial(net, socket),
                PageTask::Send(_) => self.has_frames = true,
                PageTask::Cut(socket) => {
                    if let Some((_, wire)) = self.link.take_if(|(own, _)| *own == socket) {
                        self.arriving.clear();
                        net.hang_up(wire);
                    }
                }
                _ => {}
            }
        }
    }

    fn dial(&mut self, net: &mut Network, socket: SocketId) {
        assert!(self.link.is_none(), "the last link was never cut");
        let origin = self.page.origin();
        self.dials.push((net.now, origin));
        if self.forbidden.contains(&origin) {
            return self.page.handle_refusal(net.now, socket, 403);
        }
        let Some(wire) = net.accept() else {
            return self.page.handle_disconnect(net.now, socket);
        };
        self.link = Some((socket, wire));
        match net.upgrade(wire, origin) {
            Ok(()) => self.page.handle_dialed(net.now, socket),
            Err(refusal) => self.page.handle_refusal(net.now, socket, refusal.status()),
        }
    }

    /// Carries one frame to the relay, and says whether there was one.
    pub fn send(&mut self, net: &mut Network) -> bool {
        self.turn(net);
        let Some((socket, wire)) = self.link.filter(|_| self.has_frames) else {
            return false;
        };
        match self.page.poll_frame(socket) {
            Some(Outgoing::Text(text)) => net.send(wire, Incoming::Text(without_token(&text))),
            Some(Outgoing::Close { code, .. }) => net.send(wire, Incoming::Close(Some(code))),
            Some(Outgoing::Ping) if net.is_open(wire) => {
                self.page.handle_message(net.now, socket, Incoming::Pong)
            }
            Some(Outgoing::Ping) => {}
            None => self.has_frames = false,
        }
        self.has_frames
    }

    /// Carries one frame, or the end of the link, to the page. Says whether there was either.
    pub fn receive(&mut self, net: &mut Network) -> bool {
        self.turn(net);
        let Some((socket, wire)) = self.link else {
            return false;
        };
        self.arriving.extend(net.receive(wire));
        let mut tell = |message| self.page.handle_message(net.now, socket, message);
        match &self.arriving.pop_front() {
            Some(Outgoing::Text(text)) => tell(Incoming::Text(text)),
            Some(Outgoing::Close { code, .. }) => tell(Incoming::Close(Some(*code))),
            Some(Outgoing::Ping) => net.send(wire, Incoming::Pong),
            None if net.is_open(wire) => return false,
            None => self.page.handle_disconnect(net.now, socket),
        }
        true
    }

    /// Carries frames until none is left.
    pub fn settle(&mut self, scene: &mut Scene) {
        let net = &mut scene.net;
        net.settle();
        while self.send(net) || self.receive(net) {
            net.settle();
        }
    }

    /// Lets time pass, deadline by deadline.
    pub fn wait(&mut self, scene: &mut Scene, ms: u64) {
        let until = scene.net.now + Duration::from_millis(ms);
        self.settle(scene);
        while scene.net.now < until {
            let next = self.page.poll_timeout().map_or(until, |at| at.min(until));
            scene.net.tick(next);
            self.settle(scene);
        }
    }

    /// Settles, and then takes the calls that may start.
    pub fn calls(&mut self, scene: &mut Scene) -> Vec<ActionCall> {
        self.settle(scene);
        iter::from_fn(|| self.page.poll_call(scene.net.now)).collect()
    }
}
