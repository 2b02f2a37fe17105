pub use serde_json::{Value, json};
pub use wu_mcp_tests::*;

use super::BINARY;

pub fn launch() -> Launch {
    Launch::new(&BINARY.path())
}

/// A relay with a stock page.
pub fn linked(launch: Launch) -> (Relay, Page) {
    let relay = launch.start();
    let page = Page::stock(relay.port.number());
    (relay, page)
}

/// A relay with a page that has every feature.
pub fn linked_v2(launch: Launch) -> (Relay, Page) {
    let relay = launch.start();
    let page = Page::open(relay.port.number(), "tab");
    (relay, page)
}

/// A second relay on the port of `holder`, which already has a page.
pub fn join(holder: &Relay, launch: Launch) -> Relay {
    let mut peer = launch.port(&holder.port).start();
    peer.await_page();
    peer
}

/// Runs `test` on a relay that holds its port, and then on one that is a peer of the other binary.
pub fn directly_and_through_a_peer(
    configure: impl Fn(Launch) -> Launch,
    test: impl Fn(&mut Relay, Page),
) {
    let (mut relay, page) = linked_v2(configure(launch()));
    test(&mut relay, page);

    eprintln!("now through a peer");
    let [holder, peer] = match BINARY {
        // It joins no other relay, but others can join it.
        Binary::Mio => [BINARY, BINARY.other()],
        _ => [BINARY.other(), BINARY],
    }
    .map(|binary| configure(Launch::new(&binary.path())));
    let (mut holder, page) = linked_v2(holder);
    test(&mut join(&holder, peer), page);
    holder.is_connected();
}

pub fn names(tools: &[Value]) -> Vec<&str> {
    tools
        .iter()
        .map(|tool| tool["name"].as_str().unwrap())
        .collect()
}

/// A JSON string of `bytes` bytes, quotes included.
pub fn string_of(bytes: usize) -> String {
    format!("\"{}\"", "x".repeat(bytes - 2))
}

pub fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}
