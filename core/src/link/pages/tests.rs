use core::iter;

use super::*;
use crate::link::legacy::Bridge;
use crate::link::wire::frame::Features;

const CLIENT: ClientId = ClientId(1);

fn arrival(id: &str, number: u64) -> Arrival {
    let features = Features {
        ping: true,
        actions: true,
        ..Features::default()
    };
    Arrival {
        id: id.into(),
        origin: "http://localhost".into(),
        seat: Seat {
            socket: SocketId(number),
            number,
            features,
            bridge: Bridge::Agent,
        },
        is_unasked: false,
        is_only_place: false,
    }
}

impl Pages {
    /// These pages, on seats from 1 up.
    pub(in crate::link) fn with(ids: &[&str], cx: &mut Context) -> Self {
        let mut pages = Self::new();
        (ids.iter().zip(1..)).for_each(|(id, number)| pages.arrive(arrival(id, number), cx));
        pages.news.clear();
        pages
    }

    /// Fires the next timer, and gives its time in milliseconds.
    pub(in crate::link) fn sleep(&mut self, cx: &mut Context) -> u128 {
        let (time, Timer::Page(timer)) = cx.sleep() else {
            panic!("the timer is not a page's");
        };
        self.handle_timer(timer, cx);
        time
    }
}

fn news(pages: &mut Pages) -> Vec<News> {
    iter::from_fn(|| pages.poll_news()).collect()
}

#[test]
fn a_page_keeps_its_actions_through_a_reload_until_its_time_is_up() {
    let cx = &mut Context::for_test(|config| config);
    let mut pages = Pages::with(&["a"], cx);
    pages.set_actions(1, Json::parse("[1]").unwrap(), cx);
    pages.leave(1, Leaving::ToReload, cx);
    pages.arrive(arrival("a", 2), cx);
    let left = News::Left(1, Leaving::ToReload);
    assert_eq!(
        news(&mut pages),
        [News::Actions(1), News::Absence, left, News::Described(2)]
    );
    assert_eq!(pages.actions(Some(CLIENT)).count(), 1);

    pages.leave(2, Leaving::ToReload, cx);
    pages.take_change();
    assert!(cx.timers().due(cx.now()).is_empty() && !pages.take_change());
    assert_eq!(cx.timers().count(), 1);
    assert_eq!(pages.sleep(cx), 5000);
    assert!(pages.take_change() && pages.all().is_empty());
}

#[test]
fn a_client_sees_the_actions_of_its_own_page_once_it_has_one() {
    let cx = &mut Context::for_test(|config| config);
    let mut pages = Pages::with(&["a", "b"], cx);
    (1..=2).for_each(|seat| pages.set_actions(seat, Json::parse("[1]").unwrap(), cx));
    pages.choose(CLIENT, "early".into(), cx);
    assert_eq!(pages.actions(Some(CLIENT)).count(), 2);
    pages.rename_in_choices("other", "a");
    pages.rename_in_choices("early", "b");
    assert_eq!(
        (pages.choice(CLIENT), pages.actions(Some(CLIENT)).count()),
        (Some("b"), 1)
    );
}

#[test]
fn a_page_that_owes_an_answer_is_asked_then_frozen_and_thaws_with_any_frame() {
    let cx = &mut Context::for_test(|config| config);
    let mut pages = Pages::with(&["a"], cx);
    pages.expect_answer(1, cx);
    for (time, said) in [
        (1000, News::Silent(SocketId(1))),
        (5000, News::Described(1)),
    ] {
        assert!(!pages.all()[0].is_frozen());
        assert_eq!(pages.sleep(cx), time);
        assert_eq!(news(&mut pages), [said]);
    }
    assert!(pages.all()[0].is_frozen());
    (0..2).for_each(|_| pages.set_frozen(1, false));
    assert_eq!(news(&mut pages), [News::Described(1)]);
}

#[test]
fn a_page_that_has_answered_is_not_asked() {
    let cx = &mut Context::for_test(|config| config);
    let mut pages = Pages::with(&["a"], cx);
    pages.expect_answer(1, cx);
    pages.set_frozen(1, false);
    pages.sleep(cx);
    assert_eq!((news(&mut pages), cx.timers().count()), (Vec::new(), 0));
}

#[test]
fn pages_that_are_away_or_copied_are_bounded() {
    let cx = &mut Context::for_test(|config| config);
    let mut pages = Pages::with(&["0", "1", "2", "3", "4", "5", "6", "7", "8"], cx);
    pages.expect_all_back(Duration::from_secs(1), cx);
    assert_eq!((pages.all().len(), &*pages.all()[0].id), (MOST_PAGES, "1"));
    assert_eq!(cx.timers().count(), MOST_PAGES);
    for seat in 0..56 {
        assert!(pages.has_room_for_a_copy());
        (0..2).for_each(|_| pages.hide(seat, "https://other.example"));
    }
    assert!(!pages.has_room_for_a_copy());
    pages.leave(0, Leaving::ForGood, cx);
    assert_eq!(pages.counts(), (63, 0));
}
