//! One TCP connection, and the thread that reads it.

use std::io;
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;

use wu_mcp_core::{Connection, SocketId};

use crate::hub::{Destination, Hub, State, read_some, spawn};
use crate::os::Socket;
use crate::outlet::{Outlet, Sink, Source};

pub(crate) fn accept(hub: &Arc<Hub>, state: &mut State, stream: TcpStream, from: SocketAddr) {
    let connection = Connection::accept(&mut state.relay, hub.now(), from.ip());
    let id = connection.id();
    let socket = register(state, connection, stream);
    start(hub, state, id, move |hub| receive(hub, id, &*socket?));
}

pub(crate) fn dial(hub: &Arc<Hub>, state: &mut State, id: SocketId, address: SocketAddr) {
    let patience = state.relay.config().auth_timeout();
    start(hub, state, id, move |hub| {
        let stream = TcpStream::connect_timeout(&address, patience)?;
        let mut state = hub.lock();
        if !state.dials.remove(&id) {
            return Ok(());
        }
        let socket = register(&mut state, Connection::dial(id, address), stream)?;
        drop(hub.flush(state, Destination::Socket(id)));
        receive(hub, id, &socket)
    });
}

fn register(
    state: &mut State,
    connection: Connection,
    stream: TcpStream,
) -> io::Result<Arc<Socket>> {
    _ = stream.set_nodelay(true);
    let (to, socket) = (
        Destination::Socket(connection.id()),
        Arc::new(Socket::new(stream)?),
    );
    let outlet = Outlet::new(
        Source::Socket(connection),
        Sink::Socket(Arc::clone(&socket)),
    );
    state.outlets.insert(to, outlet);
    Ok(socket)
}

fn start(
    hub: &Arc<Hub>,
    state: &mut State,
    id: SocketId,
    run: impl FnOnce(&Arc<Hub>) -> io::Result<()> + Send + 'static,
) {
    let shared = Arc::clone(hub);
    let thread = spawn("socket", move || {
        _ = run(&shared);
        shared.with(|state, now| state.end_socket(now, id));
    });
    if thread.is_err() {
        state.end_socket(hub.now(), id);
    }
}

fn receive(hub: &Arc<Hub>, id: SocketId, socket: &Socket) -> io::Result<()> {
    let (mut reader, mut buffer) = (socket.blocking(), vec![0; 64 << 10]);
    while let count @ 1.. = read_some(&mut reader, &mut buffer)? {
        let mut state = hub.lock();
        let State { relay, outlets, .. } = &mut *state;
        let outlet = outlets.get_mut(&Destination::Socket(id));
        let Some(Source::Socket(connection)) = outlet.map(|outlet| &mut outlet.source) else {
            break;
        };
        connection.handle_bytes(relay, hub.now(), &buffer[..count]);
        drop(hub.do_tasks(state));
    }
    Ok(())
}
