//! Shorthand for a relay with one client, where everything is delivered at once.

use std::time::Duration;

use serde_json::{Value, json};
use wu_mcp_core::{ClientId, ConfigBuilder, Incoming, Login, LoginStep, Outgoing, Relay};

use crate::{Network, ORIGIN, Process, TOKEN, Wire, dev_server};

/// One relay and its MCP client. Others may join on [`net`](Self::net).
pub struct Scene {
    /// The network under it.
    pub net: Network,
    /// The client's relay.
    pub process: Process,
    /// The client.
    pub client: ClientId,
}

impl Scene {
    /// The relay holds the port.
    pub fn new(config: ConfigBuilder) -> Self {
        Self::on(Network::default(), config)
    }

    /// The relay has joined another, which holds the port.
    pub fn as_peer(holder: ConfigBuilder, config: ConfigBuilder) -> Self {
        let mut net = Network::default();
        net.start(holder.build().unwrap());
        Self::on(net, config)
    }

    /// The relay starts on a network that exists already.
    pub fn on(net: Network, config: ConfigBuilder) -> Self {
        let mut scene = Self::joining(net, config);
        scene.net.settle();
        scene
    }

    /// Like [`on`](Self::on), but nothing has passed between the relays yet.
    pub fn joining(mut net: Network, config: ConfigBuilder) -> Self {
        let process = net.start(config.build().unwrap());
        Self::with_client(net, process)
    }

    /// For a relay that the test has made, and that holds the port.
    pub fn around(relay: Relay) -> Self {
        let mut net = Network::default();
        let process = net.adopt(relay);
        Self::with_client(net, process)
    }

    fn with_client(mut net: Network, process: Process) -> Self {
        let client = net.with(process, |relay, _| relay.open_client());
        Self {
            net,
            process,
            client,
        }
    }

    /// Lets time pass, deadline by deadline.
    pub fn wait(&mut self, ms: u64) {
        let until = self.net.now + Duration::from_millis(ms);
        while self.net.tick(until) {
            self.net.settle();
        }
    }

    /// Opens a WebSocket that has not logged in.
    pub fn socket(&mut self) -> Wire {
        let wire = self.net.accept().expect("a relay listens");
        self.net.upgrade(wire, ORIGIN).unwrap();
        wire
    }

    /// Sends a v2 login up to the proof, as the first release's page does. The verdict is left to be
    /// read.
    pub fn apply(&mut self, page_id: &str) -> Wire {
        self.apply_with(page_id, &["cancel", "progress", "ping", "actions"])
    }

    /// The same for a page that knows the agent profile.
    pub fn apply_as_agent(&mut self, page_id: &str) -> Wire {
        self.apply_with(page_id, &["cancel", "progress", "ping", "actions", "agent"])
    }

    /// A page that is logged in, and knows the agent profile.
    pub fn agent_page(&mut self, page_id: &str) -> Wire {
        let wire = self.apply_as_agent(page_id);
        assert_eq!(self.texts(wire)[0]["success"], true);
        wire
    }

    /// The same for a page with these features.
    pub fn apply_with(&mut self, page_id: &str, features: &[&str]) -> Wire {
        let wire = self.socket();
        let mut login = Login::new(TOKEN, [1; 32])
            .page_id(page_id)
            .features(features);
        self.say(wire, login.hello());
        let challenge = self.texts(wire).remove(0).to_string();
        let Ok(LoginStep::Send(proof)) = login.handle_text(&challenge) else {
            panic!("{challenge}")
        };
        self.say(wire, proof);
        wire
    }

    /// A page that is logged in.
    pub fn page(&mut self, page_id: &str) -> Wire {
        let wire = self.apply(page_id);
        assert_eq!(self.texts(wire)[0]["success"], true);
        wire
    }

    /// Sends a dev server's login up to the proof. The verdict is left to be read.
    pub fn apply_as_dev_server(&mut self, token: &str) -> Wire {
        dev_server::apply(&mut self.net, token).expect("a relay listens")
    }

    /// A dev server that is logged in, and has said where it serves the app.
    pub fn dev_server(&mut self, url: &str) -> Wire {
        let wire = self.apply_as_dev_server(TOKEN);
        assert_eq!(self.texts(wire)[0]["success"], true);
        self.say(wire, json!({"type": "dev_server", "urls": [url]}));
        wire
    }

    /// Sends a text message from a page.
    pub fn say(&mut self, wire: Wire, text: impl ToString) {
        self.send(wire, Incoming::Text(&text.to_string()));
    }

    /// Sends any message from a page.
    pub fn send(&mut self, wire: Wire, message: Incoming<'_>) {
        self.net.send(wire, message);
        self.net.settle();
    }

    /// The text messages that wait for a page. Other frames are dropped.
    pub fn texts(&mut self, wire: Wire) -> Vec<Value> {
        let parse = |frame| match frame {
            Outgoing::Text(text) => Some(serde_json::from_str(&text).unwrap()),
            _ => None,
        };
        self.net
            .receive(wire)
            .into_iter()
            .filter_map(parse)
            .collect()
    }

    /// The code of a close frame among those that wait for a page.
    pub fn close_code(&mut self, wire: Wire) -> Option<u16> {
        self.net
            .receive(wire)
            .into_iter()
            .find_map(|frame| match frame {
                Outgoing::Close { code, .. } => Some(code),
                _ => None,
            })
    }

    /// Offers bytes from the client, and gives how many were taken.
    pub fn offer(&mut self, bytes: &[u8]) -> usize {
        let taken = self.net.with(self.process, |relay, now| {
            relay.handle_input(now, self.client, bytes)
        });
        self.net.settle();
        taken
    }

    /// Sends one line from the client.
    pub fn write(&mut self, line: impl ToString) {
        let line = line.to_string() + "\n";
        assert_eq!(self.offer(line.as_bytes()), line.len());
    }

    /// Sends a `tools/call`.
    pub fn call(&mut self, id: u64, tool: &str, arguments: Value) {
        let params = json!({"name": tool, "arguments": arguments});
        self.write(json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}));
    }

    /// What waits for the client: whole lines of UTF-8.
    pub fn output(&mut self) -> String {
        self.net.output(self.process, self.client)
    }

    /// The lines that wait for the client.
    pub fn lines(&mut self) -> Vec<Value> {
        self.output()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The one tool result that waits for the client: its text, as `Err` where `isError` is set.
    pub fn answer(&mut self) -> Result<String, String> {
        let lines = self.lines();
        let [line] = &lines[..] else {
            panic!("expected one answer: {lines:?}")
        };
        let text = line["result"]["content"][0]["text"]
            .as_str()
            .unwrap()
            .to_owned();
        if line["result"]["isError"].as_bool().unwrap() {
            Err(text)
        } else {
            Ok(text)
        }
    }
}
