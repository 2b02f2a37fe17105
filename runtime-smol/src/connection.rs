//! One TCP connection: its handshake, then WebSocket frames both ways.

use std::future::poll_fn;
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::{io, mem};

use async_tungstenite::WebSocketStream;
use async_tungstenite::tungstenite::Error;
use async_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use futures_lite::future::yield_now;
use futures_lite::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, StreamExt};
use futures_sink::Sink;
use smol::Async;
use wu_mcp_core::codec::{self, CHUNK, Read};
use wu_mcp_core::{Outgoing, SocketId};

use crate::hub::{Hub, Job, Sleeper};

/// tungstenite zeroes this much before each read.
const DECODER_STEP: usize = 32 << 10;

pub(crate) async fn accept(hub: &Hub, id: SocketId, stream: Async<TcpStream>) {
    _ = answer(hub, id, stream).await;
    hub.order(Job::Drop(id));
}

pub(crate) async fn dial(hub: &Hub, id: SocketId, address: SocketAddr) {
    _ = join(hub, id, address).await;
    hub.order(Job::Drop(id));
}

async fn answer(hub: &Hub, id: SocketId, mut stream: Async<TcpStream>) -> Result<(), Error> {
    let mut head = Vec::new();
    let (upgrade, answer) = loop {
        let mut piece = [0; 4096];
        match stream.read(&mut piece).await? {
            0 => return Ok(()),
            count => head.extend_from_slice(&piece[..count]),
        }
        if let Some(request) = codec::read_request(&head) {
            break request;
        }
    };
    if let Err(refusal) = hub.with(|state, now| state.relay.handle_upgrade(now, id, &upgrade)) {
        stream.write_all(refusal.to_http().as_bytes()).await?;
        return Ok(drain(&stream).await?);
    }
    stream.write_all(answer.as_bytes()).await?;
    let (stream, config) = (Metered::new(stream), codec_config(hub, id));
    let socket = WebSocketStream::from_raw_socket(stream, Role::Server, config).await;
    Exchange::new(hub, id, socket).run().await
}

async fn join(hub: &Hub, id: SocketId, address: SocketAddr) -> Result<(), Error> {
    let stream = Metered::new(Async::<TcpStream>::connect(address).await?);
    let request = codec::dial_request(address)?;
    let (socket, _) =
        async_tungstenite::client_async_with_config(request, stream, codec_config(hub, id)).await?;
    hub.with(|state, now| state.relay.handle_dialed(now, id));
    Exchange::new(hub, id, socket).run().await
}

async fn drain(mut stream: &Async<TcpStream>) -> io::Result<()> {
    stream.get_ref().shutdown(Shutdown::Write)?;
    let mut discarded = vec![0; CHUNK];
    while stream.read(&mut discarded).await? > 0 {
        yield_now().await;
    }
    Ok(())
}

fn codec_config(hub: &Hub, id: SocketId) -> Option<WebSocketConfig> {
    let config = codec::config(hub.lock().relay.message_limit(id));
    Some(
        config
            .write_buffer_size(CHUNK)
            .read_buffer_size(DECODER_STEP),
    )
}

struct Exchange<'a> {
    hub: &'a Hub,
    id: SocketId,
    socket: WebSocketStream<Metered>,
    is_reading: bool,
    has_sent_last: bool,
}

impl<'a> Exchange<'a> {
    fn new(hub: &'a Hub, id: SocketId, socket: WebSocketStream<Metered>) -> Self {
        Self {
            hub,
            id,
            socket,
            is_reading: true,
            has_sent_last: false,
        }
    }

    async fn run(mut self) -> Result<(), Error> {
        poll_fn(|cx| {
            // A write fails once the other side has gone, and its last words may still be unread.
            let sent = self.poll_send(cx);
            self.receive(cx)?;
            sent
        })
        .await?;
        Ok(drain(&self.socket.get_ref().stream).await?)
    }

    /// Hands the relay every message that has arrived. An error means that the connection is over.
    fn receive(&mut self, cx: &mut Context<'_>) -> Result<(), Error> {
        while self.is_reading
            && let Poll::Ready(message) = self.socket.poll_next(cx)
        {
            let message = message.ok_or(Error::ConnectionClosed)?;
            let incoming;
            (incoming, self.is_reading) = match codec::classify(&message) {
                Read::Message(incoming) => (incoming, true),
                Read::Last(incoming) => (incoming, false),
                Read::Ping => continue,
                Read::Nothing => return Err(Error::ConnectionClosed),
            };
            self.hub
                .with(|state, now| state.relay.handle_message(now, self.id, incoming));
        }
        let received = mem::take(&mut self.socket.get_mut().received);
        if received > 0 {
            self.hub
                .with(|state, now| state.relay.handle_traffic(now, self.id, received));
        }
        Ok(())
    }

    /// Ready once the last frame is out. It takes frames only as fast as the socket does.
    fn poll_send(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        loop {
            ready!(Pin::new(&mut self.socket).poll_flush(cx))?;
            if self.has_sent_last {
                return Poll::Ready(Ok(()));
            }
            let mut batch = 0;
            while batch < CHUNK
                && let Some(frame) = self.next_frame(cx)
            {
                self.has_sent_last = matches!(frame, Outgoing::Close { .. });
                let message = codec::message(frame);
                batch += 16 + message.len();
                // Once the other side has closed, the flush sends tungstenite's own reply instead.
                _ = Pin::new(&mut self.socket).start_send(message);
            }
            if batch == 0 {
                return Poll::Pending;
            }
        }
    }

    fn next_frame(&self, cx: &Context<'_>) -> Option<Outgoing> {
        let mut state = self.hub.lock();
        let frame = state.relay.poll_frame(self.id);
        if frame.is_none() {
            state.wake_for(Sleeper::Socket(self.id), cx.waker());
        }
        frame
    }
}

/// The socket as tungstenite sees it. Its bytes are counted, so that the relay hears of them and a
/// flood cannot keep the executor to itself.
struct Metered {
    stream: Async<TcpStream>,
    received: usize,
}

impl Metered {
    fn new(stream: Async<TcpStream>) -> Self {
        _ = stream.get_ref().set_nodelay(true);
        Self {
            stream,
            received: 0,
        }
    }
}

impl AsyncRead for Metered {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        if self.received > 2 * CHUNK {
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        let count = ready!(Pin::new(&mut self.stream).poll_read(cx, buffer))?;
        self.received += count;
        Poll::Ready(Ok(count))
    }
}

impl AsyncWrite for Metered {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_close(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_close(cx)
    }
}
