use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::fd::AsFd;
use std::path::Path;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags, openat};

/// A connection whose blocked reads and writes end when it is cut.
pub(crate) struct Socket(TcpStream);

impl Socket {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        Ok(Self(stream))
    }

    pub fn stream(&self) -> &TcpStream {
        &self.0
    }

    pub fn blocking(&self) -> impl Read + Write {
        &self.0
    }

    pub fn cut(&self) {
        _ = self.0.shutdown(Shutdown::Both);
    }

    pub fn write_now(&self, bytes: &[u8]) -> io::Result<usize> {
        at_once::send(&self.0, bytes)
    }
}

pub(crate) use at_once::write_stdout_now;

#[cfg(target_os = "linux")]
mod at_once {
    use std::io;
    use std::net::TcpStream;

    use rustix::io::{ReadWriteFlags, pwritev2};
    use rustix::net::SendFlags;

    pub fn send(stream: &TcpStream, bytes: &[u8]) -> io::Result<usize> {
        let flags = SendFlags::DONTWAIT | SendFlags::NOSIGNAL;
        Ok(rustix::net::send(stream, bytes, flags)?)
    }

    /// Unlike O_NONBLOCK, this flag does not affect other users of the same pipe.
    pub fn write_stdout_now(bytes: &[u8]) -> io::Result<usize> {
        const CURRENT_POSITION: u64 = u64::MAX;
        let (slices, flags) = ([io::IoSlice::new(bytes)], ReadWriteFlags::NOWAIT);
        Ok(pwritev2(io::stdout(), &slices, CURRENT_POSITION, flags)?)
    }
}

/// Elsewhere no flag makes one write to a blocking handle return at once.
#[cfg(not(target_os = "linux"))]
mod at_once {
    pub fn send(_: &std::net::TcpStream, _: &[u8]) -> std::io::Result<usize> {
        Ok(0)
    }

    pub fn write_stdout_now(_: &[u8]) -> std::io::Result<usize> {
        Ok(0)
    }
}

pub(crate) fn open_without_links(folder: &Path, names: &[&[u8]]) -> io::Result<File> {
    // Without NONBLOCK, a pipe that is swapped in would hold this thread for ever.
    let flags =
        OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    names.iter().try_fold(File::open(folder)?, |parent, name| {
        Ok(openat(parent, *name, flags, Mode::empty())?.into())
    })
}

/// It waits, even where the parent process has made it non-blocking.
pub(crate) fn stdio() -> (impl Read, impl Write + Send) {
    (Patient(io::stdin().lock()), Patient(io::stdout()))
}

/// Clearing O_NONBLOCK instead would change it for the parent too.
struct Patient<T>(T);

impl<T: AsFd> Patient<T> {
    fn retry<R>(
        &mut self,
        ready: PollFlags,
        mut attempt: impl FnMut(&mut T) -> io::Result<R>,
    ) -> io::Result<R> {
        loop {
            match attempt(&mut self.0) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&self.0, ready)], None))?;
                }
                outcome => return outcome,
            }
        }
    }
}

impl<T: AsFd + Read> Read for Patient<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.retry(PollFlags::IN, |reader| reader.read(buffer))
    }
}

impl<T: AsFd + Write> Write for Patient<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(PollFlags::OUT, |writer| writer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.retry(PollFlags::OUT, Write::flush)
    }
}
