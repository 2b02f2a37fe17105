use std::net::{TcpStream, UdpSocket};
use std::process;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// A loopback port that stays this test's even while nothing listens on it, as during a takeover.
///
/// It lies below the range from which the system picks ports, and the UDP port of the same number is
/// held to keep other runs of the suite away.
#[derive(Clone)]
pub struct Port(Arc<UdpSocket>);

impl Port {
    pub fn free() -> Self {
        static TAKEN: AtomicU32 = AtomicU32::new(0);
        loop {
            let offset = (process::id()
                .wrapping_mul(997)
                .wrapping_add(TAKEN.fetch_add(1, Ordering::Relaxed)))
                % 12_000;
            let Ok(claim) = UdpSocket::bind(("127.0.0.1", 20_000 + offset as u16)) else {
                continue;
            };
            let port = Self(Arc::new(claim));
            if !port.is_open() {
                return port;
            }
        }
    }

    pub fn number(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }

    pub fn is_open(&self) -> bool {
        TcpStream::connect(("127.0.0.1", self.number())).is_ok()
    }
}
