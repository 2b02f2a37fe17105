use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// A connection whose blocked reads and writes end when it is cut.
///
/// Here `shutdown` wakes nobody, and a socket is unfit for use after a read has timed out. So it
/// never blocks, and its threads wait beside it, a second at a time.
pub(crate) struct Socket {
    stream: TcpStream,
    is_cut: AtomicBool,
}

impl Socket {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        let is_cut = false.into();
        Ok(Self { stream, is_cut })
    }

    pub fn stream(&self) -> &TcpStream {
        &self.stream
    }

    pub fn blocking(&self) -> impl Read + Write {
        self
    }

    pub fn cut(&self) {
        self.is_cut.store(true, Relaxed);
        _ = self.stream.shutdown(Shutdown::Both);
    }

    pub fn write_now(&self, bytes: &[u8]) -> io::Result<usize> {
        (&self.stream).write(bytes)
    }

    fn retry(
        &self,
        ready: PollFlags,
        mut attempt: impl FnMut(&TcpStream) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let second = Timespec {
            tv_sec: 1,
            tv_nsec: 0,
        };
        while !self.is_cut.load(Relaxed) {
            match attempt(&self.stream) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    poll(&mut [PollFd::new(&self.stream, ready)], Some(&second))?;
                }
                outcome => return outcome,
            }
        }
        Err(io::ErrorKind::ConnectionAborted.into())
    }
}

impl Read for &Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.retry(PollFlags::IN, |mut stream| stream.read(buffer))
    }
}

impl Write for &Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(PollFlags::OUT, |mut stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Nothing makes one write to a blocking pipe return at once.
pub(crate) fn write_stdout_now(_: &[u8]) -> io::Result<usize> {
    Ok(0)
}

pub(crate) fn stdio() -> (impl Read, impl Write + Send) {
    (io::stdin().lock(), io::stdout())
}

/// Each folder on the way is held open, which keeps it from being replaced.
pub(crate) fn open_without_links(folder: &Path, names: &[&[u8]]) -> io::Result<File> {
    const FOLDERS_TOO_AND_NO_LINKS: u32 = 0x0200_0000 | 0x0020_0000;
    const SHARE_ALL_BUT_DELETE: u32 = 1 | 2;
    let mut options = File::options();
    options
        .read(true)
        .share_mode(SHARE_ALL_BUT_DELETE)
        .custom_flags(FOLDERS_TOO_AND_NO_LINKS);
    let (mut path, mut held) = (folder.to_owned(), Vec::new());
    for name in names {
        path.push(str::from_utf8(name).map_err(io::Error::other)?);
        let file = options.open(&path)?;
        if file.metadata()?.is_symlink() {
            return Err(io::Error::other("it has become a link"));
        }
        held.push(file);
    }
    held.pop().ok_or(io::ErrorKind::NotFound.into())
}
