//! Firmware that serves its own actions over MCP, on a Cortex-M4 with 32 KiB of RAM.
//! `examples/cortex-m4/run` runs it under QEMU.
//!
//! There is no socket and no login. `host` plays the MCP client at the other end of a serial line.
//! A failed assertion, or a heap that runs out, ends QEMU with an error.

#![no_std]
#![no_main]

extern crate alloc;

mod heap;
mod host;

use alloc::format;
use core::time::Duration;

use cortex_m_semihosting::{debug, hprintln};
use panic_semihosting as _;
use wu_mcp_core::{Action, ClientId, Config, Profile, Relay};

/// A device reads its clock here, and calls `handle_timeout` when `poll_timeout` says.
const NOW: Duration = Duration::ZERO;

struct Device {
    relay: Relay,
    client: ClientId,
    is_lamp_on: bool,
}

impl Device {
    fn new() -> Self {
        // Nothing can log in, so there is no token to keep and the seed need not be secret.
        let config = Config::builder().insecure(true).profile(Profile::Agent);
        let config = config.max_calls(8).max_payload(1024);
        let config = config.max_line_bytes(1024).max_queued_bytes(4096);
        let actions = [
            Action::new("read", "Gives the temperature").read_only(),
            Action::new("toggle_lamp", "Turns the lamp on or off"),
        ];
        let mut relay =
            Relay::with_page(config.build().unwrap(), [7; 32], "sensor", actions).unwrap();
        Self {
            client: relay.open_client(),
            relay,
            is_lamp_on: false,
        }
    }

    /// Takes bytes from the serial line, and gives how many. The rest must wait until some are sent.
    fn receive(&mut self, bytes: &[u8]) -> usize {
        self.relay.handle_input(NOW, self.client, bytes)
    }

    /// Runs the calls that have arrived.
    fn work(&mut self) {
        let mut page = self.relay.own_page(NOW).unwrap();
        while let Some(call) = page.poll_call() {
            let result = match call.action() {
                "read" => format!(r#"{{"celsius":{}}}"#, read_thermometer()),
                _ => {
                    self.is_lamp_on = !self.is_lamp_on;
                    format!(r#"{{"isOn":{}}}"#, self.is_lamp_on)
                }
            };
            page.answer(call.id(), Ok(&result));
        }
        // This loop looks at everything on each turn, so it needs no task.
        while self.relay.poll_task().is_some() {}
    }

    /// Fills `buffer` with the next bytes for the serial line, and gives how many.
    fn send(&mut self, buffer: &mut [u8]) -> usize {
        self.relay.read_output(self.client, buffer)
    }
}

/// The emulated board has no sensor.
fn read_thermometer() -> i16 {
    21
}

#[cortex_m_rt::entry]
fn main() -> ! {
    heap::init();
    host::play(&mut Device::new());
    let (peak, size) = (heap::peak(), heap::SIZE);
    hprintln!("Heap: {} bytes at the peak, of {}.", peak, size);
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!("QEMU has ended")
}
