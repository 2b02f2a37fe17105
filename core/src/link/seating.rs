//! Who gets a place, and under which id. A page that is alive is never displaced.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::context::Context;
use super::pages::{MOST_PAGES, Pages};
use super::wire::hello::Hello;
use crate::SocketId;
use crate::text::{fingerprint, hex};

/// The pages that have logged in and wait for a place, oldest first.
#[derive(Default)]
pub(super) struct Seating {
    waiting: Vec<(Applicant, HasProbed)>,
}

type HasProbed = bool;

pub(super) struct Applicant {
    pub socket: SocketId,
    pub origin: String,
    pub hello: Hello,
    /// The id that it went by while it was let in unasked.
    pub earlier_id: Option<String>,
}

pub(super) enum Verdict {
    /// Only a ping tells a reloaded tab's dead socket from a duplicated tab's live one. Ask again
    /// once these have been sent one.
    Probe(Vec<SocketId>),
    Refuse,
    /// With its id.
    Admit(Applicant, String),
}

impl Seating {
    pub fn apply(&mut self, applicant: Applicant) {
        self.withdraw(applicant.socket);
        let place = self
            .waiting
            .partition_point(|(other, _)| other.socket < applicant.socket);
        self.waiting.insert(place, (applicant, false));
    }

    pub fn withdraw(&mut self, socket: SocketId) {
        self.waiting
            .retain(|(applicant, _)| applicant.socket != socket);
    }

    /// The verdict on the oldest applicant that waits for no rival's answer.
    pub fn decide(
        &mut self,
        pages: &Pages,
        is_being_probed: impl Fn(SocketId) -> bool,
        cx: &mut Context,
    ) -> Option<(SocketId, Verdict)> {
        let places = if cx.config().is_agent() {
            MOST_PAGES
        } else {
            1
        };
        let is_full = pages.seated().count() >= places;
        for (index, (applicant, has_probed)) in self.waiting.iter_mut().enumerate() {
            let (socket, wanted) = (applicant.socket, applicant.hello.wanted_id.as_ref());
            let rivals = pages
                .seated()
                .filter(|(page, _)| is_full || wanted == Some(&page.id));
            let rivals: Vec<_> = rivals.map(|(_, seat)| seat.socket).collect();
            if !mem::replace(has_probed, true) && !rivals.is_empty() {
                return Some((socket, Verdict::Probe(rivals)));
            }
            if rivals.iter().any(|rival| is_being_probed(*rival)) {
                continue;
            }
            let (applicant, _) = self.waiting.remove(index);
            let id = match &applicant.hello.wanted_id {
                _ if is_full => return Some((socket, Verdict::Refuse)),
                Some(wanted) if rivals.is_empty() => wanted.clone(),
                Some(_) => hex(&cx.draw()[..4]),
                None => first_free_id(&applicant.origin, pages),
            };
            return Some((socket, Verdict::Admit(applicant, id)));
        }
        None
    }
}

/// A page with no id of its own gets the same one after a reload, and never another app's.
fn first_free_id(origin: &str, pages: &Pages) -> String {
    let stem = format!("{:06x}-", fingerprint(origin) >> 40);
    let away = pages
        .all()
        .iter()
        .find(|page| page.is_away() && page.id.starts_with(&stem));
    let mut numbered = (1..).map(|number: usize| format!("{stem}{number}"));
    let id = away.map(|page| page.id.clone());
    id.or_else(|| numbered.find(|id| pages.with_id(id).is_none()))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Profile;
    use crate::link::pages::Leaving;
    use crate::link::wire::hello::Welcome;

    fn applying(wanted_id: Option<&str>) -> Seating {
        let mut seating = Seating::default();
        seating.apply(Applicant {
            socket: SocketId(9),
            origin: "http://localhost".into(),
            hello: Hello {
                wanted_id: wanted_id.map(Into::into),
                ..Hello::stock(Welcome::V1)
            },
            earlier_id: None,
        });
        seating
    }

    fn id_given(seating: &mut Seating, pages: &Pages, cx: &mut Context) -> String {
        match seating.decide(pages, |_| false, cx) {
            Some((SocketId(9), Verdict::Admit(_, id))) => id,
            _ => panic!("not admitted"),
        }
    }

    #[test]
    fn a_rival_is_probed_once_and_keeps_its_id_only_if_it_is_alive() {
        for is_alive in [true, false] {
            let cx = &mut Context::for_test(|config| config.profile(Profile::Agent));
            let (mut seating, mut pages) = (applying(Some("a")), Pages::with(&["a", "b"], cx));
            let verdict = seating.decide(&pages, |_| false, cx);
            assert!(
                matches!(verdict, Some((_, Verdict::Probe(rivals))) if rivals == [SocketId(1)])
            );
            assert!(seating.decide(&pages, |_| true, cx).is_none());
            if !is_alive {
                pages.leave(1, Leaving::ForGood, cx);
            }
            assert_eq!(id_given(&mut seating, &pages, cx) == "a", !is_alive);
        }
    }

    #[test]
    fn with_every_place_taken_by_the_living_it_is_refused() {
        let cx = &mut Context::for_test(|config| config);
        let (mut seating, pages) = (applying(None), Pages::with(&["a"], cx));
        seating.decide(&pages, |_| false, cx);
        assert!(matches!(
            seating.decide(&pages, |_| false, cx),
            Some((_, Verdict::Refuse))
        ));
        assert!(seating.decide(&pages, |_| false, cx).is_none());
    }

    #[test]
    fn a_page_with_no_id_takes_that_of_one_that_is_away_from_its_origin() {
        let cx = &mut Context::for_test(|config| config.profile(Profile::Agent));
        let first = id_given(&mut applying(None), &Pages::new(), cx);
        let second = id_given(&mut applying(None), &Pages::with(&[&first], cx), cx);
        assert_ne!(first, second);
        let mut pages = Pages::with(&["other", &second], cx);
        (1..=2).for_each(|seat| pages.leave(seat, Leaving::ToReload, cx));
        assert_eq!(id_given(&mut applying(None), &pages, cx), second);
    }
}
