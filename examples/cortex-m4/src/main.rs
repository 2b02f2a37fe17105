//! The core on a Cortex-M4 with 32 KiB of RAM. `examples/cortex-m4/run` runs it under QEMU.
//!
//! The page and the MCP client are played in memory, where a device would have its TCP stack and a
//! serial line. A failed assertion, or a heap that runs out, ends QEMU with an error.

#![no_std]
#![no_main]

extern crate alloc;

mod heap;

use alloc::format;
use core::time::Duration;

use cortex_m_semihosting::{debug, hprintln};
use memchr::memmem;
use panic_semihosting as _;
use wu_mcp_core::{
    ClientId, Config, Incoming, Login, LoginStep, Outgoing, Profile, Relay, SocketId, Upgrade,
};

const TOKEN: &str = "example-token-0123456789";
/// A device reads its clock here, and calls `handle_timeout` when `poll_timeout` says.
const NOW: Duration = Duration::ZERO;
const IN_FLIGHT: usize = 8;

#[cortex_m_rt::entry]
fn main() -> ! {
    heap::init();
    let config = Config::builder().token(TOKEN).profile(Profile::Agent);
    let config = config.max_calls(IN_FLIGHT).max_pending_sockets(2);
    let config = config
        .max_payload(1024)
        .max_line_bytes(1024)
        .max_queued_bytes(4096);
    // A device takes the seed, and the page's nonce, from its hardware random source.
    let relay = &mut Relay::new(config.build().unwrap(), [7; 32]);
    let (client, page) = (relay.open_client(), log_page_in(relay));
    hprintln!("A page has logged in.");

    ask(
        relay,
        client,
        0,
        "initialize",
        r#"{"protocolVersion":"2025-11-25"}"#,
    );
    assert_eq!(count_in_output(relay, client, "serverInfo"), 1);
    ask(relay, client, 1, "tools/list", "{}");
    let tools = count_in_output(relay, client, "inputSchema");
    assert!(tools > 0);
    hprintln!("{} tools were listed.", tools);

    let mut answers = 0;
    while answers < 1000 {
        for id in answers..answers + IN_FLIGHT {
            let call = r#"{"name":"wu_execute_action","arguments":{"action":"read"}}"#;
            ask(relay, client, id, "tools/call", call);
        }
        while let Some(Outgoing::Text(command)) = relay.poll_frame(page) {
            let id = command.split('"').nth(3).unwrap();
            let reply = format!(r#"{{"id":"{id}","result":{{"celsius":21}}}}"#);
            relay.handle_message(NOW, page, Incoming::Text(&reply));
        }
        assert_eq!(count_in_output(relay, client, "celsius"), IN_FLIGHT);
        while relay.poll_task().is_some() {}
        answers += IN_FLIGHT;
    }
    hprintln!("{} calls were answered.", answers);
    hprintln!(
        "Heap: {} bytes at the peak, of {}.",
        heap::peak(),
        heap::SIZE
    );
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!("QEMU has ended")
}

fn log_page_in(relay: &mut Relay) -> SocketId {
    let page = relay.handle_accept(NOW, [127, 0, 0, 1].into());
    let head = b"GET / HTTP/1.1\r\nUpgrade: websocket\r\nOrigin: http://localhost\r\n\r\n";
    let upgrade = Upgrade::parse(head).unwrap();
    relay.handle_upgrade(NOW, page, &upgrade).unwrap();

    let mut login = Login::new(TOKEN, [9; 32]);
    let mut step = LoginStep::Send(login.hello());
    while let LoginStep::Send(frame) = step {
        relay.handle_message(NOW, page, Incoming::Text(&frame));
        let Some(Outgoing::Text(answer)) = relay.poll_frame(page) else {
            panic!("the relay did not answer the login");
        };
        step = login.handle_text(&answer).unwrap();
    }
    page
}

fn ask(relay: &mut Relay, client: ClientId, id: usize, method: &str, params: &str) {
    let line =
        format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#) + "\n";
    assert_eq!(relay.handle_input(NOW, client, line.as_bytes()), line.len());
}

/// Reads in small pieces, as onto a serial line, so that the tool list is never in memory whole.
fn count_in_output(relay: &mut Relay, client: ClientId, word: &str) -> usize {
    let (mut window, kept, mut count) = ([0; 128], word.len() - 1, 0);
    while let read @ 1.. = relay.read_output(client, &mut window[kept..]) {
        count += memmem::find_iter(&window[..kept + read], word).count();
        window.copy_within(read..kept + read, 0);
    }
    count
}
