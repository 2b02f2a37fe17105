//! The listening half of both logins.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::Config;
use crate::json::{IntoJson, Json, object};
use crate::link::absence::Absence;
use crate::link::context::Context;
use crate::link::legacy;
use crate::link::wire::dev_server::DEV_SERVER_PROTOCOL;
use crate::link::wire::hello::{Hello, Welcome};
use crate::link::wire::proof::{Proofs, Role, is_nonce, token_matches};
use crate::link::wire::relay_frame::PEER_PROTOCOL;
use crate::text::{hex, is_plain_name};

const LONGEST_SHOWN_NAME: usize = 32;
const MOST_SHOWN_KEYS: usize = 8;

pub(super) enum Step {
    /// With the frame to send.
    Challenge(Proofs, String),
    Page(Hello),
    Peer(Welcome),
    DevServer(Welcome),
    PeerOfOtherRelease,
}

/// Takes a login's next frame. `proofs` are those of the challenge, once it has been sent.
pub(super) fn step(
    frame: Json<'_>,
    role: Role,
    proofs: Option<&Proofs>,
    cx: &mut Context,
) -> Result<Step, Absence> {
    let [kind, version, nonce, proof, features] =
        frame.fields(["type", "version", "nonce", "proof", "features"]);
    let is_v2 = version.and_then(Json::as_unsigned) == Some(2);
    match (proofs, kind.and_then(Json::as_str).as_deref()) {
        (None, Some("auth")) if role == Role::Page => {
            legacy::v1_login(frame, token_of(cx)?)?;
            Ok(Step::Page(Hello::stock(Welcome::V1)))
        }
        (None, Some("auth_hello")) if is_v2 => {
            let theirs = nonce.ok_or(Absence::PageHasNoToken)?.as_str();
            let theirs = theirs
                .filter(|nonce| is_nonce(nonce))
                .ok_or(Absence::NotUnderstood)?;
            let ours = hex(&cx.draw());
            Ok(Step::Challenge(
                Proofs::new(token_of(cx)?, role, &theirs, &ours),
                object! { "type": "auth_challenge", "nonce": ours }.into_text(),
            ))
        }
        (Some(proofs), Some("auth_proof")) => {
            let proof = proof.and_then(Json::as_str).ok_or(Absence::NotUnderstood)?;
            if !token_matches(&proof, &proofs.client) {
                return Err(Absence::WrongToken);
            }
            let proof = Some(proofs.relay.clone());
            let lists = |name| features.is_some_and(|all| all.elements().any(|f| f.is_str(name)));
            Ok(match role {
                Role::Page => Step::Page(Hello::v2(frame, proof)),
                _ if lists(PEER_PROTOCOL) => Step::Peer(Welcome::V2 { proof }),
                _ if lists(DEV_SERVER_PROTOCOL) => Step::DevServer(Welcome::V2 { proof }),
                _ => Step::PeerOfOtherRelease,
            })
        }
        _ => Err(Absence::NotUnderstood),
    }
}

pub(super) fn token_of(cx: &Context) -> Result<&str, Absence> {
    cx.config().token().ok_or(Absence::RelayHasNoToken)
}

/// The login of a page that was let in unasked.
pub(super) fn late_step(frame: Json<'_>) -> Result<Step, Absence> {
    let [kind, version, nonce] = frame.fields(["type", "version", "nonce"]);
    if kind.is_some_and(|kind| kind.is_str("auth")) {
        Ok(Step::Page(Hello::stock(Welcome::V1)))
    } else if version.and_then(Json::as_unsigned) != Some(2) {
        Err(Absence::NotUnderstood)
    } else if nonce.is_some() {
        Err(Absence::RelayHasNoToken)
    } else {
        Ok(Step::Page(Hello::v2(frame, None)))
    }
}

pub(super) fn refusal_frame(why: &Absence) -> String {
    let reason = match why {
        Absence::PageHasNoToken => "The relay requires a token, and the page has none",
        Absence::RelayHasNoToken => "The page has a token, and the relay has none",
        _ => "Wrong token",
    };
    object! { "type": "auth_result", "success": false, "reason": reason }.into_text()
}

/// For the log. A stranger chose these words, so only plain ones are shown.
pub(super) fn describe_unknown(frame: Json<'_>, config: &Config) -> String {
    let shown = |name: &str| {
        let is_fit = is_plain_name(name, LONGEST_SHOWN_NAME) && !config.is_given_away_by(name);
        String::from(if is_fit { name } else { "?" })
    };
    let [kind] = frame.fields(["type"]);
    let kind = shown(&kind.and_then(Json::as_str).unwrap_or_default());
    let keys = frame.members().take(MOST_SHOWN_KEYS);
    let keys: Vec<_> = keys.map(|(key, _)| shown(&key)).collect();
    format!(
        "Unknown login frame: type {kind}, keys [{}]",
        keys.join(", ")
    )
}
