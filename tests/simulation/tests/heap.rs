//! The core's heap with the limits set low. Alone in its executable, as it counts every allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use wu_mcp_core::{Incoming, Outgoing, Relay, Upgrade};
use wu_mcp_simulation::{ORIGIN, TOKEN, config};

struct Counting;

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it passes every call on to the system's allocator. `realloc` is left to the default, which
// holds both blocks at once, as a simple allocator on a device would.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(
            IN_USE.fetch_add(layout.size(), Relaxed) + layout.size(),
            Relaxed,
        );
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

fn main() {
    let before = IN_USE.load(Relaxed);
    PEAK.store(before, Relaxed);
    let config = config()
        .max_calls(8)
        .max_payload(1024)
        .max_line_bytes(1024)
        .max_queued_bytes(4096);
    let mut relay = Relay::new(config.max_pending_sockets(2).build().unwrap(), [1; 32]);
    let now = Duration::ZERO;
    let client = relay.open_client();
    let page = relay.handle_accept(now, [127, 0, 0, 1].into());
    let head = format!("GET / HTTP/1.1\r\nUpgrade: websocket\r\nOrigin: {ORIGIN}\r\n\r\n");
    relay
        .handle_upgrade(now, page, &Upgrade::parse(head.as_bytes()).unwrap())
        .unwrap();
    relay.handle_message(
        now,
        page,
        Incoming::Text(&format!(r#"{{"type":"auth","token":"{TOKEN}"}}"#)),
    );
    relay.poll_frame(page).unwrap();

    let write = |relay: &mut Relay, id: usize, method: &str, params: &str| {
        let line =
            format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#)
                + "\n";
        assert_eq!(relay.handle_input(now, client, line.as_bytes()), line.len());
    };
    let mut sums = 0;
    for round in 0..125 {
        let params =
            r#"{"name":"wu_execute_action","arguments":{"action":"sum","params":{"a":2,"b":3}}}"#;
        (0..8).for_each(|call| write(&mut relay, round * 8 + call, "tools/call", params));
        while let Some(Outgoing::Text(command)) = relay.poll_frame(page) {
            let id = command.split('"').nth(3).unwrap();
            relay.handle_message(
                now,
                page,
                Incoming::Text(&format!(r#"{{"id":"{id}","result":{{"sum":5}}}}"#)),
            );
        }
        let mut output = Vec::new();
        relay.poll_output(client, &mut output);
        sums += str::from_utf8(&output)
            .unwrap()
            .matches(r#"{\"sum\":5}"#)
            .count();
        while relay.poll_task().is_some() {}
    }
    assert_eq!(sums, 1000);
    let for_calls = PEAK.swap(IN_USE.load(Relaxed), Relaxed) - before;

    write(&mut relay, 0, "tools/list", "{}");
    let pieces = std::iter::repeat_with(|| relay.read_output(client, &mut [0; 256]));
    assert!(pieces.take_while(|count| *count > 0).sum::<usize>() > 4096);
    let with_list = PEAK.load(Relaxed) - before;

    println!("peak heap: {for_calls} bytes for 1,000 calls, {with_list} for tools/list");
    assert!(for_calls < 16 << 10 && with_list < 16 << 10);
}
