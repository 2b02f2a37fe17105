//! The thread that keeps the relay's time, and starts the other threads that it asks for.

use std::io;
use std::sync::Arc;

use wu_mcp_core::{CallId, FileError, Task};

use crate::hub::{Hub, State, spawn};
use crate::{files, listener, socket};

pub(crate) fn start(hub: &Arc<Hub>) -> io::Result<()> {
    let hub = Arc::clone(hub);
    spawn("timer", move || run(&hub)).map(drop)
}

fn run(hub: &Arc<Hub>) {
    let mut state = hub.lock();
    while !state.relay.is_finished() {
        let now = hub.now();
        match state.thread_tasks.pop_front() {
            Some(Task::Listen) => listener::listen(hub, &mut state)
                .unwrap_or_else(|_| state.relay.handle_port_taken(now)),
            Some(Task::Dial(id, address)) => socket::dial(hub, &mut state, id, address),
            Some(Task::Read(call)) => read_file(hub, &mut state, call),
            Some(_) => {}
            None if state.relay.poll_timeout().is_some_and(|time| time <= now) => {
                state.relay.handle_timeout(now);
            }
            None => {
                state = hub.wait_as_timer(state);
                continue;
            }
        }
        state = hub.do_tasks(state);
    }
}

fn read_file(hub: &Arc<Hub>, state: &mut State, call: CallId) {
    let Some(request) = state.relay.file_request(call) else {
        return;
    };
    let shared = Arc::clone(hub);
    let reading = spawn("file", move || {
        let content = files::read_file(&request);
        shared.with(|state, now| state.relay.handle_file(now, call, content));
    });
    if let Err(error) = reading {
        let error = FileError::Unreadable(error.to_string());
        state.relay.handle_file(hub.now(), call, Err(error));
    }
}
