//! Listening.

use std::io;
use std::net::TcpListener;

use futures_lite::future::yield_now;
use smol::{Async, Timer};
use wu_mcp_core::Relay;

use crate::hub::{Hub, Job};

pub(crate) fn listen(hub: &Hub) -> io::Result<Vec<Async<TcpListener>>> {
    // The standard library's `bind` sets SO_REUSEADDR only where that means what we want.
    let bind = |address| TcpListener::bind(address).and_then(Async::new);
    hub.with(|state, now| {
        let listener = bind(state.address)?;
        state.address = listener.get_ref().local_addr()?;
        state.relay.handle_listening(now, state.address.port());
        let twin = state.relay.config().twin_address(state.address).map(bind);
        if matches!(&twin, Some(Err(error)) if error.kind() == io::ErrorKind::AddrInUse) {
            state.relay.handle_twin_taken(now);
        }
        // Some machines have no IPv6.
        Ok([listener]
            .into_iter()
            .chain(twin.and_then(Result::ok))
            .collect())
    })
}

pub(crate) async fn accept_forever(hub: &Hub, listener: Async<TcpListener>) {
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            Timer::after(Relay::ACCEPT_RETRY).await;
            continue;
        };
        let id = hub.with(|state, now| state.relay.handle_accept(now, from.ip()));
        hub.order(Job::Serve(id, stream));
        yield_now().await;
    }
}
