//! Waiting for a relay to be ready.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

/// Tries each millisecond, for ten seconds at most.
pub fn retry<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            Err(_) if start.elapsed() < Duration::from_secs(10) => {
                thread::sleep(Duration::from_millis(1))
            }
            outcome => return outcome,
        }
    }
}
