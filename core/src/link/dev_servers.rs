//! The dev servers that this relay can reach, on its own sockets or through the port's holder.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use super::opened;
use super::wire::dev_server::Description;
use crate::SocketId;

pub(super) const MOST_DEV_SERVERS: usize = 16;
/// A dev server without a relay dials twice a second.
pub(super) const TIME_TO_DIAL: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(super) struct DevServers {
    /// Oldest first.
    all: Vec<DevServer>,
    /// The port's holder lets no dev server in, so there may be one that nobody knows of.
    is_holder_too_old: bool,
    /// The numbers of those that have come, changed or left.
    news: VecDeque<u64>,
}

pub(super) struct DevServer {
    /// That of its socket at the holder, as a page's seat has.
    pub number: u64,
    /// Where its commands go: its own socket, or the holder's.
    pub socket: SocketId,
    pub description: Description,
}

impl DevServers {
    pub fn poll_news(&mut self) -> Option<u64> {
        self.news.pop_front()
    }

    pub fn all(&self) -> &[DevServer] {
        &self.all
    }

    pub fn at(&self, number: u64) -> Option<&DevServer> {
        self.all.iter().find(|server| server.number == number)
    }

    pub fn describe(&mut self, server: DevServer) {
        let (number, has_room) = (server.number, self.all.len() < MOST_DEV_SERVERS);
        match self.all.iter_mut().find(|known| known.number == number) {
            Some(known) => *known = server,
            None if has_room => self.all.push(server),
            None => return,
        }
        self.news.push_back(number);
    }

    pub fn leave(&mut self, number: u64) {
        if self.at(number).is_some() {
            self.all.retain(|server| server.number != number);
            self.news.push_back(number);
        }
    }

    pub fn is_holder_too_old(&self) -> bool {
        self.is_holder_too_old
    }

    pub fn note_holder(&mut self, admits_them: bool) {
        self.is_holder_too_old = !admits_them;
    }

    /// They will look for the port's next holder.
    pub fn lose_holder(&mut self) {
        *self = Self::default();
    }

    /// Whether this page's browser has ended, so that nothing need wait for it.
    pub fn has_closed(&self, page: &str) -> bool {
        let mut closed = self.all.iter().flat_map(|one| &one.description.closed);
        closed.any(|id| opened::belongs_to(page, id))
    }

    /// By the port alone, since one server goes by several names.
    pub fn serving(&self, url: &str) -> Option<&DevServer> {
        let port = port_of(url)?;
        let serves_it = |own: &String| port_of(own) == Some(port);
        (self.all.iter()).find(|server| server.description.urls.iter().any(serves_it))
    }

    pub fn urls(&self) -> String {
        let urls = self.all.iter().flat_map(|one| &one.description.urls);
        urls.map(String::as_str).collect::<Vec<_>>().join(" and ")
    }

    /// Each with a space before it.
    pub fn troubles(&self) -> String {
        let troubles = self.all.iter().flat_map(|one| &one.description.trouble);
        troubles.map(|trouble| format!(" {trouble}")).collect()
    }
}

/// Of a URL, with or without its scheme. A path has none.
fn port_of(url: &str) -> Option<u16> {
    let (scheme, rest) = url.trim().split_once("://").unwrap_or(("", url.trim()));
    let authority = rest.split(['/', '?', '#']).next()?;
    let given = authority.rsplit_once(':').map(|(_, port)| port.parse());
    match (given, scheme) {
        (Some(Ok(port)), _) if !scheme.contains('/') => Some(port),
        (_, "http") => Some(80),
        (_, "https") => Some(443),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_is_found_as_people_write_a_url() {
        for (url, port) in [
            ("http://localhost:5173/a:1", Some(5173)),
            (" localhost:3000?x", Some(3000)),
            ("http://[::1]/", Some(80)),
            ("https://shop.test", Some(443)),
            ("/login?next=http://localhost:9", None),
            ("cart", None),
        ] {
            assert_eq!(port_of(url), port, "{url}");
        }
    }

    #[test]
    fn no_holder_can_make_the_list_grow_without_bound() {
        let mut servers = DevServers::default();
        for number in (0..40).chain([3]) {
            servers.describe(DevServer {
                number,
                socket: SocketId(1),
                description: Description::default(),
            });
        }
        assert_eq!(servers.all().len(), MOST_DEV_SERVERS);
    }
}
