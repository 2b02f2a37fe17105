//! The core's rules, on a virtual clock.

mod agent;
mod errands;
mod hosts;
mod json;
mod limits;
mod listing;
mod liveness;
mod login;
mod progress;
mod random;
mod reloading;
mod sharing;
mod stalls;
mod uploads;
