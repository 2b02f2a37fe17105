//! The relay, with a number for each socket, client, file and call. A stale number does nothing.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use serde_json::json;
use wu_mcp_core::{
    CallError, CallId, ClientId, Config, Connection, FileError, Flow, Relay, SocketId, Task,
    ToolResult,
};

use crate::Exchange;
use crate::handles::Handles;

/// A task goes to the host as `handle * TASK_KINDS + kind`. `core.ts` has the same list.
#[derive(Clone, Copy)]
enum TaskKind {
    Send = 1,
    Write,
    Cut,
    Listen,
    Dial,
    Read,
    Changed,
}
const TASK_KINDS: f64 = 8.0;

/// What a method gives that has nothing to tell.
pub struct Done;

impl From<Done> for f64 {
    fn from(_: Done) -> Self {
        0.0
    }
}

pub struct Machine {
    relay: Relay,
    sockets: Handles<SocketId, Connection>,
    clients: Handles<ClientId>,
    reads: Handles<CallId>,
    /// With the command's name where the caller wants a tool's result.
    calls: Handles<CallId, Option<String>>,
}

impl Machine {
    pub fn new(config: Config) -> Self {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).expect("the host has randomness");
        Self {
            relay: Relay::new(config, seed),
            sockets: Handles::default(),
            clients: Handles::default(),
            reads: Handles::default(),
            calls: Handles::default(),
        }
    }

    /// 0 when there is none. A dial gives its address, and a read its file.
    pub fn poll_task(&mut self, io: &mut Exchange<'_>, _: u32) -> f64 {
        while let Some(task) = self.relay.poll_task() {
            if let Some((kind, handle)) = self.describe(task, io) {
                return f64::from(handle) * TASK_KINDS + f64::from(kind as u8);
            }
        }
        0.0
    }

    fn describe(&mut self, task: Task, io: &mut Exchange<'_>) -> Option<(TaskKind, u32)> {
        Some(match task {
            Task::Send(socket) => (TaskKind::Send, self.sockets.handle_of(socket)?),
            Task::Write(client) | Task::ResumeInput(client) => {
                (TaskKind::Write, self.clients.handle_of(client)?)
            }
            Task::Cut(socket) => (TaskKind::Cut, self.sockets.handle_of(socket)?),
            Task::Listen => (TaskKind::Listen, 0),
            Task::Dial(socket, address) => {
                io.give(json!({ "host": address.ip().to_string(), "port": address.port() }));
                let connection = Connection::dial(socket, address);
                (TaskKind::Dial, self.sockets.add(socket, connection))
            }
            Task::Read(call) => {
                let file = self.relay.file_request(call)?;
                let limit = file.read_limit();
                io.give(json!({ "folder": file.folder(), "path": file.path(), "limit": limit }));
                (TaskKind::Read, self.reads.add(call, ()))
            }
            Task::Changed => (TaskKind::Changed, 0),
            _ => return None,
        })
    }

    pub fn poll_timeout(&mut self, _: &mut Exchange<'_>, _: u32) -> f64 {
        let time = self.relay.poll_timeout();
        time.map_or(f64::INFINITY, |time| time.as_secs_f64() * 1e3)
    }

    pub fn handle_timeout(&mut self, io: &mut Exchange<'_>, _: u32) -> Done {
        self.relay.handle_timeout(io.now);
        Done
    }

    /// Gives a line for the log, if there is one.
    pub fn poll_event(&mut self, io: &mut Exchange<'_>, _: u32) -> bool {
        let event = self.relay.poll_event();
        event.map(|event| io.give(event.to_string())).is_some()
    }

    /// Takes the address's IP, with its port as the handle. Gives the twin's IP, or null.
    pub fn handle_listening(&mut self, io: &mut Exchange<'_>, port: u32) -> Done {
        let address = SocketAddr::new(ip_in(io), port as u16);
        self.relay.handle_listening(io.now, address.port());
        let twin = self.relay.config().twin_address(address);
        io.give(twin.map(|twin| twin.ip().to_string()));
        Done
    }

    pub fn handle_twin_taken(&mut self, io: &mut Exchange<'_>, _: u32) -> Done {
        self.relay.handle_twin_taken(io.now);
        Done
    }

    pub fn handle_port_taken(&mut self, io: &mut Exchange<'_>, _: u32) -> Done {
        self.relay.handle_port_taken(io.now);
        Done
    }

    pub fn share_port(&mut self, io: &mut Exchange<'_>, _: u32) -> Done {
        self.relay.share_port(io.now);
        Done
    }

    pub fn shut_down(&mut self, io: &mut Exchange<'_>, _: u32) -> Done {
        self.relay.shut_down(io.now);
        Done
    }

    pub fn is_finished(&mut self, _: &mut Exchange<'_>, _: u32) -> bool {
        self.relay.is_finished()
    }

    /// Takes the IP that the connection comes from.
    pub fn accept(&mut self, io: &mut Exchange<'_>, _: u32) -> u32 {
        let connection = Connection::accept(&mut self.relay, io.now, ip_in(io));
        self.sockets.add(connection.id(), connection)
    }

    pub fn handle_bytes(&mut self, io: &mut Exchange<'_>, socket: u32) -> Done {
        if let Some((_, connection)) = self.sockets.get(socket) {
            connection.handle_bytes(&mut self.relay, io.now, io.input);
        }
        Done
    }

    /// Whether these bytes are the socket's last.
    pub fn poll_bytes(&mut self, io: &mut Exchange<'_>, socket: u32) -> bool {
        self.sockets.get(socket).is_some_and(|(_, connection)| {
            connection.poll_bytes(&mut self.relay, io.output) == Flow::ShutDown
        })
    }

    pub fn handle_disconnect(&mut self, io: &mut Exchange<'_>, socket: u32) -> Done {
        if let Some((socket, _)) = self.sockets.remove(socket) {
            self.relay.handle_disconnect(io.now, socket);
        }
        Done
    }

    pub fn open_client(&mut self, _: &mut Exchange<'_>, _: u32) -> u32 {
        self.clients.add(self.relay.open_client(), ())
    }

    /// How many of the bytes were taken.
    pub fn handle_input(&mut self, io: &mut Exchange<'_>, client: u32) -> u32 {
        let taken = match self.clients.get(client) {
            Some((client, ())) => self.relay.handle_input(io.now, client, io.input),
            None => io.input.len(),
        };
        taken as u32
    }

    pub fn handle_input_end(&mut self, io: &mut Exchange<'_>, client: u32) -> Done {
        if let Some((client, ())) = self.clients.get(client) {
            self.relay.handle_input_end(io.now, client);
        }
        Done
    }

    pub fn poll_output(&mut self, io: &mut Exchange<'_>, client: u32) -> bool {
        let client = self.clients.get(client);
        client.is_some_and(|(client, ())| self.relay.poll_output(client, io.output))
    }

    pub fn close_client(&mut self, io: &mut Exchange<'_>, client: u32) -> Done {
        if let Some((client, ())) = self.clients.remove(client) {
            self.relay.close_client(io.now, client);
        }
        Done
    }

    /// Takes the names in the two resolved paths. If the file may not be read, its read has ended.
    pub fn admit_file(&mut self, io: &mut Exchange<'_>, read: u32) -> bool {
        let paths: [Vec<String>; 2] = io.json();
        let [folder, file] = paths
            .each_ref()
            .map(|names| Vec::from_iter(names.iter().map(String::as_bytes)));
        let call = self.reads.get(read).map(|(call, ())| call);
        let Some(request) = call.and_then(|call| self.relay.file_request(call)) else {
            self.reads.remove(read);
            return false;
        };
        let verdict = request.admit(&folder, &file);
        verdict
            .map_err(|error| self.end_read(io, read, Err(error)))
            .is_ok()
    }

    pub fn handle_file(&mut self, io: &mut Exchange<'_>, read: u32) -> Done {
        self.end_read(io, read, Ok(io.input.into()))
    }

    /// Takes the system's words, or none for what is not a plain file.
    pub fn handle_file_error(&mut self, io: &mut Exchange<'_>, read: u32) -> Done {
        let error = match io.text() {
            "" => FileError::NotPlain,
            why => FileError::Unreadable(why.into()),
        };
        self.end_read(io, read, Err(error))
    }

    fn end_read(&mut self, io: &Exchange<'_>, read: u32, file: Result<Vec<u8>, FileError>) -> Done {
        if let Some((call, ())) = self.reads.remove(read) {
            self.relay.handle_file(io.now, call, file);
        }
        Done
    }

    /// Takes `[command, params as JSON text, whether a tool's result is wanted]`. Gives the call's
    /// handle, or 0 with the outcome of one that has failed at once.
    pub fn call(&mut self, io: &mut Exchange<'_>, _: u32) -> u32 {
        let (command, params, is_tool): (String, String, bool) = io.json();
        let started = self.relay.call(io.now, &command, &params);
        let tool = is_tool.then_some(command);
        match started {
            Ok(call) => self.calls.add(call, tool),
            Err(error) => {
                give_outcome(io, tool, Err(error));
                0
            }
        }
    }

    /// The handle of a call that has finished, with its outcome; or 0.
    pub fn poll_outcome(&mut self, io: &mut Exchange<'_>, _: u32) -> u32 {
        let mut give_next = || {
            let (call, outcome) = self.relay.poll_outcome()?;
            let handle = self.calls.handle_of(call)?;
            give_outcome(io, self.calls.remove(handle)?.1, outcome);
            Some(handle)
        };
        give_next().unwrap_or(0)
    }

    pub fn is_connected(&mut self, _: &mut Exchange<'_>, _: u32) -> bool {
        self.relay.is_connected()
    }
}

/// A socket that has closed already has no address, and is taken for one from afar.
fn ip_in(io: &Exchange<'_>) -> IpAddr {
    io.text().parse().unwrap_or(Ipv4Addr::UNSPECIFIED.into())
}

/// `{"result":…}`, with the page's JSON as it came, or `{"error":…}`.
fn give_outcome(
    io: &mut Exchange<'_>,
    tool: Option<String>,
    outcome: Result<wu_mcp_core::Reply, CallError>,
) {
    let result = match tool {
        Some(command) => Ok(ToolResult::new(&command, &outcome).to_json()),
        None => outcome.map(String::from),
    };
    match result {
        Ok(json) => io
            .output
            .extend([r#"{"result":"#, &json, "}"].concat().as_bytes()),
        Err(error) => io.give(json!({ "error": {
            "message": error.to_string(),
            "code": format!("{:?}", error.kind()),
            "mayHaveRun": error.may_have_run(),
        } })),
    }
}
