//! The core's rules, on a virtual clock.

mod agent;
mod composed_schemas;
mod direct_calls;
mod hosts;
mod json;
mod limits;
mod listing;
mod liveness;
mod login;
mod omitting;
mod opening;
mod own_loop;
mod own_page;
mod program_calls;
mod programs;
mod progress;
mod random;
mod refusals;
mod reloading;
mod requests;
mod settings;
mod sharing;
mod stalls;
mod timers;
mod tool_runs;
mod uploads;
