//! What the suites share: relay processes, an MCP client and a scripted page.
//!
//! Nothing here uses the core, so that a mistake in it cannot cancel itself out.

mod client;
mod login;
mod page;
mod port;
mod programs;
mod relay;
mod socket;
mod wait;

pub use client::{Answer, Client, stateless};
pub use login::{ALL_FEATURES, NONCE, proof};
pub use page::{Command, Page};
pub use port::Port;
pub use programs::{Binary, example};
pub use relay::{Launch, Relay};
pub use socket::{ORIGIN, Socket, http, upgrade_request};
pub use wait::{PATIENCE, eventually};

pub const TOKEN: &str = "example-token-0123456789";
pub const OTHER_TOKEN: &str = "another-token-9876543210";

/// Asserts that `text` holds each of `words`, in any case.
#[track_caller]
pub fn assert_mentions(text: &str, words: &[&str]) {
    for word in words {
        assert!(
            text.to_lowercase().contains(&word.to_lowercase()),
            "{word:?} is not in {:?}",
            excerpt(text)
        );
    }
}

/// Keeps a failure's message readable when the text has megabytes.
fn excerpt(text: &str) -> &str {
    text.char_indices()
        .nth(1500)
        .map_or(text, |(end, _)| &text[..end])
}
