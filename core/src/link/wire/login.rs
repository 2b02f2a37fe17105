//! The dialing half of the v2 login.

use alloc::string::String;
use alloc::vec::Vec;
use core::{fmt, mem};

use super::proof::{Proofs, Role, is_nonce, token_matches};
use crate::config::Token;
use crate::json::{Array, IntoJson, Json, object};
use crate::text::hex;

/// Logs in to a relay as its page, so that a Rust program can take commands.
/// [`Page`](crate::Page) does this and all that follows.
///
/// Send [`hello`](Self::hello), then pass each text message to [`handle_text`](Self::handle_text)
/// until it gives [`LoginStep::Done`]. Act on nothing before that: only then has the relay proved
/// that it has the token. The token itself is never sent.
#[must_use]
pub struct Login {
    role: Role,
    nonce: String,
    page_id: Option<String>,
    features: Vec<String>,
    stage: Stage,
}

enum Stage {
    AwaitingChallenge(Token),
    AwaitingResult { relay_proof: String },
    Over,
}

/// What to do next in a [`Login`]. No caller could skip a step that it did not know, so the list is
/// closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoginStep {
    /// Send this text message, and pass on the next one that arrives.
    Send(String),
    /// Both sides are authenticated; commands follow.
    #[non_exhaustive]
    Done {
        /// The most bytes that the relay takes in one message.
        max_payload: usize,
        /// The id that the relay gave this page. Ask for it at the next login.
        page_id: Option<String>,
    },
}

/// Why a [`Login`] failed. Close the connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoginError {
    /// The relay has another token, or none.
    Refused,
    /// The other side claimed success without proving that it has the token.
    Impostor,
    /// The other side does not speak this login.
    NotUnderstood,
}

impl Login {
    /// `nonce` must be fresh from a secure random source for each login.
    pub fn new(token: &str, nonce: [u8; 32]) -> Self {
        Self::in_role(Role::Page, token, nonce)
    }

    pub(crate) fn in_role(role: Role, token: &str, nonce: [u8; 32]) -> Self {
        let stage = Stage::AwaitingChallenge(Token(token.into()));
        Self {
            role,
            nonce: hex(&nonce),
            page_id: None,
            features: Vec::new(),
            stage,
        }
    }

    /// Asks for an id that lasts across reconnects: 1 to 64 characters of `[A-Za-z0-9_-]`.
    pub fn page_id(mut self, id: &str) -> Self {
        self.page_id = Some(id.into());
        self
    }

    /// Lists the optional frames that this page handles: `cancel`, `progress`, `ping`, `actions`.
    /// With `actions-only` it says that it has no DOM.
    pub fn features(mut self, features: &[&str]) -> Self {
        self.features = features.iter().map(|&feature| feature.into()).collect();
        self
    }

    /// The first text message to send.
    pub fn hello(&self) -> String {
        object! { "type": "auth_hello", "version": 2, "nonce": &*self.nonce }.into_text()
    }

    /// Takes the relay's next text message. After an error, every later one is an error too.
    pub fn handle_text(&mut self, text: &str) -> Result<LoginStep, LoginError> {
        let stage = mem::replace(&mut self.stage, Stage::Over);
        let frame = Json::parse(text).ok_or(LoginError::NotUnderstood)?;
        let [kind, nonce, success, proof, max_payload, page_id] =
            frame.fields(["type", "nonce", "success", "proof", "maxPayload", "pageId"]);
        match (
            stage,
            kind.and_then(Json::as_str).as_deref(),
            success.and_then(Json::as_bool),
        ) {
            (Stage::AwaitingChallenge(token), Some("auth_challenge"), _) => {
                let nonce = nonce.and_then(Json::as_str).filter(|nonce| is_nonce(nonce));
                Ok(self.prove(&token, &nonce.ok_or(LoginError::NotUnderstood)?))
            }
            (_, Some("auth_result"), Some(false)) => Err(LoginError::Refused),
            (Stage::AwaitingResult { relay_proof }, Some("auth_result"), Some(true)) => {
                let proof = proof.and_then(Json::as_str).unwrap_or_default();
                if !token_matches(&proof, &relay_proof) {
                    return Err(LoginError::Impostor);
                }
                let max_payload = max_payload.and_then(|size| size.as_unsigned()?.try_into().ok());
                Ok(LoginStep::Done {
                    max_payload: max_payload.ok_or(LoginError::NotUnderstood)?,
                    page_id: page_id.and_then(Json::as_str).map(Into::into),
                })
            }
            (Stage::AwaitingChallenge(_), Some("auth_result"), _) => Err(LoginError::Impostor),
            _ => Err(LoginError::NotUnderstood),
        }
    }

    fn prove(&mut self, token: &Token, relay_nonce: &str) -> LoginStep {
        let Proofs { client, relay } = Proofs::new(&token.0, self.role, &self.nonce, relay_nonce);
        self.stage = Stage::AwaitingResult { relay_proof: relay };
        let frame = object! {
            "type": "auth_proof",
            "proof": client,
            "pageId"?: self.page_id.as_deref(),
            "features": Array(self.features.iter().map(String::as_str)),
        };
        LoginStep::Send(frame.into_text())
    }
}

impl fmt::Debug for Login {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Login").finish_non_exhaustive()
    }
}

impl fmt::Display for LoginError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Refused => "the relay refused the login; give both sides the same token",
            Self::Impostor => "the program on this port did not prove that it has the token",
            Self::NotUnderstood => "the program on this port does not speak the v2 login",
        })
    }
}

impl core::error::Error for LoginError {}
