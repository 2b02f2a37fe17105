//! The floor: moves lines to frames and frames to lines, and parses nothing.
//!
//! Each direction has one thread that writes in place. Output is flushed only when the thread is about
//! to read again, so messages that arrived together leave in one system call.

use std::error::Error;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::AsFd;
use std::{env, thread};

use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

/// The page's socket, which hands the client what is waiting before each read.
struct FromPage {
    socket: TcpStream,
    stdout: BufWriter<File>,
}

impl Read for FromPage {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stdout.flush()?;
        self.socket.read(buffer)
    }
}

impl Write for FromPage {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.socket.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn frames_to_lines(mut page: WebSocket<FromPage>) -> io::Result<()> {
    while let Ok(Message::Text(text)) = page.read() {
        let stdout = &mut page.get_mut().stdout;
        stdout.write_all(text.as_bytes())?;
        stdout.write_all(b"\n")?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let listener = TcpListener::bind(("127.0.0.1", env::var("WU_MCP_PORT")?.parse()?))?;
    let mut stdin = BufReader::new(io::stdin().lock());
    // Rust's own stdout would search each result for line ends.
    let mut stdout = BufWriter::new(File::from(io::stdout().as_fd().try_clone_to_owned()?));

    // The echo of `initialize` stands for its answer; `initialized` needs none.
    let mut line = String::new();
    stdin.read_line(&mut line)?;
    stdout.write_all(line.as_bytes())?;
    stdout.flush()?;
    stdin.read_line(&mut line)?;

    let (socket, _) = listener.accept()?;
    socket.set_nodelay(true)?;
    // The buffer is zeroed at each read, which makes the default of 128 KiB slow for small calls.
    let config = Some(WebSocketConfig::default().read_buffer_size(16 * 1024));
    // Two WebSockets on one connection are sound only because the driver sends no ping.
    let mut to_page = WebSocket::from_raw_socket(socket.try_clone()?, Role::Server, config);
    let from_page = tungstenite::accept_with_config(FromPage { socket, stdout }, config)?;
    thread::spawn(move || frames_to_lines(from_page));

    loop {
        let mut line = String::new();
        if stdin.read_line(&mut line)? == 0 {
            return Ok(());
        }
        to_page.write(Message::text(line))?;
        if stdin.buffer().is_empty() {
            to_page.flush()?;
        }
    }
}
