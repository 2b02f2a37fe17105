//! The future that owns every socket.

use std::collections::BTreeMap;
use std::fmt;
use std::net::TcpListener;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use futures_lite::FutureExt;
use futures_lite::future::yield_now;
use smol::channel::Receiver;
use smol::{Async, Executor};
use wu_mcp_core::CallId;

use crate::hub::{Hub, Job, Sleeper};
use crate::{connection, listener};

/// Does a [`Server`](crate::Server)'s I/O. Run it on any executor.
///
/// It finishes once the server has been closed or dropped and its sockets have closed. Dropping it
/// sooner fails pending calls and cuts the sockets.
#[must_use = "the server does nothing until its driver runs"]
pub struct Driver {
    work: Pin<Box<dyn Future<Output = ()> + Send>>,
    hub: Arc<Hub>,
}

impl Driver {
    pub(crate) fn new(
        hub: &Arc<Hub>,
        jobs: Receiver<Job>,
        listeners: Vec<Async<TcpListener>>,
    ) -> Self {
        let shared = Arc::clone(hub);
        let work = async move {
            // This runs only while the driver is polled. It spares idle sockets each other's wakes.
            let tasks = Executor::new();
            // `Executor::run` would take 200 turns before the host's other tasks got one.
            let take_turns = async {
                loop {
                    tasks.tick().await;
                    yield_now().await;
                }
            };
            do_jobs(&shared, &tasks, jobs, listeners)
                .or(take_turns)
                .await;
        };
        Self {
            work: Box::pin(work),
            hub: Arc::clone(hub),
        }
    }

    fn stop(&mut self) {
        self.work = Box::pin(async {});
        self.hub.with(|state, now| {
            state.relay.shut_down(now);
            state.has_stopped = true;
        });
    }
}

async fn do_jobs<'a>(
    hub: &'a Hub,
    tasks: &Executor<'a>,
    jobs: Receiver<Job>,
    listeners: Vec<Async<TcpListener>>,
) {
    let accept_on = |socket| tasks.spawn(listener::accept_forever(hub, socket));
    let mut accepting: Vec<_> = listeners.into_iter().map(accept_on).collect();
    let mut connections = BTreeMap::new();
    let _timer = tasks.spawn(hub.keep_time());
    let mut is_stopping = false;
    while !(is_stopping && hub.lock().relay.is_finished())
        && let Ok(job) = jobs.recv().await
    {
        match job {
            Job::Listen if is_stopping => {}
            Job::Listen => match listener::listen(hub) {
                Ok(listeners) => accepting.extend(listeners.into_iter().map(accept_on)),
                Err(_) => hub.with(|state, now| state.relay.handle_port_taken(now)),
            },
            Job::Serve(id, stream) => {
                _ = connections.insert(id, tasks.spawn(connection::accept(hub, id, stream)))
            }
            Job::Dial(id, address) => {
                _ = connections.insert(id, tasks.spawn(connection::dial(hub, id, address)))
            }
            Job::Drop(id) => {
                connections.remove(&id);
                hub.with(|state, now| {
                    state.forget(Sleeper::Socket(id));
                    state.relay.handle_disconnect(now, id);
                });
            }
            Job::Read(call) => tasks.spawn(read_file(hub, call)).detach(),
            Job::Stop => {
                is_stopping = true;
                // The twin goes first, so that whoever takes the port next finds it free too.
                while let Some(listener) = accepting.pop() {
                    listener.cancel().await;
                }
                hub.with(|state, now| state.relay.shut_down(now));
            }
        }
    }
}

async fn read_file(hub: &Hub, call: CallId) {
    let request = hub.lock().relay.file_request(call);
    if let Some(request) = request {
        let content = smol::unblock(move || wu_mcp_std::read_file(&request)).await;
        hub.with(|state, now| state.relay.handle_file(now, call, content));
    }
}

impl Future for Driver {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        self.work.poll(cx).map(|()| self.stop())
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.stop();
    }
}

impl fmt::Debug for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Driver").finish_non_exhaustive()
    }
}
