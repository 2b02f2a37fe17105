//! The "socket" that tungstenite sees.

use alloc::vec::Vec;
use std::io::{self, Read, Write};

/// Without `outgoing`, pongs wait in tungstenite's own bounded buffer.
pub(super) struct Buffers<'a> {
    incoming: &'a [u8],
    outgoing: Option<&'a mut Vec<u8>>,
}

impl<'a> Buffers<'a> {
    pub fn new(incoming: &'a [u8], outgoing: Option<&'a mut Vec<u8>>) -> Self {
        Self { incoming, outgoing }
    }
}

impl Read for Buffers<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.incoming.is_empty() {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        self.incoming.read(buffer)
    }
}

impl Write for Buffers<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.outgoing
            .as_mut()
            .ok_or(io::ErrorKind::WouldBlock)?
            .write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
