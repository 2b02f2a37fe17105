//! The HTTP that opens a WebSocket, from either side.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;

use tungstenite::client::IntoClientRequest;
use tungstenite::handshake::{client, derive_accept_key};

use super::codec;

/// A relay's own answer is a tenth of this.
const LONGEST_RESPONSE: usize = 2 << 10;

/// A request to the port's holder, and the key that its answer must show.
pub(super) fn request_to(address: impl Display, origin: &str) -> Option<(Vec<u8>, String)> {
    let request = codec::request_from(origin, address)
        .ok()?
        .into_client_request()
        .ok()?;
    let (bytes, key) = client::generate_request(request).ok()?;
    Some((bytes, derive_accept_key(key.as_bytes())))
}

/// Whether the holder has opened the WebSocket. Nothing while more bytes are needed.
///
/// The holder says nothing until we have, so no frame follows its answer.
pub(super) fn is_accepted(received: &[u8], key: &str) -> Option<bool> {
    let mut headers = [httparse::EMPTY_HEADER; 16];
    let mut response = httparse::Response::new(&mut headers);
    match response.parse(received) {
        Ok(httparse::Status::Partial) if received.len() < LONGEST_RESPONSE => None,
        Ok(httparse::Status::Complete(length)) => {
            let shows_key = response.headers.iter().any(|header| {
                header.name.eq_ignore_ascii_case("sec-websocket-accept")
                    && header.value == key.as_bytes()
            });
            Some(length == received.len() && response.code == Some(101) && shows_key)
        }
        _ => Some(false),
    }
}

/// The status of an answer that opened no WebSocket, or 0 where it is not HTTP.
pub(super) fn status_of(received: &[u8]) -> u16 {
    // The status is read before any header, so the outcome does not matter.
    let mut response = httparse::Response::new(&mut []);
    _ = response.parse(received);
    response.code.unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_answer_to_our_own_request_opens_the_socket() {
        let (address, origin) = ("127.0.0.1:1", crate::PEER_ORIGIN);
        let [(request, key), (_, other_key)] =
            [(); 2].map(|()| request_to(address, origin).unwrap());
        let response = codec::read_request(&request).unwrap().1.into_bytes();
        assert_eq!(is_accepted(&response[..response.len() - 1], &key), None);
        assert_eq!(is_accepted(&response, &key), Some(true));
        assert_eq!(is_accepted(&response, &other_key), Some(false));
        let endless = [&response[..40], &[b'a'; LONGEST_RESPONSE]].concat();
        for unfit in [
            &[&response[..], b"x"].concat()[..],
            &endless,
            b"SSH-2.0\r\n",
        ] {
            assert_eq!(is_accepted(unfit, &key), Some(false));
        }
    }
}
