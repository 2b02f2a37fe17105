use std::ops::Deref;

use serde_json::{Value, json};

use crate::{ALL_FEATURES, Socket, TOKEN};

/// A page that has logged in, and does only what the test tells it.
pub struct Page {
    socket: Socket,
    /// The id that the relay gave. A stock page learns none.
    pub id: String,
}

#[derive(Debug)]
pub struct Command {
    pub id: String,
    pub name: String,
    pub params: Value,
}

impl Page {
    /// A stock WU page: the v1 login, and no features.
    #[track_caller]
    pub fn stock(port: u16) -> Self {
        Self::stock_on(Socket::open(port), TOKEN)
    }

    #[track_caller]
    pub fn stock_on(socket: Socket, token: &str) -> Self {
        socket.send_token(token);
        socket.assert_admitted();
        Self::unannounced(socket)
    }

    /// A stock page that has no token, and so sends nothing.
    pub fn unannounced(socket: Socket) -> Self {
        Self {
            socket,
            id: String::new(),
        }
    }

    /// A page like ours: the v2 login, with every feature.
    #[track_caller]
    pub fn open(port: u16, id: &str) -> Self {
        Self::open_on(Socket::open(port), id, ALL_FEATURES)
    }

    #[track_caller]
    pub fn open_on(socket: Socket, id: &str, features: &[&str]) -> Self {
        let id = socket.log_in(id, features)["pageId"]
            .as_str()
            .expect("no pageId")
            .to_owned();
        socket.send(json!({"type": "page", "url": format!("http://localhost:5173/{id}"), "title": format!("Tab {id}")}));
        Self { socket, id }
    }

    /// The next frame, which must be a command.
    #[track_caller]
    pub fn command(&self) -> Command {
        Command::parse(&self.text())
    }

    pub fn reply(&self, command: &Command, result: impl ToString) {
        self.send(format!(
            r#"{{"id":{},"result":{}}}"#,
            json!(command.id),
            result.to_string()
        ));
    }

    pub fn announce(&self, actions: impl ToString) {
        self.send(format!(
            r#"{{"type":"actions","actions":{}}}"#,
            actions.to_string()
        ));
    }

    pub fn report_progress(&self, command: &Command, progress: impl Into<Value>) {
        self.send(json!({"type": "progress", "id": command.id, "progress": progress.into()}));
    }

    #[track_caller]
    pub fn assert_cancelled(&self, command: &Command) {
        assert_eq!(self.frame(), json!({"type": "cancel", "id": command.id}));
    }
}

impl Deref for Page {
    type Target = Socket;

    fn deref(&self) -> &Socket {
        &self.socket
    }
}

impl Command {
    #[track_caller]
    pub fn parse(text: &str) -> Self {
        let mut frame: Value = serde_json::from_str(text).unwrap();
        let name = frame["command"]
            .as_str()
            .unwrap_or_else(|| panic!("not a command: {text}"))
            .to_owned();
        let id = frame["id"]
            .as_str()
            .filter(|id| !id.is_empty())
            .expect("an id is a string that is not empty")
            .to_owned();
        assert!(frame["params"].is_object(), "no params in {text}");
        Self {
            id,
            name,
            params: frame["params"].take(),
        }
    }
}
