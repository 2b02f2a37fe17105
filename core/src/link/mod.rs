//! The page's side of the relay. It knows nothing of MCP.
//!
//! | Part | Owns | Says |
//! |---|---|---|
//! | `sockets` | each connection's stage, queue and heartbeat | logged in, gone |
//! | `seating` | the pages that have logged in and wait for a place | probe, refuse, admit |
//! | `pages` | who is here or expected back, and each client's choice | what changed |
//! | `calls` | the pending commands and their deadlines | whose outcome this is |
//! | `peers` | the calls that other relays made through this one | |
//! | `port` | holding, joining and taking over | listen, dial |
//!
//! No part sees another's fields. `wiring` passes what one says on to the others, `routing` reads
//! two of them, `wire` has the formats, and each part borrows the `context` for time and tasks.

mod absence;
mod calls;
mod context;
mod pages;
mod peers;
mod port;
mod routing;
mod seating;
mod sockets;
mod wire;
mod wiring;

pub(crate) use context::Context;
pub use pages::PageInfo;
pub(crate) use pages::{Actions, FirstTab};
pub use port::PortState;
pub(crate) use wire::command::{Bridge, Command};
pub(crate) use wire::frame::{PageResult, ProgressReport};
pub use wire::login::{Login, LoginError, LoginStep};
pub use wire::proof::token_matches;
pub use wire::upgrade::{Refusal, Upgrade};
pub(crate) use wiring::{ClientLink, Delivery, Link};
