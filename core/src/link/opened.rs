//! The id of a page that `wu_open` opened. It says whose page that is, and crosses every relay.
//!
//! `opened-OWNER-BROWSER` is the page itself. Its pop-ups and frames have one more part.

use alloc::format;

const PREFIX: &str = "opened-";
/// Stands for the clients that have no tag, which count as one.
const SHELL: &str = "shell";

pub(super) fn is_opened(id: &str) -> bool {
    id.starts_with(PREFIX)
}

/// Whether it is the page that this client opened, and not a pop-up of it.
pub(super) fn is_owned_by(id: &str, client_tag: Option<u32>) -> bool {
    let parts = id.strip_prefix(PREFIX).and_then(|id| id.split_once('-'));
    parts.is_some_and(|(owner, browser)| {
        let is_theirs = client_tag.map_or(owner == SHELL, |tag| owner == format!("{tag:x}"));
        is_theirs && !browser.contains('-')
    })
}

/// Whether it is that page, or one of its pop-ups or frames.
pub(super) fn belongs_to(id: &str, page: &str) -> bool {
    let rest = id.strip_prefix(page).filter(|_| is_opened(id));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_names_its_owner_and_its_browser() {
        let ids = [
            "opened-ff-a1",
            "opened-ff-a1-2",
            "opened-ff-a12",
            "opened-shell-b",
            "ff-a1",
        ];
        let all = |test: fn(&str) -> bool| ids.map(test).map(u8::from);
        assert_eq!(all(is_opened), [1, 1, 1, 1, 0]);
        assert_eq!(all(|id| is_owned_by(id, Some(255))), [1, 0, 1, 0, 0]);
        assert_eq!(all(|id| is_owned_by(id, None)), [0, 0, 0, 1, 0]);
        assert_eq!(all(|id| belongs_to(id, "opened-ff-a1")), [1, 1, 0, 0, 0]);
        assert!(!belongs_to("ff-a1", "ff-a1"));
    }
}
