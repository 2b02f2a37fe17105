//! The MCP client at the other end of the serial line, played in memory.

use alloc::format;

use cortex_m_semihosting::hprintln;
use memchr::memmem;

use crate::Device;

const IN_FLIGHT: usize = 8;
/// As a UART's buffer would cut the input.
const PIECE: usize = 16;

pub fn play(device: &mut Device) {
    ask(
        device,
        0,
        "initialize",
        r#"{"protocolVersion":"2025-11-25"}"#,
    );
    assert_eq!(count_in_output(device, "serverInfo"), 1);

    let [tools, own_tools] = ["inputSchema", r#""name":"app_"#].map(|word| {
        ask(device, 1, "tools/list", "{}");
        count_in_output(device, word)
    });
    assert_eq!((tools, own_tools), (2, 2));
    hprintln!("{} tools were listed, all of them its own.", tools);

    ask(device, 2, "tools/call", r#"{"name":"app_toggle_lamp"}"#);
    assert_eq!(count_in_output(device, r#"isOn\":true"#), 1);
    ask(device, 3, "tools/call", r#"{"name":"wu_snapshot"}"#);
    assert_eq!(count_in_output(device, "actions only"), 1);

    let mut answers = 0;
    while answers < 1000 {
        for id in answers..answers + IN_FLIGHT {
            ask(device, id, "tools/call", r#"{"name":"app_read"}"#);
        }
        assert_eq!(count_in_output(device, "celsius"), IN_FLIGHT);
        answers += IN_FLIGHT;
    }
    hprintln!("{} calls were answered.", answers);
}

fn ask(device: &mut Device, id: usize, method: &str, params: &str) {
    let line =
        format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#) + "\n";
    for piece in line.as_bytes().chunks(PIECE) {
        assert_eq!(device.receive(piece), piece.len());
    }
}

/// Lets the device work, and then reads all that it sends, in small pieces.
fn count_in_output(device: &mut Device, word: &str) -> usize {
    device.work();
    let (mut window, kept, mut count) = ([0; 128], word.len() - 1, 0);
    while let read @ 1.. = device.send(&mut window[kept..]) {
        count += memmem::find_iter(&window[..kept + read], word).count();
        window.copy_within(read..kept + read, 0);
    }
    count
}
