//! The page behind one lock, and the future that keeps its time and moves its bytes.

use std::net::Shutdown;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{future, io};

use event_listener::Event;
use futures_lite::future::{or, yield_now};
use futures_lite::{AsyncReadExt, AsyncWriteExt};
use smol::Timer;
use smol::net::TcpStream;
use wu_mcp_core::{Flow, Page, PageConnection, PageTask, SocketId};

pub(super) struct Link {
    state: Mutex<State>,
    changed: Event,
    started: Instant,
}

struct State {
    page: Page,
    /// The dial that has not been cut.
    connection: Option<PageConnection>,
}

impl State {
    fn connection(&mut self, id: SocketId) -> Option<(&mut PageConnection, &mut Page)> {
        let connection = self.connection.as_mut()?;
        (connection.id() == id).then_some((connection, &mut self.page))
    }
}

/// Ends the page with its future, so that nobody waits for a link that no longer runs.
struct Driven(Arc<Link>);

impl Drop for Driven {
    fn drop(&mut self) {
        self.0.change(|state, now| {
            state.page.shut_down(now);
            if let Some(connection) = &state.connection {
                state.page.handle_disconnect(now, connection.id());
            }
        });
    }
}

impl Link {
    pub fn new(page: Page) -> Arc<Self> {
        let connection = None;
        Arc::new(Self {
            state: Mutex::new(State { page, connection }),
            changed: Event::new(),
            started: Instant::now(),
        })
    }

    pub fn drive(self: Arc<Self>) -> impl Future<Output = ()> + Send {
        let driven = Driven(self);
        async move {
            let Driven(link) = &driven;
            or(link.keep_time(), link.keep_dialing()).await;
        }
    }

    pub fn look<T>(&self, read: impl FnOnce(&Page) -> T) -> T {
        read(&self.lock().page)
    }

    pub fn with(&self, change: impl FnOnce(&mut Page, Duration)) {
        self.change(|state, now| change(&mut state.page, now));
    }

    /// Asks again after each change, until it gets a value.
    pub async fn wait_for<T>(&self, mut poll: impl FnMut(&mut Page, Duration) -> Option<T>) -> T {
        self.until(|state| poll(&mut state.page, self.started.elapsed()))
            .await
    }

    async fn until<T>(&self, mut poll: impl FnMut(&mut State) -> Option<T>) -> T {
        loop {
            let changed = self.changed.listen();
            if let Some(value) = self.run(&mut poll) {
                return value;
            }
            changed.await;
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State, Duration)) {
        self.run(|state| change(state, self.started.elapsed()));
        self.changed.notify(usize::MAX);
    }

    /// Acts on the state, and then does the page's tasks.
    fn run<T>(&self, act: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        let (value, mut has_tasks) = (act(&mut state), false);
        while let Some(task) = state.page.poll_task() {
            has_tasks = true;
            match task {
                PageTask::Dial(id) => {
                    state.connection = Some(PageConnection::dial(&state.page, id))
                }
                PageTask::Cut(_) => state.connection = None,
                _ => {}
            }
        }
        drop(state);
        if has_tasks {
            self.changed.notify(usize::MAX);
        }
        value
    }

    async fn keep_time(&self) {
        while let Some(deadline) = self.look(Page::poll_timeout) {
            let due = async {
                Timer::at(self.started + deadline).await;
                self.with(|page, now| page.handle_timeout(now));
            };
            let moved =
                self.wait_for(|page, _| (page.poll_timeout() != Some(deadline)).then_some(()));
            or(moved, due).await;
        }
    }

    async fn keep_dialing(&self) {
        loop {
            let id = self
                .until(|state| Some(state.connection.as_ref()?.id()))
                .await;
            let cut = self.until(|state| state.connection(id).is_none().then_some(()));
            or(cut, async { _ = self.exchange(id).await }).await;
            self.with(|page, now| page.handle_disconnect(now, id));
        }
    }

    async fn exchange(&self, id: SocketId) -> io::Result<()> {
        let stream = TcpStream::connect(self.look(Page::address)).await?;
        _ = stream.set_nodelay(true);
        let writing = async {
            // After a failed write, the reader still takes the relay's last words and sees the end.
            _ = self.write(id, stream.clone()).await;
            future::pending().await
        };
        or(writing, self.read(id, stream.clone())).await
    }

    async fn read(&self, id: SocketId, mut stream: TcpStream) -> io::Result<()> {
        let mut buffer = vec![0; 64 << 10];
        while let count @ 1.. = stream.read(&mut buffer).await? {
            self.change(|state, now| {
                if let Some((connection, page)) = state.connection(id) {
                    connection.handle_bytes(page, now, &buffer[..count]);
                }
            });
            // A flood must not keep the executor to itself.
            yield_now().await;
        }
        Ok(())
    }

    async fn write(&self, id: SocketId, mut stream: TcpStream) -> io::Result<()> {
        loop {
            let next = self.until(|state| {
                let ((connection, page), mut bytes) = (state.connection(id)?, Vec::new());
                let flow = connection.poll_bytes(page, &mut bytes);
                (!bytes.is_empty() || flow == Flow::ShutDown).then_some((bytes, flow))
            });
            let (bytes, flow) = next.await;
            // There may be room for a call now.
            self.changed.notify(usize::MAX);
            stream.write_all(&bytes).await?;
            if flow == Flow::ShutDown {
                return stream.shutdown(Shutdown::Write);
            }
            yield_now().await;
        }
    }
}
