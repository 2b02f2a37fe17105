//! The page behind one lock, and its threads: one for time, and a reader and a writer for each dial.

use std::io::{self, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use wu_mcp_core::{Flow, Page, PageConnection, PageTask, SocketId};

use crate::hub::{read_some, spawn};

pub(super) struct Link {
    state: Mutex<State>,
    changed: Condvar,
    started: Instant,
}

struct State {
    page: Page,
    /// The dial that has not been cut, with its stream once it has one.
    socket: Option<(PageConnection, Option<Arc<TcpStream>>)>,
}

impl State {
    fn connection(&mut self, id: SocketId) -> Option<(&mut PageConnection, &mut Page)> {
        let (connection, _) = self.socket.as_mut()?;
        (connection.id() == id).then_some((connection, &mut self.page))
    }
}

impl Link {
    pub fn start(page: Page) -> io::Result<Arc<Self>> {
        let link = Arc::new(Self {
            state: Mutex::new(State { page, socket: None }),
            changed: Condvar::new(),
            started: Instant::now(),
        });
        let shared = Arc::clone(&link);
        spawn("page-timer", move || shared.keep_time())?;
        Ok(link)
    }

    pub fn look<T>(&self, read: impl FnOnce(&Page) -> T) -> T {
        read(&self.lock().page)
    }

    pub fn with(self: &Arc<Self>, change: impl FnOnce(&mut Page, Duration)) {
        self.change(|state, now| change(&mut state.page, now));
    }

    /// Asks again after each change, until it gets a value.
    pub fn wait_for<T>(
        self: &Arc<Self>,
        mut poll: impl FnMut(&mut Page, Duration) -> Option<T>,
    ) -> T {
        let mut state = self.lock();
        loop {
            let value = poll(&mut state.page, self.started.elapsed());
            self.do_tasks(&mut state);
            match value {
                Some(value) => return value,
                None => state = self.wait(state),
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(&self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        (self.changed.wait(state)).unwrap_or_else(PoisonError::into_inner)
    }

    fn change(self: &Arc<Self>, change: impl FnOnce(&mut State, Duration)) {
        let mut state = self.lock();
        change(&mut state, self.started.elapsed());
        self.do_tasks(&mut state);
        self.changed.notify_all();
    }

    fn do_tasks(self: &Arc<Self>, state: &mut State) {
        while let Some(task) = state.page.poll_task() {
            match task {
                PageTask::Dial(id) => {
                    state.socket = Some((PageConnection::dial(&state.page, id), None));
                    let link = Arc::clone(self);
                    let reader = spawn("page-reader", move || {
                        _ = link.dial_and_read(id);
                        link.with(|page, now| page.handle_disconnect(now, id));
                    });
                    if reader.is_err() {
                        state.page.handle_disconnect(self.started.elapsed(), id);
                    }
                }
                PageTask::Cut(_) => {
                    if let Some((_, Some(stream))) = state.socket.take() {
                        _ = stream.shutdown(Shutdown::Both);
                    }
                }
                _ => {}
            }
            self.changed.notify_all();
        }
    }

    fn keep_time(self: &Arc<Self>) {
        let mut state = self.lock();
        while let Some(deadline) = state.page.poll_timeout() {
            let now = self.started.elapsed();
            if now < deadline {
                let woken = self.changed.wait_timeout(state, deadline - now);
                (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
            } else {
                state.page.handle_timeout(now);
                self.do_tasks(&mut state);
                self.changed.notify_all();
            }
        }
    }

    fn dial_and_read(self: &Arc<Self>, id: SocketId) -> io::Result<()> {
        let (address, patience) = self.look(|page| (page.address(), page.config().auth_timeout()));
        let connect = |address| TcpStream::connect_timeout(&address, patience).ok();
        let stream = address.to_socket_addrs()?.find_map(connect);
        let stream = Arc::new(stream.ok_or(io::ErrorKind::NotConnected)?);
        _ = stream.set_nodelay(true);
        match &mut self.lock().socket {
            Some((connection, place)) if connection.id() == id => {
                *place = Some(Arc::clone(&stream))
            }
            _ => return Ok(()),
        }
        let (link, outlet) = (Arc::clone(self), Arc::clone(&stream));
        // After a failed write, the reader still takes the relay's last words and sees the end.
        spawn("page-writer", move || _ = link.write(id, &outlet))?;

        let mut buffer = vec![0; 64 << 10];
        while let count @ 1.. = read_some(&mut &*stream, &mut buffer)? {
            self.change(|state, now| {
                if let Some((connection, page)) = state.connection(id) {
                    connection.handle_bytes(page, now, &buffer[..count]);
                }
            });
        }
        Ok(())
    }

    fn write(&self, id: SocketId, mut stream: &TcpStream) -> io::Result<()> {
        let mut state = self.lock();
        while let Some((connection, page)) = state.connection(id) {
            let mut bytes = Vec::new();
            let flow = connection.poll_bytes(page, &mut bytes);
            if bytes.is_empty() && flow == Flow::Continue {
                state = self.wait(state);
                continue;
            }
            drop(state);
            // There may be room for a call now.
            self.changed.notify_all();
            stream.write_all(&bytes)?;
            if flow == Flow::ShutDown {
                return stream.shutdown(Shutdown::Write);
            }
            state = self.lock();
        }
        Ok(())
    }
}
