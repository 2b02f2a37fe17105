//! The page's side of the relay. It knows nothing of MCP.
//!
//! | Part | Owns | Says |
//! |---|---|---|
//! | `sockets` | each connection's stage, queue and heartbeat | logged in, gone |
//! | `pages` | who is here or expected back, and each client's choice | what changed |
//! | `dev_servers` | the dev servers, and what each says of itself | which one changed |
//! | `calls` | each pending command and its stage | whose outcome this is |
//! | `port` | holding, joining and taking over | listen, dial |
//! | `context` | the settings, the time, the `timers` and the loop's tasks | |
//!
//! No part sees another's fields. The layers above them borrow all six, as `Parts`:
//!
//! | Layer | Does |
//! |---|---|
//! | `routing`, `dispatch` | Choose a call's page; send, cancel and time out the call |
//! | `roles` | Speak to one kind of party each: a page, a dev server, a peer, the holder |
//! | `client` | Gives an MCP session or a direct call its view of the link |
//! | `wiring` | Passes each input, timer and piece of news to whoever handles it |
//!
//! `wire` has the formats, and `legacy` has all that is there only for older releases.

mod absence;
mod calls;
mod client;
mod context;
mod dev_servers;
mod dispatch;
mod legacy;
mod opened;
mod pages;
mod parts;
mod port;
mod roles;
mod routing;
mod seating;
mod sockets;
mod timers;
mod wire;
mod wiring;

pub(crate) use client::{ClientLink, Offer};
pub(crate) use dispatch::Delivery;
pub(crate) use legacy::{Bridge, STAND_IN_ORIGIN, plain_command_name};
pub use pages::PageInfo;
pub(crate) use pages::{Actions, FirstTab};
pub use port::PortState;
pub(crate) use sockets::Close;
pub(crate) use timers::ClientTimer;
pub(crate) use wire::command::Command;
pub(crate) use wire::frame::{ACTIONS_ONLY_FEATURE, PageResult, ProgressReport};
pub(crate) use wire::hello::LONGEST_PAGE_ID;
pub use wire::login::{Login, LoginError, LoginStep};
pub(crate) use wire::proof::Random;
pub use wire::proof::token_matches;
pub use wire::upgrade::{Refusal, Upgrade};
pub(crate) use wiring::Link;
