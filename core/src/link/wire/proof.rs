//! The login's cryptography.

use alloc::string::String;

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::text::hex;

/// Whether `candidate` is the `expected` secret. It compares SHA-256 digests in constant time.
#[doc(alias = "tokenMatches")]
pub fn token_matches(candidate: &str, expected: &str) -> bool {
    Sha256::digest(candidate)
        .as_slice()
        .ct_eq(Sha256::digest(expected).as_slice())
        .into()
}

/// Who dials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Page,
    Peer,
}

/// What each side of one login must show.
pub(crate) struct Proofs {
    pub client: String,
    pub relay: String,
}

impl Proofs {
    pub fn new(token: &str, role: Role, client_nonce: &str, relay_nonce: &str) -> Self {
        let role = match role {
            Role::Page => "page",
            Role::Peer => "peer",
        };
        let prove = |who| {
            let message = ["wu-mcp/2", who, role, client_nonce, relay_nonce].join("\n");
            hex(&mac(token.as_bytes(), message.as_bytes()))
        };
        Self {
            client: prove("client"),
            relay: prove("relay"),
        }
    }
}

pub(crate) fn is_nonce(text: &str) -> bool {
    text.len() == 64
        && text
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// Stretches the runtime's seed into as many unpredictable values as are needed.
pub(crate) struct Random {
    seed: [u8; 32],
    drawn: u64,
}

impl Random {
    pub fn new(seed: [u8; 32]) -> Self {
        Self { seed, drawn: 0 }
    }

    pub fn draw(&mut self) -> [u8; 32] {
        self.drawn += 1;
        mac(&self.seed, &self.drawn.to_le_bytes())
    }
}

fn mac(key: &[u8], message: &[u8]) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(message).finalize().into_bytes().into()
}
