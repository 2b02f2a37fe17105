//! Which web origins may connect.

use alloc::format;
use alloc::string::String;
use core::net::Ipv6Addr;

/// The `Origin` header that a relay sends when it dials another. No web page can send it.
pub const PEER_ORIGIN: &str = "wu-mcp://peer";

/// The `Origin` header of a program that is a page. No web page can send it, and any other program
/// could send any, so it is always allowed.
pub(crate) const PROGRAM_ORIGIN: &str = "wu-mcp://program";

/// Whether a page with this `Origin` header may connect.
///
/// With no list, the allowed origins are `http` and `https` on exactly `localhost`, `127.0.0.1` and
/// `[::1]`, on any port. A list replaces those; its entries are spelled as browsers spell them,
/// as [`Config::origins`](crate::Config::origins) gives them.
#[doc(alias = "isOriginAllowed")]
pub fn is_origin_allowed(origin: &str, allowed: Option<&[String]>) -> bool {
    if let Some(allowed) = allowed {
        return allowed.iter().any(|entry| entry == origin);
    }
    matches!(web_host(origin), Some("localhost" | "127.0.0.1" | "[::1]"))
}

/// The host of an `http` or `https` origin.
pub(crate) fn web_host(origin: &str) -> Option<&str> {
    let (scheme, host, _) = split(origin)?;
    matches!(scheme, "http" | "https").then_some(host)
}

/// A host's name as a person typed it, alone or as the address of a page, spelled as a browser would.
pub(crate) fn canonical_host(typed: &str) -> Option<String> {
    let origin = match typed.contains("://") {
        true => canonical(typed),
        false => canonical(&format!("http://{typed}")),
    };
    web_host(&origin?).map(String::from)
}

/// An origin as a person typed it, spelled as a browser would send it.
pub(crate) fn canonical(typed: &str) -> Option<String> {
    let lower = typed.to_ascii_lowercase();
    let (scheme, host, port) = split(lower.strip_suffix('/').unwrap_or(&lower))?;
    Some(match (scheme, port) {
        // No page has these schemes. Those of desktop shells and extensions do occur.
        ("ws" | "wss" | "ftp" | "file" | "wu-mcp", _) => return None,
        (_, None) | ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{host}"),
        (_, Some(port)) => format!("{scheme}://{host}:{port}"),
    })
}

fn split(origin: &str) -> Option<(&str, &str, Option<u16>)> {
    let made_of = |text: &str, extra: &str| {
        !text.is_empty()
            && text
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || extra.contains(c))
    };
    let (scheme, authority) = origin.split_once("://")?;
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if made_of(port, "") => (host, Some(port.parse().ok()?)),
        _ => (authority, None),
    };
    let host_is_valid = match host.strip_prefix('[') {
        Some(rest) => rest.strip_suffix(']')?.parse::<Ipv6Addr>().is_ok(),
        None => made_of(host, ".-_"),
    };
    (made_of(scheme, "+-.") && host_is_valid).then_some((scheme, host, port))
}
