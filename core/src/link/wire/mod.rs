//! What crosses a socket, read and written. Nothing here knows of the relay's state.

pub(super) mod command;
pub(super) mod dev_server;
pub(super) mod frame;
pub(super) mod hello;
pub(super) mod login;
pub(super) mod proof;
pub(super) mod relay_frame;
pub(super) mod upgrade;
