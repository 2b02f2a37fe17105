use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use tungstenite::protocol::frame::{CloseFrame, Frame, FrameSocket};

use crate::wait::Gate;
use crate::{PATIENCE, TOKEN, excerpt};

pub const ORIGIN: &str = "http://localhost:5173";

/// The example of RFC 6455.
const KEY: &str = "dGhlIHNhbXBsZSBub25jZQ==";
const ACCEPT: &str = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=";

pub fn upgrade_request(path: &str, origins: &[&str]) -> String {
    let origins: String = origins
        .iter()
        .map(|origin| format!("Origin: {origin}\r\n"))
        .collect();
    format!(
        "GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: keep-alive, Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {KEY}\r\n{origins}\r\n"
    )
}

fn connect(host: &str, port: u16) -> TcpStream {
    let stream = TcpStream::connect((host, port)).unwrap();
    stream.set_nodelay(true).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.set_write_timeout(Some(PATIENCE)).unwrap();
    stream
}

/// Sends `request`, and returns all that comes back until the relay hangs up.
pub fn http(port: u16, request: impl AsRef<[u8]>) -> String {
    let mut stream = connect("127.0.0.1", port);
    // The relay may hang up on a request that it has not read to the end.
    let _ = stream.write_all(request.as_ref());
    let mut response = Vec::new();
    if let Err(error) = stream.read_to_end(&mut response) {
        assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
    }
    String::from_utf8(response).unwrap()
}

enum Incoming {
    Text(String),
    Pong,
    Close(u16),
}

/// A WebSocket that can send any frame. Like a browser's, it answers pings and closes by itself.
pub struct Socket {
    shared: Arc<Shared>,
    incoming: Mutex<Receiver<Incoming>>,
}

struct Shared {
    writer: Mutex<TcpStream>,
    gate: Gate,
    script_runs: AtomicBool,
}

impl Socket {
    #[track_caller]
    pub fn open(port: u16) -> Self {
        Self::open_from(port, ORIGIN).unwrap()
    }

    /// The error is the HTTP status.
    pub fn open_from(port: u16, origin: &str) -> Result<Self, u16> {
        Self::upgrade("127.0.0.1", port, &upgrade_request("/", &[origin]))
    }

    pub fn upgrade(host: &str, port: u16, request: &str) -> Result<Self, u16> {
        let mut stream = connect(host, port);
        stream.write_all(request.as_bytes()).unwrap();
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            let mut byte = [0];
            stream
                .read_exact(&mut byte)
                .expect("no answer to the upgrade");
            head.push(byte[0].into());
        }
        match head[9..12].parse().unwrap() {
            101 => assert!(head.contains(ACCEPT)),
            status => return Err(status),
        }
        stream.set_read_timeout(None).unwrap();
        let shared = Arc::new(Shared {
            writer: Mutex::new(stream.try_clone().unwrap()),
            gate: Gate::default(),
            script_runs: AtomicBool::new(true),
        });
        let (sender, incoming) = mpsc::channel();
        let reader = shared.clone();
        thread::spawn(move || reader.read(stream, &sender));
        Ok(Self {
            shared,
            incoming: Mutex::new(incoming),
        })
    }

    /// A failure to write is left for the next read to show, since the relay may rightly have hung up.
    pub fn send_frame(&self, frame: Frame) {
        self.shared.write(frame);
    }

    pub fn send_bytes(&self, bytes: &[u8]) {
        let _ = self.shared.writer.lock().unwrap().write_all(bytes);
    }

    pub fn send(&self, text: impl ToString) {
        self.send_frame(Frame::message(
            text.to_string(),
            OpCode::Data(Data::Text),
            true,
        ));
    }

    /// Closes with `code`, or with none as a stock page does, and waits for the relay's close.
    #[track_caller]
    pub fn close(&self, code: Option<u16>) {
        self.send_frame(Frame::close(code.map(|code| CloseFrame {
            code: code.into(),
            reason: "".into(),
        })));
        self.close_code();
    }

    /// While stalled the socket reads nothing, and so answers no ping, as if the network had gone.
    pub fn set_stalled(&self, stalled: bool) {
        self.shared.gate.set_shut(stalled);
    }

    /// While frozen the socket still answers WebSocket pings, but no script answers a `ping` frame.
    pub fn set_frozen(&self, frozen: bool) {
        self.shared.script_runs.store(!frozen, Ordering::SeqCst);
    }

    /// A connection that ends without a close frame gives 1006, as in a browser.
    #[track_caller]
    fn next(&self) -> Incoming {
        match self.incoming.lock().unwrap().recv_timeout(PATIENCE) {
            Ok(incoming) => incoming,
            Err(RecvTimeoutError::Disconnected) => Incoming::Close(1006),
            Err(RecvTimeoutError::Timeout) => panic!("the relay sent the page nothing"),
        }
    }

    /// The next text frame, or the close code.
    #[track_caller]
    pub fn text_or_close(&self) -> Result<String, u16> {
        loop {
            match self.next() {
                Incoming::Text(text) => {
                    assert!(!text.contains(TOKEN), "the token is in {text}");
                    return Ok(text);
                }
                Incoming::Close(code) => return Err(code),
                Incoming::Pong => {}
            }
        }
    }

    #[track_caller]
    pub fn text(&self) -> String {
        self.text_or_close().expect("the relay closed the socket")
    }

    #[track_caller]
    pub fn frame(&self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    /// The close code, which must come before any other message.
    #[track_caller]
    pub fn close_code(&self) -> u16 {
        self.text_or_close()
            .map(|text| excerpt(&text).to_owned())
            .expect_err("a frame came, not a close")
    }

    /// Waits until the relay has read all that was sent, and asserts that it has said nothing.
    #[track_caller]
    pub fn assert_quiet(&self) {
        self.send_frame(Frame::ping(&b"fence"[..]));
        match self.next() {
            Incoming::Pong => {}
            Incoming::Text(text) => panic!("unexpected: {}", excerpt(&text)),
            Incoming::Close(code) => panic!("closed with {code}"),
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = self.shared.writer.lock().unwrap().shutdown(Shutdown::Both);
        self.set_stalled(false);
    }
}

impl Shared {
    fn write(&self, mut frame: Frame) {
        let is_close = frame.header().opcode == OpCode::Control(Control::Close);
        // A mask of zeros is legal, but would hide a relay that does not unmask.
        frame.header_mut().mask = Some([1, 2, 3, 4]);
        let mut bytes = Vec::new();
        frame.format(&mut bytes).unwrap();
        let mut writer = self.writer.lock().unwrap();
        let _ = writer.write_all(&bytes);
        if is_close {
            let _ = writer.shutdown(Shutdown::Write);
        }
    }

    fn read(&self, stream: TcpStream, incoming: &Sender<Incoming>) -> Option<()> {
        let mut frames = FrameSocket::new(self.gate.guard(stream));
        let mut message = Vec::new();
        loop {
            let frame = frames.read(None).ok()??;
            let (opcode, is_final) = (frame.header().opcode, frame.header().is_final);
            let payload = frame.into_payload();
            match opcode {
                OpCode::Control(Control::Ping) => self.write(Frame::pong(payload)),
                OpCode::Control(Control::Pong) if payload == "fence" => {
                    incoming.send(Incoming::Pong).ok()?
                }
                OpCode::Control(Control::Pong) => {}
                OpCode::Control(Control::Close) => {
                    self.write(Frame::close(None));
                    let code = payload
                        .first_chunk()
                        .map_or(1005, |&code| u16::from_be_bytes(code));
                    return incoming.send(Incoming::Close(code)).ok();
                }
                OpCode::Data(Data::Text | Data::Continue) => {
                    message.extend_from_slice(&payload);
                    if is_final {
                        let text = String::from_utf8(std::mem::take(&mut message)).unwrap();
                        if text == r#"{"type":"ping"}"# && self.script_runs.load(Ordering::SeqCst) {
                            self.write(Frame::message(
                                r#"{"type":"pong"}"#,
                                OpCode::Data(Data::Text),
                                true,
                            ));
                        } else {
                            incoming.send(Incoming::Text(text)).ok()?;
                        }
                    }
                }
                other => panic!("the relay sent a frame of the kind {other}"),
            }
        }
    }
}
