//! A scripted dev server, honest or not, which checks what the relay sends it.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;
use wu_mcp_core::{Incoming, Outgoing, PEER_ORIGIN};

use crate::page::Delivered;
use crate::{Dice, Network, ORIGIN, TOKEN, Wire};

/// Sends a dev server's login up to its proof. The verdict is left to be read.
pub(crate) fn apply(net: &mut Network, token: &str) -> Option<Wire> {
    let wire = net.accept()?;
    net.upgrade(wire, PEER_ORIGIN).ok()?;
    let ours = "1".repeat(64);
    let hello = json!({"type": "auth_hello", "version": 2, "nonce": ours});
    net.send(wire, Incoming::Text(&hello.to_string()));
    let Some(Outgoing::Text(challenge)) = net.receive(wire).pop() else {
        return None;
    };
    let challenge: Value = serde_json::from_str(&challenge).unwrap();
    let fields = [
        "wu-mcp/2",
        "client",
        "peer",
        &ours,
        challenge["nonce"].as_str()?,
    ];
    let mac = Hmac::<Sha256>::new_from_slice(token.as_bytes()).unwrap();
    let mac = mac.chain_update(fields.join("\n")).finalize().into_bytes();
    let proof: String = mac.iter().map(|byte| format!("{byte:02x}")).collect();
    let frame = json!({"type": "auth_proof", "proof": proof, "features": ["dev-server/1"]});
    net.send(wire, Incoming::Text(&frame.to_string()));
    Some(wire)
}

pub(crate) struct DevServer {
    pub wire: Wire,
    has_token: bool,
    /// The id and the result of each command that it has not answered.
    owed: Vec<(String, String)>,
}

impl DevServer {
    pub fn open(net: &mut Network, dice: &mut Dice) -> Option<Self> {
        let has_token = !dice.one_in(6);
        let token = if has_token {
            TOKEN
        } else {
            "another-token-0123456789"
        };
        let server = Self {
            wire: apply(net, token)?,
            has_token,
            owed: Vec::new(),
        };
        server.describe(net, dice);
        Some(server)
    }

    pub fn describe(&self, net: &mut Network, dice: &mut Dice) {
        let url = dice.pick(&[ORIGIN, ORIGIN, "http://localhost:3000/", "nonsense"]);
        let closed = dice.pick(&["a", "opened-1-a", "opened-2-b"]);
        let frame = json!({"type": "dev_server", "urls": [url], "closed": [closed]});
        net.send(self.wire, Incoming::Text(&frame.to_string()));
    }

    pub fn read(&mut self, net: &mut Network, delivered: &mut Delivered) {
        for frame in net.receive(self.wire) {
            match frame {
                Outgoing::Text(text) => self.handle_text(&text, delivered),
                Outgoing::Ping => net.send(self.wire, Incoming::Pong),
                Outgoing::Close { .. } => net.hang_up(self.wire),
            }
        }
    }

    fn handle_text(&mut self, text: &str, delivered: &mut Delivered) {
        let frame: Value = serde_json::from_str(text).unwrap();
        assert!(
            self.has_token || frame["success"] == false,
            "a stranger was told {text}"
        );
        assert_ne!(frame["type"], "page", "a dev server is told of no page");
        let Some(command) = frame.get("command") else {
            return;
        };
        assert_eq!(command, "open", "a page's command went to a dev server");
        let path = frame["params"]["url"].as_str().unwrap();
        let number = path[1..].parse().unwrap();
        let result = json!({"number": number, "by": format!("{:?}", self.wire)}).to_string();
        assert!(
            delivered.insert(number, result.clone()).is_none(),
            "{number} went out twice"
        );
        self.owed
            .push((frame["id"].as_str().unwrap().into(), result));
    }

    pub fn answer(&mut self, net: &mut Network, dice: &mut Dice) {
        if let Some(index) = dice.index(self.owed.len()) {
            let (id, result) = self.owed.remove(index);
            let page = dice.pick(&[r#""opened-1-a""#, r#""a""#, "null"]);
            let text =
                format!(r#"{{"id":"{id}","result":{{"$page":{page},"$otherwise":{result}}}}}"#);
            net.send(self.wire, Incoming::Text(&text));
        }
    }
}
