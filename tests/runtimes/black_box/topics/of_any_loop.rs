//! Logins, limits and closing: what the core gives a loop that only moves bytes.

#[allow(dead_code)]
mod helpers;
mod http;
mod liveness;
mod load;
mod login;
mod no_token;
mod page_faults;
mod shutdown;

use self::helpers::*;
use super::BINARY;
