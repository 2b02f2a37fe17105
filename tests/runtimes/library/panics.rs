//! A panic in the host's reader or writer reaches the caller of the blocking `serve`.

use std::io::{self, Read, Write};
use std::thread;

use wu_mcp_std::{Config, Server};
use wu_mcp_tests::{TOKEN, eventually};

struct Faulty;

impl Read for Faulty {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("a fault of the host's")
    }
}

impl Write for Faulty {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        panic!("a fault of the host's")
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn serve_passes_on_a_panic_and_does_not_hang() {
    let ways: [fn(&Server) -> io::Result<()>; 2] = [
        |server| server.serve(Faulty, io::sink()),
        |server| server.serve(&b"{}\n"[..], Faulty),
    ];
    for serve in ways {
        let server = Server::bind(Config::builder().token(TOKEN).port(0).build().unwrap()).unwrap();
        let serving = thread::spawn(move || serve(&server));
        eventually("serve ends", || serving.is_finished());
        assert!(serving.join().is_err());
    }
}
