//! One MCP client on a reader and a writer.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::thread;

use wu_mcp_core::ClientId;

use crate::hub::{Destination, Hub, State, read_some};
use crate::outlet::{Outlet, Sink, Source};

/// Returns once the input has ended and all is written. `on_leaving` runs earlier: as soon as the
/// input ends or a write fails.
pub(crate) fn serve(
    hub: &Arc<Hub>,
    reader: impl Read,
    writer: impl Write + Send,
    sink: Sink,
    on_leaving: &(dyn Fn() + Sync),
) -> io::Result<()> {
    let client = hub.lock().relay.open_client();
    let to = Destination::Client(client);
    let mut outlet = Outlet::new(Source::Client(client), sink);
    let leftovers = outlet.enlist_writer().into_iter().flatten();
    hub.lock().outlets.insert(to, outlet);

    thread::scope(|scope| {
        let closer = CloseOnDrop(hub, client);
        let write = || {
            let _closer = CloseOnDrop(hub, client);
            hub.write_leftovers(to, leftovers, writer)
                .inspect_err(|_| on_leaving())
        };
        let writing = thread::Builder::new()
            .name("wu-mcp-write".into())
            .spawn_scoped(scope, write)?;

        let read = read_input(hub, client, reader);
        hub.with(|state, now| state.relay.handle_input_end(now, client));
        on_leaving();
        let state = hub.flush(hub.lock(), to);
        drop(hub.wait_for_output(state, |state| {
            state.outlets.get(&to).is_none_or(Outlet::is_idle)
        }));
        drop(closer);
        writing
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            .and(read)
    })
}

/// Each half has one, so that neither waits for ever when the host's reader or writer panics.
struct CloseOnDrop<'a>(&'a Arc<Hub>, ClientId);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        let Self(hub, client) = *self;
        hub.with(|state, now| {
            state.outlets.remove(&Destination::Client(client));
            state.relay.close_client(now, client);
        });
        hub.announce_change();
    }
}

fn read_input(hub: &Arc<Hub>, client: ClientId, mut reader: impl Read) -> io::Result<()> {
    let mut buffer = vec![0; 64 << 10];
    loop {
        let count = read_some(&mut reader, &mut buffer)?;
        let mut state = hub.lock();
        if count == 0 || !state.outlets.contains_key(&Destination::Client(client)) {
            return Ok(());
        }
        let mut rest = &buffer[..count];
        while !rest.is_empty() {
            let mut offer = |state: &mut State| {
                let taken = state.relay.handle_input(hub.now(), client, rest);
                rest = &rest[taken..];
                taken > 0
            };
            if !offer(&mut state) {
                state = hub.wait_for_output(state, offer);
            }
            state = hub.do_tasks(state);
        }
    }
}

/// Blocks until no client has anything left to write.
pub(crate) fn wait_until_written(hub: &Hub) {
    let is_written = |state: &mut State| state.outlets.values().all(Outlet::is_idle);
    drop(hub.wait_for_output(hub.lock(), is_written));
}
