//! What a page says of itself as it logs in, and what it is told once it has a place.

use alloc::format;
use alloc::string::String;

use super::command::Bridge;
use super::frame::Features;
use crate::json::Json;
use crate::text::{fingerprint, is_plain_name};

pub(crate) const LONGEST_PAGE_ID: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hello {
    pub wanted_id: Option<String>,
    pub features: Features,
    pub welcome: Welcome,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Welcome {
    /// Without a token a stock page says nothing, so every page is let in before it speaks.
    Unasked,
    V1,
    V2 {
        proof: Option<String>,
    },
}

impl Hello {
    pub fn stock(welcome: Welcome) -> Self {
        Self {
            wanted_id: None,
            features: Features::default(),
            welcome,
        }
    }

    pub fn v2(frame: Json<'_>, proof: Option<String>) -> Self {
        let [id, features] = frame.fields(["pageId", "features"]);
        // An id that is unfit to show still has to come out the same after a reload.
        let fit = |id: &str| match is_plain_name(id, LONGEST_PAGE_ID) {
            true => id.into(),
            false => format!("{:016x}", fingerprint(id)),
        };
        Self {
            wanted_id: id.and_then(Json::as_str).as_deref().map(fit),
            features: Features::listed(features),
            welcome: Welcome::V2 { proof },
        }
    }

    pub fn bridge(&self) -> Bridge {
        match self.welcome {
            Welcome::V2 { .. } if self.features.agent => Bridge::Agent,
            Welcome::V2 { .. } => Bridge::Early,
            _ => Bridge::Stock,
        }
    }
}

impl Welcome {
    pub fn frame(&self, max_payload: usize, page_id: Option<&str>) -> Option<String> {
        let member = |key, value: Option<&str>| {
            value.map_or(String::new(), |value| format!(r#","{key}":"{value}""#))
        };
        match self {
            Self::Unasked => None,
            Self::V1 => Some(r#"{"type":"auth_result","success":true}"#.into()),
            Self::V2 { proof } => Some(format!(
                r#"{{"type":"auth_result","success":true{},"maxPayload":{max_payload}{}}}"#,
                member("proof", proof.as_deref()),
                member("pageId", page_id),
            )),
        }
    }
}
