//! All that is special to one operating system: stdio as async streams, and signals.

use std::io;

use futures_lite::{AsyncRead, AsyncWrite};
use smol::Unblock;

pub(crate) use self::system::{STOP_SIGNALS, keep_flags};

const THREAD_BUFFER: usize = 256 << 10;

pub(crate) fn stdin() -> Box<dyn AsyncRead + Unpin> {
    match system::pollable(io::stdin()) {
        Some(pipe) => Box::new(pipe),
        None => Box::new(Unblock::with_capacity(THREAD_BUFFER, io::stdin())),
    }
}

pub(crate) fn stdout() -> Box<dyn AsyncWrite + Unpin> {
    match system::pollable(io::stdout()) {
        Some(pipe) => Box::new(pipe),
        None => Box::new(Unblock::with_capacity(THREAD_BUFFER, io::stdout())),
    }
}

#[cfg(unix)]
mod system {
    use std::fs::File;
    use std::io;
    use std::os::{fd::AsFd, unix::fs::FileTypeExt};

    use async_signal::Signal;
    use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};

    pub const STOP_SIGNALS: [Signal; 3] = [Signal::Int, Signal::Term, Signal::Hup];

    /// A pipe or a socket goes on the reactor. A file cannot, and a terminal is shared with the shell.
    pub fn pollable(stream: impl AsFd) -> Option<smol::Async<File>> {
        let file = File::from(stream.as_fd().try_clone_to_owned().ok()?);
        let kind = file.metadata().ok()?.file_type();
        (kind.is_fifo() || kind.is_socket()).then(|| smol::Async::new(file).ok())?
    }

    /// The reactor makes a pipe non-blocking for all who share it. Dropping this undoes that.
    pub fn keep_flags() -> io::Result<impl Sized> {
        Ok(Kept(fcntl_getfl(io::stdin())?, fcntl_getfl(io::stdout())?))
    }

    struct Kept(OFlags, OFlags);

    impl Drop for Kept {
        fn drop(&mut self) {
            _ = fcntl_setfl(io::stdin(), self.0);
            _ = fcntl_setfl(io::stdout(), self.1);
        }
    }
}

#[cfg(not(unix))]
mod system {
    use async_signal::Signal;

    pub const STOP_SIGNALS: [Signal; 1] = [Signal::Int];

    pub fn pollable<T>(_: T) -> Option<smol::Unblock<std::fs::File>> {
        None
    }

    pub fn keep_flags() -> std::io::Result<impl Sized> {
        Ok(())
    }
}
