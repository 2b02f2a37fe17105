//! A scripted page, honest or not, which checks what the relay sends it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use wu_mcp_core::{Incoming, Login, LoginStep, Outgoing};

use crate::{Dice, Network, ORIGIN, TOKEN, Wire};

/// For each request number, the result that the one page which got it gives.
pub(crate) type Delivered = BTreeMap<u64, String>;

pub(crate) struct Page {
    pub wire: Wire,
    /// It has an allowed origin and the token, and went through the upgrade.
    is_entitled: bool,
    login: Option<Login>,
    is_welcomed: bool,
    /// The id and the result of each command that it has not answered.
    pub owed: Vec<(String, String)>,
    /// It reads nothing.
    pub is_stalled: bool,
}

impl Page {
    pub fn open(net: &mut Network, dice: &mut Dice) -> Option<Self> {
        let wire = net.accept()?;
        let flaw = dice.roll(16);
        let token = if flaw == 15 {
            "another-token-0123456789"
        } else {
            TOKEN
        };
        match flaw {
            14 => _ = net.upgrade(wire, "https://elsewhere.example"),
            13 => _ = net.upgrade(wire, &format!("http://{TOKEN}.example")),
            12 => {}
            _ => net.upgrade(wire, ORIGIN).unwrap(),
        }
        let features = &["cancel", "progress", "actions", "ping"][..dice.roll(5)];
        let login = Login::new(token, [dice.roll(256) as u8; 32]);
        let login = login
            .page_id(dice.pick(&["a", "a", "a", "b", "c d", "opened-1-a"]))
            .features(features);
        let (first, login) = match flaw {
            11 => (json!({"type": TOKEN, TOKEN: 1}).to_string(), None),
            _ if dice.one_in(4) => (json!({"type": "auth", "token": token}).to_string(), None),
            _ => (login.hello(), Some(login)),
        };
        net.send(wire, Incoming::Text(&first));
        Some(Self {
            wire,
            is_entitled: flaw < 11,
            login,
            is_welcomed: false,
            owed: Vec::new(),
            is_stalled: false,
        })
    }

    pub fn read(&mut self, net: &mut Network, delivered: &mut Delivered, most_bytes: usize) {
        let mut bytes = 0;
        for frame in net.receive(self.wire) {
            match frame {
                Outgoing::Text(text) => {
                    bytes += text.len();
                    self.handle_text(net, &text, delivered);
                }
                Outgoing::Ping => net.send(self.wire, Incoming::Pong),
                Outgoing::Close { .. } => net.hang_up(self.wire),
            }
        }
        assert!(bytes <= most_bytes, "{bytes} bytes were queued for a page");
    }

    fn handle_text(&mut self, net: &mut Network, text: &str, delivered: &mut Delivered) {
        let frame: Value = serde_json::from_str(text).unwrap();
        if frame["success"] == true {
            assert!(self.is_entitled, "a page without credentials was let in");
            self.is_welcomed = true;
        }
        if let Some(mut login) = self.login.take() {
            match login.handle_text(text) {
                Ok(LoginStep::Send(proof)) => {
                    net.send(self.wire, Incoming::Text(&proof));
                    self.login = Some(login);
                }
                verdict => assert_eq!(verdict.is_ok(), self.is_entitled, "{text}"),
            }
        }
        if frame["type"] == "ping" {
            net.send(self.wire, Incoming::Text(r#"{"type":"pong"}"#));
        }
        if frame.get("command").is_some() {
            assert!(self.is_welcomed, "a command went out before login");
            let params = &frame["params"]["params"];
            let number = params["number"].as_u64().unwrap();
            let padding = "\"é\\".repeat(params["echo"].as_u64().unwrap() as usize);
            let result =
                json!({"number": number, "by": format!("{:?}", self.wire), "padding": padding});
            assert!(
                delivered.insert(number, result.to_string()).is_none(),
                "{number} went out twice"
            );
            self.owed
                .push((frame["id"].as_str().unwrap().into(), result.to_string()));
        }
    }

    /// Answers one command, in any order, and sometimes twice.
    pub fn answer(&mut self, net: &mut Network, dice: &mut Dice) {
        let Some(index) = dice.index(self.owed.len()) else {
            return;
        };
        let (id, result) = self.owed.remove(index);
        for _ in 0..dice.roll(3) {
            let progress = json!({"type": "progress", "id": id, "progress": dice.roll(4)});
            net.send(self.wire, Incoming::Text(&progress.to_string()));
        }
        net.send(
            self.wire,
            Incoming::Text(&format!(r#"{{"id":"{id}","result":{result}}}"#)),
        );
        if dice.one_in(8) {
            self.forge(net, &id);
        }
    }

    pub fn forge(&self, net: &mut Network, id: &str) {
        net.send(
            self.wire,
            Incoming::Text(&json!({"id": id, "result": "forged"}).to_string()),
        );
    }

    pub fn chatter(&self, net: &mut Network, dice: &mut Dice) {
        let actions =
            json!({"type": "actions", "actions": [{"name": format!("act {}", dice.roll(3))}]});
        let text = dice
            .pick(&[
                actions.to_string().as_str(),
                r#"{"type":"page","url":"http://localhost:5173/cart","title":"Cart \ud83d"}"#,
                r#"{"type":"auth_hello","version":2}"#,
                r#"{"id":"1","result":"#,
                "[]",
            ])
            .to_owned();
        if self.is_welcomed {
            net.send(self.wire, Incoming::Text(&text));
        }
    }

    pub fn leave(&self, net: &mut Network, dice: &mut Dice) {
        let reload = Some(Incoming::Close(Some(1001)));
        let others = [Incoming::Close(None), Incoming::Binary, Incoming::TooLarge].map(Some);
        if let Some(last) = dice.pick(&[
            reload, reload, reload, None, others[0], others[1], others[2],
        ]) {
            net.send(self.wire, last);
        }
        // Otherwise the socket dies in silence, and the relay has to find out.
        if !dice.one_in(4) {
            net.hang_up(self.wire);
        }
    }
}
