//! The core's API as numbers and bytes, for `bridge/src/server`. It decides nothing.
//!
//! One instance of the module holds one relay. The host writes a call's bytes where [`input`] says,
//! and reads what a call gives back at [`output`]. Both buffers are ours, so no pointer of the
//! host's is ever followed.

// Exporting a function by its name counts as unsafe. The one unsafe block is in `random`.
#![allow(unsafe_code)]

mod handles;
mod machine;
#[cfg(target_arch = "wasm32")]
mod random;
mod settings;

use std::cell::RefCell;
use std::time::Duration;

use wu_mcp_core::{Relay, VARIABLES_HELP};

use crate::machine::Machine;

/// A buffer that has grown past this is let go after its call.
const KEPT_BYTES: usize = 1 << 20;

#[derive(Default)]
struct State {
    input: Vec<u8>,
    output: Vec<u8>,
    machine: Option<Machine>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// What one call from the host has at hand.
struct Exchange<'a> {
    now: Duration,
    input: &'a [u8],
    output: &'a mut Vec<u8>,
}

impl Exchange<'_> {
    fn text(&self) -> &str {
        str::from_utf8(self.input).unwrap_or_default()
    }

    /// The host is our own code, so other input is a fault that must stop the relay.
    fn json<'a, T: serde::Deserialize<'a>>(&'a self) -> T {
        serde_json::from_slice(self.input).expect("the host sends what the call takes")
    }

    fn give(&mut self, value: impl serde::Serialize) {
        *self.output = serde_json::to_vec(&value).expect("it is plain data");
    }
}

fn exchange<T>(now: f64, call: impl FnOnce(&mut Option<Machine>, &mut Exchange<'_>) -> T) -> T {
    STATE.with_borrow_mut(|state| {
        state.output.clear();
        state.output.shrink_to(KEPT_BYTES);
        let mut exchange = Exchange {
            now: Duration::from_secs_f64(now / 1e3),
            input: &state.input,
            output: &mut state.output,
        };
        call(&mut state.machine, &mut exchange)
    })
}

/// Makes room for the next call's bytes, and gives their place.
#[unsafe(no_mangle)]
pub extern "C" fn input(length: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        state.input.resize(length, 0);
        state.input.shrink_to(KEPT_BYTES);
        state.input.as_mut_ptr()
    })
}

/// The place of the last call's bytes.
#[unsafe(no_mangle)]
pub extern "C" fn output() -> *const u8 {
    STATE.with_borrow(|state| state.output.as_ptr())
}

/// How many they are.
#[unsafe(no_mangle)]
pub extern "C" fn output_length() -> usize {
    STATE.with_borrow(|state| state.output.len())
}

/// Takes the variables, makes the relay, and gives its settings or `{"error"}`.
#[unsafe(no_mangle)]
pub extern "C" fn configure() {
    exchange(0.0, |machine, io| match settings::read(io.json()) {
        Ok(config) => {
            io.give(settings::describe(&config));
            *machine = Some(Machine::new(config));
        }
        Err(error) => io.give(serde_json::json!({ "error": error.to_string() })),
    });
}

/// Gives what a process needs to know, with times in ms.
#[unsafe(no_mangle)]
pub extern "C" fn constants() {
    exchange(0.0, |_, io| {
        io.give(serde_json::json!({
            "version": env!("CARGO_PKG_VERSION"),
            "help": VARIABLES_HELP,
            "outputGrace": Relay::OUTPUT_GRACE.as_millis(),
            "exitGrace": Relay::EXIT_GRACE.as_millis(),
            "cannotListen": wu_mcp_core::ConfigError::cannot_listen("").to_string(),
        }));
    });
}

/// Takes `[origin, list or null]`.
#[unsafe(no_mangle)]
pub extern "C" fn is_origin_allowed() -> bool {
    exchange(0.0, |_, io| {
        let (origin, allowed): (String, Option<Vec<String>>) = io.json();
        wu_mcp_core::is_origin_allowed(&origin, allowed.as_deref())
    })
}

/// Takes an event's name.
#[unsafe(no_mangle)]
pub extern "C" fn is_reserved_event() -> bool {
    exchange(0.0, |_, io| wu_mcp_core::is_reserved_event(io.text()))
}

/// Exports methods of [`Machine`]. Each takes the time in ms and a handle, and gives a number.
macro_rules! export {
    ($($name:ident)*) => {$(
        #[doc = concat!("See `Machine::", stringify!($name), "`.")]
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(now: f64, handle: u32) -> f64 {
            exchange(now, |machine, io| {
                let machine = machine.as_mut().expect("the host configures the relay first");
                machine.$name(io, handle).into()
            })
        }
    )*};
}

export! {
    poll_task poll_timeout handle_timeout poll_event
    handle_listening handle_twin_taken handle_port_taken share_port shut_down is_finished
    accept handle_bytes poll_bytes handle_disconnect
    open_client handle_input handle_input_end poll_output close_client
    admit_file handle_file handle_file_error
    call poll_outcome is_connected
}
