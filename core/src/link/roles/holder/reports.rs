//! The frames in which the holder tells a peer of its pages and dev servers.

use alloc::borrow::Cow;
use alloc::string::ToString;
use alloc::vec::Vec;

use crate::Config;
use crate::link::dev_servers::DevServers;
use crate::link::legacy::RelayRelease;
use crate::link::pages::{Leaving, News, Page, Pages};
use crate::link::wire::relay_frame::{Identity, RelayFrame, SeatReport};

/// All that a peer is told as it joins.
pub(super) fn first_report<'a>(
    pages: &'a Pages,
    dev_servers: &'a DevServers,
    config: &Config,
) -> Vec<RelayFrame<'a>> {
    let mut frames = Vec::new();
    for page in pages.all() {
        match page.seat() {
            Some(seat) => {
                frames.extend(report_of(&News::Described(seat.number), pages, config));
                frames.extend(report_of(&News::Actions(seat.number), pages, config));
            }
            None => frames.push(RelayFrame::Away(identity(page), page.action_list())),
        }
    }
    frames.extend(report_of(&News::Absence, pages, config));
    let numbers = dev_servers.all().iter().map(|server| server.number);
    frames.extend(numbers.map(|number| report_of_dev_server(number, dev_servers)));
    frames.push(RelayFrame::Ready {
        release: RelayRelease::Current,
        admits_dev_servers: true,
    });
    frames
}

pub(super) fn report_of_dev_server(seat: u64, dev_servers: &DevServers) -> RelayFrame<'_> {
    match dev_servers.at(seat) {
        Some(server) => RelayFrame::DevServer(seat, Cow::Borrowed(&server.description)),
        None => RelayFrame::Left {
            seat,
            may_return: false,
            is_dropped: false,
        },
    }
}

pub(super) fn report_of<'a>(
    news: &News,
    pages: &'a Pages,
    config: &Config,
) -> Option<RelayFrame<'a>> {
    Some(match *news {
        News::Described(number) => {
            let (page, seat) = pages.at(number)?;
            RelayFrame::Page(SeatReport {
                seat: number,
                page: identity(page),
                url: Some(page.url.as_str().into()),
                title: Some(page.title.as_str().into()),
                bridge: seat.bridge,
                is_frozen: page.is_frozen(),
                is_only_place: !config.is_agent(),
                has_actions_only: page.has_actions_only,
            })
        }
        News::Actions(number) => RelayFrame::Actions(number, pages.at(number)?.0.action_list()),
        News::Left(seat, how) => RelayFrame::Left {
            seat,
            may_return: how == Leaving::ToReload,
            is_dropped: how == Leaving::Dropped,
        },
        News::Absence => RelayFrame::Absence(pages.absence().to_string().into()),
        News::Silent(_) => return None,
    })
}

fn identity(page: &Page) -> Identity<'_> {
    Identity {
        id: page.id.as_str().into(),
        origin: page.origin.as_str().into(),
    }
}
