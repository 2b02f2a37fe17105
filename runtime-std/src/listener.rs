//! Listening, and stopping a thread that is blocked in `accept`.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread::JoinHandle;

use wu_mcp_core::Relay;

use crate::hub::{Hub, State, spawn};
use crate::socket;

pub(crate) fn listen(hub: &Arc<Hub>, state: &mut State) -> io::Result<()> {
    if state.is_stopping {
        return Ok(());
    }
    let listener = start(hub, state.address)?;
    state.address = listener.0;
    state.listeners.push(listener);
    state
        .relay
        .handle_listening(hub.now(), state.address.port());
    match state
        .relay
        .config()
        .twin_address(state.address)
        .map(|twin| start(hub, twin))
    {
        Some(Ok(twin)) => state.listeners.push(twin),
        Some(Err(error)) if error.kind() == io::ErrorKind::AddrInUse => {
            state.relay.handle_twin_taken(hub.now());
        }
        // Some machines have no IPv6.
        _ => {}
    }
    Ok(())
}

/// The twin goes first, so that whoever takes the port next finds it free too.
pub(crate) fn stop_listening(hub: &Hub) {
    let mut state = hub.lock();
    state.is_stopping = true;
    let listeners = std::mem::take(&mut state.listeners);
    drop(state);
    listeners.into_iter().rev().for_each(stop);
}

fn start(hub: &Arc<Hub>, address: SocketAddr) -> io::Result<(SocketAddr, JoinHandle<()>)> {
    let (hub, socket) = (Arc::clone(hub), TcpListener::bind(address)?);
    let address = socket.local_addr()?;
    spawn("accept", move || accept_until_stopped(&hub, &socket)).map(|thread| (address, thread))
}

/// Nothing interrupts `accept` but a connection.
fn stop((mut address, thread): (SocketAddr, JoinHandle<()>)) {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    if TcpStream::connect_timeout(&address, Relay::EXIT_GRACE).is_ok() {
        _ = thread.join();
    }
}

fn accept_until_stopped(hub: &Arc<Hub>, socket: &TcpListener) {
    loop {
        let accepted = socket.accept();
        let mut state = hub.lock();
        match accepted {
            _ if state.is_stopping => return,
            Ok((stream, from)) => socket::accept(hub, &mut state, stream, from),
            Err(_) => state = hub.wait_until(state, Relay::ACCEPT_RETRY, |state| state.is_stopping),
        }
        drop(hub.do_tasks(state));
    }
}
