//! One port, the relays that contend for it, the wires between them, and the clock.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::Ipv4Addr;
use std::time::Duration;

use wu_mcp_core::{
    ClientId, Config, Event, Incoming, Outgoing, PEER_ORIGIN, Refusal, Relay, SocketId, Task,
    Upgrade,
};

use crate::without_token;

/// One run of a relay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Process(usize);

/// A connection from outside to the port's holder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wire(Process, SocketId);

/// Does what a runtime does, but only when told to, so that a test decides every order of events.
#[derive(Default)]
pub struct Network {
    /// The virtual time.
    pub now: Duration,
    /// A foreign program has the port whenever no relay does.
    pub is_squatted: bool,
    /// The files that relays have asked for, which a test answers or not.
    pub reads: Vec<wu_mcp_core::CallId>,
    /// The tasks that only tell a loop of room, of progress or of its own page.
    pub other_tasks: Vec<Task>,
    /// Every event of every relay.
    pub events: Vec<Event>,
    /// A relay that is stopped: its timers wait, and nothing passes over its links.
    pub stopped: Option<Process>,
    relays: BTreeMap<Process, Relay>,
    started: usize,
    holder: Option<Process>,
    /// The open ends at relays, each with whether its relay has announced frames for it.
    ends: BTreeMap<Wire, bool>,
    /// The clients for which a relay has announced output.
    announced: BTreeSet<(Process, ClientId)>,
    /// For each end of a link between relays: the other end, and what is on its way there.
    links: BTreeMap<Wire, (Wire, VecDeque<Outgoing>)>,
}

impl Network {
    /// Starts a relay that shares the port, as the binaries do.
    pub fn start(&mut self, config: Config) -> Process {
        self.started += 1;
        let process = Process(self.started);
        let mut seed = [0; 32];
        seed[..size_of::<usize>()].copy_from_slice(&self.started.to_le_bytes());
        self.relays.insert(process, Relay::new(config, seed));
        self.with(process, |relay, now| relay.share_port(now));
        process
    }

    /// Takes in a relay that holds the port from its start.
    pub fn adopt(&mut self, relay: Relay) -> Process {
        self.started += 1;
        let process = Process(self.started);
        self.relays.insert(process, relay);
        self.listen(process);
        process
    }

    /// The relays that are running.
    pub fn processes(&self) -> Vec<Process> {
        self.relays.keys().copied().collect()
    }

    /// The relay that listens.
    pub fn holder(&self) -> Option<Process> {
        self.holder
    }

    /// Calls into a running relay, then does its tasks.
    pub fn with<T>(&mut self, process: Process, act: impl FnOnce(&mut Relay, Duration) -> T) -> T {
        let relay = self.relays.get_mut(&process).expect("the relay is running");
        let value = act(relay, self.now);
        while let Some(event) = relay.poll_event() {
            without_token(&event.to_string());
            self.events.push(event);
        }
        while let Some(task) = self.relays.get_mut(&process).and_then(Relay::poll_task) {
            match task {
                Task::Send(socket) => {
                    _ = self
                        .ends
                        .entry(Wire(process, socket))
                        .and_modify(|a| *a = true)
                }
                Task::Write(client) => _ = self.announced.insert((process, client)),
                Task::Cut(socket) => _ = self.ends.remove(&Wire(process, socket)),
                Task::Read(call) => self.reads.push(call),
                Task::ResumeInput(_) | Task::Progress(_) | Task::OwnPage => {
                    self.other_tasks.push(task)
                }
                Task::Listen => self.listen(process),
                Task::Dial(socket, _) => self.dial(Wire(process, socket)),
                _ => {}
            }
        }
        value
    }

    fn listen(&mut self, process: Process) {
        if self.holder.is_some() || self.is_squatted {
            return self.with(process, |relay, now| relay.handle_port_taken(now));
        }
        self.holder = Some(process);
        self.with(process, |relay, now| {
            relay.handle_listening(now, relay.config().port())
        });
    }

    fn dial(&mut self, near: Wire) {
        let Some(far) = self
            .accept()
            .filter(|far| self.upgrade(*far, PEER_ORIGIN).is_ok())
        else {
            return self.hang_up(near);
        };
        self.ends.insert(near, false);
        self.links.extend([
            (near, (far, VecDeque::new())),
            (far, (near, VecDeque::new())),
        ]);
        self.with(near.0, |relay, now| relay.handle_dialed(now, near.1));
    }

    /// Ends a relay with no goodbye.
    pub fn kill(&mut self, process: Process) {
        self.relays.remove(&process);
        self.holder.take_if(|holder| *holder == process);
        self.ends.retain(|wire, _| wire.0 != process);
    }

    /// Has a relay free the port and close its sockets. It keeps running.
    pub fn shut_down(&mut self, process: Process) {
        self.holder.take_if(|holder| *holder == process);
        self.with(process, |relay, now| relay.shut_down(now));
    }

    /// Opens a TCP connection to the port's holder, if there is one.
    pub fn accept(&mut self) -> Option<Wire> {
        let holder = self.holder?;
        let socket = self.with(holder, |relay, now| {
            relay.handle_accept(now, Ipv4Addr::LOCALHOST.into())
        });
        self.ends.insert(Wire(holder, socket), false);
        Some(Wire(holder, socket))
    }

    /// Asks for a WebSocket.
    pub fn upgrade(&mut self, wire: Wire, origin: &str) -> Result<(), Refusal> {
        let upgrade = Upgrade::from_headers([
            ("Upgrade", &b"websocket"[..]),
            ("Origin", origin.as_bytes()),
        ]);
        self.with(wire.0, |relay, now| {
            relay.handle_upgrade(now, wire.1, &upgrade)
        })
    }

    /// Whether neither side has dropped the connection.
    pub fn is_open(&self, wire: Wire) -> bool {
        self.ends.contains_key(&wire)
    }

    /// Delivers a message to the relay, even over a wire that it has forgotten.
    pub fn send(&mut self, wire: Wire, message: Incoming<'_>) {
        if self.relays.contains_key(&wire.0) {
            self.with(wire.0, |relay, now| {
                relay.handle_message(now, wire.1, message)
            });
        }
    }

    /// Takes the frames that the relay has announced for the wire.
    pub fn receive(&mut self, wire: Wire) -> Vec<Outgoing> {
        let Some(relay) = self.relays.get_mut(&wire.0) else {
            return Vec::new();
        };
        if !self.ends.get_mut(&wire).is_some_and(std::mem::take) {
            return Vec::new();
        }
        let limit = relay.message_limit(wire.1);
        let frames: Vec<_> = std::iter::from_fn(|| relay.poll_frame(wire.1)).collect();
        for frame in &frames {
            if let Outgoing::Text(text) = frame {
                assert!(
                    without_token(text).len() <= limit,
                    "a frame is over the socket's limit"
                );
            }
        }
        frames
    }

    /// Takes the output that the relay has announced for the client: whole lines of UTF-8.
    pub fn output(&mut self, process: Process, client: ClientId) -> String {
        let mut bytes = Vec::new();
        if self.announced.remove(&(process, client)) {
            self.with(process, |relay, _| relay.poll_output(client, &mut bytes));
        }
        let text = String::from_utf8(bytes).unwrap();
        assert!(text.is_empty() || without_token(&text).ends_with('\n'));
        text
    }

    /// Drops the connection.
    pub fn hang_up(&mut self, wire: Wire) {
        self.ends.remove(&wire);
        if self.relays.contains_key(&wire.0) {
            self.with(wire.0, |relay, now| relay.handle_disconnect(now, wire.1));
        }
    }

    /// One direction each of the links between relays.
    pub fn links(&self) -> Vec<Wire> {
        self.links.keys().copied().collect()
    }

    /// Carries one frame along a link, or the news of its end. Gives whether there was anything.
    pub fn carry(&mut self, from: Wire) -> bool {
        let is_stopped = |wire: &Wire| self.stopped == Some(wire.0);
        if is_stopped(&from) || self.links.get(&from).is_some_and(|(to, _)| is_stopped(to)) {
            // What a running relay has written lies in the socket, where it cannot be taken back.
            let written = if is_stopped(&from) {
                Vec::new()
            } else {
                self.receive(from)
            };
            self.links
                .entry(from)
                .and_modify(|(_, on_the_way)| on_the_way.extend(written));
            return false;
        }
        let fresh = self.receive(from);
        let Some((to, on_the_way)) = self.links.get_mut(&from) else {
            return false;
        };
        on_the_way.extend(fresh);
        let to = *to;
        match on_the_way.pop_front() {
            Some(Outgoing::Text(text)) => self.send(to, Incoming::Text(&text)),
            Some(Outgoing::Ping) if self.is_open(to) => self.send(from, Incoming::Pong),
            Some(Outgoing::Ping) => {}
            Some(Outgoing::Close { code, .. }) => {
                self.send(to, Incoming::Close(Some(code)));
                self.hang_up(from);
            }
            None if self.is_open(from) => return false,
            None => {
                self.links.remove(&from);
                self.hang_up(to);
            }
        }
        true
    }

    /// Carries everything between relays.
    pub fn settle(&mut self) {
        for _ in 0..100_000 {
            if self
                .links()
                .into_iter()
                .filter(|link| self.carry(*link))
                .count()
                == 0
            {
                return;
            }
        }
        panic!("the relays never stop talking");
    }

    /// Moves the clock to the next deadline, or to `limit`. Gives whether there was a deadline.
    pub fn tick(&mut self, limit: Duration) -> bool {
        let next = self
            .relays
            .iter()
            .filter(|(process, _)| self.stopped != Some(**process))
            .filter_map(|(_, relay)| relay.poll_timeout())
            .min()
            .filter(|time| *time <= limit);
        self.jump_to(next.unwrap_or(limit));
        next.is_some()
    }

    /// Moves the clock in one step, as after a suspend. Only a relay that asked for it is woken.
    pub fn jump_to(&mut self, time: Duration) {
        self.now = self.now.max(time);
        let stopped = self.stopped;
        for process in self.processes().into_iter().filter(|p| Some(*p) != stopped) {
            self.with(process, |relay, now| {
                if relay.poll_timeout().is_some_and(|deadline| deadline <= now) {
                    relay.handle_timeout(now);
                }
            });
        }
    }
}
