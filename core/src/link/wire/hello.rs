//! What a page says of itself as it logs in, and what it is told once it has a place.

use alloc::format;
use alloc::string::String;

use super::frame::Features;
use crate::json::{IntoJson, Json, object};
use crate::link::legacy::Bridge;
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

    /// A relay's own page needs no pings and no `ask`, since nothing lies between the two.
    pub fn own(id: &str) -> Self {
        Self {
            wanted_id: Some(id.into()),
            features: Features {
                cancel: true,
                progress: true,
                actions: true,
                agent: true,
                actions_only: true,
                ..Features::default()
            },
            welcome: Welcome::V2 { proof: None },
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
        let is_stock = !matches!(self.welcome, Welcome::V2 { .. });
        Bridge::of(is_stock, Some(self.features.agent))
    }
}

impl Welcome {
    pub fn frame(&self, max_payload: usize, page_id: Option<&str>) -> Option<String> {
        let terms = match self {
            Self::Unasked => return None,
            Self::V1 => None,
            Self::V2 { proof } => Some(object! {
                "proof"?: proof.as_deref(),
                "maxPayload": max_payload,
                "pageId"?: page_id,
            }),
        };
        Some(object! { "type": "auth_result", "success": true, ..terms }.into_text())
    }
}
