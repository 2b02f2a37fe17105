//! The page's half of both logins, written from the protocol's description.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use crate::{Socket, TOKEN};

pub const NONCE: &str = "1111111111111111111111111111111111111111111111111111111111111111";
pub const ALL_FEATURES: &[&str] = &["cancel", "progress", "ping", "actions"];

pub fn proof(token: &str, who: &str, role: &str, first_nonce: &str, second_nonce: &str) -> String {
    let fields = ["wu-mcp/2", who, role, first_nonce, second_nonce].join("\n");
    let mac = Hmac::<Sha256>::new_from_slice(token.as_bytes())
        .unwrap()
        .chain_update(fields);
    hex::encode(mac.finalize().into_bytes())
}

impl Socket {
    pub fn send_token(&self, token: &str) {
        self.send(json!({"type": "auth", "token": token}));
    }

    /// Opens a v2 login, and returns the relay's nonce.
    #[track_caller]
    pub fn challenge(&self) -> String {
        self.send(json!({"type": "auth_hello", "version": 2, "nonce": NONCE}));
        let challenge = self.frame();
        assert_eq!(challenge["type"], "auth_challenge", "{challenge}");
        challenge["nonce"].as_str().unwrap().to_owned()
    }

    /// Sends all of a v2 login, and returns the proof that the relay then owes.
    #[track_caller]
    pub fn prove(&self, token: &str, page_id: &str, features: &[&str]) -> String {
        let nonce = self.challenge();
        let own = proof(token, "client", "page", NONCE, &nonce);
        self.send(
            json!({"type": "auth_proof", "proof": own, "pageId": page_id, "features": features}),
        );
        proof(token, "relay", "page", NONCE, &nonce)
    }

    /// A whole v2 login. Returns the `auth_result`, whose proof has been checked.
    #[track_caller]
    pub fn log_in(&self, page_id: &str, features: &[&str]) -> Value {
        let owed = self.prove(TOKEN, page_id, features);
        let result = self.assert_admitted();
        assert_eq!(result["proof"], owed);
        result
    }

    #[track_caller]
    pub fn assert_admitted(&self) -> Value {
        let result = self.frame();
        assert!(
            result["type"] == "auth_result" && result["success"] == true,
            "{result}"
        );
        result
    }

    /// Asserts that the credentials are refused, and returns the reason.
    #[track_caller]
    pub fn assert_refused(&self) -> String {
        let result = self.frame();
        assert!(
            result["type"] == "auth_result" && result["success"] == false,
            "{result}"
        );
        assert!(result.get("proof").is_none(), "a stranger got a proof");
        assert_eq!(self.close_code(), 4401);
        result["reason"].as_str().unwrap().to_owned()
    }
}
