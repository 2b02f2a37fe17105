//! A relay that has joined the port's holder keeps a copy of its pages, and routes calls by it.

use alloc::string::String;

use super::Link;
use super::absence::Absence;
use super::calls::Delivery;
use super::command::Bridge;
use super::frame::{Frame, call_id};
use super::holder::CAUSES;
use super::liveness::Watch;
use super::pages::{Actions, Features, Page, Presence, Seat};
use super::port::Obstacle;
use super::seating::{LONGEST_PAGE_ID, MOST_PAGES};
use crate::json::Json;
use crate::origin;
use crate::text::{is_plain_name, prefix};
use crate::{CallError, ErrorKind, EventKind, SocketId};

const LONGEST_ABSENCE: usize = 1000;
/// A later release may have more places than this one.
const MOST_COPIED_PAGES: usize = 8 * MOST_PAGES;

impl Link {
    pub(super) fn handle_holder_text<'a>(
        &mut self,
        id: SocketId,
        text: &'a str,
    ) -> Option<Delivery<'a>> {
        let (kind, frame) = match Frame::parse(text)? {
            Frame::Reply(call, outcome) => return self.handle_reply(id, call, outcome),
            Frame::Typed(kind, frame) => (kind, frame),
        };
        let [call, seat, may_return, text] = frame.fields(["id", "seat", "mayReturn", "text"]);
        let seat = seat.and_then(Json::as_unsigned);
        match &*kind {
            "progress" => return self.handle_progress(id, frame),
            "failed" => self.handle_failure(id, call_id(call)?, failure(frame)?),
            "unsent" => self.take_back(id, call_id(call)?),
            "page" => self.copy_page(id, seat?, frame)?,
            "away" => self.copy_away_page(frame)?,
            "actions" => self.set_actions(seat?, frame),
            "left" => {
                self.hidden_pages
                    .retain(|(hidden, _)| Some(*hidden) != seat);
                self.remove_page(seat?, may_return?.as_bool()?);
            }
            "absence" => {
                self.absence = Absence::Reported(prefix(&text?.as_str()?, LONGEST_ABSENCE).into());
            }
            "ready" => self.finish_joining(),
            _ => {}
        }
        None
    }

    fn copy_page(&mut self, socket: SocketId, number: u64, frame: Json<'_>) -> Option<()> {
        let (id, origin) = identity(frame)?;
        let [stock, agent, frozen, only] = frame.fields(["stock", "agent", "frozen", "only"]);
        let (is_stock, is_frozen) = (stock?.as_bool()?, frozen?.as_bool()?);
        let watch = if is_frozen {
            Watch::Frozen
        } else {
            Watch::Idle
        };
        if let Some(seat) = self.seat_mut(number) {
            seat.watch = watch;
        } else if self.pages.len() + self.hidden_pages.len() >= MOST_COPIED_PAGES {
            return None;
        } else if self.config.allows_origin(&origin) {
            // The holder does the pinging, and knows which other features the page has.
            let features = Features {
                actions: !is_stock,
                ..Features::default()
            };
            let seat = Seat {
                socket,
                number,
                features,
                bridge: match agent.and_then(Json::as_bool) {
                    _ if is_stock => Bridge::Stock,
                    Some(false) => Bridge::Early,
                    None => Bridge::Untold,
                    Some(true) => Bridge::Agent,
                },
                unasked: false,
                introduced_by: None,
                watch,
            };
            self.add_page(id, origin, seat, only?.as_bool()?);
        } else if self
            .hidden_pages
            .iter()
            .all(|(hidden, _)| *hidden != number)
        {
            self.hidden_pages.push((number, origin));
        }
        self.set_location(number, frame);
        Some(())
    }

    /// A page that was reloading when this relay joined. One that it knows of keeps its deadline.
    fn copy_away_page(&mut self, frame: Json<'_>) -> Option<()> {
        let (id, origin) = identity(frame)?;
        let grace = self.config.reload_grace();
        let is_new = self.pages.iter().all(|page| page.id != id);
        if is_new && !grace.is_zero() && self.config.allows_origin(&origin) {
            let page = Page::new(id, origin, Presence::AwayUntil(self.now));
            self.pages.push(Page {
                actions: Actions::listed_in(frame),
                ..page
            });
            self.expect_back(self.pages.len() - 1, grace);
            self.note_pages_changed();
        }
        Some(())
    }

    pub(super) fn part_from_holder(&mut self, id: SocketId) {
        let what = "The relay that held the port ended before the page's answer came through.";
        self.fail_calls_sent_on(id, &CallError::unanswered(ErrorKind::Disconnected, what));
        self.absence = if self.pages.is_empty() {
            Absence::Untried
        } else {
            Absence::Left
        };
        self.hidden_pages.clear();
        while let Some(index) = self.pages.iter().position(|page| page.seat().is_some()) {
            self.expect_back(index, self.longest_wait());
        }
        self.report(
            EventKind::PeerLeft,
            format_args!("Lost the relay that held the port"),
        );
        self.note_pages_changed();
        if self.is_seeking_port() {
            // It dropped us half-way in. Dialing again at once could spin.
            self.miss_port(Obstacle::Foreign);
        } else {
            self.seek_port();
        }
    }
}

/// A page's id and origin.
fn identity(frame: Json<'_>) -> Option<(String, String)> {
    let [id, origin] = frame
        .fields(["pageId", "origin"])
        .map(|field| field?.as_str());
    let id = id.filter(|id| is_plain_name(id, LONGEST_PAGE_ID))?;
    Some((id.into(), origin::canonical(&origin?)?))
}

fn failure(frame: Json<'_>) -> Option<CallError> {
    let [cause, may_have_run, message] = frame.fields(["cause", "mayHaveRun", "message"]);
    let cause = cause?.as_str()?;
    let kind = CAUSES
        .iter()
        .find(|(name, _)| *name == cause)
        .map(|(_, kind)| *kind);
    let kind = kind.unwrap_or(ErrorKind::Disconnected);
    Some(CallError::new(
        kind,
        may_have_run?.as_bool()?,
        message?.as_str()?,
    ))
}
