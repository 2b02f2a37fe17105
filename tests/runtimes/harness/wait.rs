use std::io::{self, Read};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// How long anything may take before a test fails. It is generous, since the machine may be loaded.
pub const PATIENCE: Duration = Duration::from_secs(25);

#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// Lets a test stop a reading thread, and let it go on.
#[derive(Clone, Default)]
pub(crate) struct Gate(Arc<(Mutex<GateState>, Condvar)>);

#[derive(Default)]
struct GateState {
    is_shut: bool,
    holds_bytes: bool,
}

impl Gate {
    pub fn set_shut(&self, is_shut: bool) {
        let (state, changed) = &*self.0;
        state.lock().unwrap().is_shut = is_shut;
        changed.notify_all();
    }

    pub fn holds_bytes(&self) -> bool {
        self.0.0.lock().unwrap().holds_bytes
    }

    pub fn guard<R>(&self, reader: R) -> Gated<R> {
        Gated(self.clone(), reader)
    }
}

pub(crate) struct Gated<R>(Gate, R);

impl<R: Read> Read for Gated<R> {
    /// The wait comes second, since a read may have begun before the gate was shut.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.1.read(buffer)?;
        let (state, changed) = &*self.0.0;
        let mut state = state.lock().unwrap();
        state.holds_bytes = true;
        changed
            .wait_while(state, |state| state.is_shut)
            .unwrap()
            .holds_bytes = false;
        Ok(length)
    }
}
