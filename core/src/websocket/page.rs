//! A page's connection, as bytes.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;
use core::{fmt, mem};

use tungstenite::protocol::{Role, WebSocketContext};

use super::buffers::Buffers;
use super::codec::{self, Read};
use super::{Flow, handshake, new_codec, write_frames};
use crate::{Page, SocketId};

/// One TCP connection of a [`Page`], as bytes. It takes the place of the page's methods for sockets.
///
/// | When | Do |
/// |---|---|
/// | [`PageTask::Dial`](crate::PageTask::Dial) | [`dial`](Self::dial), and connect to [`Page::address`] |
/// | Bytes arrive | [`handle_bytes`](Self::handle_bytes) |
/// | TCP has connected, bytes have arrived, [`PageTask::Send`](crate::PageTask::Send), or earlier bytes have all been written | [`poll_bytes`](Self::poll_bytes), and write |
/// | Reading ends or fails | [`Page::handle_disconnect`], and drop it |
/// | [`PageTask::Cut`](crate::PageTask::Cut) | Drop it |
pub struct PageConnection {
    id: SocketId,
    stage: Stage,
    /// HTTP that goes ahead of any frame.
    head: Vec<u8>,
}

enum Stage {
    AwaitingResponse(Vec<u8>, String),
    Open(Box<WebSocketContext>),
    /// What arrives is discarded.
    Over,
}

impl PageConnection {
    /// For a [`PageTask::Dial`](crate::PageTask::Dial).
    pub fn dial(page: &Page, id: SocketId) -> Self {
        let (head, stage) = match handshake::request_to(page.address(), page.origin()) {
            Some((request, key)) => (request, Stage::AwaitingResponse(Vec::new(), key)),
            None => (Vec::new(), Stage::Over),
        };
        Self { id, stage, head }
    }

    /// Its name in the page's tasks.
    pub fn id(&self) -> SocketId {
        self.id
    }

    /// Takes all that was read, cut anywhere.
    pub fn handle_bytes(&mut self, page: &mut Page, now: Duration, bytes: &[u8]) {
        match &mut self.stage {
            Stage::AwaitingResponse(response, key) => {
                response.extend_from_slice(bytes);
                match handshake::is_accepted(response, key) {
                    Some(true) => {
                        let limit = page.config().max_payload();
                        self.stage = Stage::Open(new_codec(Role::Client, limit));
                        page.handle_dialed(now, self.id);
                    }
                    Some(false) => {
                        page.handle_refusal(now, self.id, handshake::status_of(response));
                        self.stage = Stage::Over;
                    }
                    None => {}
                }
            }
            Stage::Open(codec) => {
                page.note_traffic(self.id);
                let mut buffers = Buffers::new(bytes, None);
                loop {
                    match codec::classify(&codec.read(&mut buffers)) {
                        Read::Message(message) => page.handle_message(now, self.id, message),
                        Read::Last(message) => break page.handle_message(now, self.id, message),
                        Read::Ping => {}
                        Read::Nothing => return,
                    }
                }
                self.stage = Stage::Over;
            }
            Stage::Over => {}
        }
    }

    /// Appends the next bytes to write: about 64 KiB, or one larger message. Ask only when earlier
    /// bytes have left, so that what waits stays in the page, which bounds it.
    pub fn poll_bytes(&mut self, page: &mut Page, out: &mut Vec<u8>) -> Flow {
        out.extend(mem::take(&mut self.head));
        if let Stage::Open(codec) = &mut self.stage
            && write_frames(codec, out, || page.poll_frame(self.id))
        {
            self.stage = Stage::Over;
            return Flow::ShutDown;
        }
        Flow::Continue
    }
}

impl fmt::Debug for PageConnection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PageConnection").field(&self.id).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Action, Config, Connection, PageTask, Relay};

    const NOW: Duration = Duration::ZERO;

    fn config() -> Config {
        Config::builder()
            .token("a-token-for-unit-tests")
            .build()
            .unwrap()
    }

    fn dialing() -> (Page, PageConnection) {
        let mut page = Page::new(config(), [1; 32], "a", [Action::new("ring", "")]).unwrap();
        page.handle_timeout(NOW);
        let Some(PageTask::Dial(id)) = page.poll_task() else {
            panic!("no dial")
        };
        let connection = PageConnection::dial(&page, id);
        (page, connection)
    }

    #[test]
    fn it_logs_in_and_says_goodbye_a_byte_at_a_time() {
        let ((mut page, mut near), mut relay) = (dialing(), Relay::new(config(), [2; 32]));
        let mut far = Connection::accept(&mut relay, NOW, [127, 0, 0, 1].into());
        let mut round = |page: &mut Page| {
            let (mut there, mut back) = (Vec::new(), Vec::new());
            let flow = near.poll_bytes(page, &mut there);
            far.handle_bytes(&mut relay, NOW, &there);
            _ = far.poll_bytes(&mut relay, &mut back);
            (back.chunks(1)).for_each(|byte| near.handle_bytes(page, NOW, byte));
            (flow, relay.is_connected())
        };
        let rounds = [(); 3].map(|()| round(&mut page));
        assert_eq!(
            rounds,
            [false, false, true].map(|is_in| (Flow::Continue, is_in))
        );
        assert!(page.is_connected());
        page.shut_down(NOW);
        assert_eq!(round(&mut page), (Flow::ShutDown, false));
    }

    #[test]
    fn only_status_403_makes_it_try_another_origin() {
        for (answer, origin) in [
            (
                "HTTP/1.1 403 Forbidden\r\nA: b\r\n\r\nNo.",
                "http://localhost",
            ),
            ("HTTP/1.1 404 Not Found\r\n\r\n", "wu-mcp://program"),
            ("SSH-2.0\r\n", "wu-mcp://program"),
        ] {
            let (mut page, mut connection) = dialing();
            connection.handle_bytes(&mut page, NOW, answer.as_bytes());
            assert_eq!(page.poll_task(), Some(PageTask::Cut(connection.id())));
            assert_eq!(page.origin(), origin);
        }
    }
}
