//! The HTTP request that opens a WebSocket, and the verdict on it.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use core::fmt;

/// Browsers send every cookie of `localhost` along, whatever its port.
const LONGEST_HEAD: usize = 60 << 10;
const MOST_HEADERS: usize = 100;

/// What the relay needs to know of a connection's HTTP request.
#[derive(Clone, Debug, Default)]
pub struct Upgrade {
    asks_for_websocket: bool,
    /// Absent where the header is missing, repeated or not text.
    origin: Option<String>,
    too_large: bool,
    /// What else is wrong with it, where the relay is to do the whole handshake.
    flaw: Option<Refusal>,
}

impl Upgrade {
    /// Reads the bytes received so far. `None` means that more are needed.
    ///
    /// Bytes that are not HTTP, or a head over 60 KiB, give an upgrade that will be refused.
    pub fn parse(received: &[u8]) -> Option<Self> {
        let too_large = Self {
            too_large: true,
            ..Self::default()
        };
        let mut headers = vec![httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(received) {
            _ if received.len() > LONGEST_HEAD => Some(too_large),
            Err(httparse::Error::TooManyHeaders) => Some(too_large),
            Ok(httparse::Status::Partial) => None,
            Ok(_) if request.method == Some("GET") => Some(Self::from_headers(
                request.headers.iter().map(|h| (h.name, h.value)),
            )),
            _ => Some(Self::default()),
        }
    }

    /// For a host whose own HTTP server has parsed the request. Pass every header, repeats too.
    pub fn from_headers<'a>(headers: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let mut upgrade = Self::default();
        let mut origins = 0;
        for (name, value) in headers {
            if name.eq_ignore_ascii_case("upgrade") {
                upgrade.asks_for_websocket |= value.eq_ignore_ascii_case(b"websocket");
            } else if name.eq_ignore_ascii_case("origin") {
                origins += 1;
                upgrade.origin = str::from_utf8(value)
                    .ok()
                    .filter(|_| origins == 1)
                    .map(Into::into);
            }
        }
        upgrade
    }

    /// Like [`parse`](Self::parse), and it also demands all that RFC 6455 does. Gives the key.
    #[cfg(feature = "websocket")]
    pub(crate) fn parse_whole(received: &[u8]) -> Option<(Self, &[u8])> {
        let mut upgrade = Self::parse(received)?;
        let mut headers = vec![httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        // A client must wait for the answer before it says more.
        let is_alone = request.parse(received) == Ok(httparse::Status::Complete(received.len()));
        let values = |name: &'static str| {
            let named = request
                .headers
                .iter()
                .filter(|h| h.name.eq_ignore_ascii_case(name));
            named.map(|header| header.value).collect::<vec::Vec<_>>()
        };
        let key = values("sec-websocket-key").concat();
        let has_key = data_encoding::BASE64
            .decode(&key)
            .is_ok_and(|bytes| bytes.len() == 16);
        let mut options = values("connection")
            .into_iter()
            .flat_map(|list| list.split(|b| *b == b','));
        let upgrades = options.any(|option| option.trim_ascii().eq_ignore_ascii_case(b"upgrade"));
        upgrade.flaw = match () {
            () if values("sec-websocket-version") != [b"13"] => Some(Refusal::OTHER_VERSION),
            () if has_key && upgrades && is_alone && request.version == Some(1) => None,
            () => Some(Refusal::MALFORMED),
        };
        Some((
            upgrade,
            values("sec-websocket-key").pop().unwrap_or_default(),
        ))
    }

    /// The origin that asks for a WebSocket, where the request has one.
    pub(crate) fn origin(&self) -> Result<Option<&str>, Refusal> {
        match self {
            _ if self.too_large => Err(Refusal::TOO_LARGE),
            _ if !self.asks_for_websocket => Err(Refusal::NOT_WEBSOCKET),
            Self {
                flaw: Some(flaw), ..
            } => Err(flaw.clone()),
            _ => Ok(self.origin.as_deref()),
        }
    }
}

/// An upgrade turned down. `Display` gives the response's body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    status: u16,
    reason: &'static str,
    body: &'static str,
}

impl Refusal {
    const NOT_WEBSOCKET: Self = Self {
        status: 426,
        reason: "Upgrade Required",
        body: "This is wu-mcp-server, which links an MCP client to a web page. \
               It serves no pages: connect with a WebSocket, through wu.mcp.connect().",
    };
    #[cfg(feature = "websocket")]
    const OTHER_VERSION: Self = Self {
        body: "wu-mcp-server speaks version 13 of WebSocket. Send Sec-WebSocket-Version: 13.",
        ..Self::NOT_WEBSOCKET
    };
    #[cfg(feature = "websocket")]
    const MALFORMED: Self = Self {
        status: 400,
        reason: "Bad Request",
        body: "A WebSocket upgrade needs HTTP/1.1, Connection: Upgrade, a Sec-WebSocket-Key of 16 \
               bytes in base64, and nothing after its head until it is answered.",
    };
    pub(crate) const FORBIDDEN: Self = Self {
        status: 403,
        reason: "Forbidden",
        body: "wu-mcp-server does not allow this Origin. See WU_MCP_ORIGINS.",
    };
    const TOO_LARGE: Self = Self {
        status: 431,
        reason: "Request Header Fields Too Large",
        body: "The request's headers are too large. Clear this host's cookies.",
    };

    /// The HTTP status.
    pub fn status(&self) -> u16 {
        self.status
    }

    /// The whole HTTP response. Treat it as [`Outgoing::Close`](crate::Outgoing::Close) says.
    pub fn to_http(&self) -> String {
        let Self {
            status,
            reason,
            body,
        } = self;
        let upgrade = if *status == Self::NOT_WEBSOCKET.status {
            "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        } else {
            ""
        };
        format!(
            "HTTP/1.1 {status} {reason}\r\n{upgrade}Connection: close\r\n\
             Content-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\n\r\n{body}\n",
            body.len() + 1
        )
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.body)
    }
}

impl core::error::Error for Refusal {}
