//! One module for each kind of party that this relay speaks to after a login.
//!
//! Each keeps what only it needs to know, and borrows the `Parts`. None calls another.

pub(super) mod dev_host;
mod holder;
mod page_host;
mod peer;
#[cfg(test)]
mod tests;

pub(super) use holder::Holder;
pub(super) use page_host::PageHost;
pub(super) use peer::Peer;
