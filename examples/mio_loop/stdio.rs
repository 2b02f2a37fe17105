//! The MCP client, on stdin and stdout.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use mio::unix::pipe::{Receiver, Sender};
use mio::{Interest, Registry, Token};
use wu_mcp_core::{ClientId, Relay};

pub struct Stdio {
    client: ClientId,
    stdin: Receiver,
    stdout: Sender,
    /// Read, but not yet taken by the core.
    input: Vec<u8>,
    /// Taken from the core, but not yet written.
    output: Vec<u8>,
    has_ended: bool,
}

impl Stdio {
    pub fn new(client: ClientId, registry: &Registry, token: Token) -> io::Result<Self> {
        let mut stdin = Receiver::from(io::stdin().as_fd().try_clone_to_owned()?);
        let mut stdout = Sender::from(io::stdout().as_fd().try_clone_to_owned()?);
        stdin.set_nonblocking(true)?;
        stdout.set_nonblocking(true)?;
        registry.register(&mut stdin, token, Interest::READABLE)?;
        registry.register(&mut stdout, token, Interest::WRITABLE)?;
        Ok(Self {
            client,
            stdin,
            stdout,
            input: Vec::new(),
            output: Vec::new(),
            has_ended: false,
        })
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn is_flushed(&self) -> bool {
        self.output.is_empty()
    }

    /// One read and one write. Says whether anything moved.
    pub fn step(
        &mut self,
        relay: &mut Relay,
        now: Duration,
        buffer: &mut [u8],
    ) -> io::Result<bool> {
        let mut moved = 0;
        if self.input.is_empty() && !self.has_ended {
            match ready(self.stdin.read(buffer))? {
                Some(0) => self.has_ended = true,
                count => self.input.extend(&buffer[..count.unwrap_or(0)]),
            }
            if self.has_ended {
                relay.handle_input_end(now, self.client);
            }
        }
        // The core stops taking input from a client that leaves too much unread.
        moved += self
            .input
            .drain(..relay.handle_input(now, self.client, &self.input))
            .len();
        if !self.output.is_empty() || relay.poll_output(self.client, &mut self.output) {
            let written = ready(self.stdout.write(&self.output))?;
            moved += self.output.drain(..written.unwrap_or(0)).len();
        }
        Ok(moved > 0)
    }
}

/// Nothing where it is to be tried again later.
pub fn ready<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}
