//! Writing without ever making one destination wait for another.
//!
//! The thread that has a message writes it in place, as far as that cannot block: a hand-over would
//! double the cost of a call. Only what is left goes to the destination's own writer thread.

use std::net::Shutdown;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use wu_mcp_core::{ClientId, Connection, Flow, Relay};

use crate::os;

pub(crate) enum Source {
    Socket(Connection),
    Client(ClientId),
}

#[derive(Clone)]
pub(crate) enum Sink {
    Socket(Arc<os::Socket>),
    Stdout,
    /// A host's writer, which may always block.
    Unknown,
}

/// Dropping it ends its threads, wherever they are blocked on a socket.
pub(crate) struct Outlet {
    pub source: Source,
    sink: Sink,
    /// Absent while a thread is writing it. That thread comes back for whatever has gathered.
    buffer: Option<Vec<u8>>,
    writer: Option<Sender<Chunk>>,
}

pub(crate) struct Chunk {
    bytes: Vec<u8>,
    written: usize,
    then: Flow,
}

impl Outlet {
    pub fn new(source: Source, sink: Sink) -> Self {
        Self {
            source,
            sink,
            buffer: Some(Vec::new()),
            writer: None,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.buffer.is_some()
    }

    /// Nothing where there is nothing to write, or another thread is at it.
    pub fn take_chunk(&mut self, relay: &mut Relay) -> Option<(Chunk, Sink)> {
        let (buffer, mut then) = (self.buffer.as_mut()?, Flow::Continue);
        match &mut self.source {
            Source::Client(client) => _ = relay.poll_output(*client, buffer),
            Source::Socket(connection) => then = connection.poll_bytes(relay, buffer),
        }
        let is_due = |bytes: &mut Vec<u8>| then == Flow::ShutDown || !bytes.is_empty();
        let (bytes, written) = (self.buffer.take_if(is_due)?, 0);
        Some((
            Chunk {
                bytes,
                written,
                then,
            },
            self.sink.clone(),
        ))
    }

    pub fn finish_chunk(&mut self, mut chunk: Chunk) {
        if let (Sink::Socket(socket), Flow::ShutDown) = (&self.sink, chunk.then) {
            _ = socket.stream().shutdown(Shutdown::Write);
        }
        chunk.bytes.clear();
        self.buffer = Some(chunk.bytes);
    }

    /// What a writer thread is to write, unless there is one. It ends once the outlet is dropped.
    pub fn enlist_writer(&mut self) -> Option<Receiver<Chunk>> {
        self.writer.is_none().then(|| {
            let (writer, leftovers) = mpsc::channel();
            self.writer = Some(writer);
            leftovers
        })
    }

    pub fn hand_over(&self, chunk: Chunk) {
        _ = self.writer.as_ref().map(|writer| writer.send(chunk));
    }
}

impl Drop for Outlet {
    fn drop(&mut self) {
        if let Sink::Socket(socket) = &self.sink {
            socket.cut();
        }
    }
}

impl Chunk {
    pub fn rest(&self) -> &[u8] {
        &self.bytes[self.written..]
    }

    /// An error counts as nothing written, and the writer thread meets it again.
    pub fn write_now(&mut self, sink: &Sink) {
        let written = match sink {
            Sink::Socket(socket) => socket.write_now(&self.bytes),
            Sink::Stdout => os::write_stdout_now(&self.bytes),
            Sink::Unknown => Ok(0),
        };
        self.written = written.unwrap_or(0);
    }
}
